//! Makes untrusted bytes safe to show in a terminal.

use std::fmt::Write as _;

use unicode_width::UnicodeWidthStr;

/// Makes any bytes safe for a terminal, keeping line breaks and tabs.
pub fn escape(bytes: &[u8]) -> String {
    escape_unless(bytes, |character| matches!(character, '\n' | '\t'))
}

/// The same for what a program read or printed, whose lines may end in CRLF.
pub fn escape_output(bytes: &[u8]) -> String {
    escape(bytes).replace("\\r\n", "\n")
}

/// Makes any bytes safe for one line of a terminal.
pub fn escape_line(bytes: &[u8]) -> String {
    escape_unless(bytes, |_| false)
}

fn escape_unless(bytes: &[u8], keep: impl Fn(char) -> bool) -> String {
    let mut out = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let invisible =
                matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}');
            match character {
                _ if keep(character) || !(character.is_control() || invisible) => {
                    out.push(character)
                }
                '\n' | '\r' | '\t' => out.extend(character.escape_default()),
                _ if character.is_ascii() => _ = write!(out, "\\x{:02x}", u32::from(character)),
                _ => out.extend(character.escape_unicode()),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(out, "\\x{byte:02x}");
        }
    }
    out
}

/// Columns that `text` takes in a terminal.
pub fn width(text: &str) -> usize {
    text.width()
}
