//! What every other folder uses: verdicts and limits, errors, text, files and the cache.

pub mod archive;
pub mod atomic_write;
pub mod cache;
mod cache_manifest;
pub mod diagnostic;
pub mod environment;
pub mod files;
pub mod format_version;
pub mod glob;
pub mod hash;
pub mod listing;
pub mod model;
pub mod rng;
pub mod style;
mod terminal_text;
pub mod text;
pub mod threads;
pub mod user_folders;
