//! A setter's work: verifying a problem, measuring its tests, importing and exporting it.

#[cfg(feature = "web")]
pub mod booklet;
mod checker_source;
pub mod export;
pub mod generate;
pub mod import;
pub mod mutants;
mod package_text;
mod polygon_languages;
pub mod scaffold;
mod staging;
pub mod verify;
