//! Lists every valid input of a small spec, or of the small corner of a large one.
//!
//! A walk makes one decision for each value, length and branch, and the next
//! walk raises the last decision that can be raised, like an odometer. What a
//! walk does not check, such as a graph's rules, is left to the reader.

use std::collections::HashSet;
use std::sync::Arc;

use super::expr::{Expr, Int};
use super::fill::near_zero;
use super::grammar::{BlockId, Domain, Grammar, Node, ROOT, VarId};
use super::instance::Instance;
use super::read::read;
use super::state::{State, Turn};

/// Rules may refuse this many walks for each input that is asked for.
const WALKS_PER_INPUT: usize = 16;
const MAX_DECISIONS: usize = 64;
const STEPS_PER_WALK: i64 = 2000;

enum Halt {
    Invalid,
    TooMany,
}

struct Decision {
    value: Int,
    high: Int,
}

struct Walk<'a> {
    grammar: &'a Grammar,
    state: State<'a>,
    reach: Option<Int>,
    decisions: &'a mut Vec<Decision>,
    made: usize,
    /// How many walks there would be if all were like this one so far.
    breadth: Int,
    max_walks: Int,
}

/// All valid inputs, or `None` if there are more than `limit`, or too many to sift.
/// With a `reach`, values stay within it of zero, and lengths within it of their least.
pub fn enumerate(
    grammar: &Arc<Grammar>,
    reach: Option<u64>,
    limit: usize,
) -> Option<Vec<Instance>> {
    let max_walks = WALKS_PER_INPUT * limit;
    let mut decisions = Vec::new();
    let mut seen = HashSet::new();
    let mut inputs = Vec::new();
    for _ in 0..max_walks {
        let mut walk = Walk {
            grammar,
            state: State::new(grammar, STEPS_PER_WALK),
            reach: reach.map(Int::from),
            decisions: &mut decisions,
            made: 0,
            breadth: 1,
            max_walks: max_walks as Int,
        };
        match walk.block(ROOT) {
            Err(Halt::TooMany) => return None,
            Err(Halt::Invalid) => {}
            Ok(()) => {
                let unchecked = Instance {
                    grammar: grammar.clone(),
                    columns: walk.state.columns.into(),
                    missed: 0,
                };
                let bytes = unchecked.to_bytes();
                inputs.extend(read(grammar, &bytes).ok().filter(|_| seen.insert(bytes)));
            }
        }
        if inputs.len() > limit {
            return None;
        }
        while decisions.pop_if(|last| last.value == last.high).is_some() {}
        match decisions.last_mut() {
            Some(last) => last.value += 1,
            None => return Some(inputs),
        }
    }
    None
}

impl Walk<'_> {
    fn decide(&mut self, (low, high): (Int, Int)) -> Result<Int, Halt> {
        if low > high {
            return Err(Halt::Invalid);
        }
        self.breadth = self.breadth.saturating_mul(high - low + 1);
        if self.breadth > self.max_walks || self.made == MAX_DECISIONS {
            return Err(Halt::TooMany);
        }
        if self.made == self.decisions.len() {
            self.decisions.push(Decision { value: low, high });
        }
        self.made += 1;
        Ok(self.decisions[self.made - 1].value)
    }

    fn eval(&self, expr: &Expr) -> Result<Int, Halt> {
        self.state.eval(expr).ok_or(Halt::Invalid)
    }

    /// Decides a value of `id`, which follows `earlier` others of its sequence.
    fn value(&mut self, id: VarId, earlier: usize) -> Result<(), Halt> {
        let var = &self.grammar.vars[id];
        let (low, high) = (self.eval(&var.low)?, self.eval(&var.high)?);
        let (mut low, mut high) = (low.max(var.hull.0), high.min(var.hull.1));
        if let Domain::Listed(listed) = &var.domain {
            let last = (listed.len() as Int - 1).min(self.reach.unwrap_or(Int::MAX));
            let index = self.decide((0, last))?;
            self.state.push(id, listed[index as usize]);
            return Ok(());
        }
        if let Some(reach) = self.reach.filter(|_| low <= high) {
            (low, high) = near_zero((low, high), reach);
        }
        let previous = self.state.columns[id].values.last();
        if let Some(&previous) = previous.filter(|_| earlier > 0) {
            let gap = Int::from(var.traits.distinct);
            if var.traits.sorted {
                low = low.max(previous + gap);
            } else if var.traits.descending {
                high = high.min(previous - gap);
            }
        }
        let value = self.decide((low, high))?;
        self.state.push(id, value);
        Ok(())
    }

    fn length(&mut self, id: VarId) -> Result<usize, Halt> {
        let Some(count) = &self.grammar.vars[id].count else {
            return Ok(1);
        };
        let (least, most) = (self.eval(count.least())?.max(0), self.eval(count.most())?);
        let most = self.reach.map_or(most, |reach| most.min(least + reach));
        let length = self.decide((least, most))?;
        usize::try_from(length).map_err(|_| Halt::TooMany)
    }

    fn block(&mut self, block: BlockId) -> Result<(), Halt> {
        let grammar = self.grammar;
        self.state.enter(block);
        if self.state.is_exhausted() {
            return Err(Halt::TooMany);
        }
        for node in &grammar.blocks[block].nodes {
            match node {
                Node::Scalar(id) => self.value(*id, 0)?,
                Node::Sequence(id) => {
                    let length = self.length(*id)?;
                    for earlier in 0..length {
                        self.value(*id, earlier)?;
                    }
                    self.state.columns[*id].lengths.push(length);
                }
                Node::Let(id, value) => self.state.push(*id, self.eval(value)?),
                Node::Repeat(repeat) => {
                    let of = self.length(repeat.var)?;
                    for index in 0..of {
                        self.state.turns[repeat.var] = Turn { index, of };
                        self.block(repeat.body)?;
                    }
                    self.state.push(repeat.var, of as Int);
                }
                Node::Choice(choice) => {
                    let branch = match &choice.condition {
                        Some(condition) => Int::from(self.eval(condition)? == 0),
                        None => self.decide((0, choice.branches.len() as Int - 1))?,
                    };
                    self.state.push(choice.var, branch);
                    self.block(choice.branches[branch as usize])?;
                }
                Node::Require(rule) => {
                    let binds = !rule.scope.is_hint && rule.scope.subtask.is_none();
                    if binds && !self.state.holds(&rule.condition) {
                        return Err(Halt::Invalid);
                    }
                }
                Node::Remember(accumulator, vars) => self.state.remember(*accumulator, vars),
                Node::Literal(..) | Node::EndLine(_) | Node::Spend(..) => {}
            }
        }
        Ok(())
    }
}
