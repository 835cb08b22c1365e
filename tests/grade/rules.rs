//! An assignment file's rules, under `grade`, `judge` and the autograder.

use super::*;

/// A right C program with `before` ahead of `main`, and `body` inside it on line 6.
fn c_program(before: &str, body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n{before}\nint main(void) {{\n\
         int a, b; if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n{{ {body} }}\n\
         printf(\"%d\\n\", a + b); return 0; }}\n"
    )
}

#[test]
fn a_program_that_breaks_a_rule_gets_0_and_is_told_which() {
    let desk = desk();
    desk.write(
        "a.yaml",
        "languages: [C]\nflags: {c: -Wall -Werror -ansi}\nbanned: [abs]\n\
         problems: [{problem: tests, banned: system, required: [scanf], reference: ref.py}]\n",
    )
    .write("ref.py", RIGHT)
    .write("tests/4.in", "5 5\n")
    .write(
        "class/ann.c",
        c_program("/* abs(a) */", "int abs = a; a = abs;"),
    )
    .write("class/bo.c", c_program("", "int unused;"))
    .write("class/cy.c", c_program("", "a += abs(0);"))
    .write("class/di.py", RIGHT)
    .write("class/ed.c", "int main(void) { return 0; }\n")
    .write("class/flo.kt", "fun main() {}\n");
    desk.grade(&["a.yaml", "class"]).exits(0);
    assert_eq!(
        desk.grades("verdict score"),
        ["AC|100", "CE|0", "CE|0", "CE|0", "CE|0", "CE|0"]
    );
    for (student, words) in [
        ("bo", "unused variable"),
        ("cy", "cy.c:6: `abs` is not allowed"),
        ("di", "Python is not allowed in this assignment; use C"),
        ("ed", "requires `scanf`"),
    ] {
        let feedback = desk.read(format!("out/feedback/{student}.txt"));
        assert!(feedback.contains(words), "{feedback}");
    }
    let rules = &desk.results()["problems"][0]["rules"];
    assert_eq!(rules["banned"], serde_json::json!(["abs", "system"]));
    assert!(
        desk.read("out/index.html")
            .contains("flags for c: -Wall -Werror -ansi")
    );

    desk.write("a.yaml", desk.read("a.yaml").replace("[abs]", "[labs]"));
    desk.grade(&["a.yaml", "class"])
        .says("the tests or rules changed: CE → AC");
}

#[test]
fn rules_that_would_fail_everybody_are_refused() {
    let desk = desk();
    desk.write("class/ann.py", RIGHT);
    for (rule, words) in [
        ("flags: {c: [-Wal1]}", "a.yaml:2"),
        ("flags: {python: [--strict]}", "no Python program works"),
        ("languages: [pyhton]", "did you mean `python`"),
        ("pattern: 'sum is (\\d+)'", "nothing that fits the pattern"),
        ("calls: true", "not valid Python"),
    ] {
        desk.write("a.yaml", format!("problems: [tests]\n{rule}\n"));
        desk.grade(&["a.yaml", "class"]).exits(2).says(words);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_errors_and_leaks_each_cost_their_share() {
    let desk = desk();
    let reachable = "int i; for (i = 0; i < 20000; i++) free(malloc(9));\
                     kept = malloc(8); *kept = malloc(8);";
    desk.write(
        "a.yaml",
        "memory_errors: 50%\nmemory_leaks: 10%\nper_test: true\n\
         flags: {c: -ansi -pedantic -Werror}\nproblems: [tests]\n",
    )
    .write(
        "class/ann.c",
        c_program(
            "void **kept; char *strstr(const char *a, const char *b) { abort(); }",
            reachable,
        ),
    )
    .write(
        "class/bo.c",
        c_program("", "void **ring = malloc(8); *ring = ring;"),
    )
    .write(
        "class/cy.c",
        c_program("", "char *p = malloc(2); p[2] = 1; free(p);"),
    )
    .write(
        "class/di.c",
        c_program(
            "",
            "char *p = malloc(2); printf(\"%d\", abs(a) + b); exit(!p);",
        ),
    )
    .write(
        "class/ed.c",
        c_program("", "if (a < 0) b = 0; else a += !malloc(1);"),
    )
    .write("class/flo.py", RIGHT);
    desk.grade(&["a.yaml", "class"]).exits(0);
    assert_eq!(
        desk.grades("score note"),
        [
            "100|",
            "90|10% off: memory is never freed; it was allocated at bo.c:6",
            "50|50% off: a read or write goes outside an allocated block, at cy.c:6",
            "66.6667|",
            "60|10% off: memory is never freed; it was allocated at ed.c:6",
            "100|",
        ]
    );
    assert!(desk.read("out/feedback/bo.txt").contains("10% off"));
    let at_home = desk.expect("WA", &["a.yaml", "class/ed.c"]);
    assert_eq!(at_home["score"].as_f64().map(f64::round), Some(60.0));
    assert_eq!(at_home["deductions"][0]["fault"], "memory_leak");
}

#[test]
fn prompts_wording_and_exit_codes_can_be_ignored() {
    let desk = desk();
    desk.write(
        "class/ann.py",
        format!("print('Two numbers:')\n{RIGHT}exit(3)"),
    )
    .write("class/bo.py", format!("print('2 numbers:')\n{RIGHT}"))
    .write("class/cy.py", format!("{RIGHT}1 / 0"));
    for (rule, verdicts) in [
        ("numbers_only: yes", ["AC", "WA", "RTE"]),
        ("pattern: '^-?\\d+$'", ["AC", "AC", "RTE"]),
    ] {
        desk.write(
            "a.yaml",
            format!("{rule}\nany_exit_code: true\nproblems: [tests]\n"),
        );
        desk.grade(&["a.yaml", "class"]).exits(0);
        assert_eq!(desk.grades("verdict"), verdicts, "{rule}");
    }
}

#[test]
fn a_checker_and_an_interactor_reach_the_results_and_the_autograder() {
    let desk = desk();
    let near = "import sys\ngot, want = (int(open(name).read()) for name in sys.argv[2:4])\n\
                sys.exit(0 if abs(got - want) <= 1 else 1)\n";
    let talk = "import sys\nprint(open(sys.argv[1]).read(), flush=True)\n\
                sys.exit(6 * 7 + (input() != open(sys.argv[2]).read().strip()))\n";
    desk.write(
        "week/a.yaml",
        "problems:\n- {problem: ../tests, name: near, checker: near_check.py}\n\
         - {problem: ../tests, name: talk, interactor: talk.py, convention: icpc}\n",
    )
    .write("week/near_check.py", near)
    .write("week/talk.py", talk)
    .write("week/ann/near.py", RIGHT.replace("+ b", "+ b + 1"))
    .write("week/ann/talk.py", RIGHT)
    .write("week/bo/near.py", WRONG)
    .write("week/bo/talk.py", NEARLY)
    .write("stub", "#!/bin/sh\n");
    desk.grade(&["week/a.yaml", "week"]).exits(0);
    assert_eq!(
        desk.grades("student verdict"),
        ["ann|AC", "ann|AC", "bo|WA", "bo|WA"]
    );
    let problems = &desk.results()["problems"];
    assert_eq!(problems[0]["rules"]["checker"], "near_check.py");
    assert_eq!(problems[1]["rules"]["interactor"], "talk.py");
    assert!(
        desk.read("out/index.html")
            .contains("checker: near_check.py")
    );
    desk.expect("AC", &["week/a.yaml", "week/ann"]);

    let export = "export week/a.yaml --problem near --format gradescope --binary stub --out a.zip";
    desk.cairn(&Vec::from_iter(export.split(' '))).exits(0);
    desk.write("week/near_check.py", near.replace("<= 1", "< 1"));
    desk.grade(&["week/a.yaml", "week"])
        .says("the tests or rules changed: AC → WA");

    Reply::of(desk.program("unzip").args(["-q", "a.zip", "-d", "site"])).exits(0);
    desk.write("one/sol.py", desk.read("week/ann/near.py"));
    desk.grade(&["--autograder", "site/problem", "one"])
        .exits(0);
    assert_eq!(desk.results()["score"], 100.0);
}

#[test]
fn at_home_each_file_is_judged_on_the_problem_that_it_is_named_after() {
    let desk = desk();
    desk.write(
        "a.yaml",
        "problems:\n- {problem: tests, name: first, languages: c}\n\
         - {problem: tests, name: second, files: 'q2*'}\n- {problem: tests, name: third}\n",
    )
    .write("first.py", RIGHT)
    .write("q2.py", RIGHT)
    .write("other.py", NEARLY);
    let all = desk.expect("CE", &["a.yaml"]);
    assert_eq!(all["problems"][1]["verdict"], "AC");
    assert_eq!(all["missing"], serde_json::json!(["third"]));
    desk.expect("AC", &["a.yaml", "q2.py"]);
    desk.expect("AC", &["a.yaml", "--problem", "second"]);
    desk.expect("WA", &["a.yaml", "other.py", "--problem", "third"]);
    desk.cairn(&["judge", "a.yaml", "other.py"])
        .exits(2)
        .says("--problem with one of: first, second, third");
}

#[test]
fn the_autograder_follows_the_rules_and_the_points() {
    let desk = desk();
    desk.write(
        "a.yaml",
        "points: 12\nper_test: true\nlanguages: [python]\n\
         problems: [{problem: tests, weight: 3}, {problem: a-plus-b, weight: 1}]\n",
    )
    .write("stub", "#!/bin/sh\n");
    let export = [
        "export",
        "a.yaml",
        "--format",
        "gradescope",
        "--binary",
        "stub",
        "--out",
        "a.zip",
    ];
    desk.cairn(&export).exits(2).says("--problem");
    desk.cairn(&[&export[..], &["--problem", "tests"]].concat())
        .exits(0);
    Reply::of(desk.program("unzip").args(["-q", "a.zip", "-d", "site"])).exits(0);
    // Version 1 would pass the rules over.
    assert!(
        desk.read("site/problem/autograder.json")
            .contains("\"version\":2")
    );
    for (file, source, score) in [("one/sol.py", NEARLY, 6.0), ("two/sol.c", RIGHT_C, 0.0)] {
        desk.write(file, source);
        desk.grade(&["--autograder", "site/problem", &file[..3]])
            .exits(0);
        assert_eq!(desk.results()["score"], score);
    }
}
