//! What `cairn spec` does: checks files, lists shapes and draws one input.
//!
//! The types here are what `--json` prints, so their field names are promised.

use std::fmt::Write as _;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::instance::Instance;
use super::parsed::Spec;
use super::request::{DrawRequest, Size};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::rng::{Rng, fresh_seed};
use crate::base::{style, text};

const MAX_INPUT_BYTES: u64 = 1 << 30;
/// The name of the random stream. Its text is part of the seed, so it never changes.
const DRAW_STREAM: &str = "spec";

#[derive(Serialize)]
pub struct ShapeList {
    pub shapes: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct DrawnInput<'a> {
    pub input: String,
    seed: u64,
    shape: &'static str,
    size: u64,
    subtasks: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct CheckedFiles<'a> {
    files: Vec<CheckedFile<'a>>,
    pub ok: bool,
}

#[derive(Serialize)]
struct CheckedFile<'a> {
    column: Option<usize>,
    error: Option<String>,
    line: Option<usize>,
    ok: bool,
    path: String,
    subtasks: Vec<&'a str>,
    /// The error in full, for the terminal.
    #[serde(skip)]
    diagnostic: Option<Diagnostic>,
}

pub fn find_subtask(spec: &Spec, name: Option<&str>) -> Result<Option<usize>> {
    let names: Vec<&str> = spec
        .subtasks()
        .iter()
        .map(|subtask| subtask.name.as_str())
        .collect();
    name.map(|name| index_of("subtask", name, &names))
        .transpose()
}

pub fn list_shapes(spec: &Spec) -> ShapeList {
    ShapeList {
        shapes: spec.shapes().iter().map(|shape| shape.name()).collect(),
    }
}

/// Draws in the shape of this name, from a fresh seed unless one is given.
pub fn draw_one<'a>(
    spec: &'a Spec,
    subtask: Option<usize>,
    size: Size,
    shape: &str,
    seed: Option<u64>,
) -> Result<DrawnInput<'a>> {
    let shape = spec.shapes()[index_of("shape", shape, &list_shapes(spec).shapes)?];
    let seed = seed.unwrap_or_else(|| fresh_seed() >> 32);
    let request = DrawRequest {
        subtask,
        size,
        shape,
        max_value: None,
    };
    let instance = spec.draw(&request, &mut Rng::new(seed, DRAW_STREAM))?;
    Ok(DrawnInput {
        input: String::from_utf8_lossy(&instance.to_bytes()).into_owned(),
        seed,
        shape: shape.name(),
        size: instance.size(),
        subtasks: subtask_names(spec, &instance),
    })
}

/// Checks that each file is valid, and in `subtask` if one is given. The path `-` is stdin.
pub fn check_files<'a>(
    spec: &'a Spec,
    paths: &[PathBuf],
    subtask: Option<usize>,
) -> Result<CheckedFiles<'a>> {
    let files = paths.iter().map(|path| check_file(spec, path, subtask));
    let files = files.collect::<Result<Vec<_>>>()?;
    Ok(CheckedFiles {
        ok: files.iter().all(|file| file.ok),
        files,
    })
}

fn check_file<'a>(spec: &'a Spec, path: &Path, subtask: Option<usize>) -> Result<CheckedFile<'a>> {
    let (subtasks, mut diagnostic) = match spec.read(&read_input(path)?) {
        Ok(instance) => (subtask_names(spec, &instance), None),
        Err(error) => (Vec::new(), Some(error.in_file(path))),
    };
    if let Some(wanted) = subtask.map(|index| &spec.subtasks()[index])
        && diagnostic.is_none()
        && !subtasks.contains(&wanted.name.as_str())
    {
        let error = Diagnostic::input(format!("the input is not in subtask `{}`", wanted.name))
            .cause(format!("its condition is `{}`", wanted.condition));
        diagnostic = Some(error.in_file(path));
    }
    let details = diagnostic.as_ref().map(Diagnostic::details);
    let place = details.and_then(|details| details.place.as_ref());
    Ok(CheckedFile {
        column: place.and_then(|place| place.column),
        error: details.map(|details| details.message.clone()),
        line: place.and_then(|place| place.line),
        ok: diagnostic.is_none(),
        path: path.display().to_string(),
        subtasks,
        diagnostic,
    })
}

impl CheckedFiles<'_> {
    pub fn render(&self) -> String {
        let mut out = String::new();
        for file in &self.files {
            if let Some(error) = &file.diagnostic {
                let label = style::paint(style::BAD.bold(), "invalid:");
                _ = writeln!(
                    out,
                    "{label} {}",
                    text::escape(error.to_string().as_bytes())
                );
            } else if !file.subtasks.is_empty() {
                let subtasks = style::paint(style::DIM, file.subtasks.join(" "));
                _ = writeln!(out, "{}  {subtasks}", style::name(&file.path));
            }
        }
        let valid = self.files.iter().filter(|file| file.ok).count();
        let summary = format!("{valid} of {} valid", text::count(self.files.len(), "file"));
        let colour = if self.ok { style::GOOD } else { style::BAD };
        format!("{out}{}\n", style::paint(colour, summary))
    }
}

fn index_of(noun: &str, name: &str, names: &[&str]) -> Result<usize> {
    if let Some(index) = names.iter().position(|known| *known == name) {
        return Ok(index);
    }
    let fix = match text::closest(name, names.iter().copied()) {
        Some(known) => format!("did you mean `{known}`?"),
        None if names.is_empty() => format!("leave out --{noun}"),
        None => format!("use one of {}", names.join(", ")),
    };
    Err(Diagnostic::input(format!("this spec has no {noun} `{name}`")).fix(fix))
}

fn subtask_names<'a>(spec: &'a Spec, instance: &Instance) -> Vec<&'a str> {
    let indices = spec.subtasks_of(instance).into_iter();
    indices
        .map(|index| spec.subtasks()[index].name.as_str())
        .collect()
}

fn read_input(path: &Path) -> Result<Vec<u8>> {
    if path != Path::new("-") {
        return text::read_bytes(path, MAX_INPUT_BYTES);
    }
    let mut bytes = Vec::new();
    let mut stdin = std::io::stdin().take(MAX_INPUT_BYTES);
    stdin.read_to_end(&mut bytes).or_input("read", path)?;
    Ok(bytes)
}
