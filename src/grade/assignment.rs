//! The problems that a class is graded on, ready to judge, and which file is for which.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::settings::{Listed, Settings};
use super::{Code, names, pick};
use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::{Judgement, MIB};
use crate::base::text;
use crate::judge::{self, Context};
use crate::problem::Problem;
use crate::testset::prepare;

/// One problem of an assignment.
pub struct Task {
    pub name: String,
    pub problem: Arc<Problem>,
    pub tests_hash: String,
    pub seed: Option<u64>,
    pub max_score: f64,
    pub weight: f64,
    pub per_test: bool,
    pub starter: Vec<Code>,
    /// Its [squashed](names::squash) names.
    aliases: Vec<String>,
    patterns: Vec<String>,
}

#[derive(Default)]
pub struct Assignment {
    pub title: String,
    /// What full marks on every problem come to.
    pub points: f64,
    pub late_penalty: f64,
    pub tasks: Vec<Task>,
}

impl Assignment {
    /// `state` is a folder that lasts from one run to the next.
    pub fn prepare(cx: &Context, settings: &Settings, state: &Path) -> Result<Self> {
        let mut tasks: Vec<Task> = Vec::new();
        for listed in &settings.problems {
            let task = Task::prepare(cx, listed, state)?;
            if tasks
                .iter()
                .any(|other| other.aliases[0] == task.aliases[0])
            {
                return Err(
                    Diagnostic::input(format!("two problems are called `{}`", task.name))
                        .fix("give each a `name` in the assignment file"),
                );
            }
            tasks.push(task);
        }
        let (title, points) = match &tasks[..] {
            [only] => (only.problem.name.clone(), only.max_score),
            _ => ("Assignment".into(), 100.0),
        };
        Ok(Self {
            title: settings.title.clone().unwrap_or(title),
            points: settings.points.unwrap_or(points),
            late_penalty: settings.late_penalty,
            tasks,
        })
    }

    pub fn task_called(&self, name: &str) -> Option<usize> {
        let name = names::squash(name);
        let own = self.tasks.iter().position(|task| task.aliases[0] == name);
        own.or_else(|| {
            only((0..self.tasks.len()).filter(|&at| self.tasks[at].aliases.contains(&name)))
        })
    }

    /// Whether a folder of this name, among several problems, is one of them.
    pub fn is_task(&self, name: &str) -> bool {
        self.tasks.len() > 1 && self.task_called(name).is_some()
    }

    /// The problem that a path points to: by pattern, else by the innermost part that names one.
    pub fn task_of(&self, path: &str) -> Option<usize> {
        let all = || 0..self.tasks.len();
        let by_pattern = only(all().filter(|&at| {
            self.tasks[at]
                .patterns
                .iter()
                .any(|it| names::glob(it, path))
        }));
        let by_name = |part: &str| {
            let words = names::words(names::stem(part));
            let fits: Vec<usize> = self
                .tasks
                .iter()
                .map(|task| task.longest_alias_in(&words))
                .collect();
            let best = *fits.iter().max().filter(|&&best| best > 0)?;
            only(all().filter(|&at| fits[at] == best))
        };
        by_pattern.or_else(|| path.rsplit('/').find_map(by_name))
    }

    /// Takes `ann_sum` or `sum_ann` apart into a student and one of several problems.
    pub fn split_task_off<'a>(&self, stem: &'a str) -> Option<(&'a str, usize)> {
        let cuts = stem
            .match_indices(['_', '-', ' ', '.'])
            .map(|(at, _)| (&stem[..at], &stem[at + 1..]));
        let both_ways = cuts
            .clone()
            .chain(cuts.rev().map(|(head, tail)| (tail, head)));
        let people = both_ways.map(|(person, task)| (person.trim_matches(['_', '-', ' ']), task));
        let mut fitting = people.filter(|(person, task)| !person.is_empty() && self.is_task(task));
        fitting.find_map(|(person, task)| Some((person, self.task_called(task)?)))
    }
}

impl Task {
    fn prepare(cx: &Context, listed: &Listed, state: &Path) -> Result<Self> {
        let mut problem = prepare::package(cx, &listed.locator, &listed.overrides)?.problem;
        let tests_hash = crate::problem::content_hash(&problem)?;
        if problem.open_time_limit {
            // A derived limit varies with the machine's mood, and a mark must not.
            let pin = state.join(format!("time-limit-{tests_hash}"));
            let pinned = fs::read_to_string(&pin)
                .ok()
                .and_then(|digits| digits.parse().ok());
            let derive = || prepare::problem(&cx.quiet(), &listed.locator, &listed.overrides);
            problem.limits.cpu_ms =
                pinned.map_or_else(|| derive().map(|derived| derived.limits.cpu_ms), Ok)?;
            problem.open_time_limit = false;
            write_atomically(&pin, problem.limits.cpu_ms.to_string().as_bytes())?;
        }
        let mut starter = Vec::new();
        for path in &listed.starters {
            read_starter(cx, path, &mut starter)?;
        }
        let name = text::escape_line(listed.name.as_ref().unwrap_or(&problem.id).as_bytes());
        let aliases = [&name, &problem.id, &problem.name]
            .into_iter()
            .chain(&listed.label);
        Ok(Self {
            aliases: aliases.map(|alias| names::squash(alias)).collect(),
            name,
            tests_hash,
            seed: listed.overrides.seed,
            max_score: judge::max_score(&problem),
            weight: listed.weight.unwrap_or(1.0),
            per_test: listed.per_test,
            starter,
            patterns: listed.files.clone(),
            problem: Arc::new(problem),
        })
    }

    /// The length of the longest of its names that is a run of `words`.
    fn longest_alias_in(&self, words: &[String]) -> usize {
        let starts_with = |words: &[String], alias: &str| {
            let mut rest = Some(alias);
            words.iter().any(|word| {
                rest = rest.and_then(|rest| rest.strip_prefix(word.as_str()));
                rest == Some("")
            })
        };
        let found = self
            .aliases
            .iter()
            .filter(|alias| (0..words.len()).any(|at| starts_with(&words[at..], alias)));
        found.map(String::len).max().unwrap_or(0)
    }

    /// What a judgement earns, before any late penalty.
    pub fn credit(&self, judgement: &Judgement) -> f64 {
        if !self.per_test {
            return judgement.score;
        }
        let passed = judgement
            .tests
            .iter()
            .filter(|test| test.verdict.is_accepted())
            .count();
        self.max_score * passed as f64 / judgement.total_tests.max(1) as f64
    }
}

fn only(mut items: impl Iterator<Item = usize>) -> Option<usize> {
    items.next().filter(|_| items.next().is_none())
}

fn read_starter(cx: &Context, path: &Path, into: &mut Vec<Code>) -> Result<()> {
    let family = |path: &Path| pick::family_of(&cx.toolchain, &path.to_string_lossy());
    if !path.is_dir() {
        let text = text::read(path, 2 * MIB)?;
        into.push(Code {
            name: String::new(),
            family: family(path).unwrap_or("c").into(),
            text,
        });
        return Ok(());
    }
    for child in fs::read_dir(path).or_input("read", path)? {
        let child = child.or_input("read", path)?.path();
        if child.is_dir() && !child.is_symlink() || child.is_file() && family(&child).is_some() {
            read_starter(cx, &child, into)?;
        }
    }
    Ok(())
}
