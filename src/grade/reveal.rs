//! How much of the hidden tests a student may see.
//!
//! A message can quote a test, and a program can copy its input to stderr, so
//! everything about a failure but its verdict counts as the test's data.

use serde::{Deserialize, Serialize};

use crate::base::model::{Judgement, TestResult};

/// Autograders store these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reveal {
    /// Scores only.
    #[serde(rename = "score")]
    Score,
    /// Each hidden test's name and verdict.
    #[default]
    #[serde(rename = "verdicts")]
    Verdicts,
    /// Also the data of the first hidden test that failed.
    #[serde(rename = "first")]
    First,
    /// Also the data of every test that failed.
    #[serde(rename = "all")]
    All,
}

impl Reveal {
    /// The tests that may be named, each with whether its data may be shown. Samples always may.
    pub fn tests(self, judgement: &Judgement) -> impl Iterator<Item = (&TestResult, bool)> {
        let tests = &judgement.tests;
        let first_failure = tests
            .iter()
            .position(|test| !test.sample && !test.verdict.is_accepted());
        tests
            .iter()
            .enumerate()
            .filter_map(move |(index, test)| match self {
                _ if test.sample => Some((test, true)),
                Self::Score => None,
                Self::Verdicts => Some((test, false)),
                Self::First => Some((test, Some(index) == first_failure)),
                Self::All => Some((test, true)),
            })
    }
}
