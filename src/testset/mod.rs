//! The `testset` module.
