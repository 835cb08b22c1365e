//! `cairn bundle`.

use std::path::{Path, PathBuf};

use super::app::{App, Exit};
use super::problem_args::ProblemArgs;
use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::style::{self, GOOD, WARN, field, paint};
use crate::base::text;
use crate::judge::report::{self, Extras};
use crate::language::SourceOptions;
use crate::practice::bundle_solution::{BundleRequest, BundledSolution, Check};
use crate::practice::json::BundleJson;
use crate::practice::workspace;
use crate::testset::prepare::Overrides;

const EXAMPLES: &str = "\
Examples:
  cairn bundle sol.cpp -I ~/ac-library > submit.cpp
  cairn bundle src/bin/a.rs --out submit.rs      with its modules and path crates
  cairn bundle --inline ac-library-rs            for a judge that lacks that crate

The file is printed only once it has compiled by itself and passed the samples.";

/// Join a solution and its local libraries into one file to submit
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The solution [default: the one in this folder]
    source: Option<PathBuf>,
    /// A folder of your own headers or modules
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Take in this crate from the registry too
    #[arg(long, value_name = "CRATE")]
    inline: Vec<String>,
    /// The source's language, where its extension doesn't tell
    #[arg(long, value_name = "L")]
    lang: Option<String>,
    /// The problem whose samples to run [default: this folder's]
    #[arg(long)]
    problem: Option<String>,
    /// Only compile the result, as for a problem with many right answers
    #[arg(long, conflicts_with = "problem")]
    no_run: bool,
    /// Write to this file, not to stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    settings: ProblemArgs,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let path = match &args.source {
        Some(path) => path.clone(),
        None => workspace::source_here(&cx.toolchain, None)?,
    };
    let overrides = args.settings.overrides();
    for own in overrides.reference.iter().chain([&path]) {
        cx.toolchain.trust(own);
    }
    let options = SourceOptions {
        language: args.lang.clone(),
        include_dirs: args.include.clone(),
        ..SourceOptions::default()
    };
    let source = cx.toolchain.read(&path, &options)?;
    if let Some(out) = &args.out {
        refuse_to_replace(out, source.files().map(|(_, bytes)| bytes), &path)?;
    }
    let locator = match &args.problem {
        None if !args.no_run => workspace::problem_near(&path),
        named => named.clone(),
    };
    if locator.is_none() && overrides != Overrides::default() {
        app.warn("no test is run, so the flags for limits and comparison have no effect");
    }
    let request = BundleRequest {
        source: &source,
        inlined: &args.inline,
        locator: locator.as_deref(),
        overrides,
    };
    let bundled = request.run(&cx)?;
    if let Some(out) = args.out.as_ref().filter(|_| bundled.is_usable()) {
        write_atomically(out, bundled.bundle.text.as_bytes())?;
    }
    app.report(&BundleJson::from(&bundled), String::new);
    if !app.json() {
        if bundled.is_usable() && args.out.is_none() {
            app.print_verbatim(&bundled.bundle.text);
        }
        app.note(summary(&bundled, &path, args.no_run).trim_end());
    }
    Ok(bundled.verdict().map_or(Exit::Done, Exit::from))
}

/// A bundle must not take the place of a file that it was made of.
fn refuse_to_replace<'a>(
    out: &Path,
    files: impl Iterator<Item = &'a [u8]>,
    source: &Path,
) -> Result<()> {
    let Ok(present) = std::fs::read(out) else {
        return Ok(());
    };
    let files: Vec<&[u8]> = files.collect();
    let is_source = out.canonicalize().ok() == source.canonicalize().ok();
    // The bundle of a single file is a copy of it, and may be written again.
    let is_part = files.len() > 1 && files.contains(&&present[..]);
    if is_source || is_part {
        let message = format!("`{}` is part of the solution", out.display());
        return Err(Diagnostic::input(message).fix("give --out another file"));
    }
    Ok(())
}

fn summary(bundled: &BundledSolution, source: &Path, no_run: bool) -> String {
    let subject = format!("the bundle of {}", style::name(source.to_string_lossy()));
    let withheld = field("bundle", "not written, since it fails");
    let mut out = match &bundled.check {
        Check::CompileError(message) => return report::compile_error(message) + &withheld,
        Check::Judged(judgement) if !bundled.is_usable() => {
            let extras = Extras {
                source_name: &subject,
                partial: true,
                ..Extras::default()
            };
            return report::render(judgement, &extras) + &withheld;
        }
        Check::Judged(_) => format!(
            "{}  {subject} compiles by itself and passes {}\n",
            paint(GOOD.bold(), "OK"),
            text::count(bundled.passed(), "test")
        ),
        Check::Compiled => {
            let why = if no_run {
                ""
            } else {
                ": no tests were found (see --problem)"
            };
            let mark = paint(WARN.bold(), "??");
            format!("{mark}  {subject} compiles by itself, but was not run{why}\n")
        }
    };
    let bundle = &bundled.bundle;
    out += &field("size", &text::size(bundle.text.len() as u64));
    if !bundle.inlined.is_empty() {
        out += &field("holds", &style::name(bundle.inlined.join(", ")));
    }
    if !bundle.needs.is_empty() {
        let needs = format!("{} from the judge", bundle.needs.join(", "));
        out += &field("needs", &style::name(needs));
    }
    out
}
