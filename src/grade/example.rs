//! One failing input with both outputs, short enough to read.

use std::fs::File;
use std::io::Read;

use super::disputes::{shown_output, window_text};
use crate::base::model::{Failure, TestResult, Verdict};
use crate::base::text;
use crate::problem::Problem;
use crate::search::stress::Counterexample;

/// Of a longer output, only the part around the difference is shown.
const MOST_OUTPUT_BYTES: usize = 600;

/// All of its text is safe for a terminal.
#[derive(Clone)]
pub struct Example {
    pub verdict: Verdict,
    pub input: String,
    pub expected: String,
    pub actual: String,
    /// The checker's words, or how the program ended.
    pub why: String,
    /// The end of stderr, or of an interaction.
    pub log: String,
    /// Equal where two programs go wrong on this input in the same way.
    pub symptom: String,
}

impl Example {
    pub fn of_find(found: &Counterexample) -> Self {
        let mut example = Self::of_result(&found.result);
        example.input = text::escape(&found.input);
        let are_short = found.expected.len().max(found.actual.len()) <= MOST_OUTPUT_BYTES;
        if are_short || example.expected.is_empty() {
            example.expected = start_of(&found.expected);
            example.actual = start_of(&found.actual);
        }
        example
    }

    pub fn of_test(result: &TestResult, problem: &Problem) -> Self {
        let mut example = Self::of_result(result);
        let test = problem.tests.iter().find(|test| test.name == result.name);
        let mut answer = Vec::new();
        if example.expected.is_empty()
            && let Some(Ok(file)) = test.and_then(|test| test.answer.as_ref()).map(File::open)
            && (file
                .take(MOST_OUTPUT_BYTES as u64 + 1)
                .read_to_end(&mut answer))
            .is_ok()
        {
            example.expected = start_of(&answer);
        }
        example
    }

    fn of_result(result: &TestResult) -> Self {
        let nothing = Failure::default();
        let failure = result.failure.as_deref().unwrap_or(&nothing);
        let difference = failure.difference.as_ref();
        let actual = shown_output(failure);
        let symptom = match (result.verdict, difference) {
            (Verdict::WrongAnswer, Some(difference)) => {
                let (expected, token) = (&difference.expected, &difference.actual.token);
                format!("{} {} {token}", expected.line, expected.position)
            }
            (Verdict::WrongAnswer, None) => Vec::from_iter(actual.split_whitespace()).join(" "),
            (Verdict::RuntimeError, _) => result.message.clone(),
            _ => String::new(),
        };
        let cut = if failure.input.cut { " …" } else { "" };
        Self {
            verdict: result.verdict,
            input: format!("{}{cut}", failure.input.text),
            expected: difference.map_or_else(String::new, |it| window_text(&it.expected)),
            actual,
            why: result.message.clone(),
            log: failure.transcript.clone().unwrap_or(failure.stderr.clone()),
            symptom,
        }
    }
}

fn start_of(output: &[u8]) -> String {
    let start = &output[..output.len().min(MOST_OUTPUT_BYTES + 1)];
    text::shorten(&text::escape(start), MOST_OUTPUT_BYTES)
}
