//! Looks for inputs: those that break a program, and those that show how it grows.

pub mod complexity;
pub mod guided;
pub mod hunt;
pub mod mutation;
pub mod probes;
pub mod sanitizers;
pub mod stress;
pub mod validity;
