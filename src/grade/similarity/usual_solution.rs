//! Notices a short task with one usual solution, where honest programs are nearly equal.
//!
//! The sign is that most of the class has a program very like its own. Being very alike is
//! then no evidence, and only programs that are equal word for word keep their whole strength.

use std::ops::Range;

use super::likeness::Likeness;

/// A smaller class does not show what is usual.
const FEWEST_PROGRAMS: usize = 10;
/// The rule sets in as two thirds of the class have a partner with this share ...
const USUAL_SHARE: Range<f64> = 0.5..0.7;
/// ... and as two programs differ by this much.
const DIFFERENCE: Range<f64> = 0.0..0.02;
/// It fades out over this many tokens, since longer programs are not alike by chance.
const TOKENS: Range<f64> = 200.0..250.0;
/// What it takes off at most. The strongest such pairs stay within the slider's reach.
const MOST_DISCOUNT: f64 = 0.5;

/// Of one program, as far as it has been compared.
#[derive(Clone, Copy, Default)]
pub struct Nearest {
    /// The highest with a program that is not equal to it.
    share: f64,
    has_twin: bool,
}

impl Nearest {
    pub fn note(&mut self, likeness: &Likeness) {
        if likeness.mean_share < 1.0 {
            self.share = self.share.max(likeness.mean_share);
        } else {
            self.has_twin = true;
        }
    }
}

pub struct UsualSolution {
    /// From 0 to 1.
    certainty: f64,
}

impl UsualSolution {
    pub fn of(class: &[Nearest]) -> Self {
        // In a large class, a program with many twins is compared with nothing else.
        let known = class.iter().filter(|it| it.share > 0.0 || !it.has_twin);
        let mut shares = Vec::from_iter(known.map(|it| it.share));
        shares.sort_by(f64::total_cmp);
        let certainty = match shares.len() {
            count @ FEWEST_PROGRAMS.. => progress(shares[count / 3], USUAL_SHARE),
            _ => 0.0,
        };
        Self { certainty }
    }

    pub fn discount(&self, mut likeness: Likeness) -> Likeness {
        let shortness = 1.0 - progress(likeness.shorter_length, TOKENS);
        let difference = progress(1.0 - likeness.mean_share, DIFFERENCE);
        likeness.strength *= 1.0 - MOST_DISCOUNT * self.certainty * shortness * difference;
        likeness
    }
}

/// How far through `range` a value is, from 0 to 1.
fn progress(value: f64, range: Range<f64>) -> f64 {
    ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0)
}
