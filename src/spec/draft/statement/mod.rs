//! Reads a statement, as plain text, into the lines that it describes and the claims that it makes.
//!
//! Formulas may be between dollars or bare, code between backticks, and blocks between fences.

mod call_examples;
pub mod claims;
mod comparisons;
mod format_block;
pub mod lines;
mod math;
mod properties;
mod prose;
mod sections;
mod tokens;
mod vocabulary;

use std::collections::BTreeMap;

use self::claims::{Claim, Reading};
use self::lines::{DescribedLine, DescribedQuery};
use self::tokens::{Kind, Token};
use super::formula::{Formula, Relation};
use super::notation::{self, LostPower};

const MAX_SUBTASK_BOUNDS: usize = 10;
const MAX_CLAIMS: usize = 400;

#[derive(Default)]
pub struct Statement {
    pub lines: Vec<DescribedLine>,
    pub queries: Vec<DescribedQuery>,
    pub sentences: Vec<Sentence>,
    pub samples: Vec<String>,
    pub has_cases: bool,
    pub is_directed: bool,
    /// What had to be guessed in reading it.
    pub guesses: Vec<String>,
}

pub struct Sentence {
    pub text: String,
    pub claims: Vec<Claim>,
    /// The line that the prose around it describes.
    pub line: Option<usize>,
    /// It starts with "all" or "each", so a bound with no name is on every number.
    pub is_general: bool,
    /// It is from the story or the subtasks, so no comment quotes it.
    pub is_aside: bool,
    /// It seems to say more than its claims do.
    pub says_more: bool,
}

pub fn read(text: &str) -> Statement {
    let calls = call_examples::read(text);
    let text = calls.as_ref().map_or(text, |calls| &calls.text);
    let sections = sections::split(text);
    let mut statement = Statement {
        samples: sections.samples,
        ..Statement::default()
    };
    let has_powers = notation::has_powers(text);
    let mut tokenize = |sentences: &[String]| -> Vec<_> {
        let mut all: Vec<_> = sentences
            .iter()
            .map(|sentence| tokens::tokens(sentence))
            .collect();
        if !has_powers && !text.contains('$') {
            statement
                .guesses
                .extend(all.iter_mut().flat_map(|tokens| restore_powers(tokens)));
        }
        all
    };
    let (input, constraints) = (tokenize(&sections.input), tokenize(&sections.constraints));
    statement.guesses.dedup();

    statement.lines = format_block::lines(&sections.blocks);
    let mut places = vec![(None, true); input.len()];
    match calls.as_ref() {
        Some(calls) => {
            (statement.lines, statement.samples) = (calls.lines.clone(), calls.samples.clone())
        }
        None if statement.lines.is_empty() => (statement.lines, places) = prose::lines(&input),
        None => {}
    }
    if calls.is_none() {
        for ((text, tokens), (line, describes)) in sections.input.iter().zip(&input).zip(places) {
            statement.add(text, tokens, line, describes);
        }
    }
    for (text, tokens) in sections.constraints.iter().zip(&constraints) {
        statement.add(text, tokens, None, false);
    }

    statement.add_loosest_bounds(&sections.subtasks);
    for text in sections
        .legend
        .iter()
        .filter(|text| text.contains("consist") || text.contains("letters"))
    {
        let mut claims = read_claims(&tokens::tokens(text)).claims;
        claims.retain(|claim| matches!(claim, Claim::Symbols(_, symbols) if symbols.iter().all(|symbol| symbol.len() == 1)));
        statement.sentences.push(Sentence {
            text: text.clone(),
            claims,
            line: None,
            is_general: false,
            is_aside: true,
            says_more: false,
        });
    }

    let prose = || {
        sections
            .legend
            .iter()
            .chain(&sections.input)
            .chain(&sections.constraints)
    };
    let spans =
        prose().flat_map(|sentence| sentence.split(['`', '"', '“', '”', '$']).skip(1).step_by(2));
    let rows = text
        .lines()
        .filter_map(|line| line.strip_prefix("| ")?.split('|').next())
        .take(20);
    let block_lines = rows.chain(sections.blocks.iter().flatten().map(String::as_str));
    statement.queries = block_lines
        .chain(spans.take(500))
        .filter_map(format_block::query)
        .collect();
    statement.has_cases =
        prose().any(|sentence| sentence.contains("test cases") || sentence.contains("testcases"));
    statement.is_directed =
        prose().any(|sentence| sentence.contains(" directed") || sentence.contains("one-way"));
    statement
}

fn read_claims(tokens: &[Token]) -> Reading<'_> {
    let mut reading = Reading {
        tokens,
        claims: Vec::new(),
        used: vec![false; tokens.len()],
    };
    comparisons::read(&mut reading);
    properties::read(&mut reading);
    reading.claims.dedup();
    reading
}

impl Statement {
    /// An olympiad statement may bound a value only in its subtasks. The loosest is then the problem's.
    fn add_loosest_bounds(&mut self, subtasks: &[String]) {
        let upper_bound = |claim: &Claim| match claim {
            Claim::Compare(Formula::Name(name), Relation::AtMost | Relation::Equal, bound) => {
                Some((name.base.to_lowercase(), name.clone(), bound.constant()))
            }
            _ => None,
        };
        let stated: Vec<_> = self
            .sentences
            .iter()
            .flat_map(|sentence| &sentence.claims)
            .filter_map(upper_bound)
            .map(|(key, ..)| key)
            .collect();
        let mut loosest = BTreeMap::new();
        for claim in subtasks
            .iter()
            .flat_map(|text| read_claims(&tokens::tokens(text)).claims)
        {
            if let Some((key, name, Some(bound))) =
                upper_bound(&claim).filter(|(key, ..)| !stated.contains(key))
            {
                let (_, most) = loosest.entry(key).or_insert((name, bound));
                *most = bound.max(*most);
            }
        }
        for (name, bound) in loosest.into_values().take(MAX_SUBTASK_BOUNDS) {
            self.guesses.push(format!(
                "{} is at most {bound}, as in the loosest subtask",
                name.base
            ));
            let claims = vec![Claim::Compare(
                Formula::Name(name),
                Relation::AtMost,
                Formula::Whole(bound),
            )];
            self.sentences.push(Sentence {
                text: String::new(),
                claims,
                line: None,
                is_general: false,
                is_aside: true,
                says_more: false,
            });
        }
    }

    fn add(&mut self, text: &str, tokens: &[Token], line: Option<usize>, describes: bool) {
        let reading = read_claims(tokens);
        let left_over = reading.left_over();
        let mut says_more = if describes {
            left_over.into_iter().any(vocabulary::restricts)
        } else {
            !left_over.is_empty()
        };
        let mut claims = reading.claims;
        if claims.len()
            + self
                .sentences
                .iter()
                .map(|it| it.claims.len())
                .sum::<usize>()
            > MAX_CLAIMS
        {
            (claims, says_more) = (Vec::new(), true);
        }
        let is_general = tokens::text_at(tokens, 0) == "all"
            || line.is_none() && tokens::is_among(tokens::text_at(tokens, 0), "each every");
        self.sentences.push(Sentence {
            text: text.into(),
            claims,
            line: line.filter(|_| !is_general),
            is_general,
            is_aside: false,
            says_more,
        });
    }
}

/// Pasting from a page turns 10⁵ into 105. Gives a note for each number that is changed back.
fn restore_powers(tokens: &mut [Token]) -> Vec<String> {
    let mut notes = Vec::new();
    for token in tokens {
        if let Kind::Number(digits) = &mut token.kind
            && let Some(power) = LostPower::of(digits)
        {
            notes.push(power.guess());
            *digits = power.value().to_string();
        }
    }
    notes
}
