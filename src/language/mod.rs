//! Turns a source into a program, in any language that is described as data.
//!
//! Compilers run in the sandbox on a copy of the source, and what they make is
//! cached by content. A source that does not compile is a [`Build::Failed`]; a
//! compiler that is missing or was let down by the machine is an error.

mod build_files;
mod builder;
pub mod bundle;
pub mod cargo;
mod catalogue;
mod command;
mod compile;
mod content;
mod crash;
mod debug;
mod definition;
pub mod doctor;
mod edits;
pub mod entry;
mod fingerprint;
mod fork_start;
pub mod function_style;
pub mod imports;
mod java;
mod jury;
pub mod lexer;
pub mod memory_check;
pub mod output_files;
mod outside_files;
mod own_sources;
mod precompiled;
mod program;
mod python;
pub mod python_calls;
mod read;
mod script;
mod self_test;
pub mod slips;
mod source;
mod source_format;
pub mod syntax;
pub mod token_cursor;
mod tool;
mod toolchain;
mod unused_settings;
pub mod used_names;
mod user_flags;

pub use self::builder::BuildOptions;
pub use self::definition::Language;
pub use self::jury::JuryProgram;
pub use self::precompiled::{HeaderRecipe, HeaderTiming};
pub use self::program::{Build, Program};
pub use self::source::{Source, SourceOptions};
pub use self::tool::search as find_program;
pub use self::toolchain::Toolchain;
