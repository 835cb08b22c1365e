//! Gathers the totals that a course site will import, and what the teacher must know before that.

use super::gradebook::Gradebook;
use super::sites::{ClassTotals, Site, StudentTotal};
use crate::base::diagnostic::Result;

pub fn site(gradebook: &Gradebook) -> Site {
    let roster_site = gradebook.roster.as_ref().map(|roster| roster.site);
    Site::to_import_into(gradebook.site, roster_site)
}

/// Needs no marks, so it can refuse before anything is judged.
pub fn check_scale(gradebook: &Gradebook) -> Result<()> {
    let worksheet = gradebook
        .roster
        .as_ref()
        .filter(|it| it.site == Site::Moodle);
    super::sites::check_scale(worksheet.map(|it| &it.table), &gradebook.assignment.scale)
}

pub fn notes(gradebook: &Gradebook) -> Vec<String> {
    site(gradebook).import_notes(&class_totals(gradebook))
}

pub fn class_totals(gradebook: &Gradebook) -> ClassTotals<'_> {
    let mut students = Vec::new();
    for (index, student) in gradebook.students.iter().enumerate() {
        let Some(share) = gradebook.share(index) else {
            continue;
        };
        let entry = gradebook.roster_entry(index);
        students.push(StudentTotal {
            name: &student.name,
            download_name: &student.download_name,
            site_id: student.site_id.as_deref(),
            roster_id: entry.and_then(|entry| entry.id.as_deref()),
            roster_row: entry.map(|entry| entry.row),
            share,
        });
    }
    let export = gradebook
        .roster
        .as_ref()
        .filter(|roster| roster.site == site(gradebook));
    ClassTotals {
        title: &gradebook.assignment.title,
        points: gradebook.assignment.points,
        export: export.map(|roster| &roster.table),
        scale: &gradebook.assignment.scale,
        students,
    }
}
