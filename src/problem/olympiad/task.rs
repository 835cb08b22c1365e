//! What the olympiad formats have in common: tests, subtasks that their worst test decides, and declared verdicts.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::glob::Glob;
use crate::base::model::Verdict::{self, Accepted};
use crate::language::JuryProgram;
use crate::problem::data::{Case, ValidatorArgs};
use crate::problem::findings::{self, Findings};
use crate::problem::{
    Aggregation, BuildRules, Expectation, GeneratorCommand, Group, Member, Package, Problem, Rule,
    Submission, Test, Validator, Version,
};

/// How CMS compares outputs.
const WHITE_DIFF: [&str; 2] = ["case_sensitive", "line_sensitive"];
/// A partial score is at least this far from none and from all.
const PARTIAL_MARGIN: f64 = 1e-5;

#[derive(Default)]
pub struct Task {
    pub tests: Vec<TaskTest>,
    pub subtasks: Vec<Subtask>,
    /// What each test is worth, if there are no subtasks.
    pub points_per_test: f64,
    pub validators: Vec<Validator>,
    /// The calls that every valid input passes, whatever its subtask.
    pub global_validators: Vec<ValidatorCall>,
    /// The one that gives the answers comes first.
    pub solutions: Vec<Solution>,
}

/// A validator's name and its arguments.
pub type ValidatorCall = (String, Vec<String>);

pub struct TaskTest {
    pub name: String,
    pub input: Input,
    pub answer: Option<PathBuf>,
    pub sample: bool,
    pub validators: Vec<ValidatorCall>,
}

pub enum Input {
    File(PathBuf),
    Generated(GeneratorCommand),
}

#[derive(Default)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub tests: Vec<usize>,
    pub validators: Vec<ValidatorCall>,
    /// Whether it only gathers the samples.
    pub is_samples: bool,
}

pub struct Solution {
    pub name: String,
    pub program: JuryProgram,
    pub is_reference: bool,
    /// What it must earn on the subtask of each index, or on the whole task.
    pub claims: Vec<(Option<usize>, Claim)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Full,
    Partial,
    /// Some test gets one of these.
    Fails(&'static [Verdict]),
}

impl Claim {
    pub const ANY_FAILURE: Self = Self::Fails(&[
        Verdict::WrongAnswer,
        Verdict::TimeLimit,
        Verdict::RuntimeError,
    ]);
}

impl TaskTest {
    fn full_name(&self) -> String {
        format!(
            "{}/{}",
            if self.sample { "sample" } else { "secret" },
            self.name
        )
    }
}

impl Subtask {
    fn group_name(&self) -> String {
        if self.is_samples {
            "sample".into()
        } else {
            format!("secret/{}", self.name)
        }
    }

    /// Adds tests that it does not have yet.
    pub fn include(&mut self, tests: &[usize]) {
        self.tests.extend_from_slice(tests);
        self.tests.sort_unstable();
        self.tests.dedup();
    }
}

impl Task {
    pub fn into_package(
        mut self,
        mut problem: Problem,
        version: Version,
        findings: Findings,
    ) -> Result<Package> {
        self.check_subtasks(&problem.root)?;
        // Samples are shown to contestants, and these may hold the words by which a checker knows its grader.
        if !problem.includes.is_empty() || problem.manager().is_some() {
            for test in &mut self.tests {
                test.sample = false;
            }
            for subtask in &mut self.subtasks {
                subtask.is_samples = false;
            }
        }
        let name = problem.task_name.as_deref().unwrap_or(&problem.id);
        problem.build_rules = BuildRules::of_cms(name, !problem.includes.is_empty());
        if problem.compares() {
            problem.secret_args = WHITE_DIFF.map(String::from).into();
        }
        for test in &self.tests {
            let input = match &test.input {
                Input::File(path) => path.clone(),
                Input::Generated(command) => {
                    let path = problem
                        .root
                        .join(test.full_name())
                        .with_added_extension("in");
                    problem
                        .commands
                        .inputs
                        .insert(path.clone(), command.clone());
                    path
                }
            };
            problem.tests.push(Test {
                name: test.full_name(),
                input,
                answer: test.answer.clone(),
                sample: test.sample,
                checker_args: problem.secret_args.clone(),
                ..Test::default()
            });
        }
        problem.tree = self.tree(&problem.tests, problem.compares());
        let references = self
            .solutions
            .iter()
            .filter(|solution| solution.is_reference);
        problem.references = references
            .map(|solution| solution.program.clone())
            .collect();
        for (name, args) in &self.global_validators {
            let called = self.validators.iter().filter(|it| it.name == *name);
            problem
                .validators
                .extend(called.map(|it| (it.clone(), args.clone())));
        }
        let submission = |solution: &Solution| {
            Submission::new(
                &solution.name,
                solution.program.clone(),
                self.expectation(solution),
            )
        };
        let findings = findings.into_sorted();
        Ok(Package {
            warnings: findings::summarise_warnings(&findings),
            findings,
            version,
            submissions: self.solutions.iter().map(submission).collect(),
            // In both formats an answer is, by definition, what the reference prints.
            trusts_reference: true,
            cases: self.cases(&problem),
            secret_validator_args: ValidatorArgs::only(&self.global_validators),
            validators: self.validators,
            invalid_inputs: Vec::new(),
            output_examples: Vec::new(),
            problem,
        })
    }

    fn check_subtasks(&self, root: &Path) -> Result<()> {
        for (index, subtask) in self.subtasks.iter().enumerate() {
            let name = &subtask.name;
            if subtask.tests.is_empty() && subtask.points > 0.0 {
                return Err(Diagnostic::input(format!("subtask `{name}` has no test"))
                    .in_file(root)
                    .cause("anything would earn its points")
                    .fix("give it a test, or take it out"));
            } else if self.subtasks[..index]
                .iter()
                .any(|other| other.name == *name)
            {
                return Err(
                    Diagnostic::input(format!("two subtasks are named `{name}`"))
                        .in_file(root)
                        .fix("rename one"),
                );
            }
        }
        Ok(())
    }

    fn total(&self) -> f64 {
        match &self.subtasks[..] {
            [] => self.points_per_test * self.tests.len() as f64,
            subtasks => subtasks.iter().map(|subtask| subtask.points).sum(),
        }
    }

    fn tree(&self, tests: &[Test], is_all_or_nothing: bool) -> Group {
        let group = |subtask: &Subtask| Group {
            name: subtask.group_name(),
            members: subtask.tests.iter().copied().map(Member::Test).collect(),
            aggregation: if is_all_or_nothing {
                Aggregation::AllOrNothing
            } else {
                Aggregation::Min
            },
            accept_score: subtask.points,
            max_score: Some(subtask.points),
            ..Group::default()
        };
        let scoring = self
            .subtasks
            .iter()
            .filter(|it| !it.is_samples && !it.tests.is_empty());
        let secret = Group {
            members: match self.subtasks[..] {
                [] => (0..tests.len()).map(Member::Test).collect(),
                _ => scoring.map(group).map(Member::Group).collect(),
            },
            continue_on_reject: true,
            accept_score: self.points_per_test,
            max_score: Some(self.total()),
            ..Group::default()
        };
        Group::root(Group::of_samples(tests), secret)
    }

    /// Each test once for every subtask that it counts in, since each has its own validators.
    fn cases(&self, problem: &Problem) -> Vec<Case> {
        let mut cases = Vec::new();
        for (index, (test, read)) in self.tests.iter().zip(&problem.tests).enumerate() {
            let case = |name: String, more: &[ValidatorCall]| Case {
                name,
                test: read.name.clone(),
                input: read.input.clone(),
                validator_args: ValidatorArgs::only(
                    &[&self.global_validators, &test.validators, more].concat(),
                ),
            };
            let before = cases.len();
            for subtask in self.subtasks.iter().filter(|it| it.tests.contains(&index)) {
                cases.push(case(
                    format!("{}/{}", subtask.group_name(), test.name),
                    &subtask.validators,
                ));
            }
            if cases.len() == before {
                cases.push(case(read.name.clone(), &[]));
            }
        }
        cases
    }

    fn expectation(&self, solution: &Solution) -> Expectation {
        let rule = |&(subtask, claim): &(Option<usize>, Claim)| {
            let subtask = subtask.map(|index| &self.subtasks[index]);
            let points = subtask.map_or(self.total(), |subtask| subtask.points);
            let mut rule = Rule {
                scope: subtask.and_then(|subtask| Glob::new(&subtask.group_name())),
                untimed: subtask.is_some() || claim != Claim::Full,
                ..Rule::default()
            };
            match claim {
                Claim::Full => {
                    rule.permitted = Some(vec![Accepted]);
                    rule.score = Some((points, points));
                }
                Claim::Partial if points == 0.0 => rule.permitted = Some(vec![Accepted]),
                Claim::Partial => rule.score = Some((PARTIAL_MARGIN, points - PARTIAL_MARGIN)),
                Claim::Fails(verdicts) => rule.required = Some(verdicts.to_vec()),
            }
            rule
        };
        let mut rules = Vec::from_iter(solution.claims.iter().map(rule));
        // A solution that declares nothing is still run, for its score.
        if rules.is_empty() {
            rules.push(Rule::default());
        }
        Expectation {
            overall: None,
            rules,
        }
    }
}
