//! Small failing inputs in feedback, and the class grouped by mistake.

use super::*;
use crate::common::browser::Browser;
use crate::hunt::{self, sum_after};

/// A problem with a spec, and a class with two mistakes that two students share each.
fn class() -> Desk {
    let desk = hunt::desk("a: 1..1e9, b: 1..1e9\n");
    for (name, first) in [
        ("ann", "if (a > 1000) a++;"),
        ("bo", "a += 1000 < a;"),
        ("cy", "if (b >= 50) return 3;"),
        ("di", "if (49 < b) return 3;"),
        ("ed", "if (a > 1000) a--;"),
        ("fay", ""),
    ] {
        desk.write(format!("class/{name}.c"), sum_after(first));
    }
    desk
}

/// Each group as its input, its verdict and its students.
fn mistakes(desk: &Desk) -> Vec<String> {
    let line = |it: &Value| format!("{} {} {}", it["input"], it["verdict"], it["students"]);
    let results = desk.results();
    let groups = results["mistakes"].as_array().unwrap().iter();
    groups.map(|it| line(it).replace('"', "")).collect()
}

#[test]
fn feedback_leads_with_a_shrunk_input_and_the_report_groups_by_it() {
    let desk = class();
    desk.grade(&["sum", "class"])
        .exits(0)
        .says("Shared mistakes");
    assert_eq!(
        mistakes(&desk),
        [
            r"1 50\n RTE [cy,di]",
            r"1001 1\n WA [ann,bo]",
            r"1001 1\n WA [ed]"
        ]
    );
    let feedback = desk.read("out/feedback/ann.txt");
    let lines: Vec<&str> = feedback.lines().skip(4).take(4).collect();
    assert_eq!(
        lines,
        [
            "Start here: your program for sum fails on this input (wrong answer).",
            "  input    1001 1",
            "  expected 1002",
            "  got      1003"
        ]
    );
    assert!(!desk.read("out/feedback/fay.txt").contains("Start here"));

    let browser = Browser::start();
    browser.open_file(&desk.path("out/index.html"));
    assert_eq!(browser.texts("#mistakes bdi"), ["cy", "di", "ann", "bo"]);
    assert_eq!(
        browser.texts("#mistakes pre"),
        ["1 50", "51", "1001 1", "1002", "1003"]
    );
    browser.resize(390, 800);
    let fits = "return document.documentElement.scrollWidth <= innerWidth";
    assert_eq!(browser.run(fits), true);

    // What is stored is used as it is, so nothing was searched for again.
    let stored = desk.read("out/.cairn/examples.json");
    desk.write("out/.cairn/examples.json", stored.replace("1003", "kept"));
    desk.grade(&["sum", "class"]).exits(0);
    assert!(desk.read("out/feedback/ann.txt").contains("got      kept"));
    desk.write("out/.cairn/examples.json", "torn");
    desk.grade(&["sum", "class"]).exits(0);
    assert_eq!(desk.read("out/feedback/ann.txt"), feedback);

    desk.write("off.yaml", "problems: [./sum]\nfailing_input: false\n");
    for call in [
        &["sum", "class", "--no-failing-input"][..],
        &["sum", "class", "--reveal", "score"],
        &["off.yaml", "class"],
    ] {
        desk.grade(call).exits(0);
        let feedback = desk.read("out/feedback/ann.txt");
        assert!(!feedback.contains("input"), "{call:?}: {feedback}");
    }
}

#[test]
fn no_hidden_test_is_shown_even_if_it_is_the_smallest_failing_input() {
    let desk = hunt::desk("a: 1..1e9, b: 1..1e9\n");
    for (name, a, b) in [("edge", 1001, 1), ("only", 600613, 77)] {
        desk.write(format!("sum/data/secret/{name}.in"), format!("{a} {b}\n"))
            .write(
                format!("sum/data/secret/{name}.ans"),
                format!("{}\n", a + b),
            );
    }
    desk.write("class/ann.c", sum_after("if (a > 1000) a++;"))
        .write("class/bo.c", sum_after("if (a == 600613 && b == 77) a++;"));
    desk.grade(&["sum", "class"]).exits(0);
    assert_eq!(desk.grades("verdict"), ["WA", "WA"]);
    let results = desk.results();
    let input = results["results"][0]["failing_input"]["input"].as_str();
    let (a, _) = input.unwrap().split_once(' ').unwrap();
    assert!(a.parse::<u64>().unwrap() > 1000);
    assert_ne!(input, Some("1001 1\n"));
    assert!(!desk.read("out/feedback/bo.txt").contains("600613"));
    assert!(mistakes(&desk).contains(&r"600613 77\n WA [bo]".into()));
}

#[test]
fn without_a_spec_only_a_sample_leads_and_groups_go_by_tests() {
    let desk = desk();
    desk.test("sample1", "5 6\n", "11\n");
    desk.write("class/ann.py", NEARLY)
        .write("class/bo.py", NEARLY.replace("abs(a)", "max(a, -a)"))
        .write("class/cy.py", WRONG);
    desk.grade(&["tests", "class"]).exits(0).says("on test 3");
    assert_eq!(
        mistakes(&desk),
        [r"-7654 1\n WA [ann,bo]", r"5 6\n WA [cy]"]
    );
    assert!(!desk.read("out/feedback/ann.txt").contains("7654"));
    let lead = "(wrong answer).\n  input    5 6\n  expected 11\n  got      0\n";
    assert!(desk.read("out/feedback/cy.txt").contains(lead));
}

#[test]
fn a_guessed_program_below_full_marks_is_listed_until_the_teacher_chooses() {
    let desk = desk();
    desk.write("class/ann/main.py", NEARLY)
        .write("class/ann/final.py", RIGHT)
        .write("class/bo/main.py", RIGHT)
        .write("class/bo/draft.py", NEARLY);
    let listed = || {
        let call = ["tests", "class", "--per-test", "--json"];
        desk.grade(&call).exits(0).json()["attention"].take()
    };
    let attention = listed();
    assert_eq!(desk.grades("score"), ["66.6667", "100"]);
    assert_eq!(attention.as_array().unwrap().len(), 1);
    assert_eq!(attention[0]["student"], "ann");
    let reason = attention[0]["reason"].as_str().unwrap();
    assert!(reason.contains("`main.py` was chosen from"), "{reason}");

    desk.write("out/overrides.csv", "student,file\nann,main.py\n");
    assert_eq!(listed(), serde_json::json!([]));
}
