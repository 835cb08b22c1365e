//! Where a job is judged: on this machine, or wherever another executor sends it.

use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use super::job_slots::JobSlots;
use super::submission::judge_watched;
use super::{Context, OnTest, Options};
use crate::base::diagnostic::Result;
use crate::base::model::Judgement;
use crate::language::Source;
use crate::problem::Problem;

/// One source to judge on one prepared problem.
#[derive(Clone)]
pub struct Job {
    pub problem: Arc<Problem>,
    pub source: Source,
    pub options: Options,
    /// Tells this asking from others of the same thing. A run that resumes gives the same ticket.
    pub ticket: String,
}

pub trait Executor: Send + Sync {
    /// How many threads may usefully call [`execute`](Self::execute) at once. It may grow.
    fn capacity(&self) -> usize;

    /// Whether nothing is known against judging this language.
    fn offers(&self, language: &str) -> bool;

    /// Judges a job, showing `on_test` each result as it comes.
    fn execute(&self, job: &Job, on_test: Option<OnTest>) -> Result<Judgement>;
}

/// Runs `work` on as many threads as `executor` has use for, and adds more as that
/// grows, until one of them returns. Then waits for the rest.
pub fn keep_busy(executor: &dyn Executor, work: impl Fn() + Sync) {
    const POLL_INTERVAL: Duration = Duration::from_millis(50);
    let (returned, returns) = mpsc::channel();
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        loop {
            while threads.len() < executor.capacity().max(1) {
                threads.push(scope.spawn(|| {
                    work();
                    _ = returned.send(());
                }));
            }
            // One that panicked sends nothing.
            if returns.recv_timeout(POLL_INTERVAL).is_ok()
                || threads.iter().any(|thread| thread.is_finished())
            {
                return;
            }
        }
    });
}

/// Judges here, one core to a job.
pub struct LocalExecutor {
    cx: Context,
    slots: JobSlots,
    installed: OnceLock<Vec<String>>,
}

impl LocalExecutor {
    pub fn new(cx: &Context) -> Self {
        Self {
            cx: cx.quiet().with_jobs(1),
            slots: JobSlots::new(cx.jobs),
            installed: OnceLock::new(),
        }
    }
}

impl Executor for LocalExecutor {
    fn capacity(&self) -> usize {
        self.slots.recount()
    }

    fn offers(&self, language: &str) -> bool {
        let toolchain = &self.cx.toolchain;
        let ids = toolchain.languages().iter().map(|it| &it.id);
        let find = || {
            ids.filter(|id| toolchain.version(id).is_ok())
                .cloned()
                .collect()
        };
        self.installed
            .get_or_init(find)
            .iter()
            .any(|id| id == language)
    }

    fn execute(&self, job: &Job, on_test: Option<OnTest>) -> Result<Judgement> {
        let on_test = on_test.unwrap_or(&|_| {});
        self.slots
            .run(|| judge_watched(&self.cx, &job.problem, &job.source, &job.options, on_test))
    }
}
