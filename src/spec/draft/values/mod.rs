//! Decides what each field of a layout holds: by the statement where it says, and else by a guess from the samples.

pub mod evidence;
pub mod guesses;
pub mod plan;
pub mod rules;
mod seen;
pub mod write;
