//! Keeps a drafted spec where the user can edit it, and keeps marks from resting on one.
//!
//! A draft's first line has a checksum of the rest, so an edited draft is told from an
//! untouched one and is never replaced. Tests made from a draft get a note beside them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::call_examples::CallExamples;
use super::recipe::GENERATORS;
use super::{draft_material, lockfile};
use crate::base::atomic_write::write_atomically;
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::MIB;
use crate::base::{files, text};
use crate::judge::Context;
use crate::language::Source;
use crate::problem::{self, Origin, Problem, Test};
use crate::spec::draft::{self, Material};
use crate::spec::{Spec, calls};

pub const DRAFT_FILE: &str = "draft.spec";
/// Lies beside the tests that were generated from a draft.
const NOTE_FILE: &str = "from-draft.txt";
pub const HOW_TO_ADOPT: &str = "check the draft, save it as generators/input.spec in the problem's folder, and run `cairn gen` again";

/// The `draft` of `--json`, and all that `spec --draft` prints.
#[derive(Serialize)]
pub struct DraftReport {
    pub spec: String,
    /// `None` if it could not be saved.
    pub saved: Option<String>,
    /// It is the user's edit of an earlier draft.
    pub edited: bool,
}

/// A command's report, with the draft that it used.
#[derive(Serialize)]
pub struct WithDraft<'a, T> {
    #[serde(flatten)]
    pub report: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<&'a DraftReport>,
}

impl DraftReport {
    /// Tests are generated only from a draft that the user can look at afterwards.
    pub fn path(&self) -> Result<PathBuf> {
        let unsaved = || {
            Diagnostic::input("no tests are generated from a draft that could not be saved")
                .fix("make the folder writable, or copy it")
        };
        self.saved.as_ref().map(PathBuf::from).ok_or_else(unsaved)
    }

    pub fn parse(&self) -> Result<Spec> {
        Spec::parse(&self.spec, self.saved.as_deref().unwrap_or(DRAFT_FILE))
    }
}

fn first_line(body: &str) -> String {
    let checksum = &lockfile::hash_bytes(body.as_bytes())[..8];
    format!("# A draft by cairn ({checksum}). Check it; once you edit it, it is never replaced.")
}

/// The draft that is saved at `path`, if one is.
fn load(path: &Path) -> Result<Option<DraftReport>> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    let spec = text::read(path, MIB)?;
    let edited = spec
        .split_once('\n')
        .is_none_or(|(first, body)| first != first_line(body));
    Ok(Some(DraftReport {
        spec,
        saved: Some(path.display().to_string()),
        edited,
    }))
}

fn path_in(folder: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let folder = folder
        .strip_prefix(&here)
        .or_else(|_| folder.strip_prefix("."))
        .unwrap_or(folder);
    folder.join(DRAFT_FILE)
}

fn draft_and_save(material: &Material, path: &Path, warn: &dyn Fn(&str)) -> Result<DraftReport> {
    save(&draft::draft(material)?.text, path, warn)
}

fn save(body: &str, path: &Path, warn: &dyn Fn(&str)) -> Result<DraftReport> {
    let spec = format!("{}\n{body}", first_line(body));
    let saving = match load(path) {
        Ok(Some(old)) if old.edited => Err(Diagnostic::input(format!(
            "`{}` has your edits; remove it to start afresh",
            path.display()
        ))),
        Ok(_) => write_atomically(path, spec.as_bytes()),
        Err(error) => Err(error),
    };
    let saving =
        saving.inspect_err(|error| warn(&format!("the draft is not saved: {}", error.brief())));
    Ok(DraftReport {
        spec,
        saved: saving.ok().map(|()| path.display().to_string()),
        edited: false,
    })
}

/// A new draft from a statement's file, `-`, a folder or a package.
pub fn from_path(
    cache: &Cache,
    from: &str,
    reference: Option<&Path>,
    warn: &dyn Fn(&str),
) -> Result<DraftReport> {
    let (mut material, folder) = draft_material::from_path(cache, from, warn)?;
    if let Some(path) = reference {
        material.reference = text::read(path, MIB)?;
    }
    draft_and_save(&material, &path_in(&folder), warn)
}

/// The draft to draw from: the saved one, unless it is untouched and out of date.
fn current(
    cx: &Context,
    mut material: Material,
    folder: &Path,
    reference: Option<&Path>,
) -> Result<Option<DraftReport>> {
    let path = path_in(folder);
    if let Some(saved) = load(&path)? {
        let spec = saved.parse()?;
        let refused = material
            .inputs
            .iter()
            .filter(|input| !draft::accepts(&spec, input))
            .count();
        if saved.edited && refused > 0 {
            cx.warn(&format!(
                "`{}` refuses {}",
                path.display(),
                text::count(refused, "sample")
            ));
        }
        // It may have been drafted from a pasted statement, which is not here to draft from again.
        if saved.edited || refused == 0 && material.statement.is_empty() {
            return Ok(Some(saved));
        }
    }
    if material.inputs.is_empty() && material.statement.is_empty() {
        return Ok(None);
    }
    if let Some(path) = reference.filter(|path| path.is_file()) {
        material.reference = text::read(path, MIB)?;
    }
    draft_and_save(&material, &path, &|words| cx.warn(words)).map(Some)
}

/// A draft for a problem that has no spec, if its tests are plain inputs.
fn for_problem(
    cx: &Context,
    problem: &Problem,
    reference: Option<&Path>,
) -> Result<Option<DraftReport>> {
    if problem.spec.is_some() || problem.interactor.is_some() || problem.signature.is_some() {
        return Ok(None);
    }
    let material = draft_material::of_problem(problem, &|words| cx.warn(words))?;
    current(
        cx,
        material,
        &draft_material::home(&cx.cache, problem),
        reference,
    )
}

/// A draft for pasted examples: the user's edit, or else a new one.
fn for_calls(cx: &Context, problem: &Problem, examples: &CallExamples) -> Result<DraftReport> {
    let path = path_in(&draft_material::home(&cx.cache, problem));
    if let Some(edited) = load(&path)?.filter(|saved| saved.edited) {
        return Ok(edited);
    }
    let body = calls::draft(&examples.interface, &examples.page)?;
    save(&body, &path, &|words| cx.warn(words))
}

/// A draft for `stress`: from the problem if one is named, and else from what lies beside the source.
pub fn for_stress(
    cx: &Context,
    locator: Option<&str>,
    (source_path, source): (&Path, &Source),
    reference: Option<&Path>,
) -> Result<Option<DraftReport>> {
    if let Some(locator) = locator {
        let problem = problem::open(&cx.cache, locator)?.problem;
        return match CallExamples::of(&problem, source)? {
            Some(examples) => for_calls(cx, &problem, &examples).map(Some),
            None if !problem.references.is_empty() => for_problem(cx, &problem, reference),
            None => for_problem(cx, &problem, reference.or(Some(source_path))),
        };
    }
    for folder in [files::parent(source_path), Path::new(".")] {
        let material = draft_material::beside_solution(folder, &|words| cx.warn(words))?;
        if let Some(draft) = current(cx, material, folder, reference.or(Some(source_path)))? {
            return Ok(Some(draft));
        }
    }
    Ok(None)
}

/// A draft for `gen`: if one is asked for, or if a reference is given and has no answer to fill in.
pub fn for_gen(
    cx: &Context,
    locator: &str,
    reference: Option<&Path>,
    is_asked_for: bool,
) -> Result<Option<DraftReport>> {
    if reference.is_none() && !is_asked_for {
        return Ok(None);
    }
    let problem = problem::open(&cx.cache, locator)?.problem;
    let is_answered = problem.tests.iter().all(|test| test.answer.is_some());
    let has_recipe = problem.root.join(GENERATORS).exists();
    let has_nothing_else_to_do =
        problem.origin == Origin::PlainFolder && is_answered && !has_recipe;
    if !is_asked_for && !has_nothing_else_to_do {
        return Ok(None);
    }
    let draft = for_problem(cx, &problem, reference)?;
    if is_asked_for && draft.is_none() {
        cx.warn("--draft does nothing here: it needs a problem with plain inputs or a statement, and no spec");
    }
    Ok(draft)
}

/// Whether `gen` is about to write tests that came from a draft: new ones, or copies of the first `stored`.
pub fn gives_drafted_tests(problem: &Problem, stored: usize, out: &Path) -> bool {
    let is_in_place = out.canonicalize().is_ok_and(|out| out == problem.root);
    match &problem.spec {
        Some(spec) if !spec.starts_with(problem.root.join(GENERATORS)) => true,
        // The problem's own spec replaces what a draft gave.
        Some(_) if is_in_place => false,
        _ => note_of(&problem.tests[..stored]).is_some(),
    }
}

pub fn leave_note(out: &Path) -> Result<()> {
    let note = format!(
        "These tests were generated from a drafted spec, so `cairn grade` refuses them.\nTo mark with them, {HOW_TO_ADOPT}.\n"
    );
    write_atomically(&out.join(NOTE_FILE), note.as_bytes())
}

pub fn remove_note(out: &Path) -> Result<()> {
    let path = out.join(NOTE_FILE);
    if path.is_file() {
        fs::remove_file(&path).or_input("remove", &path)
    } else {
        Ok(())
    }
}

fn note_of(tests: &[Test]) -> Option<PathBuf> {
    let folders: BTreeSet<_> = tests
        .iter()
        .flat_map(|test| test.input.ancestors().skip(1))
        .collect();
    folders
        .into_iter()
        .map(|folder| folder.join(NOTE_FILE))
        .find(|note| note.is_file())
}

/// Fails if some of the problem's tests were generated from a draft.
pub fn refuse_drafted_tests(problem: &Problem) -> Result<()> {
    let Some(note) = note_of(&problem.tests) else {
        return Ok(());
    };
    let error = Diagnostic::input(format!(
        "tests of `{}` were generated from a draft",
        problem.id
    ));
    Err(error
        .in_file(note)
        .cause("a draft guesses at the bounds, so a right program may fail them")
        .fix(HOW_TO_ADOPT))
}
