//! The one way to judge: a source and a problem's tests in, a judgement out.
//!
//! A [`Runner`] runs a program, an [`OutputChecker`] checks an output, a
//! [`TestRunner`] does both for one test, and [`judge`] spreads test runners over
//! the tests that the score needs. The result never depends on how many run at once.

mod build;
mod cache_watch;
mod check_result;
mod checker_program;
mod cms_outcome;
mod communication;
pub mod compare;
mod context;
mod course_rules;
mod excerpts;
mod executor;
mod input_validator;
mod interactive;
mod job_slots;
pub mod json;
mod memory_check;
mod options;
mod output_checker;
pub mod output_only;
pub mod problem_bundle;
mod recording;
pub mod report;
mod run_lock;
mod runner;
mod schedule;
mod scoring;
pub mod stored;
mod stream_file;
pub mod streams_report;
mod submission;
mod test_runner;
mod testlib;
mod timeout_retry;
#[cfg(feature = "web")]
mod trial;
mod worker_consistency;

pub use self::build::{
    announce_build, build, build_jury, build_reference, expect_built, read_jury_source,
};
pub use self::check_result::CheckResult;
pub use self::context::Context;
pub use self::excerpts::excerpt;
pub use self::executor::{Executor, Job, LocalExecutor, keep_busy};
pub use self::input_validator::InputValidator;
pub use self::options::{OnTest, Options};
pub use self::output_checker::OutputChecker;
pub use self::recording::{Recording, ShownStream, Streams, WrongOutput};
pub use self::runner::{Run, Runner};
pub use self::scoring::{max_score, score};
pub use self::stream_file::RunFile;
pub use self::submission::judge;
pub use self::test_runner::TestRunner;
#[cfg(feature = "web")]
pub use self::trial::{TrialOutcome, TrialTest, trial};
pub use self::worker_consistency::WorkerConsistency;
