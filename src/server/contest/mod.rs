//! A contest, or the practice library, as a service that knows nothing of HTTP.
//!
//! Everything outside reaches it through a [`Service`], which answers only with
//! what `access` lets that viewer see. So pages and API can't differ on secrets.

mod access;
mod accounts;
pub mod clock;
mod judging;
mod pending_jobs;
mod prepared_problems;
mod rate_limit;
mod request_error;
mod rules;
mod scoreboard;
pub mod service;
mod store;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use self::accounts::LoginLimiter;
pub use self::accounts::{Credentials, ORGANISER};
use self::judging::Progress;
use self::pending_jobs::PendingJobs;
use self::prepared_problems::PreparedProblems;
pub use self::request_error::{RequestError, RequestResult};
pub use self::rules::{Clock, ContestRules, Scoring};
pub use self::scoreboard::{Cell, Row};
pub use self::service::Service;
use self::store::Store;
pub use self::store::{SourceFile, back_up};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::judge::{Context, Executor};

pub struct Contest {
    rules: ContestRules,
    cx: Context,
    executor: Arc<dyn Executor>,
    store: Store,
    prepared: PreparedProblems,
    login_limiter: LoginLimiter,
    queue: PendingJobs,
    progress: Mutex<HashMap<i64, Progress>>,
    /// Held from checking a limit or a state to storing what was checked.
    turn: Mutex<()>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Language {
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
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
        if store.setting_or("practice", || Ok(rules.practice))? != rules.practice {
            let holds = if rules.practice {
                "a contest"
            } else {
                "practice submissions"
            };
            return Err(
                Diagnostic::input(format!("`{}` holds {holds}", data.display()))
                    .fix("name another folder with --data"),
            );
        }
        let contest = Self {
            prepared: PreparedProblems::new(&rules, &store)?,
            login_limiter: LoginLimiter::default(),
            queue: PendingJobs::default(),
            progress: Mutex::default(),
            turn: Mutex::default(),
            cx: cx.quiet(),
            rules,
            executor,
            store,
        };
        if contest.rules.practice {
            contest.store.add_user("you", "you", "", false)?;
        } else {
            for index in 0..contest.rules.problems.len() {
                contest.prepared.prepare(cx, &contest.store, index)?;
            }
        }
        Ok(contest)
    }

    /// The problem with this label, in any letter case, as its index.
    fn index_of_label(&self, label: &str) -> Option<usize> {
        self.rules
            .problems
            .iter()
            .position(|listing| listing.label.eq_ignore_ascii_case(label))
    }

    /// The problem that stored rows call `key`, unless it has left the contest file.
    fn index_of_key(&self, key: &str) -> Option<usize> {
        self.rules
            .problems
            .iter()
            .position(|listing| listing.key == key)
    }

    /// The languages that may be used: those that the contest lists, or else all that can be judged.
    fn languages(&self) -> Vec<Language> {
        let (toolchain, chosen) = (&self.cx.toolchain, &self.rules.languages);
        let usable = |id: &String| {
            if chosen.is_empty() {
                self.executor.offers(id)
            } else {
                chosen.contains(id)
            }
        };
        let languages = toolchain.languages().iter().filter(|it| usable(&it.id));
        languages
            .map(|it| Language {
                id: it.id.clone(),
                name: it.name.clone(),
                extensions: it.extensions.clone(),
            })
            .collect()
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
            return Err(Diagnostic::input(format!(
                "the contest file names an unknown language, `{id}`"
            ))
            .fix(fix));
        }
        if !remote {
            cx.toolchain.version(id)?;
        }
    }
    Ok(())
}

/// Locks, even after a panic elsewhere: one failed request must not stop the contest.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
