//! How a draft writes numbers, alphabets and comments.

use crate::base::text;

/// The short form of a round number: `2e5`, `1e9-1`, `2^60`.
pub fn show_number(value: i128) -> String {
    let round = |size: u128| {
        let digits = size.to_string();
        let head = digits.trim_end_matches('0');
        if size >= 10_000 && head.len() == 1 {
            Some(format!("{head}e{}", digits.len() - 1))
        } else {
            (size >= 1 << 20 && size.is_power_of_two()).then(|| format!("2^{}", size.ilog2()))
        }
    };
    let size = value.unsigned_abs();
    match (round(size), round(size + 1)) {
        (Some(text), _) if value < 0 => format!("-{text}"),
        (Some(text), _) => text,
        (_, Some(text)) if value >= 999_999 => format!("{text}-1"),
        _ => value.to_string(),
    }
}

pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// An alphabet in quotes, with ranges. A dash goes last, where it makes none.
pub fn alphabet(letters: &str) -> String {
    let mut text = letters.replace('-', "");
    if text == "#." {
        text = ".#".into();
    }
    for (range, class) in [
        ("a-z", 'a'..='z'),
        ("A-Z", 'A'..='Z'),
        ("0-9", '0'..='9'),
        ("1-9", '1'..='9'),
    ] {
        if !text.contains("0-9") && class.clone().all(|letter| text.contains(letter)) {
            text.retain(|letter| !class.contains(&letter));
            text += range;
        }
    }
    text.extend(letters.contains('-').then_some('-'));
    quote(&text)
}

/// A line that quotes a page's `words`, which can't break out of it.
pub fn comment(label: &str, words: &str) -> String {
    let words = words.replace('$', "").replace(char::is_control, " ");
    format!("# {label}: {}\n", text::shorten(&words, 300))
}
