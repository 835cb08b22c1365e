//! Renders `judgement`.
