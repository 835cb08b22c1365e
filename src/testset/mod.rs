//! Turns a problem's input spec and reference into tests.
//!
//! The same problem and seed give the same bytes on any machine, with any
//! number of threads. A lockfile of hashes holds cairn to that: tests that
//! differ from their lock are an error, never a silent replacement.

mod answer_form;
mod answer_head;
mod answers;
pub mod call_examples;
mod candidate;
mod commands;
mod complete;
pub mod draft_material;
pub mod drafts;
mod drawing;
mod generate;
mod generator_1;
mod generator_2;
mod grouping;
mod integrity;
pub mod jury;
pub mod listed_rules;
mod lockfile;
mod lookup;
pub mod prepare;
pub mod problem_list;
mod programs;
mod publish;
mod recipe;
pub mod reference_check;
mod stored;
mod substitute;
mod summary;
mod unfinished;

pub use self::commands::{make_inputs, run_commands, unrepeatable_commands};
pub use self::complete::check_determinism;
pub use self::drawing::{Drawing, GeneratorVersion, SetBudget};
pub use self::lockfile::LOCK_FILE;
pub use self::publish::{Request, publish};
pub use self::recipe::{EQUIVALENT_MUTANTS, GENERATORS, KEPT_INPUTS, read_settings};
pub use self::substitute::{add_test, with_other_tests, with_uniform_tests, without_tests};
pub use self::summary::{GroupSummary, Published};
#[cfg(feature = "grade")]
pub use self::{grouping::takes_generated_tests, substitute::add_input};
