//! Reports on a graded class.

pub mod failure;
