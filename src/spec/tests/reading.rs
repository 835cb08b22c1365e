use super::*;
use crate::base::diagnostic::Diagnostic;

#[track_caller]
fn assert_refused(error: &Diagnostic, place: (usize, usize), words: &str) {
    let at = error.details().place.clone().unwrap();
    assert!(
        (at.line, at.column) == (Some(place.0), Some(place.1)) && error.to_string().contains(words),
        "{error}"
    );
}

#[test]
fn an_invalid_input_is_refused_with_line_column_and_rule() {
    const ROW: &str = "n: 1..9; a[n]: -5..5; require odd(sum(a))";
    const QUERIES: &str = "repeat 2 { one of { 1, v: 1..5 | 2, u: 1..5, v: u..5 } }";
    let cases = [
        (ROW, "3\n1 6 0\n", (2, 3), "`a[2]` is 6, outside -5..5"),
        (ROW, "2\n1 1\n", (2, 3), "sum(a) is 2"),
        (
            ROW,
            "3\n1 2\n",
            (2, 4),
            "for `a[3]`, found the end of the line",
        ),
        (
            ROW,
            "1\n1 2\n",
            (2, 2),
            "expected the end of the line, found `2`",
        ),
        (ROW, "1\n1", (2, 2), "end the last line"),
        (ROW, "1\r\n1\r\n", (1, 2), "LF line ends"),
        (ROW, "\u{FEFF}1\n1\n", (1, 1), "byte-order mark"),
        (ROW, "1 \n1\n", (1, 2), "remove the space"),
        (ROW, "2\n1  2\n", (2, 3), "exactly one space"),
        (ROW, "01\n1\n", (1, 1), "no leading zero"),
        (ROW, "2\n-0 1\n", (2, 1), "no `-0`"),
        (ROW, "1\n1\n\n", (3, 1), "remove the empty line"),
        (ROW, "", (1, 1), "found the end of the input"),
        (QUERIES, "1 1\n2 3 2\n", (2, 5), "`v` is 2, outside 3..5"),
        (QUERIES, "3 1\n", (1, 1), "no branch"),
        (
            "x: 0..2^64-1",
            "18446744073709551616\n",
            (1, 1),
            "outside 0..18446744073709551615",
        ),
        (
            "x: 0.0..1.0 decimals 2",
            "0.125\n",
            (1, 1),
            "at most 2 decimals",
        ),
        ("a[3]: 1..9 distinct", "4 5 4\n", (1, 5), "`a[3]` repeats"),
        ("a[3]: 1..99 sorted", "14 15 4\n", (1, 7), "out of order"),
        ("g: grid(2, 2, \".#\")", "..\n.x\n", (2, 2), "found `x`"),
        ("s: string(3, \"ab\")", "abab\n", (1, 5), "4 letters, not 3"),
        ("tree(4)", "1 2\n2 1\n3 4\n", (2, 1), "closes a cycle"),
        (
            "graph(3, 2, simple)",
            "1 2\n2 1\n",
            (2, 1),
            "repeats an earlier",
        ),
        (
            "graph(3, 2, connected)",
            "1 2\n2 1\n",
            (2, 1),
            "no path joins 1 and 3",
        ),
        (
            "graph(2, 2, directed, acyclic)",
            "1 2\n2 1\n",
            (1, 1),
            "closes a cycle",
        ),
        (
            "repeat 3 { x: 1..2, y: 1..2 }; require distinct(x, y)",
            "1 2\n1 2\n2 2\n",
            (2, 3),
            "distinct(x, y)",
        ),
        (
            "repeat 2 { n: 1..9 }; require total(n) <= 9",
            "5\n5\n",
            (2, 1),
            "is 10",
        ),
        (
            "level_order(4) with w: 1..9",
            "1 null null 2\n",
            (1, 8),
            "level_order",
        ),
    ];
    for (source, input, place, words) in cases {
        assert_refused(
            &parsed(source).read(input.as_bytes()).unwrap_err(),
            place,
            words,
        );
    }
}

#[test]
fn a_mistake_in_a_spec_is_shown_with_its_place_and_a_fix() {
    let cases = [
        ("n: 1..9\na[N]: 1..9", (2, 3), "did you mean `n`?"),
        ("n 1..9", (1, 3), "`n: 1..100`"),
        ("n: 9..1", (1, 4), "lower bound first"),
        ("n: 1...9", (1, 5), "two dots"),
        ("x: 0.5..1", (1, 4), "decimals 6"),
        ("n: 1..9; requir n > 1", (1, 17), "did you mean `require`?"),
        ("a[3]: 1..9 sortd", (1, 12), "did you mean `sorted`?"),
        (
            "a[3]: 1..9; require summ(a) > 1",
            (1, 21),
            "did you mean `sum`?",
        ),
        ("a[3]: 1..9; require odd(a)", (1, 25), "`sum(a)`"),
        ("n: 1..9 m: 1..9", (1, 9), "put `,` between"),
        ("n: 1..9; a[2n]: 1..9", (1, 12), "`2*"),
        ("repeat 2 {\n x: 1..9", (1, 10), "add a `}`"),
        ("repeat 2 { x: 1..9 }; y: 1..x", (1, 26), "max(x)"),
        ("n: 1..9; n: 1..9", (1, 10), "another name"),
        (
            "graph(3, 3, conected)",
            (1, 13),
            "did you mean `connected`?",
        ),
        ("n: 1..1e9; a[n]: 1..9", (1, 12), "at most 25000000 values"),
        ("n: 1..1e40", (1, 7), "1e30"),
        ("# nothing", (1, 1), "describes no input"),
    ];
    for (source, place, words) in cases {
        let error = Spec::parse(source, "test.spec").unwrap_err();
        assert_refused(&error, place, words);
        assert!(error.details().fix.is_some(), "{error}");
    }
}

#[test]
fn a_spec_past_a_limit_of_nesting_or_size_is_refused() {
    let doubling: String = (1..40)
        .map(|i| format!("let a{i} = a{0} + a{0}\n", i - 1))
        .collect();
    for source in [
        "repeat 1 {".repeat(5000),
        format!("n: 1..{}", "(".repeat(50_000)),
        format!("n: 1..{}1", "-".repeat(50_000)),
        format!("n: 1..9; m: 1..n{}", "+n".repeat(20_000)),
        format!("n: 1..9; require {}n > 0", "not ".repeat(10_000)),
        format!(
            "n: 1..9; if n > 1 {{ 1 }}{}",
            " else if n > 1 { 1 }".repeat(2000)
        ),
        format!("a0: 1..9\n{doubling}"),
        "1\n".repeat(40_000),
    ] {
        let error = Spec::parse(&source, "test.spec").unwrap_err().to_string();
        assert!(error.contains("the limit is"), "{error}");
    }
}

#[test]
fn a_subtask_holds_for_every_case_and_every_item() {
    let spec = parsed(
        "repeat 2 { n: 1..3; a[n]: 1..9 }\nsubtask 1 10: n <= 2\nsubtask low-sum 20.5: sum(a) < 9, a != 2\nsubtask all 5",
    );
    let subtasks = |input: &str| spec.subtasks_of(&spec.read(input.as_bytes()).unwrap());
    assert_eq!(subtasks("1\n8\n2\n4 4\n"), [0, 1, 2]);
    assert_eq!(subtasks("3\n1 1 1\n1\n1\n"), [1, 2]);
    assert_eq!(subtasks("1\n2\n1\n1\n"), [0, 2]);
    let second = &spec.subtasks()[1];
    assert_eq!(
        (&*second.name, second.points, &*second.condition),
        ("low-sum", 20.5, "sum(a) < 9, a != 2")
    );
}
