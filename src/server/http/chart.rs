//! The leaders' scores over time, as the geometry of an SVG that the server draws.

use crate::base::text;
use crate::server::contest::clock::{self, MINUTE};
use crate::server::contest::service::ScoreboardPart;

/// As many as can be told apart by colour.
const LINES: usize = 8;
/// The page stretches it to fit.
const WIDTH: f64 = 1000.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 230.0;

pub struct Chart {
    pub lines: Vec<Line>,
    pub times: Vec<Tick>,
    pub scores: Vec<Tick>,
}

pub struct Line {
    pub name: String,
    pub path: String,
}

pub struct Tick {
    pub at: f64,
    pub label: String,
}

impl Chart {
    /// The leaders and the viewer. `None` while nobody has scored.
    pub fn of(part: &ScoreboardPart) -> Option<Self> {
        let board = &part.board;
        let mut rows: Vec<_> = part.leaders.iter().take(LINES).collect();
        if let Some(own) = part.own_row.as_ref().filter(|own| own.score > 0.0)
            && !rows.contains(&own)
        {
            rows.truncate(LINES - 1);
            rows.push(own);
        }
        rows.retain(|row| row.score > 0.0);
        let best = rows.first()?.score;
        let end = rows
            .iter()
            .filter_map(|row| row.history.last())
            .map(|change| change.contest_ms)
            .fold(board.elapsed_ms.max(1000), i64::max);
        let score_step = (0..308)
            .flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10f64.powi(power)))
            .find(|step| best / step <= 6.0)?;
        let steps = (best / score_step).ceil();
        let x = |time: i64| (WIDTH * time as f64 / end as f64).round();
        let y = |score: f64| (BOTTOM - (BOTTOM - TOP) * score / (steps * score_step)).round();

        let lines = rows.iter().enumerate().map(|(place, row)| {
            // Level lines would hide each other, so each runs a little below the last.
            let y = |score| y(score) + 2.0 * place as f64 - (rows.len() - 1) as f64;
            let steps: String = row
                .history
                .iter()
                .map(|change| format!("H{}V{}", x(change.contest_ms), y(change.score)))
                .collect();
            Line {
                name: row.name.clone(),
                path: format!("M0 {}{steps}H{WIDTH}", y(0.0)),
            }
        });
        let round_times = [1000, 5000, 15_000]
            .into_iter()
            .chain([1, 5, 15, 30, 60, 180, 720, 1440, 10_080].map(|it| it * MINUTE));
        let time_step = round_times
            .into_iter()
            .find(|step| end / step <= 5)
            .unwrap_or(end);
        let time_label = |time| {
            let label = clock::stopwatch(time);
            if time_step < MINUTE {
                label
            } else {
                label[..label.len() - 3].into()
            }
        };
        let score_tick = |step| {
            let score = f64::from(step) * score_step;
            Tick {
                at: y(score),
                label: text::number(score, 0),
            }
        };
        Some(Self {
            lines: lines.collect(),
            times: (0..=end / time_step)
                .map(|step| Tick {
                    at: x(step * time_step),
                    label: time_label(step * time_step),
                })
                .collect(),
            scores: (0..=steps as u32).map(score_tick).collect(),
        })
    }
}
