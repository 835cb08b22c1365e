//! `cairn grade`.

use std::path::PathBuf;
use std::time::Duration;

use super::app::{App, Exit};
use super::executor;
use super::gradescope::{RevealArg, points};
use super::problem_args::{self, ProblemArgs, replacement};
use crate::base::diagnostic::Result;
use crate::base::model::Verdict;
use crate::grade::deadline::keys;
use crate::grade::deadline::policy::LatePenalty;
use crate::grade::gradescope::AutograderRun;
use crate::grade::report::{self, SummaryJson};
use crate::grade::{self, GradeRequest, Reveal, Settings, Site};
use crate::judge::LocalExecutor;
use crate::sandbox::Secrecy;
use crate::search::hunt;

const EXAMPLES: &str = "\
Examples:
  cairn grade stone-row submissions.zip --out marks --seed 4711
  cairn grade tests/ class/ --out marks --per-test --roster class.csv
  cairn grade week3.yaml submissions.zip --out marks

An assignment file lists several problems:
  version: 1
  title: Week 3
  due: 2030-03-01 20:00 Europe/Berlin
  late_penalty: 10%/day
  problems:
    - {problem: stone-row, weight: 40}
    - {problem: ./sums, weight: 60, per_test: true}

Run it again at any time: only what changed is judged. Put your own decisions in DIR/overrides.csv.";

/// Grade a class: marks, a report, feedback and a search for copies
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A library id, a package, a folder of tests, or an assignment or contest file
    problem: String,
    /// A Canvas or Moodle download, a folder or zip with a file, folder or git repository for each student, or a server's data folder
    submissions: PathBuf,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The class list, a Canvas gradebook export or a Moodle grading worksheet
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// Give an equal share of the marks for each test passed
    #[arg(long)]
    per_test: bool,
    /// The deadline, such as "2030-03-01 20:00 Europe/Berlin"
    #[arg(long, value_name = "TIME")]
    due: Option<String>,
    /// Take this share off the score of late work, such as 10% or 10%/day
    #[arg(long, value_name = "PERCENT", value_parser = keys::late_penalty)]
    late_penalty: Option<LatePenalty>,
    /// What full marks come to in the totals [default: one problem's maximum, else 100]
    #[arg(long, value_name = "N", value_parser = points)]
    points: Option<f64>,
    /// For a Moodle scale: the least total for each value but the lowest, such as 50%,80%
    #[arg(long, value_name = "PERCENTS", value_delimiter = ',', value_parser = grade::percentage)]
    scale: Option<Vec<f64>>,
    /// The assignment's title, as the course site has it
    #[arg(long)]
    title: Option<String>,
    /// What feedback shows of the hidden tests [default: verdicts]
    #[arg(long, value_name = "LEVEL")]
    reveal: Option<RevealArg>,
    /// Don't lead feedback with a small failing input, nor search for one
    #[arg(long)]
    no_failing_input: bool,
    /// Earlier years' work, which is compared for copying and never graded
    #[arg(long, value_name = "PATH")]
    archive: Vec<PathBuf>,
    /// The strength from which two programs are a close pair [default: 43%]
    #[arg(long, value_name = "PERCENT", value_parser = grade::percentage)]
    copy_threshold: Option<f64>,
    /// Code that you handed out, which is no sign of copying
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// How the download names its files [default: told from the names]
    #[arg(long)]
    layout: Option<LayoutArg>,
    /// Run every test, even those that can't change a score
    #[arg(long)]
    all: bool,
    /// Search for inputs that break the programs that pass, and judge everybody on them
    #[arg(long)]
    hunt: bool,
    /// How long to hunt each program [default: 5]
    #[arg(long, value_name = "S", requires = "hunt", value_parser = problem_args::milliseconds)]
    seconds: Option<u64>,
    /// Fail C and C++ programs for undefined behaviour that a sanitizer shows
    #[arg(long)]
    sanitize: bool,
    /// Judge everything again, changed or not
    #[arg(long)]
    rejudge: bool,
    /// Judge on the workers of this NATS server
    #[arg(long, value_name = "URL")]
    queue: Option<String>,
    /// How long to wait for a worker, or for a lost queue, before leaving marks open
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = problem_args::milliseconds, requires = "queue")]
    queue_wait: u64,
    /// Grade even where the submissions can't be isolated from this machine
    #[arg(long)]
    trusted: bool,
    /// Judge one submission inside an exported Gradescope autograder
    #[arg(long, hide = true)]
    autograder: bool,
    #[command(flatten)]
    tests: ProblemArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LayoutArg {
    /// A file, zip or folder for each student, named after them
    Plain,
    /// NAME_[LATE_]USERID_FILEID_FILE
    Canvas,
    /// Full Name_ID_assignsubmission_file
    Moodle,
}

impl From<LayoutArg> for Site {
    fn from(arg: LayoutArg) -> Self {
        match arg {
            LayoutArg::Plain => Self::Plain,
            LayoutArg::Canvas => Self::Canvas,
            LayoutArg::Moodle => Self::Moodle,
        }
    }
}

impl Args {
    /// The assignment file's settings, with the flags laid over them.
    fn settings(&self) -> Result<Settings> {
        let file = Settings::of(&self.problem)?;
        self.tests
            .overrides()
            .checkers
            .check_count(file.problems.len())?;
        let reveal = self.reveal.map(Reveal::from);
        let due = self.due.as_deref().map(keys::due).transpose()?;
        let replaced = [
            replacement("title", &self.title, &file.title),
            replacement("points", &self.points, &file.points),
            replacement("due", &due, &file.deadline.policy.due),
            replacement(
                "late_penalty",
                &self.late_penalty,
                &file.deadline.policy.penalty,
            ),
            replacement("scale", &self.scale, &file.scale),
            replacement("roster", &self.roster, &file.roster),
            replacement("reveal", &reveal, &file.reveal),
            replacement("copy_threshold", &self.copy_threshold, &file.copy_threshold),
        ];
        let mut unused = file.unused;
        unused.extend(replaced.into_iter().flatten());
        unused.extend(
            self.tests
                .replaced(file.problems.iter().map(|it| &it.overrides)),
        );
        if self.trusted && self.queue.is_some() && !self.hunt {
            unused.push("--trusted is not used with --queue: each worker has its own".into());
        }
        let mut settings = Settings {
            title: self.title.clone().or(file.title),
            points: self.points.or(file.points),
            deadline: file.deadline.under(due, self.late_penalty),
            scale: self.scale.clone().or(file.scale),
            roster: self.roster.clone().or(file.roster),
            reveal: reveal.or(file.reveal),
            failing_input: self
                .no_failing_input
                .then_some(false)
                .or(file.failing_input),
            copy_threshold: self.copy_threshold.or(file.copy_threshold),
            archives: [file.archives, self.archive.clone()].concat(),
            unused,
            all: self.all,
            problems: file.problems,
        };
        for listed in &mut settings.problems {
            listed.per_test |= self.per_test;
            listed.starters.extend_from_slice(&self.starter);
            listed.overrides = self.tests.over(&listed.overrides);
        }
        Ok(settings)
    }
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    if args.autograder {
        return run_autograder(&args, app);
    }
    let settings = args.settings()?;
    if args.queue.is_none() || args.hunt {
        app.require_isolation(args.trusted)?;
    }
    let cx = app.context()?;
    let patience = Some(Duration::from_millis(args.queue_wait));
    let executor = executor::choose(&cx, args.queue.as_deref(), &args.out, patience)?;
    let request = GradeRequest {
        settings,
        submissions: &args.submissions,
        sent: sent_work(&args, app)?,
        out: &args.out,
        site: args.layout.map(Site::from),
        rejudge: args.rejudge,
        hunt: args.hunt.then(|| {
            args.seconds
                .map_or(hunt::DEFAULT_TIME, Duration::from_millis)
        }),
        sanitize: args.sanitize,
        runs_programs_here: args.queue.is_none() || args.hunt,
    };
    let graded = grade::grade_class(&cx, &*executor, &request)?;

    for path in &graded.edited_reports {
        app.warn(&format!(
            "a report had been edited, so it was moved to `{}`",
            path.display()
        ));
    }
    let gradebook = &graded.gradebook;
    app.report(&SummaryJson::new(gradebook, &args.out), || {
        report::summary(gradebook, &args.out)
    });
    if gradebook.judge_errors > 0 {
        return Ok(Exit::JudgeError);
    }
    Ok(Exit::Done)
}

/// What a server's data folder holds; `None` for any other submissions.
#[cfg(feature = "web")]
fn sent_work(args: &Args, app: &App) -> Result<Option<Vec<grade::SentWork>>> {
    crate::server::contest::sent_work(&args.submissions, &args.problem, &|words| app.warn(words))
}

#[cfg(not(feature = "web"))]
fn sent_work(args: &Args, _: &App) -> Result<Option<Vec<grade::SentWork>>> {
    if args.submissions.join("cairn.sqlite").exists() {
        return Err(crate::base::diagnostic::Diagnostic::missing_feature("web"));
    }
    Ok(None)
}

fn run_autograder(args: &Args, app: &App) -> Result<Exit> {
    let run = AutograderRun::start(&args.out)?;
    let cx = app.context()?;
    // The container is one submission's alone, so it is enough to keep the answers and the results.
    if cx.sandbox.probe().other_user && !args.trusted {
        cx.sandbox.set_secrecy(Secrecy::Required);
    } else {
        app.require_isolation(args.trusted)?;
    }
    cx.sandbox.hide(&args.out);
    cx.sandbox.hide(&args.submissions);
    let executor = LocalExecutor::new(&cx);
    if let Some(judgement) = run.judge(&cx, &executor, args.problem.as_ref(), &args.submissions)?
        && judgement.verdict == Verdict::JudgeError
    {
        app.note(&judgement.message);
        return Ok(Exit::JudgeError);
    }
    Ok(Exit::Done)
}
