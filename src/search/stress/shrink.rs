//! Makes a failing input smaller while it stays valid and fails in the same way.

use std::time::{Duration, Instant};

use super::Counterexample;
use super::input_tester::{self, Comparison, InputTester, Programs};
use crate::base::diagnostic::Result;
use crate::base::model::{Judgement, MIB, TestResult, Verdict};
use crate::judge::{self, Context};
use crate::language::{Build, Source};
use crate::problem::Problem;
use crate::search::validity;
use crate::spec::{CandidateResult, Spec};

/// A smaller input is readable as it is; a larger one takes too long to try again and again.
const WORTH_SHRINKING: std::ops::RangeInclusive<u64> = 25..=16 * MIB;
/// Most timeouts on small inputs are endless loops, which show as well in this time.
const SHORT_LIMIT_MS: u64 = 250;

/// Shrinks the input of a judgement's first failure, if the problem has a spec
/// and the failure is of a kind that small inputs can show.
pub fn shrink_failure(
    cx: &Context,
    problem: &Problem,
    source: &Source,
    judgement: &Judgement,
    budget: Duration,
) -> Result<Option<Counterexample>> {
    let failed = judgement
        .first_failure()
        .filter(|test| matches!(test.verdict, Verdict::WrongAnswer | Verdict::RuntimeError));
    let test = failed.and_then(|failed| problem.tests.iter().find(|test| test.name == failed.name));
    let (Some(spec), Some(test)) = (&problem.spec, test) else {
        return Ok(None);
    };
    if !test
        .input
        .metadata()
        .is_ok_and(|file| WORTH_SHRINKING.contains(&file.len()))
    {
        return Ok(None);
    }
    let Build::Built(solution) = judge::build(cx, problem, source, judgement.sanitized)? else {
        return Ok(None);
    };
    let reference = Programs::need_answers(problem)
        .then(|| judge::build_reference(cx, problem))
        .transpose()?;
    let programs = Programs {
        checker_args: test.checker_args.clone(),
        ..Programs::new(problem, &solution, reference.as_ref())
    };
    let input = input_tester::read(&test.input, u64::MAX)?;
    let Comparison::Failed(found) = InputTester::new(cx, &programs)?.compare(&input)? else {
        return Ok(None);
    };
    let spec = validity::restrict(cx, problem, Spec::load(spec)?, reference.as_ref())?;
    let found = shrink(cx, &programs, &spec, *found, budget)?;
    Ok((found.input.len() < input.len()).then_some(found))
}

pub fn shrink(
    cx: &Context,
    programs: &Programs,
    spec: &Spec,
    found: Counterexample,
    budget: Duration,
) -> Result<Counterexample> {
    shrink_among(cx, programs, spec, found, budget, &|_| true)
}

/// Shrinks only to inputs that `allows` takes.
pub fn shrink_among(
    cx: &Context,
    programs: &Programs,
    spec: &Spec,
    found: Counterexample,
    budget: Duration,
    allows: &dyn Fn(&[u8]) -> bool,
) -> Result<Counterexample> {
    let Ok(start) = spec.read(&found.input) else {
        return Ok(found);
    };
    cx.stage("shrinking", 0);
    let deadline = Instant::now() + budget;
    let limit_ms = programs.problem.limits.cpu_ms;
    let shortened = found.result.verdict == Verdict::TimeLimit && limit_ms > SHORT_LIMIT_MS;
    let mut tester = InputTester::new(cx, programs)?;
    if shortened {
        tester.test_runner.set_time_limit(SHORT_LIMIT_MS);
    }
    let (mut steps, mut out_of_time) = (Vec::new(), false);
    spec.shrink(start, &mut |candidate| {
        out_of_time |= Instant::now() > deadline;
        if out_of_time {
            return CandidateResult::Stop;
        }
        let input = candidate.to_bytes();
        if !allows(&input) {
            return CandidateResult::Passes;
        }
        let Some(smaller) = fails_alike(&mut tester, &input, &found.result) else {
            return CandidateResult::Passes;
        };
        if !shortened {
            steps.clear();
        }
        steps.push(smaller);
        CandidateResult::Fails
    });
    let best = if shortened {
        tester.test_runner.set_time_limit(limit_ms);
        last_confirmed(&mut tester, &steps, &found.result)
    } else {
        steps.pop()
    };
    Ok(Counterexample {
        original_bytes: found.original_bytes,
        out_of_time,
        ..best.unwrap_or(found)
    })
}

/// Of steps that timed out under a short limit, the last that does under the real one.
/// Later steps are quicker, so it bisects, after trying the very last.
fn last_confirmed(
    tester: &mut InputTester,
    steps: &[Counterexample],
    original: &TestResult,
) -> Option<Counterexample> {
    let mut best = None;
    let mut open = steps;
    let mut probe = open.len().saturating_sub(1);
    while let Some(step) = open.get(probe) {
        match fails_alike(tester, &step.input, original) {
            Some(confirmed) => {
                best = Some(confirmed);
                open = &open[probe + 1..];
            }
            None => open = &open[..probe],
        }
        probe = open.len() / 2;
    }
    best
}

/// An input on which the reference or the checker fails shows nothing about the solution.
fn fails_alike(
    tester: &mut InputTester,
    input: &[u8],
    original: &TestResult,
) -> Option<Counterexample> {
    let Ok(Comparison::Failed(found)) = tester.compare(input) else {
        return None;
    };
    let alike = match original.verdict {
        verdict if verdict != found.result.verdict => false,
        Verdict::RuntimeError => original.crash == found.result.crash,
        // A timeout on the very edge would not replay.
        Verdict::TimeLimit => !found.result.near_limit,
        _ => true,
    };
    alike.then_some(*found)
}
