//! What a caller asks to have drawn.

use super::shape::Shape;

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

impl DrawRequest {
    /// Random values of any magnitude, in no particular subtask.
    pub fn random(size: Size) -> Self {
        Self {
            subtask: None,
            size,
            shape: Shape::Random,
            max_value: None,
        }
    }
}
