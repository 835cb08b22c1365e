//! What makes a list of points a simple or a convex polygon.

use super::number::Int;

pub type Point = (Int, Int);

/// No coordinate lies further from zero, so that no cross product overflows.
pub const MAX_COORDINATE: Int = 10i128.pow(18);
/// Each side of a simple polygon is checked against every other.
pub const MAX_SIMPLE_CORNERS: Int = 5000;

/// Positive if the way from `a` over `b` to `c` turns left.
pub fn turn(a: Point, b: Point, c: Point) -> Int {
    ((b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)).signum()
}

/// Each corner, between its two neighbours.
fn corners(points: &[Point]) -> impl Iterator<Item = [Point; 3]> {
    (0..points.len()).map(|index| [0, 1, 2].map(|step| points[(index + step) % points.len()]))
}

pub fn is_clockwise(points: &[Point]) -> bool {
    // Partial sums may wrap; the area of a simple polygon does not.
    let terms = corners(points).map(|[a, b, _]| a.0 * b.1 - a.1 * b.0);
    terms.fold(0, Int::wrapping_add) < 0
}

/// Every corner turns the same way, and the sides go round once.
pub fn is_convex(points: &[Point]) -> bool {
    let turns: Int = corners(points).map(|[a, b, c]| turn(a, b, c)).sum();
    let reversals = corners(points).filter(|[a, b, c]| (a < b) != (b < c));
    points.len() >= 3 && turns.unsigned_abs() == points.len() as u128 && reversals.count() == 2
}

/// Sides meet only where one ends and the next begins.
pub fn is_simple(points: &[Point]) -> bool {
    let folds = |[a, b, c]: [Point; 3]| a == b || turn(a, b, c) == 0 && (a < b) != (b < c);
    let count = points.len();
    if count < 3 || corners(points).any(folds) {
        return false;
    }
    let sides = corners(points).map(|[a, b, _]| (a.min(b), a.max(b)));
    let mut sides: Vec<_> = sides.zip(0..count).collect();
    sides.sort_unstable();
    sides.iter().enumerate().all(|(rank, &((a, b), first))| {
        let mut overlapping = sides[rank + 1..].iter().take_while(|((c, _), _)| *c <= b);
        overlapping.all(|&((c, d), second)| {
            [1, count - 1].contains(&first.abs_diff(second))
                || turn(a, b, c) * turn(a, b, d) > 0
                || turn(c, d, a) * turn(c, d, b) > 0
        })
    })
}
