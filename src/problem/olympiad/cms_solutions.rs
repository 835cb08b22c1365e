//! Lists the solutions in an Italian task's `sol/`, with the verdicts that task-maker's `@check-` comments declare.

use std::path::Path;

use super::programs;
use super::task::{Claim, Solution, Subtask};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, Entry};
use crate::base::model::MIB;
use crate::base::model::Verdict::{RuntimeError, TimeLimit, WrongAnswer};
use crate::base::{glob, text};
use crate::language::JuryProgram;
use crate::problem::findings::Findings;
use crate::problem::programs::is_program;

const CHECKS: [(&str, Claim); 8] = [
    ("accepted", Claim::Full),
    ("partial-score", Claim::Partial),
    ("wrong-answer", Claim::Fails(&[WrongAnswer])),
    ("time-limit-exceeded", Claim::Fails(&[TimeLimit])),
    ("wall-time-limit-exceeded", Claim::Fails(&[TimeLimit])),
    ("memory-limit-exceeded", Claim::Fails(&[RuntimeError])),
    ("runtime-error", Claim::Fails(&[RuntimeError])),
    ("zero", Claim::ANY_FAILURE),
];

pub fn read(root: &Path, subtasks: &[Subtask], findings: &Findings) -> Result<Vec<Solution>> {
    let is_reference = |entry: &Entry| ["solution", "soluzione"].contains(&entry.stem());
    let is_helper = |entry: &Entry| {
        ["grader", "stub"].contains(&entry.stem()) || entry.name.starts_with("template")
    };
    let mut entries = files::list(&root.join("sol"))?;
    entries.retain(|entry| entry.is_file() && is_program(entry) && !is_helper(entry));
    entries.sort_by_key(|entry| {
        (
            !is_reference(entry),
            is_reference(entry).then(|| programs::preference(entry)),
        )
    });
    let mut solutions = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        // The reference is often a link to one of the others.
        if entries[..index]
            .iter()
            .any(|other| other.identity() == entry.identity())
        {
            continue;
        }
        let mut claims = declared(entry, subtasks, findings)?;
        claims.extend(is_reference(entry).then_some((None, Claim::Full)));
        solutions.push(Solution {
            name: entry.name.clone(),
            program: JuryProgram {
                path: entry.path.clone(),
                ..JuryProgram::default()
            },
            is_reference: is_reference(entry),
            claims,
        });
    }
    Ok(solutions)
}

/// Lines such as `@check-accepted: small medium*`.
fn declared(
    entry: &Entry,
    subtasks: &[Subtask],
    findings: &Findings,
) -> Result<Vec<(Option<usize>, Claim)>> {
    let mut claims = Vec::new();
    let source = text::read(&entry.path, 32 * MIB)?;
    for (line, number) in source.lines().zip(1..) {
        let Some((_, check)) = line.split_once("@check-") else {
            continue;
        };
        let (word, patterns) = check.split_once(':').unwrap_or((check, ""));
        let Some(&(_, claim)) = CHECKS.iter().find(|(name, _)| *name == word.trim()) else {
            let names = CHECKS.map(|(name, _)| name).join(", ");
            return Err(Diagnostic::input(format!(
                "unknown check `@check-{}`",
                text::shorten(word.trim(), 40)
            ))
            .in_file(&entry.path)
            .on_line(number)
            .fix(format!(
                "write `@check-KIND: SUBTASK...`, where KIND is one of {names}"
            )));
        };
        for pattern in patterns.split_whitespace().filter(|word| *word != "*/") {
            let before = claims.len();
            if pattern == "*" && (claim == Claim::Full || subtasks.is_empty()) {
                claims.push((None, claim));
            } else {
                let named =
                    (0..subtasks.len()).filter(|&index| glob::fits(pattern, &subtasks[index].name));
                claims.extend(named.map(|index| (Some(index), claim)));
            }
            if claims.len() == before {
                findings.warn(format!(
                    "sol/{}:{number}: `{pattern}` names no subtask",
                    entry.name
                ));
            }
        }
    }
    Ok(claims)
}
