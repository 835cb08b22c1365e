//! The folder that `gen` writes, and how `judge` uses it.

use super::*;

#[test]
fn judge_prefers_the_written_tests_and_so_their_private_seed() {
    let desk = package(PRINT_SUM);
    desk.write("wrong.c", program(r#"puts("0");"#));
    let failed_input = |args: &[&str]| {
        let judgement = desk.expect("WA", &[&["sum", "wrong.c"], args].concat());
        std::path::PathBuf::from(
            judgement["tests"][0]["failure"]["input_path"]
                .as_str()
                .unwrap(),
        )
    };
    let written = desk.path("").canonicalize().unwrap().join("testcases/sum");
    assert!(!failed_input(&[]).starts_with(&written));
    desk.cairn(&["gen", "sum", "--seed", "77"]).exits(0);
    assert!(failed_input(&[]).starts_with(&written));
    assert!(!failed_input(&["--seed", "78"]).starts_with(&written));
    desk.cairn(&["gen", "sum"]).exits(0).says("seed 77");
}

#[test]
fn a_damaged_test_never_gives_a_wrong_verdict() {
    let desk = package(PRINT_SUM);
    desk.write("right.c", program(PRINT_SUM));
    desk.cairn(&["gen", "sum"]).exits(0);
    let answer = format!(
        "testcases/sum/{}.ans",
        names(&lock(&desk, "testcases/sum"))[0]
    );
    let right = desk.read(&answer);
    desk.write(&answer, "0".repeat(right.len()));
    desk.cairn(&["judge", "sum", "right.c"])
        .exits(0)
        .says("does not match its lockfile");
    desk.cairn(&["gen", "sum"]).exits(0);
    assert_eq!(desk.read(&answer), right);
}

#[test]
fn gen_removes_its_own_stale_files_and_no_others() {
    let desk = package(PRINT_SUM);
    desk.write("out/notes.txt", "mine")
        .write("out/secret/all/mine.in", "1\n5\n");
    desk.cairn(&["gen", "sum", "--out", "out"]).exits(0);
    let before = names(&lock(&desk, "out"));
    let edited = format!("out/{}.in", before.last().unwrap());
    desk.write(&edited, "edited");

    desk.write(
        "sum/generators/input.spec",
        SPEC.replace("subtask all", "subtask rest"),
    );
    desk.cairn(&["gen", "sum", "--out", "out"]).exits(0);
    assert!(
        !desk
            .path(format!("out/{}.ans", before.last().unwrap()))
            .exists()
    );
    assert_eq!(
        [edited.as_str(), "out/notes.txt", "out/secret/all/mine.in"].map(|name| desk.read(name)),
        ["edited", "mine", "1\n5\n"]
    );
}

#[test]
fn gen_writes_nothing_if_a_strangers_file_is_in_the_way() {
    let desk = package(PRINT_SUM);
    desk.write("sum/data/sample/1.in", "1\n7\n")
        .write("out/sample/1.in", "mine");
    desk.cairn(&["gen", "sum", "--out", "out", "--update"])
        .exits(2)
        .says("out/sample/1.in");
    assert_eq!(desk.read("out/sample/1.in"), "mine");
    assert!(!desk.path("out/secret").exists());
}

#[test]
fn the_written_folder_is_a_problem_of_its_own() {
    let desk = package(PRINT_SUM);
    desk.write("sum/data/sample/1.in", "2\n7 8\n")
        .write("right.c", program(PRINT_SUM));
    let written = desk
        .cairn(&["gen", "sum", "--out", "my tests", "--json"])
        .json();
    assert_eq!(desk.read("my tests/sample/1.ans"), "15\n");
    assert_eq!(
        desk.expect("AC", &["my tests", "right.c"])["total_tests"],
        written["tests"]
    );
}

#[test]
fn missing_answers_come_from_the_reference_and_follow_its_changes() {
    let desk = Desk::new();
    desk.test("1", "1\n4\n", "4\n")
        .write("tests/2.in", "2\r\n3 4\r\n")
        .write("right.c", program(PRINT_SUM));
    desk.cairn(&["judge", "tests", "right.c"])
        .exits(0)
        .says("1 passed, 1 with no answer");
    desk.write("ref.c", program(PRINT_SUM))
        .expect("AC", &["tests", "right.c", "--ref", "ref.c"]);
    desk.cairn(&["gen", "tests", "--ref", "ref.c", "--out", "out"])
        .exits(0);
    assert_eq!(desk.read("out/2.ans"), "7\n");
    desk.write("ref.c", program(r#"puts("4");"#))
        .expect("WA", &["tests", "right.c", "--ref", "ref.c"]);
    desk.write("ref.c", program("return 1;"));
    desk.cairn(&["judge", "tests", "right.c", "--ref", "ref.c"])
        .exits(3)
        .says("the reference failed");
    assert!(!desk.path("tests/2.ans").exists());
}
