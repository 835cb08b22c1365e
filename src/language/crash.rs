//! Boils a runtime's report of a crash down to what happened and on which of the user's lines.

use super::lexer::is_word_character;
use crate::base::text;

const STACK_LINES: usize = 12;
const PYTHON_REPORT: &str = "Traceback (most recent call last):";
/// Words on those lines of a sanitizer's report that say what its stacks are of.
const STACK_HEADINGS: [&str; 4] = [" of size ", " is located ", "allocated by ", "freed by "];

/// `files` pairs each file's name in the build with the name to show.
pub(super) fn explain(stderr: &str, files: &[(String, String)]) -> Option<String> {
    let lines: Vec<&str> = stderr.lines().collect();
    let (what, place) = python(&lines, files).or_else(|| {
        let (at, what) = (0..lines.len()).find_map(|at| Some((at, finding(&lines[at..])?)))?;
        Some((
            what,
            lines[at..].iter().find_map(|line| place_on(line, files)),
        ))
    })?;
    let what = text::shorten(what.trim(), 160);
    Some(place.map_or_else(|| what.clone(), |place| format!("{what}, at {place}")))
}

/// Parts the program's own prints from the report of its crash, which is cut down to the user's frames.
pub(super) fn split(stderr: &str, files: &[(String, String)]) -> (String, Option<String>) {
    let lines: Vec<&str> = stderr.lines().collect();
    let starts_report = |&at: &usize| lines[at] == PYTHON_REPORT || finding(&lines[at..]).is_some();
    let Some(start) = (0..lines.len()).find(starts_report) else {
        return (stderr.to_owned(), None);
    };
    let (mut prints, report) = lines.split_at(start);
    while let [earlier @ .., last] = prints
        && (last.is_empty() || last.starts_with(&"=".repeat(60)) || last.ends_with("DEADLYSIGNAL"))
    {
        prints = earlier;
    }
    let mut stack = vec![heading(report[0])];
    if report[0] == PYTHON_REPORT {
        let innermost = &report[report.len().saturating_sub(STACK_LINES).max(1)..];
        stack.extend(innermost.iter().map(|&line| line.to_owned()));
    } else {
        stack.extend(users_frames(report, files).take(STACK_LINES));
    }
    let stack: Vec<String> = stack.iter().map(|line| text::shorten(line, 160)).collect();
    (prints.join("\n"), Some(stack.join("\n")))
}

/// A report's first line, less the addresses and template names that would push its point off the screen.
fn heading(line: &str) -> String {
    if let Some((_, rest)) = line.split_once("ERROR: AddressSanitizer: ") {
        let fault = rest.split(" on ").next().unwrap_or(rest);
        return format!("AddressSanitizer: {fault}");
    }
    match line.split_once("Assertion ") {
        Some((place, rest)) => format!("{} Assertion {rest}", text::shorten(place.trim(), 60)),
        None => line.to_owned(),
    }
}

fn users_frames<'a>(
    report: &'a [&str],
    files: &'a [(String, String)],
) -> impl Iterator<Item = String> + 'a {
    report.windows(2).filter_map(|pair| {
        let (previous, line) = (pair[0].trim(), pair[1].trim());
        let is_heading = STACK_HEADINGS.iter().any(|words| line.contains(words));
        if is_heading || previous.contains(" panicked at ") {
            return Some(line.to_owned());
        }
        let place = place_on(line, files).filter(|_| !line.starts_with("SUMMARY"))?;
        let function = if line.starts_with('#') {
            // A sanitizer's `#0 0x55 in solve(int) /path/sol.cpp:7`.
            line.split_once(" in ")?.1.rsplit_once(' ')?.0
        } else if previous.starts_with(|first: char| first.is_ascii_digit()) {
            // Rust names the function on the line before, after its number.
            previous.split_once(": ")?.1
        } else {
            return Some(format!("  {line}"));
        };
        Some(format!("  {place} in {function}"))
    })
}

/// Python alone prints the innermost call last, and the exception after it.
fn python(lines: &[&str], files: &[(String, String)]) -> Option<(String, Option<String>)> {
    let last_call = lines
        .iter()
        .rposition(|line| line.starts_with("  File \""))?;
    let what = lines[last_call..]
        .iter()
        .find(|line| !line.starts_with(' '))?;
    Some((
        (*what).into(),
        lines[..=last_call]
            .iter()
            .rev()
            .find_map(|line| place_on(line, files)),
    ))
}

/// The fault, if its report starts at the first of `lines`.
fn finding(lines: &[&str]) -> Option<String> {
    let (line, next) = (lines[0], lines.get(1).copied().unwrap_or_default());
    let after = |mark: &str| line.split_once(mark).map(|(_, rest)| rest);
    if let Some(rest) = after("ERROR: AddressSanitizer: ") {
        let fault = rest.split_once(" on ").map_or(rest, |(fault, _)| fault);
        return Some(
            fault
                .split_once(" (")
                .map_or(fault, |(fault, _)| fault)
                .into(),
        );
    }
    if let Some(rest) = after("terminate called after throwing an instance of ") {
        let detail = next
            .trim()
            .strip_prefix("what():")
            .map(|detail| format!(": {}", detail.trim()));
        return Some(format!(
            "uncaught {}{}",
            rest.trim_matches('\''),
            detail.unwrap_or_default()
        ));
    }
    if line.starts_with("thread '") && line.contains(" panicked at ") {
        return Some(format!("panic: {next}"));
    }
    if line.contains("Assertion ") && line.contains(" failed") {
        return after("Assertion ").map(|rest| format!("assertion {}", rest.trim_end_matches('.')));
    }
    if let Some((_, exception)) =
        after("Exception in thread \"").and_then(|rest| rest.split_once("\" "))
    {
        return Some(exception.trim_start_matches("java.lang.").into());
    }
    if line == "Unhandled Exception:" {
        return Some(next.trim_start_matches("System.").into());
    }
    // GHC's runtime starts an uncaught exception with the program's name.
    if let Some(exception) = line.strip_prefix("program: ")
        && next.starts_with("CallStack")
    {
        return Some(exception.into());
    }
    let name = line.split([':', ' ']).next().unwrap_or_default();
    let is_script_error = name.ends_with("Error") && next.starts_with("    at ");
    if is_script_error || line.starts_with("panic: ") {
        return Some(line.into());
    }
    after(": runtime error: ")
        .or_else(|| after("fatal runtime error: "))
        .map(str::to_owned)
}

/// `file:line`, if `line` names a line of one of the user's files.
pub(super) fn place_on(line: &str, files: &[(String, String)]) -> Option<String> {
    files.iter().find_map(|(built, shown)| {
        line.match_indices(built.as_str()).find_map(|(at, _)| {
            let (before, rest) = (&line[..at], &line[at + built.len()..]);
            let rest = rest
                .strip_prefix(':')
                .or_else(|| rest.strip_prefix("\", line "))?;
            let number = &rest[..rest
                .find(|each: char| !each.is_ascii_digit())
                .unwrap_or(rest.len())];
            let is_whole_name = !before.ends_with(is_word_character);
            (is_whole_name && !number.is_empty()).then(|| format!("{shown}:{number}"))
        })
    })
}
