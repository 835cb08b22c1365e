use std::collections::BTreeSet;

use super::*;
use crate::base::text::shorten;
use crate::spec::GENERATOR_VERSION;

#[test]
fn whatever_is_drawn_redrawn_halved_or_neighbouring_is_valid() {
    for (source, spec) in gallery() {
        let rng = &mut Rng::new(1, source);
        for shape in spec.shapes() {
            for size in [
                [Size::Smallest, Size::About(4), Size::About(40)][rng.index(3)],
                Size::Largest,
            ] {
                let subtask = rng.index(spec.subtasks().len() + 1).checked_sub(1);
                let request = DrawRequest {
                    subtask,
                    size,
                    shape,
                    max_value: rng.chance(1, 4).then_some(3),
                };
                let first = spec
                    .draw(&request, rng)
                    .unwrap_or_else(|error| panic!("{source}\n{request:?}\n{error}"));
                let second = spec
                    .redraw_contents(&first, Shape::Random, subtask, rng)
                    .ok();
                let middle = second
                    .as_ref()
                    .and_then(|second| spec.halfway(&first, second, subtask, rng));
                let neighbour = spec.neighbour(&first, subtask, rng);
                assert_ne!(neighbour.as_ref(), Some(&first));
                for instance in [Some(first), second, middle, neighbour].iter().flatten() {
                    assert_valid(&spec, instance);
                    assert!(
                        subtask.is_none_or(|subtask| spec.subtasks_of(instance).contains(&subtask))
                    );
                }
            }
        }
    }
}

#[test]
fn the_same_seed_draws_the_same_bytes_on_every_machine() {
    let mut hasher = blake3::Hasher::new();
    for (_, spec) in gallery().take(FIRST_SPECS) {
        for shape in spec.shapes() {
            hasher.update(
                &drawn(&spec, Size::About(20), shape, &mut Rng::new(7, "fixed")).to_bytes(),
            );
        }
    }
    let found = (GENERATOR_VERSION, &hasher.finalize().to_hex()[..16]);
    assert_eq!(
        found,
        (1, "9393ffaaab49018c"),
        "locked tests change with this: raise GENERATOR_VERSION"
    );
}

#[test]
fn sizes_reach_the_limits_that_the_rules_leave() {
    let cases = [
        (
            "n: 1..1000; a[n]: 1..9; require odd(n)",
            Shape::Random,
            Size::Largest,
            "999",
        ),
        (
            "n: 1..1000; a[n]: 1..50 distinct",
            Shape::Random,
            Size::Largest,
            "50",
        ),
        (
            "n: 1..1000; a[n]: 2..9; require sum(a) <= 100",
            Shape::Random,
            Size::Largest,
            "50",
        ),
        (
            "r: 1..900, c: 1..900; g: grid(r, c, \"ab\"); require r * c <= 900",
            Shape::Random,
            Size::Largest,
            "30 30",
        ),
        (
            "r: 1..900, c: 1..900; g: grid(r, c, \"ab\"); require r * c <= 900",
            Shape::Tall,
            Size::Largest,
            "900 1",
        ),
        (
            "n: 1..20, m: 0..999; graph(n, m, simple)",
            Shape::Dense,
            Size::Largest,
            "20 190",
        ),
        (
            "n: 1..999, m: 0..50; graph(n, m, connected)",
            Shape::Random,
            Size::Largest,
            "51 50",
        ),
        (
            "n: 1..9, q: 1..9; repeat q { u: 1..n - 1 }; a[n]: 0..0",
            Shape::Random,
            Size::Smallest,
            "2 1",
        ),
        (
            "t: 1..999; repeat t { n: 2..600; a[n]: 1..9 }; require total(n) <= 600",
            Shape::ManyCases,
            Size::Largest,
            "300",
        ),
        (
            "t: 1..999; repeat t { n: 2..600; a[n]: 1..9 }; require total(n) <= 600",
            Shape::OneCase,
            Size::Largest,
            "1\n600",
        ),
        (
            "n: 1..1e5; t: tree(n); require depth(t) <= 3, degree(t) <= 4",
            Shape::Random,
            Size::Largest,
            "53",
        ),
        (
            "n: 1..1e18",
            Shape::Maximum,
            Size::Largest,
            "1000000000000000000",
        ),
    ];
    for (source, shape, size, start) in cases {
        let input = text(&drawn(&parsed(source), size, shape, &mut Rng::new(1, "")));
        assert!(
            input.starts_with(&format!("{start}\n")),
            "{source}: {}",
            shorten(&input, 40)
        );
    }
}

fn degrees(instance: &Instance) -> Vec<usize> {
    let rows = rows(instance);
    let mut degrees = vec![0; rows[0][0] as usize];
    for &vertex in rows[1..].iter().flatten() {
        degrees[vertex as usize - 1] += 1;
    }
    degrees
}

#[test]
fn shapes_are_what_their_names_say() {
    let shaped = |source, shape| drawn(&parsed(source), Size::Largest, shape, &mut Rng::new(2, ""));
    let array = |shape| rows(&shaped("n: 1..200; a[n]: 1..1e9", shape)).remove(1);
    let kinds = |shape| array(shape).into_iter().collect::<BTreeSet<_>>().len();
    assert!(array(Shape::Sorted).is_sorted() && array(Shape::Reversed).iter().rev().is_sorted());
    assert!(array(Shape::Peaked)[..100].is_sorted() && array(Shape::Valley)[100..].is_sorted());
    assert!(
        array(Shape::Palindrome)
            .iter()
            .eq(array(Shape::Palindrome).iter().rev())
    );
    assert_eq!(
        [Shape::Equal, Shape::Extremes, Shape::Outlier, Shape::Random].map(kinds),
        [1, 2, 2, 200]
    );
    let busiest = |shape| {
        degrees(&shaped("n: 1..200; tree(n)", shape))
            .into_iter()
            .max()
            .unwrap()
    };
    assert_eq!(
        [Shape::Path, Shape::Star, Shape::Binary, Shape::DoubleStar].map(busiest),
        [2, 199, 3, 100]
    );
    assert_eq!(
        text(&shaped("s: string(1..13, \"ab\")", Shape::Fibonacci)),
        "abaababaabaab\n"
    );
    assert_eq!(
        text(&shaped("g: grid(4, 3, \".#\")", Shape::Snake)),
        "...\n##.\n...\n.##\n"
    );
    assert_eq!(
        text(&shaped("k: 1..6; level_order(k) with w: 1", Shape::Path)),
        "6\n1 1 null 1 null 1\n"
    );
    let widths = |shape| {
        let queries = rows(&shaped("repeat 50 { l: 1..1000, r: l..1000 }", shape));
        queries.iter().map(|query| query[1] - query[0]).sum::<i64>() / 50
    };
    assert!(widths(Shape::WideRanges) > 950 && widths(Shape::NarrowRanges) < 3);
}

#[test]
fn bisection_ends_one_valid_step_apart_in_few_halvings() {
    let cases = [
        (
            "n: 1..5000; a[n]: 1..1e4; require odd(n) and odd(sum(a))",
            2,
            2,
        ),
        ("n: 1..5000; a[n]: 1..1e9 sorted", 1, 1),
        ("n: 1..500; a[n]: 0..1e4; require sum(a) == 1e6", 2, 2),
        ("n: 1..500; p: permutation(n)", 2, 1000),
    ];
    for (source, most_places, most_distance) in cases {
        let (spec, rng) = (parsed(source), &mut Rng::new(3, source));
        let mut low = drawn(&spec, Size::Largest, Shape::Random, rng);
        let mut high = spec
            .redraw_contents(&low, Shape::Extremes, None, rng)
            .unwrap();
        let mut steps = 0;
        while let Some(middle) = spec.halfway(&low, &high, None, rng) {
            if rng.chance(1, 2) {
                low = middle;
            } else {
                high = middle;
            }
            steps += 1;
        }
        let gaps: Vec<i64> = rows(&low)[1]
            .iter()
            .zip(&rows(&high)[1])
            .map(|(a, b)| (a - b).abs())
            .collect();
        let (places, distance) = (
            gaps.iter().filter(|&&gap| gap > 0).count(),
            gaps.iter().sum::<i64>(),
        );
        assert!(
            (1..=most_places).contains(&places) && distance <= most_distance,
            "{source}: {places}, {distance}"
        );
        assert!(steps < 80, "{source}: {steps} steps");
    }
}

#[test]
fn what_cannot_be_met_or_held_is_refused_with_its_rule() {
    let cases = [
        ("n: 1..9; require n > 9", "`n > 9` could not be met"),
        (
            "n: 1..20; a[n]: 2..2; require odd(sum(a))",
            "`odd(sum(a))` could not be met",
        ),
        ("n: 5..9; a[n]: 1..4 distinct", "could not be met"),
        (
            "n: 5..9, m: 0..3; graph(n, m, connected)",
            "`graph(n, m, connected)` could not be met",
        ),
        ("n: 1..1e5; m[n][n]: 0..1", "too large"),
    ];
    for (source, words) in cases {
        let request = DrawRequest::random(Size::Largest);
        let error = parsed(source)
            .draw(&request, &mut Rng::new(1, ""))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(words) && error.contains("test.spec:1:"),
            "{error}"
        );
    }
}
