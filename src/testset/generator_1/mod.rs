//! Generator 1: chooses which inputs to draw from a spec.
//!
//! Users' lockfiles hold the hashes of what it makes. Its random streams, and the
//! order of the calls on each, must therefore stay as they are.

mod boundary;
mod classes;
mod draw;
mod plan;
mod streams;

pub use self::classes::AnswerClasses;
pub use self::draw::{draw_tests, draw_uniform};
pub use self::plan::{READABLE, scopes};
