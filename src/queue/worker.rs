//! Judges the orders in a queue, with the same code as a local run.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::connection::{Link, found};
use super::consumer::Pickup;
use super::messages::{BEAT, Offer, Order, PRESENT, Presence, REPLY, ROLL_CALL, Reply, TEST};
use super::problem_download::{self, Lack};
use super::{Address, Trouble, clock, object_store, speed};
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::model::{Judgement, TestResult, Verdict, WorkerInfo};
use crate::base::text;
use crate::judge::stored::StoredTestResult;
use crate::judge::{Context, Executor, Job, LocalExecutor, WorkerConsistency};

/// An order that was taken this often, and never answered, ends as a judge error.
const MOST_TRIES: i64 = 5;
/// After this many tries an order runs alone, and a failure is its answer.
const EASY_TRIES: i64 = 2;
/// A worker with a full disk fails at once, and would otherwise take every order.
const REST_AFTER_FAILURE: Duration = Duration::from_secs(3);
const RETRY_EVERY: Duration = Duration::from_secs(1);

pub struct Worker {
    runtime: Runtime,
    shop: Arc<Shop>,
}

/// What the jobs of one worker share.
struct Shop {
    cx: Context,
    link: Link,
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
        super::address::hide_secrets(&cx.sandbox);
        let (runtime, link) = Link::open(address)?;
        let id = format!(
            "{}-{}",
            rustix::system::uname().nodename().to_string_lossy(),
            std::process::id()
        );
        let name = text::escape_line(name.unwrap_or(&id).as_bytes());
        let presence = Presence {
            id: format!("{id}-{}", link.client.new_inbox()),
            slots: cx.jobs,
            languages: offers(cx, &name, languages)?,
        };
        let executor = LocalExecutor::new(cx);
        let shop = Arc::new(Shop {
            cx: cx.quiet(),
            link,
            name,
            presence,
            executor,
        });
        Ok(Self { runtime, shop })
    }

    pub fn name(&self) -> &str {
        &self.shop.name
    }

    /// Each language's id, with its compiler.
    pub fn languages(&self) -> BTreeMap<&str, &str> {
        self.shop
            .presence
            .languages
            .iter()
            .map(|(id, offer)| (id.as_str(), &*offer.compiler))
            .collect()
    }

    /// Works until the process is ended, and shows `on_done` each outcome.
    pub fn run(&self, on_done: &(dyn Fn(Result<&Judgement, &Diagnostic>) + Sync)) -> Result<()> {
        let (shop, runtime) = (&*self.shop, &self.runtime);
        runtime.block_on(self.shop.clone().announce())?;
        let mut pickup = runtime.block_on(Pickup::new(&shop.link, &shop.presence))?;
        let slots = Semaphore::new(shop.presence.slots);
        std::thread::scope(|scope| {
            loop {
                let slot = runtime.block_on(slots.acquire());
                let message = runtime.block_on(shop.persist(async || pickup.next().await));
                let lease = Lease(runtime.spawn(keep_lease(message.clone())));
                let tries = message.info().map_or(1, |info| info.delivered);
                if tries > 1 && runtime.block_on(shop.is_answered(&message)) {
                    _ = runtime.block_on(message.ack());
                    continue;
                }
                // An order that may have killed workers runs alone, so that it takes no other with it.
                let others = if tries > EASY_TRIES {
                    shop.presence.slots as u32 - 1
                } else {
                    0
                };
                let others = runtime.block_on(slots.acquire_many(others));
                scope.spawn(move || {
                    let _held = (slot, others);
                    let reply = shop.serve(runtime, &message, tries);
                    drop(lease);
                    match &reply {
                        Reply::Judged(judgement) => on_done(Ok(judgement)),
                        Reply::Failed(error) => on_done(Err(error)),
                        _ => {}
                    }
                    if may_be_ours(&reply) {
                        std::thread::sleep(REST_AFTER_FAILURE);
                    }
                });
            }
        })
    }
}

fn offers(cx: &Context, name: &str, wanted: &[String]) -> Result<BTreeMap<String, Offer>> {
    let (toolchain, probe_ms) = (&cx.toolchain, speed::probe_ms());
    let chosen = wanted
        .iter()
        .map(|name| toolchain.language(name))
        .collect::<Result<Vec<_>>>()?;
    let mut offers = BTreeMap::new();
    for language in if wanted.is_empty() {
        toolchain.languages().iter().collect()
    } else {
        chosen
    } {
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

impl Shop {
    async fn announce(self: Arc<Self>) -> Result<()> {
        let mut calls = self.link.listen(ROLL_CALL).await?;
        let presence = serde_json::json!(self.presence).to_string();
        tokio::spawn(async move {
            loop {
                self.link.say(PRESENT, presence.clone().into()).await;
                if let Ok(None) = timeout(BEAT, calls.next()).await {
                    return;
                }
            }
        });
        Ok(())
    }

    /// Tries until the queue is back in order.
    async fn persist<T>(&self, mut attempt: impl AsyncFnMut() -> Result<T, Trouble>) -> T {
        let mut since = None;
        loop {
            let outcome = match self.link.check() {
                Ok(()) => attempt().await,
                Err(lost) => Err(lost),
            };
            let failure = match outcome {
                Ok(done) => return done,
                Err(trouble) => self.link.failure(&trouble),
            };
            self.cx.warn(&format!(
                "{} {} (waiting)",
                since.get_or_insert_with(clock),
                failure.brief()
            ));
            sleep(RETRY_EVERY).await;
            _ = self.link.mend().await;
        }
    }

    async fn is_answered(&self, order: &Message) -> bool {
        let subject = format!("{REPLY}.{}", route(order));
        let look = async || {
            found(
                self.link
                    .replies
                    .direct_get_last_for_subject(&subject)
                    .await,
            )
        };
        self.persist(look).await.is_some()
    }

    /// Answers an order, or gives it back if another worker might do better.
    fn serve(&self, runtime: &Runtime, order: &Message, tries: i64) -> Reply {
        let reply = match self.judge(runtime, &order.payload, route(order), tries) {
            Ok(judgement) => Reply::Judged(Box::new(judgement)),
            Err(Lack::Object(name)) => Reply::Missing(name),
            Err(Lack::Error(error)) => {
                Reply::Failed(error.on_behalf_of(&format!("worker {}", self.name)))
            }
        };
        self.cx.cache.halt_if_closing();
        runtime.block_on(async {
            if tries <= EASY_TRIES && may_be_ours(&reply) {
                _ = order.ack_with(AckKind::Nak(None)).await;
            } else {
                let subject = format!("{REPLY}.{}", route(order));
                self.persist(async || self.store(&subject, &reply).await)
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
        route: &str,
        tries: i64,
    ) -> Result<Judgement, Lack> {
        if tries > MOST_TRIES {
            let given_up = Diagnostic::judge(format!(
                "{MOST_TRIES} workers took this job and never finished it"
            ));
            return Err(given_up.fix("look at why they died").into());
        }
        let order: Order = problem_download::parse(order)?;
        let download =
            |name: &str, path: &std::path::Path| {
                runtime.block_on(self.persist(async || {
                    problem_download::download(&self.link.objects, name, path).await
                }))
            };
        let job = Job {
            problem: problem_download::problem(&self.cx.cache, &order.problem, &download)?.into(),
            source: problem_download::source(&self.cx.cache, &order.source, &download)?,
            options: order.options,
            ticket: String::new(),
        };
        let subject = format!("{TEST}.{route}");
        let tell = |test: &TestResult| {
            let brief = serde_json::json!(StoredTestResult::from(&TestResult {
                failure: None,
                ..test.clone()
            }))
            .to_string();
            runtime.block_on(async {
                _ = timeout(RETRY_EVERY, self.link.say(&subject, brief.into())).await
            });
        };
        let mut judgement = self
            .executor
            .execute(&job, order.watched.then_some(&tell))?;
        judgement.worker = self
            .presence
            .languages
            .get(&judgement.language)
            .map(|it| it.worker.clone());
        Ok(judgement)
    }

    async fn store(&self, subject: &str, reply: &Reply) -> Result<(), Trouble> {
        let mut bytes = serde_json::to_vec(reply)?;
        if bytes.len() > self.link.room() {
            let name = object_store::name_of(&bytes);
            self.link.objects.put(&name, &bytes[..]).await?;
            bytes = serde_json::to_vec(&Reply::Stored(name))?;
        }
        self.link.store(subject, bytes).await
    }
}

/// The end of an order's subject: its sender and its id.
fn route(order: &Message) -> &str {
    order.subject.splitn(4, '.').last().unwrap_or_default()
}

/// Whether this is a failure that could lie with this machine.
fn may_be_ours(reply: &Reply) -> bool {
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
        sleep(BEAT).await;
        _ = message.ack_with(AckKind::Progress).await;
    }
}
