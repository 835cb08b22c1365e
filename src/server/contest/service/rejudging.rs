//! Judging submissions again, and seeing what would change before anything does.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::{ListedSubmission, Service};
use crate::base::model::Verdict;
use crate::base::threads::lock;
use crate::server::contest::pending_jobs::PendingJob;
use crate::server::contest::scoreboard::{Row, ScoreboardFilter, SubmissionOutcome};
use crate::server::contest::store::{Rejudge, Rejudged, StoredReport};
use crate::server::contest::{RequestError, RequestResult};

/// Which judged submissions to rejudge. The conditions all apply; with none, it is every one.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RejudgeScope {
    pub problem: Option<String>,
    pub verdict: Option<Verdict>,
    pub submission: Option<i64>,
}

#[derive(Debug, Serialize)]
pub struct RejudgePreview {
    #[serde(flatten)]
    pub rejudge: Rejudge,
    pub total: usize,
    pub done: usize,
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
        self.access.organiser()?;
        let contest = self.contest;
        let problem = scope
            .problem
            .as_deref()
            .map(|label| self.find_problem(label))
            .transpose()?;
        let chosen = self.choose_for_rejudge(scope, problem)?;
        let mut problems: BTreeSet<usize> = chosen.into_values().collect();
        problems.extend(problem);
        for index in problems {
            contest
                .prepared
                .prepare(&contest.cx, &contest.store, index)?;
        }
        // Chosen again, since preparing takes time and verdicts keep coming.
        let _guard = lock(&contest.write_lock);
        let ids: Vec<i64> = self
            .choose_for_rejudge(scope, problem)?
            .into_keys()
            .collect();
        if ids.is_empty() {
            return Err(RequestError::Conflict(
                "No judged submission fits that choice.".into(),
            ));
        }
        let words = [
            problem.map(|index| format!("problem {}", contest.rules.problems[index].label)),
            scope.verdict.map(|verdict| format!("verdict {verdict}")),
            scope.submission.map(|id| format!("submission {id}")),
        ];
        let words = words.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let words = if words.is_empty() {
            "everything"
        } else {
            &words
        };
        let rejudge = contest.store.add_rejudge(words, self.access.now, &ids)?;
        for id in ids {
            contest.pending.push(PendingJob::rejudge(rejudge, id));
        }
        Ok(rejudge)
    }

    /// The id of each submission in `scope`, with its problem's index.
    fn choose_for_rejudge(
        &self,
        scope: &RejudgeScope,
        problem: Option<usize>,
    ) -> RequestResult<BTreeMap<i64, usize>> {
        let store = &self.contest.store;
        if let Some(open) = store.rejudges()?.iter().find(|it| it.is_open()) {
            let words = format!("Apply or discard rejudge {} first.", open.id);
            return Err(RequestError::Conflict(words));
        }
        let mut chosen = BTreeMap::new();
        for submission in store.log()?.values() {
            if let Some(index) = self.contest.index_of_key(&submission.problem)
                && let Some(outcome) = &submission.outcome
                && problem.is_none_or(|wanted| wanted == index)
                && scope.verdict.is_none_or(|it| it == outcome.verdict)
                && scope.submission.is_none_or(|it| it == submission.id)
            {
                chosen.insert(submission.id, index);
            }
        }
        Ok(chosen)
    }

    fn find_rejudge(&self, id: i64) -> RequestResult<(Rejudge, Vec<Rejudged>)> {
        self.access.organiser()?;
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
            let submission = log
                .get(&item.submission)
                .and_then(|it| self.summarise(it, &names));
            let Some(submission) = submission.filter(|_| failed || *new != item.old) else {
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
                instead.insert(item.submission, new);
            }
        }
        let moves = if rejudge.is_open() {
            self.moves(&instead)?
        } else {
            Vec::new()
        };
        let done = items.iter().filter(|item| item.new.is_some()).count();
        Ok(RejudgePreview {
            rejudge,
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
        let (rejudge, items) = self.find_rejudge(id)?;
        if !rejudge.is_open() {
            return Err(RequestError::Conflict(format!(
                "Rejudge {id} was already {}.",
                rejudge.state
            )));
        }
        if !apply {
            self.contest.pending.forget_rejudge(id);
            return Ok(self.contest.store.discard_rejudge(id)?);
        }
        if items.iter().any(|item| item.new.is_none()) {
            return Err(RequestError::Conflict(
                "Some submissions are still being rejudged.".into(),
            ));
        }
        Ok(self.contest.store.apply_rejudge(id)?)
    }
}
