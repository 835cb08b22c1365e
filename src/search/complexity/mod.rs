//! Finds how a program's time and memory grow with the size of its input.
//!
//! It runs the program on the kind of input that it is slowest on, at sizes
//! that it can finish quickly, and predicts the rest. Answers are not checked.

mod fit;
mod inputs;
pub mod json;
mod measure;
pub mod report;
mod timed_runner;

use std::time::Duration;

pub use self::fit::Growth;
use self::fit::{Fit, Noise};
use self::inputs::Inputs;
use self::measure::Measurements;
use self::timed_runner::{EarlyFailure, Point, TimedRunner};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::Limits;
use crate::judge::Context;
use crate::language::Program;
use crate::problem::Problem;
use crate::spec::Spec;

/// Fewer sizes than this can't tell any two growths apart.
const FEWEST_POINTS: usize = 4;
/// Memory comes in pages, and buffers double.
const MEMORY_NOISE: Noise = Noise {
    fixed: 150.0,
    share: 0.25,
};

pub struct MeasureOptions {
    pub seed: u64,
    /// The program's CPU time, in all, after which runs are no longer repeated.
    pub budget: Duration,
    /// The shape of input to use, in place of the slowest.
    pub shape: Option<String>,
}

/// What the largest input costs: a range, where several growths fit.
#[derive(Debug)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub limit: f64,
}

#[derive(Debug)]
pub struct Prediction {
    pub size: u64,
    /// True where the program ran at that size, so that nothing had to be predicted.
    pub measured: bool,
    pub cpu_ms: Estimate,
    pub memory_kib: Estimate,
}

#[derive(Debug)]
pub struct Analysis {
    pub problem: String,
    pub shape: &'static str,
    pub time: Growth,
    pub time_exponent: f64,
    pub time_alternatives: Vec<Growth>,
    /// False where no growth describes the times well.
    pub time_fits: bool,
    pub memory: Growth,
    pub memory_alternatives: Vec<Growth>,
    pub startup_ms: f64,
    /// Rises in time below this are lost in the noise.
    pub noise_ms: f64,
    /// The least of each size's runs, start-up included.
    pub points: Vec<Point>,
    pub stopped: Option<EarlyFailure>,
    pub prediction: Prediction,
    time_fit: Fit,
}

impl Analysis {
    /// The fitted time at a size, start-up included.
    pub fn fitted_ms(&self, size: f64) -> f64 {
        self.time_fit.curve.at(size)
    }
}

pub enum Complexity {
    Grows(Box<Analysis>),
    /// The program failed on inputs too small to learn anything from.
    Fails(EarlyFailure),
}

pub fn analyse(
    cx: &Context,
    problem: &Problem,
    spec: &Spec,
    program: &Program,
    options: &MeasureOptions,
) -> Result<Complexity> {
    let inputs = Inputs::new(spec, options.seed);
    let shape = options
        .shape
        .as_deref()
        .map(|name| inputs.shape_named(name))
        .transpose()?;
    let runner = TimedRunner::new(cx, problem, program)?;
    let measurements = Measurements::take(cx, &inputs, runner, shape, options.budget)?;
    let points = measurements.points();
    if points.len() < FEWEST_POINTS {
        return measurements.stop.map(Complexity::Fails).ok_or_else(|| {
            Diagnostic::input("the inputs don't come in enough sizes to show a growth")
                .fix("give wider ranges with `--input`, such as 'n: 1..1e5; a[n]: 1..1e9'")
        });
    }

    let noise = measurements.noise();
    let series = |value: fn(&Point) -> f64| {
        points
            .iter()
            .map(|at| (at.size as f64, value(at)))
            .collect::<Vec<_>>()
    };
    let time = fit::fit(&series(|point| point.cpu_ms), noise);
    let memory = fit::fit(&series(|point| point.memory_kib as f64), MEMORY_NOISE);
    let alternatives = |fit: &Fit| fit.alternatives.iter().map(|curve| curve.growth).collect();
    Ok(Complexity::Grows(Box::new(Analysis {
        problem: problem.id.clone(),
        shape: measurements.shape.name(),
        time: time.curve.growth,
        time_exponent: (time.exponent * 100.0).round() / 100.0,
        time_alternatives: alternatives(&time),
        time_fits: time.close,
        memory: memory.curve.growth,
        memory_alternatives: alternatives(&memory),
        startup_ms: points
            .iter()
            .map(|point| point.cpu_ms)
            .fold(f64::INFINITY, f64::min),
        noise_ms: noise.floor(),
        prediction: predict(
            points[points.len() - 1],
            measurements.largest,
            &time,
            &memory,
            problem.limits,
        ),
        points,
        stopped: measurements.stop,
        time_fit: time,
    })))
}

fn predict(last: Point, size: u64, time: &Fit, memory: &Fit, limits: Limits) -> Prediction {
    let measured = last.size >= size;
    let estimate = |fit: &Fit, last: f64, limit: f64| {
        let at = |curve: &fit::Curve| {
            if measured {
                last
            } else {
                curve.at(size as f64).max(last)
            }
        };
        let value = at(&fit.curve);
        let others = || fit.alternatives.iter().map(at);
        Estimate {
            value,
            low: others().fold(value, f64::min),
            high: others().fold(value, f64::max),
            limit,
        }
    };
    Prediction {
        size,
        measured,
        cpu_ms: estimate(time, last.cpu_ms, limits.cpu_ms as f64),
        memory_kib: estimate(
            memory,
            last.memory_kib as f64,
            (limits.memory_bytes >> 10) as f64,
        ),
    }
}
