//! The objects that a contest brings forth: submissions, their results, and clarifications.

use serde_json::{Value, json};

use super::values::{CONTEST_ID, language_id, relative_time, seconds, time};
use super::view::View;
use crate::base::archive::Packer;
use crate::base::diagnostic::IoContext;
use crate::server::contest::store::{StoredReport, Submission};
use crate::server::contest::{RequestError, RequestResult};

/// A rejudge gives the submission a new judgement, with a new id, in place of the old.
pub(super) fn judgement_id(it: &Submission) -> Option<String> {
    Some(format!("{}-{}", it.id, it.judged?))
}

pub(super) fn run_id(judgement_id: &str, ordinal: usize) -> String {
    format!("{judgement_id}-{ordinal}")
}

impl View<'_> {
    pub(super) fn submission(&self, it: &Submission) -> Value {
        json!({
            "id": it.id.to_string(),
            "language_id": language_id(&it.language),
            "problem_id": self.service.label_of(&it.problem),
            "team_id": it.user.to_string(),
            "time": time(it.at),
            "contest_time": it.contest_ms.map(relative_time),
            "entry_point": null,
            "files": [{
                "href": format!("contests/{CONTEST_ID}/submissions/{}/files", it.id),
                "filename": "files.zip",
                "mime": "application/zip",
            }],
        })
    }

    pub(super) fn judgement(&self, it: &Submission) -> Option<Value> {
        let (outcome, judged) = (it.outcome.as_ref()?, it.judged?);
        let mut object = json!({
            "id": judgement_id(it),
            "submission_id": it.id.to_string(),
            "judgement_type_id": outcome.verdict,
            "start_time": time(it.at),
            "start_contest_time": it.contest_ms.map(relative_time),
            "end_time": time(judged),
            "end_contest_time": self.contest_time(judged),
        });
        if self.is_scored() {
            object["score"] = outcome.score.max(0.0).into();
        }
        Some(object)
    }

    /// One for each test that the viewer may know of, numbered as on the submission's page.
    pub(super) fn runs(&self, it: &Submission) -> RequestResult<Vec<Value>> {
        let (Some(id), Some(judged)) = (judgement_id(it), it.judged) else {
            return Ok(Vec::new());
        };
        let Some(StoredReport::Judged { judgement, .. }) =
            self.service.contest.store.report(it.id)?
        else {
            return Ok(Vec::new());
        };
        let tests = self.service.access.show_tests(&judgement.tests).into_iter();
        let runs = tests.map(|test| {
            let mut run = json!({
                "id": run_id(&id, test.number),
                "judgement_id": id,
                "ordinal": test.number,
                "judgement_type_id": test.verdict,
                "time": time(judged),
                "contest_time": self.contest_time(judged),
            });
            if let Some(details) = test.details {
                run["run_time"] = seconds(details.cpu_ms).into();
            }
            run
        });
        Ok(runs.collect())
    }

    /// A submission's files as a zip.
    pub fn files(&self, id: &str) -> RequestResult<Vec<u8>> {
        let found = self
            .visible_submissions()
            .find(|it| it.id.to_string() == id);
        let missing =
            || RequestError::NotFound("There is no such submission that you may see.".into());
        let files = self.service.files(found.ok_or_else(missing)?.id)?;
        let scratch = self.service.contest.cx.cache.temp_dir()?;
        let path = scratch.path().join("files.zip");
        let mut zip = Packer::create(&path)?;
        for file in files {
            zip.add(&file.name, false, file.text.as_bytes())?;
        }
        zip.finish()?;
        Ok(std::fs::read(&path).or_judge("read", &path)?)
    }

    /// A question and its answer are two objects. Only the jury and the asker learn who asked.
    pub(super) fn clarifications(&self) -> RequestResult<Vec<Value>> {
        let access = &self.service.access;
        let mut all = self.service.visible_clarifications()?;
        all.sort_by_key(|it| it.id);
        let viewer = access.user.as_ref().map(|user| user.id);
        let mut objects = Vec::new();
        for it in all {
            let asker = it.asker.filter(|&asker| {
                self.teams.contains_key(&asker) && (access.is_organiser() || viewer == Some(asker))
            });
            // With no team to name, it would read as sent to all.
            if asker.is_none() && !it.public {
                continue;
            }
            let asker = asker.map(|id| id.to_string());
            let message = |id: &str, text: &str, at: i64| {
                json!({
                    "id": id,
                    "problem_id": it.problem.as_deref().and_then(|key| self.service.label_of(key)),
                    "text": text,
                    "time": time(at),
                    "contest_time": self.contest_time(at),
                })
            };
            let question_id = format!("q{}", it.id);
            if let Some(text) = &it.question {
                let mut question = message(&question_id, text, it.asked);
                question["from_team_id"] = asker.clone().into();
                objects.push(question);
            }
            if let (Some(text), Some(at)) = (&it.answer, it.answered) {
                let mut answer = message(&format!("a{}-{at}", it.id), text, at);
                answer["to_team_id"] = asker.filter(|_| !it.public).into();
                answer["reply_to_id"] = it.question.as_ref().map(|_| question_id).into();
                objects.push(answer);
            }
        }
        Ok(objects)
    }
}
