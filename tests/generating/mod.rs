//! `cairn gen`, and the tests that `cairn judge` generates for itself.

mod folders;
mod listed;
mod locks;
mod search;
mod sources;
mod versions;

use crate::common::Desk;
use serde_json::Value;

const SPEC: &str = "n: 1..40\na[n]: 1..100\nsubtask few 40: n <= 5\nsubtask all 60\n";

/// A C program that reads `n` and `a`, sums them into `sum`, and then does `rest`.
fn program(rest: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int n, a[99], sum = 0; scanf(\"%d\", &n);\n\
         for (int i = 0; i < n; i++) {{ scanf(\"%d\", a + i); sum += a[i]; }}\n{rest} return 0; }}\n"
    )
}

const PRINT_SUM: &str = r#"printf("%d\n", sum);"#;

/// A desk with the package `sum`, whose reference does `rest`.
fn package(rest: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "sum/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\nname: Sum\nlimits:\n  time_limit: 2\n",
    )
    .write("sum/generators/input.spec", SPEC)
    .write("sum/submissions/accepted/reference.c", program(rest));
    desk
}

fn lock(desk: &Desk, folder: &str) -> Value {
    serde_json::from_str(&desk.read(format!("{folder}/tests.lock"))).unwrap()
}

fn names(lock: &Value) -> Vec<String> {
    lock["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["name"].as_str().unwrap().to_owned())
        .collect()
}

/// The array and the answer of each test in `folder`, in order.
fn tests_in(desk: &Desk, folder: &str) -> Vec<(Vec<i64>, String)> {
    let read = |name: String| {
        let input = desk.read(format!("{folder}/{name}.in"));
        let array = input
            .split_whitespace()
            .skip(1)
            .map(|word| word.parse().unwrap())
            .collect();
        (
            array,
            desk.read(format!("{folder}/{name}.ans")).trim().to_owned(),
        )
    };
    names(&lock(desk, folder)).into_iter().map(read).collect()
}

#[test]
fn each_subtask_gets_its_extreme_sizes_values_and_orders() {
    let desk = package(PRINT_SUM);
    desk.cairn(&["gen", "sum"])
        .exits(0)
        .says("testcases/sum")
        .says("few (40 points)");
    let tests = tests_in(&desk, "testcases/sum");
    assert!(
        tests
            .iter()
            .all(|(array, answer)| array.iter().sum::<i64>().to_string() == *answer)
    );
    assert!(tests.is_sorted_by_key(|(array, _)| array.len()));
    assert_eq!(
        tests
            .iter()
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        tests.len()
    );
    let has = |wanted: &dyn Fn(&Vec<i64>) -> bool| tests.iter().any(|(array, _)| wanted(array));
    for size in [1, 5, 40] {
        assert!(
            has(&|array| *array == vec![1; size]) && has(&|array| *array == vec![100; size]),
            "{size}"
        );
    }
    for size in [5, 40] {
        assert!(has(&|array| array.len() == size
            && array.is_sorted()
            && array[0] < array[size - 1]));
        assert!(has(&|array| array.len() == size
            && array.iter().rev().is_sorted()
            && array[0] > array[size - 1]));
    }
}

#[test]
fn a_test_counts_in_every_subtask_that_it_meets_and_runs_once() {
    let desk = package(PRINT_SUM);
    desk.write("sum/data/sample/1.in", "1\n1\n")
        .write("sum/data/sample/1.ans", "1\n");
    desk.write("right.c", program(PRINT_SUM));
    let judgement = desk.expect("AC", &["sum", "right.c"]);
    let count = |subtask: usize| judgement["subtasks"][subtask]["total"].as_u64().unwrap() as usize;
    assert!(count(0) < count(1));
    // The sample is also the smallest generated test.
    assert_eq!(judgement["tests"].as_array().unwrap().len(), count(1));

    desk.write("large.c", program(&format!("sum += n == 40; {PRINT_SUM}")));
    assert_eq!(desk.expect("WA", &["sum", "large.c"])["score"], 40.0);
    desk.write("small.c", program(&format!("sum += sum == 1; {PRINT_SUM}")));
    assert_eq!(desk.expect("WA", &["sum", "small.c"])["score"], 0.0);
}

#[test]
fn a_rare_answer_appears_at_small_and_large_sizes_with_pairs_on_its_boundary() {
    let desk = package(r#"puts(sum >= 90 * n ? "high" : "low");"#);
    desk.cairn(&["gen", "sum", "--out", "out"])
        .exits(0)
        .says("× high");
    let tests = tests_in(&desk, "out");
    for size in [1, 2, 3, 5, 40] {
        let has = |answer: &str| {
            tests
                .iter()
                .any(|test| test.0.len() == size && test.1 == answer)
        };
        assert!(has("high") && has("low"), "size {size}");
    }
    for size in [5, 40] {
        for sum in [90 * size - 1, 90 * size] {
            assert!(
                tests.iter().any(
                    |(array, _)| array.len() as i64 == size && array.iter().sum::<i64>() == sum
                )
            );
        }
    }
}

#[test]
fn the_seed_decides_the_bytes_and_the_number_of_jobs_does_not() {
    let desk = package(r#"puts(sum % 7 < 2 ? "yes" : "no");"#);
    let generate = |out: &str, seed: &str, jobs: &str| {
        desk.cairn(&[
            "gen",
            "sum",
            "--update",
            "--out",
            out,
            "--seed",
            seed,
            "--jobs",
            jobs,
            "--trust-ref",
        ])
        .exits(0);
        tests_in(&desk, out)
    };
    assert_eq!(generate("one", "5", "1"), generate("three", "5", "3"));
    assert_eq!(desk.read("one/tests.lock"), desk.read("three/tests.lock"));
    assert_ne!(
        tests_in(&desk, "one"),
        generate("other", "18446744073709551615", "2")
    );
}

#[test]
fn a_crashing_reference_is_a_judge_error_that_keeps_the_input() {
    let desk = package(&format!("if (n == 40) return 9; {PRINT_SUM}"));
    let reply = desk.cairn(&["gen", "sum"]);
    reply
        .exits(3)
        .says("the reference failed")
        .says("exit code 9");
    let kept = reply
        .stderr
        .split('`')
        .find(|part| part.ends_with("input.in"))
        .unwrap();
    assert!(desk.read(kept).starts_with("40\n"));
    assert!(!desk.path("testcases").exists());
}

#[test]
fn an_interactive_problem_gets_inputs_and_empty_answers() {
    let desk = Desk::new();
    let interactor = "#include <stdio.h>\nint main(int count, char **args) { int x, y = 0;\n\
        fscanf(fopen(args[1], \"r\"), \"%d\", &x); printf(\"%d\\n\", x); fflush(stdout);\n\
        scanf(\"%d\", &y); return y == 2 * x ? 42 : 43; }\n";
    let solution = |rule: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int x; scanf(\"%d\", &x); printf(\"%d\\n\", {rule}); }}\n"
        )
    };
    desk.write(
        "twice/problem.yaml",
        "problem_format_version: 2025-09\ntype: interactive\nlimits:\n  time_limit: 2\n",
    )
    .write("twice/generators/input.spec", "x: 1..1e6\n")
    .write("twice/output_validator/interactor.c", interactor)
    .write("twice/submissions/accepted/reference.c", solution("2 * x"))
    .write("wrong.c", solution("x == 1000000 ? 0 : 2 * x"));
    desk.cairn(&["gen", "twice"]).exits(0);
    let tests = tests_in(&desk, "testcases/twice");
    assert!(tests.len() >= 20 && tests.iter().all(|(_, answer)| answer.is_empty()));
    desk.expect("AC", &["twice", "twice/submissions/accepted/reference.c"]);
    desk.expect("WA", &["twice", "wrong.c"]);
}

#[test]
fn generated_tests_are_judged_with_the_problems_tolerance() {
    let desk = package(r#"printf("%.9f\n", sum / 7.0);"#);
    desk.write("rough.c", program(r#"printf("%.4f\n", sum / 7.0);"#));
    desk.expect("WA", &["sum", "rough.c"]);
    desk.write(
        "sum/data/secret/test_group.yaml",
        "output_validator_args: [float_absolute_tolerance, '1e-3']\n",
    );
    desk.expect("AC", &["sum", "rough.c"]);
}
