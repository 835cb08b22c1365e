//! A source's bytes, and an answer's, mean what they mean without cairn.

use super::*;

#[test]
fn a_latin1_byte_in_a_c_string_is_one_byte() {
    let source = b"#include <stdio.h>\r\nint main(void) { printf(\"%d\", (int)sizeof \"\xE0\xE9\xEE\xF5\"); }";
    judge(&desk(), "AC", "a.c", source, &[]);
}

#[test]
fn a_lone_carriage_return_reaches_the_compiler() {
    let source = "fn main() {\nlet a = 5; // \r let a = 6;\nprintln!(\"{a}\"); }";
    judge(&desk(), "AC", "a.rs", source, &[]);
}

#[test]
fn python_obeys_its_coding_line() {
    let desk = Desk::new();
    desk.test("1", "", "1078\n");
    desk.write("letter.py", b"# coding: koi8-r\nLETTER = '\xD6'\n");
    for source in [
        &b"#!/usr/bin/python3\n# vim: fileencoding=cp1251\nprint(ord('\xE6'))"[..],
        b"from letter import LETTER\nprint(ord(LETTER))",
        // The two bytes are also one letter in UTF-8.
        b"# coding: latin-1\nprint(1076 + len('\xC3\xA9'))",
        b"print(845 + ord('\xE9'))",
    ] {
        judge(&desk, "AC", "a.py", source, &[]);
    }
}

#[test]
fn a_bare_solution_keeps_its_encoding() {
    let desk = Desk::new();
    desk.write("tests/problem.yaml", "name: Code\n")
        .write("tests/.timelimit", "20")
        .write("tests/generators/signature", "code(n: int) -> int")
        .test("data/secret/1", "1", "1078");
    let python = b"# coding: cp1251\nclass Solution:\n  def code(self, n): return ord('\xE6')";
    judge(&desk, "AC", "a.py", python, &[]);
    let cpp = b"struct Solution { int code(int) { return 1076 + sizeof \"\xE9\"; } };";
    judge(&desk, "AC", "a.cpp", cpp, &[]);
}

#[test]
fn python_integers_may_have_any_length() {
    let desk = Desk::new();
    let number = "7".repeat(6000);
    desk.test("1", &number, &number);
    judge(&desk, "AC", "a.py", "print(int(input()))", &[]);
    judge(&desk, "AC", "a.py", format!("print({number})"), &[]);
}

#[test]
fn tests_saved_under_dos_work() {
    let desk = Desk::new();
    desk.test("1", "4\r\n1\r\n\x1a", "5\r\n\x1a");
    let source = "import sys\nprint(sum(map(int, sys.stdin.read().split())))";
    judge(&desk, "AC", "a.py", source, &[]);
    judge(&desk, "WA", "a.py", "print(6)", &[]);
}

#[test]
fn a_packages_answer_in_utf16_is_not_the_students_fault() {
    let desk = Desk::new();
    desk.write("tests/problem.yaml", "name: Five\n")
        .write("tests/.timelimit", "5")
        .write("a.py", "print(5)")
        .test("data/secret/1", "", b"\xFF\xFE5\0\n\0");
    let reply = desk.cairn(&["judge", "tests", "a.py"]);
    reply.exits(3).says("UTF-16").says("1.ans");
}
