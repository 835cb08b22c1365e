//! The `toolchain` module.
