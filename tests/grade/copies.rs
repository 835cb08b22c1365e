//! The copy check: disguises, rings, the threshold and earlier years.

use super::class::program;
use super::*;
use crate::common::browser::Browser;

/// Adds two numbers digit by digit.
const C: &str = r#"#include <stdio.h>
static long add(long left, long right) {
    long total = 0, place = 1, carry = 0;
    while (left != 0 || right != 0 || carry != 0) {
        long digit = left % 10 + right % 10 + carry;
        carry = digit / 10;
        total += (digit % 10) * place;
        place *= 10;
        left /= 10;
        right /= 10;
    }
    return total;
}
int main(void) {
    long a, b;
    if (scanf("%ld %ld", &a, &b) != 2) return 1;
    printf("%ld\n", add(a, b));
    return 0;
}
"#;
/// Other names and types, moved declarations and functions, and dead code.
const C_DISGUISED: &str = r#"#include <stdio.h>
int plus(int p, int q);
int gcd(int p, int q) { while (q != 0) { int r = p % q; p = q; q = r; } return p; }
int main() { int first; int second;
  if (scanf("%d%d", &first, &second) != 2) { return 1; }
  printf("%d\n", plus(first, second)); return 0; }
int plus(int p, int q) { int over; int d; int unit = 1; int sum = 0; over = 0;
  while (p != 0 || q != 0 || over != 0) { /* one digit */ d = p % 10 + q % 10 + over;
    over = d / 10; sum += (d % 10) * unit; p /= 10; q /= 10; unit *= 10; }
  return sum; }
"#;
const C_HONEST: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {
    char line[100], *rest = line;
    long total = 0;
    if (fgets(line, sizeof line, stdin) == NULL) return 1;
    for (int i = 0; i < 2; i++) {
        long value = strtol(rest, &rest, 10);
        while (value > 0) { total++; value--; }
        while (value < 0) { total--; value++; }
    }
    printf("%ld\n", total);
    return 0;
}
"#;
const PYTHON: &str = "def add(left, right):\n    total = 0\n    place = 1\n\
    \x20   sign = [1 if value >= 0 else -1 for value in (left, right)]\n\
    \x20   left, right = abs(left), abs(right)\n    while left > 0 or right > 0:\n\
    \x20       total += (left % 10 * sign[0] + right % 10 * sign[1]) * place\n\
    \x20       place *= 10\n        left, right = left // 10, right // 10\n    return total\n\
    a, b = map(int, input().split())\nprint(add(a, b))\n";
const PYTHON_DISGUISED: &str = "import sys\ndef spare(n):\n    return [k * k for k in range(n) if k % 3]\n\
    def plus(p, q):\n  '''Mine.'''\n  s = [1 if v >= 0 else -1 for v in (p, q)]\n  unit = 1\n\
    \x20 p, q = abs(p), abs(q)\n  out = 0\n  while p > 0 or q > 0:  # digits\n\
    \x20   out += (p % 10 * s[0] + q % 10 * s[1]) * unit\n    p, q = p // 10, q // 10\n\
    \x20   unit *= 10\n  return out\nx, y = map(int, input().split())\nprint(plus(x, y))\n";

fn work(author: u64) -> String {
    program("py", author, "a + b", false)
}

/// The students of each entry of a list, with spaces between them.
fn groups(list: &Value) -> Vec<String> {
    let names = |entry: &Value| {
        let students = entry["students"].as_array().unwrap().iter();
        Vec::from_iter(students.map(|name| name.as_str().unwrap())).join(" ")
    };
    let mut groups: Vec<String> = list.as_array().unwrap().iter().map(names).collect();
    groups.sort();
    groups
}

#[test]
fn disguised_copies_are_found_and_honest_or_tiny_programs_are_not() {
    let desk = desk();
    desk.write("class/ann.c", C)
        .write("class/bo.c", C_DISGUISED)
        .write("class/cy.c", C_HONEST)
        .write("class/di.py", PYTHON)
        .write("class/ed.py", PYTHON_DISGUISED);
    for name in ["fay", "gus"] {
        desk.write(format!("class/{name}.py"), RIGHT)
            .write(format!("class/{name}2.c"), RIGHT_C);
    }
    let json = desk.grade(&["tests", "class", "--json"]).exits(0).json();
    assert_eq!(groups(&json["similar"]), ["ann bo", "di ed"]);
    assert_eq!(groups(&json["rings"]), [""; 0]);
}

#[test]
fn six_equal_programs_in_a_class_of_ten_are_a_ring() {
    let desk = desk();
    for student in 0..10 {
        let text = if student < 6 { PYTHON } else { &work(student) };
        desk.write(format!("class/s{student}.py"), text);
    }
    desk.grade(&["tests", "class"])
        .exits(0)
        .says("6 programs  s0, s1, s2, s3, s4, s5")
        .never_says("Close pairs");
    let results = desk.results();
    assert_eq!(groups(&results["rings"]), ["s0 s1 s2 s3 s4 s5"]);
    assert_eq!(groups(&results["similar"]).len(), 15);
}

#[test]
fn earlier_years_are_compared_and_never_graded() {
    let desk = desk();
    for (name, author) in [("ann", 1), ("bo", 2), ("cy", 3), ("di", 4), ("ed", 5)] {
        desk.write(format!("course/2030/{name}.py"), work(author));
    }
    desk.write("course/2028/old/sum.py", program("py", 1, "a + b", true))
        .write("course/2028/twin.py", work(9))
        .write("course/2028/essay.txt", "words")
        .write("web.py", work(4));
    let download = [
        ("doejane_12_34_sum.py", work(2)),
        ("roejo_13_35_sum.py", work(9)),
    ];
    desk.write("course/2029.zip", zip(&download));
    let archives = ["--archive", "course", "--archive", "web.py"];
    desk.grade(&[&["tests", "course/2030"], &archives[..]].concat())
        .exits(0)
        .says("old (2028)")
        .says("could be read of `essay`");
    let results = desk.results();
    assert_eq!(
        groups(&results["similar"]),
        ["ann old", "bo doejane", "di web"]
    );
    assert!(results["similar"][0]["archives"][0].is_null());
    assert!(results["similar"][0]["archives"][1].is_string());
    assert_eq!(desk.grades("student"), ["ann", "bo", "cy", "di", "ed"]);
    assert_eq!(desk.read("out/.cairn/journal.jsonl").lines().count(), 5);
    assert!(!desk.read("out/feedback/ann.txt").contains("old"));

    let file = "problems: [./tests]\narchive: course/2028\ncopy_threshold: 60%\n";
    desk.write("week.yaml", file);
    desk.grade(&["week.yaml", "course/2030"]).exits(0);
    assert_eq!(groups(&desk.results()["similar"]), ["ann old"]);
    assert_eq!(desk.results()["copy_threshold"], 0.6);

    desk.write("notes/a.txt", "");
    for (archive, cause) in [
        ("nowhere", "nowhere"),
        ("notes", "holds no program"),
        ("course/2030", "holds no program"),
    ] {
        let call = ["tests", "course/2030", "--archive", archive];
        desk.grade(&call).exits(2).says(cause);
    }
}

#[test]
fn the_teacher_moves_the_threshold_in_the_report_or_with_a_flag() {
    let desk = desk();
    for name in ["ann", "bo", "cy"] {
        desk.write(format!("class/{name}.py"), work(1));
    }
    desk.write("class/di.py", PYTHON)
        .write("old/<i>ed.py", PYTHON_DISGUISED);
    let grade = |threshold: &str| {
        let flags = ["--archive", "old", "--copy-threshold", threshold, "--json"];
        let call = [&["tests", "class"], &flags[..]].concat();
        desk.grade(&call).exits(0).json()
    };
    let json = grade("85%");
    assert_eq!(groups(&json["similar"]), ["ann bo", "ann cy", "bo cy"]);
    assert_eq!(groups(&json["nearly_similar"]), ["di <i>ed"]);

    let browser = Browser::start();
    browser.open_file(&desk.path("out/index.html"));
    let ranks = || browser.texts("#pairs tbody td:first-child");
    assert_eq!(browser.texts("#rings bdi"), ["ann", "bo", "cy"]);
    assert_eq!(ranks(), ["1", "2", "3"]);
    // The Home key takes the slider to its lowest value.
    browser.press("#threshold", "\u{E011}");
    assert_eq!(ranks(), ["1", "2", "3", "4"]);
    assert_eq!(
        browser.text("#pairs tr:last-child td:nth-child(3)"),
        "<i>ed old"
    );
    browser.click("#pairs tr:last-child td:last-child a");
    browser.wait_for_text("h1", "below the threshold");
    browser.back();
    browser.wait_for_text("#pair-count", "4 at or above");
    assert_eq!(browser.errors(), [""; 0]);

    assert_eq!(groups(&grade("50%")["similar"]).len(), 4);
}
