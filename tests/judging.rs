//! `cairn judge` and `cairn run` on plain folders: comparison, reports and wrong calls.

use crate::common::Desk;

const ECHO: &str =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }\n";

/// With a program that echoes, each test's input is the output to be judged.
fn echoing(output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::new();
    desk.write("echo.c", ECHO).test("1", output, answer);
    desk
}

#[test]
fn line_ends_spaces_and_a_bom_are_forgiven_in_output_and_answer() {
    let desk = Desk::new();
    desk.test("1", "", "\u{feff}1 2  \r\n3").write(
        "odd.c",
        "#include <stdio.h>\nint main(void) { printf(\"\\xEF\\xBB\\xBF\" \"1 2 \\r\\n3\\r\\n\\n\"); }",
    );
    desk.expect("AC", &["tests", "odd.c"]);
    desk.expect("AC", &["tests", "odd.c", "--exact-lines"]);
}

#[test]
fn a_program_reads_a_plain_input_with_lf_and_no_bom() {
    let desk = Desk::new();
    desk.test("1", "\u{feff}a\r\nb\r\n", "97 10 98 10").write(
        "codes.c",
        "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) printf(\"%d \", c); }",
    );
    desk.expect("AC", &["tests", "codes.c"]);
}

#[test]
fn a_wrong_answer_says_how_it_is_wrong() {
    for (output, answer, words) in [
        ("ab\n", "a b\n", "a space or line break is missing"),
        ("1 2\n", "1\n", "too many tokens"),
        ("1\n", "1 2\n", "too few tokens"),
        ("", "1\n", "no output"),
        (
            "9007199254740993\n",
            "9007199254740992\n",
            "expected `9007199254740992`",
        ),
    ] {
        let json = echoing(output, answer).expect("WA", &["tests", "echo.c"]);
        assert!(
            json["tests"][0]["message"]
                .as_str()
                .unwrap()
                .contains(words),
            "{json}"
        );
    }
}

#[test]
fn flags_choose_the_comparison() {
    for (output, answer, flag, without, with) in [
        ("True\n", "true\n", "--case-sensitive", "AC", "WA"),
        ("1\n2\n", "1 2\n", "--exact-lines", "AC", "WA"),
        ("2\n1\n", "1\n2\n", "--any-order", "WA", "AC"),
        ("2 1\n3\n", "1 2\n3\n", "--any-order=tokens", "WA", "AC"),
        (
            "-0.0 1e-7\n",
            "0 0.0000001\n",
            "--tolerance=1e-9",
            "WA",
            "AC",
        ),
        ("nan\n", "1.0\n", "--tolerance=1e-6", "WA", "WA"),
    ] {
        let desk = echoing(output, answer);
        desk.expect(without, &["tests", "echo.c"]);
        desk.expect(with, &["tests", "echo.c", flag]);
    }
}

#[test]
fn a_huge_tolerance_draws_a_warning() {
    echoing("1\n", "2\n")
        .cairn(&["judge", "tests", "echo.c", "--tolerance", "1e6"])
        .exits(0)
        .says("warning: a tolerance");
}

#[test]
fn a_programs_odd_bytes_never_reach_the_terminal() {
    let desk = Desk::new();
    desk.test("1\x1b[2J", "\x1b[2J\n", "1\n").write(
        "odd.c",
        "#include <stdio.h>\nint main(void) { fwrite(\"\\x1b[2J\\0\\xff\", 1, 6, stdout); fputs(\"\\x1b]0;x\\a\", stderr); }",
    );
    let mut coloured = desk.command(&["judge", "tests", "odd.c", "--all"]);
    let reply =
        crate::common::Reply::of(coloured.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"));
    reply
        .exits(1)
        .says(r"\x1b[2J\x00\xff")
        .says("\x1b[31m")
        .never_says("\x1b[2J")
        .never_says("\x1b]0");
}

#[test]
fn the_report_on_a_huge_line_fits_a_screen_and_its_rerun_command_works() {
    let answer = "12 ".repeat(1_000_000);
    let mut output = answer.clone();
    output.replace_range(1_500_000..1_500_002, "99");
    let desk = echoing("1\n", "1\n");
    desk.test("2 big", output, answer).test("3", "1\n", "1\n");
    let reply = desk.cairn(&["judge", "tests", "echo.c"]);
    reply
        .exits(1)
        .says("line 1, token 500001: expected `12`, got `99`")
        .says("12 99 12")
        .says("tests/2 big.in");
    assert!(
        reply.stdout.lines().count() < 24 && reply.stdout.len() < 1500,
        "{reply}"
    );

    let rerun = desk.expect("WA", &["tests", "echo.c"])["rerun"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(rerun, "cairn judge tests echo.c --test '2 big'");
    let json = desk.expect("WA", &["tests", "echo.c", "--test", "2 big"]);
    assert_eq!(json["tests"].as_array().unwrap().len(), 1);
}

#[test]
fn debug_text_on_stderr_is_free_and_its_tail_is_shown_on_failure() {
    let desk = Desk::new();
    desk.test("1", "", "1\n").write(
        "chatty.c",
        "#include <stdio.h>\nint main(void) { static char buffer[65536]; setvbuf(stderr, buffer, _IOFBF, 65536);\n\
         for (int i = 0; i < 500000; i++) fprintf(stderr, \"debug line %d\\n\", i); puts(\"1\"); }",
    );
    desk.expect("AC", &["tests", "chatty.c", "--output-limit", "1"]);
    desk.test("1", "", "2\n")
        .cairn(&["judge", "tests", "chatty.c"])
        .says("debug line 499999")
        .never_says("line 1000\n");
}

#[test]
fn the_first_failure_in_order_decides_whatever_the_jobs() {
    let desk = Desk::new();
    desk.write(
        "sol.c",
        "#include <stdio.h>\n#include <unistd.h>\n\
         int main(void) { int n; scanf(\"%d\", &n); if (n == 3) usleep(300000); if (n > 3) return 1; printf(\"%d\", n % 3); }",
    );
    for number in 1..=12 {
        desk.test(
            &number.to_string(),
            format!("{number}\n"),
            format!("{number}\n"),
        );
    }
    for jobs in ["1", "4"] {
        let json = desk.expect("WA", &["tests", "sol.c", "--jobs", jobs]);
        let names: Vec<_> = json["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test["name"].as_str().unwrap())
            .collect();
        assert_eq!(names, ["1", "2", "3"]);
        assert_eq!(
            (json["score"].as_f64(), json["max_score"].as_f64()),
            (Some(0.0), Some(100.0))
        );
    }
    let json = desk.expect("WA", &["tests", "sol.c", "--all"]);
    assert_eq!(
        (
            json["tests"].as_array().unwrap().len(),
            &json["tests"][11]["verdict"]
        ),
        (12, &"RTE".into())
    );
}

#[test]
fn a_problem_without_tests_or_answers_is_never_accepted() {
    let desk = Desk::new();
    desk.write("echo.c", ECHO).write("tests/notes.md", "");
    let reply = desk.cairn(&["judge", "tests", "echo.c", "--json"]);
    assert!(
        reply.exits(2).json()["error"]
            .as_str()
            .unwrap()
            .contains("tests")
    );
    desk.write("tests/lonely.in", "1\n")
        .cairn(&["judge", "tests", "echo.c"])
        .exits(2)
        .says("`lonely` has no answer");
    desk.expect("AC", &["tests", "echo.c", "--ref", "echo.c"]);
}

#[test]
fn an_empty_input_or_answer_is_a_test_like_any_other() {
    echoing("", "").expect("AC", &["tests", "echo.c"]);
    echoing("1\n", "").expect("WA", &["tests", "echo.c"]);
}

#[test]
fn a_reference_that_fails_is_a_judge_error() {
    let desk = Desk::new();
    desk.write("echo.c", ECHO)
        .write("tests/1.in", "1\n")
        .write("crash.c", "int main(void) { return 9; }");
    desk.cairn(&["judge", "tests", "echo.c", "--ref", "crash.c"])
        .exits(3)
        .says("reference")
        .says("exit code 9");
    desk.write("broken.c", "int main(")
        .cairn(&["judge", "tests", "echo.c", "--ref", "broken.c"])
        .exits(3);
}

#[test]
fn a_wrong_call_is_exit_2_in_json_too() {
    let desk = echoing("1\n", "1\n");
    for extra in [
        &["--time-limit", "0"][..],
        &["--time-limit", "nan"],
        &["--tolerance", "x"],
        &["--test", "7"],
        &["--input-file", "../x"],
        &["--jobs", "0"],
    ] {
        let reply = desk.cairn(&[&["judge", "tests", "echo.c", "--json"], extra].concat());
        assert!(reply.exits(2).json()["error"].is_string(), "{reply}");
    }
    desk.cairn(&["judge", "tests", "gone.c"])
        .exits(2)
        .says("gone.c");
    desk.cairn(&["judge", "stone-rwo", "echo.c"])
        .exits(2)
        .says("stone-row");
}

#[test]
fn run_passes_input_and_output_through_and_reports_usage() {
    let desk = Desk::new();
    desk.write("echo.c", ECHO)
        .write("crash.c", "int main(void) { return 3; }")
        .write("broken.c", "int main(");
    let reply = desk.cairn_with_input(&["run", "echo.c"], "typed\n");
    assert_eq!(
        reply.exits(0).says("time ").says("memory ").stdout,
        "typed\n"
    );
    assert_eq!(
        desk.cairn_with_input(&["run", "echo.c", "--json"], "typed\n")
            .exits(0)
            .json()["stdout"],
        "typed\n"
    );
    desk.cairn(&["run", "crash.c"])
        .exits(1)
        .says("RTE exit code 3");
    desk.cairn(&["run", "broken.c"])
        .exits(1)
        .says("compile error");
}

#[test]
fn completions_name_the_commands() {
    Desk::new()
        .cairn(&["completions", "bash"])
        .exits(0)
        .says("stress");
}

#[test]
fn each_command_gets_a_manual_page() {
    let desk = Desk::new();
    desk.cairn(&["man", "--out", "man/man1"]).exits(0);
    assert!(desk.read("man/man1/cairn.1").contains("stress"));
    assert!(desk.read("man/man1/cairn-judge.1").contains("watch"));
}
