//! Lists and reads a folder or a zip alike.
//!
//! Nothing is unpacked to disk and no link is followed. One bad entry is that
//! entry's trouble alone, which is why a whole-archive check is not used here.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;
use zip::result::ZipResult;

use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::{files, text};

const MOST_DEPTH: usize = 32;
const LINK: &str = "links are not followed";
const SYSTEM_FILES: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];
/// What editors and build tools leave inside a project.
const TOOL_FOLDERS: [&str; 5] = [
    "__pycache__",
    "node_modules",
    "venv",
    "CMakeFiles",
    "site-packages",
];

pub struct ListedFile {
    /// Parts joined by `/`.
    pub path: String,
    pub content: Content,
}

pub enum Content {
    OnDisk(PathBuf),
    /// An index into the zip.
    Zipped(usize),
    /// Kept since a student's folder may be empty.
    Folder,
    Unreadable(String),
}

trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<ListedFile>,
    /// Paths that an operating system or a tool added.
    pub litter: Vec<String>,
    pub reader: ContentReader,
}

impl Listing {
    /// Lists a folder, less the paths in `skip`, or a zip.
    pub fn open(path: &Path, skip: &[PathBuf]) -> Result<Self> {
        let root = path.canonicalize().or_input("read", path)?;
        if root.is_dir() {
            return Self::of_folder(&root, skip);
        }
        let file = BufReader::new(File::open(path).or_input("read", path)?);
        Self::of_zip(Box::new(file)).map_err(|cause| {
            let message = format!("`{}` is neither a folder nor a whole zip", path.display());
            let fix = "give the download or the folder that holds the class's work; for one program, use `cairn judge`";
            Diagnostic::input(message).cause(cause).fix(fix)
        })
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Result<Self, String> {
        Self::of_zip(Box::new(Cursor::new(bytes))).map_err(|error| error.to_string())
    }

    fn of_zip(stream: Box<dyn ReadSeek>) -> ZipResult<Self> {
        let archive = ZipArchive::new(stream)?;
        let mut listing = Self::default();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            // Many tools write UTF-8 without saying so.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.into(),
                Err(_) => entry.name()?,
            };
            let name = normalize(&name.replace('\\', "/"));
            let content = if name.ends_with('/') {
                Content::Folder
            } else if entry.is_symlink() {
                Content::Unreadable(LINK.into())
            } else if entry.encrypted() {
                Content::Unreadable("it needs a password".into())
            } else {
                Content::Zipped(index)
            };
            let parts: Vec<&str> = name
                .split('/')
                .filter(|part| !matches!(*part, "" | "." | ".."))
                .collect();
            if let Some(depth) = (0..parts.len()).find(|&depth| is_litter(parts[depth], depth)) {
                listing.litter.push(parts[..=depth].join("/"));
            } else if !parts.is_empty() {
                listing.files.push(ListedFile {
                    path: parts.join("/"),
                    content,
                });
            }
        }
        listing.reader.archive = Some(archive);
        listing.sort();
        Ok(listing)
    }

    fn of_folder(root: &Path, skip: &[PathBuf]) -> Result<Self> {
        let mut listing = Self::default();
        files::visit(root, &mut |entry| {
            if skip.contains(&entry.path) {
                return Ok(false);
            }
            // The entry's own name has lost any bytes that are not UTF-8.
            let relative = entry.path.strip_prefix(root).unwrap_or(&entry.path);
            let parts: Vec<String> = relative.iter().map(decode_name).collect();
            let path = parts.join("/");
            if parts
                .last()
                .is_some_and(|name| is_litter(name, entry.depth()))
            {
                listing.litter.push(path);
                return Ok(false);
            }
            let content = content_of(entry);
            let is_folder = matches!(content, Content::Folder);
            listing.files.push(ListedFile { path, content });
            Ok(is_folder)
        })?;
        listing.sort();
        Ok(listing)
    }

    fn sort(&mut self) {
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        self.litter.sort();
        self.litter.dedup();
    }
}

fn content_of(entry: &files::Entry) -> Content {
    if entry.is_link {
        Content::Unreadable(LINK.into())
    } else if entry.is_file() {
        Content::OnDisk(entry.path.clone())
    } else if entry.metadata.is_some() && !entry.is_folder() {
        Content::Unreadable("it is not a regular file".into())
    } else if entry.depth() >= MOST_DEPTH {
        Content::Unreadable(format!("it is more than {MOST_DEPTH} folders deep"))
    } else if let Err(error) = fs::read_dir(&entry.path) {
        Content::Unreadable(error.kind().to_string())
    } else {
        Content::Folder
    }
}

#[derive(Default)]
pub struct ContentReader {
    archive: Option<ZipArchive<Box<dyn ReadSeek>>>,
}

impl ContentReader {
    /// The bytes of a file of at most `limit` bytes, or why not.
    pub fn read(&mut self, content: &Content, limit: u64) -> Result<Vec<u8>, String> {
        let file: Box<dyn Read> = match (content, &mut self.archive) {
            (Content::OnDisk(path), _) => {
                let mut options = File::options();
                options
                    .read(true)
                    .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
                Box::new(options.open(path).map_err(in_words)?)
            }
            (Content::Zipped(index), Some(archive)) => Box::new(
                archive
                    .by_index(*index)
                    .map_err(|error| error.to_string())?,
            ),
            (Content::Unreadable(why), _) => return Err(why.clone()),
            _ => return Err("it is a folder".into()),
        };
        let mut bytes = Vec::new();
        file.take(limit + 1)
            .read_to_end(&mut bytes)
            .map_err(in_words)?;
        if bytes.len() as u64 > limit {
            return Err(format!("it is larger than {}", text::size(limit)));
        }
        Ok(bytes)
    }
}

/// An error without its number, for the middle of a sentence.
fn in_words(error: io::Error) -> String {
    let message = error.to_string().to_lowercase();
    match error.raw_os_error() {
        Some(number) => message.replace(&format!(" (os error {number})"), ""),
        None => message,
    }
}

fn decode_name(name: &OsStr) -> String {
    match name.to_str() {
        Some(name) => normalize(name),
        None => normalize(&text::decode(name.as_encoded_bytes())),
    }
}

/// One spelling for each name (macOS splits accents off), with nothing that could upset a terminal.
fn normalize(name: &str) -> String {
    text::escape_line(name.nfc().collect::<String>().as_bytes())
}

/// Whether a path in a student's folder leads through what is left out as litter.
pub fn is_in_litter(path: &str) -> bool {
    path.split('/')
        .any(|part| !matches!(part, "." | "..") && is_litter(part, 1))
}

fn is_litter(name: &str, depth: usize) -> bool {
    name.starts_with('.')
        || SYSTEM_FILES
            .iter()
            .any(|litter| name.eq_ignore_ascii_case(litter))
        || depth > 0 && TOOL_FOLDERS.contains(&name)
}
