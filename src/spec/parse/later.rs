//! Bounds that name a later value, as in `k: 1..n, n: 1..100`.
//!
//! The value gets the widest range that the later one allows, and the bound
//! itself is parsed again as a rule once all that it names is declared.

use super::lex::Token;
use super::typed::{Typed, ValueType};
use super::{LaterBound, Meaning, Parser};
use crate::base::diagnostic::Result;
use crate::spec::expr::{Expr, Int, MAX_MAGNITUDE, Op};
use crate::spec::grammar::{Role, Scope, VarId};

/// How many later values one bound may lead to.
const MAX_LATER: usize = 16;

impl Parser {
    fn is_mark(&self, index: usize, mark: &str) -> bool {
        matches!(self.tokens.get(index), Some((Token::Word(word), _)) if word == mark)
    }

    /// The index of the colon, if `n:` or `n, m:` starts at `index`.
    pub(super) fn shared_colon(&self, mut index: usize) -> Option<usize> {
        while self.name_at(index).is_some() && self.is_mark(index + 1, ",") {
            index += 2;
        }
        (self.name_at(index).is_some() && self.is_mark(index + 1, ":")).then_some(index + 1)
    }

    fn is_declared(&self, name: &str) -> bool {
        self.names.iter().any(|known| known.text == name)
    }

    /// The undeclared names in the bound that starts here.
    fn unknown_names(&self) -> Vec<String> {
        let (mut names, mut depth) = (Vec::new(), 0);
        for index in self.next..self.tokens.len() {
            match &self.tokens[index].0 {
                Token::Break | Token::End => break,
                Token::Word(word) => match word.as_str() {
                    "(" | "[" => depth += 1,
                    ")" | "]" => depth -= 1,
                    "," if depth > 0 => {}
                    "," | ".." | "}" | "|" => break,
                    _ => {}
                },
                _ => {}
            }
            // A name right after an operand is a trait, such as `sorted`.
            let marks = ["+", "-", "*", "/", "%", "^", "(", "[", ","];
            let is_operand =
                index == self.next || marks.iter().any(|mark| self.is_mark(index - 1, mark));
            let name = self
                .name_at(index)
                .filter(|_| is_operand && !self.is_mark(index + 1, "("));
            names.extend(
                name.filter(|name| !self.is_declared(name))
                    .map(str::to_owned),
            );
        }
        names
    }

    /// Where the range of the next declaration of `name` starts.
    fn later_range(&self, name: &str) -> Option<usize> {
        let named =
            (self.next..self.tokens.len()).filter(|&index| self.name_at(index) == Some(name));
        // The `n` of `1..n, m: 1..9` is a bound, and that of `subtask n 5:` no value.
        let starts_item = |&index: &usize| {
            self.tokens[index - 1].0 == Token::Break
                || [",", "{", "|", "with"]
                    .iter()
                    .any(|mark| self.is_mark(index - 1, mark))
        };
        let colon = named
            .filter(starts_item)
            .find_map(|index| self.shared_colon(index));
        colon.map(|colon| colon + 1)
    }

    /// One end of a range. If it names later values, it is the furthest that they let it be.
    pub(super) fn bound(&mut self, is_upper: bool) -> Result<Typed> {
        let names = self.unknown_names();
        if names.is_empty() || names.iter().any(|name| self.later_range(name).is_none()) {
            return self.formula();
        }
        let (start, vars, known) = (self.next, self.grammar.vars.len(), self.names.len());
        self.declare_stand_ins(vars)?;
        let typed = self.formula()?;
        if self.grammar.vars.len() - vars != self.names.len() - known {
            let error = self.grammar.error(
                typed.at,
                "a bound can't name both a total and a later value",
            );
            return Err(error.fix("give it a wider range, and `require` the rest"));
        }
        let (low, high) = self.grammar.hull(&self.number(typed.clone())?.0);
        self.grammar.vars.truncate(vars);
        self.names.truncate(known);
        self.later.push(LaterBound {
            start,
            is_upper,
            names,
            var: None,
        });
        if !is_upper && !self.sees("..") {
            let error = self
                .grammar
                .error(typed.at, "a later value can only be an end of a range");
            return Err(error.fix("give this value a range, and `require` that the two are equal"));
        }
        let furthest: Int = if is_upper { high } else { low };
        Ok(Typed {
            expr: furthest.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE).into(),
            ..typed
        })
    }

    /// Declares, for now, each later value that the bound here names. They start at the variable `first`.
    fn declare_stand_ins(&mut self, first: VarId) -> Result<()> {
        let (start, at) = (self.next, self.here());
        for name in self.unknown_names() {
            if self.is_declared(&name) {
                continue;
            }
            if self.grammar.vars.len() - first >= MAX_LATER {
                return Err(self.too_many(at, "later values in one bound", MAX_LATER));
            }
            let range = self.later_range(&name);
            let widest = ((-MAX_MAGNITUDE).into(), MAX_MAGNITUDE.into());
            let id = self.new_var(&name, at, Role::Value, widest)?;
            // It has no list, since it is not read yet.
            self.grammar.vars[id].home = None;
            self.declare(name.clone(), at, Meaning::Var(id))?;
            if let Some(range) = range {
                self.next = range;
                self.grammar.vars[id].hull = self.hull_of_range(first).map_err(|_| {
                    let error = self.grammar.error(
                        at,
                        format!("`{name}` comes later, and is no range of whole numbers"),
                    );
                    error.fix("give this value a wider range, and `require` the rest")
                })?;
                self.next = start;
            }
        }
        Ok(())
    }

    fn hull_of_range(&mut self, first: VarId) -> Result<(Int, Int)> {
        let end = |parser: &mut Self| -> Result<(Int, Int)> {
            parser.declare_stand_ins(first)?;
            let typed = parser.formula()?;
            Ok(parser.grammar.hull(&parser.integer(typed)?))
        };
        let low = end(self)?;
        let high = if self.eat("..") { end(self)? } else { low };
        if self.sees("decimals") {
            return Err(self.unexpected("a whole number"));
        }
        Ok((low.0, high.1.max(low.0)))
    }

    /// Makes rules of the bounds in this block whose names are all declared by now.
    pub(super) fn require_later_bounds(&mut self) -> Result<()> {
        let resume = self.next;
        for bound in std::mem::take(&mut self.later) {
            let is_due = |&id: &VarId| {
                self.grammar
                    .is_within(self.grammar.vars[id].block, self.block)
                    && (bound.names.iter().all(|name| self.is_declared(name))
                        || *self.peek() == Token::End)
            };
            let Some(id) = bound.var.filter(is_due) else {
                self.later.push(bound);
                continue;
            };
            self.next = bound.start;
            let limit = self.formula()?;
            self.next = resume;
            let var = &mut self.grammar.vars[id];
            var.bounded_by.extend(
                limit
                    .expr
                    .uses()
                    .iter()
                    .map(|used| used.var)
                    .filter(|&other| other > id),
            );
            let at = var.at;
            let kind = if var.is_sequence() {
                ValueType::Sequence(id)
            } else {
                self.kind_of(id)
            };
            let value = Typed {
                expr: Expr::Value(id),
                kind,
                at,
            };
            let (less, more) = if bound.is_upper {
                (value, limit)
            } else {
                (limit, value)
            };
            let condition = self.compare(Op::AtMost, less, more)?;
            self.require(condition, Scope::default(), at)?;
        }
        Ok(())
    }
}
