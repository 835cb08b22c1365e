//! Gives a problem's checker, or its comparison, as one source in the convention that a target wants.

use super::context::Export;
use super::subtasks::Subtask;
use crate::base::diagnostic::Result;
use crate::judge::compare::Rules;
use crate::language::JuryProgram;
use crate::language::syntax::Syntax;
use crate::problem::{Checker, Protocol, TestlibArgs};
use crate::setter::checker_source::CheckerSource;

const ADAPTER: &str = include_str!("../../../templates/export/adapter.cpp");
const COMPARE: &str = include_str!("../../../templates/export/compare.cpp");
const PYTHON: &str = include_str!("../../../templates/export/python_checker.cpp");
pub const LINE_SENSITIVE: &str = "line_sensitive";

/// What a part of a test's points earns, by the adapter's names.
#[derive(Clone, Copy, PartialEq)]
pub enum Credit {
    Partial,
    Whole,
    Ignored,
}

/// How a checker's scores are to be read on a judge that has one rule for all tests.
#[derive(Clone, Copy)]
pub struct Scale {
    pub credit: Credit,
    /// The points that it gives a perfect output.
    pub full: f64,
}

impl Scale {
    pub fn of(export: &Export, subtasks: &[Subtask], source: &CheckerSource) -> Result<Self> {
        let problem = export.problem;
        let mut programs = problem.checkers.iter().chain(&problem.interactor);
        let is_icpc =
            programs.all(|it| it.protocol == Protocol::Icpc) && problem.manager().is_none();
        let scoring = || subtasks.iter().filter(|subtask| subtask.points > 0.0);
        let credit = match () {
            _ if is_icpc && !(export.scored && export.partial_credit) => Credit::Ignored,
            _ if !export.partial_credit || scoring().all(|it| it.is_whole) => Credit::Whole,
            _ if scoring().all(|it| !it.is_whole) => Credit::Partial,
            _ => return Err(export.cannot("partial credit in only some of its subtasks")),
        };
        let stated = TestlibArgs::parse(arguments(export)?)
            .full_points
            .filter(|_| !is_icpc);
        let gives_points = if is_icpc {
            source.writes_points()
        } else {
            source.gives_points()
        };
        if stated.is_some() || !(problem.scored && gives_points) || credit == Credit::Ignored {
            return Ok(Self {
                credit,
                full: stated.unwrap_or(100.0),
            });
        }
        let full = scoring().next().map_or(100.0, |subtask| subtask.points);
        if !export.scored || scoring().any(|subtask| subtask.points != full) {
            return Err(export
                .cannot("a checker that gives points, on tests of unequal worth")
                .fix("make it give a share: score_multiplier.txt, or a percentage with the checker arguments `full_points 100`"));
        }
        Ok(Self { credit, full })
    }
}

/// The checker's arguments, which a target that has none for each test must build in.
pub fn arguments<'a>(export: &Export<'a>) -> Result<&'a [String]> {
    let tests = &export.problem.tests;
    match tests.split_first() {
        Some((first, rest)) if rest.iter().all(|it| it.checker_args == first.checker_args) => {
            Ok(&first.checker_args)
        }
        _ => Err(export.cannot("checker arguments that differ from test to test")),
    }
}

/// C++ that judges an output as the problem does, and speaks the protocol `to`.
pub fn as_cpp(export: &Export, to: Protocol, scale: Scale) -> Result<String> {
    let args = arguments(export)?;
    let (from, args, text) = match &export.problem.checkers[..] {
        [] if to == Protocol::Testlib => return comparison(export, args),
        [] => (Protocol::Testlib, Vec::new(), comparison(export, args)?),
        [Checker { program, protocol }] => {
            let args = match protocol {
                Protocol::Testlib => TestlibArgs::parse(args).options,
                _ => args.to_vec(),
            };
            (*protocol, args, program_as_cpp(export, program)?)
        }
        _ => return Err(export.cannot("several output validators")),
    };
    let name = |protocol| match protocol {
        Protocol::Icpc => "icpc",
        Protocol::Testlib => "testlib",
        Protocol::Cms => "cms",
    };
    let credit = match scale.credit {
        Credit::Partial => "partial",
        Credit::Whole => "whole",
        Credit::Ignored => "ignored",
    };
    let args: String = args.iter().map(|word| literal(word) + ",").collect();
    Ok(format!(
        "#define CAIRN_FROM {}\n#define CAIRN_TO {}\n#define CAIRN_CREDIT {credit}\n\
         #define CAIRN_FULL {:?}\n#define CAIRN_ARGS {args}\n\n{ADAPTER}{text}",
        name(from),
        name(to),
        scale.full,
    ))
}

/// A program as one file, with its extension.
pub fn as_one_file(export: &Export, program: &JuryProgram) -> Result<(String, String)> {
    let toolchain = &export.cx.toolchain;
    if ["build", "run"]
        .iter()
        .any(|script| program.path.join(script).is_file())
    {
        return Err(export
            .cannot("a program that comes as scripts or as a binary")
            .fix("give its source, in C++ or Python"));
    }
    let source = toolchain.read_jury(program, &export.problem.constants)?;
    let language = toolchain.language(source.language())?;
    let bundle = toolchain.bundles(&source, &[])?.remove(0);
    Ok((bundle.text, language.extensions[0].clone()))
}

fn program_as_cpp(export: &Export, program: &JuryProgram) -> Result<String> {
    let (text, extension) = as_one_file(export, program)?;
    let language = export.cx.toolchain.language(&extension)?;
    match language.syntax {
        Syntax::C | Syntax::Cpp => Ok(text),
        Syntax::Python if language.package_code() == "python3" => {
            export
                .cx
                .warn("the checker is in Python, so the machines that judge need `python3`");
            Ok(format!(
                "static const char* CAIRN_PYTHON =\n{};\n\n{PYTHON}",
                literal(&text)
            ))
        }
        _ => Err(export
            .cannot(&format!("a checker in {}", language.name))
            .fix("write it in C++ or Python 3")),
    }
}

fn comparison(export: &Export, flags: &[String]) -> Result<String> {
    let mut others = flags.to_vec();
    others.retain(|flag| flag != LINE_SENSITIVE);
    if !Rules::parse(&others)?.is_standard() {
        return Err(export.cannot_compare());
    }
    Ok(format!(
        "#define CAIRN_FLAGS {}\n\n{COMPARE}",
        literal(&flags.join(" "))
    ))
}

/// A C++ string, on as many lines as the text has.
fn literal(text: &str) -> String {
    let mut written = String::from("\"");
    for byte in text.bytes() {
        match byte {
            b'\n' => written += "\\n\"\n\"",
            b'"' | b'\\' | b'?' => written.extend(['\\', char::from(byte)]),
            b' '..=b'~' => written.push(char::from(byte)),
            _ => written += &format!("\\{byte:03o}"),
        }
    }
    written + "\""
}
