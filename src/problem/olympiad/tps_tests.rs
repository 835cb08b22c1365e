//! Finds a TPS task's tests and the subtasks that they count in: in `tests/`, or else by `gen/data`.

use std::path::Path;

use super::programs;
use super::task::{Input, Subtask, Task, TaskTest};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::{Key, hash_file};
use crate::base::model::MIB;
use crate::base::{files, text};
use crate::problem::findings::Findings;
use crate::problem::programs::find_generator;
use crate::problem::{GeneratorCommand, Problem, TaskType};

pub fn read(cache: &Cache, problem: &Problem, task: &mut Task, findings: &Findings) -> Result<()> {
    let root = &problem.root;
    let (mapping, data) = (root.join("tests/mapping"), root.join("gen/data"));
    if mapping.is_file() {
        for_each_line(&mapping, |words| add_stored(root, task, words))?;
    } else if data.is_file() {
        let optional = |name: &str| {
            let path = programs::file_in(root, "gen", name);
            path.map_or(Ok(Vec::new()), |path| text::read_bytes(&path, MIB))
        };
        let mut list = TestList {
            frame: [optional("input.header")?, optional("input.footer")?],
            cache,
            root,
            task,
            is_output_only: problem.task_type == TaskType::OutputOnly,
            sets: Vec::new(),
        };
        for_each_line(&data, |words| list.add_line(words))?;
        list.finish(findings);
    } else {
        return Err(Diagnostic::input(format!("`{}` has no tests", problem.id))
            .cause("it has neither tests/mapping nor gen/data")
            .fix("run `tps gen`"));
    }
    for subtask in task.subtasks.iter().filter(|subtask| subtask.is_samples) {
        for &index in &subtask.tests {
            task.tests[index].sample = true;
        }
    }
    Ok(())
}

/// Gives `read` the words of each line that is neither blank nor a comment.
fn for_each_line(path: &Path, mut read: impl FnMut(&[&str]) -> Result<()>) -> Result<()> {
    for (line, number) in text::read(path, 4 * MIB)?.lines().zip(1..) {
        let words = Vec::from_iter(line.split_whitespace());
        if words.first().is_some_and(|first| !first.starts_with('#')) {
            read(&words).map_err(|error| error.in_file(path).on_line(number))?;
        }
    }
    Ok(())
}

fn subtask_index(subtasks: &[Subtask], name: &str) -> Result<usize> {
    let index = subtasks.iter().position(|subtask| subtask.name == name);
    index.ok_or_else(|| {
        Diagnostic::input(format!("there is no subtask `{name}`")).fix("add it to subtasks.json")
    })
}

fn add_stored(root: &Path, task: &mut Task, words: &[&str]) -> Result<()> {
    let &[subtask, name] = words else {
        return Err(Diagnostic::input("expected a subtask and a test").fix("run `tps gen`"));
    };
    let subtask = subtask_index(&task.subtasks, subtask)?;
    let known = task.tests.iter().position(|test| test.name == name);
    task.subtasks[subtask].include(&[known.unwrap_or(task.tests.len())]);
    if known.is_none() {
        let file = |extension| programs::file_in(root, "tests", &format!("{name}.{extension}"));
        let input = file("in").ok_or_else(|| {
            Diagnostic::input(format!("tests/{name}.in is missing")).fix(
                "run `tps gen`, or take tests/ away so that cairn makes the tests from gen/data",
            )
        })?;
        task.tests.push(TaskTest {
            name: name.into(),
            input: Input::File(input),
            answer: file("out"),
            sample: false,
            validators: Vec::new(),
        });
    }
    Ok(())
}

struct TestList<'a> {
    cache: &'a Cache,
    root: &'a Path,
    task: &'a mut Task,
    is_output_only: bool,
    /// What TPS puts before and after each input.
    frame: [Vec<u8>; 2],
    sets: Vec<TestSet>,
}

/// A `@subtask` or a `@testset`.
struct TestSet {
    name: String,
    subtask: Option<usize>,
    /// What its tests' names start with.
    prefix: String,
    own: Vec<usize>,
    included: Vec<usize>,
}

impl TestList<'_> {
    fn add_line(&mut self, words: &[&str]) -> Result<()> {
        match *words {
            [command @ ("@subtask" | "@testset"), name, ..] => {
                let subtask = (command == "@subtask")
                    .then(|| subtask_index(&self.task.subtasks, name))
                    .transpose()?;
                let number = self.sets.iter().filter(|set| set.subtask.is_some()).count();
                let prefix = subtask.map_or(name.to_owned(), |_| number.to_string());
                if self
                    .sets
                    .iter()
                    .any(|set| set.name == name || set.prefix == prefix)
                {
                    return Err(Diagnostic::input(format!("the name `{name}` is taken"))
                        .fix("give each set of tests its own"));
                }
                self.sets.push(TestSet {
                    name: name.into(),
                    subtask,
                    prefix,
                    own: Vec::new(),
                    included: Vec::new(),
                });
            }
            ["@include", ref names @ ..] => {
                for name in names {
                    let set = self.sets.iter().find(|set| set.name == *name);
                    let set = set.ok_or_else(|| {
                        Diagnostic::input(format!("no earlier set of tests is named `{name}`"))
                    })?;
                    let tests = [&set.own[..], &set.included].concat();
                    let included = &mut self.current()?.included;
                    included.extend(tests);
                    included.sort_unstable();
                    included.dedup();
                }
            }
            [command, ..] if command.starts_with('@') => {
                return Err(
                    Diagnostic::input(format!("can't read the command `{command}`"))
                        .fix("use `@subtask NAME`, `@testset NAME` or `@include NAME...`"),
                );
            }
            _ => {
                let (input, index) = (self.input(words)?, self.task.tests.len());
                let is_output_only = self.is_output_only;
                let set = self.current()?;
                set.own.push(index);
                let name = match is_output_only {
                    true => format!("{:02}", index + 1),
                    false => format!("{}-{:02}", set.prefix, set.own.len()),
                };
                self.task.tests.push(TaskTest {
                    name,
                    input,
                    answer: None,
                    sample: false,
                    validators: Vec::new(),
                });
            }
        }
        Ok(())
    }

    fn current(&mut self) -> Result<&mut TestSet> {
        let last = self.sets.last_mut();
        last.ok_or_else(|| {
            Diagnostic::input("this line comes before any subtask")
                .fix("put `@subtask NAME` above it")
        })
    }

    fn input(&self, words: &[&str]) -> Result<Input> {
        match *words {
            ["manual", name] => self.copied("gen/manual", name),
            ["copy", name] => self.copied("gen", name),
            _ => {
                let folder = self.root.join("gen");
                let program = programs::at(self.cache, &find_generator(&folder, words[0])?)?;
                let args = words[1..].iter().map(|&word| word.into()).collect();
                Ok(Input::Generated(GeneratorCommand {
                    frame: self.frame.clone(),
                    ..programs::command(&folder, program, args)?
                }))
            }
        }
    }

    fn copied(&self, folder: &str, name: &str) -> Result<Input> {
        const FILE: &str = "framed.in";
        let path = programs::file_in(self.root, folder, name)
            .ok_or_else(|| Diagnostic::input(format!("the task has no file `{folder}/{name}`")))?;
        if self.frame.iter().all(Vec::is_empty) {
            return Ok(Input::File(path));
        }
        let key = self
            .frame
            .iter()
            .fold(Key::new().with(hash_file(&path)?), Key::with);
        let fill = |entry: &Path| files::copy_framed(&path, &entry.join(FILE), &self.frame);
        Ok(Input::File(
            self.cache
                .get_or_fill(programs::KIND, &key, fill)?
                .join(FILE),
        ))
    }

    fn finish(self, findings: &Findings) {
        for set in &self.sets {
            if let Some(index) = set.subtask {
                self.task.subtasks[index].include(&[&set.own[..], &set.included].concat());
            }
        }
        for set in &self.sets {
            let is_counted = |test| self.task.subtasks.iter().any(|it| it.tests.contains(test));
            if !set.own.iter().all(is_counted) {
                findings.warn(format!(
                    "gen/data: no subtask includes `{}`, so its tests earn nothing",
                    set.name
                ));
            }
        }
    }
}
