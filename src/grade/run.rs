//! One run of the grader, from a download to the reports in the output folder.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::assignment::Assignment;
use super::blob_store::BlobStore;
use super::generator_record::GeneratorRecord;
use super::gradebook::{ClosePair, Gradebook};
use super::hunt::Hunts;
use super::intake::{self, Intake, SentWork};
use super::judgement_log::JudgementLog;
use super::lateness;
use super::mark::MarkId;
use super::marking::Marking;
use super::output_folder::OutputFolder;
use super::reference_check;
use super::roster::Roster;
use super::settings::Settings;
use super::sites::Site;
use super::source_text;
use super::student::Class;
use super::{import_table, unused_settings};
use super::{names, overrides, previous_marks, report, roster_matching, similarity};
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

    cx.stage("comparing", 0);
    find_close_pairs(&mut gradebook)?;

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
        close_pairs: Vec::new(),
        changes: Vec::new(),
        judged: 0,
        reused: 0,
        judge_errors: 0,
        marks: Vec::new(),
        common_code: Vec::new(),
        log: JudgementLog::open(&folder.judgement_log())?,
        blobs,
        toolchain: cx.toolchain.clone(),
    })
}

fn read_class(intake: &Intake, request: &GradeRequest) -> Result<Class> {
    // The teacher's own files may lie among the submissions.
    let settings = &request.settings;
    let starters = settings.problems.iter().flat_map(|listed| &listed.starters);
    let inputs = starters.chain(&settings.roster);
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

fn find_close_pairs(gradebook: &mut Gradebook) -> Result<()> {
    for problem in 0..gradebook.assignment.problems.len() {
        let groups = students_by_language(gradebook, problem);
        let class_size = groups.iter().map(Vec::len).sum();
        for students in groups {
            let starter = &gradebook.assignment.problems[problem].starter;
            let read = |student| gradebook.sources(MarkId { student, problem });
            let (common, pairs) =
                similarity::search(&students, class_size, starter, &gradebook.blobs, read)?;
            let group = gradebook.common_code.len();
            gradebook.common_code.push(common);
            for pair in pairs {
                gradebook.close_pairs.push(ClosePair {
                    problem,
                    pair,
                    group,
                });
            }
        }
    }
    gradebook
        .close_pairs
        .sort_by(|a, b| similarity::strongest_first(&a.pair, &b.pair));
    gradebook.close_pairs.truncate(similarity::MOST_PAIRS);
    Ok(())
}

/// The students with a program for `problem`, in one group for each family of languages.
///
/// One member stands for a team.
fn students_by_language(gradebook: &Gradebook, problem: usize) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    let mut teams = HashSet::new();
    for student in 0..gradebook.students.len() {
        let team = gradebook.students[student].team.as_ref();
        if team.is_none_or(|team| teams.insert(team))
            && let Some(entry) = gradebook.file_names(MarkId { student, problem }).first()
            && let Some(family) = source_text::family_of(&gradebook.toolchain, entry)
        {
            groups.entry(family).or_default().push(student);
        }
    }
    groups.into_values().collect()
}
