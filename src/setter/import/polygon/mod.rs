//! Turns a Polygon package into a 2025-09 one.
//!
//! Its testlib programs stay as they are; `generators/judging.yaml` tells cairn
//! which convention they speak.

mod context;
mod scoring;
mod test_files;
mod unused;
mod xml;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use self::context::Import;
use self::scoring::check_scoring;
use self::unused::unused_parts;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::files::files_under;
use crate::base::model::MIB;
use crate::base::text;
use crate::judge::Context;
use crate::setter::checker_source::CheckerSource;
use crate::setter::package_text::{quoted, safe_name, seconds, uuid};
use crate::setter::polygon_languages::include_folders;
use crate::setter::staging::Staging;

const SECTIONS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];

pub fn import(cx: &Context, root: &Path, staging: &Staging) -> Result<()> {
    let root = root.canonicalize().or_input("read", root)?;
    let file = root.join("problem.xml");
    let unusable = |cause: String| {
        Diagnostic::input("the Polygon package can't be used")
            .in_file(&file)
            .cause(cause)
    };
    let source = text::read(&file, 16 * MIB)?;
    let problem: xml::Problem =
        quick_xml::de::from_str(&source).map_err(|error| unusable(error.to_string()))?;
    let testset = problem
        .judging
        .testset
        .iter()
        .find(|testset| testset.name == "tests");
    let testset = testset.ok_or_else(|| unusable("it has no testset named `tests`".into()))?;
    if problem.judging.run_count.is_some_and(|count| count > 1) {
        return Err(unusable(
            "it runs each solution twice, by a convention that only Polygon has".into(),
        ));
    }
    check_scoring(testset).map_err(unusable)?;
    let mut unused = unused_parts(&source);
    if unused.iter().any(|part| part.ends_with("/scorer")) {
        return Err(unusable(
            "a program of its own, a scorer, gives its score".into(),
        ));
    }
    let other_testsets = problem
        .judging
        .testset
        .iter()
        .filter(|it| it.name != "tests");
    unused.extend(other_testsets.map(|it| format!("the testset `{}`", it.name)));
    if !unused.is_empty() {
        cx.warn(&format!("problem.xml: not imported: {}", unused.join(", ")));
    }
    let mut import = Import {
        checker: CheckerSource::default(),
        cx,
        root,
        staging,
        problem: &problem,
        testset,
    };
    import.checker = import.read_checker()?;
    let (scored, places) = import.scoring()?;
    import.tests(&places)?;
    import.graders()?;
    import.programs()?;
    import.solutions()?;
    let name = import.statement()?;

    let kind = if scored { "scoring" } else { "pass-fail" };
    let interactive = if problem.assets.interactor.is_some() {
        ", interactive"
    } else {
        ""
    };
    let seconds = seconds(testset.time_limit);
    let metadata = format!(
        "problem_format_version: 2025-09\ntype: [{kind}{interactive}]\nname: {}\nuuid: {}\n\
         limits:\n  time_limit: {seconds}\n  time_resolution: 0.001\n  memory: {}\n  output: 256\n",
        quoted(&name),
        uuid(format!("{}/{name}", problem.short_name).as_bytes()),
        testset.memory_limit.div_ceil(MIB),
    );
    staging.write("problem.yaml", metadata)
}

impl Import<'_> {
    fn resources(&self) -> impl Iterator<Item = &xml::File> {
        self.problem.files.resources.items.iter()
    }

    fn read_checker(&self) -> Result<CheckerSource> {
        let assets = &self.problem.assets;
        let programs = assets.checker.iter().chain(&assets.interactor);
        let headers = self.resources().filter(|file| file.is_header());
        let sources = programs.map(|program| &program.source).chain(headers);
        let paths: Vec<_> = sources
            .map(|file| self.file(&file.path))
            .collect::<Result<_>>()?;
        CheckerSource::read(paths.iter().map(PathBuf::as_path))
    }

    /// Resources that are compiled or run with each solution become included files.
    fn graders(&self) -> Result<()> {
        for file in self.resources().filter(|file| file.is_part_of("solution")) {
            let folders = include_folders(&file.path, &file.for_types);
            if folders.is_empty() {
                self.cx.warn(&format!(
                    "`{}` is not imported: cairn knows no language `{}`",
                    file.path, file.for_types
                ));
            } else if file.path.ends_with(".py") {
                self.cx.warn(&format!(
                    "`{}` runs only with a Python submission that has the name that it imports",
                    file.path
                ));
            }
            for folder in folders {
                let name = format!("include/{folder}/{}", last_part(&file.path));
                self.staging.copy(&name, &self.file(&file.path)?)?;
            }
        }
        Ok(())
    }

    /// Copies a program into `folder`, with the package's headers beside it.
    fn program(&self, program: &xml::Program, folder: &str) -> Result<String> {
        let headers = self.resources().filter(|file| file.is_header());
        for file in headers.chain([&program.source]) {
            self.staging.copy(
                &format!("{folder}/{}", last_part(&file.path)),
                &self.file(&file.path)?,
            )?;
        }
        Ok(quoted(&format!(
            "{folder}/{}",
            last_part(&program.source.path)
        )))
    }

    fn programs(&self) -> Result<()> {
        let (assets, judging) = (&self.problem.assets, &self.problem.judging);
        for file in self.resources().filter(|file| !file.is_header()) {
            for role in ["checker", "interactor", "validator"]
                .into_iter()
                .filter(|role| file.is_part_of(role))
            {
                self.cx.warn(&format!(
                    "`{}` is not imported: the {role} gets only headers",
                    file.path
                ));
            }
        }
        let mut settings = String::from("version: 1\n");
        for (role, program) in [
            ("checker", &assets.checker),
            ("interactor", &assets.interactor),
        ] {
            if let Some(program) = program {
                _ = writeln!(
                    settings,
                    "testlib_{role}: {}",
                    self.program(program, &format!("generators/{role}"))?
                );
            }
        }
        let mut validators = Vec::new();
        for (program, number) in assets.validators.items.iter().zip(1..) {
            validators.push(self.program(program, &format!("generators/validator{number}"))?);
        }
        _ = writeln!(settings, "testlib_validators: [{}]", validators.join(", "));
        for (key, name) in [
            ("input_file", &judging.input_file),
            ("output_file", &judging.output_file),
        ] {
            if !matches!(name.as_str(), "" | "stdin" | "stdout") {
                _ = writeln!(settings, "{key}: {}", quoted(name));
            }
        }
        self.staging.write("generators/judging.yaml", settings)
    }

    fn solutions(&self) -> Result<()> {
        let mut rules = String::new();
        for solution in &self.problem.assets.solutions.items {
            let (folder, rule) = match solution.tag.as_str() {
                "main" => ("accepted", "model_solution: true"),
                "accepted" => ("accepted", ""),
                "wrong-answer" | "presentation-error" => ("wrong_answer", ""),
                "time-limit-exceeded" => ("time_limit_exceeded", ""),
                "memory-limit-exceeded" => ("run_time_error", ""),
                "time-limit-exceeded-or-memory-limit-exceeded" => ("brute_force", ""),
                "time-limit-exceeded-or-accepted" => ("slow", "permitted: [AC, TLE]"),
                "rejected" => ("rejected", ""),
                tag => {
                    self.cx.warn(&format!(
                        "nothing is expected of `{}`: no rule stands for its tag `{tag}`",
                        solution.source.path
                    ));
                    ("unchecked", "")
                }
            };
            let mut rule = Vec::from_iter(Some(rule).filter(|rule| !rule.is_empty()));
            if matches!(solution.source.kind.as_str(), "python.2" | "python.pypy2") {
                rule.push("language: python2");
            }
            let rule = rule.join("\n  ");
            let name = format!("{folder}/{}", last_part(&solution.source.path));
            self.staging.copy(
                &format!("submissions/{name}"),
                &self.file(&solution.source.path)?,
            )?;
            if !rule.is_empty() {
                _ = writeln!(rules, "{}:\n  {rule}", quoted(&name));
            }
        }
        if rules.is_empty() {
            Ok(())
        } else {
            self.staging.write("submissions/submissions.yaml", rules)
        }
    }

    /// Writes the statement, in English if there is one, and gives the problem's name.
    fn statement(&self) -> Result<String> {
        let names = &self.problem.names.items;
        let Some(name) = names
            .iter()
            .find(|name| name.language == "english")
            .or(names.first())
        else {
            return Ok(self.problem.short_name.clone());
        };
        let Ok(folder) = self.file(&format!("statement-sections/{}", name.language)) else {
            return Ok(name.value.clone());
        };
        let mut latex = String::from("\\problemname{}\n");
        for (section, heading) in SECTIONS {
            if let Ok(path) = self.file(&format!(
                "statement-sections/{}/{section}.tex",
                name.language
            )) {
                let heading = if heading.is_empty() {
                    String::new()
                } else {
                    format!("\\section*{{{heading}}}\n")
                };
                _ = write!(latex, "\n{heading}{}\n", text::read(&path, 4 * MIB)?.trim());
            }
        }
        for (file, path) in files_under(&folder)? {
            if !file.ends_with(".tex") && !file.starts_with("example.") {
                self.staging.copy(
                    &format!("statement/{file}"),
                    &self.file(&path.to_string_lossy())?,
                )?;
            }
        }
        self.staging.write("statement/problem.en.tex", latex)?;
        Ok(name.value.clone())
    }
}

fn last_part(path: &str) -> String {
    safe_name(path.rsplit('/').next().unwrap_or(path))
}
