//! Turns submissions and the jury's programs into programs that can run.

use std::fmt::Display;

use super::{Context, course_rules, output_only};
use crate::base::diagnostic::{Diagnostic, Fault, IoContext, Result};
use crate::base::model::{Judgement, Verdict};
use crate::language::JuryProgram;
use crate::language::function_style::{Callee, Outline, Signature};
use crate::language::syntax::Syntax;
use crate::language::{Build, BuildOptions, Program, Source, memory_check, python_calls};
use crate::problem::{self, Problem};

/// Builds a solution, with the problem's included files and function-style wrapper, and a course's flags.
pub fn build(cx: &Context, problem: &Problem, source: &Source, sanitize: bool) -> Result<Build> {
    if source.is_outputs() {
        return output_only::build(cx, problem, source).map(Build::Built);
    }
    if let Some(message) = lacks_grader(cx, problem, source)? {
        return Ok(Build::Failed(message));
    }
    let flags = &flags_for(cx, problem, source)[..];
    let (source, signature) = assemble(cx, problem, source)?;
    let options = BuildOptions {
        limits: problem.compile_limits,
        sanitize,
    };
    let build_with = |flags| {
        build_watched(cx, || {
            cx.toolchain.build_with_flags(&source, &options, flags)
        })
    };
    let build = build_with(flags)?;
    if let Build::Failed(message) = &build
        && signature.is_some()
        && !flags.is_empty()
        && blames_driver(message)
        && matches!(build_with(&[])?, Build::Built(_))
    {
        return Err(Diagnostic::judge(
            "cairn's function-style driver does not build with the assignment's flags",
        )
        .cause(message)
        .fix("leave out the flag that the message names"));
    }
    Ok(build)
}

fn flags_for(cx: &Context, problem: &Problem, source: &Source) -> Vec<String> {
    let mut flags = course_rules::flags_for(cx, problem, source).to_vec();
    if matches!(source.syntax(), Syntax::C | Syntax::Cpp) {
        let defines = &problem.build_rules.defines;
        flags.extend(defines.iter().map(|name| format!("-D{name}")));
    }
    flags
}

/// Says so if the problem needs a grader, and has none in the source's language.
fn lacks_grader(cx: &Context, problem: &Problem, source: &Source) -> Result<Option<String>> {
    let language = cx.toolchain.language(source.language())?;
    let needs_one = problem.build_rules.needs_grader && !source.is_command();
    Ok(
        (needs_one && language.folder_among(&problem.includes).is_none()).then(|| {
            let codes = Vec::from_iter(problem.includes.keys().map(String::as_str));
            format!(
                "the task has no grader for {}, only for {}",
                language.name,
                codes.join(", ")
            )
        }),
    )
}

/// Whether a compiler's first error is in a file that cairn added.
fn blames_driver(message: &str) -> bool {
    let first = message.lines().find(|line| line.contains(": error"));
    first.is_some_and(|line| {
        line.to_ascii_lowercase()
            .trim_start_matches("./")
            .starts_with("cairn_")
    })
}

/// Builds a C or C++ solution, which is known to compile, to show its memory errors and leaks.
pub(super) fn build_with_memory_check(
    cx: &Context,
    problem: &Problem,
    source: &Source,
) -> Result<Program> {
    let flags = memory_check::flags(&flags_for(cx, problem, source));
    let (mut source, _) = assemble(cx, problem, source)?;
    memory_check::attach(&mut source);
    let options = BuildOptions {
        limits: problem.compile_limits,
        sanitize: false,
    };
    match build_watched(cx, || {
        cx.toolchain.build_with_flags(&source, &options, &flags)
    })? {
        Build::Built(program) => Ok(program),
        Build::Failed(message) => Err(Diagnostic::judge(
            "the program does not build with the memory check",
        )
        .cause(message)
        .fix("install the compiler's AddressSanitizer (libasan); it needs Linux")),
    }
}

/// A first build of crates can take minutes, so the user is told of it.
pub fn announce_build(cx: &Context, source: &Source) {
    if cx.toolchain.needs_cargo(source) {
        cx.stage("compiling, after Cargo has built any new crates", 0);
    } else {
        cx.stage("compiling", 0);
    }
}

fn build_watched(cx: &Context, build: impl FnOnce() -> Result<Build>) -> Result<Build> {
    let build = cx.run_lock.among_others(build).0?;
    if let (Some(watch), Build::Built(program)) = (&cx.cache_watch, &build) {
        watch.add_program(program.folder());
    }
    Ok(build)
}

/// Fails if the language can't run any program under the settings that gave these results.
pub(super) fn check_runtime(cx: &Context, source: &Source, judgement: &Judgement) -> Result<()> {
    if source.is_outputs() {
        return Ok(());
    }
    let has = |verdict: &Verdict| judgement.tests.iter().any(|test| test.verdict == *verdict);
    // A test that passed shows that the runtime starts, unless it has broken since.
    let doubtful: &[Verdict] = if has(&Verdict::Accepted) {
        &[Verdict::RuntimeError]
    } else {
        &[
            Verdict::RuntimeError,
            Verdict::TimeLimit,
            Verdict::MemoryLimit,
            Verdict::OutputLimit,
            Verdict::WrongAnswer,
        ]
    };
    let Some(verdict) = doubtful.iter().copied().find(has) else {
        return Ok(());
    };
    let (language, sanitized) = (&judgement.language, judgement.sanitized);
    let check = || {
        cx.toolchain
            .check_runtime(language, judgement.limits, sanitized, verdict)
    };
    cx.run_lock.among_others(check).0
}

/// The source as it is compiled, and what its driver calls if it was wrapped.
fn assemble(cx: &Context, problem: &Problem, source: &Source) -> Result<(Source, Option<Callee>)> {
    let name = problem.build_rules.module_name.as_ref();
    let name = name.filter(|_| source.syntax() == Syntax::Python);
    let renamed = name.map(|name| source.with_main_named(name));
    let source = cx.toolchain.overlay(
        renamed.as_ref().unwrap_or(source),
        &problem.includes,
        &problem.constants,
    )?;
    if let Some(calls) = &problem.rules.calls {
        return Ok((python_calls::wrap(&source, &calls.setup), None));
    }
    let Some(text) = &problem.signature else {
        return Ok((source, None));
    };
    let callee = match Outline::parse(text) {
        Some(outline) => Callee::infer(&outline, &source)?,
        None => Some(Callee::Stated(Signature::parse(text).map_err(|error| {
            error.in_file(problem.root.join("generators/signature"))
        })?)),
    };
    let wrapped = callee.as_ref().and_then(|callee| callee.wrap(&source));
    Ok(match wrapped {
        Some(wrapped) => (wrapped, callee),
        None => (source, None),
    })
}

/// Fails for a function-style source if any test does not hold its arguments.
///
/// Some drivers get by on such a test, so waiting for a failure would treat solutions unequally.
pub(super) fn check_arguments(cx: &Context, problem: &Problem, source: &Source) -> Result<()> {
    if problem.signature.is_none() {
        return Ok(());
    }
    let (_, Some(callee)) = assemble(cx, problem, source)? else {
        return Ok(());
    };
    for test in &problem.tests {
        let input = std::fs::read(&test.input).or_judge("read", &test.input)?;
        callee
            .check_input(&input)
            .map_err(|error| error.in_file(&test.input))?;
    }
    Ok(())
}

/// Reads one of the jury's solutions, with the problem's constants filled in.
pub fn read_jury_source(cx: &Context, problem: &Problem, program: &JuryProgram) -> Result<Source> {
    match output_only::read(cx, problem, &program.path)? {
        Some(outputs) => Ok(outputs),
        None => cx.toolchain.read_jury(program, &problem.constants),
    }
}

/// Builds the first of the problem's references whose language is installed.
pub fn build_reference(cx: &Context, problem: &Problem) -> Result<Program> {
    let Some((first, others)) = problem.references.split_first() else {
        let message = format!("`{}` has no reference solution", problem.id);
        return Err(Diagnostic::input(message)
            .fix("name one with --ref SOURCE, or put one in the package's submissions/accepted/"));
    };
    first_installed(first, others, |reference| {
        let source = read_jury_source(cx, problem, reference)?;
        let built = build(cx, problem, &source, false)?;
        expect_built(built, "the reference", reference.path.display())
    })
}

/// Passes over the programs that lack a compiler, but over no other failure.
fn first_installed<P, T>(first: &P, others: &[P], build: impl Fn(&P) -> Result<T>) -> Result<T> {
    let is_missing = |built: &Result<T>| built.as_ref().is_err_and(|it| it.fault() == Fault::Input);
    let built = build(first);
    if !is_missing(&built) {
        return built;
    }
    let mut attempts = others.iter().map(build);
    attempts.find(|it| !is_missing(it)).unwrap_or(built)
}

/// Builds a checker, interactor, grader, validator or generator.
pub fn build_jury(cx: &Context, problem: &Problem, program: &JuryProgram) -> Result<Program> {
    let build = |program: &JuryProgram| {
        let built = build_watched(cx, || {
            cx.toolchain
                .build_jury(program, &problem.constants, problem.compile_limits)
        });
        expect_built(built?, "the problem's program", program.path.display())
    };
    first_installed(program, &problem::stand_ins(problem, program), build)
}

/// Makes it a judge error that a program of the jury's, such as "the reference", does not compile.
pub fn expect_built(build: Build, role: &str, name: impl Display) -> Result<Program> {
    match build {
        Build::Built(program) => Ok(program),
        Build::Failed(message) => {
            Err(Diagnostic::judge(format!("{role} `{name}` does not compile")).cause(message))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stand_ins_own_failure_outranks_a_missing_compiler() {
        let missing = |name| Err(Diagnostic::input(name));
        let broken = Err(Diagnostic::judge("broken"));
        let first = |all: [Result<u8>; 3]| first_installed(&all[0], &all[1..], Clone::clone);
        assert_eq!(first([missing("a"), broken.clone(), Ok(1)]), broken);
        assert_eq!(first([missing("a"), Ok(1), broken]), Ok(1));
        assert_eq!(first(["a", "b", "c"].map(missing)), missing("a"));
    }
}
