//! Shows events on stderr: warnings always, and how far long work has come.
//!
//! A terminal gets a bar. Anything else gets a line now and then, and none for short work.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::Event;
use crate::base::style;
use crate::base::text;
use crate::base::threads::lock;

const INTERVAL_VARIABLE: &str = "CAIRN_PROGRESS_SECONDS";
const DEFAULT_INTERVAL: Duration = Duration::from_secs(10);
/// An estimate from less than this would only flicker.
const LEAST_TO_ESTIMATE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Progress {
    /// The present stage. Off a terminal it is hidden, and only counts.
    bar: Mutex<Option<ProgressBar>>,
    warned: Mutex<HashSet<String>>,
}

impl Progress {
    pub fn show(&self, event: &Event) {
        match *event {
            Event::Stage { name, steps } => self.begin(name, steps),
            Event::Step => {
                if let Some(bar) = &*self.bar() {
                    bar.inc(1);
                }
            }
            Event::Warning(words) => {
                if lock(&self.warned).insert(words.to_owned()) {
                    let label = style::paint(style::WARN.bold(), "warning:");
                    self.note(&format!("{label} {}", text::escape(words.as_bytes())));
                }
            }
        }
    }

    /// Writes a line above the bar.
    pub fn note(&self, line: &str) {
        let write = || _ = writeln!(anstream::stderr(), "{line}");
        match &*self.bar() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn clear(&self) {
        if let Some(bar) = self.bar().take() {
            bar.finish_and_clear();
        }
    }

    /// If stderr is no terminal, starts writing the present stage to it at intervals.
    pub fn log_when_captured(self: &Arc<Self>) -> Result<()> {
        let interval = interval()?;
        if interval.is_zero() || std::io::stderr().is_terminal() {
            return Ok(());
        }
        let (progress, start) = (self.clone(), Instant::now());
        thread::spawn(move || {
            loop {
                // An hour's work should not fill a log.
                thread::sleep(interval.max(start.elapsed() / 10));
                let line = progress.bar().as_ref().map(describe);
                if let Some(line) = line {
                    progress.note(&format!("progress: {line}"));
                }
            }
        });
        Ok(())
    }

    fn begin(&self, name: &str, steps: usize) {
        self.clear();
        let bar = ProgressBar::new(steps as u64).with_message(style::name(name));
        if std::io::stderr().is_terminal() {
            bar.set_style(look(steps));
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        *self.bar() = Some(bar);
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        lock(&self.bar)
    }
}

fn interval() -> Result<Duration> {
    let Some(text) = std::env::var(INTERVAL_VARIABLE)
        .ok()
        .filter(|it| !it.is_empty())
    else {
        return Ok(DEFAULT_INTERVAL);
    };
    let seconds = text.trim().parse().ok();
    seconds
        .and_then(|it| Duration::try_from_secs_f64(it).ok())
        .ok_or_else(|| {
            Diagnostic::input(format!(
                "{INTERVAL_VARIABLE} is `{text}`, not a number of seconds"
            ))
            .fix("give the time between two lines of progress, or 0 for none")
        })
}

fn look(steps: usize) -> ProgressStyle {
    let template = match steps {
        0 => "{spinner} {msg}  {time}",
        _ => "{spinner} {msg} {wide_bar} {pos}/{len}  {time:18}",
    };
    let time = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        if state.elapsed() >= LEAST_TO_ESTIMATE {
            _ = out.write_str(&time_in_words(
                state.pos(),
                state.len().unwrap_or(0),
                state.elapsed(),
            ));
        }
    };
    let look =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    look.with_key("time", time).progress_chars("━╸─")
}

fn describe(bar: &ProgressBar) -> String {
    let (name, steps) = (bar.message(), bar.length().unwrap_or(0));
    let done = bar.position().min(steps);
    let time = time_in_words(done, steps, bar.elapsed());
    match steps {
        0 => format!("{name}, {time}"),
        _ => format!("{name}, {done} of {steps}, {time}"),
    }
}

/// How long a stage has left if its steps so far tell, and else how long it has run.
fn time_in_words(done: u64, steps: u64, elapsed: Duration) -> String {
    let rounded = |seconds: f64| match seconds {
        ..90.0 => format!("{} s", seconds.ceil()),
        _ => format!("{} min", (seconds / 60.0).round()),
    };
    let elapsed = elapsed.as_secs_f64();
    if done == 0 || done >= steps {
        return format!("{} so far", rounded(elapsed));
    }
    format!(
        "about {} left",
        rounded(elapsed * (steps - done) as f64 / done as f64)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_from_the_steps_so_far() {
        for (done, steps, words) in [
            (0, 0, "20 s so far"),
            (0, 9, "20 s so far"),
            (2, 5, "about 30 s left"),
            (1, 31, "about 10 min left"),
        ] {
            assert_eq!(time_in_words(done, steps, Duration::from_secs(20)), words);
        }
    }
}
