//! The changes to single values.

use super::notable::{self, slip};
use super::{Draft, Place};
use crate::base::rng::Rng;
use crate::spec::expr::{Int, MAX_MAGNITUDE};
use crate::spec::fill::between;
use crate::spec::grammar::{Domain, Var};
use crate::spec::state::Column;

fn any(_: &Var, _: &Column) -> bool {
    true
}

fn is_number(var: &Var, _: &Column) -> bool {
    var.domain.symbols().is_none()
}

pub fn notable_value(var: &Var, (low, high): (Int, Int), rng: &mut Rng) -> Int {
    match &var.domain {
        Domain::Listed(listed) => listed[rng.index(listed.len())],
        Domain::Number { decimals: 1.. } if rng.chance(1, 2) => {
            let unit = Int::pow(10, var.domain.decimals());
            notable::number(rng, (low / unit, high / unit)) * unit
        }
        Domain::Number { .. } => notable::number(rng, (low, high)),
        _ if rng.chance(1, 4) => [low, high][rng.index(2)],
        _ => between(rng, low, high),
    }
}

/// The value of `var` that a program sees as `number`: a letter is seen as its code.
fn seen_as(var: &Var, number: Int) -> Option<Int> {
    match var.domain.symbols() {
        Some(symbols) => {
            let code = [u8::try_from(number).ok()?];
            let index = symbols
                .iter()
                .position(|symbol| symbol.as_bytes() == code)?;
            Some(index as Int)
        }
        None => number.checked_mul(Int::pow(10, var.domain.decimals())),
    }
}

impl Draft<'_> {
    pub(super) fn nudge(&mut self) -> Option<()> {
        let step = self.pick(&[1, 1, 1, 2, 3, 10])?;
        self.shift(step)
    }

    pub(super) fn shift(&mut self, amount: Int) -> Option<()> {
        let place = self.any_place(any)?;
        let amount = amount.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE) * self.pick(&[-1, 1])?;
        self.set(place, self.get(place) + amount)?;
        // Moving two together keeps their sum or their difference.
        if self.rng.chance(1, 5) {
            let other = self.any_place(any)?;
            let sign = self.pick(&[-1, 1])?;
            self.set(other, self.get(other) + sign * amount)?;
        }
        Some(())
    }

    pub(super) fn make_notable(&mut self) -> Option<()> {
        let place = self.any_place(any)?;
        let value = notable_value(&self.grammar.vars[place.0], self.range(place.0), self.rng);
        self.set(place, value)
    }

    fn any_value(&mut self) -> Option<Int> {
        let place = self.any_place(any)?;
        let values = &self.columns[place.0].values;
        Some(match self.rng.below(12) {
            0 => values
                .iter()
                .sum::<Int>()
                .clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE),
            1 => *values.iter().max()?,
            2 => *values.iter().min()?,
            _ => self.get(place),
        })
    }

    pub(super) fn relate(&mut self) -> Option<()> {
        let place = self.any_place(any)?;
        let (own, first, second) = (self.get(place), self.any_value()?, self.any_value()?);
        let factor = self.pick(&[2, 2, 2, 3, 4, 5, 10])?;
        let value = match self.rng.below(12) {
            0 => first + second,
            1 => (first - second).abs(),
            2 => own + first - second,
            3 => first * factor,
            4 => first / factor,
            5 => first.checked_mul(second)?,
            6 => own - own.checked_rem(first)?,
            7 if self.range(place.0).0 < 0 => -first,
            7 => first.checked_div(second)?,
            _ => first,
        };
        let slip = slip(self.rng);
        self.set(place, value.saturating_add(slip))
    }

    pub(super) fn set_any(&mut self, number: Int) -> Option<()> {
        let fits = |var: &Var, _: &Column| {
            seen_as(var, number).is_some_and(|value| (var.hull.0..=var.hull.1).contains(&value))
        };
        let place = self.any_place(fits)?;
        self.set(place, seen_as(&self.grammar.vars[place.0], number)?)
    }

    /// Where no value is `from`, the program has worked it out, and some value moves by the difference.
    pub(super) fn replace(&mut self, from: Int, to: Int) -> Option<()> {
        let mut places: Vec<Place> = Vec::new();
        for id in self.changeable(any) {
            let wanted = seen_as(&self.grammar.vars[id], from);
            let values = self.columns[id].values.iter().enumerate();
            let equal = values.filter(|&(_, &value)| Some(value) == wanted);
            places.extend(equal.map(|(index, _)| (id, index)));
        }
        let Some(place) = self.pick(&places) else {
            return self.shift(to.checked_sub(from)?);
        };
        let value = seen_as(&self.grammar.vars[place.0], to)?;
        if self.rng.chance(3, 4) || self.grammar.vars[place.0].is_size {
            return self.set(place, value);
        }
        places.retain(|other| other.0 == place.0);
        places
            .into_iter()
            .try_for_each(|place| self.set(place, value))
    }

    pub(super) fn round_to_multiple(&mut self, factor: Int) -> Option<()> {
        let place = self.any_place(is_number)?;
        let factor = factor
            .checked_abs()
            .filter(|factor| (2..MAX_MAGNITUDE).contains(factor))?;
        let own = self.get(place);
        let value = own - own.rem_euclid(factor) + factor * self.pick(&[0, 1])? + slip(self.rng);
        self.set(place, value)
    }

    pub(super) fn write_digit(&mut self, digit: Int) -> Option<()> {
        let place = self.any_place(is_number)?;
        let own = self.get(place);
        let mut magnitude = own.abs();
        let digits = magnitude.max(1).ilog10() + u32::from(self.rng.chance(1, 4)) + 1;
        let share = 1 + self.rng.below(4);
        for power in (0..digits).map(|exponent| Int::pow(10, exponent)) {
            if self.rng.chance(share, 4) {
                magnitude += (digit.rem_euclid(10) - magnitude / power % 10) * power;
            }
        }
        self.set(place, if own < 0 { -magnitude } else { magnitude })
    }
}
