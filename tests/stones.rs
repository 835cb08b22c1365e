//! The two stone games: their references, their tests, and what those tests catch.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::common::{Desk, repository};
use serde_json::Value;

// Each is a whole program, whose `main` goes unused here.
#[expect(dead_code)]
#[rustfmt::skip]
#[path = "../problems/stone-game-ix/submissions/accepted/reference.rs"]
mod ix_reference;
#[expect(dead_code)]
#[rustfmt::skip]
#[path = "../problems/stone-game-ix/submissions/brute_force/twin.rs"]
mod ix_twin;
#[expect(dead_code)]
#[rustfmt::skip]
#[path = "../problems/stone-row/submissions/accepted/reference.rs"]
mod row_reference;
#[expect(dead_code)]
#[rustfmt::skip]
#[path = "../problems/stone-row/submissions/time_limit_exceeded/twin.rs"]
mod row_twin;

/// Every list of `length` values from `values`.
fn all_lists(values: &[i64], length: u32) -> impl Iterator<Item = Vec<i64>> {
    let base = values.len();
    (0..base.pow(length)).map(move |code| {
        (0..length)
            .map(|place| values[code / base.pow(place) % base])
            .collect()
    })
}

fn submission(problem: &str, name: &str) -> String {
    repository(&format!("problems/{problem}/submissions/{name}"))
        .display()
        .to_string()
}

/// Each generated input of a library problem, with its answer.
fn generated(problem: &str) -> Vec<(Vec<i64>, bool)> {
    let desk = Desk::new();
    desk.cairn(&["gen", problem, "--out", "out"]).exits(0);
    let lock: Value = serde_json::from_str(&desk.read("out/tests.lock")).unwrap();
    let committed =
        fs::read_to_string(repository(&format!("testcases/{problem}/tests.lock"))).unwrap();
    assert_eq!(
        desk.read("out/tests.lock"),
        committed,
        "run `cairn gen problems/{problem} --update`"
    );
    let read = |test: &Value| {
        let file = |extension| {
            desk.read(format!(
                "out/{}.{extension}",
                test["name"].as_str().unwrap()
            ))
        };
        let values = file("in")
            .split_ascii_whitespace()
            .skip(1)
            .map(|word| word.parse().unwrap())
            .collect();
        (values, file("ans").trim().parse().unwrap())
    };
    lock["tests"].as_array().unwrap().iter().map(read).collect()
}

#[test]
fn the_row_reference_agrees_with_its_twin_on_every_short_row() {
    let even_steps = (1..=8).flat_map(|length| all_lists(&[1, 2, 3, 4], length));
    let wide_steps = [5, 7]
        .into_iter()
        .flat_map(|length| all_lists(&[1, 2, 4, 9, 20], length));
    for row in even_steps.chain(wide_steps) {
        assert_eq!(
            row_reference::first_player_wins(&row),
            row_twin::first_player_wins(&row),
            "{row:?}"
        );
    }
}

#[test]
fn the_ix_reference_agrees_with_its_twin_on_all_small_counts() {
    for counts in all_lists(&Vec::from_iter(0..10), 3).skip(1) {
        let stones: Vec<i64> = [3, 7, 5]
            .into_iter()
            .zip(&counts)
            .flat_map(|(stone, &count)| vec![stone; count as usize])
            .collect();
        assert_eq!(
            ix_reference::first_player_wins(&stones),
            ix_twin::first_player_wins(&stones),
            "{counts:?}"
        );
    }
}

#[test]
fn the_locked_tests_hold_both_answers_at_small_sizes_and_close_pairs_at_the_largest() {
    for (problem, largest) in [("stone-row", 99_999), ("stone-game-ix", 100_000)] {
        let tests = generated(problem);
        assert!(
            (90..=170).contains(&tests.len()),
            "{problem} has {} tests",
            tests.len()
        );
        assert!(tests.is_sorted_by_key(|(values, _)| values.len()));
        assert_eq!(tests.iter().collect::<BTreeSet<_>>().len(), tests.len());

        let mut answers: BTreeMap<usize, BTreeSet<bool>> = BTreeMap::new();
        for (values, answer) in &tests {
            answers.entry(values.len()).or_default().insert(*answer);
        }
        assert!(
            [3, 5, 7, largest]
                .iter()
                .all(|size| answers[size].len() == 2),
            "{answers:?}"
        );
        assert_eq!(answers.keys().last(), Some(&largest));

        let large: Vec<_> = tests
            .iter()
            .filter(|(values, _)| values.len() == largest)
            .collect();
        let pairs = large
            .iter()
            .flat_map(|left| large.iter().map(move |right| (left, right)));
        let close_pairs = pairs.filter(|((left, left_wins), (right, right_wins))| {
            let mut differences = left.iter().zip(right).filter(|(a, b)| a != b);
            *left_wins && !right_wins && differences.nth(2).is_none()
        });
        assert!(close_pairs.count() >= 8, "{problem}");
    }
}

#[test]
fn a_linear_solution_gets_full_marks_in_each_of_six_languages() {
    let names = ["reference.rs", "fuse.c", "fuse.cpp", "fuse.py", "Fuse.java"];
    let sources = names.map(|name| submission("stone-row", &format!("accepted/{name}")));
    // Not in the package: once exported, Node could not start under problemtools' memory limit.
    let javascript = crate::common::repository("tests/fixtures/stone-row.js")
        .to_str()
        .unwrap()
        .to_owned();
    for source in sources.iter().chain([&javascript]) {
        assert_eq!(
            Desk::new().expect("AC", &["stone-row", source])["score"],
            100.0,
            "{source}"
        );
    }
}

#[test]
fn the_quadratic_solution_gets_tle_and_half_marks() {
    let source = submission("stone-row", "time_limit_exceeded/interval_dp.cpp");
    assert_eq!(
        Desk::new().expect("TLE", &["stone-row", &source])["score"],
        50.0
    );
}

#[test]
fn the_published_rules_fail_both_games_on_a_small_input() {
    for problem in ["stone-row", "stone-game-ix"] {
        for name in ["parity_cases.py", "residue_counts.cpp"] {
            let judgement = Desk::new().expect(
                "WA",
                &[
                    problem,
                    &submission(problem, &format!("wrong_answer/{name}")),
                ],
            );
            let tests = judgement["tests"].as_array().unwrap();
            assert!(
                tests.iter().take(12).any(|test| test["verdict"] == "WA"),
                "{problem} {name}"
            );
        }
    }
}

#[test]
fn guessing_on_large_inputs_fails_both_games() {
    let row = submission("stone-row", "wrong_answer/guess_when_large.cpp");
    assert_eq!(
        Desk::new().expect("WA", &["stone-row", &row])["score"],
        50.0
    );
    Desk::new().expect(
        "WA",
        &[
            "stone-game-ix",
            &submission("stone-game-ix", "wrong_answer/guess_when_large.py"),
        ],
    );
}
