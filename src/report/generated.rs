//! Renders what `gen` made.
