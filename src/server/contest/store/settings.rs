//! Single values that the database keeps by name. Each `_or` stores its value the first time.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::stored::StoredScheduleChanges;
use super::{Json, Store, failed};
use crate::base::diagnostic::Result;
use crate::base::threads::lock;
use crate::server::contest::schedule::ScheduleChanges;
use crate::testset::GeneratorVersion;

const SCHEDULE_CHANGES: &str = "clock";
const JOINING_CLOSED: &str = "joining closed";
const LAST_ALIVE: &str = "last alive";
const PUT: &str = "INSERT OR REPLACE INTO settings VALUES (?, ?)";

impl Store {
    pub fn schedule_changes(&self) -> Result<ScheduleChanges> {
        let stored: StoredScheduleChanges = self.setting(SCHEDULE_CHANGES)?.unwrap_or_default();
        Ok(stored.into())
    }

    pub fn set_schedule_changes(&self, changes: &ScheduleChanges) -> Result<()> {
        self.set(SCHEDULE_CHANGES, &StoredScheduleChanges::from(changes))
    }

    /// The last moment at which the server is known to have been running.
    pub fn last_alive(&self) -> Result<Option<i64>> {
        self.setting(LAST_ALIVE)
    }

    /// It is not counted among the writes, which would wake every open page.
    pub fn set_last_alive(&self, now: i64) -> Result<()> {
        let written = lock(&self.writer).execute(PUT, (LAST_ALIVE, Json(now)));
        written.map(drop).map_err(failed)
    }

    /// `None` until the organiser has said.
    pub fn is_joining_closed(&self) -> Result<Option<bool>> {
        self.setting(JOINING_CLOSED)
    }

    pub fn set_joining_closed(&self, closed: bool) -> Result<()> {
        self.set(JOINING_CLOSED, &closed)
    }

    pub fn is_practice_or(&self, practice: bool) -> Result<bool> {
        self.setting_or("practice", || Ok(practice))
    }

    /// Call it before `is_practice_or`: a database that has only that setting is no assignment's.
    pub fn is_assignment_or(&self, assignment: bool) -> Result<bool> {
        if assignment && self.setting::<bool>("practice")?.is_none() {
            self.set("assignment", &true)?;
        }
        Ok(self.setting("assignment")?.unwrap_or(false))
    }

    pub fn join_code_or(&self, make: impl FnOnce() -> Result<String>) -> Result<String> {
        self.setting_or("join code", make)
    }

    pub fn seed_or(&self, make: impl FnOnce() -> Result<u64>) -> Result<u64> {
        self.setting_or("seed", make)
    }

    pub fn has_submissions(&self) -> Result<bool> {
        let first = self.row("SELECT 1 FROM submissions LIMIT 1", [], |_| Ok(()))?;
        Ok(first.is_some())
    }

    /// Call it before the seed is first stored: a seed with no generator is one of generator 1.
    pub fn generator(&self) -> Result<GeneratorVersion> {
        let number = self.setting_or("generator", || {
            let version = match self.setting::<u64>("seed")? {
                Some(_) => GeneratorVersion::One,
                None => GeneratorVersion::NEWEST,
            };
            Ok(version.number())
        })?;
        GeneratorVersion::from_number(number.into())
    }

    /// In milliseconds.
    pub fn time_limit(&self, problem_key: &str) -> Result<Option<u64>> {
        self.setting(&format!("time limit of {problem_key}"))
    }

    pub fn set_time_limit(&self, problem_key: &str, cpu_ms: u64) -> Result<()> {
        self.set(&format!("time limit of {problem_key}"), &cpu_ms)
    }

    fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.row("SELECT value FROM settings WHERE name = ?", [name], |row| {
            Ok(row.get::<_, Json<T>>(0)?.0)
        })
    }

    fn set(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.change(PUT, (name, Json(value))).map(drop)
    }

    /// The setting, which `make` gives the first time.
    fn setting_or<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(value) = self.setting(name)? {
            return Ok(value);
        }
        let value = make()?;
        self.set(name, &value)?;
        Ok(value)
    }
}
