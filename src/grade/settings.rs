//! What the teacher asks for, from an assignment file, from flags, or both.

use std::path::{Path, PathBuf};

use super::Reveal;
use super::deadline::keys::DeadlineSettings;
use super::rubric::{Rubric, points};
use crate::base::diagnostic::Result;
use crate::problem::Yaml;
pub use crate::testset::listed_rules::percentage;
use crate::testset::listed_rules::share;
use crate::testset::prepare::Overrides;
use crate::testset::problem_list::{ListEntry, ProblemList, Reader, string, strings};

const REVEALS: [(&str, Reveal); 4] = [
    ("score", Reveal::Score),
    ("verdicts", Reveal::Verdicts),
    ("first", Reveal::First),
    ("all", Reveal::All),
];

#[derive(Default)]
pub struct Settings {
    pub title: Option<String>,
    pub points: Option<f64>,
    pub deadline: DeadlineSettings,
    /// The least share of full marks for each value of a Moodle scale but its lowest.
    pub scale: Option<Vec<f64>>,
    pub roster: Option<PathBuf>,
    pub reveal: Option<Reveal>,
    /// Whether feedback leads with a small failing input.
    pub failing_input: Option<bool>,
    /// The strength from which a pair is close, from 0 to 1.
    pub copy_threshold: Option<f64>,
    /// Earlier years' work.
    pub archives: Vec<PathBuf>,
    /// Run every test, even those that can't change a score.
    pub all: bool,
    pub problems: Vec<Listed>,
    /// Names the keys and flags that have no effect.
    pub unused: Vec<String>,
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
    pub rubric: Rubric,
    pub overrides: Overrides,
}

impl Settings {
    /// Reads an assignment or contest file; anything else names one problem.
    pub fn of(locator: &str) -> Result<Self> {
        if ProblemList::is_list(locator) {
            return Self::read(&ProblemList::load(Path::new(locator))?);
        }
        let problem = Listed {
            locator: locator.into(),
            ..Listed::default()
        };
        Ok(Self {
            problems: vec![problem],
            ..Self::default()
        })
    }

    pub fn read(list: &ProblemList) -> Result<Self> {
        let file = &list.file;
        let per_test = file.read("per_test", Yaml::flag)?.unwrap_or(false);
        let mut problems = Vec::new();
        for (index, entry) in list.problems.iter().enumerate() {
            let mut problem = Listed::read(entry, list.folder(), per_test)?;
            problem.rubric = Rubric::of(&entry.yaml, file)?;
            if list.is_contest() && problem.label.is_none() {
                problem.label = ('A'..='Z').nth(index).map(String::from);
            }
            problems.push(problem);
        }
        if problems.iter().any(|problem| problem.weight.is_some())
            && let Some(index) = problems.iter().position(|problem| problem.weight.is_none())
        {
            let error = list.problems[index]
                .yaml
                .error("only some problems have a `weight`");
            return Err(error.fix("give every problem one, or none"));
        }
        Ok(Self {
            title: file.read("title", string)?.or(file.read("name", string)?),
            points: file.read("points", points)?,
            deadline: DeadlineSettings::read(file)?,
            scale: file.read("scale", |it| it.items().iter().map(share).collect())?,
            roster: file
                .read("roster", string)?
                .map(|path| list.folder().join(path)),
            reveal: file.read("reveal", |reveal| reveal.choice(&REVEALS))?,
            failing_input: file.read("failing_input", Yaml::flag)?,
            copy_threshold: file.read("copy_threshold", share)?,
            archives: (strings(file, "archive")?.iter())
                .map(|path| list.folder().join(path))
                .collect(),
            unused: list.unused_keys(Reader::Grade),
            all: false,
            problems,
        })
    }
}

impl Listed {
    fn read(entry: &ListEntry, folder: &Path, per_test: bool) -> Result<Self> {
        let yaml = &entry.yaml;
        let starters = strings(yaml, "starter")?;
        Ok(Self {
            locator: entry.locator.clone(),
            name: yaml.read("name", string)?.or(yaml.read("id", string)?),
            label: yaml.read("label", string)?,
            weight: yaml.read("weight", points)?,
            files: strings(yaml, "files")?,
            starters: starters.iter().map(|path| folder.join(path)).collect(),
            per_test: yaml.read("per_test", Yaml::flag)?.unwrap_or(per_test),
            rubric: Rubric::default(),
            overrides: entry.overrides.clone(),
        })
    }
}
