//! Parses and type-checks expressions, scaling decimals to whole numbers.

use super::lex::{KINDS, Token};
use super::typed::{Typed, ValueType};
use super::{Meaning, Name, Parser};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::spec::expr::{Aggregate, Expr, Int, Op};
use crate::spec::grammar::{Count, Role, Span, VarId};

const MAX_DEPTH: usize = 32;
const MAX_TERMS: usize = 300;
const COMPARISONS: [&str; 7] = ["==", "=", "!=", "<", "<=", ">", ">="];

impl Parser {
    pub(super) fn typed(&self, expr: Expr, kind: ValueType, start: Span) -> Result<Typed> {
        let at = self.since(start);
        if expr.terms() > MAX_TERMS {
            return Err(self.too_many(at, "terms in one expression", MAX_TERMS));
        }
        let is_undefined = matches!(&expr, Expr::Binary(_, left, right) if left.constant().and(right.constant()).is_some());
        if is_undefined || matches!(kind, ValueType::Number(31..)) {
            let error = self.grammar.error(
                at,
                format!("`{}` can't be worked out", self.grammar.text(at)),
            );
            return Err(error
                .fix("check it for a division by zero, a negative power, or more than 38 digits"));
        }
        Ok(Typed { expr, kind, at })
    }

    fn mistyped(&self, typed: &Typed, wanted: &str) -> Diagnostic {
        let text = self.grammar.text(typed.at);
        let fix = match typed.kind {
            ValueType::Sequence(_) => {
                format!("use `sum({text})`, `len({text})`, `max({text})` or `{text}[1]`")
            }
            ValueType::Graph(_) => {
                format!("use `degree({text})`, `depth({text})`, `path({text})` or `star({text})`")
            }
            ValueType::Number(_) => format!("compare it with something, as in `{text} <= 100`"),
            ValueType::Truth => "write a range as `1..100`, and a condition after `require`".into(),
            ValueType::Symbol(_) | ValueType::Quoted(_) => {
                "letters and words can be listed in `{ }`, counted or compared".into()
            }
        };
        self.grammar
            .error(typed.at, format!("`{text}` is not {wanted}"))
            .fix(fix)
    }

    pub(super) fn number(&self, typed: Typed) -> Result<(Expr, u32)> {
        match typed.kind {
            ValueType::Number(decimals) => Ok((typed.expr, decimals)),
            _ => Err(self.mistyped(&typed, "a number")),
        }
    }

    pub(super) fn integer(&self, typed: Typed) -> Result<Expr> {
        let at = typed.at;
        match self.number(typed)? {
            (expr, 0) => Ok(expr),
            _ => Err(self
                .grammar
                .error(at, "this has to be a whole number")
                .fix("drop the decimals")),
        }
    }

    pub(super) fn truth(&self, typed: Typed) -> Result<Expr> {
        if typed.kind == ValueType::Truth {
            Ok(typed.expr)
        } else {
            Err(self.mistyped(&typed, "a condition"))
        }
    }

    /// A whole number that is known at this point of the input.
    pub(super) fn whole_number(&mut self) -> Result<Expr> {
        let typed = self.formula()?;
        let at = typed.at;
        let expr = self.integer(typed)?;
        if self.grammar.reads_state(&expr) {
            let error = self.grammar.error(at, "a length can't depend on a `var`");
            return Err(error.fix("give the length a range, and `require` the rest"));
        }
        self.in_scope(expr, at)
    }

    /// Two numbers with the same number of decimals.
    pub(super) fn aligned(&self, left: Typed, right: Typed) -> Result<(Expr, Expr, u32)> {
        let (left, right) = (self.number(left)?, self.number(right)?);
        let decimals = left.1.max(right.1);
        let scaled =
            |(expr, own): (Expr, u32)| expr.with(Op::Multiply, Int::pow(10, decimals - own));
        Ok((scaled(left), scaled(right), decimals))
    }

    /// A condition, as the parts that its outermost `and` joins.
    pub(super) fn conjuncts(&mut self) -> Result<Vec<(Expr, Span)>> {
        let mut parts = vec![self.negation()?];
        while self.eat("and") {
            self.skip_breaks();
            parts.push(self.negation()?);
        }
        if self.sees("or") {
            let first = parts.remove(0);
            let joined = parts
                .into_iter()
                .try_fold(first, |all, part| self.connect(Op::And, all, part))?;
            parts = vec![self.alternatives(joined)?];
        }
        parts
            .into_iter()
            .map(|part| Ok((self.truth(part.clone())?, part.at)))
            .collect()
    }

    pub(super) fn formula(&mut self) -> Result<Typed> {
        let first = self.conjunction()?;
        self.alternatives(first)
    }

    fn connect(&self, op: Op, left: Typed, right: Typed) -> Result<Typed> {
        let start = left.at;
        self.typed(
            self.truth(left)?.with(op, self.truth(right)?),
            ValueType::Truth,
            start,
        )
    }

    fn alternatives(&mut self, mut left: Typed) -> Result<Typed> {
        while self.eat("or") {
            self.skip_breaks();
            let right = self.conjunction()?;
            left = self.connect(Op::Or, left, right)?;
        }
        Ok(left)
    }

    fn conjunction(&mut self) -> Result<Typed> {
        let mut left = self.negation()?;
        while self.eat("and") {
            self.skip_breaks();
            let right = self.negation()?;
            left = self.connect(Op::And, left, right)?;
        }
        Ok(left)
    }

    fn deeper(&mut self, parse: fn(&mut Self) -> Result<Typed>) -> Result<Typed> {
        if self.depth == MAX_DEPTH {
            return Err(self.too_many(self.here(), "expressions inside one another", MAX_DEPTH));
        }
        self.depth += 1;
        let typed = parse(self);
        self.depth -= 1;
        typed
    }

    pub(super) fn inner_formula(&mut self) -> Result<Typed> {
        self.deeper(Self::formula)
    }

    fn negation(&mut self) -> Result<Typed> {
        let start = self.here();
        if !self.eat("not") {
            return self.comparison();
        }
        let inner = self.deeper(Self::negation)?;
        self.typed(self.truth(inner)?.negated(), ValueType::Truth, start)
    }

    fn comparison(&mut self) -> Result<Typed> {
        let mut left = self.sum()?;
        let (start, mut all) = (left.at, None::<Typed>);
        while let Some(mark) = COMPARISONS.into_iter().find(|mark| self.eat(mark)) {
            let right = self.sum()?;
            let link = match mark {
                "==" | "=" => self.compare(Op::Equal, left, right.clone()),
                "!=" => self.compare(Op::Unequal, left, right.clone()),
                "<" => self.compare(Op::Less, left, right.clone()),
                "<=" => self.compare(Op::AtMost, left, right.clone()),
                ">" => self.compare(Op::Less, right.clone(), left),
                _ => self.compare(Op::AtMost, right.clone(), left),
            }?;
            let expr = if let Some(all) = all {
                all.expr.with(Op::And, link)
            } else {
                link
            };
            (all, left) = (Some(self.typed(expr, ValueType::Truth, start)?), right);
        }
        Ok(all.unwrap_or(left))
    }

    /// The kind of one value of `var`.
    pub(super) fn kind_of(&self, var: VarId) -> ValueType {
        let domain = &self.grammar.vars[var].domain;
        if domain.symbols().is_some() {
            ValueType::Symbol(var)
        } else {
            ValueType::Number(domain.decimals())
        }
    }

    /// An array in a comparison stands for each of its items.
    pub(super) fn compare(&mut self, op: Op, left: Typed, right: Typed) -> Result<Expr> {
        if let Some(condition) = self.compare_strings(op, &left, &right)? {
            return Ok(condition);
        }
        let is_equality = matches!(op, Op::Equal | Op::Unequal);
        match (&left.kind, &right.kind) {
            (ValueType::Sequence(_), ValueType::Sequence(_)) => {
                Err(self.mistyped(&left, "one value"))
            }
            (_, ValueType::Sequence(_)) if is_equality => self.compare(op, right, left),
            (&ValueType::Sequence(var), _) if op == Op::Unequal => {
                Ok(self.occurrences(var, right)?.with(Op::Equal, 0))
            }
            (ValueType::Sequence(_), _) if op == Op::Equal => {
                let below = self.compare(Op::AtMost, left.clone(), right.clone())?;
                Ok(below.with(Op::And, self.compare(Op::AtMost, right, left)?))
            }
            (&ValueType::Sequence(var), _) => {
                let greatest = Typed {
                    expr: self.aggregate(Aggregate::Max, var, left.at)?,
                    kind: self.kind_of(var),
                    ..left
                };
                self.compare(op, greatest, right)
            }
            (_, &ValueType::Sequence(var)) => {
                let least = Typed {
                    expr: self.aggregate(Aggregate::Min, var, right.at)?,
                    kind: self.kind_of(var),
                    ..right
                };
                self.compare(op, left, least)
            }
            (&ValueType::Symbol(var), _) | (_, &ValueType::Symbol(var)) => {
                Ok(self.symbol(var, left)?.with(op, self.symbol(var, right)?))
            }
            (ValueType::Truth, ValueType::Truth) if is_equality => {
                Ok(left.expr.with(op, right.expr))
            }
            _ => self
                .aligned(left, right)
                .map(|(left, right, _)| left.with(op, right)),
        }
    }

    /// `typed` as an index into the letters or words of `var`.
    pub(super) fn symbol(&self, var: VarId, typed: Typed) -> Result<Expr> {
        let var = &self.grammar.vars[var];
        let symbols = var.domain.symbols().unwrap_or_default();
        match &typed.kind {
            ValueType::Symbol(other) if self.grammar.vars[*other].domain == var.domain => {
                Ok(typed.expr)
            }
            ValueType::Quoted(text)
                if let Some(index) = symbols.iter().position(|symbol| symbol == text) =>
            {
                Ok(Expr::Const(index as Int))
            }
            _ => {
                let message = format!(
                    "`{}` is not one of the values of `{}`",
                    self.grammar.text(typed.at),
                    var.name
                );
                let example = symbols.first().map_or("", String::as_str);
                Err(self
                    .grammar
                    .error(typed.at, message)
                    .fix(format!("name one in quotes, such as \"{example}\"")))
            }
        }
    }

    fn sum(&mut self) -> Result<Typed> {
        let mut left = self.product()?;
        while let Some((_, op)) = [("+", Op::Add), ("-", Op::Subtract)]
            .into_iter()
            .find(|(mark, _)| self.eat(mark))
        {
            let (start, right) = (left.at, self.product()?);
            let (first, second, decimals) = self.aligned(left, right)?;
            left = self.typed(first.with(op, second), ValueType::Number(decimals), start)?;
        }
        Ok(left)
    }

    fn product(&mut self) -> Result<Typed> {
        const MARKS: [(&str, Op); 3] =
            [("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)];
        let mut left = self.signed()?;
        while let Some((_, op)) = MARKS.into_iter().find(|(mark, _)| self.eat(mark)) {
            let (start, right) = (left.at, self.signed()?);
            let (expr, decimals) = if op == Op::Multiply {
                let (first, second) = (self.number(left)?, self.number(right)?);
                (first.0.with(op, second.0), first.1 + second.1)
            } else {
                let (first, second, decimals) = self.aligned(left, right)?;
                let unit = if op == Op::Divide {
                    Int::pow(10, decimals)
                } else {
                    1
                };
                (first.with(Op::Multiply, unit).with(op, second), decimals)
            };
            left = self.typed(expr, ValueType::Number(decimals), start)?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<Typed> {
        let start = self.here();
        if self.eat("-") {
            let inner = self.deeper(Self::signed)?;
            let (expr, decimals) = self.number(inner)?;
            return self.typed(
                Expr::Const(0).with(Op::Subtract, expr),
                ValueType::Number(decimals),
                start,
            );
        }
        let base = self.atom()?;
        if !self.eat("^") {
            return Ok(base);
        }
        let power = self.deeper(Self::signed)?;
        self.typed(
            self.integer(base)?.with(Op::Power, self.integer(power)?),
            ValueType::Number(0),
            start,
        )
    }

    fn atom(&mut self) -> Result<Typed> {
        let start = self.here();
        let (expr, kind) = match self.peek().clone() {
            Token::Number { digits, decimals } => (digits.into(), ValueType::Number(decimals)),
            Token::Quoted(text) => (0.into(), ValueType::Quoted(text)),
            _ if self.eat("(") => {
                let inner = self.inner_formula()?;
                self.expect(")", "(n + 1) / 2")?;
                return self.typed(inner.expr, inner.kind, start);
            }
            _ if self.peek_name().is_some() && self.sees_at(1, "(") => return self.call(),
            _ if self.peek_name().is_some() => return self.variable(),
            _ => {
                return Err(self
                    .unexpected("a number or a name")
                    .fix("write a range as in `n: 1..100`"));
            }
        };
        self.advance();
        self.typed(expr, kind, start)
    }

    pub(super) fn lookup(&self, wanted: &str, at: Span) -> Result<&Meaning> {
        let named = || self.names.iter().filter(|name| name.text == wanted);
        let visible = named().find(|name| self.grammar.is_within(self.block, name.block));
        if let Some(name) =
            named().find(|name| visible.is_none() && Some(name.block) == self.indexed)
        {
            return Ok(&name.meaning);
        }
        let inner: Vec<_> = named()
            .filter(|name| self.grammar.is_within(name.block, self.block))
            .collect();
        match (
            visible.or(inner.first().copied()).or(named().next_back()),
            visible,
            inner.len(),
        ) {
            (_, None, 2..) => {
                let error = self
                    .grammar
                    .error(at, format!("`{wanted}` is defined in more than one block"));
                Err(error.fix("give each its own name, or move the condition into the block"))
            }
            (Some(name), ..) => Ok(&name.meaning),
            (None, ..) => {
                let known = self.names.iter().map(|name| name.text.as_str());
                let same = known
                    .clone()
                    .find(|known| known.eq_ignore_ascii_case(wanted));
                let fix = match same
                    .or_else(|| text::closest(wanted, known).filter(|_| wanted.len() > 1))
                {
                    _ if KINDS.contains(&wanted) => {
                        format!("give its length and letters: `{wanted}(…)`")
                    }
                    Some(known) => format!("did you mean `{known}`?"),
                    None => format!("define it before this point, as in `{wanted}: 1..100`"),
                };
                Err(self
                    .grammar
                    .error(at, format!("unknown name `{wanted}`"))
                    .fix(fix))
            }
        }
    }

    fn variable(&mut self) -> Result<Typed> {
        let (name, start) = self.name("n")?;
        let (var, declared_in) = match self.lookup(&name, start)? {
            Meaning::Formula(formula) => {
                return Ok(Typed {
                    at: start,
                    ..formula.clone()
                });
            }
            Meaning::Var(var) => (*var, self.grammar.vars[*var].home),
        };
        if !self.eat("[") {
            return match self.grammar.vars[var].is_sequence() {
                true => self.typed(0.into(), ValueType::Sequence(var), start),
                false => self.typed(Expr::Value(var), self.kind_of(var), start),
            };
        }
        if self.sees_own_index(var) {
            self.next += 2;
            self.indexed = Some(self.grammar.vars[var].block);
            return self.typed(Expr::Value(var), self.kind_of(var), start);
        }
        self.use_as_list(var, start)?;
        let mut index = self.index()?;
        let row = &self.grammar.vars[var];
        if let Some(Count::Exact(width)) =
            row.count.clone().filter(|_| declared_in != Some(row.block))
        {
            self.expect("[", &format!("{name}[1][1]"))?;
            index = index
                .with(Op::Subtract, 1)
                .with(Op::Multiply, width)
                .with(Op::Add, self.index()?);
        }
        self.typed(Expr::Item(var, Box::new(index)), self.kind_of(var), start)
    }

    /// Whether `i]` follows, and `i` is the index that the single value `id` was declared with.
    fn sees_own_index(&self, id: VarId) -> bool {
        let var = &self.grammar.vars[id];
        let named = || {
            self.names
                .iter()
                .filter(|name| Some(name.text.as_str()) == self.peek_name())
        };
        let is_index = |name: &Name| match name.meaning {
            Meaning::Var(index) => {
                let index = &self.grammar.vars[index];
                name.block == var.block && index.role == Role::Derived && !index.is_state
            }
            Meaning::Formula(_) => false,
        };
        let is_hidden = named()
            .any(|name| name.block != var.block && self.grammar.is_within(self.block, name.block));
        self.sees_at(1, "]") && !var.is_sequence() && !is_hidden && named().any(is_index)
    }

    fn index(&mut self) -> Result<Expr> {
        let index = self.inner_formula()?;
        if index.expr.constant().is_some_and(|index| index < 1) {
            return Err(self
                .grammar
                .error(index.at, "items count from 1")
                .fix("write the first as `a[1]`, the last as `a[n]`"));
        }
        self.expect("]", "a[1]")?;
        self.integer(index)
    }
}
