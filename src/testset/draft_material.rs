//! Gathers what a draft is made from: a statement, inputs, and the reference's source.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::files::{self, Entry};
use crate::base::model::MIB;
use crate::base::{archive, text};
use crate::problem::{self, Problem, Statement, StatementFormat};
use crate::spec::draft::Material;

/// For all inputs together. The smallest are read first.
const MAX_INPUT_BYTES: u64 = 64 * MIB;
const SAMPLE_FOLDERS: [&str; 7] = [
    "test", "tests", "sample", "samples", "example", "examples", "data",
];

/// Also gives the folder that its draft belongs in.
pub fn from_path(cache: &Cache, from: &str, warn: &dyn Fn(&str)) -> Result<(Material, PathBuf)> {
    let path = Path::new(from);
    let of_statement = |statement| Material {
        statement,
        ..Material::default()
    };
    if from == "-" {
        let mut bytes = Vec::new();
        std::io::stdin()
            .take(2 * MIB)
            .read_to_end(&mut bytes)
            .or_input("read", path)?;
        let folder = cache.temp_dir()?;
        let pasted = folder.path().join("pasted");
        std::fs::write(&pasted, bytes).or_judge("write", &pasted)?;
        let statement = Statement::at(&pasted)?
            .outline()
            .map_err(|error| error.in_file("-"))?;
        return Ok((of_statement(statement), ".".into()));
    }
    if path.is_file() && !archive::is_zip(path) && !path.ends_with("problem.yaml") {
        let material = match path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("in"))
        {
            true => Material {
                inputs: inputs(vec![path.to_owned()], warn)?,
                ..Material::default()
            },
            false => of_statement(Statement::at(path)?.outline()?),
        };
        return Ok((material, files::parent(path).to_owned()));
    }
    let problem = problem::open(cache, from)?.problem;
    let material = of_problem(&problem, warn)?;
    if material.inputs.is_empty() && material.statement.is_empty() {
        let error = Diagnostic::input(format!("`{from}` has nothing to draft from"));
        return Err(error.fix("add NAME.in files, or a statement as .md, .html, .tex or .txt"));
    }
    Ok((material, home(cache, &problem)))
}

/// The problem's folder, unless that is a copy in the cache.
pub fn home(cache: &Cache, problem: &Problem) -> PathBuf {
    if problem.root.starts_with(cache.root()) {
        ".".into()
    } else {
        problem.root.clone()
    }
}

pub fn of_problem(problem: &Problem, warn: &dyn Fn(&str)) -> Result<Material> {
    let mut paths: Vec<_> = problem
        .tests
        .iter()
        .map(|test| test.input.clone())
        .filter(|input| !problem.commands.is_pending(input))
        .collect();
    if paths.is_empty() {
        paths = loose_inputs(&problem.root);
    }
    let reference = problem
        .references
        .first()
        .and_then(|program| text::read(&program.path, MIB).ok());
    Ok(Material {
        statement: statement(problem, warn)?,
        inputs: inputs(paths, warn)?,
        reference: reference.unwrap_or_default(),
    })
}

/// A contestant's folder may hold anything, so only the usual places are looked at.
pub fn beside_solution(folder: &Path, warn: &dyn Fn(&str)) -> Result<Material> {
    let mut problem = problem::empty_problem("stress");
    problem.root = folder.to_owned();
    of_problem(&problem, warn)
}

/// `1.in`, `in1.txt` or `input-1.txt`, in the folder or in one that is named for samples.
fn loose_inputs(folder: &Path) -> Vec<PathBuf> {
    let enter = |entry: &Entry| SAMPLE_FOLDERS.contains(&entry.file_name().to_lowercase().as_str());
    let is_input = |entry: &Entry| {
        let name = entry.file_name().to_lowercase();
        let word = name
            .trim_end_matches(".txt")
            .trim_end_matches(|last: char| last.is_ascii_digit() || "-_".contains(last));
        entry.is_file()
            && (entry.extension() == "in" && name != "makefile.in"
                || ["in", "input"].contains(&word))
    };
    let entries = files::walk(folder, &enter).unwrap_or_default();
    entries
        .into_iter()
        .filter(is_input)
        .map(|entry| entry.path)
        .collect()
}

fn inputs(paths: Vec<PathBuf>, warn: &dyn Fn(&str)) -> Result<Vec<String>> {
    let mut sized: Vec<_> = paths
        .into_iter()
        .map(|path| (path.metadata().map_or(0, |data| data.len()), path))
        .collect();
    sized.sort();
    let (mut inputs, mut total) = (Vec::new(), 0);
    for (size, path) in &sized {
        total += size;
        if total > MAX_INPUT_BYTES {
            let left = text::count(sized.len() - inputs.len(), "input");
            warn(&format!(
                "the draft leaves out the largest {left}, and may refuse them: it reads {} in all",
                text::size(MAX_INPUT_BYTES)
            ));
            break;
        }
        inputs.push(text::read(path, MAX_INPUT_BYTES)?);
    }
    Ok(inputs)
}

/// The problem's own statement, or else the one page in its folder that describes an input.
fn statement(problem: &Problem, warn: &dyn Fn(&str)) -> Result<String> {
    match problem::statement(problem) {
        Some(pdf) if pdf.format == StatementFormat::Pdf => warn(&format!(
            "the draft does not use `{}`: save its text as statement.txt",
            pdf.path.display()
        )),
        Some(statement) => return statement.outline(),
        None => {}
    }
    let is_page = |entry: &Entry| {
        entry.is_file() && ["md", "html", "htm", "tex"].contains(&entry.extension().as_str())
    };
    let pages = files::list(&problem.root)?.into_iter().filter(is_page);
    let texts = pages.filter_map(|entry| {
        Statement::at(&entry.path)
            .and_then(|page| page.outline())
            .ok()
    });
    let mut texts: Vec<_> = texts
        .filter(|text| text.contains("Input"))
        .take(2)
        .collect();
    if texts.len() > 1 {
        warn("the draft uses no statement, since several files could be it: name one `statement`");
        texts.clear();
    }
    Ok(texts.pop().unwrap_or_default())
}
