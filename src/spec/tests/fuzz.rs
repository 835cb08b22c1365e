//! Mutation fuzzing. `CAIRN_FUZZ_ROUNDS` makes a run longer.

use super::*;
use crate::spec::CandidateResult;
use crate::spec::fill::{Plan, fill};

const SPEC_PIECES: &[&str] = &[
    "0",
    "1",
    "-",
    "n",
    "a",
    "..",
    ",",
    ";",
    "{",
    "}",
    "|",
    "(",
    ")",
    "[n]",
    "[1]",
    "\"",
    "*",
    "/",
    "^",
    "%",
    "+n",
    "1e30",
    "0.5",
    " distinct",
    " sorted",
    " decimals 18",
    " or ",
    " not ",
    "sum(a)",
    "total(n)",
    "len(s)",
    "==",
    "repeat 2 {",
    "; require ",
    "å",
    "; z: 0..2",
    "; z[0..2]: 0..1",
    "; \"\"",
];

fn rounds(usual: u64) -> u64 {
    std::env::var("CAIRN_FUZZ_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

#[test]
fn a_mutated_spec_is_refused_or_works() {
    let mut worked = 0;
    for source in GALLERY.lines() {
        for round in 0..rounds(120) {
            let rng = &mut Rng::new(round, source);
            let source =
                String::from_utf8_lossy(&mutated(source.as_bytes(), SPEC_PIECES, rng)).into_owned();
            let mut exercise = || {
                let spec = Spec::parse(&source, "fuzz")
                    .map_err(|error| error.to_string())
                    .ok()?;
                assert!(spec.validator_source().contains("int main"));
                let shapes = spec.shapes();
                let request = DrawRequest {
                    subtask: None,
                    size: Size::About(3),
                    shape: shapes[rng.index(shapes.len())],
                    max_value: None,
                };
                let plan = Plan {
                    request: Some(&request),
                    ..Default::default()
                };
                let instance = fill(&spec.0, plan, rng, &mut 20_000)
                    .ok()
                    .filter(|drawn| drawn.values() < 999)?;
                assert_valid(&spec, &instance);
                if let Some(neighbour) = spec.neighbour(&instance, None, rng) {
                    assert_valid(&spec, &neighbour);
                }
                let mut trials = 0..8;
                Some(spec.shrink(instance, &mut |instance| {
                    assert_valid(&spec, instance);
                    trials.next().map_or(CandidateResult::Stop, |result| {
                        if result % 3 == 2 {
                            CandidateResult::Fails
                        } else {
                            CandidateResult::Passes
                        }
                    })
                }))
            };
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut exercise));
            worked += usize::from(
                outcome
                    .unwrap_or_else(|_| panic!("round {round}: {source}"))
                    .is_some(),
            );
        }
    }
    assert!(worked > 50, "only {worked} mutants were specs");
}

#[test]
fn a_mutated_input_is_refused_with_a_place_or_reads_back() {
    for (source, spec) in gallery() {
        let rng = &mut Rng::new(4, source);
        for _ in 0..rounds(120) {
            let input = mutated(
                &drawn(&spec, Size::About(4), Shape::Random, rng).to_bytes(),
                INPUT_PIECES,
                rng,
            );
            match spec.read(&input) {
                Ok(instance) if source.contains("decimals") => assert_valid(&spec, &instance),
                Ok(instance) => assert_eq!(instance.to_bytes(), input, "{source}"),
                Err(error) => assert!(error.to_string().contains("at:    input:"), "{error}"),
            }
        }
    }
}
