//! Names what the teacher asked for that has no effect on this class.

use super::gradebook::Gradebook;
use super::names;
use super::settings::Settings;

pub fn list(settings: &Settings, gradebook: &Gradebook) -> Vec<String> {
    let mut notes = settings.unused.clone();
    for problem in &gradebook.assignment.problems {
        notes.extend_from_slice(&problem.unused_settings);
        for pattern in &problem.names.patterns {
            let mut files = gradebook.students.iter().flat_map(|student| &student.files);
            if !files.any(|file| names::glob(pattern, &file.path)) {
                notes.push(format!(
                    "`files: {pattern}` of `{}` fits nobody's file",
                    problem.name
                ));
            }
        }
    }
    notes.extend(
        gradebook
            .roster
            .iter()
            .flat_map(|roster| roster.unused.clone()),
    );
    notes.extend_from_slice(&gradebook.warnings);
    notes
}
