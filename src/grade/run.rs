//! One run of the grader, from a download to the reports in the output folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::archive::Archive;
use super::assignment::Assignment;
use super::blob_store::BlobStore;
use super::copies::Copies;
use super::copy_check;
use super::generator_record::GeneratorRecord;
use super::gradebook::Gradebook;
use super::hunt::Hunts;
use super::intake::{self, Intake, SentWork};
use super::judgement_log::JudgementLog;
use super::lateness;
use super::marking::Marking;
use super::mistake_groups;
use super::mistakes::Mistakes;
use super::output_folder::OutputFolder;
use super::reference_check;
use super::roster::Roster;
use super::settings::Settings;
use super::sites::Site;
use super::student::Class;
use super::{import_table, unused_settings};
use super::{names, overrides, previous_marks, report, roster_matching};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::judge::{Context, Executor};

pub struct GradeRequest<'a> {
    pub settings: Settings,
    pub submissions: &'a Path,
    /// What `submissions` holds, if it is a server's data folder.
    pub sent: Option<Vec<SentWork>>,
    pub out: &'a Path,
    /// Where the download is from; by default its file names tell.
    pub site: Option<Site>,
    /// Judge everything again, changed or not.
    pub rejudge: bool,
    /// How long to hunt each program that passes.
    pub hunt: Option<Duration>,
    /// Judge with run-time checks, in the languages that have them.
    pub sanitize: bool,
    /// Whether students' programs may run on this machine, and not only on a queue's workers.
    pub runs_programs_here: bool,
}

pub struct GradedClass {
    pub gradebook: Gradebook,
    /// Where the reports that somebody had edited were moved to.
    pub edited_reports: Vec<PathBuf>,
}

pub fn grade_class(
    cx: &Context,
    executor: &dyn Executor,
    request: &GradeRequest,
) -> Result<GradedClass> {
    let download = absolute(request.submissions)?;
    if absolute(request.out).is_ok_and(|out| OutputFolder::would_replace(&out, &download)) {
        return Err(
            Diagnostic::input("the results would be mixed with the submissions")
                .fix("give --out a folder of its own"),
        );
    }
    let folder = OutputFolder::claim(request.out)?;
    cx.sandbox.hide(&download);
    cx.sandbox.hide(&absolute(request.out)?);

    let mut gradebook = open_gradebook(cx, request, &folder)?;
    let mut archive = read_archive(cx, request, &gradebook)?;
    gradebook.notices.append(&mut archive.notices);
    gradebook.copies.archive = archive;
    let (overrides, unused_columns) = overrides::read(&folder.overrides(), &gradebook)?;
    gradebook.warnings = unused_settings::list(&request.settings, &gradebook);
    gradebook.warnings.extend(unused_columns);
    import_table::check_scale(&gradebook)?;
    if request.rejudge {
        gradebook.log.start_afresh()?;
    }
    let marking = Marking {
        cx,
        executor,
        overrides: &overrides,
        run_all_tests: request.settings.all,
        until_limit: false,
    };
    gradebook.assignment.sanitize = request.sanitize;
    let mut hunts = Hunts::open(
        request.out,
        &gradebook.assignment,
        request.rejudge && request.hunt.is_some(),
    )?;
    hunts.mark(
        &marking,
        &mut gradebook,
        &folder.previous_marks(),
        request.hunt,
    )?;
    gradebook.disputes = reference_check::find_disputes(&marking, &gradebook)?;
    gradebook.changes = previous_marks::changes(&gradebook, &folder.previous_marks())?;

    let import_notes = import_table::notes(&gradebook);
    gradebook.warnings.extend(import_notes);

    let plan = mistake_groups::Plan {
        is_wanted: request.settings.failing_input.unwrap_or(true),
        may_run: request.runs_programs_here,
    };
    gradebook.mistakes = mistake_groups::find(&marking, &gradebook, plan, &folder.state)?;
    gradebook.notices.extend(plan.notice(&gradebook));

    cx.stage("comparing", 0);
    copy_check::run(&mut gradebook, request.settings.copy_threshold)?;

    cx.stage("writing reports", 0);
    overrides::lay_out_rubric(&folder.overrides(), &gradebook)?;
    let mut staged = folder.stage_reports()?;
    report::write_all(&gradebook, &mut staged)?;
    let edited_reports = staged.publish(|out| previous_marks::write(&gradebook, out))?;
    Ok(GradedClass {
        gradebook,
        edited_reports,
    })
}

fn absolute(path: &Path) -> Result<PathBuf> {
    path.canonicalize().or_input("read", path)
}

/// Prepares the problems and reads the class, which has no marks yet.
fn open_gradebook(
    cx: &Context,
    request: &GradeRequest,
    folder: &OutputFolder,
) -> Result<Gradebook> {
    let settings = &request.settings;
    let mut generators = GeneratorRecord::open(&folder.state, folder.judgement_log().exists())?;
    let assignment = Assignment::prepare(cx, settings, &folder.state, &mut generators)?;

    cx.stage("reading submissions", 0);
    let blobs = BlobStore::new_in(cx.cache.private_dir())?;
    let intake = Intake {
        assignment: &assignment,
        toolchain: &cx.toolchain,
        blobs: &blobs,
    };
    let mut class = read_class(&intake, request)?;
    let mut roster = None;
    if let Some(path) = &settings.roster {
        let listed = Roster::read(path, &class, &assignment.late_policy)?;
        roster_matching::apply(&listed, &mut class);
        roster = Some(listed);
    }
    class
        .students
        .sort_by_cached_key(|student| (names::squash(&student.name), student.key()));
    lateness::grant_extensions(&settings.deadline, roster.as_ref(), &mut class)?;
    intake::read_repositories(cx, &assignment, &blobs, &mut class)?;
    lateness::settle(&assignment.late_policy, roster.as_ref(), &mut class);
    class.students.shrink_to_fit();

    Ok(Gradebook {
        assignment,
        reveal: settings.reveal.unwrap_or_default(),
        site: class.site,
        roster,
        students: class.students,
        warnings: class.warnings,
        notices: class.notices,
        disputes: Vec::new(),
        mistakes: Mistakes::default(),
        copies: Copies::default(),
        changes: Vec::new(),
        judged: 0,
        reused: 0,
        judge_errors: 0,
        marks: Vec::new(),
        log: JudgementLog::open(&folder.judgement_log())?,
        blobs,
        toolchain: cx.toolchain.clone(),
    })
}

fn read_class(intake: &Intake, request: &GradeRequest) -> Result<Class> {
    // The teacher's own files may lie among the submissions.
    let settings = &request.settings;
    let starters = settings.problems.iter().flat_map(|listed| &listed.starters);
    let programs = (settings.problems.iter()).flat_map(|listed| listed.overrides.programs());
    let inputs = (starters.chain(programs))
        .chain(&settings.roster)
        .chain(&settings.archives);
    let mut skip: Vec<PathBuf> = inputs.flat_map(|path| path.canonicalize()).collect();
    for problem in &intake.assignment.problems {
        skip.push(problem.prepared.root.clone());
    }
    skip.push(absolute(request.out)?);

    let class = match &request.sent {
        Some(works) => intake.read_sent(works)?,
        None => intake.read_class(request.submissions, request.site, &skip)?,
    };
    if class.students.is_empty() {
        let message = format!("`{}` holds no submissions", request.submissions.display());
        let fix =
            "give the course site's download, or a folder with a file or folder for each student";
        return Err(Diagnostic::input(message).fix(fix));
    }
    Ok(class)
}

fn read_archive(cx: &Context, request: &GradeRequest, gradebook: &Gradebook) -> Result<Archive> {
    let mut skip = vec![absolute(request.submissions)?, absolute(request.out)?];
    for problem in &gradebook.assignment.problems {
        skip.push(problem.prepared.root.clone());
    }
    let intake = Intake {
        assignment: &gradebook.assignment,
        toolchain: &cx.toolchain,
        blobs: &gradebook.blobs,
    };
    let archive = Archive::read(&intake, &request.settings.archives, &skip)?;
    // It holds working solutions.
    for path in &request.settings.archives {
        cx.sandbox.hide(&absolute(path)?);
    }
    Ok(archive)
}
