//! What sanitizers need for themselves, which is no fault of the program that they watch.

use crate::base::model::{Limits, MIB};

/// Sanitizers make frames larger and hold on to freed memory.
const OWN_NEEDS: [&str; 5] = [
    "stack-overflow",
    "stack overflow",
    "failed to allocate",
    "out of memory",
    "allocation size",
];

/// `limits`, with room for a program that is slower and larger.
pub fn widened(limits: Limits) -> Limits {
    Limits {
        cpu_ms: limits.cpu_ms * 5,
        memory_bytes: limits.memory_bytes * 4 + 512 * MIB,
        ..limits
    }
}

/// Whether a report says only that a sanitized build ran out of room.
pub fn ran_out_of_room(report: &str) -> bool {
    OWN_NEEDS.iter().any(|words| report.contains(words))
}
