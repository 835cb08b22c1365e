//! Words for the tests on which the class agrees against the reference.

use super::failure;
use crate::base::text;
use crate::grade::disputes::{self, Dispute};
use crate::grade::gradebook::Gradebook;

const MOST_TEST_NAMES: usize = 8;

pub struct ShownDispute<'a> {
    pub dispute: &'a Dispute,
    pub problem: &'a str,
    pub input: String,
    /// Around the first difference. Missing where a checker decided.
    pub expected: Option<String>,
    pub actual: String,
}

pub fn all(gradebook: &Gradebook) -> Vec<ShownDispute<'_>> {
    let mut shown = Vec::new();
    for dispute in &gradebook.disputes {
        let failure = &dispute.failure;
        let expected = (failure.difference.as_ref()).map(|it| disputes::window_text(&it.expected));
        shown.push(ShownDispute {
            dispute,
            problem: &gradebook.assignment.problems[dispute.problem].name,
            input: failure::excerpt(&failure.input),
            expected: expected.map(|text| text.trim_end().to_owned()),
            actual: disputes::shown_output(failure).trim_end().to_owned(),
        });
    }
    shown
}

impl ShownDispute<'_> {
    pub const ADVICE: &'static str =
        "If the class is right, correct the answers and grade again. The marks still go by them.";

    pub fn headline(&self) -> String {
        let suspect = if self.expected.is_some() {
            "reference"
        } else {
            "checker"
        };
        format!("The {suspect} of {} may be wrong", self.problem)
    }

    pub fn finding(&self) -> String {
        let Dispute {
            agreeing,
            programs,
            tests,
            ..
        } = self.dispute;
        format!(
            "{} of the {programs} programs that pass the other tests agree with each other against it on {}.",
            agreeing.len(),
            tests[0]
        )
    }

    /// The disputed tests beside the one that is shown.
    pub fn other_tests(&self) -> Option<String> {
        let others = &self.dispute.tests[1..];
        let (named, rest) = others.split_at(others.len().min(MOST_TEST_NAMES));
        let mut words = named.join(", ");
        if !rest.is_empty() {
            words += &format!(" and {}", text::count(rest.len(), "other"));
        }
        (!others.is_empty()).then_some(words)
    }

    /// The input and both outputs.
    pub fn evidence(&self) -> Vec<(&'static str, &str)> {
        let mut parts = vec![("input", &*self.input)];
        parts.extend(
            self.expected
                .as_deref()
                .map(|expected| ("answer", expected)),
        );
        parts.push(("class", &self.actual));
        parts
    }
}
