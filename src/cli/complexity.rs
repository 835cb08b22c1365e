//! `cairn complexity`: how a solution's time and memory grow.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::app::{App, Exit};
use super::problem_args::{self, LimitArgs, SourceArgs};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::Verdict;
use crate::judge::report;
use crate::judge::{self, Context};
use crate::language::Build;
use crate::problem::{self, Problem};
use crate::search::complexity::{self, Complexity, MeasureOptions};
use crate::spec::Spec;
use crate::testset::prepare::{self, Overrides};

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
    let (problem, spec) = open_problem(&cx, &args)?;
    cx.stage("compiling", 0);
    let program = match judge::build(&cx, &problem, &source, args.building.sanitize)? {
        Build::Built(program) => program,
        Build::Failed(message) => {
            let facts = json!({ "verdict": Verdict::CompileError, "message": message });
            app.report(&facts, || report::compile_error(&message));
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
            app.report(&analysis, || complexity::report::render(&analysis, &name));
            Ok(Exit::Done)
        }
        Complexity::Fails(stop) => {
            app.report(&stop, || complexity::report::render_failure(&stop, &name));
            Ok(Exit::Rejected)
        }
    }
}

/// The problem's tests are not made, unless its time limit has to be derived from them.
fn open_problem(cx: &Context, args: &Args) -> Result<(Problem, Spec)> {
    let overrides = Overrides {
        time_limit_ms: args.limits.time_limit,
        memory_bytes: args.limits.memory_limit,
        output_bytes: args.limits.output_limit,
        ..Overrides::default()
    };
    let package = args
        .problem
        .as_ref()
        .map(|locator| prepare::open(cx, locator, &overrides))
        .transpose()?;
    let mut bare = problem::empty_problem("the given spec");
    overrides.apply(&mut bare)?;
    let problem = package.as_ref().map_or(&bare, |package| &package.problem);
    let spec = match (&args.input, &problem.spec) {
        (Some(spec), _) => problem_args::spec(spec, "--input")?,
        (None, Some(path)) => Spec::load(path)?,
        (None, None) => {
            return Err(Diagnostic::input(format!(
                "`{}` has no input spec to grow inputs from",
                problem.id
            ))
            .fix("describe its input, as in --input 'n: 1..1e5; a[n]: 1..1e9'"));
        }
    };
    Ok((
        package.map_or(Ok(bare), |package| prepare::timed(cx, package, &overrides))?,
        spec,
    ))
}
