//! A setter's work: verifying a problem, measuring its tests, importing and exporting it.

pub mod exchange;
pub mod generate_report;
pub mod mutants;
pub mod verify;
