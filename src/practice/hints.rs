//! Explains a failure that comes of a common slip, not of a wrong idea. A hint never changes a verdict.

use crate::base::model::Verdict;
use crate::base::text;
use crate::judge::WrongOutput;
use crate::language::Source;
use crate::language::slips::{self, SlipKind};
use crate::language::syntax::Syntax;

/// What a list gains when a language prints it whole.
const LIST_MARKS: [char; 8] = ['[', ']', '(', ')', ',', '\'', '"', ';'];

pub const COMMAND_VIEW: &str = "a command runs in an empty folder, and sees only the paths that it names and the files beside them";

/// `uses_files` says that the problem names an input or output file.
pub fn for_source(source: &Source, verdict: Verdict, uses_files: bool) -> Vec<String> {
    let has_run = !matches!(verdict, Verdict::CompileError | Verdict::JudgeError);
    let has_failed = has_run && !verdict.is_accepted();
    let is_compile_error = verdict == Verdict::CompileError;
    let mut hints = Vec::new();
    for slip in slips::find(source) {
        let advice = match slip.kind {
            SlipKind::ReopensStream if uses_files => continue,
            SlipKind::ReopensStream if source.syntax() == Syntax::Python && has_failed => {
                "a file takes the place of stdin or stdout; remove this line".into()
            }
            // A debug build ignores it, and a judge will not.
            SlipKind::ReopensStream if has_failed || (has_run && source.is_debug()) => {
                "`freopen` cuts the program off from a judge's stdin or stdout;\n\
                 put it under `#ifndef ONLINE_JUDGE`, or pass --input-file and --output-file"
                    .into()
            }
            SlipKind::VoidMain if is_compile_error || verdict == Verdict::RuntimeError => {
                "`void main` gives no exit code; write `int main`".into()
            }
            SlipKind::WindowsFormat if has_failed => {
                "`%I64d` means 64 bits only on Windows; write `%lld`, or `%llu` for `%I64u`".into()
            }
            SlipKind::WindowsHeader(header) if is_compile_error => {
                format!("`{header}` exists only on Windows; remove it and the calls that need it")
            }
            _ => continue,
        };
        hints.push(format!(
            "{}: {advice}",
            text::escape_line(slip.place.as_bytes())
        ));
    }
    hints
}

/// Says so if the output holds the right values in another form.
pub fn for_layout(wrong: &WrongOutput) -> Option<&'static str> {
    let output = String::from_utf8_lossy(&wrong.output);
    let answer = String::from_utf8_lossy(&wrong.answer);
    let (got, wanted) = (words(&output, &[]), words(&answer, &[]));
    if got.is_empty() || wanted.is_empty() {
        return None;
    }
    if got.concat() == wanted.concat() {
        return Some("the output differs only in its spaces and line breaks");
    }
    let bare = words(&output, &LIST_MARKS);
    if !bare.is_empty() && bare == words(&answer, &LIST_MARKS) {
        return Some("the output differs only in brackets, commas or quotes");
    }
    if are_equal_numbers(&got, &wanted) {
        return Some("the numbers are equal but written differently; --tolerance compares values");
    }
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    let numbers: Vec<&str> = got.iter().copied().filter(|word| is_number(word)).collect();
    if numbers == wanted {
        return Some("the numbers are right, but there is other text; print no prompts or labels");
    }
    None
}

fn words<'a>(text: &'a str, marks: &[char]) -> Vec<&'a str> {
    let pieces = text.split(|each: char| each.is_whitespace() || marks.contains(&each));
    pieces.filter(|piece| !piece.is_empty()).collect()
}

/// Compared as text, since a float would make two different long integers equal.
fn are_equal_numbers(got: &[&str], wanted: &[&str]) -> bool {
    let plain = |word: &str| {
        if word.contains('.') && word.parse::<f64>().is_ok() && !word.contains(['e', 'E']) {
            word.trim_end_matches('0').trim_end_matches('.').to_owned()
        } else {
            word.to_owned()
        }
    };
    got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| plain(a) == plain(b))
}
