//! The forms that go beyond ranges: state, shapes of graphs, strings, polygons and dates.

use super::*;
use crate::spec::polygon::{self, Point, turn};
use crate::spec::{CandidateResult, date};

const QUEUE: &str = "n: 0..8, q: 1..20; a[n]: -20..20; var size = n
repeat q { one of { 0, x: -20..20; size += 1 | t: 1..2; require size > 0; size -= 1 } }";

#[test]
fn each_form_takes_a_valid_input_and_names_the_place_and_rule_of_an_invalid_one() {
    const POINTS: &str = "repeat 4 { x, y: 0..9 }; require";
    let (simple, convex) = (
        format!("{POINTS} simple_polygon(x, y)"),
        format!("{POINTS} convex_polygon(x, y)"),
    );
    let cases = [
        (
            QUEUE,
            "1 1\n5\n1\n",
            "1 2\n5\n1\n2\n",
            "4:1",
            "`size > 0` does not hold",
        ),
        (
            "var last = 0; repeat 2 { l: last + 1..9, r: l..9; last = r }",
            "1 3\n4 4\n",
            "1 3\n3 4\n",
            "2:1",
            "outside 4..9",
        ),
        (
            "var: 1..9; date: 1..var; xor: date..9",
            "2\n2\n2\n",
            "2\n3\n3\n",
            "2:1",
            "outside 1..2",
        ),
        (
            "tree(3, ordered)",
            "1 2\n2 3\n",
            "1 2\n3 2\n",
            "2:1",
            "greater vertex first",
        ),
        (
            "t: tree(4); require path(t)",
            "1 2\n1 3\n3 4\n",
            "1 2\n1 3\n1 4\n",
            "3:3",
            "path(t)",
        ),
        (
            "t: tree(4); require star(t)",
            "1 2\n2 3\n2 4\n",
            "1 2\n1 3\n3 4\n",
            "3:3",
            "star(t)",
        ),
        (
            "t: tree(3); require depth(t) < 2",
            "1 2\n3 1\n",
            "1 2\n3 2\n",
            "2:3",
            "depth(t)",
        ),
        (
            "s: string(4, \"()[]\"); require balanced(s)",
            "([])\n",
            "([)]\n",
            "1:1",
            "balanced(s)",
        ),
        (
            "s: string(1..9, \"ab\"); require made_of(s, \"ab\", \"aba\")",
            "abaab\n",
            "abb\n",
            "1:1",
            "made_of",
        ),
        (
            "s, t: string(1..3, \"ba\"); require s < t",
            "ab b\n",
            "ab a\n",
            "1:4",
            "s < t",
        ),
        (
            "s: string(2, \"ab\"); require \"ab\" < s",
            "ba\n",
            "ab\n",
            "1:1",
            "does not hold",
        ),
        (
            "m[2][2]: 0..9; require symmetric(m)",
            "1 2\n2 3\n",
            "1 2\n3 1\n",
            "2:3",
            "symmetric(m)",
        ),
        (
            "x[2]: 0..9; y[2]: 0..9; require distinct(x, y)",
            "1 1\n1 2\n",
            "1 1\n2 2\n",
            "2:3",
            "distinct(x, y)",
        ),
        (
            &simple,
            "0 0\n4 0\n1 1\n0 4\n",
            "0 0\n4 4\n4 0\n0 4\n",
            "4:3",
            "simple_polygon",
        ),
        (
            &convex,
            "0 0\n4 0\n3 3\n0 4\n",
            "0 0\n4 0\n2 2\n0 4\n",
            "4:3",
            "convex_polygon",
        ),
        (
            "d: date(\"1900/01/01\", \"2000/12/31\")",
            "2000/02/29\n",
            "1900/02/29\n",
            "1:1",
            "expected a date",
        ),
        (
            "y, m, d: 1..2000; require date(y, m, d)",
            "2000 2 29\n",
            "1900 2 29\n",
            "1:8",
            "date(y, m, d)",
        ),
        (
            "a[3]: 0..9; require xor(a) == 0",
            "1 2 3\n",
            "1 2 4\n",
            "1:5",
            "xor(a)",
        ),
        (
            "k: 1..n, n: 1..9",
            "3 3\n",
            "4 3\n",
            "1:3",
            "`k: 1..n` does not hold",
        ),
        (
            "p[i in 2..3]: 1..9; require p[i] == i - 1",
            "1 2\n",
            "1 1\n",
            "1:3",
            "p[i] == i - 1",
        ),
    ];
    for (source, valid, invalid, place, words) in cases {
        let spec = parsed(source);
        assert!(spec.read(valid.as_bytes()).is_ok(), "{source}");
        let error = spec.read(invalid.as_bytes()).unwrap_err().to_string();
        assert!(
            error.contains(&format!("input:{place}")) && error.contains(words),
            "{source}\n{error}"
        );
    }
}

#[test]
fn a_misused_form_is_refused_with_a_fix() {
    let cases = [
        ("n: 1..9; n += 1", "not a `var`"),
        ("var k = 1; a[k]: 1..9", "can't depend on a `var`"),
        (
            "var k = 0; repeat 2 { x: 1..9; k += x }; require x < k",
            "no one place",
        ),
        ("g: graph(3, 3); require path(g)", "takes a tree"),
        ("m[2][3]: 0..9; require symmetric(m)", "square"),
        (
            "s: string(2, \"ab\"); require balanced(s)",
            "no pair of brackets",
        ),
        ("s: string(2, \"ab\"); require made_of(s, \"c\")", "no word"),
        ("d: date(\"2023-02-29\", \"2024-01-01\")", "is no date"),
        (
            "repeat 5001 { x, y: 0..99 }; require simple_polygon(x, y)",
            "5000",
        ),
        ("k: 1..s, s: string(2, \"ab\")", "comes later"),
    ];
    for (source, words) in cases {
        let error = Spec::parse(source, "test.spec").unwrap_err();
        assert!(
            error.to_string().contains(words) && error.details().fix.is_some(),
            "{error}"
        );
    }
}

#[test]
fn the_largest_input_of_each_form_has_its_full_size() {
    let cases = [
        "q: 1..5000; var size = 0; repeat q { t: 1..2, if t == 1 { size += 1 } else { size -= 1; require size >= 0 } }",
        "q: 1..5000; var last = 0; repeat q { l: last + 1..6000, r: l..6000; last = r }",
        "q: 1..5000; var size = 0; repeat q { one of { 1; size += 1 | 2; size -= 1 } }; require max(size) <= 3, min(size) >= 0",
        "q: 1..5000; var left = 1e6; repeat q { x: 1..left; left -= x }",
        "n: 1..5000; t: tree(n); require degree(t) <= 3, depth(t) <= 12",
        "n: 1..5000, m: 0..6000; g: graph(n, m, simple, connected); require degree(g) <= 3",
        "n: 1..5001; s: string(n, \"()\"); require balanced(s)",
        "n: 3..5000; repeat n { x, y: -1e5..1e5 }; require convex_polygon(x, y)",
    ];
    for source in cases {
        let input = drawn(
            &parsed(source),
            Size::Largest,
            Shape::Random,
            &mut Rng::new(1, ""),
        );
        assert_eq!(rows(&input)[0][0], 5000, "{source}");
    }
}

#[test]
fn a_bound_by_a_later_size_leaves_a_small_input_small() {
    let (spec, rng) = (
        parsed("k: 1..n, n: 1..1e5; a[n]: 1..9"),
        &mut Rng::new(1, ""),
    );
    assert!((0..20).all(|_| drawn(&spec, Size::About(5), Shape::Random, rng).size() <= 6));
}

/// The planted bug removes every copy of a popped value, so it shows once one of two equal items is popped.
#[test]
fn queries_shrink_without_ever_popping_an_empty_queue() {
    let fails = |instance: &Instance| {
        let rows = rows(instance);
        let (mut items, mut has_lost, mut shows) = (rows[1].clone(), false, false);
        for query in &rows[2..] {
            items.sort_unstable();
            if let [0, item] = query[..] {
                items.push(item);
                continue;
            }
            assert!(!items.is_empty(), "{instance:?}");
            let item = items.remove(if query[0] == 1 { 0 } else { items.len() - 1 });
            shows |= has_lost;
            has_lost |= items.contains(&item);
        }
        shows
    };
    let (spec, rng) = (parsed(QUEUE), &mut Rng::new(3, ""));
    let starts = (0..300).map(|_| drawn(&spec, Size::Largest, Shape::Random, rng));
    let starts: Vec<_> = starts.filter(fails).take(5).collect();
    assert_eq!(starts.len(), 5);
    for start in starts {
        let best = spec.shrink(start, &mut |instance| match fails(instance) {
            true => CandidateResult::Fails,
            false => CandidateResult::Passes,
        });
        assert!(rows(&best)[0].iter().sum::<i64>() == 4, "{best:?}");
    }
}

#[test]
fn dates_follow_one_another_as_the_calendar_has_them() {
    let first = date::parse(b"1899-01-01", b'-').unwrap();
    let mut days = first..;
    for year in 1899..2002 {
        let february = 28 + usize::from(year % 4 == 0 && year != 1900);
        for (month, length) in (1..).zip([31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) {
            for day in 1..=32 {
                let parsed = date::parse(format!("{year}-{month:02}-{day:02}").as_bytes(), b'-');
                assert_eq!(parsed, (day <= length).then(|| days.next().unwrap()));
            }
        }
    }
}

/// On a grid of 4 by 4, sides that touch without crossing share a point of the grid.
fn is_simple_naive(points: &[Point]) -> bool {
    let count = points.len();
    let side = |index: usize| (points[index], points[(index + 1) % count]);
    let has = |(a, b): (Point, Point), point| {
        turn(a, b, point) == 0 && a.min(b) <= point && point <= a.max(b)
    };
    let pairs = (0..count).flat_map(|second| (0..second).map(move |first| (first, second)));
    pairs.into_iter().all(|(first, second)| {
        let ((a, b), (c, d)) = (side(first), side(second));
        let shared = (0..16).filter(|cell| {
            [(a, b), (c, d)]
                .iter()
                .all(|&side| has(side, (cell / 4, cell % 4)))
        });
        let crosses = turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
        a != b
            && c != d
            && !crosses
            && shared.count() == usize::from([1, count - 1].contains(&(second - first)))
    })
}

#[test]
fn polygons_are_told_as_a_naive_check_tells_them() {
    let rng = &mut Rng::new(8, "");
    for round in 0..6000 {
        let points: Vec<Point> = (0..3 + round % 4)
            .map(|_| (rng.below(4).into(), rng.below(4).into()))
            .collect();
        let is_simple = is_simple_naive(&points);
        assert_eq!(polygon::is_simple(&points), is_simple, "{points:?}");
        let at = |index: usize| points[index % points.len()];
        let turns = |way| {
            (0..points.len()).all(|index| turn(at(index), at(index + 1), at(index + 2)) == way)
        };
        assert_eq!(
            polygon::is_convex(&points),
            is_simple && (turns(1) || turns(-1)),
            "{points:?}"
        );
    }
}
