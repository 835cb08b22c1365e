//! `grade --hunt`: what breaks one program becomes a test for all.

use super::Grading;
use crate::hunt::{desk, sum_after};

const SMALL: &str = "a: 1..9, b: 1..9\n";

#[test]
fn a_find_is_judged_for_everybody_now_and_later() {
    let desk = desk("a: 1..1e9, b: 1..1e9\n");
    let hidden = format!(
        "if (!(a * 7919 % 1000000007 ^ {})) b++;",
        600_613_i64 * 7919 % 1_000_000_007
    );
    desk.write("class/ann.c", sum_after("if (a == 600613) b++;"));
    desk.grade(&["sum", "class"]).exits(0);
    assert_eq!(desk.grades("student verdict"), ["ann|AC"]);
    desk.grade(&["sum", "class", "--hunt", "--seconds", "100"])
        .exits(0)
        .says("hunted.json");
    assert_eq!(desk.grades("student verdict"), ["ann|WA"]);
    assert!(desk.read("out/hunted.json").contains(r#""600613 1\n""#));

    // Nothing in Ben's code points at the input.
    desk.write("class/ben.c", sum_after(&hidden))
        .write("class/cy.c", sum_after(""));
    let json = desk.grade(&["sum", "class", "--json"]).exits(0).json();
    assert_eq!(
        desk.grades("student verdict"),
        ["ann|WA", "ben|WA", "cy|AC"]
    );
    assert_eq!((&json["judged"], &json["reused"]), (&2.into(), &1.into()));
}

#[test]
fn undefined_behaviour_is_a_note_unless_sanitizers_are_asked_for() {
    let desk = desk(SMALL);
    let overruns = "static struct { volatile char seen[9], spare[9]; } all; all.seen[a] = 1;";
    desk.write("class/ann.c", sum_after(overruns))
        .write("class/ben.c", sum_after(""));
    desk.grade(&["sum", "class", "--hunt", "--seconds", "100"])
        .exits(0)
        .says("undefined behaviour");
    assert_eq!(desk.grades("student verdict"), ["ann|AC", "ben|AC"]);
    assert!(
        desk.read("out/grades.csv")
            .contains("undefined behaviour on the input `9 1`")
    );
    desk.grade(&["sum", "class", "--sanitize"]).exits(0);
    assert_eq!(desk.grades("student verdict"), ["ann|RTE", "ben|AC"]);
}
