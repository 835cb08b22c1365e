//! Names each student's files, and links from one page to another.

use std::collections::{HashMap, HashSet};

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
