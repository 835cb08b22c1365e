//! Draws a spec's tests: first the plan, then what the answers show to be missing.
//!
//! Each step has its own stream of random numbers, and each round sees only the
//! finished round before it. So the number of threads changes nothing.

use std::collections::BTreeSet;

use super::boundary::BoundarySearch;
use super::classes::AnswerClasses;
use super::plan::{self, Level, READABLE};
use super::streams;
use crate::base::diagnostic::Result;
use crate::base::model::MIB;
use crate::base::rng::Rng;
use crate::spec::{DrawRequest, Shape, Size, Spec};
use crate::testset::candidate::{Candidate, GenerationContext, Oracle};

/// Random draws spent at one level on finding its missing answers.
const SEARCH_TRIES: usize = 30;
/// Roughly what the boundary pairs of one level may weigh.
const PAIR_BYTES: u64 = 16 * MIB;
/// A spec with few sizes and shapes is topped up to this many tests.
const ENOUGH: usize = 40;
const ENOUGH_WITH_FEW_ANSWERS: usize = 120;

struct Drawing<'a> {
    generation: &'a GenerationContext<'a>,
    spec: &'a Spec,
    shapes: Vec<Shape>,
    seed: u64,
    levels: Vec<Level>,
    /// Distinct candidates, level by level.
    candidates: Vec<Vec<Candidate>>,
    hashes: BTreeSet<String>,
}

/// One piece of a round's work, with a random stream of its own.
struct Step<T> {
    level: usize,
    /// Tells apart the steps of one level.
    number: usize,
    goal: T,
}

pub fn draw_tests(
    generation: &GenerationContext,
    spec: &Spec,
    seed: u64,
) -> Result<Vec<Candidate>> {
    let levels = plan::levels(spec, seed)?;
    let candidates = vec![Vec::new(); levels.len()];
    let mut drawing = Drawing {
        generation,
        spec,
        shapes: spec.shapes(),
        seed,
        levels,
        candidates,
        hashes: BTreeSet::new(),
    };
    drawing.draw_plan()?;
    drawing.top_up()?;
    let classes = AnswerClasses::of(
        drawing
            .candidates
            .iter()
            .flatten()
            .map(|candidate| &candidate.head),
    );
    if classes.seen.len() > 1 {
        drawing.find_missing_answers(&classes)?;
        drawing.find_boundaries(&classes)?;
        if classes.few {
            drawing.add_small_tests()?;
        }
    }
    Ok(drawing.candidates.concat())
}

/// Draws uniform sizes and values, for each subtask in turn.
pub fn draw_uniform(
    generation: &GenerationContext,
    spec: &Spec,
    seed: u64,
    count: usize,
) -> Result<Vec<Candidate>> {
    let mut levels = plan::levels(spec, seed)?;
    levels.retain(|level| level.size == Size::Largest);
    generation.run_stage(
        "drawing uniform tests",
        &Vec::from_iter(0..count),
        |oracle, &number| {
            let level = &levels[number % levels.len()];
            let mut rng = Rng::new(seed, &format!("{}/{number}", streams::UNIFORM));
            let request = DrawRequest {
                size: Size::About(1 + rng.below(level.n.max(1))),
                ..level.request(Shape::Random, None)
            };
            oracle.keep("uniform", &spec.draw(&request, &mut rng)?)
        },
    )
}

impl Drawing<'_> {
    fn rng(&self, stream: &str, level: usize, number: usize) -> Rng {
        let level = self.levels[level].stream_name();
        Rng::new(self.seed, &format!("{stream}/{level}/{number}"))
    }

    /// Runs the steps in parallel, and keeps what is new in the order of the steps.
    fn round<T: Sync>(
        &mut self,
        label: &str,
        stream: &str,
        steps: &[Step<T>],
        work: impl Fn(&Self, &mut Oracle, &Step<T>, Rng) -> Result<Vec<Candidate>> + Sync,
    ) -> Result<()> {
        let found = self.generation.run_stage(label, steps, |oracle, step| {
            work(
                self,
                oracle,
                step,
                self.rng(stream, step.level, step.number),
            )
        })?;
        for (step, candidates) in steps.iter().zip(found) {
            for candidate in candidates {
                if self.hashes.insert(candidate.input_hash.clone()) {
                    self.candidates[step.level].push(candidate);
                }
            }
        }
        Ok(())
    }

    fn draw_one(
        &self,
        oracle: &mut Oracle,
        step: &Step<DrawRequest>,
        mut rng: Rng,
    ) -> Result<Vec<Candidate>> {
        match self.spec.draw(&step.goal, &mut rng) {
            Ok(instance) => Ok(vec![oracle.keep(&plan::label(&step.goal), &instance)?]),
            // The spec may allow no input of this shape. Planning showed that it allows some input.
            Err(_) => Ok(Vec::new()),
        }
    }

    fn draw_plan(&mut self) -> Result<()> {
        let mut steps = Vec::new();
        for level in 0..self.levels.len() {
            let mut rng = self.rng(streams::CHOOSE_PLANNED, level, 0);
            let goals = self.levels[level].requests(&self.shapes, &mut rng);
            for (number, goal) in goals.into_iter().enumerate() {
                steps.push(Step {
                    level,
                    number,
                    goal,
                });
            }
        }
        self.round(
            "drawing tests",
            streams::DRAW_PLANNED,
            &steps,
            Self::draw_one,
        )
    }

    /// Adds tests of every magnitude where the plan gave few, as for a spec of two numbers.
    fn top_up(&mut self) -> Result<()> {
        let mut steps = Vec::new();
        for number in self.hashes.len()..ENOUGH {
            let level = number % self.levels.len();
            let mut rng = self.rng(streams::CHOOSE_TOP_UP, level, number);
            let bits = 1 + rng.below(60);
            let bound = if rng.chance(3, 4) {
                Some(1 << (1 + rng.below(bits)))
            } else {
                None
            };
            let goal = self.levels[level].request(Shape::Random, bound);
            steps.push(Step {
                level,
                number,
                goal,
            });
        }
        self.round(
            "drawing more tests",
            streams::DRAW_TOP_UP,
            &steps,
            Self::draw_one,
        )
    }

    /// Where each test tells one bit, adds small ones: they are cheap, and a failure on one can be read.
    fn add_small_tests(&mut self) -> Result<()> {
        let small =
            (0..self.levels.len()).filter(|&level| (3..=READABLE).contains(&self.levels[level].n));
        let mut steps = Vec::new();
        for (number, level) in (self.hashes.len()..ENOUGH_WITH_FEW_ANSWERS).zip(small.cycle()) {
            let mut rng = self.rng(streams::CHOOSE_SMALL, level, number);
            let goal = self.levels[level].any_request(&self.shapes, &mut rng);
            steps.push(Step {
                level,
                number,
                goal,
            });
        }
        self.round(
            "drawing small tests",
            streams::DRAW_SMALL,
            &steps,
            Self::draw_one,
        )
    }

    /// Searches each level for the answers that it lacks.
    fn find_missing_answers(&mut self, classes: &AnswerClasses) -> Result<()> {
        let mut steps = Vec::new();
        for (level, candidates) in self.candidates.iter().enumerate() {
            let mut missing = classes.seen.clone();
            missing.retain(|&class| count_in_class(candidates, classes, class) == 0);
            if !missing.is_empty() {
                steps.push(Step {
                    level,
                    number: 0,
                    goal: missing,
                });
            }
        }
        let search = |this: &Self, oracle: &mut Oracle, step: &Step<_>, rng| {
            this.draw_answers(oracle, classes, step, rng)
        };
        self.round(
            "seeking each answer",
            streams::MISSING_ANSWERS,
            &steps,
            search,
        )
    }

    /// Draws until each class that the step names has an input, or the tries run out.
    fn draw_answers(
        &self,
        oracle: &mut Oracle,
        classes: &AnswerClasses,
        step: &Step<Vec<usize>>,
        mut rng: Rng,
    ) -> Result<Vec<Candidate>> {
        let level = &self.levels[step.level];
        let mut missing = step.goal.clone();
        let mut found = Vec::new();
        // Chance goes first, for variety; then each shape has its turn.
        for attempt in 0..SEARCH_TRIES + self.shapes.len() {
            let request = match attempt.checked_sub(SEARCH_TRIES) {
                None => level.any_request(&self.shapes, &mut rng),
                Some(turn) => level.request(self.shapes[turn], None),
            };
            let Ok(instance) = self.spec.draw(&request, &mut rng) else {
                continue;
            };
            let class = classes.class(&oracle.answer_head(&instance)?);
            if missing.contains(&class) {
                found.push(oracle.keep(&plan::label(&request), &instance)?);
                missing.retain(|&other| other != class);
            }
            if missing.is_empty() {
                break;
            }
        }
        Ok(found)
    }

    fn find_boundaries(&mut self, classes: &AnswerClasses) -> Result<()> {
        let mut steps = Vec::new();
        for level in 0..self.levels.len() {
            let starts = self.boundary_starts(level, classes);
            let wanted = pairs_wanted(&self.levels[level], classes);
            for (number, start) in starts.iter().cycle().take(wanted).enumerate() {
                // The two methods alternate, and a start that is used again gets the other one.
                let random_walk = (number % starts.len() + number / starts.len()) % 2 == 1;
                steps.push(Step {
                    level,
                    number,
                    goal: (start.clone(), random_walk),
                });
            }
        }
        self.round(
            "seeking boundaries",
            streams::BOUNDARIES,
            &steps,
            |this, oracle, step, rng| {
                let (start, random_walk) = &step.goal;
                let subtask = this.levels[step.level].subtask;
                let mut search = BoundarySearch {
                    spec: this.spec,
                    shapes: &this.shapes,
                    classes,
                    subtask,
                    oracle,
                    rng,
                };
                search.find_pair(start, *random_walk)
            },
        )
    }

    /// A level's inputs with rarer answers, since the commonest is easy to reach from those.
    fn boundary_starts(&self, level: usize, classes: &AnswerClasses) -> Vec<Candidate> {
        let mut starts = self.candidates[level].clone();
        // The answer of a random input is the easy one, however many shapes have another.
        let commonest = match starts
            .iter()
            .find(|start| start.label == Shape::Random.name())
        {
            Some(random) => Some(classes.class(&random.head)),
            None => classes
                .seen
                .iter()
                .copied()
                .max_by_key(|&class| count_in_class(&starts, classes, class)),
        };
        starts.retain(|start| Some(classes.class(&start.head)) != commonest);
        self.rng(streams::BOUNDARY_STARTS, level, 0)
            .shuffle(&mut starts);
        starts
    }
}

fn count_in_class(candidates: &[Candidate], classes: &AnswerClasses, class: usize) -> usize {
    candidates
        .iter()
        .filter(|candidate| classes.class(&candidate.head) == class)
        .count()
}

/// Fewer where answers are diverse, since each ordinary test then tells more.
fn pairs_wanted(level: &Level, classes: &AnswerClasses) -> usize {
    let (few, diverse) = match level.size {
        Size::Largest if level.top => (12, 4),
        Size::Largest => (3, 1),
        Size::About(_) if (4..=1000).contains(&level.n) => (1, usize::from(level.n <= READABLE)),
        _ => (0, 0),
    };
    let affordable = (PAIR_BYTES / (2 * level.bytes.max(1))).max(2) as usize;
    affordable.min(if classes.few { few } else { diverse })
}
