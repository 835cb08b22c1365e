//! Puts each condition where it is first known, and draws from it what helps the generator.
//!
//! A condition on a value inside a repeat moves into that repeat, so it holds
//! for every turn and an error names the right line. A plain bound also narrows
//! the range that the value is drawn from, and a rule that a length could make
//! impossible leaves a hint on that length.

use super::{MAX_PARTS, Parser};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::spec::expr::{Aggregate, Expr, Int, Op, Use};
use crate::spec::grammar::{
    AccumulatorId, BlockId, Count, Limit, Node, ROOT, Role, Rule, Scope, Span, VarId,
};

impl Parser {
    pub(super) fn new_accumulator(&mut self, home: BlockId) -> AccumulatorId {
        self.grammar.blocks[home]
            .accumulators
            .push(self.grammar.accumulators);
        self.grammar.accumulators += 1;
        self.grammar.accumulators - 1
    }

    /// The block in which `used` has one value.
    fn block_of(&self, used: Use) -> BlockId {
        let var = &self.grammar.vars[used.var];
        var.home.filter(|_| used.as_list).unwrap_or(var.block)
    }

    /// The index of the node of `block` that holds `inner`. `None` while that is still open.
    fn position_of_block(&self, block: BlockId, inner: BlockId) -> Option<usize> {
        let child = self
            .grammar
            .chain(inner)
            .find(|&child| self.grammar.blocks[child].parent == Some(block))?;
        self.grammar.blocks[block]
            .nodes
            .iter()
            .position(|node| match node {
                Node::Repeat(repeat) => repeat.body == child,
                Node::Choice(choice) => choice.branches.contains(&child),
                _ => false,
            })
    }

    /// The index of the node of `block` that is or holds `var`.
    pub(super) fn position(&self, block: BlockId, var: VarId) -> Option<usize> {
        let is_var = |node: &Node| matches!(node, Node::Scalar(id) | Node::Sequence(id) | Node::Let(id, _) if *id == var);
        match self.grammar.vars[var].block {
            own if own == block => self.grammar.blocks[block].nodes.iter().position(is_var),
            own => self.position_of_block(block, own),
        }
    }

    /// The block, at or below `from`, in which all that `expr` reads is in reach.
    pub(super) fn host(&self, expr: &Expr, from: BlockId, at: Span) -> Result<BlockId> {
        expr.uses()
            .into_iter()
            .try_fold(from, |host, used| match self.block_of(used) {
                block if self.grammar.is_within(host, block) => Ok(host),
                block if self.grammar.is_within(block, host) => Ok(block),
                _ => Err(self.out_of_reach(used.var, at)),
            })
    }

    fn out_of_reach(&self, var: VarId, at: Span) -> Diagnostic {
        let name = &self.grammar.vars[var].name;
        let error = self
            .grammar
            .error(at, format!("`{name}` has no single value here"));
        error.cause("it belongs to another block").fix(format!(
            "use `max({name})`, `min({name})` or `total({name})`"
        ))
    }

    /// The first index in `block` at which `expr` is known.
    pub(super) fn earliest(&self, expr: &Expr, block: BlockId, at: Span) -> Result<usize> {
        let mut index = 0;
        for used in expr.uses() {
            let outer = self.block_of(used);
            let position = self.position(outer, used.var).unwrap_or(usize::MAX - 1);
            if self.grammar.vars[used.var].is_state {
                self.check_state_reach(used.var, block, at)?;
                index = index.max(self.after_assignments(block, used.var));
            } else if outer == block {
                index = index.max(position + 1);
            } else if self
                .position_of_block(outer, block)
                .is_some_and(|repeat| repeat <= position)
            {
                let name = &self.grammar.vars[used.var].name;
                let error = self.grammar.error(
                    at,
                    format!("`{name}` is not known until that block has ended"),
                );
                return Err(
                    error.fix("compare it with the `max(…)` or `min(…)` of the block's values")
                );
            }
        }
        let nodes = &self.grammar.blocks[block].nodes;
        // A rule on a `var` waits for the line that it guards, so that an error names that line.
        let waits = self.grammar.reads_state(expr);
        let is_hidden = |node: &&Node| match node {
            Node::Require(_) | Node::Let(..) => true,
            Node::Literal(..) | Node::Scalar(_) | Node::EndLine(_) => waits,
            _ => false,
        };
        Ok(index.min(nodes.len()) + nodes.iter().skip(index).take_while(is_hidden).count())
    }

    /// Checks that `expr` has one value in the current block.
    pub(super) fn in_scope(&mut self, expr: Expr, at: Span) -> Result<Expr> {
        match expr
            .uses()
            .into_iter()
            .find(|&used| !self.grammar.is_within(self.block, self.block_of(used)))
        {
            Some(used) => Err(self.out_of_reach(used.var, at)),
            None => self.hoist(expr, self.block, at),
        }
    }

    /// Has each aggregate of an outer list worked out once, not in every turn of `block`.
    fn hoist(&mut self, expr: Expr, block: BlockId, at: Span) -> Result<Expr> {
        Ok(match expr {
            Expr::Binary(op, left, right) => self
                .hoist(*left, block, at)?
                .with(op, self.hoist(*right, block, at)?),
            Expr::Aggregate(_, var) | Expr::Occurrences(var, _) if expr.uses().len() == 1 => {
                let home = self.block_of(Use { var, as_list: true });
                match self.grammar.repeats_between(block, home).is_empty() {
                    true => expr,
                    false => Expr::Value(self.derive(expr, home, at)?),
                }
            }
            Expr::Property(..) => {
                let home = self.host(&expr, ROOT, at)?;
                let is_outer = self.grammar.is_within(block, home)
                    && !self.grammar.repeats_between(block, home).is_empty();
                match is_outer {
                    true => Expr::Value(self.derive(expr, home, at)?),
                    false => expr,
                }
            }
            other => other,
        })
    }

    pub(super) fn require(&mut self, condition: Expr, scope: Scope, at: Span) -> Result<()> {
        if let Expr::Binary(Op::And, left, right) = condition {
            self.require(*left, scope, at)?;
            return self.require(*right, scope, at);
        }
        if condition == Expr::Const(0) && self.block == ROOT {
            return Err(self
                .grammar
                .error(at, "this can never hold")
                .fix("correct it or remove it"));
        }
        let mut nested_rows = false;
        condition.visit(&mut |part| {
            nested_rows |= matches!(part, Expr::Fresh(..)) && *part != condition
        });
        if nested_rows {
            let error = self
                .grammar
                .error(at, "`distinct` over a repeat has to stand by itself");
            return Err(error.fix("give it a `require` of its own"));
        }
        self.rules += 1;
        if self.rules > MAX_PARTS {
            return Err(self.too_many(at, "conditions", MAX_PARTS));
        }
        let block = self.host(&condition, self.block, at)?;
        self.earliest(&condition, block, at)?;
        let condition = self.hoist(condition, block, at)?;
        self.add_length_hints(&condition, scope.subtask, at);
        self.guard_assignments(&condition, scope, at);
        if let Some(hint) = self.property_hint(&condition) {
            self.hint(hint, scope.subtask, at);
        }
        let uses = condition.uses();
        self.add_rule(
            Rule {
                condition,
                scope,
                at,
            },
            block,
        )?;
        self.hint_graph_sizes(&uses, scope.subtask, at);
        Ok(())
    }

    fn add_rule(&mut self, rule: Rule, block: BlockId) -> Result<()> {
        let index = self.earliest(&rule.condition, block, rule.at)?;
        for (left, right, margin) in inequalities(&rule.condition) {
            self.limit(
                left,
                true,
                right.clone().with(Op::Subtract, margin),
                block,
                rule.scope,
            );
            self.limit(
                right,
                false,
                left.clone().with(Op::Add, margin),
                block,
                rule.scope,
            );
        }
        self.grammar.blocks[block]
            .nodes
            .insert(index, Node::Require(rule));
        Ok(())
    }

    /// Steers the generator towards `condition`. One that has no place is dropped.
    pub(super) fn hint(&mut self, condition: Expr, subtask: Option<usize>, at: Span) {
        // What one branch needs must not bind the others.
        let branch = self
            .grammar
            .chain(self.block)
            .find(|&block| self.grammar.blocks[block].repeat.is_none());
        let is_needed = self.grammar.hull(&condition).0 == 0 && !condition.uses().is_empty();
        if let Some(block) = self
            .host(&condition, branch.unwrap_or(ROOT), at)
            .ok()
            .filter(|_| is_needed)
        {
            _ = self.add_rule(
                Rule {
                    condition,
                    scope: Scope {
                        subtask,
                        is_hint: true,
                    },
                    at,
                },
                block,
            );
        }
    }

    /// Narrows the range or the length that `side` names, if `bound` is known before it.
    fn limit(&mut self, side: &Expr, is_upper: bool, bound: Expr, block: BlockId, scope: Scope) {
        let (var, as_list) = match *side {
            Expr::Value(var) | Expr::Length(var) => (var, false),
            Expr::Aggregate(Aggregate::Max, var) if is_upper => (var, true),
            Expr::Aggregate(Aggregate::Min, var) if !is_upper => (var, true),
            _ => return,
        };
        let used = Use { var, as_list };
        let on_length = matches!(side, Expr::Length(_));
        let var = &self.grammar.vars[used.var];
        let is_known = |other: Use| {
            if self.grammar.vars[other.var].is_state {
                return Some(self.after_assignments(block, other.var))
                    <= self.position(block, used.var);
            }
            let outer = self.block_of(other);
            let place = |var| self.position(outer, var).unwrap_or(usize::MAX);
            self.grammar.is_within(var.block, outer) && place(other.var) < place(used.var)
        };
        if var.role == Role::Value
            && self.block_of(used) == block
            && bound.uses().into_iter().all(is_known)
        {
            self.grammar.vars[used.var].limits.push(Limit {
                scope,
                on_length,
                is_upper,
                bound,
            });
        }
    }

    /// How many values `id` has in one turn of `home`, where the spec fixes that.
    pub(super) fn amount(&self, id: VarId, home: BlockId) -> Option<Expr> {
        let var = &self.grammar.vars[id];
        let own = match &var.count {
            _ if var.is_state => return None,
            Some(Count::Exact(length)) => length.clone(),
            Some(Count::Between(..)) if var.block == home => Expr::Length(id),
            Some(Count::Between(..)) => return None,
            None => 1.into(),
        };
        let amount = self.turns_between(var.block, home)?.with(Op::Multiply, own);
        self.is_known_in(&amount, home).then_some(amount)
    }

    fn turns_between(&self, inner: BlockId, home: BlockId) -> Option<Expr> {
        let mut blocks = self.grammar.chain(inner).take_while(|&block| block != home);
        blocks.try_fold(Expr::Const(1), |turns, block| {
            match &self.grammar.vars[self.grammar.blocks[block].repeat?].count {
                Some(Count::Exact(count)) => Some(turns.with(Op::Multiply, count.clone())),
                _ => None,
            }
        })
    }

    fn is_known_in(&self, expr: &Expr, block: BlockId) -> bool {
        expr.uses()
            .into_iter()
            .all(|used| self.grammar.is_within(block, self.block_of(used)))
    }

    /// The range of `var` as seen from `home`.
    fn outer_range(&self, var: VarId, home: BlockId) -> (Expr, Expr) {
        let var = &self.grammar.vars[var];
        let seen = |bound: &Expr, loose: Int| {
            if self.is_known_in(bound, home) {
                bound.clone()
            } else {
                loose.into()
            }
        };
        (seen(&var.low, var.hull.0), seen(&var.high, var.hull.1))
    }

    /// Leaves hints on the lengths under which `condition` can be met.
    fn add_length_hints(&mut self, condition: &Expr, subtask: Option<usize>, at: Span) {
        let home_of = |var| self.block_of(Use { var, as_list: true });
        let mut hints = Vec::new();
        match condition {
            &Expr::Aggregate(Aggregate::Distinct, var) => {
                let (low, high) = self.outer_range(var, home_of(var));
                hints.extend(
                    self.amount(var, home_of(var))
                        .map(|amount| (amount, Expr::width(&low, &high))),
                );
            }
            Expr::Fresh(_, vars)
                if vars
                    .iter()
                    .all(|&var| !self.grammar.vars[var].is_sequence()) =>
            {
                let home = home_of(vars[0]);
                let ranges = vars.iter().map(|&var| self.outer_range(var, home));
                let rows = ranges.fold(Expr::Const(1), |rows, (low, high)| {
                    rows.with(Op::Multiply, Expr::width(&low, &high))
                        .with(Op::Min, Int::from(u32::MAX))
                });
                hints.extend(self.amount(vars[0], home).map(|amount| (amount, rows)));
            }
            _ => {}
        }
        let mut budgets = Vec::new();
        for (left, right, margin) in inequalities(condition) {
            if let Expr::Aggregate(Aggregate::Sum, var) = *left {
                let most = right.clone().with(Op::Subtract, margin);
                hints.extend(
                    self.extreme_sum(var, home_of(var), false)
                        .map(|least| (least, most.clone())),
                );
                budgets.push((var, most));
            }
            let most = match *right {
                Expr::Aggregate(Aggregate::Sum, var) => self.extreme_sum(var, home_of(var), true),
                Expr::Occurrences(var, _) => self.amount(var, home_of(var)),
                _ => None,
            };
            hints.extend(most.map(|most| (left.clone().with(Op::Add, margin), most)));
        }
        for (less, more) in hints {
            self.hint(less.with(Op::AtMost, more), subtask, at);
        }
        for (var, most) in budgets {
            self.budget(var, most, subtask, at);
        }
    }

    fn extreme_sum(&self, var: VarId, home: BlockId, greatest: bool) -> Option<Expr> {
        let (amount, (low, high)) = (self.amount(var, home)?, self.outer_range(var, home));
        let sum = amount
            .clone()
            .with(Op::Multiply, if greatest { high } else { low });
        if !self.grammar.vars[var].traits.distinct {
            return Some(sum);
        }
        let steps = amount
            .clone()
            .with(Op::Subtract, 1)
            .with(Op::Multiply, amount)
            .with(Op::Divide, 2);
        Some(sum.with(if greatest { Op::Subtract } else { Op::Add }, steps))
    }

    /// Shares a limit on a total among the turns, since lengths can't be scaled down afterwards.
    fn budget(&mut self, id: VarId, most: Expr, subtask: Option<usize>, at: Span) {
        let var = &self.grammar.vars[id];
        let counts = self
            .grammar
            .vars
            .iter()
            .filter_map(|other| other.count.as_ref());
        let is_size = counts.map(Count::most).any(|count| count.reads(id))
            || self
                .grammar
                .graphs()
                .any(|(_, graph)| graph.vertices.reads(id));
        let amount = match var.role {
            _ if var.is_state => return,
            Role::Derived => var.low.clone(),
            _ if is_size && !var.is_sequence() => Expr::Value(id),
            _ => return,
        };
        let block = var.block;
        let home = self.block_of(Use {
            var: id,
            as_list: true,
        });
        if !self.is_known_in(&most, home) || self.earliest(&most, block, at).is_err() {
            return;
        }
        let accumulator = self.new_accumulator(home);
        let share = Expr::Share(
            accumulator,
            Box::new(most),
            self.grammar.repeats_between(block, home),
        );
        self.grammar.blocks[block]
            .nodes
            .push(Node::Spend(accumulator, amount.clone()));
        let condition = amount.with(Op::AtMost, share);
        self.add_length_hints(&condition, subtask, at);
        _ = self.add_rule(
            Rule {
                condition,
                scope: Scope {
                    subtask,
                    is_hint: true,
                },
                at,
            },
            block,
        );
    }

    /// Keeps the first line of a turn from looking like the line that ends the repeat.
    pub(super) fn avoid_terminator(&mut self, body: BlockId, line: &str, at: Span) {
        let nodes = self.grammar.blocks[body]
            .nodes
            .iter()
            .take_while(|node| !matches!(node, Node::EndLine(_)));
        let vars = nodes.filter_map(Node::scalar);
        let differences = vars.zip(line.split(' ')).map(|(var, token)| {
            Some(Expr::Value(var).with(Op::Unequal, token.parse::<Int>().ok()?))
        });
        let differs = differences
            .collect::<Option<Vec<_>>>()
            .into_iter()
            .flatten()
            .take(16);
        if let Some(condition) = differs.reduce(|left, right| left.with(Op::Or, right)) {
            self.hint(condition, None, at);
        }
    }
}

/// `condition` as inequalities of the form `left + margin <= right`.
fn inequalities(condition: &Expr) -> Vec<(&Expr, &Expr, Int)> {
    match condition {
        Expr::Binary(Op::AtMost, left, right) => vec![(left, right, 0)],
        Expr::Binary(Op::Less, left, right) => vec![(left, right, 1)],
        Expr::Binary(Op::Equal, left, right) => vec![(left, right, 0), (right, left, 0)],
        _ => Vec::new(),
    }
}
