//! Keeps count of what a search has really shown, so that finding nothing is not mistaken for a pass.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::base::text;

/// Fewer inputs than this show next to nothing.
const FEW_INPUTS: u64 = 20;
/// A generator that gives no more inputs than this, each again and again, most likely ignores its seed.
const FEW_GENERATED: u64 = 100;
/// Past this many, an input that is not among the first counts as new.
const MAX_REMEMBERED: usize = 1 << 22;
/// How much of an answer tells it from others.
pub const ANSWER_BYTES: usize = 4096;

#[derive(Default)]
pub struct Evidence {
    pub runs: u64,
    pub distinct: u64,
    seen: HashSet<u64>,
    first_answer: Option<Vec<u8>>,
    answers_differ: bool,
}

impl Evidence {
    pub fn note_input(&mut self, input: &[u8]) {
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        let hash = hasher.finish();
        self.runs += 1;
        self.distinct += u64::from(!self.seen.contains(&hash));
        if self.seen.len() < MAX_REMEMBERED {
            self.seen.insert(hash);
        }
    }

    /// Notes the start of an output that passed.
    pub fn note_answer(&mut self, answer: &[u8]) {
        let answer = answer[..answer.len().min(ANSWER_BYTES)].trim_ascii();
        let first = self.first_answer.get_or_insert_with(|| answer.to_vec());
        self.answers_differ |= first != answer;
    }

    /// Why the runs, though all passed, may prove nothing.
    pub fn doubts(&self, from_generator: bool) -> Vec<String> {
        let mut doubts = Vec::new();
        let repeats = self.distinct < FEW_GENERATED && 2 * self.distinct <= self.runs;
        if from_generator && repeats {
            doubts.push(format!(
                "the inputs repeat: the generator gave {} for {} seeds; seed it from its argument",
                text::count(self.distinct as usize, "distinct input"),
                self.runs
            ));
        } else if self.runs < FEW_INPUTS {
            doubts.push(format!(
                "only {} ran; allow more with --seconds or --iterations",
                text::count(self.runs as usize, "input")
            ));
        }
        match self.first_answer.as_deref().filter(|_| !self.answers_differ) {
            Some([]) => doubts.push(
                "neither program printed anything; each must read stdin and print its answer".into(),
            ),
            Some(answer) if self.distinct >= FEW_INPUTS => doubts.push(format!(
                "the answer was `{}` for every input; check that the inputs are what the programs expect",
                text::shorten(&text::escape_line(answer), 40)
            )),
            _ => {}
        }
        doubts
    }
}
