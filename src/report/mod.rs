//! Renders results as text. Nothing here prints.

pub mod complexity;
pub mod generated;
pub mod grade;
pub mod gradescope;
pub mod judgement;
pub mod mutants;
pub mod statement;
pub mod stress;
pub mod style;
pub mod verify;
