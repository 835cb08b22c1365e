//! Failures of the queue itself, as against those of a job.

use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::stream::{DirectGetError, DirectGetErrorKind};

/// A failure of the connection or the server, which may pass.
pub type QueueError = async_nats::Error;

/// Tells a message that is not there from a server that did not answer.
pub fn optional_message(
    result: Result<StreamMessage, DirectGetError>,
) -> Result<Option<StreamMessage>, QueueError> {
    match result {
        Err(error) if error.kind() == DirectGetErrorKind::NotFound => Ok(None),
        result => Ok(Some(result?)),
    }
}
