//! Builds simple and convex polygons, anticlockwise.

use super::patterns::between;
use crate::base::rng::Rng;
use crate::spec::expr::{Int, Op};
use crate::spec::polygon::{Point, turn};

/// Orders distinct points, of which three are not in line, so that no sides cross.
pub fn simple(mut points: Vec<Point>, rng: &mut Rng) -> Vec<Point> {
    points.sort_unstable();
    let (first, last) = (points[0], points[points.len() - 1]);
    if rng.chance(1, 2) {
        // A fan around the first point, whose last ray is walked inwards.
        points[1..].sort_by(|&a, &b| {
            (a != first)
                .cmp(&(b != first))
                .then(0.cmp(&turn(first, a, b)))
        });
        let end = points[points.len() - 1];
        let ray = points[1..]
            .iter()
            .rev()
            .take_while(|&&point| turn(first, point, end) == 0);
        let start = points.len() - ray.count();
        points[start..].reverse();
        return points;
    }
    // Left to right below the line between the ends, and back above it.
    let has_upper = points.iter().any(|&point| turn(first, last, point) > 0);
    let is_lower =
        |&point: &Point| point == first || turn(first, last, point) < Int::from(has_upper);
    let (lower, upper): (Vec<_>, Vec<_>) = points.into_iter().partition(is_lower);
    lower.into_iter().chain(upper.into_iter().rev()).collect()
}

/// The `count` shortest steps in different directions that go up or straight right, by angle.
fn directions(count: usize) -> Vec<Point> {
    let steps = (1..).flat_map(|length: Int| {
        (1 - length..=length)
            .rev()
            .map(move |x| (x, length - x.abs()))
    });
    let mut steps: Vec<Point> = steps
        .filter(|&(x, y)| Op::Gcd.apply(x, y) == Some(1))
        .take(count)
        .collect();
    steps.sort_by(|&a, &b| 0.cmp(&turn((0, 0), a, b)));
    steps
}

/// `count` of the corners of a convex polygon that has `spare` more, if one fits in `frame`.
/// Unless it `is_stretched` at random, it is small and near zero.
pub fn convex(
    count: usize,
    spare: usize,
    frame: [(Int, Int); 2],
    is_stretched: bool,
    rng: &mut Rng,
) -> Option<Vec<Point>> {
    let mut steps = directions((count + spare).div_ceil(2));
    let extent = |steps: &[Point]| {
        steps.iter().fold([0, 0], |[width, height], (x, y)| {
            [width + x.abs(), height + y]
        })
    };
    let room = frame.map(|(low, high)| high - low);
    let [width, height] = extent(&steps);
    let stretch = (room[0] / width).min(room[1] / height);
    if stretch == 0 {
        return None;
    }
    for step in steps.iter_mut().filter(|_| is_stretched) {
        let factor = between(rng, 1, stretch);
        *step = (step.0 * factor, step.1 * factor);
    }
    let extent = extent(&steps);
    let [left, bottom] = [0, 1].map(|axis| {
        let (low, high) = (frame[axis].0, frame[axis].1 - extent[axis]);
        if is_stretched {
            between(rng, low, high)
        } else {
            0.clamp(low, high)
        }
    });
    let leftwards: Int = steps.iter().map(|step| step.0.min(0)).sum();
    let mut corner = (left - leftwards, bottom);
    let (mut points, mut unseen) = (Vec::new(), 2 * steps.len());
    for (x, y) in steps
        .iter()
        .copied()
        .chain(steps.iter().map(|(x, y)| (-x, -y)))
    {
        if rng.index(unseen) < count - points.len() {
            points.push(corner);
        }
        (corner, unseen) = ((corner.0 + x, corner.1 + y), unseen - 1);
    }
    Some(points)
}
