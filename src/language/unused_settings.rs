//! Names the settings in a user's config file that can have no effect.

use super::definition::Language;
use super::syntax::Syntax;
use super::{outside_files, tool};
use crate::sandbox;

/// The language's id and a sentence, for each.
pub(super) fn find(language: &Language) -> Vec<(&str, String)> {
    if language.users_keys.is_empty() {
        return Vec::new();
    }
    let mut faults = unused_keys(language);
    faults.extend(unfilled_placeholders(language));
    faults.extend(unreachable_paths(language));
    faults.extend(missing_folders(language));
    let with_id = |fault| (language.id.as_str(), fault);
    faults.into_iter().map(with_id).collect()
}

fn unused_keys(language: &Language) -> Vec<String> {
    let takes_flags = |command: &[String]| command.iter().any(|word| word == "{flags}");
    let compiles = takes_flags(&language.compile);
    let uses_flags = compiles || takes_flags(&language.run);
    let mut words = (language.compile.iter().chain(&language.run)).chain(language.env.values());
    let sizes_heap = words.any(|word| word.contains("{heap_mib}") || word.contains("{young_mib}"));
    let nowhere = "neither `compile` nor `run` has the word `{flags}`";
    let not_compiled = "`compile` lacks the word `{flags}`";
    let no_trigger = language.retries.iter().any(|retry| retry.when.is_empty());
    let checks = [
        ("flags", language.flags.is_empty() || uses_flags, nowhere),
        (
            "extra_flags",
            language.extra_flags.is_empty() || uses_flags,
            nowhere,
        ),
        (
            "sanitize",
            language.sanitize.is_empty() || compiles,
            not_compiled,
        ),
        ("debug", language.debug.is_empty() || compiles, not_compiled),
        (
            "include",
            !matches!(language.syntax, Syntax::Java | Syntax::Other),
            "cairn can't follow this language's imports",
        ),
        (
            "crates",
            language.syntax == Syntax::Rust,
            "the language is not Rust",
        ),
        (
            "choices",
            language.choices.is_empty() || compiles,
            not_compiled,
        ),
        (
            "retries",
            language.retries.is_empty() || compiles,
            not_compiled,
        ),
        ("retries", !no_trigger, "one of them has no `when`"),
        (
            "choices",
            language.choices.is_empty() || !language.self_test.is_empty(),
            "there is no `self_test` to try them on",
        ),
        (
            "primer",
            language.primer.is_empty() || !language.compile.is_empty(),
            "there is no `compile`",
        ),
        (
            "precompile",
            language.precompile.is_empty() || !language.compile.is_empty(),
            "there is no `compile`",
        ),
        (
            "overhead_mib",
            language.overhead_mib == 0 || sizes_heap,
            "no command uses `{heap_mib}`",
        ),
    ];
    checks
        .into_iter()
        .filter(|&(key, is_used, _)| language.is_users(key) && !is_used)
        .map(|(key, _, why)| format!("`{key}` has no effect, since {why}"))
        .collect()
}

fn unfilled_placeholders(language: &Language) -> Vec<String> {
    let mut faults = Vec::new();
    for word in language.compile.iter().chain(&language.run) {
        for list in ["{flags}", "{sources}"] {
            if word != list && word.contains(list) {
                faults.push(format!("`{list}` is filled in only as a word by itself"));
            }
        }
    }
    if language.run.iter().any(|word| word == "{sources}") {
        faults.push("`{sources}` is empty in `run`; use `{entry}`".into());
    }
    for flag in language.users_flags() {
        if ["~/", "$HOME", "{bin}", "{out}"]
            .iter()
            .any(|it| flag.contains(it))
        {
            faults.push(format!(
                "nothing is filled in in `{flag}`; write the full path"
            ));
        }
    }
    faults
}

fn unreachable_paths(language: &Language) -> Vec<String> {
    let mut faults = Vec::new();
    for pattern in language.readable.chunks(1) {
        let is_optional = pattern[0].ends_with('*') || !language.is_users("readable");
        let paths = tool::existing_paths(pattern);
        if !is_optional && !paths.iter().any(|path| path.is_absolute()) {
            let path = &pattern[0];
            faults.push(format!(
                "`{path}` in `readable` is not the full path of anything"
            ));
        }
    }
    let mut shown = tool::existing_paths(&language.readable);
    shown.extend(tool::installations(language));
    for (path, _) in outside_files::named_paths(language) {
        let is_shown = sandbox::is_system_path(&path)
            || shown
                .iter()
                .any(|it| path.starts_with(it) || it.starts_with(&path));
        if path.exists() && !is_shown {
            let path = path.display();
            faults.push(format!("the sandbox hides `{path}`; add it to `readable`"));
        }
    }
    faults
}

fn missing_folders(language: &Language) -> Vec<String> {
    let includes = language.include.iter().map(|path| ("include", path));
    let crates = language.crates.iter().map(|path| ("crates", path));
    let exists = |path: &str| tool::expand(path).is_some_and(|it| it.is_absolute() && it.exists());
    includes
        .chain(crates)
        .filter(|(_, path)| !exists(path))
        .map(|(key, path)| format!("`{path}` in `{key}` is not the full path of anything"))
        .collect()
}
