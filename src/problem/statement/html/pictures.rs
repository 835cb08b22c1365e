//! Which of a package's files a page may show as pictures.

use std::path::{Path, PathBuf};

use crate::problem::statement::assets::Assets;

/// By extension, in the order that LaTeX's bare names are tried.
const MEDIA_TYPES: [(&str, &str); 7] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("svg", "image/svg+xml"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("pdf", "application/pdf"),
];

pub fn media_type(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?.to_str()?.to_lowercase();
    let (_, media_type) = MEDIA_TYPES
        .into_iter()
        .find(|(known, _)| *known == extension)?;
    Some(media_type)
}

pub fn find(assets: &Assets, name: &str) -> Option<PathBuf> {
    let name = name.trim().replace("%20", " ");
    let with_extensions = MEDIA_TYPES.map(|(extension, _)| format!("{name}.{extension}"));
    let candidates = std::iter::once(name).chain(with_extensions);
    candidates
        .filter_map(|name| assets.find(&name))
        .find(|path| media_type(path).is_some())
}
