//! The `judge` module.
