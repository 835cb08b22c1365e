//! Reads a problem of Library Checker, whose `info.toml` lists generators and solutions.
//!
//! Its programs need a `params.h` that is made from that file, and headers from the repository's
//! `common/`. So the problem is laid out in the cache as an ordinary package, and read from there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::commands::{Claim, Claimed};
use super::findings::{Finding, Severity};
use super::package::{self, Package};
use super::{Origin, cached_files};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::{files, text};

const INFO: &str = "info.toml";
const REFERENCE: &str = "correct.cpp";
const MAX_FILE_BYTES: u64 = 64 * MIB;
const MAX_TESTS: u32 = 1000;
/// What the site allows every solution.
const MEMORY_MIB: u32 = 1024;
static MACRO: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)@\{(\w+)\.(\w+)\}").expect("a valid pattern"));

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
    #[serde(flatten)]
    others: toml::Table,
}

/// A generator that is run with 0, 1, … as its argument, or files with those numbers.
#[derive(Deserialize)]
struct Tests {
    name: String,
    number: u32,
    #[serde(flatten)]
    others: toml::Table,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// Whether it is a function for `grader/grader.cpp` to call.
    function: bool,
    #[serde(flatten)]
    others: toml::Table,
}

/// The package's files, by their paths in it.
type Files = BTreeMap<String, Vec<u8>>;

pub fn is_at(root: &Path) -> bool {
    root.join(INFO).is_file() && root.join("gen").is_dir() && !root.join("problem.yaml").exists()
}

pub fn read(cache: &Cache, root: &Path, id: &str) -> Result<Package> {
    let path = root.join(INFO);
    let text = text::read(&path, MIB)?;
    let info: Info =
        toml::from_str(&text).map_err(|error| Diagnostic::in_toml(&error, &text, &path))?;
    let in_info = |error: Diagnostic| error.in_file(&path);
    let mut files = sources(root, &info)?;
    let mut claims = Vec::new();
    add_tests(&mut files, &info, &published_hashes(root)?, &mut claims).map_err(in_info)?;
    add_solutions(&mut files, &info).map_err(in_info)?;
    add_settings(&mut files, &info, id).map_err(in_info)?;
    if let Some(task) = files.get("task.md") {
        let statement = statement(&text::decode(task), &info.params);
        files.insert("statement/problem.en.md".into(), statement.into());
    }
    add_common_headers(&mut files, root)?;

    let folder = cached_files::folder_of(cache, "library-checker", &Vec::from_iter(files))?;
    let mut package = package::read(cache, &folder, id, Origin::Package)?;
    package.problem.commands.claims = claims;
    let of_tests = info.tests.iter().map(|tests| &tests.others);
    let of_solutions = info.solutions.iter().map(|solution| &solution.others);
    let tables = [&info.others]
        .into_iter()
        .chain(of_tests)
        .chain(of_solutions);
    let mut unknown = BTreeSet::from_iter(tables.flat_map(toml::Table::keys));
    unknown.retain(|key| *key != "forum");
    for key in unknown {
        let message = format!("{INFO}: unknown key `{key}` is ignored");
        package.warnings.push(message.clone());
        package.findings.push(Finding {
            severity: Severity::Warning,
            message,
        });
    }
    Ok(package)
}

/// The problem's own files, without what Library Checker's script has made, and with `params.h`.
fn sources(root: &Path, info: &Info) -> Result<Files> {
    let mut files = Files::new();
    let is_made = |entry: &files::Entry| ["in", "out"].contains(&entry.name.as_str());
    for entry in files::walk(root, &|folder| !is_made(folder))? {
        if entry.is_file() && !entry.extension().is_empty() {
            files.insert(entry.name, text::read_bytes(&entry.path, MAX_FILE_BYTES)?);
        }
    }
    let mut header = String::new();
    for (name, value) in &info.params {
        header += &match value {
            toml::Value::Integer(number) => format!("#define {name} (long long){number}\n"),
            toml::Value::Float(number) => format!("#define {name} {number:?}\n"),
            toml::Value::Boolean(truth) => format!("#define {name} {truth}\n"),
            toml::Value::String(text) => format!("#define {name} {}\n", json!(text)),
            _ => {
                let message = format!("the parameter `{name}` must be a number or a string");
                return Err(Diagnostic::input(message).in_file(root.join(INFO)));
            }
        };
    }
    files.insert("params.h".into(), header.into());
    Ok(files)
}

fn published_hashes(root: &Path) -> Result<BTreeMap<String, String>> {
    let path = root.join("hash.json");
    if !path.is_file() {
        return Ok(BTreeMap::new());
    }
    serde_json::from_str(&text::read(&path, MIB)?).map_err(|error| {
        Diagnostic::input("the hashes can't be read")
            .cause(&error)
            .in_file(&path)
            .on_line(error.line().max(1))
    })
}

/// Copies the files under `from` to `to`, if `is_wanted` says so of their names there.
fn copy_folder(files: &mut Files, from: &str, to: &str, is_wanted: impl Fn(&str) -> bool) {
    let copies = files.iter().filter_map(|(name, bytes)| {
        let name = name.strip_prefix(from)?.strip_prefix('/')?;
        is_wanted(name).then(|| (format!("{to}/{name}"), bytes.clone()))
    });
    let copies = Vec::from_iter(copies);
    files.extend(copies);
}

fn required<'a>(files: &'a Files, name: &str) -> Result<&'a Vec<u8>> {
    let missing = || Diagnostic::input(format!("the problem has no file `{name}`"));
    files.get(name).ok_or_else(missing)
}

fn add_tests(
    files: &mut Files,
    info: &Info,
    hashes: &BTreeMap<String, String>,
    claims: &mut Vec<Claim>,
) -> Result<()> {
    let mut groups: BTreeMap<&str, Map<String, Value>> = BTreeMap::new();
    for Tests { name, number, .. } in &info.tests {
        if *number > MAX_TESTS {
            return Err(Diagnostic::input(format!(
                "`{name}` has more than {MAX_TESTS} tests"
            )));
        }
        let (stem, extension) = files::split_extension(name);
        let group = if stem == "example" {
            "sample"
        } else {
            "secret"
        };
        for index in 0..*number {
            let file = format!("{stem}_{index:02}");
            let rule = if extension == "in" {
                required(files, &format!("gen/{file}.in"))?;
                json!({ "copy": file })
            } else {
                required(files, &format!("gen/{name}"))?;
                json!(format!("{} {index}", text::shell_quote(name)))
            };
            let test = files::name_of(Path::new(&file));
            for (extension, is_of_answer) in [("in", false), ("out", true)] {
                let hash = hashes.get(&format!("{test}.{extension}"));
                claims.extend(hash.map(|hash| Claim {
                    test: format!("{group}/{test}"),
                    is_of_answer,
                    content: Claimed::Sha256(hash.clone()),
                }));
            }
            groups.entry(group).or_default().insert(test, rule);
        }
    }
    copy_folder(files, "gen", "generators", |name| !name.ends_with(".out"));
    let data = Map::from_iter(
        groups
            .into_iter()
            .map(|(group, tests)| (group.to_owned(), json!({ "data": tests }))),
    );
    add_yaml(files, "generators/generators.yaml", json!({ "data": data }));
    Ok(())
}

fn is_header(name: &str) -> bool {
    name.ends_with(".h") || name.ends_with(".hpp")
}

fn add_solutions(files: &mut Files, info: &Info) -> Result<()> {
    copy_folder(files, "sol", "submissions", |name| {
        is_header(name) && !name.contains('/')
    });
    let reference = Solution {
        name: REFERENCE.into(),
        ..Solution::default()
    };
    let mut rules = Map::new();
    for solution in info.solutions.iter().chain([&reference]) {
        let source = required(files, &format!("sol/{}", solution.name))?.clone();
        let mut name = solution.name.clone();
        if solution.function {
            name = format!("function/{}", files::split_extension(&name).0);
            copy_folder(files, "grader", &format!("submissions/{name}"), |_| true);
            files.insert(format!("submissions/{name}/{}", solution.name), source);
        } else {
            files.insert(format!("submissions/{name}"), source);
        }
        rules.insert(name, rule_of(solution)?);
    }
    add_yaml(files, "submissions/submissions.yaml", rules.into());
    Ok(())
}

fn rule_of(solution: &Solution) -> Result<Value> {
    let required = match solution.expect.as_deref() {
        None | Some("" | "AC") => None,
        Some("RE") => Some("RTE"),
        Some(verdict @ ("WA" | "TLE")) => Some(verdict),
        Some(other) => {
            return Err(
                Diagnostic::input(format!("`expect` is `{other}`")).fix("write WA, RE or TLE")
            );
        }
    };
    let allowed = [
        ("AC", true),
        ("WA", solution.allow_wa),
        ("RTE", solution.allow_re),
        ("TLE", solution.allow_tle),
    ];
    let is_permitted =
        |&(verdict, is_allowed): &(&str, bool)| is_allowed || required == Some(verdict);
    let permitted = allowed
        .into_iter()
        .filter(is_permitted)
        .map(|(verdict, _)| verdict);
    Ok(json!({
        "permitted": Vec::from_iter(permitted),
        "required": required.map(|verdict| [verdict]),
        "model_solution": solution.name == REFERENCE,
    }))
}

fn add_settings(files: &mut Files, info: &Info, id: &str) -> Result<()> {
    let checker = info.checker.as_deref().unwrap_or("checker.cpp");
    let verifier = info.verifier.as_deref().unwrap_or("verifier.cpp");
    required(files, checker)?;
    required(files, verifier)?;
    let judging =
        json!({ "version": 1, "testlib_checker": checker, "testlib_validators": [verifier] });
    add_yaml(files, "generators/judging.yaml", judging);
    let metadata = json!({
        "problem_format_version": "2025-09",
        "name": info.title.as_deref().unwrap_or(id),
        "uuid": id,
        "limits": { "time_limit": info.timelimit, "memory": MEMORY_MIB, "output": 1024 },
    });
    add_yaml(files, "problem.yaml", metadata);
    Ok(())
}

fn add_yaml(files: &mut Files, name: &str, value: Value) {
    files.insert(name.into(), format!("{value:#}\n").into());
}

/// Lets every source and header include those of the nearest `common/`, as `-I common` would.
fn add_common_headers(files: &mut Files, root: &Path) -> Result<()> {
    let mut candidates = root.ancestors().map(|folder| folder.join("common"));
    let common: PathBuf = candidates
        .find(|folder| folder.join("testlib.h").is_file())
        .ok_or_else(|| {
            Diagnostic::input("this Library Checker problem needs its repository's `common/`")
                .in_file(root.join(INFO))
                .fix("copy that folder into the problem's, or into one above it")
        })?;
    let sources = files
        .keys()
        .filter(|name| name.ends_with(".cpp") || is_header(name));
    let folders = BTreeSet::from_iter(sources.map(|name| {
        let (folder, _) = name.rsplit_once('/').unwrap_or_default();
        folder.to_owned()
    }));
    for (name, path) in files::files_under(&common)? {
        files.insert(
            format!("common/{name}"),
            text::read_bytes(&path, MAX_FILE_BYTES)?,
        );
        // Copies would get past `#pragma once`.
        for stand_in in folders.iter().map(|folder| files::join(folder, &name)) {
            let up = "../".repeat(stand_in.matches('/').count());
            let include = format!("#include \"{up}common/{name}\"\n");
            files.entry(stand_in).or_insert(include.into());
        }
    }
    Ok(())
}

/// The English text of `task.md`, with its macros filled in. The samples are shown after it.
fn statement(task: &str, params: &toml::Table) -> String {
    let fill_in = |found: &Captures| match (&found[1], &found[2]) {
        ("keyword", "statement") => "Statement".to_owned(),
        ("keyword", word) => word[..1].to_uppercase() + &word[1..],
        ("param", name) => match params.get(name) {
            Some(toml::Value::String(text)) => text.clone(),
            Some(value) => value.to_string(),
            None => found[0].to_owned(),
        },
        _ => String::new(),
    };
    let mut statement = String::new();
    let mut is_shown = true;
    for line in task.lines() {
        match line.trim() {
            "@{lang.en}" | "@{lang.end}" => is_shown = true,
            "@{lang.ja}" => is_shown = false,
            line if line.contains("@{keyword.sample}") => {}
            _ if is_shown => statement += &(MACRO.replace_all(line, fill_in) + "\n"),
            _ => {}
        }
    }
    statement
}
