//! Writes `problem.yaml`, carrying the credits over into the target's keys.

use std::fmt::Write;

use super::context::{Export, Target};
use super::data::shared_checker_args;
use crate::base::diagnostic::Result;
use crate::base::model::MIB;
use crate::problem::{TaskType, Version, Yaml};
use crate::setter::package_text::{list, quoted, seconds, uuid};

pub fn write(export: &Export) -> Result<()> {
    let problem = export.problem;
    let old = Yaml::load(&problem.root.join("problem.yaml"))?;
    let own_uuid = old
        .get("uuid")
        .and_then(|value| value.text().ok())
        .map(str::to_owned);
    let mut lines = if export.is_current() {
        current_kind(export)
    } else {
        legacy_kind(export)
    };
    _ = writeln!(lines, "name: {}", quoted(&problem.name));
    _ = writeln!(
        lines,
        "uuid: {}",
        quoted(&own_uuid.unwrap_or_else(|| uuid(problem.name.as_bytes())))
    );
    lines += &credits(export, &old);
    lines += &limits(export);
    lines += &limits_of_tools(&old)?;
    export.staging.write("problem.yaml", lines)?;

    // The legacy format has no key for the time limit; DOMjudge and cairn read this file.
    let seconds = seconds(problem.limits.cpu_ms);
    if !export.is_current() && !problem.open_time_limit {
        export.staging.write(".timelimit", format!("{seconds}\n"))?;
    }
    if export.target == Target::Domjudge {
        let name: String = problem
            .name
            .chars()
            .filter(|&character| !"\"\\$".contains(character) && !character.is_control())
            .collect();
        export.staging.write(
            "domjudge-problem.ini",
            format!("name = \"{name}\"\ntimelimit = {seconds}\n"),
        )?;
    }
    Ok(())
}

fn words(choices: &[(bool, &'static str)]) -> Vec<&'static str> {
    choices
        .iter()
        .filter_map(|&(on, word)| on.then_some(word))
        .collect()
}

fn current_kind(export: &Export) -> String {
    let problem = export.problem;
    let kinds = words(&[
        (export.scored, "scoring"),
        (!export.scored, "pass-fail"),
        (problem.interactor.is_some(), "interactive"),
        (problem.passes > 1, "multi-pass"),
        (problem.task_type == TaskType::OutputOnly, "submit-answer"),
    ]);
    format!(
        "problem_format_version: 2025-09\ntype: [{}]\n",
        kinds.join(", ")
    )
}

fn legacy_kind(export: &Export) -> String {
    let problem = export.problem;
    let custom = !problem.compares();
    let validation = words(&[
        (!custom, "default"),
        (custom, "custom"),
        (problem.interactor.is_some(), "interactive"),
        (problem.passes > 1, "multi-pass"),
        (export.scored && export.partial_credit, "score"),
    ]);
    let mut lines = format!("validation: {}\n", validation.join(" "));
    if export.scored {
        let objective = if problem.minimise { "min" } else { "max" };
        _ = write!(
            lines,
            "type: scoring\ngrading:\n  objective: {objective}\n  show_test_data_groups: true\n"
        );
    }
    if let Some(flags @ [_, ..]) = shared_checker_args(export) {
        _ = writeln!(lines, "validator_flags: {}", quoted(&flags.join(" ")));
    }
    lines
}

fn credits(export: &Export, old: &Yaml) -> String {
    let names = |value: &Yaml| -> Vec<String> {
        let items = value
            .items()
            .iter()
            .map(|item| item.get("name").unwrap_or(item));
        items
            .filter_map(|item| item.text().ok())
            .map(str::to_owned)
            .collect()
    };
    let authors = old.get("author").or(old
        .get("credits")
        .map(|credits| credits.get("authors").unwrap_or(credits)));
    let url = old
        .get("source_url")
        .or(old.get("source").and_then(|source| source.get("url")));
    let authors_key = if export.is_current() {
        "credits"
    } else {
        "author"
    };
    let keys = [
        (authors_key, authors),
        ("source", old.get("source")),
        ("source_url", url.filter(|_| !export.is_current())),
        ("license", old.get("license")),
        ("rights_owner", old.get("rights_owner")),
    ];
    let mut lines = String::new();
    for (key, value) in keys {
        let value = value.map(names).unwrap_or_default().join(", ");
        if !value.is_empty() {
            _ = writeln!(lines, "{key}: {}", quoted(&value));
        }
    }
    let keywords = old
        .get("keywords")
        .and_then(|keywords| match export.package.version {
            Version::Legacy => keywords.words().ok(),
            _ => Some(names(keywords)),
        });
    match keywords {
        Some(keywords) if export.is_current() => lines + &list("keywords", &keywords),
        Some(keywords) => lines + &format!("keywords: {}\n", quoted(&keywords.join(" "))),
        None => lines,
    }
}

/// A checker that needs longer than usual would fail without them.
fn limits_of_tools(old: &Yaml) -> Result<String> {
    let mut lines = String::new();
    for key in [
        "compilation_time",
        "compilation_memory",
        "validation_time",
        "validation_memory",
    ] {
        if let Some(value) = old.get("limits").and_then(|limits| limits.get(key)) {
            _ = writeln!(lines, "  {key}: {}", value.number()?.ceil());
        }
    }
    Ok(lines)
}

fn limits(export: &Export) -> String {
    let problem = export.problem;
    let (limits, timing) = (problem.limits, problem.timing);
    let mut lines = format!(
        "limits:\n  memory: {}\n  output: {}\n",
        limits.memory_bytes.div_ceil(MIB),
        limits.output_bytes.div_ceil(MIB)
    );
    let (accepted, slow) = (timing.accepted_factor, timing.slow_factor);
    if export.is_current() {
        _ = write!(
            lines,
            "  time_multipliers:\n    ac_to_time_limit: {accepted:?}\n    time_limit_to_tle: {slow:?}\n"
        );
        // A stated limit must be a multiple of the resolution.
        let on_grid = problem.open_time_limit || limits.cpu_ms.is_multiple_of(timing.resolution_ms);
        let resolution = if on_grid {
            timing.resolution_ms
        } else {
            limits.cpu_ms
        };
        _ = writeln!(lines, "  time_resolution: {}", seconds(resolution));
        if !problem.open_time_limit {
            _ = writeln!(lines, "  time_limit: {}", seconds(limits.cpu_ms));
        }
    } else {
        _ = write!(
            lines,
            "  time_multiplier: {accepted}\n  time_safety_margin: {slow}\n"
        );
    }
    if problem.passes > 1 {
        _ = writeln!(lines, "  validation_passes: {}", problem.passes);
    }
    lines
}
