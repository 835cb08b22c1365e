//! Turns a statement's claims into rules on the fields of a layout.

use super::evidence::Evidence;
use crate::spec::draft::formula::{FieldId, Formula, Name, Relation};
use crate::spec::draft::statement::claims::Claim;
use crate::spec::draft::statement::{Sentence, Statement};
use crate::spec::draft::structure::layout::Count;

const MAX_RULES: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Compare(Formula, Relation, Formula),
    Symbols(FieldId, Vec<String>),
    List(FieldId, &'static str),
    DistinctRows(Vec<FieldId>),
    Test(&'static str, Formula),
    /// On the first of the two columns.
    Graph(FieldId, &'static str),
    Decimals(FieldId, u32),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Sentence(usize),
    /// With the words for its comment.
    Guess(String),
}

pub struct Stated {
    pub rules: Vec<(Rule, Source)>,
    /// The sentences with a claim that is about no field.
    pub unplaced: Vec<usize>,
}

/// Also marks the fields that the statement treats as strings.
pub fn stated(evidence: &mut Evidence, statement: &Statement) -> Stated {
    let claims = || {
        statement
            .sentences
            .iter()
            .enumerate()
            .flat_map(|(index, sentence)| {
                sentence
                    .claims
                    .iter()
                    .map(move |claim| (index, sentence, claim))
            })
    };
    for (_, sentence, claim) in claims() {
        for id in (Resolver {
            evidence,
            sentence,
            aliases: &[],
        })
        .strings(claim)
        {
            evidence.is_text[id] = true;
        }
    }
    // `n == nums.length` gives a name to what the input has no name for.
    let mut aliases = Vec::new();
    for (_, sentence, claim) in claims() {
        let resolver = Resolver {
            evidence,
            sentence,
            aliases: &[],
        };
        if let Claim::Compare(left, Relation::Equal, right) = claim {
            for (alias, meaning) in [(left, right), (right, left)] {
                if let Formula::Name(name) = alias
                    && resolver.fields(name).is_empty()
                    && let Some(meaning) = resolver.resolve(meaning, 0).filter(|it| {
                        *it != Formula::Position && !["i", "j"].contains(&name.base.as_str())
                    })
                {
                    aliases.push((name.clone(), meaning));
                }
            }
        }
    }
    let mut stated = Stated {
        rules: Vec::new(),
        unplaced: Vec::new(),
    };
    for (index, sentence, claim) in claims() {
        match (Resolver {
            evidence,
            sentence,
            aliases: &aliases,
        })
        .rules(claim)
        {
            Some(rules) if stated.rules.len() + rules.len() <= MAX_RULES => stated.rules.extend(
                rules
                    .into_iter()
                    .map(|rule| (rule, Source::Sentence(index))),
            ),
            _ => stated.unplaced.push(index),
        }
    }
    stated
}

struct Resolver<'a> {
    evidence: &'a Evidence,
    sentence: &'a Sentence,
    aliases: &'a [(Name, Formula)],
}

impl Resolver<'_> {
    fn fields(&self, name: &Name) -> Vec<FieldId> {
        let fields = &self.evidence.layout.fields;
        let those = |wanted: &dyn Fn(&Name) -> bool| {
            self.evidence
                .ids()
                .filter(|&id| wanted(&fields[id].name))
                .collect::<Vec<_>>()
        };
        if name.base.is_empty() {
            return Vec::new();
        }
        let tries: [&dyn Fn(&Name) -> bool; 3] = [
            &|own| own == name,
            &|own| own.base == name.base && (own.index.is_empty() || !name.has_numeric_index()),
            &|own| {
                own.base.eq_ignore_ascii_case(&name.base)
                    && own.index.is_empty()
                    && !["i", "j"].contains(&name.base.as_str())
            },
        ];
        tries
            .into_iter()
            .map(those)
            .find(|ids| !ids.is_empty())
            .unwrap_or_default()
    }

    /// The fields that a sentence is about, among those that are `suited`: those that it names,
    /// or else those of its line, or else all.
    fn about(&self, names: &[Name], suited: impl Fn(FieldId) -> bool) -> Vec<FieldId> {
        let mut named: Vec<_> = names
            .iter()
            .flat_map(|name| self.fields(name))
            .filter(|&id| suited(id))
            .collect();
        named.sort_unstable();
        named.dedup();
        let all: Vec<_> = self.evidence.ids().filter(|&id| suited(id)).collect();
        let on_line = all.iter().copied().filter(|&id| {
            self.sentence.line.is_some()
                && self.evidence.layout.fields[id].line == self.sentence.line
        });
        [named, on_line.collect(), all]
            .into_iter()
            .find(|ids| !ids.is_empty())
            .unwrap_or_default()
    }

    /// The fields that a claim shows to be strings, though their samples may look like numbers.
    fn strings(&self, claim: &Claim) -> Vec<FieldId> {
        let measured = |formula: &Formula, function: &str| match formula {
            Formula::Call(own, arguments)
                if *own == function
                    && let Formula::Name(name) = &arguments[0] =>
            {
                self.fields(name)
            }
            _ => Vec::new(),
        };
        let mut ids = match claim {
            _ if self.sentence.is_aside => Vec::new(),
            Claim::IsString(name) => self.fields(name),
            Claim::Symbols(names, symbols)
                if symbols.iter().all(|symbol| symbol.chars().count() == 1) =>
            {
                let is_of_letters = |id: &FieldId| {
                    let seen = &self.evidence.seen[*id];
                    let is_spelt = seen
                        .letters
                        .iter()
                        .all(|letter| symbols.contains(&letter.to_string()));
                    let is_lettered = symbols.iter().any(|symbol| symbol.parse::<u8>().is_err());
                    is_spelt
                        && seen
                            .lengths
                            .0
                            .map_or(is_lettered, |(_, longest)| longest > 1)
                        && (seen.count > 0 || names.len() == 1)
                        && !self.evidence.layout.is_count(*id)
                };
                let named = names
                    .iter()
                    .flat_map(|name| self.fields(name))
                    .filter(is_of_letters);
                named
                    .filter(|&id| {
                        symbols.len() < 10 || names.len() == 1 || self.evidence.seen[id].has_words
                    })
                    .collect()
            }
            Claim::Compare(left, relation, right) => {
                let mut ids = [measured(left, "len"), measured(right, "len")].concat();
                // No one writes `1 <= |x|` or `|x| = n` of a number.
                if left.constant().is_some_and(|low| low > 0) || *relation == Relation::Equal {
                    ids.extend(
                        measured(right, "abs")
                            .into_iter()
                            .chain(measured(left, "abs"))
                            .filter(|&id| {
                                self.evidence.seen[id]
                                    .values
                                    .0
                                    .is_none_or(|(low, _)| low >= 0)
                            }),
                    );
                }
                if let (Formula::Name(name), Some(_)) = (left, digits_of_huge(right)) {
                    ids.extend(self.fields(name));
                }
                ids
            }
            _ => Vec::new(),
        };
        // "A real with two digits" speaks of its decimals.
        let is_real =
            |id: FieldId| self.evidence.seen[id].is_real() && !matches!(claim, Claim::IsString(_));
        ids.retain(|&id| {
            !self.evidence.is_array(id) && !self.evidence.layout.is_count(id) && !is_real(id)
        });
        ids
    }

    /// `None` if the claim can't be placed.
    fn rules(&self, claim: &Claim) -> Option<Vec<Rule>> {
        let evidence = self.evidence;
        let rules: Vec<_> = match claim {
            Claim::IsString(_) => return Some(Vec::new()),
            Claim::Compare(left, relation, right) => {
                return self.comparisons(left, *relation, right);
            }
            Claim::Symbols(names, symbols) => {
                let are_numbers = symbols.iter().all(|symbol| symbol.parse::<i64>().is_ok());
                let is_named = |id| names.iter().any(|name| self.fields(name).contains(&id));
                let suited = |id: FieldId| {
                    evidence.is_text[id]
                        || are_numbers && is_named(id) && !evidence.layout.is_count(id)
                        || evidence.seen[id].count == 0 && is_named(id)
                };
                let mut ids = self.about(names, suited);
                if self.sentence.is_aside {
                    ids.retain(|&id| {
                        evidence.is_text[id]
                            && (is_named(id)
                                || evidence.is_text.iter().filter(|is| **is).count() == 1)
                    });
                }
                if ids.iter().any(|&id| evidence.is_text[id]) {
                    ids.retain(|&id| evidence.is_text[id]);
                }
                ids.into_iter()
                    .map(|id| Rule::Symbols(id, symbols.clone()))
                    .collect()
            }
            Claim::List(names, property) => {
                let ids = self.about(names, |id| evidence.is_list(id));
                let are_named = names
                    .iter()
                    .any(|name| self.fields(name).iter().any(|id| ids.contains(id)));
                let singles: Vec<_> = names.iter().flat_map(|name| self.fields(name)).collect();
                if *property == "distinct" && !are_named && singles.len() > 1 {
                    let pairs = singles.iter().flat_map(|&a| {
                        singles
                            .iter()
                            .filter(move |&&b| a < b)
                            .map(move |&b| (a, b))
                    });
                    pairs
                        .map(|(a, b)| {
                            Rule::Compare(Formula::Field(a), Relation::Unequal, Formula::Field(b))
                        })
                        .collect()
                } else if ids.len() > 1 && !are_named {
                    return self
                        .rules(&Claim::DistinctRows(Vec::new()))
                        .filter(|_| *property == "distinct");
                } else {
                    ids.into_iter().map(|id| Rule::List(id, property)).collect()
                }
            }
            Claim::DistinctRows(names) => {
                let mut ids = self.about(names, |id| evidence.is_list(id));
                if names
                    .iter()
                    .flat_map(|name| self.fields(name))
                    .all(|id| !ids.contains(&id))
                {
                    ids.truncate(2);
                }
                match ids[..] {
                    [only] => vec![Rule::List(only, "distinct")],
                    [first, ..]
                        if ids.iter().all(|&id| {
                            !evidence.is_array(id)
                                && evidence.places[id].blocks == evidence.places[first].blocks
                        }) =>
                    {
                        vec![Rule::DistinctRows(ids)]
                    }
                    _ => Vec::new(),
                }
            }
            Claim::Test(test, subject) => self
                .variants(&[subject])
                .into_iter()
                .map(|mut sides| Rule::Test(test, sides.remove(0)))
                .collect(),
            Claim::Graph(names, option) => {
                let is_spanning = |id: &FieldId| {
                    matches!(evidence.list_length(*id), Some(Formula::Binary('-', ..)))
                };
                let lists = evidence.edge_lists().filter(|id| {
                    (*option != "tree" || is_spanning(id))
                        && names
                            .first()
                            .is_none_or(|name| self.fields(name).contains(id))
                });
                lists.take(1).map(|id| Rule::Graph(id, option)).collect()
            }
            Claim::Decimals(names, places) => {
                let ids = self.about(names, |id| {
                    evidence.seen[id].decimals > 0
                        || evidence.samples == 0 && !evidence.layout.is_count(id)
                });
                ids.into_iter()
                    .map(|id| Rule::Decimals(id, *places))
                    .collect()
            }
        };
        (!rules.is_empty()).then_some(rules)
    }

    fn comparisons(
        &self,
        left: &Formula,
        relation: Relation,
        right: &Formula,
    ) -> Option<Vec<Rule>> {
        // `1 <= i <= n` only says which items are meant.
        let is_position = |side: &Formula| matches!(side, Formula::Name(name) if name.index.is_empty() && name.base.len() == 1 && "ijk".contains(&name.base) && self.fields(name).is_empty() && self.aliases.iter().all(|(alias, _)| alias != name));
        let has_items = |side: &Formula| side.names().iter().any(|name| !name.index.is_empty());
        if is_position(left) && !has_items(right) || is_position(right) && !has_items(left) {
            return Some(Vec::new());
        }
        let variants = self.variants(&[left, right]);
        let mut rules = Vec::new();
        for sides in &variants {
            let (left, right) = (sides[0].clone(), sides[1].clone());
            let is_text =
                |side: &Formula| matches!(side, Formula::Field(id) if self.evidence.is_text[*id]);
            if let Some(digits) = digits_of_huge(&right).filter(|_| is_text(&left)) {
                rules.push(Rule::Compare(
                    Formula::call("len", left.clone()),
                    Relation::AtMost,
                    Formula::Whole(digits),
                ));
                rules.extend(
                    left.fields().into_iter().map(|id| {
                        Rule::Symbols(id, (0..10).map(|digit| digit.to_string()).collect())
                    }),
                );
                let first = Formula::Item(left.fields()[0], Formula::Whole(1).into());
                rules.push(Rule::Compare(
                    first,
                    Relation::Unequal,
                    Formula::Quoted("0".into()),
                ));
            } else if left == right {
                // It gives a name to a length or a constant.
            } else if is_text(&left) != is_text(&right)
                || left.constant().and(right.constant()).is_some()
            {
                return None;
            } else {
                rules.push(Rule::Compare(left, relation, right));
            }
        }
        (!variants.is_empty()).then_some(rules)
    }

    /// The formulas with fields for names, once for each field that a name stands for.
    fn variants(&self, formulas: &[&Formula]) -> Vec<Vec<Formula>> {
        let choices = formulas.iter().flat_map(|formula| {
            formula.parts().into_iter().filter_map(|part| match part {
                Formula::Name(name) => Some(self.candidates(name, formula).len()),
                _ => None,
            })
        });
        let each = (0..choices.max().unwrap_or(1).max(1)).map(|choice| {
            formulas
                .iter()
                .map(|formula| self.resolve(formula, choice))
                .collect()
        });
        each.collect::<Option<_>>().unwrap_or_default()
    }

    /// A bound with no name is on the strings if it is on a length, and else on the values of its line that have no name.
    fn candidates(&self, name: &Name, within: &Formula) -> Vec<FieldId> {
        let evidence = self.evidence;
        if !name.base.is_empty() {
            return self.fields(name);
        }
        match within {
            Formula::Call("len" | "count", _) => self.about(&[], |id| evidence.is_text[id]),
            Formula::Call("abs", _) | Formula::Name(_) if self.sentence.is_general => {
                let is_of_decimals =
                    self.sentence.text.contains("floating") || self.sentence.text.contains("real");
                self.about(&[], |id| {
                    !evidence.is_text[id]
                        && !evidence.layout.is_count(id)
                        && (!is_of_decimals || evidence.seen[id].decimals > 0)
                })
            }
            Formula::Call("abs", _) => self.about(&[], |id| {
                !evidence.is_text[id] && !evidence.layout.is_count(id)
            }),
            Formula::Call(..) => Vec::new(),
            _ => {
                let is_open = |id: &FieldId| {
                    let field = &evidence.layout.fields[*id];
                    field.line == self.sentence.line
                        && field.line.is_some()
                        && !evidence.is_text[*id]
                        && (field.name.base.is_empty() || evidence.is_array(*id))
                };
                evidence.ids().filter(is_open).collect()
            }
        }
    }

    fn resolve(&self, formula: &Formula, choice: usize) -> Option<Formula> {
        let evidence = self.evidence;
        // `grid.length` counts the rows, and `grid[i].length` what is in one.
        let is_of_whole = formula
            .names()
            .iter()
            .all(|name| name.index.is_empty() && !name.base.is_empty());
        let resolved = formula.map(&|part| match part {
            Formula::Name(name) => self.name(&name, formula, choice),
            Formula::Call(function @ ("abs" | "len"), arguments)
                if let Formula::Field(id) | Formula::Item(id, _) = arguments[0] =>
            {
                let letters = evidence.layout.fields[id].letters.clone();
                let is_matrix =
                    evidence.places[id].is_column && (evidence.is_array(id) || letters.is_some());
                let counts_items = function == "len" && is_of_whole;
                match evidence.places[id].repeats.last() {
                    Some(Count::Exact(rows)) if counts_items && is_matrix => Some(rows.clone()),
                    _ if evidence.is_text[id] && !(counts_items && evidence.is_array(id)) => {
                        Some(letters.unwrap_or(Formula::Call("len", arguments)))
                    }
                    _ if function == "len"
                        && evidence.seen[id].is_real()
                        && !evidence.is_array(id) =>
                    {
                        None
                    }
                    _ if function == "len" => evidence.list_length(id).cloned(),
                    _ => Some(Formula::Call(function, arguments)),
                }
            }
            Formula::Call("sum", arguments) => {
                let is_of_list = matches!(arguments[0], Formula::Field(id) if evidence.is_list(id));
                Some(Formula::Call(
                    if is_of_list { "sum" } else { "total" },
                    arguments,
                ))
            }
            other => Some(other),
        });
        resolved.filter(|formula| formula.parts().len() < 60)
    }

    fn name(&self, name: &Name, within: &Formula, choice: usize) -> Option<Formula> {
        let evidence = self.evidence;
        let ids = self.candidates(name, within);
        let Some(&id) = ids.get(choice).or(ids.last()) else {
            let alias = self
                .aliases
                .iter()
                .find(|(alias, _)| alias == name)
                .map(|(_, meaning)| meaning.clone());
            let product = || {
                evidence
                    .layout
                    .resolve(&Formula::Name(name.clone()), evidence.ids().end)
                    .filter(|it| matches!(it, Formula::Binary(..)))
            };
            return alias
                .or_else(|| (*name == Name::plain("i")).then_some(Formula::Position))
                .or_else(product);
        };
        let field = &evidence.layout.fields[id];
        if field.name == *name
            || name
                .index
                .split(',')
                .all(|index| ["", "i", "j", "k", "ij"].contains(&index))
        {
            return Some(Formula::Field(id));
        }
        let position = match name.index.parse::<i128>() {
            Ok(position) if position < 100 => Formula::Whole(position),
            _ if let [count] = self.fields(&Name::plain(&name.index))[..] => Formula::Field(count),
            _ => {
                return name
                    .index
                    .chars()
                    .all(|letter| letter.is_alphabetic() || letter == ',')
                    .then_some(Formula::Field(id));
            }
        };
        evidence
            .is_list(id)
            .then(|| Formula::Item(id, position.plus(1 - field.first.unwrap_or(1)).into()))
    }
}

/// The digits of numbers below a power of ten that is too large for a range.
fn digits_of_huge(bound: &Formula) -> Option<i128> {
    match bound {
        Formula::Binary('^', base, power) if **base == Formula::Whole(10) => power.constant(),
        Formula::Whole(value) if *value > 10i128.pow(30) => Some(value.ilog10().into()),
        _ => None,
    }
}

impl Rule {
    pub fn fields(&self) -> Vec<FieldId> {
        match self {
            Self::Compare(left, _, right) => [left.fields(), right.fields()].concat(),
            Self::Test(_, subject) => subject.fields(),
            Self::DistinctRows(ids) => ids.clone(),
            Self::Symbols(id, _)
            | Self::List(id, _)
            | Self::Graph(id, _)
            | Self::Decimals(id, _) => vec![*id],
        }
    }
}

impl Source {
    pub fn sentence(&self) -> Option<usize> {
        match self {
            Self::Sentence(index) => Some(*index),
            Self::Guess(_) => None,
        }
    }
}
