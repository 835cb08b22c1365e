//! Remembers the marks of the last run, to keep one that a judge error would lose and to say what moved.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use super::gradebook::Gradebook;
use super::judgement_log::LogEntry;
use super::mark::{MarkChange, MarkId, MarkStatus, rounded};
use super::stored::StoredMark;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};

pub fn write(gradebook: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    for (id, mark) in gradebook.marks() {
        let student = &gradebook.students[id.student];
        let problem = &gradebook.assignment.problems[id.problem];
        let stored = StoredMark {
            key: student.key(),
            student: student.name.clone(),
            problem: problem.name.clone(),
            verdict: mark.verdict,
            judged: mark.judged_score,
            score: mark.score,
            max_score: problem.max_judged_score(),
            penalty: mark.penalty,
            points: mark.points.to_vec(),
            override_reason: mark.override_reason.clone(),
            chosen_file: chosen_file(gradebook, id).map(str::to_owned),
            log_position: mark.log_position,
        };
        serde_json::to_writer(&mut *out, &stored)?;
        writeln!(out)?;
    }
    Ok(())
}

fn chosen_file(gradebook: &Gradebook, id: MarkId) -> Option<&str> {
    let file = gradebook.mark(id).chosen_file?;
    Some(&gradebook.students[id.student].files[file].path)
}

/// Shows `visit` each previous mark, with its place in `gradebook` if it has one.
fn read(
    gradebook: &Gradebook,
    path: &Path,
    mut visit: impl FnMut(Option<MarkId>, StoredMark),
) -> Result<()> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => file.or_input("read", path)?,
    };
    let key_of = |&student: &usize| gradebook.students[student].key();
    let mut by_key: Vec<usize> = (0..gradebook.students.len()).collect();
    by_key.sort_by_cached_key(key_of);
    let find = |stored: &StoredMark| {
        let student = by_key[by_key.binary_search_by_key(&stored.key, key_of).ok()?];
        let problems = &gradebook.assignment.problems;
        let problem = problems
            .iter()
            .position(|problem| problem.name == stored.problem)?;
        Some(MarkId { student, problem })
    };
    for (index, line) in BufReader::new(file).split(b'\n').enumerate() {
        let line = line.or_input("read", path)?;
        let stored = serde_json::from_slice(&line).map_err(|error| {
            Diagnostic::input("the record of the earlier marks is damaged")
                .cause(error)
                .in_file(path)
                .on_line(index + 1)
                .fix("delete that file; no judgement is lost with it")
        })?;
        visit(find(&stored), stored);
    }
    Ok(())
}

/// Gives each of the marks in `failed`, which is sorted, what it had before.
pub fn restore(gradebook: &mut Gradebook, failed: &[MarkId], path: &Path) -> Result<()> {
    if failed.is_empty() {
        return Ok(());
    }
    let mut kept = Vec::new();
    read(gradebook, path, |id, old| {
        if let Some(id) = id
            && old.judged.is_some()
            && failed.binary_search(&id).is_ok()
        {
            kept.push((id, old));
        }
    })?;
    for (id, old) in kept {
        let max_score = gradebook.assignment.problems[id.problem].max_judged_score();
        let scale = if old.max_score > 0.0 {
            max_score / old.max_score
        } else {
            1.0
        };
        let mark = gradebook.mark_mut(id);
        mark.status = MarkStatus::Kept;
        mark.verdict = old.verdict;
        mark.log_position = old.log_position;
        mark.judged_score = old.judged.map(|judged| rounded(judged * scale));
    }
    Ok(())
}

/// Empty on a first run.
pub fn changes(gradebook: &Gradebook, path: &Path) -> Result<Vec<MarkChange>> {
    let mut changes = Vec::new();
    if !path.exists() {
        return Ok(changes);
    }
    let mut known = Vec::new();
    read(gradebook, path, |id, old| {
        known.extend(id);
        let mark = id.map(|id| gradebook.mark(id));
        let new = mark.and_then(|mark| mark.score);
        if new == old.score {
            return;
        }
        let reason = match id {
            Some(id) => explain_change(gradebook, &old, id),
            None => "no longer among the submissions or problems".into(),
        };
        changes.push(MarkChange {
            student: old.student,
            problem: old.problem,
            old: old.score,
            new,
            reason,
        });
    })?;
    known.sort_unstable();
    for (id, mark) in gradebook.marks() {
        if mark.score.is_some() && known.binary_search(&id).is_err() {
            changes.push(MarkChange {
                student: gradebook.students[id.student].name.clone(),
                problem: gradebook.assignment.problems[id.problem].name.clone(),
                old: None,
                new: mark.score,
                reason: "newly handed in".into(),
            });
        }
    }
    Ok(changes)
}

fn explain_change(gradebook: &Gradebook, old: &StoredMark, id: MarkId) -> String {
    let new = gradebook.mark(id);
    let is_same_adjustment = new.adjustment.is_some() && new.override_reason == old.override_reason;
    if let Some(reason) = &new.override_reason
        && !is_same_adjustment
    {
        return format!("overridden: {reason}");
    }
    if let Some(trouble) = &new.trouble
        && new.score.is_none()
    {
        return trouble.to_string();
    }
    if let Some(awaited) = new.describe_awaited() {
        return awaited;
    }
    if new.status == MarkStatus::Missing {
        return "nothing is handed in now".into();
    }
    let mut causes = Vec::new();
    if old.override_reason.is_some() && !is_same_adjustment {
        causes.push("the override was removed".to_owned());
    } else if old.penalty != new.penalty && old.score.is_some() {
        let percent = rounded(new.penalty * 100.0);
        causes.push(format!("the late penalty is now {percent}%"));
    }
    if *old.points != *new.points && old.override_reason == new.override_reason {
        causes.push("the rubric's points changed".to_owned());
    }
    if causes.is_empty() && old.judged.is_some() && old.score.is_none() {
        causes.push("it is now clear what being late costs".to_owned());
    }
    let before = old
        .log_position
        .and_then(|position| gradebook.log.read(position));
    match (before, gradebook.log_entry(new)) {
        (Some(_), _) if old.log_position == new.log_position && old.judged.is_none() => {
            causes.push("it is now clear which files count".into());
        }
        (Some(before), Some(now)) if old.judged != new.judged_score => {
            let choice = match chosen_file(gradebook, id) {
                file if file == old.chosen_file.as_deref() => None,
                Some(file) => Some(format!("overrides.csv now chooses `{file}`")),
                None => Some("overrides.csv no longer chooses the file".to_owned()),
            };
            let has_rules = !gradebook.assignment.problems[id.problem]
                .describe_rules()
                .is_empty();
            causes.push(explain_new_judgement(&before, &now, choice, has_rules));
        }
        (None, _) if old.override_reason.is_none() => {
            causes.push("it could not be judged before".into())
        }
        _ => {}
    }
    causes.join("; ")
}

/// `choice` says how the teacher's choice of file changed, if it did.
fn explain_new_judgement(
    before: &LogEntry,
    now: &LogEntry,
    choice: Option<String>,
    has_rules: bool,
) -> String {
    let (old, new) = (&before.judgement, &now.judgement);
    let mut changed = Vec::new();
    let choice = choice.filter(|_| old.source_hash != new.source_hash);
    if old.source_hash != new.source_hash && choice.is_none() {
        changed.push("source");
    }
    if before.tests_hash != now.tests_hash {
        changed.push(if has_rules { "tests or rules" } else { "tests" });
    }
    if old.limits != new.limits {
        changed.push("limits");
    }
    if old.compiler != new.compiler || before.language_hash != now.language_hash {
        changed.push("compiler");
    }
    let changed = (!changed.is_empty()).then(|| format!("the {} changed", changed.join(" and ")));
    let cause = match (choice, changed) {
        (Some(choice), Some(changed)) => format!("{choice}, and {changed}"),
        (Some(cause), None) | (None, Some(cause)) => cause,
        (None, None) if old.verdict != new.verdict => "judged again".into(),
        (None, None) => "the way of giving credit changed".into(),
    };
    let mut explanation = format!("{cause}: {} → {}", old.verdict, new.verdict);
    if let Some(test) = new.first_failure() {
        explanation += &format!(" on {}", test.name);
    }
    explanation
}
