//! The report on one submission: the verdict first, the next step last, on one screen.

use similar::ChangeTag;
use similar::algorithms::{Capture, Replace, lcs};

use crate::base::model::{
    Difference, Excerpt, GroupResult, Judgement, TestResult, Verdict, Window,
};
use crate::base::style::{self, BAD, BOLD, DIM, GOOD, WARN, field, paint};
use crate::base::text;

const EXCERPT_LINES: usize = 5;
const EXCERPT_WIDTH: usize = 66;
const STDERR_LINES: usize = 5;
const DEBUG_STDERR_LINES: usize = 12;
const COMPILER_LINES: usize = 30;
const WHERE_THE_REST_IS: &str = "cut short; `cairn judge -v` has all of it";

/// What the report shows beside the judgement.
#[derive(Default)]
pub struct Extras<'a> {
    pub source_name: &'a str,
    /// Whether only some tests were asked for, so that there is no score.
    pub partial: bool,
    pub list_tests: bool,
    /// Whether each test has been shown at length already.
    pub verbose: bool,
    /// How many inputs ran that have no answer.
    pub unchecked: usize,
    pub hints: &'a [String],
    /// The report on a smaller failing input, shown in place of the test's own evidence.
    pub shrunk: Option<String>,
    /// Labelled commands to try next.
    pub next_steps: Vec<(&'static str, String)>,
}

pub fn render(judgement: &Judgement, extras: &Extras) -> String {
    let mut out = if extras.list_tests {
        test_table(&judgement.tests)
    } else {
        String::new()
    };
    out += &headline(judgement, extras);
    if matches!(
        judgement.verdict,
        Verdict::CompileError | Verdict::JudgeError
    ) {
        let most_lines = if extras.verbose {
            usize::MAX
        } else {
            COMPILER_LINES
        };
        return out + &message_within(&judgement.message, most_lines) + &hints(extras.hints);
    }
    out += &subtasks(judgement, extras.unchecked);
    out += &usage(judgement);
    for deduction in &judgement.deductions {
        let words = format!("{deduction} (test {})", deduction.test);
        out += &field("penalty", &paint(WARN, style::name(words)));
    }
    if let Some(test) = judgement.first_failure() {
        out += "\n";
        out += &field("test", &paint(BOLD, style::name(&test.name)));
        out += &match (&extras.shrunk, &test.failure) {
            (Some(shrunk), Some(failure)) => {
                field("file", &style::name(failure.input_path.to_string_lossy())) + shrunk
            }
            _ => evidence(test, None),
        };
    }
    out += &hints(extras.hints);
    out + &extras
        .next_steps
        .iter()
        .map(|(label, command)| field(label, &style::name(command)))
        .collect::<String>()
}

pub fn hints(hints: &[String]) -> String {
    hints.iter().map(|hint| field("hint", hint)).collect()
}

fn headline(judgement: &Judgement, extras: &Extras) -> String {
    let subject = format!(
        "{} on {}",
        style::name(extras.source_name),
        style::name(&judgement.problem)
    );
    let mut out = format!(
        "{} {}: {subject}",
        style::verdict(judgement.verdict),
        judgement.verdict.words()
    );
    if judgement.verdict != Verdict::JudgeError && !extras.partial {
        out += &format!(
            ", score {}",
            paint(BOLD, points(judgement.score, Some(judgement.max_score)))
        );
    }
    out + "\n"
}

fn points(score: f64, max_score: Option<f64>) -> String {
    let max_score = max_score.map(|most| format!("/{}", text::number(most, 2)));
    text::number(score, 2) + &max_score.unwrap_or_default()
}

/// For commands that have no judgement to show.
pub fn compile_error(words: &str) -> String {
    format!(
        "{} compile error\n{}",
        style::verdict(Verdict::CompileError),
        message(words)
    )
}

/// A compiler's or a failed checker's words.
pub fn message(words: &str) -> String {
    message_within(words, COMPILER_LINES)
}

fn message_within(words: &str, most_lines: usize) -> String {
    let mut lines: Vec<&str> = words.lines().collect();
    // cairn's own advice comes last, and is never what is left out.
    let advice = lines.pop_if(|line| line.starts_with("note: "));
    let show = |line: &str| format!("    {}\n", text::shorten(line, 300));
    let mut out: String = lines.iter().copied().take(most_lines).map(show).collect();
    if let Some(more @ 1..) = lines.len().checked_sub(most_lines) {
        let more = text::count(more, "line");
        let note = format_args!("… and {more} more, which `cairn judge -v` shows");
        out += &format!("    {}\n", paint(DIM, note));
    }
    out + &advice.map(show).unwrap_or_default()
}

fn subtasks(judgement: &Judgement, unchecked: usize) -> String {
    let row = |group: &GroupResult| {
        let failed = group
            .failed_test
            .as_ref()
            .and_then(|name| judgement.tests.iter().find(|test| &test.name == name));
        let outcome = match failed {
            Some(test) => format!(
                "{} on {}",
                paint(style::verdict_style(test.verdict), test.verdict),
                style::name(&test.name)
            ),
            None if group.passed == group.total => paint(
                GOOD,
                format_args!("{} passed", text::count(group.total, "test")),
            ),
            None => paint(DIM, "not run"),
        };
        let name = group.name.strip_prefix("secret/").unwrap_or(&group.name);
        vec![
            style::name(name),
            format!("{:>7}", points(group.score, group.max_score)),
            outcome,
        ]
    };
    if judgement.subtasks.is_empty() {
        let passed = judgement
            .tests
            .iter()
            .filter(|test| test.verdict.is_accepted())
            .count();
        let not_run = judgement.total_tests - judgement.tests.len();
        let counts = [
            (passed, "passed"),
            (judgement.tests.len() - passed, "failed"),
            (not_run, "not run"),
            (unchecked, "with no answer"),
        ];
        let counts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"));
        return field("tests", &counts.collect::<Vec<_>>().join(", "));
    }
    field(
        "subtasks",
        &style::table(&judgement.subtasks.iter().map(row).collect::<Vec<_>>()),
    )
}

fn usage(judgement: &Judgement) -> String {
    let Some(slowest) = judgement.slowest() else {
        return String::new();
    };
    let limits = judgement.limits;
    let mut time = format!(
        "{} of {}",
        style::duration(slowest.cpu_ms),
        style::duration(limits.cpu_ms as f64)
    );
    if slowest.cpu_ms * 10.0 > limits.cpu_ms as f64 {
        time += &format!(" on {}", style::name(&slowest.name));
    }
    let decider = judgement
        .first_failure()
        .filter(|test| test.verdict == Verdict::TimeLimit)
        .unwrap_or(slowest);
    if decider.near_limit {
        time += &paint(WARN, " (near the limit: another machine may differ)");
    }
    let memory = format!(
        "{} of {}",
        text::size(judgement.peak_memory_kib() << 10),
        text::size(limits.memory_bytes)
    );
    field("time", &time)
        + &field(
            "memory",
            &format!(
                "{memory}{}",
                paint(DIM, format_args!("   sandbox: {}", judgement.sandbox))
            ),
        )
}

fn test_table(tests: &[TestResult]) -> String {
    let row = |test: &TestResult| {
        vec![
            style::verdict(test.verdict),
            style::name(&test.name),
            format!("{:>7}", style::duration(test.cpu_ms)),
            format!("{:>9}", text::size(test.memory_kib << 10)),
            text::shorten(test.message.lines().next().unwrap_or_default(), 60),
        ]
    };
    if tests.is_empty() {
        String::new()
    } else {
        style::table(&tests.iter().map(row).collect::<Vec<_>>()) + "\n"
    }
}

/// A failed test's input, what went wrong, and what the program said.
/// `input_note` takes the place of the input's path.
pub fn evidence(test: &TestResult, input_note: Option<&str>) -> String {
    let cause = field("cause", &first_lines(&test.message, STDERR_LINES, 200).0);
    let Some(failure) = &test.failure else {
        return cause;
    };
    let (mut input, cut) = excerpt(&failure.input);
    match input_note {
        Some("") => {}
        Some(note) => input += &format!("\n{}", paint(DIM, note)),
        None if cut => {
            let path = style::name(failure.input_path.to_string_lossy());
            input += &format!(
                "\n{}",
                paint(
                    DIM,
                    format_args!("all {}: {path}", text::size(failure.input.bytes))
                )
            );
        }
        None => {}
    }
    let mut out = field("input", &input) + &cause;
    if let Some(difference) = &failure.difference {
        out += &field("diff", &diff(difference));
    }
    if let Some(output) = &failure.output {
        out += &field("output", &with_cut_noted(excerpt(output)));
    }
    if let Some(transcript) = failure
        .transcript
        .as_deref()
        .filter(|transcript| !transcript.is_empty())
    {
        out += &field(
            "dialogue",
            &format!(
                "{}\n{transcript}",
                paint(DIM, "< from the judge, > from the solution")
            ),
        );
    }
    if !failure.stderr.is_empty() {
        let lines: Vec<&str> = failure.stderr.lines().collect();
        let count = match failure.stack {
            Some(_) => DEBUG_STDERR_LINES,
            None => STDERR_LINES,
        };
        let skipped = lines.len().saturating_sub(count);
        let (tail, is_cut) = first_lines(&lines[skipped..].join("\n"), count, 120);
        out += &field("stderr", &with_cut_noted((tail, is_cut || skipped > 0)));
    }
    if let Some(stack) = failure.stack.as_ref().filter(|stack| !stack.is_empty()) {
        out += &field("stack", &with_cut_noted((stack.clone(), true)));
    }
    out
}

fn with_cut_noted((text, is_cut): (String, bool)) -> String {
    if is_cut {
        format!("{text}\n{}", paint(DIM, WHERE_THE_REST_IS))
    } else {
        text
    }
}

/// The text to show, and whether any was left out.
fn excerpt(excerpt: &Excerpt) -> (String, bool) {
    if excerpt.bytes == 0 {
        return (paint(DIM, "(empty)"), false);
    }
    let (text, cut) = first_lines(&excerpt.text, EXCERPT_LINES, EXCERPT_WIDTH);
    (text, cut || excerpt.cut)
}

fn first_lines(text: &str, count: usize, width: usize) -> (String, bool) {
    let lines: Vec<&str> = text.lines().collect();
    // A last line takes no more room than the mark that would replace it.
    let count = if lines.len() == count + 1 {
        count + 1
    } else {
        count
    };
    let shown = lines
        .iter()
        .take(count)
        .map(|line| text::shorten(line, width));
    let shown = shown
        .chain((lines.len() > count).then(|| "…".into()))
        .collect::<Vec<_>>()
        .join("\n");
    let cut = shown != text.trim_end_matches('\n');
    (shown, cut)
}

/// One side of a diff.
struct Side<'a> {
    window: &'a Window,
    lines: Vec<String>,
    /// The index of the token's line.
    focus: usize,
}

impl<'a> Side<'a> {
    fn new(window: &'a Window) -> Self {
        let text = format!("{}{}{}", window.before, window.token, window.after);
        Self {
            window,
            lines: text.lines().map(String::from).collect(),
            focus: window.before.matches('\n').count(),
        }
    }

    fn show(&self, index: usize, sign: char, look: anstyle::Style) -> String {
        let number = (self.window.line + index as u64).saturating_sub(self.focus as u64);
        let start = paint(look, format_args!("{sign} {number:>3} │ "));
        if index != self.focus || sign == ' ' {
            return start + &paint(look, &self.lines[index]);
        }
        let before = self.window.before.rsplit('\n').next().unwrap_or_default();
        let after = self.window.after.split('\n').next().unwrap_or_default();
        start
            + &paint(look, before)
            + &paint(look.bold().invert(), &self.window.token)
            + &paint(look, after)
    }
}

fn diff(difference: &Difference) -> String {
    let (expected, actual) = (
        Side::new(&difference.expected),
        Side::new(&difference.actual),
    );
    // Naming one algorithm keeps the others, megabytes of code, out of the binary.
    let mut capture = Replace::new(Capture::new());
    let Ok(()) = lcs::diff(
        &mut capture,
        &expected.lines,
        0..expected.lines.len(),
        &actual.lines,
        0..actual.lines.len(),
    );
    let operations = capture.into_inner().into_ops();
    let changes = operations
        .iter()
        .flat_map(|operation| operation.iter_changes(&expected.lines, &actual.lines));
    let lines = changes.filter_map(|change| match change.tag() {
        ChangeTag::Equal => change.new_index().map(|index| actual.show(index, ' ', DIM)),
        ChangeTag::Delete => change
            .old_index()
            .map(|index| expected.show(index, '-', GOOD)),
        ChangeTag::Insert => change.new_index().map(|index| actual.show(index, '+', BAD)),
    });
    let legend = format!("{} {}", paint(GOOD, "- expected"), paint(BAD, "+ output"));
    [legend]
        .into_iter()
        .chain(lines)
        .collect::<Vec<_>>()
        .join("\n")
}
