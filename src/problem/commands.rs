//! Tests that a package gives as a generator's command, and not as a file.
//!
//! A reader lists such a test like any other, under an input path of its own that need not
//! exist, and puts the command under that path in [`TestCommands::inputs`]. `testset` runs it, and
//! points the test at what it printed. The arguments reach the program unchanged.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::{files, text};
use crate::language::JuryProgram;

#[derive(Clone, Debug, Default)]
pub struct TestCommands {
    /// By the path that stands for the input until the command has run.
    pub inputs: BTreeMap<PathBuf, GeneratorCommand>,
    /// By the test's name: the solution that answers it in the reference's place.
    pub solutions: BTreeMap<String, JuryProgram>,
    /// What the package says that its tests hold.
    pub claims: Vec<Claim>,
}

impl TestCommands {
    /// Whether `input` only stands for an input that is yet to be made.
    pub fn is_pending(&self, input: &Path) -> bool {
        self.inputs.contains_key(input)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratorCommand {
    pub program: JuryProgram,
    pub args: Vec<String>,
    /// Arguments to try in turn if the program crashes.
    pub retries: Vec<Vec<String>>,
    pub output: GeneratorOutput,
    /// What it finds in its working folder, by name.
    pub files: Vec<(String, Vec<u8>)>,
    /// What goes before and after its printed input.
    pub frame: [Vec<u8>; 2],
}

/// Where a generator leaves the test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GeneratorOutput {
    Stdout,
    /// In `testcase.in` if it writes one, else on stdout. It may write `testcase.ans` too.
    Testcase,
    /// In this file, perhaps one of many that the same run writes.
    File(String),
}

impl GeneratorCommand {
    /// A command that prints its input.
    pub fn new(program: PathBuf, args: Vec<String>) -> Self {
        Self {
            program: JuryProgram {
                path: program,
                ..JuryProgram::default()
            },
            args,
            retries: Vec::new(),
            output: GeneratorOutput::Stdout,
            files: Vec::new(),
            frame: Default::default(),
        }
    }

    /// As a shell would take it.
    pub fn text(&self) -> String {
        let name = files::name_of(&self.program.path);
        let words = std::iter::once(&name).chain(&self.args);
        Vec::from_iter(words.map(|word| text::shell_quote(word))).join(" ")
    }
}

/// Something that one file of a test must hold.
#[derive(Clone, Debug)]
pub struct Claim {
    pub test: String,
    pub is_of_answer: bool,
    pub content: Claimed,
}

#[derive(Clone, Debug)]
pub enum Claimed {
    /// In hex.
    Sha256(String),
    /// A regular expression that matches a part of it.
    Pattern(String),
}

/// Where generators and validators start, if a format runs them in the task's own folder.
#[derive(Clone, Debug)]
pub struct WorkingFolder {
    /// The name of the task's folder, by which a program may find the statement.
    pub name: String,
    /// Each by its path from there.
    pub files: Vec<(String, PathBuf)>,
}

impl WorkingFolder {
    /// With only the files that a program can reach if `mentions` says which names it holds.
    pub fn reachable(&self, mentions: impl Fn(&str) -> bool) -> Self {
        let mut folder = self.clone();
        folder
            .files
            .retain(|(name, _)| name.split('/').next().is_some_and(&mentions));
        folder
    }
}
