//! Compares names as people mean them, and makes file names of them.

use unicode_normalization::UnicodeNormalization;

use crate::base::glob;

/// Lower-case words without accents; a new word starts at a capital or a digit.
pub fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut last = ' ';
    let is_accent = |character: char| ('\u{300}'..='\u{36F}').contains(&character);
    for character in text.nfkd().filter(|&character| !is_accent(character)) {
        if character.is_alphanumeric() {
            let starts_word = last.is_lowercase() && character.is_uppercase()
                || last.is_numeric() != character.is_numeric();
            match words.last_mut() {
                Some(word) if last.is_alphanumeric() && !starts_word => {
                    word.extend(character.to_lowercase())
                }
                _ => words.push(character.to_lowercase().collect()),
            }
        }
        last = character;
    }
    words
}

/// The letters and digits alone, so that `Stone Row`, `stone_row` and `StoneRow` agree.
pub fn squash(text: &str) -> String {
    words(text).concat()
}

pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The match, if there is exactly one.
pub fn only(mut matches: impl Iterator<Item = usize>) -> Option<usize> {
    match (matches.next(), matches.next()) {
        (first, None) => first,
        _ => None,
    }
}

/// A name that is safe as a file name and in a link, and still readable.
pub fn slug(name: &str) -> String {
    let lower = name.to_lowercase();
    let parts = lower
        .split(|character: char| !character.is_alphanumeric())
        .filter(|part| !part.is_empty());
    let slug: String = parts
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(48)
        .collect();
    if slug.is_empty() {
        "student".into()
    } else {
        slug
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file name's stem, and its extension with the dot.
pub fn split_extension(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').filter(|&dot| dot > 0).unwrap_or(name.len()))
}

pub fn stem(path: &str) -> &str {
    split_extension(file_name(path)).0
}

/// In lower case, without the dot.
pub fn extension(path: &str) -> String {
    split_extension(file_name(path))
        .1
        .trim_start_matches('.')
        .to_ascii_lowercase()
}

/// Whether `pattern`, in which `*` stands for anything, matches the end of `path`, in any letter case.
pub fn glob(pattern: &str, path: &str) -> bool {
    let (pattern, path) = (pattern.to_lowercase(), path.to_lowercase());
    let whole = |text: &str| glob::fits(&pattern, text);
    whole(&path)
        || path
            .match_indices('/')
            .any(|(at, _)| whole(&path[at + 1..]))
}

/// The first few of some students' names, for a message; `None` if there are none.
pub fn first_few<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    const MOST_NAMES: usize = 5;
    let first = names.by_ref().take(MOST_NAMES);
    let mut shown: Vec<String> = first.map(|name| format!("`{name}`")).collect();
    match names.count() {
        0 => {}
        more => shown.push(format!("and {more} more")),
    }
    (!shown.is_empty()).then(|| shown.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_ignore_case_accents_and_separators() {
        assert_eq!(words("Zoë_vanDijk-hw2"), ["zoe", "van", "dijk", "hw", "2"]);
        assert_eq!(squash("王 小明"), "王小明");
    }

    #[test]
    fn a_slug_never_leaves_its_folder() {
        assert_eq!([slug("../<Zoë B>"), slug("..")], ["zoë-b", "student"]);
    }

    #[test]
    fn a_pattern_matches_whole_names() {
        assert!(
            glob("q1*.PY", "hw/Q1_final.py")
                && glob("part1/*", "x/part1/a.c")
                && glob("*a*b*", "cab")
        );
        assert!(!glob("q1.py", "faq1.py") && !glob("a*a", "a"));
    }
}
