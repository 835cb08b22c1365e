//! Decides which files a program may read.
//!
//! Nothing is readable unless it is named: the system's programs and libraries,
//! the parts of `/etc` that toolchains need, and what the caller adds. Of the
//! rules above a file, the nearest decides. So a problem under `/usr` can be
//! hidden, and one built program in the hidden cache can be shown.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const SYSTEM: [&str; 10] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
];
/// How the names start of the entries of `/etc` that toolchains read.
const ETC_PREFIXES: [&str; 11] = [
    "alternatives",
    "ld.so.",
    "ld-musl",
    "localtime",
    "java",
    "python",
    "pypy",
    "perl",
    "mono",
    "fpc",
    "clang",
];

/// What the programs in one sandbox can reach, beside the system's own folders.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// Files and folders, which keep their names inside. Missing ones are left out.
    /// A FIFO among them can be written too.
    pub readable: Vec<PathBuf>,
    /// The size of the scratch folder, with what is put there; at least 1 MiB.
    pub scratch_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rule {
    Show,
    Hide,
}

/// A view, resolved against the file system.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ResolvedView {
    /// Real paths, parents first. Each rule reverses the nearest one above it.
    pub rules: Vec<(OsString, Rule)>,
    /// Names that lead through a link, each with the real path that it stands for.
    pub aliases: Vec<(OsString, OsString)>,
}

/// Whether every sandbox shows this path.
pub fn is_system_path(path: &Path) -> bool {
    let is_under = |start: &str| path.to_string_lossy().starts_with(&format!("/etc/{start}"));
    SYSTEM.iter().any(|folder| path.starts_with(folder)) || ETC_PREFIXES.into_iter().any(is_under)
}

impl View {
    pub(super) fn resolve(&self, cache_root: &Path, hidden: BTreeSet<PathBuf>) -> ResolvedView {
        let etc = fs::read_dir("/etc")
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| {
                entry
                    .file_name()
                    .to_str()
                    .is_some_and(|name| ETC_PREFIXES.iter().any(|start| name.starts_with(start)))
            });
        let shown = SYSTEM
            .iter()
            .map(PathBuf::from)
            .chain(etc.map(|entry| entry.path()));
        // Some system accounts have `/bin` or `/usr/sbin` for a home.
        let home = std::env::home_dir()
            .and_then(|home| home.canonicalize().ok())
            .filter(|home| {
                !["/usr", "/usr/bin", "/usr/sbin", "/bin", "/sbin"]
                    .map(Path::new)
                    .contains(&&**home)
            });
        let never = [PathBuf::from("/"), cache_root.to_owned()]
            .into_iter()
            .chain(home);
        resolve(shown.chain(self.readable.iter().cloned()), hidden, never)
    }
}

/// For one and the same path, `never` wins over `shown`, and `shown` over `hidden`.
fn resolve(
    shown: impl Iterator<Item = PathBuf>,
    hidden: BTreeSet<PathBuf>,
    never: impl Iterator<Item = PathBuf>,
) -> ResolvedView {
    let mut resolved = ResolvedView::default();
    let mut rules: BTreeMap<PathBuf, Rule> =
        hidden.into_iter().map(|path| (path, Rule::Hide)).collect();
    for name in shown {
        let Ok(real) = name.canonicalize() else {
            continue;
        };
        if name.is_absolute() && name != real {
            resolved.aliases.push((name.into(), real.clone().into()));
        }
        rules.insert(real, Rule::Show);
    }
    rules.extend(never.map(|path| (path, Rule::Hide)));
    for (path, &rule) in &rules {
        let above = path
            .ancestors()
            .skip(1)
            .find_map(|folder| rules.get(folder))
            .unwrap_or(&Rule::Hide);
        if rule != *above && (rule == Rule::Show || path.exists()) {
            resolved.rules.push((path.into(), rule));
        }
    }
    resolved.aliases.sort();
    resolved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rules_that_change_something_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let at = |name: &str| root.join(name);
        for name in [
            "tools/bin",
            "tools/secret/program",
            "tools/secret/more",
            "elsewhere",
            "home",
        ] {
            fs::create_dir_all(at(name)).unwrap();
        }
        std::os::unix::fs::symlink("tools", at("link")).unwrap();
        let resolved = resolve(
            [
                "link",
                "tools/bin",
                "tools/secret/program",
                "missing",
                "home",
            ]
            .map(at)
            .into_iter(),
            [
                "tools/secret",
                "tools/secret/more",
                "tools/deleted",
                "elsewhere",
            ]
            .map(at)
            .into(),
            [at("home")].into_iter(),
        );
        let rules = [
            ("tools", Rule::Show),
            ("tools/secret", Rule::Hide),
            ("tools/secret/program", Rule::Show),
        ];
        assert_eq!(
            resolved.rules,
            rules.map(|(name, rule)| (at(name).into(), rule))
        );
        assert_eq!(resolved.aliases, [(at("link").into(), at("tools").into())]);
    }
}
