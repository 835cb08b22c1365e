//! `cairn stress`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::app::{App, Exit};
use super::call;
use super::problem_args::{self, ProblemArgs, SourceArgs};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::judge::report;
use crate::judge::{self, Context};
use crate::language::{Build, Program, Source};
use crate::problem::{self, Problem};
use crate::search::stress::{self, Counterexample, Inputs, Programs, SearchOptions, saved_cases};
use crate::spec::Spec;
use crate::testset::prepare::{self, Overrides};

const USUAL_TIME: Duration = Duration::from_secs(10);
const NO_DEADLINE: Duration = Duration::from_secs(365 * 24 * 3600);
/// A fresh seed stays below this, so that a generator may read it as an `int`.
const FRESH_SEEDS: u64 = 1_000_000_000;

const EXAMPLES: &str = "\
Examples:
  cairn stress sol.cpp --ref brute.py --input 'n: 1..1e5; a[n]: -1e9..1e9'
  cairn stress sol.cpp --ref brute.py --gen gen.py     gen.py gets a seed as its argument
  cairn stress stone-row sol.cpp                       the problem's own spec and reference";

/// Find the smallest input on which a solution fails
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_missing_positional = true)]
pub struct Args {
    /// The problem whose spec, reference and checker to use
    problem: Option<String>,
    /// The solution to test
    source: PathBuf,
    /// What inputs look like: a spec's text, or its file
    #[arg(long, value_name = "SPEC")]
    input: Option<String>,
    /// A program that prints an input for the seed in its argument
    #[arg(long = "gen", value_name = "SOURCE")]
    generator: Option<PathBuf>,
    /// How long to search [default: 10, or no limit with --iterations]
    #[arg(long, value_name = "S", value_parser = problem_args::milliseconds)]
    seconds: Option<u64>,
    /// How many inputs to try at most
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    iterations: Option<u64>,
    #[command(flatten)]
    building: SourceArgs,
    #[command(flatten)]
    settings: ProblemArgs,
}

#[derive(Serialize)]
struct Facts<'a> {
    found: bool,
    iterations: u64,
    seed: u64,
    wall_ms: u128,
    largest_size: Option<u64>,
    note: Option<&'a str>,
    #[serde(flatten)]
    counterexample: Option<stress::Facts<'a>>,
    #[serde(flatten)]
    kept: Option<&'a Kept>,
}

#[derive(Serialize)]
struct Kept {
    saved: String,
    replay: String,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let overrides = args.settings.overrides();
    let source = args.building.read(&cx, &args.source)?;
    let problem = open_problem(&cx, &args, &overrides)?;
    let spec = match (&args.input, &problem.spec) {
        (Some(spec), _) => Some(problem_args::spec(spec, "--input")?),
        (None, path) => path.as_deref().map(Spec::load).transpose()?,
    };
    if spec.is_none() && args.generator.is_none() {
        return Err(Diagnostic::input("there is nothing to make inputs from")
            .fix("describe them, as in --input 'n: 1..100; a[n]: 1..1e9', or give a generator with --gen"));
    }
    let options = args.building.companion_options();
    let own_reference = overrides
        .reference
        .as_deref()
        .map(|path| cx.toolchain.read(path, &options))
        .transpose()?;
    let generator = args
        .generator
        .as_deref()
        .map(|path| cx.toolchain.read(path, &options))
        .transpose()?;

    cx.stage("compiling", 0);
    let (solution, jury) = std::thread::scope(|scope| {
        let solution = scope.spawn(|| judge::build(&cx, &problem, &source, args.building.sanitize));
        let jury = build_jury(&cx, &problem, own_reference.as_ref(), generator.as_ref());
        (
            solution
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            jury,
        )
    });
    let seed = overrides
        .seed
        .unwrap_or_else(|| crate::base::rng::fresh_seed() % FRESH_SEEDS);
    let solution = match solution? {
        Build::Built(program) => program,
        Build::Failed(message) => {
            let facts = json!({
                "found": false, "iterations": 0, "seed": seed, "wall_ms": 0, "largest_size": null, "note": null,
                "verdict": "CE", "message": message,
            });
            app.report(&facts, || report::compile_error(&message));
            return Ok(Exit::Rejected);
        }
    };
    let (reference, generator) = jury?;

    let programs = Programs::new(&problem, &solution, reference.as_ref());
    if problem.compares() {
        prepare::vet_flags(&cx, &programs.checker_args)?;
    }
    let inputs = match (&generator, &spec) {
        (Some(generator), spec) => Inputs::Generator(generator, spec.as_ref()),
        (None, Some(spec)) => Inputs::Spec(spec),
        (None, None) => unreachable!("refused above"),
    };
    let usual_time = if args.iterations.is_some() {
        NO_DEADLINE
    } else {
        USUAL_TIME
    };
    let plan = SearchOptions {
        seed,
        time: args.seconds.map_or(usual_time, Duration::from_millis),
        iterations: args.iterations,
    };
    let report = stress::search(&cx, &programs, inputs, &plan)?;

    let pair = overrides.reference.as_deref().zip(own_reference.as_ref());
    let kept = report.found.as_ref().and_then(|found| {
        keep(&args, &problem, pair, found)
            .inspect_err(|error| app.warn(&format!("the case is not saved: {}", error.brief())))
            .ok()
    });
    let opponent = overrides
        .reference
        .as_deref()
        .map_or(problem.id.as_str().into(), Path::to_string_lossy);
    present(app, &args, &report, &opponent, kept.as_ref());
    Ok(if report.found.is_some() {
        Exit::Rejected
    } else {
        Exit::Done
    })
}

/// The problem without its generated tests, unless they are needed to derive its time limit.
fn open_problem(cx: &Context, args: &Args, overrides: &Overrides) -> Result<Problem> {
    let mut problem = match &args.problem {
        Some(locator) => {
            let usual_seed = Overrides {
                seed: None,
                ..overrides.clone()
            };
            prepare::timed(cx, prepare::open(cx, locator, overrides)?, &usual_seed)?
        }
        None if overrides.reference.is_none() => {
            return Err(
                Diagnostic::input("there is nothing to compare the solution with")
                    .fix("name a problem before the source, or a reference with --ref"),
            );
        }
        None => {
            let mut problem = problem::empty_problem("stress");
            overrides.apply(&mut problem)?;
            problem
        }
    };
    if args.building.sanitize {
        prepare::allow_for_sanitizers(&mut problem.limits);
    }
    Ok(problem)
}

/// The reference and the generator, where each is needed.
fn build_jury(
    cx: &Context,
    problem: &Problem,
    reference: Option<&Source>,
    generator: Option<&Source>,
) -> Result<(Option<Program>, Option<Program>)> {
    let build = |role: &str, problem: &Problem, source: &Source| match judge::build(
        cx, problem, source, false,
    )? {
        Build::Built(program) => Ok(program),
        Build::Failed(message) => Err(Diagnostic::judge(format!(
            "the {role} `{}` does not compile",
            source.name
        ))
        .cause(message)),
    };
    let reference = match reference {
        _ if !Programs::need_answers(problem) => None,
        Some(source) => Some(build("reference", problem, source)?),
        None => Some(judge::build_reference(cx, problem)?),
    };
    let generator =
        generator.map(|source| build("generator", &problem::empty_problem("generator"), source));
    Ok((reference, generator.transpose()?))
}

fn keep(
    args: &Args,
    problem: &Problem,
    pair: Option<(&Path, &Source)>,
    found: &Counterexample,
) -> Result<Kept> {
    let folder = match (&args.problem, pair) {
        (None, Some((path, reference))) => {
            saved_cases::folder_for_pair(&args.source, path, reference)?
        }
        _ => saved_cases::folder_for_problem(problem)?,
    };
    let input = saved_cases::save(&folder, found)?;
    let name = input.file_stem().unwrap_or_default().to_string_lossy();
    let call = call::this_one().without(&["--json"]);
    let call = call.without_valued(&["--input", "--gen", "--seconds", "--iterations", "--seed"]);
    let replay = match args.problem {
        Some(_) => call
            .into_judge(None)
            .with("--test", &format!("saved/{name}")),
        None => call
            .without_valued(&["--ref"])
            .into_judge(Some(&folder.to_string_lossy()))
            .with("--test", &name),
    };
    Ok(Kept {
        saved: input.to_string_lossy().into_owned(),
        replay: replay.to_string(),
    })
}

fn present(
    app: &App,
    args: &Args,
    report: &stress::StressResult,
    opponent: &str,
    kept: Option<&Kept>,
) {
    let facts = Facts {
        found: report.found.is_some(),
        iterations: report.iterations,
        seed: report.seed,
        wall_ms: report.elapsed.as_millis(),
        largest_size: report.largest_size,
        note: report.limitation.as_deref(),
        counterexample: report.found.as_ref().map(Counterexample::facts),
        kept,
    };
    let steps: Vec<_> = kept
        .iter()
        .flat_map(|kept| {
            [
                ("saved", kept.saved.clone()),
                ("replay", kept.replay.clone()),
            ]
        })
        .collect();
    app.report(&facts, || {
        stress::report::render(report, &args.source.to_string_lossy(), opponent, &steps)
    });
}
