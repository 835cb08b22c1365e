//! What `complexity` prints with `--json`.
//!
//! Scripts read these fields, so one may be added, and none renamed or removed.

use serde::Serialize;

use super::timed_runner::{EarlyFailure, Point};
use super::{Analysis, Estimate, Growth, Prediction};
use crate::base::model::Verdict;

#[derive(Serialize)]
pub struct AnalysisJson<'a> {
    problem: &'a str,
    shape: &'a str,
    time: &'a str,
    time_exponent: f64,
    time_alternatives: Vec<&'a str>,
    time_fits: bool,
    memory: &'a str,
    memory_alternatives: Vec<&'a str>,
    startup_ms: f64,
    noise_ms: f64,
    points: Vec<PointJson>,
    stopped: Option<EarlyFailureJson>,
    prediction: PredictionJson,
}

impl<'a> From<&'a Analysis> for AnalysisJson<'a> {
    fn from(analysis: &'a Analysis) -> Self {
        let names = |growths: &[Growth]| growths.iter().map(|growth| growth.name()).collect();
        Self {
            problem: &analysis.problem,
            shape: analysis.shape,
            time: analysis.time.name(),
            time_exponent: analysis.time_exponent,
            time_alternatives: names(&analysis.time_alternatives),
            time_fits: analysis.time_fits,
            memory: analysis.memory.name(),
            memory_alternatives: names(&analysis.memory_alternatives),
            startup_ms: analysis.startup_ms,
            noise_ms: analysis.noise_ms,
            points: analysis.points.iter().map(Into::into).collect(),
            stopped: analysis.stopped.as_ref().map(Into::into),
            prediction: (&analysis.prediction).into(),
        }
    }
}

#[derive(Serialize)]
struct PointJson {
    size: u64,
    cpu_ms: f64,
    memory_kib: u64,
}

impl From<&Point> for PointJson {
    fn from(point: &Point) -> Self {
        Self {
            size: point.size,
            cpu_ms: point.cpu_ms,
            memory_kib: point.memory_kib,
        }
    }
}

#[derive(Serialize)]
pub struct EarlyFailureJson {
    size: u64,
    verdict: Verdict,
    message: String,
}

impl From<&EarlyFailure> for EarlyFailureJson {
    fn from(failure: &EarlyFailure) -> Self {
        Self {
            size: failure.size,
            verdict: failure.verdict,
            message: failure.message.clone(),
        }
    }
}

#[derive(Serialize)]
struct PredictionJson {
    size: u64,
    measured: bool,
    cpu_ms: EstimateJson,
    memory_kib: EstimateJson,
}

impl From<&Prediction> for PredictionJson {
    fn from(prediction: &Prediction) -> Self {
        Self {
            size: prediction.size,
            measured: prediction.measured,
            cpu_ms: (&prediction.cpu_ms).into(),
            memory_kib: (&prediction.memory_kib).into(),
        }
    }
}

#[derive(Serialize)]
struct EstimateJson {
    value: f64,
    low: f64,
    high: f64,
    limit: f64,
}

impl From<&Estimate> for EstimateJson {
    fn from(estimate: &Estimate) -> Self {
        Self {
            value: estimate.value,
            low: estimate.low,
            high: estimate.high,
            limit: estimate.limit,
        }
    }
}
