//! Reads BAPCtools' `generators.yaml`. Names and seeds are those that `bt generate` gives.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use sha2::{Digest, Sha512};

use super::listing::{ListedFile, Listing, MAX_TESTS, too_many_tests, write};
use crate::base::cache::Cache;
use crate::base::diagnostic::Result;
use crate::base::{files, text};
use crate::language::JuryProgram;
use crate::problem::commands::{Claim, Claimed, GeneratorCommand, GeneratorOutput, TestCommands};
use crate::problem::findings::Findings;
use crate::problem::programs::find_generator;
use crate::problem::{Problem, Yaml, metadata};

pub const FILE: &str = "generators/generators.yaml";
/// The files of a test. Each is also a key that gives its text.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "in", "ans", "out", "in.statement", "ans.statement", "in.download", "ans.download", "interaction", "yaml",
];
const TEST_KEYS: &[&str] = &["copy", "generate", "count", "match"];
const SETTINGS_FILES: &[&str] = &["test_group.yaml", "testdata.yaml"];
const INHERITED_KEYS: &[&str] = &["solution", "random_salt", "retries"];
/// Keys of earlier versions, and others that shape no test.
#[rustfmt::skip]
const UNUSED_KEYS: &[&str] = &[
    "version", "visualizer", "type", "parallel", "gitignore_generated", "hint", "desc",
];
/// The top folders, in the order in which their tests are numbered.
#[rustfmt::skip]
const FOLDERS: &[&str] = &[
    "sample", "secret", "invalid_output", "invalid_answer", "invalid_input", "valid_output",
];
const MAX_COUNT: usize = 100;
static SEED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{seed(:[0-9]+)?\}").expect("a valid pattern"));

pub fn read(
    cache: &Cache,
    problem: &mut Problem,
    listing: &mut Listing,
    findings: &Findings,
) -> Result<()> {
    let path = problem.root.join(FILE);
    if !path.is_file() {
        return Ok(());
    }
    let secret = files::files_under(&problem.root.join("data/secret"))?;
    let stored = secret
        .iter()
        .filter(|(name, _)| name.ends_with(".in"))
        .count();
    // Beside stored tests the file may be of any version of BAPCtools, and only the tests count.
    let own_findings = Findings::new(&problem.root);
    let read =
        Yaml::load(&path).and_then(|yaml| Reader::read(cache, problem, &yaml, &own_findings));
    let reader = match read {
        Ok(reader) if stored == 0 || stored < reader.secret_tests => reader,
        Ok(_) => return Ok(()),
        Err(error) if stored == 0 => return Err(error),
        Err(error) => {
            findings.warn(format!(
                "only the tests in data/ are used: {}",
                error.brief()
            ));
            return Ok(());
        }
    };
    let Reader {
        files,
        reference,
        commands,
        ..
    } = reader;
    findings.extend(own_findings);
    listing.files = files;
    listing.reference = reference;
    problem.commands = commands;
    Ok(())
}

/// What a folder hands down.
#[derive(Clone, Default)]
struct Inherited {
    solution: Option<JuryProgram>,
    salt: String,
    attempts: u32,
}

struct Reader<'a> {
    cache: &'a Cache,
    problem: &'a Problem,
    findings: &'a Findings,
    /// The top-level `generators`.
    programs: Yaml,
    files: BTreeMap<String, ListedFile>,
    reference: Option<JuryProgram>,
    commands: TestCommands,
    /// For each key, the tests of each test or folder that has it.
    by_key: HashMap<String, Vec<Vec<String>>>,
    /// Tests in lists are numbered through the whole file.
    last_number: usize,
    digits: usize,
    tests: usize,
    secret_tests: usize,
}

impl<'a> Reader<'a> {
    fn read(
        cache: &'a Cache,
        problem: &'a Problem,
        yaml: &Yaml,
        findings: &'a Findings,
    ) -> Result<Self> {
        let mut reader = Self {
            cache,
            problem,
            findings,
            programs: yaml.get("generators").cloned().unwrap_or_default(),
            files: BTreeMap::new(),
            reference: None,
            commands: TestCommands::default(),
            by_key: HashMap::new(),
            last_number: 0,
            digits: numbered_tests(yaml)?.to_string().len(),
            tests: 0,
            secret_tests: 0,
        };
        let inherited = reader.inherit(yaml, &Inherited::default())?;
        reader.reference = inherited.solution;
        reader.folder(yaml, "", &Inherited::default())?;
        Ok(reader)
    }

    fn inherit(&self, yaml: &Yaml, above: &Inherited) -> Result<Inherited> {
        let mut own = above.clone();
        if let Some(value) = yaml.get("solution").filter(|value| value.text() != Ok("")) {
            let name = value.text()?.trim().trim_start_matches('/');
            let path = self.problem.root.join(name);
            if !files::stays_inside(name) || !path.exists() {
                return Err(value.expected("a program's path from the problem's folder"));
            }
            own.solution = Some(JuryProgram {
                path,
                ..JuryProgram::default()
            });
        }
        if let Some(salt) = yaml.read("random_salt", Yaml::text)? {
            own.salt = salt.to_owned();
        }
        if let Some(value) = yaml.get("retries") {
            let attempts = value
                .text()?
                .parse()
                .ok()
                .filter(|it| (1..=1000).contains(it));
            own.attempts = attempts.ok_or_else(|| value.expected("a number from 1 to 1000"))?;
        }
        Ok(own)
    }

    /// Returns the names of all tests below it, each under the name that it was first given.
    fn folder(&mut self, yaml: &Yaml, name: &str, above: &Inherited) -> Result<Vec<String>> {
        let own_keys = ["data", "include", "generators"];
        let keys = [&own_keys, SETTINGS_FILES, INHERITED_KEYS, UNUSED_KEYS].concat();
        metadata::check_keys(yaml, &keys, self.findings)?;
        let inherited = self.inherit(yaml, above)?;
        for file in SETTINGS_FILES {
            if let Some(settings) = yaml.get(file) {
                let text = ListedFile::Text(settings.to_flow_text());
                self.files.insert(files::join(name, file), text);
            }
        }
        let mut included = Vec::new();
        for key in yaml.get("include").map_or(&[][..], Yaml::items) {
            match self.by_key.get(key.text()?).map(Vec::as_slice) {
                Some([tests]) => included.extend_from_slice(tests),
                _ => return Err(key.expected("the key of one earlier test or folder")),
            }
        }

        let is_numbered = yaml.get("data").is_some_and(|data| !data.is_map());
        let children = self.children(yaml, name)?;
        let folders = children.iter().filter(|child| !is_test(child)).count();
        let mut folder_number = 0;
        let mut tests = Vec::new();
        for child in children {
            let key = child.key();
            if !is_numbered && key.is_empty() || key.contains(['/', '\0']) || key.starts_with('.') {
                return Err(child.error(format!("`{key}` can't name a test or a folder")));
            }
            let own = if is_test(child) {
                self.tests_of(child, name, is_numbered, &inherited)?
            } else {
                folder_number += 1;
                let own_name = match is_numbered {
                    true => numbered(folder_number, folders.to_string().len(), key),
                    false => key.to_owned(),
                };
                self.folder(child, &files::join(name, &own_name), &inherited)?
            };
            tests.extend_from_slice(&own);
            self.by_key.entry(key.to_owned()).or_default().push(own);
        }
        included.sort();
        included.dedup();
        for original in &included {
            self.include(yaml, original, name)?;
        }
        tests.extend(included);
        Ok(tests)
    }

    /// A folder's tests and folders, in the order in which they are numbered.
    fn children<'y>(&self, yaml: &'y Yaml, name: &str) -> Result<Vec<&'y Yaml>> {
        let mut children = Vec::new();
        for item in yaml.get("data").map_or(&[][..], Yaml::items) {
            let mut entries = Vec::from_iter(item.entries()?);
            entries.sort_by_key(|entry| entry.key());
            children.extend(entries);
        }
        if !name.is_empty() {
            return Ok(children);
        }
        let place = |child: &Yaml| {
            let singular = child.key().strip_suffix('s').unwrap_or(child.key());
            FOLDERS.iter().position(|folder| *folder == singular)
        };
        for child in children.iter().filter(|child| place(child).is_none()) {
            if !["fuzz", "testing_tool_test"].contains(&child.key()) {
                self.findings
                    .ignored(child, "tests belong under `sample` or `secret`");
            }
        }
        children.retain(|child| place(child).is_some() && child.is_map());
        children.sort_by_key(|child| place(child));
        Ok(children)
    }

    /// Reads one entry, which gives several tests if it has a `count`.
    fn tests_of(
        &mut self,
        yaml: &Yaml,
        folder: &str,
        is_numbered: bool,
        above: &Inherited,
    ) -> Result<Vec<String>> {
        if yaml.is_map() {
            let keys = [TEST_KEYS, EXTENSIONS, INHERITED_KEYS, UNUSED_KEYS].concat();
            metadata::check_keys(yaml, &keys, self.findings)?;
        }
        let inherited = self.inherit(yaml, above)?;
        let counts = counts(yaml)?;
        let width = count_width(&counts);
        let mut names = Vec::new();
        for count in counts {
            let mut name = yaml.key().trim_end_matches(".in").to_owned();
            if is_numbered {
                self.last_number += 1;
                name = numbered(self.last_number, self.digits, &name);
            }
            if yaml.get("count").is_some() {
                name += &format!("-{count:0width$}");
            }
            let name = files::join(folder, &name);
            self.count_test(yaml, &name)?;
            self.add_claims(yaml, &name)?;
            if let Some(solution) = &inherited.solution {
                let solutions = &mut self.commands.solutions;
                solutions.insert(name.clone(), solution.clone());
            }
            if !self.stored(&name, "in").exists() {
                self.add_files(yaml, &name, count, &inherited)?;
            }
            names.push(name);
        }
        Ok(names)
    }

    fn count_test(&mut self, yaml: &Yaml, name: &str) -> Result<()> {
        if self.files.contains_key(&format!("{name}.in")) {
            return Err(yaml.error(format!("two tests are named `{name}`")));
        }
        self.secret_tests += usize::from(name.starts_with("secret/"));
        self.tests += 1;
        if self.tests > MAX_TESTS {
            return Err(too_many_tests().in_file(yaml.file()));
        }
        Ok(())
    }

    fn stored(&self, test: &str, extension: &str) -> PathBuf {
        self.problem.root.join(format!("data/{test}.{extension}"))
    }

    /// Text in the file overrides a copy, which overrides a generator.
    fn add_files(&mut self, yaml: &Yaml, name: &str, count: i64, own: &Inherited) -> Result<()> {
        let mut found = BTreeMap::new();
        let (generate, copy) = match yaml.text() {
            Ok(text) if text.ends_with(".in") => (None, Some(yaml)),
            Ok(_) => (Some(yaml), None),
            Err(_) => (yaml.get("generate"), yaml.get("copy")),
        };
        if let Some(value) = generate {
            let count = yaml.get("count").map(|_| count);
            found.insert("in", ListedFile::Command(self.command(value, count, own)?));
        }
        if let Some(value) = copy {
            let stem = value.text()?.trim_end_matches(".in");
            let path = |end| self.problem.root.join(format!("generators/{stem}.{end}"));
            let copies = Vec::from_iter(EXTENSIONS.iter().filter(|end| path(**end).is_file()));
            if copies.is_empty() || !self.is_in_package(&path(copies[0])) {
                return Err(value.expected("a test's path from generators/, with no extension"));
            }
            found.extend(
                copies
                    .into_iter()
                    .map(|&end| (end, ListedFile::Copy(path(end)))),
            );
        }
        let mut links = Vec::new();
        for &extension in EXTENSIONS {
            let Some(value) = yaml.get(extension) else {
                continue;
            };
            if let Some(target) = value.get("link") {
                links.push((extension, target.text()?));
                continue;
            }
            let mut text = match extension {
                "yaml" if value.is_map() => value.to_flow_text(),
                _ => value.text()?.to_owned(),
            };
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            found.insert(extension, ListedFile::Text(text));
        }
        // A link to what is generated says no more than no link does.
        for (extension, target) in links {
            let file = found.get(target).cloned();
            found.extend(
                file.filter(|file| !matches!(file, ListedFile::Command(_)))
                    .map(|file| (extension, file)),
            );
        }
        let is_shown_only = name.starts_with("sample/") && !found.is_empty();
        if !found.contains_key("in") && !is_shown_only {
            return Err(yaml
                .error(format!("`{name}` has no input"))
                .fix("give it `generate`, `copy` or `in`"));
        }
        for (extension, file) in found {
            self.files.insert(format!("{name}.{extension}"), file);
        }
        Ok(())
    }

    fn is_in_package(&self, path: &Path) -> bool {
        let folder = files::parent(path).canonicalize();
        folder.is_ok_and(|folder| folder.starts_with(&self.problem.root))
    }

    fn command(
        &self,
        value: &Yaml,
        count: Option<i64>,
        own: &Inherited,
    ) -> Result<GeneratorCommand> {
        let mut line = text::fill_in(value.text()?.to_owned(), &self.problem.constants);
        if let Some(count) = count {
            line = line.replace("{count}", &count.to_string());
        }
        let words = shlex::split(&line).unwrap_or_default();
        let Some((name, args)) = words.split_first() else {
            return Err(value.expected("a generator and its arguments, with every quote closed"));
        };
        let seed = seed_of(&own.salt, count.unwrap_or(1), &line);
        let attempt = |number: u32| -> Vec<String> {
            let seed = ((seed + number) % (1 << 31)).to_string();
            let fill_in = |arg: &String| SEED.replace_all(arg, &seed).replace("{name}", "testcase");
            args.iter().map(fill_in).collect()
        };
        Ok(GeneratorCommand {
            program: self.program(name, value)?,
            args: attempt(0),
            retries: (1..own.attempts).map(attempt).collect(),
            output: GeneratorOutput::Testcase,
            files: Vec::new(),
            frame: Default::default(),
        })
    }

    /// A name in `generators` stands for a folder of its files, started by the first.
    fn program(&self, name: &str, user: &Yaml) -> Result<JuryProgram> {
        let folder = self.problem.root.join("generators");
        let Some(parts) = self.programs.get(name).map(Yaml::items) else {
            let path = find_generator(&folder, name)
                .map_err(|error| error.in_file(user.file()).on_line(user.line()))?;
            return Ok(JuryProgram {
                path,
                ..JuryProgram::default()
            });
        };
        let mut copies = BTreeMap::new();
        let mut entry = None;
        for part in parts {
            let path = folder.join(part.text()?);
            if !path.exists() || !self.is_in_package(&path) || !files::stays_inside(name) {
                return Err(part.expected("paths from generators/"));
            }
            let file = files::name_of(&path);
            copies.insert(format!("{name}/{file}"), ListedFile::Copy(path));
            entry.get_or_insert(file);
        }
        Ok(JuryProgram {
            path: write(self.cache, &copies)?.join(name),
            language: None,
            entry,
        })
    }

    fn add_claims(&mut self, yaml: &Yaml, name: &str) -> Result<()> {
        let Some(value) = yaml.get("match") else {
            return Ok(());
        };
        let sides = match value.is_map() {
            true => [value.get("in"), value.get("ans")],
            false => [Some(value), None],
        };
        for (patterns, is_of_answer) in sides.into_iter().zip([false, true]) {
            for pattern in patterns.map_or(&[][..], Yaml::items) {
                self.commands.claims.push(Claim {
                    test: name.to_owned(),
                    is_of_answer,
                    content: Claimed::Pattern(pattern.text()?.to_owned()),
                });
            }
        }
        Ok(())
    }

    /// Links the files of the test `original` into `folder`.
    fn include(&mut self, yaml: &Yaml, original: &str, folder: &str) -> Result<()> {
        let name = files::join(folder, &files::name_of(Path::new(original)));
        if name == original {
            return Ok(());
        }
        self.count_test(yaml, &name)?;
        if let Some(solution) = self.commands.solutions.get(original).cloned() {
            self.commands.solutions.insert(name.clone(), solution);
        }
        if self.stored(&name, "in").exists() {
            return Ok(());
        }
        for extension in ["in", "ans", "yaml"] {
            let (stored, listed) = (
                self.stored(original, extension),
                format!("{original}.{extension}"),
            );
            let file = if stored.is_file() {
                ListedFile::Copy(stored)
            } else if self.files.contains_key(&listed) {
                ListedFile::Link(listed)
            } else {
                continue;
            };
            self.files.insert(format!("{name}.{extension}"), file);
        }
        Ok(())
    }
}

fn is_test(yaml: &Yaml) -> bool {
    let mut keys = TEST_KEYS.iter().chain(EXTENSIONS);
    !yaml.is_map() || keys.any(|key| yaml.get(key).is_some())
}

fn numbered(number: usize, digits: usize, key: &str) -> String {
    match key {
        "" => format!("{number:0digits$}"),
        key => format!("{number:0digits$}-{key}"),
    }
}

/// How many tests stand in lists, at any depth.
fn numbered_tests(folder: &Yaml) -> Result<usize> {
    let Some(data) = folder.get("data") else {
        return Ok(0);
    };
    let mut total = 0;
    for item in data.items() {
        for child in item.entries()? {
            if !is_test(child) {
                total += numbered_tests(child)?;
            } else if !data.is_map() {
                total += counts(child)?.len();
            }
        }
    }
    Ok(total)
}

/// The values that `{count}` takes.
fn counts(test: &Yaml) -> Result<Vec<i64>> {
    let Some(value) = test.get("count") else {
        return Ok(vec![1]);
    };
    let number = |text: &str| text.trim().parse::<i32>().ok().map(i64::from);
    let range = |text: &str| {
        let (first, last) = text.split_once("..=").unwrap_or(("1", text));
        Some(
            (number(first)?..=number(last)?)
                .take(MAX_COUNT + 1)
                .collect(),
        )
    };
    let counts: Option<Vec<i64>> = match value.text() {
        Ok(text) => range(text),
        Err(_) => value.words()?.iter().map(|word| number(word)).collect(),
    };
    counts
        .filter(|counts| (1..=MAX_COUNT).contains(&counts.len()))
        .ok_or_else(|| {
            value.expected(&format!(
                "a number, a list or a range such as `2..=5`, of 1 to {MAX_COUNT} tests"
            ))
        })
}

/// Counts are padded to one width only where they leave no gap.
fn count_width(counts: &[i64]) -> usize {
    let (least, most) = (counts.iter().min(), counts.iter().max());
    let span = least.zip(most).map_or(0, |(least, most)| most - least + 1);
    let widths = counts.iter().map(|count| count.to_string().len());
    widths
        .max()
        .filter(|_| span == counts.len() as i64)
        .unwrap_or(0)
}

/// The low 31 bits of a hash of the command as it is written.
fn seed_of(salt: &str, count: i64, command: &str) -> u32 {
    let mut hash = Sha512::new().chain_update(salt);
    if count != 1 {
        hash.update(format!(":{}", count - 1));
    }
    let hash = hash.chain_update(command.trim()).finalize();
    u32::from_be_bytes([hash[60], hash[61], hash[62], hash[63]]) % (1 << 31)
}
