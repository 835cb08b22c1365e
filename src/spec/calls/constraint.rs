//! Reads a constraint that is a chain of comparisons, such as `1 <= k, nums[i] <= 5 * 10^4`.

const MAX_CHARACTERS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(i128),
    /// A name with its indices left empty, but for a number at the end: `grid[].length`, `edges[][2]`.
    Subject(String),
    Operation(Box<Term>, char, Box<Term>),
    Call(String, Vec<Term>),
}

impl Term {
    pub fn subjects(&self) -> Vec<&str> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Subject(key) => vec![key],
            Self::Operation(left, _, right) => [left.subjects(), right.subjects()].concat(),
            Self::Call(_, terms) => terms.iter().flat_map(Self::subjects).collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Less,
    AtMost,
    Equal,
    Unequal,
}

/// Lists of terms with a sign between each two, written in rising order.
pub struct Chain {
    pub links: Vec<Vec<Term>>,
    pub signs: Vec<Sign>,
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
        let mut directions = Vec::new();
        while !parser.rest.trim().is_empty() {
            let (sign, rises) = parser.sign()?;
            signs.push(sign);
            directions.extend(rises);
            links.push(parser.list()?);
        }
        if directions.contains(&false) {
            links.reverse();
            signs.reverse();
        }
        directions.dedup();
        (!signs.is_empty() && directions.len() <= 1).then_some(Chain { links, signs })
    }

    /// Terms with commas between them.
    pub fn terms(self, text: &str) -> Option<Vec<Term>> {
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
    pub fn restored(self, digits: &str) -> Option<i128> {
        let exponent = |base: &str| digits.strip_prefix(base)?.parse::<u32>().ok();
        match (exponent("10"), exponent("2")) {
            _ if !self.lost_superscripts
                || digits.starts_with("100")
                || digits.starts_with("20") =>
            {
                None
            }
            (Some(power @ 2..=18), _) => Some(10i128.pow(power)),
            (_, Some(power @ (30..=32 | 53 | 63))) => Some(2i128.pow(power)),
            _ => None,
        }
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

    /// With whether it rises, if it has a direction.
    fn sign(&mut self) -> Option<(Sign, Option<bool>)> {
        const SIGNS: [(&str, Sign, Option<bool>); 7] = [
            ("<=", Sign::AtMost, Some(true)),
            (">=", Sign::AtMost, Some(false)),
            ("<", Sign::Less, Some(true)),
            (">", Sign::Less, Some(false)),
            ("==", Sign::Equal, None),
            ("=", Sign::Equal, None),
            ("!=", Sign::Unequal, None),
        ];
        let (_, sign, rises) = SIGNS.into_iter().find(|(mark, ..)| self.take(mark))?;
        Some((sign, rises))
    }

    fn list(&mut self) -> Option<Vec<Term>> {
        let mut terms = vec![self.operations(0)?];
        while self.take(",") {
            terms.push(self.operations(0)?);
        }
        Some(terms)
    }

    fn operations(&mut self, level: usize) -> Option<Term> {
        let Some(operators) = ["+-", "*/", "^"].get(level) else {
            return self.atom();
        };
        let mut term = match level == 0 && self.take("-") {
            true => operation(Term::Number(0), '-', self.operations(1)?)?,
            false => self.operations(level + 1)?,
        };
        while let Some(operator) = operators.chars().find(|it| self.take(&it.to_string())) {
            term = operation(term, operator, self.operations(level + 1)?)?;
        }
        Some(term)
    }

    fn atom(&mut self) -> Option<Term> {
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
            return self.notation.restored(word).or(written).map(Term::Number);
        }
        if ["min", "max"].contains(&word) && self.take("(") {
            let terms = self
                .list()
                .filter(|terms| terms.len() == 2 && self.take(")"))?;
            return Some(Term::Call(word.into(), terms));
        }
        self.subject(word).map(Term::Subject)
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

/// Numbers are worked out at once.
fn operation(left: Term, operator: char, right: Term) -> Option<Term> {
    let (&Term::Number(a), &Term::Number(b)) = (&left, &right) else {
        return Some(Term::Operation(left.into(), operator, right.into()));
    };
    let value = match operator {
        '+' => a.checked_add(b),
        '-' => a.checked_sub(b),
        '*' => a.checked_mul(b),
        '/' => a.checked_div(b),
        _ => a.checked_pow(b.try_into().ok()?),
    };
    value.map(Term::Number)
}
