//! Decides which of a student's files are their program for one problem.
//!
//! Where that can't be told, nothing is judged. Where it takes a [`Guess`], the
//! guess is recorded, and a zero that may be its fault is held back. What starts a
//! program, what a file includes and what is compiled with it are `language`'s to say,
//! so that `cairn judge` reads the same program.

use std::collections::HashSet;

use super::names::{self, only};
use super::source_text::SourceText;
use super::student::Student;
use super::{dependencies, intake};
use crate::base::model::Verdict;
use crate::language::syntax::is_header;
use crate::language::{Toolchain, imports};

const MAIN_STEMS: [&str; 4] = ["main", "__main__", "solution", "sol"];
const TEST_LIBRARIES: [&str; 9] = [
    "junit",
    "gtest",
    "catch2",
    "catch.hpp",
    "doctest",
    "unity.h",
    "\"testing\"",
    "kotlin.test",
    "[test]",
];
const SIGNS_OF_READING_INPUT: [&str; 4] = ["input(", "stdin", "open(0", "readFileSync"];

/// `files` are indexes into the student's files; a program's entry comes first.
pub enum Selection {
    Program {
        files: Vec<usize>,
        guess: Option<Guess>,
    },
    Unclear {
        files: Vec<usize>,
        why: String,
    },
    Missing,
}

pub enum Guess {
    /// Another file may have been the one meant.
    Entry(String),
    /// The program may lack a file, or have one too many.
    Parts(String),
}

impl Guess {
    /// The guess in words, if it could explain a zero with this verdict.
    pub fn explains(&self, verdict: Verdict) -> Option<&str> {
        match self {
            Self::Entry(why) => Some(why),
            Self::Parts(why) => {
                matches!(verdict, Verdict::CompileError | Verdict::RuntimeError).then_some(why)
            }
        }
    }
}

/// One student's work, from which to select a program for each problem.
pub struct Work<'a> {
    pub toolchain: &'a Toolchain,
    pub student: &'a Student,
    /// The text of each of the student's files.
    pub sources: &'a [SourceText],
    /// The files that lie loose in the class's folder, each taken for one student's work.
    pub loose_files: &'a HashSet<String>,
}

/// `chosen` is the teacher's choice of entry.
pub fn select(work: &Work, problem: usize, problems: usize, chosen: Option<usize>) -> Selection {
    let selector = Selector {
        work,
        student: work.student,
        sources: work.sources,
        problem,
        is_only_problem: problems == 1,
        chosen,
    };
    selector.select()
}

struct Selector<'a> {
    work: &'a Work<'a>,
    student: &'a Student,
    sources: &'a [SourceText],
    problem: usize,
    is_only_problem: bool,
    chosen: Option<usize>,
}

impl Selector<'_> {
    fn select(&self) -> Selection {
        let candidates = self.candidates();
        let mut own = candidates.clone();
        own.retain(|&file| self.is_only_problem || self.is_for_problem(file));
        let entries = match self.chosen {
            Some(file) => vec![file],
            None => self.possible_entries(&own),
        };
        if entries.is_empty() {
            return self.without_program(own, &candidates);
        }
        let Some(entry) = self.choose_entry(&entries) else {
            let why = format!(
                "{} programs, and nothing says which counts: {}",
                entries.len(),
                self.list(&entries)
            );
            return Selection::Unclear { files: own, why };
        };

        let mut files = vec![entry];
        self.add_dependencies(&mut files, &candidates);
        let neighbours = self.compiled_neighbours(&files, own);
        files.extend(
            neighbours
                .iter()
                .filter(|&&file| self.is_built_with(entry, file)),
        );
        for (file, source) in self.sources.iter().enumerate() {
            let may_serve = self.is_for_problem(file) || self.is_for_no_problem(file);
            if may_serve
                && self.same_family(file, entry)
                && is_package_marker(source)
                && !files.contains(&file)
            {
                files.push(file);
            }
        }
        self.add_dependencies(&mut files, &candidates);
        let guess = self.guess(&files, &entries, &neighbours);
        Selection::Program { files, guess }
    }

    /// Whether `cairn judge` would take `file` from a folder that is in the language of `entry`.
    fn is_built_with(&self, entry: usize, file: usize) -> bool {
        let (toolchain, name) = (self.work.toolchain, &self.sources[file].name);
        let language = toolchain.language_of(&self.sources[entry].name);
        is_header(name) || language.is_some_and(|language| toolchain.is_unit_of(language, name))
    }

    fn is_for_problem(&self, file: usize) -> bool {
        self.student.files[file].problem == Some(self.problem) || self.chosen == Some(file)
    }

    fn is_for_no_problem(&self, file: usize) -> bool {
        self.student.files[file].problem.is_none()
    }

    fn same_family(&self, a: usize, b: usize) -> bool {
        self.sources[a].family == self.sources[b].family
    }

    /// The files that may belong to the program, without copies and the student's own tests.
    fn candidates(&self) -> Vec<usize> {
        let sources = self.sources;
        let mut all: Vec<usize> = (0..sources.len()).collect();
        all.retain(|&file| self.is_for_problem(file) || self.is_for_no_problem(file));
        // Of two copies, the teacher's choice stays, or else the shorter name.
        all.sort_by_key(|&file| (self.chosen != Some(file), sources[file].name.len()));
        let mut files = Vec::new();
        for (position, &file) in all.iter().enumerate() {
            if !all[..position]
                .iter()
                .any(|&earlier| is_copy(&sources[file], &sources[earlier]))
            {
                files.push(file);
            }
        }
        // Beside nothing but a helper, `prime_test.py` is the program.
        let is_test = |file: usize| self.chosen != Some(file) && is_unit_test(&sources[file]);
        if files
            .iter()
            .any(|&file| !is_test(file) && self.looks_like_program(file))
        {
            files.retain(|&file| !is_test(file));
        }
        files
    }

    fn looks_like_program(&self, file: usize) -> bool {
        let source = &self.sources[file];
        if is_header(&source.name) {
            return false;
        }
        self.is_for_problem(file)
            || self.is_only_problem
                && (has_main_name(source) || has_main(source) || is_script_with_input(source))
    }

    /// The files among `files` that could start a program.
    fn possible_entries(&self, files: &[usize]) -> Vec<usize> {
        let sources = self.sources;
        let mut entries = files.to_vec();
        entries
            .retain(|&file| !is_header(&sources[file].name) && !is_package_marker(&sources[file]));
        prefer(&mut entries, |file| !sources[file].text.trim().is_empty());
        prefer(&mut entries, |file| {
            is_script(&sources[file]) || has_main(&sources[file])
        });
        // A script that merely imports a whole program, as to try it out, does not replace it.
        let serves = |file: usize, user: usize| {
            user != file
                && uses(&sources[user], &sources[file])
                && (sources[user].starts_program() || !sources[file].starts_program())
        };
        prefer(&mut entries, |file| {
            !files.iter().any(|&user| serves(file, user))
        });
        entries
    }

    fn choose_entry(&self, entries: &[usize]) -> Option<usize> {
        let entries = || entries.iter().copied();
        only(entries())
            .or_else(|| only(entries().filter(|&file| self.is_for_problem(file))))
            .or_else(|| only(entries().filter(|&file| has_main_name(&self.sources[file]))))
            .or_else(|| only(entries().filter(|&file| self.sources[file].starts_program())))
    }

    /// Adds to a program all that it uses, directly or not.
    fn add_dependencies(&self, program: &mut Vec<usize>, candidates: &[usize]) {
        let (sources, entry) = (self.sources, program[0]);
        let mut next = 0;
        while let Some(&user) = program.get(next) {
            let user = &sources[user];
            // A file that is named in full counts even if it seemed a copy, a test or another problem's.
            let mut needed = dependencies::named_by(user, &sources[entry].name, sources);
            needed.extend((0..sources.len()).filter(|&file| {
                let source = &sources[file];
                let is_class =
                    matches!(&*source.family, "java" | "kotlin") && has_test_name(source);
                if candidates.contains(&file) {
                    uses(user, source)
                        || may_load(user, source)
                        || declares(user, source) && self.is_built_with(entry, file)
                } else {
                    is_class && uses(user, source)
                        || has_test_name(source) && may_load(user, source)
                }
            }));
            for file in needed {
                if self.same_family(file, entry) && !program.contains(&file) {
                    program.push(file);
                }
            }
            next += 1;
        }
    }

    /// A compiled language needs no import to reach a file beside it.
    fn compiled_neighbours(&self, program: &[usize], mut files: Vec<usize>) -> Vec<usize> {
        files.retain(|&file| {
            let source = &self.sources[file];
            self.same_family(file, program[0])
                && !program.contains(&file)
                && !is_script(source)
                && !has_main(source)
        });
        files
    }

    /// The gravest guess that the program rests on.
    fn guess(&self, program: &[usize], entries: &[usize], neighbours: &[usize]) -> Option<Guess> {
        let entry = program[0];
        let name = &self.sources[entry].name;
        if self.student.files[entry].is_guessed_latest {
            Some(Guess::Entry(format!(
                "the last of several numbered uploads of `{name}` was judged"
            )))
        } else if entries.len() > 1 {
            Some(Guess::Entry(format!(
                "`{name}` was chosen from {}",
                self.list(entries)
            )))
        } else if let Some(lost) = self.student.lost_files(self.problem).next() {
            Some(Guess::Parts(lost.describe()))
        } else if let Some(name) = self.withheld_dependency(program) {
            Some(Guess::Parts(format!(
                "it names `{name}`, which was not taken as part of this student's work"
            )))
        } else if let Some(&file) = neighbours.iter().find(|file| !program.contains(file)) {
            let name = &self.sources[file].name;
            Some(Guess::Parts(format!(
                "`{name}` is in another language and was left out"
            )))
        } else if !neighbours.is_empty() {
            Some(Guess::Parts(format!(
                "it was built together with {}",
                self.list(neighbours)
            )))
        } else {
            None
        }
    }

    /// A file that `cairn judge` might find on disk, but that is litter or a classmate's here.
    fn withheld_dependency(&self, program: &[usize]) -> Option<String> {
        let loose = self.work.loose_files;
        let is_loose = loose.contains(&self.sources[program[0]].name);
        let mut named = program
            .iter()
            .flat_map(|&file| dependencies::references(&self.sources[file]));
        named.find(|name| {
            let name = name.trim_start_matches("./");
            let is_own = self.sources.iter().any(|source| source.name == name);
            !is_own && (intake::is_in_litter(name) || is_loose && loose.contains(name))
        })
    }

    fn without_program(&self, files: Vec<usize>, candidates: &[usize]) -> Selection {
        let mut unassigned = self.possible_entries(candidates);
        unassigned.retain(|&file| self.is_for_no_problem(file));
        let skipped = self.student.skipped.iter().filter(|file| {
            file.is_loss_for(self.problem)
                || self.sources.is_empty()
                || file.problem == Some(self.problem)
        });
        let skipped: Vec<String> = skipped
            .take(3)
            .map(|file| format!("`{}`: {}", file.path, file.why))
            .collect();
        let why = if let Some(why) = &self.student.possible_work {
            why.clone()
        } else if !unassigned.is_empty() {
            format!(
                "nothing says which problem {} is for",
                self.list(&unassigned)
            )
        } else if !skipped.is_empty() {
            format!("no program to judge ({})", skipped.join("; "))
        } else if !files.is_empty() {
            format!("no program to judge, only {}", self.list(&files))
        } else {
            return Selection::Missing;
        };
        Selection::Unclear { files, why }
    }

    fn list(&self, files: &[usize]) -> String {
        const MOST_NAMES: usize = 5;
        let quoted = files
            .iter()
            .map(|&file| format!("`{}`", self.sources[file].name));
        let mut shown: Vec<String> = quoted.take(MOST_NAMES).collect();
        if files.len() > MOST_NAMES {
            shown.push("…".into());
        }
        shown.join(", ")
    }
}

/// Keeps the files that pass `test`, unless none does.
fn prefer(files: &mut Vec<usize>, test: impl Fn(usize) -> bool) {
    if files.len() > 1 && files.iter().any(|&file| test(file)) {
        files.retain(|&file| test(file));
    }
}

/// Whether `file` adds nothing to `earlier`, as when it is handed in both loose and zipped.
fn is_copy(file: &SourceText, earlier: &SourceText) -> bool {
    let same_name = names::file_name(&file.name) == names::file_name(&earlier.name);
    let same_kind = names::extension(&file.name) == names::extension(&earlier.name);
    file.text == earlier.text
        && !file.text.is_empty()
        && (same_name || same_kind && !is_header(&file.name))
}

fn is_script(file: &SourceText) -> bool {
    !matches!(&*file.family, "c" | "rust" | "java" | "go" | "kotlin")
}

fn is_script_with_input(file: &SourceText) -> bool {
    is_script(file)
        && SIGNS_OF_READING_INPUT
            .iter()
            .any(|sign| file.text.contains(sign))
}

fn is_package_marker(file: &SourceText) -> bool {
    names::stem(&file.name) == "__init__"
}

fn has_main_name(file: &SourceText) -> bool {
    MAIN_STEMS.contains(&names::stem(&file.name).to_lowercase().as_str())
}

fn has_test_name(file: &SourceText) -> bool {
    let is_test = |word: &str| word == "test" || word == "tests";
    match &names::words(names::stem(&file.name))[..] {
        [first, .., last] => is_test(first) || is_test(last),
        _ => false,
    }
}

/// Without a `main` or a library for tests, a compiled `prime_test.c` is a part like any other.
fn is_unit_test(file: &SourceText) -> bool {
    let uses_library = || TEST_LIBRARIES.iter().any(|name| file.text.contains(name));
    has_test_name(file) && (is_script(file) || has_main(file) || uses_library())
}

fn has_main(file: &SourceText) -> bool {
    !file.syntax.is_scripted() && file.starts_program()
}

/// Whether a script quotes the name of one that is no program, as to load it while it runs.
fn may_load(user: &SourceText, file: &SourceText) -> bool {
    let stem = names::stem(&file.name);
    let is_name =
        |quoted: &str| names::stem(quoted) == stem || quoted.rsplit('.').next() == Some(stem);
    is_script(user) && user.text.split(['"', '\'', '`']).any(is_name) && !file.starts_program()
}

/// Whether `user` imports or includes `file`.
fn uses(user: &SourceText, file: &SourceText) -> bool {
    user.family == file.family && imports::mentions(&user.text, &user.family, &file.name)
}

/// Whether `header` is the `util.h` of a `util.c`.
fn declares(header: &SourceText, file: &SourceText) -> bool {
    is_header(&header.name)
        && names::stem(&header.name) == names::stem(&file.name)
        && !has_main(file)
}
