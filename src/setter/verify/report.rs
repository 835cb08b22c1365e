//! Shows what `verify` found: the verdict, each check, the grid, then each miss.

use anstyle::Style;

use super::json::{Check, Margin, Status, SubmissionResult, TestRun, VerifyReport, severity_name};
use super::list_report::ListReport;
use super::timing;
use crate::base::model::Verdict;
use crate::base::style::{self, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::base::text;
use crate::problem::Severity;
use crate::setter::mutants;

/// With more tests than this, one character stands for several.
const GRID_COLUMNS: usize = 56;
const FINDINGS_SHOWN: usize = 6;
const MESSAGE_LINES: usize = 8;

pub fn render(report: &VerifyReport) -> String {
    let mut out = format!("{}\n\n", headline(report));
    for check in &report.checks {
        out += &render_check(check);
        if check.name == timing::CHECK_NAME {
            let limit = &report.time_limit;
            out.extend(
                limit
                    .below
                    .iter()
                    .map(|margin| render_margin("below", margin)),
            );
            out.extend(
                limit
                    .above
                    .iter()
                    .map(|margin| render_margin("above", margin)),
            );
        }
    }
    if !report.submissions.is_empty() {
        out += &format!("\n{}", grid(report));
    }
    let explained: Vec<_> = report
        .submissions
        .iter()
        .filter(|submission| !submission.message.is_empty())
        .collect();
    if !explained.is_empty() {
        out.push('\n');
        out.extend(explained.into_iter().map(explain));
    }
    if let Some(mutants) = &report.mutants {
        out += &format!("\n{}", mutants::report::render(mutants));
    }
    out
}

/// One line a problem, to end the reports on a contest or an assignment.
pub fn render_list(list: &ListReport) -> String {
    let unusable = list.unusable.iter().map(|(problem, _)| {
        format!(
            "{}  {}: could not be verified",
            paint(BAD.bold(), "FAIL"),
            style::name(problem)
        )
    });
    list.reports
        .iter()
        .map(headline)
        .chain(unusable)
        .map(|line| line + "\n")
        .collect()
}

fn headline(report: &VerifyReport) -> String {
    let count =
        |wanted: fn(&&SubmissionResult) -> bool| report.submissions.iter().filter(wanted).count();
    let (met, skipped) = (
        count(|submission| submission.ok),
        count(|submission| submission.skipped),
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
    if let Some(mutants) = report
        .mutants
        .as_ref()
        .filter(|mutants| mutants.survived > 0)
    {
        parts.push(format!(
            "{} survived",
            text::count(mutants.survived, "mutant")
        ));
    }
    let mut unrun: Vec<_> = checks(Status::Skipped).map(str::to_owned).collect();
    if skipped > 0 {
        unrun.push(text::count(skipped, "submission"));
    }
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
    let mut lines = Vec::new();
    for finding in findings {
        let style = match finding.severity {
            Severity::Fault => BAD,
            Severity::Warning => WARN,
            Severity::Remark => DIM,
        };
        lines.push(detail(
            style,
            severity_name(finding.severity),
            &finding.message,
        ));
    }
    lines.extend(
        check
            .skipped
            .iter()
            .map(|what| detail(WARN, "skipped", what)),
    );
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

fn render_margin(side: &str, margin: &Margin) -> String {
    let [factor, wanted] = [margin.factor, margin.wanted].map(|factor| text::number(factor, 1));
    let over = if margin.stopped { "over " } else { "" };
    let or_more = if margin.stopped && side == "above" {
        "+"
    } else {
        ""
    };
    let time = style::duration(margin.cpu_ms);
    let words = format!(
        "{factor}×{or_more} ({wanted}× wanted): {} takes {over}{time} on {}",
        margin.path, margin.test
    );
    detail(DIM, &format!("room {side}"), &words)
}

/// The indexes of the tests, by folder and then by character of the grid.
fn columns(tests: &[String], each: usize) -> Vec<Vec<Vec<usize>>> {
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
    folders
        .iter()
        .map(|folder| folder.chunks(each).map(<[usize]>::to_vec).collect())
        .collect()
}

fn grid(report: &VerifyReport) -> String {
    let each = report.tests.len().div_ceil(GRID_COLUMNS).max(1);
    let folders = columns(&report.tests, each);
    let limit = report.time_limit.cpu_ms as f64;
    let mut heading = vec!["", "submission", "want", "got", "score", "time", "tests"];
    heading.retain(|title| *title != "score" || report.max_score.is_some());
    let mut rows = vec![
        heading
            .into_iter()
            .map(|title| paint(DIM, title))
            .collect::<Vec<_>>(),
    ];
    for submission in &report.submissions {
        let mut row = vec![
            mark(status(submission)),
            text::shorten(&style::name(&submission.path), 48),
            submission.expected.clone(),
        ];
        row.extend(submission.verdict.map(style::verdict));
        if submission.tests.iter().any(Option::is_some) {
            if report.max_score.is_some() {
                row.push(
                    submission
                        .score
                        .map_or(String::new(), |score| text::number(score, 2)),
                );
            }
            row.push(style::duration(submission.cpu_ms));
            let character = |tests: &Vec<usize>| {
                character(
                    tests.iter().filter_map(|&index| submission.tests[index]),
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

fn character(runs: impl Iterator<Item = TestRun> + Clone, limit_ms: f64) -> String {
    match runs.clone().map(|run| run.verdict).max() {
        None => paint(DIM, '-'),
        Some(Verdict::Accepted) if runs.clone().any(|run| run.cpu_ms > limit_ms / 2.0) => {
            paint(WARN, '+')
        }
        Some(Verdict::Accepted) => paint(GOOD, '.'),
        Some(verdict) => paint(style::verdict_style(verdict).bold(), &verdict.code()[..1]),
    }
}

fn status(submission: &SubmissionResult) -> Status {
    match (submission.skipped, submission.ok) {
        (true, _) => Status::Skipped,
        (_, true) => Status::Passed,
        (_, false) => Status::Failed,
    }
}

fn explain(submission: &SubmissionResult) -> String {
    let (mark, want) = match status(submission) {
        Status::Passed => (paint(DIM, "note"), String::new()),
        Status::Failed => (
            mark(Status::Failed),
            format!("expected {}, but ", submission.expected),
        ),
        Status::Skipped => (mark(Status::Skipped), String::new()),
    };
    let how = if submission.verdict == Some(Verdict::CompileError) {
        "it does not compile:\n"
    } else {
        ""
    };
    format!(
        "{mark}  {}: {}\n",
        style::name(&submission.path),
        indent(&format!("{want}{how}{}", submission.message), 8)
    )
}
