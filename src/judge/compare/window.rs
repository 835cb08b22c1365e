//! Turns a byte offset into a line, a position and the text around it.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use super::scanner::is_space;
use crate::base::model::Window;
use crate::base::text;

/// Bytes shown on each side of the token, and at the start of other lines.
const REACH: usize = 30;
const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 2;
/// How far to look for those lines.
const SEARCH: u64 = 512;

/// The window on the token at `offset`, whose first `skip` bytes are not in dispute.
pub fn around(stream: &mut (impl Read + Seek), offset: u64, skip: u64) -> io::Result<Window> {
    let (line, position) = locate(stream, offset)?;
    // In a very long token, the window moves to where it goes wrong.
    let hidden = if skip > REACH as u64 { skip - 10 } else { 0 };
    let from = offset.saturating_sub(SEARCH);
    let before = read_at(stream, from, offset - from)?;
    let before = before.strip_prefix(text::UTF8_BOM).unwrap_or(&before);
    let rest = read_at(stream, offset + hidden, SEARCH)?;
    let length = rest
        .iter()
        .position(|&byte| is_space(byte))
        .unwrap_or(rest.len());
    let token = format!(
        "{}{}",
        if hidden > 0 { "…" } else { "" },
        start_of(&rest[..length], 2 * REACH)
    );
    let after = lines_after(&rest[length..], rest.len() as u64 == SEARCH);
    Ok(Window {
        line,
        position,
        before: lines_before(before, from > 0),
        token,
        after,
    })
}

fn locate(stream: &mut (impl Read + Seek), offset: u64) -> io::Result<(u64, u64)> {
    stream.rewind()?;
    let mut reader = BufReader::with_capacity(1 << 16, stream.take(offset));
    if reader.fill_buf()?.starts_with(text::UTF8_BOM) {
        reader.consume(text::UTF8_BOM.len());
    }
    let (mut line, mut position, mut in_token) = (1, 1, false);
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok((line, position));
        }
        let line_start = memchr::memrchr(b'\n', chunk).map_or(0, |last| last + 1);
        if line_start > 0 {
            line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            (position, in_token) = (1, false);
        }
        for &byte in &chunk[line_start..] {
            position += u64::from(!in_token && !is_space(byte));
            in_token = !is_space(byte);
        }
        let length = chunk.len();
        reader.consume(length);
    }
}

fn read_at(stream: &mut (impl Read + Seek), offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.seek(SeekFrom::Start(offset))?;
    stream.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn lines_before(bytes: &[u8], cut: bool) -> String {
    let mut lines: Vec<&[u8]> = bytes.split(|&byte| byte == b'\n').collect();
    let own = lines.pop().unwrap_or_default();
    let whole = &lines[usize::from(cut).min(lines.len())..];
    let earlier = whole[whole.len().saturating_sub(LINES_BEFORE)..].iter();
    earlier
        .map(|line| start_of(line, 2 * REACH))
        .chain([end_of(own)])
        .collect::<Vec<_>>()
        .join("\n")
}

fn lines_after(bytes: &[u8], cut: bool) -> String {
    let mut lines: Vec<&[u8]> = bytes.split(|&byte| byte == b'\n').collect();
    if lines.len() > 1
        && lines
            .last()
            .is_some_and(|last| last.is_empty() || (cut && last.len() <= 2 * REACH))
    {
        lines.pop();
    }
    let reach = |index| if index == 0 { REACH } else { 2 * REACH };
    let shown = lines.iter().take(1 + LINES_AFTER).enumerate();
    shown
        .map(|(index, line)| start_of(line, reach(index)))
        .collect::<Vec<_>>()
        .join("\n")
}

fn start_of(line: &[u8], limit: usize) -> String {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    match (limit..line.len())
        .take(4)
        .find(|&index| starts_character(line[index]))
    {
        Some(end) => text::escape_line(&line[..end]) + "…",
        None if line.len() > limit + 4 => text::escape_line(&line[..limit]) + "…",
        None => text::escape_line(line),
    }
}

fn end_of(line: &[u8]) -> String {
    if line.len() <= REACH {
        return text::escape_line(line);
    }
    let tail = &line[line.len() - REACH..];
    // Half a number would mislead, so start at a gap if there is one.
    let gap = tail
        .iter()
        .position(|&byte| is_space(byte))
        .filter(|&gap| gap + 1 < tail.len());
    let start = gap
        .or_else(|| tail.iter().position(|&byte| starts_character(byte)))
        .unwrap_or(0);
    format!("…{}", text::escape_line(&tail[start..]))
}

fn starts_character(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}
