//! What the teacher asks for, from an assignment file, from flags, or both.
//!
//! A misspelt key would change marks in silence, so unknown keys are refused,
//! except in a contest file, whose other keys are not about grading.

use std::path::{Path, PathBuf};

use super::Reveal;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::MIB;
use crate::base::text;
use crate::problem::{self, Yaml};
use crate::testset::prepare::Overrides;

const VERSION: f64 = 1.0;
const KEYS: [&str; 10] = [
    "version",
    "title",
    "name",
    "problems",
    "points",
    "late_penalty",
    "roster",
    "reveal",
    "seed",
    "per_test",
];
const PROBLEM_KEYS: [&str; 10] = [
    "problem",
    "name",
    "id",
    "label",
    "weight",
    "files",
    "starter",
    "per_test",
    "time_limit",
    "memory_limit",
];

#[derive(Default)]
pub struct Settings {
    pub title: Option<String>,
    pub points: Option<f64>,
    /// The share of a late score that is taken off, from 0 to 1.
    pub late_penalty: f64,
    pub roster: Option<PathBuf>,
    pub reveal: Reveal,
    /// Run every test, even those that can't change a score.
    pub all: bool,
    pub problems: Vec<Listed>,
}

#[derive(Default)]
pub struct Listed {
    pub locator: String,
    pub name: Option<String>,
    pub label: Option<String>,
    pub weight: Option<f64>,
    /// Patterns for the names of the students' files.
    pub files: Vec<String>,
    pub starters: Vec<PathBuf>,
    pub per_test: bool,
    pub overrides: Overrides,
}

impl Settings {
    /// Reads an assignment or contest file; anything else names one problem.
    pub fn of(locator: &str) -> Result<Self> {
        let path = Path::new(locator);
        if !Self::is_list(locator) {
            let problems = vec![Listed {
                locator: locator.into(),
                ..Listed::default()
            }];
            return Ok(Self {
                problems,
                ..Self::default()
            });
        }
        path.metadata().or_input("read", path)?;
        Self::read(&Yaml::load(path)?, path.parent().unwrap_or(Path::new("")))
    }

    pub fn is_list(locator: &str) -> bool {
        let is_yaml = matches!(super::names::extension(locator).as_str(), "yaml" | "yml");
        is_yaml && !Path::new(locator).ends_with("problem.yaml")
    }

    fn read(file: &Yaml, folder: &Path) -> Result<Self> {
        if let Some(version) = file.get("version")
            && version.number()? != VERSION
        {
            let error = version.error(format!("this file has version {}", version.text()?));
            return Err(error
                .cause(format!("this cairn reads version {VERSION}"))
                .fix("use a newer cairn"));
        }
        let strict = file.get("duration").is_none();
        check_keys(file, &KEYS, strict)?;
        let seed = |seed: &Yaml| {
            seed.text()?
                .parse()
                .map_err(|_| seed.expected("a whole number"))
        };
        let seed = file.read("seed", seed)?;
        let per_test = file.read("per_test", Yaml::flag)?.unwrap_or(false);
        let words = |yaml: &Yaml| yaml.text().map(str::to_owned);
        let mut problems = Vec::new();
        for item in file.get("problems").map_or(&[][..], Yaml::items) {
            let locator = if item.is_map() {
                item.get("problem")
            } else {
                Some(item)
            };
            let locator = locator
                .ok_or_else(|| item.error("this entry has no `problem`"))?
                .text()?;
            if item.is_map() {
                check_keys(item, &PROBLEM_KEYS, strict)?;
            }
            let list = |key| {
                item.get(key)
                    .map_or(&[][..], Yaml::items)
                    .iter()
                    .map(words)
                    .collect::<Result<Vec<_>>>()
            };
            let letter = ('A'..='Z').nth(problems.len());
            let beside = folder.join(locator);
            let in_library =
                !beside.exists() && problem::library().iter().any(|entry| entry.id == locator);
            problems.push(Listed {
                locator: if in_library {
                    locator.into()
                } else {
                    beside.to_string_lossy().into()
                },
                name: item.read("name", words)?.or(item.read("id", words)?),
                label: item
                    .read("label", words)?
                    .or(letter.filter(|_| !strict).map(String::from)),
                weight: item.read("weight", |weight| within(weight, 0.0, 1e6))?,
                files: list("files")?,
                starters: list("starter")?
                    .iter()
                    .map(|path| folder.join(path))
                    .collect(),
                per_test: item.read("per_test", Yaml::flag)?.unwrap_or(per_test),
                overrides: Overrides {
                    seed,
                    time_limit_ms: (item
                        .read("time_limit", |limit| within(limit, 0.001, 3600.0))?)
                    .map(|seconds| (seconds * 1000.0).round() as u64),
                    memory_bytes: (item.read("memory_limit", |limit| within(limit, 1.0, 1e6))?)
                        .map(|mib| mib as u64 * MIB),
                    ..Overrides::default()
                },
            });
        }
        if problems.is_empty() {
            return Err(file
                .error("this file lists no problems")
                .fix("add `problems: [stone-row]`"));
        }
        let weighed = problems
            .iter()
            .filter(|problem| problem.weight.is_some())
            .count();
        if weighed != 0 && weighed != problems.len() {
            return Err(file
                .error("only some problems have a `weight`")
                .fix("give every problem one, or none"));
        }
        let penalty = |yaml: &Yaml| percentage(yaml.text()?).map_err(|what| yaml.expected(&what));
        let reveals = [
            ("score", Reveal::Score),
            ("verdicts", Reveal::Verdicts),
            ("first", Reveal::First),
            ("all", Reveal::All),
        ];
        Ok(Self {
            title: file.read("title", words)?.or(file.read("name", words)?),
            points: file.read("points", |points| within(points, 0.0, 1e6))?,
            late_penalty: file.read("late_penalty", penalty)?.unwrap_or(0.0),
            roster: file.read("roster", words)?.map(|path| folder.join(path)),
            reveal: file
                .read("reveal", |reveal| reveal.choice(&reveals))?
                .unwrap_or_default(),
            all: false,
            problems,
        })
    }
}

fn within(yaml: &Yaml, least: f64, most: f64) -> Result<f64> {
    let number = Some(yaml.number()?).filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| yaml.expected(&format!("from {least} to {most}")))
}

fn check_keys(map: &Yaml, known: &[&str], strict: bool) -> Result<()> {
    let Some(entry) = map
        .entries()?
        .iter()
        .find(|entry| strict && !known.contains(&entry.key()))
    else {
        return Ok(());
    };
    let near = text::closest(entry.key(), known.iter().copied());
    let fix = near.map_or(format!("use one of: {}", known.join(", ")), |key| {
        format!("did you mean `{key}`?")
    });
    Err(entry
        .error(format!("unknown key `{}`", entry.key()))
        .fix(fix))
}

/// `10%` or `10` as 0.1. A bare `0.1` could mean either, so it is refused.
pub fn percentage(words: &str) -> Result<f64, String> {
    let digits = words.trim().trim_end_matches('%').trim_end();
    let clear = |number: &f64| words.contains('%') || *number == 0.0 || *number >= 1.0;
    let number = digits
        .parse()
        .ok()
        .filter(|number| (0.0..=100.0).contains(number))
        .filter(clear);
    number
        .map(|number| number / 100.0)
        .ok_or_else(|| "a percentage from 0% to 100%, such as 10%".into())
}
