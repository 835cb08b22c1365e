//! Tells a program that broke its own executable from one that we failed to start.
//!
//! A source can name its own ELF interpreter. Were every failed `execve` a judge
//! error, that would let a submission trade its verdict for one.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::outcome::{Captured, Ending, Outcome};
use crate::model::Usage;

const PT_INTERP: u64 = 3;
/// What a shell gives for a file that it can't execute.
const NOT_EXECUTABLE: i32 = 126;

/// The outcome of a built program that `execve` refused with `errno`, if it has itself to blame.
pub fn own_fault(program: &Path, cache_root: &Path, errno: i32) -> Option<Outcome> {
    let file = File::open(program).ok().filter(|_| program.starts_with(cache_root))?;
    let is_elf = read(&file, 0, 6)? == b"\x7fELF\x02\x01";
    let odd_loader = || interpreter(&file).is_some_and(|path| !is_loader(&path));
    (is_elf && (errno == libc::ENOEXEC || odd_loader())).then(|| {
        let mut stderr = Captured::default();
        stderr.push(b"cairn: the compiled program is not an executable that can be loaded\n");
        let ending = Ending::Exited(NOT_EXECUTABLE);
        Outcome { ending, usage: Usage::default(), stderr }
    })
}

/// Whether this is one of the machine's dynamic loaders, such as `ld-linux-x86-64.so.2`.
fn is_loader(path: &[u8]) -> bool {
    let Some(path) = path.strip_suffix(b"\0") else { return false };
    let path = Path::new(OsStr::from_bytes(path));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("ld")
        && name.contains(".so")
        && File::open(path).is_ok_and(|file| read(&file, 0, 4).is_some_and(|magic| magic == b"\x7fELF"))
}

/// The `PT_INTERP` segment of a 64-bit, little-endian ELF file.
fn interpreter(file: &File) -> Option<Vec<u8>> {
    let number = |at: u64, size| {
        Some(read(file, at, size)?.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    };
    let (table, entry_size, entries) = (number(0x20, 8)?, number(0x36, 2)?, number(0x38, 2)?);
    let header = (0..entries)
        .map(|index| table.saturating_add(index * entry_size))
        .find(|&header| number(header, 4) == Some(PT_INTERP))?;
    Some(read(file, number(header + 8, 8)?, number(header + 32, 8)?.min(4096) as usize).unwrap_or_default())
}

fn read(file: &File, at: u64, size: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; size];
    file.read_exact_at(&mut bytes, at).ok().map(|()| bytes)
}
