//! The file that a student gets back.
//!
//! It leaves out all that could name a classmate or quote a hidden test: close
//! pairs, the cause of a judge error, and the teacher's reason for an override.

use super::failure;
use super::numbers::points;
use crate::base::model::{Judgement, Verdict};
use crate::base::{style, text};
use crate::grade::assignment::AssignedProblem;
use crate::grade::gradebook::Gradebook;
use crate::grade::judgement_log::LogEntry;
use crate::grade::mark::{Mark, MarkId, MarkStatus, passed_tests, signed};
use crate::grade::reveal::Reveal;

pub fn render(gradebook: &Gradebook, student: usize, entries: &[Option<LogEntry>]) -> String {
    let assignment = &gradebook.assignment;
    let mut out = format!("{}\n{}", assignment.title, gradebook.students[student].name);
    if let Some(id) = gradebook.student_id(student) {
        out += &format!(" ({id})");
    }
    out.push('\n');
    if let Some(total) = gradebook.total(student) {
        out += &format!("Total: {} / {}\n", points(total), points(assignment.points));
    }
    out += &failing_inputs(gradebook, student);
    for (index, problem) in assignment.problems.iter().enumerate() {
        let id = MarkId {
            student,
            problem: index,
        };
        let mark = gradebook.mark(id);
        out += &format!("\n{}: {}\n", problem.name, describe_mark(problem, mark));
        for line in super::mark_facts::lines(gradebook, id) {
            out += &format!("  {line}\n");
        }
        if let Some(comment) = &mark.comment {
            out += &format!("  Your teacher writes: {comment}\n");
        }
        if let Some(LogEntry { judgement, .. }) = &entries[index]
            && mark.score.is_some()
        {
            let files = gradebook.file_names(id).join(", ");
            out += &format!("  {files}: {}\n", judgement.verdict.words());
            out += &describe_judgement(problem, judgement, gradebook.reveal);
        }
    }
    let left_out = gradebook.left_out(student);
    if !left_out.is_empty() {
        out += "\nFiles that were left out:\n";
    }
    for (file, why) in left_out {
        out += &format!("  {file}: {why}\n");
    }
    out
}

/// One for each problem that has one, since that is where a student should start.
fn failing_inputs(gradebook: &Gradebook, student: usize) -> String {
    let mut out = String::new();
    for (problem, assigned) in gradebook.assignment.problems.iter().enumerate() {
        if let Some(example) = gradebook.mistakes.shown.get(&MarkId { student, problem }) {
            let (name, verdict) = (&assigned.name, example.verdict.words());
            out += &format!(
                "\nStart here: your program for {name} fails on this input ({verdict}).\n"
            );
            out += &failure::aligned(failure::example_parts(example), "  ");
        }
    }
    out
}

fn describe_mark(problem: &AssignedProblem, mark: &Mark) -> String {
    let score = format!(
        "{} / {}",
        points(mark.score.unwrap_or(0.0)),
        points(problem.max_score)
    );
    match mark.status {
        MarkStatus::Missing => "nothing was handed in".into(),
        MarkStatus::Unmarked => "not marked yet; your teacher will look at it".into(),
        _ if mark.adjustment.is_some() => {
            let mut steps = points(mark.earned().unwrap_or(0.0));
            if mark.penalty > 0.0 {
                steps += &format!(" less {}% for being late", points(mark.penalty * 100.0));
            }
            let adjustment = signed(mark.adjustment.unwrap_or(0.0));
            format!("{score} ({steps}, and {adjustment} from your teacher)")
        }
        MarkStatus::Overridden => format!("{score} (set by your teacher)"),
        _ if mark.penalty > 0.0 => {
            let judged = points(mark.earned().unwrap_or(0.0));
            let penalty = points(mark.penalty * 100.0);
            format!("{score} ({judged} less {penalty}% for being late)")
        }
        _ => score,
    }
}

fn describe_judgement(problem: &AssignedProblem, judgement: &Judgement, reveal: Reveal) -> String {
    if judgement.verdict == Verdict::CompileError {
        return judgement
            .message
            .lines()
            .map(|line| format!("    {line}\n"))
            .collect();
    }
    let all = text::count(judgement.total_tests, "test");
    let mut out = format!("  {} of {all} passed", passed_tests(judgement));
    let skipped = judgement.total_tests.saturating_sub(judgement.tests.len());
    if skipped > 0 {
        out += &format!("; {skipped} could not change the score and did not run");
    }
    out.push('\n');
    for deduction in &judgement.deductions {
        out += &format!("  {deduction}\n");
    }
    if !problem.per_test {
        for group in &judgement.subtasks {
            out += &format!("  subtask {}: {}", group.name, points(group.score));
            if let Some(max_score) = group.max_score {
                out += &format!(" / {}", points(max_score));
            }
            out.push('\n');
        }
    }
    let widths = reveal
        .tests(judgement)
        .map(|(test, _)| test.name.chars().count());
    let Some(width) = widths.max() else {
        return out;
    };
    out.push('\n');
    for (test, shows_data) in reveal.tests(judgement) {
        let time = style::duration(test.cpu_ms);
        out += &format!(
            "  {:<width$}  {time:>7}  {}\n",
            test.name,
            test.verdict.words()
        );
        if shows_data && !test.verdict.is_accepted() {
            out += &failure::explain(test, "      ");
        }
    }
    out
}
