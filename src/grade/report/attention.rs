//! What a person should look at: open marks, kept ones, guesses that may have cost marks, and files that could not be read.

use crate::grade::gradebook::Gradebook;
use crate::grade::mark::MarkStatus;

pub struct Concern<'a> {
    pub student_index: usize,
    pub student: &'a str,
    pub problem: &'a str,
    pub status: &'static str,
    pub reason: String,
}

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
        Some(Concern {
            student_index: id.student,
            student: &student.name,
            problem: &gradebook.assignment.problems[id.problem].name,
            status: mark.status.word(),
            reason,
        })
    })
}
