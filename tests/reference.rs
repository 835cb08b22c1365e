//! A reference is checked before its answers are believed, and a killed `gen` can be run again.

use std::fs;

use crate::common::{Desk, Reply};

/// Prints the word that it reads into a buffer of `room` bytes. The padding keeps a plain build from crashing.
fn echo(room: usize) -> String {
    format!(
        "#include <stdio.h>\nchar before[64], word[{room}], after[64];\nint main(void) {{\n\
         for (int at = 0, c; (c = getchar()) > ' '; at++) putchar(word[at] = c);\n\
         return before[0] + after[63] + !word[0]; }}\n"
    )
}

fn package(spec: &str, name: &str, reference: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "limits: {time_limit: 2}\n")
        .write("p/generators/input.spec", spec)
        .write(format!("p/submissions/accepted/{name}"), reference);
    desk
}

fn overflowing() -> Desk {
    let desk = package("s: string(1..12, \"a\")\n", "reference.c", &echo(8));
    desk.write("class/right.c", echo(99));
    desk
}

#[test]
fn an_overflow_stops_every_command_with_its_line_and_the_smallest_input() {
    let desk = overflowing();
    for command in [
        &["gen", "p"][..],
        &["judge", "p", "class/right.c"],
        &["export", "p", "--format", "legacy", "--out", "q"],
        #[cfg(feature = "grade")]
        &["grade", "p", "class", "--out", "marks"],
        #[cfg(feature = "grade")]
        &["grade", "p", "class", "--out", "marks"],
    ] {
        desk.cairn(command)
            .exits(3)
            .says("at reference.c:4")
            .says(" aaaaaaaaa\n")
            .says("--trust-ref");
    }
    assert!(!desk.path("testcases").exists());
    desk.cairn(&["verify", "p"])
        .exits(1)
        .says("faults in reference")
        .says("at reference.c:4");
}

#[test]
fn a_flag_or_a_setting_takes_the_reference_as_it_is() {
    let desk = overflowing();
    desk.expect("AC", &["p", "class/right.c", "--trust-ref"]);
    desk.write(
        "p/problem.yaml",
        "limits: {time_limit: 2}\ntrust_reference: true\n",
    );
    desk.cairn(&["gen", "p"]).exits(0).never_says("warning");
    desk.cairn(&["verify", "p"]).exits(0);
}

#[cfg(feature = "grade")]
#[test]
fn marks_that_were_given_keep_their_tests_with_a_warning() {
    let desk = overflowing();
    let grade = ["grade", "p", "class", "--out", "marks"];
    desk.cairn(&[&grade[..], &["--trust-ref"]].concat())
        .exits(0);
    let before = desk.read("marks/grades.csv");
    desk.cairn(&grade).exits(0).says("at reference.c:4");
    assert_eq!(desk.read("marks/grades.csv"), before);
}

#[test]
fn answers_for_stored_inputs_are_checked_too() {
    let desk = Desk::new();
    let square = "fn main() {\n let line = std::io::stdin().lines().next().unwrap().unwrap();\n \
                  let n: i32 = line.parse().unwrap();\n println!(\"{}\", n * n);\n}\n";
    desk.write("tests/1.in", "3\n")
        .write("square.rs", square)
        .expect("AC", &["tests", "square.rs", "--ref", "square.rs"]);
    desk.write("tests/2.in", "100000\n")
        .cairn(&["judge", "tests", "square.rs", "--ref", "square.rs"])
        .exits(3)
        .says("multiply with overflow, at square.rs:4")
        .says("100000");
}

#[test]
fn verify_finds_a_fault_on_stored_tests_and_only_warns_if_another_solution_agrees() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "limits: {time_limit: 2}\n")
        .write("p/data/secret/1.in", "aaaaaaaaaa\n")
        .write("p/data/secret/1.ans", "aaaaaaaaaa\n")
        .write("p/submissions/accepted/reference.c", echo(8));
    desk.cairn(&["verify", "p"])
        .exits(1)
        .says("at reference.c:4");
    desk.write("p/submissions/accepted/right.c", echo(99));
    desk.cairn(&["verify", "p"])
        .exits(0)
        .says("at reference.c:4");
}

#[test]
fn a_reference_that_answers_differently_each_time_is_refused() {
    let random = "import os\nprint(os.urandom(8).hex())\n";
    package("n: 1..2\n", "reference.py", random)
        .cairn(&["gen", "p"])
        .exits(3)
        .says("does not do the same on a second run");
}

#[test]
fn another_solution_must_agree_through_the_checker_unless_it_cannot_run() {
    let printing = |value: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", {value}); }}\n"
        )
    };
    let desk = package("n: 1..20\n", "reference.c", &printing("n"));
    desk.write(
        "p/submissions/accepted/other.c",
        printing("n < 13 ? n : -n"),
    )
    .cairn(&["gen", "p"])
    .exits(3)
    .says("`submissions/accepted/other.c` disagree")
    .says(" 13\n");

    let either_sign = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **args) { int a, b; \
        fscanf(fopen(args[2], \"r\"), \"%d\", &a); scanf(\"%d\", &b); return abs(a) == abs(b) ? 42 : 43; }\n";
    // An empty cache, since remarks are made once.
    let fresh = desk.path("cache");
    desk.write("p/output_validator/check.c", either_sign)
        .write("p/problem.yaml", "limits: {time_limit: 0.1}\n")
        .write(
            "p/submissions/accepted/endless.c",
            "int main(void) { for (;;); }\n",
        )
        .write("p/submissions/accepted/unknown.zzz", "?");
    Reply::of(desk.command(&["gen", "p"]).env("CAIRN_CACHE", fresh))
        .exits(0)
        .says("endless.c` could not be fully compared")
        .says("unknown.zzz` could not be fully compared");
}

#[test]
fn a_gen_that_stopped_halfway_is_replaced_by_one_with_another_seed() {
    let desk = package("s: string(40, \"a-z\")\n", "reference.c", &echo(99));
    // A folder in the lockfile's place stops the run just where a kill would do most harm.
    fs::create_dir_all(desk.path("out/tests.lock/blocked")).unwrap();
    desk.cairn(&["gen", "p", "--out", "out", "--seed", "1"])
        .exits(2);
    fs::remove_dir_all(desk.path("out/tests.lock")).unwrap();
    desk.write("out/secret/.cairn-half", "a");

    for out in ["out", "clean"] {
        desk.cairn(&["gen", "p", "--out", out, "--seed", "2"])
            .exits(0);
    }
    Reply::of(desk.program("diff").args(["-r", "out", "clean"])).exits(0);
}
