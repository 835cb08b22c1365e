//! Reads an input strictly: one space between values, LF after every line, nothing else.
//!
//! A mismatch is a small value that `mismatch` words only if it ends the
//! reading, since `one of` meets one on most lines of a valid input.

use std::sync::Arc;

use super::date;
use super::expr::{Expr, Int, MAX_MAGNITUDE};
use super::grammar::{
    BlockId, Choice, Domain, Grammar, Graph, MAX_VALUES, Node, ROOT, Repeat, Span, Until, Var,
    VarId,
};
use super::instance::Instance;
use super::mismatch::{Mismatch, MismatchKind};
use super::state::{State, Turn, first_repeat};
use crate::base::diagnostic::Result;

/// Steps for any input, and more for each of its bytes.
const BASE_STEPS: i64 = 20_000_000;
const STEPS_PER_BYTE: i64 = 200;

type ReadResult<T = ()> = std::result::Result<T, Mismatch>;

pub fn read(grammar: &Arc<Grammar>, input: &[u8]) -> Result<Instance> {
    let state = State::new(grammar, BASE_STEPS + STEPS_PER_BYTE * input.len() as i64);
    let mut reader = Reader {
        grammar,
        input,
        state,
        offset: 0,
        token: 0,
        line_is_empty: true,
        values: 0,
    };
    let outcome = reader.block(ROOT).and_then(|()| match reader.peek() {
        None => Ok(()),
        Some(_) => Err(reader.here(MismatchKind::Surplus, Span::default())),
    });
    match outcome {
        Ok(()) => Ok(Instance {
            grammar: grammar.clone(),
            columns: reader.state.columns.into(),
            missed: reader.state.missed,
        }),
        Err(mismatch) => Err(mismatch.explain(grammar, &reader.state, input)),
    }
}

struct Reader<'a> {
    grammar: &'a Grammar,
    input: &'a [u8],
    state: State<'a>,
    offset: usize,
    /// Where the latest value starts.
    token: usize,
    line_is_empty: bool,
    values: usize,
}

impl Reader<'_> {
    fn peek(&self) -> Option<u8> {
        self.input.get(self.offset).copied()
    }

    fn here(&self, found: MismatchKind, rule: Span) -> Mismatch {
        Mismatch {
            offset: self.offset,
            found,
            rule,
            item: None,
        }
    }

    fn at_token(&self, found: MismatchKind, rule: Span) -> Mismatch {
        Mismatch {
            offset: self.token,
            found,
            rule,
            item: None,
        }
    }

    fn eval(&self, expr: &Expr, rule: Span) -> ReadResult<Int> {
        self.state
            .eval(expr)
            .ok_or_else(|| self.at_token(MismatchKind::Undefined, rule))
    }

    fn block(&mut self, block: BlockId) -> ReadResult {
        let grammar = self.grammar;
        self.state.enter(block);
        if self.state.is_exhausted() || self.values > MAX_VALUES {
            return Err(self.here(MismatchKind::TooMuch, Span::default()));
        }
        for node in &grammar.blocks[block].nodes {
            match node {
                Node::Literal(text, at) => {
                    self.separator(MismatchKind::NoLiteral, *at)?;
                    if !self.take_word(text) {
                        return Err(self.here(MismatchKind::NoLiteral, *at));
                    }
                }
                Node::EndLine(at) => {
                    if self.peek() != Some(b'\n') {
                        return Err(self.here(MismatchKind::NoLineEnd, *at));
                    }
                    self.offset += 1;
                    self.line_is_empty = true;
                }
                Node::Scalar(id) => {
                    let value = self.value(*id, self.bounds(&grammar.vars[*id])?)?;
                    self.state.push(*id, value);
                    self.values += 1;
                }
                Node::Sequence(id) => self.sequence(*id)?,
                Node::Let(id, value) => self
                    .state
                    .push(*id, self.eval(value, grammar.vars[*id].at)?),
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Choice(choice) => self.choice(choice)?,
                Node::Require(rule) if rule.scope.is_hint => {}
                Node::Require(rule) => match rule.scope.subtask {
                    Some(subtask) => self.state.observe(subtask, &rule.condition),
                    None if self.state.holds(&rule.condition) => {}
                    None => return Err(self.at_token(MismatchKind::Unmet(block), rule.at)),
                },
                Node::Remember(accumulator, vars) => self.state.remember(*accumulator, vars),
                Node::Spend(..) => {}
            }
        }
        Ok(())
    }

    fn separator(&mut self, missing: MismatchKind, rule: Span) -> ReadResult {
        if !self.line_is_empty {
            if self.peek() != Some(b' ') {
                return Err(self.here(missing, rule));
            }
            self.offset += 1;
        }
        self.token = self.offset;
        self.line_is_empty = false;
        Ok(())
    }

    fn ends_token(&self, offset: usize) -> bool {
        self.input
            .get(offset)
            .is_none_or(|byte| matches!(byte, b' ' | b'\n' | b'\r' | b'\t'))
    }

    fn take_word(&mut self, word: &str) -> bool {
        let matches = self.input[self.offset..].starts_with(word.as_bytes())
            && self.ends_token(self.offset + word.len());
        if matches {
            self.offset += word.len();
        }
        matches
    }

    fn bounds(&self, var: &Var) -> ReadResult<(Int, Int)> {
        Ok((
            self.eval(&var.low, var.at)?.max(-MAX_MAGNITUDE),
            self.eval(&var.high, var.at)?.min(MAX_MAGNITUDE),
        ))
    }

    fn value(&mut self, id: VarId, (low, high): (Int, Int)) -> ReadResult<Int> {
        let var = &self.grammar.vars[id];
        self.separator(MismatchKind::NoValue(id), var.at)?;
        let value = match var.domain.symbols() {
            Some(symbols) => symbols
                .iter()
                .position(|symbol| self.take_word(symbol))
                .map(|index| index as Int),
            None if let Domain::Date { separator } = var.domain => self.date(separator),
            None => self.number(var.domain.decimals()),
        };
        match (value, &var.domain) {
            (None, _) => Err(self.at_token(MismatchKind::NoValue(id), var.at)),
            (Some(value), Domain::Listed(listed)) if listed.binary_search(&value).is_err() => {
                Err(self.at_token(MismatchKind::NoValue(id), var.at))
            }
            (Some(value), _) if value < low || value > high => {
                Err(self.at_token(MismatchKind::OutOfRange(id, low, high), var.at))
            }
            (Some(value), _) => Ok(value),
        }
    }

    fn date(&mut self, separator: u8) -> Option<Int> {
        let end = self.offset + date::LENGTH;
        let days = date::parse(self.input.get(self.offset..end)?, separator)?;
        self.offset = end;
        self.ends_token(end).then_some(days)
    }

    /// A number with no `+`, no leading zero, no exponent and no `-0`. One too long saturates.
    /// `-0.00` passes, since that is how a small negative number is printed.
    fn number(&mut self, decimals: u32) -> Option<Int> {
        let rest = &self.input[self.offset..];
        let sign = usize::from(rest.first() == Some(&b'-'));
        let digits_at = |from: usize| {
            let tail = &rest[from..];
            &tail[..tail
                .iter()
                .position(|byte| !byte.is_ascii_digit())
                .unwrap_or(tail.len())]
        };
        let whole = digits_at(sign);
        let mut end = sign + whole.len();
        let mut fraction: &[u8] = &[];
        if rest.get(end) == Some(&b'.') {
            fraction = Some(digits_at(end + 1))
                .filter(|digits| (1..=decimals as usize).contains(&digits.len()))?;
            end += 1 + fraction.len();
        }
        if whole.is_empty()
            || (whole[0] == b'0' && whole.len() > 1)
            || !self.ends_token(self.offset + end)
        {
            return None;
        }
        let magnitude = if decimals == 0 && whole.len() < 20 {
            whole
                .iter()
                .fold(0, |value: u64, digit| value * 10 + u64::from(digit - b'0'))
                .into()
        } else {
            let digits = whole
                .iter()
                .chain(fraction)
                .map(|digit| Int::from(digit - b'0'));
            let value = digits.fold(0, |value: Int, digit| {
                value.saturating_mul(10).saturating_add(digit)
            });
            value.saturating_mul(Int::pow(10, decimals - fraction.len() as u32))
        };
        self.offset += end;
        if sign == 1 {
            (magnitude != 0 || !fraction.is_empty()).then_some(-magnitude)
        } else {
            Some(magnitude)
        }
    }

    /// The least and the greatest length of a sequence or a repeat.
    fn lengths(&self, id: VarId) -> ReadResult<(usize, usize)> {
        let var = &self.grammar.vars[id];
        let Some(count) = &var.count else {
            return Ok((1, 1));
        };
        let (least, most) = (
            self.eval(count.least(), var.at)?,
            self.eval(count.most(), var.at)?,
        );
        if most < least.max(0) {
            return Err(self.at_token(MismatchKind::NoSuchLength(most), var.at));
        }
        if least > MAX_VALUES as Int {
            return Err(self.at_token(MismatchKind::TooMuch, var.at));
        }
        Ok((least.max(0) as usize, most.min(MAX_VALUES as Int) as usize))
    }

    fn sequence(&mut self, id: VarId) -> ReadResult {
        let var = &self.grammar.vars[id];
        let (least, most) = self.lengths(id)?;
        let (base, start) = (
            self.state.columns[id].values.len(),
            self.offset + usize::from(!self.line_is_empty),
        );
        if var.is_text() {
            self.letters(id, most, var.sets_length())?;
        } else if most > 0 {
            let bounds = self.bounds(var)?;
            for item in 0..most {
                if item >= least && matches!(self.peek(), None | Some(b'\n')) {
                    break;
                }
                let value = self.value(id, bounds).map_err(|mismatch| Mismatch {
                    item: Some(item),
                    ..mismatch
                })?;
                self.state.push(id, value);
            }
        }
        let length = self.state.columns[id].values.len() - base;
        self.state.columns[id].lengths.push(length);
        self.values += length;
        self.state.spend_steps(length);
        let values = &self.state.columns[id].values[base..];
        if length < least || length > most {
            return Err(self.here(MismatchKind::WrongLength(id, length, least, most), var.at));
        }
        let Some((item, found)) = broken_trait(id, var, values) else {
            return Ok(());
        };
        let offset = match var.domain.symbols().filter(|_| var.is_text()) {
            Some(letters) => values[..item]
                .iter()
                .map(|&letter| letters[letter as usize].len())
                .sum(),
            None => self.input[start..]
                .split(|&byte| byte == b' ')
                .take(item)
                .map(|token| token.len() + 1)
                .sum::<usize>(),
        };
        Err(Mismatch {
            offset: start + offset,
            found,
            rule: var.at,
            item: Some(item),
        })
    }

    fn letters(&mut self, id: VarId, most: usize, is_free: bool) -> ReadResult {
        let var = &self.grammar.vars[id];
        let letters = var.domain.symbols().unwrap_or_default();
        if most == 0
            || (!self.line_is_empty && self.peek() != Some(b' '))
            || self.peek() == Some(b'\n')
        {
            return Ok(());
        }
        self.separator(MismatchKind::NoValue(id), var.at)?;
        let mut ascii = [None; 128];
        for (index, letter) in letters
            .iter()
            .enumerate()
            .filter(|(_, letter)| letter.len() == 1)
        {
            ascii[usize::from(letter.as_bytes()[0])] = Some(index as u8);
        }
        let mut length = 0;
        // A string of a stated length ends at a space that may also be one of its letters.
        while let Some(byte) = self
            .peek()
            .filter(|&byte| is_free || length < most || byte != b' ')
        {
            let rest = &self.input[self.offset..];
            let index = match ascii.get(usize::from(byte)) {
                Some(index) => index.map(usize::from),
                None => letters
                    .iter()
                    .position(|letter| rest.starts_with(letter.as_bytes())),
            };
            let Some(index) = index.filter(|_| length <= MAX_VALUES) else {
                break;
            };
            self.state.push(id, index as Int);
            self.offset += letters[index].len();
            length += 1;
        }
        if length == 0 || !self.ends_token(self.offset) {
            return Err(Mismatch {
                item: Some(length),
                ..self.here(MismatchKind::NoLetter(id), var.at)
            });
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat) -> ReadResult {
        let at = self.grammar.vars[repeat.var].at;
        let (least, most) = self.lengths(repeat.var)?;
        let (start, mut turns) = (self.offset, 0);
        loop {
            let rest = &self.input[self.offset..];
            let has_ended = match &repeat.until {
                Until::Counted => turns == most,
                Until::EndOfLine => matches!(self.peek(), None | Some(b'\n')),
                Until::EndOfFile => rest.is_empty(),
                Until::Line(line) => rest
                    .strip_prefix(line.as_bytes())
                    .is_some_and(|rest| rest.starts_with(b"\n")),
            };
            if has_ended && turns >= least {
                break;
            }
            if has_ended || turns == most {
                return Err(self.here(MismatchKind::WrongTurns(least, most), at));
            }
            self.state.turns[repeat.var] = Turn {
                index: turns,
                of: most,
            };
            self.block(repeat.body)?;
            turns += 1;
        }
        if let Until::Line(line) = &repeat.until {
            self.offset += line.len() + 1;
        }
        self.state.push(repeat.var, turns as Int);
        repeat
            .graph
            .as_ref()
            .map_or(Ok(()), |graph| self.graph(graph, turns, start, at))
    }

    fn graph(&self, graph: &Graph, count: usize, start: usize, at: Span) -> ReadResult {
        let vertices = self.eval(&graph.vertices, at)?;
        if !(0..=MAX_VALUES as Int).contains(&vertices) {
            return Err(self.at_token(
                if vertices < 0 {
                    MismatchKind::NoSuchLength(vertices)
                } else {
                    MismatchKind::TooMuch
                },
                at,
            ));
        }
        let [from, to] = graph.ends.map(|end| {
            let labels = &self.state.columns[end].values;
            labels[labels.len() - count..]
                .iter()
                .map(|label| (label - graph.first) as u32)
        });
        self.state.spend_steps(vertices as usize);
        let Some((edge, fault)) = graph
            .rules
            .check(vertices as usize, &from.zip(to).collect::<Vec<_>>())
        else {
            return Ok(());
        };
        let lines = self.input[start..].split(|&byte| byte == b'\n');
        let offset = start + lines.take(edge).map(|line| line.len() + 1).sum::<usize>();
        Err(Mismatch {
            offset,
            found: MismatchKind::Graph(fault, graph.first),
            rule: at,
            item: None,
        })
    }

    /// Takes the first branch that fits. If none does, the one that got furthest says why.
    fn choice(&mut self, choice: &Choice) -> ReadResult {
        let at = self.grammar.vars[choice.var].at;
        if let Some(condition) = &choice.condition {
            let branch = usize::from(self.eval(condition, at)? == 0);
            self.state.push(choice.var, branch as Int);
            return self.block(choice.branches[branch]);
        }
        let start = (self.offset, self.token, self.line_is_empty, self.values);
        let mut furthest = self.here(MismatchKind::NoBranch, at);
        furthest.offset += usize::from(!self.line_is_empty && self.peek() == Some(b' '));
        for (index, &branch) in choice.branches.iter().enumerate() {
            match State::try_or_roll_back(
                self,
                |reader| &mut reader.state,
                branch,
                |reader| reader.block(branch),
            ) {
                Ok(()) => {
                    self.state.push(choice.var, index as Int);
                    return Ok(());
                }
                Err(mismatch) if mismatch.found == MismatchKind::TooMuch => return Err(mismatch),
                Err(mismatch) if mismatch.says_more_than(&furthest) => {
                    furthest = mismatch.rolled_back()
                }
                Err(_) => {}
            }
            (self.offset, self.token, self.line_is_empty, self.values) = start;
        }
        Err(furthest)
    }
}

/// The first item that is out of order, repeated, or a space at an end.
fn broken_trait(id: VarId, var: &Var, values: &[Int]) -> Option<(usize, MismatchKind)> {
    let traits = var.traits;
    if traits.sorted || traits.descending {
        let is_wrong = |pair: &[Int]| {
            if traits.sorted {
                pair[0] > pair[1]
            } else {
                pair[0] < pair[1]
            }
        };
        if let Some(before) = values.windows(2).position(is_wrong) {
            return Some((before + 1, MismatchKind::OutOfOrder(id)));
        }
    }
    if let Some(item) = traits.distinct.then(|| first_repeat(values)).flatten() {
        return Some((item, MismatchKind::Repeated(id)));
    }
    let space = var.trimmed_space()?;
    let ends = [0, values.len().checked_sub(1)?];
    ends.into_iter()
        .find(|&end| values[end] == space)
        .map(|end| (end, MismatchKind::Untrimmed(id)))
}
