//! Explains a failed test in plain text, for pages, feedback and Gradescope alike.

use crate::base::model::{Difference, Excerpt, Failure, TestResult, Verdict, Window};
use crate::base::text;
use crate::grade::example::Example;

/// Aligned lines, each starting with `indent`.
pub fn explain(test: &TestResult, indent: &str) -> String {
    let mut parts = Vec::new();
    if !test.message.trim().is_empty() {
        parts.push(("why", test.message.clone()));
    }
    if let Some(failure) = &test.failure {
        parts.extend(labelled_data(failure, failure.difference.as_ref()));
    }
    aligned(parts, indent)
}

pub fn aligned(parts: Vec<(&str, String)>, indent: &str) -> String {
    let next_line = format!("\n{indent}{:9}", "");
    let mut out = String::new();
    for (label, body) in parts {
        out += &format!(
            "{indent}{label:<9}{}\n",
            body.trim_end().replace('\n', &next_line)
        );
    }
    out
}

/// No path of the judge's machine is among these.
pub fn labelled_data(
    failure: &Failure,
    difference: Option<&Difference>,
) -> Vec<(&'static str, String)> {
    let mut parts = vec![("input", excerpt(&failure.input))];
    if let Some(difference) = difference {
        parts.push(("expected", window(&difference.expected)));
        parts.push(("got", window(&difference.actual)));
    }
    if let Some(output) = &failure.output {
        parts.push(("output", excerpt(output)));
    }
    if let Some(transcript) = &failure.transcript {
        parts.push(("dialogue", transcript.clone()));
    }
    parts.push(("stderr", failure.stderr.clone()));
    parts.retain(|(_, body)| !body.trim().is_empty());
    parts
}

pub fn excerpt(excerpt: &Excerpt) -> String {
    let shown = excerpt.text.trim_end();
    if excerpt.cut {
        format!("{shown} … ({} in all)", text::size(excerpt.bytes))
    } else {
        shown.to_owned()
    }
}

fn window(window: &Window) -> String {
    let token = if window.token.is_empty() {
        "(end of output)"
    } else {
        &window.token
    };
    format!("{}{token}{}", window.before, window.after)
}

/// An example's parts in the order that they are read in. An empty output is said to be so.
pub fn example_parts(example: &Example) -> Vec<(&'static str, String)> {
    let mut parts = vec![
        ("input", example.input.clone()),
        ("expected", example.expected.clone()),
        ("got", example.actual.clone()),
        ("why", example.why.clone()),
        ("log", example.log.clone()),
    ];
    if example.verdict == Verdict::WrongAnswer && example.log.is_empty() {
        for (_, body) in parts[..3].iter_mut().filter(|it| it.1.trim().is_empty()) {
            *body = "(nothing)".into();
        }
    }
    parts.retain(|(_, body)| !body.trim().is_empty());
    parts
}
