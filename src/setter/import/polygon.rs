//! Turns a Polygon package into a 2025-09 one.
//!
//! Its testlib programs stay as they are; `generators/judging.yaml` tells cairn
//! which convention they speak.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::polygon_unused::unused_parts;
use super::polygon_xml as xml;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::files::files_under;
use crate::base::model::{Event, MIB};
use crate::base::text;
use crate::judge::{self, Context, Runner};
use crate::language::JuryProgram;
use crate::problem;
use crate::setter::checker_source::CheckerSource;
use crate::setter::package_text::{list, quoted, safe_name, seconds, uuid};
use crate::setter::polygon_languages::include_folders;
use crate::setter::staging::Staging;

const MOST_TEST_BYTES: u64 = 1024 * MIB;
const SECTIONS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];

pub fn import(cx: &Context, root: &Path, staging: &Staging) -> Result<()> {
    let root = root.canonicalize().or_input("read", root)?;
    let file = root.join("problem.xml");
    let unusable = |cause: String| {
        Diagnostic::input("the Polygon package can't be used")
            .in_file(&file)
            .cause(cause)
    };
    let source = text::read(&file, 16 * MIB)?;
    let problem: xml::Problem =
        quick_xml::de::from_str(&source).map_err(|error| unusable(error.to_string()))?;
    let testset = problem
        .judging
        .testset
        .iter()
        .find(|testset| testset.name == "tests");
    let testset = testset.ok_or_else(|| unusable("it has no testset named `tests`".into()))?;
    if problem.judging.run_count.is_some_and(|count| count > 1) {
        return Err(unusable(
            "it runs each solution twice, by a convention that only Polygon has".into(),
        ));
    }
    check_scoring(testset).map_err(unusable)?;
    let mut unused = unused_parts(&source);
    if unused.iter().any(|part| part.ends_with("/scorer")) {
        return Err(unusable(
            "a program of its own, a scorer, gives its score".into(),
        ));
    }
    let other_testsets = problem
        .judging
        .testset
        .iter()
        .filter(|it| it.name != "tests");
    unused.extend(other_testsets.map(|it| format!("the testset `{}`", it.name)));
    if !unused.is_empty() {
        cx.warn(&format!("problem.xml: not imported: {}", unused.join(", ")));
    }
    let mut import = Import {
        checker: CheckerSource::default(),
        cx,
        root,
        staging,
        problem: &problem,
        testset,
    };
    import.checker = import.read_checker()?;
    let scored = import.tests()?;
    import.graders()?;
    import.programs()?;
    import.solutions()?;
    let name = import.statement()?;

    let kind = if scored { "scoring" } else { "pass-fail" };
    let interactive = if problem.assets.interactor.is_some() {
        ", interactive"
    } else {
        ""
    };
    let seconds = seconds(testset.time_limit);
    let metadata = format!(
        "problem_format_version: 2025-09\ntype: [{kind}{interactive}]\nname: {}\nuuid: {}\n\
         limits:\n  time_limit: {seconds}\n  time_resolution: 0.001\n  memory: {}\n  output: 256\n",
        quoted(&name),
        uuid(format!("{}/{name}", problem.short_name).as_bytes()),
        testset.memory_limit.div_ceil(MIB),
    );
    staging.write("problem.yaml", metadata)
}

/// Refuses what would be scored otherwise than it says.
fn check_scoring(testset: &xml::Testset) -> Result<(), String> {
    let (tests, groups) = (&testset.tests.items, &testset.groups.items);
    if let Some(count) = testset.test_count.filter(|&count| count != tests.len()) {
        return Err(format!(
            "its `test-count` is {count}, but it lists {}",
            text::count(tests.len(), "test")
        ));
    }
    let mut points = tests
        .iter()
        .map(|test| test.points)
        .chain(groups.iter().map(|group| group.points));
    if let Some(points) = points.find(|points| !points.is_finite() || *points < 0.0) {
        return Err(format!("a test or a group is worth {points} points"));
    }
    for group in groups {
        if !matches!(group.policy.as_str(), "" | "complete-group" | "each-test") {
            return Err(format!(
                "group `{}` has the `points-policy` `{}`, which is neither `complete-group` nor `each-test`",
                group.name, group.policy
            ));
        }
        for xml::Dependency { group: needed } in &group.dependencies.items {
            if groups.iter().all(|other| other.name != *needed) {
                return Err(format!(
                    "group `{}` depends on `{needed}`, which is no group",
                    group.name
                ));
            }
        }
    }
    Ok(())
}

struct Import<'a> {
    /// With the interactor.
    checker: CheckerSource,
    cx: &'a Context,
    root: PathBuf,
    staging: &'a Staging,
    problem: &'a xml::Problem,
    testset: &'a xml::Testset,
}

/// Tests that are scored together.
struct Subtask<'a> {
    group: Option<&'a xml::Group>,
    whole: bool,
    points: f64,
    tests: Vec<usize>,
}

impl<'a> Import<'a> {
    /// A file that the package names, which must lie inside it.
    fn file(&self, name: &str) -> Result<PathBuf> {
        let path = self.root.join(name);
        let found = path.canonicalize().or_input("read", &path)?;
        if found.starts_with(&self.root) {
            return Ok(found);
        }
        Err(
            Diagnostic::input(format!("`{name}` lies outside the package"))
                .in_file(self.root.join("problem.xml")),
        )
    }

    fn read_checker(&self) -> Result<CheckerSource> {
        let assets = &self.problem.assets;
        let programs = assets.checker.iter().chain(&assets.interactor);
        let headers = self
            .problem
            .files
            .resources
            .items
            .iter()
            .filter(|file| file.is_header());
        let sources = programs.map(|program| &program.source).chain(headers);
        let paths: Vec<_> = sources
            .map(|file| self.file(&file.path))
            .collect::<Result<_>>()?;
        CheckerSource::read(paths.iter().map(PathBuf::as_path))
    }

    /// For each test, what `quitp` gives for a perfect output, if that is known and needed.
    fn full_points(&self, subtasks: &[Subtask]) -> Vec<Option<f64>> {
        let tests = &self.testset.tests.items;
        let assets = &self.problem.assets;
        let has_checker = assets.checker.is_some() || assets.interactor.is_some();
        if has_checker && self.problem.judging.points_are_percent {
            return vec![Some(100.0); tests.len()];
        }
        let mut full = vec![None; tests.len()];
        for subtask in subtasks.iter().filter(|_| self.checker.gives_points()) {
            // A group that counts whole often has all its points on one test.
            let each_has_points = subtask.tests.iter().all(|&test| tests[test].points > 0.0);
            for &test in &subtask.tests {
                let points = if each_has_points {
                    tests[test].points
                } else {
                    subtask.points
                };
                full[test] = Some(points).filter(|&points| points > 0.0);
            }
        }
        let first = full.iter().flatten().next().copied();
        if full.iter().flatten().all(|&points| Some(points) == first) {
            full.fill(first);
        }
        full
    }

    /// For each test, the YAML line that gives the checker's arguments, if it needs any.
    fn checker_args(&self, subtasks: &[Subtask]) -> Vec<String> {
        let line = |(test, full): (&xml::Test, Option<f64>)| {
            let mut words = Vec::new();
            if let Some(points) = full {
                words.extend(["full_points".to_owned(), text::number(points, 9)]);
            }
            if self.checker.asks_for_its_group() {
                words.extend(["--testset".to_owned(), "tests".to_owned()]);
                words.extend(
                    test.group
                        .iter()
                        .flat_map(|group| ["--group".to_owned(), group.clone()]),
                );
            }
            list("output_validator_args", &words)
        };
        self.testset
            .tests
            .items
            .iter()
            .zip(self.full_points(subtasks))
            .map(line)
            .collect()
    }

    /// Resources that are compiled or run with each solution become included files.
    fn graders(&self) -> Result<()> {
        for file in self
            .problem
            .files
            .resources
            .items
            .iter()
            .filter(|file| file.is_part_of("solution"))
        {
            let folders = include_folders(&file.path, &file.for_types);
            if folders.is_empty() {
                self.cx.warn(&format!(
                    "`{}` is not imported: cairn knows no language `{}`",
                    file.path, file.for_types
                ));
            } else if file.path.ends_with(".py") {
                self.cx.warn(&format!(
                    "`{}` runs only with a Python submission that has the name that it imports",
                    file.path
                ));
            }
            for folder in folders {
                let name = format!("include/{folder}/{}", last_part(&file.path));
                self.staging.copy(&name, &self.file(&file.path)?)?;
            }
        }
        Ok(())
    }

    /// Writes the tests, and says whether they carry points.
    fn tests(&self) -> Result<bool> {
        let tests = &self.testset.tests.items;
        let subtasks = self.subtasks();
        let scored = subtasks.iter().any(|subtask| subtask.points > 0.0);
        let mut folders: Vec<Vec<String>> = tests
            .iter()
            .map(|test| {
                if test.sample {
                    vec!["sample".into()]
                } else {
                    Vec::new()
                }
            })
            .collect();
        let checker_args = self.checker_args(&subtasks);
        let shared_args = match &checker_args[..] {
            [first, rest @ ..] if rest.iter().all(|args| args == first) => first.as_str(),
            _ => "",
        };
        let mut secret_settings = shared_args.to_owned();
        if scored {
            secret_settings += &self.write_groups(&subtasks, &mut folders)?;
        } else if self.checker.gives_points() && !self.problem.judging.points_are_percent {
            self.cx.warn(
                "the checker gives points, but the tests have none: only `quitp(100)` will pass",
            );
        }
        if !secret_settings.is_empty() {
            self.staging
                .write("data/secret/test_group.yaml", secret_settings)?;
        }
        if !shared_args.is_empty() && tests.iter().any(|test| test.sample) {
            self.staging
                .write("data/sample/test_group.yaml", shared_args)?;
        }
        for group in self
            .testset
            .groups
            .items
            .iter()
            .filter(|group| group.points > 0.0)
        {
            let own = subtasks
                .iter()
                .filter(|it| it.group.is_some_and(|it| it.name == group.name));
            let sum: f64 = own.map(|subtask| subtask.points).sum();
            if (sum - group.points).abs() > 1e-6 {
                let (name, stated) = (&group.name, group.points);
                self.cx.warn(&format!(
                    "group `{name}` is worth its tests' {sum} points, not its own {stated}"
                ));
            }
        }
        let only_samples = tests.iter().all(|test| test.sample);
        let mut generators = HashMap::new();
        let width = tests.len().to_string().len().max(2);
        self.cx.stage("importing tests", tests.len());
        for (number, (test, mut folders)) in (1_usize..).zip(tests.iter().zip(folders)) {
            if folders.is_empty() || (only_samples && !scored) {
                folders.push("secret".into());
            }
            let input = self.input(number, test, &mut generators)?;
            // Where there is no answer, the main solution gives one when the problem is judged.
            let answer = self
                .file(&numbered(&self.testset.answer_path_pattern, number))
                .ok();
            let answer = answer.map(|path| read_test(&path)).transpose()?;
            for folder in folders {
                let stem = format!("data/{folder}/{number:0width$}");
                self.staging.write(&format!("{stem}.in"), &input)?;
                if checker_args[number - 1] != shared_args {
                    self.staging
                        .write(&format!("{stem}.yaml"), &checker_args[number - 1])?;
                }
                if let Some(answer) = &answer {
                    self.staging.write(&format!("{stem}.ans"), answer)?;
                }
            }
            self.cx.emit(Event::Step);
        }
        Ok(scored)
    }

    /// A group counts whole or test by test; tests of unequal worth each stand alone.
    fn subtasks(&self) -> Vec<Subtask<'a>> {
        let tests = &self.testset.tests.items;
        let mut subtasks: Vec<Subtask> = Vec::new();
        for (index, test) in tests.iter().enumerate() {
            let group = self
                .testset
                .groups
                .items
                .iter()
                .find(|group| Some(&group.name) == test.group.as_ref());
            let whole = group.is_some_and(|group| group.policy == "complete-group");
            let joins = |subtask: &&mut Subtask| {
                let first = &tests[subtask.tests[0]];
                first.group == test.group && (whole || first.points == test.points)
            };
            match subtasks.iter_mut().find(joins) {
                Some(subtask) => {
                    subtask.points += test.points;
                    subtask.tests.push(index);
                }
                None => subtasks.push(Subtask {
                    group,
                    whole,
                    points: test.points,
                    tests: vec![index],
                }),
            }
        }
        for subtask in subtasks
            .iter_mut()
            .filter(|subtask| subtask.whole && subtask.points == 0.0)
        {
            subtask.points = subtask.group.map_or(0.0, |group| group.points);
        }
        subtasks
    }

    /// Gives the settings of `secret`.
    fn write_groups(&self, subtasks: &[Subtask], folders: &mut [Vec<String>]) -> Result<String> {
        let width = subtasks.len().to_string().len();
        let folder = |index: usize| {
            let name = subtasks[index].group.map_or("tests".into(), |group| {
                format!("group-{}", safe_name(&group.name))
            });
            format!("secret/{:0width$}-{name}", index + 1)
        };
        for (index, subtask) in subtasks.iter().enumerate() {
            let needs = |other: &usize| {
                let mut dependencies = subtask
                    .group
                    .iter()
                    .flat_map(|group| &group.dependencies.items);
                dependencies.any(|dependency| {
                    subtasks[*other]
                        .group
                        .is_some_and(|group| group.name == dependency.group)
                })
            };
            if (index + 1..subtasks.len()).any(|other| needs(&other)) {
                return Err(
                    Diagnostic::input("a group depends on one whose tests come later")
                        .in_file(self.root.join("problem.xml")),
                );
            }
            let required: Vec<String> = (0..index).filter(needs).map(folder).collect();
            let aggregation = match subtask.whole {
                _ if subtask.points == 0.0 => "pass-fail",
                // The worst test's share is that of the group.
                true if self.checker.scores_by_testlib() => "min",
                true => "pass-fail",
                false => "sum",
            };
            let mut settings = format!(
                "max_score: {}\nscore_aggregation: {aggregation}\n",
                text::number(subtask.points, 9)
            );
            settings += &list("require_pass", &required);
            if let Some(group) = subtask.group {
                let words = ["--testset", "tests", "--group", &group.name].map(String::from);
                settings += &list("input_validator_args", &words);
            }
            self.staging
                .write(&format!("data/{}/test_group.yaml", folder(index)), settings)?;
            for &test in &subtask.tests {
                folders[test].push(folder(index));
            }
        }
        let total: f64 = subtasks.iter().map(|subtask| subtask.points).sum();
        Ok(format!("max_score: {}\n", text::number(total, 9)))
    }

    /// Only a "full" package holds its generated tests; otherwise the generator is run.
    fn input(
        &self,
        number: usize,
        test: &xml::Test,
        generators: &mut HashMap<PathBuf, Runner>,
    ) -> Result<Vec<u8>> {
        let stored = self.file(&numbered(&self.testset.input_path_pattern, number));
        let (Err(missing), Some(command)) = (&stored, &test.command) else {
            return read_test(&stored?);
        };
        let words: Vec<String> = command.split_whitespace().map(String::from).collect();
        let mut executables = self
            .problem
            .files
            .executables
            .items
            .iter()
            .map(|program| &program.source.path);
        let source = executables.find(|path| {
            Path::new(path)
                .file_stem()
                .is_some_and(|stem| words.first().is_some_and(|name| stem == name.as_str()))
        });
        let Some(source) = source.filter(|_| test.from_file.is_none()) else {
            return Err(missing
                .clone()
                .fix("download the package's \"full\" form, which holds every test"));
        };
        let runner = match generators.entry(self.file(source)?) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let blank = problem::empty_problem("import");
                let program = judge::build_jury(
                    self.cx,
                    &blank,
                    &JuryProgram {
                        path: new.key().clone(),
                        ..JuryProgram::default()
                    },
                )?;
                new.insert(Runner::new(self.cx, &program, blank.jury_limits)?)
            }
        };
        runner
            .run(None, &words[1..])?
            .or_blame("the generator", &format!("`{command}`"))?;
        read_test(runner.output())
    }

    /// Copies a program into `folder`, with the package's headers beside it.
    fn program(&self, program: &xml::Program, folder: &str) -> Result<String> {
        let headers = self
            .problem
            .files
            .resources
            .items
            .iter()
            .filter(|file| file.is_header());
        for file in headers.chain([&program.source]) {
            self.staging.copy(
                &format!("{folder}/{}", last_part(&file.path)),
                &self.file(&file.path)?,
            )?;
        }
        Ok(quoted(&format!(
            "{folder}/{}",
            last_part(&program.source.path)
        )))
    }

    fn programs(&self) -> Result<()> {
        let (assets, judging) = (&self.problem.assets, &self.problem.judging);
        for file in self
            .problem
            .files
            .resources
            .items
            .iter()
            .filter(|file| !file.is_header())
        {
            for role in ["checker", "interactor", "validator"]
                .into_iter()
                .filter(|role| file.is_part_of(role))
            {
                self.cx.warn(&format!(
                    "`{}` is not imported: the {role} gets only headers",
                    file.path
                ));
            }
        }
        let mut settings = String::from("version: 1\n");
        for (role, program) in [
            ("checker", &assets.checker),
            ("interactor", &assets.interactor),
        ] {
            if let Some(program) = program {
                _ = writeln!(
                    settings,
                    "testlib_{role}: {}",
                    self.program(program, &format!("generators/{role}"))?
                );
            }
        }
        let mut validators = Vec::new();
        for (program, number) in assets.validators.items.iter().zip(1..) {
            validators.push(self.program(program, &format!("generators/validator{number}"))?);
        }
        _ = writeln!(settings, "testlib_validators: [{}]", validators.join(", "));
        for (key, name) in [
            ("input_file", &judging.input_file),
            ("output_file", &judging.output_file),
        ] {
            if !matches!(name.as_str(), "" | "stdin" | "stdout") {
                _ = writeln!(settings, "{key}: {}", quoted(name));
            }
        }
        self.staging.write("generators/judging.yaml", settings)
    }

    fn solutions(&self) -> Result<()> {
        let mut rules = String::new();
        for solution in &self.problem.assets.solutions.items {
            let (folder, rule) = match solution.tag.as_str() {
                "main" => ("accepted", "model_solution: true"),
                "accepted" => ("accepted", ""),
                "wrong-answer" | "presentation-error" => ("wrong_answer", ""),
                "time-limit-exceeded" => ("time_limit_exceeded", ""),
                "memory-limit-exceeded" => ("run_time_error", ""),
                "time-limit-exceeded-or-memory-limit-exceeded" => ("brute_force", ""),
                "time-limit-exceeded-or-accepted" => ("slow", "permitted: [AC, TLE]"),
                "rejected" => ("rejected", ""),
                tag => {
                    self.cx.warn(&format!(
                        "nothing is expected of `{}`: no rule stands for its tag `{tag}`",
                        solution.source.path
                    ));
                    ("unchecked", "")
                }
            };
            let mut rule = Vec::from_iter(Some(rule).filter(|rule| !rule.is_empty()));
            if matches!(solution.source.kind.as_str(), "python.2" | "python.pypy2") {
                rule.push("language: python2");
            }
            let rule = rule.join("\n  ");
            let name = format!("{folder}/{}", last_part(&solution.source.path));
            self.staging.copy(
                &format!("submissions/{name}"),
                &self.file(&solution.source.path)?,
            )?;
            if !rule.is_empty() {
                _ = writeln!(rules, "{}:\n  {rule}", quoted(&name));
            }
        }
        if rules.is_empty() {
            Ok(())
        } else {
            self.staging.write("submissions/submissions.yaml", rules)
        }
    }

    /// Writes the statement, in English if there is one, and gives the problem's name.
    fn statement(&self) -> Result<String> {
        let names = &self.problem.names.items;
        let Some(name) = names
            .iter()
            .find(|name| name.language == "english")
            .or(names.first())
        else {
            return Ok(self.problem.short_name.clone());
        };
        let Ok(folder) = self.file(&format!("statement-sections/{}", name.language)) else {
            return Ok(name.value.clone());
        };
        let mut latex = String::from("\\problemname{}\n");
        for (section, heading) in SECTIONS {
            if let Ok(path) = self.file(&format!(
                "statement-sections/{}/{section}.tex",
                name.language
            )) {
                let heading = if heading.is_empty() {
                    String::new()
                } else {
                    format!("\\section*{{{heading}}}\n")
                };
                _ = write!(latex, "\n{heading}{}\n", text::read(&path, 4 * MIB)?.trim());
            }
        }
        for (file, path) in files_under(&folder)? {
            if !file.ends_with(".tex") && !file.starts_with("example.") {
                self.staging.copy(
                    &format!("statement/{file}"),
                    &self.file(&path.to_string_lossy())?,
                )?;
            }
        }
        self.staging.write("statement/problem.en.tex", latex)?;
        Ok(name.value.clone())
    }
}

fn last_part(path: &str) -> String {
    safe_name(path.rsplit('/').next().unwrap_or(path))
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> String {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        Some(format!(
            "{before}{number:0width$}{after}",
            width = width.parse().unwrap_or(0).min(20)
        ))
    };
    fill().unwrap_or_else(|| pattern.to_owned())
}

/// Packages built for Windows end their lines with CRLF.
fn read_test(path: &Path) -> Result<Vec<u8>> {
    let bytes = text::read_bytes(path, MOST_TEST_BYTES)?;
    let mut clean = Vec::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(rest) => {
                clean.extend_from_slice(rest);
                clean.push(b'\n');
            }
            None => clean.extend_from_slice(line),
        }
    }
    Ok(clean)
}
