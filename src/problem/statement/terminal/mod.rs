//! Renders a document for a terminal, as wrapped text with Unicode formulas.

mod formula;
mod layout;
mod writer;

pub use self::writer::render;
