//! Brings problems in from other tools, sends them out to other judges, and starts new ones.

mod export;
mod import;
mod scaffold;
mod staging;

pub use self::export::{Target, export};
#[cfg(feature = "web")]
pub use self::import::Task;
pub use self::import::import;
pub use self::scaffold::scaffold;

/// A string as YAML reads it back, whatever it holds. JSON's strings are YAML's too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A UUID of the random kind, made from `bytes`.
fn uuid(bytes: &[u8]) -> String {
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
fn safe_name(name: &str) -> String {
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
