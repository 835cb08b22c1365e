//! Turns submissions and the jury's programs into programs that can run.

use super::{Context, fairness};
use crate::diagnostic::{Diagnostic, Fault, Result};
use crate::harness::{self, Signature};
use crate::package::{JuryProgram, Problem};
use crate::toolchain::{Build, BuildOptions, Program, Source};

/// Builds a solution, with the problem's included files and function-style wrapper.
pub fn build(cx: &Context, problem: &Problem, source: &Source, sanitize: bool) -> Result<Build> {
    let mut source = cx.toolchain.overlay(source, &problem.includes, &problem.constants)?;
    if let Some(signature) = &problem.signature {
        let signature = Signature::parse(signature)
            .map_err(|error| error.in_file(problem.root.join("generators/signature")))?;
        source = harness::wrap(&source, &signature)?.unwrap_or(source);
    }
    let options = BuildOptions { limits: problem.compile_limits, sanitize };
    fairness::among_others(|| cx.toolchain.build(&source, &options)).0
}

/// Reads one of the jury's solutions, with the problem's constants filled in.
pub fn read_jury_source(cx: &Context, problem: &Problem, program: &JuryProgram) -> Result<Source> {
    cx.toolchain.read_jury(program, &problem.constants)
}

/// Builds the first of the problem's references whose language is installed.
pub fn build_reference(cx: &Context, problem: &Problem) -> Result<Program> {
    let mut first_error = None;
    for reference in &problem.references {
        match read_jury_source(cx, problem, reference).and_then(|source| build(cx, problem, &source, false)) {
            Ok(build) => return built(build, "the reference", reference),
            Err(error) if error.fault() == Fault::Input => _ = first_error.get_or_insert(error),
            Err(error) => return Err(error),
        }
    }
    Err(first_error.unwrap_or_else(|| {
        Diagnostic::input(format!("`{}` has no reference solution", problem.id))
            .fix("name one with --ref SOURCE, or put one in the package's submissions/accepted/")
    }))
}

/// Builds a checker, interactor, grader, validator or generator.
pub fn build_jury(cx: &Context, problem: &Problem, program: &JuryProgram) -> Result<Program> {
    let build = || cx.toolchain.build_jury(program, &problem.constants, problem.compile_limits);
    built(fairness::among_others(build).0?, "the problem's program", program)
}

fn built(build: Build, role: &str, program: &JuryProgram) -> Result<Program> {
    match build {
        Build::Built(program) => Ok(program),
        Build::Failed(message) => {
            Err(Diagnostic::judge(format!("{role} `{}` does not compile", program.path.display()))
                .cause(message))
        }
    }
}
