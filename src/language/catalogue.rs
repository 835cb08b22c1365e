//! Every language: the built-in definitions, and a user's changes to them.
//!
//! Both are written in one versioned format, so whatever cairn can say of a
//! language, a user can say too. A change replaces only the keys that it names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Table;

use super::definition::Language;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::{format_version, text, user_folders};

const BUILT_IN: &str = include_str!("languages.toml");
const FILE_NAME: &str = "config.toml";
const FORMAT_VERSION: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "L: Deserialize<'de> + Default")]
struct Config<L> {
    version: i64,
    languages: BTreeMap<String, L>,
    extensions: BTreeMap<String, String>,
}

/// Every language, and which extension means which.
pub(super) struct Catalogue {
    pub languages: Vec<Language>,
    /// Extensions and language ids; the first match wins.
    extensions: Vec<(String, String)>,
}

impl Catalogue {
    pub fn load() -> Result<Self> {
        let Some(path) = config_path().filter(|path| path.exists()) else {
            return Self::with_changes("");
        };
        Self::with_changes(&text::read(&path, MIB)?).map_err(|error| error.in_file(&path))
    }

    pub fn with_changes(changes: &str) -> Result<Self> {
        let mut tables = parse::<Config<Table>>(BUILT_IN)?.languages;
        let changes = parse_changes(changes)?;
        let users_tables = changes.languages.clone();
        let changed: Vec<String> = changes.languages.keys().cloned().collect();
        for (id, table) in changes.languages {
            tables.entry(id).or_default().extend(table);
        }
        let mut languages = tables
            .keys()
            .map(|id| define(id, &tables, &users_tables))
            .collect::<Result<Vec<_>>>()?;
        languages.sort_by_key(|language| {
            BUILT_IN
                .find(&format!("[languages.{}]", language.id))
                .unwrap_or(usize::MAX)
        });

        let (users, others): (Vec<_>, Vec<_>) = languages
            .iter()
            .partition(|each| changed.contains(&each.id));
        let listed = users.into_iter().rev().chain(others).flat_map(|language| {
            language
                .extensions
                .iter()
                .map(|extension| (extension.clone(), language.id.clone()))
        });
        let mut catalogue = Self {
            extensions: listed.collect(),
            languages,
        };
        for (extension, name) in changes.extensions {
            let id = catalogue.named(&name)?.id.clone();
            catalogue
                .extensions
                .insert(0, (extension.trim_start_matches('.').into(), id));
        }
        Ok(catalogue)
    }

    /// The language with this id, name, alias or extension.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let answers = |language: &&Language| {
            [&language.name]
                .into_iter()
                .chain(&language.aliases)
                .any(|own| own.eq_ignore_ascii_case(name))
        };
        let all = || self.languages.iter();
        let found = all().find(|language| language.id.eq_ignore_ascii_case(name));
        found
            .or_else(|| all().find(answers))
            .or_else(|| self.of_extension(name))
            .ok_or_else(|| {
                let ids = || all().map(|language| language.id.as_str());
                let fix = match text::closest(name, ids()) {
                    Some(id) => format!("did you mean `{id}`?"),
                    None => format!(
                        "use one of {}; or define it in config.toml",
                        ids().collect::<Vec<_>>().join(", ")
                    ),
                };
                Diagnostic::input(format!(
                    "there is no language `{}`",
                    text::escape_line(name.as_bytes())
                ))
                .fix(fix)
            })
    }

    pub fn of_file(&self, name: &str) -> Option<&Language> {
        self.of_extension(Path::new(name).extension()?.to_str()?)
    }

    /// An exact match comes first, which keeps `.C` apart from `.c`.
    fn of_extension(&self, extension: &str) -> Option<&Language> {
        let exact = self.extensions.iter().find(|(own, _)| own == extension);
        let (_, id) = exact.or_else(|| {
            self.extensions
                .iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(extension))
        })?;
        self.languages.iter().find(|language| language.id == *id)
    }
}

fn config_path() -> Option<PathBuf> {
    user_folders::config()
        .ok()
        .map(|folder| folder.join(FILE_NAME))
}

fn parse_changes(text: &str) -> Result<Config<Table>> {
    // The version is read alone first: a newer file may hold keys that are unknown here.
    let whole: Table = parse(text)?;
    if whole.is_empty() {
        return Ok(Config::default());
    }
    let Some(version @ 1..) = whole.get("version").and_then(toml::Value::as_integer) else {
        return Err(
            Diagnostic::input("the config file does not state a known version")
                .fix(format!("make its first line `version = {FORMAT_VERSION}`")),
        );
    };
    format_version::check("this config file", version.unsigned_abs(), FORMAT_VERSION)?;
    // Read with types too, while mistakes still have their line numbers.
    parse::<Config<Language>>(text)?;
    parse(text)
}

fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| Diagnostic::in_toml(&error, text, FILE_NAME.as_ref()))
}

/// One language, with what it `extends` filled in.
fn define(
    id: &str,
    tables: &BTreeMap<String, Table>,
    users_tables: &BTreeMap<String, Table>,
) -> Result<Language> {
    let mut table = tables[id].clone();
    let mut lineage = vec![id];
    while let Some(parent) = tables[lineage[lineage.len() - 1]]
        .get("extends")
        .and_then(toml::Value::as_str)
    {
        let Some(inherited) = tables.get(parent).filter(|_| !lineage.contains(&parent)) else {
            return Err(
                Diagnostic::input(format!("language `{id}` can't extend `{parent}`"))
                    .fix("name the id of another language, which does not extend this one"),
            );
        };
        for (key, value) in inherited {
            if !["name", "extensions", "aliases"].contains(&key.as_str()) {
                table.entry(key).or_insert_with(|| value.clone());
            }
        }
        lineage.push(parent);
    }
    let is_users = |key: &&String| {
        let owner = lineage.iter().find(|&&id| tables[id].contains_key(*key));
        let changes = owner.and_then(|&id| users_tables.get(id));
        changes.is_some_and(|changes| changes.contains_key(*key))
    };
    let users_keys = table.keys().filter(is_users).cloned().collect();
    let mut language: Language = table.try_into().map_err(|error| {
        Diagnostic::input(format!("language `{id}` can't be read")).cause(error)
    })?;
    language.id = id.into();
    language.users_keys = users_keys;
    language.yield_to_users_flags();
    language.package_code = language
        .package_code
        .or_else(|| lineage.last().map(|&root| root.into()));
    for extension in &mut language.extensions {
        *extension = extension.trim_start_matches('.').into();
    }
    if language.name.is_empty() {
        language.name = id.into();
    }
    language.check()?;
    if language.install_hint.is_empty() {
        language.install_hint = format!("install `{}`", language.tools[0]);
    }
    Ok(language)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error_for(changes: &str) -> String {
        Catalogue::with_changes(changes).err().unwrap().to_string()
    }

    #[test]
    fn extensions_match_in_any_case_but_capital_c_is_cpp() {
        let catalogue = Catalogue::with_changes("").unwrap();
        for (file, id) in [
            ("a.c", "c"),
            ("a.C", "cpp"),
            ("SOL.CPP", "cpp"),
            ("a.Py", "python"),
            ("a.c++", "cpp"),
        ] {
            assert_eq!(catalogue.of_file(file).unwrap().id, id);
        }
        assert!(catalogue.of_file("cpp").is_none());
    }

    #[test]
    fn a_change_replaces_only_the_keys_it_names() {
        let changes = "version = 1\n[extensions]\npy = 'pypy'\n[languages.cpp]\ntools = ['g++-14']";
        let catalogue = Catalogue::with_changes(changes).unwrap();
        let cpp = catalogue.named("C++").unwrap();
        assert!(cpp.tools == ["g++-14"] && cpp.flags.contains(&"-O2".into()));
        let pypy = catalogue.of_file("a.py").unwrap();
        assert_eq!((pypy.id.as_str(), pypy.package_code()), ("pypy", "python3"));
    }

    #[test]
    fn mistakes_are_refused_with_their_cause() {
        assert!(error_for("version = 2\nnovelty = 1").contains("newer cairn"));
        assert!(error_for("[languages.c]").contains("version = 1"));
        assert!(error_for("version = 1\n[languages.c]\nflgs = []").contains("config.toml:3:1"));
        assert!(error_for("version = 1\n[languages.x]\ntools = ['x']").contains("no `run`"));
        assert!(error_for("version = 1\n[languages.c]\nrun = ['{exe}']").contains("`{exe}`"));
        assert!(
            error_for("version = 1\n[languages.python]\nextends = 'pypy'").contains("can't extend")
        );
        assert!(
            error_for("version = 1\n[extensions]\npy = 'pipy'").contains("did you mean `pypy`")
        );
    }
}
