//! What a line of input may hold: literals, numbers, text and arrays.

use super::lex::{KINDS, Token};
use super::typed::{Typed, ValueType};
use super::values::Values;
use super::{KEYWORDS, Meaning, Parser};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::spec::expr::{Aggregate, Expr, Op};
use crate::spec::grammar::{Count, Domain, Node, Repeat, Role, Scope, Span, Until, VarId};
use crate::spec::instance::show;

/// The `i` of `repeat i in 2..n` or `p[i in 2..n]`.
pub struct Index {
    pub name: String,
    pub at: Span,
    pub first: Expr,
}

impl Parser {
    pub(super) fn line(&mut self) -> Result<()> {
        let start = self.here();
        let mut in_line = self.in_line;
        loop {
            let item = self.here();
            if self.item(in_line)? {
                return if self.sees(",") {
                    Err(self.needs_own_lines(item))
                } else {
                    Ok(())
                };
            }
            if !self.eat(",") {
                break;
            }
            self.skip_breaks();
            in_line = true;
        }
        self.end_line(start);
        Ok(())
    }

    pub(super) fn end_line(&mut self, start: Span) {
        if !self.in_line {
            self.push(Node::EndLine(self.since(start)));
        }
    }

    fn needs_own_lines(&self, at: Span) -> Diagnostic {
        let error = self
            .grammar
            .error(at, "this takes whole lines, so it can't share one");
        error.fix("put `;` or a line break in place of the `,`")
    }

    /// Parses one item, and tells whether it was made of whole lines.
    pub(super) fn item(&mut self, in_line: bool) -> Result<bool> {
        let start = self.here();
        let is_number = |token: &Token| matches!(token, Token::Number { .. });
        if is_number(self.peek()) || (self.sees("-") && is_number(self.ahead(1))) {
            let sign = if self.eat("-") { -1 } else { 1 };
            if let Token::Number { digits, decimals } = *self.peek() {
                self.advance();
                self.push(Node::Literal(
                    show(&Domain::Number { decimals }, sign * digits),
                    self.since(start),
                ));
            }
            if ["..", "<=", "<"].iter().any(|mark| self.sees(mark)) {
                return Err(self
                    .grammar
                    .error(start, "a range needs a name")
                    .fix("write it as in `n: 1..100`"));
            }
            return Ok(false);
        }
        if let Token::Quoted(literal) = self.peek().clone() {
            self.advance();
            if !literal.is_empty() {
                self.push(Node::Literal(literal, start));
            }
            return Ok(false);
        }
        if self.eat("repeat") {
            self.repeat(start, in_line)?;
        } else if self.eat("if") {
            self.conditional(start, in_line)?;
        } else if self.sees("one") && self.sees_at(1, "of") {
            self.next += 2;
            self.one_of(start, in_line)?;
        } else if self.sees("level_order") && self.sees_at(1, "(") {
            return self.level_order().map(|()| false);
        } else if (self.sees("tree") || self.sees("graph")) && self.sees_at(1, "(") {
            if in_line {
                return Err(self.needs_own_lines(start));
            }
            self.graph()?;
        } else if self.sees_at(1, ":")
            && (self.sees_at(2, "tree") || self.sees_at(2, "graph"))
            && self.sees_at(3, "(")
        {
            if in_line {
                return Err(self.needs_own_lines(start));
            }
            let (name, at) = self.name("t: tree(n)")?;
            self.advance();
            let kind = ValueType::Graph(self.graph()?);
            self.declare(
                name,
                at,
                Meaning::Formula(Typed {
                    expr: 0.into(),
                    kind,
                    at,
                }),
            )?;
        } else if let Some(colon) = self
            .shared_colon(self.next)
            .filter(|_| self.sees_at(1, ","))
        {
            return self.shared_declaration(colon).map(|()| false);
        } else {
            return self.declaration(in_line);
        }
        Ok(!in_line)
    }

    /// A count: `n`, `1..100`, or `i in 2..n`.
    pub(super) fn extent(&mut self) -> Result<(Count, Option<Index>)> {
        if self.peek_name().is_none() || !self.sees_at(1, "in") {
            return Ok((self.count()?, None));
        }
        let (name, at) = self.name("i in 1..n")?;
        self.advance();
        let first = self.whole_number()?;
        self.expect("..", "i in 1..n")?;
        let count = Expr::width(&first, &self.whole_number()?);
        self.check_range(&0.into(), &count, self.since(at))?;
        Ok((Count::Exact(count), Some(Index { name, at, first })))
    }

    pub(super) fn count(&mut self) -> Result<Count> {
        let start = self.here();
        let least = self.whole_number()?;
        if least.constant().is_some_and(|least| least < 0) {
            return Err(self
                .grammar
                .error(start, "a length can't be negative")
                .fix("start it from 0"));
        }
        self.check_range(&0.into(), &least, self.since(start))?;
        if !self.eat("..") {
            return Ok(Count::Exact(least));
        }
        let most = self.whole_number()?;
        self.check_range(&least, &most, self.since(start))?;
        Ok(Count::Between(least, most))
    }

    pub(super) fn check_range(&mut self, low: &Expr, high: &Expr, at: Span) -> Result<()> {
        if self.grammar.hull(low).0 > self.grammar.hull(high).1 {
            let error = self
                .grammar
                .error(at, format!("`{}` holds no value", self.grammar.text(at)));
            return Err(error.fix("put the lower bound first; both ends are included"));
        }
        let follows = matches!(low, Expr::Value(var) if self.grammar.vars[*var].high == *high)
            || matches!(high, Expr::Value(var) if self.grammar.vars[*var].low == *low);
        if !follows {
            self.hint(low.clone().with(Op::AtMost, high.clone()), None, at);
        }
        Ok(())
    }

    /// `n, m: 1..9`: each name gets what stands after the colon.
    fn shared_declaration(&mut self, colon: usize) -> Result<()> {
        for index in (self.next..colon).step_by(2) {
            self.next = index;
            let (name, start) = self.name("n, m: 1..100")?;
            self.next = colon + 1;
            let (var, _) = self.field(&name, start, None, true)?;
            self.declare(name, start, Meaning::Var(var))?;
        }
        Ok(())
    }

    fn declaration(&mut self, in_line: bool) -> Result<bool> {
        let (name, start) = self.name("n: 1..100")?;
        let mut extents = Vec::new();
        while self.eat("[") {
            extents.push(self.extent()?);
            self.expect("]", "a[n]: 1..100")?;
            if extents.len() > 2 {
                let error = self
                    .grammar
                    .error(start, "an array has at most two dimensions");
                return Err(error.fix("put a matrix inside `repeat k { … }`"));
            }
        }
        if !self.eat(":") {
            let fix = match text::closest(&name, KEYWORDS.into_iter().chain(["tree", "graph"])) {
                _ if KINDS.contains(&name.as_str()) => format!("give it a name: `s: {name}(…)`"),
                _ if name.eq_ignore_ascii_case("oneof") => "write `one of`".into(),
                Some(keyword) if name.len() > 2 => format!("did you mean `{keyword}`?"),
                _ => format!(
                    "write it as in `{}: 1..100`",
                    self.grammar.text(self.since(start))
                ),
            };
            return Err(self.unexpected(&format!("`:` after `{name}`")).fix(fix));
        }
        let (outer, is_matrix) = (self.block, extents.len() == 2);
        if is_matrix && in_line {
            return Err(self.needs_own_lines(start));
        }
        extents.reverse();
        let (var, whole_lines) = self.dimensions(&name, start, extents, in_line)?;
        let at = self.since(start);
        self.grammar.vars[var].at = at;
        if self.grammar.vars[var].block != outer {
            self.flatten(var, at)?;
        }
        self.declare(name, start, Meaning::Var(var))?;
        Ok(whole_lines)
    }

    /// Declares `name` over `extents`, which hold the outermost last.
    /// All but a plain innermost one become repeats.
    fn dimensions(
        &mut self,
        name: &str,
        start: Span,
        mut extents: Vec<(Count, Option<Index>)>,
        in_line: bool,
    ) -> Result<(VarId, bool)> {
        let is_row = extents.len() == 1;
        let holds_text = self.sees_at(1, "(") && KINDS.iter().any(|kind| self.sees(kind));
        let (count, index) = match extents.pop() {
            None => return self.field(name, start, None, in_line),
            Some((count, None)) if is_row && !holds_text => {
                return self.field(name, start, Some(count), in_line);
            }
            Some(extent) => extent,
        };
        let var = self.rows(count, index, start, is_row, |parser| {
            Ok(parser.dimensions(name, start, extents, true)?.0)
        })?;
        Ok((var, !is_row))
    }

    fn rows(
        &mut self,
        count: Count,
        index: Option<Index>,
        start: Span,
        in_line: bool,
        row: impl FnOnce(&mut Self) -> Result<VarId>,
    ) -> Result<VarId> {
        let until = match count {
            Count::Exact(_) => Until::Counted,
            Count::Between(..) if in_line => Until::EndOfLine,
            Count::Between(..) => Until::EndOfFile,
        };
        let mut declared = 0;
        let (var, body) = self.turns(count, index, start, in_line, |parser| {
            declared = row(parser)?;
            parser.end_line(start);
            Ok(())
        })?;
        self.grammar.vars[var].at = self.since(start);
        self.push(Node::Repeat(Repeat {
            var,
            body,
            until,
            graph: None,
        }));
        if !(in_line && self.grammar.vars[declared].is_text()) {
            self.grammar.vars[declared].home = Some(self.block);
        }
        Ok(declared)
    }

    /// Turns the traits of an array that became a repeat into rules on all of it.
    fn flatten(&mut self, id: VarId, at: Span) -> Result<()> {
        let var = &mut self.grammar.vars[id];
        let traits = var.traits;
        if traits.descending && !var.is_sequence() || traits.sorted && var.is_text() {
            let error = self
                .grammar
                .error(at, "this kind of array can't be put in that order");
            return Err(error.fix("leave the order out"));
        }
        if traits.sorted && !var.is_sequence() {
            self.grammar.vars[id].traits.sorted = false;
            let sorted = self.aggregate(Aggregate::Sorted, id, at)?;
            self.require(sorted, Scope::default(), at)?;
        }
        if traits.distinct {
            self.grammar.vars[id].traits.distinct = false;
            let distinct = self.distinct(&[id], at)?;
            self.require(distinct, Scope::default(), at)?;
        }
        Ok(())
    }

    fn field(
        &mut self,
        name: &str,
        start: Span,
        length: Option<Count>,
        in_line: bool,
    ) -> Result<(VarId, bool)> {
        let mut values = self.values()?;
        let traits_at = self.here();
        self.traits(&mut values.traits)?;
        values.length = values.length.or(length);
        let has_brackets = self.grammar.text(self.since(start))[name.len()..]
            .trim_start()
            .starts_with('[');
        let is_ordered = values.traits.distinct || values.traits.sorted || values.traits.descending;
        if is_ordered && values.length.is_none() && !has_brackets {
            let error = self
                .grammar
                .error(traits_at, format!("`{name}` is one value, not an array"));
            return Err(error.fix(format!(
                "after the repeat, write `require distinct({name})` or `sorted({name})`"
            )));
        }
        if is_ordered && values.traits.trimmed && !has_brackets
            || values.traits.distinct && matches!(values.domain, Domain::Listed(_))
        {
            let error = self
                .grammar
                .error(traits_at, "this does not apply to such values");
            return Err(error.fix("use a range, or `string`"));
        }
        let Some(rows) = values.rows.take() else {
            return Ok((self.add_field(name, start, values, has_brackets)?, false));
        };
        if in_line {
            return Err(self.needs_own_lines(start));
        }
        Ok((
            self.rows(rows, None, start, false, |parser| {
                parser.add_field(name, start, values, true)
            })?,
            true,
        ))
    }

    fn add_field(
        &mut self,
        name: &str,
        start: Span,
        values: Values,
        is_plural: bool,
    ) -> Result<VarId> {
        let at = self.since(start);
        let is_letters = matches!(values.domain, Domain::Letters(_));
        if let Some(length) = values
            .length
            .as_ref()
            .filter(|_| values.traits.distinct && !(is_letters && is_plural))
        {
            let room = Expr::width(&values.bounds.0, &values.bounds.1);
            self.hint(length.least().clone().with(Op::AtMost, room), None, at);
        }
        let id = self.new_var(name, at, Role::Value, values.bounds)?;
        for bound in &mut self.later {
            bound.var.get_or_insert(id);
        }
        let var = &mut self.grammar.vars[id];
        (var.domain, var.count, var.traits) = (values.domain, values.length, values.traits);
        if var.is_sequence() {
            var.home = Some(self.block);
            self.push(Node::Sequence(id));
        } else {
            self.push(Node::Scalar(id));
        }
        Ok(id)
    }
}
