//! A parsed spec, and all that can be done with one.

use std::path::Path;
use std::sync::Arc;

use super::change::{self, Change};
use super::filter::Filter;
use super::grammar::{Grammar, Subtask};
use super::instance::Instance;
use super::measures::{self, Measure};
use super::request::{DrawRequest, Size};
use super::shape::{self, Shape};
use super::shrink::{self, CandidateResult};
use super::{draw, enumerate, fill, neighbours, parse, read, validator};
use crate::base::diagnostic::Result;
use crate::base::rng::Rng;
use crate::base::text;

#[derive(Clone, Debug)]
pub struct Spec(pub(super) Arc<Grammar>, Filter);

impl Spec {
    /// `origin` names the text in errors.
    pub fn parse(text: &str, origin: &str) -> Result<Self> {
        parse::parse(text, origin).map(|grammar| Self(Arc::new(grammar), Filter::default()))
    }

    pub fn load(path: &Path) -> Result<Self> {
        // UTF-16 takes two bytes a letter.
        Self::parse(
            &text::read(path, 2 * parse::MAX_BYTES as u64)?,
            &path.display().to_string(),
        )
    }

    /// The exit code by which the reference says that an input is invalid, if the spec states one.
    pub fn refusal_code(&self) -> Option<u8> {
        self.0.refusal_code
    }

    /// This spec, making no input for which `refusal` gives a reason. Reading is not affected.
    pub fn refusing(
        self,
        refusal: impl Fn(&[u8]) -> Result<Option<String>> + Send + Sync + 'static,
    ) -> Self {
        Self(self.0, Filter(Some(Arc::new(refusal))))
    }

    /// Whether a program has to be asked about each input that is made.
    pub fn is_filtered(&self) -> bool {
        self.1.0.is_some()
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

    /// The shapes that differ for this spec, [`Shape::Random`] first.
    pub fn shapes(&self) -> Vec<Shape> {
        shape::suited(&self.0)
    }

    pub fn draw(&self, request: &DrawRequest, rng: &mut Rng) -> Result<Instance> {
        self.1.draw(&self.0, request, rng)
    }

    /// What [`draw`](Self::draw) gives, if its first try succeeds at little cost.
    pub fn draw_cheaply(&self, request: &DrawRequest, rng: &mut Rng) -> Option<Instance> {
        draw::draw_cheaply(&self.0, request, rng).filter(|made| self.1.allows(made))
    }

    /// Every valid input, if there are at most `limit` and they are easy to list.
    /// With a `reach`, only those whose values and lengths are within it of the smallest.
    pub fn enumerate(&self, reach: Option<u64>, limit: usize) -> Option<Vec<Instance>> {
        let mut all = enumerate::enumerate(&self.0, reach, limit)?;
        all.retain(|made| self.1.allows(made));
        Some(all)
    }

    /// A valid input that is `instance` with `change` made to it, if that suits it.
    pub fn change(&self, instance: &Instance, change: &Change, rng: &mut Rng) -> Option<Instance> {
        change::apply(instance, change, rng).filter(|made| self.1.allows(made))
    }

    pub fn measures(&self, instance: &Instance) -> Vec<Measure> {
        measures::measures(instance)
    }

    /// Whether inputs differ in length. If not, a size is a magnitude.
    pub fn has_lengths(&self) -> bool {
        self.0.vars.iter().any(|var| var.sets_length())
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
        neighbours::halfway(a, b, subtask, rng).filter(|made| self.1.allows(made))
    }

    /// An input with the lengths and branches of `like` and other contents: a partner for `halfway`.
    pub fn redraw_contents(
        &self,
        like: &Instance,
        shape: Shape,
        subtask: Option<usize>,
        rng: &mut Rng,
    ) -> Result<Instance> {
        let mut steps_left = draw::step_budget(like.values());
        let mut attempt = |shape| {
            let request = DrawRequest {
                subtask,
                size: Size::Largest,
                shape,
                max_value: None,
            };
            let plan = fill::Plan {
                subtask,
                draft: Some(&like.columns),
                request: Some(&request),
                ..Default::default()
            };
            fill::fill(&self.0, plan, rng, &mut steps_left)
        };
        let redrawn = attempt(shape)
            .or_else(|_| attempt(shape))
            .or_else(|_| attempt(Shape::Random));
        self.1
            .check(redrawn.map_err(|error| draw::draw_error(&self.0, subtask, error))?)
    }

    /// A valid input that differs a little from `instance`.
    pub fn neighbour(
        &self,
        instance: &Instance,
        subtask: Option<usize>,
        rng: &mut Rng,
    ) -> Option<Instance> {
        neighbours::neighbour(instance, subtask, rng).filter(|made| self.1.allows(made))
    }

    /// The simplest input found that still fails `test`. No input is offered twice.
    pub fn shrink(
        &self,
        start: Instance,
        test: &mut dyn FnMut(&Instance) -> CandidateResult,
    ) -> Instance {
        shrink::shrink(start, &mut |candidate| match self.1.allows(candidate) {
            true => test(candidate),
            false => CandidateResult::Passes,
        })
    }

    /// A stand-alone input validator in C++ that accepts (exit 42) just what `read` does.
    pub fn validator_source(&self) -> String {
        validator::source(&self.0)
    }

    pub fn validator_file_name(&self) -> &'static str {
        "validate.cpp"
    }
}
