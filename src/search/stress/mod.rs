//! Looks for an input on which a solution fails, and makes it as small as it can be.

mod beyond_reference;
mod counterexample;
mod evidence;
mod input_tester;
pub mod report;
pub mod saved_cases;
mod screen;
mod search;
mod shrink;
mod size_schedule;
#[cfg(feature = "grade")]
mod small_failure;

pub use self::beyond_reference::search_large_inputs;
pub use self::counterexample::Counterexample;
pub use self::input_tester::{
    Comparison, InputTester, Programs, is_overwhelmed, keep, reference_source, source_of,
    with_input,
};
pub use self::search::{Inputs, SearchOptions, StressResult, search};
pub use self::shrink::{shrink, shrink_failure};
#[cfg(feature = "grade")]
pub use self::small_failure::SmallFailures;
