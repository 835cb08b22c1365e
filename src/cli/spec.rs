//! `cairn spec`: checks files against an input spec, draws an input from it, or drafts one.

use std::path::PathBuf;

use super::app::{App, Exit};
use super::problem_args;
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::spec::{Size, report};
use crate::testset::drafts;

const EXAMPLES: &str = "\
Examples:
  cairn spec 'n: 1..1e5; a[n]: 1..1e9'                   print a small input
  cairn spec input.spec --size largest --shape sorted
  cairn spec input.spec tests/*.in                       check files; exit 1 if one is invalid
  cairn spec --draft statement.html                      draft a spec; also from a folder of tests";

/// Check inputs against an input spec, draw one from it, or draft the spec
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A spec's text, or its file
    #[arg(required_unless_present = "draft")]
    spec: Option<String>,
    /// Draft a spec from a statement, `-` for pasted text, a package, or a folder of tests
    #[arg(long, value_name = "FROM", conflicts_with_all = ["spec", "seed", "size", "shape", "shapes", "subtask"])]
    draft: Option<String>,
    /// A solution, whose way of reading the input helps the draft
    #[arg(
        long = "ref",
        value_name = "SOURCE",
        requires = "draft",
        conflicts_with = "spec"
    )]
    reference: Option<PathBuf>,
    /// Inputs to check; `-` is stdin
    #[arg(value_name = "FILE", conflicts_with_all = ["seed", "size", "shape", "shapes"])]
    files: Vec<PathBuf>,
    /// Draw from this seed [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A number, `smallest` or `largest`
    #[arg(long, default_value = "10", value_parser = size)]
    size: Size,
    /// The pattern to draw
    #[arg(long, value_name = "NAME", default_value = "random")]
    shape: String,
    /// List the shapes that this spec has
    #[arg(long)]
    shapes: bool,
    /// Draw within this subtask, or check that the files are in it
    #[arg(long, value_name = "NAME")]
    subtask: Option<String>,
}

fn size(text: &str) -> Result<Size, String> {
    match (text, text.parse::<f64>()) {
        ("smallest", _) => Ok(Size::Smallest),
        ("largest", _) => Ok(Size::Largest),
        (_, Ok(size)) if size >= 0.0 && size.fract() == 0.0 => Ok(Size::About(size as u64)),
        _ => Err("give a whole number, `smallest` or `largest`".into()),
    }
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    if let Some(from) = &args.draft {
        let draft = drafts::from_path(&app.cache()?, from, args.reference.as_deref(), &|words| {
            app.warn(words)
        })?;
        app.report(&draft, || match &draft.saved {
            Some(path) => format!(
                "{}# Saved as {}\n",
                draft.spec,
                text::escape_line(path.as_bytes())
            ),
            None => draft.spec.clone(),
        });
        return Ok(Exit::Done);
    }
    let spec = problem_args::spec(&args.spec.unwrap_or_default(), "spec")?;
    let subtask = report::find_subtask(&spec, args.subtask.as_deref())?;
    if !args.files.is_empty() {
        let checked = report::check_files(&spec, &args.files, subtask)?;
        app.report(&checked, || checked.render());
        return Ok(if checked.ok {
            Exit::Done
        } else {
            Exit::Rejected
        });
    }
    if args.shapes {
        let list = report::list_shapes(&spec);
        app.report(&list, || list.shapes.join("\n") + "\n");
    } else {
        let drawn = report::draw_one(&spec, subtask, args.size, &args.shape, args.seed)?;
        app.report(&drawn, || drawn.input.clone());
    }
    Ok(Exit::Done)
}
