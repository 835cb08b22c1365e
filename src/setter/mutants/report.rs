//! The report of `verify --mutants`: the share killed, then each survivor as a one-line diff.

use similar::{ChangeTag, TextDiff};

use super::{Kind, Mutant, Survey};
use crate::base::style::{self, BAD, BOLD, DIM, GOOD, paint};
use crate::base::text;

/// Names of tests shown in a list; `--json` has them all.
const NAMES_SHOWN: usize = 4;

pub fn render(survey: &Survey) -> String {
    let tests = if survey.uniform {
        "uniform random test"
    } else {
        "test"
    };
    let finding = format!(
        "{} of {} killed",
        survey.killed,
        text::count(survey.total, "mutant")
    );
    let mut out = format!(
        "{} ({}) by {}\n",
        paint(
            if survey.survived == 0 { GOOD } else { BAD }.bold(),
            finding
        ),
        share(survey.killed, survey.total),
        text::count(survey.tests, tests)
    );
    let rows = survey.sources.iter().map(|tally| {
        let aside = |count: usize, words: &str| {
            if count == 0 {
                String::new()
            } else {
                paint(DIM, format!("{count} {words}"))
            }
        };
        vec![
            format!("    {}", style::name(&tally.source)),
            format!("{} of {}", tally.killed, tally.killed + tally.survived),
            aside(tally.equivalent, "recorded as equivalent"),
            aside(tally.not_compiled, "did not compile"),
        ]
    });
    out += &style::table(&rows.collect::<Vec<_>>());

    if !survey.survivors.is_empty() {
        out += &format!("\n{}\n", paint(BOLD, "Survivors"));
        out += &style::table(
            &survey
                .survivors
                .iter()
                .map(|mutant| vec![format!("    {}", place(mutant)), diff(mutant)])
                .collect::<Vec<_>>(),
        );
    }
    if survey.uniform {
        return out;
    }
    out.push('\n');
    let (essential, redundant) = (&survey.essential_tests, &survey.redundant_tests);
    if !essential.is_empty() {
        out += &style::field("needed", &names(essential, "alone in catching something"));
    }
    if !redundant.is_empty() {
        out += &style::field(
            "spare",
            &names(redundant, "catching nothing that the others don't"),
        );
    }
    if !survey.survivors.is_empty() {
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

pub fn place(mutant: &Mutant) -> String {
    format!("{}:{}", style::name(&mutant.source), mutant.line_number)
}

/// The line with its change marked as in `git diff --word-diff`, which reads without colour too.
pub fn diff(mutant: &Mutant) -> String {
    const CONTEXT: usize = 40;
    let (old, new) = (tokens(&mutant.line), tokens(&mutant.becomes));
    let whole = mutant.kind == Kind::Statement && matches!(&*mutant.becomes, "" | ";" | "pass");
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
    let everywhere = (mutant.kind == Kind::Types).then(|| paint(DIM, "  (throughout)"));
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
