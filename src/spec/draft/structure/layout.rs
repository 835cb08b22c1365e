//! The lines of an input and the counts between them, with no ranges yet.

use crate::spec::draft::formula::{FieldId, Formula, Name};

/// Fields are numbered in the order of the input.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub parts: Vec<Part>,
    pub fields: Vec<Field>,
    /// The statement's description gave it, and not a search over the samples.
    pub is_described: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Line(Vec<FieldId>),
    Repeat(Count, Vec<Self>),
    /// A line whose first word says what follows.
    OneOf(Vec<(String, Vec<FieldId>)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Count {
    Exact(Formula),
    /// To the end of the line, or of the input.
    Rest,
    Until(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Form {
    /// One number or word.
    #[default]
    Token,
    List(Count),
    /// A whole line, spaces included.
    Text,
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub form: Form,
    pub name: Name,
    /// The statement's line that it belongs to.
    pub line: Option<usize>,
    /// How the statement numbers the first item or row, if not 1.
    pub first: Option<i128>,
    /// The number of letters, where the format shows it.
    pub letters: Option<Formula>,
    /// The reference reads it as a string.
    pub is_read_as_text: bool,
    /// The most that the reference has room for, as a value or as a string's length.
    pub room: Option<i128>,
}

/// Where a field lies.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// The repeats and branches around it, outermost first. Each has a number of its own.
    pub blocks: Vec<usize>,
    /// The counts of the repeats around it.
    pub repeats: Vec<Count>,
    /// Its line is all that the innermost repeat holds.
    pub is_column: bool,
    pub in_branch: bool,
}

impl Layout {
    pub fn add(&mut self, form: Form) -> FieldId {
        self.fields.push(Field {
            form,
            ..Field::default()
        });
        self.fields.len() - 1
    }

    pub fn places(&self) -> Vec<Place> {
        let mut places = vec![Place::default(); self.fields.len()];
        place(&self.parts, &Place::default(), &mut 0, &mut places);
        places
    }

    /// The latest field before `end` that has this base.
    pub fn find(&self, name: &Name, end: FieldId) -> Option<FieldId> {
        self.fields[..end]
            .iter()
            .rposition(|field| field.name.base == name.base)
    }

    /// `formula` with fields for its names.
    pub fn resolve(&self, formula: &Formula, end: FieldId) -> Option<Formula> {
        formula.map(&|part| match part {
            Formula::Name(name) => self.find(&name, end).map(Formula::Field).or_else(|| {
                let letters = name
                    .base
                    .chars()
                    .map(|letter| self.find(&Name::plain(&letter.to_string()), end));
                let factors: Vec<_> = letters.collect::<Option<_>>()?;
                factors
                    .into_iter()
                    .map(Formula::Field)
                    .reduce(|a, b| Formula::binary('*', a, b))
            }),
            other => Some(other),
        })
    }

    /// Whether some length or repeat depends on the field.
    pub fn is_count(&self, id: FieldId) -> bool {
        let places = self.places();
        let lists = self.fields.iter().filter_map(|field| match &field.form {
            Form::List(count) => Some(count),
            _ => None,
        });
        let mut counts = lists.chain(places.iter().flat_map(|place| &place.repeats));
        counts.any(|count| matches!(count, Count::Exact(count) if count.fields().contains(&id)))
    }
}

fn place(parts: &[Part], around: &Place, blocks: &mut usize, places: &mut [Place]) {
    for part in parts {
        let mut inner = || {
            *blocks += 1;
            let mut inner = around.clone();
            inner.blocks.push(*blocks);
            inner
        };
        match part {
            Part::Line(fields) => fields.iter().for_each(|&id| places[id] = around.clone()),
            Part::Repeat(count, body) => {
                let mut inner = Place {
                    is_column: body.len() == 1,
                    ..inner()
                };
                inner.repeats.push(count.clone());
                place(body, &inner, blocks, places);
            }
            Part::OneOf(branches) => {
                for (_, fields) in branches {
                    let inner = Place {
                        in_branch: true,
                        ..inner()
                    };
                    fields.iter().for_each(|&id| places[id] = inner.clone());
                }
            }
        }
    }
}
