//! One description of a problem's input that validates, generates and shrinks.
//!
//! Whatever comes out of this module as an [`Instance`] meets its spec, and
//! the same spec, wish and seed give the same bytes on every machine: all
//! arithmetic is on whole numbers, and work is bounded by steps, not by time.
//! `docs/spec.md` describes the language.

mod draw;
mod expr;
mod fill;
mod grammar;
mod graph;
mod instance;
mod mismatch;
mod parse;
mod read;
mod shape;
mod shrink;
mod state;
#[cfg(test)]
mod tests;
mod validator;
mod walk;

use std::path::Path;
use std::sync::Arc;

use self::grammar::Grammar;
pub use self::instance::Instance;
pub use self::shape::Shape;
use crate::base::diagnostic::Result;
use crate::base::rng::Rng;

/// Raised whenever the same spec, wish and seed may draw other bytes.
pub const GENERATOR_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// As the spec has it; empty if there is none.
    pub condition: String,
}

/// Where no length varies, a size is how far values may lie from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Smallest,
    Largest,
    /// Size variables as near to this as their ranges allow.
    About(u64),
}

/// What to draw. The spec's rules win wherever the two disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawRequest {
    pub subtask: Option<usize>,
    pub size: Size,
    pub shape: Shape,
    /// Keeps values that are not sizes within this of zero, or of their nearest bound.
    pub max_value: Option<u64>,
}

/// What became of one input that the shrinker offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CandidateResult {
    Fails,
    Passes,
    /// Time is up: keep the best so far.
    Stop,
}

#[derive(Clone, Debug)]
pub struct Spec(Arc<Grammar>);

impl Spec {
    /// `origin` names the text in errors.
    pub fn parse(text: &str, origin: &str) -> Result<Self> {
        parse::parse(text, origin).map(|grammar| Self(Arc::new(grammar)))
    }

    pub fn load(path: &Path) -> Result<Self> {
        // UTF-16 takes two bytes a letter.
        Self::parse(
            &crate::base::text::read(path, 2 * parse::MAX_BYTES as u64)?,
            &path.display().to_string(),
        )
    }

    pub fn subtasks(&self) -> &[Subtask] {
        &self.0.subtasks
    }

    /// Validates strictly. The error has the line, the column and the rule; the caller names the file.
    pub fn read(&self, input: &[u8]) -> Result<Instance> {
        read::read(&self.0, input)
    }

    /// The indices of the subtasks whose conditions `instance` meets.
    pub fn subtasks_of(&self, instance: &Instance) -> Vec<usize> {
        (0..self.0.subtasks.len())
            .filter(|subtask| instance.missed >> subtask & 1 == 0)
            .collect()
    }

    /// The shapes that differ for this spec, [`Shape::RANDOM`] first.
    pub fn shapes(&self) -> Vec<Shape> {
        shape::suited(&self.0)
    }

    pub fn draw(&self, wish: &DrawRequest, rng: &mut Rng) -> Result<Instance> {
        draw::draw(&self.0, wish, rng)
    }

    /// A valid input strictly between two of the same lengths: first over positions, then over values.
    /// `None` once they are the smallest valid step apart, or if they can't be joined.
    pub fn halfway(
        &self,
        a: &Instance,
        b: &Instance,
        subtask: Option<usize>,
        rng: &mut Rng,
    ) -> Option<Instance> {
        walk::halfway(a, b, subtask, rng)
    }

    /// An input with the lengths and branches of `like` and other contents: a partner for `halfway`.
    pub fn redraw_contents(
        &self,
        like: &Instance,
        shape: Shape,
        subtask: Option<usize>,
        rng: &mut Rng,
    ) -> Result<Instance> {
        let mut fuel = draw::fuel_for(like.values());
        let mut attempt = |shape| {
            let wish = DrawRequest {
                subtask,
                size: Size::Largest,
                shape,
                max_value: None,
            };
            let plan = fill::Plan {
                subtask,
                draft: Some(&like.columns),
                wish: Some(&wish),
                ..Default::default()
            };
            fill::fill(&self.0, plan, rng, &mut fuel)
        };
        let redrawn = attempt(shape)
            .or_else(|_| attempt(shape))
            .or_else(|_| attempt(Shape::Random));
        redrawn.map_err(|stuck| draw::refusal(&self.0, subtask, stuck))
    }

    /// A valid input that differs a little from `instance`.
    pub fn neighbour(
        &self,
        instance: &Instance,
        subtask: Option<usize>,
        rng: &mut Rng,
    ) -> Option<Instance> {
        walk::neighbour(instance, subtask, rng)
    }

    /// The simplest input found that still fails `test`. No input is offered twice.
    pub fn shrink(
        &self,
        start: Instance,
        test: &mut dyn FnMut(&Instance) -> CandidateResult,
    ) -> Instance {
        shrink::shrink(start, test)
    }

    /// A stand-alone input validator in C++ that accepts (exit 42) just what `read` does.
    pub fn validator_source(&self) -> String {
        validator::source(&self.0)
    }

    pub fn validator_file_name(&self) -> &'static str {
        "validate.cpp"
    }
}
