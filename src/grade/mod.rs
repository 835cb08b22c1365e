//! Grades a class: a download in, a gradebook and its reports out.
//!
//! `run` takes the steps in turn: `intake` sorts files by student, `file_selection`
//! finds each program, `marking` judges what the `judgement_log` lacks, `similarity`
//! looks for copies, and `report` writes it all down. `sites` holds what we know of each
//! course site. Nothing that is unclear, and no fault of ours, becomes a zero.

mod assignment;
mod blob_store;
mod csv_table;
mod dependencies;
mod disputes;
mod file_selection;
mod generator_record;
mod gradebook;
mod hunt;
mod hunt_file;
mod import_table;
mod intake;
mod judgement_log;
mod mark;
mod marking;
mod names;
mod output_folder;
mod overrides;
mod previous_marks;
pub mod problem_names;
mod reference_check;
pub mod report;
mod reveal;
mod roster;
mod roster_matching;
mod run;
mod settings;
mod similarity;
mod sites;
mod source_text;
mod stored;
mod student;
mod teams;
mod unused_settings;

pub use self::reveal::Reveal;
pub use self::run::{GradeRequest, grade_class};
pub use self::settings::{Settings, percentage};
pub use self::sites::{Site, gradescope};
