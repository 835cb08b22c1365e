//! Contestants' questions, and the organiser's answers and announcements.

use serde::{Deserialize, Serialize};

use super::Service;
use crate::base::text;
use crate::base::threads::lock;
use crate::server::contest::clock::MINUTE;
use crate::server::contest::store::Clarification;
use crate::server::contest::{RequestError, RequestResult};

const MAX_CHARACTERS: usize = 2000;
const QUESTIONS_PER_MINUTE: usize = 3;
const MAX_UNANSWERED: usize = 10;

/// A question, or from the organiser an announcement.
#[derive(Debug, Deserialize)]
pub struct ClarificationRequest {
    pub problem: Option<String>,
    pub text: String,
}

#[derive(Debug, Deserialize)]
pub struct AnswerRequest {
    pub text: String,
    /// Whether everyone gets the question and the answer.
    #[serde(default)]
    pub public: bool,
    /// The `at` that the sender saw. If it has changed since, the answer is refused.
    pub seen: Option<i64>,
}

#[derive(Debug, Serialize)]
pub struct ShownClarification {
    pub answer: Option<String>,
    /// Given only to the organiser and to whoever asked.
    pub asker: Option<String>,
    pub at: i64,
    pub id: i64,
    pub problem: Option<String>,
    pub public: bool,
    pub question: Option<String>,
    /// Who answered. Given only to the jury, as is the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answerer: Option<String>,
    /// The answer that was taken back, while there is no other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub withdrawn: Option<String>,
}

impl Service<'_> {
    pub fn clarifications(&self) -> RequestResult<Vec<ShownClarification>> {
        let names = self.names()?;
        let seen = self.visible_clarifications()?.into_iter();
        let shown = seen.map(|it| ShownClarification {
            id: it.id,
            problem: it.problem.and_then(|key| self.label_of(&key)),
            asker: it
                .asker
                .and_then(|asker| Some(names.get(&asker)?.name.clone())),
            answerer: it
                .answerer
                .and_then(|id| Some(names.get(&id)?.name.clone())),
            withdrawn: it.withdrawn.filter(|_| self.access.is_organiser()),
            question: it.question,
            answer: it.answer,
            public: it.public,
            at: it.answered.unwrap_or(it.asked),
        });
        Ok(shown.collect())
    }

    pub fn post_clarification(&self, request: &ClarificationRequest) -> RequestResult<i64> {
        let user = self.access.member()?;
        let now = self.access.now;
        let store = &self.contest.store;
        let text = Some(clean_text(&request.text)?);
        let problem = request.problem.as_deref().filter(|label| !label.is_empty());
        let problem = problem.map(|label| self.find_problem(label)).transpose()?;
        let problem = problem.map(|index| self.contest.rules.problems[index].key.clone());
        let new = Clarification {
            problem,
            asked: now,
            ..Clarification::default()
        };
        if user.organiser {
            return Ok(store.add_clarification(&Clarification {
                answer: text,
                answered: Some(now),
                answerer: Some(user.id),
                public: true,
                ..new
            })?);
        }
        let _guard = lock(&self.contest.write_lock);
        let mut mine = store.clarifications()?;
        mine.retain(|it| it.asker == Some(user.id));
        let recent: Vec<i64> = mine
            .iter()
            .map(|it| it.asked + MINUTE - now)
            .filter(|&wait| wait > 0)
            .collect();
        if recent.len() >= QUESTIONS_PER_MINUTE {
            let words = format!("You may ask {QUESTIONS_PER_MINUTE} questions a minute.");
            return Err(RequestError::too_fast(
                &words,
                recent.into_iter().min().unwrap_or(MINUTE),
            ));
        }
        if mine.iter().filter(|it| it.answer.is_none()).count() >= MAX_UNANSWERED {
            return Err(RequestError::Conflict(format!(
                "You already have {MAX_UNANSWERED} questions waiting for an answer."
            )));
        }
        Ok(store.add_clarification(&Clarification {
            asker: Some(user.id),
            question: text,
            ..new
        })?)
    }

    pub fn answer(&self, id: i64, request: &AnswerRequest) -> RequestResult<()> {
        let judge = self.access.jury()?.id;
        let text = clean_text(&request.text)?;
        let _guard = lock(&self.contest.write_lock);
        let found = self.find_clarification(id)?;
        if request
            .seen
            .is_some_and(|seen| seen != found.answered.unwrap_or(found.asked))
        {
            let words = match found.answer {
                Some(answer) => format!("Somebody has just answered this: “{answer}”"),
                None => "Somebody has just withdrawn the answer.".into(),
            };
            return Err(RequestError::Conflict(words));
        }
        let store = &self.contest.store;
        Ok(store.answer(id, &text, request.public, judge, self.access.now)?)
    }

    /// Takes back an answer or an announcement. The jury keeps its text, to send it again.
    pub fn withdraw_answer(&self, id: i64) -> RequestResult<()> {
        self.access.jury()?;
        let found = self.find_clarification(id)?;
        Ok(self.contest.store.withdraw_answer(found.id)?)
    }

    fn find_clarification(&self, id: i64) -> RequestResult<Clarification> {
        let all = self.contest.store.clarifications()?;
        let found = all.into_iter().find(|it| it.id == id);
        found.ok_or_else(|| RequestError::NotFound(format!("There is no question {id}.")))
    }
}

fn clean_text(text: &str) -> RequestResult<String> {
    let text = text.trim().replace("\r\n", "\n");
    if !(1..=MAX_CHARACTERS).contains(&text.chars().count()) {
        return Err(RequestError::Invalid(format!(
            "Write from 1 to {MAX_CHARACTERS} characters."
        )));
    }
    Ok(text::escape(text.as_bytes()))
}
