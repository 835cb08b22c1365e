//! Reduces a program to the words that say what it does.
//!
//! Comments, layout, imports, types, modifiers and closing brackets are dropped, and the usual ways
//! to count, to add and to print become one each, since those are what a copier changes.

use std::collections::HashSet;
use std::ops::Range;

use super::outline::{self, File, Role};
use crate::grade::source_text::SourceText;
use crate::language::lexer::{self, Kind, Token};
use crate::language::token_cursor::TokenCursor;

/// Longer programs are compared by their start.
const MOST_TOKENS: usize = 20_000;
const LONGEST_TYPE_ARGUMENTS: usize = 24;
const LONGEST_DECLARATION: usize = 60;
const IMPORTS: [&str; 7] = [
    "#include",
    "#pragma",
    "import ",
    "from ",
    "using namespace",
    "use ",
    "package ",
];

/// Some bytes in one of a program's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileSpan {
    pub file: usize,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordKind {
    /// A keyword, a symbol, a number or a function of the library.
    Fixed,
    /// The author chose it.
    Name,
    Text,
}

#[derive(Clone)]
pub struct Word<'a> {
    /// Its place among the program's words.
    pub number: usize,
    pub kind: WordKind,
    pub text: &'a str,
    pub role: Role,
    /// The number of its statement's first word, if that statement uses no variable and so
    /// could stand almost anywhere, as `count = 1` can.
    pub movable_statement: Option<usize>,
    /// With the dropped tokens that belong to it.
    pub place: FileSpan,
    /// How many tokens that is, but for semicolons and braces.
    pub tokens: usize,
}

pub fn words(sources: &[SourceText]) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut room = MOST_TOKENS;
    let mut files = Vec::new();
    for source in sources {
        let file = read(source, room);
        room -= file.tokens.len();
        files.push(file);
    }
    let roles = outline::roles(&files);
    let mut roles_left = &roles.of_tokens[..];
    for (number, file) in files.iter().enumerate() {
        let (own, rest) = roles_left.split_at(file.tokens.len());
        roles_left = rest;
        let reducer = Reducer {
            file,
            defined: &roles.defined,
        };
        reducer.add_words(number, own, &mut words);
    }
    words
}

fn read(source: &SourceText, room: usize) -> File<'_> {
    let text = source.text.as_str();
    let mut tokens = Vec::new();
    let mut import_end = 0;
    let code = lexer::scan(text, &source.family).filter(|token| token.kind != Kind::Comment);
    for token in code.take(room) {
        let start = token.span.start;
        if start >= import_end && starts_import(text, start) {
            import_end = text[start..]
                .find(['\n', ';'])
                .map_or(text.len(), |length| start + length + 1);
        }
        if start >= import_end {
            tokens.push(token);
        }
    }
    File {
        text,
        is_indented: source.family == "python",
        tokens,
    }
}

fn starts_import(text: &str, start: usize) -> bool {
    if !IMPORTS.iter().any(|word| text[start..].starts_with(word)) {
        return false;
    }
    let before = text[..start].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(['\n', ';'])
}

struct Reducer<'a, 'b> {
    file: &'b File<'a>,
    defined: &'b HashSet<&'b str>,
}

impl<'a> Reducer<'a, '_> {
    fn add_words(&self, file: usize, roles: &[Role], words: &mut Vec<Word<'a>>) {
        let first_word = words.len();
        // The first token that belongs to no word yet.
        let mut loose = 0;
        let mut statement = first_word;
        for (at, is_dropped) in self.dropped().into_iter().enumerate() {
            let token = &self.file.tokens[at];
            if self.starts_statement(at) {
                mark_if_movable(&mut words[statement..]);
                statement = words.len();
            }
            if roles[at] != roles[loose] {
                loose = at;
            }
            if !is_dropped {
                let (kind, text) = self.normalise(at);
                let span = self.file.tokens[loose].span.start..token.span.end;
                words.push(Word {
                    number: words.len(),
                    kind,
                    text,
                    role: roles[at],
                    movable_statement: None,
                    place: FileSpan { file, span },
                    tokens: count(&self.file.tokens[loose..=at]),
                });
                loose = at + 1;
            } else if loose == at
                && matches!(token.text, ")" | "]" | "}" | ";" | ":")
                && let Some(last) = words[first_word..].last_mut()
                && last.role == roles[at]
            {
                last.place.span.end = token.span.end;
                last.tokens += count(&self.file.tokens[at..=at]);
                loose = at + 1;
            }
        }
        mark_if_movable(&mut words[statement..]);
    }

    fn starts_statement(&self, at: usize) -> bool {
        match self.file.word_before(at, 1) {
            ";" | "}" => true,
            // Braces around a single statement must change nothing.
            "{" => !self.is_alone_in_block(at),
            _ => self.file.is_indented && self.file.starts_line(at),
        }
    }

    fn is_alone_in_block(&self, at: usize) -> bool {
        let end = (self.file).next_of(at..at + LONGEST_DECLARATION, &[";", "{", "}"]);
        self.file.follows(end, &[";", "}"])
    }

    fn normalise(&self, at: usize) -> (WordKind, &'a str) {
        let token = &self.file.tokens[at];
        let is_library_call = self.file.word(at + 1) == "(" && !self.defined.contains(token.text);
        let is_method = self.file.word(at + 1) == "(" && self.file.word_before(at, 1) == ".";
        let starts = |stems: &[&str]| stems.iter().any(|stem| token.text.starts_with(stem));
        match token.kind {
            Kind::Name if is_method && starts(&["next", "read"]) => (WordKind::Fixed, "read"),
            Kind::Name if is_library_call && starts(&["print", "puts"]) => {
                (WordKind::Fixed, "print")
            }
            Kind::Name if is_library_call => (WordKind::Fixed, token.text),
            Kind::Name => (WordKind::Name, token.text),
            Kind::Text => (WordKind::Text, token.text),
            // `+= 1` keeps its first two tokens, to read as `++`.
            _ if token.text == "=" && self.is_step(at) => {
                (WordKind::Fixed, self.file.word_before(at, 1))
            }
            _ => (WordKind::Fixed, token.text),
        }
    }

    fn is_step(&self, equals: usize) -> bool {
        matches!(self.file.word_before(equals, 1), "+" | "-")
            && self.file.word(equals + 1) == "1"
            && matches!(self.file.word(equals + 2), ";" | ")")
    }

    /// Whether each token is left out.
    fn dropped(&self) -> Vec<bool> {
        let count = self.file.tokens.len();
        let mut dropped = vec![false; count];
        for at in 0..count {
            if dropped[at] {
                continue;
            }
            if self.file.word(at) == "for" {
                for part in self.counting_parts(at).into_iter().flatten() {
                    dropped[part].fill(true);
                }
            }
            let end = count.min(at + self.length_of_noise(at));
            dropped[at..end].fill(true);
        }
        dropped
    }

    /// How many tokens from `at` on say nothing of what the program does.
    fn length_of_noise(&self, at: usize) -> usize {
        let (text, next) = (self.file.word(at), self.file.word(at + 1));
        match text {
            ";" | "{" | "}" | ")" | "]" | "\\" | "." | ":" => 1,
            "1" if self.file.word_before(at, 1) == "=" && self.is_step(at - 1) => 1,
            _ if self.file.is_indented => 0,
            "public" | "private" | "protected" | "static" | "final" | "const" | "inline"
            | "let" | "mut" | "var" | "val" => 1,
            "throws" if self.file.is_name(at + 1) => 2,
            "[" if next == "]" => 2,
            "System" if next == "." => 3,
            "java" if next == "." => 4,
            "out" | "Math" if next == "." => 1,
            "std" if next == ":" => 1,
            "<" => self.length_of_type_arguments(at),
            _ if self.is_type(at) => self.length_of_bare_declaration(at).max(1),
            _ => 0,
        }
    }

    fn is_type(&self, at: usize) -> bool {
        let declares =
            self.file.is_name(at) && self.file.is_name(at + 1) && !self.file.starts_line(at + 1);
        declares || is_plain_type(self.file.word(at))
    }

    /// As in `int a, b = 0;`, which may stand anywhere before the first use.
    fn length_of_bare_declaration(&self, at: usize) -> usize {
        if !matches!(self.file.word_before(at, 1), ";" | "{" | "}" | "static") {
            return 0;
        }
        for end in at + 1..at + LONGEST_DECLARATION {
            match self.file.word(end) {
                ";" => return end - at,
                "," | "=" | "0" => {}
                _ if self.file.is_name(end) => {}
                _ => break,
            }
        }
        0
    }

    /// As in `Map<String, int[]>` and `vector<int>`, but not `a < b, c > d`.
    fn length_of_type_arguments(&self, open: usize) -> usize {
        let mut names_type = self
            .file
            .word_before(open, 1)
            .starts_with(char::is_uppercase);
        let mut depth = 0;
        for at in open..open + LONGEST_TYPE_ARGUMENTS {
            match self.file.word(at) {
                "<" => depth += 1,
                ">" if depth == 1 => {
                    let is_type = names_type || at == open + 2;
                    return if is_type { at + 1 - open } else { 0 };
                }
                ">" => depth -= 1,
                "," | "[" | "]" | ":" => {}
                text if is_plain_type(text) => names_type = true,
                _ if self.file.is_name(at) => {}
                _ => break,
            }
        }
        0
    }

    /// What `for (int i = 0; i < n; i++)` and `for i in range(n)` say beyond `for i n`.
    fn counting_parts(&self, at: usize) -> Option<[Range<usize>; 3]> {
        if self.file.follows(at + 2, &["in", "range", "("]) {
            return Some([at + 2..at + 5, 0..0, 0..0]);
        }
        let name = at + 2 + usize::from(self.is_type(at + 2));
        let (counter, start) = (self.file.word(name), self.file.word(name + 2));
        if !self
            .file
            .follows(name + 1, &["=", start, ";", counter, "<"])
        {
            return None;
        }
        let step =
            (name + 6..name + LONGEST_DECLARATION).find(|&at| self.file.word(at) == ";")? + 1;
        let steps: [&[&str]; 3] = [
            &[counter, "+", "+", ")"],
            &["+", "+", counter, ")"],
            &[counter, "+", "=", "1", ")"],
        ];
        let length = steps.iter().find(|it| self.file.follows(step, it))?.len();
        let start_end = name + if start == "0" { 6 } else { 2 };
        Some([at + 1..name, name + 1..start_end, step..step + length])
    }
}

fn mark_if_movable(statement: &mut [Word]) {
    let value = match &statement[..] {
        [name, equals, value @ ..] if name.kind == WordKind::Name && equals.text == "=" => value,
        [call, arguments @ ..] if call.text == "print" => arguments,
        _ => return,
    };
    if value.iter().all(|word| word.kind != WordKind::Name) {
        let first = statement[0].number;
        for word in statement {
            word.movable_statement = Some(first);
        }
    }
}

fn is_plain_type(word: &str) -> bool {
    matches!(
        word,
        "auto"
            | "bool"
            | "boolean"
            | "char"
            | "double"
            | "float"
            | "int"
            | "long"
            | "short"
            | "signed"
            | "unsigned"
            | "void"
            | "String"
    )
}

fn count(tokens: &[Token]) -> usize {
    let counts = |token: &&Token| !matches!(token.text, ";" | "{" | "}");
    tokens.iter().filter(counts).count()
}
