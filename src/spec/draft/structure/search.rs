//! Searches for the simplest layouts that all samples fit.
//!
//! Each part has a cost, and a count that the input states costs less than one that it does not.
//! The search adds one part at a time to the cheapest layouts so far, and is bounded in steps.

use super::layout::{Count, Form, Layout, Part};
use super::walk::{Cursor, Sample, Watcher};
use crate::spec::draft::formula::{FieldId, Formula};

/// For the layouts with test cases, and as many for the others.
const STEPS: usize = 200_000;
const BEAM: usize = 12;
const MAX_PARTS: usize = 14;
const MAX_CASE_PARTS: usize = 6;
const MAX_FIELDS: usize = 40;
const MAX_TOKENS_A_LINE: usize = 10;
const MAX_BRANCHES: usize = 8;

const PART: i32 = 4;
const TOKEN: i32 = 4;
const LIST: i32 = 5;
const FIXED_COUNT: i32 = 14;
const UNSTATED_COUNT: i32 = 30;
const TEXT: i32 = 30;
const ONE_OF: i32 = 10;
/// For a field that holds numbers here and words there.
const MIXED: i32 = 14;

#[derive(Clone)]
struct State<'a> {
    layout: Layout,
    cursors: Vec<Cursor<'a>>,
    /// The fields that may count something from here on.
    in_scope: Vec<FieldId>,
    cost: i32,
}

/// The layouts with their costs.
pub fn layouts(samples: &[Sample]) -> Vec<(i32, Layout)> {
    if samples.is_empty() {
        return Vec::new();
    }
    let start = State {
        layout: Layout::default(),
        cursors: samples.iter().map(Cursor::new).collect(),
        in_scope: Vec::new(),
        cost: 0,
    };
    let mut search = Search {
        steps_left: STEPS,
        case_steps_left: STEPS,
    };
    let mut found = search.grow(start.clone(), 0);
    found.retain(State::is_done);
    found.sort_by_key(|state| state.cost);
    found.truncate(3 * BEAM);
    // Any input is lines of numbers or of text.
    for (form, cost) in [(Form::List(Count::Rest), 1000), (Form::Text, 1001)] {
        let mut state = State {
            cost,
            ..start.clone()
        };
        let line = Part::Line(vec![state.layout.add(form)]);
        state
            .layout
            .parts
            .push(Part::Repeat(Count::Rest, vec![line]));
        found.push(state);
    }
    found
        .into_iter()
        .map(|state| (state.cost, state.layout))
        .collect()
}

impl State<'_> {
    fn is_done(&self) -> bool {
        self.cursors.iter().all(|cursor| cursor.lines_left() == 0)
    }

    /// The counts that the fields in scope give, each with its cost.
    fn counts(&self) -> Vec<(Count, i32)> {
        let mut counts = Vec::new();
        for &id in self.in_scope.iter().rev().take(8).rev() {
            let values: Option<Vec<_>> = self
                .cursors
                .iter()
                .map(|cursor| cursor.values[id])
                .collect();
            let Some(values) = values else { continue };
            let is_constant = values.len() > 1 && values.iter().all(|value| *value == values[0]);
            let cost = i32::from(self.layout.is_count(id)) + 3 * i32::from(is_constant);
            let field = Formula::Field(id);
            let times = |factor| Formula::binary('*', Formula::Whole(factor), field.clone());
            let forms = [
                (field.clone(), 0),
                (field.clone().plus(-1), 4),
                (field.clone().plus(1), 7),
                (times(2), 7),
                (times(3), 9),
            ];
            counts.extend(forms.map(|(count, extra)| (Count::Exact(count), cost + extra)));
        }
        counts
    }
}

/// Notes which fields hold numbers and which hold words.
struct Kinds {
    seen: Vec<[bool; 2]>,
    words: usize,
}

impl Watcher for Kinds {
    fn field(&mut self, id: FieldId, words: &[&str], _: &[Option<i128>]) {
        self.words += words.len() + 1;
        for word in words {
            self.seen[id][usize::from(is_number(word))] = true;
        }
    }
}

fn is_number(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
        && word
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte))
}

struct Search {
    steps_left: usize,
    case_steps_left: usize,
}

impl Search {
    /// Every state on the way from `start`. `depth` counts the repeats of several lines around it.
    fn grow<'a>(&mut self, start: State<'a>, depth: usize) -> Vec<State<'a>> {
        let (mut all, mut beam) = (Vec::new(), vec![start]);
        for _ in 0..if depth == 0 {
            MAX_PARTS
        } else {
            MAX_CASE_PARTS
        } {
            let mut next = Vec::new();
            for state in beam
                .iter()
                .filter(|state| !state.is_done() && state.layout.fields.len() < MAX_FIELDS)
            {
                if self.steps_left > 0 {
                    next.extend(self.lines(state));
                    next.extend(self.rows(state));
                }
                if depth == 0 && matches!(state.layout.parts[..], [] | [Part::Line(_)]) {
                    let share =
                        self.case_steps_left / if state.layout.parts.is_empty() { 4 } else { 2 };
                    let mut search = Self {
                        steps_left: share,
                        case_steps_left: 0,
                    };
                    next.extend(search.cases(state));
                    self.case_steps_left -= share - search.steps_left;
                }
            }
            next.sort_by_key(|state| state.cost);
            let (done, mut open): (Vec<_>, Vec<_>) = next.into_iter().partition(State::is_done);
            open.truncate(BEAM);
            all.extend(done.into_iter().chain(open.iter().cloned()));
            beam = open;
        }
        all
    }

    /// `state` with one more part, if the samples fit it. `layout` has the part's fields.
    fn add<'a>(
        &mut self,
        state: &State<'a>,
        layout: &Layout,
        part: Part,
        cost: i32,
    ) -> Option<State<'a>> {
        let mut kinds = Kinds {
            seen: vec![[false; 2]; layout.fields.len()],
            words: 0,
        };
        let read = |cursor: &Cursor<'a>| {
            let mut cursor = cursor.clone();
            cursor
                .read(std::slice::from_ref(&part), &layout.fields, &mut kinds)
                .map(|()| cursor)
        };
        let cursors: Option<Vec<_>> = state.cursors.iter().map(read).collect();
        self.steps_left = self.steps_left.saturating_sub(kinds.words + 20);
        let cursors = cursors?;
        let fields = || {
            layout
                .fields
                .iter()
                .zip(&kinds.seen)
                .skip(state.layout.fields.len())
        };
        // A field that no sample shows is no evidence.
        fields().all(|(_, seen)| seen[0] || seen[1]).then_some(())?;
        let mixed = fields().filter(|(_, seen)| seen[0] && seen[1]).count() as i32;
        let mut next = State {
            layout: layout.clone(),
            cursors,
            in_scope: state.in_scope.clone(),
            cost: state.cost + PART + cost + MIXED * mixed,
        };
        if let Part::Line(ids) = &part {
            next.in_scope.extend(ids);
        }
        next.layout.parts.truncate(state.layout.parts.len());
        next.layout.parts.push(part);
        Some(next)
    }

    fn lines<'a>(&mut self, state: &State<'a>) -> Vec<State<'a>> {
        let shapes = line_shapes(state, &state.cursors[0]).into_iter();
        shapes
            .filter_map(|(layout, line, cost)| self.add(state, &layout, line, cost))
            .collect()
    }

    /// Repeats of one line.
    fn rows<'a>(&mut self, state: &State<'a>) -> Vec<State<'a>> {
        let mut counts = state.counts();
        counts.extend(unstated_counts(state));
        let left = state.cursors[0].lines_left();
        if left >= 3
            && state
                .cursors
                .iter()
                .all(|cursor| cursor.lines_left() == left)
        {
            counts.push((Count::Exact(Formula::Whole(left as i128)), FIXED_COUNT));
        }
        let mut found = Vec::new();
        for (count, cost) in counts {
            let Some((first, turns)) = turns(state, &count) else {
                continue;
            };
            let is_single = turns.iter().all(|turns| *turns <= 1);
            let mut shapes = line_shapes(state, first);
            shapes.extend(branches(state, &turns));
            for (layout, line, own) in shapes {
                // With `n m` alike in every sample, the last counts the pairs and the first a grid's rows.
                let is_pairs = matches!(&line, Part::Line(ids) if ids.len() > 1);
                let is_last = matches!(&count, Count::Exact(Formula::Field(id)) if state.in_scope.last() == Some(id));
                let cost = cost + own + 6 * i32::from(is_single) + i32::from(is_pairs != is_last);
                found.extend(self.add(
                    state,
                    &layout,
                    Part::Repeat(count.clone(), vec![line]),
                    cost,
                ));
            }
        }
        found
    }

    /// Repeats of several parts, proposed from each sample's first turn.
    fn cases<'a>(&mut self, state: &State<'a>) -> Vec<State<'a>> {
        let mut counts = state.counts();
        counts.retain(|(count, _)| matches!(count, Count::Exact(Formula::Field(_))));
        counts.extend(unstated_counts(state));
        counts.retain(|(count, _)| turns(state, count).is_some());
        let mut inner = state.clone();
        inner.cursors.retain(|cursor| cursor.lines_left() > 1);
        if counts.is_empty() || inner.cursors.is_empty() {
            return Vec::new();
        }
        let mut found = Vec::new();
        for body in self.grow(inner, 1) {
            let parts = &body.layout.parts[state.layout.parts.len()..];
            for (count, cost) in counts.iter().filter(|_| parts.len() > 1) {
                let is_single = state
                    .cursors
                    .iter()
                    .all(|cursor| cursor.count(count) == Some(1));
                let cost = cost + body.cost - state.cost + 6 * i32::from(is_single);
                found.extend(self.add(
                    state,
                    &body.layout,
                    Part::Repeat(count.clone(), parts.to_vec()),
                    cost,
                ));
            }
        }
        found
    }
}

/// A cursor at which the repeat has a turn, and the turns at each.
fn turns<'s, 'a>(state: &'s State<'a>, count: &Count) -> Option<(&'s Cursor<'a>, Vec<usize>)> {
    let each = state.cursors.iter().map(|cursor| {
        cursor
            .count(count)
            .filter(|turns| *turns <= cursor.lines_left())
    });
    let turns: Vec<_> = each.collect::<Option<_>>()?;
    Some((
        &state.cursors[turns.iter().position(|turns| *turns > 0)?],
        turns,
    ))
}

fn unstated_counts(state: &State) -> Vec<(Count, i32)> {
    let mut counts = vec![(Count::Rest, UNSTATED_COUNT)];
    let sample = state.cursors[0].sample;
    let last = sample
        .line(sample.lines().saturating_sub(1))
        .unwrap_or_default();
    let is_end_mark =
        |word: &str| ["0", "-1", "#", "*", "end"].contains(&word.to_lowercase().as_str());
    if last.split(' ').all(is_end_mark) && state.cursors[0].lines_left() > 2 {
        counts.push((Count::Until(last.into()), FIXED_COUNT));
    }
    counts
}

/// The ways to read the line at `cursor`: some single values, and then perhaps a list.
fn line_shapes(state: &State, cursor: &Cursor) -> Vec<(Layout, Part, i32)> {
    let words = cursor.words(0);
    let mut shapes = Vec::new();
    let mut shape = |tokens: usize, last: Option<Form>, cost: i32| {
        let mut layout = state.layout.clone();
        let forms = vec![Form::Token; tokens].into_iter().chain(last);
        let ids = forms.map(|form| layout.add(form)).collect();
        shapes.push((layout, Part::Line(ids), TOKEN * tokens as i32 + cost));
    };
    if words.len() <= MAX_TOKENS_A_LINE {
        shape(words.len(), None, 0);
    }
    for (count, cost) in state.counts() {
        let tokens = cursor
            .count(&count)
            .and_then(|length| words.len().checked_sub(length));
        if let Some(tokens @ 0..=2) = tokens {
            shape(
                tokens,
                Some(Form::List(count)),
                LIST + cost + 6 * tokens as i32,
            );
        }
    }
    let is_of_one_width = words.len() <= 5
        && state
            .cursors
            .iter()
            .all(|other| other.lines_left() == 1 && other.words(0).len() == words.len());
    for (at, word) in words.iter().enumerate().take(3) {
        for tokens in (at + 1..=3).filter(|tokens| {
            word.parse().ok() == words.len().checked_sub(*tokens) && *tokens <= words.len()
        }) {
            shape(
                tokens,
                Some(Form::List(Count::Exact(Formula::Field(
                    state.layout.fields.len() + at,
                )))),
                LIST + 2 + 8 * i32::from(is_of_one_width),
            );
        }
    }
    if words.len() > 4 {
        shape(
            0,
            Some(Form::List(Count::Exact(
                Formula::Whole(words.len() as i128),
            ))),
            LIST + FIXED_COUNT + 6,
        );
    }
    shape(0, Some(Form::List(Count::Rest)), LIST + UNSTATED_COUNT);
    if !words.iter().all(|word| is_number(word)) {
        shape(0, Some(Form::Text), TEXT - 2 * words.len().min(8) as i32);
    }
    shapes
}

/// Rows whose first word decides how many follow.
fn branches(state: &State, turns: &[usize]) -> Option<(Layout, Part, i32)> {
    let mut kinds: Vec<(&str, usize)> = Vec::new();
    for (cursor, &turns) in state.cursors.iter().zip(turns) {
        for words in (0..turns.min(200)).map(|ahead| cursor.words(ahead)) {
            let kind = (*words.first()?, words.len() - 1);
            match kinds.iter().find(|(keyword, _)| *keyword == kind.0) {
                Some(known) => (*known == kind).then_some(())?,
                None => kinds.push(kind),
            }
            (kinds.len() <= MAX_BRANCHES
                && kind.1 <= 5
                && !kind.0.ends_with(',')
                && !kind
                    .0
                    .parse()
                    .is_ok_and(|code: i128| !(0..=9).contains(&code)))
            .then_some(())?;
        }
    }
    kinds
        .iter()
        .any(|(_, width)| *width != kinds[0].1)
        .then_some(())?;
    kinds.sort_unstable();
    let mut layout = state.layout.clone();
    let branches = kinds.iter().map(|(keyword, width)| {
        (
            (*keyword).to_owned(),
            (0..*width).map(|_| layout.add(Form::Token)).collect(),
        )
    });
    let part = Part::OneOf(branches.collect());
    Some((layout, part, ONE_OF + 2 * kinds.len() as i32))
}
