//! A problem as the Competitive Companion extension sends it, and as cph stores it.

use std::path::Path;

use serde::Deserialize;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::text;
use crate::setter::package_text::{quoted, seconds};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CompanionProblem {
    pub name: String,
    /// `Judge - Contest`, or just the judge.
    pub group: Option<String>,
    pub url: Option<String>,
    pub batch: Option<Batch>,
    tests: Vec<Sample>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In MB.
    memory_limit: Option<f64>,
    pub interactive: Option<bool>,
    input: Option<Stream>,
    output: Option<Stream>,
    custom_checker_path: Option<String>,
}

/// A contest comes as one message for each of its problems.
#[derive(Clone, Debug, Deserialize)]
pub struct Batch {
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

impl Stream {
    /// The file's name, unless it is a path.
    fn plain_name(&self) -> Option<&str> {
        let name = self.file_name.as_deref()?;
        (Path::new(name).file_name()? == name).then_some(name)
    }
}

impl CompanionProblem {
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
        let time = within(self.time_limit, 3_600_000.0).unwrap_or(2000);
        let memory = within(self.memory_limit, 1_048_576.0).unwrap_or(512);
        let mut yaml = metadata(&self.name, time, memory);
        for (key, value) in [
            ("source", self.group.as_deref()),
            ("source_url", self.url.as_deref()),
            (
                "input_file",
                self.input.as_ref().and_then(Stream::plain_name),
            ),
            (
                "output_file",
                self.output.as_ref().and_then(Stream::plain_name),
            ),
        ] {
            if let Some(value) = value
                && !value.is_empty()
            {
                yaml += &format!("{key}: {}\n", quoted(value));
            }
        }
        // An interaction's sample is a transcript; judging on it would give a wrong verdict.
        let [input_end, answer_end] = if self.interactive == Some(true) {
            ["read.txt", "write.txt"]
        } else {
            ["in", "ans"]
        };
        let mut files = vec![("problem.yaml".to_owned(), yaml)];
        for (sample, number) in self.tests.iter().zip(1..) {
            for (end, text) in [(input_end, &sample.input), (answer_end, &sample.output)] {
                let mut text = text::decode(text.as_bytes());
                if !text.is_empty() && !text.ends_with('\n') {
                    text.push('\n');
                }
                files.push((format!("tests/sample-{number}.{end}"), text));
            }
        }
        files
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
    let seconds = seconds(time_ms);
    format!(
        "name: {}\nlimits:\n  time_limit: {seconds}\n  memory: {memory_mib}\n",
        quoted(name)
    )
}
