//! Renders `statement`.
