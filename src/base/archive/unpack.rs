//! Unpacks zip archives that nobody has vouched for.
//!
//! Nothing is written outside the target folder, and no link in it leads out.
//! Sizes are counted as bytes arrive, since an archive's own figures can lie.
//! Links are made last, so that no entry is ever written through one.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::MIB;
use crate::base::{files, text};

const MAX_DEPTH: usize = 64;
const MAX_LINK_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The size of everything, unpacked.
    pub bytes: u64,
    pub entries: usize,
    /// How many times its own size an archive may unpack to.
    pub ratio: u64,
    /// Up to this size any ratio is fine: a test of equal values packs very well.
    pub any_ratio_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            bytes: 8192 * MIB,
            entries: 100_000,
            ratio: 200,
            any_ratio_bytes: 256 * MIB,
        }
    }
}

/// Whether the file starts as a zip does, whatever its name.
pub fn is_zip(path: &Path) -> bool {
    let is_magic = |start: Vec<u8>| matches!(&start[..], b"PK\x03\x04" | b"PK\x05\x06");
    path.is_file() && files::read_start(path, 4).is_ok_and(is_magic)
}

/// Unpacks `zip` into the folder `into`, which should be empty. After an error
/// the folder holds a part of the archive and must be thrown away.
pub fn unpack(zip: &Path, into: &Path, limits: &Limits) -> Result<()> {
    let refuse =
        |cause: String| Diagnostic::input(format!("can't unpack `{}`", zip.display())).cause(cause);
    let damaged = |error: &dyn std::fmt::Display| {
        refuse(error.to_string()).fix("pack or download it again, as a plain zip with no password")
    };
    let file = File::open(zip).or_input("read", zip)?;
    let packed = file.metadata().or_input("read", zip)?.len();
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(&error))?;
    let too_much =
        |cause| refuse(cause).fix("if you trust it, unpack it yourself and name the folder");
    if archive.len() > limits.entries {
        return Err(too_much(format!(
            "it has {} entries; the limit is {}",
            archive.len(),
            limits.entries
        )));
    }
    let by_ratio = packed
        .saturating_mul(limits.ratio)
        .max(limits.any_ratio_bytes);
    let too_large = || {
        too_much(if by_ratio < limits.bytes {
            format!(
                "it unpacks to more than {} times its own size",
                limits.ratio
            )
        } else {
            format!("it unpacks to more than {}", text::size(limits.bytes))
        })
    };
    let mut room = by_ratio.min(limits.bytes);
    if archive
        .decompressed_size()
        .is_some_and(|stated| stated > u128::from(room))
    {
        return Err(too_large());
    }

    fs::create_dir_all(into).or_input("create", into)?;
    let mut links = Vec::new();
    let mut buffer = vec![0; 1 << 16];
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(|error| damaged(&error))?;
        // Many packers write UTF-8 without saying so, and Windows ones write `\`.
        let name = match std::str::from_utf8(entry.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => entry.name().map_err(|error| damaged(&error))?.into_owned(),
        }
        .replace('\\', "/");
        let inside =
            entry_path(&name).map_err(|why| refuse(format!("the entry `{name}` {why}")))?;
        let path = into.join(&inside);
        if name.ends_with('/') || inside.as_os_str().is_empty() {
            fs::create_dir_all(&path).or_input("unpack", &name)?;
            continue;
        }
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .or_input("unpack", &name)?;
        if entry.is_symlink() {
            let mut target = String::new();
            entry
                .by_ref()
                .take(MAX_LINK_BYTES)
                .read_to_string(&mut target)
                .map_err(|error| damaged(&error))?;
            links.push((inside, PathBuf::from(target)));
            continue;
        }
        let mode = if entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0) {
            0o755
        } else {
            0o644
        };
        let out = File::options()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(mode)
            .open(&path);
        let mut out = out.or_input("unpack", &name)?;
        loop {
            let read = entry
                .read(&mut buffer)
                .map_err(|error| damaged(&format!("`{name}`: {error}")))?;
            if read == 0 {
                break;
            }
            room = room.checked_sub(read as u64).ok_or_else(too_large)?;
            out.write_all(&buffer[..read]).or_input("unpack", &name)?;
        }
    }
    match make_links(into, &links).or_input("unpack the links of", zip)? {
        Some(link) => Err(refuse(format!(
            "the link `{}` leads out of the folder",
            link.display()
        ))
        .fix("pack the file itself in place of the link")),
        None => Ok(()),
    }
}

fn entry_path(name: &str) -> Result<PathBuf, &'static str> {
    let parts: Vec<&str> = name
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let drive = matches!(name.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    if name.starts_with('/') || drive || parts.contains(&"..") {
        Err("leads out of the folder")
    } else if parts.len() > MAX_DEPTH {
        Err("lies more than 64 folders deep")
    } else {
        Ok(parts.iter().collect())
    }
}

/// Makes the links, and returns one that leads out, if any does. Their folders
/// all exist by now, so no link can stand in for another's folder.
fn make_links<'a>(into: &Path, links: &'a [(PathBuf, PathBuf)]) -> io::Result<Option<&'a Path>> {
    let root = into.canonicalize()?;
    for (link, target) in links {
        let depth = target
            .components()
            .try_fold(link.components().count() - 1, |depth, part| match part {
                Component::Normal(_) => Some(depth + 1),
                Component::CurDir => Some(depth),
                Component::ParentDir => depth.checked_sub(1),
                Component::RootDir | Component::Prefix(_) => None,
            });
        // A `..` after a name could climb out of wherever that name links to.
        let mut after_climb = target
            .components()
            .skip_while(|part| !matches!(part, Component::Normal(_)));
        if depth.is_none() || after_climb.any(|part| part == Component::ParentDir) {
            return Ok(Some(link));
        }
    }
    links
        .iter()
        .try_for_each(|(link, target)| symlink(target, root.join(link)))?;
    Ok(None)
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;
    use zip::write::SimpleFileOptions;

    use super::*;

    /// An entry whose text starts with `->` is a link.
    fn unpacked(entries: &[(&str, &str)], limits: Limits) -> Result<TempDir> {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("a.zip");
        let mut writer = zip::ZipWriter::new(File::create(&path).unwrap());
        for (name, text) in entries {
            let options = SimpleFileOptions::default();
            if let Some(target) = text.strip_prefix("->") {
                writer.add_symlink(*name, target, options).unwrap();
            } else {
                writer.start_file(*name, options).unwrap();
                writer.write_all(text.as_bytes()).unwrap();
            }
        }
        writer.finish().unwrap();
        let result = unpack(&path, &folder.path().join("out"), &limits);
        assert!(
            fs::read_dir(folder.path()).unwrap().count() <= 2,
            "something was written outside"
        );
        result.map(|()| folder)
    }

    fn refusal(entries: &[(&str, &str)], limits: Limits) -> String {
        unpacked(entries, limits).unwrap_err().to_string()
    }

    #[test]
    fn files_windows_names_and_inner_links_are_unpacked() {
        let folder = unpacked(
            &[("b/link", "->../a/é"), ("a\\é", "text")],
            Limits::default(),
        )
        .unwrap();
        assert_eq!(
            fs::read_to_string(folder.path().join("out/b/link")).unwrap(),
            "text"
        );
    }

    #[test]
    fn paths_and_links_that_lead_out_are_refused() {
        let cases: [&[(&str, &str)]; 6] = [
            &[("../x", "")],
            &[("a\\..\\..\\x", "")],
            &[("C:\\x", "")],
            &[("a/link", "->../../a.zip")],
            &[("link", "->/absent")],
            &[("here", "->."), ("up", "->here/..")],
        ];
        for entries in cases {
            assert!(
                refusal(entries, Limits::default()).contains("leads out"),
                "{entries:?}"
            );
        }
    }

    #[test]
    fn nothing_is_written_through_a_link() {
        let entries = [("a", "->."), ("a/b", "->.."), ("a/b/c", "text")];
        assert!(unpacked(&entries, Limits::default()).is_err());
    }

    #[test]
    fn each_limit_is_named_when_passed() {
        let zeros = "0".repeat(100_000);
        let entries = [("a", zeros.as_str()), ("b", "")];
        let usual = Limits::default();
        assert!(
            refusal(
                &entries,
                Limits {
                    entries: 1,
                    ..usual
                }
            )
            .contains("the limit is 1")
        );
        assert!(
            refusal(
                &entries,
                Limits {
                    bytes: 1024,
                    ..usual
                }
            )
            .contains("more than 1 KiB")
        );
        assert!(
            refusal(
                &entries,
                Limits {
                    ratio: 10,
                    any_ratio_bytes: 0,
                    ..usual
                }
            )
            .contains("10 times")
        );
        assert!(unpacked(&entries, Limits { ratio: 10, ..usual }).is_ok());
    }
}
