//! The report of `verify --mutants`: the share killed, then each survivor as a one-line diff.

use similar::{ChangeTag, TextDiff};

use super::json::{Mutant, MutantReport};
use crate::base::style::{self, BAD, BOLD, DIM, GOOD, paint};
use crate::base::text;
use crate::search::mutation::MutationKind;

/// Names of tests shown in a list; `--json` has them all.
const NAMES_SHOWN: usize = 4;

pub fn render(report: &MutantReport) -> String {
    let tests = if report.uniform {
        "uniform random test"
    } else {
        "test"
    };
    let finding = format!(
        "{} of {} killed",
        report.killed,
        text::count(report.total, "mutant")
    );
    let mut out = format!(
        "{} ({}) by {}\n",
        paint(
            if report.survived == 0 { GOOD } else { BAD }.bold(),
            finding
        ),
        share(report.killed, report.total),
        text::count(report.tests, tests)
    );
    let rows = report.sources.iter().map(|score| {
        let aside = |count: usize, words: &str| {
            if count == 0 {
                String::new()
            } else {
                paint(DIM, format!("{count} {words}"))
            }
        };
        vec![
            format!("    {}", style::name(&score.source)),
            format!("{} of {}", score.killed, score.killed + score.survived),
            aside(score.equivalent, "recorded as equivalent"),
            aside(score.not_compiled, "did not compile"),
        ]
    });
    out += &style::table(&rows.collect::<Vec<_>>());

    if !report.survivors.is_empty() {
        out += &format!("\n{}\n", paint(BOLD, "Survivors"));
        let row = |mutant| vec![format!("    {}", place(mutant)), diff(mutant)];
        out += &style::table(&report.survivors.iter().map(row).collect::<Vec<_>>());
    }
    if report.uniform {
        return out;
    }
    out.push('\n');
    let (essential, redundant) = (&report.essential_tests, &report.redundant_tests);
    if !essential.is_empty() {
        out += &style::field("needed", &names(essential, "alone in catching something"));
    }
    if !redundant.is_empty() {
        out += &style::field(
            "spare",
            &names(redundant, "catching nothing that the others don't"),
        );
    }
    if !report.survivors.is_empty() {
        out += &style::field(
            "next",
            "`cairn gen PROBLEM --harden` seeks inputs that kill the survivors;\n\
             record those that no input can kill in generators/equivalent.toml",
        );
    }
    out
}

/// Rounded down, so that 100% means all.
fn share(part: usize, whole: usize) -> String {
    format!("{}%", (part * 100).checked_div(whole).unwrap_or(100))
}

fn names(tests: &[String], what: &str) -> String {
    let mut lines = vec![format!("{} {what}:", text::count(tests.len(), "test"))];
    lines.extend(tests.iter().take(NAMES_SHOWN).map(style::name));
    if tests.len() > NAMES_SHOWN {
        lines.push(paint(
            DIM,
            format!("and {} more, which --json lists", tests.len() - NAMES_SHOWN),
        ));
    }
    lines.join("\n")
}

fn place(mutant: &Mutant) -> String {
    format!("{}:{}", style::name(&mutant.source), mutant.line_number)
}

/// The line with its change marked as in `git diff --word-diff`, which reads without colour too.
pub fn diff(mutant: &Mutant) -> String {
    const CONTEXT: usize = 40;
    let (old, new) = (tokens(&mutant.line), tokens(&mutant.becomes));
    let whole =
        mutant.kind == MutationKind::Statement && matches!(&*mutant.becomes, "" | ";" | "pass");
    let mut runs: Vec<(ChangeTag, String)> = Vec::new();
    for change in TextDiff::from_slices(&old, if whole { &[] } else { &new }).iter_all_changes() {
        match runs.last_mut() {
            Some((tag, run)) if *tag == change.tag() => *run += change.value(),
            _ => runs.push((change.tag(), change.value().to_owned())),
        }
    }
    let shown = runs
        .iter()
        .enumerate()
        .map(|(index, (tag, run))| match tag {
            ChangeTag::Delete => paint(
                BAD,
                format!("[-{}-]", style::name(text::shorten(run, 2 * CONTEXT))),
            ),
            ChangeTag::Insert => paint(GOOD, format!("{{+{}+}}", style::name(run))),
            ChangeTag::Equal if index > 0 => style::name(text::shorten(run, CONTEXT)),
            ChangeTag::Equal => {
                let backwards = text::shorten(&run.chars().rev().collect::<String>(), CONTEXT);
                style::name(backwards.chars().rev().collect::<String>())
            }
        });
    let everywhere = (mutant.kind == MutationKind::Types).then(|| paint(DIM, "  (throughout)"));
    shown.chain(everywhere).collect()
}

/// Words, operators and single other characters.
fn tokens(line: &str) -> Vec<&str> {
    let family = |letter: char| match letter {
        _ if letter.is_alphanumeric() || letter == '_' => Some(0),
        _ => "<>=!&|+-*/%^.".contains(letter).then_some(1),
    };
    let mut tokens = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let same = rest
            .find(|letter| family(letter) != family(first))
            .unwrap_or(rest.len());
        let (token, after) = rest.split_at(if family(first).is_some() {
            same
        } else {
            first.len_utf8()
        });
        tokens.push(token);
        rest = after;
    }
    tokens
}
