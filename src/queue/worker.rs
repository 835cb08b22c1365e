//! Judges the orders in a queue, with the same code as a local run.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::address::hide_secrets;
use super::connection::Connection;
use super::error::QueueError;
use super::error::optional_message;
use super::messages::{
    HEARTBEAT, Offer, Order, PRESENT, Presence, ROLL_CALL, Reply, Route, canonical_json,
};
use super::order_fetcher::OrderConsumer;
use super::problem_download::{self, OrderError};
use super::{Address, object_store, speed, time_of_day};
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::model::{Judgement, TestResult, Verdict, WorkerInfo};
use crate::base::text;
use crate::judge::stored::StoredTestResult;
use crate::judge::{Context, Executor, Job, LocalExecutor, WorkerConsistency};

/// An order that was taken this often, and never answered, ends as a judge error.
const MAX_TRIES: i64 = 5;
/// After this many tries an order runs alone, and a failure is its answer.
const SHARED_TRIES: i64 = 2;
/// A worker with a full disk fails at once, and would otherwise take every order.
const REST_AFTER_FAILURE: Duration = Duration::from_secs(3);
const RETRY_EVERY: Duration = Duration::from_secs(1);

pub struct Worker {
    runtime: Runtime,
    state: Arc<WorkerState>,
}

/// What the jobs of one worker share.
struct WorkerState {
    cx: Context,
    connection: Connection,
    name: String,
    presence: Presence,
    executor: LocalExecutor,
}

impl Worker {
    /// Offers `languages`, or if that is empty, all that are installed.
    pub fn connect(
        cx: &Context,
        address: &Address,
        name: Option<&str>,
        languages: &[String],
    ) -> Result<Self> {
        hide_secrets(&cx.sandbox);
        let (runtime, connection) = Connection::open(address)?;
        let id = format!(
            "{}-{}",
            rustix::system::uname().nodename().to_string_lossy(),
            std::process::id()
        );
        let name = text::escape_line(name.unwrap_or(&id).as_bytes());
        let presence = Presence {
            id: format!("{id}-{}", connection.client.new_inbox()),
            slots: cx.jobs,
            languages: offers(cx, &name, languages)?,
        };
        let executor = LocalExecutor::new(cx);
        let state = Arc::new(WorkerState {
            cx: cx.quiet(),
            connection,
            name,
            presence,
            executor,
        });
        Ok(Self { runtime, state })
    }

    pub fn name(&self) -> &str {
        &self.state.name
    }

    /// Each language's id, with its compiler.
    pub fn languages(&self) -> BTreeMap<&str, &str> {
        self.state
            .presence
            .languages
            .iter()
            .map(|(id, offer)| (id.as_str(), &*offer.compiler))
            .collect()
    }

    /// Works until the process is ended, and shows `on_done` each outcome.
    pub fn run(&self, on_done: &(dyn Fn(Result<&Judgement, &Diagnostic>) + Sync)) -> Result<()> {
        let Self { state, runtime } = self;
        runtime.block_on(self.state.clone().announce())?;
        let mut consumer =
            runtime.block_on(OrderConsumer::new(&state.connection, &state.presence))?;
        let slots = Semaphore::new(state.presence.slots);
        std::thread::scope(|scope| {
            loop {
                let slot = runtime.block_on(slots.acquire());
                let message = runtime.block_on(state.retry(async || consumer.next().await));
                let lease = Lease(runtime.spawn(keep_lease(message.clone())));
                let tries = message.info().map_or(1, |info| info.delivered);
                if tries > 1 && runtime.block_on(state.is_answered(&message)) {
                    _ = runtime.block_on(message.ack());
                    continue;
                }
                // An order that may have killed workers runs alone, so that it takes no other with it.
                let others = if tries > SHARED_TRIES {
                    state.presence.slots as u32 - 1
                } else {
                    0
                };
                let others = runtime.block_on(slots.acquire_many(others));
                scope.spawn(move || {
                    let _held = (slot, others);
                    let reply = state.serve(runtime, &message, tries);
                    drop(lease);
                    match &reply {
                        Reply::Judged(judgement) => on_done(Ok(judgement)),
                        Reply::Failed(error) => on_done(Err(error)),
                        _ => {}
                    }
                    if may_be_local_fault(&reply) {
                        std::thread::sleep(REST_AFTER_FAILURE);
                    }
                });
            }
        })
    }
}

fn offers(cx: &Context, name: &str, wanted: &[String]) -> Result<BTreeMap<String, Offer>> {
    let toolchain = &cx.toolchain;
    let probe_ms = speed::probe_ms();
    let languages: Vec<_> = if wanted.is_empty() {
        toolchain.languages().iter().collect()
    } else {
        wanted
            .iter()
            .map(|name| toolchain.language(name))
            .collect::<Result<_>>()?
    };
    let mut offers = BTreeMap::new();
    for language in languages {
        let compiler = match toolchain.version(&language.id) {
            Err(_) if wanted.is_empty() => continue,
            compiler => compiler?,
        };
        let settings = WorkerConsistency::settings_of(language);
        let worker = WorkerInfo {
            name: name.into(),
            probe_ms,
            settings,
        };
        offers.insert(language.id.clone(), Offer { compiler, worker });
    }
    if offers.is_empty() {
        return Err(
            Diagnostic::input("this machine has no compiler or interpreter")
                .fix("see `cairn doctor`"),
        );
    }
    Ok(offers)
}

impl WorkerState {
    async fn announce(self: Arc<Self>) -> Result<()> {
        let mut calls = self.connection.subscribe(ROLL_CALL).await?;
        let presence = canonical_json(&self.presence)?;
        tokio::spawn(async move {
            loop {
                self.connection.publish(PRESENT, presence.clone()).await;
                if let Ok(None) = timeout(HEARTBEAT, calls.next()).await {
                    return;
                }
            }
        });
        Ok(())
    }

    /// Tries until the queue is back in order.
    async fn retry<T>(&self, mut attempt: impl AsyncFnMut() -> Result<T, QueueError>) -> T {
        let mut since = None;
        loop {
            let outcome = match self.connection.check_connected() {
                Ok(()) => attempt().await,
                Err(lost) => Err(lost),
            };
            let failure = match outcome {
                Ok(done) => return done,
                Err(error) => self.connection.failure(&error),
            };
            let since = since.get_or_insert_with(time_of_day);
            self.cx
                .warn(&format!("{since} {} (waiting)", failure.brief()));
            sleep(RETRY_EVERY).await;
            _ = self.connection.recreate_streams().await;
        }
    }

    async fn is_answered(&self, order: &Message) -> bool {
        let subject = Route::of_order(&order.subject).reply_subject();
        let replies = &self.connection.replies;
        let find_reply =
            async || optional_message(replies.direct_get_last_for_subject(&subject).await);
        self.retry(find_reply).await.is_some()
    }

    /// Answers an order, or gives it back if another worker might do better.
    fn serve(&self, runtime: &Runtime, order: &Message, tries: i64) -> Reply {
        let route = Route::of_order(&order.subject);
        let reply = match self.judge(runtime, &order.payload, &route, tries) {
            Ok(judgement) => Reply::Judged(Box::new(judgement)),
            Err(OrderError::MissingObject(name)) => Reply::Missing(name),
            Err(OrderError::Failed(error)) => {
                Reply::Failed(error.on_behalf_of(&format!("worker {}", self.name)))
            }
        };
        self.cx.cache.halt_if_closing();
        runtime.block_on(async {
            if tries <= SHARED_TRIES && may_be_local_fault(&reply) {
                _ = order.ack_with(AckKind::Nak(None)).await;
            } else {
                let subject = route.reply_subject();
                self.retry(async || self.store(&subject, &reply).await)
                    .await;
                // If this is lost, the order comes again and is found to be answered.
                _ = order.ack().await;
            }
        });
        reply
    }

    fn judge(
        &self,
        runtime: &Runtime,
        order: &[u8],
        route: &Route,
        tries: i64,
    ) -> Result<Judgement, OrderError> {
        if tries > MAX_TRIES {
            let given_up = Diagnostic::judge(format!(
                "{MAX_TRIES} workers took this job and never finished it"
            ));
            return Err(given_up.fix("look at why they died").into());
        }
        let order: Order = problem_download::parse(order)?;
        let download = |name: &str, path: &Path| {
            runtime.block_on(self.retry(async || {
                problem_download::download(&self.connection.objects, name, path).await
            }))
        };
        let job = Job {
            problem: problem_download::problem(&self.cx.cache, &order.problem, &download)?.into(),
            source: problem_download::source(&self.cx.cache, &order.source, &download)?,
            options: order.options,
            ticket: String::new(),
        };
        let subject = route.test_subject();
        let send_test = |test: &TestResult| {
            let brief = TestResult {
                failure: None,
                ..test.clone()
            };
            if let Ok(payload) = canonical_json(&StoredTestResult::from(&brief)) {
                let publish = self.connection.publish(&subject, payload);
                _ = runtime.block_on(async { timeout(RETRY_EVERY, publish).await });
            }
        };
        let mut judgement = self
            .executor
            .execute(&job, order.watched.then_some(&send_test))?;
        judgement.worker = self
            .presence
            .languages
            .get(&judgement.language)
            .map(|it| it.worker.clone());
        Ok(judgement)
    }

    async fn store(&self, subject: &str, reply: &Reply) -> Result<(), QueueError> {
        let mut bytes = serde_json::to_vec(reply)?;
        if bytes.len() > self.connection.max_message_bytes() {
            let name = object_store::name_of(&bytes);
            self.connection.objects.put(&name, &bytes[..]).await?;
            bytes = serde_json::to_vec(&Reply::Stored(name))?;
        }
        self.connection.store(subject, bytes).await
    }
}

/// Whether this is a failure that could lie with this machine.
fn may_be_local_fault(reply: &Reply) -> bool {
    match reply {
        Reply::Failed(error) => error.fault() == Fault::Judge,
        Reply::Judged(judgement) => {
            judgement.verdict == Verdict::JudgeError && judgement.tests.is_empty()
        }
        Reply::Missing(_) | Reply::Stored(_) => false,
    }
}

/// Keeps an order from other workers until it is dropped.
struct Lease(tokio::task::JoinHandle<()>);

impl Drop for Lease {
    fn drop(&mut self) {
        self.0.abort();
    }
}

async fn keep_lease(message: Message) {
    loop {
        sleep(HEARTBEAT).await;
        _ = message.ack_with(AckKind::Progress).await;
    }
}
