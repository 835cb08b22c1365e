//! The report on a stress test.

use super::{Counterexample, StressResult};
use crate::base::style::{self, GOOD, WARN, field, paint};
use crate::base::text;
use crate::judge::report::evidence;

/// `next_steps` are labelled commands or paths.
pub fn render(
    report: &StressResult,
    solution: &str,
    reference: &str,
    next_steps: &[(&str, String)],
) -> String {
    let (solution, reference) = (style::name(solution), style::name(reference));
    let mut inputs = text::count(report.distinct as usize, "input");
    if report.distinct < report.iterations {
        let distinct = text::count(report.distinct as usize, "distinct input");
        inputs = format!("{distinct} in {} runs", report.iterations);
    }
    if report.guided > 0 {
        inputs += &format!(", then {} guided", report.guided);
    }
    if let Some((count, _)) = report.beyond_reference {
        inputs += &format!(", and {count} large ones alone");
    }
    let time = style::duration(report.elapsed.as_secs_f64() * 1000.0);
    let mut out = match &report.found {
        Some(found) if report.is_find_unanswered => format!(
            "{} {solution} fails ({inputs}, {time}, seed {})\n{}",
            style::verdict(found.result.verdict),
            report.seed,
            counterexample(found)
        ),
        None if !report.is_checked => format!(
            "{}  {solution} never crashes or passes a limit, but no answer was checked ({inputs}, {time}, seed {})\n",
            paint(WARN.bold(), "??"),
            report.seed
        ),
        Some(found) => format!(
            "{} {solution} fails against {reference} ({inputs}, {time}, seed {})\n{}",
            style::verdict(found.result.verdict),
            report.seed,
            counterexample(found)
        ),
        None if !report.doubts.is_empty() => format!(
            "{}  {solution} never differs from {reference}, but that proves little ({inputs}, {time}, seed {})\n",
            paint(WARN.bold(), "??"),
            report.seed
        ),
        None => format!(
            "{}  {solution} agrees with {reference} ({inputs}, {time}, seed {})\n",
            paint(GOOD.bold(), "OK"),
            report.seed
        ),
    };
    if report.found.is_none() {
        for doubt in &report.doubts {
            out += &field("warning", &style::name(doubt));
        }
        if let Some(size) = report.largest_size {
            out += &field("sizes", &format!("up to {size}"));
        }
        if let Some(limitation) = &report.limitation {
            out += &field("note", limitation);
        }
        if let Some((_, size)) = report.beyond_reference {
            let words = format!("alone, it never crashes or passes a limit on sizes up to {size}");
            out += &field("beyond", &words);
        }
        if report.left_out > 0 {
            let inputs = text::count(report.left_out as usize, "input");
            let words =
                format!("the reference crashed on {inputs}, which the problem may rule out");
            out += &field("left out", &words);
        }
    }
    out + &next_steps
        .iter()
        .map(|(label, step)| field(label, &style::name(step)))
        .collect::<String>()
}

pub fn counterexample(found: &Counterexample) -> String {
    let sizes = [found.original_bytes, found.input.len() as u64].map(text::size);
    let note = match (
        found.original_bytes != found.input.len() as u64,
        found.out_of_time,
    ) {
        (true, false) => format!("(shrunk from {} to {}, still valid)", sizes[0], sizes[1]),
        (true, true) => {
            format!(
                "(shrunk from {} to {} before time ran out, still valid)",
                sizes[0], sizes[1]
            )
        }
        (false, _) => String::new(),
    };
    evidence(&found.result, Some(&note))
}
