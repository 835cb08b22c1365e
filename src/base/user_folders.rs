//! Where cairn keeps things in the user's home, by the XDG convention.

use std::path::PathBuf;

use super::diagnostic::{Diagnostic, Result};

/// What can be made again. `CAIRN_CACHE` moves it.
pub fn cache() -> Result<PathBuf> {
    let usual = if cfg!(target_os = "macos") {
        "Library/Caches"
    } else {
        ".cache"
    };
    variable("CAIRN_CACHE").map_or_else(|| folder("XDG_CACHE_HOME", usual), Ok)
}

/// What the user writes: `config.toml` and a template.
pub fn config() -> Result<PathBuf> {
    folder("XDG_CONFIG_HOME", ".config")
}

/// What must not be lost: the history, and the practice server's database.
pub fn data() -> Result<PathBuf> {
    folder("XDG_DATA_HOME", ".local/share")
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

fn folder(name: &str, under_home: &str) -> Result<PathBuf> {
    let base = variable(name).or_else(|| Some(std::env::home_dir()?.join(under_home)));
    base.map(|base| base.join("cairn")).ok_or_else(|| {
        Diagnostic::input("there is no home folder").fix(format!("set HOME or {name}"))
    })
}
