//! Generator 2: searches inside the reference, and spends a budget of tests where they tell most.
//!
//! Marks folders and contests store only a seed and this version. So its choices, with those of
//! `search::guided` and the probes under it, must stay as they are. Lockfiles say how to make each
//! input again, and need none of the search.

mod boundary;
mod choose;
mod large;
mod levels;
mod pool;
mod reference;
mod remake;
mod selection;

pub use self::choose::choose;
pub use self::remake::{locked_choices, make};
