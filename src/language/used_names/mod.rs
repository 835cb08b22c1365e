//! Finds the functions, types, modules and headers that a program uses, for a course's rules.
//!
//! Comments and strings never count, nor does a name that the program made itself, such as a
//! variable called `sorted`. Imports are followed, so `s(x)` after `from math import sqrt as s`
//! is a use of `math.sqrt`. In doubt a name is the program's own: a wrong find costs a mark.

mod braces;
mod mention;
#[cfg(feature = "analysis")]
mod python;

pub use self::mention::{Mention, Role};
use super::source::Source;
use super::syntax::Syntax;
use crate::base::diagnostic::Result;

/// Every mention in the source, with the name of its file.
pub fn mentions(source: &Source) -> Result<Vec<(&str, Mention)>> {
    let (names, texts): (Vec<&str>, Vec<&str>) = source.texts().unzip();
    let by_file = match source.syntax() {
        #[cfg(feature = "analysis")]
        Syntax::Python => python::mentions(&names, &texts)?,
        #[cfg(not(feature = "analysis"))]
        Syntax::Python => {
            return Err(crate::base::diagnostic::Diagnostic::missing_feature(
                "analysis",
            ));
        }
        syntax => braces::mentions(&texts, syntax),
    };
    let mut all = Vec::new();
    for (name, mut mentions) in names.into_iter().zip(by_file) {
        mentions.sort_by_key(|mention| mention.line);
        all.extend(mentions.into_iter().map(|mention| (name, mention)));
    }
    Ok(all)
}

#[cfg(test)]
mod tests;
