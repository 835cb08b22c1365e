//! The columns of `overrides.csv` beside a rubric's, by their [squashed](super::names::squash) titles.

/// The first of these that a row fills in names its student.
pub const STUDENT: [&str; 4] = ["studentid", "id", "student", "name"];
pub const ADJUSTMENT: [&str; 2] = ["adjustment", "adjust"];
pub const COMMENT: [&str; 3] = ["comment", "comments", "feedback"];
/// Those that have one title each.
pub const OTHERS: [&str; 4] = ["problem", "score", "reason", "file"];

pub fn is_taken(title: &str) -> bool {
    let columns: [&[&str]; 4] = [&STUDENT, &ADJUSTMENT, &COMMENT, &OTHERS];
    columns.iter().any(|titles| titles.contains(&title))
}
