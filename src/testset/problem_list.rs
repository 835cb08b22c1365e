//! Reads what contest files and assignment files share: the version, the keys and the problems.
//!
//! The server and `grade` each read their own keys from the result. A contest file is one with a
//! `duration`, and may also be graded or verified. An unknown key is refused in both kinds, since a
//! misspelt one would change marks or a scoreboard in silence.

use std::path::Path;

use super::listed_rules::{Entry, JUDGING_KEYS, RULE_KEYS};
use super::prepare::Overrides;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::{format_version, text};
use crate::problem::{self, Yaml};

const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 4 * MIB;
const NO_BREAK_SPACES: [char; 3] = ['\u{A0}', '\u{2007}', '\u{202F}'];

/// Which kind of file a key has a meaning in.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Both,
    Assignment,
    Contest,
}

type Keys = &'static [(&'static str, Kind)];

const FILE_KEYS: Keys = &[
    ("version", Kind::Both),
    ("name", Kind::Both),
    ("problems", Kind::Both),
    ("title", Kind::Assignment),
    ("points", Kind::Assignment),
    ("due", Kind::Assignment),
    ("late_penalty", Kind::Assignment),
    ("late_cap", Kind::Assignment),
    ("grace", Kind::Assignment),
    ("cutoff", Kind::Assignment),
    ("extensions", Kind::Assignment),
    ("rubric", Kind::Assignment),
    ("scale", Kind::Assignment),
    ("roster", Kind::Assignment),
    ("reveal", Kind::Assignment),
    ("failing_input", Kind::Assignment),
    ("copy_threshold", Kind::Assignment),
    ("archive", Kind::Assignment),
    ("seed", Kind::Assignment),
    ("per_test", Kind::Assignment),
    ("duration", Kind::Contest),
    ("start", Kind::Contest),
    ("freeze", Kind::Contest),
    ("scoring", Kind::Contest),
    ("clock", Kind::Contest),
    ("penalty", Kind::Contest),
    ("upsolving", Kind::Contest),
    ("open_tests", Kind::Contest),
    ("public_scoreboard", Kind::Contest),
    ("join_code", Kind::Contest),
    ("accounts", Kind::Contest),
    ("ghosts", Kind::Contest),
    ("languages", Kind::Both),
    ("limits", Kind::Contest),
];
const LIMIT_KEYS: Keys = &[
    ("source_kib", Kind::Contest),
    ("submissions_per_minute", Kind::Contest),
    ("waiting", Kind::Contest),
    ("runs_per_minute", Kind::Contest),
];
const PROBLEM_KEYS: Keys = &[
    ("problem", Kind::Both),
    ("id", Kind::Both),
    ("label", Kind::Both),
    ("time_limit", Kind::Both),
    ("memory_limit", Kind::Both),
    ("name", Kind::Assignment),
    ("weight", Kind::Assignment),
    ("rubric", Kind::Assignment),
    ("files", Kind::Assignment),
    ("starter", Kind::Assignment),
    ("per_test", Kind::Assignment),
];

const VERIFIED_KEYS: [&str; 4] = ["version", "problems", "problem", "seed"];

/// The command that reads a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    #[cfg(feature = "grade")]
    Grade,
    #[cfg(feature = "web")]
    Serve,
    Verify,
}

impl Reader {
    fn command(self) -> &'static str {
        match self {
            #[cfg(feature = "grade")]
            Self::Grade => "grade",
            #[cfg(feature = "web")]
            Self::Serve => "serve",
            Self::Verify => "verify",
        }
    }

    /// Whether it follows this key of `map`.
    #[cfg_attr(not(any(feature = "grade", feature = "web")), expect(unused_variables))]
    fn uses(self, key: &str, kind: Option<Kind>, map: &Yaml) -> bool {
        match self {
            #[cfg(feature = "grade")]
            Self::Grade => match key {
                "name" => map.get("title").is_none(),
                "id" => map.get("name").is_none(),
                "languages" => map.get("duration").is_none(),
                _ => kind != Some(Kind::Contest),
            },
            #[cfg(feature = "web")]
            Self::Serve => {
                let scoring = map.get("scoring").and_then(|it| it.text().ok());
                key != "penalty" || !scoring.is_some_and(|it| it.eq_ignore_ascii_case("ioi"))
            }
            Self::Verify => VERIFIED_KEYS.contains(&key) || JUDGING_KEYS.contains(&key),
        }
    }
}

pub struct ProblemList {
    pub file: Yaml,
    /// Never empty.
    pub problems: Vec<ListEntry>,
}

pub struct ListEntry {
    /// A map, or the problem's name alone.
    pub yaml: Yaml,
    /// The problem's id or path as the file gives it.
    pub as_written: String,
    /// A library id, or a path from the working directory.
    pub locator: String,
    pub overrides: Overrides,
}

impl ProblemList {
    /// Whether `locator` names a contest or assignment file rather than one problem.
    pub fn is_list(locator: &str) -> bool {
        let path = Path::new(locator);
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        (extension == "yaml" || extension == "yml") && !path.ends_with("problem.yaml")
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&text::read(path, MAX_FILE_BYTES)?, path)
    }

    pub fn parse(source: &str, path: &Path) -> Result<Self> {
        check_spaces(source, path)?;
        let mut list = Self {
            file: Yaml::parse(source, path)?,
            problems: Vec::new(),
        };
        list.file.read("version", check_version)?;
        for (map, keys) in list.maps() {
            for entry in map.entries()? {
                list.check_key(entry, keys)?;
            }
        }
        let seed = list.file.read("seed", whole_number)?;
        for yaml in list.file.get("problems").map_or(&[][..], Yaml::items) {
            let entry = ListEntry::read(yaml, &list, seed)?;
            list.problems.push(entry);
        }
        if list.problems.is_empty() {
            let place = list.file.get("problems").unwrap_or(&list.file);
            let error = place.error("this file lists no problems");
            return Err(error.fix("add `problems: [stone-row]`"));
        }
        Ok(list)
    }

    pub fn is_contest(&self) -> bool {
        self.file.get("duration").is_some()
    }

    /// Where the file's relative paths start.
    pub fn folder(&self) -> &Path {
        self.file.file().parent().unwrap_or(Path::new(""))
    }

    /// For the server, which would otherwise ignore the keys that only `grade` follows.
    #[cfg(feature = "web")]
    pub fn refuse_assignment_keys(&self) -> Result<()> {
        for (map, keys) in self.maps() {
            for entry in map.entries()? {
                if kind_of(entry.key(), keys) == Some(Kind::Assignment) {
                    let error = entry.error(format!("`{}` is not for contests", entry.key()));
                    return Err(error.cause("it is a key of assignments").fix("remove it"));
                }
            }
        }
        Ok(())
    }

    /// Names the keys that are in order but have no effect on `reader`.
    pub fn unused_keys(&self, reader: Reader) -> Vec<String> {
        let (mut empty, mut unused) = (Vec::new(), Vec::new());
        for (map, keys) in self.maps() {
            for key in map.entries().unwrap_or_default().iter().map(Yaml::key) {
                let list = if map.get(key).is_none() {
                    &mut empty
                } else if reader.uses(key, kind_of(key, keys), map) {
                    continue;
                } else {
                    &mut unused
                };
                let key = format!("`{key}`");
                if !list.contains(&key) {
                    list.push(key);
                }
            }
        }
        let file = self.file.file().display();
        let mut notes = Vec::new();
        if !empty.is_empty() {
            notes.push(format!("`{file}` gives no value for {}", empty.join(", ")));
        }
        if !unused.is_empty() {
            let (command, keys) = (reader.command(), unused.join(", "));
            notes.push(format!("`cairn {command}` does not use {keys} in `{file}`"));
        }
        notes
    }

    /// Every map in the file, with the keys that it may have.
    fn maps(&self) -> Vec<(&Yaml, Keys)> {
        let mut maps = vec![(&self.file, FILE_KEYS)];
        if let Some(limits) = self.file.get("limits") {
            maps.push((limits, LIMIT_KEYS));
        }
        for problem in self.file.get("problems").map_or(&[][..], Yaml::items) {
            if problem.is_map() {
                maps.push((problem, PROBLEM_KEYS));
            }
        }
        maps
    }

    fn check_key(&self, entry: &Yaml, keys: Keys) -> Result<()> {
        let key = entry.key();
        match kind_of(key, keys) {
            Some(Kind::Contest) if !self.is_contest() => {
                // A misspelt `duration` further down is the likelier fault.
                let mut entries = self.file.entries()?.iter();
                if let Some(unknown) = entries.find(|it| kind_of(it.key(), FILE_KEYS).is_none()) {
                    return Err(unknown_key(unknown, FILE_KEYS));
                }
                Err(entry
                    .error(format!("`{key}` is only for contests"))
                    .cause("a contest has a `duration`, and this file gives none")
                    .fix(format!("add `duration: 2h`, or remove `{key}`")))
            }
            Some(_) => Ok(()),
            None => Err(unknown_key(entry, keys)),
        }
    }
}

impl ListEntry {
    fn read(yaml: &Yaml, list: &ProblemList, seed: Option<u64>) -> Result<Self> {
        let as_written = match yaml.get("problem") {
            Some(problem) => problem.text()?,
            None if yaml.is_map() => return Err(yaml.error("this entry has no `problem`")),
            None => yaml.text()?,
        };
        let path = list.folder().join(as_written);
        let in_library = !path.exists() && problem::library().iter().any(|it| it.id == as_written);
        let locator = if in_library {
            as_written.into()
        } else {
            path.to_string_lossy().into()
        };
        let entry = Entry {
            file: &list.file,
            own: yaml,
            is_contest: list.is_contest(),
        };
        let seconds = entry.read("time_limit", |it| number_within(it, 0.001, 3600.0))?;
        let mebibytes = entry.read("memory_limit", |it| number_within(it, 1.0, MIB as f64))?;
        let output = entry.read("output_limit", |it| number_within(it, 0.001, MIB as f64))?;
        Ok(Self {
            yaml: yaml.clone(),
            as_written: as_written.into(),
            locator,
            overrides: Overrides {
                seed,
                time_limit_ms: seconds.map(|seconds| (seconds * 1000.0).round() as u64),
                memory_bytes: mebibytes.map(|mebibytes| mebibytes as u64 * MIB),
                output_bytes: output.map(|mebibytes| (mebibytes * MIB as f64) as u64),
                reference: entry.path("reference")?,
                compare_flags: entry.compare_flags()?,
                input_file: entry.file_name("input_file")?,
                output_file: entry.file_name("output_file")?,
                rules: entry.rules()?,
                checkers: entry.checkers()?,
                ..Overrides::default()
            },
        })
    }
}

pub fn string(yaml: &Yaml) -> Result<String> {
    yaml.text().map(String::from)
}

/// The list under `key`. One value alone is a list of one.
pub fn strings(map: &Yaml, key: &str) -> Result<Vec<String>> {
    let items = map.get(key).map_or(&[][..], Yaml::items);
    items.iter().map(string).collect()
}

pub fn number_within(yaml: &Yaml, least: f64, most: f64) -> Result<f64> {
    let number = match whole_number(yaml) {
        Ok(whole) => whole as f64,
        Err(_) => yaml.number()?,
    };
    if !(least..=most).contains(&number) {
        return Err(yaml.expected(&format!("from {least} to {most}")));
    }
    Ok(number)
}

/// In any of the bases that YAML allows.
pub fn whole_number(yaml: &Yaml) -> Result<u64> {
    let digits = yaml.text()?.trim().replace('_', "").to_ascii_lowercase();
    let number = match digits.split_at_checked(2) {
        Some(("0x", rest)) => u64::from_str_radix(rest, 16),
        Some(("0o", rest)) => u64::from_str_radix(rest, 8),
        Some(("0b", rest)) => u64::from_str_radix(rest, 2),
        _ => digits.parse(),
    };
    number.map_err(|_| yaml.expected("a whole number"))
}

fn check_version(yaml: &Yaml) -> Result<()> {
    let version = yaml.number()?;
    if version < 1.0 || version.fract() != 0.0 {
        return Err(yaml.expected(&VERSION.to_string()));
    }
    format_version::check("this file", version as u64, VERSION)
        .map_err(|error| error.in_file(yaml.file()).on_line(yaml.line()))
}

/// `keys`, and those that the file and each problem share.
fn all_keys(keys: Keys) -> impl Iterator<Item = (&'static str, Kind)> {
    let shared = RULE_KEYS.into_iter().chain(JUDGING_KEYS);
    let shared =
        shared.filter(move |&name| keys != LIMIT_KEYS && keys.iter().all(|it| it.0 != name));
    let shared = shared.map(|name| (name, Kind::Assignment));
    keys.iter().copied().chain(shared)
}

fn kind_of(key: &str, keys: Keys) -> Option<Kind> {
    let (_, kind) = all_keys(keys).find(|(name, _)| *name == key)?;
    Some(kind)
}

fn unknown_key(entry: &Yaml, keys: Keys) -> Diagnostic {
    let error = entry.error(format!("unknown key `{}`", entry.key()));
    if entry.key().contains(NO_BREAK_SPACES) {
        return blame_no_break_space(error);
    }
    let names: Vec<&str> = all_keys(keys).map(|(name, _)| name).collect();
    error.fix(match text::closest(entry.key(), names.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", names.join(", ")),
    })
}

/// Looks before parsing, since to YAML `key:` and a no-break space are the start of some text.
fn check_spaces(source: &str, path: &Path) -> Result<()> {
    for (index, line) in source.lines().enumerate() {
        let line = line.trim_start_matches([' ', '-']);
        let Some((before, _)) = line.split_once(NO_BREAK_SPACES) else {
            continue;
        };
        let key = before.strip_suffix(':').unwrap_or(before);
        let is_known = |keys: Keys| kind_of(key, keys).is_some();
        let is_key = [FILE_KEYS, LIMIT_KEYS, PROBLEM_KEYS]
            .into_iter()
            .any(is_known);
        if is_key && line.contains(':') {
            let error = Diagnostic::input(format!("`{key}` is not followed by a plain space"));
            return Err(blame_no_break_space(error.in_file(path).on_line(index + 1)));
        }
    }
    Ok(())
}

fn blame_no_break_space(error: Diagnostic) -> Diagnostic {
    error
        .cause("there is a no-break space, which comes with text copied from a page or a document")
        .fix("delete it, and type a space after the colon")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(source: &str) -> Result<ProblemList> {
        ProblemList::parse(source, Path::new("club/a.yaml"))
    }

    #[test]
    fn a_number_may_be_quoted() {
        let source = "version: '1'\nseed: '7'\n\
                      problems: [{problem: p, time_limit: '1.5', memory_limit: \"64\"}]";
        let entry = &parse(source).unwrap().problems[0];
        assert_eq!(entry.locator, "club/p");
        assert_eq!(entry.overrides.seed, Some(7));
        assert_eq!(entry.overrides.time_limit_ms, Some(1500));
        assert_eq!(entry.overrides.memory_bytes, Some(64 * MIB));
    }

    #[test]
    fn a_fault_is_refused_with_its_line_and_cause() {
        for (source, cause) in [
            ("rounds: 3\nversion: 2", "use a newer cairn"),
            ("name: x\nversion: 0", "must be 1"),
            ("problems: [p]\npionts: 3", "did you mean `points`"),
            ("duration: 1h\npionts: 3", "did you mean `points`"),
            ("freeze: 1h\nduraton: 2h", "did you mean `duration`"),
            (
                "duration: 1h\nlimits: {wating: 3}",
                "did you mean `waiting`",
            ),
            (
                "duration: 1h\nproblems: [{problem: p, lable: B}]",
                "`label`",
            ),
            ("problems: [p]\nfreeze: 1h", "only for contests"),
            ("problems: [p]\nbaned: [sort]", "did you mean `banned`"),
            ("problems: [p]\nflags: [-Wall]", "for each language"),
            ("problems: [p]\nbanned: [import os]", "is not a name"),
            (
                "banned: a\nrequired: a\nproblems: [p]",
                "both banned and required",
            ),
            ("problems: [p]\nmemory_leaks: 0.1", "a percentage"),
            ("problems: [p]\npattern: 'a('", "unclosed group"),
            ("problems: [p]\npattern: '(.*)'", "fits an empty output"),
            (
                "numbers_only: yes\npattern: a\nproblems: [p]",
                "can't be combined",
            ),
            (
                "tolerance: 0.1\nproblems: [{problem: p, checker: c.py}]",
                "`checker` decides",
            ),
            ("problems: [p]\nconvention: icpc", "is for a `checker`"),
            ("problems:\n- {label: A}", "has no `problem`"),
            (
                "problems:\n- {problem: p, time_limit: 0}",
                "from 0.001 to 3600",
            ),
            ("name: x\nproblems: []", "lists no problems"),
            (
                "name: x\nduration:\u{A0}2h\nproblems: [p]",
                "no-break space",
            ),
            ("name: x\nduration\u{A0}: 2h", "no-break space"),
            ("problems:\n- problem:\u{A0}p", "no-break space"),
            ("problems:\n- {problem:\u{A0}p}", "no-break space"),
        ] {
            let error = parse(source).err().expect(source).to_string();
            assert!(error.contains("a.yaml:2"), "{source}: {error}");
            assert!(error.contains(cause), "{source}: {error}");
        }
    }

    #[test]
    fn a_no_break_space_inside_a_value_is_text() {
        let list = parse("name: Tour\u{A0}1\nproblems: [p]").unwrap();
        assert_eq!(
            list.file.read("name", string),
            Ok(Some("Tour\u{A0}1".into()))
        );
    }
}
