//! The `mutate` module.
