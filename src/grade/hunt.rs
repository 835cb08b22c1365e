//! Hunts the programs that passed, and makes what breaks one of them a test for all.
//!
//! A hunt ends by the clock, so no mark rests on one directly. Marks rest on the kept inputs,
//! which every later run into the same folder judges again, with or without a hunt.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::assignment::{AssignedProblem, Assignment};
use super::gradebook::Gradebook;
use super::hunt_file::{self, HuntFile, StoredFinding, StoredProblem, StoredSurvivor};
use super::mark::MarkId;
use super::marking::Marking;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::base::model::{Event, Verdict};
use crate::base::text;
use crate::base::threads::map_in_parallel;
use crate::judge::{self, Context};
use crate::language::Source;
use crate::problem::{Problem, Test, content_hash};
use crate::search::hunt::{HuntOptions, HuntResult, Hunter};
use crate::search::stress;
use crate::spec::Spec;
use crate::testset;

pub struct Hunts {
    path: PathBuf,
    file: HuntFile,
    /// Each problem as it was without the kept inputs, and the hash of its tests.
    originals: Vec<(Arc<Problem>, String)>,
    /// Whether inputs that show undefined behaviour are tests too.
    sanitize: bool,
}

impl Hunts {
    /// With `afresh`, no program counts as hunted already. The inputs stay.
    pub fn open(out: &Path, assignment: &Assignment, afresh: bool) -> Result<Self> {
        let path = out.join(hunt_file::NAME);
        let mut file = HuntFile::read(&path)?;
        for stored in file.problems.values_mut().filter(|_| afresh) {
            stored.survivors.clear();
        }
        let original = |own: &AssignedProblem| (own.prepared.clone(), own.tests_hash.clone());
        Ok(Self {
            path,
            file,
            originals: assignment.problems.iter().map(original).collect(),
            sanitize: assignment.sanitize,
        })
    }

    /// Marks the class with the kept inputs. Given a `time`, hunts, and marks again if that finds more.
    pub fn mark(
        &mut self,
        marking: &Marking,
        gradebook: &mut Gradebook,
        previous_marks: &Path,
        time: Option<Duration>,
    ) -> Result<()> {
        let cx = marking.cx;
        if time.is_some() {
            gradebook.notices.extend(self.check()?);
        }
        let earlier_notices = gradebook.notices.len();
        let mut added = self.add_tests(cx, &mut gradebook.assignment)?;
        marking.run(gradebook, previous_marks)?;
        if let Some(time) = time
            && self.hunt_class(cx, gradebook, time)?
        {
            added = self.add_tests(cx, &mut gradebook.assignment)?;
            gradebook.notices.truncate(earlier_notices);
            gradebook.marks.clear();
            gradebook.judge_errors = 0;
            marking.run(gradebook, previous_marks)?;
        }
        gradebook.notices.extend(added);
        self.remark_on_undefined_behaviour(gradebook);
        Ok(())
    }

    /// Fails unless some problem can be hunted on, and gives a notice for each that can't.
    fn check(&self) -> Result<Vec<String>> {
        let checks = self.originals.iter().map(|(problem, _)| check(problem));
        let mut errors = Vec::from_iter(checks.filter_map(Result::err));
        if errors.len() == self.originals.len() {
            return Err(errors.remove(0));
        }
        Ok(errors.iter().map(Diagnostic::brief).collect())
    }

    /// Gives each problem the inputs that are kept for it, and says what was added or left out.
    fn add_tests(&self, cx: &Context, assignment: &mut Assignment) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        for (name, stored) in &self.file.problems {
            let inputs = self.inputs_of(stored);
            let mut added = 0;
            let index = assignment.problems.iter().position(|own| own.name == *name);
            if let Some(index) = index
                && let Ok(spec) = check(&self.originals[index].0)
            {
                let mut problem = Problem::clone(&self.originals[index].0);
                for input in &inputs {
                    added += usize::from(testset::add_input(
                        cx,
                        &mut problem,
                        &spec,
                        test_of(cx, input)?,
                    )?);
                }
                if added > 0 {
                    assignment.problems[index].tests_hash = content_hash(&problem)?;
                    assignment.problems[index].prepared = Arc::new(problem);
                }
            }
            let (name, file) = (text::escape_line(name.as_bytes()), hunt_file::NAME);
            if added > 0 {
                let added = text::count(added, "input");
                notices.push(format!(
                    "everybody is also judged on {added} that hunts found for `{name}`; see {file}"
                ));
            }
            if added < inputs.len() {
                let left = text::count(inputs.len() - added, "input");
                notices.push(format!(
                    "{file} has {left} for `{name}` that no problem here takes any more"
                ));
            }
        }
        Ok(notices)
    }

    fn inputs_of<'a>(&self, stored: &'a StoredProblem) -> Vec<&'a str> {
        let findings = stored
            .survivors
            .values()
            .flat_map(|it| &it.undefined_behaviour);
        let undefined = findings
            .filter(|_| self.sanitize)
            .map(|finding| &finding.input);
        let mut seen = HashSet::new();
        let inputs = stored.inputs.iter().chain(undefined).map(String::as_str);
        inputs.filter(|input| seen.insert(*input)).collect()
    }

    /// Hunts each program that passed and has not yet been hunted for so long. Gives whether tests were added.
    fn hunt_class(&mut self, cx: &Context, gradebook: &Gradebook, time: Duration) -> Result<bool> {
        let mut is_changed = false;
        for (index, assigned) in gradebook.assignment.problems.iter().enumerate() {
            if check(&assigned.prepared).is_err() {
                continue;
            }
            let tests = self.originals[index].1.clone();
            let stored = self.file.problems.entry(assigned.name.clone()).or_default();
            let mut due =
                Vec::from_iter(passing_sources(gradebook, index).map(|(_, source)| source));
            let mut seen = HashSet::new();
            due.retain(|source| {
                let is_done =
                    |it: &StoredSurvivor| it.tests == tests && it.hunted_ms >= milliseconds(time);
                !stored.survivors.get(&source.hash()).is_some_and(is_done)
                    && seen.insert(source.hash())
            });
            if !due.is_empty() {
                is_changed |= self.hunt_problem(cx, assigned, &tests, &due, time)?;
            }
        }
        Ok(is_changed)
    }

    fn hunt_problem(
        &mut self,
        cx: &Context,
        assigned: &AssignedProblem,
        tests: &str,
        sources: &[Source],
        time: Duration,
    ) -> Result<bool> {
        cx.stage("hunting", sources.len());
        let quiet = cx.quiet();
        let hunter = Hunter::new(&quiet, &assigned.prepared)?;
        let options = HuntOptions {
            sanitize: true,
            ..HuntOptions::new(assigned.seed.unwrap_or_default(), time)
        };
        // Many programs share a bug, and one input is enough for them all.
        let mut finds = testset::without_tests(&assigned.prepared);
        let (mut is_changed, mut has_warned) = (false, false);
        for wave in sources.chunks(2 * cx.jobs) {
            let share = quiet.with_jobs(cx.jobs / wave.len());
            let results = map_in_parallel(cx.jobs, wave, |source| {
                let hunted =
                    passes(&share, &finds, source)?.then(|| hunter.hunt(&share, source, &options));
                cx.emit(Event::Step);
                hunted.transpose()
            })?;
            let stored = self.file.problems.entry(assigned.name.clone()).or_default();
            for (source, result) in wave.iter().zip(results) {
                let Some(result) = result else { continue };
                if result.jury_failure.is_some() && !std::mem::replace(&mut has_warned, true) {
                    result.warn_of_jury_failure(cx);
                }
                match &result.found {
                    Some(found) if passes(&quiet, &finds, source)? => {
                        let input = String::from_utf8_lossy(&found.input).into_owned();
                        testset::add_test(&quiet, &mut finds, test_of(cx, &input)?)?;
                        stored.inputs.push(input);
                        is_changed = true;
                    }
                    Some(_) => {}
                    None => {
                        is_changed |= self.sanitize && result.undefined.is_some();
                        stored
                            .survivors
                            .insert(source.hash(), survivor(result, tests, time));
                    }
                }
            }
            self.file.write(&self.path)?;
        }
        Ok(is_changed)
    }

    /// Adds a remark to each passing mark whose program has shown undefined behaviour.
    fn remark_on_undefined_behaviour(&self, gradebook: &mut Gradebook) {
        let mut count = 0;
        for index in 0..gradebook.assignment.problems.len() {
            let Some(stored) = self
                .file
                .problems
                .get(&gradebook.assignment.problems[index].name)
            else {
                continue;
            };
            let finding_of = |(id, source): (MarkId, Source)| {
                Some((
                    id,
                    stored
                        .survivors
                        .get(&source.hash())?
                        .undefined_behaviour
                        .as_ref()?,
                ))
            };
            for (id, finding) in
                Vec::from_iter(passing_sources(gradebook, index).filter_map(finding_of))
            {
                let input = text::shorten(&finding.input.trim_end().replace('\n', " ⏎ "), 40);
                let words = format!(
                    "undefined behaviour on the input `{input}`: {}",
                    finding.message
                );
                let remark = &mut gradebook.mark_mut(id).remark;
                let earlier = remark.iter().map(|earlier| format!("{earlier}; "));
                *remark = Some(
                    (earlier.collect::<String>() + &text::escape_line(words.as_bytes())).into(),
                );
                count += 1;
            }
        }
        if count > 0 {
            gradebook.notices.push(format!(
                "{} passed with undefined behaviour, which costs nothing without --sanitize; see the notes",
                text::count(count, "program")
            ));
        }
    }
}

/// Gives the spec of a problem that can be hunted on.
fn check(problem: &Problem) -> Result<Spec> {
    let spec = Spec::load(Hunter::check(problem)?)?;
    if testset::takes_generated_tests(problem, Some(&spec)) {
        return Ok(spec);
    }
    Err(Diagnostic::input(format!(
        "`{}` scores groups that its spec does not describe, so a hunted input would count in none",
        problem.id
    ))
    .fix("describe each group as a subtask in generators/input.spec"))
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis() as u64
}

fn survivor(result: HuntResult, tests: &str, time: Duration) -> StoredSurvivor {
    StoredSurvivor {
        hunted_ms: milliseconds(time),
        tests: tests.into(),
        undefined_behaviour: result.undefined.map(|found| StoredFinding {
            input: String::from_utf8_lossy(&found.input).into_owned(),
            message: found.result.message,
        }),
    }
}

fn test_of(cx: &Context, input: &str) -> Result<Test> {
    Ok(Test {
        name: format!("hunted/{}", &Key::new().with(input).to_string()[..8]),
        input: stress::keep(&cx.cache, input.as_bytes())?,
        ..Test::default()
    })
}

fn passes(cx: &Context, finds: &Problem, source: &Source) -> Result<bool> {
    Ok(finds.tests.is_empty()
        || judge::judge(cx, finds, source, &judge::Options::default())?
            .verdict
            .is_accepted())
}

fn passing_sources(
    gradebook: &Gradebook,
    problem: usize,
) -> impl Iterator<Item = (MarkId, Source)> {
    let marks = gradebook
        .marks()
        .filter(move |(id, mark)| id.problem == problem && mark.verdict == Some(Verdict::Accepted));
    marks.filter_map(|(id, mark)| {
        let student = &gradebook.students[id.student];
        let source = student.program(&mark.files, &gradebook.blobs, &gradebook.toolchain);
        Some((id, source.ok()?))
    })
}
