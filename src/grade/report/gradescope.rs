//! A judgement as Gradescope's `results.json`.
//!
//! Students see this file, so it shows of hidden tests only what [`Reveal`]
//! allows. Every text is marked as plain: the site's default renders HTML.

use serde_json::{Value, json};

use super::failure;
use crate::base::model::{Judgement, Verdict};
use crate::base::style;
use crate::base::text;
use crate::grade::Reveal;

/// Scores are scaled to `points`, where that is given.
pub fn results(judgement: &Judgement, reveal: Reveal, points: Option<f64>) -> Value {
    if judgement.verdict == Verdict::JudgeError {
        // The cause may quote a hidden test; staff find it on stdout.
        return unscored(
            "The judge failed, which is no fault of yours. Please tell the course staff.",
        );
    }
    let scale = points
        .filter(|_| judgement.max_score > 0.0)
        .map_or(1.0, |points| points / judgement.max_score);
    let scaled = |score: f64| (score * scale * 1e4).round() / 1e4;
    let status = |passed: bool| if passed { "passed" } else { "failed" };
    let subtasks = judgement.subtasks.iter().map(|group| {
        json!({
            "name": format!("Subtask {}", group.name),
            "score": scaled(group.score),
            "max_score": scaled(group.max_score.unwrap_or(group.score)),
            "status": status(group.passed == group.total),
            "output": format!("{} of {} passed", group.passed, text::count(group.total, "test")),
        })
    });
    let tests = reveal.tests(judgement).map(|(test, open)| {
        let data = if open && !test.verdict.is_accepted() {
            failure::as_text(test, "")
        } else {
            String::new()
        };
        json!({
            "name": test.name,
            "status": status(test.verdict.is_accepted()),
            "output": format!("{}, {}\n{data}", test.verdict.words(), style::duration(test.cpu_ms)),
        })
    });
    let passed = judgement
        .tests
        .iter()
        .filter(|test| test.verdict.is_accepted())
        .count();
    let detail = match judgement.verdict {
        Verdict::CompileError => judgement.message.clone(),
        _ => format!(
            "{passed} of {} passed",
            text::count(judgement.total_tests, "test")
        ),
    };
    let mut results = unscored(&format!(
        "{}: {}\n{detail}",
        judgement.verdict,
        judgement.verdict.words()
    ));
    results["score"] = json!(scaled(judgement.score));
    results["tests"] = subtasks.chain(tests).collect();
    results["extra_data"] = json!({
        "verdict": judgement.verdict,
        "source_hash": judgement.source_hash,
        "limits": judgement.limits,
        "compiler": judgement.compiler,
        "sandbox": judgement.sandbox,
    });
    results
}

/// A message and no score, so that the site records a failed run and not a zero.
pub fn unscored(message: &str) -> Value {
    json!({
        "output": message,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
    })
}
