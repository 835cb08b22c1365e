//! Scores and limits as people read them.

use crate::base::model::Limits;
use crate::base::{style, text};

pub fn points(score: f64) -> String {
    text::number(score, 2)
}

pub fn points_or_dash(score: Option<f64>) -> String {
    score.map_or("–".into(), points)
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

pub fn limits(limits: &Limits) -> String {
    let time = style::duration(limits.cpu_ms as f64);
    format!("{time}, {}", text::size(limits.memory_bytes))
}
