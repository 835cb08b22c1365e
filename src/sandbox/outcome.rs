//! How a run ended, what it used and what it said on stderr.

use serde::{Deserialize, Serialize};

use crate::base::model::Usage;

const HEAD_BYTES: usize = 64 << 10;
const TAIL_BYTES: usize = 8 << 10;

/// A limit that was passed wins over the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    /// One file grew past the output limit, or the scratch folder past its size.
    OutputLimit,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub ending: Ending,
    pub usage: Usage,
    pub stderr: Captured,
}

/// The two ends of a stream of any length.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Captured {
    /// The first 64 KiB.
    pub head: Vec<u8>,
    /// The last 8 KiB, which may overlap the head.
    pub tail: Vec<u8>,
    pub total: u64,
}

impl Captured {
    /// Whether the head holds all of it.
    pub fn is_whole(&self) -> bool {
        self.total <= self.head.len() as u64
    }

    /// As much of the stream's end as was kept in one piece.
    pub fn unbroken_end(&self) -> &[u8] {
        if self.is_whole() {
            &self.head
        } else {
            &self.tail
        }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        self.head
            .extend(&bytes[..bytes.len().min(HEAD_BYTES - self.head.len())]);
        self.tail
            .extend(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
        self.tail
            .drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    pub(super) fn pack(&self) -> Vec<u8> {
        [&self.head[..], &self.tail].concat()
    }

    pub(super) fn unpack(mut head: Vec<u8>, total: u64) -> Self {
        let tail = head.split_off(total.min(HEAD_BYTES.min(head.len()) as u64) as usize);
        Self { head, tail, total }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_are_kept_however_writes_are_split() {
        for length in [
            0,
            5,
            TAIL_BYTES,
            TAIL_BYTES + 1,
            HEAD_BYTES,
            HEAD_BYTES + 1,
            3 * HEAD_BYTES,
        ] {
            let stream: Vec<u8> = (0..length).map(|index| (index % 251) as u8).collect();
            for piece in [1000, TAIL_BYTES + 7, 4 * HEAD_BYTES] {
                let mut captured = Captured::default();
                for bytes in stream.chunks(piece) {
                    captured.push(bytes);
                }
                assert_eq!(captured.head, stream[..length.min(HEAD_BYTES)]);
                assert_eq!(captured.tail, stream[length.saturating_sub(TAIL_BYTES)..]);
                assert_eq!(Captured::unpack(captured.pack(), length as u64), captured);
            }
        }
    }
}
