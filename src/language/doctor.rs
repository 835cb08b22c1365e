//! Checks the sandbox and each language with a real run, for `cairn doctor`.

use std::fmt::Write as _;

use serde::Serialize;

use super::definition::Language;
use super::toolchain::Toolchain;
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::model::Isolation;
use crate::base::threads::map_in_parallel;
use crate::base::{style, text};
use crate::sandbox;

/// What `--json` prints. Its field names are promised.
#[derive(Serialize)]
pub struct DoctorReport {
    pub ok: bool,
    version: &'static str,
    sandbox: Isolation,
    /// Why the machine can't give a better level.
    sandbox_cause: Option<String>,
    sandbox_fix: Option<String>,
    /// At `limits`, whether root's programs run as another user.
    sandbox_other_user: bool,
    cache: String,
    languages: Vec<LanguageReport>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Missing,
    Broken,
}

#[derive(Serialize)]
struct LanguageReport {
    id: String,
    name: String,
    status: Status,
    version: Option<String>,
    cause: Option<String>,
    fix: Option<String>,
}

/// Checks the `named` languages, or all if none is. Only a named one fails by being missing.
pub fn examine(toolchain: &Toolchain, named: &[String], jobs: usize) -> Result<DoctorReport> {
    let chosen: Vec<&Language> = if named.is_empty() {
        toolchain.languages().iter().collect()
    } else {
        named
            .iter()
            .map(|name| toolchain.language(name))
            .collect::<Result<_>>()?
    };
    let probe = toolchain.sandbox.probe();
    let languages = map_in_parallel(jobs, &chosen, |language| Ok(check(toolchain, language)))?;
    let passes = |entry: &LanguageReport| match entry.status {
        Status::Ok => true,
        Status::Missing => named.is_empty(),
        Status::Broken => false,
    };
    let cache = toolchain.cache.root();
    Ok(DoctorReport {
        ok: languages.iter().all(passes),
        version: env!("CARGO_PKG_VERSION"),
        sandbox: probe.level,
        sandbox_other_user: probe.other_user,
        sandbox_cause: probe.why_not_better.clone(),
        sandbox_fix: probe
            .why_not_better
            .as_ref()
            .map(|_| sandbox::remedy(probe.level)),
        cache: cache.parent().unwrap_or(cache).display().to_string(),
        languages,
    })
}

fn check(toolchain: &Toolchain, language: &Language) -> LanguageReport {
    let entry = |status, version, error: Option<Diagnostic>| {
        let details = error.as_ref().map(Diagnostic::details);
        let cause = details.map(|details| match &details.cause {
            Some(cause) => format!("{}: {cause}", details.message),
            None => details.message.clone(),
        });
        let fix = details.map(|details| {
            details
                .fix
                .as_ref()
                .unwrap_or(&language.install_hint)
                .clone()
        });
        LanguageReport {
            id: language.id.clone(),
            name: language.name.clone(),
            status,
            version,
            cause,
            fix,
        }
    };
    match toolchain.version(&language.id) {
        Ok(version) => match toolchain.self_test(&language.id) {
            Ok(()) => entry(Status::Ok, Some(version), None),
            Err(error) => entry(Status::Broken, Some(version), Some(error)),
        },
        Err(error) if error.fault() == Fault::Input => entry(Status::Missing, None, Some(error)),
        Err(error) => entry(Status::Broken, None, Some(error)),
    }
}

pub fn render(report: &DoctorReport) -> String {
    let (colour, means, promise) = match report.sandbox {
        Isolation::Full => (
            style::GOOD,
            "namespaces, seccomp and limits",
            "fit for other people's code",
        ),
        Isolation::Reduced => (
            style::GOOD,
            "Landlock, seccomp and limits",
            "fit for other people's code",
        ),
        Isolation::Limits if report.sandbox_other_user => (
            style::WARN,
            "limits, and another user for languages that every user can read",
            "fit for your own code and for an autograder",
        ),
        Isolation::Limits => (
            style::WARN,
            "time, memory and output limits",
            "for your own code only",
        ),
    };
    let mut out = format!("cairn {}\n", report.version);
    _ = writeln!(
        out,
        "sandbox  {}: {means}; {promise}",
        style::paint(colour.bold(), report.sandbox)
    );
    if report.sandbox != Isolation::Full && report.sandbox_cause.is_none() {
        out += &style::field("cause", "--sandbox or CAIRN_SANDBOX asks for this level");
    }
    out += &explain(&report.sandbox_cause, &report.sandbox_fix);
    _ = writeln!(out, "cache    {}\n", style::name(&report.cache));

    let row = |entry: &LanguageReport| {
        let version = style::name(entry.version.as_deref().unwrap_or_default());
        let (status, detail) = match entry.status {
            Status::Ok => (style::paint(style::GOOD, "ok"), version),
            Status::Broken => (style::paint(style::BAD.bold(), "broken"), version),
            Status::Missing => (
                style::paint(style::WARN, "missing"),
                style::name(entry.fix.as_deref().unwrap_or_default()),
            ),
        };
        vec![status, style::name(&entry.name), detail]
    };
    let table = style::table(&report.languages.iter().map(row).collect::<Vec<_>>());
    for (line, entry) in table.split_inclusive('\n').zip(&report.languages) {
        out += line;
        if entry.status == Status::Broken {
            out += &explain(&entry.cause, &entry.fix);
        }
    }
    out
}

fn explain(cause: &Option<String>, fix: &Option<String>) -> String {
    let field = |(label, words): (&str, &Option<String>)| {
        words
            .as_ref()
            .map(|words| style::field(label, &text::escape(words.as_bytes())))
    };
    [("cause", cause), ("fix", fix)]
        .into_iter()
        .filter_map(field)
        .collect()
}
