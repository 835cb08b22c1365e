//! Reads a Standard Ranklist, the `.srk.json` in which final standings are collected.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::past_contest::{PastContest, PastTeam, PastTry};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::server::contest::clock::MINUTE;

/// The results that cost nothing, unless the file lists its own.
const FREE_RESULTS: [&str; 4] = ["?", "NOUT", "CE", "UKE"];
const MAX_TRIES_AT_ONE_PROBLEM: u16 = 1000;

#[derive(Deserialize)]
struct Ranklist {
    contest: Contest,
    problems: Vec<Problem>,
    rows: Vec<Row>,
    sorter: Option<Sorter>,
}

#[derive(Deserialize)]
struct Contest {
    duration: Time,
}

#[derive(Deserialize)]
struct Problem {
    alias: Option<String>,
}

#[derive(Deserialize)]
struct Sorter {
    algorithm: String,
    #[serde(default)]
    config: Config,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Config {
    penalty: Option<Time>,
    no_penalty_results: Option<Vec<Option<String>>>,
}

#[derive(Deserialize)]
struct Row {
    user: User,
    statuses: Vec<Status>,
}

#[derive(Deserialize)]
struct User {
    name: Text,
    organization: Option<Text>,
    official: Option<bool>,
}

/// One team at one problem.
#[derive(Deserialize)]
struct Status {
    result: Option<String>,
    time: Option<Time>,
    tries: Option<u16>,
    solutions: Option<Vec<Solution>>,
}

#[derive(Deserialize)]
struct Solution {
    result: Option<String>,
    time: Time,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Plain(String),
    ByLanguage(BTreeMap<String, String>),
}

impl Text {
    fn into_string(self) -> String {
        match self {
            Self::Plain(text) => text,
            Self::ByLanguage(mut texts) => texts.remove("fallback").unwrap_or_default(),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
struct Time(f64, Unit);

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Unit {
    Ms,
    S,
    Min,
    H,
    D,
}

impl Time {
    fn ms(self) -> i64 {
        let unit = match self.1 {
            Unit::Ms => 1,
            Unit::S => 1000,
            Unit::Min => MINUTE,
            Unit::H => 60 * MINUTE,
            Unit::D => 24 * 60 * MINUTE,
        };
        (self.0 * unit as f64).round() as i64
    }
}

pub fn read(source: &str) -> Result<PastContest> {
    let list: Ranklist = serde_json::from_str(source).map_err(|error| {
        Diagnostic::input("these are not standings that cairn can read")
            .cause(error)
            .fix("give a Standard Ranklist (.srk.json), or a Contest API event feed (.ndjson)")
    })?;
    let config = match list.sorter {
        Some(sorter) if sorter.algorithm != "ICPC" => {
            let error = Diagnostic::input("this contest was ranked by points");
            return Err(error.cause("ghosts come only from contests under ICPC rules"));
        }
        sorter => sorter.map(|it| it.config).unwrap_or_default(),
    };
    let free: Vec<String> = match config.no_penalty_results {
        Some(results) => results.into_iter().flatten().collect(),
        None => FREE_RESULTS.map(String::from).into(),
    };
    let labels = list.problems.into_iter().zip('A'..);
    let mut past = PastContest {
        duration_ms: list.contest.duration.ms(),
        penalty_ms: config.penalty.map_or(20 * MINUTE, Time::ms),
        labels: labels
            .map(|(it, letter)| it.alias.unwrap_or(letter.into()))
            .collect(),
        ..PastContest::default()
    };
    for (index, Row { user, statuses }) in list.rows.into_iter().enumerate() {
        let has_too_many = |it: &Status| it.tries > Some(MAX_TRIES_AT_ONE_PROBLEM);
        if statuses.len() > past.labels.len() || statuses.iter().any(has_too_many) {
            return Err(Diagnostic::input(format!("row {} can't be used", index + 1)).cause(format!(
                "it has more results than there are problems, or over {MAX_TRIES_AT_ONE_PROBLEM} tries at one"
            )));
        }
        let mut tries = Vec::new();
        for (problem, status) in statuses.iter().enumerate() {
            let timed = match status.solutions.as_deref() {
                Some(solutions @ [_, ..]) => listed_tries(solutions, &free, &mut past),
                _ => guessed_tries(status, &mut past),
            };
            tries.extend(timed.into_iter().map(|(contest_ms, accepted)| PastTry {
                problem,
                contest_ms,
                accepted,
            }));
        }
        past.teams.push(PastTeam {
            name: user.name.into_string(),
            affiliation: user
                .organization
                .map(Text::into_string)
                .filter(|it| !it.is_empty()),
            category: (user.official == Some(false)).then(|| "Unofficial".into()),
            tries,
        });
    }
    Ok(past)
}

/// `FB` is the first solve of a problem.
fn is_accepted(result: Option<&str>) -> bool {
    matches!(result, Some("AC" | "FB"))
}

/// The time of each, and whether it was accepted.
fn listed_tries(
    solutions: &[Solution],
    free: &[String],
    past: &mut PastContest,
) -> Vec<(i64, bool)> {
    let tries = solutions.iter().filter_map(|it| {
        let result = it.result.as_ref()?;
        let accepted = is_accepted(Some(result));
        (accepted || !free.contains(result)).then(|| (it.time.ms(), accepted))
    });
    let mut tries: Vec<_> = tries.collect();
    // Some files give a rejection whose time is not known one before the start.
    let solve = tries.iter().find(|(_, accepted)| *accepted);
    let likely = solve.map_or(past.duration_ms.saturating_sub(1), |&(time, _)| time);
    for (time, _) in tries
        .iter_mut()
        .filter(|(time, accepted)| *time < 0 && !accepted)
    {
        *time = likely;
        past.has_guessed_times = true;
    }
    tries
}

/// From a cell that gives only the number of tries, and the time of the solve.
fn guessed_tries(status: &Status, past: &mut PastContest) -> Vec<(i64, bool)> {
    let accepted = is_accepted(status.result.as_deref());
    let rejections = status.tries.unwrap_or(0).saturating_sub(accepted.into());
    past.has_guessed_times |= rejections > 0;
    let time = status
        .time
        .map(Time::ms)
        .filter(|&time| accepted || time > 0);
    let time = time.unwrap_or(past.duration_ms.saturating_sub(1));
    let mut tries = vec![(time, false); rejections.into()];
    tries.extend(accepted.then_some((time, true)));
    tries
}
