//! Names and values as they are written in a package.

use serde_json::Value;

use crate::base::text;

/// A string as YAML reads it back, whatever it holds. JSON's strings are YAML's too.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// A UUID of the random kind, made from `bytes`.
pub fn uuid(bytes: &[u8]) -> String {
    let hex = blake3::hash(bytes).to_hex();
    format!(
        "{}-{}-4{}-a{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[13..16],
        &hex[17..20],
        &hex[20..32]
    )
}

/// A name that the package format allows for a file or folder.
pub fn safe_name(name: &str) -> String {
    let allowed = |character: char| character.is_ascii_alphanumeric() || "_.-".contains(character);
    let name: String = name
        .chars()
        .map(|character| if allowed(character) { character } else { '-' })
        .take(200)
        .collect();
    let name = name.trim_matches(['-', '.', '_']);
    if name.is_empty() {
        "x".into()
    } else {
        name.into()
    }
}

/// A YAML line that gives `key` a list; nothing, if the list is empty.
pub fn list(key: &str, words: &[String]) -> String {
    if words.is_empty() {
        String::new()
    } else {
        format!("{key}: {}\n", Value::from(words))
    }
}

pub fn seconds(milliseconds: u64) -> String {
    text::number(milliseconds as f64 / 1000.0, 3)
}
