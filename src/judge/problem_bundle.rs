//! Moves a prepared problem to another machine, with all that judging it needs and no more.

use std::path::{Path, PathBuf};

use super::Context;
use crate::base::archive::{Links, Packer};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files;
use crate::language::JuryProgram;
use crate::problem::Problem;

/// Packs the problem's files under `top`, which is empty or ends in `/`.
/// Returns the problem with its paths relative to there.
pub fn pack(cx: &Context, problem: &Problem, packer: &mut Packer, top: &str) -> Result<Problem> {
    let mut packed = Problem {
        references: Vec::new(),
        spec: None,
        root: PathBuf::new(),
        ..problem.clone()
    };
    for (number, path) in packed
        .paths_mut()
        .into_iter()
        .enumerate()
        .filter(|(_, path)| path.is_absolute())
    {
        let program = problem
            .jury_programs()
            .find(|program| program.path == *path);
        let mut name = PathBuf::from(path.file_name().unwrap_or_default());
        if let Some(program) = program {
            name =
                pack_borrowed_code(cx, program, packer, &format!("{top}{number}"))?.unwrap_or(name);
        }
        let name = format!("{number}/{}", name.display());
        packer.add_tree(&format!("{top}{name}"), path, Links::Follow)?;
        *path = name.into();
    }
    Ok(packed)
}

/// Packs the headers and modules that a program takes from outside itself.
/// Returns where the program must then lie, to find them.
fn pack_borrowed_code(
    cx: &Context,
    program: &JuryProgram,
    packer: &mut Packer,
    top: &str,
) -> Result<Option<PathBuf>> {
    let Ok(source) = cx.toolchain.read_jury(program, &Default::default()) else {
        return Ok(None);
    };
    let path = match (
        program.path.is_dir(),
        program.path.parent(),
        program.path.file_name(),
    ) {
        (false, Some(folder), Some(name)) => folder.canonicalize().map(|folder| folder.join(name)),
        _ => program.path.canonicalize(),
    };
    let path = path.unwrap_or_else(|_| program.path.clone());
    // The source names its files from the nearest folder that holds them all.
    let root = path
        .ancestors()
        .find(|root| source.files().all(|(file, _)| root.join(file).is_file()));
    let place = root.and_then(|root| path.strip_prefix(root).ok());
    let Some(place) = place.filter(|place| !place.as_os_str().is_empty()) else {
        return Ok(None);
    };
    for (file, bytes) in source
        .files()
        .filter(|(file, _)| !Path::new(file).starts_with(place))
    {
        packer.add(&format!("{top}/{file}"), false, bytes)?;
    }
    Ok(Some(place.to_owned()))
}

/// Points a packed problem at the `folder` into which its files were unpacked.
pub fn locate_in(mut problem: Problem, folder: &Path) -> Result<Problem> {
    for path in problem.paths_mut() {
        if !files::stays_inside(&path) {
            return Err(Diagnostic::judge(format!(
                "the path `{}` leads out of the problem",
                path.display()
            )));
        }
        *path = folder.join(&path);
    }
    Ok(problem)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{self, Test};

    #[test]
    fn a_packed_problem_can_name_only_its_own_files() {
        let settled = |input: &str| {
            let tests = vec![Test {
                input: input.into(),
                ..Test::default()
            }];
            locate_in(
                Problem {
                    tests,
                    ..problem::empty_problem("")
                },
                Path::new("/parcel"),
            )
        };
        assert_eq!(
            settled("1/a.in").unwrap().tests[0].input,
            Path::new("/parcel/1/a.in")
        );
        assert!(settled("/a.in").is_err() && settled("1/../../a.in").is_err());
    }
}
