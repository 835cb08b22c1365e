//! Takes orders from the lanes that a worker serves, one at a time and each lane in turn.
//!
//! A request that waits on every lane at once could bring more orders than there
//! are free slots. So an idle worker waits to be woken, and looks by itself now
//! and then for orders whose worker has died.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use async_nats::Subscriber;
use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use tokio::time::{Instant, timeout, timeout_at};

use super::Trouble;
use super::connection::Link;
use super::messages::{Lane, Presence, WAKE};
use crate::base::diagnostic::Result;

const ROUND_EVERY: Duration = Duration::from_secs(1);
const ANSWER_TIME: Duration = Duration::from_secs(5);

pub struct Pickup<'a> {
    link: &'a Link,
    presence: &'a Presence,
    wakings: Subscriber,
    consumers: HashMap<Lane, PullConsumer>,
    /// The lanes that may hold an order.
    promising: VecDeque<Lane>,
    next_round: Instant,
}

impl<'a> Pickup<'a> {
    pub async fn new(link: &'a Link, presence: &'a Presence) -> Result<Self> {
        let (wakings, (consumers, promising)) = (link.listen(WAKE).await?, Default::default());
        Ok(Self {
            link,
            presence,
            wakings,
            consumers,
            promising,
            next_round: Instant::now(),
        })
    }

    /// Waits for an order.
    pub async fn next(&mut self) -> Result<Message, Trouble> {
        loop {
            while let Some(Some(waking)) = self.wakings.next().now_or_never() {
                self.note(&waking.payload);
            }
            if Instant::now() >= self.next_round {
                let lanes: Vec<String> = self.link.orders.consumer_names().try_collect().await?;
                lanes.iter().for_each(|lane| self.note(lane.as_bytes()));
                self.next_round = Instant::now() + ROUND_EVERY;
            }
            if let Some(lane) = self.promising.pop_front() {
                if let Some(order) = timeout(ANSWER_TIME, self.take(&lane)).await?? {
                    self.promising.push_back(lane);
                    return Ok(order);
                }
            } else if let Ok(waking) = timeout_at(self.next_round, self.wakings.next()).await {
                self.note(&waking.ok_or("the connection is closed")?.payload);
            }
        }
    }

    fn note(&mut self, lane: &[u8]) {
        let lane = Lane(String::from_utf8_lossy(lane).into_owned());
        if !self.promising.contains(&lane) && lane.is_served_by(self.presence) {
            self.promising.push_back(lane);
        }
    }

    async fn take(&mut self, lane: &Lane) -> Result<Option<Message>, Trouble> {
        if !self.consumers.contains_key(lane) {
            self.consumers
                .insert(lane.clone(), self.link.orders.get_consumer(&lane.0).await?);
        }
        self.consumers[lane]
            .fetch()
            .max_messages(1)
            .messages()
            .await?
            .next()
            .await
            .transpose()
    }
}
