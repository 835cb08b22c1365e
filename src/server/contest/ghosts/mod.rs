//! The teams of a past contest, who take their places on the scoreboard as their tries come due.
//!
//! They are read from their file at each start, and nothing of them is stored.

mod event_feed;
mod past_contest;
mod ranklist;

use std::path::Path;

use self::past_contest::{PastContest, PastTeam};
use super::account_limits::MAX_ACCOUNTS;
use super::clock::{self, MINUTE, YEAR};
use super::scoreboard::{Attempt, Entrant, SubmissionOutcome};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::{MIB, Verdict};
use crate::base::text;

const MAX_FILE_BYTES: u64 = 256 * MIB;
const MAX_NAME: usize = 120;
const MAX_TRIES: usize = 500_000;

static ACCEPTED: SubmissionOutcome = SubmissionOutcome::without_score(Verdict::Accepted);
static REJECTED: SubmissionOutcome = SubmissionOutcome::without_score(Verdict::WrongAnswer);

/// The contest that the ghosts join.
pub struct Host<'a> {
    pub labels: Vec<&'a str>,
    pub duration_ms: i64,
    pub penalty_ms: i64,
}

/// Their tries refer to the host's problems.
#[derive(Clone, Debug, Default)]
pub struct Ghosts(Vec<PastTeam>);

impl Ghosts {
    pub fn load(path: &Path, host: &Host, warnings: &mut Vec<String>) -> Result<Self> {
        let source = text::read(path, MAX_FILE_BYTES)?;
        let past = if event_feed::is_one(&source) {
            event_feed::read(&source)
        } else {
            ranklist::read(&source)
        };
        let past = past.map_err(|error| error.in_file(path))?;
        let column_of = |label: &String| {
            host.labels
                .iter()
                .position(|it| it.eq_ignore_ascii_case(label))
        };
        let columns: Vec<_> = past.labels.iter().map(column_of).collect();
        check(&past, &columns).map_err(|error| error.in_file(path))?;
        let notes = differences(&past, host, &columns);
        warnings.extend(
            notes
                .iter()
                .map(|note| format!("`{}` {note}", path.display())),
        );

        let is_cut_short = host.duration_ms < past.duration_ms;
        let mut teams = past.teams;
        for team in &mut teams {
            for text in [&mut team.name]
                .into_iter()
                .chain(&mut team.affiliation)
                .chain(&mut team.category)
            {
                *text = text::shorten(&text::escape_line(text.trim().as_bytes()), MAX_NAME);
            }
            team.tries.retain_mut(|it| {
                let Some(column) = columns[it.problem] else {
                    return false;
                };
                it.problem = column;
                !is_cut_short || it.contest_ms < host.duration_ms
            });
        }
        Ok(Self(teams))
    }

    /// Their ids count down from -1, clear of any account's.
    fn with_ids(&self) -> impl Iterator<Item = (i64, &PastTeam)> {
        (1..).map(|number: i64| -number).zip(&self.0)
    }

    pub fn entrants(&self) -> impl Iterator<Item = Entrant<'_>> {
        self.with_ids().map(|(id, team)| Entrant {
            id,
            name: &team.name,
            affiliation: team.affiliation.as_deref(),
            category: team.category.as_deref(),
        })
    }

    pub fn attempts(&self) -> impl Iterator<Item = Attempt<'_>> {
        self.with_ids().flat_map(|(user, team)| {
            team.tries.iter().map(move |it| Attempt {
                user,
                problem: it.problem,
                at: it.contest_ms,
                outcome: Some(if it.accepted { &ACCEPTED } else { &REJECTED }),
            })
        })
    }
}

fn check(past: &PastContest, columns: &[Option<usize>]) -> Result<()> {
    let tries = || past.teams.iter().flat_map(|team| &team.tries);
    if !(1..=MAX_ACCOUNTS).contains(&past.teams.len()) || tries().count() > MAX_TRIES {
        let error = Diagnostic::input(format!(
            "it has {} teams and {} tries",
            past.teams.len(),
            tries().count()
        ));
        return Err(error.cause(format!(
            "ghosts are from 1 to {MAX_ACCOUNTS} teams, with up to {MAX_TRIES} tries"
        )));
    }
    for team in &past.teams {
        if let Some(odd) = team
            .tries
            .iter()
            .find(|it| !(0..=YEAR).contains(&it.contest_ms))
        {
            let name = text::escape_line(team.name.as_bytes());
            let error = Diagnostic::input(format!(
                "a try of `{name}` has the time {} ms",
                odd.contest_ms
            ));
            let error = error.cause("times count from the contest's start, up to a year");
            return Err(error.fix("correct that try, or remove it"));
        }
    }
    if columns.iter().all(Option::is_none) {
        let error = Diagnostic::input("none of its problems is in this contest");
        let labels = text::escape_line(past.labels.join(", ").as_bytes());
        return Err(error.fix(format!("give each problem its `label` there: {labels}")));
    }
    Ok(())
}

/// What makes the ghosts' standings differ from the published ones.
fn differences(past: &PastContest, host: &Host, columns: &[Option<usize>]) -> Vec<String> {
    let mut notes = Vec::new();
    let left_out = past
        .labels
        .iter()
        .zip(columns)
        .filter(|(_, column)| column.is_none());
    let left_out: Vec<_> = left_out
        .map(|(label, _)| text::escape_line(label.as_bytes()))
        .collect();
    if !left_out.is_empty() {
        notes.push(format!(
            "has problems that this contest lacks, which don't count: {}",
            left_out.join(", ")
        ));
    }
    let untried = host
        .labels
        .iter()
        .enumerate()
        .filter(|(index, _)| !columns.contains(&Some(*index)));
    let untried: Vec<_> = untried.map(|(_, label)| *label).collect();
    if !untried.is_empty() {
        notes.push(format!(
            "lacks these problems, so no ghost tries them: {}",
            untried.join(", ")
        ));
    }
    if past.duration_ms != host.duration_ms {
        notes.push(format!(
            "lasted {}, which is not this contest's `duration`",
            clock::stopwatch(past.duration_ms)
        ));
    }
    if past.penalty_ms != host.penalty_ms {
        notes.push(format!(
            "had a penalty of {} minutes, but this contest's is used",
            past.penalty_ms / MINUTE
        ));
    }
    if past.has_guessed_times {
        notes.push(
            "lacks the times of some rejected tries, so they show with the solve or at the end"
                .into(),
        );
    }
    notes
}
