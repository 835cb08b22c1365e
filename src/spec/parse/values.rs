//! What stands after the colon of a declaration: ranges, lists, alphabets and their traits.

use super::Parser;
use super::lex::{KINDS, MAX_DECIMALS, Token};
use super::typed::ValueType;
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::spec::expr::{Expr, Int, MAX_MAGNITUDE, Op};
use crate::spec::grammar::{Count, Domain, Traits};

const TRAITS: [&str; 5] = [
    "distinct",
    "sorted",
    "descending",
    "increasing",
    "decreasing",
];

pub struct Values {
    pub domain: Domain,
    pub bounds: (Expr, Expr),
    pub length: Option<Count>,
    /// The rows of a grid.
    pub rows: Option<Count>,
    pub traits: Traits,
}

impl Values {
    fn new(domain: Domain, low: impl Into<Expr>, high: impl Into<Expr>) -> Self {
        Self {
            domain,
            bounds: (low.into(), high.into()),
            length: None,
            rows: None,
            traits: Traits::default(),
        }
    }

    fn letters(letters: Vec<String>, length: Option<Count>) -> Self {
        let last = letters.len() as Int - 1;
        Self {
            length,
            ..Self::new(Domain::Letters(letters), 0, last)
        }
    }
}

impl Parser {
    pub(super) fn traits(&mut self, traits: &mut Traits) -> Result<()> {
        while let Some(word) = self
            .peek_name()
            .filter(|_| !self.sees_at(1, ":") && !self.sees_at(1, "["))
        {
            if !TRAITS.contains(&word) {
                let fix = match text::closest(word, TRAITS.into_iter().chain(["decimals"])) {
                    Some("decimals") => "`decimals 6` goes right after the range".into(),
                    Some(known) => format!("did you mean `{known}`?"),
                    None => format!("use one of {}, or put `;` before it", TRAITS.join(", ")),
                };
                return Err(self
                    .grammar
                    .error(self.here(), format!("unknown word `{word}`"))
                    .fix(fix));
            }
            traits.distinct |= matches!(word, "distinct" | "increasing" | "decreasing");
            traits.sorted |= matches!(word, "sorted" | "increasing");
            traits.descending |= matches!(word, "descending" | "decreasing");
            traits.sorted &= !traits.descending;
            self.advance();
        }
        Ok(())
    }

    pub(super) fn values(&mut self) -> Result<Values> {
        if self.sees("{") {
            return self.listed();
        }
        if self.sees("date") && self.sees_at(1, "(") {
            return self.dates();
        }
        let Some(kind) = KINDS
            .into_iter()
            .find(|kind| self.sees(kind) && self.sees_at(1, "("))
        else {
            return self.range();
        };
        self.next += 2;
        let example = match kind {
            "char" => "c: char(\"a-z\")",
            "grid" => "g: grid(r, c, \".#\")",
            "permutation" => "p: permutation(n)",
            _ => "s: string(n, \"a-z\")",
        };
        let values = match kind {
            "char" => Values::letters(self.alphabet(example)?, None),
            "permutation" => {
                let length = self.whole_number()?;
                let first = if self.eat(",") {
                    self.first_label()?
                } else {
                    1
                };
                let values = Values::new(
                    Domain::INTEGER,
                    first,
                    length.clone().with(Op::Add, first - 1),
                );
                let traits = Traits {
                    distinct: true,
                    ..Traits::default()
                };
                Values {
                    length: Some(Count::Exact(length)),
                    traits,
                    ..values
                }
            }
            _ => {
                let rows = if kind == "grid" {
                    Some(self.count()?)
                } else {
                    None
                };
                if rows.is_some() {
                    self.expect(",", example)?;
                }
                let length = Some(self.count()?);
                let letters = if kind == "text" && self.sees(")") {
                    ('a'..='z')
                        .chain(' '..'a')
                        .chain('{'..='~')
                        .map(String::from)
                        .collect()
                } else {
                    self.expect(",", example)?;
                    self.alphabet(example)?
                };
                let traits = Traits {
                    trimmed: kind == "text",
                    ..Traits::default()
                };
                Values {
                    rows,
                    traits,
                    ..Values::letters(letters, length)
                }
            }
        };
        self.expect(")", example).map(|()| values)
    }

    fn dates(&mut self) -> Result<Values> {
        const EXAMPLE: &str = "d: date(\"2000-01-01\", \"2099-12-31\")";
        let start = self.here();
        self.next += 2;
        let mut end = |closing| -> Result<(Int, u8)> {
            let (at, text) = (self.here(), self.quoted(EXAMPLE)?);
            self.expect(closing, EXAMPLE)?;
            self.date(&text, at)
        };
        let ((first, separator), (last, other)) = (end(",")?, end(")")?);
        let at = self.since(start);
        if separator != other {
            let error = self
                .grammar
                .error(at, "these dates are written in two ways");
            return Err(error.fix("write both as the input does"));
        }
        self.check_range(&first.into(), &last.into(), at)?;
        Ok(Values::new(Domain::Date { separator }, first, last))
    }

    pub(super) fn first_label(&mut self) -> Result<Int> {
        self.expect("from", "from 0")?;
        let Token::Number {
            digits: first @ (0 | 1),
            decimals: 0,
        } = *self.peek()
        else {
            return Err(self.unexpected("0 or 1").fix("write `from 0`"));
        };
        self.advance();
        Ok(first)
    }

    /// A `-` makes a range only between two digits or two letters of one case, so "+-*" is three letters.
    fn alphabet(&mut self, example: &str) -> Result<Vec<String>> {
        let at = self.here();
        let written: Vec<char> = self.quoted(example)?.chars().collect();
        let classes = [
            char::is_ascii_digit,
            char::is_ascii_lowercase,
            char::is_ascii_uppercase,
        ];
        let (mut letters, mut rest) = (Vec::new(), written.as_slice());
        while let Some(&first) = rest.first() {
            let (last, taken) = match *rest {
                [_, '-', last, ..]
                    if first < last && classes.iter().any(|is| is(&first) && is(&last)) =>
                {
                    (last, 3)
                }
                _ => (first, 1),
            };
            for letter in (first..=last).map(String::from) {
                if !letters.contains(&letter) {
                    letters.push(letter);
                }
            }
            if letters.len() > 256 {
                return Err(self.too_many(at, "letters in one alphabet", 256));
            }
            rest = &rest[taken..];
        }
        if letters.iter().all(|letter| letter == " ") {
            return Err(self
                .grammar
                .error(at, "this alphabet has no letters")
                .fix(format!("write it as in `{example}`")));
        }
        Ok(letters)
    }

    fn listed(&mut self) -> Result<Values> {
        let start = self.here();
        let (mut numbers, mut words) = (Vec::new(), Vec::new());
        while self.here() == start || self.sees(",") {
            self.advance();
            self.skip_breaks();
            let item = self.formula()?;
            match (item.kind, item.expr.constant()) {
                (ValueType::Quoted(word), _)
                    if numbers.is_empty() && !word.is_empty() && !word.contains(' ') =>
                {
                    if !words.contains(&word) {
                        words.push(word);
                    }
                }
                (ValueType::Number(0), Some(number))
                    if words.is_empty() && number.abs() <= MAX_MAGNITUDE =>
                {
                    numbers.push(number);
                }
                _ => {
                    let error = self.grammar.error(
                        item.at,
                        "a list holds whole constants, or words with no space",
                    );
                    return Err(error.fix(
                        "write it as in `{-1, 1}` or `{\"add\", \"remove\"}`, or use `one of`",
                    ));
                }
            }
            self.skip_breaks();
        }
        self.expect("}", "x: {-1, 1}")?;
        numbers.sort_unstable();
        numbers.dedup();
        let last_word = words.len() as Int - 1;
        Ok(
            match numbers.first().copied().zip(numbers.last().copied()) {
                Some((low, high)) => Values::new(Domain::Listed(numbers), low, high),
                None => Values::new(Domain::Words(words), 0, last_word),
            },
        )
    }

    fn range(&mut self) -> Result<Values> {
        let start = self.here();
        let low = self.bound(false)?;
        let high = if self.eat("..") {
            self.bound(true)?
        } else {
            low.clone()
        };
        let at = self.since(start);
        let mut decimals = 0;
        if self.eat("decimals") {
            match *self.peek() {
                Token::Number {
                    digits,
                    decimals: 0,
                } if digits <= MAX_DECIMALS.into() => decimals = digits as u32,
                _ => {
                    return Err(self
                        .unexpected("a count of decimals, at most 18")
                        .fix("write `decimals 6`"));
                }
            }
            self.advance();
        }
        let mut bound = |typed| {
            let (expr, own) = self.number(typed)?;
            if own > decimals {
                let error = self.grammar.error(
                    at,
                    "this range needs to say how many decimals its values have",
                );
                return Err(error.fix(format!(
                    "write `{} decimals {}`",
                    self.grammar.text(at),
                    own.max(6)
                )));
            }
            let expr = self.in_scope(expr.with(Op::Multiply, Int::pow(10, decimals - own)), at)?;
            if expr.uses().is_empty()
                && expr
                    .constant()
                    .is_none_or(|bound| bound.unsigned_abs() > MAX_MAGNITUDE as u128)
            {
                let error = self.grammar.error(at, "a bound of this range is too large");
                return Err(error
                    .cause("a value has at most 30 digits, decimals included")
                    .fix("narrow the range"));
            }
            Ok(expr)
        };
        let (low, high) = (bound(low)?, bound(high)?);
        self.check_range(&low, &high, at)?;
        Ok(Values::new(Domain::Number { decimals }, low, high))
    }
}
