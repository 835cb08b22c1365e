//! Writes a task in CMS's Italian format, ready for `cmsImportTask`.

use std::fs;

use serde_json::{Value, json};

use super::checker::{self, Credit, Scale};
use super::context::Export;
use super::subtasks::{self, Subtask};
use super::{statement, submissions};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::MIB;
use crate::base::{files, text};
use crate::judge;
use crate::language::JuryProgram;
use crate::problem::{self, Protocol, StatementFormat, TaskType};
use crate::setter::checker_source::CheckerSource;
use crate::setter::package_text::{quoted, safe_name, seconds};

pub fn write(export: &Export, source: &CheckerSource) -> Result<()> {
    let problem = export.problem;
    if problem.interactor.is_some() {
        return Err(export
            .cannot("an interactor")
            .fix("CMS wants a manager, which talks through FIFOs and prints the score"));
    } else if problem.task_type == TaskType::TwoSteps {
        return Err(export.cannot("two steps"));
    } else if problem.manager().is_some() && !problem.manager_decides() {
        return Err(export.cannot("a checker beside a manager"));
    }
    let subtasks = subtasks::flatten(export)?;
    let scale = Scale::of(export, &subtasks, source)?;
    let name = problem
        .task_name
        .clone()
        .unwrap_or_else(|| safe_name(&problem.id));
    let file = |name: &Option<String>| quoted(name.as_deref().unwrap_or_default());
    let mut settings = format!(
        "name: {}\ntitle: {}\ntime_limit: {}\nmemory_limit: {}\ninfile: {}\noutfile: {}\nn_input: {}\n{}\
         score_mode: max_subtask\nscore_precision: 2\ntoken_mode: disabled\npublic_testcases: all\nprimary_language: en\n",
        quoted(&name),
        quoted(&problem.name),
        seconds(problem.limits.cpu_ms),
        problem.limits.memory_bytes.div_ceil(MIB),
        file(&problem.input_file),
        file(&problem.output_file),
        problem.tests.len(),
        score_type(&subtasks),
    );
    if problem.task_type == TaskType::OutputOnly {
        settings += "output_only: true\n";
    }
    if let Some(manager) = problem.manager() {
        if !export.scored {
            return Err(export.cannot("a manager's scores in a pass-fail task"));
        }
        let user_io = if manager.uses_stdio {
            "std_io"
        } else {
            "fifo_io"
        };
        settings += &format!("num_processes: {}\nuser_io: {user_io}\n", manager.processes);
        write_program(
            export,
            "manager",
            checker::as_one_file(export, &manager.program)?,
        )?;
    } else {
        write_checker(export, scale)?;
    }
    export.staging.write("task.yaml", settings)?;
    write_tests(export)?;
    write_graders(export)?;
    write_solutions(export)?;
    write_statement(export)
}

/// Subtasks that follow each other are counts of tests. Those that share tests are patterns of their names.
fn score_type(subtasks: &[Subtask]) -> String {
    if subtasks::is_plain_sum(subtasks) {
        return format!(
            "score_type: Sum\nscore_type_parameters: {}\n",
            json!(subtasks[0].points)
        );
    }
    let listed = subtasks.iter().flat_map(|subtask| &subtask.tests);
    let are_in_a_row = listed.enumerate().all(|(place, &index)| place == index);
    let mut text = String::from("score_type: GroupMin\nscore_type_parameters:\n");
    for subtask in subtasks {
        let names = Vec::from_iter(subtask.tests.iter().map(|index| format!("{index:03}")));
        // CMS counts tests in the order of their names, where 1000 comes before 101.
        let tests = match are_in_a_row && subtasks.iter().all(|it| it.tests.last() < Some(&1000)) {
            true => Value::from(names.len()),
            false => Value::from(format!("({})$", names.join("|"))),
        };
        text += &format!("  - [{}, {tests}]\n", text::number(subtask.points, 12));
    }
    text
}

fn write_checker(export: &Export, scale: Scale) -> Result<()> {
    let mut flags = checker::arguments(export)?.to_vec();
    flags.sort();
    let source = match &export.problem.checkers[..] {
        [] if flags == ["case_sensitive", checker::LINE_SENSITIVE] => return Ok(()),
        [own] if own.protocol == Protocol::Cms && scale.credit == Credit::Partial => {
            checker::as_one_file(export, &own.program)?
        }
        _ => (checker::as_cpp(export, Protocol::Cms, scale)?, "cpp".into()),
    };
    write_program(export, "checker", source)
}

/// CMS takes only an executable, so that goes beside the source.
fn write_program(export: &Export, role: &str, (text, extension): (String, String)) -> Result<()> {
    let (name, executable) = (format!("{role}.{extension}"), format!("check/{role}"));
    export.staging.write(&format!("check/{name}"), &text)?;
    if extension == "py" {
        export
            .staging
            .write(&executable, format!("#!/usr/bin/env python3\n{text}"))?;
        return export.staging.make_executable(&executable);
    }
    let folder = export.cx.cache.temp_dir()?;
    let path = folder.path().join(&name);
    fs::write(&path, text).or_judge("write", &path)?;
    let built = judge::build_jury(
        export.cx,
        export.problem,
        &JuryProgram {
            path,
            ..JuryProgram::default()
        },
    )?;
    let binary = built.folder().join("program");
    if !binary.is_file() {
        return Err(export.cannot(&format!("a {role} that does not compile to one executable")));
    }
    export.staging.copy(&executable, &binary)?;
    export.staging.make_executable(&executable)
}

fn write_tests(export: &Export) -> Result<()> {
    for (index, test) in export.problem.tests.iter().enumerate() {
        let write = |input: &str, output: &str| {
            export.write_test(
                test,
                &format!("{input}/input{index}.txt"),
                &format!("{output}/output{index}.txt"),
            )
        };
        write("input", "output")?;
        if test.sample {
            write("att", "att")?;
        }
    }
    for folder in ["attachments", "att"].map(|name| export.problem.root.join(name)) {
        for entry in files::list(&folder)?.iter().filter(|entry| entry.is_file()) {
            let name = format!("att/{}", entry.name);
            if !export.staging.has(&name) {
                export.copy_tree(&name, &entry.path)?;
            }
        }
    }
    Ok(())
}

/// CMS takes one grader for each language, and headers that all share.
fn write_graders(export: &Export) -> Result<()> {
    let stem = if export.problem.manager().is_some() {
        "stub"
    } else {
        "grader"
    };
    for (language, folder) in &export.problem.includes {
        let (headers, graders): (Vec<_>, Vec<_>) = files::list(folder)?
            .into_iter()
            .partition(|entry| ["h", "hpp"].contains(&entry.extension().as_str()));
        // Only in C and C++ does nothing depend on a grader's name.
        let is_compiled_along = |name: &str| {
            let own = export.cx.toolchain.language_of(name);
            own.is_some_and(|own| own.id == *language && ["c", "cpp"].contains(&&*own.id))
        };
        match &graders[..] {
            [grader]
                if language != "default"
                    && (grader.stem() == stem || is_compiled_along(&grader.name)) =>
            {
                let extension = if language == "cpp" {
                    "cpp".into()
                } else {
                    grader.extension()
                };
                export.copy_tree(&format!("sol/{stem}.{extension}"), &grader.path)?;
            }
            _ if export.problem.task_name.is_some() && language == "pascal" => {
                export.cx.warn("the grader for Pascal is left out");
                continue;
            }
            _ => {
                return Err(export
                    .cannot(&format!(
                        "included files for `{language}` other than one grader and its headers"
                    ))
                    .fix(format!(
                        "name the grader `{stem}`, with its language's extension"
                    )));
            }
        }
        for header in headers {
            export.copy_tree(&format!("sol/{}", header.name), &header.path)?;
        }
    }
    Ok(())
}

fn write_solutions(export: &Export) -> Result<()> {
    for submission in &export.package.submissions {
        let own = files::name_of(&submission.program.path);
        let (stem, extension) = files::split_extension(&own);
        let is_taken = ["solution", "soluzione", "grader", "stub"].contains(&stem)
            || stem.starts_with("template");
        let mut name = safe_name(&submission.name);
        if export.problem.references.first() == Some(&submission.program) {
            name = format!("solution.{extension}");
        } else if is_taken && !submission.name.contains('/') {
            name = format!("other-{name}");
        }
        submissions::copy_as_one_file(export, submission, &format!("sol/{name}"))?;
    }
    Ok(())
}

fn write_statement(export: &Export) -> Result<()> {
    const PDF: &str = "statement/statement.pdf";
    let lack = match problem::statement(export.problem) {
        Some(pdf) if pdf.format == StatementFormat::Pdf => {
            return export.staging.copy(PDF, &pdf.path);
        }
        Some(_) => match statement::print(export, PDF) {
            Ok(()) => return Ok(()),
            Err(error) => error.brief(),
        },
        None => "the problem has no statement".into(),
    };
    export.cx.warn(&format!(
        "CMS wants {PDF}, but {lack}; add it, or import with --no-statement"
    ));
    Ok(())
}
