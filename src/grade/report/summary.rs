//! What `cairn grade` says in the terminal.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::attention::{awaited_in_short, concerns};
use super::copy_links::{self, AuthorName};
use super::dispute::{self, ShownDispute};
use super::numbers::{points, points_or_dash};
use super::statistics::Spread;
use crate::base::style::{self, BOLD, DIM, WARN, paint};
use crate::base::text;
use crate::grade::gradebook::Gradebook;
use crate::grade::mark::MarkStatus;
use crate::grade::names;

const MOST_ROWS: usize = 20;
const MOST_PAIR_ROWS: usize = 5;
const MOST_DATA_LINES: usize = 8;
const NAME_WIDTH: usize = 40;

type Rows = Vec<Vec<String>>;

pub fn summary(gradebook: &Gradebook, out: &Path) -> String {
    let mut summary: String = dispute::all(gradebook)
        .iter()
        .map(dispute_section)
        .collect();
    summary += &(headline(gradebook) + &counts(gradebook));
    let concerns = concern_rows(gradebook);
    let awaited = sentence_rows(&awaited_in_short(gradebook));
    summary += &section("Warnings", &sentence_rows(&gradebook.warnings), MOST_ROWS);
    summary += &section("Marks that moved", &change_rows(gradebook), usize::MAX);
    summary += &section("For you to look at", &concerns, MOST_ROWS);
    summary += &section("Waiting for your points", &awaited, MOST_ROWS);
    summary += &section("Handed in nothing", &missing_rows(gradebook), MOST_ROWS);
    summary += &section("Shared mistakes", &mistake_rows(gradebook), MOST_PAIR_ROWS);
    summary += &section(
        "Rings of alike programs",
        &ring_rows(gradebook),
        MOST_PAIR_ROWS,
    );
    summary += &section("Close pairs", &pair_rows(gradebook), MOST_PAIR_ROWS);
    summary += &section("Notes", &note_rows(gradebook), MOST_ROWS);

    let path = |name: &str| style::name(out.join(name).to_string_lossy());
    summary.push('\n');
    summary += &style::field("marks", &path("grades.csv"));
    summary += &style::field("report", &path("index.html"));
    if !concerns.is_empty() || !awaited.is_empty() {
        let step = format!("in {}, then run this again", path("overrides.csv"));
        summary += &style::field("decide", &step);
    }
    summary
}

fn dispute_section(shown: &ShownDispute) -> String {
    let mut section = paint(WARN.bold(), shown.headline());
    section += &format!("\n    {}\n", style::name(shown.finding()));
    for (label, body) in shown.evidence() {
        let mut lines: Vec<&str> = body.lines().take(MOST_DATA_LINES + 1).collect();
        if let Some(last) = lines.get_mut(MOST_DATA_LINES) {
            *last = "…";
        }
        section += &style::field(label, &lines.join("\n"));
    }
    if let Some(others) = shown.other_tests() {
        section += &style::field("also on", &style::name(others));
    }
    section + &format!("    {}\n\n", ShownDispute::ADVICE)
}

fn headline(gradebook: &Gradebook) -> String {
    let spread = Spread::of(gradebook);
    let title = paint(BOLD, style::name(&gradebook.assignment.title));
    let students = text::count(gradebook.students.len(), "student");
    let mut line = format!("{title}: {} of {students} marked", spread.marked);
    if spread.marked > 0 {
        let max_total = points(gradebook.assignment.points);
        line += &format!(
            ", mean {} and median {} of {max_total}",
            points(spread.mean),
            points(spread.median)
        );
    }
    line + "\n"
}

fn counts(gradebook: &Gradebook) -> String {
    let mut counts = BTreeMap::new();
    for verdict in gradebook.marks().filter_map(|(_, mark)| mark.verdict) {
        *counts.entry(verdict).or_insert(0) += 1;
    }
    let mut verdicts = Vec::new();
    for (verdict, count) in counts {
        let verdict = paint(style::verdict_style(verdict).bold(), verdict);
        verdicts.push(format!("{count} {verdict}"));
    }
    let mut fields = String::new();
    if !verdicts.is_empty() {
        fields += &style::field("verdicts", &verdicts.join(", "));
    }
    let mut judged = text::count(gradebook.judged, "distinct program");
    if gradebook.reused > 0 {
        judged += &format!(", {} unchanged", gradebook.reused);
    }
    if let Some(due) = &gradebook.assignment.late_policy.due {
        let late = gradebook.students.iter().filter(|it| it.late).count();
        let (due, late) = (
            crate::grade::deadline::dates::show(due),
            text::count(late, "student"),
        );
        fields += &style::field("due", &format!("{due}; {late} late"));
    }
    fields + &style::field("judged", &judged)
}

fn change_rows(gradebook: &Gradebook) -> Rows {
    let mut rows = Rows::new();
    for change in &gradebook.changes {
        let who = whose(gradebook, &change.student, &change.problem);
        let scores = [change.old, change.new].map(points_or_dash).join(" → ");
        rows.push(vec![who, scores, one_line(&change.reason)]);
    }
    rows
}

fn concern_rows(gradebook: &Gradebook) -> Rows {
    let mut rows = Rows::new();
    for concern in concerns(gradebook) {
        let who = whose(gradebook, concern.student, concern.problem);
        rows.push(vec![
            who,
            paint(WARN, concern.status),
            one_line(&concern.reason),
        ]);
    }
    rows
}

fn missing_rows(gradebook: &Gradebook) -> Rows {
    let mut rows = Rows::new();
    for (index, student) in gradebook.students.iter().enumerate() {
        let marks = gradebook
            .assignment
            .problems
            .iter()
            .zip(gradebook.marks_of(index));
        let missing = marks.filter(|(_, mark)| mark.status == MarkStatus::Missing);
        let problems: Vec<&str> = missing.map(|(problem, _)| &*problem.name).collect();
        if !problems.is_empty() {
            rows.push(vec![whose(gradebook, &student.name, &problems.join(", "))]);
        }
    }
    rows
}

fn mistake_rows(gradebook: &Gradebook) -> Rows {
    let mut rows = Rows::new();
    for mistake in gradebook.mistakes.shared() {
        let problem = &gradebook.assignment.problems[mistake.problem].name;
        let example = &mistake.example;
        let input = match &mistake.test {
            Some(test) => format!("on test {test}"),
            None => format!("on {}", example.input.trim_end().replace('\n', " ⏎ ")),
        };
        let students = text::count(mistake.students.len(), "student");
        rows.push(vec![
            whose(gradebook, &students, problem),
            paint(style::verdict_style(example.verdict), example.verdict),
            one_line(&text::shorten(&input, NAME_WIDTH)),
            one_line(&text::shorten(&example.why, NAME_WIDTH)),
        ]);
    }
    rows
}

fn ring_rows(gradebook: &Gradebook) -> Rows {
    let mut rows = Rows::new();
    for ring in &gradebook.copies.rings {
        let problem = &gradebook.assignment.problems[ring.problem].name;
        let name = |&author| AuthorName::of(gradebook, author).with_archive();
        let names: Vec<String> = ring.authors.iter().map(name).collect();
        rows.push(vec![
            whose(gradebook, &text::count(names.len(), "program"), problem),
            text::shorten(&names.join(", "), 2 * NAME_WIDTH),
        ]);
    }
    rows
}

/// A ring's own pairs are left out, or they would fill the list.
fn pair_rows(gradebook: &Gradebook) -> Rows {
    let copies = &gradebook.copies;
    let mut ring_of = HashMap::new();
    for (index, ring) in copies.rings.iter().enumerate() {
        ring_of.extend(ring.authors.iter().map(|&it| ((ring.problem, it), index)));
    }
    let mut rows = Rows::new();
    for pair in copies.close() {
        let rings = pair.authors.map(|it| ring_of.get(&(pair.problem, it)));
        if rings[0].is_some() && rings[0] == rings[1] {
            continue;
        }
        let [first, second] = (pair.authors).map(|it| AuthorName::of(gradebook, it).with_archive());
        let problem = &gradebook.assignment.problems[pair.problem].name;
        rows.push(vec![
            text::shorten(&first, NAME_WIDTH),
            whose(gradebook, &second, problem),
            format!("strength {}%", copy_links::strength_in_percent(pair)),
        ]);
    }
    rows
}

fn note_rows(gradebook: &Gradebook) -> Rows {
    let mut notes = gradebook.notices.clone();
    let left_out = (0..gradebook.students.len())
        .map(|student| gradebook.left_out(student).len())
        .sum();
    if left_out > 0 {
        let files = text::count(left_out, "file");
        notes.push(format!("the report lists {files} that no mark rests on"));
    }
    sentence_rows(&notes)
}

fn sentence_rows(sentences: &[String]) -> Rows {
    sentences.iter().map(|it| vec![one_line(it)]).collect()
}

/// The problem is named only where there are several.
fn whose(gradebook: &Gradebook, student: &str, problem: &str) -> String {
    let name = text::shorten(student, NAME_WIDTH);
    if gradebook.assignment.problems.len() > 1 {
        format!("{name} {}", paint(DIM, problem))
    } else {
        name
    }
}

fn one_line(words: &str) -> String {
    style::name(names::single_spaced(words))
}

fn section(title: &str, rows: &[Vec<String>], most: usize) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let (shown, rest) = rows.split_at(rows.len().min(most));
    let mut section = format!("\n{}\n", paint(BOLD, title));
    for line in style::table(shown).lines() {
        section += &format!("    {line}\n");
    }
    if !rest.is_empty() {
        section += &format!("    and {} more in the report\n", rest.len());
    }
    section
}
