//! Picks where `grade` and `serve` have their jobs judged.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::base::diagnostic::Result;
use crate::judge::{Context, Executor, LocalExecutor};

/// `folder` is where the results go. A job fails after `max_wait` with no worker.
pub fn choose(
    cx: &Context,
    queue: Option<&str>,
    folder: &Path,
    max_wait: Option<Duration>,
) -> Result<Arc<dyn Executor>> {
    match queue {
        None => Ok(Arc::new(LocalExecutor::new(cx))),
        Some(url) => remote(cx, url, folder, max_wait),
    }
}

#[cfg(feature = "queue")]
fn remote(
    cx: &Context,
    url: &str,
    folder: &Path,
    max_wait: Option<Duration>,
) -> Result<Arc<dyn Executor>> {
    use crate::base::diagnostic::IoContext;
    use crate::queue::{Address, QueueExecutor};

    let owner = std::path::absolute(folder).or_input("use", folder)?;
    let owner = owner.as_os_str().as_encoded_bytes();
    Ok(Arc::new(QueueExecutor::connect(
        cx,
        &Address::parse(url)?,
        owner,
        max_wait,
    )?))
}

#[cfg(not(feature = "queue"))]
fn remote(_: &Context, _: &str, _: &Path, _: Option<Duration>) -> Result<Arc<dyn Executor>> {
    Err(crate::base::diagnostic::Diagnostic::missing_feature(
        "queue",
    ))
}
