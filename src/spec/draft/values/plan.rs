//! Works out each field's range from the rules. A rule that no range can hold becomes a `require`.

use super::evidence::Evidence;
use super::guesses;
use super::rules::{Rule, Source};
use crate::spec::draft::formula::{FieldId, Formula, Relation};
use crate::spec::draft::spec_text::show_number;

const MAX_CHAIN: usize = 4;
const DEFAULT_DECIMALS: u32 = 6;

pub enum Domain {
    Range {
        low: Formula,
        high: Formula,
        decimals: u32,
    },
    /// Whole numbers, or words.
    Listed(Vec<String>),
    Letters {
        alphabet: Vec<String>,
        shortest: Formula,
        longest: Formula,
    },
    Permutation(Formula),
}

pub struct FieldPlan {
    pub domain: Domain,
    /// As they follow an array's range.
    pub order: Option<&'static str>,
    pub guesses: Vec<String>,
    /// The constant bounds on its value or length that the statement gives.
    pub stated: [Option<i128>; 2],
}

pub struct Graph {
    /// The first of its two columns.
    pub from: FieldId,
    pub vertices: Formula,
    pub first: i128,
    pub options: Vec<&'static str>,
}

pub struct Plan {
    pub fields: Vec<FieldPlan>,
    pub graphs: Vec<Graph>,
    pub requirements: Vec<(Rule, Source)>,
    /// The sentences with a rule that the spec language can't say here.
    pub unsaid: Vec<usize>,
}

/// `small <= large`, or `<`.
struct Order {
    small: Formula,
    large: Formula,
    is_strict: bool,
    rule: usize,
    is_met: bool,
}

struct Planner<'a> {
    evidence: &'a Evidence,
    rules: &'a [(Rule, Source)],
    orders: Vec<Order>,
    hulls: Vec<(f64, f64)>,
}

pub fn plan(evidence: &Evidence, rules: &[(Rule, Source)], is_directed: bool) -> Plan {
    let mut planner = Planner {
        evidence,
        rules,
        orders: orders(rules),
        hulls: Vec::new(),
    };
    let mut plan = Plan {
        fields: evidence.ids().map(|id| planner.field(id)).collect(),
        graphs: Vec::new(),
        requirements: Vec::new(),
        unsaid: Vec::new(),
    };
    let mut left: Vec<_> = rules
        .iter()
        .enumerate()
        .filter(|(index, (rule, _))| match rule {
            Rule::Compare(_, Relation::Unequal, _) | Rule::DistinctRows(_) | Rule::Test(..) => true,
            Rule::Compare(..) => planner
                .orders
                .iter()
                .any(|order| order.rule == *index && !order.is_met),
            Rule::List(id, _) => !evidence.is_array(*id),
            _ => false,
        })
        .map(|(_, rule)| rule.clone())
        .collect();
    for from in evidence.edge_lists() {
        planner.graph(from, is_directed, &mut plan, &mut left);
    }
    left.dedup_by(|a, b| a.0 == b.0);
    plan.requirements = left;
    plan
}

fn orders(rules: &[(Rule, Source)]) -> Vec<Order> {
    let mut orders = Vec::new();
    for (index, (rule, _)) in rules.iter().enumerate() {
        let Rule::Compare(left, relation, right) = rule else {
            continue;
        };
        let pairs = match (left, relation) {
            (_, Relation::Unequal) => Vec::new(),
            (_, Relation::Equal) => {
                vec![(left.clone(), right.clone()), (right.clone(), left.clone())]
            }
            (Formula::Call("abs", inside), _) if matches!(inside[0], Formula::Field(_)) => vec![
                (inside[0].clone(), right.clone()),
                (right.clone().negated(), inside[0].clone()),
            ],
            _ => vec![(left.clone(), right.clone())],
        };
        for (small, large) in pairs {
            let is_met = small == Formula::Whole(0) && matches!(large, Formula::Call("abs", _));
            orders.push(Order {
                small,
                large,
                is_strict: *relation == Relation::Less,
                rule: index,
                is_met,
            });
        }
    }
    orders
}

impl Planner<'_> {
    fn field(&mut self, id: FieldId) -> FieldPlan {
        let (evidence, rules) = (self.evidence, self.rules);
        let seen = &evidence.seen[id];
        let mut plan = FieldPlan {
            domain: Domain::Listed(Vec::new()),
            order: None,
            guesses: Vec::new(),
            stated: [None; 2],
        };
        let (mut symbols, mut decimals, mut is_permutation) = (Vec::new(), None, false);
        for (rule, source) in rules {
            match rule {
                Rule::Symbols(own, more) if *own == id && symbols.is_empty() => {
                    symbols.clone_from(more)
                }
                Rule::Decimals(own, places) if *own == id => decimals = Some(*places),
                Rule::List(own, "permutation") if *own == id => is_permutation = true,
                Rule::List(own, order) if *own == id && evidence.is_array(id) => {
                    plan.order = Some(match (plan.order, *order) {
                        (Some("distinct"), "sorted")
                        | (Some("sorted" | "increasing"), "distinct") => "increasing",
                        (Some("distinct"), "descending")
                        | (Some("descending" | "decreasing"), "distinct") => "decreasing",
                        _ => order,
                    });
                }
                Rule::Graph(own, _) if *own == id => {}
                Rule::Compare(left, _, right)
                    if left.fields().into_iter().chain(right.fields()).max() == Some(id) => {}
                _ => continue,
            }
            if let Source::Guess(words) = source
                && !plan.guesses.contains(words)
            {
                plan.guesses.push(words.clone());
            }
        }
        let has_words = symbols.iter().any(|symbol| symbol.chars().count() > 1);
        let is_word = seen.count > 0 && !seen.has_words && !evidence.is_text[id];
        plan.domain = if let Some(length) = evidence.list_length(id).filter(|_| is_permutation) {
            let first = seen.values.0.map_or(1, |(low, _)| low.clamp(0, 1));
            self.bounds(id, &Formula::Field(id), 0);
            if first == 1 && evidence.is_array(id) {
                Domain::Permutation(length.clone())
            } else {
                plan.order = evidence.is_array(id).then_some("distinct");
                Domain::Range {
                    low: Formula::Whole(first),
                    high: length.clone().plus(first - 1),
                    decimals: 0,
                }
            }
        } else if !symbols.is_empty() && (has_words || is_word || !evidence.is_text[id]) {
            Domain::Listed(symbols)
        } else if evidence.is_text[id] {
            self.string(id, symbols, &mut plan)
        } else {
            self.number(id, decimals, &mut plan)
        };
        let hull = |formula: &Formula| {
            formula.hull(&|id| self.hulls.get(id).copied().unwrap_or((f64::MIN, f64::MAX)))
        };
        self.hulls.push(match &plan.domain {
            Domain::Range { low, high, .. }
            | Domain::Letters {
                shortest: low,
                longest: high,
                ..
            } => (hull(low).0, hull(high).1),
            _ => (f64::MIN, f64::MAX),
        });
        plan
    }

    fn number(
        &mut self,
        id: FieldId,
        stated_decimals: Option<u32>,
        plan: &mut FieldPlan,
    ) -> Domain {
        let (seen, subject) = (&self.evidence.seen[id], Formula::Field(id));
        let has_decimal_bound = self.orders.iter().any(|order| {
            [(&order.small, &order.large), (&order.large, &order.small)]
                .iter()
                .any(|(own, bound)| **own == subject && matches!(bound, Formula::Decimal(_)))
        });
        let decimals = stated_decimals.unwrap_or(if has_decimal_bound && seen.decimals == 0 {
            DEFAULT_DECIMALS
        } else {
            seen.decimals
        });
        if stated_decimals.is_none() && decimals > 0 {
            plan.guesses.push(format!("at most {decimals} decimals"));
        }
        let [low, high] = self.bounds(id, &subject, decimals);
        if let Some(numbers) = guesses::listed_numbers(seen)
            .filter(|_| low.is_none() && high.is_none() && !self.evidence.layout.is_count(id))
        {
            plan.guesses.push("only the numbers in the samples".into());
            return Domain::Listed(numbers);
        }
        let high = high.or_else(|| self.bound_of_sum(id));
        let guessed = guesses::range(seen, self.evidence.layout.fields[id].room);
        let (low, high) = self.complete([low, high], guessed, seen.values.0, "bound", plan);
        Domain::Range {
            low,
            high,
            decimals,
        }
    }

    /// A bound on a sum of values that are not negative is a bound on each.
    fn bound_of_sum(&self, id: FieldId) -> Option<Formula> {
        let adds = |part: &&Formula| {
            matches!(
                part,
                Formula::Field(_)
                    | Formula::Binary('+' | '*', ..)
                    | Formula::Call("sum" | "total", _)
                    | Formula::Whole(0..)
            )
        };
        let is_summed = |sum: &Formula| sum.fields().contains(&id) && sum.parts().iter().all(adds);
        let orders = self.orders.iter().filter(|order| {
            is_summed(&order.small)
                && self.evidence.seen[id]
                    .values
                    .0
                    .is_none_or(|(low, _)| low >= 0)
        });
        self.tightest(
            orders
                .filter_map(|order| self.as_seen_from(id, &order.large))
                .collect(),
            true,
        )
    }

    fn string(&mut self, id: FieldId, mut alphabet: Vec<String>, plan: &mut FieldPlan) -> Domain {
        let (seen, field) = (&self.evidence.seen[id], &self.evidence.layout.fields[id]);
        let [mut low, mut high] = self.bounds(id, &Formula::call("len", Formula::Field(id)), 0);
        if let Some(letters) = &field.letters {
            (low, high) = (Some(letters.clone()), Some(letters.clone()));
        }
        if let Some(words) =
            guesses::keywords(seen).filter(|_| alphabet.is_empty() && high.is_none())
        {
            plan.guesses.push("only the words in the samples".into());
            return Domain::Listed(words);
        }
        let is_letter =
            high.is_none() && (seen.lengths.is_just(1) && (seen.count > 1 || !alphabet.is_empty()));
        if alphabet.is_empty() {
            alphabet = guesses::alphabet(seen);
            plan.guesses.push("the letters".into());
        }
        if is_letter {
            return Domain::Letters {
                alphabet,
                shortest: Formula::Whole(1),
                longest: Formula::Whole(1),
            };
        }
        let guessed = guesses::length(seen.lengths.0, seen.count, field.room);
        if high.is_some() && low.is_none() && guessed.0 != guessed.1 {
            low = Some(Formula::Whole(guessed.0));
        }
        let guessed = if high.is_some() {
            (guessed.0.min(1), guessed.1)
        } else {
            guessed
        };
        let (shortest, longest) =
            self.complete([low, high], guessed, seen.lengths.0, "length", plan);
        Domain::Letters {
            alphabet,
            shortest,
            longest,
        }
    }

    /// Fills in the ends that no rule gives, and says so.
    fn complete(
        &self,
        ends: [Option<Formula>; 2],
        guessed: (i128, i128),
        seen: Option<(i128, i128)>,
        noun: &str,
        plan: &mut FieldPlan,
    ) -> (Formula, Formula) {
        plan.stated = [0, 1].map(|end| ends[end].as_ref().and_then(Formula::constant));
        let which = match &ends {
            [Some(_), Some(_)] => None,
            [None, Some(_)] => Some(format!("the lower {noun}")),
            [Some(_), None] => Some(format!("the upper {noun}")),
            [None, None] => Some(if noun == "bound" {
                "the range".into()
            } else {
                format!("the {noun}")
            }),
        };
        plan.guesses.extend(which.map(|which| match seen {
            Some((low, high)) if low == high => {
                format!("{which} (the samples have only {})", show_number(low))
            }
            Some((low, high)) => format!(
                "{which} (the samples have {} to {})",
                show_number(low),
                show_number(high)
            ),
            None => format!("{which} (no sample shows it)"),
        }));
        let [low, high] = ends;
        let hull = |formula: &Formula| formula.hull(&|id| self.hulls[id]);
        let least_top = low.as_ref().map_or(0.0, |low| hull(low).1).clamp(0.0, 1e30) as i128;
        let most_bottom = high
            .as_ref()
            .map_or(1.0, |high| hull(high).1)
            .clamp(-1e30, 3.0) as i128;
        (
            low.unwrap_or(Formula::Whole(
                guessed.0.min(most_bottom.max(guessed.0.min(0))),
            )),
            high.unwrap_or(Formula::Whole(guessed.1.max(least_top))),
        )
    }

    /// The lower and the upper bound that the rules give, in terms of earlier fields.
    fn bounds(&mut self, id: FieldId, subject: &Formula, decimals: u32) -> [Option<Formula>; 2] {
        let places = &self.evidence.places;
        // A repeat may have no turn, and then its values bound nothing outside it.
        let is_always_there = |later: &Formula| {
            later
                .fields()
                .iter()
                .all(|&other| places[other].blocks.len() <= places[id].blocks.len())
        };
        [false, true].map(|is_upper| {
            let mut found = Vec::new();
            // A bound by a later value is followed on to that value's own bounds.
            let mut reached = vec![(subject.clone(), 0)];
            let mut start = 0;
            for _ in 0..MAX_CHAIN {
                let end = reached.len();
                for (index, at) in
                    (0..self.orders.len()).flat_map(|index| (start..end).map(move |at| (index, at)))
                {
                    let order = &self.orders[index];
                    let (own, other) = if is_upper {
                        (&order.small, &order.large)
                    } else {
                        (&order.large, &order.small)
                    };
                    if *own != reached[at].0 {
                        continue;
                    }
                    let gap = reached[at].1 + i128::from(order.is_strict);
                    match self.as_seen_from(id, other) {
                        Some(bound) => {
                            found.push(stepped(bound, if is_upper { -gap } else { gap }, decimals));
                            self.orders[index].is_met |= at == 0;
                        }
                        None if is_always_there(other)
                            && reached.iter().all(|(known, _)| known != other)
                            && reached.len() < 12 =>
                        {
                            reached.push((other.clone(), gap))
                        }
                        None => {}
                    }
                }
                start = end;
            }
            self.tightest(found, is_upper)
        })
    }

    /// `bound` as the declaration of `id` can say it, if it can.
    fn as_seen_from(&self, id: FieldId, bound: &Formula) -> Option<Formula> {
        let evidence = self.evidence;
        let is_whole = |part: &&Formula| {
            matches!(
                part,
                Formula::Call("sum" | "total" | "count", _) | Formula::Item(..)
            )
        };
        if bound.parts().iter().any(is_whole) {
            return None;
        }
        let first = evidence.layout.fields[id].first.unwrap_or(1);
        bound.map(&|part| match part {
            Formula::Field(other) if evidence.sees(id, other) => Some(part),
            Formula::Field(other) => evidence
                .is_parallel(id, other)
                .then(|| Formula::Item(other, Formula::Position.plus(1 - first).into())),
            Formula::Position => evidence.list_length(id).map(|_| part),
            other => Some(other),
        })
    }

    /// Joins bounds with `min` or `max`, without those that another always beats.
    fn tightest(&self, mut bounds: Vec<Formula>, is_upper: bool) -> Option<Formula> {
        let hull = |formula: &Formula| formula.hull(&|id| self.hulls[id]);
        let probe =
            |formula: &Formula, scale: i128| formula.value(&|id| Some(scale * (id as i128 + 1)));
        let beats = |a: &Formula, b: &Formula| {
            let (small, large) = if is_upper { (a, b) } else { (b, a) };
            let gaps =
                [7, 1013].map(|scale| probe(large, scale)?.checked_sub(probe(small, scale)?));
            match gaps {
                [Some(first), Some(second)] if first == second => first >= 0,
                _ => a == b || hull(small).1 <= hull(large).0,
            }
        };
        let mut kept: Vec<Formula> = Vec::new();
        bounds.truncate(12);
        for bound in bounds {
            if !kept.iter().any(|other| beats(other, &bound)) {
                kept.retain(|other| !beats(&bound, other));
                kept.push(bound);
            }
        }
        kept.into_iter()
            .reduce(|a, b| Formula::Call(if is_upper { "min" } else { "max" }, vec![a, b]))
    }

    /// Makes a graph of two columns where the rules need one. Its vertices have no names, so other rules on them go.
    fn graph(
        &self,
        from: FieldId,
        is_directed: bool,
        plan: &mut Plan,
        left: &mut Vec<(Rule, Source)>,
    ) {
        let own = self.rules.iter().filter_map(|(rule, source)| match rule {
            Rule::Graph(id, option) if *id == from => Some((*option, source)),
            _ => None,
        });
        let (mut options, sources): (Vec<_>, Vec<_>) = own.unzip();
        let Some(&source) = sources.first() else {
            return;
        };
        let ends = [Formula::Field(from), Formula::Field(from + 1)];
        let is_on_ends = |rule: &Rule| rule.fields().iter().any(|id| [from, from + 1].contains(id));
        let is_between_ends = |rule: &Rule| matches!(rule, Rule::Compare(left, _, right) if ends.contains(left) && ends.contains(right));
        let orders: Vec<_> = self
            .rules
            .iter()
            .filter(|(rule, _)| {
                is_between_ends(rule) && !matches!(rule, Rule::Compare(_, Relation::Unequal, _))
            })
            .collect();
        if !orders.is_empty()
            && options
                .iter()
                .all(|option| ["simple", "loopless"].contains(option))
        {
            left.push((
                Rule::Compare(ends[0].clone(), Relation::Unequal, ends[1].clone()),
                source.clone(),
            ));
            left.extend(
                options
                    .contains(&"simple")
                    .then(|| (Rule::DistinctRows(vec![from, from + 1]), source.clone())),
            );
            return;
        }
        let stated = match (&plan.fields[from].domain, &plan.fields[from + 1].domain) {
            (
                Domain::Range {
                    low: Formula::Whole(first @ 0..=1),
                    ..
                },
                Domain::Range { high, .. },
            ) if high.constant().is_none() && high.fields().iter().all(|id| *id < from) => {
                Some((high.clone().plus(1 - first), *first))
            }
            _ => None,
        };
        let spanned = self
            .evidence
            .list_length(from)
            .filter(|_| options.contains(&"tree"))
            .map(|edges| edges.clone().plus(1));
        let seen = guesses::vertex_count(self.evidence, from)
            .map(|(count, first)| (Formula::Field(count), first));
        let Some((vertices, first)) = stated
            .or(seen)
            .or(spanned.clone().map(|vertices| (vertices, 1)))
        else {
            plan.unsaid
                .extend(sources.iter().filter_map(|source| source.sentence()));
            return;
        };
        for (rule, source) in left.extract_if(.., |(rule, _)| is_on_ends(rule)) {
            match rule {
                Rule::DistinctRows(ids) if ids == [from, from + 1] => options.push("simple"),
                _ if is_between_ends(&rule) => options.push("loopless"),
                _ => plan.unsaid.extend(source.sentence()),
            }
        }
        for (rule, source) in orders {
            if *rule == Rule::Compare(ends[0].clone(), Relation::Less, ends[1].clone()) {
                options.push("ordered");
            } else {
                options.push("loopless");
                plan.unsaid.extend(source.sentence());
            }
        }
        let has = |option: &str| options.contains(&option);
        let is_tree = has("tree")
            || has("connected")
                && self.evidence.list_length(from) == Some(&vertices.clone().plus(-1));
        let wanted = [
            ("tree", is_tree),
            ("simple", has("simple")),
            (
                "loopless",
                has("loopless") && !has("simple") && !has("acyclic"),
            ),
            ("connected", has("connected")),
            ("directed", is_directed),
            ("acyclic", has("acyclic")),
            ("ordered", has("ordered")),
        ];
        let options = wanted
            .into_iter()
            .filter(|(option, is_wanted)| {
                *is_wanted && (is_tree == (*option == "tree") || *option == "ordered")
            })
            .map(|(option, _)| option);
        plan.graphs.push(Graph {
            from,
            vertices: spanned.unwrap_or(vertices),
            first,
            options: options.collect(),
        });
    }
}

/// `bound` moved by `steps` of the last decimal.
fn stepped(bound: Formula, steps: i128, decimals: u32) -> Formula {
    match bound
        .constant()
        .and_then(|whole| whole.checked_mul(10i128.pow(decimals))?.checked_add(steps))
    {
        _ if decimals == 0 || steps == 0 => bound.plus(steps),
        Some(scaled) => {
            let digits = format!(
                "{:0width$}",
                scaled.unsigned_abs(),
                width = decimals as usize + 1
            );
            let (whole, fraction) = digits.split_at(digits.len() - decimals as usize);
            Formula::Decimal(format!(
                "{}{whole}.{fraction}",
                if scaled < 0 { "-" } else { "" }
            ))
        }
        None => bound,
    }
}
