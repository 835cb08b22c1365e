//! Reads a format block, in which dots stand for the items and the lines that are left out.

use super::lines::{DescribedLine, DescribedQuery, Extent, Mention};
use super::math;
use super::tokens::{DOTS, Kind, Token, is_among, tokens};
use crate::spec::draft::formula::{Formula, Name};

/// Neighbours on a line that have one base, as `a_1 a_2 ... a_n` do.
#[derive(Clone)]
struct Run {
    first: Name,
    last: Name,
    has_dots: bool,
    is_joined: bool,
}

/// The lines that the blocks describe. Kinds of query are left to [`query`].
pub fn lines(blocks: &[Vec<String>]) -> Vec<DescribedLine> {
    let mut lines = Vec::new();
    for block in blocks {
        let rows = block
            .iter()
            .filter(|line| query(line).is_none())
            .map(|line| runs(&tokens(&format!("${line}$"))));
        lines.extend(collapse(&rows.collect::<Vec<_>>()));
    }
    // `case_1 ... case_T` only stands for the block that follows.
    lines.retain(|line| !matches!(&line.mentions[..], [only] if is_among(&only.name.base.to_lowercase(), "case test testcase")));
    lines
}

/// Reads `1 l r` or `add x`.
pub fn query(line: &str) -> Option<DescribedQuery> {
    let line = line.replace(['$', '`'], " ").replace("\\ ", " ");
    let (keyword, rest) = line.trim().split_once(' ')?;
    let is_keyword = keyword.bytes().all(|byte| byte.is_ascii_digit())
        || keyword.len() > 2
            && keyword.bytes().all(|byte| byte.is_ascii_alphabetic())
            && line
                .split_whitespace()
                .skip(1)
                .all(|word| word.len() == 1 || word.contains('_'))
        || is_among(keyword, "+ - ? !");
    let names: Option<Vec<_>> = tokens(&format!("${rest}$"))
        .iter()
        .map(|token| Some(Name::plain(&token.name()?.base)))
        .collect();
    Some(DescribedQuery {
        keyword: keyword.into(),
        names: names.filter(|_| is_keyword)?,
    })
}

/// Empty for a line of dots.
fn runs(tokens: &[Token]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let Kind::Name(name) = &token.kind else {
            continue;
        };
        let follows_dots = at > 0 && is_among(tokens[at - 1].text(), "... :")
            || at > 1 && tokens[at - 2].text() == DOTS && tokens[at - 1].name().is_none();
        let start = runs
            .iter()
            .rposition(|run| run.first.base != name.base)
            .map_or(0, |other| other + 1);
        let is_joined = !token.spaced && tokens[at.saturating_sub(1)].text() != ",";
        if start < runs.len() && (follows_dots || is_joined || runs[start].has_dots) {
            runs.truncate(start + 1);
            let run = &mut runs[start];
            run.is_joined |= is_joined && !run.has_dots;
            run.has_dots |= follows_dots;
            run.last = name.clone();
        } else {
            runs.push(Run {
                first: name.clone(),
                last: name.clone(),
                has_dots: false,
                is_joined: false,
            });
        }
    }
    runs
}

fn collapse(rows: &[Vec<Run>]) -> Vec<DescribedLine> {
    let bases = |row: &[Run]| {
        let mut bases: Vec<_> = row.iter().map(|run| run.first.base.clone()).collect();
        bases.dedup();
        bases
    };
    let mut lines = Vec::new();
    let mut at = 0;
    while let Some(row) = rows.get(at) {
        let alike = rows[at..]
            .iter()
            .take_while(|other| other.is_empty() || bases(other) == bases(row))
            .count();
        let last = rows[at..at + alike]
            .iter()
            .rposition(|other| !other.is_empty())
            .unwrap_or(0);
        let is_whole_lists = row.iter().any(|run| run.first != run.last);
        let is_repeated =
            last > 0 && (rows[at..at + last].iter().any(Vec::is_empty) || is_whole_lists);
        let extent = row
            .first()
            .filter(|_| is_repeated)
            .and_then(|run| extent(&run.first, &rows[at + last][0].first));
        if !row.is_empty() {
            let mentions = row.iter().map(|run| mention(run, extent.is_some(), row));
            lines.push(DescribedLine {
                mentions: mentions.collect(),
                rows: extent.clone(),
            });
        }
        at += if extent.is_some() { last + 1 } else { 1 };
    }
    lines
}

fn mention(run: &Run, is_repeated: bool, row: &[Run]) -> Mention {
    let length = extent(&run.first, &run.last);
    let has_namesake = row
        .iter()
        .filter(|other| other.first.base == run.first.base)
        .count()
        > 1;
    let keeps_index = length.is_none() && (!is_repeated || has_namesake);
    let name = if keeps_index {
        run.first.clone()
    } else {
        Name::plain(&run.first.base)
    };
    Mention {
        name,
        length,
        is_joined: run.is_joined,
    }
}

/// From the subscript in which the first and the last differ.
fn extent(first: &Name, last: &Name) -> Option<Extent> {
    // `a_{11}` is short for `a_{1,1}`.
    let is_packed =
        first.index.len() == 2 && first.index.bytes().all(|byte| matches!(byte, b'0'..=b'2'));
    let subscripts = |index: &str| -> Vec<String> {
        match index.char_indices().nth(1) {
            Some((second, _)) if is_packed && !index.contains(',') => {
                vec![index[..second].into(), index[second..].into()]
            }
            _ => index
                .trim_matches(['(', ')'])
                .split(',')
                .map(String::from)
                .collect(),
        }
    };
    let (from, to) = subscripts(&first.index)
        .into_iter()
        .zip(subscripts(&last.index))
        .find(|(from, to)| from != to)?;
    let (from, to) = (math::subscript(&from)?, math::subscript(&to)?);
    let without_subscripts = |formula: Formula| {
        formula.map(&|part| match part {
            Formula::Name(name) => Some(Formula::Name(Name::plain(&name.base))),
            other => Some(other),
        })
    };
    match (from.constant(), to.constant()) {
        (Some(first @ 0..=9), _) => Some(Extent {
            count: without_subscripts(to)?.plus(1 - first),
            first,
        }),
        (None, Some(last @ 0..=9)) => Some(Extent::of(without_subscripts(from)?.plus(1 - last))),
        _ => None,
    }
}

/// The extent of `a_1, ..., a_n` where it stands in a sentence at `at`.
pub fn listed_extent(tokens: &[Token], at: usize) -> Option<Extent> {
    let first = tokens[at].name()?;
    let is_member = |token: &&Token| {
        token.name().is_some_and(|name| name.base == first.base) || is_among(token.text(), ", ...")
    };
    let members: Vec<_> = tokens[at..].iter().take_while(is_member).collect();
    members
        .iter()
        .any(|token| token.text() == DOTS)
        .then_some(())?;
    extent(first, members.iter().rev().find_map(|token| token.name())?)
}
