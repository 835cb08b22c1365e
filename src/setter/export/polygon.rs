//! Writes a "full" Polygon package: `problem.xml`, every test with its answer, and the programs' sources.

use std::fmt::Write;

use quick_xml::escape::escape;

use super::checker::{self, Credit, Scale};
use super::context::Export;
use super::subtasks::{self, Subtask};
use super::{statement, submissions};
use crate::base::diagnostic::Result;
use crate::base::model::Verdict::{Accepted, TimeLimit, WrongAnswer};
use crate::base::{files, text};
use crate::language::JuryProgram;
use crate::problem::{Expectation, Overall, Protocol, TaskType, ValidatorKind, Version};
use crate::setter::checker_source::CheckerSource;
use crate::setter::package_text::safe_name;
use crate::setter::polygon_languages;

pub fn write(export: &Export, source: &CheckerSource) -> Result<()> {
    let problem = export.problem;
    if problem.task_type != TaskType::Batch {
        return Err(export.cannot("a manager, two steps or submitted outputs"));
    }
    let subtasks = subtasks::flatten(export)?;
    let scale = Scale::of(export, &subtasks, source)?;
    let (tests, count, groups) = write_tests(export, &subtasks, scale)?;
    let file = |name: &Option<String>| escape(name.as_deref().unwrap_or_default()).into_owned();
    let percent = if scale.credit == Credit::Partial {
        r#" treat-points-from-checker-as-percent="true""#
    } else {
        ""
    };
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="1" short-name="{short_name}">
<names>
<name language="english" value="{name}"/>
</names>
<judging input-file="{input}" output-file="{output}"{percent}>
<testset name="tests">
<time-limit>{time}</time-limit>
<memory-limit>{memory}</memory-limit>
<test-count>{count}</test-count>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>
{tests}</tests>
{groups}</testset>
</judging>
<files>
<resources>
{resources}</resources>
</files>
<assets>
{checkers}<validators>
{validators}</validators>
<solutions>
{solutions}</solutions>
</assets>
</problem>
"#,
        short_name = safe_name(&problem.id).to_lowercase(),
        name = escape(&problem.name),
        input = file(&problem.input_file),
        output = file(&problem.output_file),
        time = problem.limits.cpu_ms,
        memory = problem.limits.memory_bytes,
        resources = write_graders(export)?,
        checkers = write_checkers(export, source, scale)?,
        validators = write_validators(export)?,
        solutions = write_solutions(export)?,
    );
    export.staging.write("problem.xml", xml)?;
    statement::write_section(export, "statement-sections/english")
}

/// The `test` elements, their number, and the `groups`.
///
/// A test has one group. So a subtask depends on the earlier ones that it holds whole, and gets
/// copies of any other tests that it shares. With partial credit all are copies, since a dependency passes on no share.
fn write_tests(
    export: &Export,
    subtasks: &[Subtask],
    scale: Scale,
) -> Result<(String, usize, String)> {
    let has_groups = export.scored && !subtasks::is_plain_sum(subtasks);
    let (mut tests, mut groups) = (String::new(), String::new());
    let mut written = Vec::new();
    for (number, subtask) in subtasks.iter().enumerate() {
        let mut own = subtask.tests.clone();
        let mut dependencies = String::new();
        for (earlier, other) in subtasks[..number]
            .iter()
            .enumerate()
            .rev()
            .filter(|_| scale.credit != Credit::Partial)
        {
            let is_held = other.tests.iter().all(|test| subtask.tests.contains(test));
            let rest = Vec::from_iter(
                own.iter()
                    .copied()
                    .filter(|test| !other.tests.contains(test)),
            );
            if is_held && !rest.is_empty() && rest.len() < own.len() {
                own = rest;
                _ = writeln!(dependencies, r#"<dependency group="{earlier}"/>"#);
            }
        }
        for &index in &own {
            let test = &export.problem.tests[index];
            tests += r#"<test method="manual""#;
            if test.sample && !written.contains(&index) {
                tests += r#" sample="true""#;
            }
            if has_groups {
                _ = write!(tests, r#" group="{number}""#);
            }
            if export.scored {
                let points = if own.last() == Some(&index) {
                    subtask.points
                } else {
                    0.0
                };
                _ = write!(tests, r#" points="{points}""#);
            }
            tests += "/>\n";
            written.push(index);
            let name = format!("tests/{:02}", written.len());
            export.write_test(test, &name, &format!("{name}.a"))?;
        }
        let points = text::number(subtask.points, 12);
        _ = writeln!(
            groups,
            r#"<group name="{number}" points="{points}" points-policy="complete-group">"#
        );
        if !dependencies.is_empty() {
            _ = writeln!(groups, "<dependencies>\n{dependencies}</dependencies>");
        }
        groups += "</group>\n";
    }
    let groups = if has_groups {
        format!("<groups>\n{groups}</groups>\n")
    } else {
        String::new()
    };
    Ok((tests, written.len(), groups))
}

/// A testlib program goes as it is where Polygon reads its points as the problem does.
fn write_checkers(export: &Export, source: &CheckerSource, scale: Scale) -> Result<String> {
    let problem = export.problem;
    let is_read_alike =
        !source.scores_by_testlib() || (scale.credit == Credit::Partial && scale.full == 100.0);
    let mut elements = String::new();
    let checker = match (&problem.checkers[..], &problem.interactor) {
        ([own], _) if own.protocol == Protocol::Testlib && is_read_alike => {
            write_program(export, &own.program, "check")?
        }
        ([], Some(_)) => write_source(
            export,
            "files/check.cpp",
            "// The interactor decides.\nint main() { return 0; }\n",
        )?,
        (own, _) => {
            if !own.is_empty() {
                export.cx.warn("the checker is adapted to testlib's convention with POSIX calls, so it does not build on Windows");
            }
            write_source(
                export,
                "files/check.cpp",
                &checker::as_cpp(export, Protocol::Testlib, scale)?,
            )?
        }
    };
    _ = writeln!(elements, "<checker type=\"testlib\">\n{checker}</checker>");
    match &problem.interactor {
        None => {}
        Some(own) if own.protocol == Protocol::Testlib && is_read_alike => {
            _ = writeln!(
                elements,
                "<interactor>\n{}</interactor>",
                write_program(export, &own.program, "interactor")?
            );
        }
        Some(_) => {
            return Err(export
                .cannot("an interactor that is not testlib's, or whose points are no percentage")
                .fix("write it with testlib, and name it in generators/judging.yaml"));
        }
    }
    Ok(elements)
}

fn write_validators(export: &Export) -> Result<String> {
    let package = export.package;
    let mut elements = String::new();
    let mut left_out = Vec::from_iter(export.problem.spec.as_ref().map(|_| "the input spec"));
    for (validator, number) in package.validators.iter().zip(1..) {
        // TPS gives its validators arguments that Polygon would not.
        if validator.kind == ValidatorKind::Testlib && package.version != Version::Tps {
            let source = write_program(export, &validator.program, &format!("validator{number}"))?;
            _ = writeln!(elements, "<validator>\n{source}</validator>");
        } else {
            left_out.push(&validator.name);
        }
    }
    if !left_out.is_empty() {
        export.cx.warn(&format!(
            "Polygon runs only testlib's validators; left out: {}",
            left_out.join(", ")
        ));
    }
    Ok(elements)
}

fn write_graders(export: &Export) -> Result<String> {
    let mut elements = String::new();
    for (language, folder) in &export.problem.includes {
        let family = polygon_languages::family_of_code(language)
            .ok_or_else(|| export.cannot(&format!("included files for `{language}`")))?;
        for entry in files::list(folder)? {
            if entry.is_folder() {
                return Err(export.cannot("folders among the included files"));
            }
            let path = format!("files/{family}/{}", entry.name);
            export.copy_tree(&path, &entry.path)?;
            _ = writeln!(
                elements,
                "<file path=\"{}\" for-types=\"{family}.*\">\n<stages><stage name=\"compile\"/></stages>\n\
                 <assets><asset name=\"solution\"/></assets>\n</file>",
                escape(&path)
            );
        }
    }
    Ok(elements)
}

fn write_solutions(export: &Export) -> Result<String> {
    let mut elements = String::new();
    for submission in &export.package.submissions {
        let is_main = export.problem.references.first() == Some(&submission.program);
        let Some(tag) = is_main
            .then_some("main")
            .or(tag_of(export, &submission.expectation))
        else {
            export.cx.warn(&format!(
                "`{}` is left out: no tag says what it must earn",
                submission.name
            ));
            continue;
        };
        // Java wants a file named after its class.
        let mut path = format!(
            "solutions/{}",
            safe_name(&files::name_of(&submission.program.path))
        );
        if export.staging.has(&path) {
            path = format!("solutions/{}", safe_name(&submission.name));
        }
        if submissions::copy_as_one_file(export, submission, &path)? {
            _ = writeln!(
                elements,
                "<solution tag=\"{tag}\">\n{}</solution>",
                source_element(&path)
            );
        }
    }
    Ok(elements)
}

fn tag_of(export: &Export, expectation: &Expectation) -> Option<&'static str> {
    let fails_only_by = |verdict| {
        let mut rules = expectation.rules.iter().filter(|rule| rule.scope.is_none());
        let by_folder =
            expectation.overall == Some(Overall::Folder(verdict)) && !export.problem.scored;
        by_folder || rules.any(|rule| rule.permitted.as_deref() == Some(&[Accepted, verdict]))
    };
    // One that only loses a part of each test's points fails none.
    let may_pass_all = export.partial_credit && expectation.overall == Some(Overall::Partial);
    match () {
        _ if expectation.is_accepted() => Some("accepted"),
        _ if !expectation.must_fail() || may_pass_all => None,
        _ if fails_only_by(WrongAnswer) => Some("wrong-answer"),
        _ if fails_only_by(TimeLimit) => Some("time-limit-exceeded"),
        _ => Some("rejected"),
    }
}

/// Writes a program with its headers taken in, and gives its `source` element.
fn write_program(export: &Export, program: &JuryProgram, stem: &str) -> Result<String> {
    let (text, extension) = checker::as_one_file(export, program)?;
    write_source(export, &format!("files/{stem}.{extension}"), &text)
}

fn write_source(export: &Export, path: &str, text: &str) -> Result<String> {
    export.staging.write(path, text)?;
    Ok(source_element(path))
}

fn source_element(path: &str) -> String {
    format!(
        "<source path=\"{}\" type=\"{}\"/>\n",
        escape(path),
        polygon_languages::compiler_of(path)
    )
}
