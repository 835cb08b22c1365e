//! Finds what lies beside a solution for stress testing: a brute force, a generator and a spec.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, Entry};
use crate::language::Toolchain;
use crate::testset::drafts;

pub struct Role {
    /// A file's name has one of them.
    words: &'static [&'static str],
    noun: &'static str,
    flag: &'static str,
}

pub const REFERENCE: Role = Role {
    words: &[
        "brute",
        "bruteforce",
        "bf",
        "naive",
        "slow",
        "stupid",
        "ref",
        "reference",
    ],
    noun: "brute force",
    flag: "--ref",
};

pub const GENERATOR: Role = Role {
    words: &["gen", "generate", "generator"],
    noun: "generator",
    flag: "--gen",
};

const SPEC: Role = Role {
    words: &["input", "spec"],
    noun: "spec",
    flag: "--input",
};

/// Words that tell no problem from another.
const FILLERS: [&str; 4] = ["force", "sol", "solution", "main"];

/// Whether a source is named like a brute force or a generator, as `a_brute.py` is.
pub fn is_companion(path: &Path) -> bool {
    let has_role = |word: &String| REFERENCE.is_marked_by(word) || GENERATOR.is_marked_by(word);
    words_of(path).iter().any(has_role)
}

/// The program in `folders` that has this role for `solution`.
pub fn program(
    toolchain: &Toolchain,
    role: &Role,
    solution: &Path,
    folders: &[&Path],
) -> Result<Option<PathBuf>> {
    let own = solution.canonicalize().ok();
    let is_candidate = |entry: &Entry| {
        toolchain.language_of(&entry.name).is_some()
            && words_of(&entry.path)
                .iter()
                .any(|word| role.is_marked_by(word))
            && entry.path.canonicalize().ok() != own
    };
    role.choose(solution, folders, is_candidate)
}

/// `input.spec`, or `a.spec` for `a.cpp`. A draft is none.
pub fn spec(solution: &Path, folders: &[&Path]) -> Result<Option<PathBuf>> {
    let is_spec = |entry: &Entry| entry.extension() == "spec" && entry.name != drafts::DRAFT_FILE;
    SPEC.choose(solution, folders, is_spec)
}

impl Role {
    fn is_marked_by(&self, word: &str) -> bool {
        self.words
            .contains(&word.trim_end_matches(|it: char| it.is_ascii_digit()))
    }

    /// Lower is better; `None` for a file that is named after another solution.
    fn rank(&self, path: &Path, solution: &Path) -> Option<(bool, bool)> {
        let is_telling =
            |word: &String| !self.is_marked_by(word) && !FILLERS.contains(&word.as_str());
        let telling = |path| Vec::from_iter(words_of(path).into_iter().filter(is_telling));
        let (own, wanted) = (telling(path), telling(solution));
        let is_numbered = files::name_of(path).contains(|it: char| it.is_ascii_digit());
        // A solution called `sol` is the folder's only one, so no name points at another.
        (own == wanted || own.is_empty() || wanted.is_empty())
            .then_some((own != wanted, is_numbered))
    }

    /// The best in the first folder that has any.
    fn choose(
        &self,
        solution: &Path,
        folders: &[&Path],
        is_candidate: impl Fn(&Entry) -> bool,
    ) -> Result<Option<PathBuf>> {
        for folder in folders {
            let entries = files::list(folder)?.into_iter();
            let candidates = entries.filter(|entry| entry.is_file() && is_candidate(entry));
            let ranked =
                candidates.filter_map(|it| Some((self.rank(&it.path, solution)?, it.path)));
            let mut ranked = Vec::from_iter(ranked);
            ranked.sort();
            match &ranked[..] {
                [] => {}
                [(best, first), (next, second), ..] if best == next => {
                    return Err(self.ambiguity(first, second));
                }
                [(_, best), ..] => return Ok(Some(best.strip_prefix(".").unwrap_or(best).into())),
            }
        }
        Ok(None)
    }

    fn ambiguity(&self, first: &Path, second: &Path) -> Diagnostic {
        let [first, second] = [first, second].map(files::name_of);
        Diagnostic::input(format!("several files could be the {}", self.noun))
            .cause(format!("both `{first}` and `{second}` are named like one"))
            .fix(format!("name it with {}", self.flag))
    }
}

fn words_of(path: &Path) -> Vec<String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let words = stem.split(|each: char| !each.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}
