//! A sender's side of the queue: it sends orders, routes what comes back, and removes what is done with.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use tokio::time::sleep;

use super::connection::Connection;
use super::error::QueueError;
use super::error::optional_message;
use super::messages::{HEARTBEAT, Lane, Order, PRESENT, ROLL_CALL, Reply, Route, WAKE};
use super::problem_upload::ProblemUpload;
use super::worker_registry::WorkerRegistry;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::base::threads::lock;
use crate::judge::{Context, OnTest};

/// How often a sender checks that the server still has what it was given.
pub const POLL_EVERY: Duration = Duration::from_secs(5);

pub struct Dispatcher {
    pub cx: Context,
    pub connection: Connection,
    pub workers: WorkerRegistry,
    /// The token in this sender's subjects.
    sender: String,
    mailboxes: Mutex<HashMap<String, mpsc::UnboundedSender<async_nats::Message>>>,
    /// When each lane was last seen to have its consumer.
    lanes: tokio::sync::Mutex<HashMap<Lane, Instant>>,
    garbage: Mutex<Vec<Garbage>>,
    collecting: tokio::sync::Mutex<()>,
    /// How many jobs in flight have each source.
    source_users: Mutex<HashMap<String, usize>>,
}

/// What is to be removed from the server.
enum Garbage {
    Reply(String),
    Object(String),
}

/// One job on its way.
pub struct OutgoingJob<'a> {
    pub upload: &'a ProblemUpload,
    pub languages: BTreeSet<String>,
    pub lane: Lane,
    pub source: Vec<u8>,
    pub order: Order,
    pub on_test: Option<OnTest<'a>>,
}

/// An object that a worker did not find, for an order sent at that time.
pub struct MissedObject {
    pub name: String,
    pub sent: Instant,
}

/// Receives what workers say of one order. Once it is dropped, the reply is cleared away.
pub struct Mailbox<'a> {
    dispatcher: &'a Dispatcher,
    pub id: String,
    pub messages: mpsc::UnboundedReceiver<async_nats::Message>,
}

impl Drop for Mailbox<'_> {
    fn drop(&mut self) {
        lock(&self.dispatcher.mailboxes).remove(&self.id);
        lock(&self.dispatcher.garbage).push(Garbage::Reply(std::mem::take(&mut self.id)));
    }
}

impl Dispatcher {
    /// Starts the tasks that route messages, keep track of workers and collect garbage.
    pub async fn open(cx: &Context, connection: Connection, owner: &[u8]) -> Result<Arc<Self>> {
        let sender = Key::new()
            .with(rustix::system::uname().nodename().to_bytes())
            .with(owner)
            .to_string();
        let all_orders = Route::new(&sender, "*");
        let replies = connection.subscribe(&all_orders.reply_subject()).await?;
        let tests = connection.subscribe(&all_orders.test_subject()).await?;
        let presences = connection.subscribe(PRESENT).await?;
        connection.publish(ROLL_CALL, Vec::new()).await;
        let dispatcher = Arc::new(Self {
            cx: cx.quiet(),
            connection,
            workers: WorkerRegistry::new(cx.toolchain.languages()),
            sender,
            mailboxes: Mutex::default(),
            lanes: tokio::sync::Mutex::default(),
            garbage: Mutex::default(),
            collecting: tokio::sync::Mutex::default(),
            source_users: Mutex::default(),
        });
        let router = dispatcher.clone();
        let mut messages = stream::select(stream::select(replies, tests), presences);
        tokio::spawn(async move {
            while let Some(message) = messages.next().await {
                router.route(message);
            }
        });
        let collector = dispatcher.clone();
        tokio::spawn(async move {
            loop {
                sleep(HEARTBEAT).await;
                collector.workers.forget_absent();
                collector.collect_garbage().await;
            }
        });
        Ok(dispatcher)
    }

    pub fn mailbox(&self, id: String) -> Mailbox<'_> {
        let (sender, messages) = mpsc::unbounded_channel();
        lock(&self.mailboxes).insert(id.clone(), sender);
        Mailbox {
            dispatcher: self,
            id,
            messages,
        }
    }

    /// Has an object removed soon. Another sender that still needs it will store it again.
    pub fn discard(&self, name: String) {
        lock(&self.garbage).push(Garbage::Object(name));
    }

    /// Keeps a source in the store until `release` is called as often.
    pub fn hold(&self, name: &str) {
        *lock(&self.source_users).entry(name.into()).or_default() += 1;
    }

    pub fn release(&self, name: String) {
        let mut source_users = lock(&self.source_users);
        match source_users.get_mut(&name) {
            Some(jobs) if *jobs > 1 => *jobs -= 1,
            _ => {
                source_users.remove(&name);
                self.discard(name);
            }
        }
    }

    /// Removes all that this sender has in the queue.
    pub async fn close(&self) {
        if self.connection.check_connected().is_err() {
            return;
        }
        let all_orders = Route::new(&self.sender, "*");
        let Connection {
            orders, replies, ..
        } = &self.connection;
        _ = orders.purge().filter(all_orders.order_subject("*")).await;
        _ = replies.purge().filter(all_orders.reply_subject()).await;
        lock(&self.garbage).retain(|garbage| matches!(garbage, Garbage::Object(_)));
        self.collect_garbage().await;
    }

    fn route(&self, message: async_nats::Message) {
        if message.subject.as_str() != PRESENT {
            let id = message.subject.rsplit('.').next().unwrap_or_default();
            if let Some(mailbox) = lock(&self.mailboxes).get(id) {
                _ = mailbox.send(message);
            }
        } else if let Ok(worker) = serde_json::from_slice(&message.payload) {
            for difference in self.workers.register(worker) {
                self.cx.warn(&difference);
            }
        }
    }

    async fn collect_garbage(&self) {
        const AT_ONCE: usize = 16;
        let _collecting = self.collecting.lock().await;
        if self.connection.check_connected().is_err() {
            return;
        }
        let garbage = std::mem::take(&mut *lock(&self.garbage));
        stream::iter(garbage)
            .for_each_concurrent(AT_ONCE, |garbage| self.remove(garbage))
            .await;
    }

    async fn remove(&self, garbage: Garbage) {
        match garbage {
            Garbage::Reply(id) => {
                let subject = Route::new(&self.sender, &id).reply_subject();
                _ = self.connection.replies.purge().filter(subject).await;
            }
            Garbage::Object(name) if lock(&self.source_users).contains_key(&name) => {}
            Garbage::Object(name) => self.connection.objects.remove(&name).await,
        }
    }

    /// The reply, if there is one. If not, sees that the order is in the queue.
    pub async fn poll_or_send(
        &self,
        job: &OutgoingJob<'_>,
        id: &str,
        missed: Option<&MissedObject>,
    ) -> Result<Option<Reply>, QueueError> {
        self.connection.check_connected()?;
        self.open_lane(&job.lane).await?;
        let Connection {
            orders, replies, ..
        } = &self.connection;
        let route = Route::new(&self.sender, id);
        let subject = route.order_subject(&job.lane.0);
        // In this order: an order leaves the queue only after its reply is stored.
        let order = optional_message(orders.direct_get_last_for_subject(&subject).await)?;
        let reply = replies.direct_get_last_for_subject(route.reply_subject());
        if let Some(reply) = optional_message(reply.await)? {
            return Ok(Some(self.read_reply(&reply.payload).await?));
        }
        if order.is_none() {
            self.send(job, &subject, missed).await?;
        }
        Ok(None)
    }

    async fn send(
        &self,
        job: &OutgoingJob<'_>,
        subject: &str,
        missed: Option<&MissedObject>,
    ) -> Result<(), QueueError> {
        let connection = &self.connection;
        let objects = &connection.objects;
        let Order {
            problem, source, ..
        } = &job.order;
        let missed_at = |name: &str| missed.filter(|it| it.name == name).map(|it| it.sent);
        job.upload
            .ensure_stored(objects, missed_at(problem))
            .await?;
        // Storing it again would take it from under a worker that reads it for another job.
        if missed_at(source).is_some() || !objects.has(source).await? {
            objects.put(source, &job.source[..]).await?;
        }
        connection
            .store(subject, serde_json::to_vec(&job.order)?)
            .await?;
        connection.publish(WAKE, job.lane.0.clone().into()).await;
        Ok(())
    }

    async fn open_lane(&self, lane: &Lane) -> Result<(), QueueError> {
        let mut lanes = self.lanes.lock().await;
        if lanes
            .get(lane)
            .is_none_or(|seen| seen.elapsed() > POLL_EVERY)
        {
            self.connection.open_lane(lane).await?;
            lanes.insert(lane.clone(), Instant::now());
        }
        Ok(())
    }

    /// Also fetches a reply that was too large for a message.
    pub async fn read_reply(&self, payload: &[u8]) -> Result<Reply, QueueError> {
        let parse = |bytes: &[u8]| {
            serde_json::from_slice(bytes).unwrap_or_else(|error| {
                let unreadable = Diagnostic::judge("a worker's reply can't be read").cause(error);
                Reply::Failed(unreadable.fix("run one version of cairn on every machine"))
            })
        };
        let name = match parse(payload) {
            Reply::Stored(name) => name,
            reply => return Ok(reply),
        };
        let mut bytes = Vec::new();
        let whole = self
            .connection
            .objects
            .get(&name, |chunk| bytes.extend_from_slice(chunk))
            .await?;
        self.discard(name.clone());
        Ok(if whole {
            parse(&bytes)
        } else {
            Reply::Missing(name)
        })
    }
}
