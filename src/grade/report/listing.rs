//! Cuts a source file into coloured lines for a page, with matching parts marked.

use crate::base::text;
use crate::grade::{Code, Matches};
use crate::language::lexer::{self, Kind};

const MOST_BYTES: usize = 200_000;

pub struct Listing {
    pub name: String,
    pub lines: Vec<Vec<Piece>>,
    pub cut: bool,
}

pub struct Piece {
    pub class: &'static str,
    pub marked: bool,
    pub text: String,
}

pub fn listings(files: &[Code], matches: &Matches) -> Vec<Listing> {
    let listing = |(number, file): (usize, &Code)| {
        let source = file.text[..file.text.floor_char_boundary(MOST_BYTES)].trim_end();
        let mut ranges = matches
            .iter()
            .filter(|(file, _)| *file == number)
            .map(|(_, range)| range)
            .peekable();
        let mut lines = vec![Vec::new()];
        let mut end = 0;
        for token in lexer::scan(source, &file.family) {
            let class = match token.kind {
                Kind::Keyword => "keyword",
                Kind::Text | Kind::Number => "literal",
                Kind::Comment => "comment",
                Kind::Name | Kind::Symbol => "",
            };
            for (class, span) in [("", end..token.span.start), (class, token.span.clone())] {
                while ranges.next_if(|range| range.end <= span.start).is_some() {}
                let marked = ranges.peek().is_some_and(|range| range.start <= span.start);
                push(&mut lines, class, marked, &source[span]);
            }
            end = token.span.end;
        }
        Listing {
            name: file.name.clone(),
            lines,
            cut: file.text.len() > MOST_BYTES,
        }
    };
    files.iter().enumerate().map(listing).collect()
}

fn push(lines: &mut Vec<Vec<Piece>>, class: &'static str, marked: bool, source: &str) {
    for (number, part) in source.split('\n').enumerate() {
        lines.extend((number > 0).then(Vec::new));
        let Some(line) = lines.last_mut().filter(|_| !part.is_empty()) else {
            continue;
        };
        let text = text::escape(part.as_bytes());
        match line.last_mut() {
            Some(last) if (last.class, last.marked) == (class, marked) => last.text += &text,
            _ => line.push(Piece {
                class,
                marked,
                text,
            }),
        }
    }
}
