use super::*;
use crate::spec::CandidateResult;

/// Shrinks the first large random input that `fails`, and counts the trials.
fn shrunk(source: &str, fails: impl Fn(&[Vec<i64>], &str) -> bool) -> (String, usize) {
    let (spec, rng) = (parsed(source), &mut Rng::new(5, "shrinking"));
    let fails = |instance: &Instance| fails(&rows(instance), &text(instance));
    let start = (0..200)
        .map(|_| drawn(&spec, Size::Largest, Shape::Random, rng))
        .find(fails)
        .expect(source);
    let mut trials = 0;
    let best = spec.shrink(start, &mut |instance| {
        trials += 1;
        if fails(instance) {
            CandidateResult::Fails
        } else {
            CandidateResult::Passes
        }
    });
    (text(&best), trials)
}

type Bug = fn(&[Vec<i64>], &str) -> bool;

fn has_degree(edges: &[Vec<i64>], degree: usize) -> bool {
    let ends = || edges.iter().flat_map(|edge| &edge[..2]);
    ends().any(|end| ends().filter(|&other| other == end).count() >= degree)
}

#[test]
fn planted_bugs_shrink_to_their_true_minima() {
    const ARRAY: &str = "n: 1..300; a[n]: -1e9..1e9";
    let cases: [(&str, Bug, &str); 13] = [
        (ARRAY, |rows, _| rows[1].iter().any(|&a| a < 0), "1\n-1\n"),
        (ARRAY, |rows, _| !rows[1].is_sorted(), "2\n1 0\n"),
        (
            ARRAY,
            |rows, _| rows[1].iter().sum::<i64>() >= 1 << 31,
            "3\n147483648 1000000000 1000000000\n",
        ),
        (
            "n: 1..300; a[n]: 1..999",
            |rows, _| {
                rows[1]
                    .windows(2)
                    .any(|pair| pair[0] == pair[1] && pair[0] > 50)
            },
            "2\n51 51\n",
        ),
        (
            "n: 1..300; a[n]: 1..1e4; require odd(n), odd(sum(a))",
            |rows, _| rows[1].iter().any(|a| a % 2 == 0),
            "3\n1 2 2\n",
        ),
        (
            "n: 1..300; p: permutation(n)",
            |rows, _| rows[1].windows(3).any(|p| p[0] < p[2] && p[2] < p[1]),
            "3\n1 3 2\n",
        ),
        (
            "s: string(1..900, \"a-d\")",
            |_, text| text.contains("cab"),
            "cab\n",
        ),
        (
            "r: 1..30, c: 1..30; g: grid(r, c, \".#\")",
            |_, text| text.contains("#.#"),
            "1 3\n#.#\n",
        ),
        (
            "n: 1..200; tree(n)",
            |rows, _| has_degree(&rows[1..], 3),
            "4\n1 2\n1 3\n1 4\n",
        ),
        (
            "n: 1..50, m: 0..200; graph(n, m, simple, connected) with w: 1..99",
            |rows, _| rows[0][1] >= rows[0][0],
            "3 3\n1 2 1\n1 3 1\n2 3 1\n",
        ),
        (
            "n: 1..99, q: 1..99; a[n]: 1..99; repeat q { l: 1..n, r: l..n }",
            |rows, _| rows[2..].iter().any(|q| q[1] - q[0] >= 4),
            "5 1\n1 1 1 1 1\n1 5\n",
        ),
        (
            "t: 1..9; repeat t { n: 1..40; a[n]: 0..99 }",
            |rows, _| rows.len() > 4 && rows[2].iter().max() > rows[4].iter().max(),
            "2\n1\n1\n1\n0\n",
        ),
        (
            "a: 1..1e18, b: 1..1e18",
            |rows, _| rows[0][0] - rows[0][1] > 1000,
            "1002 1\n",
        ),
    ];
    let wrong = cases
        .into_iter()
        .map(|(source, bug, minimum)| (source, shrunk(source, bug), minimum));
    let wrong: Vec<_> = wrong
        .filter(|(_, (found, trials), minimum)| found != minimum || *trials > 400)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_long_array_shrinks_to_one_item_in_tens_of_trials() {
    let (found, trials) = shrunk("n: 1..1e5; a[n]: 1..1e4", |rows, _| rows[1].contains(&7777));
    assert!(
        found == "1\n7777\n" && trials < 80,
        "{found:?} after {trials}"
    );
}

#[test]
fn a_bug_that_needs_size_ends_exactly_at_its_edge() {
    let (found, trials) = shrunk("n: 1..2e4; a[n]: 1..1e4", |rows, _| rows[0][0] >= 1000);
    assert!(
        found == format!("1000\n{}1\n", "1 ".repeat(999)) && trials < 60,
        "{trials} trials"
    );
    let (found, trials) = shrunk("n: 1..2000; a[n]: 1..1e7", |rows, _| {
        rows[1].iter().sum::<i64>() >= 1 << 31
    });
    let expected = format!("215\n7483648{}\n", " 10000000".repeat(214));
    assert!(
        found == expected && trials < 400,
        "{found:?} after {trials}"
    );
}

#[test]
fn every_input_offered_is_valid_and_new() {
    for (source, spec) in gallery() {
        let rng = &mut Rng::new(9, source);
        for odds in [2, 12] {
            let (start, mut seen) = (
                drawn(&spec, Size::About(14), Shape::Random, rng),
                Vec::new(),
            );
            spec.shrink(start, &mut |instance| {
                assert_valid(&spec, instance);
                assert!(!seen.contains(&instance.to_bytes()), "{source}");
                seen.push(instance.to_bytes());
                match seen.len() {
                    200 => CandidateResult::Stop,
                    ..200 if rng.chance(1, odds) => CandidateResult::Fails,
                    ..200 => CandidateResult::Passes,
                    _ => panic!("a trial after Stop"),
                }
            });
        }
    }
}
