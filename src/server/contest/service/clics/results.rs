//! The scoreboard and the awards. The jury's are not frozen.

use serde_json::{Value, json};

use super::values::{id_of_name, relative_time, time};
use super::view::View;
use crate::server::contest::clock::MINUTE;
use crate::server::contest::scoreboard::board::Scoreboard;
use crate::server::contest::scoreboard::{self, Row};
use crate::server::contest::{RequestError, RequestResult};

impl View<'_> {
    fn standings(&self) -> RequestResult<Scoreboard> {
        let mut board = self
            .service
            .scoreboard(self.service.access.is_organiser())?;
        // Somebody may have joined since the teams were read.
        board.rows.retain(|row| self.teams.contains_key(&row.user));
        Ok(board)
    }

    pub fn scoreboard(&self, group_id: Option<&str>) -> RequestResult<Value> {
        let mut board = self.standings()?;
        if let Some(id) = group_id {
            let mut categories = self.names_of(|team| team.category.as_deref()).into_iter();
            let category = categories.find(|name| id_of_name(name) == id);
            let missing = || RequestError::NotFound("There is no such group.".into());
            board.rows = scoreboard::of_category(&board.rows, category.ok_or_else(missing)?);
        }
        let now = self.service.access.now;
        Ok(json!({
            "time": time(now),
            "contest_time": self.contest_time(now),
            "state": self.state()?,
            "rows": Vec::from_iter(board.rows.iter().map(|row| self.row(&board, row))),
        }))
    }

    fn row(&self, board: &Scoreboard, row: &Row) -> Value {
        // ICPC rules know only whole minutes.
        let unit = if self.is_scored() { 1 } else { MINUTE };
        let last_rise = |problem: Option<usize>| {
            let rise = row
                .history
                .iter()
                .rfind(|it| problem.is_none_or(|own| it.problem == own));
            rise.map(|it| relative_time(it.contest_ms / unit * unit))
        };
        let cells = row.cells.iter().zip(&board.problems).enumerate();
        let problems = cells.map(|(index, (cell, column))| {
            let mut object = json!({
                "problem_id": column.label,
                "num_judged": cell.tries,
                "num_pending": cell.pending,
            });
            if self.is_scored() {
                object["score"] = cell.score.into();
            } else {
                object["solved"] = cell.solved.into();
            }
            if let Some(at) = last_rise(Some(index)) {
                object["time"] = at.into();
            }
            object
        });
        let score = if self.is_scored() {
            json!({ "score": row.score, "time": last_rise(None) })
        } else {
            json!({
                "num_solved": row.score as u32,
                "total_time": relative_time(row.penalty * MINUTE),
                "time": last_rise(None),
            })
        };
        json!({
            "rank": row.rank,
            "team_id": row.user.to_string(),
            "score": score,
            "problems": Vec::from_iter(problems),
        })
    }

    pub(super) fn awards(&self) -> RequestResult<Vec<Value>> {
        let board = self.standings()?;
        let leads = |row: &Row| row.rank == 1 && row.score > 0.0;
        let mut awards = vec![award("winner", "Winner", &board.rows, leads)];
        for name in self.names_of(|team| team.category.as_deref()) {
            let id = format!("group-winner-{}", id_of_name(name));
            let rows = scoreboard::of_category(&board.rows, name);
            awards.push(award(&id, &format!("Winner of {name}"), &rows, leads));
        }
        for (index, column) in board
            .problems
            .iter()
            .enumerate()
            .filter(|_| !self.is_scored())
        {
            let id = format!("first-to-solve-{}", column.label);
            let citation = format!("First to solve problem {}", column.label);
            awards.push(award(&id, &citation, &board.rows, |row| {
                row.cells[index].first
            }));
        }
        Ok(awards)
    }
}

fn award(id: &str, citation: &str, rows: &[Row], wins: impl Fn(&Row) -> bool) -> Value {
    let teams = rows
        .iter()
        .filter(|row| wins(row))
        .map(|row| row.user.to_string());
    json!({ "id": id, "citation": citation, "team_ids": Vec::from_iter(teams) })
}
