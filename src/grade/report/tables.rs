//! The CSV files: `grades.csv`, `totals.csv`, and the totals for a course site to import.

use std::io::{self, Write};

use crate::base::diagnostic::Result;
use crate::base::text;
use crate::grade::csv_table::CsvWriter;
use crate::grade::gradebook::Gradebook;
use crate::grade::import_table;
use crate::grade::mark::{Mark, passed_tests};
use crate::grade::names;
use crate::grade::output_folder::StagedReports;
use crate::grade::student::SkippedFile;

const GRADE_COLUMNS: &str = "student,student_id,problem,verdict,score,max_score,status,late,\
                             judged_score,weight,language,passed,tests,files,note,\
                             submitted,days_late,late_penalty,commit,rubric_points";
const TOTAL_COLUMNS: [&str; 5] = ["student", "student_id", "total", "max_total", "late"];

pub fn write_all(gradebook: &Gradebook, staged: &mut StagedReports) -> Result<()> {
    staged.write("grades.csv", |out| write_grades(gradebook, out))?;
    staged.write("totals.csv", |out| write_totals(gradebook, out))?;
    let site = import_table::site(gradebook);
    let totals = import_table::class_totals(gradebook);
    staged.write(site.table_file(), |out| site.write_table(&totals, out))
}

fn write_grades(gradebook: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let mut table = CsvWriter::for_spreadsheet(out)?;
    table.row(GRADE_COLUMNS.split(','))?;
    for (id, mark) in gradebook.marks() {
        let student = &gradebook.students[id.student];
        let problem = &gradebook.assignment.problems[id.problem];
        let entry = gradebook.log_entry(mark);
        let judgement = entry.as_ref().map(|entry| &entry.judgement);
        let mut notes = mark.notes();
        if mark.trouble.is_none() {
            notes.extend(student.lost_files(id.problem).map(SkippedFile::describe));
        }
        table.row([
            student.name.as_str(),
            gradebook.student_id(id.student).unwrap_or_default(),
            &problem.name,
            mark.verdict.map_or("", |verdict| verdict.code()),
            &number(mark.score),
            &number(Some(problem.max_score)),
            mark.status.word(),
            yes_or_no(mark.lateness.is_late),
            &number(mark.judged_score),
            &number(Some(problem.weight)),
            judgement.map_or("", |judgement| &judgement.language),
            &number(judgement.map(|judgement| passed_tests(judgement) as f64)),
            &number(judgement.map(|judgement| judgement.total_tests as f64)),
            &gradebook.file_names(id).join(" "),
            &names::single_spaced(&notes.join(". ")),
            &submitted(gradebook, mark).unwrap_or_default(),
            &number(mark.lateness.days.map(f64::from)),
            &number(mark.score.map(|_| mark.penalty)),
            &Vec::from_iter(student.commits.iter().map(|commit| &*commit.id)).join(" "),
            &number(
                mark.points
                    .iter()
                    .flatten()
                    .copied()
                    .reduce(|sum, points| sum + points),
            ),
        ])?;
    }
    table.finish()
}

fn write_totals(gradebook: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let mut table = CsvWriter::for_spreadsheet(out)?;
    let problems = gradebook.assignment.problems.iter();
    table.row(
        TOTAL_COLUMNS
            .into_iter()
            .chain(problems.map(|problem| &*problem.name)),
    )?;
    for (index, student) in gradebook.students.iter().enumerate() {
        let mut cells = vec![
            student.name.clone(),
            gradebook.student_id(index).unwrap_or_default().into(),
            number(gradebook.total(index)),
            number(Some(gradebook.assignment.points)),
            yes_or_no(student.late).into(),
        ];
        cells.extend(
            gradebook
                .marks_of(index)
                .iter()
                .map(|mark| number(mark.score)),
        );
        table.row(cells)?;
    }
    table.finish()
}

/// In the deadline's zone.
fn submitted(gradebook: &Gradebook, mark: &Mark) -> Option<String> {
    let due = gradebook.assignment.late_policy.due.as_ref();
    let zone = due.map_or(jiff::tz::TimeZone::UTC, |due| due.time_zone().clone());
    Some(
        mark.submitted?
            .to_zoned_datetime(zone)
            .strftime("%F %T%:z")
            .to_string(),
    )
}

fn number(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| text::number(value, 4))
}

fn yes_or_no(truth: bool) -> &'static str {
    if truth { "yes" } else { "no" }
}
