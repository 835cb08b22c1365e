//! One description of a problem's input that validates, generates and shrinks.

use std::path::Path;

use crate::diagnostic::{Diagnostic, Result};
use crate::rng::Rng;

/// Raised whenever the same spec, wish and seed may draw other bytes.
pub const GENERATOR_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape(&'static str);

impl Shape {
    pub const RANDOM: Self = Self("random");

    pub fn name(self) -> &'static str {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Smallest,
    Largest,
    /// Size variables as near to this as their ranges allow.
    About(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wish {
    pub subtask: Option<usize>,
    pub size: Size,
    pub shape: Shape,
    /// Keeps values that are not sizes within this of zero, or of their nearest bound.
    pub max_value: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trial {
    Fails,
    Passes,
    Stop,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance(Vec<u8>);

impl Instance {
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.clone()
    }

    pub fn size(&self) -> u64 {
        self.0.len() as u64
    }
}

#[derive(Clone, Debug)]
pub struct Spec {
    subtasks: Vec<Subtask>,
}

impl Spec {
    pub fn parse(_text: &str, _origin: &str) -> Result<Self> {
        Ok(Self { subtasks: Vec::new() })
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&crate::text::read(path, 1 << 16)?, &path.display().to_string())
    }

    pub fn subtasks(&self) -> &[Subtask] {
        &self.subtasks
    }

    pub fn read(&self, input: &[u8]) -> Result<Instance> {
        Ok(Instance(input.to_vec()))
    }

    pub fn subtasks_of(&self, _instance: &Instance) -> Vec<usize> {
        Vec::new()
    }

    pub fn shapes(&self) -> Vec<Shape> {
        vec![Shape::RANDOM]
    }

    pub fn draw(&self, _wish: &Wish, _rng: &mut Rng) -> Result<Instance> {
        Err(Diagnostic::judge("drawing is not built yet"))
    }

    pub fn halfway(&self, _a: &Instance, _b: &Instance, _subtask: Option<usize>, _rng: &mut Rng) -> Option<Instance> {
        None
    }

    pub fn reshape(&self, like: &Instance, _shape: Shape, _subtask: Option<usize>, _rng: &mut Rng) -> Result<Instance> {
        Ok(like.clone())
    }

    pub fn nudge(&self, _instance: &Instance, _subtask: Option<usize>, _rng: &mut Rng) -> Option<Instance> {
        None
    }

    pub fn shrink(&self, start: Instance, _test: &mut dyn FnMut(&Instance) -> Trial) -> Instance {
        start
    }

    pub fn validator_source(&self) -> String {
        String::new()
    }

    pub fn validator_file_name(&self) -> &'static str {
        "validate.cpp"
    }
}
