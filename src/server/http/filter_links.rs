//! Links from one list of submissions to another, which keep the rest of its filter.

use askama::filters::urlencode_strict;

use crate::server::contest::service::SubmissionFilter;

impl SubmissionFilter {
    pub(super) fn with_user(&self, user: &i64) -> String {
        self.link(|filter| filter.user = Some(*user))
    }

    pub(super) fn with_problem(&self, label: &str) -> String {
        self.link(|filter| filter.problem = Some(label.into()))
    }

    pub(super) fn older_than(&self, id: i64) -> String {
        self.link(|filter| filter.before = Some(id))
    }

    fn link(&self, change: impl FnOnce(&mut Self)) -> String {
        let mut filter = Self {
            before: None,
            ..self.clone()
        };
        change(&mut filter);
        let problem = filter.problem.and_then(|it| urlencode_strict(it).ok());
        let fields = [
            problem.map(|it| format!("problem={}", it.0)),
            filter.user.map(|it| format!("user={it}")),
            filter.verdict.map(|it| format!("verdict={it}")),
            filter.before.map(|it| format!("before={it}")),
        ];
        format!(
            "/submissions?{}",
            Vec::from_iter(fields.into_iter().flatten()).join("&")
        )
    }
}
