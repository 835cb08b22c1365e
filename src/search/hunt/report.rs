//! The lines about a hunt, under the report on a judgement.

use super::HuntResult;
use crate::base::style::{self, WARN, field, paint};
use crate::base::text;
use crate::search::stress::report::counterexample;

pub fn render(hunt: &HuntResult) -> String {
    let inputs = text::count(hunt.inputs as usize, "input");
    let time = style::duration(hunt.elapsed.as_secs_f64() * 1000.0);
    let summary = match (&hunt.found, hunt.ran_dry) {
        (Some(_), _) => format!("found it after {inputs}, {time}"),
        (None, true) => format!("no failure in {inputs}, and no other input came up"),
        (None, false) => format!("no failure in {inputs}, {time}"),
    };
    let mut out = field("hunt", &summary);
    if let Some(shortfall) = hunt.shortfall.as_ref().filter(|_| hunt.found.is_none()) {
        out += &field("note", &style::name(shortfall));
    }
    if let Some(undefined) = &hunt.undefined {
        let words = "undefined behaviour: the answer is right here, but may not be elsewhere";
        out += &format!("\n{}", field("warning", &paint(WARN, words)));
        out += &counterexample(undefined);
    }
    out
}
