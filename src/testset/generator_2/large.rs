//! Chooses the few large tests, on which slow and overflowing solutions fail.
//!
//! Every shape is first rehearsed at a size that is cheap to run. It is drawn large only if it is
//! known to trip solutions whatever the reference does, or if it made the reference do something new.

use std::collections::{BTreeMap, BTreeSet};

use super::boundary::BoundarySearch;
use super::levels::{Level, step_seed};
use super::pool::Entry;
use super::selection::{Choice, Selection};
use crate::base::diagnostic::Result;
use crate::base::model::MIB;
use crate::base::rng::Rng;
use crate::search::guided::Input;
use crate::search::probes::{Ending, Trace};
use crate::spec::{Change, ChangeKind, DrawRequest, Shape, Size, Spec};
use crate::testset::answer_head::{Head, head};
use crate::testset::candidate::GenerationContext;
use crate::testset::generator_1::AnswerClasses;

/// Shapes for deep recursion, overflow, hash collisions and the worst cases of common methods.
const TELLING_SHAPES: [Shape; 25] = {
    use Shape::*;
    [
        Maximum,
        Path,
        HeavyPath,
        Star,
        ManyCases,
        OneCase,
        Dense,
        WideRanges,
        Minimum,
        Sorted,
        Reversed,
        Tall,
        Flat,
        Island,
        Snake,
        Frame,
        ThueMorse,
        Branch(0),
        Branch(1),
        Equal,
        Caterpillar,
        Disconnected,
        Fibonacci,
        Extremes,
        NearMaximum,
    ]
};
/// Large tests of the largest subtask, and of each other, boundary pairs apart.
const MAX_TOP: usize = 24;
const MAX_OTHER: usize = 8;
/// What the budget can't afford at the largest size is drawn this many times smaller.
const REDUCTION: u64 = 8;
/// Bounds on the inputs that one subtask may try in search of its missing answers.
const SEEK_TRIES: u64 = 48;
const SEEK_BYTES: u64 = 24 * MIB;
const SEEK_ROUND: usize = 4;
/// Roughly what the boundary pairs of one subtask may weigh.
const PAIR_BYTES: u64 = 12 * MIB;
/// An answer is a kind of its own only if one input in this many has it.
const COMMON_ANSWER: usize = 50;

#[derive(Clone, Copy)]
enum Goal<'a> {
    Shaped(Shape),
    SmallValues(u64),
    /// Each list in a style of its own, with uneven frequencies among them.
    Uneven,
    /// One short of the size has the other parity.
    OneShort,
    /// A small input, repeated.
    Grown(&'a Input),
}

pub struct LargeTests<'a> {
    pub generation: &'a GenerationContext<'a>,
    pub spec: &'a Spec,
    pub seed: u64,
    pub search_size: u64,
    pub entries: &'a [Entry],
    /// The rehearsals are among this many first entries.
    pub rehearsed: usize,
    pub runs_are_slow: bool,
}

/// One input of each shape, of the size that the search goes up to.
pub fn rehearsals(spec: &Spec, level: &Level, size: u64, seed: u64) -> Vec<(Shape, Input)> {
    let size = if size < level.n {
        Size::About(size)
    } else {
        Size::Largest
    };
    let draw = |shape: Shape| {
        let seed = step_seed(seed, &format!("rehearsal/{}", shape.name()));
        Some((
            shape,
            Input::draw(spec, level.request(size, shape), seed).ok()?,
        ))
    };
    spec.shapes().into_iter().filter_map(draw).collect()
}

fn finished(entry: &Entry) -> Option<&Trace> {
    entry
        .tried
        .traces
        .first()
        .filter(|trace| trace.ending == Ending::Finished)
}

impl<'a> LargeTests<'a> {
    pub fn add_to(&self, levels: &[Level], selection: &mut Selection) -> Result<()> {
        let (classes, goals) = (self.answer_classes(), self.goals());
        let has_kinds = classes.seen.len() > 1;
        let max_tests = selection.max_tests;
        for (index, level) in levels.iter().enumerate() {
            let is_top = index + 1 == levels.len();
            let (count, pairs, bytes) = match (is_top, classes.few) {
                (true, true) => (2 * MAX_TOP / 3, 8, selection.bytes_left / 2),
                (true, false) => (MAX_TOP, 2, selection.bytes_left / 4 * 3),
                (false, few) => (
                    MAX_OTHER,
                    1 + usize::from(few),
                    selection.bytes_left / (2 * levels.len() as u64),
                ),
            };
            let sharers = if is_top { 1 } else { levels.len() };
            let count = count.min(max_tests / (3 * sharers));
            let drawn = self.add_goals(
                level,
                &goals[..count.saturating_sub(1).min(goals.len())],
                bytes,
                selection,
            )?;
            if has_kinds {
                let starts = self.add_missing_answers(level, drawn, &classes, selection)?;
                let affordable =
                    PAIR_BYTES.min(selection.bytes_left / 4 * 3) / (2 * level.random.bytes.max(1));
                let pairs = pairs
                    .min(max_tests / (12 * sharers))
                    .min(affordable as usize);
                let pairs = if self.runs_are_slow {
                    pairs.div_ceil(3)
                } else {
                    pairs
                };
                self.add_pairs(level, starts, pairs, &classes, selection)?;
            }
            if is_top && count >= MAX_TOP / 2 {
                self.add_middle_sizes(level, selection)?;
            }
        }
        Ok(())
    }

    fn answer_classes(&self) -> AnswerClasses {
        let mut heads: Vec<Head> = self
            .entries
            .iter()
            .filter_map(finished)
            .map(|trace| head(&trace.output_start))
            .collect();
        let classes = AnswerClasses::of(heads.iter());
        if classes.few {
            return classes;
        }
        heads.sort_unstable();
        let least = heads.len() / COMMON_ANSWER;
        for alike in heads.chunk_by_mut(|left, right| left == right) {
            if alike.len() < least && alike[0].as_deref() != Some("-1") {
                alike.fill(None);
            }
        }
        AnswerClasses::of(heads.iter())
    }

    /// What to draw beside a random input, the most telling first.
    fn goals(&self) -> Vec<Goal<'a>> {
        let suited = self.spec.shapes();
        let mut shapes = Vec::from(TELLING_SHAPES);
        shapes.retain(|shape| suited.contains(shape));
        if suited.contains(&Shape::Star) {
            // The order of a graph's weights means little, since its edges come in any order.
            shapes.retain(|shape| ![Shape::Sorted, Shape::Reversed].contains(shape));
        }
        let rehearsal = |shape: Shape| {
            let mut rehearsals = self.entries[..self.rehearsed].iter();
            rehearsals
                .find(|entry| entry.label == shape.name())?
                .tried
                .traces
                .first()
        };
        let steps = |shape: Shape| rehearsal(shape).map_or(0, |trace| trace.steps);
        let longest = suited.iter().copied().max_by_key(|&shape| steps(shape));
        if let Some(longest) = longest.filter(|&shape| steps(shape) > steps(Shape::Random) / 8 * 9)
        {
            shapes.retain(|&shape| shape != longest);
            shapes.insert(shapes.len().min(1), longest);
        }
        // A variable that overflows does so on the shape that takes it furthest.
        let mut reached: BTreeMap<u32, i128> = BTreeMap::new();
        let mut goes_further = |shape| {
            let mut is_further = false;
            for &(key, value) in rehearsal(shape).iter().flat_map(|trace| &trace.extremes) {
                let record = reached.entry(key).or_default();
                is_further |= value > 2 * *record + 16;
                *record = value.max(*record);
            }
            is_further
        };
        for &shape in [Shape::Random].iter().chain(&shapes) {
            goes_further(shape);
        }
        let further: Vec<Shape> = suited
            .iter()
            .copied()
            .filter(|&shape| goes_further(shape))
            .collect();
        let at = shapes.len().min(2);
        shapes.splice(at..at, further);
        let telling = shapes.len();
        let mut seen = BTreeSet::new();
        let mut is_new = |shape| {
            let before = seen.len();
            seen.extend(
                rehearsal(shape)
                    .iter()
                    .flat_map(|trace| trace.features.iter().copied()),
            );
            seen.len() > before
        };
        for &shape in [Shape::Random].iter().chain(&shapes) {
            is_new(shape);
        }
        shapes.extend(suited.iter().copied().filter(|&shape| is_new(shape)));

        let mut goals: Vec<Goal> = shapes.into_iter().map(Goal::Shaped).collect();
        let others = [Goal::Uneven, Goal::SmallValues(3), Goal::OneShort];
        let slowest = self.slowest_for_its_length().map(Goal::Grown);
        let at = telling.min(8);
        goals.splice(at..at, slowest.into_iter().chain(others));
        goals.extend([
            Goal::Uneven,
            Goal::SmallValues(1000),
            Goal::Uneven,
            Goal::Uneven,
        ]);
        goals
    }

    /// Of the inputs of some length, the one with the most steps to a byte.
    fn slowest_for_its_length(&self) -> Option<&'a Input> {
        let rate = |entry: &Entry| {
            finished(entry).map_or(0, |trace| {
                trace.steps / (64 + entry.tried.input.bytes.len() as u64)
            })
        };
        let slowest = self.entries.iter().max_by_key(|entry| rate(entry))?;
        (self.spec.has_lengths() && rate(slowest) > 0).then_some(&slowest.tried.input)
    }

    fn draw(
        &self,
        level: &Level,
        goal: Goal,
        n: u64,
        step: &str,
        number: usize,
    ) -> Option<(String, Input)> {
        let seed = step_seed(self.seed, &level.step_name(step, number));
        let size = if n < level.n {
            Size::About(n)
        } else {
            Size::Largest
        };
        let random = level.request(size, Shape::Random);
        let draw = |request| Input::draw(self.spec, request, seed).ok();
        let change = |input: &Input, kind| {
            let change = Change {
                kind,
                subtask: level.subtask,
                max_size: n,
            };
            input.changed(self.spec, change, seed)
        };
        let (label, input) = match goal {
            Goal::Shaped(shape) => (shape.name(), draw(level.request(size, shape))),
            Goal::SmallValues(bound) => (
                "small-values",
                draw(DrawRequest {
                    max_value: Some(bound),
                    ..random
                }),
            ),
            Goal::Uneven => ("uneven", change(&draw(random)?, ChangeKind::Mix)),
            Goal::OneShort => (
                "random",
                draw(level.request(Size::About(n.checked_sub(1)?), Shape::Random)),
            ),
            Goal::Grown(input) => ("grown", change(input, ChangeKind::Grow)),
        };
        Some((label.into(), input?))
    }

    /// Adds the goals within about `bytes`, and gives those of the largest size.
    fn add_goals(
        &self,
        level: &Level,
        goals: &[Goal],
        bytes: u64,
        selection: &mut Selection,
    ) -> Result<Vec<Choice>> {
        let each = level.random.bytes.max(1);
        let wanted = goals.len() as u64;
        // As many at the largest size as leave room for the rest at the reduced one.
        let full =
            (bytes.saturating_mul(REDUCTION) / each).saturating_sub(wanted) / (REDUCTION - 1);
        let reduced = level.n / REDUCTION.max(wanted * each / bytes.max(1));
        let numbered: Vec<_> = goals.iter().enumerate().collect();
        let drawn = self
            .generation
            .map("drawing large tests", &numbered, |&(number, &goal)| {
                let n = if (number as u64) < full {
                    level.n
                } else {
                    reduced
                };
                let drawn = self.draw(level, goal, n, "large", number);
                Ok(drawn.map(|(label, input)| (n, Choice::new(label, &input))))
            })?;
        let mut largest = vec![level.random.clone()];
        for (n, choice) in drawn.into_iter().flatten() {
            if selection.add(choice.clone()) && n == level.n {
                largest.push(choice);
            }
        }
        Ok(largest)
    }

    /// Tests between the search's size and the largest, for bugs that a largest input hides.
    fn add_middle_sizes(&self, level: &Level, selection: &mut Selection) -> Result<()> {
        let sizes = std::iter::successors(Some(level.n / 7), |size| Some(size / 7));
        let sizes = sizes.take_while(|&size| size > self.search_size).take(3);
        let goals = sizes
            .flat_map(|size| [Goal::Shaped(Shape::Random), Goal::Uneven].map(|goal| (goal, size)));
        let numbered: Vec<_> = goals.enumerate().collect();
        let drawn =
            self.generation
                .map("drawing tests", &numbered, |&(number, (goal, size))| {
                    let drawn = self.draw(level, goal, size, "middle", number);
                    Ok(drawn.map(|(label, input)| Choice::new(label, &input)))
                })?;
        for choice in drawn.into_iter().flatten() {
            selection.add(choice);
        }
        Ok(())
    }

    /// Seeks the kinds of answer that `drawn` lacks. Gives all the largest tests, each with its kind.
    fn add_missing_answers(
        &self,
        level: &Level,
        drawn: Vec<Choice>,
        classes: &AnswerClasses,
        selection: &mut Selection,
    ) -> Result<Vec<(Choice, usize)>> {
        let kinds =
            self.generation
                .run_stage("answering large tests", &drawn, |oracle, choice| {
                    Ok(classes.class(&oracle.answer_head(&choice.input(self.spec)?.instance)?))
                })?;
        let mut known: Vec<(Choice, usize)> = drawn.into_iter().zip(kinds).collect();
        let count = |known: &[(Choice, usize)], class| {
            known.iter().filter(|known| known.1 == class).count()
        };
        let is_rare = |known: &[(Choice, usize)], class| count(known, class) < 2;
        let rare: Vec<usize> = classes
            .seen
            .iter()
            .copied()
            .filter(|&class| is_rare(&known, class))
            .collect();

        let has_rare_answer = |entry: &&Entry| {
            finished(entry)
                .is_some_and(|trace| rare.contains(&classes.class(&head(&trace.output_start))))
        };
        let mut small = self.entries.iter().rev().filter(has_rare_answer);
        let mut goals = Vec::new();
        for shape in self.spec.shapes().into_iter().skip(1) {
            goals.push(Goal::Shaped(shape));
            goals.push(
                small
                    .next()
                    .map_or(Goal::Uneven, |entry| Goal::Grown(&entry.tried.input)),
            );
        }
        let tries = SEEK_TRIES.min(SEEK_BYTES / level.random.bytes.max(1));
        let numbered: Vec<_> = goals.into_iter().enumerate().take(tries as usize).collect();
        for round in numbered.chunks(SEEK_ROUND) {
            if !rare.iter().any(|&class| is_rare(&known, class)) {
                break;
            }
            let found = self.generation.run_stage(
                "seeking each answer",
                round,
                |oracle, &(number, goal)| {
                    let Some((label, input)) = self.draw(level, goal, level.n, "seek", number)
                    else {
                        return Ok(None);
                    };
                    let class = classes.class(&oracle.answer_head(&input.instance)?);
                    Ok(Some((Choice::new(label, &input), class)))
                },
            )?;
            for (choice, class) in found.into_iter().flatten() {
                if is_rare(&known, class) && selection.add(choice.clone()) {
                    known.push((choice, class));
                }
            }
        }
        Ok(known)
    }

    /// Starts from tests whose answer is not that of the random one, which comes first.
    fn add_pairs(
        &self,
        level: &Level,
        known: Vec<(Choice, usize)>,
        pairs: usize,
        classes: &AnswerClasses,
        selection: &mut Selection,
    ) -> Result<()> {
        let starts: Vec<_> = known
            .iter()
            .filter(|(_, class)| *class != known[0].1)
            .collect();
        let numbered: Vec<_> = starts.iter().cycle().take(pairs).enumerate().collect();
        let found = self.generation.run_stage(
            "seeking boundaries",
            &numbered,
            |oracle, &(number, (start, class))| {
                let mut search = BoundarySearch {
                    spec: self.spec,
                    classes,
                    class: *class,
                    subtask: level.subtask,
                    oracle,
                    rng: Rng::new(self.seed, &level.step_name("boundary", number)),
                };
                // The two methods alternate, and a start that is used again gets the other one.
                search.find_pair(
                    start,
                    (number % starts.len() + number / starts.len()) % 2 == 1,
                )
            },
        )?;
        for choice in found.into_iter().flatten().flatten() {
            selection.add(choice);
        }
        Ok(())
    }
}
