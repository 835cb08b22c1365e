//! Judges every mutant of a problem's accepted solutions, and sums up what the tests caught.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::equivalent::{self, EquivalentMutant};
use super::json::{Mutant, MutantReport, SourceScore};
use super::killing_tests::{KillSearch, KilledBy};
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::model::Event;
use crate::base::threads::map_in_parallel;
use crate::judge::{self, Context};
use crate::language::{Build, JuryProgram, Source};
use crate::problem::{Package, Problem};
use crate::search::mutation::{self, Grammar, Mutation};
use crate::testset;

/// A longer solution is mostly library code, and would take hours.
const MAX_MUTANTS: usize = 2000;

#[derive(Clone, Debug, Default)]
pub struct MutantOptions {
    /// Judges on as many uniform random tests, in place of the problem's own.
    pub uniform: bool,
    /// The solutions to mutate; all accepted ones, if empty.
    pub only: Vec<PathBuf>,
}

/// An accepted solution that can be mutated.
struct Original {
    name: String,
    source: Source,
    grammar: Grammar,
}

/// A program that passes every test, though it should not.
pub struct Survivor {
    pub name: String,
    /// `None` for one of the package's wrong submissions.
    pub mutant: Option<Mutant>,
    pub source: Source,
}

/// A program that compiled, and the tests that kill it.
struct Judged {
    killed_by: KilledBy,
    source: Source,
}

/// `package.problem` must be complete, with its time limit settled.
pub fn score(cx: &Context, package: &Package, options: &MutantOptions) -> Result<MutantReport> {
    let (report, _) = find_survivors(cx, package, Some(options))?;
    if report.sources.is_empty() {
        return Err(only_three_languages(format!(
            "`{}` has no solution to mutate",
            package.problem.id
        )));
    }
    Ok(report)
}

/// As [`score`], but content with nothing to mutate. With no `options` it judges only the wrong submissions.
pub fn find_survivors(
    cx: &Context,
    package: &Package,
    options: Option<&MutantOptions>,
) -> Result<(MutantReport, Vec<Survivor>)> {
    let records = equivalent::read(&package.problem)?;
    let uniform = options.is_some_and(|options| options.uniform);
    let problem = if uniform {
        &testset::with_uniform_tests(cx, &package.problem)?
    } else {
        &package.problem
    };
    let originals = match options {
        Some(options) => originals(cx, problem, &options.only)?,
        None => Vec::new(),
    };
    let mutations = mutations_of(&originals)?;

    let search = KillSearch::new(cx, problem);
    let build_and_judge = |source: Source, name: &str| -> Result<Option<Judged>> {
        let Build::Built(program) = judge::build(cx, problem, &source, false)? else {
            return Ok(None);
        };
        let killed_by = search.killed_by(&program, name)?;
        Ok(Some(Judged { killed_by, source }))
    };
    cx.stage("judging mutants", mutations.len());
    let judged = map_in_parallel(cx.jobs, &mutations, |(index, mutation)| {
        let Original { name, source, .. } = &originals[*index];
        let name = format!("a mutant of {name}:{}", mutation.line_number);
        let judged = build_and_judge(source.with_main_text(mutation.text.clone()), &name)?;
        cx.emit(Event::Step);
        Ok(judged)
    })?;

    let sources = originals.iter().map(|original| SourceScore {
        source: original.name.clone(),
        ..SourceScore::default()
    });
    let mut report = MutantReport {
        uniform,
        tests: problem.tests.len(),
        sources: sources.collect(),
        ..MutantReport::default()
    };
    let mut kills = Vec::new();
    let mut survivors = Vec::new();
    for ((index, mutation), judged) in mutations.iter().zip(judged) {
        let score = &mut report.sources[*index];
        let Some(Judged { killed_by, source }) = judged else {
            score.not_compiled += 1;
            continue;
        };
        kills.push(killed_by);
        if killed_by != KilledBy::None {
            score.killed += 1;
            report.killed += 1;
            continue;
        }
        let record = records
            .iter()
            .find(|record| record.covers(&score.source, mutation));
        let mutant = Mutant {
            source: score.source.clone(),
            line_number: mutation.line_number,
            kind: mutation.kind,
            line: mutation.line.clone(),
            becomes: mutation.becomes.clone(),
            reason: record.map(|record| record.reason.clone()),
        };
        if record.is_some() {
            score.equivalent += 1;
            report.equivalent.push(mutant);
        } else {
            score.survived += 1;
            report.survivors.push(mutant.clone());
            let name = format!("{}:{}", mutant.source, mutant.line_number);
            survivors.push(Survivor {
                name,
                mutant: Some(mutant),
                source,
            });
        }
    }
    report.survived = report.survivors.len();
    report.total = report.killed + report.survived;
    warn_of_false_records(cx, problem, &records, &originals, &mutations, &report);

    let mut wrong = Vec::from_iter(&package.submissions);
    wrong.retain(|submission| submission.expectation.must_fail());
    cx.stage("judging wrong submissions", wrong.len());
    let judged = map_in_parallel(cx.jobs, &wrong, |submission| {
        let source = judge::read_jury_source(cx, problem, &submission.program);
        let judged = source.and_then(|source| build_and_judge(source, &submission.name));
        cx.emit(Event::Step);
        match judged {
            // A language that is missing here is for `verify` to report.
            Err(error) if error.fault() == Fault::Input => Ok(None),
            judged => judged,
        }
    })?;
    for (submission, judged) in wrong.iter().zip(judged) {
        let Some(Judged { killed_by, source }) = judged else {
            continue;
        };
        kills.push(killed_by);
        if killed_by == KilledBy::None {
            survivors.push(Survivor {
                name: submission.name.clone(),
                mutant: None,
                source,
            });
        }
    }

    for (index, test) in problem.tests.iter().enumerate() {
        if kills.contains(&KilledBy::Only(index)) {
            report.essential_tests.push(test.name.clone());
        } else if !test.sample {
            report.redundant_tests.push(test.name.clone());
        }
    }
    Ok((report, survivors))
}

/// Each mutation, with the index of its original.
fn mutations_of(originals: &[Original]) -> Result<Vec<(usize, Mutation)>> {
    let mut mutations = Vec::new();
    for (
        index,
        Original {
            name,
            source,
            grammar,
        },
    ) in originals.iter().enumerate()
    {
        let Some(found) = mutation::mutations(*grammar, source.main_text(), MAX_MUTANTS)? else {
            return Err(
                Diagnostic::input(format!("`{name}` has more than {MAX_MUTANTS} mutants"))
                    .fix("choose a shorter solution with `--mutate SOURCE`"),
            );
        };
        mutations.extend(found.into_iter().map(|mutation| (index, mutation)));
    }
    Ok(mutations)
}

/// A name as the report gives it will do, which is the only way to name a library problem's solution.
fn named_solution(problem: &Problem, name: &Path) -> JuryProgram {
    let submissions = problem.root.join("submissions");
    let places = [
        name.to_owned(),
        submissions.join(name),
        submissions.join("accepted").join(name),
    ];
    let path = places
        .iter()
        .find_map(|place| place.canonicalize().ok())
        .unwrap_or_else(|| name.to_owned());
    match problem
        .references
        .iter()
        .find(|reference| reference.path == path)
    {
        Some(known) => known.clone(),
        None => JuryProgram {
            path,
            ..JuryProgram::default()
        },
    }
}

/// The solutions to mutate, each known to pass: else every mutant would die for nothing.
fn originals(cx: &Context, problem: &Problem, only: &[PathBuf]) -> Result<Vec<Original>> {
    let programs: Vec<JuryProgram> = if only.is_empty() {
        problem.references.clone()
    } else {
        only.iter()
            .map(|name| named_solution(problem, name))
            .collect()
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
    records: &[EquivalentMutant],
    originals: &[Original],
    mutations: &[(usize, Mutation)],
    report: &MutantReport,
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
        if passed_over || report.equivalent.iter().any(is_recorded) {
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
