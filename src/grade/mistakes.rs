//! A class's failures, grouped by mistake.

use std::collections::HashMap;

use super::example::Example;
use super::mark::MarkId;

#[derive(Default)]
pub struct Mistakes {
    /// The most common first.
    pub groups: Vec<Mistake>,
    /// What each student may be shown.
    pub shown: HashMap<MarkId, Example>,
}

impl Mistakes {
    /// Those that two or more students made.
    pub fn shared(&self) -> &[Mistake] {
        &self.groups[..self.groups.partition_point(|it| it.students.len() > 1)]
    }
}

pub struct Mistake {
    pub problem: usize,
    /// The name of the test that the input is, if it is one.
    pub test: Option<String>,
    /// The first student's.
    pub example: Example,
    pub students: Vec<usize>,
}
