//! Lists the functions and methods that a source declares, with their types as they are written.
//!
//! It reads tokens, not a grammar, so it also serves a source that does not compile.

use std::ops::Range;

use crate::language::lexer::{Kind, Token};
use crate::language::syntax::Syntax;
use crate::language::token_cursor::TokenCursor;

pub(super) struct Declaration<'a> {
    pub name: &'a str,
    /// Its class.
    pub owner: Option<&'a str>,
    pub is_public: bool,
    pub parameters: Vec<Declared<'a>>,
    /// Empty if it is not stated.
    pub result: &'a str,
    /// Indices of tokens.
    pub body: Range<usize>,
}

pub(super) struct Declared<'a> {
    pub name: &'a str,
    /// Empty if it is not stated.
    pub of: &'a str,
    pub has_default: bool,
}

impl Declaration<'_> {
    pub fn takes(&self, arguments: usize) -> bool {
        let required = self.parameters.iter().filter(|each| !each.has_default);
        (required.count()..=self.parameters.len()).contains(&arguments)
    }
}

/// A source, the same with comments and strings blanked, and the tokens of that.
pub(super) struct Code<'a> {
    pub text: &'a str,
    pub masked: &'a str,
    pub tokens: &'a [Token<'a>],
    pub syntax: Syntax,
}

impl<'a> TokenCursor<'a> for Code<'a> {
    fn lexed_text(&self) -> &'a str {
        self.masked
    }

    fn tokens(&self) -> &[Token<'a>] {
        self.tokens
    }
}

impl<'a> Code<'a> {
    pub fn declarations(&self) -> Vec<Declaration<'a>> {
        match self.syntax {
            Syntax::Cpp | Syntax::Java => self.in_classes(),
            Syntax::JavaScript => self.in_javascript(),
            Syntax::Python => self.in_python(),
            Syntax::Rust => self.in_rust(),
            Syntax::C | Syntax::Other => Vec::new(),
        }
    }

    fn text_of(&self, range: Range<usize>) -> &'a str {
        // Python's types may stand in quotes.
        let text = match self.syntax {
            Syntax::Python => self.text,
            _ => self.masked,
        };
        let tokens = self.tokens.get(range).unwrap_or_default();
        let ends = tokens.first().zip(tokens.last());
        ends.and_then(|(first, last)| text.get(first.span.start..last.span.end))
            .unwrap_or_default()
    }

    /// The tokens of each parameter in the brackets that open at an index, and where they close.
    fn parameter_list(&self, open: usize) -> (Vec<Range<usize>>, usize) {
        let (mut ranges, mut start) = (Vec::new(), open + 1);
        let (mut brackets, mut angles) = (0, 0);
        for at in open + 1..self.tokens.len() {
            match self.word(at) {
                ")" if brackets == 0 => {
                    ranges.extend((start < at).then_some(start..at));
                    return (ranges, at);
                }
                "," if brackets == 0 && angles <= 0 => {
                    ranges.push(start..at);
                    start = at + 1;
                }
                "(" | "[" | "{" => brackets += 1,
                ")" | "]" | "}" => brackets -= 1,
                "<" => angles += 1,
                ">" => angles -= 1,
                _ => {}
            }
        }
        (Vec::new(), self.tokens.len())
    }

    /// `None` for a receiver, and for what takes any number of arguments.
    fn parameter(&self, range: Range<usize>) -> Option<Declared<'a>> {
        let find = |word| range.clone().find(|&at| self.word(at) == word);
        let end = find("=").unwrap_or(range.end);
        let (name, of) = match (self.syntax, find(":")) {
            (Syntax::Cpp | Syntax::Java, _) => (
                self.word_before(end, 1),
                self.text_of(range.start..end.saturating_sub(1)),
            ),
            (_, Some(colon)) => (self.word_before(colon, 1), self.text_of(colon + 1..end)),
            (_, None) => (self.word_before(end, 1), ""),
        };
        let is_special = ["self", "cls", "void"].contains(&name)
            || ["*", "/", "."].contains(&self.word(range.start));
        (!is_special).then_some(Declared {
            name,
            of,
            has_default: end < range.end,
        })
    }

    /// A public function with no result, whose parameters open at an index; and where they close.
    fn function(
        &self,
        name: &'a str,
        owner: Option<&'a str>,
        open: usize,
    ) -> (Declaration<'a>, usize) {
        let (ranges, close) = self.parameter_list(open);
        let parameters = ranges.into_iter().filter_map(|range| self.parameter(range));
        let declaration = Declaration {
            name,
            owner,
            is_public: !name.starts_with('_'),
            parameters: parameters.collect(),
            result: "",
            body: close..close,
        };
        (declaration, close)
    }

    /// The braces that follow an index, unless the statement ends first.
    fn block_after(&self, from: usize) -> Range<usize> {
        let open = self.next_of(from..self.tokens.len(), &["{", ";"]);
        if self.word(open) != "{" {
            return open..open;
        }
        let is_inside = |token: &&Token| token.depth > self.tokens[open].depth;
        open..open + 1 + self.tokens[open + 1..].iter().take_while(is_inside).count()
    }

    /// C++ and Java.
    fn in_classes(&self) -> Vec<Declaration<'a>> {
        let (mut found, mut at) = (Vec::new(), 0);
        let (mut owner, mut is_public, mut start) = (None, true, 0);
        while let Some(token) = self.tokens.get(at) {
            match (token.depth, token.text) {
                (0, "class" | "struct") => {
                    owner = Some(self.word(at + 1));
                    is_public = token.text == "struct";
                }
                (0, "}") => owner = None,
                (0, "{") | (1, ";" | "}") => start = at + 1,
                (1, "public" | "private" | "protected") if self.word(at + 1) == ":" => {
                    is_public = token.text == "public";
                    start = at + 2;
                }
                (1, "#") => {
                    start = self.line_end(at);
                    at = start - 1;
                }
                (1, "@" | "__attribute__") => {
                    at += usize::from(token.text == "@");
                    if self.word(at + 1) == "(" {
                        at = self.parameter_list(at + 1).1;
                    }
                    start = at + 1;
                }
                (1, name)
                    if owner.is_some() && token.kind == Kind::Name && self.word(at + 1) == "(" =>
                {
                    let (mut method, close) = self.function(name, owner, at + 1);
                    method.result = self.text_of(start..at);
                    method.body = self.block_after(close);
                    method.is_public = match self.syntax {
                        Syntax::Java => !method.result.contains("private"),
                        _ => is_public,
                    };
                    if self.follows(close + 1, &["-", ">"]) {
                        method.result = self.text_of(close + 3..method.body.start);
                    }
                    at = method.body.end;
                    start = at + 1;
                    let is_defined = !method.body.is_empty() && !method.result.contains(['=', '~']);
                    found.extend(is_defined.then_some(method));
                }
                _ => {}
            }
            at += 1;
        }
        found
    }

    fn in_rust(&self) -> Vec<Declaration<'a>> {
        let (mut found, mut owner, mut at) = (Vec::new(), None, 0);
        while let Some(token) = self.tokens.get(at) {
            match (token.depth, token.text) {
                (0, "impl") => owner = (self.word(at + 2) == "{").then(|| self.word(at + 1)),
                (0, "}") => owner = None,
                (1, "fn") if owner.is_some() => {
                    let open = self.next_of(at..self.tokens.len(), &["("]);
                    let (mut method, close) = self.function(self.word(at + 1), owner, open);
                    method.is_public = self.word_before(at, 1) == "pub";
                    method.body = self.block_after(close);
                    method.result = match self.word(close + 1) {
                        "-" => self.text_of(close + 3..method.body.start),
                        _ => "void",
                    };
                    at = method.body.end;
                    found.push(method);
                }
                _ => {}
            }
            at += 1;
        }
        found
    }

    fn in_javascript(&self) -> Vec<Declaration<'a>> {
        let (mut found, mut class, mut at) = (Vec::new(), None, 0);
        let mut comments_start = 0;
        while let Some(token) = self.tokens.get(at) {
            let before = |distance| self.word_before(at, distance);
            let assigned = |distance: usize| {
                let is_member = before(distance + 2) == "prototype";
                (before(distance), is_member.then(|| before(distance + 4)))
            };
            let named = match (token.depth, token.text) {
                (0, "class") => {
                    class = Some(self.word(at + 1));
                    None
                }
                (0, "}") => {
                    class = None;
                    None
                }
                (0, "(") if before(2) == "function" && before(3) != "=" => Some((before(1), None)),
                (0, "(") if before(2) == "function" => Some(assigned(4)),
                (0, "(") if before(1) == "function" && before(2) == "=" => Some(assigned(3)),
                (0, "(") if before(1) == "=" => Some(assigned(2)),
                (1, "(") if class.is_some() => Some((before(1), class)),
                _ => None,
            };
            if let Some((name, owner)) = named {
                let (mut function, close) = self.function(name, owner, at);
                at = close;
                if ["{", "="].contains(&self.word(close + 1)) {
                    function.body = self.block_after(close);
                    let above = self.text.get(comments_start..token.span.start);
                    read_jsdoc(above.unwrap_or_default(), &mut function);
                    comments_start = token.span.start;
                    at = function.body.end;
                    found.push(function);
                }
            }
            at += 1;
        }
        found
    }

    fn in_python(&self) -> Vec<Declaration<'a>> {
        let (mut found, mut owner, mut at) = (Vec::new(), None, 0);
        while at < self.tokens.len() {
            let indent = self.indent(at);
            if indent == Some(0) {
                owner = (self.word(at) == "class").then(|| self.word(at + 1));
            }
            let Some(indent) = indent.filter(|_| self.word(at) == "def") else {
                at += 1;
                continue;
            };
            let (mut function, close) = self.function(self.word(at + 1), owner, at + 2);
            let colon = self.next_of(close..self.tokens.len(), &[":"]);
            let is_inside = |&at: &usize| self.indent(at).is_none_or(|own| own > indent);
            let length = (colon..self.tokens.len()).take_while(is_inside).count();
            function.body = colon..colon + length;
            function.result = self.text_of(close + 3..colon);
            read_docstring(self.text_of(function.body.clone()), &mut function);
            at = function.body.end.max(at + 1);
            found.push(function);
        }
        found
    }
}

/// Takes types from `@param {TreeNode} root` and `@return {void}` in the last comment of `above`.
fn read_jsdoc<'a>(above: &'a str, function: &mut Declaration<'a>) {
    let comment = above.rsplit_once("/**").map_or("", |(_, last)| last);
    for tag in comment.split('@') {
        let Some((kind, rest)) = tag.split_once('{') else {
            continue;
        };
        let (of, rest) = rest.split_once('}').unwrap_or_default();
        let name = rest.split_whitespace().next().unwrap_or_default();
        if kind.starts_with("return") {
            function.result = of;
        } else if let Some(parameter) = function.parameters.iter_mut().find(|it| it.name == name) {
            parameter.of = of;
        }
    }
}

/// Takes types from `:type root: TreeNode` and `:rtype: None`.
fn read_docstring<'a>(body: &'a str, function: &mut Declaration<'a>) {
    let after = |mark: &str| body.split_once(mark)?.1.split_whitespace().next();
    if function.result.is_empty() {
        function.result = after(":rtype:").unwrap_or_default();
    }
    for parameter in function.parameters.iter_mut().filter(|it| it.of.is_empty()) {
        parameter.of = after(&format!(":type {}:", parameter.name)).unwrap_or_default();
    }
}
