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
use crate::language::function_style;
use crate::practice::history;
use crate::problem::samples::{self, Excerpt};
use crate::problem::{self, Origin, Problem, Statement};
use crate::server::contest::schedule::Phase;
use crate::server::contest::store::Submission;
use crate::server::contest::trial_running::MAX_SAMPLES;
use crate::server::contest::{OfferedLanguage, RequestError, RequestResult};

const MAX_SAMPLE_BYTES: usize = 64 << 10;
const MAX_ATTACHMENT: u64 = 64 * MIB;

#[derive(Debug, Default, Serialize)]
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
    /// Whether it was solved only after the viewer's contest had ended.
    pub upsolved: bool,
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
        let rules = &self.contest.rules;
        let me = self.access.member()?.id;
        let log = self.contest.store.log()?;
        let mine: Vec<&Submission> = log
            .values()
            .filter(|it| it.user == me)
            .map(|it| &**it)
            .collect();
        let board = if rules.practice || rules.course.is_some() {
            None
        } else {
            Some(self.shared_scoreboard(false)?.0)
        };
        let mut listed = Vec::new();
        for (index, listing) in rules.problems.iter().enumerate() {
            let tries = mine.iter().copied().filter(|it| it.problem == listing.key);
            let column = board.as_ref().and_then(|it| it.heading.problems.get(index));
            listed.push(ListedProblem {
                label: listing.label.clone(),
                name: self.problem_name(index),
                solved_by: column.map(|it| it.solved_by),
                ..self.own_results(&tries.collect::<Vec<_>>())
            });
        }
        if rules.practice {
            add_practice_facts(&mut listed)?;
        }
        Ok(listed)
    }

    /// What the viewer's tries at one problem come to.
    fn own_results(&self, tries: &[&Submission]) -> ListedProblem {
        let rules = &self.contest.rules;
        let mut listed = ListedProblem {
            tries: tries.len(),
            ..ListedProblem::default()
        };
        // For an assignment, only the last one counts.
        let counted = if rules.course.is_some() {
            1
        } else {
            usize::MAX
        };
        let has_clock = !rules.practice && rules.course.is_none() && !self.access.is_organiser();
        let mut solved_in_time = false;
        for submission in tries.iter().rev().take(counted) {
            let outcome = submission.outcome.as_ref();
            if let Some(outcome) = outcome.filter(|it| it.verdict != Verdict::JudgeError) {
                listed.best_score = listed.best_score.max(outcome.score);
                listed.solved |= outcome.verdict.is_accepted();
                solved_in_time |= outcome.verdict.is_accepted() && submission.contest_ms.is_some();
            }
        }
        listed.upsolved = has_clock && listed.solved && !solved_in_time;
        listed
    }

    pub(super) fn problem_name(&self, index: usize) -> String {
        let listing = &self.contest.rules.problems[index];
        let own = || Some(self.contest.prepared.if_ready(index)?.name.clone());
        listing.name.clone().or_else(own).unwrap_or_default()
    }

    pub(super) fn outline(&self, label: &str) -> RequestResult<Arc<Problem>> {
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
        let problem = self.outline(label)?;
        // A signature that is only an outline gives no function to start from.
        let starter = problem
            .starter(language)
            .or_else(|_| function_style::program_starter(language, problem.interactor.is_some()));
        starter.map_err(|_| {
            RequestError::NotFound("There is no starter code in that language.".into())
        })
    }

    /// Whether the viewer is still waiting to be let at the problems.
    pub fn is_waiting(&self) -> bool {
        self.access.member().is_ok_and(|user| !user.organiser)
            && matches!(self.access.phase(), Phase::Before | Phase::Ready)
    }
}

/// The library's own facts, and what was judged in the terminal. Labels are library ids here.
fn add_practice_facts(listed: &mut [ListedProblem]) -> Result<()> {
    let (library, history) = (problem::library(), history::standings()?);
    for problem in listed {
        if let Some(entry) = library.iter().find(|entry| entry.id == problem.label) {
            problem.difficulty = entry.difficulty.map(|it| it.name().to_owned());
            problem.tags.clone_from(&entry.tags);
        }
        // The history has what was judged here too, but not what still waits.
        if let Some(standing) = history.get(&problem.label) {
            problem.solved |= standing.solved;
            problem.best_score = problem.best_score.max(standing.best_score);
            problem.tries = problem.tries.max(standing.tries as usize);
        }
    }
    Ok(())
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
