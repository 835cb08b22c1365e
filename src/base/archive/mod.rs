//! Reads and writes zip archives.

mod pack;
mod unpack;

pub use self::pack::{Links, Packer};
pub use self::unpack::{Limits, is_zip, unpack};
