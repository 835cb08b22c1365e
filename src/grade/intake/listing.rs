//! Lists and reads a folder or a zip alike.
//!
//! Nothing is unpacked to disk and no link is followed. One bad entry is that
//! entry's trouble alone, which is why a whole-archive check is not used here.

use std::fs::{self, File};
use std::io::{BufReader, Cursor, Read, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::text;

const MOST_DEPTH: usize = 32;
const LINK: &str = "links are not followed";

/// What editors and build tools leave inside a project.
const TOOL_FOLDERS: [&str; 5] = [
    "__pycache__",
    "node_modules",
    "venv",
    "CMakeFiles",
    "site-packages",
];

pub struct Entry {
    /// Parts joined by `/`.
    pub path: String,
    pub content: Content,
}

pub enum Content {
    OnDisk(PathBuf),
    Zipped(usize),
    /// Kept since a student's folder may be empty.
    Folder,
    Unreadable(String),
}

pub trait Stream: Read + Seek {}
impl<T: Read + Seek> Stream for T {}

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    /// Paths that an operating system or a tool added.
    pub litter: Vec<String>,
    pub reader: Reader,
}

#[derive(Default)]
pub struct Reader(Option<ZipArchive<Box<dyn Stream>>>);

impl Listing {
    /// Lists a folder, less the folders in `skip`, or a zip.
    pub fn open(path: &Path, skip: &[PathBuf]) -> Result<Self> {
        let root = path.canonicalize().or_input("read", path)?;
        if root.is_dir() {
            let mut listing = Self::default();
            listing.walk(&root, "", skip).or_input("read", path)?;
            listing.entries.sort_by(|a, b| a.path.cmp(&b.path));
            listing.litter.sort();
            return Ok(listing);
        }
        let file = BufReader::new(File::open(path).or_input("read", path)?);
        Self::of_zip(Box::new(file)).map_err(|cause| {
            Diagnostic::input(format!("`{}` is neither a folder nor a whole zip", path.display()))
                .cause(cause)
                .fix("give the download or the folder that holds the class's work; for one program, use `cairn judge`")
        })
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Result<Self, String> {
        Self::of_zip(Box::new(Cursor::new(bytes)))
    }

    fn of_zip(stream: Box<dyn Stream>) -> Result<Self, String> {
        let archive = ZipArchive::new(stream).map_err(|error| error.to_string())?;
        let mut listing = Self::default();
        for index in 0..archive.len() {
            let entry = archive
                .by_index_data(index)
                .map_err(|error| error.to_string())?;
            // Many tools write UTF-8 without saying so.
            let name = std::str::from_utf8(entry.name_raw())
                .map(Into::into)
                .or_else(|_| entry.name());
            let name = clean(&name.map_err(|error| error.to_string())?.replace('\\', "/"));
            let parts: Vec<&str> = name
                .split('/')
                .filter(|part| !matches!(*part, "" | "." | ".."))
                .collect();
            let content = match () {
                _ if name.ends_with('/') => Content::Folder,
                _ if entry.is_symlink() => Content::Unreadable(LINK.into()),
                _ if entry.encrypted() => Content::Unreadable("it needs a password".into()),
                _ => Content::Zipped(index),
            };
            match parts
                .iter()
                .enumerate()
                .position(|(depth, part)| is_litter(part, depth > 0))
            {
                Some(depth) => listing.litter.push(parts[..=depth].join("/")),
                None if parts.is_empty() => {}
                None => listing.entries.push(Entry {
                    path: parts.join("/"),
                    content,
                }),
            }
        }
        listing.entries.sort_by(|a, b| a.path.cmp(&b.path));
        listing.litter.sort();
        listing.litter.dedup();
        listing.reader = Reader(Some(archive));
        Ok(listing)
    }

    fn walk(&mut self, folder: &Path, prefix: &str, skip: &[PathBuf]) -> std::io::Result<()> {
        for child in fs::read_dir(folder)? {
            let child = child?;
            let name = child.file_name();
            let name = clean(
                &name
                    .to_str()
                    .map_or_else(|| text::decode(name.as_encoded_bytes()), Into::into),
            );
            let (path, kind) = (format!("{prefix}{name}"), child.file_type()?);
            if skip.contains(&child.path()) {
                continue;
            } else if is_litter(&name, !prefix.is_empty()) {
                self.litter.push(path);
                continue;
            }
            let content = match () {
                _ if kind.is_file() => Content::OnDisk(child.path()),
                _ if kind.is_symlink() => Content::Unreadable(LINK.into()),
                _ if !kind.is_dir() => Content::Unreadable("it is not a regular file".into()),
                _ if prefix.matches('/').count() >= MOST_DEPTH => {
                    Content::Unreadable(format!("it is more than {MOST_DEPTH} folders deep"))
                }
                _ => match self.walk(&child.path(), &format!("{path}/"), skip) {
                    Ok(()) => Content::Folder,
                    Err(error) => Content::Unreadable(error.kind().to_string()),
                },
            };
            self.entries.push(Entry { path, content });
        }
        Ok(())
    }
}

impl Reader {
    /// The bytes of a file of at most `limit` bytes, or why not.
    pub fn read(&mut self, content: &Content, limit: u64) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let read = match (content, &mut self.0) {
            (Content::OnDisk(path), _) => {
                let file = File::options()
                    .read(true)
                    .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
                    .open(path);
                file.and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            }
            (Content::Zipped(index), Some(archive)) => archive
                .by_index(*index)
                .map_err(|error| error.to_string())?
                .take(limit + 1)
                .read_to_end(&mut bytes),
            (Content::Unreadable(why), _) => return Err(why.clone()),
            _ => return Err("it is a folder".into()),
        };
        match read {
            Ok(length) if length as u64 > limit => {
                Err(format!("it is larger than {}", text::size(limit)))
            }
            Ok(_) => Ok(bytes),
            Err(error) => Err(error
                .to_string()
                .split(" (os error")
                .next()
                .unwrap_or_default()
                .to_lowercase()),
        }
    }
}

/// One spelling for each name (macOS splits accents off), with nothing that could upset a terminal.
fn clean(name: &str) -> String {
    text::escape_line(name.nfc().collect::<String>().as_bytes())
}

fn is_litter(name: &str, nested: bool) -> bool {
    name.starts_with('.')
        || ["__MACOSX", "Thumbs.db", "desktop.ini"]
            .iter()
            .any(|litter| name.eq_ignore_ascii_case(litter))
        || nested && TOOL_FOLDERS.contains(&name)
}
