//! Joins a layout to the statement's description of the lines.

use super::layout::{Count, Field, Form, Layout, Part};
use crate::spec::draft::formula::{FieldId, Formula};
use crate::spec::draft::statement::Statement;
use crate::spec::draft::statement::lines::{DescribedLine, DescribedQuery, Extent, Mention};

const BEAM: usize = 4;
const MAX_FIELDS: usize = 80;
const MAX_QUERIES: usize = 12;
const AGREES: i32 = 8;
const SKIPPED: i32 = -3;

/// The layouts that the description gives as it stands. Only samples tell whether a row of
/// items has spaces in it, or whether the first line counts test cases.
pub fn described_layouts(statement: &Statement) -> Vec<Layout> {
    let mut layouts = Vec::new();
    for joins in [None, Some(false), Some(true)] {
        for has_cases in [statement.has_cases, !statement.has_cases] {
            layouts.extend(described(
                &statement.lines,
                has_cases,
                joins,
                &statement.queries,
            ));
            layouts.extend(described(&statement.lines, has_cases, joins, &[]));
        }
    }
    layouts
}

fn described(
    lines: &[DescribedLine],
    has_cases: bool,
    joins: Option<bool>,
    queries: &[DescribedQuery],
) -> Option<Layout> {
    let mut layout = Layout {
        is_described: true,
        ..Layout::default()
    };
    let unnamed = [Mention::default()];
    for (index, line) in lines.iter().enumerate() {
        let start = layout.fields.len();
        let is_last = index + 1 == lines.len();
        if let Some(rows) = line.rows.as_ref().filter(|_| is_last && queries.len() > 1) {
            let count = Count::Exact(layout.resolve(&rows.count, start)?);
            let part = one_of(&mut layout, queries)?;
            layout.parts.push(Part::Repeat(count, vec![part]));
            break;
        }
        for mention in if line.mentions.is_empty() {
            &unnamed
        } else {
            &line.mentions[..]
        } {
            let is_joined = joins.map_or(mention.is_joined, |joins| {
                joins && (is_last || line.rows.is_some() || mention.is_joined)
            });
            let form = match &mention.length {
                Some(length) if !is_joined => Form::List(Count::Exact(
                    layout.resolve(&length.count, layout.fields.len())?,
                )),
                _ => Form::Token,
            };
            let id = layout.add(form);
            apply(&mut layout, id, mention, line, index);
        }
        let part = Part::Line((start..layout.fields.len()).collect());
        layout.parts.push(match &line.rows {
            Some(rows) => Part::Repeat(
                Count::Exact(layout.resolve(&rows.count, start)?),
                vec![part],
            ),
            None => part,
        });
    }
    if has_cases {
        (layout.parts.len() > 1 && layout.parts[0] == Part::Line(vec![0]) && !layout.is_count(0))
            .then_some(())?;
        let body = layout.parts.split_off(1);
        layout
            .parts
            .push(Part::Repeat(Count::Exact(Formula::Field(0)), body));
    }
    (1..=MAX_FIELDS)
        .contains(&layout.fields.len())
        .then_some(layout)
}

fn one_of(layout: &mut Layout, queries: &[DescribedQuery]) -> Option<Part> {
    let mut branches: Vec<(String, Vec<FieldId>)> = Vec::new();
    for query in queries.iter().take(MAX_QUERIES) {
        if branches
            .iter()
            .all(|(keyword, _)| *keyword != query.keyword)
        {
            let start = layout.fields.len();
            layout.fields.extend(query.names.iter().map(|name| Field {
                name: name.clone(),
                ..Field::default()
            }));
            branches.push((
                query.keyword.clone(),
                (start..layout.fields.len()).collect(),
            ));
        }
    }
    (branches.len() > 1).then_some(Part::OneOf(branches))
}

fn apply(layout: &mut Layout, id: FieldId, mention: &Mention, line: &DescribedLine, index: usize) {
    let letters = mention
        .length
        .as_ref()
        .filter(|_| !matches!(layout.fields[id].form, Form::List(_)));
    let letters = letters.and_then(|length| layout.resolve(&length.count, id));
    let field = &mut layout.fields[id];
    field.first = mention
        .length
        .as_ref()
        .or(line.rows.as_ref())
        .map(|extent| extent.first);
    (field.name, field.line, field.letters) = (mention.name.clone(), Some(index), letters);
}

/// Gives the fields the statement's names, and says how well the two agree.
pub fn name(layout: &mut Layout, statement: &Statement) -> i32 {
    let mut lines = Vec::new();
    flatten(&layout.parts, None, &mut lines);
    // Each has the score, the next described line, and the layout as named so far.
    let mut beam = vec![(0, 0, layout.clone())];
    for (rows, part) in lines {
        let mut next = Vec::new();
        for (score, at, named) in beam {
            for (skipped, line) in statement.lines.iter().skip(at).take(2).enumerate() {
                let mut named = named.clone();
                let gain = name_line(&mut named, rows, part, line, at + skipped);
                next.push((
                    score + gain + SKIPPED * skipped as i32,
                    at + skipped + 1,
                    named,
                ));
            }
            next.push((
                score
                    + if statement.lines.is_empty() {
                        0
                    } else {
                        SKIPPED
                    },
                at,
                named,
            ));
        }
        next.sort_by_key(|(score, ..)| -score);
        next.truncate(BEAM);
        beam = next;
    }
    let (score, _, mut named) = beam.swap_remove(0);
    name_queries(&mut named, &layout.parts, statement);
    *layout = named;
    score
}

fn flatten<'a>(
    parts: &'a [Part],
    rows: Option<&'a Count>,
    lines: &mut Vec<(Option<&'a Count>, &'a Part)>,
) {
    for part in parts {
        match part {
            Part::Repeat(count, body) => {
                flatten(body, Some(count).filter(|_| body.len() == 1), lines)
            }
            _ => lines.push((rows, part)),
        }
    }
}

fn name_line(
    layout: &mut Layout,
    rows: Option<&Count>,
    part: &Part,
    line: &DescribedLine,
    index: usize,
) -> i32 {
    let end = layout.fields.len();
    let mut score = agreement(layout, rows, line.rows.as_ref(), end);
    let Part::Line(ids) = part else { return score };
    score += if ids.len() == line.mentions.len() {
        AGREES / 2
    } else {
        0
    };
    // One line of text may be described as several things, and then none of their names is its own.
    for &id in ids {
        layout.fields[id].line = Some(index);
    }
    for (&id, mention) in ids.iter().zip(&line.mentions) {
        apply(layout, id, mention, line, index);
        score += match &layout.fields[id].form {
            Form::List(count) => agreement(layout, Some(count), mention.length.as_ref(), id),
            _ if mention.is_joined => 1,
            _ => agreement(layout, None, mention.length.as_ref(), id),
        };
    }
    score
}

fn agreement(layout: &Layout, count: Option<&Count>, extent: Option<&Extent>, end: FieldId) -> i32 {
    // Two formulas are taken to be the same if they agree at one odd point.
    let probe = |formula: &Formula| formula.value(&|id| Some(1009 + 97 * id as i128));
    match (count, extent) {
        (None, None) => 1,
        (Some(Count::Exact(count)), Some(extent))
            if layout.resolve(&extent.count, end).and_then(|it| probe(&it)) == probe(count) =>
        {
            AGREES
        }
        (Some(_), _) => -2,
        (None, Some(_)) => -AGREES,
    }
}

fn name_queries(layout: &mut Layout, parts: &[Part], statement: &Statement) {
    let mut lines = Vec::new();
    flatten(parts, None, &mut lines);
    for (_, part) in lines {
        let Part::OneOf(branches) = part else {
            continue;
        };
        for (keyword, ids) in branches {
            let query = statement
                .queries
                .iter()
                .find(|query| query.keyword == *keyword && query.names.len() == ids.len());
            for (&id, name) in ids.iter().zip(query.iter().flat_map(|query| &query.names)) {
                layout.fields[id].name = name.clone();
            }
        }
    }
}
