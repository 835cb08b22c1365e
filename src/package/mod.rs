//! Reads any package into one [`Problem`].

mod problem;

pub use problem::*;
