//! Scores from Polygon's checkers and graders: the same here and in each exported form.

use crate::common::Desk;

/// Ends as testlib does. The solution's output says how: `ok`, `points X`, `pc N`, or else wrong.
const CHECKER: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int quitp(const char *points) { fprintf(stderr, "points %s some\n", points); return 7; }
int _pc(int n) { fprintf(stderr, "partially correct (%d) some\n", n); return n; }
int main(int count, char **args) {
    char how[9] = "", value[9] = "";
    fscanf(fopen(args[2], "r"), "%8s %8s", how, value);
    fputs("a debug line\n", stderr);
    if (!strcmp(how, "points")) return quitp(value);
    if (!strcmp(how, "pc")) return _pc(atoi(value));
    fputs(strcmp(how, "ok") ? "wrong answer found\npartially correct (1)\n" : "ok fine\n", stderr);
    return strcmp(how, "ok") != 0;
}
"#;
const PERCENT: &str = r#"treat-points-from-checker-as-percent="true""#;
const GROUP: &str = r#"<group name="1" points-policy="each-test"/>"#;

/// A package `in` with a sample and a test for each of `points`, in group 1.
fn polygon(judging: &str, points: &[f64], groups: &str) -> Desk {
    let desk = Desk::new();
    let test = |points: &f64| format!(r#"<test method="manual" group="1" points="{points}"/>"#);
    let tests: String = points.iter().map(test).collect();
    let xml = format!(
        r#"<problem short-name="p"><judging {judging}><testset name="tests">
        <time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests><test method="manual" sample="true" group="0"/>{tests}</tests><groups>{groups}</groups>
        </testset></judging><files><resources></resources></files>
        <assets><checker><source path="check.cpp"/></checker><solutions></solutions></assets></problem>"#
    );
    desk.write("in/problem.xml", xml)
        .write("in/check.cpp", CHECKER);
    for number in 1..=points.len() + 1 {
        desk.write(format!("in/tests/{number}"), format!("{number}\n"))
            .write(format!("in/tests/{number}.a"), "ok\n");
    }
    desk
}

fn edit(desk: &Desk, old: &str, new: &str) {
    desk.write(
        "in/problem.xml",
        desk.read("in/problem.xml").replace(old, new),
    );
}

/// Imports, exports in every format, and expects of each output its verdict and score everywhere.
fn assert_scores(desk: &Desk, cases: &[(&str, &str, f64)]) {
    desk.cairn(&["import", "in", "--out", "p"]).exits(0);
    for (format, out) in [
        ("legacy", "old"),
        ("2025-09", "new"),
        ("domjudge", "dj.zip"),
    ] {
        desk.cairn(&["export", "p", "--format", format, "--out", out])
            .exits(0);
    }
    for &(output, verdict, score) in cases {
        desk.write(
            "s.c",
            format!("#include <stdio.h>\nint main(void) {{ puts(\"{output}\"); }}\n"),
        );
        let pass_fail = match (verdict, score) {
            ("AC", ..100.0) => ("WA", 0.0),
            same => same,
        };
        let same = (verdict, score);
        for (package, (verdict, score)) in [
            ("p", same),
            ("old", same),
            ("new", same),
            ("dj.zip", pass_fail),
        ] {
            let json = desk.expect(verdict, &[package, "s.c"]);
            let got = (json["score"].as_f64(), json["max_score"].as_f64());
            assert_eq!(got, (Some(score), Some(100.0)), "`{output}` on {package}");
        }
    }
}

#[test]
fn percentages_are_shares_of_a_test_or_of_its_whole_group() {
    for policy in ["each-test", "complete-group"] {
        let desk = polygon(PERCENT, &[50.0, 50.0], &GROUP.replace("each-test", policy));
        let cases = [
            ("ok", "AC", 100.0),
            ("points 100", "AC", 100.0),
            ("points 50.0", "AC", 50.0),
            ("points 0", "WA", 0.0),
            ("points 101", "JE", 0.0),
            ("pc 0", "WA", 0.0),
            ("pc 1", "AC", 1.0),
            ("pc 7", "AC", 7.0),
            ("pc 100", "AC", 100.0),
            ("no", "WA", 0.0),
        ];
        assert_scores(&desk, &cases);
    }
}

#[test]
fn plain_points_are_out_of_the_tests_own() {
    let cases = [
        ("points 50", "AC", 100.0),
        ("points 10", "AC", 20.0),
        ("points 100", "JE", 0.0),
    ];
    assert_scores(&polygon("", &[50.0, 50.0], GROUP), &cases);
}

#[test]
fn a_pass_fail_problem_accepts_only_full_points() {
    let cases = [
        ("points 100", "AC", 100.0),
        ("points 50", "WA", 0.0),
        ("pc 0", "WA", 0.0),
        ("pc 100", "AC", 100.0),
    ];
    assert_scores(&polygon(PERCENT, &[0.0], GROUP), &cases);
}

#[test]
fn points_past_a_tests_worth_are_a_judge_error_in_a_package_with_no_scale() {
    let desk = polygon(PERCENT, &[50.0, 50.0], GROUP);
    desk.cairn(&["import", "in", "--out", "p"]).exits(0);
    desk.write("p/data/secret/test_group.yaml", "")
        .write(
            "s.c",
            "#include <stdio.h>\nint main(void) { puts(\"points 100\"); }\n",
        )
        .cairn(&["judge", "p", "s.c"])
        .exits(3)
        .says("at most 50")
        .says("full_points 100");
}

#[test]
fn what_2025_09_forbids_is_not_exported() {
    let needs_a_sum = r#"<group name="0" points-policy="each-test"/>
        <group name="1" points-policy="complete-group"><dependencies><dependency group="0"/></dependencies></group>"#;
    let dependent = polygon(PERCENT, &[90.0], needs_a_sum);
    edit(
        &dependent,
        r#"group="0"/><test"#,
        r#"group="0" points="10"/><test"#,
    );
    for (desk, words) in [
        (polygon(PERCENT, &[12.5, 87.5], GROUP), "12.5 points"),
        (dependent, "partial credit"),
    ] {
        desk.cairn(&["import", "in", "--out", "p"]).exits(0);
        desk.cairn(&["export", "p", "--format", "2025-09", "--out", "q"])
            .exits(2)
            .says(words);
        assert!(!desk.path("q").exists());
    }
}

#[test]
fn a_grader_is_compiled_with_each_solution() {
    let desk = polygon(PERCENT, &[100.0], GROUP);
    edit(
        &desk,
        r#"<checker><source path="check.cpp"/></checker>"#,
        "",
    );
    let resource = |path: &str| {
        format!(
            r#"<file for-types="c.*" path="{path}"><stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>"#
        )
    };
    edit(
        &desk,
        "<resources>",
        &format!("<resources>{}{}", resource("grader.c"), resource("say.h")),
    );
    edit(
        &desk,
        "<solutions>",
        r#"<solutions><solution tag="main"><source path="main.c"/></solution>"#,
    );
    desk.write("in/say.h", "const char *say(void);\n")
        .write(
            "in/grader.c",
            "#include <stdio.h>\n#include \"say.h\"\nint main(void) { puts(say()); }\n",
        )
        .write(
            "in/main.c",
            "#include \"say.h\"\nconst char *say(void) { return \"ok\"; }\n",
        );
    desk.cairn(&["import", "in", "--out", "p"])
        .exits(0)
        .never_says("warning");
    desk.cairn(&["verify", "p"])
        .exits(0)
        .says("1 of 1 submission as expected");
}

#[test]
fn what_an_import_leaves_out_is_named_or_refused() {
    for (old, new, code, words) in [
        (
            "<judging ",
            "<judging treat-points-as-percent=\"true\" ",
            0,
            "judging@treat-points-as-percent",
        ),
        (
            "</assets>",
            "</assets><stresses><list/></stresses>",
            0,
            "problem/stresses",
        ),
        (
            "points-policy",
            "points=\"7\" points-policy",
            0,
            "not its own 7",
        ),
        ("each-test", "best-test", 2, "best-test"),
        (
            "<tests>",
            "<test-count>9</test-count><tests>",
            2,
            "lists 2 tests",
        ),
        ("</assets>", "<scorer/></assets>", 2, "scorer"),
    ] {
        let desk = polygon("", &[100.0], GROUP);
        edit(&desk, old, new);
        desk.cairn(&["import", "in", "--out", "p"])
            .exits(code)
            .says(words);
    }
}
