//! Follows up each input that did something new, by aiming at the comparisons that it missed.
//!
//! Left to chance, a branch behind two exact conditions would take far longer than a hunt lasts.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use crate::search::guided::{Input, Tried};
use crate::spec::{Change, ChangeKind, Spec};

/// How often a gap is tried, since the value to move and the direction are picked at random.
const SHIFTS: usize = 12;
const MAX_WAITING: usize = 2000;

#[derive(Default)]
pub struct Leads {
    /// Each program's sites whose operands have been equal.
    met: HashSet<(usize, u32)>,
    /// The newest first.
    waiting: VecDeque<(Rc<Input>, ChangeKind)>,
    taken: u64,
}

impl Leads {
    pub fn note(&mut self, round: &[Tried]) {
        for tried in round {
            for (program, trace) in tried.traces.iter().enumerate() {
                let sites = trace.comparisons.iter().map(|&(site, ..)| site);
                self.met.extend(
                    sites
                        .filter(|&site| trace.was_equal(site))
                        .map(|site| (program, site)),
                );
            }
        }
        for tried in round.iter().filter(|tried| tried.is_find) {
            let input = Rc::new(tried.input.clone());
            for (program, trace) in tried.traces.iter().enumerate() {
                for &(site, left, right) in &trace.comparisons {
                    if self.met.contains(&(program, site)) {
                        continue;
                    }
                    let shifts = std::iter::repeat_n(ChangeKind::Shift(left - right), SHIFTS);
                    let swaps = [
                        ChangeKind::Replace(left, right),
                        ChangeKind::Replace(right, left),
                    ];
                    for kind in shifts.chain(swaps) {
                        self.waiting.push_front((input.clone(), kind));
                    }
                }
            }
        }
        self.waiting.truncate(MAX_WAITING);
    }

    /// Makes up to `count` of the changes that wait.
    pub fn take(&mut self, spec: &Spec, count: usize, max_size: u64) -> Vec<Input> {
        let mut inputs = Vec::new();
        for (input, kind) in self.waiting.drain(..count.min(self.waiting.len())) {
            self.taken += 1;
            let change = Change {
                kind,
                subtask: None,
                max_size,
            };
            inputs.extend(input.changed(spec, change, self.taken));
        }
        inputs
    }
}
