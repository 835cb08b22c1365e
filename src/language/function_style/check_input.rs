//! Checks that a test's input is what a signature describes.
//!
//! A driver can't make that call: whatever it says, the solution that it runs
//! could say too. So the judge asks here before it blames a wrapped solution.

use serde_json::Value;

use super::signature::{Form, Kind, Signature, Size};
use crate::base::diagnostic::{Diagnostic, Result};

impl Signature {
    /// Fails, as the problem's fault, unless `input` holds exactly this function's arguments.
    pub fn check_input(&self, input: &[u8]) -> Result<()> {
        let input = String::from_utf8_lossy(input);
        let is_json = match self.form {
            Form::JsonIf(index, opener) => input
                .split_whitespace()
                .nth(index)
                .is_some_and(|word| word.starts_with(opener)),
            form => form == Form::Json,
        };
        let mismatch = if is_json {
            self.json_mismatch(&input)
        } else {
            self.plain_mismatch(&input)
        };
        let Some(cause) = mismatch else { return Ok(()) };
        Err(Diagnostic::judge(format!(
            "the test's input does not fit the signature of `{}`",
            self.name
        ))
        .cause(cause)
        .fix("correct the test or generators/signature"))
    }

    pub(super) fn json_mismatch(&self, input: &str) -> Option<String> {
        let mut values = serde_json::Deserializer::from_str(input).into_iter::<Value>();
        for (_, parameter) in self.passed() {
            let fits =
                |value: Value| json_fits(&value, parameter.of.kind, parameter.of.sizes.len());
            if !values.next().is_some_and(|value| value.is_ok_and(fits)) {
                return Some(format!(
                    "`{}` is missing, or is not JSON of its type",
                    parameter.name
                ));
            }
        }
        values
            .next()
            .map(|_| "more follows the last argument; a test holds one case".into())
    }

    fn plain_mismatch(&self, input: &str) -> Option<String> {
        let mut reader = Plain {
            rest: input,
            last: 0,
            earlier: Vec::new(),
        };
        for parameter in &self.parameters {
            if reader
                .value(parameter.of.kind, &parameter.of.sizes)
                .is_none()
            {
                return Some(format!(
                    "`{}` is missing, cut short or not of its type",
                    parameter.name
                ));
            }
            reader.earlier.push(reader.last);
        }
        reader
            .word()
            .map(|_| "more follows the last argument".into())
    }
}

pub(super) fn json_fits(value: &Value, kind: Kind, depth: usize) -> bool {
    let all = |fits: &dyn Fn(&Value) -> bool| {
        value.as_array().is_some_and(|items| items.iter().all(fits))
    };
    match kind {
        Kind::Any => true,
        _ if depth > 0 => all(&|item| json_fits(item, kind, depth - 1)),
        Kind::Int => value
            .as_i64()
            .is_some_and(|number| i32::try_from(number).is_ok()),
        Kind::Long => value.is_i64(),
        Kind::Double => value.is_number(),
        Kind::Bool => value.is_boolean(),
        Kind::Char => value.as_str().is_some_and(|text| text.len() == 1),
        Kind::String => value.is_string(),
        Kind::List => json_fits(value, Kind::Int, 1),
        Kind::Tree => all(&|item| item.is_null() || json_fits(item, Kind::Int, 0)),
    }
}

struct Plain<'a> {
    rest: &'a str,
    last: i64,
    earlier: Vec<i64>,
}

impl<'a> Plain<'a> {
    fn word(&mut self) -> Option<&'a str> {
        let start = self.rest.trim_ascii_start();
        let (word, rest) = start.split_at(
            start
                .find(|each: char| each.is_ascii_whitespace())
                .unwrap_or(start.len()),
        );
        self.rest = rest;
        Some(word).filter(|word| !word.is_empty())
    }

    fn length(&mut self, size: Size) -> Option<u32> {
        match size {
            Size::Own => self.word()?.parse().ok(),
            Size::Fixed(length) => Some(length),
            Size::Earlier(index) => self.earlier[index].try_into().ok(),
        }
    }

    fn value(&mut self, kind: Kind, sizes: &[Size]) -> Option<()> {
        if let Some((&size, inner)) = sizes.split_first() {
            return (0..self.length(size)?).try_for_each(|_| self.value(kind, inner));
        }
        match kind {
            Kind::Int => self.last = self.word()?.parse::<i32>().ok()?.into(),
            Kind::Long => self.last = self.word()?.parse().ok()?,
            Kind::Double => _ = self.word()?.parse::<f64>().ok()?,
            Kind::Bool => {
                _ = self
                    .word()
                    .filter(|word| ["true", "false", "1", "0"].contains(word))?
            }
            Kind::Char => self.rest = self.rest.trim_ascii_start().get(1..)?,
            Kind::String | Kind::Any => _ = self.word()?,
            Kind::List => self.value(Kind::Int, &[Size::Own])?,
            Kind::Tree => {
                for _ in 0..self.length(Size::Own)? {
                    self.word()
                        .filter(|word| *word == "null" || word.parse::<i32>().is_ok())?;
                }
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_are_checked() {
        let signature =
            Signature::parse("f(k: int, grid: char[r][c], root: TreeNode) -> int").unwrap();
        for input in ["7\n2 2\n.#\n#.\n3\n1 null 2\n", "7\n[[\".\"]]\n[1,null,2]"] {
            signature.check_input(input.as_bytes()).unwrap();
        }
        for input in [
            "",
            "7 2 2 .# # 0",
            "7 0 0 0 0",
            "3000000000 0 0 0",
            "7\n[\".\"]\n[]",
            "7\n[]\n[]\n7",
        ] {
            assert!(signature.check_input(input.as_bytes()).is_err(), "{input}");
        }
    }
}
