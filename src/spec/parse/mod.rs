//! Turns a spec's text into a [`Grammar`], or points at its first mistake.
//!
//! This file has the token cursor, the scopes and the statements. `items` has
//! what a line may hold, `formula` the expressions, `rules` where conditions
//! go, and `survey` what is worked out once the whole spec is known.

mod formula;
mod functions;
mod graphs;
mod items;
mod lex;
mod rules;
mod survey;

use self::formula::Typed;
use self::lex::Token;
use super::Subtask;
use super::expr::{Expr, Int, MAX_MAGNITUDE, Op};
use super::grammar::{
    Block, BlockId, Choice, Count, Domain, Force, Grammar, Node, ROOT, Repeat, Role, Span, Traits, Until,
    Var, VarId,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::text;

pub const MAX_BYTES: usize = 64 << 10;
const MAX_NESTING: usize = 16;
const MAX_PARTS: usize = 1000;
const MAX_SUBTASKS: usize = 64;
const KEYWORDS: [&str; 11] =
    ["repeat", "require", "subtask", "let", "if", "else", "and", "or", "not", "with", "until"];

pub fn parse(source: &str, origin: &str) -> Result<Grammar> {
    if source.len() > MAX_BYTES {
        return Err(Diagnostic::input("the spec is too long")
            .in_file(origin)
            .cause(format!("the limit is {}", text::size(MAX_BYTES as u64)))
            .fix("use `repeat` for lines that are alike"));
    }
    let source = source.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let grammar =
        Grammar { source, origin: origin.into(), blocks: vec![Block::default()], ..Grammar::default() };
    let tokens = lex::tokens(&grammar)?;
    let mut parser = Parser {
        grammar,
        tokens,
        next: 0,
        block: ROOT,
        in_line: false,
        depth: 0,
        rules: 0,
        names: Vec::new(),
    };
    parser.statements()?;
    if *parser.peek() != Token::End {
        return Err(parser.unexpected("a statement").fix("remove it, or add the `{` that it belongs to"));
    }
    survey::finish(parser.grammar)
}

enum Meaning {
    Var(VarId),
    /// A `let`, which stands for its expression wherever it is used.
    Formula(Typed),
}

struct Name {
    text: String,
    block: BlockId,
    meaning: Meaning,
}

struct Parser {
    grammar: Grammar,
    tokens: Vec<(Token, Span)>,
    next: usize,
    block: BlockId,
    /// Whether the current block continues a line, and so ends none.
    in_line: bool,
    /// How deep the current expression is.
    depth: usize,
    rules: usize,
    names: Vec<Name>,
}

impl Parser {
    fn peek(&self) -> &Token {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> &Token {
        &self.tokens[(self.next + distance).min(self.tokens.len() - 1)].0
    }

    fn here(&self) -> Span {
        self.tokens[self.next].1
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next.saturating_sub(1)].1)
    }

    fn advance(&mut self) {
        self.next = (self.next + 1).min(self.tokens.len() - 1);
    }

    fn sees_at(&self, distance: usize, word: &str) -> bool {
        matches!(self.ahead(distance), Token::Word(seen) if seen == word)
    }

    fn sees(&self, word: &str) -> bool {
        self.sees_at(0, word)
    }

    fn eat(&mut self, word: &str) -> bool {
        let seen = self.sees(word);
        if seen {
            self.advance();
        }
        seen
    }

    /// Takes `word`, or fails with `example` as the fix.
    fn expect(&mut self, word: &str, example: &str) -> Result<()> {
        if self.eat(word) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{word}`")).fix(format!("write it as in `{example}`")))
    }

    fn skip_breaks(&mut self) {
        while *self.peek() == Token::Break {
            self.advance();
        }
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = match self.peek() {
            Token::Break => "the end of the line".into(),
            Token::End => "the end of the spec".into(),
            _ => format!("`{}`", text::shorten(self.grammar.text(self.here()), 30)),
        };
        self.grammar.error(self.here(), format!("expected {wanted}, found {found}"))
    }

    fn peek_name(&self) -> Option<&str> {
        let Token::Word(word) = self.peek() else { return None };
        let is_name = word.starts_with(|first: char| first.is_alphabetic() || first == '_');
        (is_name && !KEYWORDS.contains(&word.as_str())).then_some(word)
    }

    fn name(&mut self, example: &str) -> Result<(String, Span)> {
        let Some(name) = self.peek_name().map(str::to_owned) else {
            return Err(self.unexpected("a name").fix(format!("write it as in `{example}`")));
        };
        let at = self.here();
        self.advance();
        Ok((name, at))
    }

    fn quoted(&mut self, example: &str) -> Result<String> {
        let Token::Quoted(text) = self.peek().clone() else {
            return Err(self.unexpected("text in quotes").fix(format!("write it as in `{example}`")));
        };
        self.advance();
        Ok(text)
    }

    fn push(&mut self, node: Node) {
        self.grammar.blocks[self.block].nodes.push(node);
    }

    fn declare(&mut self, text: String, at: Span, meaning: Meaning) -> Result<()> {
        if self.names.iter().any(|name| name.text == text && self.grammar.is_within(self.block, name.block)) {
            return Err(self
                .grammar
                .error(at, format!("`{text}` is already defined"))
                .fix("pick another name"));
        }
        self.names.push(Name { text, block: self.block, meaning });
        Ok(())
    }

    fn too_many(&self, at: Span, what: &str, limit: usize) -> Diagnostic {
        let error = self.grammar.error(at, format!("the spec has too many {what}"));
        error.cause(format!("the limit is {limit}")).fix("simplify the spec, or use a generator program")
    }

    /// Adds a whole-number variable to the current block. The caller adds its node.
    fn new_var(&mut self, name: &str, at: Span, role: Role, (low, high): (Expr, Expr)) -> Result<VarId> {
        if self.grammar.vars.len() == MAX_PARTS {
            return Err(self.too_many(at, "values and blocks", MAX_PARTS));
        }
        let grammar = &mut self.grammar;
        let body = grammar.chain(self.block).find(|&block| grammar.blocks[block].repeat.is_some());
        let hull = (grammar.hull(&low).0.max(-MAX_MAGNITUDE), grammar.hull(&high).1.min(MAX_MAGNITUDE));
        grammar.vars.push(Var {
            name: name.to_owned(),
            at,
            role,
            block: self.block,
            home: body.and_then(|body| grammar.blocks[body].parent),
            domain: Domain::INTEGER,
            low,
            high,
            hull: (hull.0, hull.1.max(hull.0)),
            count: None,
            traits: Traits::default(),
            limits: Vec::new(),
            is_size: false,
            is_structural: false,
            points_into: None,
        });
        Ok(grammar.vars.len() - 1)
    }

    /// Parses `content` into a new block under the current one.
    fn nested(
        &mut self,
        repeat: Option<VarId>,
        in_line: bool,
        content: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<BlockId> {
        if self.grammar.chain(self.block).count() > MAX_NESTING {
            return Err(self.too_many(self.here(), "blocks inside one another", MAX_NESTING));
        }
        if self.grammar.blocks.len() == MAX_PARTS {
            return Err(self.too_many(self.here(), "values and blocks", MAX_PARTS));
        }
        let (outer, was_in_line, block) = (self.block, self.in_line, self.grammar.blocks.len());
        self.grammar.blocks.push(Block { parent: Some(outer), repeat, ..Block::default() });
        (self.block, self.in_line) = (block, in_line);
        content(self)?;
        (self.block, self.in_line) = (outer, was_in_line);
        Ok(block)
    }

    fn sees_end_of_block(&self) -> bool {
        *self.peek() == Token::End || self.sees("}") || self.sees("|")
    }

    fn statements(&mut self) -> Result<()> {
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
            } else {
                self.line()?;
            }
            if *self.peek() != Token::Break && !self.sees_end_of_block() {
                let fix = "put `,` between values on one line, and `;` or a line break between lines";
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
            Token::End => Err(self.grammar.error(opening, "this `{` is never closed").fix("add a `}`")),
            _ => Err(self.unexpected("`}`").fix("`|` parts the branches of `one of { … | … }`")),
        }
    }

    fn braced(&mut self, example: &str) -> Result<()> {
        let opening = self.open_brace(example)?;
        self.statements()?;
        self.close_brace(opening)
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
            || !name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
        {
            let error = self.grammar.error(first, "a subtask needs a name of letters, digits, `-` and `_`");
            return Err(error.fix(format!("write it as in `{EXAMPLE}`")));
        }
        let Token::Number { digits, decimals } = *self.peek() else {
            return Err(self.unexpected("the subtask's points").fix(format!("write it as in `{EXAMPLE}`")));
        };
        self.advance();
        let index = self.grammar.subtasks.len();
        if self.grammar.subtasks.iter().any(|subtask| subtask.name == name) {
            let error = self.grammar.error(first, format!("there is already a subtask `{name}`"));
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
                self.require(condition, Force { subtask, is_hint: false }, at)?;
            }
            if !self.eat(",") {
                return Ok(());
            }
            self.skip_breaks();
        }
    }

    fn repeat(&mut self, start: Span, in_line: bool) -> Result<()> {
        const EXAMPLE: &str = "repeat n { x: 1..100 }";
        let (count, index) = self.extent()?;
        let mut until = match count {
            Count::Exact(_) => Until::Counted,
            Count::Between(..) if in_line => Until::EndOfLine,
            Count::Between(..) => Until::EndOfFile,
        };
        if self.sees("until") && until != Until::EndOfFile {
            let error = self.grammar.error(self.here(), "`until` needs whole lines and a range of turns");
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
        self.push(Node::Repeat(Repeat { var, body, until, graph: None }));
        Ok(())
    }

    /// Makes the counter and the body of a repeat. The caller adds its node.
    fn turns(
        &mut self,
        count: Count,
        index: Option<items::Index>,
        at: Span,
        in_line: bool,
        content: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<(VarId, BlockId)> {
        let var = self.new_var("repeat", at, Role::Turns, (count.least().clone(), count.most().clone()))?;
        self.grammar.vars[var].count = Some(count);
        let body = self.nested(Some(var), in_line, |parser| {
            if let Some(index) = index {
                let value = Expr::Turn(var).with(Op::Add, index.first);
                let id =
                    parser.new_var(&index.name, index.at, Role::Derived, (value.clone(), value.clone()))?;
                parser.push(Node::Let(id, value));
                parser.declare(index.name, index.at, Meaning::Var(id))?;
            }
            content(parser)
        })?;
        Ok((var, body))
    }

    fn one_of(&mut self, start: Span, in_line: bool) -> Result<()> {
        let at = self.since(start);
        let opening = self.open_brace("one of { 1, x: 1..n | 2 }")?;
        self.skip_breaks();
        self.eat("|");
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat("|") {
            let branch = self.nested(None, in_line, Self::statements)?;
            if self.grammar.blocks[branch].nodes.is_empty() {
                return Err(self.unexpected("a branch").fix("write it as in `one of { 1, x: 1..n | 2 }`"));
            }
            branches.push(branch);
        }
        self.close_brace(opening)?;
        self.choice(at, branches, None)
    }

    fn conditional(&mut self, start: Span, in_line: bool) -> Result<()> {
        const EXAMPLE: &str = "if k == 1 { x: 1..n } else { y: 0..1 }";
        let condition = self.formula()?;
        let at = self.since(start);
        let condition = self.truth(condition)?;
        let condition = self.in_scope(condition, at)?;
        let then = self.nested(None, in_line, |parser| parser.braced(EXAMPLE))?;
        let breaks = (0..).take_while(|&distance| *self.ahead(distance) == Token::Break).count();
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
        let var = self.new_var("branch", at, Role::Branch, (0.into(), (branches.len() as Int - 1).into()))?;
        self.push(Node::Choice(Choice { var, branches, condition, is_slot: false }));
        Ok(())
    }
}
