//! Chooses the sizes and shapes to draw, before anything is known of the answers.
//!
//! Each subtask gets every shape at its largest size, where slow and overflowing
//! solutions fail, and a range of smaller sizes, where a failure can be read.

use std::cmp::Reverse;

use super::streams;
use crate::base::diagnostic::Result;
use crate::base::rng::Rng;
use crate::spec::{DrawRequest, Shape, Size, Spec};

const SIZES: [u64; 12] = [2, 3, 4, 5, 7, 10, 30, 100, 1000, 10_000, 100_000, 1_000_000];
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
    pub fn stream_name(&self) -> String {
        let size = match self.size {
            Size::Smallest => "smallest".to_owned(),
            Size::Largest => "largest".to_owned(),
            Size::About(size) => size.to_string(),
        };
        format!("{}/{size}", self.subtask.map_or(0, |subtask| subtask + 1))
    }

    pub fn request(&self, shape: Shape, max_value: Option<u64>) -> DrawRequest {
        DrawRequest {
            subtask: self.subtask,
            size: self.size,
            shape,
            max_value,
        }
    }

    /// Any shape, half the time with small values.
    pub fn any_request(&self, shapes: &[Shape], rng: &mut Rng) -> DrawRequest {
        let shape = if rng.chance(1, 3) {
            Shape::Random
        } else {
            shapes[rng.index(shapes.len())]
        };
        let bound = if rng.chance(1, 2) {
            Some(small_value(rng))
        } else {
            None
        };
        self.request(shape, bound)
    }

    /// What to draw here whatever the answers are.
    pub fn requests(&self, shapes: &[Shape], rng: &mut Rng) -> Vec<DrawRequest> {
        let mut requests = vec![self.request(Shape::Random, None)];
        match self.size {
            Size::Largest => {
                requests.extend(
                    shapes
                        .iter()
                        .skip(1)
                        .map(|&shape| self.request(shape, None)),
                );
                let bounds: &[u64] = if self.top { &[2, 10, 1000] } else { &[3] };
                requests.extend(
                    bounds
                        .iter()
                        .map(|&bound| self.request(Shape::Random, Some(bound))),
                );
                // With only a few numbers to an input, one draw of a shape pairs few magnitudes.
                if self.top
                    && self.bytes <= FEW_NUMBERS_BYTES
                    && shapes.contains(&Shape::Magnitudes)
                {
                    requests.extend([self.request(Shape::Magnitudes, None); 24]);
                }
            }
            // Most shapes coincide here, and duplicates are dropped.
            Size::Smallest => {
                let extreme =
                    |shape: &&Shape| ["min", "max"].iter().any(|end| shape.name().contains(end));
                requests.extend(
                    shapes
                        .iter()
                        .filter(extreme)
                        .take(3)
                        .map(|&shape| self.request(shape, None)),
                );
            }
            Size::About(_) => {
                requests.push(self.request(Shape::Random, Some(small_value(rng))));
                if self.n <= READABLE {
                    requests.push(self.any_request(shapes, rng));
                }
            }
        }
        requests
    }
}

fn small_value(rng: &mut Rng) -> u64 {
    SMALL_VALUES[rng.index(SMALL_VALUES.len())]
}

/// The label of a test drawn for `request`.
pub fn label(request: &DrawRequest) -> String {
    match request.max_value {
        None => request.shape.name().to_owned(),
        Some(_) if request.shape == Shape::Random => "small-values".to_owned(),
        Some(_) => format!("small-{}", request.shape.name()),
    }
}

/// The spec's subtasks, or the whole problem as one.
pub fn scopes(spec: &Spec) -> Vec<Option<usize>> {
    match spec.subtasks().len() {
        0 => vec![None],
        count => (0..count).map(Some).collect(),
    }
}

/// A level, measured by drawing one input of it.
struct Probe {
    level: Level,
    /// The subtasks whose conditions that input meets.
    subtasks: Vec<usize>,
}

fn probe(spec: &Spec, seed: u64, subtask: Option<usize>, size: Size) -> Result<Probe> {
    let mut level = Level {
        subtask,
        size,
        n: 0,
        bytes: 0,
        top: false,
    };
    let mut rng = Rng::new(seed, &format!("{}/{}", streams::PROBE, level.stream_name()));
    let instance = spec.draw(&level.request(Shape::Random, None), &mut rng)?;
    level.n = instance.size();
    level.bytes = instance.to_bytes().len() as u64;
    Ok(Probe {
        level,
        subtasks: spec.subtasks_of(&instance),
    })
}

pub fn levels(spec: &Spec, seed: u64) -> Result<Vec<Level>> {
    let mut levels: Vec<Level> = Vec::new();
    let mut chosen: Vec<Probe> = Vec::new();
    // The last subtask is usually the widest, and its small tests count in the others.
    for subtask in scopes(spec).into_iter().rev() {
        let largest = probe(spec, seed, subtask, Size::Largest)?.level;
        let smallest = probe(spec, seed, subtask, Size::Smallest)?;
        let between = smallest.level.n + 1..largest.n;
        let mut smaller = vec![smallest];
        // One short of the largest has the other parity.
        for size in SIZES.into_iter().chain([largest.n.saturating_sub(1)]) {
            if between.contains(&size) {
                smaller.push(probe(spec, seed, subtask, Size::About(size))?);
            }
        }
        for probe in smaller {
            let level = &probe.level;
            let is_covered = chosen.iter().any(|earlier| {
                earlier.level.n == level.n
                    && subtask.is_none_or(|own| earlier.subtasks.contains(&own))
            });
            if !is_covered && (level.n < largest.n || level.size == Size::Smallest) {
                levels.push(level.clone());
                chosen.push(probe);
            }
        }
        levels.push(largest);
    }
    let largest = levels
        .iter_mut()
        .filter(|level| level.size == Size::Largest);
    // Of equals, `min_by_key` takes the first.
    if let Some(top) = largest.min_by_key(|level| Reverse(level.n)) {
        top.top = true;
    }
    Ok(levels)
}
