//! Draws inputs of a wanted size from a spec, and says what size each came out.
//!
//! The size is the input's greatest length. An input with no lengths, such as
//! one number to factor, grows by its values instead.

use crate::diagnostic::{Diagnostic, Result};
use crate::rng::Rng;
use crate::spec::{Shape, Size, Spec, Wish};

pub struct Input {
    pub size: u64,
    pub bytes: Vec<u8>,
}

pub struct Inputs<'a> {
    spec: &'a Spec,
    seed: u64,
    by_value: bool,
}

impl<'a> Inputs<'a> {
    pub fn new(spec: &'a Spec, seed: u64) -> Result<Self> {
        let size = |size| {
            let wish = Wish { subtask: None, size, shape: Shape::RANDOM, max_value: None };
            spec.draw(&wish, &mut Rng::new(seed, "complexity")).map(|instance| instance.size())
        };
        Ok(Self { spec, seed, by_value: size(Size::Smallest)? == size(Size::Largest)? })
    }

    pub fn grows_by_value(&self) -> bool {
        self.by_value
    }

    pub fn shapes(&self) -> Vec<Shape> {
        self.spec.shapes()
    }

    pub fn shape_named(&self, name: &str) -> Result<Shape> {
        self.shapes().into_iter().find(|shape| shape.name() == name).ok_or_else(|| {
            let names: Vec<_> = self.shapes().into_iter().map(Shape::name).collect();
            Diagnostic::input(format!("these inputs have no shape `{name}`"))
                .fix(format!("use one of {}", names.join(", ")))
        })
    }

    /// An input as near to `size` as the spec allows; with `None`, the largest.
    pub fn draw(&self, size: Option<u64>, shape: Shape) -> Result<Input> {
        let wish = match size {
            Some(size) if !self.by_value => {
                Wish { subtask: None, size: Size::About(size), shape, max_value: None }
            }
            _ => Wish { subtask: None, size: Size::Largest, shape, max_value: size },
        };
        let instance = self.spec.draw(&wish, &mut Rng::new(self.seed, "complexity"))?;
        let bytes = instance.to_bytes();
        let size = if self.by_value { greatest_value(&bytes) } else { instance.size() };
        Ok(Input { size: size.max(1), bytes })
    }
}

fn greatest_value(input: &[u8]) -> u64 {
    let text = String::from_utf8_lossy(input);
    let whole_part = |word: &str| word.trim_start_matches('-').split('.').next()?.parse().ok();
    text.split_ascii_whitespace().filter_map(whole_part).max().unwrap_or(0)
}
