//! The rows of the standings with their heading, as one viewer gets them.

use serde::Serialize;

use super::{Row, Scoring};

#[derive(Clone, Debug, Serialize)]
pub struct Scoreboard {
    pub scoring: Scoring,
    pub frozen: bool,
    /// The contest time that the board has reached.
    pub elapsed_ms: i64,
    pub problems: Vec<Column>,
    pub rows: Vec<Row>,
    /// During a reveal, the cell opened last.
    pub last_revealed: Option<CellPosition>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct CellPosition {
    pub user: i64,
    pub column: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Column {
    pub label: String,
    pub solved_by: usize,
}
