//! Exact decimal arithmetic, for an error so near its bound that rounding would decide.

/// `digits` × 10^`exponent`. An operation that would overflow gives `None`.
#[derive(Clone, Copy)]
pub struct Decimal {
    digits: i128,
    exponent: i32,
}

impl Decimal {
    /// `token` is known to be a number.
    pub fn parse(token: &[u8]) -> Option<Self> {
        let token = str::from_utf8(token).ok()?;
        let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((token, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let places = i32::try_from(fraction.len()).ok()?;
        // The added zero is there for `.0`, which has no digit left.
        Some(Self {
            digits: format!("{whole}{fraction}0").parse::<i128>().ok()? / 10,
            exponent: exponent.parse::<i32>().ok()?.checked_sub(places)?,
        })
    }

    /// The shortest decimal that reads as `value`, which is how it was typed.
    pub fn of(value: f64) -> Option<Self> {
        Self::parse(format!("{value:e}").as_bytes())
    }

    pub fn times(self, other: Self) -> Option<Self> {
        Some(Self {
            digits: self.digits.checked_mul(other.digits)?,
            exponent: self.exponent.checked_add(other.exponent)?,
        })
    }

    /// Whether it differs from `other` by at most the size of `bound`.
    pub fn is_within(self, bound: Self, other: Self) -> Option<bool> {
        let least = self.exponent.min(bound.exponent).min(other.exponent);
        let scaled = |number: Self| {
            let scale = 10i128.checked_pow(number.exponent.abs_diff(least))?;
            number.digits.checked_mul(scale)
        };
        Some(scaled(self)?.abs_diff(scaled(other)?) <= scaled(bound)?.unsigned_abs())
    }
}
