//! Reads the contest file into the rules that the rest of the server follows.
//!
//! Unknown keys are errors: a misspelt `freeze` would otherwise be found out
//! only when the scoreboard fails to freeze.

use std::fmt;
use std::path::Path;

use jiff::tz::TimeZone;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Serialize};

use super::clock::{self, MINUTE};
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::model::MIB;
use crate::base::text;
use crate::problem;

const VERSION: u32 = 1;
const MAX_PROBLEMS: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    #[serde(alias = "ICPC")]
    Icpc,
    #[serde(alias = "IOI")]
    Ioi,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// Everyone starts together.
    #[default]
    Shared,
    /// Each person starts when they choose.
    Personal,
}

/// What one contestant may ask of the server.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Allowance {
    pub source_kib: usize,
    pub submissions_per_minute: usize,
    /// Submissions that may wait for a verdict at one time.
    pub waiting: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            source_kib: 128,
            submissions_per_minute: 6,
            waiting: 5,
        }
    }
}

/// One problem of the contest.
#[derive(Clone, Debug)]
pub struct Listing {
    /// What stored submissions refer to, so that labels and order may change.
    pub key: String,
    pub label: String,
    pub locator: String,
    pub time_limit_ms: Option<u64>,
    pub memory_bytes: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The library with no accounts and no clock.
    pub practice: bool,
    pub name: String,
    pub scoring: Scoring,
    pub clock: Clock,
    /// Unix milliseconds. With none, the organiser starts the contest.
    pub start: Option<i64>,
    pub duration_ms: i64,
    /// How long before the end the scoreboard freezes.
    pub freeze_ms: i64,
    pub penalty_minutes: i64,
    pub upsolving: bool,
    pub open_tests: bool,
    pub public_scoreboard: bool,
    pub join_code: Option<String>,
    /// Empty for every language.
    pub languages: Vec<String>,
    pub allowance: Allowance,
    pub problems: Vec<Listing>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u32>,
    name: Option<String>,
    #[serde(default)]
    scoring: Scoring,
    #[serde(default)]
    clock: Clock,
    start: Option<String>,
    duration: String,
    freeze: Option<String>,
    penalty: Option<String>,
    upsolving: Option<bool>,
    #[serde(default)]
    open_tests: bool,
    #[serde(default)]
    public_scoreboard: bool,
    join_code: Option<String>,
    #[serde(default)]
    languages: Vec<String>,
    #[serde(default)]
    limits: Allowance,
    problems: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Details {
    problem: String,
    id: Option<String>,
    label: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<u64>,
}

/// A locator alone, or a map. Not `untagged`, whose errors don't name the key at fault.
struct Entry(Details);

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: de::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> de::Visitor<'de> for Either {
            type Value = Entry;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str(
                    "a library id or a path (quoted, if it is a number), or a map with `problem:`",
                )
            }

            fn visit_str<E: de::Error>(self, locator: &str) -> Result<Entry, E> {
                Ok(Entry(Details {
                    problem: locator.into(),
                    ..Details::default()
                }))
            }

            fn visit_map<M: de::MapAccess<'de>>(self, map: M) -> Result<Entry, M::Error> {
                Details::deserialize(de::value::MapAccessDeserializer::new(map)).map(Entry)
            }
        }
        from.deserialize_any(Either)
    }
}

impl Rules {
    pub fn practice() -> Self {
        let mut library = problem::library();
        library.sort_by_key(|entry| {
            ["easy", "medium", "hard"]
                .iter()
                .position(|it| *it == entry.difficulty)
        });
        let problems = library.into_iter().map(|entry| Listing {
            key: entry.id.clone(),
            label: entry.id.clone(),
            locator: entry.id.clone(),
            time_limit_ms: None,
            memory_bytes: None,
        });
        Self {
            practice: true,
            name: "Practice".into(),
            allowance: Allowance {
                source_kib: 1024,
                submissions_per_minute: 120,
                waiting: 20,
            },
            problems: problems.collect(),
            ..Self::default()
        }
    }

    pub fn load(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Err(Diagnostic::input(format!(
                "`{}` is a folder, not a contest file",
                path.display()
            ))
            .fix("list it under `problems:` in a contest file; `cairn serve --help` shows one"));
        }
        Self::parse(&text::read(path, MIB)?, path).map_err(|error| error.in_file(path))
    }

    fn parse(source: &str, path: &Path) -> Result<Self> {
        check_version(source)?;
        let file: File = yaml(source)?;
        let wrong = |key: &str, cause: &str, fix: &str| {
            let error = Diagnostic::input(format!("`{key}` can't be used"))
                .cause(cause)
                .fix(fix);
            match source
                .lines()
                .position(|line| line.trim_start().starts_with(&format!("{key}:")))
            {
                Some(index) => error.on_line(index + 1),
                None => error,
            }
        };
        let length = |key: &str, words: &str| {
            let cause = format!("`{words}` is not a length of time of at most a year");
            clock::parse_length(words)
                .ok_or_else(|| wrong(key, &cause, "write it as 90m, 2h30m or 2:30:00"))
        };

        let duration_ms = length("duration", &file.duration)?;
        if duration_ms == 0 {
            return Err(wrong(
                "duration",
                "it is zero",
                "give the contest's length, such as 2h",
            ));
        }
        let freeze_ms = file
            .freeze
            .map_or(Ok(0), |words| length("freeze", &words))?;
        if freeze_ms > duration_ms {
            return Err(wrong(
                "freeze",
                "it is longer than the contest",
                "give the time before the end",
            ));
        }
        // Penalties are customarily a bare number of minutes.
        let penalty_ms =
            file.penalty
                .map_or(Ok(20 * MINUTE), |words| match words.parse::<u16>() {
                    Ok(minutes) => Ok(i64::from(minutes) * MINUTE),
                    Err(_) => length("penalty", &words),
                })?;
        if penalty_ms % MINUTE != 0 {
            return Err(wrong(
                "penalty",
                "it is not whole minutes",
                "write it as 20m",
            ));
        }
        let start = file.start.map(|words| {
            let fix =
                "write it as 2030-03-01 10:00 (this machine's time) or 2030-03-01 10:00+01:00";
            parse_start(&words).map_err(|cause| wrong("start", &cause, fix))
        });
        let limits = file.limits;
        if !(1..=1024).contains(&limits.source_kib) {
            return Err(wrong(
                "source_kib",
                "it is out of range",
                "give a size from 1 to 1024",
            ));
        }
        if limits.submissions_per_minute == 0 || limits.waiting == 0 {
            return Err(wrong(
                "limits",
                "a limit of 0 lets nobody submit",
                "give 1 or more",
            ));
        }
        if file
            .join_code
            .as_ref()
            .is_some_and(|code| code.chars().filter(|c| c.is_alphanumeric()).count() < 4)
        {
            return Err(wrong(
                "join_code",
                "it has under 4 letters",
                "leave it out, and cairn makes one",
            ));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let problems = listings(file.problems, folder)
            .map_err(|(cause, fix)| wrong("problems", &cause, fix))?;
        let stem = || {
            path.file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        Ok(Self {
            practice: false,
            name: file
                .name
                .filter(|name| !name.trim().is_empty())
                .unwrap_or_else(stem),
            scoring: file.scoring,
            clock: file.clock,
            start: start.transpose()?,
            duration_ms,
            freeze_ms,
            penalty_minutes: penalty_ms / MINUTE,
            upsolving: file.upsolving.unwrap_or(true),
            open_tests: file.open_tests,
            public_scoreboard: file.public_scoreboard,
            join_code: file.join_code,
            languages: file.languages,
            allowance: limits,
            problems,
        })
    }
}

/// Read on its own, since a newer file may have keys that this version refuses.
fn check_version(source: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Head {
        version: Option<u32>,
    }
    match yaml::<Head>(source)?.version.unwrap_or(VERSION) {
        VERSION => Ok(()),
        version => Err(
            Diagnostic::input(format!("this contest file has version {version}"))
                .cause(format!("this cairn reads version {VERSION}"))
                .fix("use a newer cairn"),
        ),
    }
}

fn yaml<T: DeserializeOwned>(source: &str) -> Result<T> {
    serde_saphyr::from_str(source).map_err(|error| {
        let words = error.without_snippet().to_string();
        let diagnostic = Diagnostic::input("this is not a valid contest file")
            .cause(words.split(" at line ").next().unwrap_or_default())
            .fix("`cairn serve --help` shows a contest file");
        let Some(location) = error.location() else {
            return diagnostic;
        };
        let line = location.line() as usize;
        diagnostic.at(Place {
            file: String::new(),
            line: Some(line),
            column: Some(location.column() as usize),
            excerpt: source.lines().nth(line.saturating_sub(1)).map(String::from),
        })
    })
}

fn parse_start(words: &str) -> Result<i64, String> {
    if let Ok(moment) = words.parse::<jiff::Timestamp>() {
        return Ok(moment.as_millisecond());
    }
    let local = words
        .parse::<jiff::civil::DateTime>()
        .ok()
        .filter(|_| words.contains(':'));
    let local = local.ok_or_else(|| format!("`{words}` is not a date with a time of day"))?;
    let zoned = TimeZone::system()
        .to_ambiguous_zoned_datetime(local)
        .unambiguous();
    let zoned = zoned.map_err(|_| format!("`{words}` falls where the clocks change"))?;
    Ok(zoned.timestamp().as_millisecond())
}

fn listings(entries: Vec<Entry>, folder: &Path) -> Result<Vec<Listing>, (String, &'static str)> {
    if !(1..=MAX_PROBLEMS).contains(&entries.len()) {
        return Err((
            format!("it must list from 1 to {MAX_PROBLEMS} problems"),
            "`cairn list` shows some",
        ));
    }
    let mut listings: Vec<Listing> = Vec::new();
    for (index, Entry(entry)) in entries.into_iter().enumerate() {
        let label = entry.label.unwrap_or_else(|| letters(index));
        if !(1..=8).contains(&label.len())
            || !label.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            return Err((
                format!("`{label}` can't be a label"),
                "use up to 8 letters and digits",
            ));
        }
        if listings
            .iter()
            .any(|other| other.label.eq_ignore_ascii_case(&label))
        {
            return Err((
                format!("two problems have the label `{label}`"),
                "give each its own `label`",
            ));
        }
        let key = entry.id.unwrap_or_else(|| {
            entry
                .problem
                .trim_start_matches("./")
                .trim_end_matches('/')
                .into()
        });
        if listings.iter().any(|other| other.key == key) {
            return Err((
                format!("`{key}` is listed twice"),
                "remove one, or give each its own `id`",
            ));
        }
        if entry
            .time_limit
            .is_some_and(|seconds| !(0.001..=3600.0).contains(&seconds))
        {
            return Err((
                format!("the time limit of {label} is out of range"),
                "give seconds, up to 3600",
            ));
        }
        if entry
            .memory_limit
            .is_some_and(|mib| !(1..=1 << 20).contains(&mib))
        {
            return Err((
                format!("the memory limit of {label} is out of range"),
                "give MiB, such as 256",
            ));
        }
        let beside = folder.join(&entry.problem);
        let in_library = !beside.exists()
            && problem::library()
                .iter()
                .any(|known| known.id == entry.problem);
        listings.push(Listing {
            key,
            label,
            locator: if in_library {
                entry.problem
            } else {
                beside.to_string_lossy().into_owned()
            },
            time_limit_ms: entry
                .time_limit
                .map(|seconds| (seconds * 1000.0).round() as u64),
            memory_bytes: entry.memory_limit.map(|mib| mib * MIB),
        });
    }
    Ok(listings)
}

/// A to Z, then AA.
fn letters(index: usize) -> String {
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

    fn parse(source: &str) -> Result<Rules> {
        Rules::parse(source, Path::new("club/round.yaml"))
    }

    #[test]
    fn a_file_gives_times_labels_and_paths_beside_it() {
        let rules = parse(
            "version: 1\nstart: 2030-01-01 10:00+01:00\nduration: 2:30:00\nfreeze: 1h\npenalty: 10\n\
             problems:\n  - one\n  - {problem: two.zip, label: X, time_limit: 1.5}\n",
        )
        .unwrap();
        assert_eq!(
            (rules.name.as_str(), rules.start),
            ("round", Some(1_893_488_400_000))
        );
        assert_eq!(
            (rules.duration_ms, rules.freeze_ms, rules.penalty_minutes),
            (150 * MINUTE, 60 * MINUTE, 10)
        );
        let [one, two] = &rules.problems[..] else {
            panic!("{rules:?}")
        };
        assert_eq!(
            (one.label.as_str(), one.locator.as_str()),
            ("A", "club/one")
        );
        assert_eq!(
            (two.label.as_str(), two.key.as_str(), two.time_limit_ms),
            ("X", "two.zip", Some(1500))
        );
        assert_eq!([letters(25), letters(26), letters(52)], ["Z", "AA", "BA"]);
    }

    #[test]
    fn a_faulty_file_is_refused_with_its_cause() {
        for (source, words) in [
            ("version: 2\nrounds: 3\n", "version 2"),
            ("duration: 2h\nfreez: 1h\nproblems: [a]\n", "freez"),
            ("duration: 120\nproblems: [a]\n", "`120` is not a length"),
            (
                "duration: 1h\nfreeze: 2h\nproblems: [a]\n",
                "longer than the contest",
            ),
            (
                "duration: 1h\nstart: 2030-01-01\nproblems: [a]\n",
                "time of day",
            ),
            ("duration: 1h\nproblems: []\n", "from 1 to"),
            ("duration: 1h\nproblems: [a, ./a]\n", "listed twice"),
            (
                "duration: 1h\nproblems: [{problem: a, lable: B}]\n",
                "lable",
            ),
            (
                "duration: 1h\nproblems: [{problem: a, label: b}, c]\n",
                "two problems",
            ),
        ] {
            let error = parse(source).unwrap_err().to_string();
            assert!(error.contains(words), "{source}: {error}");
        }
    }
}
