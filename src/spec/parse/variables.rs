//! State between lines: `var size = 0`, and `size += 1` further on.
//!
//! A `var` is a derived value with a `Let` for each assignment, so that its
//! latest value is its present one and its list is all that it has been.

use super::{Meaning, Parser};
use crate::base::diagnostic::Result;
use crate::spec::expr::{Aggregate, Expr, INFINITY, Op};
use crate::spec::grammar::{BlockId, Node, Role, Rule, Scope, Span, VarId};

impl Parser {
    /// `var` is no keyword, since it may name a value.
    pub(super) fn sees_variable(&self) -> bool {
        self.sees("var") && self.sees_at(2, "=") && !self.sees_assignment()
    }

    pub(super) fn sees_assignment(&self) -> bool {
        let has_sign = self.sees_at(1, "+") || self.sees_at(1, "-");
        self.peek_name().is_some() && self.sees_at(1 + usize::from(has_sign), "=")
    }

    pub(super) fn state_variable(&mut self) -> Result<()> {
        let start = self.here();
        self.advance();
        let (name, at) = self.name("var size = 0")?;
        self.advance();
        let value = self.assigned_value()?;
        let bounds = ((-INFINITY).into(), INFINITY.into());
        let id = self.new_var(&name, self.since(start), Role::Derived, bounds)?;
        let var = &mut self.grammar.vars[id];
        (var.is_state, var.home) = (true, Some(self.block));
        self.push(Node::Let(id, value));
        self.declare(name, at, Meaning::Var(id))
    }

    pub(super) fn assignment(&mut self) -> Result<()> {
        let (name, at) = self.name("size += 1")?;
        let is_open_state = |id: VarId| {
            let var = &self.grammar.vars[id];
            var.is_state && self.grammar.is_within(self.block, var.block)
        };
        let id = match self.lookup(&name, at) {
            Ok(&Meaning::Var(id)) if is_open_state(id) => id,
            _ => {
                let error = self
                    .grammar
                    .error(at, format!("`{name}` is not a `var` of this block"));
                return Err(error.fix(format!(
                    "write `{name}: 1..100` for a value of the input, or `var {name} = 0` before this"
                )));
            }
        };
        let signs = [("+", Op::Add), ("-", Op::Subtract)];
        let sign = signs.into_iter().find(|(mark, _)| self.eat(mark));
        self.advance();
        let mut value = self.assigned_value()?;
        if let Some((_, op)) = sign {
            value = Expr::Value(id).with(op, value);
        }
        let owner = self.grammar.vars[id].block;
        let inner = self
            .grammar
            .chain(self.block)
            .take_while(|&block| block != owner);
        for block in inner.collect::<Vec<_>>() {
            if !self.grammar.blocks[block].assigns.contains(&id) {
                self.grammar.blocks[block].assigns.push(id);
            }
        }
        self.push(Node::Let(id, value));
        Ok(())
    }

    fn assigned_value(&mut self) -> Result<Expr> {
        let typed = self.formula()?;
        let at = typed.at;
        let value = self.integer(typed)?;
        self.in_scope(value, at)
    }

    /// Repeats `max(size) <= 10` or `min(size) >= 0` behind each assignment, where a draw can still meet it.
    pub(super) fn guard_assignments(&mut self, condition: &Expr, scope: Scope, at: Span) {
        let Expr::Binary(op @ (Op::AtMost | Op::Less), left, right) = condition else {
            return;
        };
        let (id, guard) = match (&**left, &**right) {
            (&Expr::Aggregate(Aggregate::Max, id), &Expr::Const(most)) => {
                (id, Expr::Value(id).with(*op, most))
            }
            (&Expr::Const(least), &Expr::Aggregate(Aggregate::Min, id)) => {
                (id, Expr::Const(least).with(*op, Expr::Value(id)))
            }
            _ => return,
        };
        for block in self
            .grammar
            .blocks
            .iter_mut()
            .filter(|block| block.assigns.contains(&id))
        {
            if let Some(index) = block
                .nodes
                .iter()
                .rposition(|node| matches!(node, Node::Let(var, _) if *var == id))
            {
                let condition = guard.clone();
                block.nodes.insert(
                    index + 1,
                    Node::Require(Rule {
                        condition,
                        scope,
                        at,
                    }),
                );
            }
        }
    }

    /// The index in `block` from which the `var` stays as it is.
    pub(super) fn after_assignments(&self, block: BlockId, id: VarId) -> usize {
        let assigns = |&inner: &BlockId| self.grammar.blocks[inner].assigns.contains(&id);
        let last = self.grammar.blocks[block]
            .nodes
            .iter()
            .rposition(|node| match node {
                Node::Let(var, _) => *var == id,
                Node::Repeat(repeat) => assigns(&repeat.body),
                Node::Choice(choice) => choice.branches.iter().any(assigns),
                _ => false,
            });
        last.map_or(0, |index| index + 1)
    }

    /// Checks that a rule in `block` sees the `var` as it is where the rule is written.
    pub(super) fn check_state_reach(&self, id: VarId, block: BlockId, at: Span) -> Result<()> {
        let var = &self.grammar.vars[id];
        let has_ended = block == var.block && !self.grammar.is_within(self.block, block);
        if block == self.block || has_ended {
            return Ok(());
        }
        let message = format!("`{}` changes, so this has no one place to hold", var.name);
        Err(self
            .grammar
            .error(at, message)
            .fix("move it into the block whose values it names"))
    }
}
