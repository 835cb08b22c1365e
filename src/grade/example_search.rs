//! Gives each failing program of a class a small failing input.
//!
//! A program first gets the inputs that were found for others. That spares most of the
//! shrinking, and gives one mistake one input, by which the class is then grouped.
//! A problem with no spec or no reference has only its samples to offer.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::example::Example;
use super::example_file::{self, Examples};
use super::gradebook::Gradebook;
use super::mark::MarkId;
use super::marking::Marking;
use crate::base::diagnostic::Result;
use crate::base::model::{Event, Verdict};
use crate::base::threads::map_in_parallel;
use crate::judge::{self, Context, TestRunner};
use crate::language::Build;
use crate::problem::Test;
use crate::search::stress::SmallFailures;

/// How many programs are searched before the inputs found are shared. It is fixed, so that `--jobs` changes nothing.
const WAVE: usize = 4;
/// How many of the inputs found a program is tried on: those that most programs fail.
const SHARED_INPUTS: usize = 24;

/// How many samples a program is tried on, where no input can be shrunk.
const MOST_SAMPLES: usize = 8;

/// A distinct failing program, by one of its marks.
struct Failing {
    key: String,
    id: MarkId,
}

/// The example of each of these marks for which one is found. `state` lasts from run to run.
pub fn find(
    marking: &Marking,
    gradebook: &Gradebook,
    marks: &[MarkId],
    state: &Path,
) -> Result<HashMap<MarkId, Example>> {
    let path = state.join(example_file::NAME);
    let mut known = example_file::read(&path)?;
    let mut failing = Vec::new();
    for &id in marks {
        let problem = &gradebook.assignment.problems[id.problem].prepared;
        if (SmallFailures::suits(problem) || problem.tests.iter().any(|test| test.sample))
            && let Some(entry) = gradebook.log_entry(gradebook.mark(id))
        {
            let key = example_file::key(&entry);
            failing.push(Failing { key, id });
        }
    }
    let keys: HashSet<&String> = failing.iter().map(|it| &it.key).collect();
    known.retain(|key, _| keys.contains(key));

    for (index, problem) in gradebook.assignment.problems.iter().enumerate() {
        let mut seen = HashSet::new();
        let own = failing.iter().filter(|it| it.id.problem == index);
        let programs: Vec<&Failing> = own.filter(|it| seen.insert(&it.key)).collect();
        if programs.iter().all(|it| known.contains_key(&it.key)) {
            continue;
        }
        let searched = search_problem(marking, gradebook, &programs, &mut known);
        example_file::write(&path, &known)?;
        // No mark depends on it, so the marks are still written.
        if let Err(error) = searched {
            let (name, cause) = (&problem.name, error.brief());
            let words = format!("some feedback on `{name}` has no small failing input: {cause}");
            marking.cx.warn(&words);
        }
    }
    let example = |it: &Failing| Some((it.id, known.get(&it.key)?.clone()?));
    Ok(failing.iter().filter_map(example).collect())
}

/// Adds to `known` each of one problem's programs that it lacks. One program's trouble stops no other.
fn search_problem(
    marking: &Marking,
    gradebook: &Gradebook,
    programs: &[&Failing],
    known: &mut Examples,
) -> Result<()> {
    let mut due = programs.to_vec();
    due.retain(|it| !known.contains_key(&it.key));
    marking.cx.stage("finding small failing inputs", due.len());
    let cx = marking.cx.quiet();
    let problem = &gradebook.assignment.problems[programs[0].id.problem].prepared;
    let Some(small) = SmallFailures::new(&cx, problem)? else {
        let try_samples = |it: &&Failing| failed_sample(&cx, marking, gradebook, it.id);
        let examples = map_in_parallel(cx.jobs, &due, try_samples)?;
        known.extend(due.iter().map(|it| it.key.clone()).zip(examples));
        return Ok(());
    };
    let searcher = Searcher {
        cx: &cx,
        marking,
        gradebook,
        small,
    };

    let mut outcome = Ok(());
    let mut tried: HashMap<&str, Vec<Vec<u8>>> = HashMap::new();
    for wave in due.chunks(WAVE) {
        let shared = shared_inputs(programs, known);
        let results = map_in_parallel(cx.jobs, wave, |program| {
            let found = searcher.search(program.id, &shared, true);
            marking.cx.emit(Event::Step);
            Ok(found)
        })?;
        for (program, result) in wave.iter().zip(results) {
            match result {
                Ok(example) => _ = known.insert(program.key.clone(), example),
                Err(error) => outcome = outcome.and(Err(error)),
            }
            tried.insert(&program.key, shared.clone());
        }
    }

    // An input that was found later may be smaller than a program's own.
    let shared = shared_inputs(programs, known);
    let better = map_in_parallel(cx.jobs, &due, |program| {
        let own = known.get(&program.key).and_then(Option::as_ref);
        let mut untried = shared.clone();
        untried.retain(|input| {
            own.is_none_or(|own| order(input) < order(own.input.as_bytes()))
                && !tried[&*program.key].contains(input)
        });
        Ok(searcher.search(program.id, &untried, false).ok().flatten())
    })?;
    for (program, example) in due.iter().zip(better) {
        if example.is_some() {
            known.insert(program.key.clone(), example);
        }
    }
    outcome
}

/// The smallest sample that a program fails. Its judgement may have stopped before the samples.
fn failed_sample(
    cx: &Context,
    marking: &Marking,
    gradebook: &Gradebook,
    id: MarkId,
) -> Result<Option<Example>> {
    let job = marking.job(gradebook, id)?;
    let entry = gradebook.log_entry(gradebook.mark(id));
    let judged = entry.map_or_else(Vec::new, |entry| entry.judgement.tests);
    let size = |test: &&Test| test.input.metadata().map_or(u64::MAX, |file| file.len());
    let mut samples = Vec::from_iter(job.problem.tests.iter().filter(|test| test.sample));
    samples.sort_by_key(size);
    for sample in samples.into_iter().take(MOST_SAMPLES) {
        let result = match judged.iter().find(|result| result.name == sample.name) {
            Some(result) => result.clone(),
            None => match judge::build(cx, &job.problem, &job.source, job.options.sanitize)? {
                Build::Built(program) => {
                    TestRunner::new(cx, &job.problem, &program)?.run(sample)?
                }
                _ => break,
            },
        };
        if !matches!(result.verdict, Verdict::Accepted | Verdict::JudgeError) {
            return Ok(Some(Example::of_test(&result, &job.problem)));
        }
    }
    Ok(None)
}

/// The smallest first.
fn shared_inputs(programs: &[&Failing], known: &Examples) -> Vec<Vec<u8>> {
    let mut counts: HashMap<&[u8], usize> = HashMap::new();
    for example in programs
        .iter()
        .filter_map(|it| known.get(&it.key)?.as_ref())
    {
        *counts.entry(example.input.as_bytes()).or_default() += 1;
    }
    let mut inputs: Vec<&[u8]> = counts.keys().copied().collect();
    inputs.sort_by_key(|&input| (std::cmp::Reverse(counts[input]), order(input)));
    inputs.truncate(SHARED_INPUTS);
    inputs.sort_by_key(|&input| order(input));
    inputs.into_iter().map(<[u8]>::to_vec).collect()
}

fn order(input: &[u8]) -> (usize, &[u8]) {
    (input.len(), input)
}

struct Searcher<'a> {
    cx: &'a Context,
    marking: &'a Marking<'a>,
    gradebook: &'a Gradebook,
    small: SmallFailures,
}

impl Searcher<'_> {
    /// Tries a mark's program on `inputs`, and with `looks_further` goes on to look for an input of its own.
    fn search(
        &self,
        id: MarkId,
        inputs: &[Vec<u8>],
        looks_further: bool,
    ) -> Result<Option<Example>> {
        if inputs.is_empty() && !looks_further {
            return Ok(None);
        }
        let job = self.marking.job(self.gradebook, id)?;
        let built = judge::build(self.cx, &job.problem, &job.source, job.options.sanitize)?;
        let Build::Built(solution) = built else {
            return Ok(None);
        };
        let mut found = (self.small).first_among(self.cx, &job.problem, &solution, inputs)?;
        if found.is_none()
            && looks_further
            && let Some(entry) = self.gradebook.log_entry(self.gradebook.mark(id))
        {
            found = (self.small).find(self.cx, &job.problem, &solution, &entry.judgement)?;
        }
        Ok(found.as_ref().map(Example::of_find))
    }
}
