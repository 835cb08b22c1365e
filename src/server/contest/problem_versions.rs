//! Decides which version of each problem is in use.
//!
//! A version is a copy of the package in the data folder. Once a contest has begun, what is on
//! disk becomes the next version only through a rejudge that is applied; a restart keeps the copy.

use std::path::Path;
use std::sync::Arc;

use super::clock;
use super::package_copy::{PackageFiles, remove_other_copies};
use super::prepared_problems::Version;
use super::schedule::Schedule;
use super::state::Contest;
use super::store::ProblemVersion;
use crate::base::diagnostic::{IoContext, Result};
use crate::judge::Context;
use crate::problem::{self, Origin};

impl Contest {
    /// Takes up the stored versions, or makes new ones, and prepares those that are live.
    pub(super) fn open_problems(&self, cx: &Context) -> Result<()> {
        let data = self.store.folder();
        let has_copy =
            |it: &ProblemVersion| it.path.as_ref().is_some_and(|it| data.join(it).exists());
        for lost in self.store.problem_versions()? {
            if let Some(rejudge) = lost
                .rejudge
                .filter(|_| lost.path.is_some() && !has_copy(&lost))
            {
                self.store.discard_rejudge(rejudge)?;
                cx.warn(&format!(
                    "rejudge {rejudge} is discarded, since the data folder lacks its copy of `{}`",
                    lost.problem
                ));
            }
        }
        let records = self.store.problem_versions()?;
        let has_begun = self.has_begun()?;
        for (index, listing) in self.rules.problems.iter().enumerate() {
            cx.sandbox.hide(Path::new(&listing.locator));
            let own = || records.iter().filter(|it| it.problem == listing.key);
            let live = own().rfind(|it| it.rejudge.is_none());
            let draft = own().find(|it| it.rejudge.is_some());
            if let Some(draft) = draft {
                let draft = Version::new(draft.clone(), listing, data);
                self.prepared.set_draft(index, draft);
            }
            let version = match live {
                Some(live) if has_copy(live) && (has_begun || draft.is_some()) => {
                    self.warn_of_edits(cx, index, draft.unwrap_or(live));
                    Version::new(live.clone(), listing, data)
                }
                _ => self.adopt_from_disk(cx, index, live, has_begun)?,
            };
            self.prepared.set_live(index, version);
            self.prepared.ready(cx, &self.store, index)?;
        }
        self.remove_unused_copies();
        Ok(())
    }

    /// An assignment never has: it is marked on what is on disk, so it follows that at each start.
    fn has_begun(&self) -> Result<bool> {
        let start = Schedule::new(&self.rules, &self.store.schedule_changes()?).start;
        let on_own_clock = self.store.users()?.iter().any(|it| it.started.is_some());
        Ok(self.rules.course.is_none()
            && (on_own_clock || start.is_some_and(|it| it <= clock::now())))
    }

    fn warn_of_edits(&self, cx: &Context, index: usize, known: &ProblemVersion) {
        let on_disk = self.package_files(cx, index);
        if !on_disk.is_ok_and(|files| files.is_some_and(|it| it.hash == known.hash)) {
            cx.warn(&format!(
                "`{}` has changed on disk, but the contest keeps its own copy; to use the change, preview and apply it on the organiser's page",
                self.rules.problems[index].locator
            ));
        }
    }

    fn adopt_from_disk(
        &self,
        cx: &Context,
        index: usize,
        live: Option<&ProblemVersion>,
        has_begun: bool,
    ) -> Result<Arc<Version>> {
        let version = self.read_version(cx, index, live)?;
        let record = &version.record;
        if live.is_none_or(|live| live.number != record.number) {
            self.store.add_problem_version(record)?;
        }
        if has_begun && live.is_some_and(|live| live.tests_version != record.tests_version) {
            cx.warn(&format!(
                "the data folder lacks its copy of `{}`, and the one on disk has other tests; rejudge that problem",
                record.problem
            ));
        }
        Ok(version)
    }

    /// `None` for a library problem, which can't be edited.
    fn package_files(&self, cx: &Context, index: usize) -> Result<Option<PackageFiles>> {
        let locator = &self.rules.problems[index].locator;
        // Opened first, so that a folder that is no problem is refused rather than copied.
        let problem = problem::open(&cx.cache, locator)?.problem;
        if problem.origin == Origin::Library {
            return Ok(None);
        }
        cx.sandbox.hide(&problem.root);
        let path = Path::new(locator);
        let real_path = path.canonicalize().or_input("open", path)?;
        // A zip holds its problem, while a `problem.yaml` or `task.yaml` stands for its folder.
        let holds_problem = path.is_file() && real_path.parent() != Some(&problem.root);
        let root = if holds_problem { path } else { &problem.root };
        PackageFiles::read(cx, root, self.store.folder()).map(Some)
    }

    /// What is on disk, copied and prepared. It has the number of `live` if it is the same.
    fn read_version(
        &self,
        cx: &Context,
        index: usize,
        live: Option<&ProblemVersion>,
    ) -> Result<Arc<Version>> {
        let (listing, data) = (&self.rules.problems[index], self.store.folder());
        let mut record = ProblemVersion {
            problem: listing.key.clone(),
            number: live.map_or(1, |live| live.number + 1),
            at: clock::now(),
            ..ProblemVersion::default()
        };
        if let Some(files) = self.package_files(cx, index)? {
            record.path = Some(files.copy_into(data)?);
            (record.hash, record.tests_hash) = (files.hash, files.tests_hash);
        }
        let same_tests = live.filter(|live| live.tests_hash == record.tests_hash);
        record.tests_version = same_tests.map_or(record.number, |live| live.tests_version);
        let same = live.filter(|live| live.hash == record.hash);
        let version = Version::new(same.cloned().unwrap_or(record), listing, data);
        if let Err(error) = self.prepared.problem_of(cx, &self.store, &version) {
            // The original fails alike, with the paths of the files that are to be mended.
            let uncopied = ProblemVersion {
                path: None,
                ..version.record.clone()
            };
            let original = Version::new(uncopied, listing, data);
            let again = self.prepared.problem_of(&self.cx, &self.store, &original);
            return Err(again.err().unwrap_or(error));
        }
        Ok(version)
    }

    /// The next version of a problem, if its package has changed. Hold `prepared.copying`.
    pub(super) fn read_draft(&self, index: usize) -> Result<Option<Arc<Version>>> {
        let live = &self.prepared.live(index).record;
        let version = self.read_version(&self.cx, index, Some(live))?;
        Ok((version.record.number != live.number).then_some(version))
    }

    pub(super) fn remove_unused_copies(&self) {
        let mut hashes = Vec::new();
        for index in 0..self.rules.problems.len() {
            let versions = [Some(self.prepared.live(index)), self.prepared.draft(index)];
            hashes.extend(versions.iter().flatten().map(|it| it.record.hash.clone()));
        }
        remove_other_copies(self.store.folder(), &hashes);
    }
}
