//! One model for every package version and dialect.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::commands::{TestCommands, WorkingFolder};
use super::course_rules::CourseRules;
use crate::base::diagnostic::Result;
use crate::base::model::Limits;
use crate::language::JuryProgram;
use crate::language::function_style::{self, Signature};

/// All that judging needs to know of a problem. Paths are absolute.
#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub name: String,
    /// The folder that holds it; for a zip or a library problem, one in the cache.
    pub root: PathBuf,
    pub origin: Origin,
    pub limits: Limits,
    /// Set while the package leaves its time limit open; `limits.cpu_ms` is then a stand-in.
    pub open_time_limit: bool,
    pub timing: TimingRule,
    pub compile_limits: Limits,
    /// For checkers, interactors, graders, validators and generators.
    pub jury_limits: Limits,
    /// Each test once, in the problem's order. Groups refer to them by index.
    pub tests: Vec<Test>,
    pub tree: Group,
    /// Whether `tree` gives the score. If not, the problem is worth 100 or nothing.
    pub scored: bool,
    /// Programs that must all accept an output. With none, outputs are compared.
    pub checkers: Vec<Checker>,
    pub interactor: Option<Checker>,
    /// Whether the checker must score each accepted test.
    pub checker_scores: bool,
    pub task_type: TaskType,
    /// An olympiad task's short name.
    pub task_name: Option<String>,
    pub build_rules: BuildRules,
    /// How many times one test may run the submission; more than 1 is multi-pass.
    pub passes: u32,
    /// The program that folds the results of groups with [`Aggregation::Custom`].
    pub grader: Option<JuryProgram>,
    /// Files that the submission reads and writes in place of stdin and stdout.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Folders copied over a submission, by the package's language code or `default`.
    pub includes: BTreeMap<String, PathBuf>,
    /// The text of `generators/signature`, for function-style submissions.
    pub signature: Option<String>,
    /// `generators/input.spec`.
    pub spec: Option<PathBuf>,
    /// Accepted solutions that may give answers, the reference first.
    pub references: Vec<JuryProgram>,
    /// Values for `{{name}}` in jury programs and included files.
    pub constants: BTreeMap<String, String>,
    /// The `checker_args` that a generated test takes.
    pub secret_args: Vec<String>,
    /// Whether a lower score is the better one.
    pub minimise: bool,
    pub rules: CourseRules,
    /// Each with its arguments for a drawn input. Only drawing needs them, so they are never stored or moved.
    pub validators: Vec<(Validator, Vec<String>)>,
    /// The tests that generators print. A complete problem has their files, so these too stay behind.
    pub commands: TestCommands,
    /// Where generators and validators start, if not in an empty folder. It stays behind with them.
    pub working_folder: Option<Arc<WorkingFolder>>,
}

impl Problem {
    /// Every path in it, the root included, for moving it to another folder.
    pub fn paths_mut(&mut self) -> Vec<&mut PathBuf> {
        let mut paths = vec![&mut self.root];
        for test in &mut self.tests {
            paths.push(&mut test.input);
            paths.extend(test.answer.iter_mut().chain(&mut test.files));
        }
        let checkers = self
            .checkers
            .iter_mut()
            .chain(&mut self.interactor)
            .map(|checker| &mut checker.program);
        let programs = checkers.chain(&mut self.grader).chain(&mut self.references);
        if let TaskType::Communication(manager) = &mut self.task_type {
            paths.push(&mut manager.program.path);
        }
        paths.extend(programs.map(|program| &mut program.path));
        paths.extend(self.includes.values_mut().chain(&mut self.spec));
        paths
    }

    /// The package's programs that judging runs.
    pub fn jury_programs(&self) -> impl Iterator<Item = &JuryProgram> {
        self.checkers
            .iter()
            .chain(&self.interactor)
            .map(|checker| &checker.program)
            .chain(&self.grader)
            .chain(self.manager().map(|manager| &manager.program))
    }

    pub fn manager(&self) -> Option<&Manager> {
        match &self.task_type {
            TaskType::Communication(manager) => Some(manager),
            _ => None,
        }
    }

    /// Whether a manager says what each test earns. Where there is a checker, that judges what the manager prints.
    pub fn manager_decides(&self) -> bool {
        self.manager().is_some() && self.checkers.is_empty()
    }

    /// The flags of the built-in comparison for hidden tests; none if a checker decides.
    #[cfg(feature = "grade")]
    pub fn compare_flags(&self) -> &[String] {
        if self.compares() {
            &self.secret_args
        } else {
            &[]
        }
    }

    /// A bare function where there is a signature and the language has function style; else a whole program.
    pub fn starter(&self, language: &str) -> Result<String> {
        let signature = self
            .signature
            .as_deref()
            .map(Signature::parse)
            .transpose()?;
        match signature.and_then(|it| function_style::function_starter(language, &it)) {
            Some(function) => Ok(function),
            None => function_style::program_starter(language, self.interactor.is_some()),
        }
    }

    /// Whether the built-in comparison decides.
    pub fn compares(&self) -> bool {
        self.checkers.is_empty() && self.interactor.is_none() && self.manager().is_none()
    }
}

/// What a format asks of a submission's build, beyond its included files.
#[derive(Clone, Debug, Default)]
pub struct BuildRules {
    /// Macros that C and C++ get.
    pub defines: Vec<String>,
    /// Whether a language can be used only if it has included files.
    pub needs_grader: bool,
    /// The name under which an included file imports a Python submission.
    pub module_name: Option<String>,
}

impl BuildRules {
    /// As CMS builds for the task `name`.
    pub(super) fn of_cms(name: &str, has_graders: bool) -> Self {
        Self {
            defines: vec!["EVAL".into()],
            needs_grader: has_graders,
            module_name: has_graders.then(|| name.into()),
        }
    }
}

/// How a test's output comes about, by the names that CMS uses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TaskType {
    #[default]
    Batch,
    /// The outputs themselves may be submitted.
    OutputOnly,
    Communication(Manager),
    /// One process reads the input and writes to a FIFO; a second reads that and prints the output.
    TwoSteps,
}

impl TaskType {
    /// For reports, which don't mention the usual type.
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Self::Batch => None,
            Self::OutputOnly => Some("output-only"),
            Self::Communication(_) => Some("communication"),
            Self::TwoSteps => Some("two-steps"),
        }
    }
}

/// A program that reads the input, and talks to each process of the submission through two FIFOs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manager {
    pub program: JuryProgram,
    pub processes: usize,
    /// Whether a process gets its FIFOs as stdin and stdout, and not by name as arguments.
    pub uses_stdio: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Library,
    Package,
    PlainFolder,
}

/// How a time limit relates to the jury's solutions.
#[derive(Clone, Copy, Debug)]
pub struct TimingRule {
    /// The limit is at least this many times the slowest solution that must fit.
    pub accepted_factor: f64,
    /// A solution that must be too slow takes at least this many times the limit.
    pub slow_factor: f64,
    /// A derived limit is a multiple of this.
    pub resolution_ms: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    /// Its path under `data/` with no extension, such as `secret/small/03`.
    pub name: String,
    pub input: PathBuf,
    /// Missing until the reference has given one.
    pub answer: Option<PathBuf>,
    pub sample: bool,
    /// Arguments for the checker, or flags for the built-in comparison.
    pub checker_args: Vec<String>,
    /// The submission's own arguments.
    pub args: Vec<String>,
    /// A folder whose files the submission finds in its working folder.
    pub files: Option<PathBuf>,
}

/// The name of the validator that an export writes from the input spec.
pub const SPEC_VALIDATOR: &str = "from_spec";

/// A program that says whether an input is valid.
#[derive(Clone, Debug)]
pub struct Validator {
    /// Its file's or folder's name.
    pub name: String,
    pub program: JuryProgram,
    pub kind: ValidatorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValidatorKind {
    /// Exits with 42 for a valid input.
    Icpc,
    /// Exits with 0 for a valid input.
    Testlib,
    /// Finds the input in [`Self::CMS_INPUT`], and exits with 0 if it is valid.
    Cms,
    Checktestdata,
    /// A script that cairn can't run.
    Viva,
}

impl ValidatorKind {
    pub const CMS_INPUT: &str = "input.txt";
}

#[derive(Clone, Debug)]
pub struct Checker {
    pub program: JuryProgram,
    pub protocol: Protocol,
}

/// How a checker or interactor is called and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// `INPUT ANSWER FEEDBACK/`, output on stdin; exit 42 or 43.
    Icpc,
    /// `INPUT OUTPUT ANSWER`; exit 0, 1 or 2.
    Testlib,
    /// `INPUT ANSWER OUTPUT`; prints the share of the points, from 0 to 1.
    Cms,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Its path under `data/`; empty for the root.
    pub name: String,
    pub members: Vec<Member>,
    /// Whether members after a rejected one still count.
    pub continue_on_reject: bool,
    pub aggregation: Aggregation,
    pub verdict_rule: VerdictRule,
    /// One accepted member makes the group accepted.
    pub accept_if_any: bool,
    /// Members under `sample` are run, but have no say in this group's result.
    pub ignore_sample: bool,
    /// What a direct test scores when accepted, unless the checker says otherwise.
    pub accept_score: f64,
    pub reject_score: f64,
    /// The best score, where the package states one; else it follows from the members.
    pub max_score: Option<f64>,
    /// Names of earlier groups that must pass whole, or this one does not run.
    pub requires: Vec<String>,
}

impl Group {
    /// The root above `sample` and `secret`, in which only the second scores. An empty one is left out.
    pub fn root(sample: Self, secret: Self) -> Self {
        let groups = [("sample", sample), ("secret", secret)].into_iter();
        let named = groups.map(|(name, group)| Self {
            name: name.into(),
            ..group
        });
        Self {
            members: named
                .filter(|group| !group.members.is_empty())
                .map(Member::Group)
                .collect(),
            continue_on_reject: true,
            ignore_sample: true,
            ..Self::default()
        }
    }

    /// The samples among `tests`, worth nothing.
    pub fn of_samples(tests: &[Test]) -> Self {
        let samples = (0..tests.len()).filter(|&index| tests[index].sample);
        Self {
            members: samples.map(Member::Test).collect(),
            max_score: Some(0.0),
            ..Self::default()
        }
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Group> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Test(_) => None,
        })
    }
}

#[derive(Clone, Debug)]
pub enum Member {
    /// An index into [`Problem::tests`]. Several groups may share a test.
    Test(usize),
    Group(Group),
}

/// How the scores of a group's members become its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// `max_score` if every member is accepted, else 0.
    AllOrNothing,
    /// The problem's grader decides, given these arguments.
    Custom(Vec<String>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}
