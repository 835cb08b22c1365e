//! Reads `problem.yaml` in every version, and DOMjudge's files beside it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use super::findings::Findings;
use super::{Origin, Problem, TaskType, TimingRule, Yaml, statement};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files;
use crate::base::model::MIB;
use crate::base::text;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source", "source_url",
    "license", "rights_owner", "embargo_until", "limits", "keywords", "languages", "allow_file_writing",
    "constants", "validation", "validator_flags", "grading", "scoring", "libraries",
];
#[rustfmt::skip]
const LIMIT_KEYS: &[&str] = &[
    "time_limit", "time_multiplier", "time_safety_margin", "time_multipliers", "time_resolution", "memory",
    "output", "code", "compilation_time", "compilation_memory", "validation_time", "validation_memory",
    "validation_output", "validation_passes",
];
/// The keys of `generators/judging.yaml`, which `problem.yaml` may hold as well.
pub const JUDGING_KEYS: &[&str] = &[
    "testlib_checker",
    "testlib_interactor",
    "testlib_validators",
    "input_file",
    "output_file",
    "trust_reference",
];
#[rustfmt::skip]
const GRADING_KEYS: &[&str] = &[
    "objective", "show_test_data_groups", "on_reject", "grading", "grader_flags", "accept_score", "reject_score",
    "range",
];
const LICENSES: &[&str] = &[
    "unknown",
    "public domain",
    "cc0",
    "cc by",
    "cc by-sa",
    "educational",
    "permission",
];
const SECONDS: RangeInclusive<f64> = 0.001..=3600.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// Also `legacy-icpc`, which is a part of it.
    Legacy,
    Draft,
    Current,
    /// CMS's Italian format.
    Cms,
    Tps,
}

/// What the rest of the reading needs to know, beyond what went into the problem.
pub struct Metadata {
    pub yaml: Yaml,
    pub version: Version,
    /// Whether it asks for its own output validator, if it says either way.
    pub custom_validation: Option<bool>,
    pub interactive: bool,
    /// Arguments that every test's checker gets first.
    pub checker_args: Vec<String>,
    pub output_limit_stated: bool,
}

impl Metadata {
    pub fn read(problem: &mut Problem, findings: &Findings) -> Result<Self> {
        let is_problem_yaml = |entry: &files::Entry| {
            matches!(&*entry.name.to_lowercase(), "problem.yaml" | "problem.yml")
        };
        let mut namesakes = files::list(&problem.root)?
            .into_iter()
            .filter(is_problem_yaml);
        let found = namesakes.next();
        if let Some((found, other)) = found.as_ref().zip(namesakes.next()) {
            findings.warn(format!("{} is ignored: {} counts", other.name, found.name));
        }
        let yaml =
            Yaml::load(&found.map_or(problem.root.join("problem.yaml"), |entry| entry.path))?;
        let version = yaml
            .read("problem_format_version", version)?
            .unwrap_or(Version::Legacy);
        check_keys(&yaml, &[KEYS, JUDGING_KEYS].concat(), findings)?;
        let ini = read_ini(&problem.root.join("domjudge-problem.ini"))?;

        let mut metadata = Self {
            version,
            custom_validation: None,
            interactive: false,
            checker_args: yaml
                .read("validator_flags", Yaml::words)?
                .unwrap_or_default(),
            output_limit_stated: false,
            yaml,
        };
        metadata.read_kind(problem)?;
        metadata.read_limits(problem, &ini, findings)?;
        let yaml = &metadata.yaml;
        if let Some(name) = title(yaml)?
            .or(ini.get("name").cloned())
            .or_else(|| statement::latex_title(problem))
        {
            problem.name = name;
        }
        problem.constants = yaml.read("constants", constants)?.unwrap_or_default();
        if let Some(grading) = yaml.get("grading").or(yaml.get("scoring")) {
            check_keys(grading, GRADING_KEYS, findings)?;
            let objective = grading.read("objective", |word| {
                word.choice(&[("max", false), ("min", true)])
            })?;
            problem.minimise = objective.unwrap_or(false);
        }
        for key in ["special_run", "special_compare"] {
            if let Some(name) = ini.get(key).filter(|name| !name.is_empty()) {
                findings.warn(format!(
                    "domjudge-problem.ini: `{key}` is ignored: `{name}` is not in the package"
                ));
            }
        }
        for key in ini.keys().filter(|key| !key.starts_with([';', '#'])) {
            let known = ["name", "timelimit", "special_run", "special_compare"];
            match text::closest(key, known) {
                _ if known.contains(&key.as_str()) => {}
                Some(meant) => findings.fault(format!(
                    "domjudge-problem.ini: unknown key `{key}` is ignored; write `{meant}`"
                )),
                None => findings.remark(format!("domjudge-problem.ini: `{key}` is not used")),
            }
        }
        if problem.origin != Origin::PlainFolder {
            metadata.remark_on_credits(findings);
        }
        Ok(metadata)
    }

    /// `type` and `validation`, whose words moved from one to the other between versions.
    fn read_kind(&mut self, problem: &mut Problem) -> Result<()> {
        for value in ["type", "validation"]
            .into_iter()
            .filter_map(|key| self.yaml.get(key))
        {
            let words = value.words()?.join(" ").to_lowercase().replace('_', "-");
            for word in words.split([' ', ',']).filter(|word| !word.is_empty()) {
                match word {
                    "pass-fail" => {}
                    "scoring" => problem.scored = true,
                    "default" => self.custom_validation = Some(false),
                    "custom" => self.custom_validation = Some(true),
                    "score" => problem.checker_scores = true,
                    "interactive" => self.interactive = true,
                    "multi-pass" => problem.passes = 2,
                    "submit-answer" => problem.task_type = TaskType::OutputOnly,
                    _ if value.key() == "type" => {
                        return Err(
                            value.expected("`pass-fail`, `scoring`, `interactive`, `multi-pass` or `submit-answer`")
                        );
                    }
                    _ => {
                        return Err(value.expected(
                            "`default`, or `custom` with any of `interactive`, `score`",
                        ));
                    }
                }
            }
        }
        if problem.task_type == TaskType::OutputOnly && (self.interactive || problem.passes > 1) {
            return Err(Diagnostic::input(
                "a `submit-answer` problem can't be interactive or multi-pass",
            )
            .in_file(self.yaml.file())
            .fix("take one of them out of `type`"));
        }
        if self.interactive || problem.passes > 1 || problem.checker_scores {
            self.custom_validation = Some(true);
        }
        Ok(())
    }

    fn read_limits(&mut self, problem: &mut Problem, ini: &Ini, findings: &Findings) -> Result<()> {
        let none = Yaml::default();
        let limits = self.yaml.get("limits").unwrap_or(&none);
        check_keys(limits, LIMIT_KEYS, findings)?;
        let packaged = problem.origin != Origin::PlainFolder;
        if packaged {
            problem.limits.memory_bytes = 2048 * MIB;
            problem.limits.output_bytes = 8 * MIB;
        }
        if packaged && self.version == Version::Legacy {
            problem.timing = TimingRule {
                accepted_factor: 5.0,
                slow_factor: 2.0,
                resolution_ms: 1000,
            };
        }
        let sizes = [
            ("memory", &mut problem.limits.memory_bytes),
            ("output", &mut problem.limits.output_bytes),
            (
                "compilation_memory",
                &mut problem.compile_limits.memory_bytes,
            ),
            ("validation_memory", &mut problem.jury_limits.memory_bytes),
        ];
        for (key, bytes) in sizes {
            if let Some(value) = limits.get(key) {
                *bytes = mebibytes(value)?;
            }
        }
        let times = [
            ("compilation_time", &mut problem.compile_limits.cpu_ms),
            ("validation_time", &mut problem.jury_limits.cpu_ms),
            ("time_resolution", &mut problem.timing.resolution_ms),
        ];
        for (key, time_ms) in times {
            if let Some(value) = limits.get(key) {
                *time_ms = milliseconds(value)?;
            }
        }
        self.output_limit_stated = limits.get("output").is_some();

        let multipliers = limits.get("time_multipliers").unwrap_or(&none);
        check_keys(
            multipliers,
            &["ac_to_time_limit", "time_limit_to_tle"],
            findings,
        )?;
        let factors = [
            (
                &mut problem.timing.accepted_factor,
                "ac_to_time_limit",
                "time_multiplier",
            ),
            (
                &mut problem.timing.slow_factor,
                "time_limit_to_tle",
                "time_safety_margin",
            ),
        ];
        for (factor, new, old) in factors {
            if let Some(value) = multipliers.get(new).or(limits.get(old)) {
                *factor = within(value, 1.0..=1000.0, "a number from 1 to 1000")?;
            }
        }
        if let Some(passes) = limits
            .get("validation_passes")
            .filter(|_| problem.passes > 1)
        {
            problem.passes = within(passes, 2.0..=10_000.0, "a number from 2 to 10000")? as u32;
        }
        self.read_time_limit(problem, limits, ini, findings)
    }

    /// Three files may state it, of which the first counts.
    fn read_time_limit(
        &self,
        problem: &mut Problem,
        limits: &Yaml,
        ini: &Ini,
        findings: &Findings,
    ) -> Result<()> {
        let dot_file = problem.root.join(".timelimit");
        let dot_text = dot_file
            .is_file()
            .then(|| text::read(&dot_file, 1024))
            .transpose()?;
        let from_text = |text: Option<&String>, file: &str| {
            text.filter(|text| !text.trim().is_empty())
                .map(|text| seconds_in(text, &problem.root.join(file)))
        };
        let stated = [
            ("problem.yaml", limits.get("time_limit").map(milliseconds)),
            (
                "domjudge-problem.ini",
                from_text(ini.get("timelimit"), "domjudge-problem.ini"),
            ),
            (".timelimit", from_text(dot_text.as_ref(), ".timelimit")),
        ];
        let mut winner = None;
        for (file, limit) in stated {
            match (limit.transpose()?, winner) {
                (Some(limit), None) => winner = Some((file, limit)),
                (Some(limit), Some((first, chosen))) if limit != chosen => {
                    findings.warn(format!(
                        "{first} and {file} give different time limits; {first} counts"
                    ));
                }
                _ => {}
            }
        }
        match winner {
            Some((_, limit)) => problem.limits.cpu_ms = limit,
            None => problem.open_time_limit = problem.origin != Origin::PlainFolder,
        }
        let off_grid = limits.get("time_limit").is_some()
            && !problem
                .limits
                .cpu_ms
                .is_multiple_of(problem.timing.resolution_ms);
        if off_grid && self.version == Version::Current {
            findings.remark("problem.yaml: `time_limit` is not a multiple of `time_resolution`");
        }
        Ok(())
    }

    fn remark_on_credits(&self, findings: &Findings) {
        for key in ["name", "uuid"] {
            if self.version == Version::Current && self.yaml.get(key).is_none() {
                findings.remark(format!("problem.yaml: version 2025-09 requires `{key}`"));
            }
        }
        for key in [
            "validation",
            "validator_flags",
            "grading",
            "author",
            "source_url",
        ] {
            if self.version == Version::Current && self.yaml.get(key).is_some() {
                findings.remark(format!(
                    "problem.yaml: `{key}` belongs to the legacy version"
                ));
            }
        }
        if let Some(Ok(license)) = self.yaml.get("license").map(Yaml::text)
            && !LICENSES.contains(&license.to_lowercase().as_str())
        {
            findings.remark(format!(
                "problem.yaml: the format knows no license `{license}`"
            ));
        }
    }
}

fn version(value: &Yaml) -> Result<Version> {
    let versions = [
        ("legacy", Version::Legacy),
        ("legacy-icpc", Version::Legacy),
        ("2023-07-draft", Version::Draft),
        ("2023-07", Version::Draft),
        ("2025-09", Version::Current),
    ];
    value
        .choice(&versions)
        .map_err(|error| error.fix("a newer version of the format needs a newer cairn"))
}

/// Warns of keys that will be ignored. One that looks like a slip for a known key is a fault.
pub fn check_keys(map: &Yaml, known: &[&str], findings: &Findings) -> Result<()> {
    for entry in map
        .entries()?
        .iter()
        .filter(|entry| !known.contains(&entry.key()))
    {
        let (key, place) = (
            entry.key(),
            format!("{}:{}", findings.relative_path(entry.file()), entry.line()),
        );
        let longer = || {
            known
                .iter()
                .copied()
                .find(|name| key == format!("{name}_limit"))
        };
        match text::closest(key, known.iter().copied()).or_else(longer) {
            Some(meant) => findings.fault(format!(
                "{place}: unknown key `{key}` is ignored; write `{meant}`"
            )),
            None if LIMIT_KEYS.contains(&key) => {
                findings.fault(format!(
                    "{place}: `{key}` is ignored here; indent it under `limits:` in problem.yaml"
                ));
            }
            None => findings.warn(format!("{place}: unknown key `{key}` is ignored")),
        }
    }
    Ok(())
}

/// The name, in English where there are several.
pub fn title(yaml: &Yaml) -> Result<Option<String>> {
    let Some(name) = yaml.get("name") else {
        return Ok(None);
    };
    let name = if name.is_map() {
        name.get("en").or(name.entries()?.first())
    } else {
        Some(name)
    };
    let name = name.and_then(|name| name.text().ok()).map(str::trim);
    Ok(name.filter(|name| !name.is_empty()).map(str::to_owned))
}

fn constants(map: &Yaml) -> Result<BTreeMap<String, String>> {
    let mut constants = BTreeMap::new();
    for constant in map.entries()? {
        let name = constant.key();
        let value = constant.get("value").unwrap_or(constant).text()?;
        constants.extend(
            [name.to_owned(), format!("{name}.value")].map(|name| (name, value.to_owned())),
        );
        for variant in constant.entries().unwrap_or_default() {
            constants.insert(
                format!("{name}.{}", variant.key()),
                variant.text()?.to_owned(),
            );
        }
    }
    Ok(constants)
}

pub(super) fn within(value: &Yaml, range: RangeInclusive<f64>, what: &str) -> Result<f64> {
    value
        .number()
        .ok()
        .filter(|number| range.contains(number))
        .ok_or_else(|| value.expected(what))
}

pub(super) fn milliseconds(value: &Yaml) -> Result<u64> {
    within(
        value,
        SECONDS,
        "a number of seconds up to 3600, such as 2 or 0.5",
    )
    .map(to_milliseconds)
}

fn to_milliseconds(seconds: f64) -> u64 {
    (seconds * 1000.0).round() as u64
}

pub(super) fn mebibytes(value: &Yaml) -> Result<u64> {
    let amount = within(
        value,
        0.001..=1_048_576.0,
        "a number of MiB up to 1048576, such as 256",
    )?;
    Ok((amount * MIB as f64) as u64)
}

fn seconds_in(text: &str, file: &Path) -> Result<u64> {
    text.trim()
        .parse()
        .ok()
        .filter(|seconds| SECONDS.contains(seconds))
        .map(to_milliseconds)
        .ok_or_else(|| {
            Diagnostic::input(
                "the time limit must be a number of seconds up to 3600, such as 2 or 0.5",
            )
            .in_file(file)
            .cause(format!("found `{}`", text::shorten(text.trim(), 40)))
        })
}

type Ini = BTreeMap<String, String>;

fn read_ini(path: &Path) -> Result<Ini> {
    let text = if path.is_file() {
        text::read(path, MIB)?
    } else {
        String::new()
    };
    let pairs = text
        .lines()
        .filter_map(|line| line.split_once('='))
        .map(|(key, value)| {
            let value = value.trim();
            let quoted = ['"', '\'']
                .into_iter()
                .find_map(|quote| value.strip_prefix(quote)?.rsplit_once(quote));
            let value = quoted
                .or(value.split_once(';'))
                .map_or(value, |(value, _)| value.trim());
            (key.trim().to_lowercase(), value.to_owned())
        });
    Ok(pairs.collect())
}
