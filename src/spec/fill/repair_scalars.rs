//! Meets a rule on single values by moving them as little as it takes.
//!
//! The values that were just chosen, with nothing yet built on them, are moved
//! together: by a step or two for parity, by bisection for a bound on a
//! product, by the gap for an equation, and last by a scan and by chance.

use super::Filler;
use super::patterns::between;
use super::values::nearest_allowed;
use crate::spec::expr::{Expr, Int, Op};
use crate::spec::grammar::{Node, Role, Rule, VarId};

const ROUNDS: usize = 6;
/// No two 64-bit primes in a row are further apart.
const SCAN: Int = 1600;
const GUESSES: usize = 400;

/// Lower is better: ranges left empty, rules unmet, hints unmet, then how far off they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    empty_ranges: usize,
    rules: usize,
    hints: usize,
    gap: Int,
}

struct ScalarSearch<'s, 'a> {
    filler: &'s mut Filler<'a>,
    run: &'s [Node],
    vars: Vec<VarId>,
    best: Vec<Int>,
    score: Score,
}

impl Filler<'_> {
    /// Whether `rule` could be met by changing the scalars of `run`, which it ends.
    pub(super) fn repair_scalars(&mut self, rule: &Rule, run: &[Node]) -> bool {
        let grammar = self.grammar;
        let scalars = run.iter().filter_map(Node::scalar);
        let vars: Vec<VarId> = scalars
            .filter(|&var| grammar.vars[var].role == Role::Value)
            .collect();
        if !vars
            .iter()
            .any(|&var| self.bears_on(var, &rule.condition, run))
        {
            return false;
        }
        let best = vars.iter().map(|&var| self.state.latest(var)[0]).collect();
        let score = Score {
            empty_ranges: usize::MAX,
            ..Score::default()
        };
        let mut search = ScalarSearch {
            filler: self,
            run,
            vars,
            best,
            score,
        };
        search.try_values(&search.best.clone());
        match &rule.condition {
            Expr::Fresh(accumulator, _) => {
                let seen = search.filler.state.accumulators[*accumulator].seen.len();
                search.find_fresh(&rule.condition, seen);
            }
            _ => search.descend(rule),
        }
        search.place_at(&search.best.clone());
        self.state.holds(&rule.condition)
    }

    /// Whether `condition` reads `var`, itself or through a `var` that `run` assigns it to.
    fn bears_on(&self, var: VarId, condition: &Expr, run: &[Node]) -> bool {
        let carries = |node: &Node| matches!(node, Node::Let(state, value) if self.grammar.vars[*state].is_state && condition.reads(*state) && value.reads(var));
        condition.reads(var) || run.iter().any(carries)
    }
}

impl ScalarSearch<'_, '_> {
    fn is_over(&self) -> bool {
        self.score == Score::default() || self.filler.state.is_exhausted()
    }

    fn is_valid(&self) -> bool {
        self.score.rules == 0 && self.score.empty_ranges == 0
    }

    /// Sets the run's values again. `choose` gets a value's index and its range.
    fn place(&mut self, mut choose: impl FnMut(&mut Filler, usize, (Int, Int)) -> Int) -> Score {
        let filler = &mut *self.filler;
        let mut score = Score::default();
        let mut index = 0;
        filler.state.spend_steps(self.run.len() + 4);
        // An assignment builds on the value before it, so each is taken back and made again.
        for node in self.run {
            if let Node::Let(var, _) = node
                && filler.grammar.vars[*var].is_state
            {
                filler.state.columns[*var].values.pop();
            }
        }
        for node in self.run {
            let (var, value) = match node {
                Node::Scalar(var) if self.vars.get(index) == Some(var) => {
                    let value = match filler.bounds(*var) {
                        Ok(bounds) => {
                            let chosen = choose(filler, index, bounds);
                            Some(nearest_allowed(&filler.grammar.vars[*var], chosen, bounds))
                        }
                        Err(_) => None,
                    };
                    index += 1;
                    (*var, value)
                }
                Node::Let(var, value) => {
                    let value = filler.state.eval(value);
                    if filler.grammar.vars[*var].is_state {
                        filler.state.push(*var, 0);
                    }
                    (*var, value)
                }
                Node::Require(rule) if filler.applies(rule.scope) => {
                    let gap = filler.state.gap(&rule.condition);
                    if gap > 0 {
                        if rule.scope.is_hint {
                            score.hints += 1;
                        } else {
                            score.rules += 1;
                        }
                    }
                    score.gap += gap;
                    continue;
                }
                _ => continue,
            };
            match value.zip(filler.state.columns[var].values.last_mut()) {
                Some((value, latest)) => *latest = value,
                None => score.empty_ranges += 1,
            }
        }
        score
    }

    fn place_at(&mut self, values: &[Int]) -> Score {
        self.place(|_, index, _| values[index])
    }

    /// Keeps the values as they now stand, if they beat the best.
    fn keep(&mut self, score: Score) {
        if score < self.score {
            self.score = score;
            for (best, &var) in self.best.iter_mut().zip(&self.vars) {
                *best = self.filler.state.latest(var)[0];
            }
        }
    }

    fn try_values(&mut self, values: &[Int]) {
        let score = self.place_at(values);
        self.keep(score);
    }

    /// Tries the value at `index` lower by `step`, then higher.
    fn try_step(&mut self, base: &[Int], index: usize, step: Int) {
        for step in [-step, step] {
            if !self.is_over() {
                let score = self.place(|_, at, _| base[at] + if at == index { step } else { 0 });
                self.keep(score);
            }
        }
    }

    /// The indices of the values that `condition` reads, latest first.
    fn involved(&self, condition: &Expr) -> Vec<usize> {
        (0..self.vars.len())
            .rev()
            .filter(|&index| self.filler.bears_on(self.vars[index], condition, self.run))
            .collect()
    }

    fn descend(&mut self, last: &Rule) {
        for _ in 0..ROUNDS {
            let (base, before, run) = (self.best.clone(), self.score, self.run);
            for node in run {
                let Node::Require(rule) = node else { continue };
                if self.is_over() {
                    return;
                }
                self.place_at(&base);
                let gap = self.filler.state.gap(&rule.condition);
                if gap > 0 && self.filler.applies(rule.scope) {
                    self.approach(&rule.condition, &base, gap);
                }
            }
            if self.score == before {
                break;
            }
        }
        let (base, involved) = (self.best.clone(), self.involved(&last.condition));
        for step in 3..SCAN {
            if self.is_valid() {
                return;
            }
            for &index in involved.iter().take(2) {
                self.try_step(&base, index, step);
            }
        }
        for guess in 0..GUESSES {
            if self.is_valid() {
                return;
            }
            let score = self.place(|filler, _, (low, high)| match filler.rng.below(4) {
                0 => low,
                1 => high,
                _ => between(filler.rng, low, low + ((high - low) >> (guess % 4 * 8))),
            });
            self.keep(score);
        }
    }

    fn approach(&mut self, condition: &Expr, base: &[Int], gap: Int) {
        let involved = self.involved(condition);
        if let Expr::Binary(Op::Equal, left, right) = condition
            && [left, right]
                .iter()
                .any(|side| matches!(***side, Expr::Binary(Op::Xor, ..)))
            && let Some((left, right)) = self
                .filler
                .state
                .eval(left)
                .zip(self.filler.state.eval(right))
        {
            for &index in &involved {
                let score =
                    self.place(|_, at, _| base[at] ^ if at == index { left ^ right } else { 0 });
                self.keep(score);
            }
        }
        for step in [1, 2] {
            for &index in &involved {
                self.try_step(base, index, step);
            }
        }
        // A bisection means nothing where the rule holds only here and there.
        if matches!(condition, Expr::Prime(_)) {
            return;
        }
        if matches!(condition, Expr::Binary(Op::Equal, ..)) {
            for &index in &involved {
                self.try_step(base, index, gap);
            }
        }
        let singles = involved.chunks(1).filter(|_| involved.len() > 1);
        for indices in [involved.as_slice()].into_iter().chain(singles) {
            self.bisect(condition, base, indices, true);
            self.bisect(condition, base, indices, false);
        }
        for &index in &involved {
            self.try_step(base, index, gap);
        }
    }

    /// Finds the highest cap, or the lowest floor, on the values at `indices` that meets `condition`.
    fn bisect(&mut self, condition: &Expr, base: &[Int], indices: &[usize], is_cap: bool) {
        if self.is_over() || indices.is_empty() {
            return;
        }
        let sign = if is_cap { 1 } else { -1 };
        let hull = |&index: &usize| self.filler.grammar.vars[self.vars[index]].hull;
        let far = indices
            .iter()
            .map(hull)
            .map(|(low, high)| if is_cap { low } else { -high })
            .min()
            .unwrap_or(0);
        let mut failing = indices
            .iter()
            .map(|&index| sign * base[index])
            .max()
            .unwrap_or(0);
        let attempt = |search: &mut Self, cap: Int| {
            let capped = |index| {
                if indices.contains(&index) {
                    sign * cap.min(sign * base[index])
                } else {
                    base[index]
                }
            };
            let score = search.place(|_, index, _| capped(index));
            (score.empty_ranges == 0 && search.filler.state.holds(condition)).then_some(score)
        };
        let Some(mut holding) = [0, 1, far]
            .into_iter()
            .find(|&cap| cap < failing && attempt(self, cap).is_some())
        else {
            return;
        };
        while failing - holding > 1 {
            let middle = holding.midpoint(failing);
            if attempt(self, middle).is_some() {
                holding = middle
            } else {
                failing = middle
            }
        }
        if let Some(score) = attempt(self, holding) {
            self.keep(score);
        }
    }

    /// Looks ever further around a row that has been seen for one that has not.
    fn find_fresh(&mut self, condition: &Expr, seen: usize) {
        let (base, involved) = (self.best.clone(), self.involved(condition));
        if seen < 16 {
            for &index in &involved {
                self.try_step(&base, index, 1);
            }
        }
        for guess in 0..GUESSES + 40 * seen {
            if self.is_valid() || self.is_over() {
                break;
            }
            let radius = (seen as Int + 2) << (guess / 2).min(70);
            let score = self.place(
                |filler, index, (low, high)| match involved.contains(&index) {
                    true => {
                        let centre = base[index].clamp(low, high);
                        between(
                            filler.rng,
                            low.max(centre - radius),
                            high.min(centre + radius),
                        )
                    }
                    false => base[index],
                },
            );
            self.keep(score);
        }
    }
}
