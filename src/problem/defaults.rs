//! The limits and settings of a problem that states none.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Origin, Problem, TaskType, TimingRule, scoring};
use crate::base::model::{Limits, MIB};

/// A problem with a plain folder's defaults and no tests.
pub fn empty_problem(id: &str) -> Problem {
    let generous = |output_bytes| Limits {
        cpu_ms: 60_000,
        memory_bytes: 2048 * MIB,
        output_bytes,
    };
    Problem {
        id: id.into(),
        name: id.into(),
        root: PathBuf::new(),
        origin: Origin::PlainFolder,
        limits: Limits {
            cpu_ms: 2000,
            memory_bytes: 512 * MIB,
            output_bytes: 64 * MIB,
        },
        open_time_limit: false,
        timing: TimingRule {
            accepted_factor: 2.0,
            slow_factor: 1.5,
            resolution_ms: 1000,
        },
        compile_limits: generous(512 * MIB),
        // The format's 8 MiB would not do: generators run under these limits too.
        jury_limits: generous(1024 * MIB),
        tests: Vec::new(),
        tree: scoring::pass_fail(0),
        scored: false,
        checkers: Vec::new(),
        interactor: None,
        checker_scores: false,
        task_type: TaskType::Batch,
        task_name: None,
        build_rules: Default::default(),
        passes: 1,
        grader: None,
        input_file: None,
        output_file: None,
        includes: BTreeMap::new(),
        signature: None,
        spec: None,
        references: Vec::new(),
        constants: BTreeMap::new(),
        secret_args: Vec::new(),
        minimise: false,
        rules: Default::default(),
        validators: Vec::new(),
        commands: Default::default(),
        working_folder: None,
    }
}
