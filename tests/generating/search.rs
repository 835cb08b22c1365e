//! What generator 2 finds by looking inside the reference, and the budgets that it keeps to.

use super::*;

/// A desk with the package `p`.
fn problem(spec: &str, reference: &str, code: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "limits: {time_limit: 2}\n")
        .write("p/generators/input.spec", spec)
        .write(format!("p/submissions/accepted/{reference}"), code);
    desk
}

fn in_c(body: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ {body} return 0; }}\n")
}

/// Each input with its answer.
fn generated(desk: &Desk, flags: &[&str]) -> Vec<(String, String)> {
    desk.cairn(&[&["gen", "p", "--out", "out", "--trust-ref"], flags].concat())
        .exits(0);
    let read = |name: &String| {
        ["in", "ans"]
            .map(|kind| desk.read(format!("out/{name}.{kind}")).trim().to_owned())
            .into()
    };
    names(&lock(desk, "out")).iter().map(read).collect()
}

#[test]
fn a_small_space_is_covered_whole() {
    let desk = problem(
        "n: 1..9, k: 1..n\nrequire n != 5\n",
        "echo.c",
        &in_c("puts(\"0\");"),
    );
    let mut inputs: Vec<String> = generated(&desk, &[])
        .into_iter()
        .map(|test| test.0)
        .collect();
    inputs.sort();
    let all = (1..=9)
        .filter(|&n| n != 5)
        .flat_map(|n| (1..=n).map(move |k| format!("{n} {k}")));
    assert_eq!(inputs, Vec::from_iter(all));
}

#[test]
fn a_rare_equality_is_met_and_missed_by_one_and_extremes_come_in_pairs() {
    let body = r#"long a, b; scanf("%ld %ld", &a, &b); puts(a + 70001 == b ? "hit" : a % 477 == 0 ? "multiple" : "miss");"#;
    let desk = problem("a: -1e9..1e9, b: -1e9..1e9\n", "reference.c", &in_c(body));
    let pair = |(input, _): &(String, String)| {
        let (a, b) = input.split_once(' ').unwrap();
        (a.parse::<i64>().unwrap(), b.parse::<i64>().unwrap())
    };
    let pairs: Vec<_> = generated(&desk, &[]).iter().map(pair).collect();
    assert_eq!(pairs.len(), 200);
    for gap in 70_000..=70_002 {
        assert!(pairs.iter().any(|(a, b)| b - a == gap), "{gap}");
    }
    assert!(pairs.iter().any(|&(a, _)| a != 0 && a % 477 == 0));
    let most = 1_000_000_000;
    for wanted in [
        (most, -most),
        (-most, most),
        (most, most),
        (0, most),
        (-1, 1),
        (0, 0),
    ] {
        assert!(pairs.contains(&wanted), "{wanted:?}");
    }
}

#[test]
fn a_word_that_a_python_reference_looks_for_comes_twice_in_a_row() {
    let code = "text = input()\nprint(text.count('QUOKKA') if 'QUOKKA' in text else 'none')\n";
    let desk = problem("s: string(1..60, \"A-Z\")\n", "reference.py", code);
    let tests = generated(&desk, &["--max-tests", "40"]);
    assert!(
        tests
            .iter()
            .any(|(input, _)| input.contains("QUOKKAQUOKKA"))
    );
}

#[test]
fn the_input_on_which_the_reference_runs_longest_is_kept() {
    let body = r#"long n; int steps = 0; scanf("%ld", &n); while (n != 1) { n = n % 2 ? 3 * n + 1 : n / 2; steps++; } printf("%d\n", steps);"#;
    let desk = problem("n: 1..1000\n", "reference.c", &in_c(body));
    let tests = generated(&desk, &["--max-tests", "30"]);
    assert!(tests.contains(&("871".into(), "178".into())), "{tests:?}");
}

#[test]
fn a_budget_bounds_the_tests_and_their_size_and_the_lock_keeps_it() {
    let spec = "n: 1..5000\na[n]: 1..1e6\nsubtask few 40: n <= 5\nsubtask all 60\n";
    let desk = problem(
        spec,
        "count.c",
        &in_c(r#"int n; scanf("%d", &n); printf("%d", n);"#),
    );
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 2}\n",
    )
    .write("p/data/sample/1.in", "2\n7 8\n");
    let tests = generated(&desk, &["--max-tests", "25", "--max-size", "0.125"]);
    assert_eq!(tests.len(), 24);
    assert!(
        tests
            .iter()
            .map(|(input, _)| input.len() + 1)
            .sum::<usize>()
            <= 128 << 10
    );
    for size in ["1", "5", "5000"] {
        assert!(tests.iter().any(|(_, answer)| answer == size), "{size}");
    }
    assert_eq!(generated(&desk, &["--seed", "3"]).len(), 24);
    desk.cairn(&["gen", "p", "--max-tests", "2"])
        .exits(2)
        .says("--max-tests 3 or more");
    // The warning comes while drawing, so not from a warm cache.
    let mut over = desk.command(&["gen", "p", "--max-tests", "9", "--max-size", "0.001"]);
    crate::common::Reply::of(over.env("CAIRN_CACHE", desk.path("empty-cache")))
        .exits(0)
        .says("pass the budget");
    desk.cairn(&["gen", "p", "--max-tests", "9", "--generator", "1"])
        .exits(2)
        .says("takes no budget");
}

#[test]
fn a_reference_that_crashes_on_one_rare_input_is_found_out() {
    let body = r#"int n; scanf("%d", &n); if (n == 31415926) return 7; puts("0");"#;
    problem("n: 1..1e9\n", "reference.c", &in_c(body))
        .cairn(&["gen", "p"])
        .exits(3)
        .says("the reference");
}
