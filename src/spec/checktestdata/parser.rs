//! Parses a script's tokens.
//!
//! Where the language's grammar leaves precedence open, DOMjudge's interpreter decides, since real
//! scripts were written against it: `&&` and `||` bind alike, `!` takes all that follows it, and `^`
//! is taken from the left.

use std::cmp::Ordering;

use super::lexer::Token;
use super::syntax::{Action, Bound, Command, Expr, Loop, Place, Program, Range, SyntaxError, Test};
use super::value::Value;

const MAX_NESTING: usize = 64;
type Holds = fn(Ordering) -> bool;
const COMPARISONS: [(&str, Holds); 6] = [
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
];
/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 3] = [&["+", "-"], &["*", "/", "%"], &["^"]];

type Parsed<T> = Result<T, SyntaxError>;

pub fn parse(tokens: Vec<(usize, Token)>) -> Parsed<Program> {
    let mut parser = Parser {
        tokens,
        at: 0,
        depth: 0,
        names: Vec::new(),
    };
    let commands = parser.block()?;
    if parser.at < parser.tokens.len() {
        return Err(parser.expected("a command"));
    }
    Ok(Program {
        commands,
        names: parser.names,
    })
}

struct Parser<'a> {
    tokens: Vec<(usize, Token<'a>)>,
    at: usize,
    depth: usize,
    names: Vec<String>,
}

impl<'a> Parser<'a> {
    fn line(&self) -> usize {
        let token = self.tokens.get(self.at).or(self.tokens.last());
        token.map_or(1, |(line, _)| *line)
    }

    fn keyword_at(&self, at: usize) -> &'a str {
        match self.tokens.get(at) {
            Some((_, Token::Keyword(word))) => word,
            _ => "",
        }
    }

    fn eat(&mut self, keyword: &str) -> bool {
        let is_next = self.keyword_at(self.at) == keyword;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, keyword: &str) -> Parsed<()> {
        let found = self.eat(keyword).then_some(());
        found.ok_or_else(|| self.expected(&format!("`{keyword}`")))
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let found = match self.tokens.get(self.at) {
            None => "the end".into(),
            Some((_, Token::Keyword(word) | Token::Name(word))) => format!("`{word}`"),
            Some((_, Token::Literal(value))) => value.to_string(),
        };
        (self.line(), format!("expected {what}, found {found}"))
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return Err((
                self.line(),
                format!("it nests more than {MAX_NESTING} deep"),
            ));
        }
        self.depth += 1;
        let parsed = parse(self)?;
        self.depth -= 1;
        Ok(parsed)
    }

    fn bracketed<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let parsed = self.nested(parse)?;
        self.expect(")").map(|()| parsed)
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// One more argument, if a comma comes next.
    fn optional<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.eat(",").then(|| parse(self)).transpose()
    }

    /// Commands up to `END`, `ELSE` or the script's end.
    fn block(&mut self) -> Parsed<Vec<Command>> {
        let mut commands = Vec::new();
        while self.at < self.tokens.len() && !["END", "ELSE"].contains(&self.keyword_at(self.at)) {
            commands.push(self.nested(Self::command)?);
        }
        Ok(commands)
    }

    fn command(&mut self) -> Parsed<Command> {
        let (line, word) = (self.line(), self.keyword_at(self.at));
        let text = |byte: u8| Action::String(Expr::Literal(Value::Text([byte].into())));
        self.at += 1;
        let action = match word {
            "SPACE" => text(b' '),
            "NEWLINE" => text(b'\n'),
            "EOF" => Action::Eof,
            "INT" => {
                self.bracketed(|it| Ok(Action::Int(it.range()?, it.optional(Self::place)?)))?
            }
            "FLOAT" | "FLOATP" => self.bracketed(|it| it.float(word == "FLOATP"))?,
            "STRING" => Action::String(self.bracketed(Self::expr)?),
            "REGEX" => {
                self.bracketed(|it| Ok(Action::Regex(it.expr()?, it.optional(Self::place)?)))?
            }
            "ASSERT" => Action::Assert(self.bracketed(Self::test)?),
            "SET" => Action::Set(self.bracketed(|it| it.list(Self::assignment))?),
            "UNSET" => Action::Unset(self.bracketed(|it| it.list(Self::variable))?),
            "REP" | "REPI" | "WHILE" | "WHILEI" => {
                let mut head = self.bracketed(|it| it.loop_head(word))?;
                head.body = self.block()?;
                self.expect("END")?;
                Action::Loop(Box::new(head))
            }
            "IF" => {
                let (test, then) = (self.bracketed(Self::test)?, self.block()?);
                let otherwise = self.eat("ELSE").then(|| self.block()).transpose()?;
                self.expect("END")?;
                Action::If(test, then, otherwise.unwrap_or_default())
            }
            _ => {
                self.at -= 1;
                return Err(self.expected("a command"));
            }
        };
        Ok(Command { line, action })
    }

    fn loop_head(&mut self, word: &str) -> Parsed<Loop> {
        let mut counter = None;
        if word.ends_with('I') {
            counter = Some(self.place()?);
            self.expect(",")?;
        }
        let bound = match word.starts_with("REP") {
            true => Bound::Count(self.expr()?),
            false => Bound::While(self.test()?),
        };
        Ok(Loop {
            counter,
            bound,
            separator: self.optional(Self::command)?,
            body: Vec::new(),
        })
    }

    fn float(&mut self, has_decimals: bool) -> Parsed<Action> {
        let range = self.range()?;
        let mut decimals = None;
        if has_decimals {
            self.expect(",")?;
            decimals = Some(self.range()?);
        }
        let into = self.optional(Self::place)?;
        let is_scientific = self.optional(|it| match it.eat("SCIENTIFIC") {
            true => Ok(true),
            false => it.expect("FIXED").map(|()| false),
        })?;
        Ok(Action::Float {
            range,
            decimals,
            into,
            is_scientific,
        })
    }

    fn range(&mut self) -> Parsed<Range> {
        let least = self.expr()?;
        self.expect(",")?;
        Ok([least, self.expr()?])
    }

    fn assignment(&mut self) -> Parsed<(Place, Expr)> {
        let place = self.place()?;
        self.expect("=")?;
        Ok((place, self.expr()?))
    }

    fn variable(&mut self) -> Parsed<usize> {
        let Some(&(_, Token::Name(name))) = self.tokens.get(self.at) else {
            return Err(self.expected("a variable"));
        };
        self.at += 1;
        let known = self.names.iter().position(|known| known == name);
        Ok(known.unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        }))
    }

    fn place(&mut self) -> Parsed<Place> {
        let variable = self.variable()?;
        let mut indices = Vec::new();
        if self.eat("[") {
            indices = self.nested(|it| it.list(Self::expr))?;
            self.expect("]")?;
        }
        Ok(Place { variable, indices })
    }

    fn expr(&mut self) -> Parsed<Expr> {
        self.chain(0)
    }

    fn chain(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        let first = self.chain(level + 1)?;
        let mut rest = Vec::new();
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            rest.push((char::from(operator.as_bytes()[0]), self.chain(level + 1)?));
        }
        Ok(match rest.is_empty() {
            true => first,
            false => Expr::Chain(Box::new(first), rest),
        })
    }

    fn operand(&mut self) -> Parsed<Expr> {
        if self.eat("-") {
            let power = self.nested(|it| it.chain(OPERATORS.len() - 1))?;
            let zero = Expr::Literal(Value::Small(0));
            return Ok(Expr::Chain(Box::new(zero), vec![('-', power)]));
        }
        if self.eat("STRLEN") {
            return Ok(Expr::Length(Box::new(self.bracketed(Self::expr)?)));
        }
        match self.tokens.get(self.at) {
            Some((_, Token::Keyword("("))) => self.bracketed(Self::expr),
            Some((_, Token::Name(_))) => self.place().map(Expr::Read),
            Some((_, Token::Literal(value))) => {
                self.at += 1;
                Ok(Expr::Literal(value.clone()))
            }
            _ => Err(self.expected("a value")),
        }
    }

    fn test(&mut self) -> Parsed<Test> {
        let first = self.simple_test()?;
        let mut rest = Vec::new();
        while let Some(operator) = ["&&", "||"].into_iter().find(|operator| self.eat(operator)) {
            rest.push((operator == "&&", self.simple_test()?));
        }
        Ok(Test::Chain(Box::new(first), rest))
    }

    fn simple_test(&mut self) -> Parsed<Test> {
        if self.eat("!") {
            Ok(Test::Not(Box::new(self.nested(Self::test)?)))
        } else if self.eat("ISEOF") {
            Ok(Test::IsEof)
        } else if self.eat("MATCH") {
            self.bracketed(Self::expr).map(Test::Match)
        } else if self.eat("UNIQUE") {
            self.bracketed(|it| it.list(Self::variable))
                .map(Test::Unique)
        } else if self.eat("INARRAY") {
            self.bracketed(|it| {
                let value = it.expr()?;
                it.expect(",")?;
                Ok(Test::InArray(value, it.variable()?))
            })
        } else if self.opens_a_test() {
            self.bracketed(Self::test)
        } else {
            let left = self.expr()?;
            let Some(&(_, holds)) = COMPARISONS.iter().find(|(symbol, _)| self.eat(symbol)) else {
                return Err(self.expected("a comparison"));
            };
            Ok(Test::Compare(left, holds, self.expr()?))
        }
    }

    /// Whether a bracket comes next that holds a test, and not a part of a comparison's left side.
    fn opens_a_test(&self) -> bool {
        let mut depth = 0;
        for at in self.at..self.tokens.len() {
            match self.keyword_at(at) {
                "(" => depth += 1,
                _ if depth == 0 => return false,
                ")" => depth -= 1,
                "ISEOF" | "MATCH" | "UNIQUE" | "INARRAY" => return true,
                word if COMPARISONS.iter().any(|(symbol, _)| *symbol == word) => return true,
                _ => {}
            }
        }
        false
    }
}
