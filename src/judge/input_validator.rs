//! Runs a package's input validator on one input.

use std::fs::{self, File};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::build::build_jury;
use super::context::Context;
use super::excerpts::excerpt;
use super::runner::Runner;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::Limits;
use crate::base::threads::lock;
use crate::base::{files, text};
use crate::language::Program;
use crate::problem::{Problem, Validator, ValidatorKind, WorkingFolder};
use crate::sandbox::{Ending, Sandbox};
use crate::spec::checktestdata::Script;

/// A validator that is ready to run, on any number of threads.
pub struct InputValidator {
    validator: Validator,
    limits: Limits,
    working_folder: Option<Arc<WorkingFolder>>,
    built: Built,
}

enum Built {
    /// With the runners that no thread is using.
    Program(Program, Mutex<Vec<Runner>>),
    Script(Script),
}

impl InputValidator {
    pub fn build(cx: &Context, problem: &Problem, validator: &Validator) -> Result<Self> {
        let built = match validator.kind {
            ValidatorKind::Viva => return Err(Diagnostic::input("cairn can't run VIVA scripts")),
            ValidatorKind::Checktestdata => {
                let own = &validator.program.path;
                let inside = files::list(own)?
                    .into_iter()
                    .find(|it| it.extension() == "ctd");
                let path = inside.as_ref().map_or(own, |entry| &entry.path);
                Built::Script(Script::load(path, &problem.constants)?)
            }
            _ => Built::Program(
                build_jury(cx, problem, &validator.program)?,
                Mutex::default(),
            ),
        };
        Ok(Self {
            validator: validator.clone(),
            limits: problem.jury_limits,
            working_folder: problem.working_folder.clone(),
            built,
        })
    }

    pub fn name(&self) -> &str {
        &self.validator.name
    }

    /// Why it refuses `input`, if it does. A script takes no arguments.
    pub fn refusal(&self, cx: &Context, input: &Path, args: &[String]) -> Result<Option<String>> {
        match &self.built {
            Built::Script(script) => {
                let input = fs::read(input).or_input("read", input)?;
                Ok(script.refusal(&input, self.limits.wall()))
            }
            Built::Program(program, idle) => {
                let spare = lock(idle).pop();
                let start =
                    || Runner::in_folder(cx, program, self.limits, self.working_folder.clone());
                let mut runner = spare.map_or_else(start, Ok)?;
                let refusal = program_refusal(&mut runner, &self.validator, input, args)?;
                lock(idle).push(runner);
                Ok(refusal)
            }
        }
    }
}

fn program_refusal(
    runner: &mut Runner,
    validator: &Validator,
    input: &Path,
    args: &[String],
) -> Result<Option<String>> {
    let valid = if matches!(validator.kind, ValidatorKind::Testlib | ValidatorKind::Cms) {
        0
    } else {
        42
    };
    let named_input = runner.place_of(ValidatorKind::CMS_INPUT);
    let run = runner.run_with(Some(input), args, &|sandbox| {
        if validator.kind == ValidatorKind::Cms {
            return sandbox.put(
                &named_input,
                &mut File::open(input).or_input("read", input)?,
            );
        }
        fill_working_folder(sandbox, &validator.program.path, input)
    })?;
    if run.ending == Ending::Exited(valid) {
        return Ok(None);
    }
    let said = [run.stderr_tail(), excerpt(runner.output())?.text];
    let said = said
        .iter()
        .find_map(|said| said.lines().rfind(|line| !line.trim().is_empty()));
    Ok(Some(match (run.ending, said, run.fault) {
        (Ending::Exited(_), Some(said), Some(_)) => text::shorten(said.trim(), 160),
        (_, _, Some((_, cause))) => cause,
        (_, _, None) => "exit code 0, where a valid input needs 42".into(),
    }))
}

/// Gives a validator its own files and those of the test, as the format promises.
fn fill_working_folder(sandbox: &mut Sandbox, program: &Path, input: &Path) -> Result<()> {
    if program.is_dir() {
        sandbox.put_tree("", program)?;
    } else {
        let mut file = File::open(program).or_input("read", program)?;
        sandbox.put(&files::name_of(program), &mut file)?;
    }
    let extras = input.with_extension("files");
    if extras.is_dir() {
        sandbox.put_tree("", &extras)?;
    }
    Ok(())
}
