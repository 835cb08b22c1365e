//! Reads the list of an Italian task's tests and subtasks: `gen/GEN`, or task-maker's `gen/cases.gen`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::programs;
use super::task::{Subtask, ValidatorCall};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::text;
use crate::problem::ValidatorKind;
use crate::problem::findings::Findings;

/// In `gen/GEN`, the name of the task's one generator and of its one validator.
pub const DEFAULT: &str = "default";

#[derive(Default)]
pub struct GenFile {
    pub path: PathBuf,
    pub lines: Vec<TestLine>,
    pub subtasks: Vec<Subtask>,
    pub generators: HashMap<String, Declared>,
    pub validators: HashMap<String, Declared>,
}

/// A program of `cases.gen`, with a generator's parameters or a validator's arguments.
pub struct Declared {
    pub path: PathBuf,
    words: Vec<String>,
}

pub struct TestLine {
    pub number: usize,
    pub source: TestSource,
    pub validator: ValidatorCall,
}

pub enum TestSource {
    Copy(String),
    Run {
        generator: String,
        args: Vec<String>,
    },
}

struct Parser<'a> {
    root: &'a Path,
    findings: &'a Findings,
    file: GenFile,
    is_cases: bool,
    number: usize,
    generator: String,
    validator: String,
}

/// `None` if the task has neither file.
pub fn read(root: &Path, findings: &Findings) -> Result<Option<GenFile>> {
    let paths = ["gen/cases.gen", "gen/GEN"].map(|name| root.join(name));
    let Some(path) = paths.into_iter().find(|path| path.is_file()) else {
        return Ok(None);
    };
    let source = text::read(&path, 4 * MIB)?;
    let mut parser = Parser {
        root,
        findings,
        is_cases: path.ends_with("cases.gen"),
        file: GenFile {
            path: path.clone(),
            ..GenFile::default()
        },
        number: 0,
        generator: DEFAULT.into(),
        validator: DEFAULT.into(),
    };
    for line in source.lines() {
        parser.number += 1;
        let (code, comment) = line.split_once('#').unwrap_or((line, ""));
        let parsed = match parser.is_cases {
            true => parser.cases_line(code.trim()),
            false => parser.gen_line(code, comment),
        };
        parsed.map_err(|error| error.in_file(&path).on_line(parser.number))?;
    }
    Ok(Some(parser.file))
}

impl Parser<'_> {
    fn gen_line(&mut self, code: &str, comment: &str) -> Result<()> {
        let (word, rest) = comment.trim().split_once(':').unwrap_or_default();
        let rest = rest.split('#').next().unwrap_or_default().trim();
        let args = Vec::from_iter(code.split_whitespace().map(String::from));
        match word {
            "ST" | "COPY" | "STNAME" | "STDEP" if !args.is_empty() => Err(Diagnostic::input(
                format!("a test and `#{word}:` share a line"),
            )
            .fix("give each a line of its own")),
            "ST" => self.open_subtask(rest),
            "STNAME" => self.name_subtask(rest),
            "STDEP" => self.depend_on(rest.split_whitespace()),
            "COPY" => self.add(TestSource::Copy(rest.into())),
            _ if !args.is_empty() => self.add(TestSource::Run {
                generator: DEFAULT.into(),
                args,
            }),
            _ => {
                if ["ST", "COPY"].contains(&word.trim().to_uppercase().as_str()) {
                    let (line, meant) = (self.number, word.trim().to_uppercase());
                    self.findings.warn(format!("gen/GEN:{line}: `#{word}:` is only a comment, as it is to CMS; write `#{meant}:`"));
                }
                Ok(())
            }
        }
    }

    fn cases_line(&mut self, line: &str) -> Result<()> {
        let words = shlex::split(line.trim_start_matches(':'))
            .ok_or_else(|| Diagnostic::input("a quote is never closed").fix("close it"))?;
        let run = |generator: &str, args: &[String]| TestSource::Run {
            generator: generator.into(),
            args: args.to_vec(),
        };
        let Some((command, rest)) = words.split_first() else {
            return Ok(());
        };
        if !line.starts_with(':') {
            return self.add(run(&self.generator, &words));
        }
        match (command.as_str(), rest) {
            ("GEN", [name]) => self.generator.clone_from(name),
            ("VAL", [name]) if self.file.validators.contains_key(name) => {
                self.validator.clone_from(name)
            }
            ("VAL", [name]) => {
                return Err(Diagnostic::input(format!("there is no validator `{name}`"))
                    .fix("declare it above, with `: VAL NAME PATH`"));
            }
            ("GEN" | "VAL", [name, path, words @ ..]) => {
                let path = programs::file_in(self.root, "", path)
                    .ok_or_else(|| Diagnostic::input(format!("the task has no file `{path}`")))?;
                let declared = if command == "GEN" {
                    &mut self.file.generators
                } else {
                    &mut self.file.validators
                };
                declared.insert(
                    name.clone(),
                    Declared {
                        path,
                        words: words.to_vec(),
                    },
                );
            }
            ("CONSTRAINT", _) => self.findings.remark(
                "gen/cases.gen: the `CONSTRAINT`s on the generators' arguments are not checked",
            ),
            ("SUBTASK", [points, name @ ..]) => {
                self.open_subtask(points)?;
                if !name.is_empty() {
                    self.name_subtask(&name.join("_"))?;
                }
            }
            ("STDEP", names) => self.depend_on(names.iter().map(String::as_str))?,
            ("COPY", [path]) => self.add(TestSource::Copy(path.clone()))?,
            ("RUN", [name, args @ ..]) => self.add(run(name, args))?,
            _ => {
                return Err(Diagnostic::input(format!(
                    "can't read the command `{}`",
                    text::shorten(line, 60)
                ))
                .fix("use GEN, VAL, CONSTRAINT, SUBTASK, STDEP, COPY or RUN, with its arguments"));
            }
        }
        Ok(())
    }

    fn open_subtask(&mut self, points: &str) -> Result<()> {
        let parsed = points
            .parse()
            .ok()
            .filter(|it: &f64| it.is_finite() && *it >= 0.0);
        let points = parsed.ok_or_else(|| {
            Diagnostic::input(format!("`{points}` is no number of points"))
                .fix("write a subtask's points as in `#ST: 20`")
        })?;
        if self.file.subtasks.is_empty()
            && let Some(first) = self.file.lines.first()
        {
            return Err(Diagnostic::input(format!(
                "the test on line {} comes before the first subtask",
                first.number
            ))
            .fix("open a subtask above it, worth 0 points if it is a sample"));
        }
        let name = format!("subtask{}", self.file.subtasks.len() + 1);
        self.file.subtasks.push(Subtask {
            name,
            points,
            ..Subtask::default()
        });
        (self.generator, self.validator) = (DEFAULT.into(), DEFAULT.into());
        Ok(())
    }

    fn current(&mut self) -> Result<&mut Subtask> {
        let last = self.file.subtasks.last_mut();
        last.ok_or_else(|| {
            Diagnostic::input("no subtask is open here")
                .fix("put this line under the one that gives the points")
        })
    }

    fn name_subtask(&mut self, name: &str) -> Result<()> {
        if name.is_empty() {
            return Err(Diagnostic::input("the subtask's name is missing"));
        }
        self.current()?.name = name.into();
        Ok(())
    }

    fn depend_on<'n>(&mut self, names: impl Iterator<Item = &'n str>) -> Result<()> {
        for name in names {
            let earlier = self.file.subtasks.iter().find(|it| it.name == name);
            let tests = earlier.map(|it| it.tests.clone());
            let tests = tests.ok_or_else(|| {
                Diagnostic::input(format!("no earlier subtask is named `{name}`"))
            })?;
            self.current()?.include(&tests);
        }
        Ok(())
    }

    fn add(&mut self, source: TestSource) -> Result<()> {
        if let Some(subtask) = self.file.subtasks.last_mut() {
            subtask.tests.push(self.file.lines.len());
        }
        let validator = (self.validator.clone(), self.validator_args(&source)?);
        self.file.lines.push(TestLine {
            number: self.number,
            source,
            validator,
        });
        Ok(())
    }

    /// The input's name and the subtask's number, which `cases.gen` counts from 0, unless it asks for others.
    fn validator_args(&self, source: &TestSource) -> Result<Vec<String>> {
        let subtasks = &self.file.subtasks;
        let number = subtasks
            .len()
            .saturating_sub(usize::from(self.is_cases))
            .to_string();
        let input = ValidatorKind::CMS_INPUT.to_owned();
        let declared = self.file.validators.get(&self.validator);
        let Some(declared) = declared.filter(|it| !it.words.is_empty()) else {
            let has_number = self.is_cases || !subtasks.is_empty();
            return Ok([input]
                .into_iter()
                .chain(has_number.then_some(number))
                .collect());
        };
        let mut values = HashMap::from([("INPUT", &input), ("ST_NUM", &number)]);
        values.extend(subtasks.last().map(|it| ("ST_NAME", &it.name)));
        if let TestSource::Run { generator, args } = source
            && let Some(generator) = self.file.generators.get(generator)
        {
            values.extend(generator.words.iter().map(String::as_str).zip(args));
        }
        let value = |word: &String| match word.strip_prefix('$') {
            None => Ok(word.clone()),
            Some(name) => values.get(name).map(|&it| it.clone()).ok_or_else(|| {
                Diagnostic::input(format!("this test gives its validator no `{word}`"))
            }),
        };
        declared.words.iter().map(value).collect()
    }
}
