//! What a group of tests is worth, which follows from the problem alone.

use super::{Aggregation, Group, Member, Problem};

impl Problem {
    /// The best score that a group can reach, where that can be known.
    pub fn best_score(&self, group: &Group) -> Option<f64> {
        if group.max_score.is_some() || matches!(group.aggregation, Aggregation::Custom(_)) {
            return group.max_score;
        }
        let mut scores = Vec::new();
        for member in &group.members {
            match member {
                _ if self.is_ignored(group, member) => {}
                Member::Group(inner) => scores.push(self.best_score(inner)?),
                Member::Test(_) if self.checker_scores => return None,
                Member::Test(_) => scores.push(group.accept_score),
            }
        }
        Some(group.aggregation.combine(&scores))
    }

    /// Whether a member runs without a say in its group's result.
    pub fn is_ignored(&self, group: &Group, member: &Member) -> bool {
        let is_sample = match member {
            Member::Group(inner) => inner.name == "sample",
            Member::Test(index) => self.tests[*index].sample,
        };
        group.ignore_sample && is_sample
    }
}

impl Aggregation {
    pub fn combine(&self, scores: &[f64]) -> f64 {
        let each = scores.iter().copied();
        match self {
            _ if scores.is_empty() => 0.0,
            Self::Average => each.sum::<f64>() / scores.len() as f64,
            Self::Min => each.fold(f64::INFINITY, f64::min),
            Self::Max => each.fold(f64::NEG_INFINITY, f64::max),
            _ => each.sum(),
        }
    }
}
