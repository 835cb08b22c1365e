//! All that a running contest holds, and how it is opened.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde::Serialize;

use super::activity::Activity;
use super::hunt_queue::HuntQueue;
use super::pending_jobs::{PendingJobs, Progress};
use super::prepared_problems::PreparedProblems;
use super::rate_limit::LoginLimiter;
use super::rules::ContestRules;
use super::scoreboard_cache::ScoreboardCache;
use super::store::Store;
use super::trial_queue::TrialQueue;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::judge::{Context, Executor};
use crate::language::function_style;

pub struct Contest {
    pub(super) rules: ContestRules,
    pub(super) cx: Context,
    pub(super) executor: Arc<dyn Executor>,
    pub(super) store: Store,
    pub(super) prepared: PreparedProblems,
    pub(super) login_limiter: LoginLimiter,
    pub(super) pending: PendingJobs,
    pub(super) hunts: HuntQueue,
    pub(super) trials: TrialQueue,
    pub(super) activity: Activity,
    pub(super) scoreboards: ScoreboardCache,
    pub(super) judges_remotely: bool,
    /// By submission.
    pub(super) progress: Mutex<HashMap<i64, Progress>>,
    /// Held from checking a limit or a state to storing what was checked.
    pub(super) write_lock: Mutex<()>,
    known_languages: Vec<OfferedLanguage>,
}

#[derive(Clone, Debug, Serialize)]
pub struct OfferedLanguage {
    pub extensions: Vec<String>,
    /// Whether a bare function can stand for a program, where the problem has a signature.
    pub function_style: bool,
    pub id: String,
    pub name: String,
}

impl Contest {
    /// Opens the database in `data`. A contest's problems are all prepared now, so that a
    /// broken one is found before anyone joins; practice prepares each when first needed.
    pub fn open(
        rules: ContestRules,
        data: &Path,
        cx: &Context,
        executor: Arc<dyn Executor>,
        remote: bool,
    ) -> Result<Self> {
        check_languages(&rules, cx, remote)?;
        let store = Store::open(data)?;
        cx.sandbox.hide(data);
        let is_assignment = store.is_assignment_or(rules.course.is_some())?;
        let is_practice = store.is_practice_or(rules.practice)?;
        if (is_assignment, is_practice) != (rules.course.is_some(), rules.practice) {
            let holds = match (is_assignment, is_practice) {
                (true, _) => "an assignment",
                (_, true) => "practice submissions",
                _ => "a contest",
            };
            return Err(
                Diagnostic::input(format!("`{}` holds {holds}", data.display()))
                    .fix("name another folder with --data"),
            );
        }
        let languages = cx.toolchain.languages().iter();
        let languages = languages.map(|it| OfferedLanguage {
            extensions: it.extensions.clone(),
            function_style: function_style::has_function_style(&it.id),
            id: it.id.clone(),
            name: it.name.clone(),
        });
        let mut contest = Self {
            known_languages: languages.collect(),
            prepared: PreparedProblems::new(&rules, &store)?,
            login_limiter: LoginLimiter::default(),
            pending: PendingJobs::default(),
            hunts: HuntQueue::default(),
            trials: TrialQueue::new(rules.limits.runs_per_minute),
            activity: Activity::default(),
            scoreboards: ScoreboardCache::default(),
            judges_remotely: remote,
            progress: Mutex::default(),
            write_lock: Mutex::default(),
            cx: cx.quiet(),
            rules,
            executor,
            store,
        };
        if contest.rules.practice {
            contest.store.add_user("you", "you", "", false)?;
        } else {
            contest.open_problems(cx)?;
        }
        if contest.rules.course.is_some() {
            contest.rules.languages = contest.languages_of_problems();
            check_languages(&contest.rules, cx, remote)?;
        }
        Ok(contest)
    }

    /// Those that an assignment allows for any of its problems. Empty for every language.
    fn languages_of_problems(&self) -> Vec<String> {
        let mut languages = Vec::new();
        for problem in (0..self.rules.problems.len()).filter_map(|it| self.prepared.if_ready(it)) {
            if problem.rules.languages.is_empty() {
                return Vec::new();
            }
            languages.extend_from_slice(&problem.rules.languages);
        }
        languages
    }

    /// The problem with this label, in any letter case, as its index.
    pub(super) fn index_of_label(&self, label: &str) -> Option<usize> {
        self.rules
            .problems
            .iter()
            .position(|listing| listing.label.eq_ignore_ascii_case(label))
    }

    /// The problem that stored rows call `key`, unless it has left the contest file.
    pub(super) fn index_of_key(&self, key: &str) -> Option<usize> {
        self.rules
            .problems
            .iter()
            .position(|listing| listing.key == key)
    }

    /// The languages that may be used: those that the contest lists, or else all that can be judged.
    pub(super) fn languages(&self) -> impl Iterator<Item = &OfferedLanguage> {
        let chosen = &self.rules.languages;
        self.known_languages.iter().filter(move |language| {
            if chosen.is_empty() {
                self.executor.offers(&language.id)
            } else {
                chosen.contains(&language.id)
            }
        })
    }

    /// As people call it. A language that is no longer known keeps its id.
    pub(super) fn language_name(&self, id: &str) -> String {
        let known = self.known_languages.iter().find(|it| it.id == id);
        known.map_or(id, |it| &it.name).into()
    }

    /// Tells the organiser's terminal of a fault that a viewer may not read.
    pub fn log(&self, error: &Diagnostic) {
        self.cx.warn(&error.to_string());
    }
}

fn check_languages(rules: &ContestRules, cx: &Context, remote: bool) -> Result<()> {
    let known: Vec<&str> = cx
        .toolchain
        .languages()
        .iter()
        .map(|language| language.id.as_str())
        .collect();
    for id in &rules.languages {
        if !known.contains(&id.as_str()) {
            let fix = match text::closest(id, known.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("use any of: {}", known.join(", ")),
            };
            return Err(
                Diagnostic::input(format!("the file names an unknown language, `{id}`")).fix(fix),
            );
        }
        if !remote {
            cx.toolchain.version(id)?;
        }
    }
    Ok(())
}
