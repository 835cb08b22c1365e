//! Warns where the statement's bounds differ from the spec's, and where the tests never reach a bound.

use std::fs;

use super::json::Check;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::rng::Rng;
use crate::base::text;
use crate::base::threads::map_in_parallel;
use crate::judge::Context;
use crate::problem::{Problem, Severity};
use crate::spec::bounds::{self, Bounded};
use crate::spec::{DrawRequest, Shape, Size, Spec, draft};
use crate::testset::draft_material;

const SIDES: [&str; 2] = ["least", "most"];

pub fn check(cx: &Context, problem: &Problem) -> Result<Option<Check>> {
    let stated = stated(problem);
    let spec = match (&problem.spec, &stated) {
        (Some(path), _) => Spec::load(path)?,
        // With no spec, the tests are held against the statement's own bounds.
        (None, Some(draft)) => draft.spec.clone(),
        (None, None) => return Ok(None),
    };
    let declared = match (&problem.spec, &stated) {
        (None, Some(draft)) => draft.stated.clone(),
        _ => bounds::declared(&spec),
    };
    let each = map_in_parallel(cx.jobs, &problem.tests, |test| {
        let input = fs::read(&test.input).or_input("read", &test.input)?;
        Ok(spec
            .read(&input)
            .ok()
            .map(|instance| bounds::reached(&instance)))
    })?;
    let count = declared
        .iter()
        .flat_map(|value| value.ends)
        .flatten()
        .count();
    let is_misread = each.contains(&None)
        || each
            .iter()
            .flatten()
            .any(|reached| reached.len() != declared.len());
    if count == 0 || problem.spec.is_none() && is_misread {
        return Ok(None);
    }

    let mut warnings = match (&problem.spec, &stated) {
        (Some(_), Some(draft)) => differences(&draft.stated, &declared),
        _ => Vec::new(),
    };
    warnings.extend(unreached(
        &spec,
        &declared,
        &each.into_iter().flatten().collect::<Vec<_>>(),
    ));
    let mut check = Check::new("bounds");
    check.summary = match warnings.len() {
        0 => format!("nothing amiss with {}", text::count(count, "bound")),
        found => format!(
            "{} about {}",
            text::count(found, "warning"),
            text::count(count, "bound")
        ),
    };
    for warning in warnings {
        check.note(Severity::Warning, warning);
    }
    Ok(Some(check))
}

/// A draft from the statement and the samples, if they give one.
fn stated(problem: &Problem) -> Option<draft::Draft> {
    let mut with_samples = problem.clone();
    with_samples.tests.retain(|test| test.sample);
    let material = draft_material::of_problem(&with_samples, &|_| {}).ok()?;
    let has_statement = !material.statement.is_empty() && problem.interactor.is_none();
    has_statement
        .then(|| draft::draft(&material).ok())
        .flatten()
}

fn subject(value: &Bounded) -> String {
    format!(
        "{}`{}`",
        if value.is_length {
            "the length of "
        } else {
            ""
        },
        value.name
    )
}

/// Values are matched by name, or by position where the two have as many.
fn differences(stated: &[Bounded], declared: &[Bounded]) -> Vec<String> {
    let mut found = Vec::new();
    for (position, own) in declared.iter().enumerate() {
        let namesake = |of: &Bounded, among: &[Bounded]| {
            among
                .iter()
                .position(|other| other.name.eq_ignore_ascii_case(&of.name))
        };
        let is_aligned = stated.len() == declared.len()
            && (stated[position].name.eq_ignore_ascii_case(&own.name)
                || namesake(own, stated)
                    .or(namesake(&stated[position], declared))
                    .is_none());
        let partner = if is_aligned {
            Some(position)
        } else {
            namesake(own, stated)
        };
        let Some(theirs) = partner
            .map(|at| &stated[at])
            .filter(|theirs| theirs.is_length == own.is_length)
        else {
            continue;
        };
        for (side, word) in SIDES.iter().enumerate() {
            if let (Some(said), Some(bound)) = (theirs.ends[side], own.ends[side])
                && said != bound
            {
                found.push(format!(
                    "{} is at {word} {said} in the statement, but {bound} in the spec",
                    subject(own)
                ));
            }
        }
    }
    found
}

/// A condition may rule a bound out, so a warning needs a valid input that comes nearer than the tests do.
fn unreached(spec: &Spec, declared: &[Bounded], tests: &[Vec<Bounded>]) -> Vec<String> {
    let furthest = |inputs: &[Vec<Bounded>], position: usize, side: usize| {
        let ends = inputs
            .iter()
            .filter_map(|reached| reached[position].ends[side]);
        if side == 0 { ends.min() } else { ends.max() }
    };
    let mut extremes = None;
    let mut found = Vec::new();
    for (position, value) in declared.iter().enumerate() {
        for (side, word) in SIDES.iter().enumerate() {
            let (Some(bound), Some(reached)) = (value.ends[side], furthest(tests, position, side))
            else {
                continue;
            };
            if reached == bound {
                continue;
            }
            let possible = furthest(
                extremes.get_or_insert_with(|| extreme_inputs(spec)),
                position,
                side,
            );
            if possible.is_some_and(|possible| possible.abs_diff(bound) < reached.abs_diff(bound)) {
                found.push(format!(
                    "no test reaches the bound {bound} on {}: the tests have at {word} {reached}",
                    subject(value)
                ));
            }
        }
    }
    found
}

fn extreme_inputs(spec: &Spec) -> Vec<Vec<Bounded>> {
    let requests = [
        (Size::Smallest, Shape::Minimum),
        (Size::About(20), Shape::Minimum),
        (Size::About(20), Shape::Maximum),
        (Size::Largest, Shape::Maximum),
    ];
    let drawn = requests.into_iter().filter_map(|(size, shape)| {
        let request = DrawRequest {
            subtask: None,
            size,
            shape,
            max_value: None,
        };
        spec.draw(&request, &mut Rng::new(0, "bounds")).ok()
    });
    drawn.map(|instance| bounds::reached(&instance)).collect()
}
