//! Shows what `verify` found: the verdict, each check, the grid, then each miss.

use anstyle::Style;

use super::{Cell, Check, Contest, Outcome, Report, Room, Status};
use crate::base::model::Verdict;
use crate::base::style::{self, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::base::text;
use crate::problem::Severity;

/// With more tests than this, one character stands for several.
const GRID_COLUMNS: usize = 56;
const FINDINGS_SHOWN: usize = 6;
const MESSAGE_LINES: usize = 8;

pub fn render(report: &Report) -> String {
    let mut out = format!("{}\n\n", headline(report));
    for check in &report.checks {
        out += &render_check(check);
        if check.name == "time limit" {
            let limit = &report.time_limit;
            out.extend(limit.below.iter().map(|room| render_room("below", room)));
            out.extend(limit.above.iter().map(|room| render_room("above", room)));
        }
    }
    if !report.submissions.is_empty() {
        out += &format!("\n{}", grid(report));
    }
    let explained: Vec<_> = report
        .submissions
        .iter()
        .filter(|outcome| !outcome.message.is_empty())
        .collect();
    if !explained.is_empty() {
        out.push('\n');
        out.extend(explained.into_iter().map(explain));
    }
    if let Some(survey) = &report.mutants {
        out += &format!("\n{}", crate::setter::mutants::report::render(survey));
    }
    out
}

/// One line a problem, to end the reports on a contest.
pub fn render_contest(contest: &Contest) -> String {
    let unusable = contest.unusable.iter().map(|unusable| {
        format!(
            "{}  {}: could not be verified",
            paint(BAD.bold(), "FAIL"),
            style::name(&unusable.problem)
        )
    });
    contest
        .reports
        .iter()
        .map(headline)
        .chain(unusable)
        .map(|line| line + "\n")
        .collect()
}

fn headline(report: &Report) -> String {
    let count = |wanted: fn(&&Outcome) -> bool| report.submissions.iter().filter(wanted).count();
    let (met, skipped) = (
        count(|outcome| outcome.ok),
        count(|outcome| outcome.skipped),
    );
    let checks = |status| {
        report
            .checks
            .iter()
            .filter(move |check| check.status == status)
            .map(|check| check.name)
    };
    let mut parts = Vec::new();
    let failed: Vec<_> = checks(Status::Failed).collect();
    if !failed.is_empty() {
        parts.push(format!("faults in {}", failed.join(", ")));
    }
    if report.submissions.len() > skipped {
        parts.push(format!(
            "{met} of {} as expected",
            text::count(report.submissions.len() - skipped, "submission")
        ));
    }
    if let Some(survey) = report.mutants.as_ref().filter(|survey| survey.survived > 0) {
        parts.push(format!(
            "{} survived",
            text::count(survey.survived, "mutant")
        ));
    }
    let mut unrun: Vec<_> = checks(Status::Skipped).map(str::to_owned).collect();
    unrun.extend((skipped > 0).then(|| text::count(skipped, "submission")));
    if !unrun.is_empty() {
        parts.push(format!("skipped {}", unrun.join(", ")));
    }
    let mark = if report.ok {
        paint(GOOD.bold(), "OK  ")
    } else {
        paint(BAD.bold(), "FAIL")
    };
    format!(
        "{mark}  {}: {}",
        paint(BOLD, style::name(&report.problem)),
        parts.join("; ")
    )
}

fn mark(status: Status) -> String {
    match status {
        Status::Passed => paint(GOOD, "ok  "),
        Status::Failed => paint(BAD.bold(), "FAIL"),
        Status::Skipped => paint(WARN, "skip"),
    }
}

fn render_check(check: &Check) -> String {
    let mut out = format!(
        "{}  {:<15} {}\n",
        mark(check.status),
        check.name,
        style::name(&check.summary)
    );
    let mut findings: Vec<_> = check.findings.iter().collect();
    findings.sort_by_key(|finding| finding.severity);
    let findings = findings.into_iter().map(|finding| match finding.severity {
        Severity::Fault => detail(BAD, "fault", &finding.message),
        Severity::Warning => detail(WARN, "warning", &finding.message),
        Severity::Remark => detail(DIM, "remark", &finding.message),
    });
    let lines: Vec<_> = findings
        .chain(
            check
                .skipped
                .iter()
                .map(|what| detail(WARN, "skipped", what)),
        )
        .collect();
    out.extend(lines.iter().take(FINDINGS_SHOWN).cloned());
    if lines.len() > FINDINGS_SHOWN {
        out += &detail(
            DIM,
            "",
            &format!(
                "and {} more, which --json lists",
                lines.len() - FINDINGS_SHOWN
            ),
        );
    }
    out
}

fn detail(style: Style, label: &str, words: &str) -> String {
    format!(
        "        {} {}\n",
        paint(style, format_args!("{label:<13}")),
        indent(words, 22)
    )
}

fn indent(words: &str, columns: usize) -> String {
    let words = text::escape(words.trim_end().as_bytes());
    let cut = (words.lines().count() > MESSAGE_LINES).then_some("…");
    let lines: Vec<_> = words.lines().take(MESSAGE_LINES).chain(cut).collect();
    lines.join(&format!("\n{}", " ".repeat(columns)))
}

fn render_room(side: &str, room: &Room) -> String {
    let [factor, wanted] = [room.factor, room.wanted].map(|factor| text::number(factor, 1));
    let (over, or_more) = if room.stopped {
        ("over ", if side == "above" { "+" } else { "" })
    } else {
        ("", "")
    };
    let time = style::duration(room.cpu_ms);
    let words = format!(
        "{factor}×{or_more} ({wanted}× wanted): {} takes {over}{time} on {}",
        room.path, room.test
    );
    detail(DIM, &format!("room {side}"), &words)
}

/// Runs of tests, by index: one list for each folder, one run for each character.
fn columns(tests: &[String]) -> (Vec<Vec<Vec<usize>>>, usize) {
    let folder = |index: &usize| {
        tests[*index]
            .rsplit_once('/')
            .map_or("", |(folder, _)| folder)
    };
    let indexes: Vec<usize> = (0..tests.len()).collect();
    let mut folders: Vec<_> = indexes.chunk_by(|a, b| folder(a) == folder(b)).collect();
    if folders.len() > GRID_COLUMNS / 4 {
        folders = vec![&indexes];
    }
    let each = tests.len().div_ceil(GRID_COLUMNS).max(1);
    (
        folders
            .iter()
            .map(|folder| folder.chunks(each).map(<[usize]>::to_vec).collect())
            .collect(),
        each,
    )
}

fn grid(report: &Report) -> String {
    let (folders, each) = columns(&report.tests);
    let limit = report.time_limit.cpu_ms as f64;
    let mut heading = vec!["", "submission", "want", "got", "score", "time", "tests"];
    heading.retain(|title| *title != "score" || report.max_score.is_some());
    let mut rows = vec![
        heading
            .into_iter()
            .map(|title| paint(DIM, title))
            .collect::<Vec<_>>(),
    ];
    for outcome in &report.submissions {
        let mut row = vec![
            mark(status(outcome)),
            text::shorten(&style::name(&outcome.path), 48),
            outcome.expected.clone(),
        ];
        row.extend(outcome.verdict.map(style::verdict));
        if outcome.tests.iter().any(Option::is_some) {
            row.extend(report.max_score.map(|_| {
                outcome
                    .score
                    .map_or(String::new(), |score| text::number(score, 2))
            }));
            row.push(style::duration(outcome.cpu_ms));
            let character = |tests: &Vec<usize>| {
                character(
                    tests.iter().filter_map(|&index| outcome.tests[index]),
                    limit,
                )
            };
            let folders: Vec<String> = folders
                .iter()
                .map(|folder| folder.iter().map(character).collect())
                .collect();
            row.push(folders.join(" "));
        }
        rows.push(row);
    }
    let scale = if each > 1 {
        format!("; each is the worst of {each} tests")
    } else {
        String::new()
    };
    let legend =
        format!(". AC   + AC in over half the limit   W T M O R J failed   - not run{scale}");
    format!("{}      {}\n", style::table(&rows), paint(DIM, legend))
}

fn character(cells: impl Iterator<Item = Cell> + Clone, limit_ms: f64) -> String {
    match cells.clone().map(|cell| cell.verdict).max() {
        None => paint(DIM, '-'),
        Some(Verdict::Accepted) if cells.clone().any(|cell| cell.cpu_ms > limit_ms / 2.0) => {
            paint(WARN, '+')
        }
        Some(Verdict::Accepted) => paint(GOOD, '.'),
        Some(verdict) => paint(style::verdict_style(verdict).bold(), &verdict.code()[..1]),
    }
}

fn status(outcome: &Outcome) -> Status {
    match (outcome.skipped, outcome.ok) {
        (true, _) => Status::Skipped,
        (_, true) => Status::Passed,
        (_, false) => Status::Failed,
    }
}

fn explain(outcome: &Outcome) -> String {
    let (mark, want) = match status(outcome) {
        Status::Passed => (paint(DIM, "note"), String::new()),
        Status::Failed => (
            mark(Status::Failed),
            format!("expected {}, but ", outcome.expected),
        ),
        Status::Skipped => (mark(Status::Skipped), String::new()),
    };
    let how = if outcome.verdict == Some(Verdict::CompileError) {
        "it does not compile:\n"
    } else {
        ""
    };
    format!(
        "{mark}  {}: {}\n",
        style::name(&outcome.path),
        indent(&format!("{want}{how}{}", outcome.message), 8)
    )
}
