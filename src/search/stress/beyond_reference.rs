//! Runs the solution on the largest inputs, where no reference can follow, to look for crashes and timeouts.

use super::input_tester::{self, Comparison, InputTester, Programs};
use super::search::{Inputs, SearchOptions, StressResult, search};
use crate::base::diagnostic::Result;
use crate::judge::Context;
use crate::spec::Spec;

/// Goes on from `result`, in which nothing was found.
pub fn search_large_inputs(
    cx: &Context,
    programs: &Programs,
    spec: &Spec,
    options: &SearchOptions,
    result: &mut StressResult,
) -> Result<()> {
    let has_reference = programs.reference.is_some();
    let alone = Programs {
        reference: None,
        checks_output: programs.checks_output && !has_reference,
        ..programs.clone()
    };
    let options = SearchOptions {
        sources: None,
        above_size: Some(result.largest_size.unwrap_or(0)),
        ..*options
    };
    let large = search(cx, &alone, Inputs::Spec(spec), &options)?;
    result.elapsed += large.elapsed;
    if has_reference {
        result.beyond_reference = Some((large.iterations, large.largest_size.unwrap_or(0)));
    } else {
        result.iterations += large.iterations;
        result.distinct += large.distinct;
        result.largest_size = result.largest_size.max(large.largest_size);
    }
    let Some(mut found) = large.found else {
        return Ok(());
    };
    let mut is_unanswered = large.is_find_unanswered;
    // Once it is shrunk, the reference may manage it after all.
    if has_reference {
        match InputTester::new(cx, programs)?.compare(&found.input)? {
            Comparison::Failed(answered) => {
                found.expected = answered.expected;
                is_unanswered = false;
            }
            Comparison::ReferenceFailed(run)
                if options.trusts_reference && !input_tester::is_overwhelmed(&run) =>
            {
                result.left_out += 1;
                return Ok(());
            }
            _ => {}
        }
    }
    result.is_find_unanswered = is_unanswered;
    result.doubts.clear();
    result.found = Some(found);
    Ok(())
}
