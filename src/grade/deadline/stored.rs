//! The deadline as an autograder holds it. A field may be added if it has a default; none may be
//! renamed or removed.

use jiff::{Span, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::policy::{LatePenalty, LatePolicy, Until};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredDeadline {
    due: Option<ZonedDateTime>,
    penalty: Option<f64>,
    per_day: bool,
    grace: Span,
    cap: Option<f64>,
    cutoff_after: Option<Span>,
    cutoff_at: Option<Timestamp>,
    pub extensions: Vec<StoredExtension>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredExtension {
    /// The student's name, ids, logins and addresses.
    pub names: Vec<String>,
    pub due: ZonedDateTime,
}

impl StoredDeadline {
    pub fn new(policy: &LatePolicy, extensions: Vec<StoredExtension>) -> Self {
        let (cutoff_after, cutoff_at) = match policy.cutoff {
            Some(Until::After(span)) => (Some(span), None),
            Some(Until::At(moment)) => (None, Some(moment)),
            None => (None, None),
        };
        Self {
            due: policy.due.clone(),
            penalty: policy.penalty.map(|penalty| penalty.share),
            per_day: policy.is_per_day(),
            grace: policy.grace,
            cap: policy.cap,
            cutoff_after,
            cutoff_at,
            extensions,
        }
    }

    pub fn policy(&self) -> LatePolicy {
        let per_day = self.per_day;
        LatePolicy {
            due: self.due.clone(),
            penalty: self.penalty.map(|share| LatePenalty { share, per_day }),
            grace: self.grace,
            cap: self.cap,
            cutoff: self
                .cutoff_after
                .map(Until::After)
                .or(self.cutoff_at.map(Until::At)),
        }
    }
}
