//! The `--json` of `verify --mutants` and of `gen --harden`. Their text is rendered from the same.

use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::base::model::Verdict;
use crate::search::mutation::MutationKind;

#[derive(Default, Serialize)]
pub struct MutantReport {
    /// Killed and survived. Mutants that don't compile, or are recorded as equivalent, are not counted.
    pub total: usize,
    pub killed: usize,
    pub survived: usize,
    pub uniform: bool,
    pub tests: usize,
    pub sources: Vec<SourceScore>,
    pub survivors: Vec<Mutant>,
    pub equivalent: Vec<Mutant>,
    /// Tests that alone catch some mutant or known-wrong submission.
    pub essential_tests: Vec<String>,
    /// Tests that catch nothing that the others don't.
    pub redundant_tests: Vec<String>,
}

/// The mutants of one solution.
#[derive(Default, Serialize)]
pub struct SourceScore {
    pub source: String,
    pub killed: usize,
    pub survived: usize,
    pub equivalent: usize,
    pub not_compiled: usize,
}

#[derive(Clone, Serialize)]
pub struct Mutant {
    pub source: String,
    pub line_number: usize,
    #[serde(serialize_with = "serialize_kind")]
    pub kind: MutationKind,
    pub line: String,
    pub becomes: String,
    /// Why it is equivalent, by the problem's record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Serialize)]
pub struct HardenReport {
    /// The mutants killed, and counted, before hardening.
    pub killed_before: usize,
    pub mutants: usize,
    pub programs: Vec<HardenedProgram>,
    /// The files added to the problem.
    pub inputs: Vec<PathBuf>,
    /// Where a problem that can't be changed in place was copied.
    pub copied_to: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct HardenedProgram {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutant: Option<Mutant>,
    #[serde(flatten)]
    pub outcome: HardenResult,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum HardenResult {
    Broken {
        verdict: Verdict,
        input: PathBuf,
        preview: String,
    },
    PossiblyEquivalent,
    FailsAlready {
        verdict: Verdict,
    },
    Skipped {
        reason: String,
    },
}

fn serialize_kind<S: Serializer>(kind: &MutationKind, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(match kind {
        MutationKind::Comparison => "comparison",
        MutationKind::Bound => "bound",
        MutationKind::Constant => "constant",
        MutationKind::Operator => "operator",
        MutationKind::Type => "type",
        MutationKind::Types => "types",
        MutationKind::Statement => "statement",
    })
}
