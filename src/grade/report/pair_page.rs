//! The teacher's page for one close pair: both programs, side by side.

use askama::Template;

use super::links::StudentLink;
use super::numbers::percent;
use super::source_listing::{self, SourceListing};
use crate::base::diagnostic::Result;
use crate::grade::gradebook::{ClosePair, Gradebook};
use crate::grade::mark::MarkId;

#[derive(Template)]
#[template(path = "grade/pair.html")]
pub struct PairPage<'a> {
    title: &'a str,
    problem: &'a str,
    tokens: usize,
    sides: [Side<'a>; 2],
}

struct Side<'a> {
    student: StudentLink<'a>,
    percent: String,
    listings: Vec<SourceListing>,
}

impl<'a> PairPage<'a> {
    pub fn new(gradebook: &'a Gradebook, close: &ClosePair, slugs: &'a [String]) -> Result<Self> {
        let ClosePair {
            problem,
            ref pair,
            group,
        } = *close;
        let read = |student| gradebook.sources(MarkId { student, problem });
        let sources = [read(pair.students[0])?, read(pair.students[1])?];
        let side = |own: usize, other: usize| {
            let matches = gradebook.common_code[group].matches(&sources[own], &sources[other]);
            Side {
                student: StudentLink::new(gradebook, slugs, pair.students[own]),
                percent: percent(pair.shares[own]),
                listings: source_listing::of_files(&sources[own], &matches),
            }
        };
        Ok(Self {
            title: &gradebook.assignment.title,
            problem: &gradebook.assignment.problems[problem].name,
            tokens: pair.tokens,
            sides: [side(0, 1), side(1, 0)],
        })
    }
}
