//! A problem as autograders and the queue hold it, and the hash that marks are kept under.
//!
//! These types are a contract, apart from those that do the work. The hash is
//! taken over their JSON, so a new field must be left out while it has its
//! default (`skip_serializing_if`), or every class would be judged again.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::course_rules::{Calls, CourseRules};
use super::model::{
    Aggregation, BuildRules, Checker, Group, Manager, Member, Origin, Problem, Protocol, TaskType,
    Test, TimingRule, VerdictRule,
};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files;
use crate::base::hash::{self, Key};
use crate::base::model::{Limits, MIB};
use crate::language::JuryProgram;

/// A hash of all that shapes a verdict but the limits: tests, jury programs
/// and scoring. Moving or renaming the problem leaves it as it is.
pub fn content_hash(problem: &Problem) -> Result<String> {
    let mut key = Key::new();
    // A program's name picks its language.
    for program in problem.jury_programs() {
        key = key.with(files::name_of(&program.path));
    }
    let mut problem = Problem {
        spec: None,
        references: Vec::new(),
        ..problem.clone()
    };
    // The root comes first. Every other path counts by its content.
    for path in problem.paths_mut().into_iter().skip(1) {
        key = key.with(hash::hash_tree(path)?);
        path.clear();
    }
    // What must not count has fixed values, which are part of the hash for good.
    let limits = |cpu_ms, memory_mib: u64, output_mib: u64| StoredLimits {
        cpu_ms,
        memory_bytes: memory_mib * MIB,
        output_bytes: output_mib * MIB,
    };
    let hashed = StoredProblem {
        id: String::new(),
        name: String::new(),
        root: PathBuf::new(),
        origin: StoredOrigin::PlainFolder,
        limits: limits(2000, 512, 64),
        open_time_limit: false,
        timing: StoredTimingRule {
            accepted_factor: 2.0,
            slow_factor: 1.5,
            resolution_ms: 1000,
        },
        compile_limits: limits(60_000, 2048, 512),
        jury_limits: limits(60_000, 2048, 1024),
        ..StoredProblem::from(&problem)
    };
    let json = serde_json::to_vec(&hashed)
        .map_err(|error| Diagnostic::judge("can't describe the problem").cause(error))?;
    Ok(key.with(json).to_string())
}

#[derive(Serialize, Deserialize)]
pub struct StoredProblem {
    id: String,
    name: String,
    root: PathBuf,
    origin: StoredOrigin,
    limits: StoredLimits,
    open_time_limit: bool,
    timing: StoredTimingRule,
    compile_limits: StoredLimits,
    jury_limits: StoredLimits,
    tests: Vec<StoredTest>,
    tree: StoredGroup,
    scored: bool,
    checkers: Vec<StoredChecker>,
    interactor: Option<StoredChecker>,
    checker_scores: bool,
    passes: u32,
    grader: Option<StoredJuryProgram>,
    input_file: Option<String>,
    output_file: Option<String>,
    includes: BTreeMap<String, PathBuf>,
    signature: Option<String>,
    spec: Option<PathBuf>,
    references: Vec<StoredJuryProgram>,
    constants: BTreeMap<String, String>,
    secret_args: Vec<String>,
    minimise: bool,
    /// Version 1 has none, and would pass them over: see [`StoredProblem::version`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rules: Option<StoredCourseRules>,
    /// Since version 3, as is the next. Left out for a batch task.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    task_type: Option<StoredTaskType>,
    /// It also stands for CMS's rules of building, the only ones that a reader sets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    task_name: Option<String>,
}

#[cfg(any(feature = "grade", feature = "queue"))]
impl StoredProblem {
    pub const NEWEST_VERSION: u32 = 3;

    /// The oldest version whose readers follow all of it. What holds a problem must state this.
    pub fn version(&self) -> u32 {
        if self.task_type.is_some() || self.task_name.is_some() {
            3
        } else if self.rules.is_some() {
            2
        } else {
            1
        }
    }
}

impl From<&Problem> for StoredProblem {
    fn from(problem: &Problem) -> Self {
        Self {
            id: problem.id.clone(),
            name: problem.name.clone(),
            root: problem.root.clone(),
            origin: (&problem.origin).into(),
            limits: (&problem.limits).into(),
            open_time_limit: problem.open_time_limit,
            timing: (&problem.timing).into(),
            compile_limits: (&problem.compile_limits).into(),
            jury_limits: (&problem.jury_limits).into(),
            tests: problem.tests.iter().map(Into::into).collect(),
            tree: (&problem.tree).into(),
            scored: problem.scored,
            checkers: problem.checkers.iter().map(Into::into).collect(),
            interactor: problem.interactor.as_ref().map(Into::into),
            checker_scores: problem.checker_scores,
            task_type: StoredTaskType::of(&problem.task_type),
            task_name: problem.task_name.clone(),
            passes: problem.passes,
            grader: problem.grader.as_ref().map(Into::into),
            input_file: problem.input_file.clone(),
            output_file: problem.output_file.clone(),
            includes: problem.includes.clone(),
            signature: problem.signature.clone(),
            spec: problem.spec.clone(),
            references: problem.references.iter().map(Into::into).collect(),
            constants: problem.constants.clone(),
            secret_args: problem.secret_args.clone(),
            minimise: problem.minimise,
            rules: (!problem.rules.is_empty()).then(|| (&problem.rules).into()),
        }
    }
}

impl From<StoredProblem> for Problem {
    fn from(stored: StoredProblem) -> Self {
        let of_task = |name| BuildRules::of_cms(name, !stored.includes.is_empty());
        let build_rules = stored.task_name.as_deref().map(of_task).unwrap_or_default();
        Self {
            id: stored.id,
            name: stored.name,
            root: stored.root,
            origin: stored.origin.into(),
            limits: stored.limits.into(),
            open_time_limit: stored.open_time_limit,
            timing: stored.timing.into(),
            compile_limits: stored.compile_limits.into(),
            jury_limits: stored.jury_limits.into(),
            tests: stored.tests.into_iter().map(Into::into).collect(),
            tree: stored.tree.into(),
            scored: stored.scored,
            checkers: stored.checkers.into_iter().map(Into::into).collect(),
            interactor: stored.interactor.map(Into::into),
            checker_scores: stored.checker_scores,
            task_type: stored.task_type.map(Into::into).unwrap_or_default(),
            task_name: stored.task_name,
            build_rules,
            passes: stored.passes,
            grader: stored.grader.map(Into::into),
            input_file: stored.input_file,
            output_file: stored.output_file,
            includes: stored.includes,
            signature: stored.signature,
            spec: stored.spec,
            references: stored.references.into_iter().map(Into::into).collect(),
            constants: stored.constants,
            secret_args: stored.secret_args,
            minimise: stored.minimise,
            rules: stored.rules.map(Into::into).unwrap_or_default(),
            validators: Vec::new(),
            commands: Default::default(),
            working_folder: None,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum StoredTaskType {
    OutputOnly,
    Communication {
        manager: StoredJuryProgram,
        processes: usize,
        uses_stdio: bool,
    },
    TwoSteps,
}

impl StoredTaskType {
    fn of(task_type: &TaskType) -> Option<Self> {
        match task_type {
            TaskType::Batch => None,
            TaskType::OutputOnly => Some(Self::OutputOnly),
            TaskType::Communication(manager) => Some(Self::Communication {
                manager: (&manager.program).into(),
                processes: manager.processes,
                uses_stdio: manager.uses_stdio,
            }),
            TaskType::TwoSteps => Some(Self::TwoSteps),
        }
    }
}

impl From<StoredTaskType> for TaskType {
    fn from(stored: StoredTaskType) -> Self {
        match stored {
            StoredTaskType::OutputOnly => Self::OutputOnly,
            StoredTaskType::Communication {
                manager,
                processes,
                uses_stdio,
            } => Self::Communication(Manager {
                program: manager.into(),
                processes,
                uses_stdio,
            }),
            StoredTaskType::TwoSteps => Self::TwoSteps,
        }
    }
}

/// A rule that this release does not know is an error, never a rule less.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCourseRules {
    languages: Vec<String>,
    flags: BTreeMap<String, Vec<String>>,
    banned: Vec<String>,
    required: Vec<String>,
    memory_errors: f64,
    memory_leaks: f64,
    any_exit_code: bool,
    /// Present, though perhaps empty, if the tests are Python calls.
    calls_setup: Option<String>,
}

impl From<&CourseRules> for StoredCourseRules {
    fn from(rules: &CourseRules) -> Self {
        let rules = rules.clone();
        Self {
            languages: rules.languages,
            flags: rules.flags,
            banned: rules.banned,
            required: rules.required,
            memory_errors: rules.memory_errors,
            memory_leaks: rules.memory_leaks,
            any_exit_code: rules.any_exit_code,
            calls_setup: rules.calls.map(|calls| calls.setup),
        }
    }
}

impl From<StoredCourseRules> for CourseRules {
    fn from(stored: StoredCourseRules) -> Self {
        Self {
            languages: stored.languages,
            flags: stored.flags,
            banned: stored.banned,
            required: stored.required,
            memory_errors: stored.memory_errors,
            memory_leaks: stored.memory_leaks,
            any_exit_code: stored.any_exit_code,
            calls: stored.calls_setup.map(|setup| Calls { setup }),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredLimits {
    cpu_ms: u64,
    memory_bytes: u64,
    output_bytes: u64,
}

impl From<&Limits> for StoredLimits {
    fn from(limits: &Limits) -> Self {
        Self {
            cpu_ms: limits.cpu_ms,
            memory_bytes: limits.memory_bytes,
            output_bytes: limits.output_bytes,
        }
    }
}

impl From<StoredLimits> for Limits {
    fn from(stored: StoredLimits) -> Self {
        Self {
            cpu_ms: stored.cpu_ms,
            memory_bytes: stored.memory_bytes,
            output_bytes: stored.output_bytes,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredTimingRule {
    accepted_factor: f64,
    slow_factor: f64,
    resolution_ms: u64,
}

impl From<&TimingRule> for StoredTimingRule {
    fn from(rule: &TimingRule) -> Self {
        Self {
            accepted_factor: rule.accepted_factor,
            slow_factor: rule.slow_factor,
            resolution_ms: rule.resolution_ms,
        }
    }
}

impl From<StoredTimingRule> for TimingRule {
    fn from(stored: StoredTimingRule) -> Self {
        Self {
            accepted_factor: stored.accepted_factor,
            slow_factor: stored.slow_factor,
            resolution_ms: stored.resolution_ms,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredTest {
    name: String,
    input: PathBuf,
    answer: Option<PathBuf>,
    sample: bool,
    checker_args: Vec<String>,
    args: Vec<String>,
    files: Option<PathBuf>,
}

impl From<&Test> for StoredTest {
    fn from(test: &Test) -> Self {
        Self {
            name: test.name.clone(),
            input: test.input.clone(),
            answer: test.answer.clone(),
            sample: test.sample,
            checker_args: test.checker_args.clone(),
            args: test.args.clone(),
            files: test.files.clone(),
        }
    }
}

impl From<StoredTest> for Test {
    fn from(stored: StoredTest) -> Self {
        Self {
            name: stored.name,
            input: stored.input,
            answer: stored.answer,
            sample: stored.sample,
            checker_args: stored.checker_args,
            args: stored.args,
            files: stored.files,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredJuryProgram {
    path: PathBuf,
    language: Option<String>,
    entry: Option<String>,
}

impl From<&JuryProgram> for StoredJuryProgram {
    fn from(program: &JuryProgram) -> Self {
        Self {
            path: program.path.clone(),
            language: program.language.clone(),
            entry: program.entry.clone(),
        }
    }
}

impl From<StoredJuryProgram> for JuryProgram {
    fn from(stored: StoredJuryProgram) -> Self {
        Self {
            path: stored.path,
            language: stored.language,
            entry: stored.entry,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredChecker {
    program: StoredJuryProgram,
    protocol: StoredProtocol,
}

impl From<&Checker> for StoredChecker {
    fn from(checker: &Checker) -> Self {
        Self {
            program: (&checker.program).into(),
            protocol: (&checker.protocol).into(),
        }
    }
}

impl From<StoredChecker> for Checker {
    fn from(stored: StoredChecker) -> Self {
        Self {
            program: stored.program.into(),
            protocol: stored.protocol.into(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredGroup {
    name: String,
    members: Vec<StoredMember>,
    continue_on_reject: bool,
    fold: StoredAggregation,
    verdict_rule: StoredVerdictRule,
    accept_if_any: bool,
    ignore_sample: bool,
    accept_score: f64,
    reject_score: f64,
    max_score: Option<f64>,
    requires: Vec<String>,
}

impl From<&Group> for StoredGroup {
    fn from(group: &Group) -> Self {
        Self {
            name: group.name.clone(),
            members: group.members.iter().map(Into::into).collect(),
            continue_on_reject: group.continue_on_reject,
            fold: (&group.aggregation).into(),
            verdict_rule: (&group.verdict_rule).into(),
            accept_if_any: group.accept_if_any,
            ignore_sample: group.ignore_sample,
            accept_score: group.accept_score,
            reject_score: group.reject_score,
            max_score: group.max_score,
            requires: group.requires.clone(),
        }
    }
}

impl From<StoredGroup> for Group {
    fn from(stored: StoredGroup) -> Self {
        Self {
            name: stored.name,
            members: stored.members.into_iter().map(Into::into).collect(),
            continue_on_reject: stored.continue_on_reject,
            aggregation: stored.fold.into(),
            verdict_rule: stored.verdict_rule.into(),
            accept_if_any: stored.accept_if_any,
            ignore_sample: stored.ignore_sample,
            accept_score: stored.accept_score,
            reject_score: stored.reject_score,
            max_score: stored.max_score,
            requires: stored.requires,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum StoredOrigin {
    Library,
    Package,
    PlainFolder,
}

impl From<&Origin> for StoredOrigin {
    fn from(origin: &Origin) -> Self {
        match origin {
            Origin::Library => Self::Library,
            Origin::Package => Self::Package,
            Origin::PlainFolder => Self::PlainFolder,
        }
    }
}

impl From<StoredOrigin> for Origin {
    fn from(stored: StoredOrigin) -> Self {
        match stored {
            StoredOrigin::Library => Self::Library,
            StoredOrigin::Package => Self::Package,
            StoredOrigin::PlainFolder => Self::PlainFolder,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum StoredProtocol {
    Icpc,
    Testlib,
    Cms,
}

impl From<&Protocol> for StoredProtocol {
    fn from(protocol: &Protocol) -> Self {
        match protocol {
            Protocol::Icpc => Self::Icpc,
            Protocol::Testlib => Self::Testlib,
            Protocol::Cms => Self::Cms,
        }
    }
}

impl From<StoredProtocol> for Protocol {
    fn from(stored: StoredProtocol) -> Self {
        match stored {
            StoredProtocol::Icpc => Self::Icpc,
            StoredProtocol::Testlib => Self::Testlib,
            StoredProtocol::Cms => Self::Cms,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum StoredMember {
    Test(usize),
    Group(StoredGroup),
}

impl From<&Member> for StoredMember {
    fn from(member: &Member) -> Self {
        match member {
            Member::Test(value) => Self::Test(*value),
            Member::Group(value) => Self::Group(value.into()),
        }
    }
}

impl From<StoredMember> for Member {
    fn from(stored: StoredMember) -> Self {
        match stored {
            StoredMember::Test(value) => Self::Test(value),
            StoredMember::Group(value) => Self::Group(value.into()),
        }
    }
}

#[derive(Serialize, Deserialize)]
enum StoredAggregation {
    Sum,
    Average,
    Min,
    Max,
    AllOrNothing,
    Custom(Vec<String>),
}

impl From<&Aggregation> for StoredAggregation {
    fn from(aggregation: &Aggregation) -> Self {
        match aggregation {
            Aggregation::Sum => Self::Sum,
            Aggregation::Average => Self::Average,
            Aggregation::Min => Self::Min,
            Aggregation::Max => Self::Max,
            Aggregation::AllOrNothing => Self::AllOrNothing,
            Aggregation::Custom(value) => Self::Custom(value.clone()),
        }
    }
}

impl From<StoredAggregation> for Aggregation {
    fn from(stored: StoredAggregation) -> Self {
        match stored {
            StoredAggregation::Sum => Self::Sum,
            StoredAggregation::Average => Self::Average,
            StoredAggregation::Min => Self::Min,
            StoredAggregation::Max => Self::Max,
            StoredAggregation::AllOrNothing => Self::AllOrNothing,
            StoredAggregation::Custom(value) => Self::Custom(value),
        }
    }
}

#[derive(Serialize, Deserialize)]
enum StoredVerdictRule {
    FirstError,
    WorstError,
    AlwaysAccept,
}

impl From<&VerdictRule> for StoredVerdictRule {
    fn from(rule: &VerdictRule) -> Self {
        match rule {
            VerdictRule::FirstError => Self::FirstError,
            VerdictRule::WorstError => Self::WorstError,
            VerdictRule::AlwaysAccept => Self::AlwaysAccept,
        }
    }
}

impl From<StoredVerdictRule> for VerdictRule {
    fn from(stored: StoredVerdictRule) -> Self {
        match stored {
            StoredVerdictRule::FirstError => Self::FirstError,
            StoredVerdictRule::WorstError => Self::WorstError,
            StoredVerdictRule::AlwaysAccept => Self::AlwaysAccept,
        }
    }
}
