//! The `practice` module.
