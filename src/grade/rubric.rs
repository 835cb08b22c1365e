//! The headings under which a person gives points, beside those from the tests.

use super::{names, override_columns};
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::problem::Yaml;
use crate::testset::problem_list::number_within;

const MAX_POINTS: f64 = 1e6;

#[derive(Clone, Default)]
pub struct Rubric {
    /// What the tests are worth, if not the problem's own maximum.
    pub tests: Option<f64>,
    pub headings: Vec<Heading>,
}

#[derive(Clone)]
pub struct Heading {
    pub name: String,
    pub max_points: f64,
}

impl Rubric {
    /// That of one of the file's problems: its own, or else the file's.
    pub fn of(problem: &Yaml, file: &Yaml) -> Result<Self> {
        let mut rubric = Self::default();
        let Some(yaml) = problem.get("rubric").or(file.get("rubric")) else {
            return Ok(rubric);
        };
        for entry in yaml.entries()? {
            let name = text::escape_line(entry.key().as_bytes());
            let title = names::squash(&name);
            let max_points = points(entry)?;
            if title == "tests" {
                rubric.tests = Some(max_points);
            } else if title.is_empty()
                || override_columns::is_taken(&title)
                || rubric.position(&name).is_some()
            {
                let error = entry.error(format!("`{name}` can't be a heading"));
                let cause = "each heading is a column of overrides.csv, which has one of that name";
                return Err(error.cause(cause).fix("give it another name"));
            } else {
                rubric.headings.push(Heading { name, max_points });
            }
        }
        Ok(rubric)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        let title = names::squash(name);
        self.headings
            .iter()
            .position(|heading| names::squash(&heading.name) == title)
    }

    /// Full marks on a problem whose own maximum is `own_max`.
    pub fn max_score(&self, own_max: f64) -> f64 {
        let by_person: f64 = self.headings.iter().map(|heading| heading.max_points).sum();
        self.tests.unwrap_or(own_max) + by_person
    }

    /// The tests' part of `points` for the whole problem, or else what the rubric gives them.
    pub fn points_for_tests(&self, points: Option<f64>, own_max: f64) -> Option<f64> {
        let max_score = self.max_score(own_max);
        match points {
            Some(points) if max_score > 0.0 => {
                Some(points * self.tests.unwrap_or(own_max) / max_score)
            }
            _ => points.or(self.tests),
        }
    }

    /// What a `score` out of `own_max` adds to the mark.
    pub fn scale(&self, score: f64, own_max: f64) -> f64 {
        match self.tests {
            Some(worth) if own_max > 0.0 => score * worth / own_max,
            _ => score,
        }
    }
}

pub fn points(yaml: &Yaml) -> Result<f64> {
    number_within(yaml, 0.0, MAX_POINTS)
}
