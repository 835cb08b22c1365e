//! What a contestant does in their own folder: judge, stress-test and measure a solution, and keep a history.

pub mod add_case;
pub mod bundle_solution;
mod cargo_layout;
mod companions;
pub mod hints;
pub mod history;
#[cfg(feature = "web")]
pub mod inbox;
pub mod json;
pub mod judge_solution;
pub mod list_report;
pub mod measure_solution;
pub mod stress_files;
pub mod stress_solution;
pub mod unanswered;
pub mod workspace;
