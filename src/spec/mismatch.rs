//! Words the first place where an input leaves its spec: line, column and rule.

use super::expr::{Aggregate, Expr, Int};
use super::grammar::{BlockId, Domain, Grammar, MAX_VALUES, Node, ROOT, Role, Span, Var, VarId};
use super::graph::GraphFault;
use super::instance::show;
use super::state::State;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MismatchKind {
    NoValue(VarId),
    NoLetter(VarId),
    NoLiteral,
    NoLineEnd,
    NoBranch,
    Surplus,
    OutOfRange(VarId, Int, Int),
    /// The length found, the least and the most.
    WrongLength(VarId, usize, usize, usize),
    WrongTurns(usize, usize),
    NoSuchLength(Int),
    OutOfOrder(VarId),
    Repeated(VarId),
    Untrimmed(VarId),
    /// With the label of the first vertex.
    Graph(GraphFault, Int),
    /// A rule of this block fails.
    Unmet(BlockId),
    /// A rule fails, on values that are no longer kept.
    UnmetInBranch,
    Undefined,
    TooMuch,
}

#[derive(Clone, Copy, Debug)]
pub struct Mismatch {
    pub offset: usize,
    pub found: MismatchKind,
    /// The part of the spec that was being read.
    pub rule: Span,
    /// The index in a sequence, from 0.
    pub item: Option<usize>,
}

impl Mismatch {
    /// A branch that fits but for a rule says more than that none starts so.
    pub fn says_more_than(&self, other: &Self) -> bool {
        let is_rule = matches!(
            self.found,
            MismatchKind::Unmet(_) | MismatchKind::UnmetInBranch
        );
        self.offset > other.offset
            || self.offset == other.offset && is_rule && other.found == MismatchKind::NoBranch
    }

    pub fn rolled_back(self) -> Self {
        if matches!(self.found, MismatchKind::Unmet(_)) {
            Self {
                found: MismatchKind::UnmetInBranch,
                ..self
            }
        } else {
            self
        }
    }

    pub fn explain(&self, grammar: &Grammar, state: &State, input: &[u8]) -> Diagnostic {
        let place = Place {
            file: "input".into(),
            ..Place::of_offset(input, self.offset)
        };
        let mut error = Diagnostic::input(self.message(grammar, state, input)).at(place);
        if self.rule != Span::default() {
            let Place { file, line, .. } = grammar.place(self.rule);
            let rule = text::shorten(&grammar.text(self.rule).replace('\n', " "), 100);
            error = error.cause(format!(
                "the rule is `{rule}` ({file}:{})",
                line.unwrap_or(1)
            ));
        }
        match self.fix(input) {
            Some(fix) => error.fix(fix),
            None => error,
        }
    }

    fn message(&self, grammar: &Grammar, state: &State, input: &[u8]) -> String {
        let found = describe(input, self.offset);
        let rule = text::shorten(&grammar.text(self.rule).replace('\n', " "), 60);
        let name = |id: VarId| match (&grammar.vars[id], self.item) {
            (var, _) if var.role == Role::Vertex => "a vertex".to_owned(),
            (var, Some(item)) => format!("`{}[{}]`", var.name, item + 1),
            (var, None) => format!("`{}`", var.name),
        };
        let range = |least, most| {
            if least == most {
                format!("{least}")
            } else {
                format!("{least} to {most}")
            }
        };
        match self.found {
            MismatchKind::NoValue(id) if grammar.vars[id].role == Role::Vertex => {
                format!("expected a vertex, found {found}")
            }
            MismatchKind::NoValue(id) => {
                format!(
                    "expected {} for {}, found {found}",
                    wanted(&grammar.vars[id]),
                    name(id)
                )
            }
            MismatchKind::NoLetter(id) => {
                let letter =
                    String::from_utf8_lossy(&input[self.offset..input.len().min(self.offset + 4)]);
                let letter = letter
                    .chars()
                    .next()
                    .filter(|letter| !letter.is_whitespace());
                let found = letter.map_or(found, |letter| format!("`{}`", letter.escape_debug()));
                format!(
                    "expected {} for {}, found {found}",
                    wanted(&grammar.vars[id]),
                    name(id)
                )
            }
            MismatchKind::NoLiteral => {
                format!("expected `{}`, found {found}", rule.trim_matches('"'))
            }
            MismatchKind::NoLineEnd => match input.get(self.offset..self.offset + 2) {
                Some([b' ', next]) if next.is_ascii_graphic() => {
                    format!(
                        "expected the end of the line, found {}",
                        describe(input, self.offset + 1)
                    )
                }
                _ => format!("expected the end of the line, found {found}"),
            },
            MismatchKind::NoBranch => format!("no branch of `one of` starts with {found}"),
            MismatchKind::Surplus => format!("expected the end of the input, found {found}"),
            MismatchKind::OutOfRange(id, low, high) => {
                let [low, high] = [low, high].map(|bound| show(&grammar.vars[id].domain, bound));
                format!(
                    "{} is {}, outside {low}..{high}",
                    name(id),
                    found.trim_matches('`')
                )
            }
            MismatchKind::WrongLength(id, length, least, most) => {
                format!(
                    "{} has {}, not {}",
                    name(id),
                    text::count(length, "letter"),
                    range(least, most)
                )
            }
            MismatchKind::WrongTurns(least, most) => {
                format!(
                    "expected {} turns, then the end; found {found}",
                    range(least, most)
                )
            }
            MismatchKind::NoSuchLength(length) => format!("a length comes to {length}"),
            MismatchKind::OutOfOrder(id) => format!("{} is out of order", name(id)),
            MismatchKind::Repeated(id) => format!("{} repeats an earlier value", name(id)),
            MismatchKind::Untrimmed(id) => {
                format!("`{}` starts or ends with a space", grammar.vars[id].name)
            }
            MismatchKind::Graph(GraphFault::Loop, _) => "this edge joins a vertex to itself".into(),
            MismatchKind::Graph(GraphFault::Repeated, _) => {
                "this edge repeats an earlier one".into()
            }
            MismatchKind::Graph(GraphFault::Unordered, _) => {
                "this edge has its greater vertex first".into()
            }
            MismatchKind::Graph(GraphFault::Cycle, _) => "this edge closes a cycle".into(),
            MismatchKind::Graph(GraphFault::Unreached(vertex), first) => {
                format!(
                    "the graph is not connected: no path joins {first} and {}",
                    Int::from(vertex) + first
                )
            }
            MismatchKind::Unmet(block) => format!(
                "`{rule}` does not hold{}",
                self.values_seen(grammar, state, block)
            ),
            MismatchKind::UnmetInBranch => format!("`{rule}` does not hold"),
            MismatchKind::Undefined => format!("`{rule}` can't be worked out for this input"),
            MismatchKind::TooMuch => {
                format!(
                    "the input is too large: the limit is {MAX_VALUES} values, each soon checked"
                )
            }
        }
    }

    /// The values that a failed rule saw, as in `: sum(a) is 10`.
    fn values_seen(&self, grammar: &Grammar, state: &State, block: BlockId) -> String {
        let mut facts = Vec::new();
        let mut note = |part: &Expr| {
            let (Expr::Value(id) | Expr::Length(id) | Expr::Aggregate(_, id)) = *part else {
                return;
            };
            let (var, name) = (&grammar.vars[id], &grammar.vars[id].name);
            let label = match part {
                _ if var.role == Role::Derived && var.domain.decimals() > 0 => return,
                Expr::Length(_) => format!("len({name})"),
                _ if var.role == Role::Derived => name.clone(),
                Expr::Value(_) => name.clone(),
                Expr::Aggregate(Aggregate::Sum, _) if var.is_size && block == ROOT => {
                    format!("total({name})")
                }
                Expr::Aggregate(Aggregate::Sum, _) => format!("sum({name})"),
                Expr::Aggregate(Aggregate::Min, _) => format!("min({name})"),
                Expr::Aggregate(Aggregate::Max, _) => format!("max({name})"),
                _ => return,
            };
            let domain = if matches!(part, Expr::Length(_)) {
                &Domain::INTEGER
            } else {
                &var.domain
            };
            let value = state.eval(part).filter(|_| domain.symbols().is_none());
            let fact = value.map(|value| format!("{label} is {}", show(domain, value)));
            if let Some(fact) = fact
                && !facts.contains(&fact)
            {
                facts.push(fact);
            }
        };
        for node in &grammar.blocks[block].nodes {
            if let Node::Require(rule) = node
                && rule.at == self.rule
                && !rule.scope.is_hint
            {
                rule.condition.visit(&mut note);
            }
        }
        if facts.is_empty() {
            String::new()
        } else {
            format!(": {}", facts.join(", "))
        }
    }

    fn fix(&self, input: &[u8]) -> Option<&'static str> {
        let is_layout = matches!(
            self.found,
            MismatchKind::NoValue(_)
                | MismatchKind::NoLetter(_)
                | MismatchKind::NoLiteral
                | MismatchKind::NoLineEnd
                | MismatchKind::Surplus
                | MismatchKind::NoBranch
        );
        Some(match &input[self.offset.min(input.len())..] {
            _ if input.starts_with(text::UTF8_BOM) || text::utf16_encoding(input).is_some() => {
                "save the file as UTF-8 with no byte-order mark"
            }
            _ if !is_layout => return None,
            [b'\r', ..] => "save the file with LF line ends",
            [] if self.found == MismatchKind::NoLineEnd => "end the last line with a line break",
            [b' ', b'\n' | b'\r', ..] | [b' '] => "remove the space at the end of the line",
            [b' ', b' ', ..] | [b'\t', ..] => "put exactly one space between values",
            [b' ', ..] if self.found != MismatchKind::NoLineEnd => {
                "put exactly one space between values"
            }
            [b'\n', ..] if self.found == MismatchKind::Surplus => "remove the empty line",
            [b'+', b'0'..=b'9', ..] | [b'0', b'0'..=b'9', ..] | [b'-', b'0', ..]
                if matches!(self.found, MismatchKind::NoValue(_)) =>
            {
                "write numbers with no `+`, no leading zero and no `-0`"
            }
            _ => return None,
        })
    }
}

fn wanted(var: &Var) -> String {
    let list = |items: &[String], between: &str| text::shorten(&items.join(between), 70);
    match &var.domain {
        Domain::Number { decimals: 0 } => "a whole number".into(),
        Domain::Number { decimals } => {
            format!(
                "a number with at most {}",
                text::count(*decimals as usize, "decimal")
            )
        }
        Domain::Listed(numbers) => {
            format!(
                "one of {}",
                list(
                    &numbers.iter().map(Int::to_string).collect::<Vec<_>>(),
                    ", "
                )
            )
        }
        Domain::Date { .. } => format!("a date such as {}", show(&var.domain, var.hull.1)),
        Domain::Letters(letters) => format!("a letter of \"{}\"", list(letters, "")),
        Domain::Words(words) => format!("one of {}", list(words, ", ")),
    }
}

/// What stands at `offset`.
fn describe(input: &[u8], offset: usize) -> String {
    let rest = &input[offset.min(input.len())..];
    match rest.first() {
        None => "the end of the input".into(),
        Some(b'\n') if offset == 0 || input[offset - 1] == b'\n' => "an empty line".into(),
        Some(b'\n') => "the end of the line".into(),
        Some(b'\r') => "a carriage return".into(),
        Some(b' ') => "a space".into(),
        Some(b'\t') => "a tab".into(),
        Some(_) => {
            let length = rest
                .iter()
                .take(200)
                .take_while(|byte| !byte.is_ascii_whitespace())
                .count();
            format!(
                "`{}`",
                text::shorten(&text::escape_line(&rest[..length]), 45)
            )
        }
    }
}
