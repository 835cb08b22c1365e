//! Reads what the settings of both formats have in common.

use crate::base::diagnostic::Result;
use crate::problem::Yaml;
use crate::problem::findings::Findings;
use crate::problem::metadata::{check_keys, within};

/// Reports each key of `map` that is unknown, or known and `unused`.
pub fn check(map: &Yaml, used: &[&str], unused: &[&str], findings: &Findings) -> Result<()> {
    check_keys(map, &[used, unused].concat(), findings)?;
    let stated = Vec::from_iter(unused.iter().copied().filter(|key| map.get(key).is_some()));
    if !stated.is_empty() {
        findings.remark(format!(
            "{}: no verdict depends on `{}`, so cairn does not use it",
            findings.relative_path(map.file()),
            stated.join("`, `")
        ));
    }
    Ok(())
}

pub fn count(value: &Yaml) -> Result<usize> {
    value
        .text()?
        .parse()
        .map_err(|_| value.expected("a whole number"))
}

pub fn points(value: &Yaml) -> Result<f64> {
    within(value, 0.0..=1e9, "a number of points, 0 or more")
}
