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

use super::connection::Connection;
use super::error::QueueError;
use super::messages::{Lane, Presence, WAKE};
use crate::base::diagnostic::Result;

const ROUND_EVERY: Duration = Duration::from_secs(1);
const ANSWER_TIME: Duration = Duration::from_secs(5);

pub struct OrderConsumer<'a> {
    connection: &'a Connection,
    presence: &'a Presence,
    wake_ups: Subscriber,
    consumers: HashMap<Lane, PullConsumer>,
    /// The lanes that may hold an order.
    candidates: VecDeque<Lane>,
    next_round: Instant,
}

impl<'a> OrderConsumer<'a> {
    pub async fn new(connection: &'a Connection, presence: &'a Presence) -> Result<Self> {
        Ok(Self {
            connection,
            presence,
            wake_ups: connection.subscribe(WAKE).await?,
            consumers: HashMap::new(),
            candidates: VecDeque::new(),
            next_round: Instant::now(),
        })
    }

    /// Waits for an order.
    pub async fn next(&mut self) -> Result<Message, QueueError> {
        loop {
            while let Some(Some(wake_up)) = self.wake_ups.next().now_or_never() {
                self.add_candidate(&wake_up.payload);
            }
            if Instant::now() >= self.next_round {
                let lanes: Vec<String> = self
                    .connection
                    .orders
                    .consumer_names()
                    .try_collect()
                    .await?;
                for lane in lanes {
                    self.add_candidate(lane.as_bytes());
                }
                self.next_round = Instant::now() + ROUND_EVERY;
            }
            if let Some(lane) = self.candidates.pop_front() {
                if let Some(order) = timeout(ANSWER_TIME, self.take(&lane)).await?? {
                    self.candidates.push_back(lane);
                    return Ok(order);
                }
            } else if let Ok(wake_up) = timeout_at(self.next_round, self.wake_ups.next()).await {
                self.add_candidate(&wake_up.ok_or("the connection is closed")?.payload);
            }
        }
    }

    fn add_candidate(&mut self, lane: &[u8]) {
        let lane = Lane(String::from_utf8_lossy(lane).into_owned());
        if !self.candidates.contains(&lane) && lane.is_served_by(self.presence) {
            self.candidates.push_back(lane);
        }
    }

    async fn take(&mut self, lane: &Lane) -> Result<Option<Message>, QueueError> {
        if !self.consumers.contains_key(lane) {
            self.consumers.insert(
                lane.clone(),
                self.connection.orders.get_consumer(&lane.0).await?,
            );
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
