//! A problem as the Competitive Companion extension sends it, and as cph stores it.

use std::path::Path;

use serde::Deserialize;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::text;
use crate::setter::exchange::quoted;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    /// `Judge - Contest`, or just the judge.
    pub group: Option<String>,
    pub url: Option<String>,
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    pub batch: Option<Batch>,
    tests: Vec<Sample>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In MB.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    input: Option<Stream>,
    output: Option<Stream>,
    custom_checker_path: Option<String>,
}

/// A contest comes as one message for each of its problems.
#[derive(Clone, Debug, Deserialize)]
pub struct Batch {
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    pub size: u64,
}

#[derive(Clone, Debug, Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<String>,
}

impl Task {
    pub const MOST_BYTES: u64 = 32 * MIB;

    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&text::read(path, Self::MOST_BYTES)?).map_err(|error| error.in_file(path))
    }

    pub fn parse(json: &str) -> Result<Self> {
        serde_json::from_str(json).map_err(|error| {
            Diagnostic::input("this is not a problem from Competitive Companion or cph")
                .cause(error)
        })
    }

    #[cfg(feature = "web")]
    pub fn sample_count(&self) -> usize {
        self.tests.len()
    }

    /// The files of a plain folder for it. No name here comes from the sender.
    pub fn files(&self) -> Vec<(String, String)> {
        let within = |value: Option<f64>, most: f64| {
            value
                .filter(|value| (1.0..=most).contains(value))
                .map(|value| value as u64)
        };
        let (time, memory) = (
            within(self.time_limit, 3_600_000.0),
            within(self.memory_limit, 1_048_576.0),
        );
        let mut yaml = metadata(&self.name, time.unwrap_or(2000), memory.unwrap_or(512));
        let [input, output] = [&self.input, &self.output].map(|stream| {
            let name = stream.as_ref()?.file_name.as_ref();
            name.filter(|name| {
                Path::new(name)
                    .file_name()
                    .is_some_and(|plain| plain == name.as_str())
            })
        });
        for (key, value) in [
            ("source", self.group.as_ref()),
            ("source_url", self.url.as_ref()),
            ("input_file", input),
            ("output_file", output),
        ] {
            yaml.extend(
                value
                    .filter(|value| !value.is_empty())
                    .map(|value| format!("{key}: {}\n", quoted(value))),
            );
        }
        // An interaction's sample is a transcript; judging on it would give a wrong verdict.
        let [input_end, answer_end] = if self.interactive == Some(true) {
            ["read.txt", "write.txt"]
        } else {
            ["in", "ans"]
        };
        let samples = self.tests.iter().zip(1..).flat_map(|(sample, number)| {
            [(input_end, &sample.input), (answer_end, &sample.output)].map(|(end, text)| {
                let text = text::decode(text.as_bytes());
                let last_break = if text.is_empty() || text.ends_with('\n') {
                    ""
                } else {
                    "\n"
                };
                (format!("tests/sample-{number}.{end}"), text + last_break)
            })
        });
        [("problem.yaml".to_owned(), yaml)]
            .into_iter()
            .chain(samples)
            .collect()
    }

    /// What can't be judged as the site would.
    pub fn warnings(&self) -> Vec<String> {
        let has_checker = self
            .custom_checker_path
            .as_deref()
            .is_some_and(|path| !path.is_empty());
        let cases = [
            (
                self.interactive == Some(true),
                "is interactive, so its samples are kept as text, not as tests",
            ),
            (
                has_checker,
                "has a cph checker, which is not imported: outputs will be compared",
            ),
            (self.tests.is_empty(), "came with no samples"),
        ];
        cases
            .iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, words)| format!("`{}` {words}", self.name))
            .collect()
    }
}

pub fn metadata(name: &str, time_ms: u64, memory_mib: u64) -> String {
    let seconds = text::number(time_ms as f64 / 1000.0, 3);
    format!(
        "name: {}\nlimits:\n  time_limit: {seconds}\n  memory: {memory_mib}\n",
        quoted(name)
    )
}
