//! Renders marks.
