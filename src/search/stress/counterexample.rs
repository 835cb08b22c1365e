//! An input on which a solution fails, with the evidence.

use crate::base::model::TestResult;

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    /// The start of the solution's output.
    pub actual: Vec<u8>,
    pub result: TestResult,
    /// The input's size when it was found.
    pub original_bytes: u64,
    /// Whether shrinking had to stop before it was done.
    pub out_of_time: bool,
}
