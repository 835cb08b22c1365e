//! `cairn gen`: writes a problem's tests, after hardening them if asked.

use std::path::PathBuf;
use std::time::Duration;

use super::app::{App, Exit};
use super::problem_args::milliseconds;
use crate::base::diagnostic::Result;
use crate::base::{rng, style};
use crate::setter::generate::{generate, report};
use crate::setter::mutants::HardenOptions;
use crate::testset::Request;
use crate::testset::drafts::{self, WithDraft};
use crate::testset::reference_check::Policy;

const EXAMPLES: &str = "\
Examples:
  cairn gen stone-row                       write testcases/stone-row/ and its lockfile
  cairn gen stone-row --seed 2718           a private set, which `judge` then uses here
  cairn gen tests/ --ref sol.cpp --out all  fill in missing answers
  cairn gen tests/ --ref sol.cpp            where none is missing: more tests, from a draft
  cairn gen myproblem --harden              add inputs that kill surviving mutants
  cairn gen myproblem --harden class/*.py   ... and that break these, if any can";

/// Write a problem's tests, and the lockfile of their hashes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A library id, a package, or a folder of tests
    problem: String,
    /// The folder to write [default: testcases/ID]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Generate from this seed [default: the lockfile's, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The solution that gives the answers
    #[arg(long = "ref", value_name = "SOURCE")]
    reference: Option<PathBuf>,
    /// Draw from a drafted spec if there is no other, even where answers are missing
    #[arg(long, conflicts_with = "harden")]
    draft: bool,
    /// Take the reference's answers as they are, without checking it
    #[arg(long)]
    trust_ref: bool,
    /// Generate afresh, and replace the locked tests even if they differ
    #[arg(long, conflicts_with = "harden")]
    update: bool,
    /// First add inputs that break surviving mutants, wrong submissions that pass, and each SOURCE
    #[arg(long, value_name = "SOURCE", num_args = 0.., help_heading = "Hardening")]
    harden: Option<Vec<PathBuf>>,
    /// How long to stress-test each program
    #[arg(long, value_name = "S", default_value = "3", value_parser = milliseconds, requires = "harden")]
    #[arg(help_heading = "Hardening")]
    seconds: u64,
    /// Make no mutants
    #[arg(long, requires = "harden", help_heading = "Hardening")]
    no_mutants: bool,
    /// Run each SOURCE even where this machine can't isolate it
    #[arg(long, requires = "harden", help_heading = "Hardening")]
    trusted: bool,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let harden = args.harden.map(|sources| HardenOptions {
        sources,
        // With no seed given each run searches anew, so running it again is worth something.
        seed: args.seed.unwrap_or_else(rng::fresh_seed),
        time: Duration::from_millis(args.seconds),
        mutants: !args.no_mutants,
    });
    if let Some(harden) = &harden {
        // The sources may well be a class's.
        app.require_isolation(args.trusted || harden.sources.is_empty())?;
    }
    let request = Request {
        out: args.out,
        seed: args.seed,
        update: args.update,
        reference_check: Policy::trusting_if(args.trust_ref),
    };
    let mut draft = None;
    if harden.is_none() {
        draft = drafts::for_gen(&cx, &args.problem, args.reference.as_deref(), args.draft)?;
    }
    if let Some(draft) = &draft {
        super::drafts::announce(app, draft);
    }
    let generated = generate(
        &cx,
        &args.problem,
        args.reference,
        &request,
        harden.as_ref(),
        draft.as_ref(),
    )?;
    let json = WithDraft {
        report: &generated,
        draft: draft.as_ref(),
    };
    app.report(&json, || {
        let advice = draft.as_ref().map(|_| {
            style::field(
                "draft",
                &format!("before you mark with these tests, {}", drafts::HOW_TO_ADOPT),
            )
        });
        report::render(&generated) + &advice.unwrap_or_default()
    });
    Ok(Exit::Done)
}
