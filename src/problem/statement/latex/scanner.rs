//! Reads TeX a piece at a time, for both text and formulas.
//!
//! Nothing here fails: a brace that is never closed takes the rest of the text.

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { rest: source }
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    pub fn character(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.take(character.len_utf8());
        Some(character)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.rest.starts_with(prefix);
        if is_there {
            self.take(prefix.len());
        }
        is_there
    }

    /// The name after a backslash: a word, or one other character.
    pub fn command_name(&mut self) -> &'a str {
        match self
            .rest
            .bytes()
            .take_while(u8::is_ascii_alphabetic)
            .count()
        {
            0 => self.take(self.rest.chars().next().map_or(0, char::len_utf8)),
            letters => self.take(letters),
        }
    }

    /// The text before the first `end`, which is skipped too.
    pub fn literal_until(&mut self, end: &str) -> &'a str {
        let taken = self.take(self.rest.find(end).unwrap_or(self.rest.len()));
        self.eat(end);
        taken
    }

    /// The text before an `end` that is not escaped, nor inside braces or an environment.
    pub fn until(&mut self, end: &str) -> &'a str {
        let mut ahead = *self;
        let mut depth = 0usize;
        while depth > 0 || !ahead.rest.starts_with(end) {
            match ahead.character() {
                None => break,
                Some('{') => depth += 1,
                Some('}') => depth = depth.saturating_sub(1),
                Some('\\') => match ahead.command_name() {
                    "begin" if end != "}" => depth += 1,
                    "end" if end != "}" => depth = depth.saturating_sub(1),
                    _ => {}
                },
                Some(_) => {}
            }
        }
        let taken = self.take(self.rest.len() - ahead.rest.len());
        self.eat(end);
        taken
    }

    /// A command's next argument: a group's contents, a command or one character.
    pub fn argument(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let start = self.rest;
        match self.character() {
            Some('{') => return self.until("}"),
            Some('\\') => _ = self.command_name(),
            _ => {}
        }
        &start[..start.len() - self.rest.len()]
    }

    /// An argument in square brackets, if one follows.
    pub fn optional_argument(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_start_matches(' ').strip_prefix('[')?;
        Some(self.until("]"))
    }

    pub fn skip_arguments(&mut self, count: usize) {
        for _ in 0..count {
            self.optional_argument();
            self.argument();
        }
    }

    /// Takes the white space that follows.
    pub fn blanks(&mut self) -> &'a str {
        self.take(self.rest.len() - self.rest.trim_start_matches([' ', '\t', '\n']).len())
    }

    /// Whether the white space that follows holds an empty line.
    pub fn is_at_paragraph_end(mut self) -> bool {
        self.blanks().matches('\n').count() > 1
    }
}
