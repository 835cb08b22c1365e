//! Expands the part of FreeMarker that Polygon's scripts use: `<#list>`, `<#assign>`, `<#if>`,
//! `${…}` and comments, over whole numbers, strings and lists.

use std::collections::HashMap;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

const MAX_STEPS: usize = 1_000_000;
const ITEMS_PER_STEP: usize = 16;
const MAX_BYTES: usize = 16 << 20;
const MAX_ITEMS: usize = 10_000;
const MAX_NESTING: usize = 32;

/// The lines that `source` gives, each with the number of the line that it came from.
pub fn expand(source: &str) -> Result<Vec<(usize, String)>> {
    let mut parser = Parser {
        rest: source,
        line: 1,
    };
    let (nodes, _) = parser.nodes(0, &[])?;
    let mut expansion = Expansion::default();
    expansion.run(&nodes)?;
    Ok(expansion.lines)
}

/// With the number of its line.
type Node<'a> = (usize, Part<'a>);

enum Part<'a> {
    /// At most one line, with its end.
    Text(&'a str),
    Value(&'a str),
    Assign(&'a str, &'a str),
    List(&'a str, &'a str, Vec<Node<'a>>),
    If(&'a str, Vec<Node<'a>>, Vec<Node<'a>>),
}

struct Parser<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += taken.matches('\n').count();
        taken
    }

    /// The text between `open`, which comes next, and `close`.
    fn enclosed(&mut self, open: &str, close: &str) -> Result<&'a str> {
        let mut depth = 0;
        let inside = &self.rest[open.len()..];
        // In a tag, `>` compares only inside brackets.
        let is_end = |&(at, letter): &(usize, char)| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            (close != ">" || depth <= 0) && inside[at..].starts_with(close)
        };
        let Some((length, _)) = inside.char_indices().find(is_end) else {
            return Err(Diagnostic::input(format!("`{open}` has no `{close}`")).on_line(self.line));
        };
        self.take(open.len() + length + close.len());
        Ok(inside[..length].trim())
    }

    /// Reads up to one of the tags in `ends`, and says which. With none, reads all.
    fn nodes(&mut self, depth: usize, ends: &[&str]) -> Result<(Vec<Node<'a>>, &'a str)> {
        let first_line = self.line;
        if depth > MAX_NESTING {
            return Err(too_deep().on_line(first_line));
        }
        let mut nodes = Vec::new();
        while !self.rest.is_empty() {
            let line = self.line;
            if self.rest.starts_with("<#--") {
                self.enclosed("<#--", "-->")?;
            } else if self.rest.starts_with("${") {
                nodes.push((line, Part::Value(self.enclosed("${", "}")?)));
            } else if self.rest.starts_with("<#") || self.rest.starts_with("</#") {
                let tag = self.enclosed("<", ">")?;
                if ends.contains(&tag) {
                    return Ok((nodes, tag));
                }
                nodes.push((line, self.directive(tag, line, depth)?));
            } else {
                let is_end = |&(at, letter): &(usize, char)| {
                    letter == '\n' || at > 0 && matches!(letter, '$' | '<')
                };
                let length = match self.rest.char_indices().find(is_end) {
                    Some((at, '\n')) => at + 1,
                    Some((at, _)) => at,
                    None => self.rest.len(),
                };
                nodes.push((line, Part::Text(self.take(length))));
            }
        }
        match ends.first() {
            Some(end) => {
                Err(Diagnostic::input(format!("`<{end}>` is missing")).on_line(first_line))
            }
            None => Ok((nodes, "")),
        }
    }

    fn directive(&mut self, tag: &'a str, line: usize, depth: usize) -> Result<Part<'a>> {
        let (name, rest) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        match (name, rest.split_once('='), rest.rsplit_once(" as ")) {
            ("#assign", Some((name, value)), _) => {
                Ok(Part::Assign(name.trim(), value.trim_end_matches('/')))
            }
            ("#list", _, Some((items, name))) => {
                let (body, _) = self.nodes(depth + 1, &["/#list"])?;
                Ok(Part::List(items, name.trim(), body))
            }
            ("#if", ..) => {
                let (then, end) = self.nodes(depth + 1, &["/#if", "#else"])?;
                let otherwise = match end {
                    "#else" => self.nodes(depth + 1, &["/#if"])?.0,
                    _ => Vec::new(),
                };
                Ok(Part::If(rest, then, otherwise))
            }
            _ => Err(Diagnostic::input(format!(
                "`<{}>` can't be used here",
                text::shorten(tag, 40)
            ))
            .on_line(line)
            .fix(
                "use <#assign n = 5>, <#list 1..n as i> … </#list> and <#if …> … <#else> … </#if>",
            )),
        }
    }
}

#[derive(Clone, PartialEq)]
enum Value {
    Number(i128),
    Text(String),
    Truth(bool),
    List(Vec<Value>),
}

impl Value {
    fn text(&self) -> Result<String> {
        match self {
            Self::Number(number) => Ok(number.to_string()),
            Self::Text(text) => Ok(text.clone()),
            _ => Err(Diagnostic::input(
                "only a number or a string can be written",
            )),
        }
    }
}

#[derive(Default)]
struct Expansion<'a> {
    variables: HashMap<&'a str, Value>,
    lines: Vec<(usize, String)>,
    is_in_line: bool,
    steps: usize,
    bytes: usize,
}

impl<'a> Expansion<'a> {
    fn run(&mut self, nodes: &[Node<'a>]) -> Result<()> {
        for (line, part) in nodes {
            self.step(*line, part)
                .map_err(|error| match error.details().place {
                    Some(_) => error,
                    None => error.on_line(*line),
                })?;
        }
        Ok(())
    }

    fn step(&mut self, line: usize, part: &Part<'a>) -> Result<()> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.bytes > MAX_BYTES {
            return Err(too_long());
        }
        match part {
            Part::Text(text) => self.write(line, text),
            Part::Value(expression) => {
                let text = self.evaluate(expression)?.text()?;
                self.write(line, &text);
            }
            Part::Assign(name, expression) => {
                let value = self.evaluate(expression)?;
                self.variables.insert(name, value);
            }
            Part::List(expression, name, body) => {
                let Value::List(items) = self.evaluate(expression)? else {
                    return Err(Diagnostic::input(format!(
                        "`{expression}` is no list or range"
                    )));
                };
                self.steps += items.len();
                let hidden = self.variables.remove(name);
                for item in items {
                    self.variables.insert(name, item);
                    self.run(body)?;
                }
                self.variables.remove(name);
                self.variables.extend(hidden.map(|value| (*name, value)));
            }
            Part::If(condition, then, otherwise) => match self.evaluate(condition)? {
                Value::Truth(true) => self.run(then)?,
                Value::Truth(false) => self.run(otherwise)?,
                _ => return Err(Diagnostic::input(format!("`{condition}` is no condition"))),
            },
        }
        Ok(())
    }

    fn write(&mut self, line: usize, text: &str) {
        self.bytes += text.len();
        match self.lines.last_mut().filter(|_| self.is_in_line) {
            Some((first, last)) => {
                if last.trim().is_empty() {
                    *first = line;
                }
                last.push_str(text);
            }
            None => self.lines.push((line, text.to_owned())),
        }
        self.is_in_line = !text.ends_with('\n');
    }

    fn evaluate(&mut self, expression: &str) -> Result<Value> {
        let mut reader = Expression {
            rest: expression,
            variables: &self.variables,
            depth: 0,
            steps: &mut self.steps,
        };
        let value = reader.binary(0)?;
        match reader.rest.trim() {
            "" => Ok(value),
            _ => Err(reader.unexpected()),
        }
    }
}

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<=", ">=", "<", ">", "lte", "gte", "lt", "gt"],
    &["..<", ".."],
    &["+", "-"],
    &["*", "/", "%"],
];

struct Expression<'a> {
    rest: &'a str,
    variables: &'a HashMap<&'a str, Value>,
    depth: usize,
    steps: &'a mut usize,
}

impl Expression<'_> {
    fn eat(&mut self, token: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        self.eat(token)
            .then_some(())
            .ok_or_else(|| self.unexpected())
    }

    fn unexpected(&self) -> Diagnostic {
        Diagnostic::input(match self.rest.trim() {
            "" => "the expression ends too soon".to_owned(),
            rest => format!("can't read `{}`", text::shorten(rest, 40)),
        })
        .fix("use whole numbers, strings, lists, ranges, arithmetic and comparisons")
    }

    fn binary(&mut self, level: usize) -> Result<Value> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            left = apply(left, operator, self.binary(level + 1)?)?;
            self.count(&left)?;
        }
        Ok(left)
    }

    /// A long list takes as long to make or copy as many steps do.
    fn count(&mut self, value: &Value) -> Result<()> {
        *self.steps += weight(value) / ITEMS_PER_STEP;
        if *self.steps > MAX_STEPS {
            return Err(too_long());
        }
        Ok(())
    }

    fn operand(&mut self) -> Result<Value> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(too_deep());
        }
        let mut value = self.primary()?;
        self.count(&value)?;
        while self.eat("[") {
            value = apply(value, "[]", self.binary(0)?)?;
            self.expect("]")?;
        }
        // Numbers are whole, and are written with no separators, as these ask.
        while self.eat("?c") || self.eat("?int") || self.eat("?long") {}
        self.depth -= 1;
        Ok(value)
    }

    fn primary(&mut self) -> Result<Value> {
        if self.eat("-") {
            return apply(Value::Number(0), "-", self.operand()?);
        }
        if self.eat("(") {
            let value = self.binary(0)?;
            return self.expect(")").map(|()| value);
        }
        if self.eat("[") {
            let mut items = vec![self.binary(0)?];
            while self.eat(",") {
                items.push(self.binary(0)?);
            }
            if items.iter().map(weight).sum::<usize>() > MAX_ITEMS {
                return Err(too_long());
            }
            return self.expect("]").map(|()| Value::List(items));
        }
        if let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            let (text, rest) = self
                .rest
                .split_once(quote)
                .ok_or_else(|| self.unexpected())?;
            if text.contains("${") || text.contains('\\') {
                return Err(self.unexpected());
            }
            self.rest = rest;
            return Ok(Value::Text(text.to_owned()));
        }
        let start = self.rest.trim_start();
        let length = start.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let (word, rest) = start.split_at(length.unwrap_or(start.len()));
        let value = match (word.parse(), self.variables.get(word)) {
            (Ok(number), _) => Value::Number(number),
            (_, Some(value)) => value.clone(),
            _ if word.is_empty() => return Err(self.unexpected()),
            _ => return Err(Diagnostic::input(format!("`{word}` has no value"))),
        };
        self.rest = rest;
        Ok(value)
    }
}

/// How much a value holds. Bounding it stops a loop that doubles one.
fn weight(value: &Value) -> usize {
    match value {
        Value::List(items) => 1 + items.iter().map(weight).sum::<usize>(),
        Value::Text(text) => 1 + text.len() / 16,
        _ => 1,
    }
}

fn apply(left: Value, operator: &str, right: Value) -> Result<Value> {
    use Value::{List, Number, Text, Truth};
    let unusable = || Diagnostic::input(format!("`{operator}` can't be used on these values"));
    let value = match (&left, operator, &right) {
        (_, "==", _) => Truth(left == right),
        (_, "!=", _) => Truth(left != right),
        (Truth(a), "&&", Truth(b)) => Truth(*a && *b),
        (Truth(a), "||", Truth(b)) => Truth(*a || *b),
        (Text(_), "+", _) | (_, "+", Text(_)) => Text(left.text()? + &right.text()?),
        (List(items), "[]", &Number(index)) => {
            let item = usize::try_from(index)
                .ok()
                .and_then(|index| items.get(index));
            item.cloned()
                .ok_or_else(|| Diagnostic::input(format!("the list has no item {index}")))?
        }
        (&Number(a), ".." | "..<", &Number(b)) if a.abs_diff(b) >= MAX_ITEMS as u128 => {
            return Err(too_long());
        }
        (&Number(a), ".." | "..<", &Number(b)) => {
            let mut items = Vec::from_iter((a.min(b)..=a.max(b)).map(Number));
            if a > b {
                items.reverse();
            }
            if operator == "..<" {
                items.pop();
            }
            List(items)
        }
        (&Number(a), "/", &Number(b)) if a.checked_rem(b).is_some_and(|rest| rest != 0) => {
            return Err(
                Diagnostic::input(format!("{a} / {b} is not a whole number"))
                    .fix("write the number out"),
            );
        }
        (&Number(a), _, &Number(b)) => match operator {
            "<" | "lt" => Some(Truth(a < b)),
            ">" | "gt" => Some(Truth(a > b)),
            "<=" | "lte" => Some(Truth(a <= b)),
            ">=" | "gte" => Some(Truth(a >= b)),
            "+" => a.checked_add(b).map(Number),
            "-" => a.checked_sub(b).map(Number),
            "*" => a.checked_mul(b).map(Number),
            "/" => a.checked_div(b).map(Number),
            "%" => a.checked_rem(b).map(Number),
            _ => None,
        }
        .ok_or_else(unusable)?,
        _ => return Err(unusable()),
    };
    if weight(&value) > MAX_ITEMS + 1 {
        return Err(too_long());
    }
    Ok(value)
}

fn too_long() -> Diagnostic {
    Diagnostic::input("the script grows too long").fix(format!("list at most {MAX_ITEMS} tests"))
}

fn too_deep() -> Diagnostic {
    Diagnostic::input(format!("the script nests more than {MAX_NESTING} deep"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_conditions_and_values_expand_to_lines_that_know_their_origin() {
        let source = "<#-- two\nlines --><#assign n = 10 * 10000 />\n<#list [\"a\", 'b'] as kind>\n\
            <#list 2..1 as i>\n<#if (i > 1) && kind != \"b\">gen ${n?c}<#else>gen ${-i + n / 2} ${kind + i}</#if> > $\n\
            </#list></#list>";
        let mut lines = expand(source).unwrap();
        lines.retain(|(_, line)| !line.trim().is_empty());
        let texts = Vec::from_iter(lines.iter().map(|(_, line)| line.trim()));
        let expected = [
            "gen 100000 > $",
            "gen 49999 a1 > $",
            "gen 49998 b2 > $",
            "gen 49999 b1 > $",
        ];
        assert_eq!(texts, expected);
        assert!(lines.iter().all(|&(number, _)| number == 5));
    }

    #[test]
    fn what_is_unknown_or_endless_is_refused() {
        let doubling = "<#assign a = [1]><#list 1..99 as i><#assign a = [a, a]></#list>";
        let nested = "<#list 1..9999 as i><#list 1..9999 as j></#list></#list>";
        for (source, words) in [
            ("\n${m}", "`m` has no value"),
            ("<#macro x>", "can't be used"),
            ("<#list 1..2 as i>", "is missing"),
            ("${7 / 2}", "not a whole number"),
            ("${1 / 0}", "can't be used"),
            ("${1.5}", "can't read"),
            (doubling, "too long"),
            (nested, "too long"),
            (
                "<#list 1..9999 as i><#assign a = 1..9999></#list>",
                "too long",
            ),
            (&format!("${{{}}}", "(".repeat(9999)), "nests"),
        ] {
            let error = expand(source).unwrap_err().brief();
            assert!(error.contains(words), "{source}: {error}");
        }
    }
}
