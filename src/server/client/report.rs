//! What `cairn submit` shows of a submission.

use serde::Deserialize;
use serde_json::Value;

use crate::base::model::Verdict;
use crate::base::{style, text};

pub struct SubmitReport {
    /// The server's reply, which `--json` prints whole, with any fields of a newer server.
    pub json: Value,
    /// The submission's page.
    pub url: String,
    pub(super) submission: RemoteSubmission,
    pub(super) scored: bool,
}

/// What is needed of `GET /api/submissions/ID`. Words stay text, since a newer server may have more.
#[derive(Deserialize)]
pub(super) struct RemoteSubmission {
    pub id: i64,
    problem: String,
    status: String,
    verdict: Value,
    score: Option<f64>,
    max_score: Option<f64>,
    late_penalty: Option<f64>,
    message: String,
    total_tests: usize,
    tests: Vec<RemoteTest>,
    shrunk: Option<RemoteShrunk>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RemoteTest {
    number: u64,
    verdict: String,
    message: String,
}

#[derive(Deserialize)]
struct RemoteShrunk {
    input: String,
    result: RemoteTest,
}

impl RemoteSubmission {
    pub fn is_done(&self) -> bool {
        self.status == "done"
    }

    pub fn is_waiting(&self) -> bool {
        self.status == "waiting"
    }

    pub fn progress(&self) -> String {
        if self.status == "judging" && !self.tests.is_empty() {
            format!("judging: test {} of {}", self.tests.len(), self.total_tests)
        } else {
            text::escape(self.status.as_bytes())
        }
    }
}

impl SubmitReport {
    pub fn verdict(&self) -> Verdict {
        Verdict::deserialize(&self.submission.verdict).unwrap_or(Verdict::JudgeError)
    }

    pub fn render(&self) -> String {
        let submission = &self.submission;
        let verdict = self.verdict();
        let failed = submission.tests.iter().find(|test| test.verdict != "AC");
        let place = match failed {
            Some(test) => format!(" on test {} of {}", test.number, submission.total_tests),
            None if verdict.is_accepted() => {
                format!(", {}", text::count(submission.total_tests, "test"))
            }
            None => String::new(),
        };
        let mut out = format!(
            "{} problem {}: {}{place}\n",
            style::verdict(verdict),
            text::escape(submission.problem.as_bytes()),
            verdict.words()
        );
        if self.scored
            && let Some(score) = submission.score
            && let Some(max) = submission.max_score
        {
            let score = format!("{} of {}", text::number(score, 2), text::number(max, 2));
            out += &style::field("score", &score);
        }
        if let Some(share) = submission.late_penalty {
            let percent = text::number(share * 100.0, 2);
            out += &style::field("late", &format!("it loses {percent}% of its score"));
        }
        out += &field_unless_empty("message", &submission.message);
        if let Some(shrunk) = &submission.shrunk {
            out += &field_unless_empty("input", &shrunk.input);
            out += &field_unless_empty("why", &shrunk.result.message);
        } else if let Some(test) = failed {
            out += &field_unless_empty("why", &test.message);
        }
        out + &style::field("page", &self.url)
    }
}

fn field_unless_empty(label: &str, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    style::field(label, &text::escape(body.as_bytes()))
}
