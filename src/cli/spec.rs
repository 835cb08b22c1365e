//! `cairn spec`: checks files against an input spec, or draws an input from it.

use std::fmt::Write as _;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::app::{App, Exit};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::rng::{Rng, fresh_seed};
use crate::base::style;
use crate::base::text;
use crate::spec::{DrawRequest, Instance, Size, Spec};

const MAX_INPUT_BYTES: u64 = 1 << 30;
const EXAMPLES: &str = "\
Examples:
  cairn spec 'n: 1..1e5; a[n]: 1..1e9'                   print a small input
  cairn spec input.spec --size largest --shape sorted
  cairn spec input.spec tests/*.in                       check files; exit 1 if one is invalid";

/// Check inputs against an input spec, or draw one from it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A spec's text, or its file
    spec: String,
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

#[derive(Serialize)]
struct Checked<'a> {
    path: String,
    ok: bool,
    subtasks: Vec<&'a str>,
    error: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let spec = super::problem_args::spec(&args.spec, "spec")?;
    let names: Vec<&str> = spec
        .subtasks()
        .iter()
        .map(|subtask| subtask.name.as_str())
        .collect();
    let subtask = args
        .subtask
        .as_deref()
        .map(|name| pick("subtask", name, &names))
        .transpose()?;
    if !args.files.is_empty() {
        return check(&spec, &args.files, subtask, app);
    }
    let shapes = spec.shapes();
    let names: Vec<&str> = shapes.iter().map(|shape| shape.name()).collect();
    if args.shapes {
        app.report(&serde_json::json!({ "shapes": names }), || {
            names.join("\n") + "\n"
        });
        return Ok(Exit::Done);
    }
    let (shape, seed) = (
        shapes[pick("shape", &args.shape, &names)?],
        args.seed.unwrap_or_else(|| fresh_seed() >> 32),
    );
    let instance = spec.draw(
        &DrawRequest {
            subtask,
            size: args.size,
            shape,
            max_value: None,
        },
        &mut Rng::new(seed, "spec"),
    )?;
    let input = String::from_utf8_lossy(&instance.to_bytes()).into_owned();
    if app.json() {
        let subtasks = subtask_names(&spec, &instance);
        let facts = serde_json::json!({ "seed": seed, "shape": shape.name(), "size": instance.size(), "subtasks": subtasks, "input": input });
        app.report(&facts, String::new);
    } else {
        app.print(&input);
    }
    Ok(Exit::Done)
}

fn pick(noun: &str, name: &str, names: &[&str]) -> Result<usize> {
    names
        .iter()
        .position(|known| *known == name)
        .ok_or_else(|| {
            Diagnostic::input(format!("this spec has no {noun} `{name}`")).fix(match text::closest(
                name,
                names.iter().copied(),
            ) {
                Some(known) => format!("did you mean `{known}`?"),
                None if names.is_empty() => format!("leave out --{noun}"),
                None => format!("use one of {}", names.join(", ")),
            })
        })
}

fn subtask_names<'a>(spec: &'a Spec, instance: &Instance) -> Vec<&'a str> {
    spec.subtasks_of(instance)
        .into_iter()
        .map(|index| spec.subtasks()[index].name.as_str())
        .collect()
}

fn read(path: &Path) -> Result<Vec<u8>> {
    if path != Path::new("-") {
        return text::read_bytes(path, MAX_INPUT_BYTES);
    }
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(MAX_INPUT_BYTES)
        .read_to_end(&mut bytes)
        .or_input("read", path)
        .map(|_| bytes)
}

fn check(spec: &Spec, paths: &[PathBuf], subtask: Option<usize>, app: &App) -> Result<Exit> {
    let (mut files, mut out) = (Vec::new(), String::new());
    for path in paths {
        let outcome = spec.read(&read(path)?);
        let subtasks = outcome
            .as_ref()
            .map_or(Vec::new(), |instance| subtask_names(spec, instance));
        let missed = subtask
            .map(|index| &spec.subtasks()[index])
            .filter(|wanted| !subtasks.contains(&wanted.name.as_str()));
        let missed = missed.map(|wanted| {
            Diagnostic::input(format!("the input is not in subtask `{}`", wanted.name))
                .cause(format!("its condition is `{}`", wanted.condition))
        });
        let error = outcome.err().or(missed).map(|error| error.in_file(path));
        let place = error
            .as_ref()
            .and_then(|error| error.details().place.clone())
            .unwrap_or_default();
        let path = path.display().to_string();
        _ = match &error {
            Some(error) => writeln!(
                out,
                "{} {}",
                style::paint(style::BAD.bold(), "invalid:"),
                text::escape(error.to_string().as_bytes())
            ),
            None if subtasks.is_empty() => Ok(()),
            None => writeln!(
                out,
                "{}  {}",
                style::name(&path),
                style::paint(style::DIM, subtasks.join(" "))
            ),
        };
        let error = error.map(|error| error.details().message.clone());
        files.push(Checked {
            path,
            ok: error.is_none(),
            subtasks,
            error,
            line: place.line,
            column: place.column,
        });
    }
    let valid = files.iter().filter(|file| file.ok).count();
    let (is_ok, summary) = (
        valid == files.len(),
        format!("{valid} of {} valid", text::count(files.len(), "file")),
    );
    app.report(&serde_json::json!({ "ok": is_ok, "files": files }), || {
        format!(
            "{out}{}\n",
            style::paint(if is_ok { style::GOOD } else { style::BAD }, summary)
        )
    });
    Ok(if is_ok { Exit::Done } else { Exit::Rejected })
}
