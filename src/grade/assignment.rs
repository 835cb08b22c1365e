//! The problems that a class is graded on, ready to judge, and which file is for which.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::deadline::policy::LatePolicy;
use super::generator_record::GeneratorRecord;
use super::problem_names::{self, ProblemNames};
use super::rubric::Rubric;
use super::settings::{Listed, Settings};
use super::source_text::{SourceText, family_of};
use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::{Judgement, MIB};
use crate::base::{files, text};
use crate::judge::compare::Rules;
use crate::judge::{self, Context};
use crate::problem::{Problem, content_hash};
use crate::testset::{GeneratorVersion, drafts, prepare};

/// One problem of an assignment.
pub struct AssignedProblem {
    pub name: String,
    pub prepared: Arc<Problem>,
    pub tests_hash: String,
    pub seed: Option<u64>,
    /// `None` if no test is drawn from a spec.
    pub generator: Option<GeneratorVersion>,
    /// With the rubric's points.
    pub max_score: f64,
    pub rubric: Rubric,
    pub weight: f64,
    pub per_test: bool,
    pub starter: Vec<SourceText>,
    pub names: ProblemNames,
    /// What was asked of it to no effect.
    pub unused_settings: Vec<String>,
}

#[derive(Default)]
pub struct Assignment {
    pub title: String,
    /// What full marks on every problem come to.
    pub points: f64,
    pub late_policy: LatePolicy,
    /// Empty, or as in [`Settings::scale`].
    pub scale: Vec<f64>,
    pub problems: Vec<AssignedProblem>,
    /// Whether programs are built with run-time checks.
    pub sanitize: bool,
}

impl Assignment {
    /// `state` is a folder that lasts from one run to the next.
    pub fn prepare(
        cx: &Context,
        settings: &Settings,
        state: &Path,
        generators: &mut GeneratorRecord,
    ) -> Result<Self> {
        let mut problems: Vec<AssignedProblem> = Vec::new();
        for listed in &settings.problems {
            let problem = AssignedProblem::prepare(cx, listed, state, generators)?;
            if problems
                .iter()
                .any(|other| other.names.clashes_with(&problem.names))
            {
                let message = format!("two problems are called `{}`", problem.name);
                return Err(
                    Diagnostic::input(message).fix("give each a `name` in the assignment file")
                );
            }
            problems.push(problem);
        }
        let (title, points) = match &problems[..] {
            [only] => (only.prepared.name.clone(), only.max_score),
            _ => ("Assignment".into(), 100.0),
        };
        Ok(Self {
            title: settings.title.clone().unwrap_or(title),
            points: settings.points.unwrap_or(points),
            late_policy: settings.deadline.policy.clone(),
            scale: settings.scale.clone().unwrap_or_default(),
            problems,
            sanitize: false,
        })
    }

    fn names(&self) -> Vec<&ProblemNames> {
        self.problems.iter().map(|it| &it.names).collect()
    }

    pub fn problem_called(&self, name: &str) -> Option<usize> {
        problem_names::problem_called(&self.names(), name)
    }

    /// Whether there are several problems, and this names one of them.
    pub fn is_problem_name(&self, name: &str) -> bool {
        self.problems.len() > 1 && self.problem_called(name).is_some()
    }

    /// The problem that a path points to: by pattern, else by the innermost part that names one.
    pub fn problem_of(&self, path: &str) -> Option<usize> {
        problem_names::problem_of(&self.names(), path)
    }

    /// Takes `ann_sum` or `sum_ann` apart into a student and one of several problems.
    pub fn split_student_and_problem<'a>(&self, stem: &'a str) -> Option<(&'a str, usize)> {
        let separators = stem.match_indices(['_', '-', ' ', '.']);
        let student_first = separators.map(|(at, _)| (&stem[..at], &stem[at + 1..]));
        let problem_first = student_first.clone().rev().map(|(head, tail)| (tail, head));
        for (student, problem) in student_first.chain(problem_first) {
            let student = student.trim_matches(['_', '-', ' ']);
            if !student.is_empty() && self.is_problem_name(problem) {
                return Some((student, self.problem_called(problem)?));
            }
        }
        None
    }
}

impl AssignedProblem {
    fn prepare(
        cx: &Context,
        listed: &Listed,
        state: &Path,
        generators: &mut GeneratorRecord,
    ) -> Result<Self> {
        let journal = state.join("journal.jsonl").metadata();
        let has_marks = journal.is_ok_and(|file| file.len() > 0);
        let mut overrides = listed.overrides.clone();
        overrides.reference_check = overrides.reference_check.lenient_if(has_marks);
        let package = prepare::open(cx, &listed.locator, &overrides)?;
        if !listed.per_test {
            refuse_minimised(&package.problem).map_err(|error| {
                error.fix(
                    "give --per-test, or have its checker give more points for a better answer",
                )
            })?;
        }
        let mut unused_settings = listed.overrides.unused_on(cx, &package.problem)?;
        let generator = generators.pin(cx, &package.problem, &mut overrides)?;
        let mut package = prepare::complete(cx, package, &overrides)?;
        drafts::refuse_drafted_tests(&package.problem)?;
        let tests_hash = content_hash(&package.problem)?;
        let pin = state.join(format!("time-limit-{tests_hash}"));
        let load = || {
            Ok(fs::read_to_string(&pin)
                .ok()
                .and_then(|digits| digits.parse().ok()))
        };
        let save = |cpu_ms: u64| write_atomically(&pin, cpu_ms.to_string().as_bytes());
        if prepare::pin_time_limit(&cx.quiet(), &mut package, load, save)? {
            prepare::warn_of_derived_limit(cx, &package.problem);
        }
        let problem = package.problem;
        let mut starter = Vec::new();
        for path in &listed.starters {
            let before = starter.len();
            read_starter(cx, path, &mut starter)?;
            if starter.len() == before {
                unused_settings.push(format!(
                    "the starter `{}` holds no source file",
                    path.display()
                ));
            }
        }
        let names = ProblemNames::new(listed, &problem);
        Ok(Self {
            name: names.name.clone(),
            names,
            tests_hash,
            seed: listed.overrides.seed,
            generator,
            max_score: listed.rubric.max_score(judge::max_score(&problem)),
            rubric: listed.rubric.clone(),
            weight: listed.weight.unwrap_or(1.0),
            per_test: listed.per_test,
            starter,
            unused_settings,
            prepared: Arc::new(problem),
        })
    }

    /// What a judgement earns, before any late penalty.
    pub fn credit(&self, judgement: &Judgement) -> f64 {
        if !self.per_test {
            return self
                .rubric
                .scale(judgement.score, judge::max_score(&self.prepared));
        }
        judgement.score_per_test(self.max_judged_score())
    }

    /// A phrase for each of the course's rules, and for how an output is judged.
    pub fn describe_rules(&self) -> Vec<String> {
        let problem = &self.prepared;
        let mut phrases = problem.rules.describe();
        phrases.extend(
            Rules::parse(problem.compare_flags())
                .iter()
                .flat_map(Rules::describe),
        );
        let checkers = problem.checkers.iter().map(|it| ("checker", it));
        for (role, it) in checkers.chain(problem.interactor.iter().map(|it| ("interactor", it))) {
            phrases.push(format!("{role}: {}", files::name_of(&it.program.path)));
        }
        phrases
    }

    /// What the tests can give.
    pub fn max_judged_score(&self) -> f64 {
        self.rubric
            .tests
            .unwrap_or_else(|| judge::max_score(&self.prepared))
    }
}

/// A mark is a share of the best score, which means nothing where the lowest wins.
pub fn refuse_minimised(problem: &Problem) -> Result<()> {
    if problem.minimise && problem.scored {
        return Err(
            Diagnostic::input(format!("`{}` is won by the lowest score", problem.id))
                .cause("as a mark, a worse answer would get more")
                .fix("have its checker give more points for a better answer"),
        );
    }
    Ok(())
}

/// Reads one file, or the source files in a folder.
fn read_starter(cx: &Context, path: &Path, into: &mut Vec<SourceText>) -> Result<()> {
    let family = |path: &Path| family_of(&cx.toolchain, &path.to_string_lossy());
    let mut read = |path: &Path| -> Result<()> {
        let text = text::read(path, 2 * MIB)?;
        into.push(SourceText::new(
            &cx.toolchain,
            &path.to_string_lossy(),
            text,
        ));
        Ok(())
    };
    if !path.is_dir() {
        return read(path);
    }
    files::visit(path, &mut |entry| {
        if entry.is_file() && family(&entry.path).is_some() {
            read(&entry.path)?;
        }
        Ok(!entry.is_link)
    })
}
