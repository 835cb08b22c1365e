//! Draws a spec's tests: first the plan, then what the answers show to be missing.
//!
//! Each task has its own stream of random numbers, and each round sees only the
//! finished round before it. So the number of threads changes nothing.

use std::collections::BTreeSet;

use super::boundary::Walker;
use super::classes::Classes;
use super::oracle::{Draft, Oracle, Workshop};
use super::plan::{self, Level, READABLE};
use crate::base::diagnostic::Result;
use crate::base::model::MIB;
use crate::base::rng::Rng;
use crate::spec::{DrawRequest, Shape, Size, Spec};

/// Random draws spent at one level on finding its missing answers.
const SEARCH_TRIES: usize = 30;
/// Roughly what the boundary pairs of one level may weigh.
const PAIR_BYTES: u64 = 16 * MIB;
/// A spec with few sizes and shapes is topped up to this many tests.
const ENOUGH: usize = 40;
const ENOUGH_WITH_FEW_ANSWERS: usize = 120;

struct Drawing<'a> {
    workshop: &'a Workshop<'a>,
    spec: &'a Spec,
    shapes: Vec<Shape>,
    seed: u64,
    levels: Vec<Level>,
    /// Distinct drafts, level by level.
    drafts: Vec<Vec<Draft>>,
    hashes: BTreeSet<String>,
}

pub fn planned(workshop: &Workshop, spec: &Spec, seed: u64) -> Result<Vec<Draft>> {
    let levels = plan::levels(spec, seed)?;
    let drafts = vec![Vec::new(); levels.len()];
    let mut drawing = Drawing {
        workshop,
        spec,
        shapes: spec.shapes(),
        seed,
        levels,
        drafts,
        hashes: BTreeSet::new(),
    };
    drawing.draw_plan()?;
    drawing.top_up()?;
    let classes = Classes::of(drawing.drafts.iter().flatten().map(|draft| &draft.head));
    if classes.seen.len() > 1 {
        drawing.find_missing_answers(&classes)?;
        drawing.find_boundaries(&classes)?;
        if classes.few {
            drawing.add_small_tests()?;
        }
    }
    Ok(drawing.drafts.concat())
}

/// What a setter in a hurry would draw: uniform sizes and values, for each subtask in turn.
pub fn uniform(workshop: &Workshop, spec: &Spec, seed: u64, count: usize) -> Result<Vec<Draft>> {
    let mut levels = plan::levels(spec, seed)?;
    levels.retain(|level| level.size == Size::Largest);
    workshop.each(
        "drawing uniform tests",
        &Vec::from_iter(0..count),
        |oracle, &number| {
            let level = &levels[number % levels.len()];
            let mut rng = Rng::new(seed, &format!("uniform/{number}"));
            let wish = DrawRequest {
                size: Size::About(1 + rng.below(level.n.max(1))),
                ..level.wish(Shape::RANDOM, None)
            };
            oracle.keep("uniform", &spec.draw(&wish, &mut rng)?)
        },
    )
}

impl Drawing<'_> {
    fn rng(&self, round: &str, level: usize, number: usize) -> Rng {
        Rng::new(
            self.seed,
            &format!("{round}/{}/{number}", self.levels[level].tag()),
        )
    }

    /// Runs one round. A task is a level, a number within it, and what else `work` needs.
    /// `stage` also names the round's random numbers, so rewording it changes locked tests.
    fn round<T: Sync>(
        &mut self,
        stage: &str,
        tasks: &[(usize, usize, T)],
        work: impl Fn(&Self, &mut Oracle, usize, &T, Rng) -> Result<Vec<Draft>> + Sync,
    ) -> Result<()> {
        let found = self
            .workshop
            .each(stage, tasks, |oracle, (level, number, task)| {
                work(self, oracle, *level, task, self.rng(stage, *level, *number))
            })?;
        for (&(level, ..), drafts) in tasks.iter().zip(found) {
            self.drafts[level].extend(
                drafts
                    .into_iter()
                    .filter(|draft| self.hashes.insert(draft.input_hash.clone())),
            );
        }
        Ok(())
    }

    fn draw_wishes(&mut self, stage: &str, tasks: &[(usize, usize, DrawRequest)]) -> Result<()> {
        self.round(stage, tasks, |this, oracle, _, wish, mut rng| {
            match this.spec.draw(wish, &mut rng) {
                Ok(instance) => Ok(vec![oracle.keep(&plan::label(wish), &instance)?]),
                // The rules may leave no input of some shape. That they leave some input, the plan has seen.
                Err(_) => Ok(Vec::new()),
            }
        })
    }

    fn draw_plan(&mut self) -> Result<()> {
        let mut tasks = Vec::new();
        for (index, level) in self.levels.iter().enumerate() {
            let wishes = level.wishes(&self.shapes, &mut self.rng("plan", index, 0));
            tasks.extend(
                wishes
                    .into_iter()
                    .enumerate()
                    .map(|(number, wish)| (index, number, wish)),
            );
        }
        self.draw_wishes("drawing tests", &tasks)
    }

    /// Adds tests of every magnitude where the plan gave few, as for a spec of two numbers.
    fn top_up(&mut self) -> Result<()> {
        let task = |number: usize| {
            let index = number % self.levels.len();
            let mut rng = self.rng("top up", index, number);
            let bits = 1 + rng.below(60);
            let bound = rng.chance(3, 4).then(|| 1 << (1 + rng.below(bits)));
            (index, number, self.levels[index].wish(Shape::RANDOM, bound))
        };
        let tasks: Vec<_> = (self.hashes.len()..ENOUGH).map(task).collect();
        self.draw_wishes("drawing more tests", &tasks)
    }

    /// Where each test tells one bit, adds small ones: they are cheap, and a failure on one can be read.
    fn add_small_tests(&mut self) -> Result<()> {
        let small =
            (0..self.levels.len()).filter(|&index| (3..=READABLE).contains(&self.levels[index].n));
        let task = |(number, index): (usize, usize)| {
            let wish =
                self.levels[index].any_wish(&self.shapes, &mut self.rng("small", index, number));
            (index, number, wish)
        };
        let numbers = self.hashes.len()..ENOUGH_WITH_FEW_ANSWERS;
        let tasks: Vec<_> = numbers.zip(small.cycle()).map(task).collect();
        self.draw_wishes("drawing small tests", &tasks)
    }

    /// Searches each level for the answers that it lacks.
    fn find_missing_answers(&mut self, classes: &Classes) -> Result<()> {
        let missing = |drafts: &[Draft]| -> Vec<usize> {
            let lacks = |class: &usize| {
                drafts
                    .iter()
                    .all(|draft| classes.class(&draft.head) != *class)
            };
            classes.seen.iter().copied().filter(lacks).collect()
        };
        let mut tasks: Vec<_> = self
            .drafts
            .iter()
            .enumerate()
            .map(|(level, drafts)| (level, 0, missing(drafts)))
            .collect();
        tasks.retain(|(.., missing)| !missing.is_empty());
        self.round(
            "seeking each answer",
            &tasks,
            |this, oracle, level, missing, mut rng| {
                let (mut missing, mut found) = (missing.clone(), Vec::new());
                // Chance goes first, for variety; then each shape has its turn.
                for shape in [None; SEARCH_TRIES]
                    .into_iter()
                    .chain(this.shapes.iter().copied().map(Some))
                {
                    let wish = match shape {
                        Some(shape) => this.levels[level].wish(shape, None),
                        None => this.levels[level].any_wish(&this.shapes, &mut rng),
                    };
                    let Ok(instance) = this.spec.draw(&wish, &mut rng) else {
                        continue;
                    };
                    let class = classes.class(&oracle.ask(&instance)?);
                    if missing.contains(&class) {
                        found.push(oracle.keep(&plan::label(&wish), &instance)?);
                        missing.retain(|&other| other != class);
                    }
                    if missing.is_empty() {
                        break;
                    }
                }
                Ok(found)
            },
        )
    }

    fn find_boundaries(&mut self, classes: &Classes) -> Result<()> {
        let mut tasks = Vec::new();
        for (index, level) in self.levels.iter().enumerate() {
            let starts = self.starts(index, classes);
            // Walks bisect and ramble by turns, and a start that is used again does the other.
            let count = starts.len();
            let rambles = |number: usize| (number % count + number / count) % 2 == 1;
            let walks = starts
                .into_iter()
                .cycle()
                .take(pairs_wanted(level, classes))
                .enumerate();
            tasks.extend(walks.map(|(number, start)| (index, number, (start, rambles(number)))));
        }
        self.round(
            "seeking boundaries",
            &tasks,
            |this, oracle, level, (start, ramble), rng| {
                let subtask = this.levels[level].subtask;
                Walker {
                    spec: this.spec,
                    shapes: &this.shapes,
                    classes,
                    subtask,
                    oracle,
                    rng,
                }
                .walk(start, *ramble)
            },
        )
    }

    /// Where a level's walks begin: at its rarer answers, since the commonest is easy to walk to.
    fn starts(&self, level: usize, classes: &Classes) -> Vec<Draft> {
        let mut starts = self.drafts[level].clone();
        let members = |class: &usize| {
            starts
                .iter()
                .filter(|draft| classes.class(&draft.head) == *class)
                .count()
        };
        // The answer of a random input is the easy one, however many shapes have another.
        let random = starts
            .iter()
            .find(|draft| draft.label == Shape::RANDOM.name());
        let commonest = random.map(|draft| classes.class(&draft.head)).or(classes
            .seen
            .iter()
            .copied()
            .max_by_key(members));
        starts.retain(|draft| Some(classes.class(&draft.head)) != commonest);
        self.rng("starts", level, 0).shuffle(&mut starts);
        starts
    }
}

/// Fewer where answers are diverse, since each ordinary test then tells more.
fn pairs_wanted(level: &Level, classes: &Classes) -> usize {
    let (few, diverse) = match level.size {
        Size::Largest if level.top => (12, 4),
        Size::Largest => (3, 1),
        Size::About(_) if (4..=1000).contains(&level.n) => (1, usize::from(level.n <= READABLE)),
        _ => (0, 0),
    };
    let affordable = (PAIR_BYTES / (2 * level.bytes.max(1))).max(2) as usize;
    affordable.min(if classes.few { few } else { diverse })
}
