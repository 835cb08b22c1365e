//! Builds a valid input by walking the spec, from a draft, from a shape, or both.
//!
//! This is the one way in which inputs are made. Drawing has no draft. The
//! shrinker and the boundary search edit a draft freely and leave it to the
//! walk to put it right: values are clamped, lists follow their lengths, graphs
//! are repaired, and a rule that fails is repaired where it stands. A repair may
//! upset what came before it, so the walk is repeated until one needs none.

mod edges;
mod patterns;
mod polygons;
mod repair_lists;
mod repair_properties;
mod repair_scalars;
mod reshape;
mod settings;
mod sizes;
mod strings;
mod topology;
mod values;

use std::ops::Range;
use std::sync::Arc;

pub use self::patterns::{between, near_zero};
use self::settings::DrawSettings;
use super::expr::{Expr, Int};
use super::grammar::{
    BlockId, Choice, Grammar, MAX_VALUES, Node, ROOT, Repeat, Rule, Scope, Span, VarId,
};
use super::instance::Instance;
use super::read::read;
use super::request::DrawRequest;
use super::shape::Shape;
use super::state::{Column, Playback, State, Turn};
use crate::base::rng::Rng;

const MAX_WALKS: usize = 10;
/// How often a turn that the state rules out is drawn again.
const TURN_ATTEMPTS: usize = 40;

/// Why a walk could not go on, and at which part of the spec.
#[derive(Clone, Copy, Debug)]
pub enum FillError {
    Unmet(Span),
    TooLarge(Span),
    OutOfSteps,
}

type FillResult<T = ()> = Result<T, FillError>;

/// Removes items from everything whose length `var` gives.
#[derive(Clone, Debug)]
pub struct Cut {
    pub var: VarId,
    /// Which time that `var` occurs; `None` for every time.
    pub occurrence: Option<usize>,
    pub items: Range<usize>,
    /// Whether what points at later items follows them, and cut vertices merge into their neighbours.
    pub renumbers: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Plan<'a> {
    pub subtask: Option<usize>,
    pub draft: Option<&'a [Column]>,
    /// Draws what the draft lacks. With a draft, it also redraws all but the lengths and branches.
    pub request: Option<&'a DrawRequest>,
    pub cut: Option<&'a Cut>,
    /// Two inputs of one layout that repairs should stay between.
    pub stay_between: Option<[&'a [Column]; 2]>,
}

/// Makes an input by `plan`, spending steps from `steps_left`.
pub fn fill(
    grammar: &Arc<Grammar>,
    plan: Plan,
    rng: &mut Rng,
    steps_left: &mut i64,
) -> FillResult<Instance> {
    let mut draft: Option<Vec<Column>> = None;
    let mut revisions = Vec::new();
    let mut last_repair = Span::default();
    for _ in 0..MAX_WALKS {
        let again = Plan {
            draft: draft.as_deref(),
            request: None,
            cut: None,
            ..plan
        };
        let mut filler = Filler::new(
            grammar,
            if draft.is_some() { again } else { plan },
            rng,
            *steps_left,
        );
        filler.revisions = std::mem::take(&mut revisions);
        let known = filler.revisions.len();
        let outcome = filler.block(ROOT);
        *steps_left = filler.state.steps_left.get();
        if filler.revisions.len() > known {
            revisions = filler.revisions;
            continue;
        }
        outcome?;
        let State {
            columns, missed, ..
        } = filler.state;
        let Some(rule) = filler.repaired else {
            let instance = Instance {
                grammar: grammar.clone(),
                columns: columns.into(),
                missed,
            };
            return if grammar.is_ambiguous {
                reread(&instance, plan.subtask)
            } else {
                Ok(instance)
            };
        };
        (draft, last_repair) = (Some(columns), rule);
    }
    Err(FillError::Unmet(last_repair))
}

fn reread(instance: &Instance, subtask: Option<usize>) -> FillResult<Instance> {
    let reread = read(&instance.grammar, &instance.to_bytes()).ok();
    let in_subtask =
        |instance: &Instance| subtask.is_none_or(|subtask| instance.missed >> subtask & 1 == 0);
    reread
        .filter(in_subtask)
        .ok_or(FillError::Unmet(Span::default()))
}

/// A value to use in place of the draft's: the count of edges that a cut has left.
struct Revision {
    var: VarId,
    occurrence: usize,
    value: Int,
}

struct Filler<'a> {
    grammar: &'a Grammar,
    plan: Plan<'a>,
    state: State<'a>,
    rng: &'a mut Rng,
    /// `None` while walking a part that the draft does not have.
    playback: Option<Playback<'a>>,
    settings: DrawSettings,
    /// The innermost repeat's turn.
    turn: Turn,
    /// For each variable, the key that its list is being drawn with.
    keys: Vec<u64>,
    /// For each variable, the range of its latest value.
    spans: Vec<(Int, Int)>,
    /// The draft's value of the size being cut, while its lists are being walked.
    cutting: Option<Int>,
    revisions: Vec<Revision>,
    /// The ends of the edge that is being written.
    ends: [Int; 2],
    values: usize,
    /// The latest rule that had to be repaired.
    repaired: Option<Span>,
    /// The shape led this turn to a dead end, so it is drawn at random.
    is_redrawing: bool,
}

impl<'a> Filler<'a> {
    fn new(grammar: &'a Grammar, plan: Plan<'a>, rng: &'a mut Rng, steps_left: i64) -> Self {
        Self {
            grammar,
            plan,
            state: State::new(grammar, steps_left),
            settings: DrawSettings::new(grammar, plan.request, rng),
            rng,
            playback: plan.draft.map(Playback::new),
            turn: Turn::ONLY,
            keys: vec![0; grammar.vars.len()],
            spans: grammar.vars.iter().map(|var| var.hull).collect(),
            cutting: None,
            revisions: Vec::new(),
            ends: [0; 2],
            values: 0,
            repaired: None,
            is_redrawing: false,
        }
    }

    fn shape(&self) -> Option<Shape> {
        self.plan.request.map(|request| {
            if self.is_redrawing {
                Shape::Random
            } else {
                request.shape
            }
        })
    }

    fn applies(&self, scope: Scope) -> bool {
        (scope.subtask.is_none() || scope.subtask == self.plan.subtask)
            && (!scope.is_hint || self.plan.request.is_some() && self.plan.draft.is_none())
    }

    fn eval(&self, expr: &Expr, at: Span) -> FillResult<Int> {
        self.state.eval(expr).ok_or(FillError::Unmet(at))
    }

    fn reserve(&mut self, values: usize, at: Span) -> FillResult {
        self.values = self.values.saturating_add(values);
        if self.values > MAX_VALUES {
            Err(FillError::TooLarge(at))
        } else {
            Ok(())
        }
    }

    fn block(&mut self, block: BlockId) -> FillResult {
        let grammar = self.grammar;
        self.state.enter(block);
        if self.state.is_exhausted() {
            return Err(FillError::OutOfSteps);
        }
        let nodes = &grammar.blocks[block].nodes;
        for (index, node) in nodes.iter().enumerate() {
            match node {
                Node::Literal(..) | Node::EndLine(_) => {}
                Node::Scalar(var) => self.scalar(*var)?,
                Node::Sequence(var) => self.sequence(*var)?,
                Node::Let(var, value) => self
                    .state
                    .push(*var, self.eval(value, grammar.vars[*var].at)?),
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Choice(choice) => self.choice(choice)?,
                Node::Require(rule) if self.applies(rule.scope) => {
                    if !self.state.holds(&rule.condition) {
                        self.repair(rule, &nodes[..=index])?;
                    }
                }
                Node::Require(rule) => {
                    if let Some(subtask) = rule.scope.subtask
                        && !rule.scope.is_hint
                    {
                        self.state.observe(subtask, &rule.condition);
                    }
                }
                Node::Remember(accumulator, vars) => self.state.remember(*accumulator, vars),
                Node::Spend(accumulator, amount) => {
                    let spent = self
                        .state
                        .eval(amount)
                        .unwrap_or(0)
                        .saturating_add(self.state.accumulators[*accumulator].spent);
                    self.state.accumulators[*accumulator].spent = spent;
                }
            }
        }
        Ok(())
    }

    /// Meets `rule`, the last of `nodes`, by changing first single values and then lists.
    fn repair(&mut self, rule: &Rule, nodes: &[Node]) -> FillResult {
        self.repaired = Some(rule.at);
        let is_plain = |node: &Node| {
            matches!(
                node,
                Node::Scalar(_)
                    | Node::Let(..)
                    | Node::Require(_)
                    | Node::Literal(..)
                    | Node::EndLine(_)
            )
        };
        let last_other = nodes.iter().rposition(|node| !is_plain(node));
        let run = &nodes[last_other.map_or(0, |index| index + 1)..];
        if self.repair_scalars(rule, run)
            || self.repair_properties(rule)
            || self.repair_lists(rule, run)
            || rule.scope.is_hint
        {
            Ok(())
        } else {
            Err(FillError::Unmet(rule.at))
        }
    }

    /// Walks `block` with the draft set aside.
    fn block_without_draft(&mut self, block: BlockId) -> FillResult {
        let playback = self.playback.take();
        let outcome = self.block(block);
        self.playback = playback;
        outcome
    }

    fn repeat(&mut self, repeat: &Repeat) -> FillResult {
        let (grammar, at) = (self.grammar, self.grammar.vars[repeat.var].at);
        let drafted = self
            .playback
            .as_mut()
            .map(|playback| playback.value(repeat.var) as usize);
        let count = self.length(repeat.var, drafted)?;
        let mut kept = vec![true; drafted.unwrap_or(0)];
        let dropped = self.dropped(repeat.var, kept.len(), count);
        kept[dropped].fill(false);
        let edges = match &repeat.graph {
            Some(graph) => self.edges(repeat, graph, &mut kept, count)?,
            None => Vec::new(),
        };
        let (outer, reach, before) = (self.turn, self.settings.reach, self.values);
        self.share_reach(repeat.body, count);
        let mut kept = kept.as_slice();
        for index in 0..count {
            self.turn = Turn { index, of: count };
            self.state.turns[repeat.var] = self.turn;
            if let Some((graph, &(from, to))) = repeat.graph.as_ref().zip(edges.get(index)) {
                self.ends = [from, to].map(|end| Int::from(end) + graph.first);
                if graph.rules.ordered {
                    self.ends.sort_unstable();
                }
            }
            let skipped = kept.iter().position(|&is_kept| is_kept);
            self.skip(repeat.body, skipped.unwrap_or(kept.len()));
            kept = &kept[skipped.map_or(kept.len(), |skipped| skipped + 1)..];
            if self.playback.is_none()
                && self.plan.request.is_some()
                && !grammar.blocks[repeat.body].assigns.is_empty()
            {
                self.turn_with_state(repeat.body)?
            } else if skipped.is_some() || self.playback.is_none() {
                self.block(repeat.body)?
            } else {
                self.block_without_draft(repeat.body)?
            }
            if index == 0
                && (self.values - before).saturating_mul(count) > MAX_VALUES
                && !grammar.varies_in_length(repeat.body)
            {
                return Err(FillError::TooLarge(at));
            }
        }
        self.skip(repeat.body, kept.len());
        (self.turn, self.settings.reach) = (outer, reach);
        self.state.push(repeat.var, count as Int);
        Ok(())
    }

    /// Draws a turn, and again while it asks for what the state does not allow.
    fn turn_with_state(&mut self, body: BlockId) -> FillResult {
        let before = (self.turn, self.values, self.settings.reach);
        let was_redrawing = self.is_redrawing;
        let mut outcome = Ok(());
        for _ in 0..TURN_ATTEMPTS {
            outcome = State::try_or_roll_back(
                self,
                |filler| &mut filler.state,
                body,
                |filler| filler.block(body),
            );
            if !matches!(outcome, Err(FillError::Unmet(_))) {
                break;
            }
            (self.turn, self.values, self.settings.reach) = before;
            self.is_redrawing = true;
        }
        self.is_redrawing = was_redrawing;
        outcome
    }

    fn skip(&mut self, block: BlockId, turns: usize) {
        if let Some(playback) = &mut self.playback {
            playback.skip(self.grammar, block, turns);
        }
    }

    fn choice(&mut self, choice: &Choice) -> FillResult {
        let (at, count) = (self.grammar.vars[choice.var].at, choice.branches.len());
        let drafted = self
            .playback
            .as_mut()
            .map(|playback| DraftBranch::from(playback.value(choice.var)));
        let slot = self
            .shape()
            .filter(|_| choice.is_slot)
            .and_then(|shape| patterns::is_empty_slot(shape, self.turn.index));
        let first = match (&choice.condition, drafted, self.shape()) {
            (Some(condition), ..) => usize::from(self.eval(condition, at)? == 0),
            (_, Some(drafted), _) => drafted.wanted,
            _ if let Some(is_empty) = slot => usize::from(is_empty),
            (_, _, Some(Shape::Branch(favourite))) if !self.rng.chance(1, 16) => {
                usize::from(favourite) % count
            }
            (_, _, Some(_)) => self.rng.index(count),
            (_, _, None) => 0,
        };
        if let Some(DraftBranch { held, .. }) = drafted {
            let branch = choice.branches[held];
            if held == first && !self.grammar.blocks[branch].vars.is_empty() {
                self.state.push(choice.var, first as Int);
                return self.block(branch);
            }
            self.skip(branch, 1);
        }
        let (mut outcome, outer) = (Ok(()), self.turn);
        let tries = if choice.condition.is_some() { 1 } else { count };
        for index in (first..first + tries).map(|index| index % count) {
            let branch = choice.branches[index];
            outcome = State::try_or_roll_back(
                self,
                |filler| &mut filler.state,
                branch,
                |filler| filler.block_without_draft(branch),
            );
            if outcome.is_ok() {
                self.state.push(choice.var, index as Int);
                break;
            }
            self.turn = outer;
        }
        outcome
    }
}

/// A branch in a draft: the one whose values the draft holds, and the one that it asks for.
///
/// Both are packed into one value, which is the plain index when they agree.
#[derive(Clone, Copy)]
pub struct DraftBranch {
    pub held: usize,
    pub wanted: usize,
}

impl From<Int> for DraftBranch {
    fn from(value: Int) -> Self {
        let held = value as u16;
        Self {
            held: held.into(),
            wanted: (held ^ (value >> 16) as u16).into(),
        }
    }
}

impl From<DraftBranch> for Int {
    fn from(DraftBranch { held, wanted }: DraftBranch) -> Self {
        ((held ^ wanted) << 16 | held) as Self
    }
}
