//! The folders under `data/`, before any version's scoring rules make groups of them.

use super::{Member, Yaml};

#[derive(Default)]
pub struct DataFolder {
    pub name: String,
    pub settings: Yaml,
    pub children: Vec<Child>,
}

pub enum Child {
    /// An index into the problem's tests.
    Test(usize),
    Folder(DataFolder),
}

impl DataFolder {
    pub fn subfolders(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            Child::Folder(folder) => Some(folder),
            Child::Test(_) => None,
        })
    }

    /// Whether it or any folder below sets one of `keys`.
    pub fn sets_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.settings.get(key).is_some())
            || self.subfolders().any(|inner| inner.sets_any(keys))
    }

    /// Where it, or any folder below, sets one of `keys`.
    pub fn settings_for(&self, keys: &[&str]) -> Vec<&Yaml> {
        let own = keys.iter().filter_map(|key| self.settings.get(key));
        own.chain(self.subfolders().flat_map(|inner| inner.settings_for(keys)))
            .collect()
    }

    /// Its tests, at any depth.
    pub fn all_tests(&self) -> Vec<Member> {
        let tests = self.children.iter().flat_map(|child| match child {
            Child::Test(index) => vec![Member::Test(*index)],
            Child::Folder(inner) => inner.all_tests(),
        });
        tests.collect()
    }

    /// An empty group would pass unearned. `secret` stays, for generated tests to fill.
    pub fn forms_group(&self) -> bool {
        self.name == "secret" || !self.all_tests().is_empty()
    }
}
