//! `results.json`, and the shorter object that `--json` prints.
//!
//! Scripts read these fields, so one may be added, and none renamed or removed.

use std::io::{self, Write};
use std::path::Path;

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use super::attention;
use super::copy_links::AuthorName;
use super::dispute::{self, ShownDispute};
use crate::base::model::{Isolation, Verdict};
use crate::grade::assignment::AssignedProblem;
use crate::grade::copies::{Author, Pair, Ring};
use crate::grade::deadline::json::{MarkFactsJson, PolicyJson};
use crate::grade::example::Example;
use crate::grade::gradebook::Gradebook;
use crate::grade::judgement_log::LogEntry;
use crate::grade::mark::{MarkId, rounded};
use crate::grade::mistakes::Mistake;
use crate::judge::json::{DeductionJson, GroupResultJson, LimitsJson, RulesJson, TestResultJson};
use crate::testset::GeneratorVersion;

const SCHEMA: u32 = 1;

#[derive(Serialize)]
struct ResultsJson<'a> {
    schema: u32,
    late_penalty: f64,
    #[serde(flatten)]
    deadline: PolicyJson,
    layout: &'static str,
    max_total: f64,
    problems: LazyList<'a, ProblemJson<'a>>,
    title: &'a str,
    students: LazyList<'a, StudentJson<'a>>,
    results: LazyList<'a, MarkJson<'a>>,
    #[serde(flatten)]
    findings: FindingsJson<'a>,
}

pub fn write_results(
    gradebook: &Gradebook,
    slugs: &[String],
    out: &mut dyn Write,
) -> io::Result<()> {
    let assignment = &gradebook.assignment;
    let problems = assignment.problems.len();
    let results = ResultsJson {
        schema: SCHEMA,
        late_penalty: assignment.late_policy.penalty.map_or(0.0, |it| it.share),
        deadline: PolicyJson::new(assignment),
        layout: gradebook.site.name(),
        max_total: assignment.points,
        problems: LazyList::new(problems, |index| {
            ProblemJson::new(&assignment.problems[index])
        }),
        title: &assignment.title,
        students: LazyList::new(slugs.len(), |index| {
            StudentJson::new(gradebook, index, &slugs[index])
        }),
        results: LazyList::new(gradebook.marks.len(), |index| {
            MarkJson::new(gradebook, gradebook.mark_id(index))
        }),
        findings: FindingsJson::new(gradebook),
    };
    serde_json::to_writer(&mut *out, &results)?;
    writeln!(out)
}

/// What a run did and found.
#[derive(Serialize)]
pub struct SummaryJson<'a> {
    path: String,
    students: usize,
    judged: usize,
    reused: usize,
    #[serde(flatten)]
    findings: FindingsJson<'a>,
}

impl<'a> SummaryJson<'a> {
    pub fn new(gradebook: &'a Gradebook, out: &Path) -> Self {
        Self {
            path: out.display().to_string(),
            students: gradebook.students.len(),
            judged: gradebook.judged,
            reused: gradebook.reused,
            findings: FindingsJson::new(gradebook),
        }
    }
}

/// A list whose items are made as they are written, so that memory stays flat. Their keys are sorted.
struct LazyList<'a, T> {
    length: usize,
    item: Box<dyn Fn(usize) -> T + 'a>,
}

impl<'a, T> LazyList<'a, T> {
    fn new(length: usize, item: impl Fn(usize) -> T + 'a) -> Self {
        Self {
            length,
            item: Box::new(item),
        }
    }
}

impl<T: Serialize> Serialize for LazyList<'_, T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut list = out.serialize_seq(Some(self.length))?;
        for index in 0..self.length {
            let sorted = serde_json::to_value((self.item)(index)).map_err(S::Error::custom)?;
            list.serialize_element(&sorted)?;
        }
        list.end()
    }
}

#[derive(Serialize)]
struct ProblemJson<'a> {
    problem: &'a str,
    tests: usize,
    tests_hash: &'a str,
    seed: Option<u64>,
    generator: Option<u32>,
    limits: LimitsJson,
    max_score: f64,
    weight: f64,
    per_test: bool,
    rules: RulesJson<'a>,
}

impl<'a> ProblemJson<'a> {
    fn new(problem: &'a AssignedProblem) -> Self {
        Self {
            problem: &problem.name,
            tests: problem.prepared.tests.len(),
            tests_hash: &problem.tests_hash,
            seed: problem.seed,
            generator: problem.generator.map(GeneratorVersion::number),
            limits: (&problem.prepared.limits).into(),
            max_score: problem.max_score,
            weight: problem.weight,
            per_test: problem.per_test,
            rules: (&*problem.prepared).into(),
        }
    }
}

#[derive(Serialize)]
struct StudentJson<'a> {
    student: &'a str,
    student_id: Option<&'a str>,
    late: bool,
    total: Option<f64>,
    page: String,
    feedback: String,
    left_out: Vec<LeftOutJson<'a>>,
}

#[derive(Serialize)]
struct LeftOutJson<'a> {
    file: &'a str,
    reason: &'a str,
}

impl<'a> StudentJson<'a> {
    fn new(gradebook: &'a Gradebook, student: usize, slug: &str) -> Self {
        let left_out = gradebook.left_out(student).into_iter();
        Self {
            student: &gradebook.students[student].name,
            student_id: gradebook.student_id(student),
            late: gradebook.students[student].late,
            total: gradebook.total(student),
            page: format!("students/{slug}.html"),
            feedback: format!("feedback/{slug}.txt"),
            left_out: left_out
                .map(|(file, reason)| LeftOutJson { file, reason })
                .collect(),
        }
    }
}

#[derive(Serialize)]
struct MarkJson<'a> {
    student: &'a str,
    student_id: Option<&'a str>,
    problem: &'a str,
    status: &'static str,
    verdict: Option<Verdict>,
    score: Option<f64>,
    max_score: f64,
    judged_score: Option<f64>,
    late_penalty: f64,
    #[serde(flatten)]
    facts: MarkFactsJson<'a>,
    override_reason: Option<&'a str>,
    adjustment: Option<f64>,
    comment: Option<&'a str>,
    files: Vec<&'a str>,
    notes: Vec<String>,
    failing_input: Option<ExampleJson<'a>>,
    #[serde(flatten)]
    judging: Option<JudgingJson>,
}

impl<'a> MarkJson<'a> {
    fn new(gradebook: &'a Gradebook, id: MarkId) -> Self {
        let problem = &gradebook.assignment.problems[id.problem];
        let mark = gradebook.mark(id);
        Self {
            student: &gradebook.students[id.student].name,
            student_id: gradebook.student_id(id.student),
            problem: &problem.name,
            status: mark.status.word(),
            verdict: mark.verdict,
            score: mark.score,
            max_score: problem.max_score,
            judged_score: mark.judged_score,
            late_penalty: mark.penalty,
            facts: MarkFactsJson::new(gradebook, id),
            override_reason: mark.override_reason.as_deref(),
            adjustment: mark.adjustment,
            comment: mark.comment.as_deref(),
            files: gradebook.file_names(id),
            notes: mark.notes(),
            failing_input: gradebook.mistakes.shown.get(&id).map(ExampleJson::new),
            judging: gradebook.log_entry(mark).map(JudgingJson::new),
        }
    }
}

#[derive(Serialize)]
struct JudgingJson {
    language: String,
    compiler: String,
    sandbox: Isolation,
    limits: LimitsJson,
    source_hash: String,
    message: String,
    subtasks: Vec<GroupResultJson>,
    deductions: Vec<DeductionJson>,
    /// Without their data.
    tests: Vec<TestResultJson>,
    worker: Option<String>,
    tests_hash: String,
    judged_at: jiff::Timestamp,
}

impl JudgingJson {
    fn new(entry: LogEntry) -> Self {
        let mut judgement = entry.judgement;
        for test in &mut judgement.tests {
            test.failure = None;
        }
        Self {
            language: judgement.language,
            compiler: judgement.compiler,
            sandbox: judgement.sandbox,
            limits: (&judgement.limits).into(),
            source_hash: judgement.source_hash,
            message: judgement.message,
            subtasks: judgement.subtasks.iter().map(Into::into).collect(),
            deductions: judgement.deductions.iter().map(Into::into).collect(),
            tests: judgement.tests.iter().map(Into::into).collect(),
            worker: judgement.worker.map(|worker| worker.name),
            tests_hash: entry.tests_hash,
            judged_at: entry.judged_at,
        }
    }
}

#[derive(Serialize)]
struct FindingsJson<'a> {
    disputes: Vec<DisputeJson<'a>>,
    attention: Vec<ConcernJson<'a>>,
    changes: Vec<ChangeJson<'a>>,
    mistakes: LazyList<'a, MistakeJson<'a>>,
    copy_threshold: f64,
    similar: LazyList<'a, PairJson<'a>>,
    nearly_similar: LazyList<'a, PairJson<'a>>,
    rings: LazyList<'a, RingJson<'a>>,
    warnings: &'a [String],
    notices: &'a [String],
}

#[derive(Serialize)]
struct DisputeJson<'a> {
    problem: &'a str,
    test: &'a str,
    tests: &'a [String],
    programs: usize,
    agreeing: usize,
    students: Vec<&'a str>,
    input: String,
    expected: Option<String>,
    actual: String,
}

impl<'a> DisputeJson<'a> {
    fn new(gradebook: &'a Gradebook, shown: ShownDispute<'a>) -> Self {
        let dispute = shown.dispute;
        let name = |&student: &usize| &*gradebook.students[student].name;
        Self {
            problem: shown.problem,
            test: &dispute.tests[0],
            tests: &dispute.tests,
            programs: dispute.programs,
            agreeing: dispute.agreeing.len(),
            students: dispute.agreeing.iter().map(name).collect(),
            input: shown.input,
            expected: shown.expected,
            actual: shown.actual,
        }
    }
}

#[derive(Serialize)]
struct ConcernJson<'a> {
    student: &'a str,
    problem: &'a str,
    status: &'static str,
    reason: String,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    student: &'a str,
    problem: &'a str,
    old: Option<f64>,
    new: Option<f64>,
    reason: &'a str,
}

#[derive(Serialize)]
struct ExampleJson<'a> {
    verdict: Verdict,
    input: &'a str,
    expected: &'a str,
    actual: &'a str,
    message: &'a str,
}

impl<'a> ExampleJson<'a> {
    fn new(example: &'a Example) -> Self {
        Self {
            verdict: example.verdict,
            input: &example.input,
            expected: &example.expected,
            actual: &example.actual,
            message: &example.why,
        }
    }
}

#[derive(Serialize)]
struct MistakeJson<'a> {
    problem: &'a str,
    test: Option<&'a str>,
    students: Vec<&'a str>,
    #[serde(flatten)]
    example: ExampleJson<'a>,
}

impl<'a> MistakeJson<'a> {
    fn new(gradebook: &'a Gradebook, mistake: &'a Mistake) -> Self {
        let name = |&student: &usize| &*gradebook.students[student].name;
        Self {
            problem: &gradebook.assignment.problems[mistake.problem].name,
            test: mistake.test.as_deref(),
            students: mistake.students.iter().map(name).collect(),
            example: ExampleJson::new(&mistake.example),
        }
    }
}

#[derive(Serialize)]
struct PairJson<'a> {
    problem: &'a str,
    shares: [f64; 2],
    strength: f64,
    tokens: usize,
    #[serde(flatten)]
    authors: AuthorsJson<'a>,
}

impl<'a> PairJson<'a> {
    fn list(gradebook: &'a Gradebook, pairs: &'a [Pair]) -> LazyList<'a, Self> {
        LazyList::new(pairs.len(), move |index| {
            let pair = &pairs[index];
            Self {
                problem: &gradebook.assignment.problems[pair.problem].name,
                shares: pair.likeness.shares.map(rounded),
                strength: rounded(pair.likeness.strength),
                tokens: pair.likeness.tokens,
                authors: AuthorsJson::new(gradebook, &pair.authors),
            }
        })
    }
}

#[derive(Serialize)]
struct RingJson<'a> {
    problem: &'a str,
    #[serde(flatten)]
    authors: AuthorsJson<'a>,
}

impl<'a> RingJson<'a> {
    fn new(gradebook: &'a Gradebook, ring: &Ring) -> Self {
        Self {
            problem: &gradebook.assignment.problems[ring.problem].name,
            authors: AuthorsJson::new(gradebook, &ring.authors),
        }
    }
}

#[derive(Serialize)]
struct AuthorsJson<'a> {
    students: Vec<&'a str>,
    student_ids: Vec<Option<&'a str>>,
    /// `None` for a student of this class.
    archives: Vec<Option<&'a str>>,
}

impl<'a> AuthorsJson<'a> {
    fn new(gradebook: &'a Gradebook, authors: &[Author]) -> Self {
        let names = || authors.iter().map(|&it| AuthorName::of(gradebook, it));
        Self {
            students: names().map(|it| it.name).collect(),
            student_ids: names().map(|it| it.id).collect(),
            archives: names().map(|it| it.archive).collect(),
        }
    }
}

impl<'a> FindingsJson<'a> {
    fn new(gradebook: &'a Gradebook) -> Self {
        let attention = attention::concerns(gradebook)
            .chain(attention::awaited(gradebook))
            .map(|concern| ConcernJson {
                student: concern.student,
                problem: concern.problem,
                status: concern.status,
                reason: concern.reason,
            });
        let changes = gradebook.changes.iter().map(|change| ChangeJson {
            student: &change.student,
            problem: &change.problem,
            old: change.old,
            new: change.new,
            reason: &change.reason,
        });
        let (copies, mistakes) = (&gradebook.copies, &gradebook.mistakes.groups);
        let disputes = dispute::all(gradebook).into_iter();
        Self {
            disputes: disputes
                .map(|shown| DisputeJson::new(gradebook, shown))
                .collect(),
            attention: attention.collect(),
            changes: changes.collect(),
            mistakes: LazyList::new(mistakes.len(), move |index| {
                MistakeJson::new(gradebook, &mistakes[index])
            }),
            copy_threshold: copies.threshold,
            similar: PairJson::list(gradebook, copies.close()),
            nearly_similar: PairJson::list(gradebook, copies.near_misses()),
            rings: LazyList::new(copies.rings.len(), move |index| {
                RingJson::new(gradebook, &copies.rings[index])
            }),
            warnings: &gradebook.warnings,
            notices: &gradebook.notices,
        }
    }
}
