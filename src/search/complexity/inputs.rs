//! Draws inputs of a wanted size from a spec, and says what size each came out.
//!
//! The size is the input's greatest length. An input with no lengths, such as
//! one number to factor, grows by its values instead.

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::rng::Rng;
use crate::spec::{DrawRequest, Shape, Size, Spec};

const RANDOM_STREAM: &str = "complexity";

pub struct Input {
    pub size: u64,
    pub bytes: Vec<u8>,
}

pub struct Inputs<'a> {
    spec: &'a Spec,
    seed: u64,
}

impl<'a> Inputs<'a> {
    pub fn new(spec: &'a Spec, seed: u64) -> Self {
        Self { spec, seed }
    }

    pub fn shapes(&self) -> Vec<Shape> {
        self.spec.shapes()
    }

    pub fn shape_named(&self, name: &str) -> Result<Shape> {
        self.shapes()
            .into_iter()
            .find(|shape| shape.name() == name)
            .ok_or_else(|| {
                let names: Vec<_> = self.shapes().into_iter().map(Shape::name).collect();
                Diagnostic::input(format!("these inputs have no shape `{name}`"))
                    .fix(format!("use one of {}", names.join(", ")))
            })
    }

    /// An input as near to `size` as the spec allows; with `None`, the largest.
    pub fn draw(&self, size: Option<u64>, shape: Shape) -> Result<Input> {
        let size = size.map_or(Size::Largest, Size::About);
        let wish = DrawRequest {
            subtask: None,
            size,
            shape,
            max_value: None,
        };
        let instance = self
            .spec
            .draw(&wish, &mut Rng::new(self.seed, RANDOM_STREAM))?;
        Ok(Input {
            size: instance.size().max(1),
            bytes: instance.to_bytes(),
        })
    }
}
