//! The report of `cairn gen`: what hardening found, then the set that was written.

use super::mutants::report;
use super::mutants::{Hardening, Outcome};
use crate::base::style::{self, BOLD, DIM, GOOD, WARN, paint};
use crate::base::text;
use crate::testset::Published;

pub fn render(set: &Published) -> String {
    let tests = paint(GOOD.bold(), text::count(set.tests, "test"));
    let mut out = format!(
        "{tests} of {} in {}",
        style::name(&set.problem),
        style::name(&set.path)
    );
    if set.generated > 0 {
        out += &paint(
            DIM,
            format!(
                "  ({} generated from seed {}, {})",
                set.generated,
                set.seed,
                text::size(set.bytes)
            ),
        );
    }
    out.push('\n');

    let mut lacks_an_answer = false;
    let rows = set.groups.iter().map(|group| {
        let answers = group.answers_at_largest.iter().map(|(answer, &count)| {
            lacks_an_answer |= count == 0;
            let words = format!("{count} × {}", style::name(answer));
            if count == 0 {
                paint(WARN, words)
            } else {
                words
            }
        });
        let answers = answers.collect::<Vec<_>>().join(", ");
        let points = group
            .max_score
            .map(|points| format!(" ({} points)", text::number(points, 2)));
        vec![
            format!(
                "    {}{}",
                style::name(&group.name),
                points.unwrap_or_default()
            ),
            text::count(group.tests, "test"),
            format!("up to size {}", group.largest_size),
            if answers.is_empty() {
                answers
            } else {
                format!("answers there: {answers}")
            },
        ]
    });
    out += &style::table(&rows.collect::<Vec<_>>());
    if lacks_an_answer {
        let advice = "if an answer that is missing there can occur, add a generator program for it";
        out += &style::field("hint", advice);
    }
    if set.replaced_lock {
        let inputs = format!(
            "{} added, {} removed",
            text::count(set.added, "input"),
            set.removed
        );
        let answers = text::count(set.changed_answers, "answer");
        out += &style::field("lock", &format!("replaced: {inputs}, {answers} changed"));
    }
    out
}

pub fn render_hardening(hardening: &Hardening) -> String {
    let added = format!("{} added", text::count(hardening.inputs.len(), "input"));
    let mut out = paint(BOLD, added);
    if hardening.mutants > 0 {
        out += &format!(
            "; before that the tests killed {} of {}",
            hardening.killed_before,
            text::count(hardening.mutants, "mutant")
        );
    }
    out.push('\n');
    if let Some(copy) = &hardening.copied_to {
        out += &style::field(
            "copied",
            &format!(
                "the problem to ./{}; use that from now on",
                style::name(copy.to_string_lossy())
            ),
        );
    }
    for attempt in &hardening.programs {
        let change = attempt
            .mutant
            .as_ref()
            .map(|mutant| format!("  {}", report::diff(mutant)));
        out += &format!(
            "    {}{}\n",
            style::name(&attempt.name),
            change.unwrap_or_default()
        );
        let words = match &attempt.outcome {
            Outcome::Broken {
                verdict,
                input,
                preview,
            } => {
                let name = style::name(input.file_name().unwrap_or_default().to_string_lossy());
                format!(
                    "{} on generators/inputs/{name}: {preview}",
                    paint(GOOD, format!("now {verdict}"))
                )
            }
            Outcome::PossiblyEquivalent => {
                format!("{}: nothing broke it", paint(WARN, "possibly equivalent"))
            }
            Outcome::FailsAlready { verdict } => paint(DIM, format!("gets {verdict} already")),
            Outcome::Skipped { reason } => {
                format!("{}: {}", paint(WARN, "skipped"), style::name(reason))
            }
        };
        out += &format!("        {words}\n");
    }
    out + "\n"
}
