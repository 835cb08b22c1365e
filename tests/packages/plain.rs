use std::os::unix::fs::symlink;

use super::{ECHO, test_names};
use crate::common::Desk;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("echo.c", ECHO);
    desk
}

#[test]
fn tests_are_found_at_any_depth_in_any_letter_case_and_in_natural_order() {
    let desk = desk();
    desk.test("10", "a", "a")
        .test("2", "b", "b")
        .test("big/x y", "c", "c");
    desk.write("tests/Case1.IN", "d")
        .write("tests/case1.OUT", "d");
    desk.write("tests/.git/x.in", "")
        .write("tests/node_modules/x.in", "");
    assert_eq!(
        test_names(&desk.expect("AC", &["tests", "echo.c"])),
        ["2", "10", "big/x y", "Case1"]
    );
}

#[test]
fn an_ans_file_wins_over_an_out_file() {
    let desk = desk();
    desk.test("1", "right", "right")
        .write("tests/1.out", "left by an earlier run");
    desk.expect("AC", &["tests", "echo.c"]);
}

#[test]
fn the_test_folder_of_oj_is_read_with_its_samples() {
    let desk = desk();
    desk.write("test/sample-1.in", "1")
        .write("test/sample-1.out", "1");
    desk.write("test/mine.in", "2").write("test/mine.out", "2");
    let json = desk.expect("AC", &[".", "echo.c"]);
    assert_eq!(test_names(&json), ["sample-1", "mine"]);
    assert_eq!(
        [&json["tests"][0]["sample"], &json["tests"][1]["sample"]],
        [true, false]
    );
}

#[test]
fn the_program_reads_lf_and_no_bom_however_the_files_were_saved() {
    let desk = Desk::new();
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    desk.write("hex.py", "import sys\nprint(sys.stdin.buffer.read().hex())");
    desk.test("crlf", "1\r\n2\r\n", "310a320a\r\n")
        .test("bom", "\u{FEFF}1\n", "\u{FEFF}310a");
    desk.test("utf16", utf16("\u{FEFF}1\r\n"), utf16("\u{FEFF}310a\r\n"))
        .test("binary", b"ab\0\r\n", "6162000d0a");
    desk.expect("AC", &["tests", "hex.py"]);
    assert_eq!(desk.read("tests/crlf.in"), "1\r\n2\r\n");
}

#[test]
fn a_small_problem_yaml_sets_limits_and_leaves_the_rest_plain() {
    let desk = desk();
    desk.test("1", "1.0\r\n", "1.001").write(
        "tests/problem.yaml",
        "name: Mine\nlimits:\n  time_limit: 3.5\n",
    );
    let json = desk.expect("WA", &["tests", "echo.c"]);
    assert_eq!(json["limits"]["cpu_ms"], 3500);
    assert_eq!(json["limits"]["memory_bytes"], 512 << 20);
    desk.write(
        "tests/problem.yaml",
        "validator_flags: float_tolerance 0.01\n",
    );
    desk.expect("AC", &["tests", "echo.c"]);
}

#[test]
fn a_scoring_folder_gives_each_test_an_equal_share() {
    let desk = desk();
    desk.test("1", "a", "x")
        .test("2", "b", "b")
        .test("3", "c", "c")
        .test("4", "d", "d");
    desk.write("tests/problem.yaml", "type: scoring");
    assert_eq!(desk.expect("WA", &["tests", "echo.c"])["score"], 75.0);
}

#[test]
fn the_output_limit_is_twice_the_largest_answer() {
    let desk = desk();
    desk.test("1", "a", "b").test("2", "", "");
    std::fs::File::options()
        .write(true)
        .open(desk.path("tests/2.ans"))
        .unwrap()
        .set_len(40 << 20)
        .unwrap();
    assert_eq!(
        desk.expect("WA", &["tests", "echo.c"])["limits"]["output_bytes"],
        80 << 20
    );
}

#[test]
fn an_answer_without_an_input_is_warned_of_and_a_link_loop_is_harmless() {
    let desk = desk();
    desk.test("1", "a", "a").write("tests/2.ans", "b");
    symlink("..", desk.path("tests/up")).unwrap();
    desk.cairn(&["judge", "tests", "echo.c"])
        .exits(0)
        .says("2.ans has no `.in` file");
}

#[test]
fn what_is_no_problem_is_refused_with_a_hint() {
    let desk = desk();
    desk.cairn(&["judge", "stone-rwo", "echo.c"])
        .exits(2)
        .says("try `stone-row`");
    desk.cairn(&["judge", "echo.c", "echo.c"])
        .exits(2)
        .says("not a zip");
    desk.write("polygon/problem.xml", "<problem/>");
    desk.cairn(&["judge", "polygon", "echo.c"])
        .exits(2)
        .says("cairn import");
    desk.test("1", "a", "a");
    symlink("absent", desk.path("tests/2.in")).unwrap();
    desk.cairn(&["judge", "tests", "echo.c"])
        .exits(2)
        .says("2.in");
}
