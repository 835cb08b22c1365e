//! The other end of the API, for `cairn submit`.

mod connection;
mod report;
mod sessions;
mod submit;

pub use self::submit::Client;
