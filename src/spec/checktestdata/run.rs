//! Runs a parsed script over one input.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::pattern::Pattern;
use super::syntax::{Action, Bound, Command, Expr, Loop, Place, Program, Range, Test};
use super::value::Value;

const MAX_MEMORY_BYTES: u64 = 2 << 30;
/// About what one item of an array takes in its two tables.
const ITEM_BYTES: u64 = 200;
const MOST_PATTERNS: usize = 64;

/// The error says why the input is refused.
type Checked<T> = Result<T, String>;

pub fn check(program: &Program, input: &[u8], time: Duration) -> Checked<()> {
    let mut run = Run {
        names: &program.names,
        input,
        at: 0,
        command_start: 0,
        line: None,
        variables: program.names.iter().map(|_| Variable::default()).collect(),
        patterns: HashMap::new(),
        deadline: Instant::now() + time,
    };
    let checked = run.block(&program.commands).and_then(|()| {
        (run.command_start, run.line) = (run.at, None);
        run.act(&Action::Eof)
    });
    checked.map_err(|why| {
        let before = &input[..run.command_start];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let column = before
            .iter()
            .rev()
            .take_while(|&&byte| byte != b'\n')
            .count()
            + 1;
        let source = run.line.map(|line| format!(" (line {line} of the script)"));
        format!(
            "line {line}, column {column}: {why}{}",
            source.unwrap_or_default()
        )
    })
}

#[derive(Default)]
struct Variable {
    /// Its value with no index.
    plain: Option<Value>,
    items: HashMap<Vec<Value>, Value>,
    /// How many items have each value.
    counts: HashMap<Value, usize>,
    bytes: u64,
}

impl Variable {
    fn set(&mut self, index: Vec<Value>, value: Value) {
        if index.is_empty() {
            self.plain = Some(value);
            return;
        }
        let index_bytes: u64 = index.iter().map(Value::heap_bytes).sum();
        self.bytes += ITEM_BYTES + index_bytes + value.heap_bytes();
        *self.counts.entry(value.to_key()).or_default() += 1;
        let Some(old) = self.items.insert(index, value) else {
            return;
        };
        self.bytes -= ITEM_BYTES + index_bytes + old.heap_bytes();
        let key = old.to_key();
        if let Some(count @ 2..) = self.counts.remove(&key) {
            self.counts.insert(key, count - 1);
        }
    }
}

struct Run<'a> {
    names: &'a [String],
    input: &'a [u8],
    at: usize,
    /// Where in the input the present command began, and its line in the script.
    command_start: usize,
    line: Option<usize>,
    variables: Vec<Variable>,
    patterns: HashMap<Arc<[u8]>, Pattern>,
    deadline: Instant,
}

impl<'a> Run<'a> {
    fn block(&mut self, commands: &[Command]) -> Checked<()> {
        for command in commands {
            (self.command_start, self.line) = (self.at, Some(command.line));
            self.check_time()?;
            self.act(&command.action)?;
        }
        Ok(())
    }

    fn check_time(&self) -> Checked<()> {
        match Instant::now() < self.deadline {
            true => Ok(()),
            false => Err("the script ran out of time".into()),
        }
    }

    fn act(&mut self, action: &Action) -> Checked<()> {
        match action {
            Action::Eof if self.rest().is_empty() => Ok(()),
            Action::Eof => Err(self.expected("the end of the input")),
            Action::Int(range, into) => {
                let value = self.read_integer()?;
                self.check_range(&value, range, true)?;
                self.store(into.as_ref(), value)
            }
            Action::Float {
                range,
                decimals,
                into,
                is_scientific,
            } => {
                let value = self.read_float(decimals.as_ref(), *is_scientific)?;
                self.check_range(&value, range, false)?;
                self.store(into.as_ref(), value)
            }
            Action::String(text) => {
                let text = self.evaluate(text)?.into_text()?;
                if !self.rest().starts_with(&text) {
                    return Err(self.expected(&Value::Text(text).to_string()));
                }
                self.at += text.len();
                Ok(())
            }
            Action::Regex(pattern, into) => {
                let value = self.read_match(self.evaluate(pattern)?.into_text()?)?;
                self.store(into.as_ref(), value)
            }
            Action::Assert(test) if self.holds(test)? => Ok(()),
            Action::Assert(_) => Err("an assertion fails".into()),
            Action::Set(assignments) => assignments
                .iter()
                .try_for_each(|(place, value)| self.store(Some(place), self.evaluate(value)?)),
            Action::Unset(variables) => {
                for &variable in variables {
                    self.variables[variable] = Variable::default();
                }
                Ok(())
            }
            Action::Loop(repeated) => self.repeat(repeated),
            Action::If(test, then, _) if self.holds(test)? => self.block(then),
            Action::If(_, _, otherwise) => self.block(otherwise),
        }
    }

    fn repeat(&mut self, repeated: &Loop) -> Checked<()> {
        let count = match &repeated.bound {
            Bound::Count(count) => i64::from(self.evaluate(count)?.to_count()?),
            Bound::While(_) => i64::MAX,
        };
        for turn in 0.. {
            self.check_time()?;
            self.store(repeated.counter.as_ref(), Value::Small(turn))?;
            match &repeated.bound {
                Bound::While(test) if !self.holds(test)? => break,
                _ if turn == count => break,
                _ if turn > 0 => self.block(repeated.separator.as_slice())?,
                _ => {}
            }
            self.block(&repeated.body)?;
        }
        Ok(())
    }

    fn rest(&self) -> &'a [u8] {
        &self.input[self.at..]
    }

    fn expected(&self, what: &str) -> String {
        let rest = &self.input[self.command_start..];
        let line = rest.split_inclusive(|&byte| byte == b'\n').next();
        match line {
            Some(line) => {
                let found = Value::Text(line[..line.len().min(20)].into());
                format!("expected {what}, found {found}")
            }
            None => format!("expected {what}, found the end of the input"),
        }
    }

    fn eat(&mut self, any_of: &[u8]) -> bool {
        let is_next = self
            .rest()
            .first()
            .is_some_and(|next| any_of.contains(next));
        self.at += usize::from(is_next);
        is_next
    }

    fn digits(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += length;
        &rest[..length]
    }

    /// The number that the present command has read.
    fn number(&self) -> Checked<Value> {
        Value::number(&String::from_utf8_lossy(
            &self.input[self.command_start..self.at],
        ))
    }

    fn read_integer(&mut self) -> Checked<Value> {
        let is_negative = self.eat(b"-");
        let digits = self.digits();
        if !is_plain(digits) || is_negative && digits == b"0" {
            return Err(self.expected("an integer"));
        }
        self.number()
    }

    fn read_float(
        &mut self,
        decimals: Option<&Range>,
        is_scientific: Option<bool>,
    ) -> Checked<Value> {
        self.eat(b"-");
        let whole = self.digits();
        let fraction = self.eat(b".").then(|| self.digits());
        let exponent = (is_scientific != Some(false) && self.eat(b"eE")).then(|| {
            self.eat(b"+-");
            self.digits()
        });
        if !is_plain(whole)
            || fraction.is_some_and(<[u8]>::is_empty)
            || !exponent.is_none_or(is_plain)
        {
            return Err(self.expected("a number"));
        }
        if is_scientific == Some(true) && exponent.is_none() {
            return Err(self.expected("a number with an exponent"));
        }
        if let Some(range) = decimals {
            if exponent.is_some() && !(matches!(whole, [b'1'..=b'9']) && fraction.is_some()) {
                return Err(self.expected("one digit from 1 to 9 before the point"));
            }
            self.evaluate(&range[0])?.to_count()?;
            let count = Value::Small(fraction.unwrap_or_default().len() as i64);
            self.check_range(&count, range, true)
                .map_err(|why| format!("the count of decimals: {why}"))?;
        }
        self.number()?.to_float()
    }

    fn read_match(&mut self, source: Arc<[u8]>) -> Checked<Value> {
        let shown = Value::Text(source.clone());
        if !self.patterns.contains_key(&source) {
            let bytes: u64 = self.patterns.values().map(Pattern::heap_bytes).sum();
            if self.patterns.len() == MOST_PATTERNS || bytes > MAX_MEMORY_BYTES / 8 {
                self.patterns.clear();
            }
            self.patterns
                .extend(Pattern::new(&source).map(|pattern| (source.clone(), pattern)));
        }
        let rest = self.rest();
        let Some(pattern) = self.patterns.get_mut(&source) else {
            return Err(format!(
                "{shown} is no regular expression, or too large a one"
            ));
        };
        let Some(length) = pattern.matched_length(rest) else {
            return Err(self.expected(&format!("a match of {shown}")));
        };
        self.at += length;
        Ok(Value::Text(rest[..length].into()))
    }

    fn check_range(
        &self,
        value: &Value,
        [least, most]: &Range,
        is_of_integers: bool,
    ) -> Checked<()> {
        let (least, most) = (self.evaluate(least)?, self.evaluate(most)?);
        if is_of_integers && !(least.is_integer() && most.is_integer()) {
            return Err(format!("the bounds {least} and {most} must be integers"));
        }
        if value.compare(&least)?.is_lt() || value.compare(&most)?.is_gt() {
            return Err(format!("{value} is not from {least} to {most}"));
        }
        Ok(())
    }

    fn index(&self, place: &Place) -> Checked<Vec<Value>> {
        let integer = |index| match self.evaluate(index)? {
            value if value.is_integer() => Ok(value),
            value => Err(format!("the index {value} is no integer")),
        };
        place.indices.iter().map(integer).collect()
    }

    fn store(&mut self, place: Option<&Place>, value: Value) -> Checked<()> {
        let Some(place) = place else {
            return Ok(());
        };
        let index = self.index(place)?;
        self.variables[place.variable].set(index, value);
        let bytes = || {
            self.variables
                .iter()
                .map(|variable| variable.bytes)
                .sum::<u64>()
        };
        if !place.indices.is_empty() && bytes() > MAX_MEMORY_BYTES {
            return Err("the script ran out of memory".into());
        }
        Ok(())
    }

    fn evaluate(&self, expr: &Expr) -> Checked<Value> {
        match expr {
            Expr::Literal(value) => Ok(value.clone()),
            Expr::Read(place) => {
                let (variable, index) = (&self.variables[place.variable], self.index(place)?);
                let value = match index.is_empty() {
                    true => variable.plain.as_ref(),
                    false => variable.items.get(&index),
                };
                value.cloned().ok_or_else(|| {
                    let index = String::from_iter(index.iter().map(|it| format!("[{it}]")));
                    format!("`{}{index}` has no value", self.names[place.variable])
                })
            }
            Expr::Length(text) => Ok(Value::Small(self.evaluate(text)?.into_text()?.len() as i64)),
            Expr::Chain(first, rest) => {
                let mut value = self.evaluate(first)?;
                for (operator, operand) in rest {
                    value = value.apply(*operator, &self.evaluate(operand)?)?;
                    if !matches!(value, Value::Small(_)) {
                        self.check_time()?;
                    }
                }
                Ok(value)
            }
        }
    }

    fn holds(&self, test: &Test) -> Checked<bool> {
        Ok(match test {
            Test::Not(test) => !self.holds(test)?,
            Test::Chain(first, rest) => {
                let mut holds = self.holds(first)?;
                for (is_and, test) in rest {
                    // Otherwise the left side has decided.
                    if holds == *is_and {
                        holds = self.holds(test)?;
                    }
                }
                holds
            }
            Test::Compare(left, holds, right) => {
                holds(self.evaluate(left)?.compare(&self.evaluate(right)?)?)
            }
            Test::IsEof => self.rest().is_empty(),
            Test::Match(any_of) => {
                let any_of = self.evaluate(any_of)?.into_text()?;
                self.rest()
                    .first()
                    .is_some_and(|next| any_of.contains(next))
            }
            Test::Unique(variables) => self.are_unique(variables),
            Test::InArray(value, variable) => {
                let key = self.evaluate(value)?.to_key();
                self.variables[*variable].counts.contains_key(&key)
            }
        })
    }

    /// Whether the arrays have the same indices, and no two indices the same values in all.
    fn are_unique(&self, variables: &[usize]) -> bool {
        let arrays = Vec::from_iter(variables.iter().map(|&it| &self.variables[it].items));
        let mut seen = HashSet::new();
        let is_new = |index| {
            let row = arrays
                .iter()
                .map(|array| array.get(index).map(Value::to_key));
            row.collect::<Option<Vec<_>>>()
                .is_some_and(|row| seen.insert(row))
        };
        arrays.iter().all(|array| array.len() == arrays[0].len()) && arrays[0].keys().all(is_new)
    }
}

/// Whether there are digits, with no zero in front.
fn is_plain(digits: &[u8]) -> bool {
    matches!(digits, [b'0'] | [b'1'..=b'9', ..])
}
