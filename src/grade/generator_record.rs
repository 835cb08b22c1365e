//! Remembers which generator drew each problem's tests, so that a newer one never changes marks unasked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::{format_version, text};
use crate::judge::Context;
use crate::problem::Problem;
use crate::testset::GeneratorVersion;
use crate::testset::prepare::{self, Overrides};

const FILE: &str = "generators.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// For a problem that is not listed, in a folder that is older than this file.
    default: Option<u32>,
    problems: BTreeMap<String, u32>,
}

pub struct GeneratorRecord {
    path: PathBuf,
    stored: Stored,
}

impl GeneratorRecord {
    /// A folder that `has_judged` and has no record was marked with generator 1.
    pub fn open(state: &Path, has_judged: bool) -> Result<Self> {
        let path = state.join(FILE);
        if !path.exists() {
            let stored = Stored {
                version: VERSION,
                default: has_judged.then_some(GeneratorVersion::One.number()),
                problems: BTreeMap::new(),
            };
            let record = Self { path, stored };
            record.write()?;
            return Ok(record);
        }
        let json = text::read(&path, MIB)?;
        format_version::check_json("this file", json.as_bytes(), VERSION)
            .map_err(|error| error.in_file(&path))?;
        let stored = serde_json::from_str(&json).map_err(|error| {
            Diagnostic::input("the record of generators can't be read")
                .in_file(&path)
                .cause(error.to_string())
                .fix("delete it, and give --generator with the version that these marks were made with")
        })?;
        Ok(Self { path, stored })
    }

    /// Has `overrides` ask for the recorded generator unless they name one, and records the one that they get.
    pub fn pin(
        &mut self,
        cx: &Context,
        problem: &Problem,
        overrides: &mut Overrides,
    ) -> Result<Option<GeneratorVersion>> {
        let recorded = self
            .stored
            .problems
            .get(&problem.id)
            .copied()
            .or(self.stored.default);
        let is_inherited = overrides.drawing.generator.is_none() && recorded.is_some();
        if let Some(number) = recorded.filter(|_| is_inherited) {
            let version = GeneratorVersion::from_number(number.into())
                .map_err(|error| error.in_file(&self.path))?;
            overrides.drawing.generator = Some(version);
        }
        let Some(used) = prepare::generator_of(cx, problem, overrides)? else {
            return Ok(None);
        };
        if is_inherited && used != GeneratorVersion::NEWEST {
            cx.warn(&format!(
                "these marks keep the tests that generator {used} drew for `{}`; --generator {} moves to stronger ones, and judges everybody again",
                problem.id,
                GeneratorVersion::NEWEST
            ));
        }
        if self
            .stored
            .problems
            .insert(problem.id.clone(), used.number())
            != Some(used.number())
        {
            self.write()?;
        }
        Ok(Some(used))
    }

    fn write(&self) -> Result<()> {
        let json =
            serde_json::to_string(&self.stored).expect("strings and integers always serialise");
        write_atomically(&self.path, (json + "\n").as_bytes())
    }
}
