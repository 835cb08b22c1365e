//! Reads which source file imports which, following re-exports to the file that defines a name.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A path from the crate's root, such as `["judge", "runner"]`.
pub type ItemPath = Vec<String>;

pub struct Module {
    /// Without comments and unit tests.
    pub code: String,
    imports: Vec<ItemPath>,
    re_exports: Vec<ItemPath>,
}

pub struct Crate(pub BTreeMap<ItemPath, Module>);

impl Crate {
    pub fn read(source: &Path) -> Self {
        let mut files = BTreeMap::new();
        read_folder(source, &[], &mut files);
        let modules = files.iter().map(|(path, code)| {
            let is_module = |path: &ItemPath| files.contains_key(path);
            (path.clone(), Module::parse(path, code, &is_module))
        });
        Self(modules.collect())
    }

    pub fn imported_by(&self, module: &ItemPath) -> BTreeSet<ItemPath> {
        let imports = self.0[module].imports.iter();
        let homes = imports.map(|item| self.home_of(item));
        homes.filter(|home| home != module).collect()
    }

    fn home_of(&self, item: &[String]) -> ItemPath {
        let mut length = item.len();
        while !self.0.contains_key(&item[..length]) {
            length -= 1;
        }
        let (module, rest) = item.split_at(length);
        let re_exports = &self.0[module].re_exports;
        match re_exports.iter().find(|path| path.last() == rest.first()) {
            Some(original) => self.home_of(original),
            None => module.to_vec(),
        }
    }
}

fn read_folder(folder: &Path, module: &[String], files: &mut BTreeMap<ItemPath, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let inner = [module, std::slice::from_ref(&name)].concat();
        // Drivers are wrapped around submissions; they are not cairn's own code.
        if ["drivers", "tests", "main"].contains(&name.as_str()) {
            continue;
        }
        if path.is_dir() {
            read_folder(&path, &inner, files);
        } else if path.extension().is_some_and(|end| end == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let lines = code.lines().filter(|line| !line.trim().starts_with("//"));
            let is_root = name == "mod" || name == "lib";
            let key = if is_root { module.to_vec() } else { inner };
            files.insert(key, lines.collect::<Vec<_>>().join("\n"));
        }
    }
}

impl Module {
    fn parse(here: &ItemPath, code: &str, is_module: &dyn Fn(&ItemPath) -> bool) -> Self {
        let mut module = Self {
            code: code.to_owned(),
            imports: Vec::new(),
            re_exports: Vec::new(),
        };
        let mut imported_modules = BTreeMap::new();
        let mut body = String::new();
        let mut lines = code.lines();
        while let Some(line) = lines.next() {
            let Some((visibility, start)) = line.trim().split_once("use ").filter(|(before, _)| {
                before.is_empty() || (before.starts_with("pub") && !before.contains("fn"))
            }) else {
                body = body + line + "\n";
                continue;
            };
            let mut tree = start.to_owned();
            while !tree.ends_with(';') {
                tree += lines.next().unwrap().trim();
            }
            for leaf in leaves(tree.trim_end_matches(';')) {
                match absolute(here, &leaf, is_module) {
                    Some(path) if !visibility.is_empty() => module.re_exports.push(path),
                    Some(path) if is_module(&path) => {
                        imported_modules.insert(path.last().unwrap().clone(), path);
                    }
                    Some(path) => module.imports.push(path),
                    None => {}
                }
            }
        }
        let is_separator = |letter: char| !letter.is_alphanumeric() && !"_:".contains(letter);
        for word in body.split(is_separator).filter(|word| word.contains("::")) {
            let (first, rest) = word.split_once("::").unwrap();
            let path = match imported_modules.get(first) {
                Some(start) => absolute(start, &format!("self::{rest}"), is_module),
                None => absolute(here, word, is_module),
            };
            module.imports.extend(path);
        }
        module
    }
}

/// `a::{b, c::{self, d}}` gives `a::b`, `a::c::self` and `a::c::d`.
fn leaves(tree: &str) -> Vec<String> {
    let Some((prefix, list)) = tree.split_once('{') else {
        return vec![tree.trim().split(" as ").next().unwrap().to_owned()];
    };
    let mut depth = 0;
    let branches = list[..list.len() - 1].split(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ',' && depth == 0
    });
    let branches = branches.map(str::trim).filter(|branch| !branch.is_empty());
    let ends = branches.flat_map(leaves);
    ends.map(|end| format!("{prefix}{end}")).collect()
}

/// `None` for a path into another crate.
fn absolute(
    here: &ItemPath,
    path: &str,
    is_module: &dyn Fn(&ItemPath) -> bool,
) -> Option<ItemPath> {
    let mut result = here.clone();
    for (index, part) in path.split("::").enumerate() {
        match part {
            "crate" => result.clear(),
            "super" => _ = result.pop(),
            "self" => {}
            _ => {
                result.push(part.to_owned());
                if index == 0 && !is_module(&result) {
                    return None;
                }
            }
        }
    }
    Some(result)
}
