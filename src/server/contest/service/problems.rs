//! The problem list, and all that a problem's page is made from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::Service;
use crate::base::diagnostic::Result;
use crate::base::model::{MIB, Verdict};
use crate::base::{files, text};
use crate::judge;
use crate::language::function_style::{self, Signature};
use crate::problem::samples::{self, Excerpt};
use crate::problem::{self, Origin, Problem, Statement};
use crate::server::contest::schedule::Phase;
use crate::server::contest::{OfferedLanguage, RequestError, RequestResult};

const MAX_SAMPLE_BYTES: usize = 64 << 10;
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
    /// An assignment's languages, flags and bans, in words.
    pub rules: Vec<String>,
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
        let is_assignment = contest.rules.course.is_some();
        let board = if contest.rules.practice || is_assignment {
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
                // For an assignment, only the last one counts.
                let counted = tries
                    .clone()
                    .rev()
                    .take(if is_assignment { 1 } else { usize::MAX });
                let outcomes = counted.filter_map(|it| it.outcome.as_ref());
                let outcomes = outcomes.filter(|it| it.verdict != Verdict::JudgeError);
                ListedProblem {
                    label: listing.label.clone(),
                    name: listing.name.clone().or(name).unwrap_or_default(),
                    difficulty: entry.and_then(|entry| Some(entry.difficulty?.name().to_owned())),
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
        let listing = &self.contest.rules.problems[index];
        Ok(ShownProblem {
            label: listing.label.clone(),
            name: listing.name.as_ref().unwrap_or(&problem.name).clone(),
            rules: problem.rules.describe(),
            time_limit_ms: problem.limits.cpu_ms,
            memory_limit_mib: problem.limits.memory_bytes / MIB,
            max_score: scored
                .map(|problem| judge::max_score(&problem))
                .filter(|score| score.is_finite()),
            interactive: problem.interactor.is_some(),
            function_style: problem.signature.is_some(),
            samples: shown_samples(&problem)?,
            attachments: attachments(&problem).into_keys().collect(),
            open_for_submissions: self.access.submit().is_ok(),
        })
    }

    pub fn statement(&self, label: &str) -> RequestResult<Option<Statement>> {
        let problem = self.outline(label)?;
        Ok(problem::statement(&problem))
    }

    /// `None` also while the viewer may not read it.
    pub fn editorial(&self, label: &str) -> RequestResult<Option<Statement>> {
        let problem = self.outline(label)?;
        let file = problem::editorial(&problem).filter(|_| self.access.sees_solutions());
        Ok(file)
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

fn shown_samples(problem: &Problem) -> Result<Vec<Sample>> {
    let read = |path: Option<PathBuf>| {
        path.map(|path| Excerpt::read(&path, MAX_SAMPLE_BYTES))
            .transpose()
    };
    let mut shown = Vec::new();
    for sample in samples::samples(problem)?.into_iter().take(MAX_SAMPLES) {
        let input = read(sample.input)?.unwrap_or_default();
        let answer = read(sample.answer)?.unwrap_or_default();
        let interaction = read(sample.interaction)?;
        shown.push(Sample {
            cut: input.is_cut
                || answer.is_cut
                || interaction.as_ref().is_some_and(|excerpt| excerpt.is_cut),
            input: input.text,
            answer: answer.text,
            interaction: interaction.map(|excerpt| excerpt.text),
        });
    }
    Ok(shown)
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
    let entries = files::list(folder).unwrap_or_default().into_iter();
    entries
        .filter(files::Entry::is_file)
        .map(|entry| (entry.name, entry.path))
        .collect()
}
