//! `cairn run`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use super::app::{App, Exit};
use super::problem_args::{LimitArgs, SourceArgs};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::{Limits, MIB, Verdict};
use crate::base::style;
use crate::base::text;
use crate::judge::report;
use crate::judge::{self, Context, Run, RunFile, Runner};
use crate::language::Build;
use crate::practice::hints;
use crate::practice::json::RunJson;
use crate::problem;
use crate::testset::prepare;

/// Looser than a judge's, since this is for trying things.
const LIMITS: Limits = Limits {
    cpu_ms: 10_000,
    memory_bytes: 1024 * MIB,
    output_bytes: 1024 * MIB,
};
/// A person at the keyboard, or a slow pipe, is no reason to stop.
const WAITING_TIME: Duration = Duration::from_secs(24 * 3600);

const EXAMPLES: &str = "\
Examples:
  cairn run sol.cpp                     type the input; end it with Ctrl-D
  cairn run sol.cpp --debug < 1.in      find the line that crashes
  cairn run gen.py -- 42                pass arguments

Unless told otherwise, a run may use 10 s of CPU time and 1024 MiB.";

/// Build a program and run it on typed or piped input
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A source file, or a folder for a program of several files
    source: PathBuf,
    /// The program's own arguments
    arguments: Vec<String>,
    /// Wrap a function-style source as this problem does
    #[arg(long)]
    problem: Option<String>,
    #[command(flatten)]
    building: SourceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let source = args.building.read(&cx, &args.source)?;
    let problem = match &args.problem {
        Some(locator) => problem::open(&cx.cache, locator)?.problem,
        None => problem::empty_problem("run"),
    };
    judge::announce_build(&cx, &source);
    let program = match judge::build(&cx, &problem, &source, args.building.sanitize)? {
        Build::Built(program) => program,
        Build::Failed(message) => {
            if app.json() {
                let json = RunJson::compile_error(source.language(), cx.sandbox.level(), &message);
                app.report(&json, String::new);
            } else {
                app.print("");
                let hints = hints::for_source(&source, Verdict::CompileError, false);
                app.note((report::compile_error(&message) + &report::hints(&hints)).trim_end());
            }
            return Ok(Exit::Rejected);
        }
    };
    let mut limits = Limits {
        cpu_ms: args.limits.time_limit.unwrap_or(LIMITS.cpu_ms),
        memory_bytes: args.limits.memory_limit.unwrap_or(LIMITS.memory_bytes),
        output_bytes: args.limits.output_limit.unwrap_or(LIMITS.output_bytes),
    };
    if args.building.sanitize {
        prepare::allow_for_sanitizers(&cx, &source, &mut limits);
    }
    let mut runner = Runner::new(&cx, &program, limits)?;
    app.print("");
    if std::io::stdin().is_terminal() {
        app.note(&style::paint(style::DIM, "type the input; Ctrl-D ends it"));
    }
    let run = if app.json() {
        run_for_json(&cx, app, &mut runner, &args.arguments, source.language())?
    } else {
        let wall = if args.limits.time_limit.is_some() && !std::io::stdin().is_terminal() {
            limits.wall()
        } else {
            WAITING_TIME
        };
        let run = runner.run_attached(&args.arguments, wall)?;
        app.check_room_on_stdout()?;
        app.note(&summary(&run));
        run
    };
    Ok(if run.fault.is_some() {
        Exit::Rejected
    } else {
        Exit::Done
    })
}

fn summary(run: &Run) -> String {
    let time = style::duration(run.usage.cpu_ms());
    let usage = style::paint(
        style::DIM,
        format_args!(
            "time {time}, memory {}",
            text::size(run.usage.memory_kib << 10)
        ),
    );
    match &run.fault {
        Some((verdict, cause)) => format!("{} {cause}\n    {usage}", style::verdict(*verdict)),
        None => usage,
    }
}

fn run_for_json(
    cx: &Context,
    app: &App,
    runner: &mut Runner,
    arguments: &[String],
    language: &str,
) -> Result<Run> {
    let input = RunFile::new(&cx.cache, u64::MAX)?;
    std::io::copy(&mut std::io::stdin(), &mut input.file()).or_input("read", "stdin")?;
    let run = runner.run(Some(input.path()), arguments)?;
    let output = std::fs::read(runner.output()).or_judge("read", runner.output())?;
    let json = RunJson::new(language, cx.sandbox.level(), &run, &output);
    app.report(&json, String::new);
    Ok(run)
}
