//! Reads the contest file into the rules that the rest of the server follows.

use std::path::Path;

use jiff::tz::TimeZone;
use serde::Serialize;

use super::accounts_file::AccountsFile;
use super::clock::{self, MINUTE};
use super::course::Course;
use super::ghosts::{Ghosts, Host};
use super::scoreboard::Scoring;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::grade::Settings;
use crate::problem::{self, Yaml};
use crate::testset::prepare::Overrides;
use crate::testset::problem_list::{ListEntry, ProblemList, Reader, string, strings, whole_number};

const MAX_PROBLEMS: usize = 200;
const MAX_SOURCE_KIB: usize = 1024;
const DEFAULT_PENALTY_MINUTES: i64 = 20;
const SCORINGS: [(&str, Scoring); 2] = [("icpc", Scoring::Icpc), ("ioi", Scoring::Ioi)];
const CLOCKS: [(&str, Clock); 2] = [("shared", Clock::Shared), ("personal", Clock::Personal)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// Everyone starts together.
    #[default]
    Shared,
    /// Each person starts when they choose.
    Personal,
}

/// What one contestant may ask of the server.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SubmissionLimits {
    pub source_kib: usize,
    pub submissions_per_minute: usize,
    /// Submissions that may wait for a verdict at one time.
    pub waiting: usize,
    /// Trial runs. With 0 there are none.
    pub runs_per_minute: usize,
}

impl Default for SubmissionLimits {
    fn default() -> Self {
        Self {
            source_kib: 128,
            submissions_per_minute: 6,
            waiting: 5,
            runs_per_minute: 12,
        }
    }
}

/// One problem of the contest.
#[derive(Clone, Debug)]
pub struct ContestProblem {
    /// What stored submissions refer to, so that labels and order may change.
    pub key: String,
    pub label: String,
    pub locator: String,
    pub overrides: Overrides,
    /// Whether each test that is passed earns an equal share of the score.
    pub per_test: bool,
    /// In place of the problem's own.
    pub name: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct ContestRules {
    /// The library with no accounts and no clock.
    pub practice: bool,
    /// Set for an assignment, which has deadlines in place of a clock, and no scoreboard.
    pub course: Option<Course>,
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
    pub accounts: Option<AccountsFile>,
    pub ghosts: Ghosts,
    /// Empty for every language.
    pub languages: Vec<String>,
    pub limits: SubmissionLimits,
    pub problems: Vec<ContestProblem>,
    /// Names the file's keys that have no effect.
    pub warnings: Vec<String>,
}

impl ContestRules {
    pub fn practice() -> Self {
        let library = problem::library_easiest_first();
        let problems = library.into_iter().map(|entry| ContestProblem {
            key: entry.id.clone(),
            label: entry.id.clone(),
            locator: entry.id.clone(),
            overrides: Overrides::default(),
            per_test: false,
            name: Some(entry.name.clone()),
        });
        Self {
            practice: true,
            name: "Practice".into(),
            limits: SubmissionLimits {
                source_kib: MAX_SOURCE_KIB,
                submissions_per_minute: 120,
                waiting: 20,
                runs_per_minute: 120,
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
        Self::read(&ProblemList::load(path)?)
    }

    fn of_assignment(list: &ProblemList) -> Result<Self> {
        let settings = Settings::read(list)?;
        let course = Course::read(list, &settings)?;
        let mut problems = contest_problems(&list.problems)?;
        for (problem, listed) in problems.iter_mut().zip(&settings.problems) {
            problem.per_test = listed.per_test;
            problem.name.clone_from(&listed.name);
            problem.overrides = listed.overrides.clone();
        }
        let stem = course.file.file_stem().unwrap_or_default();
        Ok(Self {
            name: settings.title.unwrap_or_else(|| stem.display().to_string()),
            scoring: Scoring::Ioi,
            problems,
            warnings: [&settings.unused[..], &course.enrolment.warnings].concat(),
            course: Some(course),
            ..Self::default()
        })
    }

    fn read(list: &ProblemList) -> Result<Self> {
        if Course::is_meant(list) {
            return Self::of_assignment(list);
        }
        let file = &list.file;
        let Some(duration) = file.get("duration") else {
            let error = file.error("this contest has no `duration`");
            return Err(error.fix("add `duration: 2h`, or for an assignment `due` and `roster`; `cairn serve --help` shows both"));
        };
        list.refuse_assignment_keys()?;
        let duration_ms = length(duration)?;
        if duration_ms == 0 {
            return Err(
                unusable(duration, "it is zero").fix("give the contest's length, such as 2h")
            );
        }
        let name = match file.read("name", string)? {
            Some(name) if !name.trim().is_empty() => name,
            _ => file
                .file()
                .file_stem()
                .unwrap_or_default()
                .display()
                .to_string(),
        };
        let mut rules = Self {
            practice: false,
            course: None,
            name,
            scoring: file
                .read("scoring", |it| it.choice(&SCORINGS))?
                .unwrap_or_default(),
            clock: file
                .read("clock", |it| it.choice(&CLOCKS))?
                .unwrap_or_default(),
            start: file.read("start", start)?,
            duration_ms,
            freeze_ms: file
                .read("freeze", |it| freeze(it, duration_ms))?
                .unwrap_or(0),
            penalty_minutes: file
                .read("penalty", penalty_minutes)?
                .unwrap_or(DEFAULT_PENALTY_MINUTES),
            upsolving: file.read("upsolving", flag)?.unwrap_or(true),
            open_tests: file.read("open_tests", flag)?.unwrap_or(false),
            public_scoreboard: file.read("public_scoreboard", flag)?.unwrap_or(false),
            join_code: file.read("join_code", join_code)?,
            accounts: file.read("accounts", |it| {
                AccountsFile::read(&list.folder().join(it.text()?))
            })?,
            ghosts: Ghosts::default(),
            languages: strings(file, "languages")?,
            limits: file.read("limits", submission_limits)?.unwrap_or_default(),
            problems: contest_problems(&list.problems)?,
            warnings: list.unused_keys(Reader::Serve),
        };
        rules
            .warnings
            .extend(rules.accounts.as_ref().and_then(|it| it.warning.clone()));
        if let Some(yaml) = file.get("ghosts") {
            rules.add_ghosts(yaml, list)?;
        }
        Ok(rules)
    }

    fn add_ghosts(&mut self, yaml: &Yaml, list: &ProblemList) -> Result<()> {
        if self.clock != Clock::Personal {
            let error = unusable(yaml, "ghosts run on each contestant's own clock");
            return Err(error.fix("add `clock: personal`"));
        }
        if self.scoring != Scoring::Icpc {
            let error = unusable(yaml, "ghosts have verdicts, but no scores of subtasks");
            return Err(error.fix("remove `scoring`"));
        }
        let host = Host {
            labels: self.problems.iter().map(|it| it.label.as_str()).collect(),
            duration_ms: self.duration_ms,
            penalty_ms: self.penalty_minutes * MINUTE,
        };
        self.ghosts = Ghosts::load(&list.folder().join(yaml.text()?), &host, &mut self.warnings)?;
        Ok(())
    }

    /// Whether it is a contest that everyone starts and ends together.
    pub fn has_common_end(&self) -> bool {
        !self.practice && self.course.is_none() && self.clock == Clock::Shared
    }
}

fn unusable(yaml: &Yaml, cause: &str) -> Diagnostic {
    yaml.error(format!("`{}` can't be used", yaml.key()))
        .cause(cause)
}

/// Also takes the other spellings of YAML 1.1, which contest files may have.
fn flag(yaml: &Yaml) -> Result<bool> {
    let others = [("on", true), ("y", true), ("off", false), ("n", false)];
    yaml.choice(&others).or_else(|_| yaml.flag())
}

fn length(yaml: &Yaml) -> Result<i64> {
    let words = yaml.text()?;
    clock::parse_length(words).ok_or_else(|| {
        unusable(
            yaml,
            &format!("`{words}` is not a length of time of at most a year"),
        )
        .fix("write it as 90m, 2h30m or 2:30:00")
    })
}

fn freeze(yaml: &Yaml, duration_ms: i64) -> Result<i64> {
    let freeze_ms = length(yaml)?;
    if freeze_ms > duration_ms {
        let error = unusable(yaml, "it is longer than the contest");
        return Err(error.fix("give the time before the end"));
    }
    Ok(freeze_ms)
}

fn penalty_minutes(yaml: &Yaml) -> Result<i64> {
    // Penalties are customarily a bare number of minutes.
    if let Ok(minutes) = yaml.text()?.parse::<u16>() {
        return Ok(minutes.into());
    }
    let penalty_ms = length(yaml)?;
    if penalty_ms % MINUTE != 0 {
        return Err(unusable(yaml, "it is not whole minutes").fix("write it as 20m"));
    }
    Ok(penalty_ms / MINUTE)
}

fn start(yaml: &Yaml) -> Result<i64> {
    let words = yaml.text()?;
    if let Ok(moment) = words.parse::<jiff::Timestamp>() {
        return Ok(moment.as_millisecond());
    }
    let refuse = |cause: &str| {
        unusable(yaml, &format!("`{words}` {cause}"))
            .fix("write it as 2030-03-01 10:00 (this machine's time) or 2030-03-01 10:00+01:00")
    };
    let local = match words.parse::<jiff::civil::DateTime>() {
        Ok(local) if words.contains(':') => local,
        _ => return Err(refuse("is not a date with a time of day")),
    };
    match TimeZone::system()
        .to_ambiguous_zoned_datetime(local)
        .unambiguous()
    {
        Ok(zoned) => Ok(zoned.timestamp().as_millisecond()),
        Err(_) => Err(refuse("falls where the clocks change")),
    }
}

fn join_code(yaml: &Yaml) -> Result<String> {
    let code = string(yaml)?;
    if code.chars().filter(|it| it.is_alphanumeric()).count() < 4 {
        let error = unusable(yaml, "it has under 4 letters");
        return Err(error.fix("leave it out, and cairn makes one"));
    }
    Ok(code)
}

fn submission_limits(yaml: &Yaml) -> Result<SubmissionLimits> {
    let limit = |yaml: &Yaml| match whole_number(yaml)? {
        0 => Err(unusable(yaml, "a limit of 0 lets nobody submit").fix("give 1 or more")),
        number => Ok(number as usize),
    };
    let size = |yaml: &Yaml| match whole_number(yaml)? as usize {
        kib @ 1..=MAX_SOURCE_KIB => Ok(kib),
        _ => Err(yaml.expected(&format!("from 1 to {MAX_SOURCE_KIB}"))),
    };
    let default = SubmissionLimits::default();
    Ok(SubmissionLimits {
        source_kib: yaml.read("source_kib", size)?.unwrap_or(default.source_kib),
        submissions_per_minute: yaml
            .read("submissions_per_minute", limit)?
            .unwrap_or(default.submissions_per_minute),
        waiting: yaml.read("waiting", limit)?.unwrap_or(default.waiting),
        runs_per_minute: yaml
            .read("runs_per_minute", whole_number)?
            .map_or(default.runs_per_minute, |number| number as usize),
    })
}

fn contest_problems(entries: &[ListEntry]) -> Result<Vec<ContestProblem>> {
    if let Some(extra) = entries.get(MAX_PROBLEMS) {
        return Err(extra
            .yaml
            .error(format!("a contest has at most {MAX_PROBLEMS} problems")));
    }
    let mut problems: Vec<ContestProblem> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let yaml = &entry.yaml;
        let label = yaml
            .read("label", label)?
            .unwrap_or_else(|| crate::base::text::letters(index));
        if problems
            .iter()
            .any(|other| other.label.eq_ignore_ascii_case(&label))
        {
            let error = yaml.error(format!("two problems have the label `{label}`"));
            return Err(error.fix("give each its own `label`"));
        }
        let key = problem_key(entry)?;
        if problems.iter().any(|other| other.key == key) {
            let error = yaml.error(format!("`{key}` is listed twice"));
            return Err(error.fix("remove one, or give each its own `id`"));
        }
        problems.push(ContestProblem {
            key,
            label,
            locator: entry.locator.clone(),
            overrides: entry.overrides.clone(),
            per_test: false,
            name: None,
        });
    }
    Ok(problems)
}

/// What stored submissions call a problem.
pub fn problem_key(entry: &ListEntry) -> Result<String> {
    let id = entry.yaml.read("id", string)?;
    Ok(id.unwrap_or_else(|| key_of_path(&entry.as_written)))
}

pub fn key_of_path(path: &str) -> String {
    path.trim_start_matches("./").trim_end_matches('/').into()
}

fn label(yaml: &Yaml) -> Result<String> {
    let label = string(yaml)?;
    if !(1..=8).contains(&label.len()) || !label.bytes().all(|it| it.is_ascii_alphanumeric()) {
        return Err(yaml.expected("from 1 to 8 letters and digits"));
    }
    Ok(label)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(source: &str) -> Result<ContestRules> {
        ContestRules::read(&ProblemList::parse(source, Path::new("club/round.yaml"))?)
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
            (
                two.label.as_str(),
                two.key.as_str(),
                two.overrides.time_limit_ms
            ),
            ("X", "two.zip", Some(1500))
        );
        assert_eq!(
            [
                crate::base::text::letters(25),
                crate::base::text::letters(26),
                crate::base::text::letters(52)
            ],
            ["Z", "AA", "BA"]
        );
    }

    #[test]
    fn values_are_read_in_any_of_their_spellings() {
        let source = "duration: 1h\nscoring: IOI\nupsolving: off\nopen_tests: Yes\n\
                      join_code: 0123\nlimits: {source_kib: 0x40, waiting: '2'}\nproblems: [a]";
        let rules = parse(source).unwrap();
        assert_eq!(rules.scoring, Scoring::Ioi);
        assert!(!rules.upsolving && rules.open_tests);
        assert_eq!(rules.join_code.as_deref(), Some("0123"));
        assert_eq!(rules.limits.source_kib, 64);
        assert_eq!(rules.limits.waiting, 2);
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
            ("duration: 1h\nproblems: []\n", "no problems"),
            ("problems: [a]\n", "no `duration`"),
            ("duration: 1h\nseed: 4\nproblems: [a]\n", "not for contests"),
            (
                "duration: 1h\nlimits: {waiting: 0}\nproblems: [a]\n",
                "nobody",
            ),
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
