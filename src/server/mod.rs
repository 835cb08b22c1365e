//! Contests and practice over HTTP.

pub mod client;
pub mod contest;
pub mod http;
pub mod startup;
