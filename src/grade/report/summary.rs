//! What `cairn grade` says in the terminal.

use std::collections::BTreeMap;
use std::path::Path;

use super::overview::Spread;
use super::{concerns, points, points_or_dash};
use crate::base::style::{self, BOLD, DIM, WARN, paint};
use crate::base::text;
use crate::grade::{Book, Status};

const MOST_LINES: usize = 20;

pub fn summary(book: &Book, out: &Path) -> String {
    let spread = Spread::of(book);
    let title = paint(BOLD, style::name(&book.assignment.title));
    let mut text = format!(
        "{title}: {} of {} marked",
        spread.marked,
        text::count(book.students.len(), "student")
    );
    if spread.marked > 0 {
        let (mean, median, most) = (
            points(spread.mean),
            points(spread.median),
            points(book.assignment.points),
        );
        text += &format!(", mean {mean} and median {median} of {most}");
    }
    text.push('\n');
    let mut counts = BTreeMap::new();
    for verdict in book.marks().filter_map(|(.., mark)| mark.verdict) {
        *counts.entry(verdict).or_insert(0) += 1;
    }
    let count = |(verdict, count)| {
        format!(
            "{count} {}",
            paint(style::verdict_style(verdict).bold(), verdict)
        )
    };
    if !counts.is_empty() {
        text += &style::field(
            "verdicts",
            &counts.into_iter().map(count).collect::<Vec<_>>().join(", "),
        );
    }
    let reused = if book.reused > 0 {
        format!(", {} unchanged", book.reused)
    } else {
        String::new()
    };
    text += &style::field(
        "judged",
        &format!("{}{reused}", text::count(book.judged, "distinct program")),
    );

    let several = book.assignment.tasks.len() > 1;
    let who = |student: &str, problem: &str| {
        let name = text::shorten(student, 40);
        if several {
            format!("{name} {}", paint(DIM, problem))
        } else {
            name
        }
    };
    let line = |words: &str| style::name(words.split_whitespace().collect::<Vec<_>>().join(" "));
    let moved = book.changes.iter().map(|change| {
        let scores = format!(
            "{} → {}",
            points_or_dash(change.old),
            points_or_dash(change.new)
        );
        vec![
            who(&change.student, &change.problem),
            scores,
            line(&change.reason),
        ]
    });
    text += &section("Marks that moved", moved, usize::MAX);
    let open = concerns(book).map(|it| {
        vec![
            who(it.student, it.problem),
            paint(WARN, it.status),
            line(&it.reason),
        ]
    });
    text += &section("For you to look at", open, MOST_LINES);
    let missing = book
        .students
        .iter()
        .enumerate()
        .filter_map(|(at, student)| {
            let marks = book.assignment.tasks.iter().zip(book.marks_of(at));
            let tasks: Vec<&str> = marks
                .filter(|(_, it)| it.status == Status::Missing)
                .map(|(task, _)| &*task.name)
                .collect();
            (!tasks.is_empty()).then(|| vec![who(&student.name, &tasks.join(", "))])
        });
    text += &section("Handed in nothing", missing, MOST_LINES);
    let close = book.suspects.iter().map(|suspect| {
        let [first, second] = suspect.pair.students.map(|at| &book.students[at].name);
        let [a, b] = suspect.pair.shares.map(|share| share * 100.0);
        let task = &book.assignment.tasks[suspect.task].name;
        vec![
            text::shorten(first, 40),
            who(second, task),
            format!("{a:.0}% and {b:.0}% alike"),
        ]
    });
    text += &section("Close pairs", close, 5);
    let files: usize = (0..book.students.len())
        .map(|at| book.left_out(at).len())
        .sum();
    let files = (files > 0).then(|| {
        format!(
            "the report lists {} that no mark rests on",
            text::count(files, "file")
        )
    });
    text += &section(
        "Notes",
        book.notices
            .iter()
            .cloned()
            .chain(files)
            .map(|note| vec![line(&note)]),
        MOST_LINES,
    );

    let path = |name: &str| style::name(out.join(name).to_string_lossy());
    text.push('\n');
    text += &style::field("marks", &path("grades.csv"));
    text += &style::field("report", &path("index.html"));
    if concerns(book).next().is_some() {
        text += &style::field(
            "decide",
            &format!("in {}, then run this again", path("overrides.csv")),
        );
    }
    text
}

fn section(title: &str, mut rows: impl Iterator<Item = Vec<String>>, most: usize) -> String {
    let shown: Vec<_> = rows.by_ref().take(most).collect();
    if shown.is_empty() {
        return String::new();
    }
    let more = Some(rows.count())
        .filter(|&more| more > 0)
        .map(|more| format!("and {more} more in the report"));
    let table = style::table(&shown);
    let lines: String = table
        .lines()
        .chain(more.as_deref())
        .map(|line| format!("    {line}\n"))
        .collect();
    format!("\n{}\n{lines}", paint(BOLD, title))
}
