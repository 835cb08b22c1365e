//! The scoreboard as one viewer may see it, its reveal, and the results as CSV.

use std::collections::HashMap;

use super::Service;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::text;
use crate::base::threads::lock;
use crate::grade::csv_table::CsvWriter;
use crate::server::contest::schedule::Phase;
use crate::server::contest::scoreboard::board::{CellPosition, Column, Scoreboard};
use crate::server::contest::scoreboard::{
    self, Attempt, Row, ScoreboardFilter, ScoreboardFormat, SubmissionOutcome,
};
use crate::server::contest::{RequestError, RequestResult, Scoring};

impl Service<'_> {
    pub fn scoreboard(&self, unfrozen: bool) -> RequestResult<Scoreboard> {
        let revealed = self.contest.store.revealed()?.into_iter();
        let revealed: Vec<_> = revealed
            .filter_map(|(user, key)| Some((user, self.contest.index_of_key(&key)?)))
            .collect();
        let filter = self
            .access
            .scoreboard_filter(unfrozen, revealed.iter().copied().collect())?;
        let mut rows = self.rows(&filter, &HashMap::new())?;
        let listings = if self.access.sees_columns() {
            &self.contest.rules.problems[..]
        } else {
            &[]
        };
        for row in &mut rows {
            row.cells.truncate(listings.len());
        }
        let column = |(index, label): (usize, &String)| Column {
            label: label.clone(),
            solved_by: rows.iter().filter(|row| row.cells[index].solved).count(),
        };
        let frozen = self.access.frozen() && !unfrozen;
        Ok(Scoreboard {
            scoring: self.contest.rules.scoring,
            frozen,
            elapsed_ms: self.scoreboard_time(),
            problems: listings
                .iter()
                .map(|listing| &listing.label)
                .enumerate()
                .map(column)
                .collect(),
            last_revealed: revealed
                .last()
                .filter(|_| frozen)
                .map(|&(user, column)| CellPosition { user, column }),
            rows,
        })
    }

    pub(super) fn scoreboard_time(&self) -> i64 {
        let elapsed = self.access.elapsed().unwrap_or(0);
        elapsed.min(self.access.schedule.length)
    }

    /// The standings through `filter`, as if the submissions in `instead` had those outcomes.
    pub(super) fn rows(
        &self,
        filter: &ScoreboardFilter,
        instead: &HashMap<i64, &SubmissionOutcome>,
    ) -> Result<Vec<Row>> {
        let rules = &self.contest.rules;
        let log = self.contest.store.log()?;
        let users = self.contest.store.users()?;
        let attempts = log.values().filter_map(|it| {
            let outcome = instead.get(&it.id).copied().or(it.outcome.as_ref());
            Some(Attempt {
                user: it.user,
                problem: self.contest.index_of_key(&it.problem)?,
                at: it.contest_ms?,
                outcome,
            })
        });
        let people = users.iter().filter_map(|it| it.entrant());
        let people = people.chain(rules.ghosts.entrants());
        let attempts = attempts.chain(rules.ghosts.attempts());
        let format = ScoreboardFormat {
            scoring: rules.scoring,
            penalty_minutes: rules.penalty_minutes,
            problems: rules.problems.len(),
        };
        Ok(scoreboard::standings(
            format,
            people,
            &attempts.collect::<Vec<_>>(),
            filter,
        ))
    }

    /// Opens the next frozen cell, or `all`. With the last one the freeze is over.
    pub fn reveal(&self, all: bool) -> RequestResult<()> {
        self.access.organiser()?;
        let contest = self.contest;
        let _guard = lock(&contest.write_lock);
        if self.access.phase() != Phase::Ended || !self.access.frozen() {
            return Err(RequestError::Conflict(
                "Only a frozen contest that has ended can be revealed.".into(),
            ));
        }
        self.refuse_early_reveal()?;
        let next = || {
            self.scoreboard(false)
                .map(|board| scoreboard::next_to_reveal(&board.rows))
        };
        if !all && let Some((user, index)) = next()? {
            contest
                .store
                .reveal(user, &contest.rules.problems[index].key)?;
        }
        if all || next()?.is_none() {
            let mut changes = contest.store.schedule_changes()?;
            changes.thaw(self.access.now);
            contest.store.set_schedule_changes(&changes)?;
        }
        Ok(())
    }

    /// The unfrozen standings, for a spreadsheet.
    pub fn results_csv(&self) -> RequestResult<Vec<u8>> {
        let board = self.scoreboard(true)?;
        let mut bytes = Vec::new();
        let written = CsvWriter::for_spreadsheet(&mut bytes).and_then(|mut table| {
            table.row(csv_header(&board))?;
            for row in &board.rows {
                table.row(csv_record(row, &board))?;
            }
            table.finish()
        });
        written.or_judge("write", "results.csv")?;
        Ok(bytes)
    }
}

fn csv_header(board: &Scoreboard) -> Vec<String> {
    let mut header = vec!["rank".into(), "name".into()];
    match board.scoring {
        Scoring::Icpc => header.extend(["solved".into(), "penalty".into()]),
        Scoring::Ioi => header.push("score".into()),
    }
    for Column { label, .. } in &board.problems {
        header.push(match board.scoring {
            Scoring::Icpc => format!("{label} minute"),
            Scoring::Ioi => format!("{label} score"),
        });
        header.push(format!("{label} tries"));
    }
    header.push("pending".into());
    if has_teams(board) {
        header.extend(["affiliation".into(), "category".into()]);
    }
    header
}

fn has_teams(board: &Scoreboard) -> bool {
    board
        .rows
        .iter()
        .any(|row| row.affiliation.is_some() || row.category.is_some())
}

fn csv_record(row: &Row, board: &Scoreboard) -> Vec<String> {
    let scoring = board.scoring;
    let mut record = vec![
        row.rank.to_string(),
        row.name.clone(),
        text::number(row.score, 2),
    ];
    if scoring == Scoring::Icpc {
        record.push(row.penalty.to_string());
    }
    for cell in &row.cells {
        record.push(match scoring {
            Scoring::Icpc => cell.minute.map(|it| it.to_string()).unwrap_or_default(),
            Scoring::Ioi => text::number(cell.score, 2),
        });
        record.push(cell.tries.to_string());
    }
    let pending: u32 = row.cells.iter().map(|cell| cell.pending).sum();
    record.push(pending.to_string());
    if has_teams(board) {
        let cells = [&row.affiliation, &row.category];
        record.extend(cells.map(|it| it.clone().unwrap_or_default()));
    }
    record
}
