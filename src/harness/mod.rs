//! Wraps a function-style source in a program that reads its arguments and prints its result.

use crate::diagnostic::Result;
use crate::toolchain::Source;

pub struct Signature;

impl Signature {
    pub fn parse(_text: &str) -> Result<Self> {
        Ok(Self)
    }
}

pub fn wrap(_source: &Source, _signature: &Signature) -> Result<Option<Source>> {
    Ok(None)
}

pub fn starter(_language: &str, _signature: Option<&Signature>) -> Result<String> {
    Ok(String::new())
}
