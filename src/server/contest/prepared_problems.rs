//! The contest's problems, each prepared once and then shared.
//!
//! Generated tests come from a seed that only the database knows. A derived time
//! limit is kept there too, so that a restart can't change it mid-contest.

use std::sync::{Arc, Mutex};

use super::rules::{ContestProblem, ContestRules, Scoring};
use super::secrets::random_bytes;
use super::store::Store;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::threads::lock;
use crate::judge::Context;
use crate::problem::{self, Problem};
use crate::testset::drafts;
use crate::testset::prepare::{self, Overrides};
use crate::testset::{Drawing, GeneratorVersion};

pub struct PreparedProblems {
    /// `None` in practice, which uses the library's own locked tests, and for an assignment,
    /// which uses those that it is graded on.
    pub seed: Option<u64>,
    /// The one that the contest began with.
    pub generator: Option<GeneratorVersion>,
    scoring: Scoring,
    slots: Vec<Slot>,
}

struct Slot {
    listing: ContestProblem,
    ready: Mutex<Option<Arc<Problem>>>,
    /// Apart from `ready`, so that pages don't wait for tests to be generated.
    preparing: Mutex<()>,
}

impl PreparedProblems {
    pub fn new(rules: &ContestRules, store: &Store) -> Result<Self> {
        let is_contest = !rules.practice && rules.course.is_none();
        let generator = is_contest.then(|| store.generator()).transpose()?;
        let seed = if !is_contest {
            None
        } else {
            Some(store.seed_or(|| random_bytes().map(u64::from_le_bytes))?)
        };
        let slot = |listing: &ContestProblem| Slot {
            listing: listing.clone(),
            ready: Mutex::default(),
            preparing: Mutex::default(),
        };
        Ok(Self {
            seed,
            generator,
            scoring: rules.scoring,
            slots: rules.problems.iter().map(slot).collect(),
        })
    }

    pub fn if_ready(&self, index: usize) -> Option<Arc<Problem>> {
        lock(&self.slots[index].ready).clone()
    }

    /// Enough of the problem to show it. Runs no program.
    pub fn outline(&self, cx: &Context, index: usize) -> Result<Arc<Problem>> {
        if let Some(problem) = self.if_ready(index).filter(|it| it.root.exists()) {
            return Ok(problem);
        }
        let package = problem::open(&cx.cache, &self.slots[index].listing.locator)?;
        Ok(Arc::new(package.problem))
    }

    /// The problem with all its tests, made again if the cache has lost them.
    pub fn ready(&self, cx: &Context, store: &Store, index: usize) -> Result<Arc<Problem>> {
        let usable = || self.if_ready(index).filter(|it| has_its_files(it));
        if let Some(problem) = usable() {
            return Ok(problem);
        }
        let _guard = lock(&self.slots[index].preparing);
        match usable() {
            Some(problem) => Ok(problem),
            None => self.prepare(cx, store, index),
        }
    }

    /// Reads the problem afresh. If that fails, the earlier version stays in use.
    pub fn prepare(&self, cx: &Context, store: &Store, index: usize) -> Result<Arc<Problem>> {
        let Slot { listing, ready, .. } = &self.slots[index];
        let overrides = Overrides {
            seed: self.seed.or(listing.overrides.seed),
            drawing: Drawing {
                generator: self.generator,
                ..Drawing::default()
            },
            reference_check: listing
                .overrides
                .reference_check
                .lenient_if(store.has_submissions()?),
            ..listing.overrides.clone()
        };
        let mut package = prepare::package(cx, &listing.locator, &overrides)?;
        drafts::refuse_drafted_tests(&package.problem)?;
        if package.problem.minimise && self.scoring == Scoring::Ioi && !listing.per_test {
            return Err(Diagnostic::input(format!(
                "problem {} is won by the lowest score",
                listing.label
            ))
            .cause("an IOI scoreboard adds scores up, and ranks the highest first")
            .fix("leave the problem out"));
        }
        let load = || store.time_limit(&listing.key);
        let save = |cpu_ms| store.set_time_limit(&listing.key, cpu_ms);
        prepare::pin_time_limit(cx, &mut package, load, save)?;
        Ok(lock(ready).insert(Arc::new(package.problem)).clone())
    }
}

/// Looks only at the folder and the last test, since the cache drops a problem's tests together.
fn has_its_files(problem: &Problem) -> bool {
    let has_last_test = problem.tests.last().is_none_or(|test| {
        test.input.exists() && test.answer.as_ref().is_none_or(|path| path.exists())
    });
    problem.root.exists() && has_last_test
}
