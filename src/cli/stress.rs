//! `cairn stress`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::app::{App, Exit};
use super::call::{self, Call};
use super::problem_args::{self, ProblemArgs, SourceArgs};
use crate::base::diagnostic::Result;
use crate::base::model::MIB;
use crate::base::{files, style, text};
use crate::judge::{self, Context};
use crate::language::function_style::Outline;
use crate::practice::json::{SavedCaseJson, StressJson};
use crate::practice::stress_files::{self, Given};
use crate::practice::stress_solution::{StressOutcome, StressRequest};
use crate::problem::Problem;
use crate::search::stress::{self, StressResult, saved_cases};
use crate::spec::Spec;
use crate::testset::drafts::{self, WithDraft};

const EXAMPLES: &str = "\
Examples:
  cairn stress                                         this folder's solution, brute force and spec
  cairn stress sol.cpp --input 'n: 1..1e5'             with no reference: crashes and timeouts
  cairn stress examples.txt sol.py --ref brute.py      a page pasted from LeetCode
  cairn stress sol.cpp --ref brute.py                  drafts a spec from the samples beside it
  cairn stress sol.cpp --ref brute.py --input 'n: 1..1e5; a[n]: -1e9..1e9'
  cairn stress sol.cpp --ref brute.py --gen gen.py     gen.py gets a seed as its argument
  cairn stress stone-row sol.cpp                       the problem's own spec and reference";

/// Find the smallest input on which a solution fails
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The problem whose spec, reference and checker to use
    /// [default: this folder, if it is a problem's]
    problem: Option<String>,
    /// The solution to test
    /// [default: the solution in this folder]
    source: Option<PathBuf>,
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

/// The report cuts an input's lines, so arguments up to this size are printed again whole.
const PASTED_BYTES: usize = 4096;

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let (named_problem, source_path) = stress_files::problem_and_source(
        &cx.toolchain,
        args.problem.as_deref(),
        args.source.as_deref(),
    )?;
    let source = args.building.read(&cx, &source_path)?;
    let mut overrides = args.settings.overrides();
    let has_reference = overrides.reference.is_some();
    let locator = (named_problem.clone())
        .or_else(|| stress_files::problem_here(&source_path, &source, has_reference));
    let locator = locator.as_deref();
    let uses_this_folder = named_problem.is_none() && locator == Some(".");
    let given = Given {
        reference: has_reference || overrides.checkers.interactor.is_some(),
        inputs: args.input.is_some() || args.generator.is_some(),
    };
    let found = stress_files::find(&cx, locator, &source_path, given)?;
    let is_source_named = args.source.is_some() || args.problem != named_problem;
    announce(app, (!is_source_named).then_some(&*source_path), &found);
    overrides.reference = overrides.reference.or(found.reference.clone());
    let generator = args.generator.clone().or(found.generator);
    let companions = overrides.reference.iter().chain(&generator);
    args.building.trust(&cx, companions.map(PathBuf::as_path));

    let mut spec = match &found.spec {
        Some(path) => Some(Spec::load(path)?),
        None => problem_args::input_spec(args.input.as_deref())?,
    };
    let mut draft = None;
    if spec.is_none() && generator.is_none() {
        let reference = overrides.reference.as_deref();
        draft = drafts::for_stress(&cx, locator, (&source_path, &source), reference)?;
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
        is_spec_drafted: draft.is_some(),
        generator: generator.as_deref(),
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
    let find = Find {
        request: &request,
        problem: &problem,
        named_problem: named_problem.as_deref(),
        source: &source_path.to_string_lossy(),
        is_source_named,
        found_reference: found.reference.as_deref(),
    };
    let saved = find.save(&cx, &result).unwrap_or_else(|error| {
        app.warn(&format!("the case is not saved: {}", error.brief()));
        None
    });
    let mut next_steps = match &saved {
        Some(case) => vec![
            ("saved", case.saved.clone()),
            ("replay", case.replay.clone()),
        ],
        None => Vec::new(),
    };
    if uses_this_folder && Path::new("problem.yaml").is_file() {
        next_steps.insert(0, ("settings", "./problem.yaml".into()));
    }
    if let Some(draft) = draft.as_ref().filter(|_| result.found.is_some()) {
        next_steps.push(("draft", super::drafts::caution(draft)));
    }
    if !result.is_checked && result.found.is_none() {
        next_steps.push((
            "next",
            "write brute.py beside it, or name a reference with --ref".into(),
        ));
    }
    let overrides = &request.overrides;
    let reference = match overrides.reference.as_deref().or(overrides.checkers.last()) {
        Some(path) => path.to_string_lossy(),
        None => problem.id.as_str().into(),
    };
    let json = WithDraft {
        report: StressJson::new(&result, saved.as_ref()),
        draft: draft.as_ref(),
    };
    app.report(&json, || {
        let report = stress::report::render(&result, find.source, &reference, &next_steps);
        report + &whole_arguments(&problem, &result).unwrap_or_default()
    });
    Ok(if result.found.is_some() {
        Exit::Rejected
    } else {
        Exit::Done
    })
}

/// Names the files that were taken without being asked for.
fn announce(app: &App, source: Option<&Path>, found: &stress_files::Found) {
    let files = [
        ("solution", source),
        ("reference", found.reference.as_deref()),
        ("spec", found.spec.as_deref()),
        ("generator", found.generator.as_deref()),
    ];
    let named = files.into_iter().filter_map(|(role, path)| {
        Some(format!(
            "{} as the {role}",
            style::name(path?.to_string_lossy())
        ))
    });
    let named = Vec::from_iter(named);
    if !named.is_empty() {
        app.note(&format!("using {}", named.join(", ")));
    }
}

/// A failing input for pasted examples, ready for the site's box of test cases.
fn whole_arguments(problem: &Problem, result: &StressResult) -> Option<String> {
    Outline::parse(problem.signature.as_deref()?)?;
    let input = &result.found.as_ref()?.input;
    let whole = || format!("\nTo paste as a test case:\n{}", text::escape(input));
    (input.len() <= PASTED_BYTES).then(whole)
}

/// What it takes to save a failing input, and to say how it is run again.
struct Find<'a> {
    request: &'a StressRequest<'a>,
    problem: &'a Problem,
    named_problem: Option<&'a str>,
    source: &'a str,
    is_source_named: bool,
    found_reference: Option<&'a Path>,
}

impl Find<'_> {
    fn save(&self, cx: &Context, result: &StressResult) -> Result<Option<SavedCaseJson>> {
        let Some(found) = &result.found else {
            return Ok(None);
        };
        let (input, replay) = if result.is_find_unanswered {
            let input = saved_cases::save_unanswered(&found.input)?;
            let file = text::shell_quote(&input.to_string_lossy());
            (input, format!("{} < {file}", self.run_call()))
        } else {
            let input = self
                .request
                .save(cx, self.problem, Path::new(self.source), found)?;
            let replay = self.judge_call(&input).to_string();
            (input, replay)
        };
        Ok(Some(SavedCaseJson {
            saved: input.to_string_lossy().into_owned(),
            replay,
        }))
    }

    fn without_search_flags() -> Call {
        let flags = ["--input", "--gen", "--seconds", "--iterations", "--seed"];
        call::this_one().without(&["--json"]).without_valued(&flags)
    }

    fn judge_call(&self, input: &Path) -> Call {
        let name = input.file_stem().unwrap_or_default().to_string_lossy();
        let call = Self::without_search_flags();
        if self.request.saves_with_problem(self.problem) {
            let mut call = call.into_command(&["judge"]);
            // `judge` looks for no brute force, and needs one for the tests that it generates.
            if let Some(path) = self.found_reference.filter(|_| self.problem.spec.is_some()) {
                call = call.with("--ref", &path.to_string_lossy());
            }
            return call.with("--test", &format!("saved/{name}"));
        }
        let folder = files::parent(input).to_string_lossy();
        let mut start = vec!["judge", &folder];
        start.extend((!self.is_source_named).then_some(self.source));
        call.without_valued(&["--ref"])
            .without(&Vec::from_iter(self.named_problem))
            .into_command(&start)
            .with("--test", &name)
    }

    /// `cairn run` has looser limits of its own, so these are spelled out.
    fn run_call(&self) -> Call {
        let limits = self.problem.limits;
        let mut call = Self::without_search_flags()
            .without_flags_of::<ProblemArgs>()
            .without(&[self.source, self.named_problem.unwrap_or(self.source)])
            .into_command(&["run", self.source])
            .with(
                "--time-limit",
                &text::number(limits.cpu_ms as f64 / 1000.0, 3),
            )
            .with(
                "--memory-limit",
                &text::number(limits.memory_bytes as f64 / MIB as f64, 3),
            );
        if let Some(locator) = self.request.locator {
            call = call.with("--problem", locator);
        }
        call
    }
}
