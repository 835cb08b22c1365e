//! Renders `verify`.
