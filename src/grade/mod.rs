//! Grades a class: a download in, a gradebook and its reports out.
//!
//! `run` takes the steps in turn: `intake` sorts files by student, `file_selection`
//! finds each program, `marking` judges what the `judgement_log` lacks, `mistake_groups`
//! sorts the failures, `copy_check` looks for copies, and `report` writes it all down. `sites`
//! holds what we know of each course site. Nothing that is unclear, and no fault of ours, becomes a zero.

mod archive;
mod assignment;
mod blob_store;
mod copies;
mod copy_check;
pub mod csv_table;
pub mod deadline;
mod dependencies;
mod disputes;
mod enrolment;
mod example;
mod example_file;
mod example_search;
mod file_selection;
mod final_score;
mod generator_record;
mod gradebook;
mod hunt;
mod hunt_file;
mod import_table;
mod intake;
mod judgement_log;
mod lateness;
mod logins;
mod mark;
mod marking;
mod mistake_groups;
mod mistakes;
mod names;
mod output_folder;
mod override_columns;
mod overrides;
mod previous_marks;
pub mod problem_names;
mod reference_check;
pub mod report;
mod reveal;
mod roster;
mod roster_matching;
mod rubric;
mod run;
mod settings;
mod similarity;
mod sites;
mod source_text;
mod stored;
mod student;
mod student_lookup;
mod teams;
mod unused_settings;

pub use self::enrolment::Enrolment;
pub use self::intake::{SentProgram, SentWork};
pub use self::logins::fold_name;
pub use self::reveal::Reveal;
pub use self::rubric::Rubric;
pub use self::run::{GradeRequest, grade_class};
pub use self::settings::{Settings, percentage};
pub use self::sites::{Site, gradescope};
