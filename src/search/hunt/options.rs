//! What a caller may ask of a hunt.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct HuntOptions<'a> {
    pub seed: u64,
    /// For searching. Compiling and shrinking come on top.
    pub time: Duration,
    /// No input is larger, for the sake of a slow reference.
    pub max_size: u64,
    /// Whether to look for undefined behaviour too, if no failure is found.
    pub sanitize: bool,
    /// Called between rounds. It may wait, to leave the cores to more urgent work.
    pub give_way: &'a (dyn Fn() + Sync),
}

impl HuntOptions<'_> {
    pub fn new(seed: u64, time: Duration) -> Self {
        Self {
            seed,
            time,
            max_size: u64::MAX,
            sanitize: false,
            give_way: &|| {},
        }
    }
}
