//! Writes the jury's submissions, each in the folder that says what it earns in the target.

use serde_json::Value;

use super::context::Export;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::{MIB, Verdict};
use crate::base::text;
use crate::judge::{self, Options};
use crate::language::Source;
use crate::language::function_style::{self, Signature};
use crate::problem::{Submission, Version};
use crate::setter::package_text::safe_name;

const COMMON_FOLDERS: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];

pub fn write(export: &Export) -> Result<()> {
    let keeps_rules = export.is_current() && export.package.version == Version::Current;
    for submission in &export.package.submissions {
        let (old_folder, name) = submission
            .name
            .rsplit_once('/')
            .unwrap_or(("", &submission.name));
        let folder = if keeps_rules {
            Some(old_folder)
        } else {
            folder_for(export, submission, old_folder)?
        };
        let Some(folder) = folder else {
            export.cx.warn(&format!(
                "submissions/{} is left out: no folder says what it must earn",
                submission.name
            ));
            continue;
        };
        let mut path = format!("submissions/{folder}/{}", safe_name(name));
        if export.staging.has(&path) {
            path = format!("submissions/{folder}/{}", safe_name(&submission.name));
        }
        copy(export, submission, &path)?;
    }
    if keeps_rules {
        copy_rules(export)
    } else {
        Ok(())
    }
}

fn folder_for<'a>(
    export: &Export,
    submission: &Submission,
    old_folder: &'a str,
) -> Result<Option<&'a str>> {
    let same_rules = export.package.version == Version::Legacy
        && !export.is_current()
        && export.scored == export.problem.scored;
    let usual = COMMON_FOLDERS.contains(&old_folder);
    if submission.expectation.is_accepted() {
        return Ok(Some("accepted"));
    } else if (same_rules && (usual || old_folder == "partially_accepted"))
        || (usual && !export.problem.scored)
    {
        return Ok(Some(old_folder));
    } else if !submission.expectation.must_fail() {
        return Ok(None);
    } else if export.is_current() {
        return Ok(Some("rejected"));
    }
    // Whether it earns part of the points, and how it fails, only a run can tell.
    let source = judge::read_jury_source(export.cx, export.problem, &submission.program);
    let judged = source
        .and_then(|source| judge::judge(export.cx, export.problem, &source, &Options::default()));
    let Ok(judgement) = judged else {
        return Ok(None);
    };
    Ok(match judgement.verdict {
        Verdict::JudgeError => return Err(Diagnostic::judge(judgement.message)),
        Verdict::Accepted | Verdict::CompileError => None,
        _ if export.scored && judgement.score > 0.0 => Some("partially_accepted"),
        Verdict::WrongAnswer | Verdict::OutputLimit => Some("wrong_answer"),
        Verdict::TimeLimit => Some("time_limit_exceeded"),
        Verdict::RuntimeError | Verdict::MemoryLimit => Some("run_time_error"),
    })
}

/// Other judges know nothing of function-style sources, so those go out wrapped.
fn wrapped(export: &Export, submission: &Submission) -> Result<Option<Source>> {
    let signature = export
        .problem
        .signature
        .as_deref()
        .map(Signature::parse)
        .transpose()?;
    let source = judge::read_jury_source(export.cx, export.problem, &submission.program).ok();
    let wrapped = signature
        .zip(source.as_ref())
        .and_then(|(signature, source)| function_style::wrap(source, &signature));
    Ok(wrapped)
}

/// For a format whose solutions are single files. False, with a warning, if this one is not.
pub fn copy_as_one_file(export: &Export, submission: &Submission, path: &str) -> Result<bool> {
    let is_one_file = match wrapped(export, submission)? {
        Some(whole) => whole.files().count() == 1,
        None => submission.program.path.is_file(),
    };
    if is_one_file {
        copy(export, submission, path)?;
    } else {
        export.cx.warn(&format!(
            "`{}` is left out: it is several files",
            submission.name
        ));
    }
    Ok(is_one_file)
}

fn copy(export: &Export, submission: &Submission, path: &str) -> Result<()> {
    match wrapped(export, submission)? {
        None => export.copy_tree(path, &submission.program.path),
        Some(whole) if whole.files().count() == 1 => export.staging.write(path, whole.main_text()),
        Some(whole) => export.write_source(path, &whole),
    }
}

/// `submissions.yaml`, less its scores if the scoring is dropped.
fn copy_rules(export: &Export) -> Result<()> {
    const NAME: &str = "submissions/submissions.yaml";
    let path = export.problem.root.join(NAME);
    if !path.is_file() {
        return Ok(());
    } else if export.scored == export.problem.scored {
        return export.copy_tree(NAME, &path);
    }
    let unreadable = |error| {
        Diagnostic::input("can't read the submissions' rules")
            .in_file(&path)
            .cause(error)
    };
    let mut rules: Value = serde_saphyr::from_str(&text::read(&path, MIB)?).map_err(unreadable)?;
    if drop_scores(&mut rules) {
        export.staging.write(NAME, format!("{rules:#}\n"))
    } else {
        Ok(())
    }
}

/// Whether anything is left.
fn drop_scores(rules: &mut Value) -> bool {
    let Value::Object(map) = rules else {
        return !rules.is_null();
    };
    map.retain(|key, value| key != "score" && drop_scores(value));
    !map.is_empty()
}
