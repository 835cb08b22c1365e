//! Contests and practice over HTTP.

pub mod contest;
pub mod http;
