//! A problem with subtasks and a checker goes out to each format, and comes back with the same verdicts and scores.

use super::{CMS_CHECKER, earns, printing, stored_task};
use crate::common::Desk;

const ICPC_CHECKER: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
    int want, got;
    char name[999];
    fscanf(fopen(argv[2], "r"), "%d", &want);
    if (scanf("%d", &got) != 1 || abs(got - want) > atoi(argv[4])) return 43;
    if (got != want) fputs("0.5", fopen(strcat(strcpy(name, argv[3]), "SCORE"), "w"));
    return 42;
}
"#;
const SOLUTIONS: [(&str, &str); 4] = [
    ("accepted/right.py", "2 * n"),
    ("partially_accepted/small.py", "2 * n * (n < 9)"),
    ("partially_accepted/crashes.py", "2 * n + 0 // (n - 90)"),
    ("other/close.py", "2 * n + (n == 2)"),
];

/// Its sample lies in neither subtask, and the larger subtask holds the smaller.
fn package(aggregation: &str) -> Desk {
    let desk = Desk::new();
    let flags = "output_validator_args: ['1']\n";
    desk.write("p/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nname: 'a < \"b\"'\nlimits: {time_limit: 2}\n")
        .write("p/data/sample/test_group.yaml", flags);
    for (group, points) in [("1-small", 30), ("2-full", 70)] {
        let settings = format!("max_score: {points}\nscore_aggregation: {aggregation}\n{flags}");
        desk.write(format!("p/data/secret/{group}/test_group.yaml"), settings);
    }
    for (folder, numbers) in [
        ("sample", &[50][..]),
        ("secret/1-small", &[1, 2]),
        ("secret/2-full", &[1, 2, 90]),
    ] {
        for number in numbers {
            desk.write(
                format!("p/data/{folder}/{number}.in"),
                format!("{number}\n"),
            )
            .write(
                format!("p/data/{folder}/{number}.ans"),
                format!("{}\n", 2 * number),
            );
        }
    }
    for (name, expression) in SOLUTIONS {
        desk.write(format!("p/submissions/{name}"), printing(expression));
    }
    desk
}

fn all_earn(desk: &Desk, problem: &str) -> [String; 4] {
    SOLUTIONS.map(|(name, _)| earns(desk, problem, &format!("p/submissions/{name}")))
}

/// Exports `from`, and gives the name under which the result is judged.
fn round_trip(desk: &Desk, from: &str, format: &str) -> String {
    let out = format!("{from}-{format}.zip");
    desk.cairn(&["export", from, "--format", format, "--out", &out])
        .exits(0);
    if format != "polygon" {
        return out;
    }
    let imported = format!("{from}-imported");
    desk.cairn(&["import", &out, "--out", &imported])
        .exits(0)
        .never_says("not imported");
    imported
}

#[test]
fn a_checkers_shares_come_back_from_cms_and_polygon() {
    let desk = package("min");
    desk.write(
        "p/output_validator/check.c",
        ICPC_CHECKER.replace("SCORE", "score_multiplier.txt"),
    );
    desk.write("p/statement/problem.en.md", "Print $2n$.");
    let expected = ["AC 100", "WA 30", "RTE 30", "AC 50"];
    assert_eq!(all_earn(&desk, "p"), expected);
    for format in ["cms", "polygon"] {
        let back = round_trip(&desk, "p", format);
        assert_eq!(all_earn(&desk, &back), expected, "{format}");
        desk.cairn(&["verify", &back]).exits(0);
        if format == "cms" && cfg!(feature = "web") {
            let pdf = desk
                .program("unzip")
                .args(["-p", &back, "*statement.pdf"])
                .output();
            assert!(pdf.unwrap().stdout.starts_with(b"%PDF"));
        }
    }
}

#[test]
fn a_comparison_and_shared_tests_come_back_from_cms_and_polygon() {
    let desk = package("pass-fail");
    for group in ["sample", "secret/1-small", "secret/2-full"] {
        let name = format!("p/data/{group}/test_group.yaml");
        desk.write(
            &name,
            desk.read(&name)
                .replace("['1']", "[float_relative_tolerance, '0.25']"),
        );
    }
    for format in ["cms", "polygon"] {
        let back = round_trip(&desk, "p", format);
        assert_eq!(
            all_earn(&desk, &back),
            ["AC 100", "WA 30", "RTE 30", "AC 100"],
            "{format}"
        );
    }
    assert!(
        desk.read("p-imported/data/secret/3-group-2/test_group.yaml")
            .contains("require_pass")
    );
}

#[test]
fn a_cms_task_goes_to_the_icpc_formats_with_its_checker() {
    let scores = "infile: ''\noutfile: ''\nn_input: 3\nscore_type: GroupMin\nscore_type_parameters: [[30, 2], [70, 1]]\n";
    let desk = stored_task(&[1, 2, 90], scores);
    desk.write("task/check/checker.py", CMS_CHECKER)
        .write("task/sol/solution.py", printing("2 * n"))
        .write("mixed.py", printing("2 * n + (n == 2) + n // 9"));
    for format in ["cms", "legacy"] {
        assert_eq!(
            earns(&desk, &round_trip(&desk, "task", format), "mixed.py"),
            "WA 15",
            "{format}"
        );
    }
}

#[test]
fn what_cms_or_polygon_would_score_otherwise_is_refused() {
    let desk = package("min");
    desk.write(
        "p/output_validator/check.c",
        ICPC_CHECKER.replace("SCORE", "score.txt"),
    );
    for format in ["cms", "polygon"] {
        desk.cairn(&["export", "p", "--format", format, "--out", "out"])
            .exits(2)
            .says("tests of unequal worth");
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn a_solution_for_one_subtask_need_not_pass_the_samples() {
    let desk = package("pass-fail");
    for group in ["sample", "secret/1-small", "secret/2-full"] {
        let name = format!("p/data/{group}/test_group.yaml");
        desk.write(&name, desk.read(&name).replace("['1']", "[]"));
    }
    desk.write(
        "p/submissions/run_time_error/small.py",
        printing("[0, 2, 4][n % 50]"),
    );
    desk.cairn(&["verify", "p"]).exits(0);
    desk.write(
        "p/submissions/accepted/not_the_sample.py",
        printing("2 * n * (n != 50)"),
    );
    desk.cairn(&["verify", "p"])
        .exits(1)
        .says("WA on sample/50");
}
