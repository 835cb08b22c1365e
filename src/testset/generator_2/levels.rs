//! Measures each subtask's largest input, and finds a size that is cheap enough to search at.

use super::selection::Choice;
use crate::base::diagnostic::Result;
use crate::base::rng::Rng;
use crate::search::guided::Input;
use crate::spec::{DrawRequest, Shape, Size, Spec};
use crate::testset::generator_1::scopes;

/// What an input may weigh at the size that the search goes up to.
const SEARCH_BYTES: u64 = 8 << 10;

/// One subtask, or the whole problem, at its largest.
pub struct Level {
    pub subtask: Option<usize>,
    pub n: u64,
    /// A random input of that size.
    pub random: Choice,
}

/// A short seed for the step called `name`, from the set's.
pub fn step_seed(seed: u64, name: &str) -> u64 {
    Rng::new(seed, name).below(1 << 32)
}

impl Level {
    pub fn request(&self, size: Size, shape: Shape) -> DrawRequest {
        DrawRequest {
            subtask: self.subtask,
            size,
            shape,
            max_value: None,
        }
    }

    /// Names one of this level's steps, for its seed.
    pub fn step_name(&self, step: &str, number: usize) -> String {
        format!(
            "{step}/{}/{number}",
            self.subtask.map_or(0, |index| index + 1)
        )
    }

    /// The largest size up to this level's whose inputs are short.
    pub fn search_size(&self, spec: &Spec, seed: u64) -> Result<u64> {
        if self.random.bytes <= SEARCH_BYTES || !spec.has_lengths() {
            return Ok(self.n);
        }
        let mut size = self.n.min(SEARCH_BYTES / 4);
        while size > 1 {
            let request = self.request(Size::About(size), Shape::Random);
            let input = Input::draw(spec, request, step_seed(seed, "search size"))?;
            if input.bytes.len() as u64 <= SEARCH_BYTES {
                break;
            }
            size /= 2;
        }
        Ok(size)
    }
}

/// Lightest first, so the last is the problem's largest.
pub fn levels(spec: &Spec, seed: u64) -> Result<Vec<Level>> {
    let mut levels = Vec::new();
    for (number, subtask) in scopes(spec).into_iter().enumerate() {
        let request = DrawRequest {
            subtask,
            size: Size::Largest,
            shape: Shape::Random,
            max_value: None,
        };
        let input = Input::draw(spec, request, step_seed(seed, &format!("largest/{number}")))?;
        levels.push(Level {
            subtask,
            n: input.instance.size(),
            random: Choice::new(Shape::Random.name(), &input),
        });
    }
    levels.sort_by_key(|level| (level.n, level.random.bytes));
    Ok(levels)
}
