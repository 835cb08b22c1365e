//! When work is due, and what being late costs.
//!
//! `keys` reads the `policy` from the assignment file, `roster_columns` reads each student's
//! times, and `dates` reads a time however it is typed. The grader, the server and the
//! autograder all ask the same `policy`, so they can't differ on who is late.

mod date_words;
pub mod dates;
pub(super) mod json;
pub mod keys;
pub mod policy;
pub mod roster_columns;
pub mod stored;
pub mod timing;
