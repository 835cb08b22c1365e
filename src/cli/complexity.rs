//! `cairn complexity`: how a solution's time and memory grow.

use std::path::PathBuf;
use std::time::Duration;

use super::app::{App, Exit};
use super::problem_args::{self, LimitArgs, SourceArgs};
use crate::base::diagnostic::Result;
use crate::judge::json::CompileErrorJson;
use crate::judge::{self, report};
use crate::language::Build;
use crate::practice::measure_solution;
use crate::search::complexity::json::{AnalysisJson, EarlyFailureJson};
use crate::search::complexity::{self, Complexity, MeasureOptions};

const EXAMPLES: &str = "\
Examples:
  cairn complexity stone-row sol.cpp
  cairn complexity sol.py --input 'n: 1..2e5; a[n]: 1..1e9' --time-limit 2";

/// Measure how a solution's time and memory grow, and predict its largest input
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_missing_positional = true)]
pub struct Args {
    /// A library id or a package; not needed with --input
    problem: Option<String>,
    /// The solution: a file, or a folder
    source: PathBuf,
    /// The input spec, as a file or as text [default: the problem's]
    #[arg(long, value_name = "SPEC", required_unless_present = "problem")]
    input: Option<String>,
    /// The shape of the inputs, such as `random` [default: the one that the solution is slowest on]
    #[arg(long, value_name = "NAME")]
    shape: Option<String>,
    /// About how much CPU time to measure for; more reaches larger sizes
    #[arg(long, value_name = "S", default_value = "4", value_parser = problem_args::milliseconds)]
    seconds: u64,
    /// Draw the inputs from this seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    building: SourceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let source = args.building.read(&cx, &args.source)?;
    let spec = problem_args::input_spec(args.input.as_deref())?;
    let (problem, spec) = measure_solution::open_problem(
        &cx,
        args.problem.as_deref(),
        spec,
        &args.limits.overrides(),
    )?;
    cx.stage("compiling", 0);
    let program = match judge::build(&cx, &problem, &source, args.building.sanitize)? {
        Build::Built(program) => program,
        Build::Failed(message) => {
            app.report(&CompileErrorJson::new(&message), || {
                report::compile_error(&message)
            });
            return Ok(Exit::Rejected);
        }
    };
    let options = MeasureOptions {
        seed: args.seed,
        budget: Duration::from_millis(args.seconds),
        shape: args.shape,
    };
    let name = args.source.to_string_lossy();
    match complexity::analyse(&cx, &problem, &spec, &program, &options)? {
        Complexity::Grows(analysis) => {
            app.report(&AnalysisJson::from(&*analysis), || {
                complexity::report::render(&analysis, &name)
            });
            Ok(Exit::Done)
        }
        Complexity::Fails(stop) => {
            app.report(&EarlyFailureJson::from(&stop), || {
                complexity::report::render_failure(&stop, &name)
            });
            Ok(Exit::Rejected)
        }
    }
}
