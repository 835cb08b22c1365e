//! Describes a fork server, and decides when forking a program is worth trying.

use std::path::PathBuf;
use std::time::Duration;

use crate::base::model::Usage;

/// A forked run is given up after this long. What forking saves is small beside it.
pub(super) const LONGEST_FORKED_RUN: Duration = Duration::from_millis(500);

/// Makes a program's command start an interpreter that stops short of the program, and forks for each run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForkServer {
    /// Holds the server's code, and must be readable.
    pub folder: PathBuf,
    /// Added to the command's.
    pub env: Vec<(String, String)>,
    /// How many of the command's arguments are the same in every run.
    pub fixed_args: usize,
}

/// A run in doubt is wasted, so each one puts the next fork off for longer.
#[derive(Default)]
pub struct ForkPacing {
    doubts: u32,
    /// How many short runs to see before forking again.
    pause: u32,
}

impl ForkPacing {
    pub fn allows(&self) -> bool {
        self.pause == 0
    }

    pub fn note_doubt(&mut self) {
        self.doubts += 1;
        self.pause = 3u32.saturating_pow(self.doubts);
    }

    pub fn note_run(&mut self, usage: Usage) {
        if usage.cpu < LONGEST_FORKED_RUN && usage.wall < 2 * LONGEST_FORKED_RUN {
            self.pause = self.pause.saturating_sub(1);
        }
    }
}
