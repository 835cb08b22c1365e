//! Reads a constraint that is a chain of comparisons, such as `1 <= k, nums[i] <= 5 * 10^4`.
//!
//! Its names are a program's. Each becomes a key with its indices left empty, but for a number at
//! the end: `grid[].length`, `edges[][2]`.

use crate::spec::draft::formula::{Formula, Name, Relation};
use crate::spec::draft::notation::LostPower;

const MAX_CHARACTERS: usize = 200;

/// Lists of terms with a sign between each two, written in rising order.
pub struct Chain {
    pub links: Vec<Vec<Formula>>,
    pub signs: Vec<Relation>,
}

/// How a page's numbers are read.
#[derive(Clone, Copy)]
pub struct Notation {
    /// Copying has made 105 of 10⁵.
    pub lost_superscripts: bool,
}

impl Notation {
    pub fn chain(self, line: &str) -> Option<Chain> {
        let mut parser = self.parser(line)?;
        let (mut links, mut signs) = (vec![parser.list()?], Vec::new());
        let mut reversals = Vec::new();
        while !parser.rest.trim().is_empty() {
            let (sign, is_reversed) = parser.sign()?;
            signs.push(sign);
            if matches!(sign, Relation::AtMost | Relation::Less) {
                reversals.push(is_reversed);
            }
            links.push(parser.list()?);
        }
        if reversals.contains(&true) {
            links.reverse();
            signs.reverse();
        }
        reversals.dedup();
        (!signs.is_empty() && reversals.len() <= 1).then_some(Chain { links, signs })
    }

    /// Terms with commas between them.
    pub fn terms(self, text: &str) -> Option<Vec<Formula>> {
        let mut parser = self.parser(text)?;
        parser.list().filter(|_| parser.rest.trim().is_empty())
    }

    /// The bound on length is one on recursion too.
    fn parser(self, text: &str) -> Option<Parser<'_>> {
        (text.len() <= MAX_CHARACTERS).then_some(Parser {
            rest: text,
            notation: self,
        })
    }

    /// The power that a number was before copying, if it was one.
    pub fn lost_power(self, digits: &str) -> Option<LostPower> {
        LostPower::of(digits).filter(|_| self.lost_superscripts)
    }
}

struct Parser<'a> {
    rest: &'a str,
    notation: Notation,
}

impl<'a> Parser<'a> {
    fn take(&mut self, mark: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let end = text.find(|each: char| !each.is_ascii_alphanumeric() && each != '_');
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        self.rest = rest;
        word
    }

    fn sign(&mut self) -> Option<(Relation, bool)> {
        let mut marks = ["<=", ">=", "==", "!=", "<", ">", "="].into_iter();
        Relation::of(marks.find(|mark| self.take(mark))?)
    }

    fn list(&mut self) -> Option<Vec<Formula>> {
        let mut terms = vec![self.operations(0)?];
        while self.take(",") {
            terms.push(self.operations(0)?);
        }
        Some(terms)
    }

    fn operations(&mut self, level: usize) -> Option<Formula> {
        let Some(operators) = ["+-", "*/", "^"].get(level) else {
            return self.atom();
        };
        let mut term = match level == 0 && self.take("-") {
            true => operation(Formula::Whole(0), '-', self.operations(1)?)?,
            false => self.operations(level + 1)?,
        };
        while let Some(operator) = operators.chars().find(|it| self.take(&it.to_string())) {
            term = operation(term, operator, self.operations(level + 1)?)?;
        }
        Some(term)
    }

    fn atom(&mut self) -> Option<Formula> {
        if self.take("(") {
            return self.operations(0).filter(|_| self.take(")"));
        }
        let word = self.word();
        if word.chars().next()?.is_ascii_digit() {
            self.take(".0");
            let (digits, zeros) = word.split_once('e').unwrap_or((word, "0"));
            let written = digits
                .parse::<i128>()
                .ok()?
                .checked_mul(10i128.checked_pow(zeros.parse().ok()?)?);
            let restored = self.notation.lost_power(word).map(LostPower::value);
            return restored.or(written).map(Formula::Whole);
        }
        if let Some(function) = ["min", "max"].into_iter().find(|it| *it == word)
            && self.take("(")
        {
            let terms = self
                .list()
                .filter(|terms| terms.len() == 2 && self.take(")"))?;
            return Some(Formula::Call(function, terms));
        }
        Some(Formula::Name(Name::plain(&self.subject(word)?)))
    }

    fn subject(&mut self, name: &str) -> Option<String> {
        let mut indices = Vec::new();
        while self.take("[") {
            let index = self.word();
            let is_diagonal = indices.contains(&index) && index.parse::<u8>().is_err();
            if index.is_empty() || is_diagonal || !self.take("]") {
                return None;
            }
            indices.push(index);
        }
        let field = [".length()", ".length", ".size()", ".val"]
            .into_iter()
            .find(|it| self.take(it));
        let mut key = name.to_owned();
        for (at, index) in indices.iter().enumerate() {
            let is_kept = index.parse::<u8>().is_ok() && field.is_none();
            key += &format!("[{}]", if is_kept { index } else { "" });
            if is_kept && at + 1 < indices.len() {
                return None;
            }
        }
        Some(match field {
            Some(".val") => "Node.val".into(),
            Some(_) => key + ".length",
            None => key,
        })
    }
}

/// `None` for numbers that can't be worked out.
fn operation(left: Formula, operator: char, right: Formula) -> Option<Formula> {
    let formula = Formula::binary(operator, left, right);
    (formula.constant().is_some() || !formula.names().is_empty()).then_some(formula)
}
