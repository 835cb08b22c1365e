//! Renders `stress`.
