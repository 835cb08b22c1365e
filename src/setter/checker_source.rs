//! Tells from a checker's source whether it may give a part of a test's points.
//!
//! No package says so, yet it decides which rule of a format can stand for a group's.

use std::path::Path;

use crate::base::diagnostic::Result;
use crate::base::files;
use crate::base::model::MIB;
use crate::base::text;
use crate::problem::testlib_group;

/// These define the means of scoring, whether or not the checker uses them.
const LIBRARIES: [&str; 2] = ["testlib.h", "validate.h"];

#[derive(Default)]
pub struct CheckerSource(String);

impl CheckerSource {
    /// Reads the programs at `paths`, each a file or a folder.
    pub fn read<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        let mut source = String::new();
        for path in paths {
            let mut inside = vec![path.to_owned()];
            if path.is_dir() {
                inside = files::files_under(path)?
                    .into_iter()
                    .map(|(_, file)| file)
                    .collect();
            }
            inside.retain(|file| !LIBRARIES.contains(&files::name_of(file).as_str()));
            for file in inside {
                source += &text::read(&file, 4 * MIB).unwrap_or_default();
            }
        }
        Ok(Self(source))
    }

    /// Whether it may end with testlib's `points X`.
    pub fn gives_points(&self) -> bool {
        self.names(&["quitp", "_points"]) || self.holds(&["\"points ", "'points "])
    }

    /// Whether it may end with testlib's points, or with its `partially correct (n)`.
    pub fn scores_by_testlib(&self) -> bool {
        self.gives_points()
            || self.names(&["_pc", "_partially"])
            || self.holds(&["partially correct ("])
    }

    pub fn writes_multiplier(&self) -> bool {
        self.holds(&["score_multiplier"])
    }

    pub fn writes_score(&self) -> bool {
        self.writes_multiplier() || self.writes_points()
    }

    pub fn writes_points(&self) -> bool {
        self.holds(&["score.txt", "accept_with_score"])
    }

    pub fn asks_for_its_group(&self) -> bool {
        testlib_group::code_asks_for_group(&self.0, "checker")
    }

    fn holds(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.0.contains(text))
    }

    fn names(&self, names: &[&str]) -> bool {
        let mut words = self
            .0
            .split(|next: char| !next.is_alphanumeric() && next != '_');
        words.any(|word| names.contains(&word))
    }
}
