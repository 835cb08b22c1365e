//! Reads a package's `data/`: its tests, their settings and the validators' examples.
//!
//! Groups share tests through links, or through copies once a zip has been made.
//! Either way the problem lists such a test once, so that it runs once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::data_folder::{Child, DataFolder};
use super::findings::Findings;
use super::metadata::{self, Metadata};
use super::{Problem, Test, Yaml, scoring, testlib_group};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::files::{self, Entry};
use crate::base::hash::{Key, hash_file};
use crate::base::model::MIB;
use crate::base::text;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range", "input_validator_flags",
    "output_validator_flags", "scoring", "max_score", "score_aggregation", "static_validation_score",
    "require_pass", "args", "input_validator_args", "output_validator_args", "static_validator_args",
    "answer_validator_args", "input_visualizer_args", "output_visualizer_args", "full_feedback", "hint",
    "description",
];
/// Keys that no verdict depends on, and that cairn has no use for.
#[rustfmt::skip]
const UNUSED_KEYS: &[&str] = &[
    "static_validator_args", "answer_validator_args", "input_visualizer_args", "output_visualizer_args",
    "full_feedback", "hint", "description",
];
/// Links between groups can multiply folders without nesting them deeply.
const MAX_FOLDERS: usize = 10_000;

/// A stored input under one of its names.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    /// The name of the test that runs for it.
    pub test: String,
    pub input: PathBuf,
    pub validator_args: ValidatorArgs,
}

#[derive(Clone, Debug, Default)]
pub struct ValidatorArgs {
    for_all: Vec<String>,
    by_name: BTreeMap<String, Vec<String>>,
    /// Whether validators that are not named have no say.
    is_exclusive: bool,
}

impl ValidatorArgs {
    /// For an input that only these validators see, each with its arguments.
    pub(super) fn only(calls: &[(String, Vec<String>)]) -> Self {
        Self {
            for_all: Vec::new(),
            by_name: calls.iter().cloned().collect(),
            is_exclusive: true,
        }
    }

    pub fn is_for(&self, validator: &str) -> bool {
        !self.is_exclusive || self.by_name.contains_key(validator)
    }

    pub fn of(&self, validator: &str) -> Vec<String> {
        let own = self
            .by_name
            .get(validator)
            .or(self.by_name.get(files::split_extension(validator).0));
        [own.map_or(&[][..], Vec::as_slice), &self.for_all].concat()
    }

    /// The validators that have arguments of their own.
    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.by_name.keys()
    }

    fn read(value: &Yaml) -> Result<Self> {
        if !value.is_map() {
            return Ok(Self {
                for_all: value.words()?,
                ..Self::default()
            });
        }
        let by_name = match (value.get("name"), value.get("flags")) {
            (Some(name), Some(flags)) => [(name.text()?.to_owned(), flags.words()?)].into(),
            _ => (value.entries()?.iter())
                .map(|entry| Ok((entry.key().to_owned(), entry.words()?)))
                .collect::<Result<_>>()?,
        };
        Ok(Self {
            by_name,
            ..Self::default()
        })
    }
}

/// An output that the checker must accept, or must reject.
#[derive(Clone, Debug)]
pub struct OutputExample {
    pub test: Test,
    pub output: PathBuf,
    pub valid: bool,
}

/// The inputs and examples that only `cairn verify` and `export` need.
#[derive(Default)]
pub struct ValidationData {
    pub cases: Vec<Case>,
    pub secret_validator_args: ValidatorArgs,
    pub invalid_inputs: Vec<Case>,
    pub output_examples: Vec<OutputExample>,
}

/// The arguments that a folder hands down to its tests.
#[derive(Clone, Default)]
struct Arguments {
    submission: Vec<String>,
    checker: Vec<String>,
    validators: ValidatorArgs,
}

impl Arguments {
    fn overridden_by(&self, settings: &Yaml) -> Result<Self> {
        let either = |new, old| settings.get(new).or(settings.get(old));
        let mut arguments = self.clone();
        if let Some(value) = settings.get("args") {
            arguments.submission = value.words()?;
        }
        if let Some(value) = either("output_validator_args", "output_validator_flags") {
            let flags = if value.is_map() {
                value.read("flags", Yaml::words)?
            } else {
                Some(value.words()?)
            };
            arguments.checker = flags.unwrap_or_default();
        }
        if let Some(value) = either("input_validator_args", "input_validator_flags") {
            arguments.validators = ValidatorArgs::read(value)?;
        }
        Ok(arguments)
    }
}

/// `listed` is a second `data/`, of the tests that `generators/` lists.
pub fn read(
    problem: &mut Problem,
    listed: Option<&Path>,
    metadata: &Metadata,
    findings: &Findings,
) -> Result<ValidationData> {
    let data = problem.root.join("data");
    let reader = || Reader::new(problem, listed, metadata, findings);
    let mut tests = reader();
    let settings = tests.settings_of(&data, "")?;
    let arguments = Arguments::default().overridden_by(&settings)?;
    let mut root = DataFolder {
        settings,
        ..DataFolder::default()
    };
    let mut secret = arguments.clone();
    for name in ["sample", "secret"] {
        let folder = tests.folder(&data.join(name), name, &arguments)?;
        secret = arguments.overridden_by(&folder.settings)?;
        root.children.push(Child::Folder(folder));
    }

    let mut found = ValidationData {
        secret_validator_args: secret.validators,
        ..ValidationData::default()
    };
    for entry in tests.list(&data, "")? {
        let mut examples = Reader {
            merges_equal_tests: false,
            ..reader()
        };
        match entry.name.trim_end_matches('s') {
            "sample" | "secret" if !entry.name.ends_with('s') => {}
            "invalid_input" | "bad" => {
                examples.folder(&entry.path, &entry.name, &arguments)?;
                found.invalid_inputs.extend(examples.cases);
            }
            kind @ ("invalid_output" | "valid_output") => {
                examples.folder(&entry.path, &entry.name, &arguments)?;
                for test in examples.tests {
                    let output = test.input.with_extension("out");
                    if output.is_file()
                        && test.answer.as_ref().is_some_and(|answer| *answer != output)
                    {
                        found.output_examples.push(OutputExample {
                            test,
                            output,
                            valid: kind == "valid_output",
                        });
                    } else {
                        findings.remark(format!(
                            "data/{} needs both an `.ans` and an `.out` file",
                            test.name
                        ));
                    }
                }
            }
            "invalid_answer" | "fuzz" | "testing_tool_test" => {}
            _ if matches!(&*entry.extension(), "yaml" | "yml") && !is_group_settings(&entry) => {
                findings.warn(unread_settings(&findings.relative_path(&entry.path)));
            }
            _ if entry.is_folder() || entry.extension() == "in" => {
                findings.warn(format!(
                    "data/{} is ignored: tests belong in data/sample or data/secret",
                    entry.name
                ));
            }
            _ => {}
        }
    }
    problem.tests = tests.tests;
    found.cases = tests.cases;
    problem.secret_args = [metadata.checker_args.clone(), secret.checker].concat();
    scoring::build_groups(problem, &root, metadata, findings)?;
    Ok(found)
}

fn is_group_settings(entry: &Entry) -> bool {
    matches!(entry.name.as_str(), "testdata.yaml" | "test_group.yaml")
}

fn unread_settings(file: &str) -> String {
    format!(
        "{file} is ignored: settings belong in test_group.yaml, testdata.yaml or a test's NAME.yaml"
    )
}

struct Reader<'a> {
    constants: BTreeMap<String, String>,
    listed: Option<&'a Path>,
    metadata: &'a Metadata,
    findings: &'a Findings,
    /// Whether equal tests become one. Only scored groups have a reason to repeat a test.
    merges_equal_tests: bool,
    checker_asks_for_group: bool,
    tests: Vec<Test>,
    cases: Vec<Case>,
    folders: usize,
    by_identity: HashMap<String, usize>,
    /// Tests that agree in size, first bytes and arguments; few need reading whole.
    by_fingerprint: HashMap<String, Vec<usize>>,
    hashes: HashMap<PathBuf, String>,
}

impl<'a> Reader<'a> {
    fn new(
        problem: &Problem,
        listed: Option<&'a Path>,
        metadata: &'a Metadata,
        findings: &'a Findings,
    ) -> Self {
        Self {
            constants: problem.constants.clone(),
            listed,
            metadata,
            findings,
            merges_equal_tests: problem.scored,
            checker_asks_for_group: testlib_group::checker_asks_for_group(problem),
            tests: Vec::new(),
            cases: Vec::new(),
            folders: 0,
            by_identity: HashMap::new(),
            by_fingerprint: HashMap::new(),
            hashes: HashMap::new(),
        }
    }

    /// The entries of the folder `name`, which lies at `path`: stored ones, and then listed ones.
    fn list(&self, path: &Path, name: &str) -> Result<Vec<Entry>> {
        let mut entries = files::list(path)?;
        if let Some(listed) = self.listed {
            let stored: HashSet<_> = entries.iter().map(|entry| entry.name.clone()).collect();
            let more = files::list(&listed.join(name))?.into_iter();
            entries.extend(more.filter(|entry| !stored.contains(&entry.name)));
            entries.sort_by(|a, b| a.name.cmp(&b.name));
        }
        Ok(entries)
    }

    fn settings_of(&self, folder: &Path, name: &str) -> Result<Yaml> {
        let files_in =
            |folder: &Path| ["test_group.yaml", "testdata.yaml"].map(|it| folder.join(it));
        let mut paths = files_in(folder);
        if let Some(listed) = self
            .listed
            .filter(|_| !paths.iter().any(|path| path.is_file()))
        {
            paths = files_in(&listed.join(name));
        }
        if paths.iter().all(|path| path.is_file()) {
            let shown = self.findings.relative_path(&paths[1]);
            self.findings.warn(format!(
                "{shown} is ignored: test_group.yaml beside it counts"
            ));
        }
        paths
            .iter()
            .find(|path| path.is_file())
            .map_or(Ok(Yaml::default()), |path| self.settings(path))
    }

    fn settings(&self, path: &Path) -> Result<Yaml> {
        let settings = Yaml::parse(
            &text::fill_in(text::read(path, MIB)?, &self.constants),
            path,
        )?;
        metadata::check_keys(&settings, KEYS, self.findings)?;
        if let Some(drafted) = settings.get("scoring") {
            metadata::check_keys(
                drafted,
                &["score", "aggregation", "require_pass"],
                self.findings,
            )?;
        }
        for key in UNUSED_KEYS.iter().filter(|key| settings.get(key).is_some()) {
            self.findings.remark(format!("data/: `{key}` is not used"));
        }
        for (old, new) in [
            ("output_validator_flags", "output_validator_args"),
            ("input_validator_flags", "input_validator_args"),
        ] {
            self.findings
                .superseded(settings.get(old), settings.get(new));
        }
        if let Some(flags) = settings
            .get("output_validator_flags")
            .filter(|flags| flags.is_map())
        {
            metadata::check_keys(flags, &["flags"], self.findings)?;
        }
        Ok(settings)
    }

    fn folder(&mut self, path: &Path, name: &str, inherited: &Arguments) -> Result<DataFolder> {
        files::check_depth(name.matches('/').count(), path)?;
        self.folders += 1;
        if self.folders > MAX_FOLDERS {
            return Err(
                Diagnostic::input(format!("data/ holds more than {MAX_FOLDERS} folders"))
                    .in_file(path),
            );
        }
        let settings = self.settings_of(path, name)?;
        let arguments = inherited.overridden_by(&settings)?;
        let entries = self.list(path, name)?;
        let by_name: HashMap<_, _> = entries
            .iter()
            .map(|entry| ((entry.stem(), entry.extension()), entry))
            .collect();
        let mut children = Vec::new();
        for entry in &entries {
            let beside =
                |extension: &str| by_name.get(&(entry.stem(), extension.to_owned())).copied();
            let shown = || self.findings.relative_path(&entry.path);
            match entry.extension().as_str() {
                "files" => {}
                _ if entry.is_folder() => {
                    let folder =
                        self.folder(&entry.path, &files::join(name, &entry.name), &arguments)?;
                    children.push((entry.name.as_str(), Child::Folder(folder)));
                }
                "in" | "ans" | "" if !entry.is_file() => {
                    self.findings
                        .fault(format!("{} is a link that leads to no file", shown()));
                }
                "in" => {
                    let settings = beside("yaml")
                        .filter(|_| !matches!(entry.stem(), "testdata" | "test_group"));
                    let settings = settings
                        .map(|entry| self.settings(&entry.path))
                        .transpose()?;
                    let settings = settings.unwrap_or_default();
                    for setting in scoring::keys().filter_map(|key| settings.get(key)) {
                        self.findings.ignored(
                            setting,
                            "it belongs in the group's settings, not in a test's",
                        );
                    }
                    let arguments = arguments.overridden_by(&settings)?;
                    let answer = beside("ans")
                        .or(beside("out"))
                        .filter(|entry| entry.is_file());
                    let index = self.add(
                        files::join(name, entry.stem()),
                        entry,
                        answer,
                        beside("files"),
                        arguments,
                    )?;
                    children.push((entry.stem(), Child::Test(index)));
                }
                "yaml"
                    if is_group_settings(entry)
                        || beside("in").or(beside("interaction")).is_some() => {}
                "yaml" | "yml" => self.findings.warn(unread_settings(&shown())),
                "ans" if beside("in").or(beside("interaction")).is_none() => {
                    self.findings
                        .fault(format!("{} has no `.in` file, so it is no test", shown()));
                }
                _ => {}
            }
        }
        children.sort_by_key(|&(name, _)| name);
        Ok(DataFolder {
            name: name.into(),
            settings,
            children: children.into_iter().map(|(_, child)| child).collect(),
        })
    }

    fn add(
        &mut self,
        name: String,
        input: &Entry,
        answer: Option<&Entry>,
        files: Option<&Entry>,
        mut arguments: Arguments,
    ) -> Result<usize> {
        arguments
            .validators
            .for_all
            .extend(arguments.submission.iter().cloned());
        let mut test = Test {
            sample: name.starts_with("sample/"),
            name: name.clone(),
            input: input.path.clone(),
            answer: answer.map(|entry| entry.path.clone()),
            checker_args: [self.metadata.checker_args.clone(), arguments.checker].concat(),
            args: arguments.submission,
            files: files.map(|entry| entry.path.clone()),
        };
        if self.checker_asks_for_group {
            testlib_group::add_group(&mut test.checker_args, &name);
        }
        let setting = format!(
            "{:?}",
            (&test.checker_args, &test.args, files.map(Entry::identity))
        );
        let identity = format!(
            "{:?} {setting}",
            (input.identity(), answer.map(Entry::identity))
        );
        let index = match self.by_identity.get(&identity) {
            _ if !self.merges_equal_tests => self.tests.len(),
            Some(&index) => index,
            None => self.find_copy(
                &test,
                format!("{:?} {setting}", (input.size(), answer.map(Entry::size))),
            )?,
        };
        self.by_identity.insert(identity, index);
        if index == self.tests.len() {
            self.tests.push(test);
        }
        let test = self.tests[index].name.clone();
        self.cases.push(Case {
            name,
            test,
            input: input.path.clone(),
            validator_args: arguments.validators,
        });
        Ok(index)
    }

    /// The index of an earlier test with the same bytes, or else the next free one.
    fn find_copy(&mut self, test: &Test, sizes: String) -> Result<usize> {
        let head = files::read_start(&test.input, 4096).or_input("read", &test.input)?;
        let alike = self
            .by_fingerprint
            .entry(Key::new().with(sizes).with(head).to_string())
            .or_default();
        let mut content = |test: &Test| -> Result<String> {
            if !self.hashes.contains_key(&test.input) {
                let hashes = [&test.input]
                    .into_iter()
                    .chain(&test.answer)
                    .map(|path| hash_file(path));
                self.hashes
                    .insert(test.input.clone(), hashes.collect::<Result<_>>()?);
            }
            Ok(self.hashes[&test.input].clone())
        };
        for &index in alike.iter() {
            if content(&self.tests[index])? == content(test)? {
                return Ok(index);
            }
        }
        alike.push(self.tests.len());
        Ok(self.tests.len())
    }
}
