//! The problem list, and all that a problem's page is made from.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::Service;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::{MIB, Verdict};
use crate::base::text;
use crate::judge;
use crate::language::function_style::{self, Signature};
use crate::problem::{self, Origin, Problem, Statement};
use crate::server::contest::schedule::Phase;
use crate::server::contest::{OfferedLanguage, RequestError, RequestResult};

const SAMPLE_BYTES: u64 = 64 << 10;
const MAX_SAMPLES: usize = 20;
const MAX_ATTACHMENT: u64 = 64 * MIB;

#[derive(Debug, Serialize)]
pub struct ListedProblem {
    pub best_score: f64,
    /// Given in practice only: in a contest they would be hints.
    pub difficulty: Option<String>,
    pub label: String,
    pub name: String,
    pub solved: bool,
    /// By the scoreboard that the viewer sees.
    pub solved_by: Option<usize>,
    pub tags: Vec<String>,
    /// The viewer's own submissions, upsolving included.
    pub tries: usize,
}

#[derive(Debug, Serialize)]
pub struct ShownProblem {
    pub label: String,
    pub name: String,
    pub time_limit_ms: u64,
    pub memory_limit_mib: u64,
    pub max_score: Option<f64>,
    pub interactive: bool,
    /// Whether a bare function or class is accepted in place of a whole program.
    pub function_style: bool,
    pub samples: Vec<Sample>,
    pub attachments: Vec<String>,
    pub open_for_submissions: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Sample {
    pub input: String,
    pub answer: String,
    /// For an interactive problem, in place of the other two.
    pub interaction: Option<String>,
    /// Whether any of them was too long to show whole.
    pub cut: bool,
}

/// A statement or editorial that the viewer may read, with the pictures that it names.
pub struct Text {
    pub file: Statement,
    /// No picture may come from outside this folder.
    pub root: PathBuf,
    pub constants: BTreeMap<String, String>,
}

impl Service<'_> {
    pub fn problems(&self) -> RequestResult<Vec<ListedProblem>> {
        self.access.problems()?;
        let contest = self.contest;
        let me = self.access.member()?.id;
        let log = contest.store.log()?;
        let mine: Vec<_> = log.values().filter(|it| it.user == me).collect();
        let library = if contest.rules.practice {
            problem::library()
        } else {
            Vec::new()
        };
        let board = if contest.rules.practice {
            None
        } else {
            Some(self.scoreboard(false)?)
        };
        let listed = contest
            .rules
            .problems
            .iter()
            .enumerate()
            .map(|(index, listing)| {
                let entry = library.iter().find(|entry| entry.id == listing.key);
                let name = entry
                    .map(|it| it.name.clone())
                    .or_else(|| Some(contest.prepared.if_ready(index)?.name.clone()));
                let tries = mine.iter().filter(|it| it.problem == listing.key);
                let outcomes = tries.clone().filter_map(|it| it.outcome.as_ref());
                let outcomes = outcomes.filter(|it| it.verdict != Verdict::JudgeError);
                ListedProblem {
                    label: listing.label.clone(),
                    name: name.unwrap_or_default(),
                    difficulty: entry
                        .map(|entry| entry.difficulty.clone())
                        .filter(|it| !it.is_empty()),
                    tags: entry.map(|entry| entry.tags.clone()).unwrap_or_default(),
                    tries: tries.count(),
                    solved: outcomes.clone().any(|it| it.verdict.is_accepted()),
                    best_score: outcomes.map(|it| it.score).fold(0.0, f64::max),
                    solved_by: board
                        .as_ref()
                        .and_then(|board| Some(board.problems.get(index)?.solved_by)),
                }
            });
        Ok(listed.collect())
    }

    fn outline(&self, label: &str) -> RequestResult<Arc<Problem>> {
        Ok(self
            .contest
            .prepared
            .outline(&self.contest.cx, self.find_problem(label)?)?)
    }

    pub fn problem(&self, label: &str) -> RequestResult<ShownProblem> {
        let index = self.find_problem(label)?;
        let problem = self.outline(label)?;
        // An outline lacks the generated subtasks that the score depends on.
        let scored = self
            .contest
            .prepared
            .if_ready(index)
            .filter(|problem| problem.scored);
        Ok(ShownProblem {
            label: self.contest.rules.problems[index].label.clone(),
            name: problem.name.clone(),
            time_limit_ms: problem.limits.cpu_ms,
            memory_limit_mib: problem.limits.memory_bytes / MIB,
            max_score: scored
                .map(|problem| judge::max_score(&problem))
                .filter(|score| score.is_finite()),
            interactive: problem.interactor.is_some(),
            function_style: problem.signature.is_some(),
            samples: samples(&problem)?,
            attachments: attachments(&problem).into_keys().collect(),
            open_for_submissions: self.access.submit().is_ok(),
        })
    }

    pub fn statement(&self, label: &str) -> RequestResult<Option<Text>> {
        let problem = self.outline(label)?;
        Ok(problem::statement(&problem).map(|file| Text::of(&problem, file)))
    }

    /// `None` also while the viewer may not read it.
    pub fn editorial(&self, label: &str) -> RequestResult<Option<Text>> {
        let problem = self.outline(label)?;
        let file = problem::editorial(&problem).filter(|_| self.access.sees_solutions());
        Ok(file.map(|file| Text::of(&problem, file)))
    }

    pub fn attachment(&self, label: &str, name: &str) -> RequestResult<Vec<u8>> {
        let path = attachments(&*self.outline(label)?).remove(name);
        let path =
            path.ok_or_else(|| RequestError::NotFound("There is no such attachment.".into()))?;
        Ok(text::read_bytes(&path, MAX_ATTACHMENT)?)
    }

    pub fn languages(&self) -> RequestResult<Vec<&OfferedLanguage>> {
        self.access.member()?;
        Ok(self.contest.languages().collect())
    }

    pub fn starter(&self, label: &str, language: &str) -> RequestResult<String> {
        let signature = self
            .outline(label)?
            .signature
            .as_deref()
            .map(Signature::parse)
            .transpose()?;
        let starter = function_style::starter(language, signature.as_ref())
            .or_else(|_| function_style::starter(language, None));
        starter.map_err(|_| {
            RequestError::NotFound("There is no starter code in that language.".into())
        })
    }

    /// Whether the viewer is still waiting to be let at the problems.
    pub fn is_waiting(&self) -> bool {
        !self.access.is_organiser() && matches!(self.access.phase(), Phase::Before | Phase::Ready)
    }
}

impl Text {
    fn of(problem: &Problem, file: Statement) -> Self {
        Self {
            file,
            root: problem.root.clone(),
            constants: problem.constants.clone(),
        }
    }
}

fn samples(problem: &Problem) -> Result<Vec<Sample>> {
    // An interactor's input is its secret; the package shows a dialogue instead.
    if problem.interactor.is_some() {
        let dialogues = files_in(&problem.root.join("data/sample"));
        let dialogues = dialogues
            .iter()
            .filter(|(name, _)| name.ends_with(".interaction"))
            .take(MAX_SAMPLES);
        let sample = |path: &Path| {
            head(path).map(|(it, cut)| Sample {
                interaction: Some(it),
                cut,
                ..Sample::default()
            })
        };
        return dialogues.map(|(_, path)| sample(path)).collect();
    }
    let mut samples = Vec::new();
    for test in problem
        .tests
        .iter()
        .filter(|test| test.sample)
        .take(MAX_SAMPLES)
    {
        let instead =
            |extension| Some(test.input.with_extension(extension)).filter(|path| path.is_file());
        let (input, input_cut) =
            head(&instead("in.statement").unwrap_or_else(|| test.input.clone()))?;
        let answer = instead("ans.statement")
            .or_else(|| instead("out"))
            .or_else(|| test.answer.clone());
        let (answer, answer_cut) = answer
            .map(|path| head(&path))
            .transpose()?
            .unwrap_or_default();
        samples.push(Sample {
            input,
            answer,
            interaction: None,
            cut: input_cut || answer_cut,
        });
    }
    Ok(samples)
}

fn head(path: &Path) -> Result<(String, bool)> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(SAMPLE_BYTES + 1).read_to_end(&mut bytes))
        .or_input("read", path)?;
    Ok((text::decode(&bytes), bytes.len() as u64 > SAMPLE_BYTES))
}

fn attachments(problem: &Problem) -> BTreeMap<String, PathBuf> {
    let Ok(root) = problem.root.canonicalize() else {
        return BTreeMap::new();
    };
    let mut files = files_in(&root.join("attachments"));
    let inside =
        |path: PathBuf| path.starts_with(&root) && !path.starts_with(root.join("data/secret"));
    files.retain(|_, path| {
        problem.origin != Origin::PlainFolder && path.canonicalize().is_ok_and(inside)
    });
    files
}

fn files_in(folder: &Path) -> BTreeMap<String, PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let named =
        entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path())));
    named
        .filter(|(name, path)| !name.starts_with('.') && path.is_file())
        .collect()
}
