//! The executor that hands jobs to workers and waits for their replies.
//!
//! A sender gets each reply as it is stored. In case it misses one, a waiting job
//! now and then looks in the streams, and sends its order again if both lack it.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};

use super::address::hide_secrets;
use super::connection::Connection;
use super::error::QueueError;
use super::messages::{Lane, Order, REPLY, Reply, canonical_json};
use super::order_router::{Dispatcher, Mailbox, MissedObject, OutgoingJob, POLL_EVERY};
use super::problem_upload::ProblemUpload;
use super::{Address, object_store, time_of_day};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::base::model::{Judgement, TestResult, Verdict};
use crate::base::text;
use crate::base::threads::lock;
use crate::judge::stored::StoredTestResult;
use crate::judge::{Context, Executor, Job, OnTest, WorkerConsistency};
use crate::problem::Problem;

const TICK: Duration = Duration::from_secs(1);
const REMIND_EVERY: Duration = Duration::from_secs(60);
const CLEARING_TIME: Duration = Duration::from_secs(10);
/// Each job in flight has a thread here.
const MAX_IN_FLIGHT: usize = 2048;
/// How often an order is sent anew because a worker missed one of its objects.
const MAX_SENDINGS: usize = 5;

/// Holds a problem once it is packed. Only jobs of that problem wait for the packing.
type UploadSlot = Arc<Mutex<Option<Arc<ProblemUpload>>>>;

#[derive(PartialEq, Eq, Hash)]
enum StallCause {
    QueueDown,
    NoWorker(Lane),
}

/// A time during which jobs can't be judged.
#[derive(Clone)]
struct Stall {
    start: Instant,
    time_of_day: String,
}

pub struct QueueExecutor {
    dispatcher: Arc<Dispatcher>,
    runtime: Runtime,
    max_wait: Option<Duration>,
    uploads: Mutex<Vec<(Weak<Problem>, UploadSlot)>>,
    stalls: Mutex<HashMap<StallCause, Stall>>,
    /// Jobs that wait for a worker to appear, and so keep none busy.
    stranded: AtomicUsize,
}

impl QueueExecutor {
    /// A later run by the same `owner` finds the replies that this one left. A job fails once it
    /// has had no worker, or no queue, for `max_wait`.
    pub fn connect(
        cx: &Context,
        address: &Address,
        owner: &[u8],
        max_wait: Option<Duration>,
    ) -> Result<Self> {
        hide_secrets(&cx.sandbox);
        let (runtime, connection) = Connection::open(address)?;
        let dispatcher = runtime.block_on(Dispatcher::open(cx, connection, owner))?;
        Ok(Self {
            dispatcher,
            runtime,
            max_wait,
            uploads: Mutex::default(),
            stalls: Mutex::default(),
            stranded: AtomicUsize::new(0),
        })
    }

    fn upload(&self, problem: &Arc<Problem>) -> Result<Arc<ProblemUpload>> {
        let slot = self.slot(problem);
        let mut slot = lock(&slot);
        if let Some(upload) = &*slot {
            return Ok(upload.clone());
        }
        let upload = Arc::new(ProblemUpload::pack(&self.dispatcher.cx, problem)?);
        *slot = Some(upload.clone());
        Ok(upload)
    }

    fn slot(&self, problem: &Arc<Problem>) -> UploadSlot {
        let mut uploads = lock(&self.uploads);
        let problem = Arc::downgrade(problem);
        if let Some((_, slot)) = uploads.iter().find(|(known, _)| known.ptr_eq(&problem)) {
            return slot.clone();
        }
        // A server loads a problem anew to rejudge it.
        for (_, old) in uploads.extract_if(.., |(known, _)| known.strong_count() == 0) {
            self.discard(&old);
        }
        let slot = UploadSlot::default();
        uploads.push((problem, slot.clone()));
        slot
    }

    fn discard(&self, slot: &UploadSlot) {
        if let Some(upload) = &*lock(slot) {
            self.dispatcher.discard(upload.hash.clone());
        }
    }

    async fn run(&self, job: &OutgoingJob<'_>, ticket: &str) -> Result<Judgement> {
        let asked = Key::new().with(canonical_json(&job.order)?).with(ticket);
        let mut missed = None;
        for sending in 0..MAX_SENDINGS {
            let id = asked.clone().with(sending.to_string()).to_string();
            let sent = Instant::now();
            let mailbox = self.dispatcher.mailbox(id);
            match self.await_reply(job, mailbox, missed).await? {
                Reply::Judged(judgement) => return Ok(*judgement),
                Reply::Failed(error) => return Err(error),
                Reply::Missing(name) | Reply::Stored(name) => {
                    missed = Some(MissedObject { name, sent })
                }
            }
        }
        Err(
            Diagnostic::judge("the queue keeps losing the problem or the source")
                .fix("give JetStream room for the problem's tests"),
        )
    }

    async fn await_reply(
        &self,
        job: &OutgoingJob<'_>,
        mut mailbox: Mailbox<'_>,
        missed: Option<MissedObject>,
    ) -> Result<Reply> {
        let dispatcher = &self.dispatcher;
        let mut next_poll = Instant::now();
        let mut shown_tests = HashSet::new();
        let mut stranded = None;
        loop {
            if Instant::now() >= next_poll {
                let polled = dispatcher.poll_or_send(job, &mailbox.id, missed.as_ref());
                match polled.await {
                    Ok(reply) => {
                        self.end_stall(&StallCause::QueueDown);
                        if let Some(reply) = reply {
                            return Ok(reply);
                        }
                        next_poll = Instant::now() + POLL_EVERY;
                    }
                    Err(error) => {
                        self.wait_for_queue(&error).await?;
                        continue;
                    }
                }
            }
            let no_worker = StallCause::NoWorker(job.lane.clone());
            if dispatcher.workers.has_no_worker_for(&job.lane) {
                if stranded.is_none() {
                    stranded = Some(Counted::new(&self.stranded));
                }
                self.stall(
                    no_worker,
                    no_worker_error(&dispatcher.connection.address, job),
                )?;
            } else {
                stranded = None;
                self.end_stall(&no_worker);
            }
            let Ok(Some(message)) = timeout(TICK, mailbox.messages.recv()).await else {
                continue;
            };
            if !message.subject.starts_with(REPLY) {
                show_test(job, &message.payload, &mut shown_tests);
                continue;
            }
            match dispatcher.read_reply(&message.payload).await {
                Ok(reply) => {
                    self.end_stall(&StallCause::QueueDown);
                    return Ok(reply);
                }
                Err(error) => {
                    self.wait_for_queue(&error).await?;
                    next_poll = Instant::now();
                }
            }
        }
    }

    async fn wait_for_queue(&self, error: &QueueError) -> Result<()> {
        let connection = &self.dispatcher.connection;
        self.stall(StallCause::QueueDown, connection.failure(error))?;
        sleep(TICK).await;
        _ = connection.recreate_streams().await;
        Ok(())
    }

    fn end_stall(&self, cause: &StallCause) {
        lock(&self.stalls).remove(cause);
    }

    /// Tells the user why jobs wait, and fails once `max_wait` has run out.
    fn stall(&self, cause: StallCause, why: Diagnostic) -> Result<()> {
        let new_stall = || Stall {
            start: Instant::now(),
            time_of_day: time_of_day(),
        };
        let stall = lock(&self.stalls)
            .entry(cause)
            .or_insert_with(new_stall)
            .clone();
        let waited = stall.start.elapsed();
        if self.max_wait.is_some_and(|max_wait| waited >= max_wait) {
            return Err(why);
        }
        let fix = why
            .details()
            .fix
            .as_ref()
            .map(|fix| format!("; {fix}"))
            .unwrap_or_default();
        // Equal warnings are shown once, so this comes once a minute.
        let waiting = match (waited.as_secs() / REMIND_EVERY.as_secs(), self.max_wait) {
            (0, Some(max_wait)) => format!("waiting for up to {} s", max_wait.as_secs()),
            (0, None) => "waiting".into(),
            (minutes, _) => format!(
                "still waiting after {}",
                text::count(minutes as usize, "minute")
            ),
        };
        let warning = format!("{} {}{fix} ({waiting})", stall.time_of_day, why.brief());
        self.dispatcher.cx.warn(&warning);
        Ok(())
    }
}

impl Executor for QueueExecutor {
    /// Two jobs for each slot, so that a worker never waits for its next one.
    fn capacity(&self) -> usize {
        let slots = self.dispatcher.workers.slots();
        let stranded = self.stranded.load(Ordering::Relaxed);
        if slots == 0 {
            2
        } else {
            (2 * slots + stranded).min(MAX_IN_FLIGHT)
        }
    }

    fn offers(&self, language: &str) -> bool {
        self.dispatcher.workers.offers(language)
    }

    fn execute(&self, job: &Job, on_test: Option<OnTest>) -> Result<Judgement> {
        let upload = self.upload(&job.problem)?;
        let source = canonical_json(&job.source)?;
        let mut languages = upload.languages.clone();
        languages.insert(job.source.language().into());
        let order = Order {
            problem: upload.hash.clone(),
            source: object_store::name_of(&source),
            options: job.options.clone(),
            watched: on_test.is_some(),
        };
        let outgoing = OutgoingJob {
            upload: &upload,
            lane: Lane::of(&languages),
            languages,
            source,
            order,
            on_test,
        };
        self.dispatcher.hold(&outgoing.order.source);
        let outcome = self.runtime.block_on(self.run(&outgoing, &job.ticket));
        self.dispatcher.release(outgoing.order.source);
        let mut judgement = outcome?;
        check_crates(&self.dispatcher.cx, job, &judgement)?;
        for result in &mut judgement.tests {
            if let Some(failure) = &mut result.failure {
                let test = job
                    .problem
                    .tests
                    .iter()
                    .find(|test| test.name == result.name);
                failure.input_path = test.map(|test| test.input.clone()).unwrap_or_default();
            }
        }
        Ok(judgement)
    }
}

/// Leaves nothing in the queue. A sender that is killed leaves its orders and replies for its next run.
impl Drop for QueueExecutor {
    fn drop(&mut self) {
        let uploads = lock(&self.uploads);
        if uploads.is_empty() {
            return;
        }
        for (_, slot) in uploads.iter() {
            self.discard(slot);
        }
        _ = self
            .runtime
            .block_on(async { timeout(CLEARING_TIME, self.dispatcher.close()).await });
    }
}

/// A worker that lacks the crates that are provided here can't compile what uses them, which is
/// no fault of the submission's.
fn check_crates(cx: &Context, job: &Job, judgement: &Judgement) -> Result<()> {
    if judgement.verdict == Verdict::CompileError
        && cx.toolchain.needs_cargo(&job.source)
        && let Some(worker) = &judgement.worker
        && let Ok(language) = cx.toolchain.language(job.source.language())
        && worker.settings != WorkerConsistency::settings_of(language)
    {
        let name = text::escape_line(worker.name.as_bytes());
        let message = format!("the worker `{name}` may lack the crates that are provided here");
        return Err(Diagnostic::judge(message)
            .cause("it could not compile a source that names one, and its settings differ")
            .fix("give it this cairn's version, and the same `crates` in its config.toml"));
    }
    Ok(())
}

/// Shows each test once, though a second worker starts the tests again.
fn show_test(job: &OutgoingJob, payload: &[u8], shown: &mut HashSet<String>) {
    let Some(on_test) = job.on_test else { return };
    let Ok(test) = serde_json::from_slice::<StoredTestResult>(payload) else {
        return;
    };
    let test = TestResult::from(test);
    if shown.insert(test.name.clone()) {
        on_test(&test);
    }
}

fn no_worker_error(address: &Address, job: &OutgoingJob) -> Diagnostic {
    let languages = Vec::from_iter(job.languages.iter().map(String::as_str)).join(" and ");
    Diagnostic::judge(format!("no worker has {languages}")).fix(format!(
        "start `cairn worker --queue {address}` on a machine that does"
    ))
}

/// Counts itself while it lives.
struct Counted<'a>(&'a AtomicUsize);

impl<'a> Counted<'a> {
    fn new(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Ordering::Relaxed);
        Self(count)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}
