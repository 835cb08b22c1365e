//! Names what the teacher asked for that has no effect on this class.

use super::gradebook::Gradebook;
use super::names;
use super::settings::Settings;
use super::sites::Site;
use crate::base::text;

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
    notes.extend(unused_lateness(settings, gradebook));
    notes
}

fn unused_lateness(settings: &Settings, gradebook: &Gradebook) -> Option<String> {
    let late = gradebook.students.iter().filter(|it| it.late).count();
    let roster = gradebook.roster.as_ref();
    let Some(penalty) = settings.late_penalty else {
        let students = text::count(late, "student");
        return (late > 0)
            .then(|| format!("no late penalty is set, though {students} handed in late"));
    };
    if penalty == 0.0 {
        return None;
    }
    if gradebook.site != Site::Canvas && !roster.is_some_and(|roster| roster.tells_lateness()) {
        let note = "the late penalty is not used: nothing says who was late; give a roster with a column `late`";
        return Some(note.into());
    }
    (late > 0 && roster?.counts_days_late()).then(|| {
        "`days late` says only who was late: the penalty is the same for any number of days".into()
    })
}
