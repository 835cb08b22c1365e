//! Lists and reads a folder or a zip alike.
//!
//! Nothing is unpacked to disk and no link is followed. One bad entry is that
//! entry's trouble alone, which is why a whole-archive check is not used here.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;
use zip::result::ZipResult;

use super::git::{self, EntryKind, Git, TreeEntry};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::{files, text};

const MOST_DEPTH: usize = 32;
/// A student's repository may lie in their folder, and that in a problem's and the class's.
const REPOSITORY_DEPTH: usize = 2;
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
    /// A file of a commit.
    Committed {
        id: String,
        size: u64,
    },
    /// A repository's own files, listed as `.git` in its folder.
    Repository {
        git_dir: PathBuf,
        is_bare: bool,
    },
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
            listing.add(&parts, content);
        }
        listing.reader.archive = Some(archive);
        listing.sort();
        Ok(listing)
    }

    /// Lists a commit's files as if they lay in `folder`, which is empty or ends in `/`.
    pub fn of_tree(entries: Vec<TreeEntry>, folder: &str) -> Self {
        let mut listing = Self::default();
        for TreeEntry { path, id, kind } in entries {
            let path = folder.to_owned() + &decode_name(OsStr::from_bytes(&path));
            let content = match kind {
                EntryKind::File { size } => Content::Committed { id, size },
                EntryKind::Link => Content::Unreadable(LINK.into()),
                EntryKind::Submodule => Content::Unreadable("submodules are not read".into()),
            };
            if !path.split('/').any(|part| is_litter(part, 1)) {
                listing.files.push(ListedFile { path, content });
            }
        }
        listing.sort();
        listing
    }

    fn add(&mut self, parts: &[&str], content: Content) {
        if let Some(depth) = (0..parts.len()).find(|&depth| is_litter(parts[depth], depth)) {
            self.litter.push(parts[..=depth].join("/"));
        } else if !parts.is_empty() {
            let path = parts.join("/");
            self.files.push(ListedFile { path, content });
        }
    }

    /// How many git repositories a zip holds, which can't be read there.
    pub fn zipped_repositories(&self) -> usize {
        if self.reader.archive.is_none() {
            return 0;
        }
        let clones = self.litter.iter().filter(|path| path.ends_with("/.git"));
        let bare = self
            .files
            .iter()
            .filter(|file| file.path.ends_with(".git/HEAD"));
        clones.count() + bare.count()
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
            if let Some(repository) = repository_at(entry, &path) {
                listing.files.push(repository);
                return Ok(false);
            }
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

fn repository_at(entry: &files::Entry, path: &str) -> Option<ListedFile> {
    let is_bare = entry.file_name() != ".git";
    let depth = entry.depth().checked_sub(usize::from(!is_bare))?;
    let is_hidden = is_bare && is_litter(entry.file_name(), depth);
    if depth > REPOSITORY_DEPTH || is_hidden || entry.is_link || !git::is_git_dir(&entry.path) {
        return None;
    }
    // `ann.git` is Ann's, unless there is an `ann` beside it.
    let path = match path.strip_suffix(".git") {
        _ if !is_bare => path.to_owned(),
        Some(name) if !entry.path.with_extension("").exists() => format!("{name}/.git"),
        _ => format!("{path}/.git"),
    };
    let git_dir = entry.path.clone();
    let content = Content::Repository { git_dir, is_bare };
    Some(ListedFile { path, content })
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

pub trait ReadContent {
    /// The bytes of a file of at most `limit` bytes, or why not.
    fn read(&mut self, content: &Content, limit: u64) -> Result<Vec<u8>, String>;
}

impl ReadContent for Git {
    fn read(&mut self, content: &Content, limit: u64) -> Result<Vec<u8>, String> {
        match content {
            Content::Committed { size, .. } if *size > limit => Err(too_large(limit)),
            Content::Committed { id, .. } => self.blob(id).map_err(|error| error.brief()),
            _ => Err("it is not a file of this commit".into()),
        }
    }
}

#[derive(Default)]
pub struct ContentReader {
    archive: Option<ZipArchive<Box<dyn ReadSeek>>>,
}

impl ReadContent for ContentReader {
    fn read(&mut self, content: &Content, limit: u64) -> Result<Vec<u8>, String> {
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
            return Err(too_large(limit));
        }
        Ok(bytes)
    }
}

fn too_large(limit: u64) -> String {
    format!("it is larger than {}", text::size(limit))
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
