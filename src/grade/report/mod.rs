//! Turns a graded class into tables, pages, feedback and a summary.
//!
//! Each report is written as a stream, one student at a time.

mod attention;
mod class_page;
mod copy_links;
mod dispute;
pub mod failure;
mod feedback;
mod json;
mod links;
mod mark_facts;
mod numbers;
mod pair_page;
mod source_listing;
mod statistics;
mod student_page;
mod summary;
mod tables;

use askama::Template;

use self::class_page::ClassPage;
pub use self::json::SummaryJson;
use self::pair_page::PairPage;
use self::statistics::TestFailures;
use self::student_page::StudentPage;
pub use self::summary::summary;
use super::gradebook::Gradebook;
use super::output_folder::StagedReports;
use crate::base::diagnostic::Result;

pub fn write_all(gradebook: &Gradebook, staged: &mut StagedReports) -> Result<()> {
    let slugs = &links::unique_slugs(gradebook);
    let mut failures = TestFailures::default();
    for (student, slug) in slugs.iter().enumerate() {
        let marks = gradebook.marks_of(student);
        let entries: Vec<_> = marks.iter().map(|mark| gradebook.log_entry(mark)).collect();
        failures.add(&entries);
        let page = StudentPage::new(gradebook, student, &entries, slugs)?;
        staged.write(&format!("students/{slug}.html"), |out| page.write_into(out))?;
        let feedback = feedback::render(gradebook, student, &entries);
        staged.write(&format!("feedback/{slug}.txt"), |out| {
            out.write_all(feedback.as_bytes())
        })?;
    }
    for &index in &gradebook.copies.with_page {
        let page = PairPage::new(gradebook, &gradebook.copies.ranked[index], slugs)?;
        let rank = index + 1;
        staged.write(&format!("pairs/{rank}.html"), |out| page.write_into(out))?;
    }
    let page = ClassPage {
        gradebook,
        slugs,
        failures,
    };
    staged.write("index.html", |out| page.write_into(out))?;
    staged.write("results.json", |out| {
        json::write_results(gradebook, slugs, out)
    })?;
    tables::write_all(gradebook, staged)
}
