//! The functions that expressions may call.

use super::lex::KINDS;
use super::typed::{Typed, ValueType};
use super::{Meaning, Parser};
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::spec::expr::{Aggregate, Expr, Int, Op};
use crate::spec::grammar::{Count, Node, ROOT, Role, Span, VarId};
use crate::spec::property::Property;

/// Each function, and a call that shows its use.
const FUNCTIONS: [(&str, &str); 25] = [
    ("odd", "odd(n)"),
    ("even", "even(n)"),
    ("prime", "prime(n)"),
    ("abs", "abs(x)"),
    ("gcd", "gcd(x, y)"),
    ("min", "min(a)` or `min(x, y)"),
    ("max", "max(a)` or `max(x, y)"),
    ("sum", "sum(a)"),
    ("total", "total(n)"),
    ("len", "len(s)"),
    ("count", "count(a, 0)"),
    ("distinct", "distinct(a)` or `distinct(x, y)"),
    ("sorted", "sorted(a)"),
    ("xor", "xor(a)` or `xor(x, y)"),
    ("degree", "t: tree(n); require degree(t) <= 3"),
    ("depth", "t: tree(n); require depth(t) <= 20"),
    ("path", "t: tree(n); require path(t)"),
    ("star", "t: tree(n); require star(t)"),
    ("balanced", "s: string(n, \"()\"); require balanced(s)"),
    ("made_of", "made_of(s, \"ab\", \"abc\")"),
    ("symmetric", "m[n][n]: 0..9; require symmetric(m)"),
    ("simple_polygon", "simple_polygon(x, y)"),
    ("convex_polygon", "convex_polygon(x, y)"),
    ("clockwise", "clockwise(x, y)"),
    ("date", "date(y, m, d)` or `date(\"2024-02-29\")"),
];

impl Parser {
    pub(super) fn call(&mut self) -> Result<Typed> {
        let (name, start) = self.name("sum(a)")?;
        let Some((_, example)) = FUNCTIONS.into_iter().find(|(known, _)| *known == name) else {
            let known = FUNCTIONS.map(|(known, _)| known);
            let fix = match text::closest(&name, known.into_iter().chain(KINDS)) {
                _ if name == "tree" || name == "graph" => {
                    format!("write `{name}(…)` on a line of its own")
                }
                Some(known) if known != name => format!("did you mean `{known}`?"),
                _ => format!("the functions are {}", known.join(", ")),
            };
            return Err(self
                .grammar
                .error(start, format!("unknown function `{name}`"))
                .fix(fix));
        };
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.sees(",") {
            self.advance();
            arguments.push(self.inner_formula()?);
        }
        self.expect(")", example)?;
        let at = self.since(start);
        let lists: Vec<VarId> = arguments
            .iter()
            .filter_map(|argument| self.named_var(argument))
            .collect();
        if let Some((expr, kind)) = self.property_call(&name, &arguments, &lists, at)? {
            return self.typed(expr, kind, start);
        }
        let list = self.named_var(&arguments[0]);
        let first = arguments[0].clone();
        let (expr, kind) = match (name.as_str(), arguments.len(), list) {
            ("odd" | "even", 1, _) => (
                self.integer(first)?
                    .with(Op::Remainder, 2)
                    .with(Op::Equal, Int::from(name == "odd")),
                ValueType::Truth,
            ),
            ("prime", 1, _) => (
                Expr::Prime(Box::new(self.integer(first)?)),
                ValueType::Truth,
            ),
            ("abs", 1, _) => {
                let (value, decimals) = self.number(first)?;
                (
                    Expr::Const(0)
                        .with(Op::Subtract, value.clone())
                        .with(Op::Max, value),
                    ValueType::Number(decimals),
                )
            }
            ("gcd", 2, _) => (
                self.integer(first)?
                    .with(Op::Gcd, self.integer(arguments[1].clone())?),
                ValueType::Number(0),
            ),
            ("xor", 1, Some(var)) if self.kind_of(var) == ValueType::Number(0) => (
                self.aggregate(Aggregate::Xor, var, at)?,
                ValueType::Number(0),
            ),
            ("xor", 2.., _) => {
                let mut all = self.integer(first)?;
                for argument in &arguments[1..] {
                    all = self
                        .typed(
                            all.with(Op::Xor, self.integer(argument.clone())?),
                            ValueType::Number(0),
                            start,
                        )?
                        .expr;
                }
                (all, ValueType::Number(0))
            }
            ("min", 1, Some(var)) => (self.aggregate(Aggregate::Min, var, at)?, self.kind_of(var)),
            ("max", 1, Some(var)) => (self.aggregate(Aggregate::Max, var, at)?, self.kind_of(var)),
            ("min" | "max", 2.., _) => {
                let op = if name == "min" { Op::Min } else { Op::Max };
                return arguments
                    .into_iter()
                    .skip(1)
                    .try_fold(first, |left, right| {
                        let (left, right, decimals) = self.aligned(left, right)?;
                        self.typed(left.with(op, right), ValueType::Number(decimals), start)
                    });
            }
            ("sum", 1, Some(var)) => self.sum_of(var, at)?,
            ("sum" | "total", 1, _) => self.total(first, at)?,
            ("len", 1, Some(var)) => (self.length(var, at)?, ValueType::Number(0)),
            ("count", 2, Some(var)) => (
                self.occurrences(var, arguments[1].clone())?,
                ValueType::Number(0),
            ),
            ("sorted", 1, Some(var)) => (
                self.aggregate(Aggregate::Sorted, var, at)?,
                ValueType::Truth,
            ),
            ("distinct", count, _) if count == lists.len() => {
                (self.distinct(&lists, at)?, ValueType::Truth)
            }
            _ => {
                let error = self
                    .grammar
                    .error(at, format!("`{name}` can't take these arguments"));
                return Err(error.fix(format!("write it as in `{example}`")));
            }
        };
        self.typed(expr, kind, start)
    }

    /// The variable that `typed` is the bare name of.
    fn named_var(&self, typed: &Typed) -> Option<VarId> {
        match self.lookup(self.grammar.text(typed.at), typed.at) {
            Ok(Meaning::Var(var)) => Some(*var),
            _ => None,
        }
    }

    /// Checks that `var` has a finished list, and has its start tracked.
    pub(super) fn use_as_list(&mut self, id: VarId, at: Span) -> Result<()> {
        let name = &self.grammar.vars[id].name;
        let Some(home) = self.grammar.vars[id].home else {
            let error = self
                .grammar
                .error(at, format!("`{name}` is one value, not a list"));
            return Err(error.fix(format!("write `{name}` by itself")));
        };
        let may_change = self.grammar.vars[id].is_state
            && self.block != home
            && self.grammar.is_within(self.block, home);
        if may_change || self.position(home, id).is_none() {
            let error = self
                .grammar
                .error(at, format!("not every `{name}` is known yet"));
            return Err(error.fix("move this to after the repeat"));
        }
        if !self.grammar.blocks[home].lists.contains(&id) {
            self.grammar.blocks[home].lists.push(id);
        }
        Ok(())
    }

    pub(super) fn aggregate(&mut self, fold: Aggregate, var: VarId, at: Span) -> Result<Expr> {
        self.use_as_list(var, at)
            .map(|()| Expr::Aggregate(fold, var))
    }

    fn sum_of(&mut self, var: VarId, at: Span) -> Result<(Expr, ValueType)> {
        let sum = Typed {
            expr: self.aggregate(Aggregate::Sum, var, at)?,
            kind: self.kind_of(var),
            at,
        };
        self.number(sum)
            .map(|(sum, decimals)| (sum, ValueType::Number(decimals)))
    }

    fn length(&mut self, id: VarId, at: Span) -> Result<Expr> {
        let var = &self.grammar.vars[id];
        match &var.count {
            Some(Count::Exact(length @ Expr::Value(size)))
                if self.grammar.vars[*size].block == var.block =>
            {
                Ok(length.clone())
            }
            Some(_) => Ok(Expr::Length(id)),
            None => self.aggregate(Aggregate::Size, id, at),
        }
    }

    pub(super) fn occurrences(&mut self, var: VarId, value: Typed) -> Result<Expr> {
        let at = value.at;
        self.use_as_list(var, at)?;
        let value = match self.kind_of(var) {
            ValueType::Number(decimals) => match self.number(value)? {
                (value, own) if own <= decimals => {
                    value.with(Op::Multiply, Int::pow(10, decimals - own))
                }
                _ => {
                    return Err(self
                        .grammar
                        .error(at, "this has more decimals than the list")
                        .fix("round it"));
                }
            },
            _ => self.symbol(var, value)?,
        };
        Ok(Expr::Occurrences(var, Box::new(value)))
    }

    /// Adds up an expression over every turn of the repeats that it lies in.
    fn total(&mut self, amount: Typed, at: Span) -> Result<(Expr, ValueType)> {
        let (amount, decimals) = match amount.kind {
            ValueType::Sequence(var) => (
                self.sum_of(var, at)?.0,
                self.grammar.vars[var].domain.decimals(),
            ),
            ValueType::Truth => (amount.expr, 0),
            _ => self.number(amount)?,
        };
        let block = self.host(&amount, self.block, at)?;
        if block == self.block {
            if matches!(amount, Expr::Aggregate(Aggregate::Sum, _)) && self.block == ROOT {
                return Ok((amount, ValueType::Number(decimals)));
            }
            let error = self.grammar.error(at, "there is nothing to add up here");
            return Err(error.fix("write it after the repeat whose values it adds"));
        }
        let var = match amount {
            Expr::Value(var) if self.grammar.vars[var].home == Some(self.block) => var,
            _ => {
                let var = self.derive(amount, block, at)?;
                self.grammar.vars[var].home = Some(self.block);
                var
            }
        };
        Ok((
            self.aggregate(Aggregate::Sum, var, at)?,
            ValueType::Number(decimals),
        ))
    }

    /// Adds a hidden variable to `block`, as early as `value` is known.
    pub(super) fn derive(&mut self, value: Expr, block: usize, at: Span) -> Result<VarId> {
        let index = self.earliest(&value, block, at)?;
        let name = self.grammar.text(at).to_owned();
        let var = self.new_var(&name, at, Role::Derived, (value.clone(), value.clone()))?;
        self.grammar.vars[var].block = block;
        self.grammar.blocks[block]
            .nodes
            .insert(index, Node::Let(var, value));
        Ok(var)
    }

    /// The items of one array differ, or the rows that a repeat gives these variables do.
    pub(super) fn distinct(&mut self, vars: &[VarId], at: Span) -> Result<Expr> {
        let first = &self.grammar.vars[vars[0]];
        let (block, is_outside) = (
            first.block,
            !self.grammar.is_within(self.block, first.block),
        );
        if vars.len() == 1 && first.is_sequence() && !(first.is_text() && is_outside) {
            return self.aggregate(Aggregate::Distinct, vars[0], at);
        }
        let is_array = |&id: &VarId| {
            let var = &self.grammar.vars[id];
            var.is_sequence() && !var.is_text() && var.block == block
        };
        if !is_outside && vars.iter().all(is_array) {
            return self.property(Property::DistinctRows, vars, at);
        }
        let body = self
            .grammar
            .chain(block)
            .find(|&block| self.grammar.blocks[block].repeat.is_some());
        let home = body
            .filter(|_| is_outside)
            .and_then(|body| self.grammar.blocks[body].parent);
        let Some(home) = home.filter(|_| {
            vars.iter()
                .all(|&var| self.grammar.vars[var].block == block)
        }) else {
            let error = self.grammar.error(
                at,
                "`distinct` takes one array, or values from one finished repeat",
            );
            return Err(
                error.fix("write it after the repeat; for two single values write `x != y`")
            );
        };
        // One number is checked across all that it was declared over, a matrix included.
        let home = first
            .home
            .filter(|_| vars.len() == 1 && !first.is_text())
            .unwrap_or(home);
        if !self.grammar.is_within(home, self.block) {
            let error = self
                .grammar
                .error(at, "`distinct` can't reach that repeat from here");
            return Err(error.fix("write it right after the repeat"));
        }
        let accumulator = self.new_accumulator(home);
        self.grammar.blocks[block]
            .nodes
            .push(Node::Remember(accumulator, vars.to_vec()));
        Ok(Expr::Fresh(accumulator, vars.to_vec()))
    }
}
