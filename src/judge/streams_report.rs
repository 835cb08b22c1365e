//! Shows one test at length: what the program read, wrote and said.

use super::recording::{ShownStream, Streams};
use crate::base::model::TestResult;
use crate::base::style::{self, BOLD, DIM, WARN, field, paint};
use crate::base::text;

/// `run_command` starts the program by itself, for a stream that is too long to keep.
pub fn checked(test: &TestResult, streams: &Streams, run_command: &str) -> String {
    let mut out = headline(&style::verdict(test.verdict), test, "");
    out += &body(streams, run_command);
    if !test.message.is_empty() {
        out += &field("cause", &test.message);
    }
    out + "\n"
}

/// For an input that has no answer.
pub fn unchecked(test: &TestResult, streams: &Streams, run_command: &str) -> String {
    let mark = paint(WARN.bold(), "?? ");
    headline(&mark, test, ", no answer to check") + &body(streams, run_command) + "\n"
}

fn headline(mark: &str, test: &TestResult, note: &str) -> String {
    let time = style::duration(test.cpu_ms);
    let memory = text::size(test.memory_kib << 10);
    format!(
        "{mark} {}  {}\n",
        paint(BOLD, style::name(&test.name)),
        paint(DIM, format_args!("{time}, {memory}{note}"))
    )
}

fn body(streams: &Streams, run_command: &str) -> String {
    let input = streams.input.whole.clone().unwrap_or_default();
    let input = text::shell_quote(&input.to_string_lossy());
    let place_of = |stream: &ShownStream| {
        let size = text::size(stream.bytes);
        let place = match &stream.whole {
            Some(path) => format!("all {size}: {}", path.display()),
            None => format!("for all {size}: {run_command} < {input}"),
        };
        paint(DIM, style::name(place))
    };
    let start = |stream: &ShownStream| match stream {
        ShownStream { bytes: 0, .. } => paint(DIM, "(empty)"),
        ShownStream { is_cut: true, .. } => format!("{}\n… {}", stream.text, place_of(stream)),
        _ => stream.text.clone(),
    };
    let mut out = field("input", &start(&streams.input));
    out += &match &streams.transcript {
        Some(transcript) => field("dialogue", transcript),
        None => field("output", &start(&streams.output)),
    };
    if let Some(answer) = &streams.answer {
        out += &field("expected", &start(answer));
    }
    let stderr = &streams.stderr;
    if stderr.is_cut {
        let shown = format!("… {}\n{}", place_of(stderr), stderr.text);
        out += &field("stderr", &shown);
    } else if !stderr.text.is_empty() {
        out += &field("stderr", &stderr.text);
    }
    if let Some(stack) = &streams.stack {
        out += &field("stack", &format!("{stack}\n… {}", place_of(stderr)));
    }
    out
}
