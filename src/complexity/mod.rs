//! The `complexity` module.
