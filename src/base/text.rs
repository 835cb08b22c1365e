//! Text as people save it, and text that is safe to show.

use std::collections::BTreeMap;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::diagnostic::{Diagnostic, IoContext, Result};
pub use super::terminal_text::{escape, escape_line, escape_output, width};

pub const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

/// The UTF-16 form that a file starting with `head` is in, marked or not.
pub fn utf16_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let head = &head[..head.len().min(512) & !1];
    let zeros = |offset: usize| {
        head.iter()
            .skip(offset)
            .step_by(2)
            .filter(|&&byte| byte == 0)
            .count()
    };
    // Unmarked UTF-16 is mostly ASCII here, so every other byte is zero.
    let most = (head.len() * 3 / 8).max(1);
    match head {
        [0xFF, 0xFE, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] => Some(UTF_16BE),
        _ if zeros(1) > most && zeros(0) == 0 => Some(UTF_16LE),
        _ if zeros(0) > most && zeros(1) == 0 => Some(UTF_16BE),
        _ => None,
    }
}

/// Decodes UTF-8, UTF-16 or Latin-1, drops a BOM and ends every line with LF.
pub fn decode(bytes: &[u8]) -> String {
    let plain = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
    let text = match (utf16_encoding(bytes), std::str::from_utf8(plain)) {
        (Some(encoding), _) => encoding.decode_with_bom_removal(bytes).0,
        (None, Ok(text)) => text.into(),
        (None, Err(_)) => WINDOWS_1252.decode_without_bom_handling(plain).0,
    };
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    }
}

/// Reads a user's file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let bytes = super::files::read_start(path, limit + 1).or_input("read", path)?;
    if bytes.len() as u64 > limit {
        return Err(
            Diagnostic::input(format!("`{}` is too large", path.display()))
                .cause(format!("the limit for such a file is {}", size(limit)))
                .fix("check that it is the file you meant"),
        );
    }
    Ok(bytes)
}

/// Reads and [decodes](decode) a user's text file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<String> {
    read_bytes(path, limit).map(|bytes| decode(&bytes))
}

/// Cuts `text` to at most `limit` characters, ending in `…` if any were lost.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars()
        .take(limit.saturating_sub(1))
        .chain(['…'])
        .collect()
}

/// Quotes one word so that a POSIX shell reads it back unchanged.
pub fn shell_quote(word: &str) -> String {
    let plain = |character: char| character.is_alphanumeric() || "_-+./:=@%,".contains(character);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Keeps a spreadsheet from running a CSV cell as a formula, by putting `'` before it.
///
/// A spreadsheet may split the cell at another separator, so each piece is guarded.
pub fn escape_csv_cell(cell: &str) -> String {
    let is_negative_number = cell.starts_with('-') && cell.parse().is_ok_and(f64::is_finite);
    if cell == "-" || is_negative_number {
        return cell.to_owned();
    }
    let mut escaped = String::new();
    for piece in cell.split_inclusive([';', '\t', '\n', '\r']) {
        let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            escaped.push('\'');
        }
        escaped.push_str(piece);
    }
    escaped
}

/// A byte count in the largest unit that suits it: `12 B`, `1.5 KiB`, `256 MiB`.
pub fn size(bytes: u64) -> String {
    let units = [(1u64 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    match units.into_iter().find(|&(unit, _)| bytes >= unit) {
        Some((unit, name)) => format!("{} {name}", number(bytes as f64 / unit as f64, 1)),
        None => format!("{bytes} B"),
    }
}

/// A number with at most `places` decimals and no trailing zeros.
pub fn number(value: f64, places: usize) -> String {
    let text = format!("{value:.places$}");
    let text = if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.')
    } else {
        &text
    };
    if text == "-0" {
        "0".into()
    } else {
        text.into()
    }
}

/// `1 test`, `2 tests`.
pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

/// The candidate that `word` most plausibly misspells.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| {
            (
                strsim::osa_distance(&word, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, candidate)| distance <= candidate.len().div_ceil(3))
        .min()
        .map(|(_, candidate)| candidate)
}

/// Replaces each `{{name}}` by its value.
pub fn fill_in(text: String, constants: &BTreeMap<String, String>) -> String {
    constants.iter().fold(text, |text, (name, value)| {
        text.replace(&format!("{{{{{name}}}}}"), value)
    })
}

/// The same for a statement, where LaTeX writes `\constant{name}`.
pub fn fill_in_statement(text: String, constants: &BTreeMap<String, String>) -> String {
    let text = fill_in(text, constants);
    constants.iter().fold(text, |text, (name, value)| {
        text.replace(&format!("\\constant{{{name}}}"), value)
    })
}

/// A problem's label: A to Z, then AA.
#[cfg(feature = "web")]
pub fn letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 {
        last.into()
    } else {
        format!("{}{last}", letters(index / 26 - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_can_start_a_formula() {
        assert_eq!(
            ["=A1", " +1", "@x", "-2+3", "a;=1"].map(escape_csv_cell),
            ["'=A1", "' +1", "'@x", "'-2+3", "a;'=1"]
        );
        assert_eq!(
            ["-", "-1.5", "a-b", "a@b"].map(escape_csv_cell),
            ["-", "-1.5", "a-b", "a@b"]
        );
    }

    #[test]
    fn every_usual_encoding_decodes_to_the_same_text() {
        let text = "naïve text\nline\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let forms = [
            b"\xEF\xBB\xBFna\xC3\xAFve text\r\nline\r\n".to_vec(),
            b"na\xEFve text\rline\r".to_vec(),
            [&[0xFF, 0xFE], &little[..]].concat(),
            [&[0xFE, 0xFF], &big[..]].concat(),
            little,
            big,
        ];
        for form in forms {
            assert_eq!(decode(&form), text);
        }
    }

    #[test]
    fn escaping_leaves_no_control_byte() {
        assert_eq!(
            escape(b"a\x1b[2J\0\xff\n\xc2\x9b"),
            "a\\x1b[2J\\x00\\xff\n\\u{9b}"
        );
        assert_eq!(escape_line(b"a\nb"), "a\\nb");
    }

    #[test]
    fn quoting_survives_spaces_and_quotes() {
        assert_eq!(shell_quote("a.cpp"), "a.cpp");
        assert_eq!(shell_quote("it's $a"), r"'it'\''s $a'");
    }
}
