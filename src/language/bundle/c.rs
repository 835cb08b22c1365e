//! Puts each local header of a C or C++ source in the place of its `#include`.
//!
//! Conditions are left to the judge's compiler. So a guarded header is left out only where
//! it is sure to have been read already, and `#pragma once` becomes a guard.

use std::collections::BTreeSet;
use std::path::Path;

use super::model::{Bundle, check_size};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::language::source::Source;
use crate::language::syntax::Syntax;
use crate::language::{imports, lexer};

const MOST_NESTED: usize = 200;

/// Where a branch of a condition is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    /// It is a header's guard.
    Always,
    Maybe,
    OnlyAtHome,
    OnlyOnJudge,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Guard {
    None,
    Macro,
    Pragma,
}

struct Joiner<'a> {
    source: &'a Source,
    bundle: Bundle,
    open_files: Vec<&'a str>,
    branches: Vec<Branch>,
    /// Guarded headers that a judge is sure to have read by now.
    read: BTreeSet<&'a str>,
}

pub fn bundle(source: &Source) -> Result<Bundle> {
    let mut joiner = Joiner {
        source,
        bundle: Bundle::default(),
        open_files: Vec::new(),
        branches: Vec::new(),
        read: BTreeSet::new(),
    };
    // The main file comes last, so that its macros can't reach the other units.
    for unit in source.units.iter().filter(|unit| **unit != source.main) {
        joiner.add(unit)?;
    }
    joiner.add(&source.main)?;
    Ok(joiner.bundle)
}

impl<'a> Joiner<'a> {
    fn add(&mut self, file: &'a str) -> Result<()> {
        if self.read.contains(file) {
            return Ok(());
        }
        let text = self.source.text_of(file);
        let masked = lexer::mask(text, Syntax::Cpp);
        let guard = guard_of(&masked);
        if guard != Guard::None && self.open_files.contains(&file) {
            return Ok(());
        }
        if self.open_files.len() >= MOST_NESTED {
            return Err(
                Diagnostic::input(format!("`{file}` includes itself without end"))
                    .fix("give it `#pragma once`"),
            );
        }
        check_size(&self.bundle.text)?;
        let is_sure = !self.branches.contains(&Branch::Maybe);
        if guard != Guard::None && is_sure {
            self.read.insert(file);
        }
        if file != self.source.main && !self.bundle.inlined.iter().any(|it| it == file) {
            self.bundle.inlined.push(file.to_owned());
        }
        let needs_guard = guard == Guard::Pragma && file != self.source.main;
        if needs_guard {
            let name = format!("BUNDLED_{}", &Key::new().with(file).to_string()[..8]);
            self.bundle.text += &format!("#ifndef {name}\n#define {name}\n");
        }
        self.open_files.push(file);
        self.add_lines(file, text, &masked, guard)?;
        self.open_files.pop();
        if needs_guard {
            self.bundle.text += "#endif\n";
        }
        Ok(())
    }

    fn add_lines(&mut self, file: &str, text: &str, masked: &str, guard: Guard) -> Result<()> {
        let mut is_guard_next = guard == Guard::Macro;
        for (line, code) in text.lines().zip(masked.lines()) {
            match imports::directive_on(code) {
                Some(("pragma", "once")) => {
                    self.add_rest(line.split_once("once").map_or("", |(_, rest)| rest));
                    continue;
                }
                Some(("include", _)) if !self.branches.contains(&Branch::OnlyAtHome) => {
                    if let Some((name, rest)) = imports::include_on(line)
                        && let Some(header) = self.find(file, name)
                    {
                        self.add(header)?;
                        self.add_rest(rest);
                        continue;
                    }
                }
                Some(("if" | "ifdef" | "ifndef", _)) if is_guard_next => {
                    is_guard_next = false;
                    self.branches.push(Branch::Always);
                }
                Some((name, condition)) => self.follow(name, condition),
                None => {}
            }
            self.bundle.text.extend([line, "\n"]);
        }
        Ok(())
    }

    /// What followed a directive on its line, which may open a comment.
    fn add_rest(&mut self, rest: &str) {
        if !rest.trim().is_empty() {
            self.bundle.text.extend([rest.trim_start(), "\n"]);
        }
    }

    fn follow(&mut self, directive: &str, condition: &str) {
        let next = match directive {
            "if" | "ifdef" | "ifndef" => branch_of(directive, condition),
            "else" | "elif" | "elifdef" | "elifndef" => match self.branches.pop() {
                Some(Branch::OnlyOnJudge) => Branch::OnlyAtHome,
                Some(Branch::OnlyAtHome) if directive == "else" => Branch::OnlyOnJudge,
                _ => Branch::Maybe,
            },
            "endif" => {
                self.branches.pop();
                return;
            }
            _ => return,
        };
        self.branches.push(next);
    }

    /// Reading has placed each header beside the file that names it, or beside the main file.
    fn find(&self, includer: &str, name: &str) -> Option<&'a str> {
        [includer, &self.source.main].into_iter().find_map(|file| {
            let path = imports::normalise(&Path::new(file).with_file_name("").join(name));
            let (found, _) = self.source.files.get_key_value(path.to_str()?)?;
            Some(found.as_str())
        })
    }
}

/// Not every judge defines `ONLINE_JUDGE`, but a header of debugging aids would build on none.
fn branch_of(directive: &str, condition: &str) -> Branch {
    let mut words = condition.replace("defined", "");
    words.retain(|each| !" \t()".contains(each));
    let name = words.trim_start_matches('!');
    let is_negated = directive == "ifndef" || words.starts_with('!');
    match (name, is_negated) {
        ("LOCAL", false) | ("ONLINE_JUDGE", true) => Branch::OnlyAtHome,
        ("LOCAL", true) | ("ONLINE_JUDGE", false) => Branch::OnlyOnJudge,
        _ => Branch::Maybe,
    }
}

fn guard_of(masked: &str) -> Guard {
    let lines: Vec<&str> = masked.lines().filter(|it| !it.trim().is_empty()).collect();
    let directives: Vec<_> = lines.iter().map(|it| imports::directive_on(it)).collect();
    if directives.contains(&Some(("pragma", "once"))) {
        return Guard::Pragma;
    }
    let [
        Some(("ifndef", name)),
        Some(("define", definition)),
        inner @ ..,
        Some(("endif", _)),
    ] = &directives[..]
    else {
        return Guard::None;
    };
    let mut depth = 0;
    for (directive, _) in inner.iter().flatten() {
        match *directive {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "endif" | "else" | "elif" if depth == 0 => return Guard::None,
            "endif" => depth -= 1,
            _ => {}
        }
    }
    if definition.split_whitespace().next() == Some(name) {
        Guard::Macro
    } else {
        Guard::None
    }
}
