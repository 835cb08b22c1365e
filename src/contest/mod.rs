//! The `contest` module.
