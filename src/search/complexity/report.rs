//! Renders a growth: its name, a plot, and the largest input against the limits.

use super::timed_runner::EarlyFailure;
use super::{Analysis, Estimate, Growth};
use crate::base::style::{self, BAD, BOLD, DIM, GOOD, WARN, field, paint};
use crate::base::text;

const ROWS: usize = 12;
const COLUMNS: usize = 56;
/// An estimate within this factor of its limit could go either way.
const MARGIN: f64 = 1.25;

pub fn render(analysis: &Analysis, source: &str) -> String {
    let Analysis {
        time,
        memory,
        prediction,
        ..
    } = analysis;
    let name = paint(BOLD, format_args!("O({})", time.name()));
    let mut out = format!(
        "{name}  {} on {}\n\n",
        style::name(source),
        style::name(&analysis.problem)
    );
    if *time != Growth::Constant {
        out += &(plot(analysis) + "\n");
    }

    let mut words = match time {
        Growth::Constant => format!(
            "no growth above the noise of {}",
            duration(analysis.noise_ms)
        ),
        Growth::Exponential(base) => format!("exponential, about {base:.1}^n"),
        _ => format!(
            "{}, with a measured exponent of {:.2}",
            time.name(),
            analysis.time_exponent
        ),
    };
    words += &doubt(&analysis.time_alternatives);
    if !analysis.time_fits {
        words += &format!(
            "\n{}",
            paint(
                WARN,
                "no growth fits these times well, so take this one as a guess"
            )
        );
    }
    out += &field("time", &words);
    let words = if *memory == Growth::Constant {
        "no growth large enough to measure"
    } else {
        memory.name()
    };
    out += &field(
        "memory",
        &(words.to_owned() + &doubt(&analysis.memory_alternatives)),
    );

    let (first, last) = (
        analysis.points[0].size,
        analysis.points[analysis.points.len() - 1].size,
    );
    let inputs = format!("shape `{}`", analysis.shape);
    out += &field(
        "inputs",
        &format!("{inputs}, n from {} to {}", size(first), size(last)),
    );
    if let Some(stop) = &analysis.stopped {
        out += &field("stopped", &stopped(stop));
    }
    let how = if prediction.measured {
        "measured"
    } else {
        "predicted"
    };
    let kib = |kib: f64| {
        if kib < 1e12 {
            text::size((kib * 1024.0) as u64)
        } else {
            "petabytes".into()
        }
    };
    let (time, memory) = (
        against(&prediction.cpu_ms, duration, "too slow"),
        against(&prediction.memory_kib, kib, "too much"),
    );
    out + &field(
        "largest",
        &format!("n = {}, {how}\n{time}\n{memory}", size(prediction.size)),
    )
}

pub fn render_failure(stop: &EarlyFailure, source: &str) -> String {
    format!(
        "{}  {} fails too early to show a growth\n",
        style::verdict(stop.verdict),
        style::name(source)
    ) + &field("stopped", &stopped(stop))
        + &field(
            "next",
            "`cairn stress` finds a small input that it fails on",
        )
}

fn stopped(stop: &EarlyFailure) -> String {
    format!(
        "{} at n = {}: {}",
        stop.verdict,
        size(stop.size),
        stop.message
    )
}

fn doubt(alternatives: &[Growth]) -> String {
    let names: Vec<_> = alternatives.iter().map(|growth| growth.name()).collect();
    match names.len() {
        0 => String::new(),
        1..=3 => format!("\nthe data can't tell that from {}", names.join(" or ")),
        _ => "\nbut it grew too little to tell one growth from another".into(),
    }
}

fn against(estimate: &Estimate, show: impl Fn(f64) -> String, excess: &str) -> String {
    let Estimate {
        value,
        low,
        high,
        limit,
    } = *estimate;
    let outlook = if low > limit * MARGIN {
        paint(BAD, excess)
    } else if high * MARGIN < limit {
        paint(GOOD, "fits")
    } else {
        paint(WARN, "could go either way")
    };
    let range = if show(low) == show(high) {
        String::new()
    } else {
        format!(" ({} to {})", show(low), show(high))
    };
    format!(
        "{}{range} against a limit of {}: {outlook}",
        show(value),
        show(limit)
    )
}

/// A time of any length: predictions can be astronomical.
fn duration(milliseconds: f64) -> String {
    let units = [
        (365.0 * 86_400e3, "years"),
        (86_400e3, "days"),
        (3600e3, "hours"),
        (60e3, "minutes"),
    ];
    match units
        .into_iter()
        .find(|&(unit, _)| milliseconds >= 2.0 * unit)
    {
        Some((unit, "years")) if milliseconds > 1000.0 * unit => "over 1000 years".into(),
        Some((unit, name)) => format!("{:.0} {name}", milliseconds / unit),
        None if milliseconds < 1.0 => format!("{} ms", text::number(milliseconds, 2)),
        None => style::duration(milliseconds),
    }
}

fn size(size: u64) -> String {
    if size < 10_000_000 {
        size.to_string()
    } else {
        format!("{:.1e}", size as f64).replace(".0e", "e")
    }
}

/// Time beyond start-up against size, both on log scales, where a power is a straight line.
fn plot(analysis: &Analysis) -> String {
    let rise = |cpu_ms: f64| cpu_ms - analysis.startup_ms;
    // Below the noise a log scale would show nothing else.
    let start = analysis
        .points
        .iter()
        .rposition(|point| rise(point.cpu_ms) < analysis.noise_ms / 2.0);
    let points = &analysis.points[start.map_or(0, |index| index + 1)..];
    let [first, .., last] = points else {
        return String::new();
    };
    let rises = || points.iter().map(|point| rise(point.cpu_ms));
    let (least, most) = (
        rises().fold(f64::INFINITY, f64::min),
        rises().fold(0.0, f64::max),
    );
    let (left, right) = (first.size as f64, last.size as f64);
    let place = |value: f64, low: f64, high: f64, count: usize| {
        let step = ((value / low).ln() / (high / low).ln() * (count - 1) as f64).round();
        (0.0..count as f64).contains(&step).then_some(step as usize)
    };
    let value = |step: usize, low: f64, high: f64, count: usize| {
        low * (high / low).powf(step as f64 / (count - 1) as f64)
    };

    let mut grid = vec![vec![" ".to_owned(); COLUMNS]; ROWS];
    let curve = (0..COLUMNS).map(|column| value(column, left, right, COLUMNS));
    let curve = curve.map(|size| (size, analysis.fitted_ms(size), paint(DIM, '·')));
    for (size, cpu_ms, mark) in curve.chain(
        points
            .iter()
            .map(|at| (at.size as f64, at.cpu_ms, paint(BOLD, '●'))),
    ) {
        if let Some((row, column)) =
            place(rise(cpu_ms), least, most, ROWS).zip(place(size, left, right, COLUMNS))
        {
            grid[row][column] = mark;
        }
    }

    let mut out = String::new();
    for (row, cells) in grid.iter().enumerate().rev() {
        let axis = if [0, ROWS / 2, ROWS - 1].contains(&row) {
            format!("{:>11} ┤", duration(value(row, least, most, ROWS)))
        } else {
            format!("{:>13}", '│')
        };
        out += &format!("{}{}\n", paint(DIM, axis), cells.concat().trim_end());
    }
    let (from, to) = (format!("n = {}", size(first.size)), size(last.size));
    let key = format!(
        "● measured  · fitted  (log scales; {} of start-up taken off)",
        duration(analysis.startup_ms)
    );
    let gap = COLUMNS - from.len();
    out + &paint(
        DIM,
        format_args!(
            "{:>13}{}\n{:13}{from}{to:>gap$}\n{:13}{key}",
            '└',
            "─".repeat(COLUMNS),
            "",
            ""
        ),
    ) + "\n"
}
