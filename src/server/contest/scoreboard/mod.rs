//! Turns a log of submissions into standings, by ICPC or IOI rules.
//!
//! A frozen result is dropped before any rule looks at it, so no count, time
//! or mark on a frozen board can depend on one.

pub mod board;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::clock::MINUTE;
use crate::base::model::{Judgement, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Icpc,
    Ioi,
}

/// The part of a judgement that standings are made from.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SubmissionOutcome {
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: f64,
    /// Each subtask's score. Empty unless they add up to `score`.
    pub subtasks: Vec<SubtaskScore>,
    /// That of the problem's tests. Subtasks of two versions never add up.
    pub version: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SubtaskScore {
    pub name: String,
    pub score: f64,
}

impl SubmissionOutcome {
    pub fn of(judgement: &Judgement) -> Self {
        let subtasks = judgement.subtasks.iter().map(|group| SubtaskScore {
            name: group.name.clone(),
            score: group.score,
        });
        let add_up =
            (subtasks.clone().map(|it| it.score).sum::<f64>() - judgement.score).abs() < 1e-4;
        let finite = |score: f64| if score.is_finite() { score } else { 0.0 };
        Self {
            verdict: judgement.verdict,
            score: finite(judgement.score),
            max_score: finite(judgement.max_score),
            subtasks: subtasks.filter(|_| add_up).collect(),
            version: 1,
        }
    }

    pub const fn without_score(verdict: Verdict) -> Self {
        Self {
            verdict,
            score: 0.0,
            max_score: 0.0,
            subtasks: Vec::new(),
            version: 1,
        }
    }

    /// Whether the two differ at most in their version.
    pub fn is_same_result(&self, other: &Self) -> bool {
        (self.verdict, self.score, self.max_score, &self.subtasks)
            == (other.verdict, other.score, other.max_score, &other.subtasks)
    }
}

/// Somebody with a row on the scoreboard.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entrant<'a> {
    /// Below zero for a ghost.
    pub id: i64,
    pub name: &'a str,
    pub affiliation: Option<&'a str>,
    pub category: Option<&'a str>,
}

#[derive(Clone, Copy, Debug)]
pub struct Attempt<'a> {
    pub user: i64,
    pub problem: usize,
    /// Contest time.
    pub at: i64,
    pub outcome: Option<&'a SubmissionOutcome>,
}

/// How much of the log a viewer may see. The default is all of it.
#[derive(Clone, Debug, Default)]
pub struct ScoreboardFilter {
    /// Later attempts have not happened yet, on the viewer's own clock.
    pub horizon: Option<i64>,
    pub freeze_at: Option<i64>,
    /// Cells, as user and problem, that the freeze no longer covers.
    pub revealed: HashSet<(i64, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub struct ScoreboardFormat {
    pub scoring: Scoring,
    pub penalty_minutes: i64,
    pub problems: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Cell {
    /// Judged tries, the solving one included and compile errors not.
    pub tries: u32,
    /// Tries whose result is not known, or not shown.
    pub pending: u32,
    /// Whether the freeze hides some of them.
    pub frozen: bool,
    pub solved: bool,
    /// The minute of the solve, under ICPC rules.
    pub minute: Option<i64>,
    pub first: bool,
    pub score: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Row {
    pub rank: usize,
    pub user: i64,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub affiliation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ghost: bool,
    /// Problems solved, or points.
    pub score: f64,
    pub penalty: i64,
    pub cells: Vec<Cell>,
    pub history: Vec<ScoreChange>,
}

/// A moment at which a row's score went up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ScoreChange {
    pub contest_ms: i64,
    pub score: f64,
    #[serde(skip)]
    pub problem: usize,
}

/// `attempts` are in the order that they were made. Those of unlisted people are left out.
pub fn standings<'a>(
    format: ScoreboardFormat,
    people: impl IntoIterator<Item = Entrant<'a>>,
    attempts: &[Attempt<'a>],
    filter: &ScoreboardFilter,
) -> Vec<Row> {
    let cells = vec![Cell::default(); format.problems];
    let row = |it: Entrant| Row {
        user: it.id,
        name: it.name.into(),
        affiliation: it.affiliation.map(String::from),
        category: it.category.map(String::from),
        ghost: it.id < 0,
        cells: cells.clone(),
        ..Row::default()
    };
    let mut rows: Vec<Row> = people.into_iter().map(row).collect();
    let row_of: HashMap<i64, usize> = rows
        .iter()
        .enumerate()
        .map(|(index, row)| (row.user, index))
        .collect();
    let mut attempts: Vec<_> = attempts
        .iter()
        .filter(|it| filter.horizon.is_none_or(|end| it.at <= end))
        .collect();
    attempts.sort_by_key(|attempt| attempt.at);

    // The first solve is not awarded while an earlier try may yet turn out to be it.
    let mut first_is_open = vec![true; format.problems];
    let mut best_subtasks: HashMap<(i64, usize, u32), BTreeMap<&str, f64>> = HashMap::new();
    for &Attempt {
        user,
        problem,
        at,
        outcome,
    } in attempts
    {
        let Some(row) = row_of.get(&user).map(|&index| &mut rows[index]) else {
            continue;
        };
        let cell = &mut row.cells[problem];
        if cell.solved && format.scoring == Scoring::Icpc {
            continue;
        }
        let frozen = filter.freeze_at.is_some_and(|from| at >= from)
            && !filter.revealed.contains(&(user, problem));
        let Some(outcome) =
            outcome.filter(|outcome| !frozen && outcome.verdict != Verdict::JudgeError)
        else {
            cell.pending += 1;
            cell.frozen |= frozen;
            first_is_open[problem] = false;
            continue;
        };
        if outcome.verdict == Verdict::CompileError {
            continue;
        }
        cell.tries += 1;
        match format.scoring {
            Scoring::Icpc if outcome.verdict.is_accepted() => {
                cell.solved = true;
                cell.minute = Some(at / MINUTE);
                cell.score = 1.0;
                cell.first = first_is_open[problem];
                first_is_open[problem] = false;
                row.penalty += at / MINUTE + format.penalty_minutes * i64::from(cell.tries - 1);
            }
            Scoring::Icpc => {}
            Scoring::Ioi => add_points(
                cell,
                best_subtasks
                    .entry((user, problem, outcome.version))
                    .or_default(),
                outcome,
            ),
        }
        let score = hundredths(row.cells.iter().map(|cell| cell.score).sum());
        if score > row.score {
            row.score = score;
            row.history.push(ScoreChange {
                contest_ms: at,
                score,
                problem,
            });
        }
    }
    rank(&mut rows);
    rows
}

fn add_points<'a>(
    cell: &mut Cell,
    best: &mut BTreeMap<&'a str, f64>,
    outcome: &'a SubmissionOutcome,
) {
    for SubtaskScore { name, score } in &outcome.subtasks {
        let best_score = best.entry(name).or_insert(*score);
        *best_score = best_score.max(*score);
    }
    cell.score = cell
        .score
        .max(hundredths(outcome.score.max(best.values().sum())));
    cell.solved |= match hundredths(outcome.max_score) {
        0.0 => outcome.verdict.is_accepted(),
        full => cell.score >= full,
    };
}

fn hundredths(score: f64) -> f64 {
    // Adding zero turns the -0 of an empty sum into 0.
    (score * 100.0).round() / 100.0 + 0.0
}

/// The rows of one category, ranked among themselves.
pub fn of_category(rows: &[Row], category: &str) -> Vec<Row> {
    let is_member = |row: &&Row| row.category.as_deref() == Some(category);
    let mut rows: Vec<Row> = rows.iter().filter(is_member).cloned().collect();
    rank(&mut rows);
    rows
}

fn rank(rows: &mut [Row]) {
    let sort_key = |row: &Row| {
        let last_solve = row.cells.iter().filter_map(|cell| cell.minute).max();
        (
            Reverse((row.score * 100.0).round() as i64),
            row.penalty,
            last_solve,
        )
    };
    rows.sort_by_cached_key(|row| (sort_key(row), row.name.to_lowercase()));
    for index in 0..rows.len() {
        let is_tied = index > 0 && sort_key(&rows[index - 1]) == sort_key(&rows[index]);
        rows[index].rank = if is_tied {
            rows[index - 1].rank
        } else {
            index + 1
        };
    }
}

/// The cell that a reveal opens next: the leftmost frozen one of the lowest row that has any.
pub fn next_to_reveal(rows: &[Row]) -> Option<(i64, usize)> {
    rows.iter()
        .rev()
        .find_map(|row| Some((row.user, row.cells.iter().position(|cell| cell.frozen)?)))
}
