//! Checks generated tests: they come out the same again, and hold what the package says.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use regex::bytes::RegexBuilder;
use sha2::{Digest, Sha256};

use super::json::Check;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::text;
use crate::judge::Context;
use crate::problem::{Claim, Claimed, Package, Severity};
use crate::testset;
use crate::testset::jury::generated_tests;
use crate::testset::prepare::Overrides;

pub fn check(cx: &Context, package: &Package, overrides: &Overrides) -> Result<Option<Check>> {
    let problem = &package.problem;
    let commands = &problem.commands;
    let generated = generated_tests(package).count() + commands.inputs.len();
    if generated == 0 && commands.claims.is_empty() {
        return Ok(None);
    }
    let mut check = Check::new("generators");
    check.summary = format!(
        "{} made again, byte for byte",
        text::count(generated, "test")
    );
    let mut faults = testset::unrepeatable_commands(cx, problem)?;
    faults.extend(testset::check_determinism(
        cx,
        problem,
        overrides.seed,
        overrides.drawing,
    )?);
    for fault in faults {
        check.summary = "not deterministic".into();
        check.note(Severity::Fault, fault);
    }
    let (mut hashes, mut matched) = (0, 0);
    for claim in &commands.claims {
        let holds = check_claim(package, claim, &mut check)?;
        if matches!(claim.content, Claimed::Sha256(_)) {
            hashes += 1;
            matched += usize::from(holds);
        }
    }
    if hashes > 0 {
        check.summary += &format!("; {matched} of {hashes} files match hash.json");
    }
    Ok(Some(check))
}

/// Notes in `check` a claim that does not hold.
fn check_claim(package: &Package, claim: &Claim, check: &mut Check) -> Result<bool> {
    let Some(path) = claimed_file(package, claim) else {
        return Ok(false);
    };
    let side = if claim.is_of_answer {
        "answer"
    } else {
        "input"
    };
    let file = format!("the {side} of {}", claim.test);
    match &claim.content {
        Claimed::Sha256(hash) if sha256(path)? == *hash => {
            return Ok(true);
        }
        Claimed::Sha256(_) => check.note(Severity::Fault, format!("{file} differs from hash.json")),
        Claimed::Pattern(pattern) => {
            let bytes = fs::read(path).or_input("read", path)?;
            let mut builder = RegexBuilder::new(pattern);
            match builder.multi_line(true).dot_matches_new_line(true).build() {
                Ok(regex) if regex.is_match(&bytes) => return Ok(true),
                Ok(_) => check.note(
                    Severity::Warning,
                    format!("{file} does not match `{pattern}`"),
                ),
                Err(_) => check.skip(format!("{file}: cairn can't read the pattern `{pattern}`")),
            }
        }
    }
    Ok(false)
}

/// `None` for a file that is no test's, such as an invalid input.
fn claimed_file<'a>(package: &'a Package, claim: &Claim) -> Option<&'a PathBuf> {
    let case = package.cases.iter().find(|case| case.name == claim.test);
    let test = case.and_then(|case| {
        package
            .problem
            .tests
            .iter()
            .find(|test| test.name == case.test)
    });
    match claim.is_of_answer {
        true => test.and_then(|test| test.answer.as_ref()),
        false => test.map(|test| &test.input),
    }
}

fn sha256(path: &Path) -> Result<String> {
    let mut hasher = Sha256::new();
    let mut file = File::open(path).or_input("read", path)?;
    let mut chunk = vec![0; 1 << 16];
    while let length @ 1.. = file.read(&mut chunk).or_input("read", path)? {
        hasher.update(&chunk[..length]);
    }
    Ok(format!("{:x}", hasher.finalize()))
}
