//! Decides which of a student's files are their program for one problem.
//!
//! Where that can't be told, nothing is judged. Where it takes a guess, the
//! guess is recorded as a [`Doubt`], and a zero that may be its fault is held back.

use super::student::Student;
use super::{Code, names};
use crate::base::model::Verdict;
use crate::language::syntax::{self, is_header};
use crate::language::{Toolchain, imports, lexer};

const MAIN_STEMS: [&str; 3] = ["main", "solution", "sol"];

pub enum Pick {
    /// Indexes into the student's files, the entry first.
    Program {
        files: Vec<usize>,
        doubt: Option<Doubt>,
    },
    Unclear {
        files: Vec<usize>,
        why: String,
    },
    Missing,
}

pub enum Doubt {
    /// Another file may have been the one meant.
    Choice(String),
    /// The program may lack a file, or have one too many.
    Parts(String),
}

impl Doubt {
    /// The doubt, if it could explain a zero with this verdict.
    pub fn explains(&self, verdict: Verdict) -> Option<&str> {
        match self {
            Self::Choice(why) => Some(why),
            Self::Parts(why) => {
                matches!(verdict, Verdict::CompileError | Verdict::RuntimeError).then_some(why)
            }
        }
    }
}

/// The [family](syntax::family) of a source file or header.
pub fn family_of<'a>(toolchain: &'a Toolchain, path: &str) -> Option<&'a str> {
    let language = toolchain.language_of(names::file_name(path));
    language
        .map(|language| syntax::family(&language.id))
        .or(is_header(path).then_some("c"))
}

/// `code` holds the text of each of the student's files, and `chosen` is the teacher's choice of entry.
pub fn pick(
    student: &Student,
    code: &[Code],
    task: usize,
    tasks: usize,
    chosen: Option<usize>,
) -> Pick {
    let placed = |at: usize| student.files[at].task == Some(task) || chosen == Some(at);
    let mut pool: Vec<usize> = (0..code.len())
        .filter(|&at| placed(at) || student.files[at].task.is_none())
        .collect();
    pool.sort_by_key(|&at| (chosen != Some(at), code[at].name.len()));
    let unrepeated = |&(place, &at): &(usize, &usize)| {
        !pool[..place]
            .iter()
            .any(|&it| repeats(&code[at], &code[it]))
    };
    let mut pool: Vec<usize> = pool
        .iter()
        .enumerate()
        .filter(unrepeated)
        .map(|(_, &at)| at)
        .collect();
    let usual =
        |at: usize| MAIN_STEMS.contains(&names::stem(&code[at].name).to_lowercase().as_str());
    let is_aside = |at: usize| chosen != Some(at) && is_test(&code[at].name);
    // Beside nothing but a helper, `prime_test.py` is the program.
    let stands_alone =
        |at: usize| placed(at) || tasks == 1 && (usual(at) || starts_itself(&code[at]));
    if pool
        .iter()
        .any(|&at| !is_aside(at) && !is_header(&code[at].name) && stands_alone(at))
    {
        pool.retain(|&at| !is_aside(at));
    }

    let mut own: Vec<usize> = pool.iter().copied().filter(|&at| placed(at)).collect();
    if tasks == 1 {
        own.clone_from(&pool);
    }
    let mut entries = chosen.map_or_else(|| possible_entries(code, &own), |at| vec![at]);
    let others = possible_entries(code, &pool);
    let mut doubt = student
        .skipped
        .iter()
        .find(|file| file.is_loss_for(task))
        .map(|file| Doubt::Parts(format!("`{}` {}", file.path, file.why)));
    if entries.len() > 1 {
        let only = |fits: &dyn Fn(usize) -> bool| {
            let mut fitting = entries.iter().copied().filter(|&at| fits(at));
            fitting.next().filter(|_| fitting.next().is_none())
        };
        let Some(entry) = only(&placed).or_else(|| only(&usual)) else {
            let why = format!(
                "{} programs, and nothing says which counts: {}",
                entries.len(),
                list(code, &entries)
            );
            return Pick::Unclear { files: own, why };
        };
        doubt = Some(Doubt::Choice(format!(
            "`{}` was chosen from {}",
            code[entry].name,
            list(code, &entries)
        )));
        entries = vec![entry];
    }
    let [entry] = entries[..] else {
        return nothing_to_run(student, code, own, &others, task);
    };

    let fits = |at: usize| at != entry && code[at].family == code[entry].family;
    let mut files = vec![entry];
    while let Some(&next) = pool.iter().find(|&&at| {
        let used = || {
            files
                .iter()
                .any(|&user| uses(&code[user], &code[at]) || declares(&code[user], &code[at]))
        };
        fits(at) && !files.contains(&at) && used()
    }) {
        files.push(next);
    }
    // A compiled language needs no import to reach a file beside it.
    let beside = |at: usize| {
        fits(at) && !is_script(&code[at]) && !has_main(&code[at]) && !files.contains(&at)
    };
    let extra: Vec<usize> = own.iter().copied().filter(|&at| beside(at)).collect();
    if !extra.is_empty() && doubt.is_none() {
        doubt = Some(Doubt::Parts(format!(
            "it was built together with {}",
            list(code, &extra)
        )));
    }
    files.extend(extra);
    let is_package_mark = |at: usize| fits(at) && names::stem(&code[at].name) == "__init__";
    let marks: Vec<usize> = pool
        .iter()
        .copied()
        .filter(|&at| is_package_mark(at) && !files.contains(&at))
        .collect();
    files.extend(marks);
    if student.files[entry].guessed {
        doubt = Some(Doubt::Choice(format!(
            "the last of several numbered uploads of `{}` was judged",
            code[entry].name
        )));
    }
    Pick::Program { files, doubt }
}

fn nothing_to_run(
    student: &Student,
    code: &[Code],
    files: Vec<usize>,
    others: &[usize],
    task: usize,
) -> Pick {
    let unplaced: Vec<usize> = others
        .iter()
        .copied()
        .filter(|&at| student.files[at].task.is_none())
        .collect();
    let skipped = student
        .skipped
        .iter()
        .filter(|file| file.is_loss_for(task) || code.is_empty() || file.task == Some(task));
    let skipped: Vec<String> = skipped
        .take(3)
        .map(|file| format!("`{}`: {}", file.path, file.why))
        .collect();
    let why = match &student.uncertain {
        Some(why) => why.clone(),
        None if !unplaced.is_empty() => {
            format!(
                "nothing says which problem {} is for",
                list(code, &unplaced)
            )
        }
        None if !skipped.is_empty() => format!("no program to judge ({})", skipped.join("; ")),
        None if !files.is_empty() => format!("no program to judge, only {}", list(code, &files)),
        None => return Pick::Missing,
    };
    Pick::Unclear { files, why }
}

/// The files among `pool` that could start a program.
fn possible_entries(code: &[Code], pool: &[usize]) -> Vec<usize> {
    let could_run =
        |&at: &usize| !is_header(&code[at].name) && names::stem(&code[at].name) != "__init__";
    let mut entries: Vec<usize> = pool.iter().copied().filter(could_run).collect();
    let tests: [&dyn Fn(usize) -> bool; 3] = [
        &|at| !code[at].text.trim().is_empty(),
        &|at| is_script(&code[at]) || has_main(&code[at]),
        &|at| {
            !pool
                .iter()
                .any(|&user| user != at && uses(&code[user], &code[at]))
        },
    ];
    for test in tests {
        if entries.len() > 1 && entries.iter().any(|&at| test(at)) {
            entries.retain(|&at| test(at));
        }
    }
    entries
}

/// Whether `file` adds nothing to `earlier`, as when it is handed in both loose and zipped.
fn repeats(file: &Code, earlier: &Code) -> bool {
    let same_name = names::file_name(&file.name) == names::file_name(&earlier.name);
    let same_kind = names::extension(&file.name) == names::extension(&earlier.name);
    file.text == earlier.text
        && !file.text.is_empty()
        && (same_name || same_kind && !is_header(&file.name))
}

fn is_script(file: &Code) -> bool {
    !matches!(
        file.family.as_str(),
        "c" | "rust" | "java" | "go" | "kotlin"
    )
}

fn is_test(path: &str) -> bool {
    let words = names::words(names::stem(path));
    words.len() > 1
        && [words.first(), words.last()]
            .into_iter()
            .flatten()
            .any(|word| word == "test" || word == "tests")
}

fn has_main(file: &Code) -> bool {
    lexer::has_pair(&file.text, &file.family, |a, b| a == "main" && b == "(")
}

fn starts_itself(file: &Code) -> bool {
    has_main(file)
        || is_script(file)
            && ["input(", "stdin", "open(0", "readFileSync"]
                .iter()
                .any(|it| file.text.contains(it))
}

/// Whether `user` imports or includes `file`.
fn uses(user: &Code, file: &Code) -> bool {
    user.family == file.family && imports::mentions(&user.text, &user.family, &file.name)
}

/// Whether `header` is the `util.h` of a `util.c`.
fn declares(header: &Code, file: &Code) -> bool {
    is_header(&header.name)
        && names::stem(&header.name) == names::stem(&file.name)
        && !has_main(file)
}

fn list(code: &[Code], files: &[usize]) -> String {
    let mut shown: Vec<String> = files
        .iter()
        .take(5)
        .map(|&at| format!("`{}`", code[at].name))
        .collect();
    shown.extend((files.len() > 5).then(|| "…".into()));
    shown.join(", ")
}
