//! Runs the copy check on each problem and language, and ranks what it finds.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::copies::{Author, Copies, Pair, Ring};
use super::gradebook::Gradebook;
use super::mark::MarkId;
use super::similarity::{self, Search};
use super::source_text;
use crate::base::diagnostic::Result;

/// So many of the close pairs get a page. After them a pair gets one if a student of it has none yet.
const FIRST_PAGES: usize = 100;
/// So many pairs below the threshold get one.
const NEAR_MISSES: usize = 30;

/// Fills in the gradebook's `copies`, which so far holds only the archive.
pub fn run(gradebook: &mut Gradebook, threshold: Option<f64>) -> Result<()> {
    gradebook.copies.threshold = threshold.unwrap_or(similarity::DEFAULT_THRESHOLD);
    for problem in 0..gradebook.assignment.problems.len() {
        for authors in authors_by_language(gradebook, problem) {
            compare(gradebook, problem, &authors)?;
        }
    }
    let copies = &mut gradebook.copies;
    let ranked = &mut copies.ranked;
    ranked.sort_by(|a, b| similarity::strongest_first(&a.likeness, &b.likeness));
    copies.ranked.truncate(copies.close().len() + NEAR_MISSES);
    copies.rings.sort_by_key(|ring| Reverse(ring.authors.len()));
    copies.with_page = choose_pages(copies);
    Ok(())
}

fn compare(gradebook: &mut Gradebook, problem: usize, authors: &[Author]) -> Result<()> {
    let current = authors.partition_point(|it| matches!(it, Author::Student(_)));
    let search = Search {
        current,
        archived: authors.len() - current,
        starter: &gradebook.assignment.problems[problem].starter,
        threshold: gradebook.copies.threshold,
        blobs: &gradebook.blobs,
    };
    let found = search.run(|program| gradebook.sources_of(authors[program], problem))?;
    let copies = &mut gradebook.copies;
    for pair in found.pairs {
        copies.ranked.push(Pair {
            problem,
            authors: pair.programs.map(|program| authors[program]),
            likeness: pair.likeness,
            language: copies.common_code.len(),
        });
    }
    for ring in found.rings {
        let authors = ring.iter().map(|&program| authors[program]).collect();
        copies.rings.push(Ring { problem, authors });
    }
    copies.common_code.push(found.common);
    Ok(())
}

/// Those with a program for `problem`, the students first, in one group for each family of languages.
///
/// One member stands for a team.
fn authors_by_language(gradebook: &Gradebook, problem: usize) -> Vec<Vec<Author>> {
    let family_of = |entry: &str| source_text::family_of(&gradebook.toolchain, entry);
    let mut groups: BTreeMap<&str, Vec<Author>> = BTreeMap::new();
    let mut teams = HashSet::new();
    for student in 0..gradebook.students.len() {
        let team = gradebook.students[student].team.as_ref();
        if team.is_none_or(|team| teams.insert(team))
            && let Some(entry) = gradebook.file_names(MarkId { student, problem }).first()
            && let Some(family) = family_of(entry)
        {
            groups
                .entry(family)
                .or_default()
                .push(Author::Student(student));
        }
    }
    let archive = &gradebook.copies.archive;
    for (index, program) in archive.programs.iter().enumerate() {
        let entry = &archive.authors[program.author].student.files[program.files[0]];
        if program.problem == problem
            && let Some(group) = family_of(&entry.path).and_then(|it| groups.get_mut(it))
        {
            group.push(Author::Archived(index));
        }
    }
    groups.into_values().filter(|it| it.len() > 1).collect()
}

/// A ring of fifty has over a thousand pairs, which nobody reads.
fn choose_pages(copies: &Copies) -> Vec<usize> {
    let close = copies.close().len();
    let mut on_a_page = HashSet::new();
    let mut chosen = Vec::new();
    for (index, pair) in copies.ranked.iter().enumerate() {
        let is_new = pair.authors.map(|it| on_a_page.insert((pair.problem, it)));
        if index < FIRST_PAGES || index >= close || is_new.contains(&true) {
            chosen.push(index);
        }
    }
    chosen
}
