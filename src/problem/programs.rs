//! Finds a package's own programs: validators, checkers, graders and included code.
//!
//! The format can't say that a program speaks testlib's protocol, or that a
//! submission uses named files. A package says so in `generators/judging.yaml`,
//! which other tools ignore.

use std::path::{Component, Path, PathBuf};

use super::findings::Findings;
use super::metadata::{self, JUDGING_KEYS, Metadata};
use super::{Checker, Origin, Problem, Protocol, Validator, ValidatorKind, Version, Yaml};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, Entry};
use crate::base::format_version;
use crate::base::model::MIB;
use crate::base::text;
use crate::language::JuryProgram;

/// The newest version of `generators/judging.yaml`.
const JUDGING_VERSION: u32 = 1;

/// What only a package's setter needs of its programs.
pub struct SetterPrograms {
    pub validators: Vec<Validator>,
    pub trusts_reference: bool,
}

/// Fills in the problem's programs.
pub fn read(
    problem: &mut Problem,
    metadata: &Metadata,
    findings: &Findings,
) -> Result<SetterPrograms> {
    let root = &problem.root.clone();
    let judging = Yaml::load(&root.join("generators/judging.yaml"))?;
    if let Some(version) = judging.get("version") {
        let number = version.text().ok().and_then(|text| text.parse().ok());
        let number = number
            .filter(|&number| number > 0)
            .ok_or_else(|| version.expected("1"))?;
        format_version::check("this file", number, JUDGING_VERSION)
            .map_err(|error| error.in_file(version.file()).on_line(version.line()))?;
    }
    metadata::check_keys(&judging, &[JUDGING_KEYS, &["version"]].concat(), findings)?;
    for key in JUDGING_KEYS {
        findings.superseded(metadata.yaml.get(key), judging.get(key));
    }
    let setting = |key| judging.get(key).or(metadata.yaml.get(key));
    problem.input_file = setting("input_file").map(file_name).transpose()?;
    problem.output_file = setting("output_file").map(file_name).transpose()?;

    let testlib = |value| {
        named_program(root, value).map(|program| Checker {
            program,
            protocol: Protocol::Testlib,
        })
    };
    problem
        .checkers
        .extend(setting("testlib_checker").map(testlib).transpose()?);
    problem.interactor = setting("testlib_interactor").map(testlib).transpose()?;
    if problem.interactor.is_none() && (problem.checkers.is_empty() || metadata.interactive) {
        read_output_validators(problem, metadata, findings)?;
    }

    let graders = without_leftovers(&root.join("graders"), findings)?;
    if graders.len() > 1 {
        findings.warn(format!(
            "graders/ holds several programs; `{}` is used",
            graders[0].name
        ));
    }
    problem.grader = graders.first().map(|entry| program(&entry.path));
    let includes = files::list(&root.join("include"))?
        .into_iter()
        .filter(Entry::is_folder);
    if problem.origin != Origin::PlainFolder {
        problem.includes = includes.map(|entry| (entry.name, entry.path)).collect();
    }
    problem.spec = Some(root.join("generators/input.spec")).filter(|path| path.is_file());
    let signature = Some(root.join("generators/signature")).filter(|path| path.is_file());
    problem.signature = signature.map(|path| text::read(&path, MIB)).transpose()?;

    Ok(SetterPrograms {
        validators: input_validators(root, setting("testlib_validators"), findings)?,
        trusts_reference: setting("trust_reference").map_or(Ok(false), Yaml::flag)?,
    })
}

fn input_validators(
    root: &Path,
    testlib_paths: Option<&Yaml>,
    findings: &Findings,
) -> Result<Vec<Validator>> {
    let mut validators = Vec::new();
    for value in testlib_paths.map_or(&[][..], Yaml::items) {
        let program = named_program(root, value)?;
        validators.push(Validator {
            name: files::name_of(&program.path),
            program,
            kind: ValidatorKind::Testlib,
        });
    }
    for folder in ["input_validators", "input_format_validators"] {
        for entry in without_leftovers(&root.join(folder), findings)? {
            if validators
                .iter()
                .all(|known| known.program.path != entry.path)
            {
                let kind = validator_kind(&entry)?;
                validators.push(Validator {
                    program: program(&entry.path),
                    name: entry.name,
                    kind,
                });
            }
        }
    }
    Ok(validators)
}

fn read_output_validators(
    problem: &mut Problem,
    metadata: &Metadata,
    findings: &Findings,
) -> Result<()> {
    let single = problem.root.join("output_validator");
    let mut inside = programs_in(&single)?;
    if inside.iter().any(is_program) {
        inside.retain(is_program);
    }
    let paths = match &inside[..] {
        [] => without_leftovers(&problem.root.join("output_validators"), findings)?
            .into_iter()
            .map(|entry| entry.path)
            .collect(),
        [only] if only.is_folder() => {
            findings.remark(format!(
                "output_validator/ should itself be the program, not hold `{}/`",
                only.name
            ));
            vec![only.path.clone()]
        }
        _ => vec![single],
    };
    // Only the legacy version has to ask for its validator; later ones use what is there.
    let implied = metadata.version != Version::Legacy || !inside.is_empty();
    if !metadata.custom_validation.unwrap_or(implied) {
        if let Some(path) = paths.first() {
            let path = findings.relative_path(path);
            findings.warn(format!(
                "{path} is not used, since problem.yaml does not say `validation: custom`"
            ));
        }
        return Ok(());
    }
    if paths.is_empty() && metadata.custom_validation.is_some() {
        return Err(
            Diagnostic::input("the problem needs an output validator, and has none")
                .in_file(metadata.yaml.file())
                .cause("its `type` or `validation` asks for one")
                .fix("put the program in `output_validator/`"),
        );
    }
    let mut checkers = Vec::new();
    for path in paths {
        let protocol = if uses_stock_testlib(&path)? {
            Protocol::Testlib
        } else {
            Protocol::Icpc
        };
        if protocol == Protocol::Testlib {
            findings.remark(format!(
                "{} speaks testlib's protocol, which other judges won't",
                findings.relative_path(&path)
            ));
        }
        checkers.push(Checker {
            program: program(&path),
            protocol,
        });
    }
    if !metadata.interactive {
        problem.checkers = checkers;
        return Ok(());
    }
    if checkers.len() > 1 {
        let first = findings.relative_path(&checkers[0].program.path);
        findings.warn(format!(
            "an interactive problem has one output validator; {first} is used"
        ));
    }
    problem.interactor = checkers.into_iter().next();
    Ok(())
}

fn validator_kind(entry: &Entry) -> Result<ValidatorKind> {
    let inside = programs_in(&entry.path)?;
    let main = if let [only] = &inside[..] {
        only
    } else {
        entry
    };
    Ok(match main.extension().as_str() {
        "ctd" => ValidatorKind::Checktestdata,
        "viva" => ValidatorKind::Viva,
        _ if uses_stock_testlib(&entry.path)? => ValidatorKind::Testlib,
        _ => ValidatorKind::Icpc,
    })
}

/// Whether a program leaves its exit codes to a `testlib.h` that is not patched to give 42.
fn uses_stock_testlib(path: &Path) -> Result<bool> {
    let folder = if path.is_dir() {
        path
    } else {
        path.parent().unwrap_or(path)
    };
    let header = folder.join("testlib.h");
    // A script can change the protocol in ways that no source shows.
    if !header.is_file() || folder.join("run").exists() || folder.join("build").exists() {
        return Ok(false);
    }
    let mut source = String::new();
    for entry in programs_in(folder)?
        .iter()
        .filter(|entry| entry.is_file() && entry.path.starts_with(path))
    {
        source += &text::read(&entry.path, 4 * MIB).unwrap_or_default();
    }
    let calls = [
        "registerTestlibCmd",
        "registerInteraction",
        "registerValidation",
    ];
    Ok(calls.iter().any(|call| source.contains(call))
        && !gives_42(&source)
        && !gives_42(&text::read(&header, 4 * MIB)?))
}

/// Whether some line of a source makes 42 an exit code.
pub fn gives_42(text: &str) -> bool {
    let about_exit = |line: &&str| {
        ["EXIT", "exit", "return"]
            .iter()
            .any(|word| line.contains(word))
    };
    text.lines().filter(about_exit).any(|line| {
        line.split(|c: char| !c.is_alphanumeric())
            .any(|word| word == "42")
    })
}

/// The entries of a folder that could be programs: no headers, READMEs or empty folders.
pub fn programs_in(folder: &Path) -> Result<Vec<Entry>> {
    const OTHER: &[&str] = &[
        "h", "hh", "hpp", "md", "txt", "yaml", "yml", "json", "pdf", "in", "ans", "out", "o",
        "class", "pyc",
    ];
    let mut entries = files::list(folder)?;
    entries.retain(|entry| match entry.is_folder() {
        true => files::list(&entry.path).is_ok_and(|inside| !inside.is_empty()),
        false => {
            let note = matches!(
                &*entry.name.to_lowercase(),
                "readme" | "placeholder" | "makefile" | "license"
            );
            entry.is_file() && !note && !OTHER.contains(&entry.extension().as_str())
        }
    });
    Ok(entries)
}

/// The program in `folder` that a command calls `name`, with or without its extension.
pub fn find_generator(folder: &Path, name: &str) -> Result<PathBuf> {
    let missing = || Diagnostic::input(format!("there is no generator `{name}`"));
    let home = files::name_of(folder);
    if !files::stays_inside(name.trim_start_matches("./")) {
        return Err(missing().fix(format!("name a file or a folder inside {home}/")));
    }
    let path = folder.join(name.trim_start_matches("./"));
    let own_name = files::name_of(&path);
    let programs = programs_in(files::parent(&path))?;
    let stem = own_name.strip_suffix(".exe").unwrap_or(&own_name);
    let is_source = |entry: &&files::Entry| {
        entry.is_file() && entry.stem() == stem && !["", "exe"].contains(&&*entry.extension())
    };
    // Beside `gen.cpp`, a file `gen` is what somebody compiled from it.
    match Vec::from_iter(programs.iter().filter(is_source))[..] {
        _ if path.is_dir() => Ok(path),
        [only] => Ok(only.path.clone()),
        [first, second, ..] => Err(Diagnostic::input(format!(
            "`{name}` may mean {} or {}",
            first.name, second.name
        ))
        .fix("give the generator's name with its extension")),
        [] if path.is_file() => Ok(path),
        [] => {
            let names = programs
                .iter()
                .flat_map(|entry| [entry.stem(), &entry.name]);
            Err(missing().fix(match text::closest(&own_name, names) {
                Some(near) => format!("try `{near}`"),
                None => format!("put its source in {home}/"),
            }))
        }
    }
}

/// The programs in `folder`. Beside a real one, a backup or a template is left out, with a warning.
fn without_leftovers(folder: &Path, findings: &Findings) -> Result<Vec<Entry>> {
    let (programs, others): (Vec<_>, Vec<_>) =
        programs_in(folder)?.into_iter().partition(is_program);
    if programs.is_empty() {
        return Ok(others);
    }
    for entry in others {
        let shown = findings.relative_path(&entry.path);
        findings.warn(format!(
            "{shown} is ignored: it is no source in a language of the format"
        ));
    }
    Ok(programs)
}

pub(super) fn is_program(entry: &Entry) -> bool {
    #[rustfmt::skip]
    const EXTENSIONS: &[&str] = &[
        "a68", "adb", "ads", "apl", "c", "c++", "cc", "cjs", "cl", "cob", "cpp", "cr", "cs", "ctd", "cxx", "d", "dart",
        "def", "dpr", "erl", "ex", "f90", "forth", "frt", "fs", "fth", "go", "hs", "java", "jl", "js", "kt", "lisp",
        "lua", "m", "mjs", "ml", "mod", "nim", "odin", "pas", "php", "pl", "pm", "py", "py2", "py3", "rb", "rkt", "rs",
        "scala", "sh", "sim", "sno", "ss", "st", "swift", "ts", "vb", "viva", "zig",
    ];
    let is_source = |entry: &Entry| {
        EXTENSIONS.contains(&entry.extension().as_str())
            || matches!(entry.file_name(), "build" | "run")
    };
    if entry.is_folder() {
        files::walk(&entry.path, &|_| true).is_ok_and(|inside| inside.iter().any(is_source))
    } else {
        is_source(entry)
    }
}

fn program(path: &Path) -> JuryProgram {
    JuryProgram {
        path: path.to_owned(),
        ..JuryProgram::default()
    }
}

fn named_program(root: &Path, value: &Yaml) -> Result<JuryProgram> {
    let path = Path::new(value.text()?);
    let inside = path
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if inside && root.join(path).exists() {
        Ok(program(&root.join(path)))
    } else {
        Err(value.expected("the path of a program, from the problem's folder"))
    }
}

pub(super) fn file_name(value: &Yaml) -> Result<String> {
    match value.text()? {
        name if matches!(name, "" | "." | "..") || name.contains(['/', '\0']) => {
            Err(value.expected("a file name with no folder, such as `input.txt`"))
        }
        name => Ok(name.to_owned()),
    }
}
