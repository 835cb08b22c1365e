//! The scoreboard as a crowd watches it: computed once for all, and sent a page at a time.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Service;
use crate::grade::fold_name;
use crate::server::contest::scoreboard::board::Scoreboard;
use crate::server::contest::scoreboard::{self, Row};
use crate::server::contest::scoreboard_cache::{ScoreboardView, SharedScoreboard};
use crate::server::contest::{RequestError, RequestResult};

const PAGE_ROWS: usize = 50;
const LEADERS: usize = 8;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct ScoreboardQuery {
    #[serde(default)]
    pub unfrozen: bool,
    /// From 1.
    pub page: Option<usize>,
    /// Only the rows with this in their name.
    #[serde(default)]
    pub find: String,
    /// Only the rows of this category, ranked among themselves.
    pub category: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct ScoreboardPart {
    #[serde(flatten)]
    pub board: Scoreboard,
    pub total_rows: usize,
    pub page: usize,
    pub pages: usize,
    pub categories: BTreeSet<String>,
    /// Whether any cell, on any page, waits for a result.
    #[serde(skip)]
    pub has_pending: bool,
    /// The viewer's, on whichever page it is.
    #[serde(skip)]
    pub own_row: Option<Row>,
    #[serde(skip)]
    pub leaders: Vec<Row>,
}

impl Service<'_> {
    /// The board, and whether it has caught up with the database.
    pub(super) fn shared_scoreboard(
        &self,
        unfrozen: bool,
    ) -> RequestResult<(Arc<SharedScoreboard>, bool)> {
        let store = &self.contest.store;
        // A verdict can be read a moment before its write is counted.
        let changes = *store.writes().borrow() + store.revision(None)?;
        let filter = self
            .access
            .scoreboard_filter(unfrozen, Default::default())?;
        let view = ScoreboardView {
            horizon: filter.horizon,
            freeze_at: filter.freeze_at,
            frozen: self.access.frozen() && !unfrozen,
            has_columns: self.access.sees_columns(),
        };
        self.contest.scoreboards.get_or(view, changes, || {
            let mut heading = self.scoreboard(unfrozen)?;
            Ok(SharedScoreboard {
                version: version(&heading),
                categories: heading
                    .rows
                    .iter()
                    .filter_map(|row| row.category.clone())
                    .collect(),
                has_pending: heading
                    .rows
                    .iter()
                    .flat_map(|row| &row.cells)
                    .any(|cell| cell.pending > 0),
                rows: std::mem::take(&mut heading.rows),
                heading,
            })
        })
    }

    /// Changes when the board does, and only then.
    pub fn scoreboard_version(&self, unfrozen: bool) -> RequestResult<u64> {
        Ok(self.shared_scoreboard(unfrozen)?.0.version)
    }

    /// Every row, unless the query names a page.
    pub fn scoreboard_rows(&self, query: &ScoreboardQuery) -> RequestResult<ScoreboardPart> {
        self.scoreboard_part(query, query.page.map_or(usize::MAX, |_| PAGE_ROWS))
    }

    /// If the query names no page: the one that a reveal has reached, or else the first.
    pub fn scoreboard_page(&self, query: &ScoreboardQuery) -> RequestResult<ScoreboardPart> {
        self.scoreboard_part(query, PAGE_ROWS)
    }

    fn scoreboard_part(
        &self,
        query: &ScoreboardQuery,
        page_rows: usize,
    ) -> RequestResult<ScoreboardPart> {
        let (shared, _) = self.shared_scoreboard(query.unfrozen)?;
        let ranked = match &query.category {
            None => Cow::Borrowed(&shared.rows),
            Some(name) if shared.categories.contains(name) => {
                Cow::Owned(scoreboard::of_category(&shared.rows, name))
            }
            Some(_) => return Err(RequestError::NotFound("There is no such category.".into())),
        };
        let wanted = fold_name(&query.find);
        let is_found = |row: &&Row| wanted.is_empty() || fold_name(&row.name).contains(&wanted);
        let found: Vec<&Row> = ranked.iter().filter(is_found).collect();
        let page_of_reveal = || {
            let user = shared.heading.last_revealed?.user;
            Some(found.iter().position(|row| row.user == user)? / page_rows + 1)
        };
        let pages = found.len().div_ceil(page_rows).max(1);
        let page = query.page.or_else(page_of_reveal).unwrap_or(1);
        let page = page.clamp(1, pages);
        let rows = found.chunks(page_rows).nth(page - 1).unwrap_or_default();
        let viewer = self.access.user.as_ref().map(|user| user.id);
        let own_row = ranked.iter().find(|row| Some(row.user) == viewer);
        Ok(ScoreboardPart {
            board: Scoreboard {
                rows: rows.iter().map(|&row| row.clone()).collect(),
                elapsed_ms: self.scoreboard_time(),
                ..shared.heading.clone()
            },
            total_rows: found.len(),
            page,
            pages,
            categories: shared.categories.clone(),
            has_pending: shared.has_pending,
            own_row: own_row.cloned(),
            leaders: ranked.iter().take(LEADERS).cloned().collect(),
        })
    }
}

/// Covers only what is shown, so that it tells nothing of a frozen result.
fn version(board: &Scoreboard) -> u64 {
    let mut hasher = DefaultHasher::new();
    let revealed = board.last_revealed.map(|it| (it.user, it.column));
    (board.frozen, board.problems.len(), revealed).hash(&mut hasher);
    for row in &board.rows {
        (row.user, &row.name, row.rank, row.penalty).hash(&mut hasher);
        (&row.affiliation, &row.category).hash(&mut hasher);
        let cells = row.cells.iter().enumerate();
        for (column, cell) in cells.filter(|(_, cell)| cell.tries + cell.pending > 0) {
            (column, cell.tries, cell.pending, cell.minute).hash(&mut hasher);
            (cell.frozen, cell.solved, cell.first, cell.score.to_bits()).hash(&mut hasher);
        }
    }
    hasher.finish()
}
