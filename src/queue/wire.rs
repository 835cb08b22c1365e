//! Judging options and errors as version 1 of the queue's messages holds them.

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Diagnostic, Fault, Place};
use crate::judge::Options;
use crate::judge::stored::Stored;
use crate::problem::stored::StoredProblem;

/// A problem that needs more than version 1. It lies one level down, where a worker of that
/// version can't read it, so the job fails there and is never judged without its rules.
#[derive(Serialize, Deserialize)]
pub struct WireVersionedProblem {
    pub version: u32,
    pub problem: StoredProblem,
}

#[derive(Serialize, Deserialize)]
pub struct WireOptions {
    all: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    until_limit: bool,
    sanitize: bool,
    only: Vec<String>,
}

impl Stored for Options {
    type Form = WireOptions;

    fn to_stored(&self) -> WireOptions {
        WireOptions {
            all: self.all,
            until_limit: self.until_limit,
            sanitize: self.sanitize,
            only: self.only.clone(),
        }
    }

    fn from_stored(wire: WireOptions) -> Self {
        Self {
            all: wire.all,
            until_limit: wire.until_limit,
            sanitize: wire.sanitize,
            only: wire.only,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct WireError {
    fault: WireFault,
    message: String,
    place: Option<WirePlace>,
    cause: Option<String>,
    fix: Option<String>,
}

#[derive(Serialize, Deserialize)]
enum WireFault {
    Input,
    Judge,
}

#[derive(Serialize, Deserialize)]
struct WirePlace {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    excerpt: Option<String>,
}

impl Stored for Diagnostic {
    type Form = WireError;

    fn to_stored(&self) -> WireError {
        let details = self.details().clone();
        WireError {
            fault: match details.fault {
                Fault::Input => WireFault::Input,
                Fault::Judge => WireFault::Judge,
            },
            message: details.message,
            place: details.place.map(|place| WirePlace {
                file: place.file,
                line: place.line,
                column: place.column,
                excerpt: place.excerpt,
            }),
            cause: details.cause,
            fix: details.fix,
        }
    }

    fn from_stored(wire: WireError) -> Self {
        let mut error = match wire.fault {
            WireFault::Input => Self::input(wire.message),
            WireFault::Judge => Self::judge(wire.message),
        };
        if let Some(place) = wire.place {
            error = error.at(Place {
                file: place.file,
                line: place.line,
                column: place.column,
                excerpt: place.excerpt,
            });
        }
        if let Some(cause) = wire.cause {
            error = error.cause(cause);
        }
        if let Some(fix) = wire.fix {
            error = error.fix(fix);
        }
        error
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_of_version_1_can_not_read_a_problem_with_rules() {
        let mut problem = crate::problem::empty_problem("p");
        assert_eq!(StoredProblem::from(&problem).version(), 1);
        problem.rules.banned.push("qsort".into());
        let problem = StoredProblem::from(&problem);
        let version = problem.version();
        let json = serde_json::to_string(&WireVersionedProblem { version, problem }).unwrap();
        assert_eq!(version, 2);
        assert!(serde_json::from_str::<StoredProblem>(&json).is_err());
    }
}
