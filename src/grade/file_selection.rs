//! Decides which of a student's files are their program for one problem.
//!
//! Where that can't be told, nothing is judged. Where it takes a [`Guess`], the
//! guess is recorded, and a zero that may be its fault is held back.

use super::names::{self, only};
use super::student::{SourceText, Student};
use crate::base::model::Verdict;
use crate::language::syntax::is_header;
use crate::language::{imports, lexer};

const MAIN_STEMS: [&str; 3] = ["main", "solution", "sol"];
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

/// `sources` holds the text of each of the student's files, and `chosen` is the teacher's choice of entry.
pub fn select(
    student: &Student,
    sources: &[SourceText],
    problem: usize,
    problems: usize,
    chosen: Option<usize>,
) -> Selection {
    let selector = Selector {
        student,
        sources,
        problem,
        is_only_problem: problems == 1,
        chosen,
    };
    selector.select()
}

struct Selector<'a> {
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

        let mut files = self.with_imports(entry, &candidates);
        let neighbours = self.compiled_neighbours(&files, own);
        files.extend(&neighbours);
        for file in candidates {
            if self.same_family(file, entry)
                && is_package_marker(&self.sources[file])
                && !files.contains(&file)
            {
                files.push(file);
            }
        }
        Selection::Program {
            files,
            guess: self.guess(entry, &entries, &neighbours),
        }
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
        let is_test = |file: usize| self.chosen != Some(file) && has_test_name(&sources[file]);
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
        prefer(&mut entries, |file| {
            !files
                .iter()
                .any(|&user| user != file && uses(&sources[user], &sources[file]))
        });
        entries
    }

    fn choose_entry(&self, entries: &[usize]) -> Option<usize> {
        let entries = || entries.iter().copied();
        only(entries())
            .or_else(|| only(entries().filter(|&file| self.is_for_problem(file))))
            .or_else(|| only(entries().filter(|&file| has_main_name(&self.sources[file]))))
    }

    /// `entry`, and all that it uses, directly or not.
    fn with_imports(&self, entry: usize, candidates: &[usize]) -> Vec<usize> {
        let is_needed = |files: &[usize], file: usize| {
            let source = &self.sources[file];
            let mut users = files.iter().map(|&user| &self.sources[user]);
            self.same_family(file, entry)
                && !files.contains(&file)
                && users.any(|user| uses(user, source) || declares(user, source))
        };
        let mut files = vec![entry];
        while let Some(&next) = candidates.iter().find(|&&file| is_needed(&files, file)) {
            files.push(next);
        }
        files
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
    fn guess(&self, entry: usize, entries: &[usize], neighbours: &[usize]) -> Option<Guess> {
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
        } else if !neighbours.is_empty() {
            Some(Guess::Parts(format!(
                "it was built together with {}",
                self.list(neighbours)
            )))
        } else {
            None
        }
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

fn has_main(file: &SourceText) -> bool {
    lexer::has_pair(&file.text, &file.family, |a, b| a == "main" && b == "(")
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
