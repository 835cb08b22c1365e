//! A connection to the queue, with its streams made if they are missing.

use async_nats::connection::State;
use async_nats::jetstream::consumer::{AckPolicy, pull};

use async_nats::jetstream::stream::{self, RetentionPolicy, Stream};
use async_nats::jetstream::{self, Context};
use async_nats::{Client, Subscriber};
use tokio::runtime::Runtime;

use super::Address;
use super::error::QueueError;
use super::messages::{LEASE, Lane, MAX_AGE, ORDER, ORDERS_STREAM, REPLIES_STREAM, REPLY};
use super::object_store::Objects;
use crate::base::diagnostic::{Diagnostic, Result};

/// Room in a message for its subject and headers.
const ENVELOPE_BYTES: usize = 512;

#[derive(Clone)]
pub struct Connection {
    pub address: Address,
    pub client: Client,
    pub jetstream: Context,
    pub orders: Stream,
    pub replies: Stream,
    pub objects: Objects,
}

impl Connection {
    /// The runtime keeps the connection, and makes it again after a break.
    pub fn open(address: &Address) -> Result<(Runtime, Self)> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(|error| Diagnostic::judge("can't start a thread").cause(error))?;
        let client = runtime.block_on(address.connect())?;
        let connection = runtime
            .block_on(Self::set_up(address, client))
            .map_err(|error| {
                Diagnostic::input(format!("can't use JetStream at {address}")).cause(error)
.fix("start nats-server 2.9 or later with --jetstream, and let this user make streams")
            })?;
        Ok((runtime, connection))
    }

    async fn set_up(address: &Address, client: Client) -> Result<Self, QueueError> {
        let jetstream = jetstream::new(client.clone());
        let stream = |name: &str, prefix: &str, retention| stream::Config {
            name: name.into(),
            subjects: vec![format!("{prefix}.>")],
            retention,
            max_age: MAX_AGE,
            allow_direct: true,
            ..stream::Config::default()
        };
        let orders = stream(ORDERS_STREAM, ORDER, RetentionPolicy::WorkQueue);
        let replies = stream(REPLIES_STREAM, REPLY, RetentionPolicy::Limits);
        Ok(Self {
            orders: open_stream(&jetstream, orders).await?,
            replies: open_stream(&jetstream, replies).await?,
            objects: Objects::open(&jetstream, max_message_bytes(&client)).await?,
            address: address.clone(),
            client,
            jetstream,
        })
    }

    /// Makes the streams again, in case the server came back without them.
    pub async fn recreate_streams(&self) -> Result<(), QueueError> {
        self.check_connected()?;
        Self::set_up(&self.address, self.client.clone()).await?;
        Ok(())
    }

    /// Without a connection a request would only wait for its timeout, or for room in the client.
    pub fn check_connected(&self) -> Result<(), QueueError> {
        if self.client.connection_state() != State::Connected {
            return Err("the connection is lost".into());
        }
        Ok(())
    }

    /// Makes the consumer from which all workers take a lane's orders.
    pub async fn open_lane(&self, lane: &Lane) -> Result<(), QueueError> {
        let config = pull::Config {
            durable_name: Some(lane.0.clone()),
            filter_subject: format!("{ORDER}.{}.>", lane.0),
            ack_policy: AckPolicy::Explicit,
            ack_wait: LEASE,
            max_ack_pending: -1,
            ..pull::Config::default()
        };
        self.orders.get_or_create_consumer(&lane.0, config).await?;
        Ok(())
    }

    /// Returns once the server has stored the message.
    pub async fn store(&self, subject: &str, payload: Vec<u8>) -> Result<(), QueueError> {
        self.jetstream
            .publish(subject.to_owned(), payload.into())
            .await?
            .await?;
        Ok(())
    }

    /// Sends a message that may be lost without harm.
    pub async fn publish(&self, subject: &str, payload: Vec<u8>) {
        _ = self
            .client
            .publish(subject.to_owned(), payload.into())
            .await;
    }

    pub async fn subscribe(&self, subject: &str) -> Result<Subscriber> {
        self.client
            .subscribe(subject.to_owned())
            .await
            .map_err(|error| self.failure(&error.into()))
    }

    /// The size of the largest message.
    pub fn max_message_bytes(&self) -> usize {
        max_message_bytes(&self.client)
    }

    pub fn failure(&self, error: &QueueError) -> Diagnostic {
        let cause = match self.check_connected() {
            Ok(()) => error.to_string(),
            Err(lost) => lost.to_string(),
        };
        Diagnostic::judge(format!("the queue at {} is out of order", self.address)).cause(cause)
    }
}

fn max_message_bytes(client: &Client) -> usize {
    client.max_payload().saturating_sub(ENVELOPE_BYTES).max(1)
}

async fn open_stream(jetstream: &Context, config: stream::Config) -> Result<Stream, QueueError> {
    let name = config.name.clone();
    match jetstream.get_or_create_stream(config).await {
        Ok(stream) => Ok(stream),
        // Another process may have made it at the same moment.
        Err(error) => jetstream.get_stream(name).await.or(Err(error.into())),
    }
}
