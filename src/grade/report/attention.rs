//! What a person should look at: open marks, kept ones, guesses that may have cost marks, and files that could not be read.

use std::collections::BTreeMap;

use crate::base::text;
use crate::grade::gradebook::Gradebook;
use crate::grade::mark::{MarkId, MarkStatus};
use crate::grade::names;

pub struct Concern<'a> {
    pub student_index: usize,
    pub student: &'a str,
    pub problem: &'a str,
    pub status: &'static str,
    pub reason: String,
}

impl<'a> Concern<'a> {
    fn new(gradebook: &'a Gradebook, id: MarkId, reason: String) -> Self {
        Self {
            student_index: id.student,
            student: &gradebook.students[id.student].name,
            problem: &gradebook.assignment.problems[id.problem].name,
            status: gradebook.mark(id).status.word(),
            reason,
        }
    }
}

/// Marks that only wait for a rubric's points are left out, since a whole class of them would hide the rest.
pub fn concerns(gradebook: &Gradebook) -> impl Iterator<Item = Concern<'_>> {
    let undecided = gradebook
        .marks()
        .filter(|(_, mark)| mark.status != MarkStatus::Overridden);
    undecided.filter_map(|(id, mark)| {
        let student = &gradebook.students[id.student];
        let reason = match (&mark.trouble, &mark.costly_guess) {
            (Some(trouble), _) => trouble.to_string(),
            (None, Some(guess)) => format!("less than full marks, perhaps only because {guess}"),
            (None, None) => student.lost_files(id.problem).next()?.describe(),
        };
        Some(Concern::new(gradebook, id, reason))
    })
}

/// Each mark that waits for a rubric's points.
pub fn awaited(gradebook: &Gradebook) -> impl Iterator<Item = Concern<'_>> {
    let marks = gradebook.marks();
    marks.filter_map(|(id, mark)| Some(Concern::new(gradebook, id, mark.describe_awaited()?)))
}

/// The same in short: a sentence for each set of headings that marks lack.
pub fn awaited_in_short(gradebook: &Gradebook) -> Vec<String> {
    let mut students: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (id, mark) in gradebook.marks() {
        if let Some(headings) = &mark.awaited {
            let name = &gradebook.students[id.student].name;
            students.entry(headings).or_default().push(name);
        }
    }
    let sentence = |(headings, mut students): (&str, Vec<&str>)| {
        let marks = text::count(students.len(), "mark");
        students.dedup();
        let names = names::first_few(students.into_iter()).unwrap_or_default();
        format!("give points for {headings} in {marks}: {names}")
    };
    students.into_iter().map(sentence).collect()
}
