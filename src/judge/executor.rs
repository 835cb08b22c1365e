//! Where a job is judged: on this machine, or wherever another executor sends it.

use std::sync::Arc;

use super::{Context, Options};
use crate::diagnostic::Result;
use crate::model::{Judgement, TestResult};
use crate::package::Problem;
use crate::toolchain::Source;

/// One source to judge on one prepared problem.
#[derive(Clone)]
pub struct Job {
    pub problem: Arc<Problem>,
    pub source: Source,
    pub options: Options,
}

pub trait Executor: Send + Sync {
    /// How many threads may usefully call [`execute`](Self::execute) at once.
    fn capacity(&self) -> usize;

    /// Judges a job, showing `on_test` each result as it comes.
    fn execute(&self, job: &Job, on_test: &(dyn Fn(&TestResult) + Sync)) -> Result<Judgement>;
}

/// Judges here, one core to a job.
pub struct LocalExecutor {
    cx: Context,
    capacity: usize,
}

impl LocalExecutor {
    pub fn new(cx: &Context) -> Self {
        Self { cx: cx.quiet().with_jobs(1), capacity: cx.jobs }
    }
}

impl Executor for LocalExecutor {
    fn capacity(&self) -> usize {
        self.capacity
    }

    fn execute(&self, job: &Job, on_test: &(dyn Fn(&TestResult) + Sync)) -> Result<Judgement> {
        super::judge_watched(&self.cx, &job.problem, &job.source, &job.options, on_test)
    }
}
