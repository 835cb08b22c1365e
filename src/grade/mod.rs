//! Grades a class.

mod reveal;

pub use self::reveal::Reveal;
