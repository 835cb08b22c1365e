//! What one sentence says about the input, by the statement's own names.

use super::tokens::{COMPARISONS, Kind, Token, is_among, text_at};
use super::vocabulary;
use crate::spec::draft::formula::{Formula, Name, Relation};

/// Where a claim lists names, it is about those of them that it can be about.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Compare(Formula, Relation, Formula),
    /// The values, or the letters that they are made of.
    Symbols(Vec<Name>, Vec<String>),
    IsString(Name),
    /// `distinct`, `permutation` or an order, as a spec words it.
    List(Vec<Name>, &'static str),
    /// No two rows agree in all of these.
    DistinctRows(Vec<Name>),
    /// `odd`, `even` or `prime`.
    Test(&'static str, Formula),
    /// `tree`, or an option of `graph`.
    Graph(Vec<Name>, &'static str),
    Decimals(Vec<Name>, u32),
}

/// The claims of a sentence, and which of its tokens they account for.
pub struct Reading<'a> {
    pub tokens: &'a [Token],
    pub claims: Vec<Claim>,
    pub used: Vec<bool>,
}

impl Reading<'_> {
    /// The words that no claim accounts for, and that may carry meaning.
    pub fn left_over(&self) -> Vec<&str> {
        let unused = self
            .tokens
            .iter()
            .enumerate()
            .filter(|(at, _)| !self.used[*at]);
        let words = unused.filter_map(|(at, token)| match &token.kind {
            Kind::Word(word) if !vocabulary::is_filler(word) => Some(word.as_str()),
            Kind::Mark(mark) if COMPARISONS.contains(mark) => Some(*mark),
            Kind::Quoted(_) => Some("quoted"),
            Kind::Number(_) if !is_among(text_at(self.tokens, at + 1), vocabulary::COUNTED) => {
                Some("numeral")
            }
            _ => None,
        });
        words.collect()
    }

    /// Where the first of `phrases` that starts at `at` ends. Phrases are parted by `|`.
    pub fn phrase(&self, at: usize, phrases: &str) -> Option<usize> {
        let first = text_at(self.tokens, at);
        phrases
            .split('|')
            .filter(|phrase| !first.is_empty() && phrase.starts_with(first))
            .find_map(|phrase| {
                let mut end = at;
                for word in phrase.split(' ') {
                    end += usize::from(end > at && text_at(self.tokens, end) == "-");
                    (text_at(self.tokens, end) == word).then_some(())?;
                    end += 1;
                }
                Some(end)
            })
    }
}
