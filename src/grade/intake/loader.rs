//! Reads one student's uploads into the spool, within fixed bounds.
//!
//! The bounds are per student, so a zip bomb costs nobody else anything.

use super::listing::{Content, Entry, Listing, Reader};
use super::{Intake, sites};
use crate::base::diagnostic::Result;
use crate::base::model::MIB;
use crate::grade::student::{HandedFile, Skipped, Student};
use crate::grade::{names, pick};

const SOURCE_BYTES: u64 = 2 * MIB;
const ALL_SOURCE_BYTES: u64 = 16 * MIB;
const ALL_ZIP_BYTES: u64 = 128 * MIB;
const ZIP_DEPTH: usize = 3;
const SOURCE_FILES: usize = 200;
const LISTED_FILES: usize = 50;
const OTHER_ARCHIVES: [&str; 7] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz"];

pub struct Upload {
    pub entry: Entry,
    /// The problem, where the download's layout already tells it.
    pub task: Option<usize>,
    /// Canvas's file id.
    pub number: Option<u64>,
    pub guessed: bool,
}

pub struct Loader<'a> {
    intake: &'a Intake<'a>,
    student: &'a mut Student,
    /// The problem of the upload that is being read, where the layout tells it.
    task: Option<usize>,
    source_room: u64,
    zip_room: u64,
    unlisted: usize,
    unlisted_loss: bool,
}

impl<'a> Loader<'a> {
    pub fn new(intake: &'a Intake<'a>, student: &'a mut Student) -> Self {
        let (source_room, zip_room) = (ALL_SOURCE_BYTES, ALL_ZIP_BYTES);
        Self {
            intake,
            student,
            task: None,
            source_room,
            zip_room,
            unlisted: 0,
            unlisted_loss: false,
        }
    }

    pub fn load(mut self, uploads: Vec<&mut Upload>, reader: &mut Reader) -> Result<()> {
        for upload in self.latest_attempts(uploads) {
            self.task = upload.task;
            self.add(upload, &upload.entry.path, &upload.entry.content, reader, 0)?;
        }
        if self.unlisted > 0 {
            let (path, why) = (
                "…".into(),
                format!("{} more files were left out", self.unlisted),
            );
            self.student.skipped.push(Skipped {
                path,
                why,
                task: None,
                loss: self.unlisted_loss,
            });
        }
        self.student.files.shrink_to_fit();
        Ok(())
    }

    /// Gives Canvas's uploads their own names back, and keeps the latest of each name.
    fn latest_attempts<'u>(&mut self, mut uploads: Vec<&'u mut Upload>) -> Vec<&'u Upload> {
        let assignment = self.intake.assignment;
        let own_name = |upload: &Upload| {
            let path = &upload.entry.path;
            let plain = upload.number.and_then(|_| sites::without_attempt(path));
            // The number in `lab-1.py` is the student's own if it names a problem.
            let named = assignment.task_of(path);
            plain
                .filter(|plain| named.is_none() || named == assignment.task_of(plain))
                .unwrap_or(path.clone())
        };
        uploads.sort_by_cached_key(|upload| (own_name(upload), std::cmp::Reverse(upload.number)));
        let mut latest: Vec<&'u mut Upload> = Vec::new();
        for upload in uploads {
            let name = own_name(upload);
            match latest
                .last_mut()
                .filter(|kept| upload.number.is_some() && kept.entry.path == name)
            {
                Some(kept) => {
                    // Without a first `lab.py`, `lab-1.py` and `lab-2.py` may be two things.
                    kept.guessed = upload.entry.path != name;
                    self.skip(
                        &upload.entry.path,
                        format!("a later upload of `{name}` replaces it"),
                        false,
                    );
                }
                None => {
                    upload.entry.path = name;
                    latest.push(upload);
                }
            }
        }
        latest.into_iter().map(|upload| &*upload).collect()
    }

    fn add(
        &mut self,
        upload: &Upload,
        path: &str,
        content: &Content,
        reader: &mut Reader,
        depth: usize,
    ) -> Result<()> {
        let extension = names::extension(path);
        match content {
            Content::Folder => {}
            Content::Unreadable(why) => self.skip(path, format!("can't be read: {why}"), true),
            _ if extension == "zip" => match self.open_zip(content, reader, depth) {
                Ok(Listing {
                    entries,
                    litter,
                    mut reader,
                }) => {
                    for entry in entries {
                        self.add(
                            upload,
                            &format!("{path}/{}", entry.path),
                            &entry.content,
                            &mut reader,
                            depth + 1,
                        )?;
                    }
                    for name in litter {
                        self.skip(&format!("{path}/{name}"), "system litter".into(), false);
                    }
                }
                Err(why) => self.skip(path, format!("can't be unpacked: {why}"), true),
            },
            _ if OTHER_ARCHIVES.contains(&extension.as_str()) => {
                self.skip(
                    path,
                    "can't be unpacked: only zip archives are opened".into(),
                    true,
                );
            }
            _ if matches!(path, "text.html" | "link.html" | "onlinetext.html") => {
                self.skip(
                    path,
                    "typed into the course site, not a source file".into(),
                    false,
                );
            }
            _ if pick::family_of(self.intake.toolchain, path).is_none() => {
                self.skip(path, "not source code in a known language".into(), false);
            }
            _ if self.student.files.len() == SOURCE_FILES || self.source_room == 0 => {
                self.skip(
                    path,
                    "can't be read: the submission is too large".into(),
                    true,
                );
            }
            _ => match read_within(reader, content, SOURCE_BYTES, &mut self.source_room) {
                Ok(bytes) => self.student.files.push(HandedFile {
                    path: path.to_owned(),
                    blob: self.intake.spool.put(&bytes)?,
                    task: upload.task.or_else(|| self.intake.assignment.task_of(path)),
                    guessed: upload.guessed,
                }),
                Err(why) => self.skip(path, format!("can't be read: {why}"), true),
            },
        }
        Ok(())
    }

    fn open_zip(
        &mut self,
        content: &Content,
        reader: &mut Reader,
        depth: usize,
    ) -> Result<Listing, String> {
        if depth == ZIP_DEPTH {
            return Err(format!("zips are opened only {ZIP_DEPTH} deep"));
        }
        Listing::of_bytes(read_within(
            reader,
            content,
            self.zip_room,
            &mut self.zip_room,
        )?)
    }

    fn skip(&mut self, path: &str, why: String, loss: bool) {
        if self.student.skipped.len() < LISTED_FILES {
            let task = self.task.or_else(|| self.intake.assignment.task_of(path));
            self.student.skipped.push(Skipped {
                path: path.to_owned(),
                why,
                task,
                loss,
            });
        } else {
            self.unlisted += 1;
            self.unlisted_loss |= loss;
        }
    }
}

/// Charges `room` for the read. One that fails is charged in full, since it may have cost that much.
fn read_within(
    reader: &mut Reader,
    content: &Content,
    limit: u64,
    room: &mut u64,
) -> Result<Vec<u8>, String> {
    let bytes = reader.read(content, limit);
    *room = room.saturating_sub(bytes.as_ref().map_or(limit, |bytes| bytes.len() as u64));
    bytes
}
