//! The report of `cairn gen`: what hardening found, then the set that was written.

use super::GenerateReport;
use crate::base::style::{self, BOLD, DIM, GOOD, WARN, paint};
use crate::base::text;
use crate::setter::mutants::{self, HardenReport, HardenResult};
use crate::testset::{GroupSummary, Published};

pub fn render(report: &GenerateReport) -> String {
    let hardening = report.hardening.as_ref().map(render_hardening);
    hardening.unwrap_or_default() + &render_set(&report.set)
}

fn render_set(set: &Published) -> String {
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

    out += &style::table(&set.groups.iter().map(group_row).collect::<Vec<_>>());
    let mut counts = set
        .groups
        .iter()
        .flat_map(|group| group.answers_at_largest.values());
    if counts.any(|&count| count == 0) {
        let advice = "if an answer that is missing there can occur, add a generator program for it";
        out += &style::field("hint", advice);
    }
    if set.is_outdated {
        let advice = "the lockfile keeps these tests to generator 1; --update replaces them with stronger ones";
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

fn group_row(group: &GroupSummary) -> Vec<String> {
    let mut title = format!("    {}", style::name(&group.name));
    if let Some(points) = group.max_score {
        title += &format!(" ({} points)", text::number(points, 2));
    }
    let mut answers = Vec::new();
    for (answer, &count) in &group.answers_at_largest {
        let words = format!("{count} × {}", style::name(answer));
        answers.push(if count == 0 {
            paint(WARN, words)
        } else {
            words
        });
    }
    let answers = if answers.is_empty() {
        String::new()
    } else {
        format!("answers there: {}", answers.join(", "))
    };
    vec![
        title,
        text::count(group.tests, "test"),
        format!("up to size {}", group.largest_size),
        answers,
    ]
}

fn render_hardening(hardening: &HardenReport) -> String {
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
    for program in &hardening.programs {
        let change = program
            .mutant
            .as_ref()
            .map(|mutant| format!("  {}", mutants::report::diff(mutant)));
        out += &format!(
            "    {}{}\n",
            style::name(&program.name),
            change.unwrap_or_default()
        );
        let words = match &program.outcome {
            HardenResult::Broken {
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
            HardenResult::PossiblyEquivalent => {
                format!("{}: nothing broke it", paint(WARN, "possibly equivalent"))
            }
            HardenResult::FailsAlready { verdict } => paint(DIM, format!("gets {verdict} already")),
            HardenResult::Skipped { reason } => {
                format!("{}: {}", paint(WARN, "skipped"), style::name(reason))
            }
        };
        out += &format!("        {words}\n");
    }
    out + "\n"
}
