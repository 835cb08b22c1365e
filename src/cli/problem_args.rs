//! Flags that several commands share: a problem's limits and comparison, and how to read a source.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Result;
use crate::base::model::MIB;
use crate::judge::Context;
use crate::language::syntax::Syntax;
use crate::language::{Source, SourceOptions};
use crate::problem::{GivenCheckers, Protocol};
use crate::spec::Spec;
use crate::testset::prepare::Overrides;
use crate::testset::reference_check::Policy;
use crate::testset::{Drawing, GeneratorVersion};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// CPU time for each run
    #[arg(long, value_name = "SECONDS", value_parser = milliseconds)]
    pub time_limit: Option<u64>,
    /// Peak resident memory
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    pub memory_limit: Option<u64>,
    /// Size of the output
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    pub output_limit: Option<u64>,
}

impl LimitArgs {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            time_limit_ms: self.time_limit,
            memory_bytes: self.memory_limit,
            output_bytes: self.output_limit,
            ..Overrides::default()
        }
    }
}

const COMPARISON_FLAGS: [&str; 6] = [
    "tolerance",
    "case_sensitive",
    "exact_lines",
    "numbers_only",
    "pattern",
    "any_order",
];

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Tests and comparison")]
#[command(group = clap::ArgGroup::new("judges").multiple(true))]
pub struct ProblemArgs {
    /// The solution that gives the answers
    #[arg(long = "ref", value_name = "SOURCE")]
    reference: Option<PathBuf>,
    /// Take the reference's answers as they are, without checking it
    #[arg(long)]
    trust_ref: bool,
    /// Generate from this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Draw tests with this version of the generator [default: the lockfile's, or the newest]
    #[arg(long = "generator", value_name = "N", value_parser = generator)]
    generator_version: Option<GeneratorVersion>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", visible_alias = "float-tolerance")]
    tolerance: Option<String>,
    /// Tell `Yes` from `yes`
    #[arg(long)]
    case_sensitive: bool,
    /// Compare whole lines; only space at their ends is free
    #[arg(long)]
    exact_lines: bool,
    /// Compare only the numbers in the output, not the words around them
    #[arg(long)]
    numbers_only: bool,
    /// Compare only what fits this regular expression, or its groups
    #[arg(long, value_name = "REGEX", conflicts_with = "numbers_only")]
    pattern: Option<String>,
    /// Accept any order: of the tokens if the answer is one line, else of the lines
    #[arg(long, value_name = "UNIT", num_args = 0..=1, require_equals = true, default_missing_value = "auto")]
    any_order: Option<Unit>,
    /// A program that decides whether an output is right
    #[arg(long, value_name = "SOURCE", group = "judges", conflicts_with_all = COMPARISON_FLAGS)]
    checker: Option<PathBuf>,
    /// A program that talks to the solution, and judges it
    #[arg(long, value_name = "SOURCE", group = "judges", conflicts_with_all = COMPARISON_FLAGS)]
    interactor: Option<PathBuf>,
    /// How they are called and how they answer [default: told from their source]
    #[arg(long, value_name = "NAME", requires = "judges")]
    convention: Option<Convention>,
    /// The solution reads this file, not stdin
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    input_file: Option<String>,
    /// The solution writes this file, not stdout
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    output_file: Option<String>,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Unit {
    Auto,
    Lines,
    Tokens,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Convention {
    /// Gets INPUT OUTPUT ANSWER; exits with 0 to accept, and with 1 or 2 to reject
    Testlib,
    /// Gets INPUT ANSWER FEEDBACK/, and the output on stdin; exits with 42 or 43
    Icpc,
}

impl From<Convention> for Protocol {
    fn from(convention: Convention) -> Self {
        match convention {
            Convention::Testlib => Self::Testlib,
            Convention::Icpc => Self::Icpc,
        }
    }
}

impl ProblemArgs {
    pub fn overrides(&self) -> Overrides {
        let order = self.any_order.map(|unit| match unit {
            Unit::Auto => "any_order",
            Unit::Lines => "any_line_order",
            Unit::Tokens => "any_token_order",
        });
        let switches = [
            self.case_sensitive.then_some("case_sensitive"),
            self.exact_lines.then_some("exact_lines"),
            self.numbers_only.then_some("numbers_only"),
            order,
        ];
        let tolerance = self
            .tolerance
            .iter()
            .flat_map(|error| ["float_tolerance", error]);
        Overrides {
            seed: self.seed,
            drawing: Drawing {
                generator: self.generator_version,
                ..Drawing::default()
            },
            reference: self.reference.clone(),
            reference_check: Policy::trusting_if(self.trust_ref),
            compare_flags: switches
                .into_iter()
                .flatten()
                .chain(tolerance)
                .chain(self.pattern.iter().flat_map(|regex| ["pattern", regex]))
                .map(String::from)
                .collect(),
            checkers: GivenCheckers {
                checker: self.checker.clone(),
                interactor: self.interactor.clone(),
                protocol: self.convention.map(Protocol::from),
            },
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            ..self.limits.overrides()
        }
    }

    /// Names each of these flags that takes the place of another value in a file's list.
    pub fn replaced<'a>(&self, listed: impl Iterator<Item = &'a Overrides>) -> Vec<String> {
        let flags = self.overrides();
        let mut notes = Vec::new();
        for file in listed {
            let (own, given) = (&flags.checkers, &file.checkers);
            let replaced = [
                replacement("time_limit", &flags.time_limit_ms, &file.time_limit_ms),
                replacement("memory_limit", &flags.memory_bytes, &file.memory_bytes),
                replacement("output_limit", &flags.output_bytes, &file.output_bytes),
                replacement("seed", &flags.seed, &file.seed),
                replacement("input_file", &flags.input_file, &file.input_file),
                replacement("output_file", &flags.output_file, &file.output_file),
                replacement("reference", &flags.reference, &file.reference)
                    .map(|_| "--ref replaces the file's `reference`".into()),
                replacement("checker", &own.checker, &given.checker),
                replacement("interactor", &own.interactor, &given.interactor),
            ];
            for note in replaced.into_iter().flatten() {
                if !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
        notes
    }

    /// These flags, and for the rest what an assignment or contest file says of the problem.
    pub fn over(&self, listed: &Overrides) -> Overrides {
        let flags = self.overrides();
        Overrides {
            time_limit_ms: flags.time_limit_ms.or(listed.time_limit_ms),
            memory_bytes: flags.memory_bytes.or(listed.memory_bytes),
            seed: flags.seed.or(listed.seed),
            output_bytes: flags.output_bytes.or(listed.output_bytes),
            reference: flags.reference.or(listed.reference.clone()),
            compare_flags: [&listed.compare_flags[..], &flags.compare_flags].concat(),
            input_file: flags.input_file.or(listed.input_file.clone()),
            output_file: flags.output_file.or(listed.output_file.clone()),
            rules: listed.rules.clone(),
            checkers: flags.checkers.over(&listed.checkers),
            ..flags
        }
    }
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Building")]
pub struct SourceArgs {
    /// The source's language, where its extension doesn't tell
    #[arg(long, value_name = "L")]
    lang: Option<String>,
    /// A folder of your own headers or modules
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long, default_value_if("debug", "true", "true"))]
    pub sanitize: bool,
    /// Define LOCAL and not ONLINE_JUDGE; turn on assertions, sanitizers and backtraces
    #[arg(long)]
    debug: bool,
    /// Don't build the Cargo project that the source lies in, as for one that is not yours
    #[arg(long)]
    no_cargo: bool,
}

impl SourceArgs {
    pub fn read(&self, cx: &Context, path: &Path) -> Result<Source> {
        self.trust(cx, [path]);
        self.read_untrusted(cx, path)
    }

    pub fn is_debug(&self) -> bool {
        self.debug
    }

    /// Lets these programs of the user's have their Cargo projects and the config file's folders.
    pub fn trust<'a>(&self, cx: &Context, paths: impl IntoIterator<Item = &'a Path>) {
        for path in paths.into_iter().filter(|_| !self.no_cargo) {
            cx.toolchain.trust(path);
        }
    }

    /// For what may be a student's work, whose Cargo project must not be built.
    pub fn read_untrusted(&self, cx: &Context, path: &Path) -> Result<Source> {
        let options = SourceOptions {
            language: self.lang.clone(),
            ..self.companion_options()
        };
        let mut source = cx.toolchain.read(path, &options)?;
        source.set_debug(self.debug);
        let language = cx.toolchain.language(source.language())?;
        let name = &language.name;
        if self.sanitize && !self.debug && !language.has_sanitizers() {
            cx.warn(&format!("--sanitize has no effect on {name}"));
        }
        if !self.include.is_empty() && matches!(language.syntax, Syntax::Java | Syntax::Other) {
            cx.warn(&format!(
                "--include has no effect on {name}; put the program's files in one folder"
            ));
        }
        Ok(source)
    }

    /// For the user's other programs, which share the headers but not the language.
    pub fn companion_options(&self) -> SourceOptions {
        SourceOptions {
            include_dirs: self.include.clone(),
            ..SourceOptions::default()
        }
    }
}

/// Says so if a flag and the file's key of the same name differ.
pub fn replacement<T: PartialEq>(
    key: &str,
    flag: &Option<T>,
    in_file: &Option<T>,
) -> Option<String> {
    (flag.as_ref()? != in_file.as_ref()?)
        .then(|| format!("--{} replaces the file's `{key}`", key.replace('_', "-")))
}

/// Reads seconds, up to a day.
pub fn milliseconds(text: &str) -> Result<u64, String> {
    let seconds = text
        .strip_suffix('s')
        .unwrap_or(text)
        .parse()
        .ok()
        .filter(|value| (0.001..=86_400.0).contains(value));
    seconds
        .map(|seconds: f64| (seconds * 1000.0).round() as u64)
        .ok_or("give seconds, from 0.001 to 86400".into())
}

pub fn generator(text: &str) -> Result<GeneratorVersion, String> {
    let version = text
        .parse()
        .ok()
        .and_then(|number| GeneratorVersion::from_number(number).ok());
    version.ok_or(format!(
        "give a version of cairn's own generator, from 1 to {}",
        GeneratorVersion::NEWEST
    ))
}

pub fn mebibytes(text: &str) -> Result<u64, String> {
    let amount = text
        .parse()
        .ok()
        .filter(|value| (0.001..=1_048_576.0).contains(value));
    amount
        .map(|amount: f64| (amount * MIB as f64) as u64)
        .ok_or("give a number of MiB, above 0 and up to 1048576".into())
}

fn file_name(text: &str) -> Result<String, String> {
    let plain = Path::new(text).file_name().is_some_and(|name| name == text);
    if plain {
        Ok(text.to_owned())
    } else {
        Err("give a file's name, with no folder".into())
    }
}

/// Reads a spec that is given as a file or as its own text, which errors call `origin`.
pub fn spec(argument: &str, origin: &str) -> Result<Spec> {
    let is_text = !Path::new(argument).is_file()
        && argument.contains([':', '(', '\n', ' '])
        && !argument.ends_with(".spec");
    if is_text {
        Spec::parse(argument, origin)
    } else {
        Spec::load(Path::new(argument))
    }
}

/// Reads the value of `--input`, if it was given.
pub fn input_spec(argument: Option<&str>) -> Result<Option<Spec>> {
    argument.map(|text| spec(text, "--input")).transpose()
}
