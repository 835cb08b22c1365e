//! Tries a draft as a spec, and finds the rules that it can keep.

use super::structure::walk::Sample;
use super::values::evidence::Evidence;
use super::values::rules::{Rule, Source};
use super::values::{plan, write};
use crate::base::rng::Rng;
use crate::spec::{DrawRequest, Size, Spec, draw};

/// For all layouts together. With the steps of a draw, it bounds the time that drafting takes.
const MAX_TRIALS: usize = 60;
const DRAW_STEPS: i64 = 150_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// The language can't say it.
    Unsaid,
    RefusesSample,
    Undrawable,
}

pub struct Trials<'a> {
    samples: &'a [Sample],
    is_directed: bool,
    left: usize,
}

/// The rules that work together, and the others with why they don't.
#[derive(Default)]
pub struct Choice {
    pub kept: Vec<(Rule, Source)>,
    pub dropped: Vec<(Source, Failure)>,
}

impl<'a> Trials<'a> {
    pub fn new(samples: &'a [Sample], is_directed: bool) -> Self {
        Self {
            samples,
            is_directed,
            left: MAX_TRIALS,
        }
    }

    /// `None` if the layout gives no working spec with any of them.
    pub fn choose(
        &mut self,
        evidence: &Evidence,
        names: &[String],
        rules: &[(Rule, Source)],
    ) -> Option<Choice> {
        let mut choice = Choice::default();
        self.add(evidence, names, rules, &mut choice);
        (!choice.kept.is_empty() || self.run(evidence, names, &[]).is_ok()).then_some(choice)
    }

    /// Adds all of `rules` if that works, and else tries each half.
    fn add(
        &mut self,
        evidence: &Evidence,
        names: &[String],
        rules: &[(Rule, Source)],
        choice: &mut Choice,
    ) {
        if rules.is_empty() {
            return;
        }
        let all = [&choice.kept, rules].concat();
        let outcome = if self.left > 0 {
            self.run(evidence, names, &all)
        } else {
            Err(Failure::Unsaid)
        };
        match (outcome, rules) {
            (Ok(()), _) => choice.kept = all,
            (Err(failure), [(_, source)]) => choice.dropped.push((source.clone(), failure)),
            _ => {
                let (first, second) = rules.split_at(rules.len() / 2);
                self.add(evidence, names, first, choice);
                self.add(evidence, names, second, choice);
            }
        }
    }

    fn run(
        &mut self,
        evidence: &Evidence,
        names: &[String],
        rules: &[(Rule, Source)],
    ) -> Result<(), Failure> {
        self.left = self.left.saturating_sub(1);
        let text = write::write(
            evidence,
            &plan::plan(evidence, rules, self.is_directed),
            names,
        );
        let spec = Spec::parse(&text, "draft").map_err(|_| Failure::Unsaid)?;
        if !self.samples.iter().all(|sample| accepts(&spec, sample)) {
            return Err(Failure::RefusesSample);
        }
        let steps =
            DRAW_STEPS + 100 * self.samples.first().map_or(0, |sample| sample.text.len()) as i64;
        let request = |size| DrawRequest::random(size);
        let mut rng = Rng::new(0, "draft");
        if draw::is_too_large(&spec.0, &mut rng) {
            return Err(Failure::Undrawable);
        }
        for size in [Size::About(8), Size::Smallest] {
            draw::draw_within(&spec.0, &request(size), &mut rng, steps)
                .map_err(|_| Failure::Undrawable)?;
        }
        Ok(())
    }
}

/// Tidying drops the empty line of a last list with no items.
pub fn accepts(spec: &Spec, Sample { text, .. }: &Sample) -> bool {
    spec.read(text.as_bytes()).is_ok() || spec.read(format!("{text}\n").as_bytes()).is_ok()
}
