//! Finds the problem and the spec against which a solution's growth is measured.

use crate::base::diagnostic::{Diagnostic, Result};
use crate::judge::Context;
use crate::problem::{self, Problem};
use crate::search::validity;
use crate::spec::Spec;
use crate::testset::prepare::{self, Overrides};

/// The problem's tests are not made, unless its time limit has to be derived from them.
pub fn open_problem(
    cx: &Context,
    locator: Option<&str>,
    spec: Option<Spec>,
    overrides: &Overrides,
) -> Result<(Problem, Spec)> {
    let Some(locator) = locator else {
        let mut problem = problem::empty_problem("the given spec");
        overrides.apply(&mut problem)?;
        let spec = validity::restrict(cx, &problem, spec_of(&problem, spec)?, None)?;
        return Ok((problem, spec));
    };
    let package = prepare::open(cx, locator, overrides)?;
    let spec = spec_of(&package.problem, spec)?;
    let spec = validity::restrict(cx, &package.problem, spec, None)?;
    Ok((prepare::timed(cx, package, overrides)?, spec))
}

fn spec_of(problem: &Problem, given: Option<Spec>) -> Result<Spec> {
    match (given, &problem.spec) {
        (Some(spec), _) => Ok(spec),
        (None, Some(path)) => Spec::load(path),
        (None, None) => {
            let message = format!("`{}` has no input spec to grow inputs from", problem.id);
            Err(Diagnostic::input(message)
                .fix("describe its input, as in --input 'n: 1..1e5; a[n]: 1..1e9'"))
        }
    }
}
