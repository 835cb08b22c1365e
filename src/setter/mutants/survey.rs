//! Judges every mutant of a problem's accepted solutions, and sums up what the tests caught.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::equivalent::{self, Record};
use super::trial::{Caught, Court};
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::model::Event;
use crate::base::threads::map_in_parallel;
use crate::judge::{self, Context};
use crate::language::JuryProgram;
use crate::language::{Build, Program, Source};
use crate::problem::{Package, Problem};
use crate::search::mutation::{self, Grammar, Kind, Mutation};
use crate::testset;

/// A longer solution is mostly library code, and would take hours.
const MAX_MUTANTS: usize = 2000;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Judges on as many uniform random tests, in place of the problem's own.
    pub uniform: bool,
    /// The solutions to mutate; all accepted ones, if empty.
    pub only: Vec<PathBuf>,
}

#[derive(Default, Serialize)]
pub struct Survey {
    /// Killed and survived. Mutants that don't compile, or are recorded as equivalent, are not counted.
    pub total: usize,
    pub killed: usize,
    pub survived: usize,
    pub uniform: bool,
    pub tests: usize,
    pub sources: Vec<Tally>,
    pub survivors: Vec<Mutant>,
    pub equivalent: Vec<Mutant>,
    /// Tests that alone catch some mutant or known-wrong submission.
    pub essential_tests: Vec<String>,
    /// Tests that catch nothing that the others don't.
    pub redundant_tests: Vec<String>,
    /// Known-wrong submissions that pass every test.
    #[serde(skip)]
    pub passing_wrong: Vec<(String, Source, Program)>,
}

/// The mutants of one solution.
#[derive(Default, Serialize)]
pub struct Tally {
    pub source: String,
    pub killed: usize,
    pub survived: usize,
    pub equivalent: usize,
    pub not_compiled: usize,
}

#[derive(Serialize)]
pub struct Mutant {
    pub source: String,
    pub line_number: usize,
    pub kind: Kind,
    pub line: String,
    pub becomes: String,
    /// Why it is equivalent, by the problem's record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    pub built: (Source, Program),
}

/// An accepted solution that can be mutated.
struct Original {
    name: String,
    source: Source,
    grammar: Grammar,
}

/// `package.problem` must be complete, with its time limit settled.
pub fn survey(cx: &Context, package: &Package, options: &Options) -> Result<Survey> {
    let survey = take_stock(cx, package, Some(options))?;
    if survey.sources.is_empty() {
        return Err(only_three_languages(format!(
            "`{}` has no solution to mutate",
            package.problem.id
        )));
    }
    Ok(survey)
}

/// As [`survey`], but content with nothing to mutate. With no `options` it judges only the wrong submissions.
pub fn take_stock(cx: &Context, package: &Package, options: Option<&Options>) -> Result<Survey> {
    let records = equivalent::read(&package.problem)?;
    let uniform = options.is_some_and(|options| options.uniform);
    let yardstick = uniform
        .then(|| testset::with_uniform_tests(cx, &package.problem))
        .transpose()?;
    let problem = yardstick.as_ref().unwrap_or(&package.problem);
    let originals = options.map_or(Ok(Vec::new()), |options| {
        originals(cx, problem, &options.only)
    })?;
    let mut mutations: Vec<(usize, Mutation)> = Vec::new();
    for (index, original) in originals.iter().enumerate() {
        let found = mutation::mutations(original.grammar, original.source.main_text(), MAX_MUTANTS)
            .ok_or_else(|| {
                Diagnostic::input(format!(
                    "`{}` has more than {MAX_MUTANTS} mutants",
                    original.name
                ))
                .fix("choose a shorter solution with `--mutate SOURCE`")
            })?;
        mutations.extend(found.into_iter().map(|mutation| (index, mutation)));
    }

    let court = Court::new(cx, problem);
    let build_and_try = |source: Source, name: &str| -> Result<Option<(Caught, Source, Program)>> {
        let Build::Built(program) = judge::build(cx, problem, &source, false)? else {
            return Ok(None);
        };
        Ok(Some((court.try_program(&program, name)?, source, program)))
    };
    cx.stage("judging mutants", mutations.len());
    let fates = map_in_parallel(cx.jobs, &mutations, |(index, mutation)| {
        let Original { name, source, .. } = &originals[*index];
        let name = format!("a mutant of {name}:{}", mutation.line_number);
        build_and_try(source.with_main_text(mutation.text.clone()), &name)
            .inspect(|_| cx.emit(Event::Step))
    })?;

    let sources = originals.iter().map(|original| Tally {
        source: original.name.clone(),
        ..Tally::default()
    });
    let mut survey = Survey {
        uniform,
        tests: problem.tests.len(),
        sources: sources.collect(),
        ..Survey::default()
    };
    let mut catches = Vec::new();
    for ((index, mutation), fate) in mutations.iter().zip(fates) {
        catches.extend(fate.as_ref().map(|&(caught, ..)| caught));
        survey.count(*index, mutation, fate, &records);
    }
    warn_of_false_records(cx, problem, &records, &originals, &mutations, &survey);

    let wrong: Vec<_> = package
        .submissions
        .iter()
        .filter(|submission| submission.expectation.must_fail())
        .collect();
    cx.stage("judging wrong submissions", wrong.len());
    let fates = map_in_parallel(cx.jobs, &wrong, |submission| {
        let source = judge::read_jury_source(cx, problem, &submission.program);
        let fate = source.and_then(|source| build_and_try(source, &submission.name));
        cx.emit(Event::Step);
        // A language that is missing here is for `verify` to report.
        fate.or_else(|error| {
            if error.fault() == Fault::Input {
                Ok(None)
            } else {
                Err(error)
            }
        })
    })?;
    for (submission, (caught, source, program)) in wrong
        .iter()
        .zip(fates)
        .filter_map(|(name, fate)| Some((name, fate?)))
    {
        catches.push(caught);
        if caught == Caught::Never {
            survey
                .passing_wrong
                .push((submission.name.clone(), source, program));
        }
    }
    survey.sort_tests(problem, &catches);
    Ok(survey)
}

impl Survey {
    fn count(
        &mut self,
        source: usize,
        mutation: &Mutation,
        fate: Option<(Caught, Source, Program)>,
        records: &[Record],
    ) {
        let tally = &mut self.sources[source];
        match fate {
            None => tally.not_compiled += 1,
            Some((Caught::Never, source, program)) => {
                let record = records
                    .iter()
                    .find(|record| record.covers(&tally.source, mutation));
                let (count, list) = match record {
                    Some(_) => (&mut tally.equivalent, &mut self.equivalent),
                    None => (&mut tally.survived, &mut self.survivors),
                };
                *count += 1;
                list.push(Mutant {
                    source: tally.source.clone(),
                    line_number: mutation.line_number,
                    kind: mutation.kind,
                    line: mutation.line.clone(),
                    becomes: mutation.becomes.clone(),
                    reason: record.map(|record| record.reason.clone()),
                    built: (source, program),
                });
            }
            Some(_) => {
                tally.killed += 1;
                self.killed += 1;
            }
        }
        self.survived = self.survivors.len();
        self.total = self.killed + self.survived;
    }

    fn sort_tests(&mut self, problem: &Problem, catches: &[Caught]) {
        for (index, test) in problem.tests.iter().enumerate() {
            if catches.contains(&Caught::Only(index)) {
                self.essential_tests.push(test.name.clone());
            } else if !test.sample {
                self.redundant_tests.push(test.name.clone());
            }
        }
    }
}

/// The solutions to mutate, each known to pass: else every mutant would die for nothing.
fn originals(cx: &Context, problem: &Problem, only: &[PathBuf]) -> Result<Vec<Original>> {
    let named = only.iter().map(|path| {
        // A name as the report gives it will do, which is the only way to name a library problem's.
        let places = [
            path.clone(),
            problem.root.join("submissions").join(path),
            problem.root.join("submissions/accepted").join(path),
        ];
        let path = places
            .iter()
            .find_map(|place| place.canonicalize().ok())
            .unwrap_or_else(|| path.clone());
        let known = problem
            .references
            .iter()
            .find(|reference| reference.path == path)
            .cloned();
        known.unwrap_or(JuryProgram {
            path,
            ..JuryProgram::default()
        })
    });
    let programs: Vec<JuryProgram> = if only.is_empty() {
        problem.references.clone()
    } else {
        named.collect()
    };

    let mut originals = Vec::new();
    cx.stage("judging the originals", programs.len());
    for program in &programs {
        let name = name_of(problem, &program.path);
        match original(cx, problem, program, &name) {
            Ok(Some(original)) => originals.push(original),
            Ok(None) if only.is_empty() => {}
            Ok(None) => return Err(only_three_languages(format!("`{name}` can't be mutated"))),
            Err(error) if only.is_empty() && error.fault() == Fault::Input => {
                cx.warn(&format!("`{name}` is not mutated: {}", error.brief()));
            }
            Err(error) => return Err(error),
        }
        cx.emit(Event::Step);
    }
    Ok(originals)
}

fn only_three_languages(message: String) -> Diagnostic {
    Diagnostic::input(message)
        .cause("mutants are made of accepted solutions in Rust, C++ and Python")
        .fix("put one in submissions/accepted/, or name it with `--mutate SOURCE`")
}

fn original(
    cx: &Context,
    problem: &Problem,
    program: &JuryProgram,
    name: &str,
) -> Result<Option<Original>> {
    let source = judge::read_jury_source(cx, problem, program)?;
    let Some(grammar) = Grammar::of(source.language()) else {
        return Ok(None);
    };
    let judgement = judge::judge(&cx.quiet(), problem, &source, &judge::Options::default())?;
    if !judgement.verdict.is_accepted() {
        return Err(Diagnostic::input(format!(
            "`{name}` gets {} before it is changed",
            judgement.verdict
        )));
    }
    Ok(Some(Original {
        name: name.to_owned(),
        source,
        grammar,
    }))
}

fn name_of(problem: &Problem, path: &Path) -> String {
    let file_name = Path::new(path.file_name().unwrap_or_default());
    path.strip_prefix(problem.root.join("submissions"))
        .unwrap_or(file_name)
        .display()
        .to_string()
}

fn warn_of_false_records(
    cx: &Context,
    problem: &Problem,
    records: &[Record],
    originals: &[Original],
    mutations: &[(usize, Mutation)],
    survey: &Survey,
) {
    let mutated: BTreeSet<&str> = originals
        .iter()
        .map(|original| original.name.as_str())
        .collect();
    for record in records {
        let is_recorded = |mutant: &Mutant| {
            (&mutant.source, &mutant.line, &mutant.becomes)
                == (&record.source, &record.line, &record.becomes)
        };
        let passed_over = !mutated.contains(record.source.as_str())
            && problem
                .root
                .join("submissions")
                .join(&record.source)
                .exists();
        if passed_over || survey.equivalent.iter().any(is_recorded) {
            continue;
        }
        let exists = mutations
            .iter()
            .any(|(index, mutation)| record.covers(&originals[*index].name, mutation));
        cx.warn(&format!(
            "{}: `{}` becoming `{}` in {} is recorded as equivalent, but {}",
            equivalent::path(problem).display(),
            record.line,
            record.becomes,
            record.source,
            if exists {
                "it does not pass the tests"
            } else {
                "there is no such mutant"
            }
        ));
    }
}
