//! Chooses a spec's tests: the large ones, the small corner, some at random, and the search's best.

use super::large::{self, LargeTests};
use super::levels::{self, Level, step_seed};
use super::pool::Pool;
use super::reference::{self, Effort, Guide};
use super::selection::{Choice, Selection};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::rng::Rng;
use crate::base::text;
use crate::search::guided::{self, Explorer, Input, Options};
use crate::search::probes::Probed;
use crate::spec::{Shape, Size, Spec};
use crate::testset::candidate::GenerationContext;
use crate::testset::drawing::SetPlan;

const DEFAULT_TESTS: usize = 200;
const DEFAULT_BYTES: u64 = 64 * MIB;
/// A space up to this large is run whole on the reference, and a larger one's corner up to that.
const WHOLE_SEARCH: usize = 5000;
const CORNER_SEARCH: usize = 1000;
/// Draws with every value at an end of its range, enough to pair each end with the others'.
const EXTREME_DRAWS: usize = 160;
const ROUND: usize = 1024;
/// The parts of a set that go to the small corner, to plain random inputs, and at most to slow ones.
const CORNER_SHARE: usize = 6;
const RANDOM_SHARE: usize = 10;
const SLOW_SHARE: usize = 10;

struct Chooser<'a> {
    generation: &'a GenerationContext<'a>,
    spec: &'a Spec,
    seed: u64,
    levels: &'a [Level],
    top: &'a Level,
    search_size: u64,
    selection: Selection,
    pool: Pool,
}

/// `own` counts the tests that the problem has from elsewhere.
pub fn choose(
    generation: &GenerationContext,
    spec: &Spec,
    plan: SetPlan,
    own: usize,
) -> Result<Vec<Choice>> {
    let levels = levels::levels(spec, plan.seed)?;
    let max_tests = match plan.budget.max_tests {
        Some(total) if total < own + levels.len() => return Err(too_few(total, own, levels.len())),
        Some(total) => total - own,
        None => DEFAULT_TESTS,
    };
    let max_bytes = plan.budget.max_bytes.unwrap_or(DEFAULT_BYTES);
    let whole = list(spec, None, WHOLE_SEARCH);
    if let Some(whole) = whole.as_ref().filter(|whole| whole.len() <= max_tests) {
        let choices: Vec<Choice> = whole
            .iter()
            .map(|input| Choice::new("every", input))
            .collect();
        if choices.iter().map(|choice| choice.bytes).sum::<u64>() <= max_bytes {
            return Ok(choices);
        }
    }

    let mut selection = Selection::new(max_tests, max_bytes);
    for level in &levels {
        selection.force(level.random.clone());
    }
    if selection.bytes_left == 0 {
        generation.cx.warn(&format!(
            "the largest inputs alone pass the budget of {}; one is kept for each subtask, and --max-size makes room for more tests",
            text::size(max_bytes)
        ));
    }
    let top = &levels[levels.len() - 1];
    let chooser = Chooser {
        generation,
        spec,
        seed: plan.seed,
        levels: &levels,
        top,
        search_size: top.search_size(spec, plan.seed)?,
        selection,
        pool: Pool::new(4 * max_tests),
    };
    chooser.run(whole)
}

fn too_few(total: usize, own: usize, levels: usize) -> Diagnostic {
    Diagnostic::input(format!(
        "a budget of {} is too small",
        text::count(total, "test")
    ))
    .cause(format!(
        "the problem has {own} of its own, and each subtask needs a drawn one"
    ))
    .fix(format!("give --max-tests {} or more", own + levels))
}

/// The inputs that count in some subtask, of those that [`Spec::enumerate`] gives.
fn list(spec: &Spec, reach: Option<u64>, limit: usize) -> Option<Vec<Input>> {
    let mut instances = spec.enumerate(reach, limit)?;
    instances
        .retain(|instance| spec.subtasks().is_empty() || !spec.subtasks_of(instance).is_empty());
    Some(instances.into_iter().map(Input::of).collect())
}

/// The largest corner of small values and lengths that holds at most `limit` inputs.
fn corner(spec: &Spec, limit: usize) -> Vec<Input> {
    let mut corner = Vec::new();
    let mut reach = 0;
    while reach <= limit as u64
        && let Some(inputs) = list(spec, Some(reach), limit)
    {
        corner = inputs;
        reach += 1 + reach / 4;
    }
    corner
}

impl Chooser<'_> {
    fn run(mut self, whole: Option<Vec<Input>>) -> Result<Vec<Choice>> {
        let (cx, spec) = (self.generation.cx, self.spec);
        cx.stage("searching for tests", 0);
        let guide = reference::build_guide(self.generation, spec, self.top, self.seed)?;
        let programs: Vec<&Probed> = guide.iter().map(|guide| &guide.program).collect();
        let effort = guide.as_ref().map_or(Effort::UNRUN, |guide| guide.effort);
        let mut explorer = Explorer::new(cx, spec, &programs, self.options("search", effort));

        let smallest = self.smallest();
        let small = corner(spec, self.selection.max_tests / CORNER_SHARE);
        let random = self.random();
        // The first run shows what the reference costs at the least.
        let first = smallest.iter().take(1).map(|(_, input)| input.clone());
        self.pool
            .offer("small", explorer.try_inputs(first.collect())?);
        for (shape, input) in large::rehearsals(spec, self.top, self.search_size, self.seed) {
            if explorer.affordable() > 0 {
                self.pool
                    .offer(shape.name(), explorer.try_inputs(vec![input])?);
            }
        }
        let rehearsed = self.pool.entries.len();
        self.try_all(&mut explorer, "random", random.clone())?;
        self.try_all(&mut explorer, "small", small.clone())?;
        let is_whole = whole
            .as_ref()
            .is_some_and(|whole| whole.len() <= explorer.affordable());
        match whole.filter(|_| is_whole) {
            Some(whole) => self.try_all(&mut explorer, "found", whole)?,
            None => self.search(&mut explorer, effort)?,
        }
        self.pool.require_record_holders();

        for (shape, input) in &smallest {
            self.selection.add(Choice::new(shape.name(), input));
        }
        let large = LargeTests {
            generation: self.generation,
            spec,
            seed: self.seed,
            search_size: self.search_size,
            entries: &self.pool.entries,
            rehearsed,
            runs_are_slow: !programs.iter().all(|program| program.runs_in_batches()),
        };
        large.add_to(self.levels, &mut self.selection)?;
        for input in &small {
            self.selection.add(Choice::new("small", input));
        }
        self.add_unless_slow(&random);
        self.add_best(guide.as_ref())?;
        Ok(self.selection.choices)
    }

    fn options(&self, stream: &str, effort: Effort) -> Options {
        Options {
            seed: step_seed(self.seed, stream),
            budget: effort.search,
            sizes: 1..=self.search_size,
            round: ROUND,
            spare_steps: effort.spare_steps,
        }
    }

    /// Each subtask's smallest inputs, with the least and the greatest values.
    fn smallest(&self) -> Vec<(Shape, Input)> {
        let mut shapes = self.spec.shapes();
        shapes.retain(|shape| [Shape::Minimum, Shape::Maximum].contains(shape));
        if shapes.is_empty() {
            shapes.push(Shape::Random);
        }
        let mut inputs = Vec::new();
        for level in self.levels {
            for &shape in &shapes {
                let seed = step_seed(self.seed, &level.step_name("smallest", 0));
                let input = Input::draw(self.spec, level.request(Size::Smallest, shape), seed);
                inputs.extend(input.ok().map(|input| (shape, input)));
            }
        }
        inputs
    }

    /// Inputs with nothing remarkable about them, which the search would pass over.
    fn random(&self) -> Vec<Input> {
        let mut inputs = Vec::new();
        let levels = self.levels.iter().rev().cycle();
        for (number, level) in (0..self.selection.max_tests / RANDOM_SHARE).zip(levels) {
            let mut rng = Rng::new(self.seed, &level.step_name("random", number));
            let most = level.n.min(self.search_size).max(1);
            let size = match self.spec.has_lengths() {
                true => {
                    Size::About(1 + (rng.below(most) >> rng.below(u64::from(most.ilog2()) + 1)))
                }
                false => Size::Largest,
            };
            let request = level.request(size, Shape::Random);
            inputs.extend(Input::draw_cheaply(self.spec, request, rng.below(1 << 32)));
        }
        inputs
    }

    fn extremes(&self, count: usize) -> Vec<Input> {
        if !self.spec.shapes().contains(&Shape::Extremes) {
            return Vec::new();
        }
        let sizes = match self.spec.has_lengths() {
            true => [1, 2, 3, self.search_size].map(Size::About),
            false => [Size::Largest; 4],
        };
        let draw = |number: usize| {
            let level = &self.levels[number / sizes.len() % self.levels.len()];
            let request = level.request(sizes[number % sizes.len()], Shape::Extremes);
            Input::draw_cheaply(
                self.spec,
                request,
                step_seed(self.seed, &level.step_name("extremes", number)),
            )
        };
        (0..count).filter_map(draw).collect()
    }

    /// Tries `inputs` while the search can afford them.
    fn try_all(
        &mut self,
        explorer: &mut Explorer,
        label: &'static str,
        inputs: Vec<Input>,
    ) -> Result<()> {
        let mut inputs = inputs.into_iter();
        while inputs.len() > 0 && explorer.affordable() > 0 {
            let round = inputs
                .by_ref()
                .take(explorer.affordable().div_ceil(4).min(ROUND));
            self.pool
                .offer(label, explorer.try_inputs(round.collect())?);
        }
        Ok(())
    }

    fn search(&mut self, explorer: &mut Explorer, effort: Effort) -> Result<()> {
        let small = corner(self.spec, CORNER_SEARCH.min(explorer.affordable() / 8));
        self.try_all(explorer, "small", small)?;
        let extremes = self.extremes(EXTREME_DRAWS.min(explorer.affordable() / 4));
        self.try_all(explorer, Shape::Extremes.name(), extremes)?;
        while let Some(round) = explorer.next_round()? {
            self.pool.offer("found", round);
        }
        // A reference that bears few runs leaves too little to choose from.
        let has_slow_runs = self.pool.entries.iter().any(|entry| entry.is_slow());
        if effort.search.inputs < Effort::UNRUN.search.inputs && !has_slow_runs {
            let options = self.options("unrun", Effort::UNRUN);
            let mut explorer = Explorer::new(self.generation.cx, self.spec, &[], options);
            while let Some(round) = explorer.next_round()? {
                self.pool.offer("varied", round);
            }
        }
        Ok(())
    }

    fn add_unless_slow(&mut self, inputs: &[Input]) {
        let slow: Vec<_> = self
            .pool
            .entries
            .iter()
            .filter(|entry| entry.is_slow())
            .collect();
        for input in inputs {
            if slow
                .iter()
                .all(|entry| entry.tried.input.bytes != input.bytes)
            {
                self.selection.add(Choice::new("random", input));
            }
        }
    }

    /// Fills the set from the pool. Mutants first meet the likely tests, and then the rest of the pool.
    fn add_best(&mut self, guide: Option<&Guide>) -> Result<()> {
        let (room, slow) = (self.selection.room(), self.selection.max_tests / SLOW_SHARE);
        let mut best = self.pool.best(&self.selection, room, slow);
        if let Some(guide) = guide.filter(|guide| !guide.program.mutants().is_empty()) {
            let mut order: Vec<usize> = (0..self.pool.entries.len())
                .filter(|index| !best.contains(index))
                .collect();
            Rng::new(self.seed, "mutants").shuffle(&mut order);
            order.sort_by_cached_key(|&index| {
                !self.selection.has(&self.pool.entries[index].choice())
            });
            order.splice(0..0, best.iter().copied());
            order.retain(|&index| !self.pool.entries[index].tried.traces.is_empty());
            let inputs: Vec<_> = order
                .iter()
                .map(|&index| &self.pool.entries[index].tried)
                .collect();
            let (cx, budget) = (self.generation.cx, guide.effort.mutants);
            let killers =
                guided::find_killers(cx, &guide.program, &inputs, guide.evidence, budget)?;
            let killers: Vec<usize> = killers.into_iter().map(|killer| order[killer]).collect();
            let is_missing = |index: &usize| {
                !best.contains(index) && !self.selection.has(&self.pool.entries[*index].choice())
            };
            if killers.iter().any(is_missing) {
                for killer in killers {
                    self.pool.require(killer);
                }
                best = self.pool.best(&self.selection, room, slow);
            }
        }
        for index in best {
            self.selection.add(self.pool.entries[index].choice());
        }
        Ok(())
    }
}
