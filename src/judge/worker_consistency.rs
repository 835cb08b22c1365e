//! Notices when one class or contest is judged under unequal conditions.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::hash::Key;
use crate::base::model::WorkerInfo;
use crate::base::text;
use crate::language::Language;

/// Equal machines differ by some percent from one moment to the next.
const NOTABLY_SLOWER: f64 = 1.25;
const MOST_NAMES: usize = 3;
const HERE: &str = "this machine";

/// Who offers each variant of a thing.
type Variants = BTreeMap<String, BTreeSet<String>>;

#[derive(Default)]
pub struct WorkerConsistency {
    /// By language.
    compilers: BTreeMap<String, Variants>,
    settings: BTreeMap<String, Variants>,
    /// By worker.
    probes_ms: BTreeMap<String, f64>,
}

impl WorkerConsistency {
    /// Has workers compared with this machine, whose user expects its own settings to hold.
    pub fn expect(&mut self, language: &Language) {
        let variants = self.settings.entry(language.id.clone()).or_default();
        variants
            .entry(Self::settings_of(language))
            .or_default()
            .insert(HERE.into());
    }

    /// A hash of cairn's version and of how it builds and runs a language.
    pub fn settings_of(language: &Language) -> String {
        Key::new()
            .with(env!("CARGO_PKG_VERSION"))
            .with(language.fingerprint())
            .to_string()
    }

    pub fn add(&mut self, language: &str, compiler: &str, worker: Option<&WorkerInfo>) {
        let name = worker.map_or(HERE, |worker| &worker.name);
        let note = |by_language: &mut BTreeMap<String, Variants>, variant: &str| {
            by_language
                .entry(language.into())
                .or_default()
                .entry(variant.into())
                .or_default()
                .insert(name.into());
        };
        note(&mut self.compilers, compiler);
        if let Some(worker) = worker {
            note(&mut self.settings, &worker.settings);
            self.probes_ms.insert(name.into(), worker.probe_ms);
        }
    }

    /// A sentence for each way in which the judges differ.
    pub fn differences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        let by_probe = |a: &(&String, &f64), b: &(&String, &f64)| a.1.total_cmp(b.1);
        let (fastest, slowest) = (
            self.probes_ms.iter().min_by(by_probe),
            self.probes_ms.iter().max_by(by_probe),
        );
        if let Some(((fast, least), (slow, most))) = fastest.zip(slowest)
            && *most > least * NOTABLY_SLOWER
        {
            let factor = text::number(most / least, 1);
            sentences.push(format!(
                "workers differ in speed: {slow} takes {factor}× as long as {fast}"
            ));
        }
        for (language, variants) in self
            .compilers
            .iter()
            .filter(|(_, variants)| variants.len() > 1)
        {
            let each = variants
                .iter()
                .map(|(compiler, names)| format!("{compiler} on {}", list(names)));
            sentences.push(format!(
                "compilers for {language} differ: {}",
                Vec::from_iter(each).join("; ")
            ));
        }
        for (language, variants) in self
            .settings
            .iter()
            .filter(|(_, variants)| variants.len() > 1)
        {
            let sides = Vec::from_iter(variants.values().map(list)).join(" against ");
            sentences.push(format!(
                "cairn's version or the settings for {language} differ: {sides}"
            ));
        }
        sentences
    }
}

fn list(names: &BTreeSet<String>) -> String {
    let first = Vec::from_iter(names.iter().take(MOST_NAMES).map(String::as_str)).join(", ");
    if names.len() > MOST_NAMES {
        format!("{first} and {} more", names.len() - MOST_NAMES)
    } else {
        first
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differences(workers: &[(&str, &str, f64, &str)]) -> Vec<String> {
        let mut panel = WorkerConsistency::default();
        for &(name, compiler, probe_ms, settings) in workers {
            let worker = WorkerInfo {
                name: name.into(),
                probe_ms,
                settings: settings.into(),
            };
            panel.add("c", compiler, Some(&worker));
        }
        panel.differences()
    }

    #[test]
    fn workers_that_are_nearly_alike_draw_no_remark() {
        assert!(differences(&[("a", "gcc 12", 1.0, "x"), ("b", "gcc 12", 1.2, "x")]).is_empty());
    }

    #[test]
    fn speed_compiler_and_settings_are_each_named() {
        assert_eq!(
            differences(&[
                ("a", "gcc 12", 1.0, "x"),
                ("b", "gcc 14", 1.1, "x"),
                ("c", "gcc 12", 2.0, "y")
            ]),
            [
                "workers differ in speed: c takes 2× as long as a",
                "compilers for c differ: gcc 12 on a, c; gcc 14 on b",
                "cairn's version or the settings for c differ: a, b against c",
            ]
        );
    }
}
