//! Changes to a text, gathered by their places in it and then made at once.

use std::ops::Range;

#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, span: Range<usize>, text: impl Into<String>) {
        self.0.push((span, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: &str) {
        self.replace(at..at, text);
    }

    pub fn remove(&mut self, span: Range<usize>) {
        self.replace(span, "");
    }

    /// An edit that starts inside another is dropped.
    pub fn apply(mut self, text: &str) -> String {
        self.0
            .sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        let mut edited = String::new();
        let mut done = 0;
        for (span, replacement) in self.0 {
            if span.start >= done {
                edited += &text[done..span.start];
                edited += &replacement;
                done = span.end;
            }
        }
        edited + &text[done..]
    }
}
