//! How much of the hidden tests a student may see.
//!
//! A message can quote a test, and a program can copy its input to stderr, so
//! everything about a failure but its verdict counts as the test's data.

use serde::{Deserialize, Serialize};

use crate::base::model::{Judgement, TestResult};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reveal {
    /// Scores only
    Score,
    /// Each hidden test's name and verdict, and none of its data
    #[default]
    Verdicts,
    /// Also the input and the difference of the first hidden test that failed
    First,
    /// Also those of every test that failed
    All,
}

impl Reveal {
    /// The tests that may be named, each with whether its data may be shown. Samples always may.
    pub fn tests(self, judgement: &Judgement) -> impl Iterator<Item = (&TestResult, bool)> {
        let first = judgement
            .tests
            .iter()
            .position(|test| !test.sample && !test.verdict.is_accepted());
        judgement
            .tests
            .iter()
            .enumerate()
            .filter_map(move |(index, test)| match self {
                _ if test.sample => Some((test, true)),
                Self::Score => None,
                Self::Verdicts => Some((test, false)),
                Self::First => Some((test, Some(index) == first)),
                Self::All => Some((test, true)),
            })
    }
}
