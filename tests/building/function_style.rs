//! Bare solutions in five languages, on tests in both forms.
//!
//! Each file in `fixtures/function-style` has one method for each problem here.

use super::*;
use crate::common::repository;

const EXTENSIONS: [&str; 5] = ["cpp", "java", "js", "py", "rs"];

fn problem(signature: &str, tests: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    let metadata = "name: Function\nvalidator_flags: case_sensitive\n";
    desk.write("tests/problem.yaml", metadata)
        .write("tests/.timelimit", "20");
    desk.write("tests/generators/signature", signature);
    for (number, (input, answer)) in tests.iter().enumerate() {
        desk.test(
            &format!("data/secret/{number}"),
            format!("{input}\n"),
            format!("{answer}\n"),
        );
    }
    desk
}

fn all_solve(signature: &str, tests: &[(&str, &str)]) {
    let desk = problem(signature, tests);
    for extension in EXTENSIONS {
        let source = repository(&format!(
            "tests/fixtures/function-style/solution.{extension}"
        ));
        desk.expect("AC", &["tests", source.to_str().unwrap()]);
    }
}

#[test]
fn every_type_is_read_in_both_forms() {
    all_solve(
        "describeIt(_n: int, big: long, half: double, flag: bool, mark: char, text: string, \
         nums: int[_n], grid: char[r][c], words: list<list<string>>) -> string[]",
        &[
            (
                "2 9007199254740993 1.5 true x [a\n4 -5\n2 2\n.#\nab\n2\n0\n2 p q",
                "8\n9007199254740993 3 no x [a -1 b q",
            ),
            (
                "-7\n2\nfalse\n\"\\\"\"\n\"a, \\\\]\\n\\u00e9\\ud83d\\ude00ü\"\n[]\n[[\" \", \",\"],[\"]\",\"[\"]]\n[[],[\"p\",\"\"]]",
                "[\"-7\",\"4\",\"yes\",\"\\\"\",\"a, \\\\]\\né😀ü\",\"0\",\"[\",\"\"]",
            ),
        ],
    );
}

#[test]
fn trees_go_in_and_out_however_deep() {
    let deep = |level: &str| format!("199999\n1{}", level.repeat(99_999));
    let (right, left) = (
        deep(" null 1"),
        format!("199998\n1{} 1", " 1 null".repeat(99_998)),
    );
    all_solve(
        "mirror(root: TreeNode) -> TreeNode",
        &[
            ("[1,null,2,3]", "[1,2,null,null,3]"),
            ("[]", "[]"),
            ("0", "0"),
            ("7\n1 2 3 null -4 null null", "6\n1 3 2 null null -4"),
            ("5\n1 null null 8 9", "1\n1"),
            (&right, &left),
        ],
    );
}

#[test]
fn lists_go_in_and_out() {
    let tests = [
        ("[[1,2],[],[3]]", "[3,2,1]"),
        ("[]", "[]"),
        ("2\n1 5\n2 6 7", "3\n7 6 5"),
    ];
    all_solve("gather(lists: ListNode[]) -> ListNode", &tests);
}

#[test]
fn a_void_function_prints_what_it_changed() {
    let tests = [
        (
            "2\n[[1,0.25],[3,4]]",
            "[[2.00000,0.50000],[6.00000,8.00000]]",
        ),
        ("3 1\n1 2", "3.000000000 6.000000000"),
    ];
    all_solve("scale(by: int, rows: double[n][2]) -> void(rows)", &tests);
}

#[test]
fn messages_point_at_the_users_own_lines() {
    let desk = problem("isOdd(n: int) -> bool", &[("3", "true")]);
    let sources = |body: &str| {
        [
            format!(
                "class Solution {{\npublic: bool isOdd(int n) {{\n{body};\nreturn true; }} }};"
            ),
            format!(
                "package p;\nclass Solution {{ boolean isOdd(int n) {{\n{body};\nreturn true; }} }}"
            ),
            format!("var isOdd =\nfunction (n) {{\n{body};\nreturn true; }};"),
            format!("class Solution:\n  def isOdd(self, n):\n    {body}"),
            format!("impl Solution {{\npub fn is_odd(n: i32) -> bool {{\n{body};\ntrue }} }}"),
        ]
    };
    let crashes = [
        "assert(!n)",
        "n /= n - 3",
        "null.x",
        "n / 0",
        "assert!(n == 0)",
    ];
    for (index, extension) in EXTENSIONS.into_iter().enumerate() {
        let name = format!("my sol.{extension}");
        let message =
            judge(&desk, "CE", &name, &sources("n = = 1")[index], &[]).replace("\", line ", ":");
        assert_holds(&message, &format!("{name}:3"));
        let message = judge(&desk, "RTE", &name, &sources(crashes[index])[index], &[]);
        assert_holds(&message, &format!("at {name}:3"));
    }
}

#[test]
fn printing_the_answer_is_not_returning_it() {
    let desk = problem("isOdd(n: int) -> bool", &[("3", "true")]);
    for (name, text) in [
        (
            "a.cpp",
            "int early = puts(\"true\");\nclass Solution { public: bool isOdd(int) { exit(0); } };",
        ),
        (
            "a.py",
            "print('true', flush=True)\nclass Solution:\n  def isOdd(self, n): sys.exit(0)",
        ),
        (
            "a.js",
            "function isOdd() { console.log(true); process.exit(0); }",
        ),
    ] {
        judge(&desk, "WA", name, text, &[]);
        desk.cairn(&["judge", "tests", name]).says("stderr");
    }
}

#[test]
fn a_whole_program_is_left_alone() {
    let desk = problem("isOdd(n: int) -> bool", &[("3", "true")]);
    let whole =
        "class Solution:\n  def isOdd(self, n): return False\nprint('true' if input() else '')";
    judge(&desk, "AC", "a.py", whole, &[]);
    let with_trial = "class Solution:\n  def isOdd(self, n): return n % 2\nif __name__ == '__main__': print(1 / 0)";
    judge(&desk, "AC", "json.py", with_trial, &[]);
    judge(
        &desk,
        "AC",
        "A.JS",
        "class Solution { isOdd(n) { return n % 2; } }",
        &[],
    );
}

#[test]
fn a_test_that_does_not_fit_is_the_problems_fault() {
    let desk = problem("total(nums: int[]) -> int", &[("3\n1 2", "4")]);
    desk.write(
        "a.py",
        "class Solution:\n  def total(self, nums): return sum(nums)",
    );
    desk.cairn(&["judge", "tests", "a.py"])
        .exits(3)
        .says("does not fit the signature");
}

#[test]
fn every_starter_compiles() {
    let function = problem(
        "f(head: ListNode, root: TreeNode, a: list<long>) -> int[]",
        &[("0 0 0", "1 7")],
    );
    for desk in [function, desk()] {
        for extension in EXTENSIONS.into_iter().chain(["c"]) {
            let name = format!("starter.{extension}");
            desk.write(
                &name,
                &desk
                    .cairn(&["show", "tests", "--starter", extension])
                    .exits(0)
                    .stdout,
            );
            let reply = desk.cairn(&["judge", "--json", "tests", &name]);
            assert!(
                ["WA", "RTE"].contains(&reply.json()["verdict"].as_str().unwrap()),
                "{reply}"
            );
        }
    }
}
