//! Gradescope: the autograder zip, the run inside it, and the `results.json` that the site reads.
//!
//! The zip holds cairn itself and a problem that is ready to judge, so the site
//! generates nothing and times nothing. Its scripts run `cairn grade --autograder`.
//! Students see the results, which show of hidden tests only what [`Reveal`] allows.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use super::gradescope_binary;
pub use super::gradescope_lateness::deadline_to_store;
use super::gradescope_lateness::{self, LateRuling};
use crate::base::archive::Packer;
use crate::base::atomic_write::{AtomicFile, write_atomically};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::{Isolation, Judgement, MIB, Verdict};
use crate::base::{format_version, style, text};
use crate::grade::assignment::{Assignment, refuse_minimised};
use crate::grade::blob_store::BlobStore;
use crate::grade::deadline::stored::StoredDeadline;
use crate::grade::file_selection::{self, Selection, Work};
use crate::grade::intake::Intake;
use crate::grade::mark::{passed_tests, rounded};
use crate::grade::report::failure;
use crate::grade::reveal::Reveal;
use crate::judge::json::LimitsJson;
use crate::judge::{Context, Executor, Job, Options, problem_bundle};
use crate::problem::Problem;
use crate::problem::stored::StoredProblem;

const MANIFEST: &str = "autograder.json";
const SETUP_SCRIPT: &[u8] = include_bytes!("../../../templates/grade/setup.sh");
const RUN_SCRIPT: &[u8] = include_bytes!("../../../templates/grade/run_autograder");

#[derive(Clone, Copy, Debug, Default)]
pub struct ResultOptions {
    pub reveal: Reveal,
    /// What full marks are worth on the site; by default, the problem's own maximum.
    pub points: Option<f64>,
    pub per_test: bool,
}

/// A stored format: no field may be renamed or removed.
#[derive(Serialize, Deserialize)]
struct StoredManifest {
    version: u32,
    #[serde(rename = "wishes")]
    options: StoredResultOptions,
    /// Its paths are relative to the manifest.
    problem: StoredProblem,
    /// Since version 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    deadline: Option<StoredDeadline>,
}

#[derive(Serialize, Deserialize)]
struct StoredResultOptions {
    reveal: Reveal,
    points: Option<f64>,
    /// Since version 2.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    per_test: bool,
}

/// Writes the zip for a prepared problem. `binary` is the cairn to put in it, by default this one.
pub fn write_autograder(
    cx: &Context,
    problem: &Problem,
    options: ResultOptions,
    deadline: Option<StoredDeadline>,
    binary: Option<&Path>,
    out: &Path,
) -> Result<()> {
    refuse_minimised(problem)?;
    if options.points.is_some() && problem.scored && problem.best_score(&problem.tree).is_none() {
        let message = format!("`{}` has no best score to scale --points to", problem.id);
        return Err(
            Diagnostic::input(message).fix("give its tests a `range`, or leave out --points")
        );
    }
    let binary = match binary {
        Some(path) => path.to_owned(),
        None => env::current_exe().or_judge("find", "cairn")?,
    };
    let binary_bytes = fs::read(&binary).or_input("read", &binary)?;
    gradescope_binary::check(&binary_bytes).map_err(|error| error.in_file(&binary))?;
    let file = AtomicFile::create(out)?;
    let mut zip = Packer::create(file.path())?;
    zip.add("setup.sh", true, SETUP_SCRIPT)?;
    zip.add("run_autograder", true, RUN_SCRIPT)?;
    zip.add("cairn", true, &binary_bytes)?;
    let problem = StoredProblem::from(&problem_bundle::pack(cx, problem, &mut zip, "problem/")?);
    let manifest = StoredManifest {
        version: if options.per_test || deadline.is_some() {
            problem.version().max(2)
        } else {
            problem.version()
        },
        options: StoredResultOptions {
            reveal: options.reveal,
            points: options.points,
            per_test: options.per_test,
        },
        problem,
        deadline,
    };
    // Going through a `Value` sorts the keys.
    let json = serde_json::to_value(manifest)
        .map_err(io::Error::from)
        .or_input("write", out)?;
    zip.add(
        &format!("problem/{MANIFEST}"),
        false,
        json.to_string().as_bytes(),
    )?;
    zip.finish()?;
    file.commit()
}

fn read_manifest(folder: &Path) -> Result<(Problem, ResultOptions, Option<StoredDeadline>)> {
    let path = folder.join(MANIFEST);
    let json = text::read(&path, 64 * MIB)?;
    format_version::check_json(
        "this autograder",
        json.as_bytes(),
        StoredProblem::NEWEST_VERSION,
    )
    .map_err(|error| error.in_file(&path))?;
    let Ok(manifest) = serde_json::from_str::<StoredManifest>(&json) else {
        return Err(
            Diagnostic::input("this autograder was made by another version of cairn")
                .in_file(path)
                .fix("export it again"),
        );
    };
    let StoredResultOptions {
        reveal,
        points,
        per_test,
    } = manifest.options;
    let problem = problem_bundle::locate_in(manifest.problem.into(), folder)?;
    Ok((
        problem,
        ResultOptions {
            reveal,
            points,
            per_test,
        },
        manifest.deadline,
    ))
}

/// A run inside the autograder. Whatever goes wrong, the site finds a result, and never a
/// zero that is not the student's.
pub struct AutograderRun {
    results_file: PathBuf,
}

impl AutograderRun {
    /// Leaves a result that stands if nothing else is written.
    pub fn start(out: &Path) -> Result<Self> {
        let run = Self {
            results_file: out.join("results.json"),
        };
        let message =
            "The judge did not finish, which is no fault of yours. Please tell the course staff.";
        run.write(&ResultsJson::unscored(message))?;
        Ok(run)
    }

    /// Judges the files in `submission` on the problem unpacked in `folder`, and writes the results.
    /// `None` if the files hold no clear program.
    pub fn judge(
        self,
        cx: &Context,
        executor: &dyn Executor,
        folder: &Path,
        submission: &Path,
    ) -> Result<Option<Judgement>> {
        let folder = folder.canonicalize().or_input("read", folder)?;
        cx.sandbox.hide(&folder);
        let (problem, options, deadline) = read_manifest(&folder)?;
        refuse_minimised(&problem)?;

        let blobs = BlobStore::new_in(cx.cache.private_dir())?;
        let intake = Intake {
            assignment: &Assignment::default(),
            toolchain: &cx.toolchain,
            blobs: &blobs,
        };
        let student = intake.read_student(submission)?;
        let sources = student.read_all(&blobs, &cx.toolchain)?;
        let work = Work {
            toolchain: &cx.toolchain,
            student: &student,
            sources: &sources,
            loose_files: &Default::default(),
        };
        let files = match file_selection::select(&work, 0, 1, None) {
            Selection::Program { files, .. } => files,
            Selection::Unclear { why, .. } => return self.judge_nothing(&why),
            Selection::Missing => return self.judge_nothing("no source file was handed in"),
        };
        let job = Job {
            problem: problem.into(),
            source: student.program(&files, &blobs, &cx.toolchain)?,
            options: Options {
                all: options.per_test,
                ..Options::default()
            },
            ticket: String::new(),
        };
        let mut judgement = executor.execute(&job, None)?;
        if options.per_test {
            judgement.credit_each_test();
        }
        let mut results = ResultsJson::new(&judgement, options);
        if let Some(deadline) = &deadline {
            results.apply(&gradescope_lateness::rule(deadline, submission)?);
        }
        self.write(&results)?;
        Ok(Some(judgement))
    }

    fn judge_nothing(&self, why: &str) -> Result<Option<Judgement>> {
        self.write(&ResultsJson::unscored(&format!(
            "Nothing was judged: {why}."
        )))?;
        Ok(None)
    }

    fn write(&self, results: &ResultsJson) -> Result<()> {
        let json = serde_json::to_vec(results)
            .map_err(io::Error::from)
            .or_judge("write", &self.results_file)?;
        write_atomically(&self.results_file, &json)
    }
}

/// A judgement as `results.json`, indented for people to read too.
pub fn render_results(judgement: &Judgement, reveal: Reveal) -> String {
    let results = ResultsJson::new(
        judgement,
        ResultOptions {
            reveal,
            ..ResultOptions::default()
        },
    );
    serde_json::to_string_pretty(&results).unwrap_or_default() + "\n"
}

#[derive(Serialize)]
struct ResultsJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    extra_data: Option<ExtraDataJson<'a>>,
    output: String,
    output_format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    stdout_visibility: &'static str,
    test_name_format: &'static str,
    test_output_format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<Vec<TestJson>>,
}

#[derive(Serialize)]
struct ExtraDataJson<'a> {
    compiler: &'a str,
    limits: LimitsJson,
    sandbox: Isolation,
    source_hash: &'a str,
    verdict: Verdict,
}

/// A subtask, which has a score, or a test, which has none.
#[derive(Serialize)]
struct TestJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    name: String,
    output: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    status: &'static str,
}

impl<'a> ResultsJson<'a> {
    /// A message and no score, so that the site records a failed run and not a zero.
    fn unscored(message: &str) -> Self {
        // Every text is marked as plain: the site's default renders HTML.
        Self {
            extra_data: None,
            output: message.to_owned(),
            output_format: "text",
            score: None,
            stdout_visibility: "hidden",
            test_name_format: "text",
            test_output_format: "text",
            tests: None,
        }
    }

    /// The site takes this score in place of the sum of the subtasks'.
    fn apply(&mut self, ruling: &LateRuling) {
        if let Some(score) = &mut self.score {
            *score = scaled(*score, 1.0 - ruling.penalty);
            self.output += &format!("\n{}", ruling.words);
        }
    }

    fn new(judgement: &'a Judgement, options: ResultOptions) -> Self {
        let verdict = judgement.verdict;
        if verdict == Verdict::JudgeError {
            // The cause may quote a hidden test; staff find it on stdout.
            return Self::unscored(
                "The judge failed, which is no fault of yours. Please tell the course staff.",
            );
        }
        let scale = match options.points {
            Some(points) if judgement.max_score > 0.0 => points / judgement.max_score,
            _ => 1.0,
        };
        let mut detail = match verdict {
            Verdict::CompileError => judgement.message.clone(),
            _ => passed_of(passed_tests(judgement), judgement.total_tests),
        };
        for deduction in &judgement.deductions {
            detail += &format!("\n{deduction}");
        }
        Self {
            score: Some(scaled(judgement.score, scale)),
            tests: Some(list_tests(judgement, options.reveal, scale)),
            extra_data: Some(ExtraDataJson {
                compiler: &judgement.compiler,
                limits: (&judgement.limits).into(),
                sandbox: judgement.sandbox,
                source_hash: &judgement.source_hash,
                verdict,
            }),
            ..Self::unscored(&format!("{verdict}: {}\n{detail}", verdict.words()))
        }
    }
}

fn list_tests(judgement: &Judgement, reveal: Reveal, scale: f64) -> Vec<TestJson> {
    let status = |passed: bool| if passed { "passed" } else { "failed" };
    let mut tests = Vec::new();
    for group in &judgement.subtasks {
        tests.push(TestJson {
            max_score: Some(scaled(group.max_score.unwrap_or(group.score), scale)),
            name: format!("Subtask {}", group.name),
            output: passed_of(group.passed, group.total),
            score: Some(scaled(group.score, scale)),
            status: status(group.passed == group.total),
        });
    }
    for (test, shows_data) in reveal.tests(judgement) {
        let passed = test.verdict.is_accepted();
        let mut output = format!(
            "{}, {}\n",
            test.verdict.words(),
            style::duration(test.cpu_ms)
        );
        if shows_data && !passed {
            output += &failure::explain(test, "");
        }
        tests.push(TestJson {
            max_score: None,
            name: test.name.clone(),
            output,
            score: None,
            status: status(passed),
        });
    }
    tests
}

fn scaled(score: f64, scale: f64) -> f64 {
    rounded(score * scale)
}

fn passed_of(passed: usize, total: usize) -> String {
    format!("{passed} of {} passed", text::count(total, "test"))
}
