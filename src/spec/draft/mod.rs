//! Drafts a spec from a statement, sample inputs, or both, by rules alone.
//!
//! A draft is tried before it is handed out: it parses, accepts every sample and can be drawn from.
//! A rule that would break one of these is left out, and a comment says so. `statement` reads the
//! text, `structure` finds the lines and their counts, and `values` the ranges.

pub(super) mod formula;
pub(super) mod notation;
pub(super) mod spec_text;
mod statement;
mod structure;
#[cfg(test)]
mod tests;
mod trial;
mod values;

use self::statement::Statement;
use self::structure::reads::Reads;
use self::structure::walk::Sample;
use self::trial::{Choice, Failure, Trials};
use self::values::evidence::Evidence;
use self::values::plan::{self, Domain};
use self::values::{guesses, rules, write};
use super::bounds::Bounded;
use super::parsed::Spec;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

const MAX_STATEMENT_BYTES: usize = 1 << 20;
const MAX_COMMENTS: usize = 40;

/// What a draft is made from. Any of it may be empty.
#[derive(Clone, Debug, Default)]
pub struct Material {
    /// Plain text, with formulas between dollars and blocks between fences. Samples in it are used too.
    pub statement: String,
    pub inputs: Vec<String>,
    /// The source of a solution.
    pub reference: String,
}

#[derive(Clone, Debug)]
pub struct Draft {
    pub text: String,
    pub spec: Spec,

    /// Each value with the constant bounds that the statement gives it.
    pub stated: Vec<Bounded>,
}

pub fn draft(material: &Material) -> Result<Draft> {
    if material.statement.len() > MAX_STATEMENT_BYTES {
        return Err(no_draft(format!(
            "the statement is longer than {}",
            text::size(MAX_STATEMENT_BYTES as u64)
        )));
    }
    let statement = statement::read(&material.statement);
    // Files are surer than what looks like a sample in a statement, which may be cut short or annotated.
    let all = material.inputs.iter().chain(&statement.samples);
    let with_all = draft_from(&statement, &samples(all), material);
    match with_all {
        Ok(draft) if !draft.text.contains(" until eof") => Ok(draft),
        _ if !material.inputs.is_empty() && !statement.samples.is_empty() => {
            draft_from(&statement, &samples(material.inputs.iter()), material)
        }
        _ => with_all,
    }
}

/// Whether `spec` accepts an input once its white space is tidied.
pub fn accepts(spec: &Spec, input: &str) -> bool {
    let sample = Sample::tidied(input);
    sample.lines() == 0 || trial::accepts(spec, &sample)
}

/// Tidied, different, and smallest first.
fn samples<'a>(inputs: impl Iterator<Item = &'a String>) -> Vec<Sample> {
    let mut samples: Vec<_> = inputs
        .map(|input| Sample::tidied(input))
        .filter(|sample| sample.lines() > 0)
        .collect();
    samples.sort_by(|a, b| (a.text.len(), &a.text).cmp(&(b.text.len(), &b.text)));
    samples.dedup_by(|a, b| a.text == b.text);
    samples
}

fn no_draft(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::input("no spec could be drafted")
        .cause(cause)
        .fix("add sample inputs as .in files, or write a spec such as 'n: 1..100; a[n]: 1..1e9'")
}

fn draft_from(statement: &Statement, samples: &[Sample], material: &Material) -> Result<Draft> {
    let mut trials = Trials::new(samples, statement.is_directed);
    for layout in structure::layouts(statement, samples, &Reads::of(&material.reference)) {
        let mut evidence = Evidence::new(layout, samples);
        let mut stated = rules::stated(&mut evidence, statement);
        if samples.is_empty() && stated.rules.is_empty() {
            continue;
        }
        let patterns = guesses::patterns(&evidence, &stated.rules);
        stated.rules.extend(patterns);
        let names = write::names(&evidence);
        let Some(choice) = trials.choose(&evidence, &names, &stated.rules) else {
            continue;
        };
        let plan = plan::plan(&evidence, &choice.kept, statement.is_directed);

        let mut text = String::new();
        if !evidence.layout.is_described {
            text += "# guess: the lines, and what counts them, are read off the samples\n";
        } else if samples.is_empty() {
            text += "# guess: there is no sample to check the lines against\n";
        }
        text.extend(
            statement
                .guesses
                .iter()
                .take(MAX_COMMENTS)
                .map(|guess| spec_text::comment("guess", guess)),
        );
        text += &write::write(&evidence, &plan, &names);
        text += &sentence_comments(
            statement,
            &[stated.unplaced, plan.unsaid.clone()].concat(),
            &choice,
        );
        let in_graph = |id: &usize| {
            plan.graphs
                .iter()
                .any(|graph| [graph.from, graph.from + 1].contains(id))
        };
        let bounded = evidence.ids().filter(|id| !in_graph(id)).map(|id| Bounded {
            name: names[id].clone(),
            is_length: matches!(plan.fields[id].domain, Domain::Letters { .. }),
            ends: plan.fields[id].stated,
        });
        return Ok(Draft {
            spec: Spec::parse(&text, "draft")?,

            stated: bounded.collect(),
            text,
        });
    }
    Err(no_draft(match samples.len() {
        0 => "there is no sample input, and no description of the input with bounds".into(),
        count => format!(
            "no spec that can be drawn from was found for the {}",
            text::count(count, "sample")
        ),
    }))
}

/// A comment for each sentence that the draft does not hold in full.
fn sentence_comments(statement: &Statement, unsaid: &[usize], choice: &Choice) -> String {
    let comments = statement
        .sentences
        .iter()
        .enumerate()
        .filter(|(_, sentence)| !sentence.is_aside)
        .filter_map(|(index, sentence)| {
            let dropped = choice
                .dropped
                .iter()
                .find(|(source, _)| source.sentence() == Some(index));
            let is_used = choice
                .kept
                .iter()
                .any(|(_, source)| source.sentence() == Some(index));
            let label = match dropped.map(|(_, failure)| *failure) {
                Some(Failure::RefusesSample) => {
                    "not used in full, since a sample breaks it as it was read"
                }
                Some(Failure::Undrawable) => {
                    "not used in full, since no input could be drawn with it"
                }
                None if !sentence.says_more && !unsaid.contains(&index) => return None,
                _ if is_used => "understood only in part",
                _ => "not understood",
            };
            Some(spec_text::comment(label, &sentence.text))
        });
    let comments: Vec<_> = comments.collect();
    let more = comments
        .len()
        .checked_sub(MAX_COMMENTS)
        .filter(|more| *more > 0);
    let more =
        more.map(|more| format!("# not understood: {} more\n", text::count(more, "sentence")));
    comments
        .into_iter()
        .take(MAX_COMMENTS)
        .chain(more)
        .collect()
}
