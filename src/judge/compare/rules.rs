//! The flags of the built-in comparison: the ICPC default validator's, and a few more.

use super::decimal::Decimal;
use super::extract::Extraction;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

const FLAGS: [&str; 14] = [
    "as_values",
    "case_sensitive",
    "space_change_sensitive",
    "line_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
    "exact_lines",
    "any_order",
    "any_line_order",
    "any_token_order",
    "numbers_only",
    "pattern",
    "python_values",
];

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub(super) as_values: bool,
    pub(super) case_sensitive: bool,
    pub(super) spacing: Spacing,
    pub(super) order: Order,
    absolute: Option<f64>,
    relative: Option<f64>,
    pub(super) extraction: Option<Extraction>,
    pub(super) python_values: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Spacing {
    #[default]
    Free,
    /// Only line breaks count, except at the end of the file.
    Breaks,
    /// Counts, except at the end of a line or of the file.
    Lines,
    Exact,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Order {
    #[default]
    Fixed,
    AnyLines,
    AnyTokens,
    /// Tokens if the answer is one line, else lines.
    Any,
}

impl Rules {
    pub fn parse(flags: &[String]) -> Result<Self> {
        let mut rules = Self::default();
        let mut pattern = None;
        let mut flags = flags.iter().map(String::as_str);
        while let Some(flag) = flags.next() {
            match flag {
                "as_values" => rules.as_values = true,
                "case_sensitive" => rules.case_sensitive = true,
                "space_change_sensitive" => rules.spacing = Spacing::Exact,
                "line_sensitive" => rules.spacing = Spacing::Breaks,
                "exact_lines" => {
                    rules.spacing = Spacing::Lines;
                    rules.case_sensitive = true;
                }
                "numbers_only" => rules.extraction = Some(Extraction::Numbers),
                "pattern" => pattern = Some(flags.next().unwrap_or_default()),
                "python_values" => rules.python_values = true,
                "any_order" => rules.order = Order::Any,
                "any_line_order" => rules.order = Order::AnyLines,
                "any_token_order" => rules.order = Order::AnyTokens,
                "float_absolute_tolerance" => rules.absolute = Some(tolerance(flag, flags.next())?),
                "float_relative_tolerance" => rules.relative = Some(tolerance(flag, flags.next())?),
                "float_tolerance" => {
                    rules.absolute = Some(tolerance(flag, flags.next())?);
                    rules.relative = rules.absolute;
                }
                _ => {
                    let fix = match text::closest(flag, FLAGS) {
                        Some(known) => format!("did you mean `{known}`?"),
                        None => format!("use one of {}", FLAGS.join(", ")),
                    };
                    return Err(
                        Diagnostic::input(format!("unknown comparison flag `{flag}`")).fix(fix),
                    );
                }
            }
        }
        let ways = [
            rules.extraction.is_some(),
            pattern.is_some(),
            rules.python_values,
        ];
        if ways.into_iter().filter(|&is_asked| is_asked).count() > 1 {
            return Err(Diagnostic::input(
                "numbers only, a pattern and Python calls can't be combined",
            )
            .fix("give each problem one of them"));
        }
        if let Some(pattern) = pattern {
            rules.extraction = Some(Extraction::pattern(pattern, rules.case_sensitive)?);
        }
        if rules.as_values {
            return rules.checked_for_values();
        }
        let needs_order = rules.has_tolerance() || rules.spacing != Spacing::Free;
        if rules.order != Order::Fixed && needs_order && !rules.python_values {
            return Err(Diagnostic::input(
                "any order can't be combined with a tolerance or exact spacing",
            )
            .fix("drop one of them, or give the problem a checker"));
        }
        Ok(rules)
    }

    fn checked_for_values(self) -> Result<Self> {
        if self.spacing == Spacing::Free && self.extraction.is_none() && !self.python_values {
            return Ok(self);
        }
        Err(
            Diagnostic::input("results are compared as values here, not as text")
                .fix("leave that comparison flag out"),
        )
    }

    /// Drivers print five decimals, so with no tolerance a value may still be off in the last.
    pub(super) fn for_printed_decimals() -> Self {
        Self {
            absolute: Some(1e-5),
            relative: Some(1e-5),
            ..Self::default()
        }
    }

    /// What looks like a slip, though it is allowed.
    pub fn warning(&self) -> Option<String> {
        let widest = self
            .absolute
            .into_iter()
            .chain(self.relative)
            .reduce(f64::max)?;
        (widest >= 1.0).then(|| {
            format!(
                "a tolerance of {widest:e} accepts very wrong numbers; is a minus sign missing, as in 1e-6?"
            )
        })
    }

    /// A phrase for each rule, for reports.
    #[cfg(feature = "grade")]
    pub fn describe(&self) -> Vec<String> {
        let switches = [
            self.python_values.then_some("Python values, by type"),
            self.case_sensitive.then_some("letter case counts"),
            match self.spacing {
                Spacing::Free => None,
                Spacing::Breaks => Some("line breaks count"),
                Spacing::Lines => Some("whole lines count"),
                Spacing::Exact => Some("all spacing counts"),
            },
            (self.order != Order::Fixed).then_some("any order"),
        ];
        let mut phrases = Vec::from_iter(switches.into_iter().flatten().map(String::from));
        phrases.extend(self.extraction.as_ref().map(|it| match it {
            Extraction::Numbers => "numbers only".into(),
            Extraction::Pattern(regex) => format!("pattern: {regex}"),
        }));
        for (kind, limit) in [("absolute", self.absolute), ("relative", self.relative)] {
            phrases.extend(limit.map(|limit| format!("{kind} tolerance: {limit:e}")));
        }
        phrases
    }

    /// Whether other judges' default validators know these rules.
    pub fn is_standard(&self) -> bool {
        self.order == Order::Fixed
            && matches!(self.spacing, Spacing::Free | Spacing::Exact)
            && self.extraction.is_none()
            && !self.python_values
            && !self.as_values
    }

    pub(super) fn has_tolerance(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }

    /// `tokens` are the two numbers as they were written.
    pub(super) fn tolerates(&self, got: f64, want: f64, tokens: [&[u8]; 2]) -> bool {
        let error = (got - want).abs();
        let is_within = |limit: f64, is_relative: bool| {
            let bound = if is_relative {
                limit * want.abs()
            } else {
                limit
            };
            let rounding = 4.0 * f64::EPSILON * got.abs().max(want.abs()).max(bound);
            let exactly = || {
                let (got, want) = (Decimal::parse(tokens[0])?, Decimal::parse(tokens[1])?);
                let limit = Decimal::of(limit)?;
                let bound = if is_relative {
                    limit.times(want)?
                } else {
                    limit
                };
                got.is_within(bound, want)
            };
            error <= bound || (error <= bound + rounding && exactly() == Some(true))
        };
        self.absolute.is_some_and(|limit| is_within(limit, false))
            || self.relative.is_some_and(|limit| is_within(limit, true))
    }

    pub(super) fn same_text(&self, got: &[u8], want: &[u8]) -> bool {
        if self.case_sensitive {
            got == want
        } else {
            got.eq_ignore_ascii_case(want)
        }
    }
}

fn tolerance(flag: &str, value: Option<&str>) -> Result<f64> {
    value
        .and_then(|value| number(value.as_bytes()))
        .filter(|&value| value >= 0.0)
        .ok_or_else(|| {
            Diagnostic::input(format!("`{flag}` needs a number of 0 or more"))
                .cause(value.map_or("nothing follows it".into(), |value| {
                    format!("it is followed by `{value}`")
                }))
                .fix(format!("write, for example, `{flag} 1e-6`"))
        })
}

/// A finite decimal number. `inf`, `nan` and overflows are text.
pub(super) fn number(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token)
        .ok()?
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}
