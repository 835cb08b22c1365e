//! The answers and announcements that the viewer has not read yet.

use serde::Deserialize;

use super::Service;
use crate::base::diagnostic::Result;
use crate::server::contest::RequestResult;
use crate::server::contest::store::Clarification;

#[derive(Debug, Deserialize)]
pub struct ReadRequest {
    /// Later answers stay unread, since the reader can't have seen them.
    pub until: Option<i64>,
}

/// An unread answer or announcement.
#[derive(Debug)]
pub struct Notice {
    pub id: i64,
    pub problem: Option<String>,
    pub is_announcement: bool,
    pub text: String,
    pub at: i64,
}

impl Service<'_> {
    /// Those that the viewer may see, with the latest news first.
    pub(super) fn visible_clarifications(&self) -> Result<Vec<Clarification>> {
        let Ok(user) = self.access.member() else {
            return Ok(Vec::new());
        };
        let asker = (!user.organiser).then_some(user.id);
        let mut all = self.contest.store.clarifications_for(asker)?;
        all.retain(|it| self.access.sees_clarification(it));
        Ok(all)
    }

    /// The unread among `visible`. Those who answer have open questions instead.
    pub(super) fn notices(&self, visible: &[Clarification]) -> Result<Vec<Notice>> {
        let reader = self.access.user.as_ref().filter(|user| !user.organiser);
        let Some(reader) = reader.filter(|_| !visible.is_empty()) else {
            return Ok(Vec::new());
        };
        let read = self.contest.store.read_marks(reader.id)?;
        let notice = |it: &Clarification| {
            let at = it.answered.filter(|&at| !read.contains(&(it.id, at)))?;
            Some(Notice {
                id: it.id,
                problem: it.problem.as_ref().and_then(|key| self.label_of(key)),
                is_announcement: it.question.is_none(),
                text: it.answer.clone()?,
                at,
            })
        };
        Ok(visible.iter().filter_map(notice).collect())
    }

    pub fn mark_read(&self, request: &ReadRequest) -> RequestResult<()> {
        let user = self.access.member()?.id;
        let notices = self.notices(&self.visible_clarifications()?)?;
        let marks: Vec<_> = notices
            .iter()
            .filter(|it| request.until.is_none_or(|until| it.at <= until))
            .map(|it| (it.id, it.at))
            .collect();
        if !marks.is_empty() {
            self.contest.store.add_read_marks(user, &marks)?;
            self.contest.activity.note(user);
        }
        Ok(())
    }
}
