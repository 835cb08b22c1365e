//! The `stress` module.
