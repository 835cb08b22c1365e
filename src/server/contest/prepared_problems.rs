//! The contest's problems, each version prepared once and then shared.
//!
//! Generated tests come from a seed that only the database knows. A derived time
//! limit is kept there too, so that a restart can't change it mid-contest.

use std::path::Path;
use std::sync::{Arc, Mutex};

use super::rules::{ContestProblem, ContestRules};
use super::scoreboard::Scoring;
use super::secrets::random_bytes;
use super::store::{ProblemVersion, Store};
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
    /// Held while copies of packages are made or removed. Take it before the contest's write lock.
    pub copying: Mutex<()>,
    scoring: Scoring,
    slots: Vec<Mutex<Slot>>,
}

struct Slot {
    /// What contestants meet.
    live: Arc<Version>,
    /// What the open rejudge previews in its place.
    draft: Option<Arc<Version>>,
}

pub struct Version {
    pub record: ProblemVersion,
    listing: ContestProblem,
    ready: Mutex<Option<Arc<Problem>>>,
    /// Apart from `ready`, so that pages don't wait for tests to be generated.
    preparing: Mutex<()>,
}

impl Version {
    /// It is read from its copy in `data`, if it has one.
    pub fn new(record: ProblemVersion, listing: &ContestProblem, data: &Path) -> Arc<Self> {
        let mut listing = listing.clone();
        if let Some(path) = &record.path {
            listing.locator = data.join(path).display().to_string();
        }
        Arc::new(Self {
            record,
            listing,
            ready: Mutex::default(),
            preparing: Mutex::default(),
        })
    }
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
        let first = ProblemVersion {
            number: 1,
            tests_version: 1,
            ..ProblemVersion::default()
        };
        let slot = |listing| {
            Mutex::new(Slot {
                live: Version::new(first.clone(), listing, store.folder()),
                draft: None,
            })
        };
        Ok(Self {
            seed,
            generator,
            copying: Mutex::default(),
            scoring: rules.scoring,
            slots: rules.problems.iter().map(slot).collect(),
        })
    }

    pub fn live(&self, index: usize) -> Arc<Version> {
        lock(&self.slots[index]).live.clone()
    }

    /// Changes whenever any problem's live version does.
    pub fn live_numbers(&self) -> Vec<u32> {
        self.slots
            .iter()
            .map(|slot| lock(slot).live.record.number)
            .collect()
    }

    pub fn draft(&self, index: usize) -> Option<Arc<Version>> {
        lock(&self.slots[index]).draft.clone()
    }

    pub fn set_live(&self, index: usize, version: Arc<Version>) {
        lock(&self.slots[index]).live = version;
    }

    pub fn set_draft(&self, index: usize, version: Arc<Version>) {
        lock(&self.slots[index]).draft = Some(version);
    }

    /// Drops every draft, after making it live if `apply`.
    pub fn close_drafts(&self, apply: bool) {
        for slot in &self.slots {
            let mut slot = lock(slot);
            if let Some(draft) = slot.draft.take().filter(|_| apply) {
                slot.live = draft;
            }
        }
    }

    pub fn if_ready(&self, index: usize) -> Option<Arc<Problem>> {
        lock(&self.live(index).ready).clone()
    }

    /// Enough of the problem to show it. Runs no program.
    pub fn outline(&self, cx: &Context, index: usize) -> Result<Arc<Problem>> {
        if let Some(problem) = self.if_ready(index).filter(|it| it.root.exists()) {
            return Ok(problem);
        }
        let package = problem::open(&cx.cache, &self.live(index).listing.locator)?;
        Ok(Arc::new(package.problem))
    }

    /// The live version with all its tests.
    pub fn ready(&self, cx: &Context, store: &Store, index: usize) -> Result<Arc<Problem>> {
        self.problem_of(cx, store, &self.live(index))
    }

    /// That version with all its tests, made again if the cache has lost them.
    pub fn problem_of(
        &self,
        cx: &Context,
        store: &Store,
        version: &Version,
    ) -> Result<Arc<Problem>> {
        let usable = || lock(&version.ready).clone().filter(|it| has_its_files(it));
        if let Some(problem) = usable() {
            return Ok(problem);
        }
        let _guard = lock(&version.preparing);
        if let Some(problem) = usable() {
            return Ok(problem);
        }
        let problem = Arc::new(self.prepare(cx, store, version)?);
        Ok(lock(&version.ready).insert(problem).clone())
    }

    fn prepare(&self, cx: &Context, store: &Store, version: &Version) -> Result<Problem> {
        let listing = &version.listing;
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
        // The first version's derived limit holds for later ones. Theirs must not reach back.
        let own_key = match version.record.tests_version {
            1 => listing.key.clone(),
            _ => format!("{} {}", listing.key, version.record.tests_hash),
        };
        let load = || {
            Ok(store
                .time_limit(&own_key)?
                .or(store.time_limit(&listing.key)?))
        };
        let save = |cpu_ms| store.set_time_limit(&own_key, cpu_ms);
        prepare::pin_time_limit(cx, &mut package, load, save)?;
        Ok(package.problem)
    }
}

/// Looks only at the folder and the last test, since the cache drops a problem's tests together.
fn has_its_files(problem: &Problem) -> bool {
    let has_last_test = problem.tests.last().is_none_or(|test| {
        test.input.exists() && test.answer.as_ref().is_none_or(|path| path.exists())
    });
    problem.root.exists() && has_last_test
}
