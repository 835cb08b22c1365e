//! Which generator draws a set, and within what budget.

use std::fmt;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::spec;

/// A way of choosing tests. Stored seeds depend on each, so none ever changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GeneratorVersion {
    One = 1,
    Two = 2,
}

/// Bounds on a set that generator 2 draws. Where one is missing, its default holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SetBudget {
    /// All of the problem's tests count, the stored ones too.
    pub max_tests: Option<usize>,
    /// The drawn inputs together.
    pub max_bytes: Option<u64>,
}

/// What a caller asks for. For the rest, the lockfile decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Drawing {
    pub generator: Option<GeneratorVersion>,
    pub budget: SetBudget,
}

/// With the recipe, all that decides a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SetPlan {
    pub seed: u64,
    pub generator: GeneratorVersion,
    pub budget: SetBudget,
}

impl GeneratorVersion {
    pub const NEWEST: Self = Self::Two;

    pub fn from_number(number: u64) -> Result<Self> {
        match number {
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            _ => Err(Diagnostic::input(format!("there is no generator {number}"))
                .fix("this cairn has 1 and 2; for a later one, use a newer cairn")),
        }
    }

    pub fn number(self) -> u32 {
        self as u32
    }

    /// As a lockfile has it: its own number, then that of the spec's draws.
    pub fn full_name(self) -> String {
        format!("{self}.{}", spec::GENERATOR_VERSION)
    }
}

impl fmt::Display for GeneratorVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(out)
    }
}

impl SetBudget {
    pub fn is_default(self) -> bool {
        self == Self::default()
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            max_tests: self.max_tests.or(other.max_tests),
            max_bytes: self.max_bytes.or(other.max_bytes),
        }
    }
}

impl Drawing {
    /// The plan, where an `earlier` one fills in what was not asked for.
    pub fn plan(self, seed: u64, earlier: Option<SetPlan>) -> SetPlan {
        let inherited = earlier
            .filter(|_| self.budget.is_default())
            .map(|plan| plan.generator);
        let generator = self
            .generator
            .or(inherited)
            .unwrap_or(GeneratorVersion::NEWEST);
        let budget = match generator {
            GeneratorVersion::One => SetBudget::default(),
            GeneratorVersion::Two => self
                .budget
                .or(earlier.map(|plan| plan.budget).unwrap_or_default()),
        };
        SetPlan {
            seed,
            generator,
            budget,
        }
    }
}
