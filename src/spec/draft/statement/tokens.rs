//! Splits a sentence into words, names, numbers and marks, whether it is in TeX, Unicode or ASCII.

use crate::spec::draft::formula::Name;
use crate::spec::draft::notation::in_ascii;

const MAX_TOKENS: usize = 300;
const MAX_QUOTE: usize = 80;
pub const DOTS: &str = "...";
pub const COMPARISONS: [&str; 6] = ["<=", ">=", "!=", "<", ">", "="];
#[rustfmt::skip]
const MARKS: [&str; 23] = [
    DOTS, "<=", ">=", "!=", "<", ">", "=", "+", "-", "*", "/", "^", "(", ")", "[", "]", "{", "}", ",", "|", ":", ";", "∈",
];
/// Words that are no names even within a formula.
#[rustfmt::skip]
const PLAIN_WORDS: [&str; 14] = [
    "min", "max", "sum", "and", "or", "for", "all", "if", "is", "are", "in", "where", "that", "with",
];
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    ("==", "="), ("\\not=", "!="), ("\\not =", "!="), ("**", "^"), (". . .", DOTS), ("{,}", ","),
    ("\\,", " "), ("\\ ", " "), ("\\;", " "), ("\\!", ""), ("~", " "),
    ("\\{", "{"), ("\\}", "}"), ("\\_", "_"), ("\\#", "#"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// In lower case.
    Word(String),
    Name(Name),
    Number(String),
    Mark(&'static str),
    Quoted(String),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// White space comes before it.
    pub spaced: bool,
}

impl Token {
    /// The word or the mark; empty for any other token.
    pub fn text(&self) -> &str {
        match &self.kind {
            Kind::Word(word) => word,
            Kind::Mark(mark) => mark,
            _ => "",
        }
    }

    pub fn name(&self) -> Option<&Name> {
        match &self.kind {
            Kind::Name(name) => Some(name),
            _ => None,
        }
    }
}

/// The word or mark at `at`; empty past the end.
pub fn text_at(tokens: &[Token], at: usize) -> &str {
    tokens.get(at).map_or("", Token::text)
}

pub fn is_among(word: &str, words: &str) -> bool {
    !word.is_empty() && words.split(' ').any(|known| known == word)
}

pub fn tokens(sentence: &str) -> Vec<Token> {
    let mut lexer = Lexer {
        tokens: Vec::new(),
        in_formula: false,
        spaced: true,
    };
    let pieces = split_quotes(sentence);
    for (is_quoted, piece) in pieces {
        if is_quoted {
            lexer.push(Kind::Quoted(piece));
        } else {
            lexer.scan(&without_tex(&piece));
        }
    }
    lexer.tokens.truncate(MAX_TOKENS);
    lexer.tokens
}

/// The pieces of a sentence, each with whether it is a quotation. Code that compares is a formula.
fn split_quotes(sentence: &str) -> Vec<(bool, String)> {
    let marks = [
        ("`", "`"),
        ("\"", "\""),
        ("“", "”"),
        ("‘", "’"),
        ("'", "'"),
        ("\\texttt{", "}"),
        ("\\mathtt{", "}"),
    ];
    let mut pieces = vec![(false, String::new())];
    let (mut rest, mut last) = (sentence, ' ');
    while let Some(first) = rest.chars().next() {
        let quoted = marks.iter().find_map(|(open, close)| {
            let inside = rest
                .strip_prefix(open)
                .filter(|_| first != '\'' || !(last.is_alphanumeric() || last == '$'))?;
            let mut ends = inside.char_indices().skip(1).take(MAX_QUOTE);
            let (end, _) = ends.find(|(at, _)| inside[*at..].starts_with(close))?;
            Some((&inside[..end], &inside[end + close.len()..]))
        });
        let plain = &mut pieces.last_mut().expect("never empty").1;
        match quoted {
            Some((inside, after)) => {
                let compares = ["<=", "==", "!=", "≤", " < ", "[i]", ".length"]
                    .iter()
                    .any(|mark| inside.contains(mark));
                if inside.len() > 3 && (compares || inside.matches('$').count() > 2) {
                    *plain += &format!(" ${}$ ", inside.replace(['$', '`'], ""));
                } else {
                    pieces.extend([(true, unwrapped(inside)), (false, String::new())]);
                }
                rest = after;
            }
            None => {
                plain.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
        last = first;
    }
    pieces
}

fn unwrapped(mut text: &str) -> String {
    for mark in ['$', '`', '\'', '"'] {
        let inside = text
            .strip_prefix(mark)
            .and_then(|rest| rest.strip_suffix(mark));
        text = inside.filter(|inside| !inside.is_empty()).unwrap_or(text);
    }
    text.replace("\\#", "#").replace("\\_", "_")
}

fn without_tex(text: &str) -> String {
    let mut text = SPELLINGS
        .iter()
        .fold(in_ascii(text), |text, (from, to)| text.replace(from, to));
    // A number's groups of digits may be parted by several spaces, or be in formulas of their own.
    for gap in ["$ $", "   ", "  "] {
        text = text.replace(gap, " ");
    }
    let mut out = String::new();
    let mut rest = text.as_str();
    while let Some((before, after)) = rest.split_once('\\') {
        let command;
        (command, rest) = run(after, |letter| letter.is_ascii_alphabetic());
        out += before;
        out += &tex_command(command, &mut rest);
    }
    out + rest
}

fn tex_command(command: &str, rest: &mut &str) -> String {
    let mut argument = || {
        let (inside, after) = braced(rest.trim_start())?;
        *rest = after;
        Some(
            inside
                .replace("\\times", "*")
                .replace("\\cdot", "*")
                .replace('\\', " "),
        )
    };
    let text = match command {
        "le" | "leq" | "leqq" | "leqslant" => "<=",
        "ge" | "geq" | "geqq" | "geqslant" => ">=",
        "ne" | "neq" => "!=",
        "lt" => "<",
        "gt" => ">",
        "times" | "cdot" => "*",
        "dots" | "ldots" | "cdots" | "vdots" | "ddots" | "dotsc" => DOTS,
        "lvert" | "rvert" | "vert" | "mid" => "|",
        "lbrace" => "{",
        "rbrace" => "}",
        "in" => "∈",
        "ell" => "l",
        "lfloor" => "(",
        "rfloor" => ")",
        "left" | "right" | "rm" | "it" | "displaystyle" | "limits" | "bigl" | "bigr" => "",
        "" | "quad" | "qquad" => " ",
        "hspace" | "vspace" => argument().map_or("", |_| " "),
        "text" | "textrm" | "mathrm" | "mathit" | "textit" | "mbox" | "operatorname" => {
            return argument().unwrap_or_default();
        }
        "frac" | "dfrac" => {
            return format!(
                "({})/({})",
                argument().unwrap_or_default(),
                argument().unwrap_or_default()
            );
        }
        // A missing space, as in `\ldotsa_n`.
        other
            if let Some(name) = ["ldots", "cdots"]
                .iter()
                .find_map(|dots| other.strip_prefix(dots)) =>
        {
            return format!("{DOTS}{name}");
        }
        other => return format!(" {other}"),
    };
    text.into()
}

/// What the braces that open `text` hold, and what follows them.
fn braced(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    for (at, letter) in text.strip_prefix('{')?.char_indices().take(MAX_QUOTE) {
        match letter {
            '{' => depth += 1,
            '}' if depth == 0 => return Some((&text[1..=at], &text[at + 2..])),
            '}' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn run(text: &str, keep: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|letter| !keep(letter)).unwrap_or(text.len()))
}

struct Lexer {
    tokens: Vec<Token>,
    in_formula: bool,
    spaced: bool,
}

impl Lexer {
    fn push(&mut self, kind: Kind) {
        let spaced = std::mem::take(&mut self.spaced);
        self.tokens.push(Token { kind, spaced });
    }

    fn last(&self) -> &str {
        self.tokens.last().map_or("", Token::text)
    }

    fn scan(&mut self, mut rest: &str) {
        while let Some(first) = rest.chars().next() {
            rest = if first.is_ascii_digit() {
                self.number(rest)
            } else if first.is_alphabetic() {
                self.word(rest)
            } else if rest.starts_with("..") {
                self.push(Kind::Mark(DOTS));
                rest.trim_start_matches('.')
            } else if let Some(mark) = MARKS.iter().find(|mark| rest.starts_with(**mark)) {
                self.push(Kind::Mark(mark));
                &rest[mark.len()..]
            } else if "'’".contains(first) && !self.in_formula && !self.spaced {
                let (suffix, after) = run(&rest[first.len_utf8()..], |letter| {
                    letter.is_ascii_lowercase()
                });
                if !suffix.is_empty() {
                    self.push(Kind::Word(suffix.into()));
                }
                after
            } else if first == '$' {
                self.in_formula = !self.in_formula;
                rest.trim_start_matches('$')
            } else {
                self.spaced |= first.is_whitespace();
                &rest[first.len_utf8()..]
            };
        }
    }

    fn number<'a>(&mut self, text: &'a str) -> &'a str {
        let digits = |text| run(text, |letter| letter.is_ascii_digit());
        let (head, mut rest) = digits(text);
        let mut number = head.to_owned();
        // A comma may as well part a list, as in `1,100`; it parts thousands where the whole is round.
        while let Some((group, after)) = rest
            .strip_prefix([',', ' ', '\u{a0}', '\u{2009}', '\u{202f}'])
            .map(digits)
            && group.len() == 3
            && head.len() <= 3
            && (rest.starts_with(',')
                || group.starts_with('0')
                || group.ends_with("00") && self.in_formula)
        {
            number += group;
            rest = after;
        }
        if let Some((fraction, after)) = rest
            .strip_prefix('.')
            .map(digits)
            .filter(|(it, _)| !it.is_empty())
        {
            number = format!("{number}.{fraction}");
            rest = after;
        }
        if let Some((power, after)) = rest.strip_prefix('e').map(digits)
            && let Ok(power @ 0..=30) = power.parse::<usize>()
            && !number.contains('.')
        {
            number += &"0".repeat(power);
            rest = after;
        }
        self.push(Kind::Number(number));
        rest
    }

    fn word<'a>(&mut self, text: &'a str) -> &'a str {
        let (word, mut rest) = run(text, char::is_alphabetic);
        let mut indices = Vec::new();
        loop {
            let (index, after) = match (rest.strip_prefix('_'), rest.strip_prefix('[')) {
                (Some(after), _) => braced(after).unwrap_or_else(|| match after.chars().next() {
                    Some(first) if first.is_alphabetic() => after.split_at(first.len_utf8()),
                    _ => run(after, |letter| letter.is_ascii_digit()),
                }),
                (_, Some(after)) => after
                    .split_once(']')
                    .filter(|(index, _)| index.len() < 12)
                    .unwrap_or_default(),
                _ if word.len() == 1 => run(rest, |letter| letter.is_ascii_digit()),
                _ => ("", rest),
            };
            if index.is_empty() {
                break;
            }
            let index = index
                .strip_prefix('(')
                .and_then(|inside| inside.strip_suffix(')'))
                .unwrap_or(index);
            indices.push(index.replace([' ', '$'], ""));
            rest = after;
        }
        let lower = word.to_lowercase();
        let mut name = Name {
            base: word.into(),
            index: indices.join(","),
        };
        if lower == "sum" {
            // The limits of a sum are taken to be the whole list.
            let limit = rest.strip_prefix('^');
            rest = limit.map_or(rest, |after| {
                braced(after)
                    .unwrap_or_else(|| run(after, char::is_alphanumeric))
                    .1
            });
            self.push(Kind::Word(lower));
            return rest;
        }
        if let Some(after) = [".length()", ".length", ".size()"]
            .iter()
            .find_map(|it| rest.strip_prefix(it))
        {
            self.push(Kind::Word("len".into()));
            self.push(Kind::Mark("("));
            self.push(Kind::Name(name));
            self.push(Kind::Mark(")"));
            return after;
        }
        let next = rest.trim_start();
        let is_compared = COMPARISONS
            .iter()
            .any(|mark| next.starts_with(mark) || self.last() == *mark);
        let next_word = run(next, char::is_alphabetic).0;
        let is_article = is_among(word, "a A I")
            && (next_word.len() > 1 && !is_among(next_word, "and is are or consists contains")
                || next.starts_with(['$', '`']));
        let is_suffix = !self.spaced
            && !self.in_formula
            && (word == "s" && !is_compared || rest.starts_with(".e.") || word == "e");
        // Pasting drops subscripts, and leaves `ai` and `a1, ..., an`.
        let follows_dots = self
            .tokens
            .iter()
            .rev()
            .take(2)
            .any(|token| token.text() == DOTS);
        let is_flattened = !self.in_formula
            && word.len() == 2
            && word.is_ascii()
            && (word.ends_with(['i', 'j']) || follows_dots);
        if is_flattened && name.index.is_empty() {
            name = Name {
                base: word[..1].into(),
                index: word[1..].into(),
            };
        }
        let is_name = !name.index.is_empty()
            || !PLAIN_WORDS.contains(&lower.as_str())
                && (self.in_formula
                    || is_compared
                    || word.chars().count() == 1 && !is_article && !is_suffix);
        self.push(if is_name {
            Kind::Name(name)
        } else {
            Kind::Word(lower)
        });
        rest
    }
}
