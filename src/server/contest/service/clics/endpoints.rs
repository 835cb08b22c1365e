//! The collections that the API offers, and the properties of their objects.

/// In an order in which none refers to a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Collection {
    JudgementTypes,
    Languages,
    Problems,
    Groups,
    Organizations,
    Teams,
    Clarifications,
    Awards,
    Submissions,
    Judgements,
    Runs,
}

pub const CONTEST_PROPERTIES: &str =
    "id name start_time duration scoreboard_freeze_duration scoreboard_type penalty_time";
pub const STATE_PROPERTIES: &str = "started frozen ended thawed finalized end_of_updates";

impl Collection {
    pub const ALL: [Self; 11] = [
        Self::JudgementTypes,
        Self::Languages,
        Self::Problems,
        Self::Groups,
        Self::Organizations,
        Self::Teams,
        Self::Clarifications,
        Self::Awards,
        Self::Submissions,
        Self::Judgements,
        Self::Runs,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.name_and_properties().0
    }

    pub fn properties(self) -> impl Iterator<Item = &'static str> {
        self.name_and_properties().1.split(' ')
    }

    fn name_and_properties(self) -> (&'static str, &'static str) {
        match self {
            Self::JudgementTypes => ("judgement-types", "id name penalty solved"),
            Self::Languages => ("languages", "id name entry_point_required extensions"),
            Self::Problems => (
                "problems",
                "id label name ordinal time_limit memory_limit output_limit code_limit test_data_count max_score",
            ),
            Self::Groups => ("groups", "id name"),
            Self::Organizations => ("organizations", "id name"),
            Self::Teams => ("teams", "id label name organization_id group_ids"),
            Self::Clarifications => (
                "clarifications",
                "id from_team_id to_team_id reply_to_id problem_id text time contest_time",
            ),
            Self::Awards => ("awards", "id citation team_ids"),
            Self::Submissions => (
                "submissions",
                "id language_id problem_id team_id time contest_time entry_point files",
            ),
            Self::Judgements => (
                "judgements",
                "id submission_id judgement_type_id score start_time start_contest_time end_time end_contest_time",
            ),
            Self::Runs => (
                "runs",
                "id judgement_id ordinal judgement_type_id time contest_time run_time",
            ),
        }
    }
}
