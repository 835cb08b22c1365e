//! Finds the tests on which the class agrees with itself against the reference.
//!
//! A test is disputed if most of the programs that pass all undisputed tests give one and the
//! same wrong output on it. On a test that is merely hard, wrong outputs differ.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::mark::MarkId;
use crate::base::model::{Failure, Judgement, Verdict, Window};
use crate::problem::Problem;

/// One program alone agrees with nobody.
const LEAST_AGREEING: usize = 2;

/// A problem's disputed tests, shown by the one with the smallest input.
pub struct Dispute {
    pub problem: usize,
    /// The names of them all, the smallest first.
    pub tests: Vec<String>,
    /// How many programs pass all other tests.
    pub programs: usize,
    /// The students whose programs agree on the smallest test, one for each program.
    pub agreeing: Vec<usize>,
    /// How one of those failed it.
    pub failure: Failure,
}

/// What one distinct program did, in little memory.
pub struct Outcome {
    pub id: MarkId,
    /// Whether it ran every test.
    is_complete: bool,
    has_timed_out: bool,
    /// By the test's index; `None` where it gave no output to compare.
    failures: BTreeMap<usize, Option<WrongOutput>>,
}

#[derive(Clone, Copy)]
struct WrongOutput {
    /// A hash of the part that is shown.
    shown: u64,
    /// Missing from older judgements, and of no use where numbers may be near.
    whole: Option<u64>,
}

impl Outcome {
    pub fn of(id: MarkId, judgement: &Judgement, problem: &Problem) -> Self {
        let mut failures = BTreeMap::new();
        for result in judgement
            .tests
            .iter()
            .filter(|it| !it.verdict.is_accepted())
        {
            let Some(index) = problem.tests.iter().position(|it| it.name == result.name) else {
                continue;
            };
            let mut flags = problem.tests[index].checker_args.iter();
            let has_tolerance = flags.any(|flag| flag.ends_with("tolerance"));
            let output = (result.failure.as_deref())
                .filter(|_| result.verdict == Verdict::WrongAnswer)
                .and_then(|failure| WrongOutput::of(failure, has_tolerance));
            failures.insert(index, output);
        }
        Self {
            id,
            is_complete: judgement.tests.len() == problem.tests.len(),
            has_timed_out: judgement
                .tests
                .iter()
                .any(|it| it.verdict == Verdict::TimeLimit),
            failures,
        }
    }

    fn fails_only(&self, tests: &BTreeSet<usize>) -> bool {
        self.failures.keys().all(|test| tests.contains(test))
    }
}

impl WrongOutput {
    /// `None` for no output at all, on which unfinished programs agree.
    fn of(failure: &Failure, has_tolerance: bool) -> Option<Self> {
        let shown = shown_output(failure);
        let round = |token: &str| match token.parse::<f64>() {
            Ok(number) if has_tolerance => format!("{number:.3e}"),
            _ => token.to_lowercase(),
        };
        let tokens: Vec<String> = shown.split_whitespace().map(round).collect();
        let place =
            (failure.difference.as_ref()).map(|it| (it.expected.line, it.expected.position));
        (!tokens.is_empty()).then(|| Self {
            shown: hash((place, &tokens)),
            whole: failure
                .output_hash
                .as_ref()
                .filter(|_| !has_tolerance)
                .map(hash),
        })
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// As much of a program's output as a failure keeps.
pub fn shown_output(failure: &Failure) -> String {
    match (&failure.difference, &failure.output) {
        (Some(difference), _) => window_text(&difference.actual),
        (None, Some(output)) => output.text.clone(),
        (None, None) => String::new(),
    }
}

pub fn window_text(window: &Window) -> String {
    format!("{}{}{}", window.before, window.token, window.after)
}

/// The largest group of `programs` with one wrong output on `test`.
pub fn agreeing<'a>(programs: &[&'a Outcome], test: usize) -> Vec<&'a Outcome> {
    let wrong = programs
        .iter()
        .filter_map(|&it| Some((it, (*it.failures.get(&test)?)?)));
    let knows_wholes = wrong.clone().all(|(_, output)| output.whole.is_some());
    let mut groups: HashMap<u64, Vec<&Outcome>> = HashMap::new();
    for (program, output) in wrong {
        let key = output
            .whole
            .filter(|_| knows_wholes)
            .unwrap_or(output.shown);
        groups.entry(key).or_default().push(program);
    }
    let largest = groups
        .into_values()
        .max_by_key(|group| (group.len(), group[0].id));
    largest.unwrap_or_default()
}

/// The tests on which more programs agree than pass the whole problem, as a dispute needs.
fn suspect_tests(outcomes: &[Outcome]) -> BTreeSet<usize> {
    let all: Vec<&Outcome> = outcomes.iter().collect();
    let accepted = outcomes.iter().filter(|it| it.failures.is_empty()).count();
    let mut tests: BTreeSet<usize> = outcomes
        .iter()
        .flat_map(|it| it.failures.keys().copied())
        .collect();
    tests.retain(|&test| agreeing(&all, test).len() >= LEAST_AGREEING.max(accepted + 1));
    tests
}

/// The programs that stopped at a suspect test, of which we must know whether they pass the rest.
///
/// One that ran out of time would take long to tell, and counts as disagreeing.
pub fn unfinished(outcomes: &[Outcome]) -> Vec<MarkId> {
    let suspects = suspect_tests(outcomes);
    let is_open = |it: &&Outcome| {
        !it.is_complete
            && !it.has_timed_out
            && it.failures.keys().any(|test| suspects.contains(test))
    };
    outcomes.iter().filter(is_open).map(|it| it.id).collect()
}

/// The disputed tests, and the programs that pass all the others.
pub fn disputed_tests(outcomes: &[Outcome], test_count: usize) -> (BTreeSet<usize>, Vec<&Outcome>) {
    let mut tests = suspect_tests(outcomes);
    loop {
        let programs: Vec<&Outcome> = outcomes.iter().filter(|it| it.fails_only(&tests)).collect();
        let support = tests
            .iter()
            .map(|&test| (agreeing(&programs, test).len(), test));
        let Some((weakest, test)) = support.min() else {
            return (tests, programs);
        };
        // Passing the other tests says little when they are few, so then the whole class is asked.
        let voters = if tests.len() * 2 > test_count {
            outcomes.len()
        } else {
            programs.len()
        };
        if weakest >= LEAST_AGREEING && weakest * 2 > voters {
            return (tests, programs);
        }
        tests.remove(&test);
    }
}
