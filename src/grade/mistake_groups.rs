//! Groups a class by mistake, and picks the failing input that leads each student's feedback.
//!
//! Two programs share a mistake if they go wrong in the same way on the same smallest input.
//! That is one that `example_search` found or, without one, the smallest test that they failed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::example::Example;
use super::example_search;
use super::gradebook::Gradebook;
use super::mark::{Mark, MarkId};
use super::marking::Marking;
use super::mistakes::{Mistake, Mistakes};
use super::reveal::Reveal;
use crate::base::diagnostic::Result;
use crate::base::model::{TestResult, Verdict};
use crate::search::stress::SmallFailures;

/// What is done about failing inputs.
#[derive(Clone, Copy)]
pub struct Plan {
    /// Whether feedback leads with one.
    pub is_wanted: bool,
    /// Whether the students' programs may run on this machine.
    pub may_run: bool,
}

impl Plan {
    /// Says why small inputs are missing, where they could have been found.
    pub fn notice(self, gradebook: &Gradebook) -> Option<String> {
        let problems = &gradebook.assignment.problems;
        let mut groups = gradebook.mistakes.groups.iter();
        let could_search = groups.any(|it| SmallFailures::suits(&problems[it.problem].prepared));
        let words = "feedback has no shrunk inputs, since with --queue no program runs here; \
                     run this again without it to add them";
        (self.is_wanted && !self.may_run && could_search).then(|| words.into())
    }
}

pub fn find(
    marking: &Marking,
    gradebook: &Gradebook,
    plan: Plan,
    state: &Path,
) -> Result<Mistakes> {
    let failing = gradebook.marks().filter(|(_, mark)| failed_a_test(mark));
    let failing: Vec<MarkId> = failing.map(|(id, _)| id).collect();
    let mut found = HashMap::new();
    if plan.is_wanted && plan.may_run {
        found = example_search::find(marking, gradebook, &failing, state)?;
    }

    let mut shown = HashMap::new();
    let mut groups = BTreeMap::new();
    for id in failing {
        let Some(entry) = gradebook.log_entry(gradebook.mark(id)) else {
            continue;
        };
        let problem = &gradebook.assignment.problems[id.problem].prepared;
        let own = found.remove(&id);
        if plan.is_wanted && gradebook.reveal != Reveal::Score {
            let revealed = gradebook.reveal.tests(&entry.judgement);
            let open = revealed.filter(|(test, shows_data)| *shows_data && is_shown_whole(test));
            let of_test = smallest_failed(open.map(|(test, _)| test));
            let example = own
                .clone()
                .or_else(|| Some(Example::of_test(of_test?, problem)));
            shown.extend(example.map(|example| (id, example)));
        }
        let (test, example) = match (own, smallest_failed(entry.judgement.tests.iter())) {
            (Some(example), _) => (None, example),
            (None, Some(test)) => (Some(test.name.clone()), Example::of_test(test, problem)),
            (None, None) => continue,
        };
        let sign = (
            example.input.clone(),
            example.verdict,
            example.symptom.clone(),
        );
        let group = groups
            .entry((id.problem, test.clone(), sign))
            .or_insert(Mistake {
                problem: id.problem,
                test,
                example,
                students: Vec::new(),
            });
        group.students.push(id.student);
    }
    let mut groups: Vec<Mistake> = groups.into_values().collect();
    groups.sort_by_key(|group| (Reverse(group.students.len()), group.example.input.len()));
    Ok(Mistakes { groups, shown })
}

/// A mark with some trouble may rest on an earlier program, or on the wrong file.
fn failed_a_test(mark: &Mark) -> bool {
    let is_failure = |verdict| {
        !matches!(
            verdict,
            Verdict::Accepted | Verdict::CompileError | Verdict::JudgeError
        )
    };
    mark.trouble.is_none() && mark.verdict.is_some_and(is_failure)
}

fn is_shown_whole(test: &TestResult) -> bool {
    test.failure.as_ref().is_some_and(|it| !it.input.cut)
}

fn smallest_failed<'a>(tests: impl Iterator<Item = &'a TestResult>) -> Option<&'a TestResult> {
    let failed = tests.filter(|test| !test.verdict.is_accepted());
    failed.min_by_key(|test| test.failure.as_ref().map_or(u64::MAX, |it| it.input.bytes))
}
