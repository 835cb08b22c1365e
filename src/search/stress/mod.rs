//! Looks for an input on which a solution fails, and makes it as small as it can be.

mod counterexample;
mod input_tester;
pub mod report;
pub mod saved_cases;
mod search;
mod shrink;
mod size_schedule;

pub use self::counterexample::Counterexample;
pub use self::input_tester::Programs;
pub use self::search::{Inputs, SearchOptions, StressResult, hunt, search};
pub use self::shrink::shrink_failure;
