//! What any account must keep to, whether it is joined or listed.

use unicode_normalization::UnicodeNormalization;

use crate::base::text;

pub const MAX_ACCOUNTS: usize = 5000;
const PASSWORD_LENGTHS: std::ops::RangeInclusive<usize> = 8..=200;

pub fn check_password(password: &str) -> Result<(), String> {
    let (least, most) = (PASSWORD_LENGTHS.start(), PASSWORD_LENGTHS.end());
    let fits = PASSWORD_LENGTHS.contains(&password.chars().count());
    if fits {
        Ok(())
    } else {
        Err(format!("A password has from {least} to {most} characters."))
    }
}

pub fn clean_name(name: &str, most: usize) -> Result<String, String> {
    let name: String = name
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .nfc()
        .collect();
    let unseen = |character| {
        matches!(
            character,
            '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}'..='\u{206F}'
        )
    };
    if text::width(&name) == 0 || name.chars().count() > most {
        return Err(format!("A name has from 1 to {most} characters."));
    }
    if name.contains(unseen) || text::escape_line(name.as_bytes()) != name {
        return Err("A name can't hold invisible characters.".into());
    }
    Ok(name)
}
