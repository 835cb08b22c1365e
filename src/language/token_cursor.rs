//! Looks around in a list of tokens, for the readers that find declarations without a grammar.

use std::ops::Range;

use super::lexer::{Kind, Token};

/// Every index is allowed: outside the list, a token is empty.
pub trait TokenCursor<'a> {
    /// The text that the tokens' spans point into.
    fn lexed_text(&self) -> &'a str;
    fn tokens(&self) -> &[Token<'a>];

    fn word(&self, at: usize) -> &'a str {
        self.tokens().get(at).map_or("", |token| token.text)
    }

    fn word_before(&self, at: usize, distance: usize) -> &'a str {
        at.checked_sub(distance).map_or("", |at| self.word(at))
    }

    fn is_name(&self, at: usize) -> bool {
        let token = self.tokens().get(at);
        token.is_some_and(|token| token.kind == Kind::Name)
    }

    /// Whether the tokens from `at` on are these.
    fn follows(&self, at: usize, words: &[&str]) -> bool {
        (at..).zip(words).all(|(at, &word)| self.word(at) == word)
    }

    /// The first of `words` within `range`, or else where the search ended.
    fn next_of(&self, range: Range<usize>, words: &[&str]) -> usize {
        let end = range.end.min(self.tokens().len());
        let found = (range.start..end).find(|&at| words.contains(&self.word(at)));
        found.unwrap_or(end)
    }

    /// How far a token is indented, if it starts its line.
    fn indent(&self, at: usize) -> Option<usize> {
        let tokens = self.tokens();
        let gap_end = tokens.get(at)?.span.start;
        let gap_start = at.checked_sub(1).map_or(0, |at| tokens[at].span.end);
        let gap = &self.lexed_text()[gap_start..gap_end];
        let last_line = gap.rsplit_once('\n').map(|(_, last)| last);
        last_line.or((at == 0).then_some(gap)).map(str::len)
    }

    fn starts_line(&self, at: usize) -> bool {
        self.indent(at).is_some()
    }

    /// The first token on a later line than `at`. A backslash joins two lines.
    fn line_end(&self, at: usize) -> usize {
        let is_end = |&next: &usize| self.starts_line(next) && self.word(next - 1) != "\\";
        let end = self.tokens().len();
        (at + 1..end).find(is_end).unwrap_or(end)
    }
}
