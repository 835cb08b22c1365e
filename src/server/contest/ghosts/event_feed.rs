//! Reads a saved event feed of the ICPC Contest API, from its version 2020-03 on.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::Value;

use super::past_contest::{PastContest, PastTeam, PastTry};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::server::contest::clock::{self, MINUTE};

const COLLECTIONS: [&str; 7] = [
    "judgement-types",
    "problems",
    "groups",
    "organizations",
    "teams",
    "submissions",
    "judgements",
];

#[derive(Deserialize)]
struct Event {
    #[serde(rename = "type")]
    kind: String,
    id: Option<String>,
    /// Only in the versions before 2022.
    op: Option<String>,
    data: Value,
}

/// Each object as the feed leaves it.
#[derive(Default)]
struct Objects {
    contest: Value,
    /// By type and id, each with the line that it was last given on.
    collections: HashMap<String, BTreeMap<String, (usize, Value)>>,
}

impl Objects {
    fn update(&mut self, line: usize, event: Event) {
        if event.kind.starts_with("contest") {
            self.contest = event.data;
            return;
        }
        if !COLLECTIONS.contains(&event.kind.as_str()) {
            return;
        }
        let collection = self.collections.entry(event.kind).or_default();
        let entry = |object: Value| (text_of(&object["id"]), (line, object));
        match event.data {
            Value::Array(all) => *collection = all.into_iter().map(entry).collect(),
            Value::Null => _ = collection.remove(&event.id.unwrap_or_default()),
            gone if event.op.as_deref() == Some("delete") => {
                _ = collection.remove(&text_of(&gone["id"]))
            }
            object => collection.extend([entry(object)]),
        }
    }

    /// In the order that they were last given in.
    fn all(&self, kind: &str) -> Vec<&(usize, Value)> {
        let mut all: Vec<_> = self
            .collections
            .get(kind)
            .into_iter()
            .flat_map(BTreeMap::values)
            .collect();
        all.sort_by_key(|(line, _)| line);
        all
    }

    fn find(&self, kind: &str, id: &Value) -> Option<&Value> {
        Some(&self.collections.get(kind)?.get(id.as_str()?)?.1)
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

/// Reads `1:05:09.250`.
fn relative_time(value: &Value) -> Option<i64> {
    let text = value.as_str()?;
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let (whole, milliseconds) = text.split_once('.').unwrap_or((text, "0"));
    Some(sign * (clock::parse_length(whole)? + i64::from(milliseconds.parse::<u16>().ok()?)))
}

pub fn is_one(source: &str) -> bool {
    let first = source.trim_start().lines().next().unwrap_or_default();
    serde_json::from_str::<Event>(first).is_ok()
}

pub fn read(source: &str) -> Result<PastContest> {
    let mut objects = Objects::default();
    for (line, text) in (1..)
        .zip(source.lines())
        .filter(|(_, text)| !text.trim().is_empty())
    {
        let event = serde_json::from_str(text).map_err(|error| {
            let fault = Diagnostic::input(format!("line {line} is not an event"));
            fault.cause(error).fix("download the whole feed again")
        })?;
        objects.update(line, event);
    }
    let contest = &objects.contest;
    if contest["scoreboard_type"] == "score" {
        let error = Diagnostic::input("this contest was ranked by points");
        return Err(error.cause("ghosts come only from contests under ICPC rules"));
    }
    let Some(duration_ms) = relative_time(&contest["duration"]) else {
        let error = Diagnostic::input("no event gives the contest's duration");
        return Err(error.fix("download the whole feed again"));
    };
    // Before 2026 it was a number of minutes.
    let minutes = contest["penalty_time"]
        .as_i64()
        .map(|it| it.saturating_mul(MINUTE));
    let problems = objects.all("problems");
    let mut tries = read_tries(&objects, &problems, duration_ms)?;
    let teams = objects.all("teams").into_iter().filter_map(|(_, team)| {
        let tries = tries.remove(&text_of(&team["id"])).unwrap_or_default();
        read_team(&objects, team, tries)
    });
    Ok(PastContest {
        duration_ms,
        penalty_ms: minutes
            .or(relative_time(&contest["penalty_time"]))
            .unwrap_or(20 * MINUTE),
        labels: problems
            .iter()
            .map(|(_, it)| text_of(&it["label"]))
            .collect(),
        teams: teams.collect(),
        has_guessed_times: false,
    })
}

/// `None` for one that the scoreboard hid, such as the jury's.
fn read_team(objects: &Objects, team: &Value, tries: Vec<PastTry>) -> Option<PastTeam> {
    let group = objects.find("groups", &team["group_ids"][0]);
    if team["hidden"] == true || group.is_some_and(|group| group["hidden"] == true) {
        return None;
    }
    let organization = objects.find("organizations", &team["organization_id"]);
    Some(PastTeam {
        name: team["display_name"]
            .as_str()
            .map_or_else(|| text_of(&team["name"]), String::from),
        affiliation: organization.map(|it| text_of(&it["name"])),
        category: group.map(|it| text_of(&it["name"])),
        tries,
    })
}

/// By the team's id.
fn read_tries(
    objects: &Objects,
    problems: &[&(usize, Value)],
    duration_ms: i64,
) -> Result<HashMap<String, Vec<PastTry>>> {
    let mut verdicts = HashMap::new();
    for (_, judgement) in objects.all("judgements") {
        let verdict = objects.find("judgement-types", &judgement["judgement_type_id"]);
        if let Some(verdict) = verdict.filter(|_| judgement["current"] != false) {
            verdicts.insert(text_of(&judgement["submission_id"]), verdict);
        }
    }
    let mut tries: HashMap<_, Vec<_>> = HashMap::new();
    for (line, submission) in objects.all("submissions") {
        let id = text_of(&submission["id"]);
        let problem = problems
            .iter()
            .position(|(_, it)| it["id"] == submission["problem_id"]);
        let (Some(problem), Some(contest_ms)) =
            (problem, relative_time(&submission["contest_time"]))
        else {
            let error = Diagnostic::input(format!("the submission on line {line} can't be used"));
            return Err(error.cause("its problem is unknown, or it has no contest time"));
        };
        if !(0..duration_ms).contains(&contest_ms) {
            continue;
        }
        let Some(verdict) = verdicts.get(&id) else {
            let error = Diagnostic::input(format!("the submission on line {line} has no verdict"));
            return Err(error.fix("download the feed after the freeze has lifted, or as a judge"));
        };
        let accepted = verdict["solved"] == true;
        if accepted || verdict["penalty"] == true {
            let own = tries.entry(text_of(&submission["team_id"])).or_default();
            own.push(PastTry {
                problem,
                contest_ms,
                accepted,
            });
        }
    }
    Ok(tries)
}
