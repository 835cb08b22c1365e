//! Keeps the latest scoreboards, so that all who have the same view share one computation.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::RequestResult;
use super::scoreboard::Row;
use super::scoreboard::board::Scoreboard;
use crate::base::threads::lock;

/// Everyone's view and the unfrozen one, with room for a few personal clocks.
const VIEWS: usize = 4;
/// A board of fewer rows is cheap, and so is never behind the database.
const LARGE_ROWS: usize = 300;
const LARGE_BOARD_LAG: Duration = Duration::from_millis(500);

/// All that a board depends on, besides the database.
#[derive(PartialEq, Eq)]
pub struct ScoreboardView {
    pub horizon: Option<i64>,
    pub freeze_at: Option<i64>,
    pub frozen: bool,
    pub has_columns: bool,
}

pub struct SharedScoreboard {
    /// The board without its rows.
    pub heading: Scoreboard,
    pub rows: Vec<Row>,
    pub version: u64,
    pub categories: BTreeSet<String>,
    pub has_pending: bool,
}

#[derive(Default)]
pub struct ScoreboardCache {
    /// The last used is last. Held while a board is computed, so that a crowd computes it once.
    entries: Mutex<Vec<Entry>>,
}

struct Entry {
    view: ScoreboardView,
    board: Arc<SharedScoreboard>,
    changes: u64,
    made: Instant,
}

impl ScoreboardCache {
    /// The board of a database that has had so many `changes`, and whether it reflects them all.
    pub fn get_or(
        &self,
        view: ScoreboardView,
        changes: u64,
        compute: impl FnOnce() -> RequestResult<SharedScoreboard>,
    ) -> RequestResult<(Arc<SharedScoreboard>, bool)> {
        let mut entries = lock(&self.entries);
        let known = entries.iter().position(|entry| entry.view == view);
        let is_usable = |entry: &Entry| {
            let is_large = entry.board.rows.len() >= LARGE_ROWS;
            entry.changes >= changes || (is_large && entry.made.elapsed() < LARGE_BOARD_LAG)
        };
        let entry = match known.map(|index| entries.remove(index)).filter(is_usable) {
            Some(entry) => entry,
            None => Entry {
                view,
                board: Arc::new(compute()?),
                changes,
                made: Instant::now(),
            },
        };
        let found = (entry.board.clone(), entry.changes >= changes);
        entries.push(entry);
        if entries.len() > VIEWS {
            entries.remove(0);
        }
        Ok(found)
    }
}
