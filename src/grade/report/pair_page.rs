//! The teacher's page for one pair: both programs, side by side.

use askama::Template;

use super::copy_links::{self, AuthorLink};
use super::numbers::percent;
use super::source_listing::{self, SourceListing};
use crate::base::diagnostic::Result;
use crate::grade::copies::Pair;
use crate::grade::gradebook::Gradebook;

#[derive(Template)]
#[template(path = "grade/pair.html")]
pub struct PairPage<'a> {
    title: &'a str,
    problem: &'a str,
    strength: usize,
    is_close: bool,
    sides: [Side<'a>; 2],
}

struct Side<'a> {
    author: AuthorLink<'a>,
    percent: String,
    listings: Vec<SourceListing>,
}

impl<'a> PairPage<'a> {
    pub fn new(gradebook: &'a Gradebook, pair: &Pair, slugs: &'a [String]) -> Result<Self> {
        let copies = &gradebook.copies;
        let read = |author| gradebook.sources_of(author, pair.problem);
        let sources = [read(pair.authors[0])?, read(pair.authors[1])?];
        let side = |own: usize, other: usize| {
            let matches = copies.common_code[pair.language].matches(&sources[own], &sources[other]);
            Side {
                author: AuthorLink::new(gradebook, slugs, pair.authors[own]),
                percent: percent(pair.likeness.shares[own]),
                listings: source_listing::of_files(&sources[own], &matches),
            }
        };
        Ok(Self {
            title: &gradebook.assignment.title,
            problem: &gradebook.assignment.problems[pair.problem].name,
            strength: copy_links::strength_in_percent(pair),
            is_close: pair.likeness.strength >= copies.threshold,
            sides: [side(0, 1), side(1, 0)],
        })
    }
}
