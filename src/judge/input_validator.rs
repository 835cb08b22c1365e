//! Runs a package's input validator on one input.

use std::fs::File;
use std::path::Path;

use super::runner::Runner;
use super::test_runner::excerpt;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::{files, text};
use crate::problem::{Validator, ValidatorKind};
use crate::sandbox::{Ending, Sandbox};

/// Why `validator`, which `runner` runs, refuses `input`, if it does.
pub fn validator_refusal(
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
    let run = runner.run_with(Some(input), args, &|sandbox| {
        if validator.kind == ValidatorKind::Cms {
            sandbox.put(
                ValidatorKind::CMS_INPUT,
                &mut File::open(input).or_input("read", input)?,
            )?;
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
