//! `cairn stress`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::app::{App, Exit};
use super::call;
use super::problem_args::{self, ProblemArgs, SourceArgs};
use crate::base::diagnostic::Result;
use crate::base::files;
use crate::judge;
use crate::practice::json::{SavedCaseJson, StressJson};
use crate::practice::stress_solution::{StressOutcome, StressRequest};
use crate::search::stress;
use crate::testset::drafts::{self, WithDraft};

const EXAMPLES: &str = "\
Examples:
  cairn stress sol.cpp --ref brute.py                  drafts a spec from the samples beside it
  cairn stress sol.cpp --ref brute.py --input 'n: 1..1e5; a[n]: -1e9..1e9'
  cairn stress sol.cpp --ref brute.py --gen gen.py     gen.py gets a seed as its argument
  cairn stress stone-row sol.cpp                       the problem's own spec and reference";

/// Find the smallest input on which a solution fails
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_missing_positional = true)]
pub struct Args {
    /// The problem whose spec, reference and checker to use
    /// [default: this folder, if it has a problem.yaml]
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

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let uses_this_folder = args.problem.is_none() && Path::new("problem.yaml").is_file();
    let locator = args.problem.as_deref().or(uses_this_folder.then_some("."));
    let (overrides, source) = (
        args.settings.overrides(),
        args.building.read(&cx, &args.source)?,
    );
    let companions = overrides.reference.iter().chain(&args.generator);
    args.building.trust(&cx, companions.map(PathBuf::as_path));
    let mut spec = problem_args::input_spec(args.input.as_deref())?;
    let mut draft = None;
    if spec.is_none() && args.generator.is_none() {
        draft = drafts::for_stress(&cx, locator, &args.source, overrides.reference.as_deref())?;
    }
    if let Some(draft) = &draft {
        super::drafts::announce(app, draft);
        spec = Some(draft.parse()?);
    }
    let request = StressRequest {
        locator,
        overrides,
        source: &source,
        sanitize: args.building.sanitize,
        spec,
        generator: args.generator.as_deref(),
        source_options: args.building.companion_options(),
        time: args.seconds.map(Duration::from_millis),
        iterations: args.iterations,
    };
    let (problem, result) = match request.run(&cx)? {
        StressOutcome::Searched { problem, result } => (problem, result),
        StressOutcome::CompileError { seed, message } => {
            let json = StressJson::compile_error(seed, &message);
            app.report(&json, || judge::report::compile_error(&message));
            return Ok(Exit::Rejected);
        }
    };
    let mut saved = None;
    if let Some(found) = &result.found {
        match request.save(&cx, &problem, &args.source, found) {
            Ok(input) => {
                saved = Some(describe_saved_case(
                    &args,
                    &input,
                    request.saves_with_problem(&problem),
                ))
            }
            Err(error) => app.warn(&format!("the case is not saved: {}", error.brief())),
        }
    }
    let mut next_steps = match &saved {
        Some(case) => vec![
            ("saved", case.saved.clone()),
            ("replay", case.replay.clone()),
        ],
        None => Vec::new(),
    };
    if uses_this_folder {
        next_steps.insert(0, ("settings", "./problem.yaml".into()));
    }
    if let Some(draft) = draft.as_ref().filter(|_| result.found.is_some()) {
        next_steps.push(("draft", super::drafts::caution(draft)));
    }
    let reference = match &request.overrides.reference {
        Some(path) => path.to_string_lossy(),
        None => problem.id.as_str().into(),
    };
    let json = WithDraft {
        report: StressJson::new(&result, saved.as_ref()),
        draft: draft.as_ref(),
    };
    app.report(&json, || {
        stress::report::render(
            &result,
            &args.source.to_string_lossy(),
            &reference,
            &next_steps,
        )
    });
    Ok(if result.found.is_some() {
        Exit::Rejected
    } else {
        Exit::Done
    })
}

fn describe_saved_case(args: &Args, input: &Path, is_with_problem: bool) -> SavedCaseJson {
    let name = input.file_stem().unwrap_or_default().to_string_lossy();
    let call = call::this_one().without(&["--json"]).without_valued(&[
        "--input",
        "--gen",
        "--seconds",
        "--iterations",
        "--seed",
    ]);
    let replay = if is_with_problem {
        call.into_judge(None)
            .with("--test", &format!("saved/{name}"))
    } else {
        call.without(&Vec::from_iter(args.problem.as_deref()))
            .without_valued(&["--ref"])
            .into_judge(Some(&files::parent(input).to_string_lossy()))
            .with("--test", &name)
    };
    SavedCaseJson {
        saved: input.to_string_lossy().into_owned(),
        replay: replay.to_string(),
    }
}
