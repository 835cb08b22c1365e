//! Reads the constraints that a page gives in words: alphabets, orders, distinct values and counts.

use super::constraint::Notation;
use super::interface::Item;
use super::plan::{Argument, Condition, Plan};
use crate::spec::draft::formula::{Formula, Name};

const ORDERS: [(&str, &str); 7] = [
    ("non-decreasing", "sorted"),
    ("non-increasing", "descending"),
    ("strictly increasing", "increasing"),
    ("strictly decreasing", "decreasing"),
    ("descending", "descending"),
    ("decreasing", "descending"),
    ("sorted", "sorted"),
];

struct Sentence<'a> {
    text: &'a str,
    lower_case: String,
    words: Vec<&'a str>,
    notation: Notation,
}

/// Whether the sentence changed the plan.
pub fn apply(plan: &mut Plan, text: &str, notation: Notation) -> bool {
    let words = text.split(|each: char| !each.is_alphanumeric() && each != '_');
    let sentence = Sentence {
        text,
        lower_case: text.to_lowercase(),
        words: words.filter(|word| !word.is_empty()).collect(),
        notation,
    };
    if sentence.has(&["calls"]) {
        return sentence.count_calls(plan).is_some();
    } else if sentence.has(&["number of nodes"]) {
        return sentence.count_nodes(plan).is_some();
    }
    let is_negative = sentence.has(&[
        " not ", " no ", "no ", "except", "at least", "at most", "exactly",
    ]);
    let denies_repeats = sentence.has(&["no duplicate", "no repeated", "not contain duplicate"]);
    let results = [
        (denies_repeats || !is_negative) && sentence.make_distinct(plan),
        !is_negative && sentence.set_order(plan),
        !is_negative && sentence.set_alphabet(plan),
        !is_negative && sentence.limit_values(plan).is_some(),
    ];
    results.contains(&true)
}

impl Sentence<'_> {
    fn has(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|it| self.lower_case.contains(it))
    }

    /// Changes the arguments that suit: those that it names, or all if it names none.
    fn change(
        &self,
        plan: &mut Plan,
        suits: impl Fn(&Argument) -> bool,
        change: impl Fn(&mut Argument),
    ) -> bool {
        // `All the pairs [ui, vi] are unique` names an argument by its columns.
        let variables = &plan.variables;
        let is_named = |argument: &Argument| {
            let keys = argument.values.iter().flat_map(|&id| &variables[id].keys);
            let mut names = keys.chain([&argument.parameter.name]);
            names.any(|name| self.words.contains(&name.as_str()))
        };
        let names_any = plan.arguments.iter().any(is_named);
        let mut has_changed = false;
        for argument in &mut plan.arguments {
            if suits(argument) && is_named(argument) == names_any {
                change(argument);
                has_changed = true;
            }
        }
        has_changed
    }

    fn make_distinct(&self, plan: &mut Plan) -> bool {
        let suits = |it: &Argument| it.parameter.depth > 0 && it.parameter.item != Item::Character;
        self.has(&["distinct", "unique", "permutation", "duplicate", "repeated"])
            && self.change(plan, suits, |it| it.is_distinct = true)
    }

    fn set_order(&self, plan: &mut Plan) -> bool {
        let order = ORDERS.iter().find(|(words, _)| self.has(&[words]));
        let suits = |it: &Argument| it.parameter.depth == 1 && it.parameter.item == Item::Integer;
        let order = order.filter(|_| !self.has(&["rotated"]));
        order.is_some_and(|&(_, order)| self.change(plan, suits, |it| it.order = Some(order)))
    }

    fn set_alphabet(&self, plan: &mut Plan) -> bool {
        let characters = Vec::from_iter(self.text.chars());
        let is_quoted = |three: &&[char]| three[0] == three[2] && "'\"".contains(three[0]);
        let quoted = characters
            .windows(3)
            .filter(is_quoted)
            .map(|three| three[1]);
        let mut letters = String::from_iter(quoted);
        let (lower, upper) = (
            self.has(&["lowercase", "lower-case"]),
            self.has(&["uppercase", "upper-case"]),
        );
        let both =
            !lower && !upper && self.has(&["letter"]) && !letters.contains(char::is_alphabetic);
        let from_one = self.has(&["1-9", "1' to '9"]);
        let digits = !from_one && self.has(&["digit"]) && !letters.contains(char::is_numeric);
        for (is_allowed, class) in [
            (lower || both, 'a'..='z'),
            (upper || both, 'A'..='Z'),
            (from_one, '1'..='9'),
            (digits, '0'..='9'),
            (self.has(&["space"]), ' '..=' '),
        ] {
            letters.extend(class.filter(|_| is_allowed));
        }
        let alphabet = alphabet(&letters);
        let suits = |it: &Argument| matches!(it.parameter.item, Item::Text | Item::Character);
        !alphabet.trim().is_empty()
            && self.has(&["consist", "contain", " is ", " are ", " be "])
            && self.change(plan, suits, |it| it.alphabet = Some(alphabet.clone()))
    }

    /// `grid[i][j] is either 0 or 1`, and `n is even`.
    fn limit_values(&self, plan: &mut Plan) -> Option<()> {
        let (subject, rest) = self.text.split_once(" is ")?;
        let [Formula::Name(Name { base: key, .. })] = &self.notation.terms(subject)?[..] else {
            return None;
        };
        let has_key = |&id: &usize| plan.variables[id].keys.contains(key);
        let ids = Vec::from_iter((0..plan.variables.len()).filter(has_key));
        ids.first()?;
        if ["even", "odd"].contains(&rest) {
            for id in ids {
                let formula = plan.formula_of(id);
                plan.conditions.push(Condition {
                    text: format!("{rest}({})", plan.show(&formula)),
                    variables: formula.fields(),
                });
            }
            return Some(());
        }
        let choices = rest
            .split([' ', ','])
            .filter(|word| !["", "either", "or"].contains(word));
        let mut choices: Vec<i128> = choices
            .map(|word| word.parse().ok())
            .collect::<Option<_>>()?;
        choices.sort_unstable();
        let has_gap = choices.windows(2).any(|pair| pair[1].abs_diff(pair[0]) > 1);
        let ends = [*choices.first()?, *choices.last()?];
        (!has_gap).then(|| set_range(plan, &ids, ends))
    }

    /// `The number of nodes in the tree is in the range [1, 100]`, or `… is n`.
    fn count_nodes(&self, plan: &mut Plan) -> Option<()> {
        let nodes = plan
            .arguments
            .iter()
            .filter(|it| it.parameter.node.is_some());
        let ids = Vec::from_iter(nodes.filter_map(|it| it.lengths.last().copied()));
        let Some((_, range)) = self.text.split_once('[') else {
            let (_, name) = self.text.rsplit_once(" is ")?;
            let &[id] = &ids[..] else { return None };
            return (!name.contains(' ')).then(|| plan.variables[id].keys.push(name.into()));
        };
        let [Formula::Whole(low), Formula::Whole(high)] =
            self.notation.terms(range.split_once(']')?.0)?[..]
        else {
            return None;
        };
        (!ids.is_empty()).then(|| set_range(plan, &ids, [low, high]))
    }

    /// `At most 2 * 10^5 calls will be made`.
    fn count_calls(&self, plan: &mut Plan) -> Option<()> {
        let (_, rest) = self.lower_case.split_once("most ")?;
        let [Formula::Whole(most)] = self.notation.terms(rest.split_once(" calls")?.0)?[..] else {
            return None;
        };
        set_range(plan, &[plan.call_count?], [1, most]);
        Some(())
    }
}

fn set_range(plan: &mut Plan, ids: &[usize], [low, high]: [i128; 2]) {
    for &id in ids {
        plan.variables[id].lows.push(Formula::Whole(low));
        plan.variables[id].highs.push(Formula::Whole(high));
    }
}

/// The printable ASCII letters of `text`, each once.
pub fn alphabet(text: &str) -> String {
    (' '..='~').filter(|&each| text.contains(each)).collect()
}
