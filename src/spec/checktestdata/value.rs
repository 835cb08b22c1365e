//! A script's values. Integers have any size, and floats are exact fractions.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, ToPrimitive, Zero};

use crate::base::text;

/// Arithmetic on longer numbers could take minutes for one step.
const MAX_DIGITS: u64 = 300_000;
const MAX_BITS: u64 = MAX_DIGITS * 10 / 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Small(i64),
    /// Never one that is small.
    Big(Arc<BigInt>),
    Float(Arc<BigRational>),
    Text(Arc<[u8]>),
}

fn too_large() -> String {
    format!("a number is too large: it has over {MAX_DIGITS} digits")
}

impl Value {
    /// Reads digits, perhaps with a sign, a point and an exponent. With neither of those two it is an integer.
    pub fn number(text: &str) -> Result<Self, String> {
        if let Ok(small) = text.parse() {
            return Ok(Self::Small(small));
        }
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
        let exponent = exponent.parse::<i32>().map_err(|_| too_large())?;
        let shift = i64::from(exponent) - decimals.len() as i64;
        if shift.unsigned_abs().max(digits.len() as u64) > MAX_DIGITS {
            return Err(too_large());
        }
        let digits = format!("{whole}{decimals}").parse::<BigInt>();
        let digits = digits.map_err(|error| error.to_string())?;
        if whole.len() == text.len() {
            return Self::integer(digits);
        }
        let scale = BigInt::from(10).pow(shift.unsigned_abs());
        Self::float(match shift {
            0.. => (digits * scale).into(),
            _ => BigRational::new(digits, scale),
        })
    }

    fn integer(value: BigInt) -> Result<Self, String> {
        match value.to_i64() {
            Some(small) => Ok(Self::Small(small)),
            None if value.bits() > MAX_BITS => Err(too_large()),
            None => Ok(Self::Big(value.into())),
        }
    }

    fn float(value: BigRational) -> Result<Self, String> {
        match bits(&value) > MAX_BITS {
            true => Err(too_large()),
            false => Ok(Self::Float(value.into())),
        }
    }

    fn to_integer(&self) -> Option<BigInt> {
        match self {
            Self::Small(small) => Some((*small).into()),
            Self::Big(big) => Some((**big).clone()),
            _ => None,
        }
    }

    fn to_fraction(&self) -> Result<BigRational, String> {
        match (self, self.to_integer()) {
            (Self::Float(float), _) => Ok((**float).clone()),
            (_, Some(integer)) => Ok(integer.into()),
            _ => Err(format!("{self} is no number")),
        }
    }

    pub fn to_float(&self) -> Result<Self, String> {
        Self::float(self.to_fraction()?)
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Small(_) | Self::Big(_))
    }

    pub fn to_count(&self) -> Result<u32, String> {
        let count = self.to_integer().and_then(|count| count.to_u32());
        count.ok_or_else(|| format!("{self} is no count"))
    }

    pub fn into_text(self) -> Result<Arc<[u8]>, String> {
        match self {
            Self::Text(text) => Ok(text),
            _ => Err(format!("{self} is no string")),
        }
    }

    /// The same for equal values, such as 2 and 2.0.
    pub fn to_key(&self) -> Self {
        match self {
            Self::Float(float) if float.is_integer() => {
                Self::integer(float.to_integer()).unwrap_or_else(|_| self.clone())
            }
            _ => self.clone(),
        }
    }

    /// About how much memory it holds beyond itself.
    pub fn heap_bytes(&self) -> u64 {
        match self {
            Self::Small(_) => 0,
            Self::Big(big) => 64 + big.bits() / 8,
            Self::Float(float) => 128 + bits(float) / 4,
            Self::Text(text) => 32 + text.len() as u64,
        }
    }

    pub fn compare(&self, other: &Self) -> Result<Ordering, String> {
        Ok(match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            _ => {
                // Denominators are positive. `BigRational`'s own order recurses on long fractions.
                let (a, b) = (self.to_fraction()?, other.to_fraction()?);
                (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
            }
        })
    }

    pub fn apply(&self, operator: char, other: &Self) -> Result<Self, String> {
        if let (&Self::Small(a), &Self::Small(b)) = (self, other) {
            let small = match operator {
                '+' => a.checked_add(b),
                '-' => a.checked_sub(b),
                '*' => a.checked_mul(b),
                '/' => a.checked_div(b),
                '%' => a.checked_rem(b),
                _ => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
            };
            if let Some(small) = small {
                return Ok(Self::Small(small));
            }
        }
        let (a, b) = (self.to_fraction()?, other.to_fraction()?);
        if matches!(operator, '/' | '%') && b.is_zero() {
            return Err("division by zero".into());
        }
        let are_integers = self.is_integer() && other.is_integer();
        match operator {
            '^' => {
                let exponent = other.to_count()?;
                if bits(&a).saturating_sub(1) * u64::from(exponent) > MAX_BITS {
                    return Err(too_large());
                }
                let power: BigRational = Pow::pow(a, exponent);
                match are_integers {
                    true => Self::integer(power.to_integer()),
                    false => Self::float(power),
                }
            }
            '+' if are_integers => Self::integer(a.numer() + b.numer()),
            '-' if are_integers => Self::integer(a.numer() - b.numer()),
            '*' if are_integers => Self::integer(a.numer() * b.numer()),
            '/' if are_integers => Self::integer(a.numer() / b.numer()),
            '%' if are_integers => Self::integer(a.numer() % b.numer()),
            '+' => Self::float(a + b),
            '-' => Self::float(a - b),
            '*' => Self::float(a * b),
            '/' => Self::float(a / b),
            _ => Err("`%` takes only integers".into()),
        }
    }
}

fn bits(fraction: &BigRational) -> u64 {
    fraction.numer().bits().max(fraction.denom().bits())
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = match self {
            Self::Small(small) => small.to_string(),
            Self::Big(big) => big.to_string(),
            Self::Float(float) => float.to_f64().unwrap_or(f64::NAN).to_string(),
            Self::Text(bytes) => format!("{:?}", String::from_utf8_lossy(bytes)),
        };
        out.write_str(&text::shorten(&whole, 40))
    }
}
