//! The functions of graphs, strings, matrices, polygons and dates.

use super::Parser;
use super::typed::{Typed, ValueType};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::spec::date;
use crate::spec::expr::{Aggregate, Expr, Int, MAX_VALUES, Op, Use};
use crate::spec::grammar::{Count, Domain, Node, Span, VarId};
use crate::spec::polygon::{MAX_COORDINATE, MAX_SIMPLE_CORNERS};
use crate::spec::property::Property;

const BRACKETS: [[&str; 2]; 4] = [["(", ")"], ["[", "]"], ["{", "}"], ["<", ">"]];

impl Parser {
    /// `None` if `name` has no such form. `lists` are the arguments that are bare names of values.
    pub(super) fn property_call(
        &mut self,
        name: &str,
        arguments: &[Typed],
        lists: &[VarId],
        at: Span,
    ) -> Result<Option<(Expr, ValueType)>> {
        let is_all_lists = lists.len() == arguments.len();
        let condition = match (name, &arguments[0].kind, arguments) {
            ("degree" | "depth" | "path" | "star", &ValueType::Graph(id), [_]) => {
                return self.graph_shape(name, id, at).map(Some);
            }
            ("balanced", &ValueType::Sequence(id), [_]) if self.is_string(id) => {
                self.balanced(id, at)?
            }
            ("made_of", &ValueType::Sequence(id), [_, words @ ..])
                if self.is_string(id) && !words.is_empty() =>
            {
                let words = words
                    .iter()
                    .map(|word| self.word(id, word))
                    .collect::<Result<_>>()?;
                self.property(Property::MadeOf(words), &[id], at)?
            }
            ("symmetric", &ValueType::Sequence(id), [_]) => self.symmetric(id, at)?,
            ("simple_polygon" | "convex_polygon" | "clockwise", _, [_, _]) if is_all_lists => {
                self.polygon(name, lists, at)?
            }
            ("date", ValueType::Quoted(text), [_]) => {
                return Ok(Some((self.date(text, at)?.0.into(), ValueType::Number(0))));
            }
            ("date", _, [year, month, day]) => is_date(
                self.integer(year.clone())?,
                self.integer(month.clone())?,
                self.integer(day.clone())?,
            ),
            _ => return Ok(None),
        };
        Ok(Some((condition, ValueType::Truth)))
    }

    pub(super) fn property(
        &mut self,
        property: Property,
        lists: &[VarId],
        at: Span,
    ) -> Result<Expr> {
        for &list in lists {
            self.use_as_list(list, at)?;
        }
        Ok(Expr::Property(Box::new(property), lists.to_vec()))
    }

    fn refusal(&self, at: Span, message: impl Into<String>, fix: &str) -> Diagnostic {
        self.grammar.error(at, message).fix(fix)
    }

    fn graph_shape(&mut self, name: &str, id: VarId, at: Span) -> Result<(Expr, ValueType)> {
        let graph = self.grammar.graphs().find(|(repeat, _)| repeat.var == id);
        let Some((ends, first, rules)) =
            graph.map(|(_, graph)| (graph.ends, graph.first, graph.rules))
        else {
            return Err(self.refusal(at, "this graph has not ended yet", "move this to after it"));
        };
        let measure = if name == "depth" {
            Property::Depth(first)
        } else {
            Property::Degree
        };
        let measure = self.property(measure, &ends, at)?;
        let condition = match name {
            "degree" | "depth" => return Ok((measure, ValueType::Number(0))),
            _ if !rules.is_tree() => {
                return Err(self.refusal(
                    at,
                    format!("`{name}` takes a tree"),
                    "bound a graph's `degree(…)` instead",
                ));
            }
            "path" => measure.with(Op::AtMost, 2),
            _ => Expr::Aggregate(Aggregate::Size, ends[0]).with(Op::AtMost, measure),
        };
        Ok((condition, ValueType::Truth))
    }

    /// Whether `id` is one string at a time, and not the rows of a grid.
    pub(super) fn is_string(&self, id: VarId) -> bool {
        let var = &self.grammar.vars[id];
        var.is_text() && var.home == Some(var.block)
    }

    fn letters(&self, id: VarId) -> &[String] {
        self.grammar.vars[id].domain.symbols().unwrap_or_default()
    }

    fn balanced(&mut self, id: VarId, at: Span) -> Result<Expr> {
        let letters = self.letters(id);
        let mut brackets = vec![0; letters.len()];
        for (kind, pair) in (1..).zip(BRACKETS) {
            if let [Some(open), Some(close)] =
                pair.map(|mark| letters.iter().position(|letter| letter == mark))
            {
                (brackets[open], brackets[close]) = (kind, -kind);
            }
        }
        if brackets.iter().all(|&bracket| bracket == 0) {
            return Err(self.refusal(
                at,
                "this string's letters hold no pair of brackets",
                "add `()`, `[]`, `{}` or `<>` to them",
            ));
        }
        self.property(Property::Balanced(brackets), &[id], at)
    }

    /// A quoted word, as indices into the letters of `id`.
    fn word(&self, id: VarId, word: &Typed) -> Result<Vec<Int>> {
        let index = |letter: char| {
            let index = self
                .letters(id)
                .iter()
                .position(|known| known.starts_with(letter));
            index.map(|index| index as Int)
        };
        let indices = match &word.kind {
            ValueType::Quoted(text) if !text.is_empty() => text.chars().map(index).collect(),
            _ => None,
        };
        indices.ok_or_else(|| {
            let message = format!(
                "`{}` is no word of the letters of `{}`",
                self.grammar.text(word.at),
                self.grammar.vars[id].name
            );
            self.refusal(
                word.at,
                message,
                "put it in quotes, and its letters in the string's alphabet",
            )
        })
    }

    /// Compares two strings, or a string and a word. `None` for anything else, one letter included.
    pub(super) fn compare_strings(
        &mut self,
        op: Op,
        left: &Typed,
        right: &Typed,
    ) -> Result<Option<Expr>> {
        let code_points = |text: &str| {
            text.chars()
                .map(|letter| u32::from(letter).into())
                .collect::<Vec<Int>>()
        };
        let (mut strings, mut literal) = (Vec::new(), Vec::new());
        for side in [left, right] {
            match &side.kind {
                &ValueType::Sequence(id) if self.is_string(id) => strings.push(id),
                ValueType::Quoted(text) if text.chars().count() != 1 => literal = code_points(text),
                _ => return Ok(None),
            }
        }
        if strings.is_empty() {
            return Ok(None);
        }
        let alphabets = strings
            .iter()
            .map(|&id| code_points(&self.letters(id).concat()))
            .collect();
        let order = self.property(Property::Order { alphabets, literal }, &strings, left.at)?;
        Ok(Some(match left.kind {
            ValueType::Quoted(_) => Expr::Const(0).with(op, order),
            _ => order.with(op, 0),
        }))
    }

    fn symmetric(&mut self, id: VarId, at: Span) -> Result<Expr> {
        let var = &self.grammar.vars[id];
        let rows = self.grammar.blocks[var.block]
            .repeat
            .filter(|_| var.home != Some(var.block));
        match (
            &var.count,
            rows.and_then(|rows| self.grammar.vars[rows].count.as_ref()),
        ) {
            (Some(Count::Exact(width)), Some(Count::Exact(height))) if width == height => {
                self.property(Property::Symmetric, &[id], at)
            }
            _ => Err(self.refusal(
                at,
                "`symmetric` takes a square matrix or grid",
                "declare it as in `m[n][n]: 0..9`",
            )),
        }
    }

    fn polygon(&mut self, name: &str, lists: &[VarId], at: Span) -> Result<Expr> {
        let property = match name {
            "simple_polygon" => Property::SimplePolygon,
            "convex_polygon" => Property::ConvexPolygon,
            _ => Property::Clockwise,
        };
        for &id in lists {
            let var = &self.grammar.vars[id];
            let is_plain = var.is_written() && matches!(var.domain, Domain::Number { .. });
            if !is_plain || lists[0] == lists[1] || var.hull.1.max(-var.hull.0) > MAX_COORDINATE {
                return Err(self.refusal(
                    at,
                    "a polygon takes two lists of numbers of at most 18 digits",
                    "declare them as in `repeat n { x, y: -1e9..1e9 }`",
                ));
            }
            let repeats = self
                .grammar
                .repeats_between(var.block, var.home.unwrap_or(var.block));
            let counts = repeats
                .iter()
                .chain([&id])
                .filter_map(|&id| self.grammar.vars[id].count.as_ref());
            let corners = counts
                .map(|count| self.grammar.hull(count.most()).1)
                .fold(1, Int::saturating_mul);
            if property == Property::SimplePolygon && corners > MAX_SIMPLE_CORNERS {
                return Err(self.too_many(
                    at,
                    "corners in a simple polygon",
                    MAX_SIMPLE_CORNERS as usize,
                ));
            }
        }
        self.property(property, lists, at)
    }

    /// A written date's value and separator.
    pub(super) fn date(&self, text: &str, at: Span) -> Result<(Int, u8)> {
        let parse = |separator| Some((date::parse(text.as_bytes(), separator)?, separator));
        date::SEPARATORS.into_iter().find_map(parse).ok_or_else(|| {
            self.refusal(
                at,
                format!("\"{text}\" is no date"),
                "write year, month and day as in \"2024-02-29\", parted by `-`, `/` or `.`",
            )
        })
    }

    /// The least constant bound that the rules so far put on the degree, or else the depth, of a graph.
    fn shape_bound(&self, ends: &[VarId], of_degree: bool, subtask: Option<usize>) -> Option<Int> {
        let bounds = self.grammar.nodes().filter_map(|node| match node {
            Node::Require(rule)
                if (rule.scope.subtask.is_none() || rule.scope.subtask == subtask)
                    && let Expr::Binary(op @ (Op::AtMost | Op::Less | Op::Equal), left, right) =
                        &rule.condition
                    && let Expr::Property(property, lists) = &**left
                    && lists == ends
                    && (**property == Property::Degree) == of_degree =>
            {
                Some(right.constant()?.saturating_sub(Int::from(*op == Op::Less)))
            }
            _ => None,
        });
        bounds.min()
    }

    /// Bounds on both degree and depth leave room for only so many vertices.
    pub(super) fn hint_graph_sizes(&mut self, uses: &[Use], subtask: Option<usize>, at: Span) {
        let connected = self.grammar.graphs().filter(|(_, graph)| {
            graph.rules.connected && uses.iter().any(|used| used.var == graph.ends[0])
        });
        let hints = connected.filter_map(|(_, graph)| {
            let degree = self
                .shape_bound(&graph.ends, true, subtask)?
                .clamp(1, MAX_VALUES as Int);
            let depth = self
                .shape_bound(&graph.ends, false, subtask)?
                .clamp(0, MAX_VALUES as Int);
            let levels = std::iter::successors(Some(degree), |level| level.checked_mul(degree - 1));
            let most = match degree {
                2 => 1 + 2 * depth,
                _ => levels
                    .take(depth.min(200) as usize)
                    .fold(1, Int::saturating_add),
            };
            Some(
                graph
                    .vertices
                    .clone()
                    .with(Op::AtMost, most.min(MAX_VALUES as Int)),
            )
        });
        for hint in hints.collect::<Vec<_>>() {
            self.hint(hint, subtask, at);
        }
    }

    /// What lengths have to be for `condition` to be met.
    pub(super) fn property_hint(&self, condition: &Expr) -> Option<Expr> {
        let (Expr::Property(property, lists), bound) = (match condition {
            Expr::Binary(Op::AtMost | Op::Equal, left, right) => (&**left, Some((**right).clone())),
            Expr::Binary(Op::Less, left, right) => {
                (&**left, Some((**right).clone().with(Op::Subtract, 1)))
            }
            other => (other, None),
        }) else {
            return None;
        };
        let length = self.amount(lists[0], self.grammar.vars[lists[0]].home?)?;
        let multiple_of = |step| length.clone().with(Op::Remainder, step).with(Op::Equal, 0);
        match (&**property, bound) {
            (Property::Balanced(brackets), None) if !brackets.contains(&0) => Some(multiple_of(2)),
            (Property::MadeOf(words), None) => {
                let mut lengths = words.iter().map(|word| word.len() as Int);
                lengths
                    .try_fold(0, |all, length| Op::Gcd.apply(all, length))
                    .map(multiple_of)
            }
            (Property::SimplePolygon | Property::ConvexPolygon, None) => {
                Some(Expr::Const(3).with(Op::AtMost, length))
            }
            (Property::Degree, Some(most)) => {
                let (_, graph) = self
                    .grammar
                    .graphs()
                    .find(|(_, graph)| graph.ends[0] == lists[0])?;
                let room = graph
                    .vertices
                    .clone()
                    .with(Op::Multiply, most)
                    .with(Op::Divide, 2);
                Some(length.with(Op::AtMost, room))
            }
            _ => None,
        }
    }
}

fn is_date(year: Expr, month: Expr, day: Expr) -> Expr {
    let divides = |step: Int| year.clone().with(Op::Remainder, step).with(Op::Equal, 0);
    let leap_day = divides(4)
        .with(Op::Subtract, divides(100))
        .with(Op::Add, divides(400));
    // Odd months are long until July, and even ones from August.
    let is_long = month
        .clone()
        .with(Op::Divide, 8)
        .with(Op::Add, month.clone())
        .with(Op::Remainder, 2);
    let missing = month
        .clone()
        .with(Op::Equal, 2)
        .with(Op::Multiply, Expr::Const(2).with(Op::Subtract, leap_day));
    let last = is_long.with(Op::Add, 30).with(Op::Subtract, missing);
    let within = |value: Expr, last: Expr| {
        Expr::Const(1)
            .with(Op::AtMost, value.clone())
            .with(Op::And, value.with(Op::AtMost, last))
    };
    within(month, 12.into()).with(Op::And, within(day, last))
}
