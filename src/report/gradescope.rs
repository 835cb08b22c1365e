//! Renders `gradescope`.
