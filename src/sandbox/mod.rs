//! Runs one command under limits.

pub fn become_helper_if_asked() {}
