//! Chooses the sizes and shapes to draw, before anything is known of the answers.
//!
//! Each subtask gets every shape at its largest size, where slow and overflowing
//! solutions fail, and a ladder of smaller sizes, where a failure can be read.

use crate::base::diagnostic::Result;
use crate::base::rng::Rng;
use crate::spec::{DrawRequest, Shape, Size, Spec};

const LADDER: [u64; 12] = [2, 3, 4, 5, 7, 10, 30, 100, 1000, 10_000, 100_000, 1_000_000];
/// Sizes up to this are cheap to run and easy to read, so they get more tests.
pub const READABLE: u64 = 10;
const FEW_NUMBERS_BYTES: u64 = 100;
/// Bounds on values that make ties and repeats likely.
const SMALL_VALUES: [u64; 5] = [2, 3, 5, 10, 100];

/// One size in one subtask.
#[derive(Clone, Debug)]
pub struct Level {
    pub subtask: Option<usize>,
    pub size: Size,
    /// What `size` comes to, and the bytes of a random input of it.
    pub n: u64,
    pub bytes: u64,
    /// Whether no level of the problem is larger.
    pub top: bool,
}

impl Level {
    /// Names the level among the streams of random numbers.
    pub fn tag(&self) -> String {
        let size = match self.size {
            Size::Smallest => "smallest".to_owned(),
            Size::Largest => "largest".to_owned(),
            Size::About(size) => size.to_string(),
        };
        format!("{}/{size}", self.subtask.map_or(0, |subtask| subtask + 1))
    }

    pub fn wish(&self, shape: Shape, max_value: Option<u64>) -> DrawRequest {
        DrawRequest {
            subtask: self.subtask,
            size: self.size,
            shape,
            max_value,
        }
    }

    /// Any shape, half the time with small values.
    pub fn any_wish(&self, shapes: &[Shape], rng: &mut Rng) -> DrawRequest {
        let shape = if rng.chance(1, 3) {
            Shape::RANDOM
        } else {
            shapes[rng.index(shapes.len())]
        };
        self.wish(shape, rng.chance(1, 2).then(|| small_value(rng)))
    }

    /// What to draw here whatever the answers are.
    pub fn wishes(&self, shapes: &[Shape], rng: &mut Rng) -> Vec<DrawRequest> {
        let mut wishes = vec![self.wish(Shape::RANDOM, None)];
        match self.size {
            Size::Largest => {
                wishes.extend(shapes.iter().skip(1).map(|&shape| self.wish(shape, None)));
                let bounds: &[u64] = if self.top { &[2, 10, 1000] } else { &[3] };
                wishes.extend(
                    bounds
                        .iter()
                        .map(|&bound| self.wish(Shape::RANDOM, Some(bound))),
                );
                // With only a few numbers to an input, one draw of a shape pairs few magnitudes.
                if self.top
                    && self.bytes <= FEW_NUMBERS_BYTES
                    && shapes.contains(&Shape::Magnitudes)
                {
                    wishes.extend([self.wish(Shape::Magnitudes, None); 24]);
                }
            }
            // Most shapes coincide here, and duplicates are dropped.
            Size::Smallest => {
                let extreme =
                    |shape: &&Shape| ["min", "max"].iter().any(|end| shape.name().contains(end));
                wishes.extend(
                    shapes
                        .iter()
                        .filter(extreme)
                        .take(3)
                        .map(|&shape| self.wish(shape, None)),
                );
            }
            Size::About(_) => {
                wishes.push(self.wish(Shape::RANDOM, Some(small_value(rng))));
                if self.n <= READABLE {
                    wishes.push(self.any_wish(shapes, rng));
                }
            }
        }
        wishes
    }
}

fn small_value(rng: &mut Rng) -> u64 {
    SMALL_VALUES[rng.index(SMALL_VALUES.len())]
}

/// The label of a test drawn for `wish`.
pub fn label(wish: &DrawRequest) -> String {
    match wish.max_value {
        None => wish.shape.name().to_owned(),
        Some(_) if wish.shape == Shape::RANDOM => "small-values".to_owned(),
        Some(_) => format!("small-{}", wish.shape.name()),
    }
}

/// The spec's subtasks, or the whole problem as one.
pub fn scopes(spec: &Spec) -> Vec<Option<usize>> {
    match spec.subtasks().len() {
        0 => vec![None],
        count => (0..count).map(Some).collect(),
    }
}

pub fn levels(spec: &Spec, seed: u64) -> Result<Vec<Level>> {
    let mut levels: Vec<Level> = Vec::new();
    // Rungs drawn so far, each with the subtasks that it serves as well.
    let mut served: Vec<(u64, Vec<usize>)> = Vec::new();
    // The last subtask is usually the widest, and its small tests count in the others.
    for subtask in scopes(spec).into_iter().rev() {
        let probe = |size| -> Result<(Level, Vec<usize>)> {
            let level = Level {
                subtask,
                size,
                n: 0,
                bytes: 0,
                top: false,
            };
            let mut rng = Rng::new(seed, &format!("probe/{}", level.tag()));
            let instance = spec.draw(&level.wish(Shape::RANDOM, None), &mut rng)?;
            let level = Level {
                n: instance.size(),
                bytes: instance.to_bytes().len() as u64,
                ..level
            };
            Ok((level, spec.subtasks_of(&instance)))
        };
        let largest = probe(Size::Largest)?.0;
        let smallest = probe(Size::Smallest)?;
        let sizes = smallest.0.n + 1..largest.n;
        let mut rungs = vec![smallest];
        // One short of the largest has the other parity.
        for size in LADDER
            .into_iter()
            .chain([largest.n.saturating_sub(1)])
            .filter(|size| sizes.contains(size))
        {
            rungs.push(probe(Size::About(size))?);
        }
        for (level, subtasks) in rungs {
            let serves = |(n, met): &(u64, Vec<usize>)| {
                *n == level.n && subtask.is_none_or(|own| met.contains(&own))
            };
            if !served.iter().any(serves) && (level.n < largest.n || level.size == Size::Smallest) {
                served.push((level.n, subtasks));
                levels.push(level);
            }
        }
        levels.push(largest);
    }
    let largest = levels
        .iter()
        .filter(|level| level.size == Size::Largest)
        .map(|level| level.n)
        .max();
    if let Some(top) = levels
        .iter_mut()
        .find(|level| level.size == Size::Largest && Some(level.n) == largest)
    {
        top.top = true;
    }
    Ok(levels)
}
