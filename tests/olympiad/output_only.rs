//! Tasks whose submissions are the outputs themselves.

use super::{CMS_CHECKER, earns, printing, stored_task};
use crate::common::{Desk, Reply};

#[test]
fn each_file_is_judged_on_the_test_that_it_is_named_after() {
    let desk = stored_task(&[1, 2, 3, 4], "output_only: true\n");
    desk.write("task/check/checker.py", CMS_CHECKER)
        .write("mine/output_000.txt", "2\n")
        .write("mine/Output1.txt", "5\r\n")
        .write("mine/2.out", "6\n")
        .write("mine/input_003.txt", "8\n")
        .write("mine/output_9.txt", "8\n")
        .write("mine/solve.py", printing("2 * n"));
    assert_eq!(earns(&desk, "task", "mine"), "WA 62.5");
    desk.cairn(&["judge", "task", "mine"])
        .says("no output file was submitted")
        .says("named after no test, so not judged: output_9.txt");
    Reply::of(
        desk.program("python3")
            .args(["-m", "zipfile", "-c", "mine.zip", "mine"]),
    )
    .exits(0);
    assert_eq!(earns(&desk, "task", "mine.zip"), "WA 62.5");
    assert_eq!(earns(&desk, "task", "mine/2.out"), "WA 25");
    assert_eq!(earns(&desk, "task", "mine/solve.py"), "AC 100");

    desk.cairn(&["doctor", "outputs"])
        .exits(2)
        .says("there is no language `outputs`");

    desk.write("mine/002.ans", "6\n");
    desk.cairn(&["judge", "task", "mine"])
        .exits(2)
        .says("both outputs for test `secret/002`");
}

#[test]
fn a_submit_answer_package_is_verified_by_its_folders_of_outputs() {
    let desk = Desk::new();
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\ntype: submit-answer\n",
    )
    .write("p/submissions/accepted/both/a.ans", "1\n")
    .write("p/submissions/accepted/both/b.ans", "2\n")
    .write("p/submissions/wrong_answer/one/secret/a.out", "1\n");
    for (name, answer) in [("a", 1), ("b", 2)] {
        desk.write(format!("p/data/secret/{name}.in"), name)
            .write(format!("p/data/secret/{name}.ans"), format!("{answer}\n"));
    }
    let report = desk.cairn(&["verify", "p", "--json"]).exits(0).json();
    let verdicts = report["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["verdict"].as_str());
    assert_eq!(Vec::from_iter(verdicts), [Some("AC"), Some("WA")]);

    desk.cairn(&["export", "p", "--format", "2025-09", "--out", "q"])
        .exits(0);
    assert_eq!(earns(&desk, "q", "q/submissions/accepted/both"), "AC 100");
    desk.cairn(&["export", "p", "--format", "legacy", "--out", "r"])
        .exits(2)
        .says("submitted outputs");
}
