//! Judging submissions again, and seeing what would change before anything does.
//!
//! A package that has changed on disk becomes a draft version, which only the rejudge uses.
//! New tests widen the rejudge to every submission of that problem, later ones included.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ListedSubmission, Service};
use crate::base::model::Verdict;
use crate::base::threads::lock;
use crate::server::contest::pending_jobs::PendingJob;
use crate::server::contest::prepared_problems::Version;
use crate::server::contest::scoreboard::{Row, ScoreboardFilter, SubmissionOutcome};
use crate::server::contest::store::{Rejudge, Rejudged, StoredReport, Submission};
use crate::server::contest::{RequestError, RequestResult};

/// Which judged submissions to rejudge. The conditions all apply; with none, it is every one.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RejudgeScope {
    pub problem: Option<String>,
    pub verdict: Option<Verdict>,
    pub submission: Option<i64>,
    /// Only those whose problem has other tests now than it was judged on.
    #[serde(default)]
    pub changed: bool,
}

impl RejudgeScope {
    fn picks(&self, submission: &Submission, outcome: &SubmissionOutcome) -> bool {
        self.verdict.is_none_or(|it| it == outcome.verdict)
            && self.submission.is_none_or(|it| it == submission.id)
    }

    fn describe(&self, label: Option<&str>) -> String {
        let words = [
            self.changed.then(|| "what changed on disk".to_owned()),
            label.map(|label| format!("problem {label}")),
            self.verdict.map(|verdict| format!("verdict {verdict}")),
            self.submission.map(|id| format!("submission {id}")),
        ];
        let words: Vec<_> = words.into_iter().flatten().collect();
        if words.is_empty() {
            return "everything".into();
        }
        words.join(", ")
    }
}

#[derive(Debug, Serialize)]
pub struct NewVersion {
    pub problem: String,
    pub version: u32,
    /// False if only its statement or editorial differs.
    pub new_tests: bool,
}

#[derive(Debug, Serialize)]
pub struct RejudgePreview {
    #[serde(flatten)]
    pub rejudge: Rejudge,
    pub total: usize,
    pub done: usize,
    /// Whether it can be applied. Submissions that came after it began don't hold that up.
    pub ready: bool,
    /// Those that Apply would put live. Empty once the rejudge is closed.
    pub versions: Vec<NewVersion>,
    pub changes: Vec<ResultChange>,
    /// Submissions that met a judge error this time, and so keep their result.
    pub errors: Vec<ResultChange>,
    /// On the unfrozen scoreboard. Empty once the rejudge is closed.
    pub moves: Vec<RankChange>,
}

#[derive(Debug, Serialize)]
pub struct ResultChange {
    pub submission: ListedSubmission,
    pub old: SubmissionOutcome,
    pub new: SubmissionOutcome,
    /// The test that decided the new verdict, or the judge error's cause.
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct RankChange {
    pub name: String,
    pub old: Standing,
    pub new: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub rank: usize,
    pub score: f64,
    pub penalty: i64,
}

impl Service<'_> {
    /// Reads the problems concerned afresh, and queues their submissions.
    pub fn start_rejudge(&self, scope: &RejudgeScope) -> RequestResult<i64> {
        self.access.jury()?;
        let _guard = lock(&self.contest.prepared.copying);
        let started = self.draft_and_queue(scope);
        if started.is_err() {
            self.contest.remove_unused_copies();
        }
        started
    }

    fn draft_and_queue(&self, scope: &RejudgeScope) -> RequestResult<i64> {
        let contest = self.contest;
        self.refuse_if_finalised()?;
        if let Some(open) = contest.store.open_rejudge()? {
            let words = format!("Apply or discard rejudge {open} first.");
            return Err(RequestError::Conflict(words));
        }
        let label = scope.problem.as_deref();
        let problem = label.map(|label| self.find_problem(label)).transpose()?;
        let problems = self.problems_concerned(scope, problem)?;
        let mut drafts = BTreeMap::new();
        for &index in &problems {
            drafts.extend(contest.read_draft(index)?.map(|draft| (index, draft)));
        }
        // Chosen only now, since preparing takes time and verdicts keep coming.
        let _guard = lock(&contest.write_lock);
        self.refuse_if_finalised()?;
        let ids = self.choose_for_rejudge(scope, &problems, &drafts)?;
        if ids.is_empty() && drafts.is_empty() {
            return Err(RequestError::Conflict(if scope.changed {
                "No problem has changed on disk.".into()
            } else {
                "No judged submission fits that choice.".into()
            }));
        }
        let words = scope.describe(problem.map(|index| &*contest.rules.problems[index].label));
        let records: Vec<_> = drafts.values().map(|draft| &draft.record).collect();
        let rejudge = contest
            .store
            .add_rejudge(&words, self.access.now, &ids, &records)?;
        for (index, draft) in drafts {
            contest.prepared.set_draft(index, draft);
        }
        for id in ids {
            contest.pending.push(PendingJob::rejudge(rejudge, id));
        }
        Ok(rejudge)
    }

    fn problems_concerned(
        &self,
        scope: &RejudgeScope,
        problem: Option<usize>,
    ) -> RequestResult<BTreeSet<usize>> {
        if let Some(index) = problem {
            return Ok([index].into());
        }
        if scope.verdict.is_none() && scope.submission.is_none() {
            return Ok((0..self.contest.rules.problems.len()).collect());
        }
        let log = self.contest.store.log()?;
        let picked = log.values().filter(|it| {
            it.outcome
                .as_ref()
                .is_some_and(|outcome| scope.picks(it, outcome))
        });
        Ok(picked
            .filter_map(|it| self.contest.index_of_key(&it.problem))
            .collect())
    }

    fn choose_for_rejudge(
        &self,
        scope: &RejudgeScope,
        problems: &BTreeSet<usize>,
        drafts: &BTreeMap<usize, Arc<Version>>,
    ) -> RequestResult<Vec<i64>> {
        let mut chosen = Vec::new();
        for submission in self.contest.store.log()?.values() {
            let index = self.contest.index_of_key(&submission.problem);
            let index = index.filter(|index| problems.contains(index));
            let (Some(index), Some(outcome)) = (index, &submission.outcome) else {
                continue;
            };
            let live = self.contest.prepared.live(index).record.tests_version;
            let next = drafts
                .get(&index)
                .map_or(live, |it| it.record.tests_version);
            let is_wanted = !scope.changed || outcome.version != live;
            if next != live || (is_wanted && scope.picks(submission, outcome)) {
                chosen.push(submission.id);
            }
        }
        Ok(chosen)
    }

    fn new_versions(&self) -> Vec<NewVersion> {
        let listings = self.contest.rules.problems.iter().enumerate();
        let versions = listings.filter_map(|(index, listing)| {
            let draft = &self.contest.prepared.draft(index)?.record;
            Some(NewVersion {
                problem: listing.label.clone(),
                version: draft.number,
                new_tests: draft.tests_version == draft.number,
            })
        });
        versions.collect()
    }

    fn find_rejudge(&self, id: i64) -> RequestResult<(Rejudge, Vec<Rejudged>)> {
        self.access.jury()?;
        let rejudge = self
            .contest
            .store
            .rejudges()?
            .into_iter()
            .find(|it| it.id == id);
        let rejudge =
            rejudge.ok_or_else(|| RequestError::NotFound(format!("There is no rejudge {id}.")))?;
        Ok((rejudge, self.contest.store.rejudged(id)?))
    }

    pub fn preview(&self, id: i64) -> RequestResult<RejudgePreview> {
        let (rejudge, items) = self.find_rejudge(id)?;
        let log = self.contest.store.log()?;
        let names = self.names()?;
        let mut changes = Vec::new();
        let mut errors = Vec::new();
        let mut instead = HashMap::new();
        for item in &items {
            let Some(new) = &item.new else { continue };
            let failed = new.verdict == Verdict::JudgeError;
            if !failed {
                instead.insert(item.submission, new);
            }
            let submission = log
                .get(&item.submission)
                .and_then(|it| self.summarise(it, &names));
            let Some(submission) = submission.filter(|_| failed || !new.is_same_result(&item.old))
            else {
                continue;
            };
            let reason = match self.contest.store.rejudged_report(id, item.submission)? {
                Some(StoredReport::Judged { judgement, .. }) if failed => judgement.message,
                Some(StoredReport::Judged { judgement, .. }) => judgement
                    .first_failure()
                    .map(|test| format!("{}: {}", test.name, test.message))
                    .unwrap_or_default(),
                Some(StoredReport::Failed(cause)) => cause,
                None => String::new(),
            };
            let change = ResultChange {
                submission,
                old: item.old.clone(),
                new: new.clone(),
                reason,
            };
            if failed {
                errors.push(change);
            } else {
                changes.push(change);
            }
        }
        let (moves, versions) = if rejudge.is_open() {
            (self.moves(&instead)?, self.new_versions())
        } else {
            Default::default()
        };
        let done = items.iter().filter(|item| item.new.is_some()).count();
        Ok(RejudgePreview {
            ready: rejudge.is_open() && is_ready(&items),
            rejudge,
            versions,
            total: items.len(),
            done,
            changes,
            errors,
            moves,
        })
    }

    fn moves(&self, instead: &HashMap<i64, &SubmissionOutcome>) -> RequestResult<Vec<RankChange>> {
        let standing = |row: &Row| Standing {
            rank: row.rank,
            score: row.score,
            penalty: row.penalty,
        };
        let before = self.rows(&ScoreboardFilter::default(), &HashMap::new())?;
        let before: HashMap<_, _> = before.iter().map(|row| (row.user, standing(row))).collect();
        let moves = self
            .rows(&ScoreboardFilter::default(), instead)?
            .into_iter()
            .filter_map(|row| {
                let (old, new) = (*before.get(&row.user)?, standing(&row));
                (old != new).then_some(RankChange {
                    name: row.name,
                    old,
                    new,
                })
            });
        Ok(moves.collect())
    }

    pub fn close_rejudge(&self, id: i64, apply: bool) -> RequestResult<()> {
        self.access.jury()?;
        let contest = self.contest;
        let _copying = lock(&contest.prepared.copying);
        let guard = lock(&contest.write_lock);
        let (rejudge, items) = self.find_rejudge(id)?;
        if !rejudge.is_open() {
            return Err(RequestError::Conflict(format!(
                "Rejudge {id} was already {}.",
                rejudge.state
            )));
        }
        if apply && !is_ready(&items) {
            return Err(RequestError::Conflict(
                "Some submissions are still being rejudged.".into(),
            ));
        }
        let log = contest.store.log()?;
        if apply {
            contest.store.apply_rejudge(id)?;
        } else {
            contest.store.discard_rejudge(id)?;
        }
        contest.prepared.close_drafts(apply);
        contest.pending.forget_rejudge(id);
        if !apply {
            drop(guard);
            contest.remove_unused_copies();
            return Ok(());
        }
        let unfinished = items.iter().filter(|item| item.new.is_none());
        for it in unfinished.filter_map(|item| log.get(&item.submission)) {
            contest.pending.push(PendingJob::first(it.user, it.id));
        }
        Ok(())
    }
}

fn is_ready(items: &[Rejudged]) -> bool {
    items.iter().all(|item| item.new.is_some() || item.late)
}
