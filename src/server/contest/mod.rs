//! A contest, or the practice library, as a service that knows nothing of HTTP.
//!
//! Everything outside reaches it through a [`Service`], which answers only with
//! what `access` lets that viewer see. So pages and API can't differ on secrets.

mod access;
mod accounts;
mod activity;
pub mod clock;
mod course;
mod hunt_queue;
mod judging;
mod pending_jobs;
mod prepared_problems;
mod rate_limit;
mod request_error;
mod roster_accounts;
mod rules;
pub mod schedule;
mod scoreboard;
mod scoreboard_cache;
mod secrets;
mod sent_work;
pub mod service;
mod state;
mod store;
mod trial_queue;
mod trial_running;

pub use self::accounts::Credentials;
pub use self::course::{Course, ORGANISER};
pub use self::request_error::{RequestError, RequestResult};
pub use self::roster_accounts::RosterAccounts;
pub use self::rules::{Clock, ContestRules, Scoring};
pub use self::scoreboard::{Cell, Row};
pub use self::sent_work::sent_work;
pub use self::service::Service;
pub use self::state::{Contest, OfferedLanguage};
pub use self::store::{SourceFile, back_up};
