//! Finds who is to blame when the kernel will not load a program.
//!
//! A source can name its own ELF interpreter. Were every failed `execve` a judge
//! error, that would let a submission trade its verdict for one.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::child::MACHINE_BYTES;
use super::outcome::{Captured, Ending, Outcome};
use crate::base::model::Usage;

const PT_LOAD: u64 = 1;
const PT_INTERP: u64 = 3;
// Fields of a program header.
const OFFSET: u64 = 8;
const SIZE_IN_FILE: u64 = 32;
const SIZE_IN_MEMORY: u64 = 40;
/// What a shell gives for a file that it can't execute.
const NOT_EXECUTABLE: i32 = 126;

/// The outcome of a built program that `execve` refused with `errno`, if it has itself to blame.
pub fn outcome_if_program_is_at_fault(
    program: &Path,
    cache_root: &Path,
    errno: i32,
) -> Option<Outcome> {
    let file = open_built(program, cache_root)?;
    let odd_loader = || interpreter(&file).is_some_and(|path| !is_loader(&path));
    (errno == libc::ENOEXEC || odd_loader()).then(|| {
        let mut stderr = Captured::default();
        stderr.push(b"cairn: the compiled program is not an executable that can be loaded\n");
        let ending = Ending::Exited(NOT_EXECUTABLE);
        Outcome {
            ending,
            usage: Usage::default(),
            stderr,
        }
    })
}

/// Whether this is one of the machine's dynamic loaders, such as `ld-linux-x86-64.so.2`.
fn is_loader(path: &[u8]) -> bool {
    let Some(path) = path.strip_suffix(b"\0") else {
        return false;
    };
    let path = Path::new(OsStr::from_bytes(path));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("ld")
        && name.contains(".so")
        && File::open(path)
            .is_ok_and(|file| read(&file, 0, 4).is_some_and(|magic| magic == b"\x7fELF"))
}

/// Whether a built program's global arrays are larger than the machine's memory.
/// The kernel then ends it with `SIGSEGV` before its first instruction.
pub fn is_too_large(program: &Path, cache_root: &Path) -> bool {
    let Some(file) = open_built(program, cache_root) else {
        return false;
    };
    segments(&file, PT_LOAD)
        .any(|header| number(&file, header + SIZE_IN_MEMORY, 8) > Some(*MACHINE_BYTES))
}

/// Opens a 64-bit, little-endian ELF file that cairn built.
fn open_built(program: &Path, cache_root: &Path) -> Option<File> {
    let file = File::open(program)
        .ok()
        .filter(|_| program.starts_with(cache_root))?;
    (read(&file, 0, 6)? == b"\x7fELF\x02\x01").then_some(file)
}

fn interpreter(file: &File) -> Option<Vec<u8>> {
    let header = segments(file, PT_INTERP).next()?;
    let offset = number(file, header + OFFSET, 8)?;
    let size = number(file, header + SIZE_IN_FILE, 8)?;
    Some(read(file, offset, size.min(4096) as usize).unwrap_or_default())
}

/// Where the program headers of one type are.
fn segments(file: &File, wanted: u64) -> impl Iterator<Item = u64> {
    let [table, entry_size, entries] =
        [(0x20, 8), (0x36, 2), (0x38, 2)].map(|(at, size)| number(file, at, size).unwrap_or(0));
    let headers = (0..entries).map(move |index| table.saturating_add(index * entry_size));
    headers.filter(move |&header| number(file, header, 4) == Some(wanted))
}

fn number(file: &File, at: u64, size: usize) -> Option<u64> {
    Some(
        read(file, at, size)?
            .iter()
            .rev()
            .fold(0, |sum, &byte| sum << 8 | u64::from(byte)),
    )
}

fn read(file: &File, at: u64, size: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; size];
    file.read_exact_at(&mut bytes, at).ok().map(|()| bytes)
}
