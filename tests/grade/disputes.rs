//! When the class agrees with itself against the reference, that is said first.

use super::*;

/// Programs that print `answers`, and two more tests whose answers are `stored`.
fn class(stored: [&str; 2], answers: &[&str]) -> Desk {
    let desk = desk();
    desk.test("2-bigger", "90000 10000\n", stored[1])
        .test("4-big", "900 100\n", stored[0]);
    for (number, answer) in answers.iter().enumerate() {
        desk.write(
            format!("class/s{number}.py"),
            RIGHT.replace("a + b", answer),
        );
    }
    desk
}

#[test]
fn a_wrong_answer_is_reported_first_with_the_smallest_input_and_again_on_a_regrade() {
    let like_reference = "(a + b) % 256 if a > 0 else a + b";
    let desk = class(
        ["232", "160"],
        &[
            "a + b",
            "b + a",
            "f' {a + b} '",
            like_reference,
            "0",
            "abs(a) + b",
        ],
    );
    let mut journals = Vec::new();
    for judged in ["6 distinct programs", "0 distinct programs"] {
        let reply = desk.grade(&["tests", "class"]);
        reply
            .exits(0)
            .says(judged)
            .says("3 of the 4 programs")
            .says("also on  2-bigger");
        assert!(
            reply
                .stdout
                .starts_with("The reference of tests may be wrong"),
            "{reply}"
        );
        let found = &desk.results()["disputes"][0];
        let shown = ["test", "input", "expected", "actual"].map(|key| found[key].as_str().unwrap());
        assert_eq!(shown, ["4-big", "900 100", "232", "1000"]);
        assert_eq!(desk.grades("score"), ["0", "0", "0", "100", "0", "0"]);
        journals.push(desk.read("out/.cairn/journal.jsonl"));
    }
    assert_eq!(journals[0], journals[1]);
    let page = desk.read("out/index.html");
    assert!(page.find("may be wrong").unwrap() < page.find("<dt>Marked").unwrap());
    assert!(!desk.read("out/feedback/s0.txt").contains("900"));
}

#[test]
fn checking_a_suspect_test_waits_out_one_timeout_for_each_program() {
    let desk = desk();
    for name in ["ann", "bo"] {
        let program = format!("{name} = input()\nwhile {name} != '1 2': pass\nprint(4)\n");
        desk.write(format!("class/{name}.py"), program);
    }
    desk.grade(&["tests", "class", "--time-limit", "0.3"])
        .exits(0)
        .never_says("may be wrong");
    let journal = desk.read("out/.cairn/journal.jsonl");
    let lines = journal.lines().filter(|line| line.contains("TLE"));
    let test_counts = lines.map(|line| {
        let entry: serde_json::Value = serde_json::from_str(line).unwrap();
        entry["judgement"]["tests"].as_array().unwrap().len()
    });
    assert_eq!(Vec::from_iter(test_counts), [2, 2]);
}

#[test]
fn a_hard_test_or_a_minority_raises_no_alarm() {
    let slips = |wrong: &str| format!("a + b if a < 500 else {wrong}");
    let late = |last: u8| slips(&format!("'7\\n' * 99 + '{last}'"));
    let right = || "a + b".to_owned();
    for answers in [
        vec![right(), slips("1"), slips("2"), slips("3"), slips("4")],
        vec![right(), slips("1"), slips("1"), slips("3"), slips("a // 0")],
        vec![right(), right(), slips("1"), slips("1")],
        vec![right(), late(1), late(2), late(3)],
        vec![right(), slips("''"), slips("''")],
        // These agree, but each fails another test too.
        vec![
            right(),
            format!("5 if a < 0 else {}", slips("1")),
            format!("6 if a < 0 else {}", slips("1")),
        ],
    ] {
        let answers: Vec<&str> = answers.iter().map(String::as_str).collect();
        let desk = class(["1000", "100000"], &answers);
        let json = desk.grade(&["tests", "class", "--json"]).exits(0).json();
        assert_eq!(json["disputes"].as_array().unwrap().len(), 0, "{answers:?}");
    }
}
