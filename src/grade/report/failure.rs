//! Explains a failed test in plain text, for pages, feedback and Gradescope alike.

use crate::base::model::{Excerpt, TestResult, Window};
use crate::base::text;

/// Labelled pieces of a test's data. No path of the judge's machine is among them.
pub fn details(test: &TestResult) -> Vec<(String, String)> {
    let mut parts = vec![("why".to_owned(), test.message.clone())];
    if let Some(failure) = &test.failure {
        parts.push(("input".into(), excerpt(&failure.input)));
        if let Some(difference) = &failure.difference {
            for (label, side) in [
                ("expected", &difference.expected),
                ("got", &difference.actual),
            ] {
                parts.push((label.into(), window(side)));
            }
        }
        parts.extend(
            failure
                .output
                .iter()
                .map(|output| ("output".into(), excerpt(output))),
        );
        parts.extend(
            failure
                .transcript
                .iter()
                .map(|lines| ("dialogue".into(), lines.clone())),
        );
        parts.push(("stderr".into(), failure.stderr.clone()));
    }
    parts.retain(|(_, body)| !body.trim().is_empty());
    parts
}

/// [`details`] as aligned lines, each starting with `indent`.
pub fn as_text(test: &TestResult, indent: &str) -> String {
    let field = |(label, body): (String, String)| {
        format!(
            "{indent}{label:<9}{}\n",
            body.trim_end()
                .replace('\n', &format!("\n{indent}{:9}", ""))
        )
    };
    details(test).into_iter().map(field).collect()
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
