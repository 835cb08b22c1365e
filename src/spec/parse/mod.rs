//! Turns a spec's text into a [`Grammar`], or points at its first mistake.
//!
//! This file has the token cursor and the scopes.

mod analysis;
mod formula;
mod functions;
mod graphs;
mod items;
mod later;
mod lex;
mod pacing;
mod properties;
mod rules;
mod statements;
mod typed;
mod values;
mod variables;

use self::lex::Token;
use self::typed::Typed;
use super::expr::{Expr, MAX_MAGNITUDE};
use super::grammar::{Block, BlockId, Domain, Grammar, Node, ROOT, Role, Span, Traits, Var, VarId};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

pub const MAX_BYTES: usize = 64 << 10;
const MAX_NESTING: usize = 16;
const MAX_PARTS: usize = 1000;
const KEYWORDS: [&str; 11] = [
    "repeat", "require", "subtask", "let", "if", "else", "and", "or", "not", "with", "until",
];

/// Whether a value can't have this name, or had better not.
pub fn is_reserved(name: &str) -> bool {
    KEYWORDS.contains(&name) || ["one", "in", "decimals", "tree", "graph"].contains(&name)
}

pub fn parse(source: &str, origin: &str) -> Result<Grammar> {
    if source.len() > MAX_BYTES {
        return Err(Diagnostic::input("the spec is too long")
            .in_file(origin)
            .cause(format!("the limit is {}", text::size(MAX_BYTES as u64)))
            .fix("use `repeat` for lines that are alike"));
    }
    let source = source
        .trim_start_matches('\u{FEFF}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let grammar = Grammar {
        source,
        origin: origin.into(),
        blocks: vec![Block::default()],
        ..Grammar::default()
    };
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
        later: Vec::new(),
        indexed: None,
    };
    parser.statements()?;
    if *parser.peek() != Token::End {
        return Err(parser
            .unexpected("a statement")
            .fix("remove it, or add the `{` that it belongs to"));
    }
    parser.require_later_bounds()?;
    pacing::mark(&mut parser.grammar);
    analysis::finish(parser.grammar)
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

/// An end of a range that waits for the later values that it names.
struct LaterBound {
    /// The index of its first token.
    start: usize,
    is_upper: bool,
    names: Vec<String>,
    /// `None` until the declaration has ended.
    var: Option<VarId>,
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
    later: Vec<LaterBound>,
    /// The block of the `p[i]` in this statement, whose `i` a bare `i` then means.
    indexed: Option<BlockId>,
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
        Err(self
            .unexpected(&format!("`{word}`"))
            .fix(format!("write it as in `{example}`")))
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
        self.grammar
            .error(self.here(), format!("expected {wanted}, found {found}"))
    }

    fn peek_name(&self) -> Option<&str> {
        self.name_at(self.next)
    }

    fn name_at(&self, index: usize) -> Option<&str> {
        let (Token::Word(word), _) = self.tokens.get(index)? else {
            return None;
        };
        let is_name = word.starts_with(|first: char| first.is_alphabetic() || first == '_');
        (is_name && !KEYWORDS.contains(&word.as_str())).then_some(word)
    }

    fn name(&mut self, example: &str) -> Result<(String, Span)> {
        let Some(name) = self.peek_name().map(str::to_owned) else {
            return Err(self
                .unexpected("a name")
                .fix(format!("write it as in `{example}`")));
        };
        let at = self.here();
        self.advance();
        Ok((name, at))
    }

    fn quoted(&mut self, example: &str) -> Result<String> {
        let Token::Quoted(text) = self.peek().clone() else {
            return Err(self
                .unexpected("text in quotes")
                .fix(format!("write it as in `{example}`")));
        };
        self.advance();
        Ok(text)
    }

    fn push(&mut self, node: Node) {
        self.grammar.blocks[self.block].nodes.push(node);
    }

    fn declare(&mut self, text: String, at: Span, meaning: Meaning) -> Result<()> {
        if self
            .names
            .iter()
            .any(|name| name.text == text && self.grammar.is_within(self.block, name.block))
        {
            return Err(self
                .grammar
                .error(at, format!("`{text}` is already defined"))
                .fix("pick another name"));
        }
        self.names.push(Name {
            text,
            block: self.block,
            meaning,
        });
        Ok(())
    }

    fn too_many(&self, at: Span, what: &str, limit: usize) -> Diagnostic {
        let error = self
            .grammar
            .error(at, format!("the spec has too many {what}"));
        error
            .cause(format!("the limit is {limit}"))
            .fix("simplify the spec, or use a generator program")
    }

    /// Adds a whole-number variable to the current block. The caller adds its node.
    fn new_var(
        &mut self,
        name: &str,
        at: Span,
        role: Role,
        (low, high): (Expr, Expr),
    ) -> Result<VarId> {
        if self.grammar.vars.len() == MAX_PARTS {
            return Err(self.too_many(at, "values and blocks", MAX_PARTS));
        }
        let grammar = &mut self.grammar;
        let body = grammar
            .chain(self.block)
            .find(|&block| grammar.blocks[block].repeat.is_some());
        let hull = (
            grammar.hull(&low).0.max(-MAX_MAGNITUDE),
            grammar.hull(&high).1.min(MAX_MAGNITUDE),
        );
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
            is_state: false,
            paced_from: None,
            bounded_by: Vec::new(),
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
        self.grammar.blocks.push(Block {
            parent: Some(outer),
            repeat,
            ..Block::default()
        });
        (self.block, self.in_line) = (block, in_line);
        content(self)?;
        self.require_later_bounds()?;
        (self.block, self.in_line) = (outer, was_in_line);
        Ok(block)
    }
}
