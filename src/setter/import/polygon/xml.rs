//! The parts of Polygon's `problem.xml` that an import needs.

use serde::Deserialize;

/// An element that only wraps a list of others.
#[derive(Debug, Deserialize)]
#[serde(bound(deserialize = "T: Deserialize<'de>"))]
pub struct List<T> {
    #[serde(rename = "$value", default)]
    pub items: Vec<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

#[derive(Debug, Deserialize)]
pub struct Problem {
    #[serde(rename = "@short-name", default)]
    pub short_name: String,
    #[serde(default)]
    pub names: List<Name>,
    pub judging: Judging,
    #[serde(default)]
    pub files: Files,
    #[serde(default)]
    pub assets: Assets,
}

#[derive(Debug, Deserialize)]
pub struct Name {
    #[serde(rename = "@language")]
    pub language: String,
    #[serde(rename = "@value")]
    pub value: String,
}

#[derive(Debug, Deserialize)]
pub struct Judging {
    #[serde(rename = "@input-file", default)]
    pub input_file: String,
    #[serde(rename = "@output-file", default)]
    pub output_file: String,
    #[serde(rename = "@run-count")]
    pub run_count: Option<u32>,
    #[serde(rename = "@treat-points-from-checker-as-percent", default)]
    pub points_are_percent: bool,
    #[serde(default)]
    pub testset: Vec<Testset>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Testset {
    #[serde(rename = "@name")]
    pub name: String,
    /// In milliseconds.
    pub time_limit: u64,
    /// In bytes.
    pub memory_limit: u64,
    pub test_count: Option<usize>,
    pub input_path_pattern: String,
    pub answer_path_pattern: String,
    #[serde(default)]
    pub tests: List<Test>,
    #[serde(default)]
    pub groups: List<Group>,
}

#[derive(Debug, Deserialize)]
pub struct Test {
    #[serde(rename = "@cmd")]
    pub command: Option<String>,
    /// Set where one run of a generator writes several tests.
    #[serde(rename = "@from-file")]
    pub from_file: Option<String>,
    #[serde(rename = "@sample", default)]
    pub sample: bool,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@points", default)]
    pub points: f64,
}

#[derive(Debug, Deserialize)]
pub struct Group {
    #[serde(rename = "@name")]
    pub name: String,
    #[serde(rename = "@points", default)]
    pub points: f64,
    #[serde(rename = "@points-policy", default)]
    pub policy: String,
    #[serde(default)]
    pub dependencies: List<Dependency>,
}

#[derive(Debug, Deserialize)]
pub struct Dependency {
    #[serde(rename = "@group")]
    pub group: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Files {
    pub resources: List<File>,
    pub executables: List<Program>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Assets {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub validators: List<Program>,
    pub solutions: List<Program>,
}

#[derive(Debug, Deserialize)]
pub struct Program {
    /// What a solution is meant to earn.
    #[serde(rename = "@tag", default)]
    pub tag: String,
    pub source: File,
}

#[derive(Debug, Deserialize)]
pub struct File {
    #[serde(rename = "@path")]
    pub path: String,
    /// Its compiler, such as `python.2`.
    #[serde(rename = "@type", default)]
    pub kind: String,
    /// For a resource: the compilers of the programs that it is a part of.
    #[serde(rename = "@for-types", default)]
    pub for_types: String,
    /// For a resource: the kinds of program that it is a part of, such as `solution`.
    #[serde(default)]
    pub assets: List<Asset>,
}

#[derive(Debug, Deserialize)]
pub struct Asset {
    #[serde(rename = "@name")]
    pub name: String,
}

impl File {
    pub fn is_header(&self) -> bool {
        self.path.ends_with(".h") || self.path.ends_with(".hpp")
    }

    pub fn is_part_of(&self, asset: &str) -> bool {
        self.assets
            .items
            .iter()
            .any(|it| it.name.eq_ignore_ascii_case(asset))
    }
}
