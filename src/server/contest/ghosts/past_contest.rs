//! A past contest as any format gives it.

#[derive(Default)]
pub struct PastContest {
    pub duration_ms: i64,
    pub penalty_ms: i64,
    pub labels: Vec<String>,
    pub teams: Vec<PastTeam>,
    /// Whether some tries have no time of their own, and were given a likely one.
    pub has_guessed_times: bool,
}

#[derive(Clone, Debug, Default)]
pub struct PastTeam {
    pub name: String,
    pub affiliation: Option<String>,
    pub category: Option<String>,
    /// Those at one problem are in the order that they were made.
    pub tries: Vec<PastTry>,
}

/// One that solved its problem or cost a penalty. Others, such as compile errors, are left out.
#[derive(Clone, Copy, Debug)]
pub struct PastTry {
    pub problem: usize,
    pub contest_ms: i64,
    pub accepted: bool,
}
