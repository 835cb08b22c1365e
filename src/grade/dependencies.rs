//! Follows includes and imports among a student's files, by the names that `cairn judge` tries.

use std::iter;
use std::path::Path;

use super::names;
use super::source_text::SourceText;
use crate::language::imports;

/// The relative paths that `file` may mean.
pub fn references(file: &SourceText) -> Vec<String> {
    imports::references(&file.text, names::stem(&file.name), file.syntax)
}

/// The files that `user` names, in a program that starts at `entry`.
pub fn named_by(user: &SourceText, entry: &str, files: &[SourceText]) -> Vec<usize> {
    let found = resolve(user, entry, files).into_iter();
    found.map(|(file, _)| file).collect()
}

/// The innermost folder that holds all of a program, whose entry comes first, and from which
/// every name in it is found. Empty, or ending in `/`.
pub fn root_folder(program: &[SourceText]) -> &str {
    let entry = &program[0].name;
    let holds_all = |folder: &&str| program.iter().all(|file| file.name.starts_with(folder));
    let shared = folders_above(entry).find(holds_all).unwrap_or_default();
    let found = program
        .iter()
        .flat_map(|user| resolve(user, entry, program));
    let roots = found.filter_map(|(_, root)| root).chain([shared]);
    roots.min_by_key(|root| root.len()).unwrap_or_default()
}

/// Each file that `user` names, with the folder that its name starts in unless that is `user`'s own.
fn resolve<'a>(
    user: &SourceText,
    entry: &'a str,
    files: &[SourceText],
) -> Vec<(usize, Option<&'a str>)> {
    let own_folder = folders_above(&user.name).next().unwrap_or_default();
    let mut found = Vec::new();
    for name in references(user) {
        let find_in = |folder: &str| {
            let path = imports::normalise(&Path::new(folder).join(&name));
            files.iter().position(|file| Path::new(&file.name) == path)
        };
        let beside = find_in(own_folder).map(|file| (file, None));
        let rooted = || folders_above(entry).find_map(|root| Some((find_in(root)?, Some(root))));
        found.extend(beside.or_else(rooted));
    }
    found
}

/// The innermost first.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
    folders.chain(iter::once(""))
}
