//! A connection to the queue, with its streams made if they are missing.

use async_nats::jetstream::consumer::{AckPolicy, pull};
use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::stream::{
    self, DirectGetError, DirectGetErrorKind, RetentionPolicy, Stream,
};
use async_nats::jetstream::{self, Context};
use async_nats::{Client, Subscriber};
use tokio::runtime::Runtime;

use super::messages::{KEEP, LEASE, Lane, ORDER, ORDERS_STREAM, REPLIES_STREAM, REPLY};
use super::object_store::Objects;
use super::{Address, Trouble};
use crate::base::diagnostic::{Diagnostic, Result};

/// Room in a message for its subject and headers.
const ENVELOPE_BYTES: usize = 512;

#[derive(Clone)]
pub struct Link {
    pub address: Address,
    pub client: Client,
    pub jetstream: Context,
    pub orders: Stream,
    pub replies: Stream,
    pub objects: Objects,
}

impl Link {
    /// The runtime keeps the connection, and makes it again after a break.
    pub fn open(address: &Address) -> Result<(Runtime, Self)> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build();
        let runtime =
            runtime.map_err(|error| Diagnostic::judge("can't start a thread").cause(error))?;
        let link = runtime.block_on(async {
            Self::set_up(address, address.connect().await?).await.map_err(|trouble| {
                Diagnostic::input(format!("can't use JetStream at {address}"))
                    .cause(trouble)
                    .fix("start nats-server 2.9 or later with --jetstream, and let this user make streams")
            })
        })?;
        Ok((runtime, link))
    }

    async fn set_up(address: &Address, client: Client) -> Result<Self, Trouble> {
        let jetstream = jetstream::new(client.clone());
        let stream = |name: &str, prefix: &str, retention| stream::Config {
            name: name.into(),
            subjects: vec![format!("{prefix}.>")],
            retention,
            max_age: KEEP,
            allow_direct: true,
            ..stream::Config::default()
        };
        let orders = stream(ORDERS_STREAM, ORDER, RetentionPolicy::WorkQueue);
        let replies = stream(REPLIES_STREAM, REPLY, RetentionPolicy::Limits);
        Ok(Self {
            orders: jetstream.get_or_create_stream(orders).await?,
            replies: jetstream.get_or_create_stream(replies).await?,
            objects: Objects::open(&jetstream, room(&client)).await?,
            address: address.clone(),
            client,
            jetstream,
        })
    }

    /// Makes the streams again, in case the server came back without them.
    pub async fn mend(&self) -> Result<(), Trouble> {
        self.check()?;
        Self::set_up(&self.address, self.client.clone())
            .await
            .map(drop)
    }

    /// Without a connection a request would only wait for its timeout, or for room in the client.
    pub fn check(&self) -> Result<(), Trouble> {
        let connected = self.client.connection_state() == async_nats::connection::State::Connected;
        if connected {
            Ok(())
        } else {
            Err("the connection is lost".into())
        }
    }

    /// Makes the consumer from which all workers take a lane's orders.
    pub async fn open_lane(&self, lane: &Lane) -> Result<(), Trouble> {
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
    pub async fn store(&self, subject: &str, payload: Vec<u8>) -> Result<(), Trouble> {
        self.jetstream
            .publish(subject.to_owned(), payload.into())
            .await?
            .await?;
        Ok(())
    }

    /// Says something that may be lost without harm.
    pub async fn say(&self, subject: &str, payload: Vec<u8>) {
        _ = self
            .client
            .publish(subject.to_owned(), payload.into())
            .await;
    }

    pub async fn listen(&self, subject: &str) -> Result<Subscriber> {
        self.client
            .subscribe(subject.to_owned())
            .await
            .map_err(|error| self.failure(&error.into()))
    }

    /// The size of the largest message.
    pub fn room(&self) -> usize {
        room(&self.client)
    }

    pub fn failure(&self, trouble: &Trouble) -> Diagnostic {
        let cause = self
            .check()
            .map_or_else(|lost| lost.to_string(), |()| trouble.to_string());
        Diagnostic::judge(format!("the queue at {} is out of order", self.address)).cause(cause)
    }
}

fn room(client: &Client) -> usize {
    client.max_payload().saturating_sub(ENVELOPE_BYTES).max(1)
}

/// Tells a message that is not there from a server that did not answer.
pub fn found(
    result: Result<StreamMessage, DirectGetError>,
) -> Result<Option<StreamMessage>, Trouble> {
    match result {
        Err(error) if error.kind() == DirectGetErrorKind::NotFound => Ok(None),
        result => Ok(Some(result?)),
    }
}
