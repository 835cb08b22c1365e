//! Writes the problem's own programs so that they run without cairn.
//!
//! The spec becomes a stand-alone validator, and a testlib program gets scripts
//! that make it speak the ICPC convention.

use super::context::Export;
use crate::base::diagnostic::Result;
use crate::base::files;
use crate::base::text::shell_quote;
use crate::language::JuryProgram;
use crate::problem::{Checker, Protocol, SPEC_VALIDATOR, Validator, ValidatorKind};
use crate::setter::package_text::safe_name;
use crate::spec::Spec;

pub fn write(export: &Export) -> Result<()> {
    let problem = export.problem;
    input_validators(export)?;
    output_validators(export)?;
    if export.scored
        && !export.is_current()
        && let Some(grader) = &problem.grader
    {
        into_folder(export, grader, "graders/grader")?;
    }
    for (language, folder) in &problem.includes {
        if language == "default" && !export.is_current() {
            return Err(export.cannot("`include/default`"));
        }
        export.copy_tree(&format!("include/{language}"), folder)?;
    }
    if let Some(signature) = problem.signature.as_ref().filter(|_| export.is_current()) {
        export.staging.write("generators/signature", signature)?;
    }
    let attachments = problem.root.join("attachments");
    if attachments.is_dir() {
        export.copy_tree("attachments", &attachments)
    } else {
        Ok(())
    }
}

fn input_validators(export: &Export) -> Result<()> {
    if let Some(path) = &export.problem.spec {
        let spec = Spec::load(path)?;
        export.staging.write(
            &format!(
                "input_validators/{SPEC_VALIDATOR}/{}",
                spec.validator_file_name()
            ),
            spec.validator_source(),
        )?;
    } else if export.package.validators.is_empty() {
        export
            .cx
            .warn("the package has no input validator; a generators/input.spec would give it one");
    }
    for validator in &export.package.validators {
        let name = format!("input_validators/{}", safe_name(&validator.name));
        let folder = &format!("input_validators/{}", validator_folder(validator));
        match validator.kind {
            ValidatorKind::Cms => {}
            ValidatorKind::Checktestdata | ValidatorKind::Viva => {
                export.copy_tree(&name, &validator.program.path)?
            }
            ValidatorKind::Icpc => into_folder(export, &validator.program, folder)?,
            ValidatorKind::Testlib => {
                let mut adapter = Adapter::new(export, folder);
                let program = adapter.add("validator", &validator.program)?;
                adapter.finish(format!(
                    "#!/bin/sh\nhere=$(dirname \"$0\")\n{program} \"$@\" && exit 42\nexit 43\n"
                ))?;
            }
        }
    }
    Ok(())
}

/// The name of the folder that holds an exported validator, by which settings know it.
pub fn validator_folder(validator: &Validator) -> String {
    files::split_extension(&safe_name(&validator.name)).0.into()
}

fn output_validators(export: &Export) -> Result<()> {
    let problem = export.problem;
    let folder = |number: usize| {
        if export.is_current() {
            "output_validator".into()
        } else {
            format!("output_validators/check{number}")
        }
    };
    if let Some(Checker {
        program,
        protocol: Protocol::Testlib,
    }) = &problem.interactor
    {
        let mut adapter = Adapter::new(export, &folder(1));
        let mut steps = format!("interact {}\n", adapter.add("interactor", program)?);
        for (number, checker) in problem.checkers.iter().enumerate() {
            steps += &format!(
                "check {}\n",
                adapter.add(&format!("checker{number}"), &checker.program)?
            );
        }
        return adapter.finish(testlib_script(export, &steps));
    }
    let checkers: Vec<&Checker> = problem.interactor.iter().chain(&problem.checkers).collect();
    if checkers.len() > 1 && (export.is_current() || problem.interactor.is_some()) {
        return Err(export.cannot("several output validators"));
    }
    for (index, checker) in checkers.into_iter().enumerate() {
        if checker.protocol == Protocol::Icpc {
            into_folder(export, &checker.program, &folder(index + 1))?;
            continue;
        }
        let mut adapter = Adapter::new(export, &folder(index + 1));
        let check = adapter.add("checker", &checker.program)?;
        let steps = format!("cat > \"$feedback/output\"\ncheck {check}\n");
        adapter.finish(testlib_script(export, &steps))?;
    }
    Ok(())
}

/// The script that takes `steps`, and accepts if all of them do.
fn testlib_script(export: &Export, steps: &str) -> String {
    let mut script = include_str!("../../../templates/export/testlib.sh").to_owned();
    if export.wrapper_scores() {
        let format = if export.is_current() {
            "2025-09"
        } else {
            "legacy"
        };
        script += &format!(
            "format={format} minimise={}\n",
            u8::from(export.problem.minimise)
        );
    }
    script + steps + "accept\n"
}

/// Writes a program, with any headers that it takes from around it, as a folder.
fn into_folder(export: &Export, program: &JuryProgram, folder: &str) -> Result<()> {
    if program.path.is_dir() {
        return export.copy_tree(folder, &program.path);
    }
    match export
        .cx
        .toolchain
        .read_jury(program, &export.problem.constants)
    {
        Ok(source) => export.write_source(folder, &source),
        // Another judge may well have a language that is unknown here.
        Err(_) => {
            let name = program
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy();
            export.copy_tree(&format!("{folder}/{name}"), &program.path)
        }
    }
}

/// A folder whose `build` and `run` scripts drive the programs inside it.
struct Adapter<'a> {
    export: &'a Export<'a>,
    folder: String,
    build: String,
}

impl<'a> Adapter<'a> {
    fn new(export: &'a Export, folder: &str) -> Self {
        Self {
            export,
            folder: folder.into(),
            build: "#!/bin/sh\nset -e\n".into(),
        }
    }

    /// Adds a program, and gives the words that run it.
    fn add(&mut self, role: &str, program: &JuryProgram) -> Result<String> {
        let source = self
            .export
            .cx
            .toolchain
            .read_jury(program, &self.export.problem.constants)?;
        into_folder(self.export, program, &format!("{}/{role}", self.folder))?;
        let main = shell_quote(&format!("{role}/{}", source.main_name()));
        match source.language() {
            "cpp" => {
                self.build += &format!("g++ -O2 -std=gnu++17 -o {role}.bin {main}\n");
                Ok(format!("\"$here\"/{role}.bin"))
            }
            "python" | "pypy" => Ok(format!("python3 \"$here\"/{main}")),
            language => Err(self
                .export
                .cannot(&format!("a testlib {role} in {language}"))
                .fix("write it in C++ or Python")),
        }
    }

    fn finish(self, run: String) -> Result<()> {
        for (name, text) in [("build", self.build), ("run", run)] {
            let name = format!("{}/{name}", self.folder);
            self.export.staging.write(&name, text)?;
            self.export.staging.make_executable(&name)?;
        }
        Ok(())
    }
}
