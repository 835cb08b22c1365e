//! Renders a statement once, however often its page is asked for, until its files change.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use crate::base::diagnostic::Result;
use crate::base::files;
use crate::base::hash::Key;
use crate::base::threads::lock;
use crate::problem::Statement;

/// By the statement's file and its address: the state of its files, and the result or refusal.
type Results<T> = BTreeMap<(PathBuf, String), (String, Result<T>)>;

pub struct Memo<T>(Mutex<Results<T>>);

impl<T: Clone> Memo<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn get_or(
        &self,
        statement: &Statement,
        address: &str,
        render: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let name = (statement.path.clone(), address.to_owned());
        let state = state_of(statement)?;
        if let Some((_, result)) = lock(&self.0)
            .get(&name)
            .filter(|(known, _)| *known == state)
        {
            return result.clone();
        }
        let result = render();
        lock(&self.0).insert(name, (state, result.clone()));
        result
    }
}

/// Covers the files beside it too, which it may include or show.
fn state_of(statement: &Statement) -> Result<String> {
    let mut key = Key::new().with(statement.source()?.unwrap_or_default());
    for entry in files::list(files::parent(&statement.path))? {
        let changed = entry.path.metadata().and_then(|file| file.modified()).ok();
        key = key.with(&entry.name).with(format!("{changed:?}"));
    }
    Ok(key.to_string())
}
