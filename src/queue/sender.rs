//! The executor that hands jobs to workers and waits for their replies.
//!
//! Replies are overheard as they are stored. In case one is not, a waiting job
//! now and then looks in the streams, and sends its order again if both lack it.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};

use super::connection::Link;
use super::dispatcher::{Errand, LOOK_EVERY, Mailbox, Missed, Office};
use super::messages::{Lane, Order, REPLY, Reply};
use super::problem_upload::Shipment;
use super::{Address, clock, locked, object_store};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::base::model::{Judgement, TestResult};
use crate::base::text;
use crate::judge::stored::StoredTestResult;
use crate::judge::{Context, Executor, Job, OnTest};
use crate::problem::Problem;

const TICK: Duration = Duration::from_secs(1);
const REMIND_EVERY: Duration = Duration::from_secs(60);
const CLEARING_TIME: Duration = Duration::from_secs(10);
/// Each job in flight has a thread here.
const MOST_IN_FLIGHT: usize = 2048;
/// How often an order is sent anew because a worker missed one of its objects.
const MOST_SENDINGS: usize = 5;

/// Holds a problem once it is packed. Only jobs of that problem wait for the packing.
type Berth = Arc<Mutex<Option<Arc<Shipment>>>>;

pub struct QueueExecutor {
    office: Arc<Office>,
    runtime: Runtime,
    patience: Option<Duration>,
    shipments: Mutex<Vec<(Weak<Problem>, Berth)>>,
    /// Since when each lane has had no worker, or (`None`) the queue has been out of order.
    stalls: Mutex<HashMap<Option<Lane>, (Instant, String)>>,
    /// Jobs that wait for a worker to appear, and so keep none busy.
    stranded: AtomicUsize,
}

impl QueueExecutor {
    /// A later run by the same `owner` finds the replies that this one left. A job fails once it
    /// has had no worker, or no queue, for `patience`.
    pub fn connect(
        cx: &Context,
        address: &Address,
        owner: &[u8],
        patience: Option<Duration>,
    ) -> Result<Self> {
        super::address::hide_secrets(&cx.sandbox);
        let (runtime, link) = Link::open(address)?;
        let office = runtime.block_on(Office::open(cx, link, owner))?;
        let (shipments, stalls, stranded) = Default::default();
        Ok(Self {
            office,
            runtime,
            patience,
            shipments,
            stalls,
            stranded,
        })
    }

    fn shipment(&self, problem: &Arc<Problem>) -> Result<Arc<Shipment>> {
        let berth = self.berth(problem);
        let mut berth = locked(&berth);
        if let Some(shipment) = &*berth {
            return Ok(shipment.clone());
        }
        Ok(berth
            .insert(Shipment::pack(&self.office.cx, problem)?.into())
            .clone())
    }

    fn berth(&self, problem: &Arc<Problem>) -> Berth {
        let (mut shipments, problem) = (locked(&self.shipments), Arc::downgrade(problem));
        if let Some((_, berth)) = shipments.iter().find(|(known, _)| known.ptr_eq(&problem)) {
            return berth.clone();
        }
        // A server loads a problem anew to rejudge it.
        shipments
            .extract_if(.., |(known, _)| known.strong_count() == 0)
            .for_each(|(_, old)| self.discard(&old));
        let berth = Berth::default();
        shipments.push((problem, berth.clone()));
        berth
    }

    fn discard(&self, berth: &Berth) {
        if let Some(shipment) = &*locked(berth) {
            self.office.discard(shipment.hash.clone());
        }
    }

    async fn run(&self, errand: &Errand<'_>, ticket: &str) -> Result<Judgement> {
        let asked = Key::new()
            .with(serde_json::json!(errand.order).to_string())
            .with(ticket);
        let mut missed = None;
        for sending in 0..MOST_SENDINGS {
            let (id, sent) = (
                asked.clone().with(sending.to_string()).to_string(),
                Instant::now(),
            );
            let reply = self
                .await_reply(errand, self.office.mailbox(id), missed)
                .await;
            match reply? {
                Reply::Judged(judgement) => return Ok(*judgement),
                Reply::Failed(error) => return Err(error),
                Reply::Missing(name) | Reply::Stored(name) => missed = Some(Missed { name, sent }),
            }
        }
        Err(
            Diagnostic::judge("the queue keeps losing the problem or the source")
                .fix("give JetStream room for the problem's tests"),
        )
    }

    async fn await_reply(
        &self,
        errand: &Errand<'_>,
        mut mailbox: Mailbox<'_>,
        missed: Option<Missed>,
    ) -> Result<Reply> {
        let (mut next_look, mut shown, mut stranded) = (Instant::now(), HashSet::new(), None);
        let mut overheard = None;
        loop {
            if overheard.is_some() || Instant::now() >= next_look {
                match self
                    .office
                    .look(errand, &mailbox.id, missed.as_ref(), overheard.take())
                    .await
                {
                    Ok(reply) => {
                        locked(&self.stalls).remove(&None);
                        next_look = Instant::now() + LOOK_EVERY;
                        if let Some(reply) = reply {
                            return Ok(reply);
                        }
                    }
                    Err(trouble) => {
                        self.stall(None, self.office.link.failure(&trouble))?;
                        sleep(TICK).await;
                        _ = self.office.link.mend().await;
                        next_look = Instant::now();
                        continue;
                    }
                }
            }
            if self.office.roll.lacks(&errand.lane) {
                stranded.get_or_insert_with(|| Counted::new(&self.stranded));
                self.stall(
                    Some(errand.lane.clone()),
                    no_worker(&self.office.link.address, errand),
                )?;
            } else {
                stranded = None;
                locked(&self.stalls).remove(&Some(errand.lane.clone()));
            }
            let Ok(Some(message)) = timeout(TICK, mailbox.post.recv()).await else {
                continue;
            };
            if message.subject.starts_with(REPLY) {
                overheard = Some(message.payload.into());
            } else if let Some(on_test) = errand.on_test
                && let Ok(test) = serde_json::from_slice::<StoredTestResult>(&message.payload).map(TestResult::from)
                // A second worker starts the tests again.
                && shown.insert(test.name.clone())
            {
                on_test(&test);
            }
        }
    }

    /// Tells the user why jobs wait, and fails once patience has run out.
    fn stall(&self, lane: Option<Lane>, why: Diagnostic) -> Result<()> {
        let (start, since) = locked(&self.stalls)
            .entry(lane)
            .or_insert_with(|| (Instant::now(), clock()))
            .clone();
        let waited = start.elapsed();
        if self.patience.is_some_and(|patience| waited >= patience) {
            return Err(why);
        }
        let fix = why
            .details()
            .fix
            .as_ref()
            .map(|fix| format!("; {fix}"))
            .unwrap_or_default();
        // Equal warnings are shown once, so this comes once a minute.
        let waiting = match (waited.as_secs() / REMIND_EVERY.as_secs(), self.patience) {
            (0, Some(patience)) => format!("waiting for up to {} s", patience.as_secs()),
            (0, None) => "waiting".into(),
            (minutes, _) => format!(
                "still waiting after {}",
                text::count(minutes as usize, "minute")
            ),
        };
        self.office
            .cx
            .warn(&format!("{since} {}{fix} ({waiting})", why.brief()));
        Ok(())
    }
}

impl Executor for QueueExecutor {
    /// Two jobs for each slot, so that a worker never waits for its next one.
    fn capacity(&self) -> usize {
        let (slots, stranded) = (
            self.office.roll.slots(),
            self.stranded.load(Ordering::Relaxed),
        );
        if slots == 0 {
            2
        } else {
            (2 * slots + stranded).min(MOST_IN_FLIGHT)
        }
    }

    fn offers(&self, language: &str) -> bool {
        self.office.roll.offers(language)
    }

    fn execute(&self, job: &Job, on_test: Option<OnTest>) -> Result<Judgement> {
        let shipment = self.shipment(&job.problem)?;
        let source = serde_json::json!(job.source).to_string().into_bytes();
        let mut languages = shipment.languages.clone();
        languages.insert(job.source.language().into());
        let order = Order {
            problem: shipment.hash.clone(),
            source: object_store::name_of(&source),
            options: job.options.clone(),
            watched: on_test.is_some(),
        };
        let errand = Errand {
            shipment: &shipment,
            lane: Lane::of(&languages),
            languages,
            source,
            order,
            on_test,
        };
        self.office.hold(&errand.order.source);
        let outcome = self.runtime.block_on(self.run(&errand, &job.ticket));
        self.office.release(errand.order.source);
        let mut judgement = outcome?;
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
        let shipments = locked(&self.shipments);
        if shipments.is_empty() {
            return;
        }
        shipments.iter().for_each(|(_, berth)| self.discard(berth));
        _ = self
            .runtime
            .block_on(async { timeout(CLEARING_TIME, self.office.close()).await });
    }
}

fn no_worker(address: &Address, errand: &Errand) -> Diagnostic {
    let languages = Vec::from_iter(errand.languages.iter().map(String::as_str)).join(" and ");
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
