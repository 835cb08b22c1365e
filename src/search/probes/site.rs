//! The places in a source that are watched, and the slips that each can be made to have.

/// Sites are numbered from 0 in the order of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "analysis"), expect(dead_code))]
pub enum SiteKind {
    /// The start of a block or of a loop's turn.
    Block,
    /// A condition that is no comparison.
    Branch,
    Comparison,
    /// The result of arithmetic.
    Arithmetic,
    Remainder,
    /// A variable's first value or a loop's bound.
    Bound,
    /// An index, or a variable that was just assigned.
    Variable,
}

impl SiteKind {
    /// The numbers of its slips, which `drivers/cairn_probes.h` explains.
    pub fn slips(self) -> &'static [u8] {
        match self {
            Self::Block | Self::Variable => &[],
            Self::Branch => &[1, 3],
            Self::Comparison | Self::Arithmetic => &[1, 2, 3],
            Self::Remainder | Self::Bound => &[1, 2],
        }
    }
}

/// A mutant: the program with one site slipping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MutantSite {
    pub site: u32,
    pub(super) slip: u8,
}

/// Which sites get a probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Everything,
    /// Blocks and conditions, which are safe in odder code.
    Branches,
    Nothing,
}

/// A main file with probes in it.
#[derive(Default)]
pub struct Instrumented {
    pub text: String,
    pub sites: Vec<SiteKind>,
    pub constants: Vec<i128>,
    pub strings: Vec<Vec<u8>>,
}
