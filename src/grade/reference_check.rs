//! Holds each problem's answers against what the class printed. No mark depends on it.

use std::collections::HashSet;
use std::fs;

use super::disputes::{self, Dispute, Outcome};
use super::gradebook::Gradebook;
use super::mark::MarkId;
use super::marking::Marking;
use super::stored::LogPosition;
use crate::base::diagnostic::Result;
use crate::base::model::{Judgement, Verdict};

pub fn find_disputes(marking: &Marking, gradebook: &Gradebook) -> Result<Vec<Dispute>> {
    let mut found = Vec::new();
    for problem in 0..gradebook.assignment.problems.len() {
        found.extend(find_dispute(marking, gradebook, problem)?);
    }
    Ok(found)
}

fn find_dispute(marking: &Marking, gradebook: &Gradebook, index: usize) -> Result<Option<Dispute>> {
    let problem = &gradebook.assignment.problems[index].prepared;
    let mut outcomes = read_outcomes(gradebook, index);
    let finished = marking.judge_on_all_tests(gradebook, &disputes::unfinished(&outcomes))?;
    let judgement_of = |id: MarkId| {
        let position = finished
            .get(&id)
            .copied()
            .or(gradebook.mark(id).log_position);
        read_judgement(gradebook, position?, index)
    };
    for outcome in outcomes
        .iter_mut()
        .filter(|it| finished.contains_key(&it.id))
    {
        if let Some(judgement) = judgement_of(outcome.id) {
            *outcome = Outcome::of(outcome.id, &judgement, problem);
        }
    }

    let (tests, programs) = disputes::disputed_tests(&outcomes, problem.tests.len());
    let mut tests = Vec::from_iter(tests);
    let size =
        |&test: &usize| fs::metadata(&problem.tests[test].input).map_or(u64::MAX, |it| it.len());
    tests.sort_by_cached_key(size);
    let Some(&smallest) = tests.first() else {
        return Ok(None);
    };
    let agreeing = disputes::agreeing(&programs, smallest);
    let failure = judgement_of(agreeing[0].id).and_then(|judgement| {
        let mut results = judgement.tests.into_iter();
        results
            .find(|it| it.name == problem.tests[smallest].name)?
            .failure
    });
    Ok(failure.map(|failure| Dispute {
        problem: index,
        tests: tests
            .iter()
            .map(|&test| problem.tests[test].name.clone())
            .collect(),
        programs: programs.len(),
        agreeing: agreeing.iter().map(|it| it.id.student).collect(),
        failure: *failure,
    }))
}

/// One for each distinct program that ran, so that a team has one voice.
fn read_outcomes(gradebook: &Gradebook, problem: usize) -> Vec<Outcome> {
    let prepared = &gradebook.assignment.problems[problem].prepared;
    let mut jobs = HashSet::new();
    let mut outcomes = Vec::new();
    for student in 0..gradebook.students.len() {
        let id = MarkId { student, problem };
        if let Some(position) = gradebook.mark(id).log_position
            && jobs.insert(position.job)
            && let Some(judgement) = read_judgement(gradebook, position, problem)
            && judgement.verdict != Verdict::CompileError
        {
            outcomes.push(Outcome::of(id, &judgement, prepared));
        }
    }
    outcomes
}

/// `None` for a kept mark's judgement on other tests.
fn read_judgement(
    gradebook: &Gradebook,
    position: LogPosition,
    problem: usize,
) -> Option<Judgement> {
    let entry = gradebook.log.read(position)?;
    let is_current = entry.tests_hash == gradebook.assignment.problems[problem].tests_hash;
    is_current.then_some(entry.judgement)
}
