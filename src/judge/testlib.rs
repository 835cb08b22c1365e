//! Reads what a testlib program decided, and says what that earns.
//!
//! `templates/export/testlib.sh` does the same on other judges; the two must agree.

use std::collections::HashSet;

use crate::base::model::Award;
use crate::base::text;
use crate::problem::{Aggregation, Group, Member, Problem, Test, TestlibArgs};
use crate::sandbox::Captured;

const PERCENT: f64 = 100.0;
/// Checkers compute their points in single precision, too.
const SLACK: f64 = 1e-6;
/// What testlib adds to the exit code of `_pc(n)` if it is built for TESTSYS.
const PARTIAL_BASES: [i64; 2] = [0, 50];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reply {
    Accepted,
    Rejected,
    /// `quitp(x)`.
    Points(f64),
    /// `_pc(n)`.
    Percent(f64),
}

impl Reply {
    /// The error is how the program failed.
    ///
    /// `_pc(n)` exits with n itself, so only its words tell it from the other codes. The
    /// first line that fits the exit code counts: debug output may come before it, and
    /// a quotation of the solution's output after it.
    pub fn read(code: i32, stderr: &Captured) -> Result<Self, String> {
        let ends = [&stderr.head, &stderr.tail].map(|end| String::from_utf8_lossy(end));
        let mut lines = ends.iter().flat_map(|end| end.lines());
        match (lines.find_map(|line| Self::on_line(code, line)), code) {
            (Some(reply), _) => reply,
            (None, 0) => Ok(Self::Accepted),
            (None, 1 | 2 | 4 | 8) => Ok(Self::Rejected),
            (None, 7) => Err("exit code 7, but no line says `points NUMBER`".into()),
            (None, _) => Err(format!(
                "exit code {code}, where 0 accepts and 1 or 2 rejects"
            )),
        }
    }

    fn on_line(code: i32, line: &str) -> Option<Result<Self, String>> {
        if let Some(rest) = line.strip_prefix("partially correct (") {
            let percent = i64::from(rest.split_once(')')?.0.parse::<u16>().ok()?);
            let fits = |base: &i64| (base + percent) % 256 == i64::from(code);
            let reply = Self::Percent(percent as f64);
            return PARTIAL_BASES.iter().any(fits).then_some(Ok(reply));
        }
        match (line.split_once(' ')?, code) {
            (("ok", _), 0) => Some(Ok(Self::Accepted)),
            (("wrong", _), 1 | 2 | 4) | (("unexpected", _), 8) => Some(Ok(Self::Rejected)),
            (("FAIL", _), 3) => Some(Err("exit code 3, by which it reports a fault".into())),
            (("points", rest), 7) => {
                let points = rest.split_whitespace().next()?.parse::<f64>().ok()?;
                (points.is_finite() && points >= 0.0).then_some(Ok(Self::Points(points)))
            }
            _ => None,
        }
    }
}

/// Python, Java and Node exit with 1 when they crash, which is also the code for a wrong answer.
pub fn shows_uncaught_exception(stderr: &Captured) -> bool {
    const STARTS: [&str; 3] = [
        "Traceback (most recent call last):",
        "Exception in thread \"",
        "Node.js v",
    ];
    let tail = String::from_utf8_lossy(&stderr.tail);
    let mut lines = tail.lines();
    lines.any(|line| STARTS.iter().any(|start| line.starts_with(start)))
}

/// Turns replies into verdicts and awards, by a problem's scoring.
pub struct Credit {
    scored: bool,
    minimise: bool,
    /// Tests that count only in groups that are passed whole or not at all.
    all_or_nothing: HashSet<String>,
}

pub enum Earned {
    Accepted(Option<Award>),
    /// With the reason, where the program's own words may not give it.
    Rejected(Option<String>),
}

impl Credit {
    pub fn of(problem: &Problem) -> Self {
        let (mut whole, mut partial) = (HashSet::new(), HashSet::new());
        if problem.scored {
            sort_tests(problem, &problem.tree, &mut whole, &mut partial);
        }
        let name = |&index: &usize| problem.tests[index].name.clone();
        Self {
            scored: problem.scored,
            minimise: problem.scored && problem.minimise,
            all_or_nothing: whole.difference(&partial).map(name).collect(),
        }
    }

    /// Whether a reply is a rejection on any test.
    pub fn earns_nothing(&self, reply: Reply) -> bool {
        match reply {
            Reply::Accepted => false,
            Reply::Rejected => true,
            Reply::Points(points) => points == 0.0 && !self.minimise,
            Reply::Percent(percent) => percent == 0.0,
        }
    }

    /// The error is how the program failed.
    pub fn earned(&self, reply: Reply, test: &Test) -> Result<Earned, String> {
        if self.earns_nothing(reply) {
            return Ok(Earned::Rejected(None));
        }
        let full_points = TestlibArgs::parse(&test.checker_args).full_points;
        let (given, full) = match (reply, full_points) {
            (Reply::Accepted | Reply::Rejected, _) => return Ok(Earned::Accepted(None)),
            (Reply::Points(points), None) if self.scored => {
                return Ok(Earned::Accepted(Some(Award::Points(points))));
            }
            (Reply::Points(points), full) => (points, full.unwrap_or(PERCENT)),
            (Reply::Percent(percent), _) => (percent, PERCENT),
        };
        self.earned_out_of(given, full, test)
    }

    /// What some points, more than none, earn. The error is how the program failed.
    pub fn earned_out_of(&self, given: f64, full: f64, test: &Test) -> Result<Earned, String> {
        let share = given / full;
        let amount = format!(
            "{} of {} points",
            text::number(given, 6),
            text::number(full, 6)
        );
        if share > 1.0 + SLACK {
            Err(format!("it gave {amount}"))
        } else if share >= 1.0 - SLACK {
            Ok(Earned::Accepted(self.scored.then_some(Award::Share(1.0))))
        } else if self.scored && !self.all_or_nothing.contains(&test.name) {
            Ok(Earned::Accepted(Some(Award::Share(share))))
        } else {
            Ok(Earned::Rejected(Some(format!(
                "{amount}, where only all of them pass"
            ))))
        }
    }
}

fn sort_tests(
    problem: &Problem,
    group: &Group,
    whole: &mut HashSet<usize>,
    partial: &mut HashSet<usize>,
) {
    for member in &group.members {
        match *member {
            Member::Group(ref inner) => sort_tests(problem, inner, whole, partial),
            Member::Test(_) if group.max_score == Some(0.0) && !problem.minimise => {}
            Member::Test(index) if group.aggregation == Aggregation::AllOrNothing => {
                whole.insert(index);
            }
            Member::Test(index) => {
                partial.insert(index);
            }
        }
    }
}
