//! `--checker` and `--interactor`, in both conventions.

use crate::common::Desk;

/// Accepts any proper divisor of the input.
const TESTLIB: &str = "import random, sys\nrandom.seed(42)\n\
    n, d = (int(open(name).read()) for name in sys.argv[1:3])\n\
    if d in (1, n) or n % d:\n    sys.exit(f'{d} is no proper divisor')\n";
const ICPC: &str = "import sys\nRIGHT, WRONG = 42, 43\n\
    n, d = int(open(sys.argv[1]).read()), int(input())\n\
    sys.exit(WRONG if d in (1, n) or n % d else RIGHT)\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("testlib.py", TESTLIB).write("icpc.py", ICPC);
    desk.write("half.py", "print(int(input()) // 2)");
    desk.write("one.py", "print(1)");
    desk
}

#[test]
fn the_convention_is_told_from_the_source() {
    let desk = desk();
    desk.test("1", "12", "2")
        .expect("WA", &["tests", "half.py"]);
    for checker in ["testlib.py", "icpc.py"] {
        desk.expect("AC", &["tests", "half.py", "--checker", checker]);
        desk.expect("WA", &["tests", "one.py", "--checker", checker]);
    }
    let wrongly = ["--checker", "icpc.py", "--convention", "testlib"];
    desk.expect("JE", &[&["tests", "half.py"], &wrongly[..]].concat());
    desk.cairn(&[
        "judge",
        "tests",
        "half.py",
        "--checker",
        "icpc.py",
        "--any-order",
    ])
    .exits(2);
}

#[test]
fn a_checker_that_crashes_is_not_the_solutions_fault() {
    let desk = desk();
    desk.test("1", "12", "2")
        .write("broken.py", "print(undefined)");
    let json = desk.expect("JE", &["tests", "half.py", "--checker", "broken.py"]);
    assert!(
        json["message"].as_str().unwrap().contains("NameError"),
        "{json}"
    );
}

#[test]
fn a_checker_needs_no_answers_to_judge_or_to_stress() {
    let desk = desk();
    let call = "stress half.py --json --checker testlib.py --input n:4..99 --iterations 200";
    let found = desk.cairn(&Vec::from_iter(call.split(' '))).exits(1).json();
    assert_eq!(found["input"], "5\n");
    let replay = Vec::from_iter(found["replay"].as_str().unwrap().split(' ').skip(1));
    desk.cairn(&replay).exits(1).says("2 is no proper divisor");
    desk.write("tests/1.in", "12");
    desk.expect("AC", &["tests", "half.py", "--checker", "testlib.py"]);
}

#[test]
fn an_interactor_talks_to_the_solution_in_either_convention() {
    let desk = Desk::new();
    desk.write("tests/1.in", "3")
        .write("double.py", "print(2 * int(input()))")
        .write("square.py", "print(int(input()) ** 2)");
    for [right, wrong] in [[0, 1], [42, 43]] {
        let interactor = format!(
            "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\n\
             sys.exit({right} if int(input()) == n + n else {wrong})\n"
        );
        desk.write("play.py", interactor);
        desk.expect("AC", &["tests", "double.py", "--interactor", "play.py"]);
        let call = "stress square.py --json --interactor play.py --input n:2..99 --iterations 200";
        let found = desk.cairn(&Vec::from_iter(call.split(' '))).exits(1).json();
        assert_eq!(found["input"], "3\n");
    }
}

#[test]
#[cfg(feature = "grade")]
fn a_class_is_marked_by_the_checker_and_again_when_it_changes() {
    let desk = desk();
    desk.test("1", "12", "2")
        .write("class/a.py", "print(6)")
        .write("class/b.py", "print(5)");
    let verdicts = || {
        let call = "grade tests class --out marks --trusted --checker testlib.py";
        desk.cairn(&Vec::from_iter(call.split(' '))).exits(0);
        let grades = desk.read("marks/grades.csv");
        Vec::from_iter(grades.lines().skip(1).map(|row| row.contains(",AC,")))
    };
    assert_eq!(verdicts(), [true, false]);
    desk.write("testlib.py", "pass");
    assert_eq!(verdicts(), [true, true]);
}
