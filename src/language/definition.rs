//! One language as data: its tools and the commands that build and run it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::syntax::Syntax;
use crate::base::diagnostic::{Diagnostic, Result};

const PLACEHOLDERS: [&str; 12] = [
    "tool",
    "bin",
    "flags",
    "sources",
    "main",
    "entry",
    "class",
    "out",
    "memory_mib",
    "heap_mib",
    "young_mib",
    "stack_kib",
];

/// How to build and run one language. `docs/languages.md` explains each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    pub install_hint: String,
    /// A program that prints `ok`.
    pub self_test: String,
    pub syntax: Syntax,
    pub(super) extends: Option<String>,
    pub(super) aliases: Vec<String>,
    pub(super) package_code: Option<String>,
    pub(super) tools: Vec<String>,
    pub(super) helpers: Vec<String>,
    pub(super) locate: Option<Locate>,
    pub(super) selectors: Vec<String>,
    pub(super) version_args: Option<Vec<String>>,
    pub(super) readable: Vec<String>,
    pub(super) compile: Vec<String>,
    pub(super) precompile: Vec<String>,
    pub(super) primer: String,
    pub(super) flags: Vec<String>,
    pub(super) extra_flags: Vec<String>,
    pub(super) choices: Vec<Vec<String>>,
    pub(super) retries: Vec<Retry>,
    pub(super) sanitize: Vec<String>,
    pub(super) debug: Vec<String>,
    pub(super) include: Vec<String>,
    pub(super) crates: Option<String>,
    pub(super) run: Vec<String>,
    pub(super) env: BTreeMap<String, String>,
    pub(super) overhead_mib: u64,
    pub(super) out_of_memory: Vec<String>,
    /// The keys whose values come from the config file.
    #[serde(skip)]
    pub(super) users_keys: Vec<String>,
}

/// Asks a tool that may be a shim where the real one is.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Locate {
    pub args: Vec<String>,
    pub after: String,
    pub join: Option<String>,
}

/// Other flags to try when a compiler's refusal holds one of the words in `when`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Retry {
    pub when: Vec<String>,
    pub drop: Option<String>,
    pub add: Vec<String>,
}

impl Language {
    /// Its name in problem packages: under `include/` and in `submissions.yaml`.
    pub fn package_code(&self) -> &str {
        self.package_code.as_deref().unwrap_or(&self.id)
    }

    /// Languages whose files may make up one program share a family, such as `c` for C and C++.
    pub fn family(&self) -> &str {
        match self.syntax {
            Syntax::C | Syntax::Cpp => "c",
            Syntax::Rust => "rust",
            Syntax::Python => "python",
            Syntax::Java => "java",
            Syntax::JavaScript => "javascript",
            Syntax::Other => self.package_code(),
        }
    }

    /// Whether `--sanitize` changes how it is built.
    pub fn has_sanitizers(&self) -> bool {
        !self.sanitize.is_empty() && self.compile.iter().any(|word| word == "{flags}")
    }

    /// Whether the config file gives every source a Cargo project's crates.
    pub fn provides_crates(&self) -> bool {
        self.crates.is_some()
    }

    pub(super) fn is_users(&self, key: &str) -> bool {
        self.users_keys.iter().any(|own| own == key)
    }

    /// Whether its compiler refuses or spoils a source that is not UTF-8.
    pub(super) fn takes_only_utf8(&self) -> bool {
        match self.family() {
            "java" => {
                let flags = [&self.compile[..], &self.flags, &self.extra_flags].concat();
                let named = flags.windows(2).rfind(|pair| pair[0] == "-encoding");
                named.is_none_or(|pair| pair[1].to_ascii_lowercase().starts_with("utf"))
            }
            family => [
                "rust",
                "python",
                "javascript",
                "go",
                "kotlin",
                "csharp",
                "haskell",
            ]
            .contains(&family),
        }
    }

    /// Whether running needs the source itself, not only what a compiler made of it.
    pub(super) fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{entry}"))
    }

    pub(super) fn check(&self) -> Result<()> {
        let fault = |words: String| Diagnostic::input(format!("language `{}` {words}", self.id));
        for (key, example, words) in [
            ("tools", "ruby", &self.tools),
            ("run", "{tool}\", \"{entry}", &self.run),
        ] {
            if words.is_empty() {
                return Err(fault(format!("has no `{key}`"))
                    .fix(format!("add a line like {key} = [\"{example}\"]")));
            }
        }
        let known = || {
            PLACEHOLDERS
                .into_iter()
                .chain(self.helpers.iter().map(String::as_str))
        };
        let words = [&self.compile, &self.precompile, &self.run]
            .into_iter()
            .flatten()
            .chain(self.env.values());
        for name in words.flat_map(|word| placeholders(word)) {
            if !known().any(|known| known == name) {
                let fix = format!("use one of: {}", known().collect::<Vec<_>>().join(", "));
                return Err(fault(format!("uses `{{{name}}}`, which means nothing")).fix(fix));
            }
        }
        Ok(())
    }
}

/// The names in braces in `word`, other than a shell's `${name}`.
fn placeholders(word: &str) -> impl Iterator<Item = &str> {
    word.match_indices('{')
        .filter(|&(at, _)| !word[..at].ends_with('$'))
        .filter_map(|(at, _)| Some(word[at + 1..].split_once('}')?.0))
        .filter(|name| {
            name.len() > 1
                && name
                    .bytes()
                    .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        })
}
