//! Reads the jury's submissions, and what the package expects of each.
//!
//! Legacy folders and DOMjudge's tags speak of the verdict as a whole; 2025-09
//! has rules that hold test by test.

use std::path::Path;

use super::findings::Findings;
use super::programs::programs_in;
use super::{Problem, Version, Yaml};
use crate::base::diagnostic::Result;
use crate::base::files;
use crate::base::glob::Glob;
use crate::base::model::MIB;
use crate::base::model::Verdict::{self, *};
use crate::base::text;
use crate::language::JuryProgram;

/// The verdicts that the format knows. It counts MLE as RTE, and OLE as WA.
const VERDICTS: [(&str, Verdict); 4] = [
    ("AC", Accepted),
    ("WA", WrongAnswer),
    ("TLE", TimeLimit),
    ("RTE", RuntimeError),
];
const RULE_KEYS: &[&str] = &[
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];
const PROGRAM_KEYS: &[&str] = &["language", "entrypoint", "authors", "model_solution"];
#[rustfmt::skip]
const FOLDERS: &[&str] = &[
    "accepted", "partially_accepted", "wrong_answer", "time_limit_exceeded", "run_time_error", "rejected",
    "brute_force", "compiler_error", "output_limit", "no_output", "memory_limit_exceeded",
];

#[derive(Clone, Debug)]
pub struct Submission {
    /// Its path under `submissions/`.
    pub name: String,
    pub program: JuryProgram,
    pub expectation: Expectation,
    model_solution: bool,
    pub(super) has_tagged_score: bool,
}

impl Submission {
    pub(super) fn new(name: &str, program: JuryProgram, expectation: Expectation) -> Self {
        Self {
            name: name.into(),
            program,
            expectation,
            model_solution: false,
            has_tagged_score: false,
        }
    }
}

/// All of this must hold. With neither part, the package does not say.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    pub overall: Option<Overall>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Overall {
    /// A legacy folder's verdict.
    Folder(Verdict),
    /// Accepted, but short of the best score.
    Partial,
    /// Exactly one of these verdicts.
    OneOf(Vec<Verdict>),
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// The tests and groups that it speaks of; all, if `None`.
    pub scope: Option<Glob>,
    /// Every test gets one of these; any, if `None`.
    pub permitted: Option<Vec<Verdict>>,
    /// Some test gets one of these.
    pub required: Option<Vec<Verdict>>,
    pub score: Option<(f64, f64)>,
    /// A part of some test's message from the checker.
    pub message: Option<String>,
    /// Whether it must not bound the time limit, though its verdicts would.
    pub untimed: bool,
}

/// How a submission's running time bounds the time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Lower,
    Upper,
}

impl Rule {
    pub fn asks_something(&self) -> bool {
        self.permitted.is_some()
            || self.required.is_some()
            || self.score.is_some()
            || self.message.is_some()
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        self.permitted
            .as_ref()
            .is_none_or(|permitted| permitted.contains(&verdict))
    }

    pub fn bound(&self) -> Option<Bound> {
        if self.untimed {
            None
        } else if !self.permits(TimeLimit) {
            Some(Bound::Lower)
        } else if self.required.as_deref() == Some(&[TimeLimit]) {
            Some(Bound::Upper)
        } else {
            None
        }
    }
}

impl Expectation {
    pub fn is_stated(&self) -> bool {
        self.overall.is_some() || !self.rules.is_empty()
    }

    /// Whether the submission must pass every test.
    pub fn is_accepted(&self) -> bool {
        let all_pass =
            |rule: &Rule| rule.scope.is_none() && rule.permitted.as_deref() == Some(&[Accepted]);
        self.overall == Some(Overall::Folder(Accepted)) || self.rules.iter().any(all_pass)
    }

    /// Whether the submission must fail some test.
    pub fn must_fail(&self) -> bool {
        let fails = |verdicts: &Vec<Verdict>| {
            !verdicts.contains(&Accepted) && !verdicts.contains(&CompileError)
        };
        let overall = self.overall.as_ref().is_some_and(|overall| match overall {
            Overall::Folder(verdict) => !verdict.is_accepted(),
            Overall::Partial => true,
            Overall::OneOf(verdicts) => fails(verdicts),
        });
        overall
            || self
                .rules
                .iter()
                .any(|rule| rule.required.as_ref().is_some_and(fails))
    }
}

pub fn read(problem: &Problem, version: Version, findings: &Findings) -> Result<Vec<Submission>> {
    let root = problem.root.join("submissions");
    let yaml = Yaml::load(&root.join("submissions.yaml"))?;
    let by_test = version == Version::Current || (version == Version::Draft && yaml.is_map());
    if root.join("submissions.yml").is_file() {
        findings.warn("submissions/submissions.yml is ignored: name it submissions.yaml");
    }
    let mut submissions = Vec::new();
    for top in programs_in(&root)? {
        let (folder, entries) = if top.is_folder() {
            (top.name, programs_in(&top.path)?)
        } else {
            (String::new(), vec![top])
        };
        let own_rule = yaml.get(&folder);
        let meaning = standard_folder(&folder, own_rule.is_some(), findings);
        for entry in entries {
            let redefined = own_rule
                .is_some_and(|rule| rule.get("permitted").or(rule.get("required")).is_some());
            let mut expectation = default_expectation(meaning, by_test || redefined);
            if !matches!(
                meaning,
                "accepted" | "wrong_answer" | "time_limit_exceeded" | "run_time_error"
            ) {
                read_tags(&entry.path, &mut expectation)?;
            }
            submissions.push(Submission {
                name: files::join(&folder, &entry.name),
                program: JuryProgram {
                    path: entry.path,
                    ..JuryProgram::default()
                },
                has_tagged_score: expectation.rules.iter().any(|rule| rule.score.is_some()),
                expectation,
                model_solution: false,
            });
        }
    }
    // A folder's own key changes its default rule, which must still be the first.
    let (folders, others): (Vec<_>, Vec<_>) = yaml
        .entries()?
        .iter()
        .partition(|entry| FOLDERS.contains(&entry.key()));
    for entry in folders.into_iter().chain(others) {
        let pattern = glob(entry)?;
        let mut matched = submissions
            .iter_mut()
            .filter(|submission| pattern.covers(&submission.name))
            .peekable();
        if matched.peek().is_none() && !FOLDERS.contains(&entry.key()) {
            findings.remark(format!(
                "submissions.yaml:{}: `{}` matches no submission",
                entry.line(),
                entry.key()
            ));
        }
        for submission in matched {
            apply_settings(entry, submission, findings)?;
        }
    }
    let rank = |submission: &Submission| {
        FOLDERS
            .iter()
            .position(|name| submission.name.starts_with(name))
    };
    submissions.sort_by_key(|submission| rank(submission).unwrap_or(FOLDERS.len()));
    Ok(submissions)
}

/// The accepted submissions, those likeliest to be fast and meant as the oracle first.
pub fn references(submissions: &[Submission]) -> Vec<JuryProgram> {
    let mut accepted: Vec<_> = submissions
        .iter()
        .filter(|submission| submission.expectation.is_accepted())
        .collect();
    accepted.sort_by_cached_key(|submission| {
        let name = files::name_of(&submission.program.path).to_lowercase();
        let (stem, extension) = files::split_extension(&name);
        let slow = ["slow", "brute", "naive"]
            .iter()
            .any(|word| stem.contains(word));
        let speed = ["rs", "cpp", "cc", "c", "java"]
            .iter()
            .position(|fast| *fast == extension);
        (
            // Sets were locked while cairn knew neither language, and another solution answered.
            ["cs", "hs"].contains(&extension),
            stem != "reference",
            !submission.model_solution,
            slow,
            speed.unwrap_or(usize::MAX),
        )
    });
    accepted
        .into_iter()
        .map(|submission| submission.program.clone())
        .collect()
}

/// The standard folder that `folder` stands for, or `""`.
fn standard_folder(folder: &str, defined: bool, findings: &Findings) -> &'static str {
    let spelling = folder.to_lowercase().replace(['-', ' '], "_");
    let meaning = match spelling.as_str() {
        _ if defined && !FOLDERS.contains(&folder) => None,
        "ac" | "correct" => Some("accepted"),
        "wa" => Some("wrong_answer"),
        "tle" | "timelimit" | "time_limit" => Some("time_limit_exceeded"),
        "rte" | "re" | "run_error" => Some("run_time_error"),
        "mle" => Some("memory_limit_exceeded"),
        "partial" => Some("partially_accepted"),
        // Two typos at most, and not in the first letter: `unaccepted` is no typo.
        _ => text::closest(&spelling, FOLDERS.iter().copied()).filter(|name| {
            strsim::osa_distance(name, &spelling) <= 2 && spelling.starts_with(&name[..1])
        }),
    };
    if let Some(meaning) = meaning.filter(|meaning| *meaning != folder) {
        findings.remark(format!("submissions/{folder} is taken to mean `{meaning}`"));
    }
    meaning.unwrap_or_default()
}

fn default_expectation(folder: &str, by_test: bool) -> Expectation {
    let overall = |overall| Expectation {
        overall: Some(overall),
        rules: Vec::new(),
    };
    let rule = |permitted: &[Verdict], required: &[Verdict]| {
        let [permitted, required] =
            [permitted, required].map(|set| (!set.is_empty()).then(|| set.to_vec()));
        Expectation {
            overall: None,
            rules: vec![Rule {
                permitted,
                required,
                ..Rule::default()
            }],
        }
    };
    let failing = |verdict| {
        if by_test {
            rule(&[Accepted, verdict], &[verdict])
        } else {
            overall(Overall::Folder(verdict))
        }
    };
    match folder {
        "accepted" if by_test => rule(&[Accepted], &[]),
        "accepted" => overall(Overall::Folder(Accepted)),
        "wrong_answer" => failing(WrongAnswer),
        "time_limit_exceeded" => failing(TimeLimit),
        "run_time_error" => failing(RuntimeError),
        "rejected" => rule(&[], &[WrongAnswer, TimeLimit, RuntimeError]),
        "brute_force" => rule(
            &[Accepted, TimeLimit, RuntimeError],
            &[TimeLimit, RuntimeError],
        ),
        "partially_accepted" => overall(Overall::Partial),
        "compiler_error" => overall(Overall::OneOf(vec![CompileError])),
        "output_limit" => overall(Overall::OneOf(vec![OutputLimit])),
        "no_output" => overall(Overall::OneOf(vec![WrongAnswer])),
        "memory_limit_exceeded" => overall(Overall::OneOf(vec![MemoryLimit])),
        _ => Expectation::default(),
    }
}

/// DOMjudge's `@EXPECTED_RESULTS@` and `@EXPECTED_SCORE@` comments.
fn read_tags(program: &Path, expectation: &mut Expectation) -> Result<()> {
    let paths = if program.is_dir() {
        files::files_under(program)?
            .into_iter()
            .map(|(_, path)| path)
            .collect()
    } else {
        vec![program.to_owned()]
    };
    let source: String = paths
        .iter()
        .filter_map(|path| text::read(path, MIB).ok())
        .collect();
    let source = source.to_ascii_uppercase();
    let tagged = |tag| {
        source
            .split(tag)
            .skip(1)
            .filter_map(|rest: &str| rest.lines().next())
    };
    for line in tagged("@EXPECTED_RESULTS@:")
        .take(1)
        .chain(tagged("@EXPECTED_SCORE@:").take(1))
    {
        if let Some(Ok(score)) = line.split_whitespace().next().map(str::parse::<f64>) {
            expectation.rules.push(Rule {
                score: Some((score, score)),
                ..Rule::default()
            });
            expectation
                .overall
                .take_if(|overall| *overall == Overall::Partial);
            continue;
        }
        let line = line.replace('_', "-");
        let verdicts = line.split([',', ' ', '\t']).flat_map(|word| match word {
            "CORRECT" | "ACCEPTED" => &[Accepted][..],
            "WRONG-ANSWER" | "NO-OUTPUT" => &[WrongAnswer],
            "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[TimeLimit],
            "RUN-ERROR" | "RUN-TIME-ERROR" => &[RuntimeError, MemoryLimit],
            "MEMORY-LIMIT" => &[MemoryLimit],
            "OUTPUT-LIMIT" => &[OutputLimit],
            "COMPILER-ERROR" => &[CompileError],
            _ => &[],
        });
        let verdicts: Vec<_> = verdicts.copied().collect();
        if !verdicts.is_empty() {
            *expectation = Expectation {
                overall: Some(Overall::OneOf(verdicts)),
                rules: Vec::new(),
            };
        }
    }
    Ok(())
}

fn glob(entry: &Yaml) -> Result<Glob> {
    Glob::new(entry.key())
        .ok_or_else(|| entry.error("this pattern's braces give too many alternatives"))
}

fn apply_settings(entry: &Yaml, submission: &mut Submission, findings: &Findings) -> Result<()> {
    if let Some(language) = entry.read("language", Yaml::text)? {
        submission.program.language = Some(language.to_owned());
    }
    if let Some(entry_point) = entry.read("entrypoint", Yaml::text)? {
        submission.program.entry = Some(entry_point.to_owned());
    }
    let rules = &mut submission.expectation.rules;
    submission.model_solution |= entry.read("model_solution", Yaml::flag)?.unwrap_or(false);
    if RULE_KEYS.iter().any(|key| entry.get(key).is_some()) {
        let changes_folder_rule = FOLDERS.contains(&entry.key()) && !rules.is_empty();
        let rule = if changes_folder_rule {
            rules.remove(0)
        } else {
            Rule::default()
        };
        add_rule(entry, rule, rules)?;
    }
    for inner in entry.entries()? {
        if RULE_KEYS.contains(&inner.key()) || PROGRAM_KEYS.contains(&inner.key()) {
            continue;
        }
        if !inner.is_map() {
            let known = [RULE_KEYS, PROGRAM_KEYS].concat().join("`, `");
            return Err(inner
                .error(format!("unknown key `{}`", inner.key()))
                .fix(format!("use one of `{known}`")));
        }
        if let Some(unknown) = inner
            .entries()?
            .iter()
            .find(|it| !RULE_KEYS.contains(&it.key()))
        {
            findings.ignored(
                unknown,
                &format!("a rule for tests takes `{}`", RULE_KEYS.join("`, `")),
            );
        }
        add_rule(
            inner,
            Rule {
                scope: Some(glob(inner)?),
                ..Rule::default()
            },
            rules,
        )?;
    }
    Ok(())
}

/// Adds `rule` as `entry` changes it.
fn add_rule(entry: &Yaml, mut rule: Rule, rules: &mut Vec<Rule>) -> Result<()> {
    let verdicts = |list: &Yaml| {
        list.items()
            .iter()
            .map(|item| item.choice(&VERDICTS))
            .collect::<Result<Vec<_>>>()
    };
    rule.permitted = entry.read("permitted", verdicts)?.or(rule.permitted);
    rule.required = entry.read("required", verdicts)?.or(rule.required);
    rule.message = entry
        .read("message", Yaml::text)?
        .map(str::to_owned)
        .filter(|message| !message.is_empty());
    if let Some(score) = entry.get("score") {
        rule.score = Some(match score.items() {
            [exact] => (exact.number()?, exact.number()?),
            [low, high] => (low.number()?, high.number()?),
            _ => return Err(score.expected("a number, or a list of the lowest and the highest")),
        });
    }
    let scoped = Rule {
        scope: rule.scope.clone(),
        ..Rule::default()
    };
    if let Some(timing) = entry.get("use_for_time_limit") {
        match timing.text()? {
            "lower" => rules.push(Rule {
                permitted: Some(vec![Accepted, WrongAnswer, RuntimeError]),
                ..scoped
            }),
            "upper" => rules.push(Rule {
                required: Some(vec![TimeLimit]),
                ..scoped
            }),
            _ => {
                rule.untimed = !timing
                    .flag()
                    .map_err(|_| timing.expected("`true`, `false`, `lower` or `upper`"))?
            }
        }
    }
    rules.push(rule);
    Ok(())
}
