//! A built program: how to start it, and how to explain its crash.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::crash;
use super::definition::Language;
use super::tool::{self, Tool};
use crate::base::model::{Limits, MIB};
use crate::base::text;
use crate::sandbox::{Captured, Command, ForkServer};

/// Leak checks need `ptrace`, and a long quarantine would pass for memory in use.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:handle_abort=1:quarantine_size_mb=16:print_legend=0:color=never",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1:color=never"),
];

/// The values for the `{names}` in a language's commands.
#[derive(Clone, Debug, Default)]
pub(super) struct Placeholders {
    pub words: Vec<(String, String)>,
    pub flags: Vec<String>,
    pub sources: Vec<String>,
    pub env: Vec<(String, String)>,
    pub overhead_mib: u64,
}

impl Placeholders {
    pub fn new(language: &Language, tool: &Tool) -> Self {
        let mut env = tool::environment(tool.folders());
        env.retain(|(name, _)| !language.env.contains_key(name));
        env.extend(language.env.clone());
        let placeholders = Self {
            env,
            overhead_mib: language.overhead_mib,
            ..Self::default()
        };
        let placeholders = placeholders
            .with("tool", &tool.path)
            .with("bin", tool.path.parent().unwrap_or(&tool.path));
        tool.helpers
            .iter()
            .fold(placeholders, |placeholders, (name, path)| {
                placeholders.with(name, path)
            })
    }

    pub fn with(mut self, name: &str, value: impl AsRef<Path>) -> Self {
        self.words
            .push((name.into(), value.as_ref().to_string_lossy().into_owned()));
        self
    }

    pub fn command(&self, template: &[String], limits: Limits) -> Command {
        let memory = limits.memory_bytes / MIB;
        let heap = memory
            .saturating_sub(self.overhead_mib)
            .max(memory / 2)
            .max(8);
        // The JVM refuses a stack past 1 GiB, and V8 needs some of the real stack beyond its own bound.
        let stack_kib = memory.clamp(2, 1024) * 1024 * 7 / 8;
        let sizes = [
            ("memory_mib", memory),
            ("heap_mib", heap),
            ("young_mib", (heap / 10).clamp(2, 64)),
            ("stack_kib", stack_kib),
        ];
        let value = |name: &str| {
            let word = self
                .words
                .iter()
                .find(|(own, _)| own == name)
                .map(|(_, value)| value.clone());
            word.or_else(|| {
                sizes
                    .iter()
                    .find(|(own, _)| *own == name)
                    .map(|(_, size)| size.to_string())
            })
        };
        let mut words = template.iter().flat_map(|word| match word.as_str() {
            "{flags}" => self.flags.clone(),
            "{sources}" => self.sources.clone(),
            _ => vec![fill(word, value)],
        });
        Command {
            idle: None,
            core: None,
            program: words.next().unwrap_or_default().into(),
            args: words.map(Into::into).collect(),
            env: self
                .env
                .iter()
                .map(|(name, word)| (name.clone(), fill(word, value)))
                .collect(),
            limits,
            wall: limits.wall(),
        }
    }
}

/// Fills in one pass, so that braces in a file's name stay as they are.
fn fill(word: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = word.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece
            .split_once('}')
            .and_then(|(name, rest)| Some((value(name)?, rest)))
        {
            Some((value, rest)) => filled.extend([value.as_str(), rest]),
            None => filled.extend(["{", piece]),
        }
    }
    filled
}

#[derive(Clone, Debug)]
pub enum Build {
    Built(Program),
    /// The compiler's message, escaped and cut short.
    Failed(String),
}

#[derive(Clone, Debug)]
pub struct Program(Arc<ProgramData>);

/// Submitted outputs, by the name of the test.
pub type Outputs = BTreeMap<String, Vec<u8>>;

#[derive(Debug, Default)]
pub(super) struct ProgramData {
    pub language: String,
    pub folder: PathBuf,
    pub readable: Vec<PathBuf>,
    pub run: Vec<String>,
    pub placeholders: Placeholders,
    pub sanitized: bool,
    pub debug: bool,
    /// The bytes of the files that it was built from, by name.
    pub sources: Vec<(String, Vec<u8>)>,
    pub out_of_memory: Vec<String>,
    /// The user's files: each one's name in the build, and the name that the user gave it.
    pub files: Vec<(String, String)>,
    pub fork_server: Option<ForkServer>,
    pub outputs: Option<Outputs>,
}

impl Program {
    pub(super) fn new(data: ProgramData) -> Self {
        Self(Arc::new(data))
    }

    pub fn language(&self) -> &str {
        &self.0.language
    }

    /// What was built.
    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    /// Whether it was built with sanitizers or overflow checks. Not every language has them.
    pub fn is_sanitized(&self) -> bool {
        self.0.sanitized
    }

    pub fn is_debug(&self) -> bool {
        self.0.debug
    }

    /// The files that it was built from, a problem's included files among them.
    pub fn sources(&self) -> &[(String, Vec<u8>)] {
        &self.0.sources
    }

    /// What was submitted to an output-only task. Such a program is never started.
    pub fn outputs(&self) -> Option<&Outputs> {
        self.0.outputs.as_ref()
    }

    /// What a sandbox must show for it to run.
    pub fn readable(&self) -> Vec<PathBuf> {
        [&self.0.folder]
            .into_iter()
            .chain(&self.0.readable)
            .chain(self.fork_server().map(|server| &server.folder))
            .cloned()
            .collect()
    }

    pub fn command(&self, limits: Limits, args: &[String]) -> Command {
        let mut command = self.0.placeholders.command(&self.0.run, limits);
        command.args.extend(args.iter().map(Into::into));
        if self.0.sanitized {
            for (name, ours) in SANITIZER_OPTIONS {
                // The user's own options come last, where they win.
                match command.env.iter_mut().find(|(own, _)| own == name) {
                    Some((_, users)) => *users = format!("{ours}:{users}"),
                    None => command.env.push((name.into(), ours.into())),
                }
            }
        }
        command
    }

    /// How its runs can be forked from an interpreter that has already started.
    pub fn fork_server(&self) -> Option<&ForkServer> {
        self.0.fork_server.as_ref()
    }

    /// Whether a failed run ended because its runtime refused it more memory.
    pub fn ran_out_of_memory(&self, stderr: &Captured) -> bool {
        let tail = String::from_utf8_lossy(&stderr.tail);
        self.0.out_of_memory.iter().any(|mark| tail.contains(mark))
    }

    /// One line: the exception or the sanitizer's finding, and the user's line that it came from.
    pub fn explain_crash(&self, stderr: &Captured) -> Option<String> {
        // A long trace pushes its own first line out of the tail.
        let explain = |bytes: &Vec<u8>| {
            crash::explain(&self.tidy(&String::from_utf8_lossy(bytes)), &self.0.files)
        };
        let line = if stderr.is_whole() {
            explain(&stderr.head)
        } else {
            explain(&stderr.tail).or_else(|| explain(&stderr.head))
        };
        line.map(|line| text::escape_line(line.as_bytes()))
    }

    /// What it printed on stderr, and the lines of a crash's report that are about the user's code.
    pub fn prints_and_stack(&self, stderr: &Captured) -> (String, Option<String>) {
        let text = self.tidy(&text::escape_output(stderr.unbroken_end()));
        crash::split(&text, &self.0.files)
    }

    /// Takes the cache's folder out of the file names in a traceback.
    pub fn tidy(&self, stderr: &str) -> String {
        stderr.replace(&format!("{}/", self.0.folder.display()), "")
    }
}
