//! Reads the keys of an assignment file that change how one problem is judged.
//!
//! Each may stand at the top, for every problem, or in a problem's entry, where it wins.
//! Banned and required names add up instead, so that no ban is lifted by accident.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::model::MIB;
use crate::base::text;
use crate::judge::Context;
use crate::judge::compare::Rules;
use crate::language::Language;
use crate::language::lexer::is_word_character;
use crate::language::syntax::Syntax;
use crate::problem::{Calls, CourseRules, GivenCheckers, Problem, Protocol, Yaml};

/// The keys that bind a student's program, and never the jury's.
pub(super) const RULE_KEYS: [&str; 6] = [
    "languages",
    "flags",
    "banned",
    "required",
    "memory_errors",
    "memory_leaks",
];
/// The keys that say how any program is run and its output compared.
pub(super) const JUDGING_KEYS: [&str; 21] = [
    "time_limit",
    "memory_limit",
    "output_limit",
    "tolerance",
    "absolute_tolerance",
    "relative_tolerance",
    "case_sensitive",
    "exact_lines",
    "exact_spacing",
    "any_order",
    "numbers_only",
    "pattern",
    "input_file",
    "output_file",
    "any_exit_code",
    "reference",
    "checker",
    "interactor",
    "convention",
    "calls",
    "setup",
];

/// A course's rules as a file gives them, before this machine's languages are known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ListedRules {
    pub rules: CourseRules,
    /// Where each name in `rules.languages` stands, for messages.
    language_places: Vec<Place>,
    flag_places: BTreeMap<String, Place>,
}

/// One problem's entry, in its file.
pub(super) struct Entry<'a> {
    pub file: &'a Yaml,
    pub own: &'a Yaml,
    /// A contest's `languages` are for its server alone.
    pub is_contest: bool,
}

impl<'a> Entry<'a> {
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Yaml) -> Result<T>,
    ) -> Result<Option<T>> {
        self.own
            .get(key)
            .or(self.file.get(key))
            .map(read)
            .transpose()
    }

    fn is_on(&self, key: &str) -> Result<bool> {
        Ok(self.read(key, Yaml::flag)?.unwrap_or(false))
    }

    /// The values under `key`, the file's before the entry's.
    fn both(&self, key: &str) -> impl Iterator<Item = &'a Yaml> {
        [self.file.get(key), self.own.get(key)]
            .into_iter()
            .flatten()
    }

    pub fn path(&self, key: &str) -> Result<Option<PathBuf>> {
        let folder = self.file.file().parent().unwrap_or(Path::new(""));
        self.read(key, |yaml| Ok(folder.join(yaml.text()?)))
    }

    pub fn file_name(&self, key: &str) -> Result<Option<String>> {
        self.read(key, |yaml| {
            let name = yaml.text()?;
            if Path::new(name).file_name().is_none_or(|own| own != name) {
                return Err(yaml.expected("a file's name, with no folder"));
            }
            Ok(name.to_owned())
        })
    }

    /// The comparison's keys, as flags of the built-in comparison.
    pub fn compare_flags(&self) -> Result<Vec<String>> {
        let mut flags: Vec<String> = Vec::new();
        // Each is tried as it is added, so that a fault gets its own line.
        let mut add = |yaml: &Yaml, words: &[&str]| {
            flags.extend(words.iter().map(|&word| word.to_owned()));
            let parsed = Rules::parse(&flags).map(drop);
            parsed.map_err(|error| error.at(place_of(yaml)))
        };
        for (key, flag) in [
            ("case_sensitive", "case_sensitive"),
            ("exact_lines", "exact_lines"),
            ("exact_spacing", "space_change_sensitive"),
            ("numbers_only", "numbers_only"),
        ] {
            if self.is_on(key)? {
                self.read(key, |yaml| add(yaml, &[flag]))?;
            }
        }
        if self.is_on("exact_spacing")? {
            self.read("exact_spacing", |yaml| add(yaml, &["case_sensitive"]))?;
        }
        for (key, flag) in [
            ("tolerance", "float_tolerance"),
            ("absolute_tolerance", "float_absolute_tolerance"),
            ("relative_tolerance", "float_relative_tolerance"),
        ] {
            self.read(key, |yaml| match yaml.number() {
                Ok(0.0) => Ok(()),
                Ok(error @ 0.0..) => add(yaml, &[flag, &error.to_string()]),
                _ => Err(yaml.expected("a number of 0 or more, such as 1e-6")),
            })?;
        }
        self.read("pattern", |yaml| match yaml.text()? {
            "" => Ok(()),
            pattern => add(yaml, &["pattern", pattern]),
        })?;
        // Whether this goes with the others depends on the kind of problem, so it is not tried.
        let order = self.read("any_order", |yaml| match yaml.flag() {
            Ok(is_on) => Ok(is_on.then_some("any_order")),
            Err(_) => yaml.choice(&[
                ("true", Some("any_order")),
                ("lines", Some("any_line_order")),
                ("tokens", Some("any_token_order")),
            ]),
        })?;
        flags.extend(order.flatten().map(String::from));
        Ok(flags)
    }

    pub fn checkers(&self) -> Result<GivenCheckers> {
        let conventions = [("testlib", Protocol::Testlib), ("icpc", Protocol::Icpc)];
        let given = GivenCheckers {
            checker: self.path("checker")?,
            interactor: self.path("interactor")?,
            protocol: self.read("convention", |yaml| yaml.choice(&conventions))?,
        };
        let program = self.both("interactor").chain(self.both("checker")).last();
        match (program, self.both("convention").last()) {
            (Some(program), _) if !self.compare_flags()?.is_empty() => {
                let key = program.key();
                let error = program.error(format!("the `{key}` decides what is right"));
                Err(error
                    .cause("so a key such as `tolerance` or `pattern` would have no effect")
                    .fix("move the comparison's keys under the problems that need them"))
            }
            (None, Some(convention)) => {
                let error = convention.error("`convention` is for a `checker` or an `interactor`");
                Err(error.fix("put it beside one, or remove it"))
            }
            _ => Ok(given),
        }
    }

    pub fn rules(&self) -> Result<ListedRules> {
        let mut listed = ListedRules::default();
        let languages = self.both("languages").last();
        if let Some(yaml) = languages.filter(|_| !self.is_contest) {
            for (name, item) in names(yaml)? {
                listed.rules.languages.push(name.into());
                listed.language_places.push(place_of(item));
            }
        }
        for yaml in self.both("flags") {
            if !yaml.is_map() {
                let error = yaml.expected("given for each language");
                return Err(error.fix("write, for example, `flags: {c: [-Wall, -Werror]}`"));
            }
            for entry in yaml.entries()? {
                let language = entry.key().to_owned();
                listed.flag_places.insert(language.clone(), place_of(entry));
                listed.rules.flags.insert(language, compiler_flags(entry)?);
            }
        }
        let rules = &mut listed.rules;
        rules.banned = self.rule_names("banned")?;
        rules.required = self.rule_names("required")?;
        if let Some(name) = rules.banned.iter().find(|it| rules.required.contains(it)) {
            let yaml = self.both("required").last().unwrap_or(self.own);
            let error = yaml.error(format!("`{name}` is both banned and required"));
            return Err(
                error.fix("a ban allows the student's own function of that name; remove one")
            );
        }
        rules.memory_errors = self.read("memory_errors", share)?.unwrap_or(0.0);
        rules.memory_leaks = self.read("memory_leaks", share)?.unwrap_or(0.0);
        rules.any_exit_code = self.is_on("any_exit_code")?;
        rules.calls = self.calls()?;
        Ok(listed)
    }

    fn calls(&self) -> Result<Option<Calls>> {
        let Some(path) = self.path("setup")? else {
            return Ok(self.is_on("calls")?.then(Calls::default));
        };
        if self.read("calls", Yaml::flag)? == Some(false) {
            return Ok(None);
        }
        let setup = text::read(&path, MIB)?;
        Ok(Some(Calls { setup }))
    }

    fn rule_names(&self, key: &str) -> Result<Vec<String>> {
        let mut all: Vec<String> = Vec::new();
        for yaml in self.both(key) {
            for (written, item) in names(yaml)? {
                let name = written.trim_end_matches("()").trim_end_matches(".*");
                let name = name.trim_matches(['<', '>', '.']);
                let is_in_name = |each: char| is_word_character(each) || ".:/+-".contains(each);
                if name.is_empty() || !name.chars().all(is_in_name) {
                    let error = item.error(format!("`{written}` is not a name"));
                    return Err(error.fix("list names alone, as in [qsort, string.h, math.sqrt]"));
                }
                if !all.iter().any(|known| known == name) {
                    all.push(name.into());
                }
            }
        }
        Ok(all)
    }
}

impl ListedRules {
    pub(super) fn apply(&self, cx: &Context, problem: &mut Problem) -> Result<()> {
        let mut rules = self.resolve(cx)?;
        rules.calls = rules.calls.or(problem.rules.calls.take());
        let mut allowed = rules
            .languages
            .iter()
            .flat_map(|id| cx.toolchain.language(id));
        let is_limited = !rules.languages.is_empty();
        if rules.calls.is_some() && is_limited && !allowed.any(|it| it.syntax == Syntax::Python) {
            let message = format!("the tests of `{}` are Python calls", problem.id);
            return Err(Diagnostic::input(message).fix("give that problem `languages: [python]`"));
        }
        problem.rules = rules;
        Ok(())
    }

    /// The rules with each language under its id. Flags that can't build anything are refused.
    fn resolve(&self, cx: &Context) -> Result<CourseRules> {
        let toolchain = &cx.toolchain;
        let mut rules = CourseRules {
            languages: Vec::new(),
            flags: BTreeMap::new(),
            ..self.rules.clone()
        };
        let mut allowed = Vec::new();
        for (name, place) in self.rules.languages.iter().zip(&self.language_places) {
            let language = toolchain
                .language(name)
                .map_err(|it| it.at(place.clone()))?;
            rules.languages.push(language.id.clone());
            allowed.push(language);
        }
        for (name, flags) in self.rules.flags.iter().filter(|(_, it)| !it.is_empty()) {
            let placed = |error: Diagnostic| error.at(self.flag_places[name].clone());
            let language = toolchain.language(name).map_err(placed)?;
            let code = language.package_code();
            if allowed.is_empty() || allowed.iter().any(|it| it.package_code() == code) {
                toolchain.check_flags(language, flags).map_err(placed)?;
                rules.flags.insert(language.id.clone(), flags.clone());
            } else {
                cx.warn(&format!(
                    "the flags for `{name}` are not used where `languages` leaves it out"
                ));
            }
        }
        let manages_memory = |it: &&Language| matches!(it.syntax, Syntax::C | Syntax::Cpp);
        if rules.checks_memory() && !allowed.is_empty() && !allowed.iter().any(manages_memory) {
            cx.warn("`memory_errors` and `memory_leaks` are not used where neither C nor C++ is allowed");
        }
        Ok(rules)
    }
}

fn place_of(yaml: &Yaml) -> Place {
    Place {
        file: yaml.file().display().to_string(),
        line: Some(yaml.line()),
        ..Place::default()
    }
}

/// The items of a list, or of one text with commas between them.
fn names(yaml: &Yaml) -> Result<Vec<(&str, &Yaml)>> {
    let mut names = Vec::new();
    for item in yaml.items() {
        let parts = item.text()?.split([',', ';']).map(str::trim);
        names.extend(parts.filter(|it| !it.is_empty()).map(|name| (name, item)));
    }
    Ok(names)
}

/// A list or one text. `[-Wall -Werror]` is two flags, and `"-DNAME=a b"` is one.
fn compiler_flags(yaml: &Yaml) -> Result<Vec<String>> {
    let mut flags = Vec::new();
    for item in yaml.items() {
        let text = item.text()?.trim();
        if text.starts_with("-D") && !text.contains(" -") {
            flags.push(text.to_owned());
        } else {
            flags.extend(text.split_whitespace().map(String::from));
        }
    }
    Ok(flags)
}

pub fn share(yaml: &Yaml) -> Result<f64> {
    percentage(yaml.text()?).map_err(|what| yaml.expected(&what))
}

/// `10%` or `10` as 0.1. A bare `0.1` could mean either, so it is refused.
pub fn percentage(words: &str) -> Result<f64, String> {
    let is_ambiguous = |number: f64| !words.contains('%') && number > 0.0 && number < 1.0;
    let digits = words.trim().trim_end_matches('%').trim_end();
    match digits.replace(',', ".").parse() {
        Ok(number) if (0.0..=100.0).contains(&number) && !is_ambiguous(number) => {
            Ok(number / 100.0)
        }
        _ => Err("a percentage from 0% to 100%, such as 10%".into()),
    }
}
