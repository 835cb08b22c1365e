//! Gives a problem the checker or interactor that the user names, and tells its convention.

use std::path::{Path, PathBuf};

use super::programs::gives_42;
use super::{Checker, Problem, Protocol, TestlibArgs, cached_files};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::MIB;
use crate::base::{files, text};
use crate::language::syntax::{Syntax, is_header};
use crate::language::{JuryProgram, imports, lexer};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GivenCheckers {
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    /// With none, each program's source tells.
    pub protocol: Option<Protocol>,
}

impl GivenCheckers {
    /// The one that decides in the end.
    pub fn last(&self) -> Option<&Path> {
        self.checker.as_deref().or(self.interactor.as_deref())
    }

    /// These, and for the rest what a file says.
    pub fn over(self, listed: &Self) -> Self {
        // The file's convention is that of the file's programs.
        let protocol = match self.last() {
            Some(_) => self.protocol,
            None => listed.protocol,
        };
        Self {
            checker: self.checker.or(listed.checker.clone()),
            interactor: self.interactor.or(listed.interactor.clone()),
            protocol,
        }
    }

    /// Refuses to judge several problems by one program.
    #[cfg(feature = "grade")]
    pub fn check_count(&self, problems: usize) -> Result<()> {
        if problems <= 1 || self.last().is_none() {
            return Ok(());
        }
        Err(Diagnostic::input(format!(
            "--checker and --interactor are for one problem, and the file lists {problems}"
        ))
        .fix("name the program under its problem, with the key `checker` or `interactor`"))
    }

    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let mut protocols = Vec::new();
        if let Some(path) = &self.interactor {
            let interactor = self.read(path)?;
            protocols.push(interactor.protocol);
            problem.interactor = Some(interactor);
        }
        if let Some(path) = &self.checker {
            let interactor = problem.interactor.as_ref();
            if interactor.is_some_and(|it| it.protocol == Protocol::Icpc) {
                return Err(Diagnostic::input("the checker would never run")
                    .cause("an interactor in ICPC's convention gives the verdict itself")
                    .fix("leave out --checker"));
            }
            let checker = self.read(path)?;
            protocols.push(checker.protocol);
            problem.checkers = vec![checker];
        }
        if protocols.contains(&Protocol::Testlib) {
            let of_tests = problem.tests.iter_mut().map(|test| &mut test.checker_args);
            for args in of_tests.chain([&mut problem.secret_args]) {
                args.push(TestlibArgs::CRASHES_FAIL.into());
            }
        }
        Ok(())
    }

    /// Where nothing gives any answer, the checker is taken to need none, and gets empty ones.
    pub fn excuse_answers(&self, cache: &Cache, problem: &mut Problem) -> Result<()> {
        let has_answers = problem.tests.iter().any(|test| test.answer.is_some());
        if self.checker.is_none() || has_answers || !problem.references.is_empty() {
            return Ok(());
        }
        let folder = cached_files::folder_of(cache, "answer", &[("empty.ans", "")])?;
        for test in &mut problem.tests {
            test.answer = Some(folder.join("empty.ans"));
        }
        Ok(())
    }

    fn read(&self, path: &Path) -> Result<Checker> {
        let path = path
            .metadata()
            .and_then(|_| std::path::absolute(path))
            .or_input("read", path)?;
        Ok(Checker {
            protocol: self.protocol.map_or_else(|| protocol_of(&path), Ok)?,
            program: JuryProgram {
                path,
                ..JuryProgram::default()
            },
        })
    }
}

/// ICPC's if the program or a header of its own has that convention's exit codes.
fn protocol_of(path: &Path) -> Result<Protocol> {
    let sources = if path.is_dir() {
        Vec::from_iter(files::files_under(path)?.into_iter().map(|(_, path)| path))
    } else {
        let included = imports::references(&text::read(path, 4 * MIB)?, "", Syntax::Cpp);
        let headers = included.iter().filter(|name| is_header(name));
        let headers = headers.map(|name| files::parent(path).join(name));
        headers.chain([path.to_owned()]).collect()
    };
    let has_icpc_codes = |source: &PathBuf| {
        let name = files::name_of(source).to_lowercase();
        let is_python = name.ends_with(".py");
        let syntax = if is_python {
            Syntax::Python
        } else {
            Syntax::Cpp
        };
        let code = lexer::mask(&text::read(source, 4 * MIB).unwrap_or_default(), syntax);
        let tokens = lexer::tokens(&code);
        let has_both = lexer::has(&tokens, &["42"]) && lexer::has(&tokens, &["43"]);
        // testlib.h is long enough to hold any number.
        gives_42(&code) || (has_both && name != "testlib.h")
    };
    Ok(if sources.iter().any(has_icpc_codes) {
        Protocol::Icpc
    } else {
        Protocol::Testlib
    })
}
