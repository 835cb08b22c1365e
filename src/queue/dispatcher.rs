//! A sender's dealings with the server: it posts orders, sorts what comes back, and clears up.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use tokio::time::sleep;

use super::connection::{Link, found};
use super::messages::{BEAT, Lane, ORDER, Order, PRESENT, REPLY, ROLL_CALL, Reply, TEST, WAKE};
use super::problem_upload::Shipment;
use super::worker_registry::Roll;
use super::{Trouble, locked};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::judge::{Context, OnTest};

/// How often a sender checks that the server still has what it was given.
pub const LOOK_EVERY: Duration = Duration::from_secs(5);

pub struct Office {
    pub cx: Context,
    pub link: Link,
    pub roll: Roll,
    /// The token in this sender's subjects.
    sender: String,
    mailboxes: Mutex<HashMap<String, mpsc::UnboundedSender<async_nats::Message>>>,
    /// When each lane was last seen to have its consumer.
    lanes: tokio::sync::Mutex<HashMap<Lane, Instant>>,
    litter: Mutex<Vec<Litter>>,
    sweeping: tokio::sync::Mutex<()>,
    /// How many jobs in flight have each source.
    wanted: Mutex<HashMap<String, usize>>,
}

enum Litter {
    Reply(String),
    Object(String),
}

/// One job on its way.
pub struct Errand<'a> {
    pub shipment: &'a Shipment,
    pub languages: BTreeSet<String>,
    pub lane: Lane,
    pub source: Vec<u8>,
    pub order: Order,
    pub on_test: Option<OnTest<'a>>,
}

/// An object that a worker did not find, for an order sent at that time.
pub struct Missed {
    pub name: String,
    pub sent: Instant,
}

/// Receives what workers say of one order. Once it is dropped, the reply is cleared away.
pub struct Mailbox<'a> {
    office: &'a Office,
    pub id: String,
    pub post: mpsc::UnboundedReceiver<async_nats::Message>,
}

impl Drop for Mailbox<'_> {
    fn drop(&mut self) {
        locked(&self.office.mailboxes).remove(&self.id);
        locked(&self.office.litter).push(Litter::Reply(std::mem::take(&mut self.id)));
    }
}

impl Office {
    /// Starts the tasks that sort the post, keep the roll and clear up.
    pub async fn open(cx: &Context, link: Link, owner: &[u8]) -> Result<Arc<Self>> {
        let sender = Key::new()
            .with(rustix::system::uname().nodename().to_bytes())
            .with(owner)
            .to_string();
        let replies = link.listen(&format!("{REPLY}.{sender}.*")).await?;
        let tests = link.listen(&format!("{TEST}.{sender}.*")).await?;
        let mut post = stream::select(stream::select(replies, tests), link.listen(PRESENT).await?);
        link.say(ROLL_CALL, Vec::new()).await;
        let (mailboxes, lanes, litter, sweeping, wanted) = Default::default();
        let (cx, roll) = (cx.quiet(), Roll::new(cx.toolchain.languages()));
        let office = Arc::new(Self {
            cx,
            link,
            roll,
            sender,
            mailboxes,
            lanes,
            litter,
            sweeping,
            wanted,
        });
        let (sorter, sweeper) = (office.clone(), office.clone());
        tokio::spawn(async move {
            while let Some(message) = post.next().await {
                sorter.sort(message);
            }
        });
        tokio::spawn(async move {
            loop {
                sleep(BEAT).await;
                sweeper.roll.tidy();
                sweeper.sweep().await;
            }
        });
        Ok(office)
    }

    pub fn mailbox(&self, id: String) -> Mailbox<'_> {
        let (slot, post) = mpsc::unbounded_channel();
        locked(&self.mailboxes).insert(id.clone(), slot);
        Mailbox {
            office: self,
            id,
            post,
        }
    }

    /// Has an object removed soon. Another sender that still needs it will store it again.
    pub fn discard(&self, name: String) {
        locked(&self.litter).push(Litter::Object(name));
    }

    /// Keeps a source in the store until `release` is called as often.
    pub fn hold(&self, name: &str) {
        *locked(&self.wanted).entry(name.into()).or_default() += 1;
    }

    pub fn release(&self, name: String) {
        let mut wanted = locked(&self.wanted);
        match wanted.get_mut(&name) {
            Some(jobs) if *jobs > 1 => *jobs -= 1,
            _ => {
                wanted.remove(&name);
                self.discard(name);
            }
        }
    }

    /// Removes all that this sender has in the queue.
    pub async fn close(&self) {
        let Ok(()) = self.link.check() else { return };
        _ = self
            .link
            .orders
            .purge()
            .filter(format!("{ORDER}.*.{}.*", self.sender))
            .await;
        _ = self
            .link
            .replies
            .purge()
            .filter(format!("{REPLY}.{}.*", self.sender))
            .await;
        locked(&self.litter).retain(|litter| matches!(litter, Litter::Object(_)));
        self.sweep().await;
    }

    fn sort(&self, message: async_nats::Message) {
        if message.subject.as_str() != PRESENT {
            let id = message.subject.rsplit('.').next().unwrap_or_default();
            if let Some(mailbox) = locked(&self.mailboxes).get(id) {
                _ = mailbox.send(message);
            }
        } else if let Ok(worker) = serde_json::from_slice(&message.payload) {
            self.roll
                .hear(worker)
                .iter()
                .for_each(|difference| self.cx.warn(difference));
        }
    }

    async fn sweep(&self) {
        let _turn = self.sweeping.lock().await;
        let Ok(()) = self.link.check() else { return };
        let litter = std::mem::take(&mut *locked(&self.litter));
        let clear = async |litter| match litter {
            Litter::Reply(id) => {
                _ = self
                    .link
                    .replies
                    .purge()
                    .filter(format!("{REPLY}.{}.{id}", self.sender))
                    .await
            }
            Litter::Object(name) if locked(&self.wanted).contains_key(&name) => {}
            Litter::Object(name) => self.link.objects.remove(&name).await,
        };
        stream::iter(litter).for_each_concurrent(16, clear).await;
    }

    /// The reply, if there is one. If not, sees that the order is in the queue.
    pub async fn look(
        &self,
        errand: &Errand<'_>,
        id: &str,
        missed: Option<&Missed>,
        overheard: Option<Vec<u8>>,
    ) -> Result<Option<Reply>, Trouble> {
        if let Some(payload) = overheard {
            return self.read(&payload).await.map(Some);
        }
        let Self { link, sender, .. } = self;
        link.check()?;
        self.open_lane(&errand.lane).await?;
        // In this order: an order leaves the queue only after its reply is stored.
        let subject = format!("{ORDER}.{}.{sender}.{id}", errand.lane.0);
        let queued = found(link.orders.direct_get_last_for_subject(&subject).await)?.is_some();
        let reply = link
            .replies
            .direct_get_last_for_subject(format!("{REPLY}.{sender}.{id}"))
            .await;
        if let Some(reply) = found(reply)? {
            return self.read(&reply.payload).await.map(Some);
        }
        if !queued {
            let Order {
                problem, source, ..
            } = &errand.order;
            let missed = |name: &str| missed.filter(|it| it.name == name).map(|it| it.sent);
            errand
                .shipment
                .stock(&link.objects, missed(problem))
                .await?;
            // Storing it again would take it from under a worker that reads it for another job.
            if missed(source).is_some() || !link.objects.has(source).await? {
                link.objects.put(source, &errand.source[..]).await?;
            }
            link.store(&subject, serde_json::to_vec(&errand.order)?)
                .await?;
            link.say(WAKE, errand.lane.0.clone().into()).await;
        }
        Ok(None)
    }

    async fn open_lane(&self, lane: &Lane) -> Result<(), Trouble> {
        let mut lanes = self.lanes.lock().await;
        if lanes
            .get(lane)
            .is_none_or(|seen| seen.elapsed() > LOOK_EVERY)
        {
            self.link.open_lane(lane).await?;
            lanes.insert(lane.clone(), Instant::now());
        }
        Ok(())
    }

    async fn read(&self, payload: &[u8]) -> Result<Reply, Trouble> {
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
            .link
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
