//! Runs the jury's submissions, and derives a time limit from them.

mod cases;
mod pace;
mod scoped_rule;
mod submission;
mod time_limit;

pub use self::cases::{all_cases, generated_tests};
pub use self::scoped_rule::{ScopedRule, describe, format_verdict, join_verdicts};
pub use self::submission::{
    JurySubmission, SingleTestRunner, State, for_each_in_parallel, input_size, under_limit,
};
pub use self::time_limit::{
    bounds_from_below, derive_time_limit, limit_from_runs, measure, safety_limit, slowest_runs,
    time_taken,
};
