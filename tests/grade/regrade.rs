//! Running again: what is judged, what moves, and what never does.

use super::*;

fn graded() -> Desk {
    let desk = desk();
    desk.write("class/ann.py", RIGHT)
        .write("class/bo.py", NEARLY)
        .grade(&["tests", "class"])
        .exits(0);
    desk
}

/// How many programs were judged, and the marks that moved.
fn again(desk: &Desk, args: &[&str]) -> (u64, Vec<String>) {
    let json = desk
        .grade(&[&["tests", "class", "--json"], args].concat())
        .exits(0)
        .json();
    let line = |it: &Value| {
        format!(
            "{} {} {} {}",
            it["student"], it["old"], it["new"], it["reason"]
        )
        .replace('"', "")
    };
    (
        json["judged"].as_u64().unwrap(),
        json["changes"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect(),
    )
}

#[test]
fn only_what_changed_is_judged_and_each_move_has_its_cause() {
    let desk = graded();
    assert_eq!(again(&desk, &[]), (0, vec![]));
    desk.write("class/bo.py", RIGHT).write("class/cy.py", RIGHT);
    let moves = [
        "bo 0.0 100.0 the source changed: WA → AC",
        "cy null 100.0 newly handed in",
    ];
    assert_eq!(again(&desk, &[]), (2, moves.map(String::from).into()));

    std::fs::remove_file(desk.path("class/cy.py")).unwrap();
    desk.test("4", "1 1\n", "3\n");
    let reply = desk.grade(&["tests", "class"]);
    reply
        .exits(0)
        .says("100 → 0  the tests changed: AC → WA on 4")
        .says("no longer among");
    assert!(!desk.path("out/feedback/cy.txt").exists());
    assert_eq!(again(&desk, &["--time-limit", "5"]), (2, vec![]));
    assert_eq!(again(&desk, &["--rejudge"]), (2, vec![]));
    assert_eq!(again(&desk, &[]), (0, vec![]));
}

#[test]
fn a_judge_error_keeps_the_earlier_mark_and_is_shown() {
    let desk = graded();
    desk.write("tests/output_validator/check.py", "raise SystemExit(7)\n")
        .write("class/cy.py", RIGHT);
    for _ in 0..2 {
        desk.grade(&["tests", "class"])
            .exits(3)
            .says("judge error")
            .never_says("moved");
        assert_eq!(
            desk.grades("verdict score status"),
            ["AC|100|kept", "WA|0|kept", "JE||unmarked"]
        );
    }
    std::fs::remove_dir_all(desk.path("tests/output_validator")).unwrap();
    assert_eq!(
        again(&desk, &[]),
        (
            1,
            vec!["cy null 100.0 it could not be judged before".into()]
        )
    );
}

#[test]
fn an_override_survives_with_its_reason() {
    let desk = graded();
    let decisions = "Student;Score;Reason\r\nBO;62,5;the statement was unclear\r\n";
    desk.write("out/overrides.csv", decisions);
    assert_eq!(
        again(&desk, &[]),
        (
            0,
            vec!["bo 0.0 62.5 overridden: the statement was unclear".into()]
        )
    );
    desk.write("class/bo.py", WRONG);
    assert_eq!(again(&desk, &["--rejudge"]), (2, vec![]));
    assert_eq!(
        desk.grades("score status note")[1],
        "62.5|overridden|overridden: the statement was unclear"
    );
    assert_eq!(desk.read("out/overrides.csv"), decisions);

    for (row, cause) in [
        ("boo,5,x", "did you mean `bo`"),
        ("bo,5,", "no reason"),
        ("bo,lots,x", "overrides.csv:2"),
    ] {
        desk.write(
            "out/overrides.csv",
            format!("student,score,reason\n{row}\n"),
        );
        desk.grade(&["tests", "class"]).exits(2).says(cause);
    }
}

#[test]
fn a_report_that_was_edited_is_set_aside_not_lost() {
    let desk = graded();
    desk.write("out/feedback/bo.txt", "Mind the sign!");
    desk.grade(&["tests", "class"])
        .exits(0)
        .says("out/edited/1/feedback/bo.txt");
    assert_eq!(desk.read("out/edited/1/feedback/bo.txt"), "Mind the sign!");
    desk.grade(&["tests", "class"])
        .exits(0)
        .never_says("edited");
}

#[test]
fn a_torn_journal_costs_only_its_last_line() {
    let desk = graded();
    let journal = desk.read("out/.cairn/journal.jsonl");
    desk.write("out/.cairn/journal.jsonl", &journal[..journal.len() - 20]);
    assert_eq!(again(&desk, &[]), (1, vec![]));
    assert_eq!(again(&desk, &[]), (0, vec![]));
}

#[test]
fn a_write_that_fails_leaves_the_earlier_results_whole() {
    let desk = graded();
    let files = [
        "out/grades.csv",
        "out/results.json",
        "out/index.html",
        "out/students/bo.html",
    ];
    let before = files.map(|file| desk.read(file));
    desk.write("out/overrides.csv", "student,score,reason\nbo,50,appeal\n");
    // A bound on file size fails writes as a full disk does, and needs no mount.
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" grade tests class --out out";
    Reply::of(
        desk.program("bash")
            .args(["-c", script, crate::common::BINARY]),
    )
    .exits(2)
    .says("can't write");
    assert_eq!(files.map(|file| desk.read(file)), before);
    assert_eq!(
        again(&desk, &[]),
        (0, vec!["bo 0.0 50.0 overridden: appeal".into()])
    );
}

#[test]
fn two_runs_do_not_share_a_folder() {
    let desk = graded();
    let held = std::fs::File::open(desk.path("out/.cairn")).unwrap();
    held.lock().unwrap();
    desk.grade(&["tests", "class"])
        .exits(2)
        .says("another cairn");
}
