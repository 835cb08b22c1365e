//! `cairn doctor`: the isolation level and why, and a real run in each language.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::app::{App, Exit};
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::model::Isolation;
use crate::base::style;
use crate::base::text;
use crate::base::threads::map_in_parallel;
use crate::language::{Language, Toolchain};

const EXAMPLES: &str = "\
Examples:
  cairn doctor                      the sandbox and every language
  cairn doctor cpp java             only these, and fail if one is missing
  cairn doctor --sandbox reduced    the same at a lower level

The exit code is 1 if a language is broken, or was asked for and is missing.";

/// Check the sandbox and each language on this machine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The languages to check [default: all]
    #[arg(value_name = "LANGUAGE")]
    languages: Vec<String>,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    version: &'static str,
    sandbox: Isolation,
    /// Why the machine can't give a better level.
    sandbox_cause: Option<String>,
    sandbox_fix: Option<String>,
    cache: String,
    languages: Vec<Checkup>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Missing,
    Broken,
}

#[derive(Serialize)]
struct Checkup {
    id: String,
    name: String,
    status: Status,
    version: Option<String>,
    cause: Option<String>,
    fix: Option<String>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context_without_warning()?;
    let (cache, toolchain) = (&cx.cache, &*cx.toolchain);
    let named = args
        .languages
        .iter()
        .map(|name| toolchain.language(name))
        .collect::<Result<Vec<_>>>()?;
    let chosen = if named.is_empty() {
        toolchain.languages().iter().collect()
    } else {
        named
    };
    let probe = cx.sandbox.probe();
    let languages = map_in_parallel(app.jobs(), &chosen, |language| {
        Ok(check(&toolchain, language))
    })?;
    let passes = |checkup: &Checkup| match checkup.status {
        Status::Ok => true,
        Status::Missing => args.languages.is_empty(),
        Status::Broken => false,
    };
    let report = Report {
        ok: languages.iter().all(passes),
        version: env!("CARGO_PKG_VERSION"),
        sandbox: probe.level,
        sandbox_cause: probe.why_not_better.clone(),
        sandbox_fix: probe.why_not_better.as_ref().map(|_| remedy(probe.level)),
        cache: cache
            .root()
            .parent()
            .unwrap_or(cache.root())
            .display()
            .to_string(),
        languages,
    };
    app.report(&report, || render(&report));
    Ok(if report.ok {
        Exit::Done
    } else {
        Exit::Rejected
    })
}

fn check(toolchain: &Toolchain, language: &Language) -> Checkup {
    let checkup = |status, version, error: Option<Diagnostic>| {
        let facts = error.as_ref().map(Diagnostic::details);
        let cause = facts.map(|facts| match &facts.cause {
            Some(cause) => format!("{}: {cause}", facts.message),
            None => facts.message.clone(),
        });
        let fix = facts.map(|facts| facts.fix.as_ref().unwrap_or(&language.install_hint).clone());
        Checkup {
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
            Ok(()) => checkup(Status::Ok, Some(version), None),
            Err(error) => checkup(Status::Broken, Some(version), Some(error)),
        },
        Err(error) if error.fault() == Fault::Input => checkup(Status::Missing, None, Some(error)),
        Err(error) => checkup(Status::Broken, None, Some(error)),
    }
}

/// What would raise the level, going by the usual reasons why user namespaces are closed.
fn remedy(level: Isolation) -> String {
    if !cfg!(target_os = "linux") {
        return "to run other people's code, use cairn on Linux or in a Linux virtual machine"
            .into();
    }
    let is = |setting: &str, value: &str| {
        std::fs::read_to_string(Path::new("/proc/sys").join(setting))
            .is_ok_and(|text| text.trim() == value)
    };
    let for_full = if ["/.dockerenv", "/run/.containerenv"]
        .iter()
        .any(|mark| Path::new(mark).exists())
    {
        "run cairn outside the container, or let the container create user namespaces and mount /proc".into()
    } else if is("kernel/apparmor_restrict_unprivileged_userns", "1") {
        let binary = std::env::current_exe().unwrap_or_else(|_| PathBuf::from("/path/to/cairn"));
        format!(
            "as root, put this in /etc/apparmor.d/cairn, then run `apparmor_parser -r /etc/apparmor.d/cairn`:\n  \
             abi <abi/4.0>,\n  profile cairn \"{}\" flags=(unconfined) {{ userns, }}",
            binary.display()
        )
    } else if is("kernel/unprivileged_userns_clone", "0") {
        "as root, run `sysctl kernel.unprivileged_userns_clone=1`".into()
    } else if is("user/max_user_namespaces", "0") {
        "as root, run `sysctl user.max_user_namespaces=10000`".into()
    } else {
        "use Linux 5.14 or later, with user namespaces allowed".to_owned()
    };
    let for_reduced = "\nfor `reduced`: use Linux 5.13 or later, with `landlock` in the `lsm=` boot option if there is one";
    format!(
        "for `full`: {for_full}{}",
        if level == Isolation::Limits {
            for_reduced
        } else {
            ""
        }
    )
}

fn render(report: &Report) -> String {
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

    let row = |checkup: &Checkup| {
        let version = style::name(checkup.version.as_deref().unwrap_or_default());
        let (status, detail) = match checkup.status {
            Status::Ok => (style::paint(style::GOOD, "ok"), version),
            Status::Broken => (style::paint(style::BAD.bold(), "broken"), version),
            Status::Missing => (
                style::paint(style::WARN, "missing"),
                style::name(checkup.fix.as_deref().unwrap_or_default()),
            ),
        };
        vec![status, style::name(&checkup.name), detail]
    };
    let table = style::table(&report.languages.iter().map(row).collect::<Vec<_>>());
    for (line, checkup) in table.split_inclusive('\n').zip(&report.languages) {
        out += line;
        if checkup.status == Status::Broken {
            out += &explain(&checkup.cause, &checkup.fix);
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
