use std::io::{Cursor, SeekFrom};

use super::*;
use crate::base::rng::Rng;

fn rules(flags: &str) -> Rules {
    Rules::parse(
        &flags
            .split_whitespace()
            .map(String::from)
            .collect::<Vec<_>>(),
    )
    .unwrap()
}

fn mismatch(output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>, flags: &str) -> Option<Mismatch> {
    compare(
        &mut Cursor::new(output),
        &mut Cursor::new(answer),
        &rules(flags),
    )
    .unwrap()
}

fn message(output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>, flags: &str) -> String {
    mismatch(output, answer, flags)
        .map(|mismatch| mismatch.message)
        .unwrap_or_default()
}

/// Hands out a few bytes at a time.
struct Trickle<'a>(Cursor<&'a str>, usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

impl Seek for Trickle<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

fn same_naive(got: &str, want: &str, flags: &str) -> bool {
    let tokens = |text: &str| {
        text.split_whitespace()
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let form = |text: &str| -> Vec<String> {
        let mut items = match flags {
            "space_change_sensitive" => vec![text.into()],
            "exact_lines" => text
                .trim_end()
                .lines()
                .map(|line| line.trim_end().into())
                .collect(),
            "any_line_order" => text
                .lines()
                .map(|line| tokens(line).join(" "))
                .filter(|line| !line.is_empty())
                .collect(),
            _ => tokens(text),
        };
        if flags.starts_with("any") {
            items.sort();
        }
        items
    };
    form(got) == form(want)
}

const MODES: [&str; 5] = [
    "",
    "space_change_sensitive",
    "exact_lines",
    "any_line_order",
    "any_token_order",
];

#[test]
fn every_mode_agrees_with_its_naive_twin_wherever_reads_are_split() {
    let mut texts = vec![String::new()];
    for index in 0..21 {
        texts.extend(
            "01 \n"
                .chars()
                .map(|last| format!("{}{last}", texts[index]))
                .collect::<Vec<_>>(),
        );
    }
    for (got, want) in texts
        .iter()
        .flat_map(|got| texts.iter().map(move |want| (got, want)))
    {
        for (flags, size) in MODES
            .into_iter()
            .zip([1, 2, 4, 1, 3])
            .chain([("", 4), ("exact_lines", 1)])
        {
            let (mut output, mut answer) = (
                Trickle(Cursor::new(got), size),
                Trickle(Cursor::new(want), 5 - size),
            );
            let same = compare(&mut output, &mut answer, &rules(flags))
                .unwrap()
                .is_none();
            assert_eq!(
                same,
                same_naive(got, want, flags),
                "{got:?} vs {want:?} with {flags:?}"
            );
        }
    }
}

#[test]
fn one_edit_in_a_long_text_is_judged_as_the_naive_twin_does() {
    let mut rng = Rng::new(1, "edits");
    for round in 0..400 {
        let letter = |rng: &mut Rng| ['0', '1', '1', ' ', '\n'][rng.index(5)];
        let want: String = (0..3000).map(|_| letter(&mut rng)).collect();
        let (mut got, at) = (want.clone(), rng.index(3000));
        if rng.chance(1, 2) {
            got.insert(at, letter(&mut rng));
        } else {
            got.remove(at);
        }
        let flags = MODES[round % MODES.len()];
        assert_eq!(
            mismatch(&got, &want, flags).is_none(),
            same_naive(&got, &want, flags),
            "round {round}"
        );
    }
}

#[test]
fn line_ends_trailing_space_and_a_bom_do_not_count() {
    for form in [
        "1 2\r\n3\r\n",
        "1 2  \n3 \n\n",
        "1 2\n3",
        "\u{feff}1 2\n3\n",
    ] {
        for flags in ["", "exact_lines", "any_order", "float_tolerance 1e-6"] {
            assert_eq!(message(form, "1 2\n3\n", flags), "");
            assert_eq!(message("1 2\n3\n", form, flags), "");
        }
    }
}

#[test]
fn a_mismatch_says_which_kind_it_is() {
    assert_eq!(
        message("ab", "a b", ""),
        "line 1, token 1: expected `a`, got `ab` (a space or line break is missing)"
    );
    assert_eq!(
        message("a b", "ab", ""),
        "line 1, token 1: expected `ab`, got `a` (a space or line break too many)"
    );
    assert_eq!(
        message("1 2", "1", ""),
        "too many tokens: `2` (line 1, token 2) comes after the answer's end"
    );
    assert_eq!(
        message("1\n", "1\n2", ""),
        "too few tokens: the output ends where `2` is expected (line 2, token 1)"
    );
    assert_eq!(message("\n", "1", ""), "no output; expected `1`");
    assert_eq!(
        message("1\n2", "1 2", "exact_lines"),
        "line 2: the spacing or line breaks differ"
    );
}

#[test]
fn letter_case_counts_only_on_request() {
    assert_eq!(message("True", "true", ""), "");
    assert!(message("True", "true", "case_sensitive").ends_with("(letter case counts)"));
}

#[test]
fn a_tolerance_takes_any_form_of_a_near_number_and_nothing_else() {
    let near = |got: &str, want: &str| mismatch(got, want, "float_tolerance 1e-6").is_none();
    for (got, want) in [
        ("-0.0", "0"),
        ("1e-7", "0.0000001"),
        ("+1.", "1"),
        (".5", "0.5"),
        ("1000000001", "1e9"),
    ] {
        assert!(near(got, want), "{got} vs {want}");
    }
    for got in [
        "nan", "inf", "-inf", "1e160", "1e999", "1.00001", "1.0x", "1,0", "", ".",
    ] {
        assert!(!near(got, "1.0"), "{got}");
    }
    assert!(near("NaN", "nan") && !near("1e998", "1e999"));
    assert!(mismatch("1000000001", "1e9", "float_absolute_tolerance 1e-6").is_some());
    assert!(mismatch("1e-9", "0", "float_relative_tolerance 1e-6").is_some());
}

#[test]
fn an_error_that_equals_the_tolerance_passes_on_both_sides() {
    let decimal = |units: i64, places: usize| format!("{units}e-{places}");
    for want in (-40..40).map(|step: i64| step * 1_234_567_891 + 7) {
        for sign in [-1, 1] {
            let absolute = |off: i64| {
                let got = decimal(want + sign * off, 9);
                mismatch(&got, decimal(want, 9), "float_absolute_tolerance 1e-6").is_none()
            };
            let relative = |off: i64| {
                let got = decimal(want * (1_000_000_000 + sign * off / 10), 9);
                mismatch(&got, decimal(want, 0), "float_relative_tolerance 1e-7").is_none()
            };
            assert!(absolute(1000) && !absolute(1001), "{want}");
            assert!(
                want.abs() > 9_000_000_000 || relative(1000) && !relative(1010),
                "{want}"
            );
        }
    }
    assert!(mismatch("0.200001", ".2", "float_tolerance 0.000001").is_none());
    assert!(mismatch("1.0000000000000002", "1", "float_tolerance 0").is_some());
}

#[test]
fn ctrl_z_may_end_an_answer() {
    for flags in ["", "exact_lines", "any_order"] {
        for answer in ["1 2\r\n\x1a", "1 2\x1a", "1 2\n\x1a\x1a\n"] {
            assert_eq!(message("1 2\n", answer, flags), "");
            assert_eq!(message(answer, answer, flags), "");
            assert!(mismatch("1 3\n", answer, flags).is_some());
        }
    }
    assert!(mismatch("1 2", "1 \x1a 2", "").is_some());
    assert!(mismatch("1\n\x1a", "1", "").is_some());
}

#[test]
fn any_order_names_the_one_changed_token_among_many() {
    let tokens: Vec<String> = (0..40_000).map(|number| format!("{number:017}")).collect();
    let answer = tokens.join(" ");
    let reversed: Vec<&str> = tokens.iter().rev().map(String::as_str).collect();
    assert_eq!(message(reversed.join(" "), &answer, "any_order"), "");
    assert_eq!(
        message(reversed[1..].join(" "), &answer, "any_order"),
        "the token `00000000000039999` comes 0 times in the output and 1 time in the answer"
    );
}

#[test]
fn without_a_tolerance_numbers_are_text() {
    assert!(mismatch("9007199254740993", "9007199254740992", "").is_some());
    assert!(mismatch("1.0", "1", "").is_some());
}

#[test]
fn any_order_means_lines_unless_the_answer_has_just_one() {
    assert_eq!(message("3 1 2", "1 2 3\n", "any_order"), "");
    assert_eq!(message("3 4\n1 2", "1 2\n3 4\n", "any_order"), "");
    assert!(mismatch("1 4\n3 2", "1 2\n3 4\n", "any_order").is_some());
    assert_eq!(
        message("7 7 7", "7 7", "any_order"),
        "the token `7` comes 3 times in the output and 2 times in the answer"
    );
}

#[test]
fn the_window_on_a_huge_line_is_short_and_says_where() {
    let answer = format!("first\n{}\n", "12 ".repeat(300_000));
    let mut output = answer.clone();
    output.replace_range(6 + 3 * 200_000..6 + 3 * 200_000 + 2, "99");
    let Difference { expected, actual } = mismatch(output, answer, "").unwrap().difference.unwrap();
    assert_eq!(
        (
            actual.line,
            actual.position,
            &*actual.token,
            &*expected.token
        ),
        (2, 200_001, "99", "12")
    );
    assert!(actual.before.len() + actual.after.len() < 80, "{actual:?}");
}

#[test]
fn a_token_longer_than_any_buffer_is_compared_whole() {
    for length in [scanner::PIECE, 5 * scanner::PIECE + 1] {
        let long = "a".repeat(length);
        assert_eq!(message(long.to_uppercase(), &long, ""), "");
        assert!(message(format!("{long}b"), format!("{long}c"), "").contains("…aaaaaaaaaab"));
        for flags in ["", "any_order"] {
            assert!(mismatch(format!("{long} b"), format!("{long}b"), flags).is_some());
        }
    }
}

#[test]
fn odd_bytes_are_shown_escaped() {
    assert!(message(b"\x1b[2J\0\xff", "1", "").contains(r"\x1b[2J\x00\xff"));
}

#[test]
fn doubtful_flags_are_refused_or_warned_of() {
    for flags in [
        "float_tolerance",
        "float_tolerance -1",
        "float_tolerance nan",
        "case_sensitiv",
        "any_order float_tolerance 0.1",
    ] {
        assert!(
            Rules::parse(&flags.split(' ').map(String::from).collect::<Vec<_>>()).is_err(),
            "{flags}"
        );
    }
    assert!(rules("float_tolerance 1e6").warning().is_some());
    assert!(rules("float_tolerance 1e-6").warning().is_none());
}

#[test]
fn numbers_only_ignores_words_and_how_a_number_is_spelt() {
    for (output, answer, said) in [
        ("Enter num1: Sum=-05.50, or .5.", "-5.5 0.5", ""),
        ("from 10-5, -0.0", "10 5 0", ""),
        ("It is 7", "7 8", "number 2 is missing; expected `8`"),
        ("7 and 9", "7 8", "number 2: expected `8`, got `9`"),
        ("7 of 8", "7", "one number too many: `8`"),
        ("none", "7", "the output has no number; expected `7`"),
        ("", "No solution", "no output; expected `No`"),
    ] {
        assert_eq!(message(output, answer, "numbers_only"), said, "{output}");
    }
    assert_eq!(
        message("x=3.1416", "3.14159", "numbers_only float_tolerance 1e-4"),
        ""
    );
    assert_eq!(message("2, 1", "1 and 2", "numbers_only any_order"), "");
}

#[test]
fn a_pattern_compares_its_groups_in_every_match() {
    let flags = r"pattern sum\sis\s(.)";
    assert_eq!(message("> SUM IS 7!", "Give 2: sum is 7", flags), "");
    assert_eq!(
        message("sum is 7 sum is 8", "sum is 7", flags),
        "one match too many: `8`"
    );
    assert_ne!(message("", "sum is  \n", flags), "");
    assert_ne!(
        message("SUM IS 7", "sum is 7", &format!("{flags} case_sensitive")),
        ""
    );
}

#[test]
fn python_values_are_equal_by_type_and_content() {
    for (output, answer) in [
        (
            "{'b': [1, (2,)], 'a': None}",
            "{\"a\": None,\n \"b\": [1, (2,),]}",
        ),
        ("{3, 1}", "{1, 3}"),
        ("(1, 2)", "1, 2"),
        (r"'é\n\\d'", r#""\xe9\012\d""#),
        ("1e-05", "0.00001"),
        ("nan", "float('nan')"),
        (
            "1000000000000000000000001",
            "1_000_000_000_000_000_000_000_001",
        ),
        ("Point(x=1, y=2)\nor (1, 2)", "(1, 2)"),
        ("Point(x=1, y=2)\nor (1, 2)", "Point(x = 1, y = 2)"),
        (
            "raises KeyError: 1\nor raises LookupError",
            "raises LookupError",
        ),
        (
            "raises E: a",
            "Traceback (most recent call last):\n  ...\nm.E: b",
        ),
    ] {
        assert_eq!(message(output, answer, "python_values"), "", "{output}");
    }
    for (output, answer) in [
        ("'27'", "27"),
        ("27.0", "27"),
        ("True", "1"),
        ("True\nor False", "False"),
        ("A()\nor 1\nor 2", "2"),
        ("raises E\nor 1", "1"),
        ("[(1, 2)]", "[[1, 2]]"),
        ("set()", "{}"),
        ("'A'", "'a'"),
        ("'a  b'", "'a b'"),
        ("1000000000000000000000001", "1000000000000000000000000"),
        (&"[".repeat(100_000), "[]"),
        ("", "None"),
    ] {
        assert_ne!(message(output, answer, "python_values"), "", "{answer}");
    }
    let tolerant = "python_values float_tolerance 1e-9";
    assert_eq!(message("[0.30000000000000004]", "[0.3]", tolerant), "");
    assert_ne!(message("1.0", "inf", tolerant), "");
    let (rounded, exact) = ("(0.9999999999, 5), (1.0, 3)", "(1.0, 5), (1.0, 3)");
    let in_set = |items| format!("{{{items}}}");
    assert_eq!(message(in_set(rounded), in_set(exact), tolerant), "");
    assert_eq!(
        message(rounded, exact, &format!("{tolerant} any_order")),
        ""
    );
    for (output, answer, order, is_right) in [
        ("[2, 1]", "[1, 2]", "any_order", true),
        ("(2, 1)", "[1, 2]", "any_order", false),
        ("[[2, 1]]", "[[1, 2]]", "any_order", false),
        ("[[2, 1]]", "[[1, 2]]", "any_token_order", true),
    ] {
        let fault = message(output, answer, &format!("python_values {order}"));
        assert_eq!(fault.is_empty(), is_right, "{output} {order}");
    }
}
