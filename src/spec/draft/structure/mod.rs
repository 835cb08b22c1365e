//! Finds how an input is laid out: which lines it has, and which values count what.
//!
//! Layouts are proposed from the statement's description and from a search over the samples.
//! Only those that the samples fit are kept, best first.

pub mod layout;
mod naming;
pub mod reads;
mod search;
pub mod walk;

use self::layout::Layout;
use self::reads::Reads;
use self::walk::{Cursor, Sample};
use super::statement::Statement;

const MAX_LAYOUTS: usize = 6;
/// How much the search reads: the smallest inputs show the layout as well as the largest.
const SEARCH_BYTES: usize = 30_000;
const SEARCH_SAMPLES: usize = 30;

/// `samples` come smallest first.
pub fn layouts(statement: &Statement, samples: &[Sample], reads: &Reads) -> Vec<Layout> {
    let mut bytes = 0;
    let few = samples.iter().take(SEARCH_SAMPLES).take_while(|sample| {
        bytes += sample.text.len();
        bytes <= SEARCH_BYTES
    });
    let few = &samples[..few.count().max(1).min(samples.len())];

    let mut searched = search::layouts(few);
    for (cost, layout) in &mut searched {
        *cost -= naming::name(layout, statement) + reads.agreement(layout);
    }
    searched.sort_by_key(|(cost, _)| *cost);
    let described = naming::described_layouts(statement);
    let all = described
        .into_iter()
        .chain(searched.into_iter().map(|(_, layout)| layout));
    let fitting = all.filter(|layout| {
        samples
            .iter()
            .all(|sample| Cursor::new(sample).reads_all(layout, &mut ()))
    });
    let mut layouts: Vec<_> = fitting.take(MAX_LAYOUTS).collect();
    for layout in &mut layouts {
        reads.annotate(layout);
    }
    layouts
}
