//! A contest, or the practice library, as a service that knows nothing of HTTP.
//!
//! Everything outside reaches it through a [`Service`], which answers only with
//! what `access` lets that viewer see. So pages and API can't differ on secrets.

mod access;
mod account_limits;
mod accounts;
mod accounts_file;
mod activity;
pub mod clock;
mod course;
mod ghosts;
mod hunt_queue;
mod judging;
mod listed_accounts;
mod outage;
mod package_copy;
mod password_list;
mod pending_jobs;
mod prepared_problems;
mod problem_versions;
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
pub use self::password_list::{IssuedAccounts, PasswordSlip};
pub use self::request_error::{RequestError, RequestResult};
pub use self::rules::{Clock, ContestRules};
pub use self::scoreboard::{Cell, Row, Scoring};
pub use self::sent_work::sent_work;
pub use self::service::Service;
pub use self::state::{Contest, OfferedLanguage};
pub use self::store::{SourceFile, back_up};
