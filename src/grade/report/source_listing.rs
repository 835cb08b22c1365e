//! Cuts a source file into coloured lines for a page, with matching parts marked.

use std::ops::Range;

use crate::base::text;
use crate::grade::similarity::FileSpan;
use crate::grade::source_text::SourceText;
use crate::language::lexer::{self, Kind};

const MOST_BYTES: usize = 200_000;

pub struct SourceListing {
    pub name: String,
    pub lines: Vec<Vec<Piece>>,
    pub cut: bool,
}

pub struct Piece {
    pub class: &'static str,
    pub marked: bool,
    pub text: String,
}

pub fn of_files(files: &[SourceText], matches: &[FileSpan]) -> Vec<SourceListing> {
    let mut listings = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let own = matches.iter().filter(|found| found.file == index);
        let spans: Vec<_> = own.map(|found| found.span.clone()).collect();
        listings.push(SourceListing::new(file, &spans));
    }
    listings
}

impl SourceListing {
    /// `marked` is in order.
    fn new(file: &SourceText, marked: &[Range<usize>]) -> Self {
        let is_marked = |byte: usize| {
            let next = marked.partition_point(|span| span.end <= byte);
            marked.get(next).is_some_and(|span| span.start <= byte)
        };
        let source = file.text[..file.text.floor_char_boundary(MOST_BYTES)].trim_end();
        let mut listing = Self {
            name: file.name.clone(),
            lines: vec![Vec::new()],
            cut: file.text.len() > MOST_BYTES,
        };
        let mut end = 0;
        for token in lexer::scan(source, &file.family) {
            let class = match token.kind {
                Kind::Keyword => "keyword",
                Kind::Text | Kind::Number => "literal",
                Kind::Comment => "comment",
                Kind::Name | Kind::Symbol => "",
            };
            listing.push("", is_marked(end), &source[end..token.span.start]);
            listing.push(class, is_marked(token.span.start), token.text);
            end = token.span.end;
        }
        listing
    }

    fn push(&mut self, class: &'static str, marked: bool, source: &str) {
        for (index, part) in source.split('\n').enumerate() {
            if index > 0 {
                self.lines.push(Vec::new());
            }
            if let Some(line) = self.lines.last_mut()
                && !part.is_empty()
            {
                let text = text::escape(part.as_bytes());
                match line.last_mut() {
                    Some(last) if last.class == class && last.marked == marked => {
                        last.text += &text
                    }
                    _ => line.push(Piece {
                        class,
                        marked,
                        text,
                    }),
                }
            }
        }
    }
}
