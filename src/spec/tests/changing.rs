//! Changes keep an input valid, and a listing misses none.

use std::collections::BTreeSet;

use super::*;
use crate::spec::{Change, ChangeKind};

#[test]
fn every_change_gives_a_valid_input() {
    use ChangeKind::*;
    let kinds = [
        Nudge,
        Notable,
        Relate,
        Restyle,
        Mix,
        Reorder,
        Resize,
        Grow,
        Set(2),
        Set(i128::MAX),
        Shift(i128::MIN),
        Replace(1, 3),
        Replace(97, 98),
        Multiple(3),
        Digit(7),
        Insert("ab".into()),
    ];
    let mut changed = vec![0; kinds.len()];
    for (source, spec) in gallery() {
        let rng = &mut Rng::new(0, source);
        let mut instance = drawn(&spec, Size::About(6), Shape::Random, rng);
        for (index, kind) in kinds.iter().enumerate().cycle().take(3 * kinds.len()) {
            let change = Change {
                kind: kind.clone(),
                subtask: None,
                max_size: 12,
            };
            if let Some(next) = spec.change(&instance, &change, rng) {
                assert_valid(&spec, &next);
                spec.measures(&next);
                changed[index] += usize::from(next != instance);
                instance = next;
            }
        }
    }
    let idle = kinds.iter().zip(changed).filter(|(_, times)| *times == 0);
    assert_eq!(Vec::from_iter(idle), [(&Set(i128::MAX), 0)]);
}

#[test]
fn a_listing_has_as_many_inputs_as_counting_gives() {
    for (source, count) in [
        ("n: 1..4; a[n]: 0..1", 30),
        ("n: 3..3; p: permutation(n)", 6),
        ("a[3]: 1..5 distinct sorted", 10),
        ("s: string(1..3, \"ab\")", 14),
        ("a: 1..9, b: 1..9; require a + b == 7", 6),
        ("repeat 2 { one of { 1, v: 1..2 | 2 } }", 9),
        // Three trees, with their edges in either order and direction.
        ("n: 3..3; tree(n)", 24),
    ] {
        let spec = parsed(source);
        let listed = spec
            .enumerate(None, count)
            .unwrap_or_else(|| panic!("{source}"));
        assert_eq!(
            BTreeSet::from_iter(listed.iter().map(text)).len(),
            count,
            "{source}"
        );
        assert!(spec.enumerate(None, count - 1).is_none(), "{source}");
    }
}

#[test]
fn the_small_corner_of_any_spec_is_valid() {
    let corner = parsed("n: 1..1e9, x: -1e9..1e9")
        .enumerate(Some(1), 10)
        .unwrap();
    assert_eq!(
        corner.iter().map(text).collect::<String>(),
        "1 -1\n1 0\n1 1\n2 -1\n2 0\n2 1\n"
    );
    for (_, spec) in gallery() {
        for instance in spec.enumerate(Some(1), 50).into_iter().flatten() {
            assert_valid(&spec, &instance);
        }
    }
}
