//! Shares a hunt's time among searches at small, middling and the largest sizes.
//!
//! In one search the large inputs would either be too rare or take all the time.

use std::time::{Duration, Instant};

use super::HuntOptions;
use super::leads::Leads;
use crate::base::diagnostic::Result;
use crate::base::rng::Rng;
use crate::judge::Context;
use crate::problem::Problem;
use crate::search::guided::{Budget, Explorer, Input, Options, Tried};
use crate::search::probes::Probed;
use crate::spec::{DrawRequest, Instance, Size, Spec};

/// How far above the least size the small and the middling inputs reach.
const SMALL: u64 = 200;
const MIDDLING: u64 = 5000;
/// The problem's tests up to this long are the first inputs to build on.
const START_BYTES: u64 = 2000;

pub struct Bands<'a> {
    spec: &'a Spec,
    bands: Vec<Band<'a>>,
}

struct Band<'a> {
    explorer: Explorer<'a>,
    leads: Leads,
    /// Inputs that are known beforehand, to be taken from the end.
    listed: Vec<Input>,
    round: usize,
    max_size: u64,
    turns: usize,
    /// Its part of the time.
    share: u32,
    spent: Duration,
}

impl Band<'_> {
    /// Listed inputs, leads and the explorer's own proposals take turns.
    fn next_round(&mut self, spec: &Spec) -> Result<Option<Vec<Tried>>> {
        const TURNS: usize = 4;
        for _ in 0..TURNS {
            self.turns += 1;
            let inputs = match self.turns % TURNS {
                1 => self
                    .listed
                    .split_off(self.listed.len().saturating_sub(self.round)),
                2 => self.leads.take(spec, self.round, self.max_size),
                _ => match self.explorer.next_round()? {
                    Some(tried) => return Ok(Some(tried)),
                    None => continue,
                },
            };
            if !inputs.is_empty() {
                return self.explorer.try_inputs(inputs).map(Some);
            }
        }
        Ok(None)
    }
}

impl<'a> Bands<'a> {
    pub fn new(
        cx: &'a Context,
        spec: &'a Spec,
        problem: &Problem,
        guides: &'a [&'a Probed],
        options: &HuntOptions,
    ) -> Result<Self> {
        let least = plain_draw(spec, Size::Smallest)?.size();
        let most = plain_draw(spec, Size::Largest)?
            .size()
            .min(options.max_size)
            .max(least);
        // About as many inputs, and steps, as take a few tenths of a second.
        let (round, steps) = if guides.is_empty() || !guides.iter().all(|it| it.runs_in_batches()) {
            (8, 1_000_000)
        } else if guides.iter().all(|it| it.runs_are_cheap()) {
            (192, 1_000_000)
        } else {
            (48, 30_000)
        };
        let mut plans = vec![(least..=most.min(least + SMALL), 6, round, steps)];
        if spec.has_lengths() && most > least + SMALL {
            let sizes =
                (least + SMALL).max(most.min(least + MIDDLING) / 4)..=most.min(least + MIDDLING);
            plans.push((sizes, 2, round / 4, 4 * steps));
            let round = (round as u64 * SMALL / most).max(2) as usize;
            plans.push((most..=most, 3, round, 30 * steps));
        }
        let bands = plans.into_iter().enumerate().map(|(number, plan)| {
            let (sizes, share, round, spare_steps) = plan;
            let max_size = *sizes.end();
            let options = Options {
                seed: Rng::new(options.seed, &format!("hunt/{number}")).next_u64(),
                budget: Budget::ENDLESS,
                sizes,
                round,
                spare_steps,
            };
            Band {
                explorer: Explorer::new(cx, spec, guides, options),
                leads: Leads::default(),
                listed: Vec::new(),
                round,
                max_size,
                turns: 0,
                share,
                spent: Duration::ZERO,
            }
        });
        let mut bands = Vec::from_iter(bands);
        bands[0].listed = small_corner(spec, 30 * round);
        bands[0].listed.extend(short_tests(spec, problem, round));
        Ok(Self { spec, bands })
    }

    /// Shows `look` one round of the search that is furthest behind. False once none has anything left.
    pub fn round(&mut self, look: impl FnOnce(Vec<Tried>) -> Result<()>) -> Result<bool> {
        let behind =
            (0..self.bands.len()).min_by_key(|&at| self.bands[at].spent / self.bands[at].share);
        let Some(at) = behind else {
            return Ok(false);
        };
        let (band, started) = (&mut self.bands[at], Instant::now());
        match band.next_round(self.spec)? {
            Some(tried) => {
                band.leads.note(&tried);
                look(tried)?;
                band.spent += started.elapsed();
            }
            None => drop(self.bands.remove(at)),
        }
        Ok(!self.bands.is_empty())
    }
}

pub fn plain_draw(spec: &Spec, size: Size) -> Result<Instance> {
    let request = DrawRequest::random(size);
    spec.draw(&request, &mut Rng::new(0, "size"))
}

/// Every input, if there are at most `count`, or else every one with small enough values; the least last.
fn small_corner(spec: &Spec, count: usize) -> Vec<Input> {
    let reaches = [
        None,
        Some(1000),
        Some(60),
        Some(15),
        Some(7),
        Some(4),
        Some(2),
    ];
    let corner = reaches
        .into_iter()
        .find_map(|reach| spec.enumerate(reach, count));
    corner.into_iter().flatten().rev().map(Input::of).collect()
}

/// Up to `count` of the problem's short tests, from all over the set.
fn short_tests(spec: &Spec, problem: &Problem, count: usize) -> Vec<Input> {
    let mut paths = Vec::from_iter(problem.tests.iter().map(|test| &test.input));
    paths.retain(|path| path.metadata().is_ok_and(|file| file.len() <= START_BYTES));
    let chosen = paths.iter().step_by(paths.len().div_ceil(count).max(1));
    let instances = chosen.filter_map(|path| spec.read(&std::fs::read(path).ok()?).ok());
    instances.map(Input::of).collect()
}
