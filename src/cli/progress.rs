//! Shows events on stderr: warnings always, and a progress bar on a terminal.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::model::Event;
use crate::base::style;
use crate::base::text;
use crate::base::threads::lock;

#[derive(Default)]
pub struct Progress {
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

    fn begin(&self, name: &str, steps: usize) {
        self.clear();
        if !std::io::stderr().is_terminal() {
            return;
        }
        let template = if steps == 0 {
            "{spinner} {msg}"
        } else {
            "{spinner} {msg} {bar:30} {pos}/{len}"
        };
        let look =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(steps as u64)
            .with_style(look.progress_chars("━╸─"))
            .with_message(style::name(name));
        bar.enable_steady_tick(Duration::from_millis(100));
        *self.bar() = Some(bar);
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        lock(&self.bar)
    }
}
