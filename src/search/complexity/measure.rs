//! Chooses the inputs to run a program on, and takes the measurements.
//!
//! Other work on the machine only ever adds time, so each size keeps the least
//! of its runs. The runs of one size are spread over rounds, so that a busy
//! spell slows one run of every size and not every run of one.

use std::time::Duration;

use super::fit::Noise;
use super::inputs::{Input, Inputs};
use super::timed_runner::{EarlyFailure, Point, TimedRunner};
use crate::base::diagnostic::Result;
use crate::base::model::{Event, Verdict};
use crate::judge::Context;
use crate::spec::Shape;

/// Shapes are compared at the first size that takes this long, start-up aside.
const PROBE_MS: f64 = 10.0;
/// Another shape replaces random inputs only if it is this many times slower.
const SLOWER: f64 = 1.5;
/// Sizes stop doubling once a run takes this share of the budget.
const LONGEST_SHARE: f64 = 0.04;
/// Sizes are added between the others until this many rise above the noise.
const WANTED_POINTS: usize = 7;
const MOST_ADDED: usize = 12;
const FEWEST_ROUNDS: usize = 2;
const MOST_ROUNDS: usize = 15;

struct SizeRuns {
    /// The size that was asked for, which the spec may not allow exactly.
    wanted: u64,
    input: Input,
    best: Point,
    /// The time of each run, least first.
    times: Vec<f64>,
}

pub struct Measurements {
    pub shape: Shape,
    /// The size of the largest input that the spec allows.
    pub largest: u64,
    pub stop: Option<EarlyFailure>,
    runner: TimedRunner,
    /// In order of size.
    sizes: Vec<SizeRuns>,
    spent_ms: f64,
}

impl Measurements {
    pub fn take(
        cx: &Context,
        inputs: &Inputs,
        runner: TimedRunner,
        shape: Option<Shape>,
        budget: Duration,
    ) -> Result<Self> {
        let budget_ms = budget.as_secs_f64() * 1000.0;
        let mut measurements = Self {
            shape: Shape::Random,
            largest: 0,
            stop: None,
            runner,
            sizes: Vec::new(),
            spent_ms: 0.0,
        };
        cx.stage("finding the slowest kind of input", 0);
        measurements.shape = shape.map_or_else(|| measurements.slowest_shape(inputs), Ok)?;

        cx.stage("growing the input", 0);
        measurements.spent_ms = 0.0;
        measurements.grow(inputs, budget_ms * LONGEST_SHARE)?;
        measurements.fill_in(inputs)?;

        cx.stage("measuring", MOST_ROUNDS - 1);
        for round in 1..MOST_ROUNDS {
            if round >= FEWEST_ROUNDS && measurements.spent_ms > budget_ms {
                break;
            }
            for index in 0..measurements.sizes.len() {
                measurements.repeat(index)?;
            }
            cx.emit(Event::Step);
        }
        Ok(measurements)
    }

    pub fn points(&self) -> Vec<Point> {
        self.sizes.iter().map(|runs| runs.best).collect()
    }

    /// Start-up varies by a few percent at best; the smallest input's runs show if by more.
    pub fn noise(&self) -> Noise {
        let times = self.sizes.first().map_or(&[0.0][..], |runs| &runs.times);
        let seen = times[times.len().div_ceil(4).min(times.len() - 1)] - times[0];
        Noise {
            fixed: (0.02 + 0.05 * times[0]).max(seen.min(0.25 * times[0])),
            share: 0.1,
        }
    }

    /// The time that a point took beyond starting up.
    fn rise(&self, point: Point) -> f64 {
        point.cpu_ms
            - self
                .sizes
                .iter()
                .map(|runs| runs.best.cpu_ms)
                .fold(point.cpu_ms, f64::min)
    }

    fn slowest_shape(&mut self, inputs: &Inputs) -> Result<Shape> {
        self.grow(inputs, PROBE_MS)?;
        let Some(top) = self.sizes.last() else {
            return Ok(Shape::Random);
        };
        let (size, mut slowest) = (top.wanted, Shape::Random);
        let mut to_beat =
            top.best.cpu_ms + (SLOWER - 1.0) * self.rise(top.best) + self.noise().floor();
        for shape in inputs
            .shapes()
            .into_iter()
            .filter(|&shape| shape != Shape::Random)
        {
            let input = inputs.draw(Some(size), shape)?;
            let mut least = f64::INFINITY;
            // One slow run may be chance; three in a row are not.
            for _ in 0..3 {
                match self.runner.run(&input)? {
                    Ok(point) => least = least.min(point.cpu_ms),
                    Err(stop) if stop.verdict == Verdict::TimeLimit => return Ok(shape),
                    Err(_) => least = 0.0,
                }
                if least <= to_beat {
                    break;
                }
            }
            if least > to_beat {
                slowest = shape;
                to_beat = least * 1.1;
            }
        }
        Ok(slowest)
    }

    /// Starts afresh, and doubles the size until it is the largest or a run takes `enough_ms`.
    fn grow(&mut self, inputs: &Inputs, enough_ms: f64) -> Result<()> {
        self.sizes.clear();
        self.stop = None;
        let largest = inputs.draw(None, self.shape)?;
        self.largest = largest.size;
        for halvings in (1..=self.largest.ilog2()).rev() {
            let wanted = self.largest >> halvings;
            self.add(wanted, inputs.draw(Some(wanted), self.shape)?)?;
            if self.stop.is_some() || self.is_long(enough_ms)? {
                return Ok(());
            }
        }
        self.add(self.largest, largest)
    }

    /// Whether the largest size so far takes that long, twice running.
    fn is_long(&mut self, enough_ms: f64) -> Result<bool> {
        let long = |measurements: &Self| {
            measurements
                .sizes
                .last()
                .is_some_and(|top| measurements.rise(top.best) > enough_ms)
        };
        if long(self) {
            self.repeat(self.sizes.len() - 1)?;
        }
        Ok(long(self))
    }

    /// Adds sizes where the time jumps most, which a steep growth needs.
    fn fill_in(&mut self, inputs: &Inputs) -> Result<()> {
        let mut tried = Vec::new();
        while tried.len() < MOST_ADDED {
            let floor = self.noise().floor();
            let mut steps: Vec<(u64, f64)> = self
                .sizes
                .iter()
                .map(|it| (it.wanted, self.rise(it.best)))
                .collect();
            if steps.iter().filter(|step| step.1 > floor).count() >= WANTED_POINTS {
                break;
            }
            // The size that failed counts as far slower than the last that didn't.
            let last = steps.last().map_or(floor, |step| step.1.max(floor));
            steps.extend(self.stop.as_ref().map(|stop| (stop.size, 3.0 * last)));
            let gaps = steps.windows(2).filter_map(|pair| {
                let middle = (pair[0].0 as f64 * pair[1].0 as f64).sqrt().round() as u64;
                let is_new = pair[0].0 < middle && middle < pair[1].0 && !tried.contains(&middle);
                (is_new && pair[1].1 > floor).then(|| (pair[1].1 / pair[0].1.max(floor), middle))
            });
            let Some((_, wanted)) = gaps.max_by(|a, b| a.0.total_cmp(&b.0)) else {
                break;
            };
            tried.push(wanted);
            self.add(wanted, inputs.draw(Some(wanted), self.shape)?)?;
        }
        Ok(())
    }

    fn add(&mut self, wanted: u64, input: Input) -> Result<()> {
        let Err(place) = self
            .sizes
            .binary_search_by_key(&input.size, |runs| runs.input.size)
        else {
            return Ok(());
        };
        match self.runner.run(&input)? {
            Ok(best) => {
                self.spent_ms += best.cpu_ms;
                self.sizes.insert(
                    place,
                    SizeRuns {
                        wanted,
                        input,
                        best,
                        times: vec![best.cpu_ms],
                    },
                );
            }
            Err(stop)
                if self
                    .stop
                    .as_ref()
                    .is_none_or(|earlier| stop.size < earlier.size) =>
            {
                self.stop = Some(stop)
            }
            Err(_) => {}
        }
        Ok(())
    }

    /// Runs a size again. It has passed once, so a failure now is only a run to ignore.
    fn repeat(&mut self, index: usize) -> Result<()> {
        let runs = &mut self.sizes[index];
        if let Ok(point) = self.runner.run(&runs.input)? {
            self.spent_ms += point.cpu_ms;
            runs.times.insert(
                runs.times.partition_point(|&time| time < point.cpu_ms),
                point.cpu_ms,
            );
            runs.best.cpu_ms = runs.times[0];
            runs.best.memory_kib = runs.best.memory_kib.min(point.memory_kib);
        }
        Ok(())
    }
}
