//! Names the growth that measurements follow, and those that fit them as well.
//!
//! Each candidate is fitted as `start + scale * f(n)` by weighted least squares.
//! No program follows its formula exactly (caches, allocators), so a candidate
//! is ruled out only by a misfit that noise and such effects can't explain.

/// Only sizes within this factor of the largest are fitted, since lesser terms matter below them.
const SPAN: f64 = 64.0;
/// A program that got beyond this size is not exponential.
const LARGEST_EXPONENT: f64 = 1000.0;
/// A growth is ruled out when its squared misfit, in standard errors, passes the best one's by this.
const RULED_OUT: f64 = 9.0;
/// How much better a rarer growth must fit to be named before a plain power of n.
const RARITY: f64 = 4.0;
/// A rise counts as measured once it is this many times the noise.
const SIGNAL: f64 = 4.0;
/// With a greater mean squared misfit, no candidate describes the data.
const POOR_FIT: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Growth {
    Constant,
    Logarithmic,
    Root,
    Linear,
    Linearithmic,
    LinearRoot,
    Quadratic,
    QuadraticLog,
    Cubic,
    Quartic,
    /// With its base.
    Exponential(f64),
}

use Growth::*;

const POLYNOMIAL: [Growth; 9] = [
    Logarithmic,
    Root,
    Linear,
    Linearithmic,
    LinearRoot,
    Quadratic,
    QuadraticLog,
    Cubic,
    Quartic,
];

impl Growth {
    pub fn name(self) -> &'static str {
        match self {
            Constant => "1",
            Logarithmic => "log n",
            Root => "sqrt n",
            Linear => "n",
            Linearithmic => "n log n",
            LinearRoot => "n sqrt n",
            Quadratic => "n^2",
            QuadraticLog => "n^2 log n",
            Cubic => "n^3",
            Quartic => "n^4",
            Exponential(_) => "2^n",
        }
    }

    /// `f(n) / f(unit)`, which stays in range where `f(n)` would not.
    fn ratio(self, n: f64, unit: f64) -> f64 {
        let (plain, log) = (n / unit, n.ln_1p() / unit.ln_1p());
        match self {
            Constant => 0.0,
            Logarithmic => log,
            Root => plain.sqrt(),
            Linear => plain,
            Linearithmic => plain * log,
            LinearRoot => plain.powf(1.5),
            Quadratic => plain.powi(2),
            QuadraticLog => plain.powi(2) * log,
            Cubic => plain.powi(3),
            Quartic => plain.powi(4),
            Exponential(base) => base.powf(n - unit),
        }
    }

    fn rarity(self) -> f64 {
        if matches!(self, Linear | Quadratic | Cubic) {
            0.0
        } else {
            RARITY
        }
    }
}

/// How far a measurement may stray from its formula: one standard error.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    /// In the measurement's own unit, whatever the size.
    pub fixed: f64,
    /// As a share of what is left after the start-up cost.
    pub share: f64,
}

impl Noise {
    /// The least rise above the start-up cost that says anything.
    pub fn floor(self) -> f64 {
        SIGNAL * self.fixed
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Curve {
    pub growth: Growth,
    pub start: f64,
    /// The rise above `start` at the size `unit`.
    scale: f64,
    unit: f64,
    misfit: f64,
}

impl Curve {
    pub fn at(&self, size: f64) -> f64 {
        (self.start + self.scale * self.growth.ratio(size, self.unit)).min(f64::MAX)
    }
}

#[derive(Clone, Debug)]
pub struct Fit {
    pub curve: Curve,
    /// Other growths that the data don't rule out.
    pub alternatives: Vec<Curve>,
    /// The slope of the rise against the size, both on a log scale.
    pub exponent: f64,
    /// False where even the best curve strays far from the data.
    pub close: bool,
}

struct Sample {
    size: f64,
    value: f64,
    weight: f64,
}

/// Fits `(size, value)` pairs, which are in order of size and not empty.
pub fn fit(points: &[(f64, f64)], noise: Noise) -> Fit {
    let start = points
        .iter()
        .map(|point| point.1)
        .fold(f64::INFINITY, f64::min);
    let (unit, top) = points[points.len() - 1];
    if top - start < noise.floor() {
        let curve = Curve {
            growth: Constant,
            start: start.max(top),
            scale: 0.0,
            unit,
            misfit: 0.0,
        };
        return Fit {
            curve,
            alternatives: Vec::new(),
            exponent: 0.0,
            close: true,
        };
    }
    // The smallest input stays in, to pin the start-up cost.
    let samples: Vec<Sample> = (points.iter().enumerate())
        .filter(|&(index, point)| index == 0 || point.0 * SPAN >= unit)
        .map(|(_, &(size, value))| Sample {
            size,
            value,
            weight: noise.fixed.hypot(noise.share * (value - start)).powi(-2),
        })
        .collect();

    let mut curves: Vec<Curve> = POLYNOMIAL
        .iter()
        .map(|&growth| fit_curve(growth, &samples, unit))
        .collect();
    let bases = (0..150)
        .filter(|_| unit <= LARGEST_EXPONENT)
        .map(|step| Exponential(1.15 * 1.02f64.powi(step)));
    curves.extend(
        bases
            .map(|growth| fit_curve(growth, &samples, unit))
            .min_by(|a, b| a.misfit.total_cmp(&b.misfit)),
    );
    let least = curves
        .iter()
        .map(|curve| curve.misfit)
        .fold(f64::INFINITY, f64::min);
    // Data that are rougher than expected can tell less apart.
    let roughness = (least / samples.len().saturating_sub(2).max(1) as f64).max(1.0);
    curves.retain(|curve| curve.misfit <= least + RULED_OUT * roughness);
    let rank = |curve: &Curve| curve.misfit / roughness + curve.growth.rarity();
    curves.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    let curve = curves.remove(0);
    let exponent = exponent(&samples, curve.start, noise);
    Fit {
        curve,
        alternatives: curves,
        exponent,
        close: roughness <= POOR_FIT,
    }
}

fn fit_curve(growth: Growth, samples: &[Sample], unit: f64) -> Curve {
    let rows: Vec<_> = samples
        .iter()
        .map(|at| (growth.ratio(at.size, unit), at.value, at.weight))
        .collect();
    let (start, scale) = line_through(&rows);
    let misfit = rows
        .iter()
        .map(|(x, y, weight)| weight * (y - start - scale * x).powi(2))
        .sum();
    Curve {
        growth,
        start,
        scale,
        unit,
        misfit,
    }
}

fn exponent(samples: &[Sample], start: f64, noise: Noise) -> f64 {
    let rises = samples
        .iter()
        .skip(1)
        .map(|at| (at, at.value - start))
        .filter(|&(_, rise)| rise > noise.fixed);
    line_through(
        &rises
            .map(|(at, rise)| (at.size.ln(), rise.ln(), at.weight * rise * rise))
            .collect::<Vec<_>>(),
    )
    .1
}

/// The intercept and slope of the best line that doesn't fall, through `(x, y, weight)` rows.
fn line_through(rows: &[(f64, f64, f64)]) -> (f64, f64) {
    let total: f64 = rows.iter().map(|row| row.2).sum();
    let mean = |term: &dyn Fn(f64, f64) -> f64| {
        rows.iter()
            .map(|&(x, y, weight)| weight * term(x, y))
            .sum::<f64>()
            / total
    };
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let spread = mean(&|x, _| (x - mean_x).powi(2));
    let slope = if spread > 1e-18 {
        (mean(&|x, y| (x - mean_x) * (y - mean_y)) / spread).max(0.0)
    } else {
        0.0
    };
    (mean_y - slope * mean_x, slope)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rng::Rng;

    const NOISE: Noise = Noise {
        fixed: 0.3,
        share: 0.1,
    };

    /// A start-up cost of 10 and a rise of `rise` at the last size, each off by up to its noise.
    fn noisy(growth: Growth, sizes: &[f64], rise: f64, seed: u64) -> Vec<(f64, f64)> {
        let mut rng = Rng::new(seed, "fit");
        let mut error = || rng.below(2001) as f64 / 1000.0 - 1.0;
        let point = |&size: &f64| {
            let work = rise * growth.ratio(size, sizes[sizes.len() - 1]);
            (
                size,
                10.0 + NOISE.fixed * error() + work * (1.0 + NOISE.share * error()),
            )
        };
        sizes.iter().map(point).collect()
    }

    fn doublings(count: i32) -> Vec<f64> {
        (0..=count).map(|step| 2f64.powi(step)).collect()
    }

    fn names(fit: &Fit) -> Vec<&'static str> {
        [&fit.curve]
            .into_iter()
            .chain(&fit.alternatives)
            .map(|curve| curve.growth.name())
            .collect()
    }

    #[test]
    fn powers_are_named_through_noise_and_start_up_cost() {
        for (growth, power) in [
            (Root, 0.5),
            (Linear, 1.0),
            (LinearRoot, 1.5),
            (Quadratic, 2.0),
            (Cubic, 3.0),
        ] {
            for seed in 0..100 {
                let fit = fit(&noisy(growth, &doublings(16), 500.0, seed), NOISE);
                assert_eq!(fit.curve.growth, growth, "seed {seed}");
                // A steeper curve has fewer points above the noise, so its slope is less sure.
                assert!(
                    (fit.exponent - power).abs() < 0.1 * f64::max(power, 2.0) + 0.05 && fit.close,
                    "seed {seed}: {fit:?}"
                );
            }
        }
    }

    #[test]
    fn the_true_growth_is_never_ruled_out() {
        for growth in POLYNOMIAL {
            for (seed, rise) in (0..100).zip([3.0, 20.0, 500.0].into_iter().cycle()) {
                let fit = fit(&noisy(growth, &doublings(16), rise, seed), NOISE);
                assert!(
                    names(&fit).contains(&growth.name()),
                    "{growth:?}, seed {seed}: {fit:?}"
                );
            }
        }
    }

    #[test]
    fn a_log_factor_shows_over_a_wide_range_and_stays_open_over_a_narrow_one() {
        let wide = fit(&noisy(Linearithmic, &doublings(10), 5000.0, 1), NOISE);
        assert_eq!(names(&wide), ["n log n"]);
        let narrow = fit(
            &noisy(Linearithmic, &[1.0, 4e4, 6e4, 8e4, 1e5], 50.0, 1),
            NOISE,
        );
        assert_eq!(names(&narrow)[..2], ["n", "n log n"]);
    }

    #[test]
    fn an_exponential_is_told_from_a_high_power() {
        let sizes = [1.0, 8.0, 16.0, 18.0, 20.0, 22.0, 24.0, 26.0];
        let fit = fit(&noisy(Exponential(2.0), &sizes, 500.0, 1), NOISE);
        assert_eq!(names(&fit), ["2^n"]);
        assert!(fit.curve.at(1e5).is_finite());
    }

    #[test]
    fn a_rise_lost_in_the_noise_is_not_named() {
        for seed in 0..100 {
            assert_eq!(
                names(&fit(&noisy(Linear, &doublings(16), 0.3, seed), NOISE)),
                ["1"]
            );
        }
    }

    #[test]
    fn a_prediction_follows_the_curve_beyond_the_data() {
        let predicted = fit(&noisy(Quadratic, &doublings(12), 200.0, 7), NOISE)
            .curve
            .at(40960.0);
        assert!((17_000.0..23_000.0).contains(&predicted), "{predicted}");
    }

    #[test]
    fn erratic_data_are_called_a_poor_fit() {
        let points = [
            (1.0, 10.0),
            (100.0, 300.0),
            (200.0, 15.0),
            (400.0, 500.0),
            (800.0, 20.0),
            (1600.0, 400.0),
        ];
        assert!(!fit(&points, NOISE).close);
    }
}
