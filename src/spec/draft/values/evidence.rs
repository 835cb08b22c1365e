//! A layout with all that is known of its fields before any rule is chosen.

use super::seen::{self, Seen};
use crate::spec::draft::formula::{FieldId, Formula};
use crate::spec::draft::structure::layout::{Count, Form, Layout, Place};
use crate::spec::draft::structure::walk::Sample;

pub struct Evidence {
    pub layout: Layout,
    pub places: Vec<Place>,
    pub seen: Vec<Seen>,
    /// Whether each field holds letters and not numbers.
    pub is_text: Vec<bool>,
    pub samples: usize,
    pub most_lines: usize,
}

impl Evidence {
    pub fn new(layout: Layout, samples: &[Sample]) -> Self {
        let seen = seen::observe(&layout, samples);
        let is_text = layout.fields.iter().zip(&seen).map(|(field, seen)| {
            let is_long = seen.lengths.0.is_some_and(|(_, longest)| longest >= 4);
            let is_binary = seen.count > 1
                && seen.letters.iter().all(|letter| "01".contains(*letter))
                && seen.words.iter().any(|word| word.matches('1').count() > 2);
            let has_stated_length = seen.length_above.iter().any(|above| above.is_just(0));
            let looks_like_text = field.is_read_as_text
                || is_long && (is_binary || has_stated_length && seen.count > 1);
            seen.has_words
                || field.letters.is_some()
                || field.form == Form::Text
                || looks_like_text && !seen.is_real()
        });
        Self {
            is_text: is_text.collect(),
            places: layout.places(),
            layout,
            seen,
            samples: samples.len(),
            most_lines: samples.iter().map(Sample::lines).max().unwrap_or(1),
        }
    }

    pub fn ids(&self) -> std::ops::Range<FieldId> {
        0..self.layout.fields.len()
    }

    pub fn is_array(&self, id: FieldId) -> bool {
        matches!(self.layout.fields[id].form, Form::List(_))
    }

    /// Whether it is an array or a column of rows.
    pub fn is_list(&self, id: FieldId) -> bool {
        self.is_array(id) || self.places[id].is_column && !self.places[id].in_branch
    }

    /// The stated length of its array, or else of its column.
    pub fn list_length(&self, id: FieldId) -> Option<&Formula> {
        match (&self.layout.fields[id].form, self.places[id].repeats.last()) {
            (Form::List(Count::Exact(count)), _) => Some(count),
            (Form::List(_), _) => None,
            (_, Some(Count::Exact(count))) if self.is_list(id) => Some(count),
            _ => None,
        }
    }

    /// Whether `earlier` is one known value where `id` is read.
    pub fn sees(&self, id: FieldId, earlier: FieldId) -> bool {
        earlier < id
            && !self.is_array(earlier)
            && self.places[id]
                .blocks
                .starts_with(&self.places[earlier].blocks)
    }

    /// Whether `earlier` is a whole list that runs in step with the list `id`.
    pub fn is_parallel(&self, id: FieldId, earlier: FieldId) -> bool {
        let outer = |id: FieldId| self.places[id].blocks.len() - usize::from(!self.is_array(id));
        let are_lists =
            earlier < id && self.is_list(id) && self.is_list(earlier) && !self.is_text[earlier];
        are_lists
            && self.list_length(id).is_some()
            && self.list_length(id) == self.list_length(earlier)
            && outer(id) == outer(earlier)
    }

    /// The first two columns of each repeat of one line that could be the edges of a graph.
    pub fn edge_lists(&self) -> impl Iterator<Item = FieldId> {
        let is_column = |id: FieldId| {
            id < self.places.len()
                && self.list_length(id).is_some()
                && !self.is_array(id)
                && !self.is_text[id]
        };
        let same_row = |a: FieldId, b: FieldId| self.places[a].blocks == self.places[b].blocks;
        self.ids().skip(1).filter(move |&id| {
            is_column(id) && is_column(id + 1) && same_row(id, id + 1) && !same_row(id - 1, id)
        })
    }
}
