//! Pairs inputs with answers by their paths, in whatever layout they lie.
//!
//! A word such as `in` or `expected`, in a file's name or a folder's, marks its role. An input
//! and an answer belong together if their paths are the same without those words.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, Entry};

const PLAIN_EXTENSIONS: [&str; 3] = ["txt", "dat", "data"];

/// Beside an answer, an output is more likely somebody's own, so the order here matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    Answer,
    Output,
}

impl Role {
    fn of_word(word: &str) -> Option<Self> {
        match word.to_lowercase().as_str() {
            "in" | "inp" | "input" | "inputs" | "stdin" => Some(Self::Input),
            "ans" | "answer" | "answers" | "expect" | "expected" | "correct" => Some(Self::Answer),
            "out" | "output" | "outputs" | "stdout" | "result" | "results" => Some(Self::Output),
            _ => None,
        }
    }

    /// These are too short or too common to mean anything in another place.
    fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_lowercase().as_str() {
            "i" => Some(Self::Input),
            "a" | "ok" | "sol" | "exp" | "cor" => Some(Self::Answer),
            "o" | "res" => Some(Self::Output),
            word => Self::of_word(word),
        }
    }

    fn is_input(self) -> bool {
        self == Self::Input
    }
}

pub struct Pair<'a> {
    pub name: String,
    pub input: &'a Entry,
    pub answer: Option<&'a Entry>,
}

#[derive(Default)]
pub struct Pairing<'a> {
    pub pairs: Vec<Pair<'a>>,
    /// Answers that have no input.
    pub strays: Vec<&'a Entry>,
}

/// A file that could be part of a test.
struct Candidate<'a> {
    entry: &'a Entry,
    /// With none it is an input if an answer is named after it, as `01.a` is after `01`.
    role: Option<Role>,
    /// Its path without the words that gave its role.
    name: String,
    /// Its path without any word that could.
    bare_name: String,
    /// Whether it is meant as a test even if it has no partner.
    is_one_of_many: bool,
}

pub fn pair<'a>(entries: &[&'a Entry]) -> Result<Pairing<'a>> {
    let sorting = sorting_folders(entries);
    let candidates = entries
        .iter()
        .filter_map(|entry| Candidate::of(entry, &sorting));
    let mut pairing = Pairing::default();
    let left = pairing.match_by(candidates.collect(), |it| &it.name, str::to_lowercase)?;
    let left = pairing.match_by(left, |it| &it.bare_name, loosened)?;
    for lone in left.into_iter().filter(|it| it.is_one_of_many) {
        match lone.role {
            Some(Role::Input) => pairing.pairs.push(Pair {
                name: lone.name,
                input: lone.entry,
                answer: None,
            }),
            Some(_) => pairing.strays.push(lone.entry),
            None => {}
        }
    }
    Ok(pairing)
}

/// Whether a file's or folder's own name marks it as holding tests.
pub fn is_marked(name: &str) -> bool {
    let (_, extension) = files::split_extension(name);
    let has_mark = Role::of_extension(extension).is_some() || without_last_mark(name).is_some();
    has_mark && data_stem(name).is_some()
}

impl<'a> Pairing<'a> {
    /// Pairs the files whose names have the same key, and gives back the others.
    fn match_by(
        &mut self,
        candidates: Vec<Candidate<'a>>,
        name_of: for<'b> fn(&'b Candidate) -> &'b String,
        key_of: fn(&str) -> String,
    ) -> Result<Vec<Candidate<'a>>> {
        let mut groups: BTreeMap<String, Vec<Candidate>> = BTreeMap::new();
        for candidate in candidates {
            let key = key_of(name_of(&candidate));
            groups.entry(key).or_default().push(candidate);
        }
        let mut left = Vec::new();
        for group in groups.into_values() {
            let first_of = |roles: [Option<Role>; 2]| {
                let having = |role| Vec::from_iter(group.iter().filter(|it| it.role == role));
                roles.into_iter().map(having).find(|all| !all.is_empty())
            };
            let inputs = first_of([Some(Role::Input), None]);
            let answers = first_of([Some(Role::Answer), Some(Role::Output)]);
            let (Some(inputs), Some(answers)) = (inputs, answers) else {
                left.extend(group);
                continue;
            };
            if let [first, second, ..] = inputs[..] {
                return Err(ambiguity([first, second], "the input for", answers[0]));
            }
            if let [first, second, ..] = answers[..] {
                return Err(ambiguity([first, second], "the answer to", inputs[0]));
            }
            self.pairs.push(Pair {
                name: name_of(inputs[0]).clone(),
                input: inputs[0].entry,
                answer: Some(answers[0].entry),
            });
        }
        Ok(left)
    }
}

/// The name of the test that a submitted file is the output of, in its [loose](loosened) form.
/// `None` for an input, or for what is no data.
pub fn test_of_output(path: &str) -> Option<String> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = data_stem(name)?;
    let (role, rest) = match without_marking_extension(stem) {
        Some((role, rest)) => (Some(role), rest),
        None => (without_last_mark(stem).map(|(role, _)| role), stem),
    };
    (!role.is_some_and(Role::is_input)).then(|| loose_name(&files::join(folder, rest)))
}

/// A test's name, in the form that [`test_of_output`] gives.
pub fn loose_name(test: &str) -> String {
    loosened(&joined(test.split('/').map(without_marks)))
}

fn ambiguity(rivals: [&Candidate; 2], relation: &str, partner: &Candidate) -> Diagnostic {
    let [first, second] = rivals.map(|it| &it.entry.name);
    Diagnostic::input("the tests in this folder can be paired in more than one way")
        .in_file(&rivals[0].entry.path)
        .cause(format!(
            "both `{first}` and `{second}` could be {relation} `{}`",
            partner.entry.name
        ))
        .fix("remove or rename one of the two")
}

impl<'a> Candidate<'a> {
    fn of(entry: &'a Entry, sorting: &HashSet<&str>) -> Option<Self> {
        let stem = data_stem(entry.file_name())?;
        if is_compiled(entry) {
            return None;
        }
        let mut parts: Vec<String> = entry.name.split('/').map(String::from).collect();
        let last = parts.len() - 1;
        let by_extension = without_marking_extension(stem);
        parts[last] = by_extension.map_or(stem, |(_, rest)| rest).to_owned();
        let bare_name = joined(parts.iter().map(|part| without_marks(part)));

        let sorter = folders_of(entry).rposition(|folder| sorting.contains(folder));
        let mut take_mark = |depth: usize| {
            let (role, rest) = without_last_mark(&parts[depth])?;
            parts[depth] = rest;
            Some(role)
        };
        // In `out/in01.txt` the folder decides, as long as there is an `in/` beside it.
        let role = match (sorter, by_extension) {
            (Some(depth), _) => take_mark(depth),
            (None, Some((role, _))) => Some(role),
            (None, None) => (0..=last).rev().find_map(take_mark),
        };
        let name = joined(parts.into_iter());
        let is_numbered = name.contains(|each: char| each.is_ascii_digit());
        Some(Self {
            entry,
            role,
            is_one_of_many: sorter.is_some() || is_numbered,
            name,
            bare_name,
        })
    }
}

/// The paths of the folders above a file, outermost first.
fn folders_of(entry: &Entry) -> std::vec::IntoIter<&str> {
    let ends = entry.name.match_indices('/');
    Vec::from_iter(ends.map(|(end, _)| &entry.name[..end])).into_iter()
}

/// Folders such as `in` and `out`: marked, and beside a namesake with the opposite mark.
fn sorting_folders<'a>(entries: &[&'a Entry]) -> HashSet<&'a str> {
    let folders: HashSet<&str> = entries.iter().flat_map(|it| folders_of(it)).collect();
    let sides: Vec<_> = folders
        .into_iter()
        .filter_map(|folder| {
            let (parent, name) = folder.rsplit_once('/').unwrap_or(("", folder));
            let (role, rest) = without_last_mark(name)?;
            Some((folder, (parent, rest.to_lowercase()), role.is_input()))
        })
        .collect();
    let present: HashSet<_> = sides
        .iter()
        .map(|(_, place, side)| (place, *side))
        .collect();
    let opposed = sides
        .iter()
        .filter(|(_, place, side)| present.contains(&(place, !side)));
    opposed.map(|(folder, ..)| *folder).collect()
}

/// A file's name without `.txt`. `None` if its extension shows that it is something else, such as a source.
fn data_stem(name: &str) -> Option<&str> {
    let (stem, extension) = files::split_extension(name);
    if PLAIN_EXTENSIONS.contains(&extension.to_lowercase().as_str()) {
        return Some(stem);
    }
    let is_number = extension.starts_with(|first: char| first.is_ascii_digit());
    (extension.is_empty() || is_number || Role::of_extension(extension).is_some()).then_some(name)
}

/// `main` and `main.o` would look like a test.
fn is_compiled(entry: &Entry) -> bool {
    let mode = entry.metadata.as_ref().map(|it| it.permissions().mode());
    let may_be = mode.is_some_and(|mode| mode & 0o111 != 0) || entry.extension() == "o";
    let starts_as_elf = || {
        let mut head = [0; 4];
        let read = File::open(&entry.path).and_then(|mut file| file.read_exact(&mut head));
        read.is_ok() && head == *b"\x7fELF"
    };
    entry.is_file() && may_be && starts_as_elf()
}

/// The role and the rest of `01.a`, and of `I.1`, which has the two the other way round.
fn without_marking_extension(name: &str) -> Option<(Role, &str)> {
    let (stem, extension) = name.rsplit_once('.')?;
    match Role::of_extension(extension) {
        Some(role) => Some((role, stem)),
        None if ["I", "O"].contains(&stem) => Some((Role::of_extension(stem)?, extension)),
        None => None,
    }
}

/// Words, numbers and what lies between them. A capital letter after a small one starts a word.
fn pieces(name: &str) -> Vec<&str> {
    let class = |each: char| (each.is_alphabetic(), each.is_numeric());
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (before, (at, next)) in name.chars().zip(name.char_indices().skip(1)) {
        if class(before) != class(next) || (before.is_lowercase() && next.is_uppercase()) {
            pieces.push(&name[start..at]);
            start = at;
        }
    }
    pieces.push(&name[start..]);
    pieces
}

fn is_separator(piece: &str) -> bool {
    !piece.contains(char::is_alphanumeric)
}

/// Words that stand together and agree, as in `expected_output`, are one mark.
fn without_last_mark(name: &str) -> Option<(Role, String)> {
    let mut pieces = pieces(name);
    let end = pieces.iter().rposition(|it| Role::of_word(it).is_some())?;
    let (mut role, mut start) = (Role::of_word(pieces[end])?, end);
    for at in (0..end).rev().filter(|&at| !is_separator(pieces[at])) {
        match Role::of_word(pieces[at]) {
            Some(earlier) if earlier.is_input() == role.is_input() => role = role.min(earlier),
            _ => break,
        }
        start = at;
    }
    pieces.drain(start..=end);
    let starts_a_part = start == 0 || is_separator(pieces[start - 1]);
    if starts_a_part && pieces.get(start).is_some_and(|next| is_separator(next)) {
        pieces.remove(start);
    } else if start > 0 && start == pieces.len() && starts_a_part {
        pieces.pop();
    }
    Some((role, pieces.concat()))
}

fn without_marks(name: &str) -> String {
    let mut name = name.to_owned();
    while let Some((_, rest)) = without_last_mark(&name) {
        name = rest;
    }
    name
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join("/")
}

/// The same for names that differ only in letter case, separators and leading zeros.
fn loosened(name: &str) -> String {
    let part = |part: &str| {
        let words = pieces(part).into_iter().filter(|it| !is_separator(it));
        Vec::from_iter(words.map(|word| word.trim_start_matches('0').to_lowercase())).join(" ")
    };
    Vec::from_iter(name.split('/').map(part)).join("/")
}
