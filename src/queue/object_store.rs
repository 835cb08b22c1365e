//! The object store, in which everything is named by the hash of its bytes.

use async_nats::jetstream::Context;
use async_nats::jetstream::object_store::{
    self, InfoErrorKind, ObjectInfo, ObjectMetadata, ObjectStore,
};
use async_nats::jetstream::stream::Stream;
use tokio::io::AsyncRead;

use super::error::QueueError;
use super::error::optional_message;
use super::messages::{BUCKET, MAX_AGE};

const CHUNK_BYTES: usize = 128 << 10;

pub fn name_of(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}

#[derive(Clone)]
pub struct Objects {
    store: ObjectStore,
    chunks: Stream<()>,
    chunk_bytes: usize,
}

impl Objects {
    /// Makes the bucket if it is missing.
    pub async fn open(jetstream: &Context, max_message_bytes: usize) -> Result<Self, QueueError> {
        let store = match jetstream.get_object_store(BUCKET).await {
            Ok(store) => store,
            Err(_) => {
                let config = object_store::Config {
                    bucket: BUCKET.into(),
                    max_age: MAX_AGE,
                    ..Default::default()
                };
                match jetstream.create_object_store(config).await {
                    Ok(store) => store,
                    // Another process may have made it at the same moment.
                    Err(error) => jetstream.get_object_store(BUCKET).await.or(Err(error))?,
                }
            }
        };
        let chunks = jetstream
            .get_stream_no_info(format!("OBJ_{BUCKET}"))
            .await?;
        Ok(Self {
            store,
            chunks,
            chunk_bytes: CHUNK_BYTES.min(max_message_bytes),
        })
    }

    async fn info(&self, name: &str) -> Result<Option<ObjectInfo>, QueueError> {
        match self.store.info(name).await {
            Err(error) if error.kind() == InfoErrorKind::NotFound => Ok(None),
            info => Ok(Some(info?).filter(|info| !info.deleted)),
        }
    }

    pub async fn has(&self, name: &str) -> Result<bool, QueueError> {
        Ok(self.info(name).await?.is_some())
    }

    pub async fn put(
        &self,
        name: &str,
        mut bytes: impl AsyncRead + Unpin,
    ) -> Result<(), QueueError> {
        let metadata = ObjectMetadata {
            chunk_size: Some(self.chunk_bytes),
            ..name.into()
        };
        self.store.put(metadata, &mut bytes).await?;
        Ok(())
    }

    /// Shows `out` an object piece by piece, and says whether it was there and whole.
    ///
    /// The chunks are asked for one by one. The client's own reader makes a consumer on the
    /// server for each object, and waits without end for a chunk that has expired.
    pub async fn get(&self, name: &str, mut out: impl FnMut(&[u8])) -> Result<bool, QueueError> {
        let Some(info) = self.info(name).await? else {
            return Ok(false);
        };
        let subject = format!("$O.{BUCKET}.C.{}", info.nuid);
        let mut hasher = blake3::Hasher::new();
        let mut next = None;
        for _ in 0..info.chunks {
            let chunk = self
                .chunks
                .direct_get_next_for_subject(&subject, next)
                .await;
            let Some(chunk) = optional_message(chunk)? else {
                return Ok(false);
            };
            hasher.update(&chunk.payload);
            out(&chunk.payload);
            next = Some(chunk.sequence + 1);
        }
        Ok(hasher.finalize().to_hex().as_str() == name)
    }

    /// What stays after a failure goes with age.
    pub async fn remove(&self, name: &str) {
        _ = self.store.delete(name).await;
    }
}
