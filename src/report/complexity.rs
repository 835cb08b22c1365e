//! Renders `complexity`.
