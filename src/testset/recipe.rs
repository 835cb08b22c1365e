//! What a problem says of how its tests are made, and one hash of all of it.
//!
//! The hash goes into the lockfile, so it must be the same on any machine: it
//! covers decoded text and relative names, and no compiler.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::lockfile::{GENERATOR_1_FOLDER, LOCK_FILE};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{files_under, stays_inside};
use crate::base::format_version;
use crate::base::hash::{Key, hash_file, hash_tree};
use crate::base::model::MIB;
use crate::base::text;
use crate::judge::{self, Context};
use crate::problem::{Origin, Problem};
use crate::spec::Spec;

pub const GENERATORS: &str = "generators";
/// Inputs kept for good, under `generators/`.
pub const KEPT_INPUTS: &str = "inputs";
pub const EQUIVALENT_MUTANTS: &str = "equivalent.toml";
pub const MAX_INPUT_BYTES: u64 = 256 * MIB;
const SETTINGS: &str = "tests.toml";
const SETTINGS_VERSION: u32 = 1;
const MAX_RUNS: u64 = 1000;

pub struct Recipe {
    pub folder: PathBuf,
    pub spec: Option<Spec>,
    /// Whether inputs are drawn from the spec; if not, it only validates.
    pub draw: bool,
    pub generators: Vec<Generator>,
    pub kept_inputs: Vec<PathBuf>,
    /// How many tests the problem stores, which count against a budget.
    pub stored_tests: usize,
    pub hash: String,
}

/// A program that prints one input, given a seed and its arguments.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generator {
    pub program: String,
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default = "once")]
    pub count: u32,
    pub name: Option<String>,
}

fn once() -> u32 {
    1
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    draw: Option<bool>,
    #[serde(default)]
    generator: Vec<Generator>,
}

impl Recipe {
    /// `None` for a problem that generates nothing.
    pub fn of(cx: &Context, problem: &Problem) -> Result<Option<Self>> {
        let folder = problem.root.join(GENERATORS);
        let settings: Settings =
            read_settings(&folder.join(SETTINGS), SETTINGS_VERSION)?.unwrap_or_default();
        check_generators(&settings.generator, &folder)
            .map_err(|error| error.in_file(folder.join(SETTINGS)))?;
        let kept = files_under(&folder.join(KEPT_INPUTS))?;
        let mut kept_inputs: Vec<_> = kept.into_iter().map(|(_, path)| path).collect();
        kept_inputs.retain(|path| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
        });
        let draw = problem.spec.is_some() && settings.draw.unwrap_or(true);
        // The spec's subtasks sort the tests that commands make, too.
        let sorts_commands = problem.spec.is_some() && !problem.commands.inputs.is_empty();
        if !draw && settings.generator.is_empty() && kept_inputs.is_empty() && !sorts_commands {
            return Ok(None);
        }

        let mut key = Key::new().with(reference_hash(cx, problem)?);
        let earlier_lock = format!("{GENERATOR_1_FOLDER}/{LOCK_FILE}");
        for (name, path) in files_under(&folder)? {
            if ![LOCK_FILE, &earlier_lock, EQUIVALENT_MUTANTS].contains(&&*name) {
                key = key.with(name).with(text::read(&path, MAX_INPUT_BYTES)?);
            }
        }
        if let Some(draft) = problem
            .spec
            .as_deref()
            .filter(|path| !path.starts_with(&folder))
        {
            key = key.with(text::read(draft, MAX_INPUT_BYTES)?);
        }
        let spec = problem.spec.as_deref().map(Spec::load).transpose()?;
        let data = match problem.origin {
            Origin::PlainFolder => problem.root.clone(),
            _ => problem.root.join("data"),
        };
        // A tidied copy of a stored test lies in the cache, but in no generated set.
        let is_stored = |input: &Path| {
            let mut folders = input.ancestors().skip(1);
            input.starts_with(&data) || !folders.any(|folder| folder.join(LOCK_FILE).is_file())
        };
        let stored = problem.tests.iter().filter(|test| is_stored(&test.input));
        Ok(Some(Self {
            stored_tests: stored.count(),
            folder,
            spec,
            draw,
            generators: settings.generator,
            kept_inputs,
            hash: key.to_string(),
        }))
    }
}

/// Validates `input`, and gives its size and the subtasks that it counts in.
pub fn size_and_subtasks(spec: &Spec, input: &[u8]) -> Result<(u64, Vec<usize>)> {
    let instance = spec.read(input)?;
    let subtasks = spec.subtasks_of(&instance);
    if subtasks.is_empty() && !spec.subtasks().is_empty() {
        return Err(
            Diagnostic::input("the input meets the condition of no subtask")
                .fix("add a subtask with no condition to the spec, or change the input"),
        );
    }
    Ok((instance.size(), subtasks))
}

/// Adds the validators, which decide what may be drawn. One that can't be read is not run either.
pub fn with_validators(cx: &Context, mut key: Key, problem: &Problem) -> Key {
    for (validator, args) in &problem.validators {
        let Ok(source) = judge::read_jury_source(cx, problem, &validator.program) else {
            continue;
        };
        for (name, bytes) in source.files() {
            key = key.with(name).with(bytes);
        }
        key = args.iter().fold(key, Key::with);
    }
    key
}

/// The hash of the reference's source, with all else that shapes its answers.
pub fn reference_hash(cx: &Context, problem: &Problem) -> Result<String> {
    let mut key = Key::new();
    for (name, value) in &problem.constants {
        key = key.with(name).with(value);
    }
    for setting in [
        &problem.signature,
        &problem.input_file,
        &problem.output_file,
    ] {
        key = key.with(setting.as_deref().unwrap_or_default());
    }
    for (language, folder) in &problem.includes {
        key = with_folder(key.with(language), folder)?;
    }
    if let Some(calls) = &problem.rules.calls {
        key = key.with("calls").with(&calls.setup);
    }
    if let Some(manager) = problem.manager().filter(|_| !problem.manager_decides()) {
        key = key.with(hash_tree(&manager.program.path)?);
    }
    if let Some(reference) = problem.references.first() {
        // One in a language that cairn does not know is never run: a stand-in is.
        let known = problem
            .references
            .iter()
            .find_map(|program| judge::read_jury_source(cx, problem, program).ok());
        let source = match known {
            Some(source) => source,
            None => judge::read_jury_source(cx, problem, reference)?,
        };
        for (name, bytes) in source.files() {
            key = key.with(name).with(bytes);
        }
    }
    Ok(key
        .with([u8::from(problem.interactor.is_some())])
        .to_string())
}

/// Adds the names and bytes of the files in `folder` to `key`.
pub fn with_folder(mut key: Key, folder: &Path) -> Result<Key> {
    for (name, path) in files_under(folder)? {
        key = key.with(name).with(hash_file(&path)?);
    }
    Ok(key)
}

/// Reads a TOML file that opens with `version = N`, if it exists.
pub fn read_settings<T: DeserializeOwned>(path: &Path, known_version: u32) -> Result<Option<T>> {
    if !path.is_file() {
        return Ok(None);
    }
    let text = text::read(path, MIB)?;
    let unreadable = |error| Diagnostic::in_toml(&error, &text, path);
    let mut table = toml::de::DeTable::parse(&text).map_err(unreadable)?;
    let version = table.get_mut().remove("version");
    let version =
        version.and_then(|value| value.get_ref().as_integer()?.as_str().parse::<u64>().ok());
    let Some(version @ 1..) = version else {
        return Err(Diagnostic::input("the file has no version")
            .in_file(path)
            .fix(format!("make `version = {known_version}` its first line")));
    };
    format_version::check("this file", version, known_version)
        .map_err(|error| error.in_file(path))?;
    let settings = T::deserialize(toml::de::Deserializer::from(table)).map_err(unreadable)?;
    Ok(Some(settings))
}

fn check_generators(generators: &[Generator], folder: &Path) -> Result<()> {
    let counts = generators
        .iter()
        .map(|generator| u64::from(generator.count));
    if counts.sum::<u64>() > MAX_RUNS {
        let message = format!("the generators' counts add up to more than {MAX_RUNS}");
        return Err(Diagnostic::input(message).fix("lower a `count`"));
    }
    for Generator { program, .. } in generators {
        if program.is_empty() || !stays_inside(program) || !folder.join(program).exists() {
            return Err(
                Diagnostic::input(format!("there is no generator `{program}`"))
                    .fix("name a file or a folder inside generators/"),
            );
        }
    }
    Ok(())
}
