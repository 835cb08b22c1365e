//! The objects that describe the contest: itself, its state, its problems and its teams.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::values::{CONTEST_ID, id_of_name, language_id, relative_time, seconds, time};
use super::view::View;
use crate::base::model::{MIB, Verdict};
use crate::judge;
use crate::server::contest::RequestResult;
use crate::server::contest::clock::MINUTE;
use crate::server::contest::schedule::{Schedule, ScheduleChanges};
use crate::server::contest::store::User;

impl View<'_> {
    /// The organiser's changes, and the contest time of the freeze even once it has lifted.
    fn changes_and_freeze(&self) -> RequestResult<(ScheduleChanges, Option<i64>)> {
        let contest = self.service.contest;
        let changes = contest.store.schedule_changes()?;
        let unthawed = ScheduleChanges {
            thawed: false,
            ..changes
        };
        Ok((changes, Schedule::new(&contest.rules, &unthawed).freeze_at))
    }

    pub fn contest(&self) -> RequestResult<Value> {
        let (rules, schedule) = (self.service.access.rules, self.service.access.schedule);
        let (_, freeze_at) = self.changes_and_freeze()?;
        let mut contest = json!({
            "id": CONTEST_ID,
            "name": rules.name,
            "start_time": schedule.start.map(time),
            "duration": relative_time(schedule.length),
            "scoreboard_freeze_duration": freeze_at.map(|at| relative_time(schedule.length - at)),
            "scoreboard_type": if self.is_scored() { "score" } else { "pass-fail" },
        });
        if !self.is_scored() {
            contest["penalty_time"] = relative_time(rules.penalty_minutes * MINUTE).into();
        }
        Ok(contest)
    }

    pub fn state(&self) -> RequestResult<Value> {
        let access = &self.service.access;
        let (changes, freeze_at) = self.changes_and_freeze()?;
        let passed =
            |offset: i64| Some(access.schedule.start? + offset).filter(|&at| at <= access.now);
        let frozen = freeze_at.and_then(passed);
        let ended = passed(access.schedule.length).filter(|_| !access.schedule.interrupted);
        let thawed = changes.thawed_at.or(ended).filter(|_| changes.thawed);
        let finalized = changes.finalised.filter(|_| ended.is_some());
        let is_settled = finalized.is_some() && (frozen.is_none() || thawed.is_some());
        Ok(json!({
            "started": passed(0).map(time),
            "frozen": frozen.map(time),
            "ended": ended.map(time),
            "thawed": thawed.map(time),
            "finalized": finalized.map(time),
            "end_of_updates": finalized.max(thawed).filter(|_| is_settled).map(|last| time(last + 1)),
        }))
    }

    pub(super) fn judgement_types(&self) -> Vec<Value> {
        let object = |verdict: Verdict| {
            let is_free = matches!(
                verdict,
                Verdict::Accepted | Verdict::CompileError | Verdict::JudgeError
            );
            json!({
                "id": verdict,
                "name": verdict.words(),
                "penalty": !is_free && !self.is_scored(),
                "solved": verdict.is_accepted(),
            })
        };
        Verdict::ALL.map(object).into()
    }

    /// Those on offer, and any other that a submission has.
    pub(super) fn languages(&self) -> Vec<Value> {
        let used = self
            .visible_submissions()
            .map(|it| (&it.language, (&it.language, &[][..])));
        let offered = self.service.contest.languages();
        let offered = offered.map(|it| (&it.id, (&it.name, &it.extensions[..])));
        let all: BTreeMap<_, _> = used.chain(offered).collect();
        let objects = all.into_iter().map(|(id, (name, extensions))| {
            json!({
                "id": language_id(id),
                "name": name,
                "entry_point_required": false,
                "extensions": extensions,
            })
        });
        objects.collect()
    }

    /// Somebody with no account learns only what the scoreboard shows: the labels.
    pub(super) fn problems(&self) -> Vec<Value> {
        let (contest, access) = (self.service.contest, &self.service.access);
        let listings = contest
            .rules
            .problems
            .iter()
            .filter(|_| access.sees_columns());
        let objects = listings.enumerate().filter_map(|(index, listing)| {
            let (problem, label) = (contest.prepared.if_ready(index)?, &listing.label);
            let mut object = json!({
                "id": label,
                "label": label,
                "name": label,
                "ordinal": index + 1,
                "test_data_count": problem.tests.len(),
            });
            if self.is_scored() {
                let most = judge::max_score(&problem);
                object["max_score"] = if most.is_finite() { most } else { f64::MAX }.into();
            }
            if access.problems().is_ok() {
                object["name"] = problem.name.as_str().into();
                object["time_limit"] = seconds(problem.limits.cpu_ms as f64).into();
                object["memory_limit"] = (problem.limits.memory_bytes / MIB).into();
                object["output_limit"] = problem.limits.output_bytes.div_ceil(MIB).into();
                object["code_limit"] = contest.rules.limits.source_kib.into();
            }
            Some(object)
        });
        objects.collect()
    }

    /// The teams' categories, or their affiliations.
    pub(super) fn names_of(&self, field: fn(&User) -> Option<&str>) -> BTreeSet<&str> {
        self.teams.values().filter_map(field).collect()
    }

    pub(super) fn named_objects(&self, field: fn(&User) -> Option<&str>) -> Vec<Value> {
        let names = self.names_of(field).into_iter();
        names
            .map(|name| json!({ "id": id_of_name(name), "name": name }))
            .collect()
    }

    pub(super) fn teams(&self) -> Vec<Value> {
        let objects = self.teams.values().map(|team| {
            json!({
                "id": team.id.to_string(),
                "label": team.id.to_string(),
                "name": team.name,
                "organization_id": team.affiliation.as_deref().map(id_of_name),
                "group_ids": Vec::from_iter(team.category.as_deref().map(id_of_name)),
            })
        });
        objects.collect()
    }
}
