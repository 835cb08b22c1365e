//! The values that a drafted spec will have, and the bounds that comparisons put on them.

use serde_json::Value;

use super::constraint::Chain;
use super::interface::{Interface, Item, Parameter};
use crate::spec::draft::formula::{Formula, Name, Relation};
use crate::spec::parse::is_reserved;

/// A row of up to so many numbers may be a record, each of whose columns has its own range.
const MAX_COLUMNS: usize = 6;
const MAX_GUESSED_COLUMNS: usize = 3;

/// The order in which values are drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A number that lengths depend on.
    Size,
    Length,
    Scalar,
    /// There is one for each item or row.
    Repeated,
}

pub struct Variable {
    /// Its name in the spec.
    pub name: String,
    pub call: usize,
    /// The index of the argument that it is, or is part of.
    pub argument: Option<usize>,
    pub rank: Rank,
    pub is_length: bool,
    /// How constraints speak of it.
    pub keys: Vec<String>,
    pub lows: Vec<Formula>,
    pub highs: Vec<Formula>,
    /// What it equals, if it is not drawn.
    pub definition: Option<Formula>,
    pub seen: Vec<i128>,
}

/// What follows `require`.
pub struct Condition {
    pub text: String,
    pub variables: Vec<usize>,
}

pub struct Argument<'a> {
    pub parameter: &'a Parameter,
    pub call: usize,
    /// Its name in the spec.
    pub name: String,
    /// The variable of each length, outermost first. A string's comes last.
    pub lengths: Vec<usize>,
    /// The variable of its numbers, or one for each column.
    pub values: Vec<usize>,
    /// Each letter once.
    pub alphabet: Option<String>,
    pub is_distinct: bool,
    /// `sorted` or the like.
    pub order: Option<&'static str>,
}

pub struct Plan<'a> {
    pub variables: Vec<Variable>,
    pub arguments: Vec<Argument<'a>>,
    pub conditions: Vec<Condition>,
    /// For a class, the variable that counts the calls.
    pub call_count: Option<usize>,
    calls: usize,
}

impl<'a> Plan<'a> {
    pub fn new(interface: &'a Interface, page: &str) -> Self {
        let mut plan = Self {
            variables: Vec::new(),
            arguments: Vec::new(),
            conditions: Vec::new(),
            call_count: None,
            calls: interface.calls.len(),
        };
        for (call, own) in interface.calls.iter().enumerate() {
            for parameter in &own.parameters {
                plan.add_argument(call, parameter, page);
            }
        }
        if interface.calls.len() > 1 {
            let count = plan.add("calls", 0, Rank::Scalar, Vec::new(), vec![1, 100]);
            plan.call_count = Some(count);
        }
        plan
    }

    fn add_argument(&mut self, call: usize, parameter: &'a Parameter, page: &str) {
        let (name, depth) = (&parameter.name, parameter.depth);
        let first = self.variables.len();
        let key = |depth: usize, end: &str| format!("{name}{}{end}", "[]".repeat(depth));
        let mut lengths = Vec::new();
        for level in 0..depth + usize::from(parameter.item == Item::Text) {
            let seen = Vec::from_iter(parameter.seen_at(level).into_iter().filter_map(length_of));
            let is_shared =
                level == 0 || (level < depth && parameter.seen.iter().all(is_rectangle));
            let rank = if is_shared {
                Rank::Length
            } else {
                Rank::Repeated
            };
            let own_name = format!("{name}_{}", ["length", "width", "depth"][level.min(2)]);
            lengths.push(self.add(&own_name, call, rank, vec![key(level, ".length")], seen));
        }
        for &length in &lengths {
            self.variables[length].is_length = true;
        }

        let mut keys = vec![key(depth, "")];
        keys.extend(parameter.node.map(|_| "Node.val".into()));
        let mut values = Vec::new();
        if let Some(columns) = columns_of(parameter, page) {
            self.variables[lengths[1]].definition = Some(Formula::Whole(columns.len() as i128));
            for (index, alias) in columns.into_iter().enumerate() {
                let cells = parameter.seen_at(1).into_iter().map(|row| &row[index]);
                let own_name = alias.clone().unwrap_or(format!("{name}_{index}"));
                let mut keys = [&keys[..], &[key(1, &format!("[{index}]"))]].concat();
                keys.extend(alias);
                values.push(self.add(&own_name, call, Rank::Repeated, keys, numbers(cells)));
            }
        } else if matches!(parameter.item, Item::Integer | Item::Decimal) {
            let rank = if depth == 0 {
                Rank::Scalar
            } else {
                Rank::Repeated
            };
            let seen = numbers(parameter.seen_at(depth).into_iter());
            values.push(self.add(name, call, rank, keys, seen));
        }
        for variable in &mut self.variables[first..] {
            variable.argument = Some(self.arguments.len());
        }
        self.arguments.push(Argument {
            parameter,
            call,
            name: match values[..] {
                [only] => self.variables[only].name.clone(),
                _ => self.free_name(name),
            },
            lengths,
            values,
            alphabet: None,
            is_distinct: false,
            order: None,
        });
    }

    fn add(
        &mut self,
        name: &str,
        call: usize,
        rank: Rank,
        keys: Vec<String>,
        seen: Vec<i128>,
    ) -> usize {
        self.variables.push(Variable {
            name: self.free_name(name),
            call,
            argument: None,
            rank,
            is_length: false,
            keys,
            lows: Vec::new(),
            highs: Vec::new(),
            definition: None,
            seen,
        });
        self.variables.len() - 1
    }

    fn free_name(&self, wanted: &str) -> String {
        let is_taken = |name: &String| {
            is_reserved(name)
                || self.variables.iter().any(|it| it.name == *name)
                || self.arguments.iter().any(|it| it.name == *name)
        };
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        names.find(|name| !is_taken(name)).unwrap_or_default()
    }

    /// The variables that a name means inside a call: its own, or else the constructor's.
    fn meant_by(&self, term: &Formula, call: usize) -> Vec<usize> {
        let Formula::Name(Name { base: key, .. }) = term else {
            return Vec::new();
        };
        let within = |call| {
            let has_key = |it: &Variable| it.call == call && it.keys.contains(key);
            Vec::from_iter((0..self.variables.len()).filter(|&id| has_key(&self.variables[id])))
        };
        Some(within(call))
            .filter(|own| !own.is_empty())
            .unwrap_or_else(|| within(0))
    }

    /// Those of them that are drawn, and belong to the call itself.
    fn drawn_as(&self, term: &Formula, call: usize) -> Vec<usize> {
        let mut ids = self.meant_by(term, call);
        ids.retain(|&id| {
            self.variables[id].definition.is_none() && self.variables[id].call == call
        });
        ids
    }

    pub fn formula_of(&self, id: usize) -> Formula {
        let definition = self.variables[id].definition.clone();
        definition.unwrap_or(Formula::Field(id))
    }

    /// `term` with variables for its names, if each means just one.
    fn formula(&self, term: &Formula, call: usize) -> Option<Formula> {
        term.map(&|part| match (&part, &self.meant_by(&part, call)[..]) {
            (_, &[only]) => Some(self.formula_of(only)),
            (Formula::Name(_), _) => None,
            _ => Some(part),
        })
    }

    pub fn show(&self, formula: &Formula) -> String {
        formula.show(&|leaf| match leaf {
            Formula::Field(id) => self.variables[*id].name.clone(),
            _ => String::new(),
        })
    }

    /// Whether all that a formula needs is drawn before a variable.
    fn is_known_before(&self, formula: &Formula, id: usize) -> bool {
        let later = &self.variables[id];
        formula.fields().iter().all(|&earlier_id| {
            let earlier = &self.variables[earlier_id];
            match earlier.rank {
                Rank::Repeated => {
                    earlier.argument == later.argument && earlier_id < id && !earlier.is_length
                }
                rank => (earlier.call, rank, earlier_id) < (later.call, later.rank, id),
            }
        })
    }

    /// The first of two passes: it settles the order of drawing, and which lengths are equal.
    pub fn apply_equalities(&mut self, chain: &Chain) -> bool {
        let mut is_understood = true;
        for (pair, &sign) in chain.links.windows(2).zip(&chain.signs) {
            for (a, b) in pairs(&pair[0], &pair[1]) {
                is_understood &= self.in_any_call(|plan, call| {
                    plan.draw_sizes_first(a, sign, b, call);
                    plan.draw_sizes_first(b, sign, a, call);
                    sign != Relation::Equal || plan.equate(a, b, call)
                });
            }
        }
        is_understood
    }

    pub fn apply_inequalities(&mut self, chain: &Chain) -> bool {
        let mut is_understood = true;
        for end in 1..chain.links.len() {
            for start in 0..end {
                let signs = &chain.signs[start..end];
                let gap = signs.iter().filter(|&&sign| sign == Relation::Less).count() as i128;
                for (a, b) in pairs(&chain.links[start], &chain.links[end]) {
                    let holds = self.in_any_call(|plan, call| match signs {
                        _ if signs.iter().all(|&sign| sign == Relation::Equal) => true,
                        [Relation::Unequal] => plan.require(a, Relation::Unequal, b, call),
                        _ if signs.contains(&Relation::Unequal) => true,
                        _ if plan.bound(a, gap, b, call) => true,
                        &[sign] => plan.require(a, sign, b, call),
                        _ => true,
                    });
                    is_understood &= holds;
                }
            }
        }
        is_understood
    }

    /// A name may be a parameter of several methods.
    fn in_any_call(&mut self, mut apply: impl FnMut(&mut Self, usize) -> bool) -> bool {
        let results = Vec::from_iter((0..self.calls).map(|call| apply(self, call)));
        results.contains(&true)
    }

    /// In `edges.length == n - 1`, `n` must come before the length, even if it is no parameter.
    fn draw_sizes_first(&mut self, length: &Formula, sign: Relation, other: &Formula, call: usize) {
        let is_length = |&id: &usize| self.variables[id].is_length;
        let Some(length) = self.drawn_as(length, call).into_iter().find(is_length) else {
            return;
        };
        let is_alone = matches!(other, Formula::Name(_));
        for Name { base: key, .. } in other
            .names()
            .into_iter()
            .filter(|_| sign == Relation::Equal || !is_alone)
        {
            let known = self.meant_by(&Formula::Name(Name::plain(key)), call);
            if known.is_empty() && sign == Relation::Equal && !key.contains(['[', '.']) {
                let seen = self.variables[length].seen.clone();
                let size = self.add(key, call, Rank::Size, vec![key.into()], seen);
                self.variables[size].is_length = true;
            }
            for id in known {
                if self.variables[id].rank == Rank::Scalar {
                    self.variables[id].rank = Rank::Size;
                }
            }
        }
    }

    fn equate(&mut self, a: &Formula, b: &Formula, call: usize) -> bool {
        for (side, other) in [(a, b), (b, a)] {
            let (&[id], Some(formula)) =
                (&self.drawn_as(side, call)[..], self.formula(other, call))
            else {
                continue;
            };
            let variable = &self.variables[id];
            if variable.is_length
                && variable.rank != Rank::Size
                && self.is_known_before(&formula, id)
            {
                self.define(id, formula);
                return true;
            }
        }
        let [first, second] = [a, b].map(|term| self.formula(term, call));
        (a != b && first.is_some() && first == second) || self.require(a, Relation::Equal, b, call)
    }

    /// If it equals another variable, what is said of it is said of that one.
    fn define(&mut self, id: usize, formula: Formula) {
        if let Formula::Field(other) = formula
            && self.variables[other].call == self.variables[id].call
        {
            let keys = std::mem::take(&mut self.variables[id].keys);
            self.variables[other].keys.extend(keys);
        }
        self.variables[id].definition = Some(formula);
    }

    /// Makes `a + gap <= b` an end of a range, if one side is a variable that is drawn after the other.
    fn bound(&mut self, a: &Formula, gap: i128, b: &Formula, call: usize) -> bool {
        for (side, other, is_high) in [(a, b, true), (b, a, false)] {
            let targets = self.drawn_as(side, call);
            let is_ready =
                |formula: &Formula| targets.iter().all(|&id| self.is_known_before(formula, id));
            let Some(formula) = self.formula(other, call).filter(is_ready) else {
                continue;
            };
            for &id in &targets {
                match is_high {
                    true => self.variables[id].highs.push(formula.clone().plus(-gap)),
                    false => self.variables[id].lows.push(formula.clone().plus(gap)),
                }
            }
            if !targets.is_empty() {
                return true;
            }
        }
        false
    }

    fn require(&mut self, a: &Formula, sign: Relation, b: &Formula, call: usize) -> bool {
        let (Some(a), Some(b)) = (self.formula(a, call), self.formula(b, call)) else {
            return false;
        };
        let variables = [a.fields(), b.fields()].concat();
        let all = || variables.iter().map(|&id| &self.variables[id]);
        let mut repeated = Vec::from_iter(
            all()
                .filter(|it| it.rank == Rank::Repeated)
                .map(|it| it.argument),
        );
        repeated.dedup();
        let is_unnamed = |it: &Variable| it.is_length && it.rank == Rank::Repeated;
        // `a[i] != a[j]` speaks of two items, which a condition can't tell apart.
        if a == b || repeated.len() > 1 || all().any(is_unnamed) {
            return false;
        }
        if all().any(|it| it.call == call) {
            self.conditions.push(Condition {
                text: format!("{} {} {}", self.show(&a), sign.mark(), self.show(&b)),
                variables,
            });
        }
        true
    }
}

fn pairs<'t>(
    first: &'t [Formula],
    second: &'t [Formula],
) -> impl Iterator<Item = (&'t Formula, &'t Formula)> {
    first
        .iter()
        .flat_map(move |a| second.iter().map(move |b| (a, b)))
}

fn length_of(value: &Value) -> Option<i128> {
    let of_text = || value.as_str().map(|text| text.chars().count());
    Some(value.as_array().map(Vec::len).or_else(of_text)? as i128)
}

fn is_rectangle(matrix: &Value) -> bool {
    let rows = matrix.as_array().map_or(&[][..], Vec::as_slice);
    rows.windows(2)
        .all(|pair| length_of(&pair[0]) == length_of(&pair[1]))
}

fn numbers<'v>(values: impl Iterator<Item = &'v Value>) -> Vec<i128> {
    let whole = |value: &Value| {
        value
            .as_i64()
            .map(i128::from)
            .or(value.as_f64().map(|it| it as i128))
    };
    values.filter_map(whole).collect()
}

/// If the rows of a matrix are records, the page's name for each column, as in `edges[i] = [ui, vi]`.
fn columns_of(parameter: &Parameter, page: &str) -> Option<Vec<Option<String>>> {
    let rows = parameter.seen_at(1);
    let width = rows.first()?.as_array()?.len();
    let is_even = rows.iter().all(|row| length_of(row) == Some(width as i128));
    let is_plain =
        parameter.item == Item::Integer && parameter.depth == 2 && parameter.node.is_none();
    if !is_plain || !is_even || !(2..=MAX_COLUMNS).contains(&width) {
        return None;
    }
    let start = format!("{}[", parameter.name);
    let mentions = page.split(&start).skip(1);
    let mentions = Vec::from_iter(mentions.filter_map(|rest| Some(rest.split_once(']')?.1)));
    let names = mentions.iter().find_map(|rest| {
        let list = rest
            .trim_start()
            .strip_prefix('=')?
            .trim_start_matches(['=', ' ']);
        let names = Vec::from_iter(
            list.strip_prefix('[')?
                .split_once(']')?
                .0
                .split(',')
                .map(str::trim),
        );
        let is_name = |name: &&str| {
            name.starts_with(char::is_alphabetic)
                && name
                    .chars()
                    .all(|it| it.is_ascii_alphanumeric() || it == '_')
        };
        (names.len() == width && names.iter().all(is_name)).then_some(names)
    });
    if let Some(names) = names {
        return Some(
            names
                .into_iter()
                .map(|name| Some(name.to_owned()))
                .collect(),
        );
    }
    let lengths = Vec::from_iter(
        mentions
            .iter()
            .filter_map(|rest| rest.strip_prefix(".length")),
    );
    let is_stated = lengths
        .iter()
        .any(|rest| rest.starts_with(&format!(" == {width}")));
    let is_square = |matrix: &Value| length_of(matrix) == Some(width as i128);
    let is_likely =
        lengths.is_empty() && width <= MAX_GUESSED_COLUMNS && !parameter.seen.iter().all(is_square);
    (is_stated || is_likely).then(|| vec![None; width])
}
