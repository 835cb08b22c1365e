//! Statements and their blocks: subtasks, requirements, repeats and choices.

use super::items::Index;
use super::lex::Token;
use super::{Meaning, Parser};
use crate::base::diagnostic::Result;
use crate::spec::expr::{Expr, Int, Op};
use crate::spec::grammar::Subtask;
use crate::spec::grammar::{
    BlockId, Choice, Count, Node, ROOT, Repeat, Role, Scope, Span, Until, VarId,
};

const MAX_SUBTASKS: usize = 64;

impl Parser {
    pub(super) fn sees_end_of_block(&self) -> bool {
        *self.peek() == Token::End || self.sees("}") || self.sees("|")
    }

    pub(super) fn statements(&mut self) -> Result<()> {
        self.skip_breaks();
        while !self.sees_end_of_block() {
            let start = self.here();
            if self.eat("require") {
                self.requirement(None)?;
            } else if self.eat("subtask") {
                self.subtask(start)?;
            } else if self.eat("let") {
                let (name, at) = self.name("let MAX = 1e9")?;
                self.expect("=", "let MAX = 1e9")?;
                let formula = self.formula()?;
                self.declare(name, at, Meaning::Formula(formula))?;
            } else if self.sees("reference") && self.sees_at(1, "refuses") {
                self.refusal_code(start)?;
            } else if self.sees_variable() {
                self.state_variable()?;
            } else if self.sees_assignment() {
                self.assignment()?;
            } else {
                self.line()?;
            }
            self.indexed = None;
            if *self.peek() != Token::Break && !self.sees_end_of_block() {
                let fix =
                    "put `,` between values on one line, and `;` or a line break between lines";
                return Err(self.unexpected("the end of the statement").fix(fix));
            }
            self.skip_breaks();
        }
        Ok(())
    }

    fn open_brace(&mut self, example: &str) -> Result<Span> {
        self.skip_breaks();
        let at = self.here();
        self.expect("{", example).map(|()| at)
    }

    fn close_brace(&mut self, opening: Span) -> Result<()> {
        match self.peek() {
            _ if self.sees("}") => {
                self.advance();
                Ok(())
            }
            Token::End => Err(self
                .grammar
                .error(opening, "this `{` is never closed")
                .fix("add a `}`")),
            _ => Err(self
                .unexpected("`}`")
                .fix("`|` parts the branches of `one of { … | … }`")),
        }
    }

    fn braced(&mut self, example: &str) -> Result<()> {
        let opening = self.open_brace(example)?;
        self.statements()?;
        self.close_brace(opening)
    }

    fn refusal_code(&mut self, start: Span) -> Result<()> {
        const EXAMPLE: &str = "reference refuses with 3";
        if self.block != ROOT || self.grammar.refusal_code.is_some() {
            let error = self
                .grammar
                .error(start, "a spec says this once, outside every block");
            return Err(error.fix("keep one such line, at the end"));
        }
        self.next += 2;
        self.expect("with", EXAMPLE)?;
        let Token::Number {
            digits: code @ 1..=255,
            decimals: 0,
        } = *self.peek()
        else {
            return Err(self
                .unexpected("an exit code from 1 to 255")
                .fix(format!("write it as in `{EXAMPLE}`")));
        };
        self.advance();
        self.grammar.refusal_code = Some(code as u8);
        Ok(())
    }

    fn subtask(&mut self, start: Span) -> Result<()> {
        const EXAMPLE: &str = "subtask small 30: n <= 100";
        if self.block != ROOT {
            return Err(self
                .grammar
                .error(start, "a subtask can't be inside a block")
                .fix("move it to the end"));
        }
        // A name is what stands before the next space, so that `1` and `no-cycles` are names.
        let first = self.here();
        while matches!(self.peek(), Token::Word(_) | Token::Number { .. })
            && !self.sees(":")
            && (self.here() == first || self.here().start == self.since(first).end)
        {
            self.advance();
        }
        let name = self.grammar.text(self.since(first)).to_owned();
        if !name.starts_with(char::is_alphanumeric)
            || !name
                .chars()
                .all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
        {
            let error = self.grammar.error(
                first,
                "a subtask needs a name of letters, digits, `-` and `_`",
            );
            return Err(error.fix(format!("write it as in `{EXAMPLE}`")));
        }
        let Token::Number { digits, decimals } = *self.peek() else {
            return Err(self
                .unexpected("the subtask's points")
                .fix(format!("write it as in `{EXAMPLE}`")));
        };
        self.advance();
        let index = self.grammar.subtasks.len();
        if self
            .grammar
            .subtasks
            .iter()
            .any(|subtask| subtask.name == name)
        {
            let error = self
                .grammar
                .error(first, format!("there is already a subtask `{name}`"));
            return Err(error.fix("pick another name"));
        }
        if index == MAX_SUBTASKS {
            return Err(self.too_many(start, "subtasks", MAX_SUBTASKS));
        }
        let mut condition = String::new();
        if self.eat(":") {
            let start = self.here();
            self.requirement(Some(index))?;
            condition = self.grammar.text(self.since(start)).to_owned();
        }
        self.grammar.subtasks.push(Subtask {
            name,
            points: digits as f64 / Int::pow(10, decimals) as f64,
            condition,
        });
        Ok(())
    }

    /// Takes the parts of an `and` one by one, so that an error can quote the part that failed.
    fn requirement(&mut self, subtask: Option<usize>) -> Result<()> {
        loop {
            for (condition, at) in self.conjuncts()? {
                self.require(
                    condition,
                    Scope {
                        subtask,
                        is_hint: false,
                    },
                    at,
                )?;
            }
            if !self.eat(",") {
                return Ok(());
            }
            self.skip_breaks();
        }
    }

    pub(super) fn repeat(&mut self, start: Span, in_line: bool) -> Result<()> {
        const EXAMPLE: &str = "repeat n { x: 1..100 }";
        let (count, index) = self.extent()?;
        let mut until = match count {
            Count::Exact(_) => Until::Counted,
            Count::Between(..) if in_line => Until::EndOfLine,
            Count::Between(..) => Until::EndOfFile,
        };
        if self.sees("until") && until != Until::EndOfFile {
            let error = self.grammar.error(
                self.here(),
                "`until` needs whole lines and a range of turns",
            );
            return Err(error.fix("write it as in `repeat 1..100 until \"0 0\" { … }`"));
        }
        if self.eat("until") && !self.eat("eof") {
            until = Until::Line(self.quoted("repeat 1..100 until \"0 0\" { … }")?);
        }
        let at = self.since(start);
        let (var, body) = self.turns(count, index, at, in_line, |parser| parser.braced(EXAMPLE))?;
        if let Until::Line(line) = &until {
            self.avoid_terminator(body, line, at);
        }
        self.push(Node::Repeat(Repeat {
            var,
            body,
            until,
            graph: None,
        }));
        Ok(())
    }

    /// Makes the counter and the body of a repeat. The caller adds its node.
    pub(super) fn turns(
        &mut self,
        count: Count,
        index: Option<Index>,
        at: Span,
        in_line: bool,
        content: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<(VarId, BlockId)> {
        let var = self.new_var(
            "repeat",
            at,
            Role::Turns,
            (count.least().clone(), count.most().clone()),
        )?;
        self.grammar.vars[var].count = Some(count);
        let body = self.nested(Some(var), in_line, |parser| {
            if let Some(index) = index {
                let value = Expr::Turn(var).with(Op::Add, index.first);
                let id = parser.new_var(
                    &index.name,
                    index.at,
                    Role::Derived,
                    (value.clone(), value.clone()),
                )?;
                parser.push(Node::Let(id, value));
                parser.declare(index.name, index.at, Meaning::Var(id))?;
            }
            content(parser)
        })?;
        Ok((var, body))
    }

    pub(super) fn one_of(&mut self, start: Span, in_line: bool) -> Result<()> {
        let at = self.since(start);
        let opening = self.open_brace("one of { 1, x: 1..n | 2 }")?;
        self.skip_breaks();
        self.eat("|");
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat("|") {
            let branch = self.nested(None, in_line, Self::statements)?;
            if self.grammar.blocks[branch].nodes.is_empty() {
                return Err(self
                    .unexpected("a branch")
                    .fix("write it as in `one of { 1, x: 1..n | 2 }`"));
            }
            branches.push(branch);
        }
        self.close_brace(opening)?;
        self.choice(at, branches, None)
    }

    pub(super) fn conditional(&mut self, start: Span, in_line: bool) -> Result<()> {
        const EXAMPLE: &str = "if k == 1 { x: 1..n } else { y: 0..1 }";
        let condition = self.formula()?;
        let at = self.since(start);
        let condition = self.truth(condition)?;
        let condition = self.in_scope(condition, at)?;
        let then = self.nested(None, in_line, |parser| parser.braced(EXAMPLE))?;
        let breaks = (0..)
            .take_while(|&distance| *self.ahead(distance) == Token::Break)
            .count();
        if self.sees_at(breaks, "else") {
            self.skip_breaks();
        }
        let otherwise = self.nested(None, in_line, |parser| {
            let start = parser.here();
            match parser.eat("else") {
                true if parser.eat("if") => parser.conditional(start, in_line),
                true => parser.braced(EXAMPLE),
                false => Ok(()),
            }
        })?;
        self.choice(at, vec![then, otherwise], Some(condition))
    }

    fn choice(&mut self, at: Span, branches: Vec<BlockId>, condition: Option<Expr>) -> Result<()> {
        let var = self.new_var(
            "branch",
            at,
            Role::Branch,
            (0.into(), (branches.len() as Int - 1).into()),
        )?;
        self.push(Node::Choice(Choice {
            var,
            branches,
            condition,
            is_slot: false,
        }));
        Ok(())
    }
}
