//! Gives tests saved as UTF-16, with a BOM or with CRLF a clean copy in the cache.
//!
//! Files are streamed, and a clean one is read once and never copied. A file
//! that holds NUL bytes and is not UTF-16 is binary, and stays as it is.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::Test;
use crate::base::cache::Cache;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::hash::{Key, hash_file};
use crate::base::text;

const CHUNK: usize = 1 << 16;

/// Points the tests at clean files.
pub fn replace_unclean(cache: &Cache, tests: &mut [Test]) -> Result<()> {
    let mut key = Key::new();
    let mut unclean: Vec<(String, &mut PathBuf)> = Vec::new();
    let mut chunk = Vec::with_capacity(CHUNK);
    for test in tests {
        for (extension, path) in [("in", Some(&mut test.input)), ("ans", test.answer.as_mut())] {
            if let Some(path) = path
                && needs_cleaning(path, &mut chunk).or_input("read", &*path)?
            {
                let name = format!("{}.{extension}", test.name);
                key = key.with(&name).with(hash_file(path)?);
                unclean.push((name, path));
            }
        }
    }
    if unclean.is_empty() {
        return Ok(());
    }
    let folder = cache.get_or_fill("clean", &key, |folder| {
        for (name, path) in &unclean {
            clean(path, &folder.join(name)).or_judge("copy", &**path)?;
        }
        Ok(())
    })?;
    for (name, path) in unclean {
        *path = folder.join(name);
    }
    Ok(())
}

/// Whether a file is text in UTF-16, or with a BOM or carriage returns.
pub fn is_unclean(path: &Path) -> bool {
    needs_cleaning(path, &mut Vec::with_capacity(CHUNK)).unwrap_or(false)
}

/// Fills `chunk` with the next bytes; false at the end.
fn next_chunk(file: &mut File, chunk: &mut Vec<u8>) -> io::Result<bool> {
    chunk.clear();
    file.take(CHUNK as u64)
        .read_to_end(chunk)
        .map(|read| read > 0)
}

fn needs_cleaning(path: &Path, chunk: &mut Vec<u8>) -> io::Result<bool> {
    let mut file = File::open(path)?;
    next_chunk(&mut file, chunk)?;
    if text::utf16_encoding(chunk).is_some() {
        return Ok(true);
    }
    let mut unclean = chunk.starts_with(text::UTF8_BOM);
    loop {
        if let Some(at) = memchr::memchr2(b'\r', 0, chunk) {
            if memchr::memchr(0, &chunk[at..]).is_some() {
                return Ok(false);
            }
            unclean = true;
        }
        if chunk.len() < CHUNK || !next_chunk(&mut file, chunk)? {
            return Ok(unclean);
        }
    }
}

fn clean(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    let (mut file, mut out) = (File::open(from)?, BufWriter::new(File::create(to)?));
    let mut chunk = Vec::new();
    let mut more = next_chunk(&mut file, &mut chunk)?;
    let mut decoder =
        text::utf16_encoding(&chunk).map(|encoding| encoding.new_decoder_with_bom_removal());
    if decoder.is_none() && chunk.starts_with(text::UTF8_BOM) {
        chunk.drain(..text::UTF8_BOM.len());
    }
    let mut after_return = false;
    while more {
        let mut decoded = String::new();
        let mut bytes = &chunk[..];
        if let Some(decoder) = &mut decoder {
            decoded.reserve(2 * chunk.len() + 16);
            _ = decoder.decode_to_string(&chunk, &mut decoded, false);
            bytes = decoded.as_bytes();
        }
        while !bytes.is_empty() {
            if std::mem::take(&mut after_return) {
                bytes = bytes.strip_prefix(b"\n").unwrap_or(bytes);
            }
            let Some(end) = memchr::memchr(b'\r', bytes) else {
                out.write_all(bytes)?;
                break;
            };
            out.write_all(&bytes[..end])?;
            out.write_all(b"\n")?;
            bytes = &bytes[end + 1..];
            after_return = true;
        }
        more = next_chunk(&mut file, &mut chunk)?;
    }
    out.flush()?;
    drop_ctrl_z(to)
}

/// DOS editors end a file with Ctrl-Z, on a line of its own.
fn drop_ctrl_z(path: &Path) -> io::Result<()> {
    let file = File::options().read(true).write(true).open(path)?;
    let mut end = [0; 2];
    if let Some(start) = file.metadata()?.len().checked_sub(2) {
        file.read_exact_at(&mut end, start)?;
        if end == *b"\n\x1a" {
            file.set_len(start + 1)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streaming_agrees_with_decoding_the_whole_wherever_chunks_end() {
        let folder = tempfile::TempDir::new().unwrap();
        let (from, to) = (folder.path().join("from"), folder.path().join("to"));
        for padding in (CHUNK / 2 - 8..CHUNK / 2).chain(CHUNK - 12..CHUNK) {
            let text = format!("\u{FEFF}{}\r\n𝄞\r\r\n\nend\r", "x".repeat(padding));
            let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            for bytes in [text.as_bytes(), &utf16] {
                fs::write(&from, bytes).unwrap();
                assert!(needs_cleaning(&from, &mut Vec::new()).unwrap());
                clean(&from, &to).unwrap();
                assert!(
                    fs::read_to_string(&to).unwrap() == text::decode(bytes),
                    "padding {padding}"
                );
            }
        }
    }
}
