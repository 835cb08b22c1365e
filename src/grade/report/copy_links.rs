//! The copy check's pairs and rings, with the names and links that reports give them.

use std::collections::HashSet;

use super::numbers::percent;
use crate::grade::copies::{Author, Pair};
use crate::grade::gradebook::Gradebook;

pub struct AuthorName<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    /// Where in the archive they are, if they are not of this class.
    pub archive: Option<&'a str>,
}

impl<'a> AuthorName<'a> {
    pub fn of(gradebook: &'a Gradebook, author: Author) -> Self {
        match author {
            Author::Student(student) => Self {
                name: &gradebook.students[student].name,
                id: gradebook.student_id(student),
                archive: None,
            },
            Author::Archived(index) => {
                let archive = &gradebook.copies.archive;
                let author = &archive.authors[archive.programs[index].author];
                Self {
                    name: &author.student.name,
                    id: author.student.site_id.as_deref(),
                    archive: Some(&author.source),
                }
            }
        }
    }

    pub fn with_archive(&self) -> String {
        match self.archive {
            Some(archive) => format!("{} ({archive})", self.name),
            None => self.name.to_owned(),
        }
    }
}

pub struct AuthorLink<'a> {
    pub who: AuthorName<'a>,
    /// Only a student has a page.
    pub slug: Option<&'a str>,
}

impl<'a> AuthorLink<'a> {
    pub fn new(gradebook: &'a Gradebook, slugs: &'a [String], author: Author) -> Self {
        Self {
            who: AuthorName::of(gradebook, author),
            slug: match author {
                Author::Student(student) => Some(&slugs[student]),
                Author::Archived(_) => None,
            },
        }
    }
}

pub struct PairLink<'a> {
    pub rank: usize,
    pub problem: &'a str,
    pub authors: [AuthorLink<'a>; 2],
    /// In percent, rounded down, so that it compares with a threshold as the exact one does.
    pub strength: usize,
    pub is_close: bool,
    pub shares: String,
    pub tokens: usize,
}

pub fn strength_in_percent(pair: &Pair) -> usize {
    (pair.likeness.strength * 100.0) as usize
}

/// The pairs that have a page: all, or the close ones of one student.
pub fn pair_links<'a>(
    gradebook: &'a Gradebook,
    slugs: &'a [String],
    of: Option<usize>,
) -> Vec<PairLink<'a>> {
    let copies = &gradebook.copies;
    let close = copies.close().len();
    let mut links = Vec::new();
    for &index in &copies.with_page {
        let (pair, is_close) = (&copies.ranked[index], index < close);
        if of.is_none_or(|student| is_close && pair.authors.contains(&Author::Student(student))) {
            links.push(PairLink {
                rank: index + 1,
                problem: &gradebook.assignment.problems[pair.problem].name,
                authors: pair.authors.map(|it| AuthorLink::new(gradebook, slugs, it)),
                strength: strength_in_percent(pair),
                is_close,
                shares: pair.likeness.shares.map(percent).join(" and "),
                tokens: pair.likeness.tokens,
            });
        }
    }
    links
}

pub struct RingLink<'a> {
    pub problem: &'a str,
    pub authors: Vec<AuthorLink<'a>>,
    /// That of its strongest pair with a page.
    pub rank: Option<usize>,
}

pub fn ring_links<'a>(gradebook: &'a Gradebook, slugs: &'a [String]) -> Vec<RingLink<'a>> {
    let copies = &gradebook.copies;
    let mut links = Vec::new();
    for ring in &copies.rings {
        let members: HashSet<&Author> = ring.authors.iter().collect();
        let is_inside = |&&index: &&usize| {
            let pair = &copies.ranked[index];
            pair.problem == ring.problem && pair.authors.iter().all(|it| members.contains(it))
        };
        let link = |&author| AuthorLink::new(gradebook, slugs, author);
        links.push(RingLink {
            problem: &gradebook.assignment.problems[ring.problem].name,
            authors: ring.authors.iter().map(link).collect(),
            rank: copies.with_page.iter().find(is_inside).map(|it| it + 1),
        });
    }
    links
}

/// The problems on which so much of a class is in a close pair that chance is a likely cause.
pub fn crowded_problems(gradebook: &Gradebook) -> Vec<&str> {
    const FEWEST_STUDENTS: usize = 10;
    let mut flagged = vec![HashSet::new(); gradebook.assignment.problems.len()];
    for pair in gradebook.copies.close() {
        let students = pair
            .authors
            .iter()
            .filter(|it| matches!(it, Author::Student(_)));
        flagged[pair.problem].extend(students);
    }
    let is_crowded = |count| count >= FEWEST_STUDENTS && count * 4 > gradebook.students.len();
    let problems = gradebook.assignment.problems.iter().zip(flagged);
    let crowded = problems.filter(|(_, flagged): &(_, HashSet<&Author>)| is_crowded(flagged.len()));
    crowded.map(|(problem, _)| &*problem.name).collect()
}
