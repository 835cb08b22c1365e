//! Reads any package into one [`Problem`].
//!
//! Versions and dialects end here: no other folder knows which one was read. Old
//! and new names are taken under any version, since real packages mix them, and
//! only what can't be judged is refused. No program is run.

mod best_score;
mod cached_files;
mod clean_tests;
mod commands;
mod course_rules;
mod data;
mod data_folder;
mod defaults;
mod doctest;
mod findings;
mod given_checker;
mod library;
mod library_checker;
mod listed;
mod locate;
mod metadata;
mod model;
mod olympiad;
mod package;
pub mod pairing;
pub mod pasted;
mod plain_folder;
mod programs;
pub mod samples;
mod scoring;
mod show_report;
pub mod statement;
pub mod stored;
mod submissions;
mod testlib_args;
pub mod testlib_group;
mod unused;
mod yaml;

pub use self::clean_tests::is_unclean;
pub use self::commands::{Claim, Claimed, GeneratorCommand, GeneratorOutput, WorkingFolder};
pub use self::course_rules::{Calls, CourseRules};
pub use self::data::Case;
pub use self::defaults::empty_problem;
pub use self::findings::Severity;
pub use self::given_checker::GivenCheckers;
pub use self::library::{
    Difficulty, has as is_in_library, library, library_easiest_first, stand_ins,
};
pub use self::locate::open;
pub use self::metadata::Version;
pub use self::model::{
    Aggregation, BuildRules, Checker, Group, Manager, Member, Origin, Problem, Protocol,
    SPEC_VALIDATOR, TaskType, Test, TimingRule, Validator, ValidatorKind, VerdictRule,
};
pub use self::package::Package;
pub use self::plain_folder::has_tests as has_in_files;
#[cfg(feature = "web")]
pub use self::show_report::subtasks;
pub use self::show_report::{ShowReport, StarterReport};
pub use self::statement::{Statement, StatementFormat, editorial, statement};
pub use self::stored::content_hash;
pub use self::submissions::{Bound, Expectation, Overall, Rule, Submission};
pub use self::testlib_args::TestlibArgs;
pub use self::yaml::Yaml;
