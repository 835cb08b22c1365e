//! Finds a small input that a program fails, and that is none of the hidden tests.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::input_tester::{self, Comparison, InputTester, Programs};
use super::{Counterexample, shrink};
use crate::base::diagnostic::Result;
use crate::base::model::{Judgement, MIB, Verdict};
use crate::base::rng::Rng;
use crate::judge::{self, Context};
use crate::language::Program;
use crate::problem::{Problem, Test};
use crate::search::validity;
use crate::spec::{DrawRequest, Size, Spec};

/// Nobody works through a longer input by hand.
const MOST_BYTES: usize = 500;
/// A test that is longer than this has more tokens than any small input, unless it is nearly all spaces.
const LONGEST_SMALL_TEST: u64 = 8 * MOST_BYTES as u64;
/// A longer test takes too long to shrink.
const LONGEST_SHRUNK_TEST: u64 = 4 * MIB;
const DRAWS: u64 = 32;
const NEIGHBOURS: usize = 16;
const LARGEST_DRAW: u64 = 8;
/// For trying inputs, and again for shrinking one.
const STEP_TIME: Duration = Duration::from_secs(3);

/// What the searches on one problem share.
pub struct SmallFailures {
    spec: Spec,
    reference: Option<Program>,
    /// The small hidden tests, as [`tokens`].
    hidden: HashSet<Vec<u8>>,
    /// Small inputs that owe nothing to the tests, the shortest first.
    draws: Vec<Vec<u8>>,
}

impl SmallFailures {
    /// Whether a problem can tell valid inputs, and judge new ones.
    pub fn suits(problem: &Problem) -> bool {
        let has_answers = !problem.references.is_empty() || !Programs::need_answers(problem);
        problem.spec.is_some() && has_answers
    }

    /// `None` unless it [suits](Self::suits) the problem.
    pub fn new(cx: &Context, problem: &Problem) -> Result<Option<Self>> {
        let Some(spec) = problem.spec.as_ref().filter(|_| Self::suits(problem)) else {
            return Ok(None);
        };
        let reference = Programs::need_answers(problem)
            .then(|| judge::build_reference(cx, problem))
            .transpose()?;
        let mut hidden = HashSet::new();
        for test in &problem.tests {
            if !test.sample && size_of(test) <= LONGEST_SMALL_TEST {
                hidden.insert(tokens(&input_tester::read(&test.input, u64::MAX)?));
            }
        }
        let mut search = Self {
            spec: validity::restrict(cx, problem, Spec::load(spec)?, reference.as_ref())?,
            reference,
            hidden,
            draws: Vec::new(),
        };
        search.draws = search.draw();
        Ok(Some(search))
    }

    fn draw(&self) -> Vec<Vec<u8>> {
        let shapes = self.spec.shapes();
        let mut rng = Rng::new(0, "small failures");
        let mut draws = Vec::new();
        for number in 0..DRAWS {
            let request = DrawRequest {
                subtask: None,
                size: Size::About(1 + number * LARGEST_DRAW / DRAWS),
                shape: shapes[rng.index(shapes.len())],
                max_value: (number % 2 == 0).then_some(9),
            };
            let drawn = self.spec.draw_cheaply(&request, &mut rng);
            draws.extend(drawn.map(|instance| instance.to_bytes()));
        }
        draws.retain(|input| self.may_show(input));
        draws.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        draws.dedup();
        draws
    }

    fn is_hidden(&self, input: &[u8]) -> bool {
        input.len() as u64 <= LONGEST_SMALL_TEST && self.hidden.contains(&tokens(input))
    }

    fn may_show(&self, input: &[u8]) -> bool {
        input.len() <= MOST_BYTES && !self.is_hidden(input)
    }

    /// The first of `inputs` that the program fails beyond doubt.
    pub fn first_among(
        &self,
        cx: &Context,
        problem: &Problem,
        solution: &Program,
        inputs: &[Vec<u8>],
    ) -> Result<Option<Counterexample>> {
        let deadline = Instant::now() + STEP_TIME;
        let programs = Programs::new(problem, solution, self.reference.as_ref());
        let mut tester = InputTester::new(cx, &programs)?;
        for input in inputs.iter().take_while(|_| Instant::now() < deadline) {
            if let Comparison::Failed(found) = tester.compare(input)?
                && !found.result.near_limit
            {
                return Ok(Some(*found));
            }
        }
        Ok(None)
    }

    /// Shrinks the smallest test that the program failed, or else another input that it fails.
    pub fn find(
        &self,
        cx: &Context,
        problem: &Problem,
        solution: &Program,
        judgement: &Judgement,
    ) -> Result<Option<Counterexample>> {
        let programs = Programs::new(problem, solution, self.reference.as_ref());
        let shrunk_from = |inputs: &[Vec<u8>]| -> Result<Option<Counterexample>> {
            let Some(found) = self.first_among(cx, problem, solution, inputs)? else {
                return Ok(None);
            };
            let allows = |input: &[u8]| !self.is_hidden(input);
            shrink::shrink_among(cx, &programs, &self.spec, found, STEP_TIME, &allows).map(Some)
        };
        let mut others = self.draws.clone();
        if let Some(test) = smallest_failed_test(problem, judgement)
            && let Some(found) = shrunk_from(&[input_tester::read(&test.input, u64::MAX)?])?
        {
            if self.may_show(&found.input) && (test.sample || !is_barely_shrunk(&found)) {
                return Ok(Some(found));
            }
            if !found.out_of_time {
                others.extend(self.neighbours(&found.input));
            }
        }
        Ok(shrunk_from(&others)?.filter(|found| self.may_show(&found.input)))
    }

    /// A hidden test that can't be made smaller may still have an input beside it that fails too.
    fn neighbours(&self, input: &[u8]) -> Vec<Vec<u8>> {
        let Ok(instance) = self.spec.read(input) else {
            return Vec::new();
        };
        let mut rng = Rng::new(0, "neighbours");
        let near = (0..NEIGHBOURS).filter_map(|_| self.spec.neighbour(&instance, None, &mut rng));
        let inputs = near.map(|instance| instance.to_bytes());
        inputs.filter(|input| self.may_show(input)).collect()
    }
}

/// Shrinking that is cut short may leave most of a hidden test.
fn is_barely_shrunk(found: &Counterexample) -> bool {
    found.out_of_time && found.input.len() as u64 * 2 > found.original_bytes
}

/// A program that is merely slow fails no small input, so only wrong answers and crashes count.
fn smallest_failed_test<'a>(problem: &'a Problem, judgement: &Judgement) -> Option<&'a Test> {
    let failed = (judgement.tests.iter())
        .filter(|result| matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError));
    let names: HashSet<&str> = failed.map(|result| &*result.name).collect();
    let tests = problem.tests.iter().filter(|it| names.contains(&*it.name));
    let smallest = tests.min_by_key(|test| size_of(test));
    smallest.filter(|test| size_of(test) <= LONGEST_SHRUNK_TEST)
}

fn size_of(test: &Test) -> u64 {
    test.input.metadata().map_or(u64::MAX, |file| file.len())
}

/// An input with one space between its tokens.
fn tokens(input: &[u8]) -> Vec<u8> {
    let tokens = input.split(u8::is_ascii_whitespace);
    Vec::from_iter(tokens.filter(|token| !token.is_empty())).join(&b' ')
}
