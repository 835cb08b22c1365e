//! Cautious guesses from the samples, for what no statement says.
//!
//! A guess that is too narrow only finds fewer bugs, while one that is too wide blames right programs.
//! So a range ends at the next round number, and a pattern that every sample shows is kept.

use std::collections::BTreeSet;

use super::evidence::Evidence;
use super::rules::{Rule, Source};
use super::seen::{MAX_WORDS, Seen};
use crate::spec::draft::formula::{FieldId, Formula, Relation};

/// With this many values, that none is smaller is taken as a bound.
const MANY_VALUES: usize = 5;
/// Neighbouring pairs, or edges, that must show a pattern.
const ENOUGH_PAIRS: usize = 6;
const UNSEEN_RANGE: (i128, i128) = (1, 10);

/// The next of 10, 20, 50, 100 and so on, unless the value is round itself.
fn round_up(value: i128) -> i128 {
    let unit = 10i128.pow(value.max(10).ilog10());
    if value >= 10 && value % unit == 0 && (value / unit == 3 || value >= 10_000) {
        return value;
    }
    [1, 2, 5, 10]
        .into_iter()
        .map(|factor| factor * unit)
        .find(|round| *round >= value)
        .unwrap_or(value)
}

pub fn range(seen: &Seen, room: Option<i128>) -> (i128, i128) {
    let Some((low, high)) = seen.values.0 else {
        return UNSEEN_RANGE;
    };
    // A largest value that keeps coming up, or that tops a small range with few gaps, is the bound.
    let is_dense = high > 10 && low >= 0 && 3 * seen.count as i128 >= 2 * high && high < 50;
    let is_capped =
        (seen.times_at_most >= 4 || is_dense) && seen.count >= 2 * MANY_VALUES && high > 0;
    let top = if is_capped || seen.decimals > 0 && high == 1 {
        high
    } else {
        round_up(high.max(-low))
    };
    let bottom = match low {
        ..0 if low == -1 => -1,
        ..0 => -round_up(top.max(-low)),
        2 | 3 if seen.count >= MANY_VALUES => low,
        _ => low.min(1),
    };
    (bottom, top.min(room.unwrap_or(top)).max(high))
}

/// For the length of a string or a list.
pub fn length(span: Option<(i128, i128)>, count: usize, room: Option<i128>) -> (i128, i128) {
    match span {
        Some((low, high)) if low == high && count >= 3 => (low, high),
        Some((low, high)) => (
            low.min(1),
            round_up(high).min(room.unwrap_or(i128::MAX)).max(high),
        ),
        None => UNSEEN_RANGE,
    }
}

/// A few keywords that each come up again.
pub fn keywords(seen: &Seen) -> Option<Vec<String>> {
    let is_long = seen
        .lengths
        .0
        .is_some_and(|(_, longest)| (2..=12).contains(&longest));
    let are_words = seen
        .words
        .iter()
        .all(|word| word.chars().all(char::is_alphabetic));
    (is_long
        && are_words
        && seen.words.len() <= MAX_WORDS
        && seen.count >= 2 * seen.words.len() + 2)
        .then(|| seen.words.iter().cloned().collect())
}

/// Two or three numbers with gaps between them, each seen many times.
pub fn listed_numbers(seen: &Seen) -> Option<Vec<String>> {
    let (low, high) = seen.values.0.filter(|_| seen.decimals == 0)?;
    let kinds = seen.words.len();
    ((2..=3).contains(&kinds) && seen.count >= 10 * kinds && high - low >= kinds as i128)
        .then(|| seen.words.iter().cloned().collect())
}

/// The letters seen, and all of a class of which many were seen.
pub fn alphabet(seen: &Seen) -> Vec<String> {
    let mut letters = seen.letters.clone();
    let is_small_set = letters.len() <= 4
        && seen
            .lengths
            .0
            .is_some_and(|(_, longest)| longest * seen.count as i128 >= 3 * letters.len() as i128);
    for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
        let own: BTreeSet<_> = letters.range(class.clone()).copied().collect();
        let is_first_few = own.iter().copied().eq(class.clone().take(own.len()))
            && own.len() > 2
            && class.start().is_alphabetic();
        if own.len() > 2 && (!is_small_set || is_first_few) || letters.is_empty() {
            letters.extend(class);
        }
    }
    // Shapes take a grid's first letter as floor.
    let (floor, rest): (Vec<_>, Vec<_>) = letters.into_iter().partition(|letter| *letter == '.');
    floor.into_iter().chain(rest).map(String::from).collect()
}

/// Patterns that all samples show, for the fields that `stated` leaves open.
pub fn patterns(evidence: &Evidence, stated: &[(Rule, Source)]) -> Vec<(Rule, Source)> {
    let is_bounded = |subject: &Formula| {
        stated.iter().any(|(rule, _)| match rule {
            Rule::Compare(left, relation, right) => {
                *relation != Relation::Unequal && left.parts().contains(&subject)
                    || *relation == Relation::Equal && right == subject
            }
            Rule::Symbols(id, _) | Rule::List(id, "permutation") => *subject == Formula::Field(*id),
            _ => false,
        })
    };
    let mut found = Vec::new();
    let mut guess = |rule: Rule, words: &str| found.push((rule, Source::Guess(words.into())));
    let mut vertices = Vec::new();
    for id in evidence.edge_lists() {
        let has_stated_graph = stated
            .iter()
            .any(|(rule, _)| matches!(rule, Rule::Graph(own, _) if *own == id));
        let options = graph_options(evidence, id);
        for option in options.into_iter().filter(|option| {
            !has_stated_graph && (*option == "tree" || !is_bounded(&Formula::Field(id)))
        }) {
            guess(
                Rule::Graph(id, option),
                &format!(
                    "the pairs are edges, and in every sample the graph is {}",
                    if option == "tree" { "a tree" } else { option }
                ),
            );
            vertices.extend([id, id + 1]);
        }
    }
    for id in evidence.ids().filter(|id| !vertices.contains(id)) {
        let (seen, field) = (&evidence.seen[id], Formula::Field(id));
        let earlier = || {
            (0..seen.above.len())
                .filter(|&other| evidence.sees(id, other) && !evidence.is_text[other])
        };
        if evidence.is_text[id] {
            let length = Formula::call("len", field);
            let is_open = evidence.layout.fields[id].letters.is_none()
                && !is_bounded(&length)
                && seen.lengths.0.is_some_and(|(_, longest)| longest > 1);
            let counts = earlier().filter(|&other| seen.length_above[other].is_just(0));
            if let Some(other) = counts
                .min_by_key(|&other| evidence.layout.is_count(other))
                .filter(|_| is_open)
            {
                guess(
                    Rule::Compare(length, Relation::Equal, Formula::Field(other)),
                    "this is its length in every sample",
                );
            }
            continue;
        }
        if is_bounded(&field) || seen.decimals > 0 || listed_numbers(seen).is_some() {
            continue;
        }
        let lists = &seen.lists;
        if evidence.is_list(id) && lists.pairs >= 3 && !lists.is_no_permutation {
            guess(
                Rule::List(id, "permutation"),
                "a permutation, as in every sample",
            );
            continue;
        }
        if evidence.is_list(id) && lists.pairs >= ENOUGH_PAIRS && lists.rises != lists.falls {
            let order = [["descending", "decreasing"], ["sorted", "increasing"]]
                [usize::from(lists.rises)][usize::from(!lists.repeats)];
            guess(
                Rule::List(id, order),
                &format!("{order}, as in every sample"),
            );
        } else if evidence.is_list(id)
            && !lists.repeats
            && lists.pairs >= 3 * ENOUGH_PAIRS
            && seen
                .values
                .0
                .is_some_and(|(low, high)| high - low < 4 * lists.pairs as i128)
        {
            guess(Rule::List(id, "distinct"), "distinct, as in every sample");
        }
        // A statement that gives bounds would have given an order too. It often leaves out that a vertex is at most `n`.
        let mut others: Vec<_> = earlier()
            .filter(|&other| stated.is_empty() || evidence.layout.is_count(other))
            .collect();
        others.sort_by_key(|&other| {
            seen.above[other]
                .0
                .is_none_or(|(least, most)| least != 0 && most != 0)
        });
        if let Some((rule, words)) = others
            .into_iter()
            .find_map(|other| order_between(evidence, id, other))
        {
            guess(rule, words);
        }
    }
    found
}

fn order_between(evidence: &Evidence, id: FieldId, other: FieldId) -> Option<(Rule, &'static str)> {
    let (seen, theirs) = (&evidence.seen[id], &evidence.seen[other]);
    let (least, most) = seen.above[other].0?;
    let ((low, high), (their_low, their_high)) = (seen.values.0?, theirs.values.0?);
    let is_sibling =
        evidence.places[id].blocks == evidence.places[other].blocks && !evidence.is_array(id);
    let is_count = evidence.layout.is_count(other);
    let is_enough = |touches: bool| {
        seen.count >= MANY_VALUES || touches && seen.count >= 2 || is_count && seen.count >= 3
    };
    let relation = |gap: i128| {
        if gap == 0 || seen.count < 2 * MANY_VALUES {
            Relation::AtMost
        } else {
            Relation::Less
        }
    };
    let (own, other) = (Formula::Field(id), Formula::Field(other));
    // Where the ranges do not even meet, the order says nothing that they don't.
    if most <= 0
        && (is_sibling || is_count)
        && is_enough(most == 0)
        && (high > their_low && !is_count || is_count && high > 1 && 4 * high >= their_high)
    {
        Some((
            Rule::Compare(own, relation(most), other),
            "never above the earlier value, as in every sample",
        ))
    } else if least >= 0 && is_sibling && !is_count && is_enough(least == 0) && low < their_high {
        Some((
            Rule::Compare(other, relation(least), own),
            "never below the earlier value, as in every sample",
        ))
    } else {
        None
    }
}

/// The field that counts the vertices of the edges in `id` and the next field, and the first vertex.
pub fn vertex_count(evidence: &Evidence, id: FieldId) -> Option<(FieldId, i128)> {
    let ends = [&evidence.seen[id], &evidence.seen[id + 1]];
    let first = ends
        .iter()
        .filter_map(|seen| seen.values.0)
        .map(|(low, _)| low)
        .min()?
        .min(1);
    let holds_all = |other: &FieldId| {
        ends.iter()
            .all(|seen| seen.above[*other].0.is_some_and(|(_, most)| most < first))
    };
    let count = (0..ends[0].above.len())
        .filter(|&other| evidence.sees(id, other))
        .find(holds_all)?;
    (first >= 0).then_some((count, first))
}

fn graph_options(evidence: &Evidence, id: FieldId) -> Vec<&'static str> {
    let edges = &evidence.seen[id].edges;
    let Some((count, _)) = vertex_count(evidence, id) else {
        return Vec::new();
    };
    let is_connected = edges
        .components
        .get(count)
        .is_some_and(|components| components.is_just(1));
    let length = evidence.list_length(id);
    if is_connected
        && !edges.has_cycle
        && edges.count >= 2
        && length == Some(&Formula::Field(count).plus(-1))
    {
        return vec!["tree"];
    }
    // Pairs that never fall are ranges, and pairs that `n` counts are points.
    let never_falls = evidence.seen[id + 1]
        .above
        .get(id)
        .and_then(|above| above.0)
        .is_some_and(|(least, _)| least >= 0);
    if edges.has_loop
        || edges.count < 3
        || length == Some(&Formula::Field(count))
        || never_falls && !is_connected
    {
        return Vec::new();
    }
    let options = [
        Some(if edges.has_parallel {
            "loopless"
        } else {
            "simple"
        }),
        is_connected.then_some("connected"),
    ];
    options.into_iter().flatten().collect()
}
