//! Scores, weights, and what feedback gives away.

use super::*;

fn two_problems() -> Desk {
    let desk = desk();
    desk.write("week/double/1.in", "4\n").write("week/double/1.ans", "8\n").write(
        "week/work.yaml",
        "version: 1\ntitle: Week 1\npoints: 20\nproblems:\n\
         - {problem: ../tests, name: sum, weight: 3, per_test: true, files: 'q1*'}\n- {problem: double, weight: 1}\n",
    );
    desk
}

const DOUBLE: &str = "print(2 * int(input()))\n";

#[test]
fn an_assignment_weighs_its_problems_and_finds_each_file() {
    let desk = two_problems();
    desk.write("class/ann/Q1.py", NEARLY)
        .write("class/ann/double/main.py", DOUBLE);
    desk.write("class/bo_sum.py", RIGHT)
        .write("class/cy/MySum.py", RIGHT)
        .write("class/cy/other.py", DOUBLE);
    desk.grade(&["week/work.yaml", "class"])
        .exits(0)
        .says("nothing says which problem `other.py` is for");
    assert_eq!(
        desk.grades("student problem score status"),
        [
            "ann|sum|66.6667|graded",
            "ann|double|100|graded",
            "bo|sum|100|graded",
            "bo|double||missing",
            "cy|sum|100|graded",
            "cy|double||unmarked"
        ]
    );
    let totals: Vec<String> = desk
        .table("out/totals.csv")
        .iter()
        .map(|row| row["total"].clone())
        .collect();
    assert_eq!(totals, ["15", "15", ""]);
}

#[test]
fn a_contest_file_and_a_folder_for_each_problem_do_too() {
    let desk = two_problems();
    desk.write(
        "contest.yaml",
        "name: Cup\nduration: 2h\nfreeze: 1h\nproblems: [tests, week/double]\n",
    );
    desk.write("class/A/ann.py", RIGHT)
        .write("class/double/ann.py", DOUBLE);
    desk.grade(&["contest.yaml", "class"]).exits(0);
    assert_eq!(
        desk.grades("student problem score"),
        ["ann|tests|100", "ann|double|100"]
    );
}

#[test]
fn a_faulty_assignment_file_is_refused_with_its_line() {
    let desk = desk();
    desk.write("class/ann.py", RIGHT);
    for (file, cause) in [
        ("version: 2\nproblems: [tests]", "newer cairn"),
        (
            "problems:\n- problem: tests\n  wieght: 2",
            "did you mean `weight`",
        ),
        ("problems: [tests]\nlate_penalty: 0.1", "a.yaml:2"),
        ("problems: [tests, tests]", "two problems are called"),
        ("title: x", "no problems"),
    ] {
        desk.write("a.yaml", file)
            .grade(&["a.yaml", "class"])
            .exits(2)
            .says(cause);
    }
}

#[test]
fn nine_ninths_are_full_marks_and_a_problem_may_be_worth_nothing() {
    let desk = desk();
    for (problem, groups, worth) in [("ninths", 9, 100.0 / 9.0), ("free", 1, 0.0)] {
        desk.write(format!("{problem}/problem.yaml"), "type: scoring\n");
        for group in 0..groups {
            let folder = format!("{problem}/data/secret/g{group}");
            desk.write(
                format!("{folder}/testdata.yaml"),
                format!("accept_score: {worth}\nrange: 0 {worth}\n"),
            );
            desk.write(format!("{folder}/1.in"), format!("{group} 0\n"))
                .write(format!("{folder}/1.ans"), format!("{group}\n"));
        }
        desk.write(format!("class/ann/{problem}.py"), RIGHT);
    }
    desk.write("a.yaml", "problems: [ninths, free]")
        .grade(&["a.yaml", "class"])
        .exits(0);
    assert_eq!(desk.grades("score max_score"), ["100|100", "0|0"]);
    assert_eq!(desk.table("out/totals.csv")[0]["total"], "100");
}

#[test]
fn feedback_shows_of_hidden_tests_only_what_the_teacher_chose() {
    let desk = desk();
    desk.write("class/ann.py", "import sys\nsys.exit(input())\n")
        .write("class/bo.py", NEARLY);
    desk.write(
        "out/overrides.csv",
        "student,score,reason\nann,5,worked with Bo\n",
    );
    for (level, names, first, last) in [
        ("score", false, false, false),
        ("verdicts", true, false, false),
        ("first", true, true, false),
        ("all", true, true, true),
    ] {
        desk.grade(&["tests", "class", "--per-test", "--reveal", level])
            .exits(0);
        let feedback = desk.read("out/feedback/ann.txt");
        let shown = [" ms ", "1 2", "7654"].map(|words| feedback.contains(words));
        assert_eq!(shown, [names, first, last], "{level}: {feedback}");
        assert!(!feedback.contains("Bo"), "{feedback}");
    }
    desk.grade(&["tests", "class", "--per-test"]).exits(0);
    assert!(!desk.read("out/feedback/bo.txt").contains("765"));
}

#[test]
fn a_result_records_what_it_rests_on() {
    let desk = desk();
    desk.write("class/ann.py", RIGHT)
        .grade(&["tests", "class", "--time-limit", "3"])
        .exits(0);
    let results = desk.results();
    let result = &results["results"][0];
    assert_eq!(
        (&results["schema"], &result["limits"]["cpu_ms"]),
        (&1.into(), &3000.into())
    );
    assert_eq!(result["tests_hash"], results["problems"][0]["tests_hash"]);
    let judged = desk.expect("AC", &["tests", "class/ann.py"]);
    for fact in ["source_hash", "compiler", "sandbox"] {
        assert!(
            result[fact].is_string() && result[fact] == judged[fact],
            "{fact} in {result}"
        );
    }
}

#[test]
fn a_seed_makes_other_tests() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "limits: {time_limit: 2}\n")
        .write("p/generators/input.spec", "a: 1..999, b: 1..999\n");
    desk.write("p/submissions/accepted/sum.c", RIGHT_C)
        .write("class/ann.c", RIGHT_C);
    let hashes = [&[][..], &["--seed", "7"]].map(|seed| {
        desk.grade(&[&["p", "class"], seed].concat()).exits(0);
        assert_eq!(desk.grades("score"), ["100"]);
        desk.results()["problems"][0]["tests_hash"].clone()
    });
    assert_ne!(hashes[0], hashes[1]);
    assert_eq!(desk.results()["problems"][0]["seed"], 7);
}

#[test]
fn a_language_that_is_not_installed_is_no_zero() {
    let desk = desk();
    desk.write(
        desk.config_dir().join("config.toml"),
        "version = 1\n[languages.c]\ntools = ['no-such-compiler']\n",
    );
    desk.write("class/ann.c", RIGHT_C)
        .grade(&["tests", "class"])
        .exits(0)
        .says("install");
    assert_eq!(desk.grades("verdict score status"), ["||unmarked"]);
}

#[test]
fn a_compile_without_end_costs_nobody_else() {
    let desk = desk();
    desk.write("tests/problem.yaml", "limits: {compilation_time: 1}\n");
    let doubling: String = (1..40)
        .map(|n| format!("#define A{n} A{0} A{0}\n", n - 1))
        .collect();
    desk.write("class/ann.c", format!("#define A0\n{doubling}A39\n"))
        .write("class/bo.c", RIGHT_C);
    desk.grade(&["tests", "class"]).exits(0);
    assert_eq!(desk.grades("verdict score"), ["CE|0", "AC|100"]);
}
