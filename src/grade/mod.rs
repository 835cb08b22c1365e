//! Grades a class: a download in, a [`Book`] of marks out.
//!
//! `intake` sorts files by student, `pick` finds each program, `marking` judges
//! what the `journal` lacks, and `similarity` looks for copies. Nothing that is
//! unclear, and no fault of ours, becomes a zero.

mod assignment;
pub mod autograder;
mod book;
mod folder;
mod intake;
mod journal;
mod ledger;
mod marking;
pub mod names;
mod overrides;
mod pick;
pub mod report;
mod reveal;
mod roster;
mod settings;
mod sheet;
mod similarity;
mod spool;
mod student;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::assignment::Assignment;
pub use self::assignment::Task;
pub use self::book::{Book, Mark, Status, Suspect, rounded};
pub use self::folder::{Draft, Folder};
use self::intake::Intake;
pub use self::intake::Layout;
use self::journal::Journal;
pub use self::journal::Record;
use self::marking::Marking;
pub use self::reveal::Reveal;
pub use self::roster::Roster;
pub use self::settings::{Settings, percentage};
pub use self::sheet::number as sheet_number;
pub use self::similarity::{MOST_PAIRS, Matches};
use self::spool::Spool;
pub use self::student::Code;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::judge::{Context, Executor};

pub struct Request<'a> {
    pub settings: Settings,
    pub submissions: &'a Path,
    pub layout: Option<Layout>,
    /// Judge everything again, changed or not.
    pub rejudge: bool,
}

impl Request<'_> {
    /// Refuses a call that can't work before `out` is touched.
    pub fn check(&self, out: &Path) -> Result<()> {
        let download = self
            .submissions
            .canonicalize()
            .or_input("read", self.submissions)?;
        if out
            .canonicalize()
            .is_ok_and(|out| Folder::would_replace(&out, &download))
        {
            return Err(
                Diagnostic::input("the results would be mixed with the submissions")
                    .fix("give --out a folder of its own"),
            );
        }
        Ok(())
    }
}

pub fn run(
    cx: &Context,
    executor: &dyn Executor,
    request: &Request,
    folder: &Folder,
) -> Result<Book> {
    let Request {
        settings,
        submissions,
        ..
    } = request;
    let absolute = |path: &Path| path.canonicalize().or_input("read", path);
    let (download, out) = (absolute(submissions)?, absolute(&folder.path)?);
    cx.sandbox.hide(&download);
    cx.sandbox.hide(&out);
    let assignment = Assignment::prepare(cx, settings, &folder.state)?;

    cx.stage("reading submissions", 0);
    let spool = Spool::new_in(cx.cache.private_dir())?;
    let starters = settings.problems.iter().flat_map(|listed| &listed.starters);
    let mut skip: Vec<PathBuf> = starters
        .chain(&settings.roster)
        .flat_map(|path| path.canonicalize())
        .collect();
    skip.extend(
        assignment
            .tasks
            .iter()
            .map(|task| task.problem.root.clone())
            .chain([out]),
    );
    let intake = Intake {
        assignment: &assignment,
        toolchain: &cx.toolchain,
        spool: &spool,
    };
    let mut class = intake.read(submissions, request.layout, &skip)?;
    if class.students.is_empty() {
        return Err(Diagnostic::input(format!("`{}` holds no submissions", submissions.display()))
            .fix("give the course site's download, or a folder with a file or folder for each student"));
    }
    let roster = settings
        .roster
        .as_deref()
        .map(|path| Roster::read(path, &class))
        .transpose()?;
    roster.iter().for_each(|roster| roster.apply(&mut class));
    class
        .students
        .sort_by_cached_key(|student| (names::squash(&student.name), student.key()));
    class.students.shrink_to_fit();
    let overrides = overrides::read(
        &folder.overrides(),
        &assignment,
        &class.students,
        roster.as_ref(),
    )?;

    let journal = Journal::open(&folder.state.join("journal.jsonl"))?;
    if request.rejudge {
        journal.start_afresh()?;
    }
    let mut book = Book::new(assignment, class, journal, spool, cx.toolchain.clone());
    (book.roster, book.reveal) = (roster, settings.reveal);
    Marking {
        cx,
        executor,
        overrides: &overrides,
        all: settings.all,
    }
    .run(&mut book, &folder.ledger())?;
    book.changes = ledger::changes(&book, &folder.ledger())?;
    cx.stage("comparing", 0);
    find_suspects(&mut book)?;
    Ok(book)
}

/// Puts the reports in `draft` in place, and makes `book` the marks that the next run is compared with.
pub fn publish(book: &Book, draft: Draft) -> Result<Vec<PathBuf>> {
    draft.publish(|out| ledger::write(book, out))
}

fn find_suspects(book: &mut Book) -> Result<()> {
    for task in 0..book.assignment.tasks.len() {
        let mut families: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        let toolchain = book.toolchain.clone();
        for (number, student) in book.students.iter().enumerate() {
            let entry = book.marks_of(number)[task].files.first();
            if let Some(family) =
                entry.and_then(|&at| pick::family_of(&toolchain, &student.files[at].path))
            {
                families.entry(family).or_default().push(number);
            }
        }
        let class = families.values().map(Vec::len).sum();
        for students in families.values() {
            let starter = &book.assignment.tasks[task].starter;
            let found = similarity::search(students, class, starter, &book.spool, |at| {
                book.code_of(at, task)
            })?;
            let norm = book.norms.len();
            book.suspects.extend(
                found
                    .pairs
                    .into_iter()
                    .map(|pair| Suspect { task, pair, norm }),
            );
            book.norms.push(found.norm);
        }
    }
    book.suspects
        .sort_by(|a, b| similarity::stronger(&a.pair, &b.pair));
    book.suspects.truncate(MOST_PAIRS);
    Ok(())
}
