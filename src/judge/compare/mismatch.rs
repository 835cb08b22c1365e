//! What a comparison says of a wrong output.

use crate::base::model::Difference;

#[derive(Debug)]
pub struct Mismatch {
    pub message: String,
    pub difference: Option<Difference>,
    /// Whether the output says that the program raised an exception.
    pub is_crash: bool,
}

impl Mismatch {
    pub(super) fn plain(message: String) -> Self {
        Self {
            message,
            difference: None,
            is_crash: false,
        }
    }
}
