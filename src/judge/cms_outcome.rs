//! Reads what a CMS checker or manager decided: a share of the points on stdout, and a message on stderr.

use std::path::Path;

use super::CheckResult;
use super::testlib::{Credit, Earned};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::Verdict;
use crate::base::{files, text};
use crate::problem::Test;
use crate::sandbox::Captured;

const REPLY_BYTES: u64 = 2048;

/// The first line of `stdout`, and under it the message.
pub fn reply(stdout: &Path, stderr: &Captured) -> Result<String> {
    let printed = start_of(stdout)?;
    let outcome = printed.lines().next().unwrap_or_default();
    Ok(format!("{outcome}\n{}\n", message(stderr)))
}

pub fn start_of(path: &Path) -> Result<String> {
    let bytes = files::read_start(path, REPLY_BYTES).or_judge("read", path)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// CMS shows one line. TPS's checkers give their reason on a second.
pub fn message(stderr: &Captured) -> String {
    let said = text::escape_output(&stderr.head);
    let lines = said.lines().take(2).map(|line| match line.trim() {
        "translate:success" => "the output is correct",
        "translate:partial" => "the output is partly correct",
        "translate:wrong" => "the output is not correct",
        other => other,
    });
    let lines = Vec::from_iter(lines.filter(|line| !line.is_empty()));
    text::shorten(&lines.join(": "), 400)
}

/// What a [`reply`] earns. The error is how the program failed.
pub fn read(reply: &str, credit: &Credit, test: &Test) -> Result<CheckResult, String> {
    let (outcome, message) = reply.split_once('\n').unwrap_or((reply, ""));
    let share = outcome.trim().parse::<f64>().ok();
    let Some(share) = share.filter(|share| *share >= 0.0) else {
        let shown = text::shorten(&text::escape_line(outcome.as_bytes()), 80);
        return Err(format!("it printed `{shown}`, not a number from 0 to 1"));
    };
    let message = message.trim().to_owned();
    let earned = if share == 0.0 {
        Earned::Rejected(None)
    } else {
        credit.earned_out_of(share, 1.0, test)?
    };
    let rejected = |message| CheckResult::failed(Verdict::WrongAnswer, message);
    Ok(match earned {
        Earned::Accepted(_) if share >= 1.0 => CheckResult::accepted(),
        Earned::Accepted(award) => CheckResult {
            award,
            message,
            ..CheckResult::accepted()
        },
        Earned::Rejected(None) if message.is_empty() => rejected("it earns 0".into()),
        Earned::Rejected(None) => rejected(message),
        Earned::Rejected(Some(why)) => rejected(format!("{why}: {message}")),
    })
}
