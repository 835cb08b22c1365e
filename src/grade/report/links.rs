//! Names each student's files, and links from one page to another.

use std::collections::{HashMap, HashSet};

use super::numbers::percent;
use crate::base::text;
use crate::grade::gradebook::Gradebook;
use crate::grade::names;

/// A file name for each student, no two alike even where letter case is ignored.
pub fn unique_slugs(gradebook: &Gradebook) -> Vec<String> {
    let mut slugs: Vec<String> = gradebook
        .students
        .iter()
        .map(|student| names::slug(&student.name))
        .collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for slug in &slugs {
        *counts.entry(slug).or_default() += 1;
    }
    let clashing: Vec<usize> = (0..slugs.len())
        .filter(|&student| counts[&*slugs[student]] > 1)
        .collect();
    // No plain slug holds `_`, so the longer ones can only clash with each other.
    let mut taken = HashSet::new();
    for student in clashing {
        let id = gradebook.student_id(student).map(names::slug);
        for suffix in id
            .into_iter()
            .chain((1..).map(|number: usize| number.to_string()))
        {
            let slug = format!("{}_{}", slugs[student], text::shorten(&suffix, 12));
            if taken.insert(slug.clone()) {
                slugs[student] = slug;
                break;
            }
        }
    }
    slugs
}

pub struct StudentLink<'a> {
    pub name: &'a str,
    pub id: &'a str,
    pub slug: &'a str,
}

impl<'a> StudentLink<'a> {
    pub fn new(gradebook: &'a Gradebook, slugs: &'a [String], student: usize) -> Self {
        Self {
            name: &gradebook.students[student].name,
            id: gradebook.student_id(student).unwrap_or_default(),
            slug: &slugs[student],
        }
    }
}

pub struct PairLink<'a> {
    pub rank: usize,
    pub problem: &'a str,
    pub students: [StudentLink<'a>; 2],
    pub shares: String,
    pub tokens: usize,
}

/// All close pairs, or those of one student.
pub fn pair_links<'a>(
    gradebook: &'a Gradebook,
    slugs: &'a [String],
    of: Option<usize>,
) -> Vec<PairLink<'a>> {
    let mut links = Vec::new();
    for (rank, close) in (1..).zip(&gradebook.close_pairs) {
        let pair = &close.pair;
        if of.is_none_or(|student| pair.students.contains(&student)) {
            links.push(PairLink {
                rank,
                problem: &gradebook.assignment.problems[close.problem].name,
                students: pair
                    .students
                    .map(|student| StudentLink::new(gradebook, slugs, student)),
                shares: pair.shares.map(percent).join(" and "),
                tokens: pair.tokens,
            });
        }
    }
    links
}
