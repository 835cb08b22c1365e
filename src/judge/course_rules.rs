//! Holds a submission to a course's rules on languages, flags and names.

use super::Context;
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::language::syntax::Syntax;
use crate::language::used_names::{self, Role};
use crate::language::{Language, Source};
use crate::problem::Problem;

/// Whether a rule for the language `id` covers `language`, as one for `python` covers PyPy.
fn covers(cx: &Context, id: &str, language: &Language) -> bool {
    let named = cx.toolchain.language(id);
    named.is_ok_and(|named| named.package_code() == language.package_code())
}

/// The flags that the course adds for this source.
pub(super) fn flags_for<'a>(cx: &Context, problem: &'a Problem, source: &Source) -> &'a [String] {
    let flags = &problem.rules.flags;
    if flags.is_empty() || source.is_jurys() {
        return &[];
    }
    let of_relative = || {
        let language = cx.toolchain.language(source.language()).ok()?;
        let (_, flags) = flags.iter().find(|(id, _)| covers(cx, id, language))?;
        Some(flags)
    };
    let found = flags.get(source.language()).or_else(of_relative);
    found.map_or(&[], Vec::as_slice)
}

/// Why the source's language may not be used, if so.
pub(super) fn language_refusal(cx: &Context, problem: &Problem, source: &Source) -> Option<String> {
    let rules = &problem.rules;
    let language = cx.toolchain.language(source.language()).ok()?;
    let is_listed = rules.languages.iter().any(|id| covers(cx, id, language));
    let allowed = if source.is_jurys() {
        return None;
    } else if !rules.languages.is_empty() && !is_listed {
        let name = |id: &String| cx.toolchain.language(id).map_or(id, |it| &it.name).clone();
        Vec::from_iter(rules.languages.iter().map(name)).join(" or ")
    } else if rules.calls.is_some()
        && (source.syntax() != Syntax::Python || language.id == "python2")
    {
        "Python 3".into()
    } else {
        return None;
    };
    Some(format!(
        "{} is not allowed in this assignment; use {allowed}",
        language.name
    ))
}

/// A line for each banned name that the source uses, and each required one that it lacks.
pub(super) fn name_refusal(problem: &Problem, source: &Source) -> Result<Option<String>> {
    let rules = &problem.rules;
    if source.is_jurys() || (rules.banned.is_empty() && rules.required.is_empty()) {
        return Ok(None);
    }
    let mentions = used_names::mentions(source)?;
    let mut faults = Vec::new();
    for name in &rules.banned {
        let mut uses = mentions.iter().filter(|(_, it)| it.role == Role::Used);
        if let Some((file, mention)) = uses.find(|(_, mention)| mention.is_of(name)) {
            let line = mention.line;
            faults.push(format!(
                "{file}:{line}: `{name}` is not allowed in this assignment"
            ));
        }
    }
    for name in &rules.required {
        if !mentions.iter().any(|(_, mention)| mention.is_of(name)) {
            faults.push(format!(
                "this assignment requires `{name}`, which the program neither uses nor defines"
            ));
        }
    }
    Ok((!faults.is_empty()).then(|| text::escape(faults.join("\n").as_bytes())))
}
