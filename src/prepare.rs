//! Makes a problem ready to judge.
