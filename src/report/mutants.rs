//! Renders `mutants`.
