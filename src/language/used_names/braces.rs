//! The names that a program uses in C, C++, Java, JavaScript, Rust, Go and their like.
//!
//! It reads imports, declarations and qualified names from the tokens. A full grammar would
//! stop at C's macros, and would be needed for each language that a user adds.

use std::collections::{HashMap, HashSet};

use super::mention::{Mention, Role, split_path};
use crate::language::imports;
use crate::language::lexer::{self, Kind, Token};
use crate::language::syntax::Syntax;
use crate::language::token_cursor::TokenCursor;

const DEFINING_WORDS: [&str; 11] = [
    "fn",
    "func",
    "fun",
    "function",
    "class",
    "struct",
    "enum",
    "union",
    "interface",
    "trait",
    "record",
];
/// Words after which a name is a value, though they look like its type.
const VALUE_WORDS: [&str; 21] = [
    "return",
    "new",
    "else",
    "do",
    "case",
    "throw",
    "throws",
    "delete",
    "sizeof",
    "typeof",
    "in",
    "of",
    "await",
    "yield",
    "extends",
    "implements",
    "instanceof",
    "if",
    "while",
    "match",
    "const",
];
/// How far to look along a statement or a list of parameters, so that the time stays linear.
const REACH: usize = 200;

struct File<'a> {
    text: &'a str,
    syntax: Syntax,
    tokens: Vec<Token<'a>>,
    lines: Vec<usize>,
    /// The tokens that an import took.
    is_import: Vec<bool>,
    /// The tokens in the body of a C macro, where nothing is declared.
    is_in_macro: Vec<bool>,
    /// What each imported name stands for.
    aliases: HashMap<String, Vec<String>>,
    /// The packages and namespaces whose every name is in reach.
    wildcards: Vec<Vec<String>>,
    mentions: Vec<Mention>,
}

#[derive(Clone, Copy, PartialEq)]
enum Declared {
    /// A function, type or macro.
    Definition,
    /// A variable, a parameter or a prototype.
    Variable,
}

#[derive(Default)]
struct OwnNames<'a> {
    definitions: HashSet<&'a str>,
    variables: HashSet<&'a str>,
}

pub(super) fn mentions(texts: &[&str], syntax: Syntax) -> Vec<Vec<Mention>> {
    let masked: Vec<String> = texts.iter().map(|it| lexer::mask(it, syntax)).collect();
    let files = texts.iter().zip(&masked);
    let files: Vec<File> = files
        .map(|(text, masked)| File::new(text, masked, syntax))
        .collect();
    let mut own = OwnNames::default();
    for file in &files {
        for at in file.names() {
            match file.declared(at) {
                Some(Declared::Definition) => own.definitions.insert(file.tokens[at].text),
                Some(Declared::Variable) => own.variables.insert(file.tokens[at].text),
                None => false,
            };
        }
    }
    files.iter().map(|file| file.resolve(&own)).collect()
}

impl<'a> TokenCursor<'a> for File<'a> {
    fn lexed_text(&self) -> &'a str {
        self.text
    }

    fn tokens(&self) -> &[Token<'a>] {
        &self.tokens
    }
}

impl<'a> File<'a> {
    fn new(text: &'a str, masked: &'a str, syntax: Syntax) -> Self {
        let tokens = lexer::tokens(masked);
        let breaks: Vec<usize> = masked.match_indices('\n').map(|(at, _)| at).collect();
        let line_of = |token: &Token| 1 + breaks.partition_point(|&at| at < token.span.start);
        let mut file = Self {
            text,
            syntax,
            lines: tokens.iter().map(line_of).collect(),
            is_import: vec![false; tokens.len()],
            is_in_macro: vec![false; tokens.len()],
            tokens,
            aliases: HashMap::new(),
            wildcards: Vec::new(),
            mentions: Vec::new(),
        };
        let mut at = 0;
        while at < file.tokens.len() {
            let end = file.read_directive(at);
            at = end.max(at + 1);
        }
        file
    }

    fn names(&self) -> impl Iterator<Item = usize> {
        (0..self.tokens.len()).filter(|&at| self.is_name(at) && !self.is_import[at])
    }

    fn is_c_family(&self) -> bool {
        matches!(self.syntax, Syntax::C | Syntax::Cpp)
    }

    /// Reads an import or a macro that starts at `at`, and returns its end.
    fn read_directive(&mut self, at: usize) -> usize {
        let end = match (self.syntax, self.word(at), self.word(at + 1)) {
            (Syntax::C | Syntax::Cpp, "#", "include") => {
                let line = self.text[self.tokens[at].span.start..].lines().next();
                if let Some((header, _)) = line.and_then(imports::include_on) {
                    self.note(vec![header.to_owned()], at);
                }
                self.line_end(at)
            }
            (Syntax::C | Syntax::Cpp, "#", "define") => {
                let end = self.line_end(at);
                self.is_in_macro[end.min(at + 3)..end].fill(true);
                return end;
            }
            (Syntax::Cpp, "using", "namespace") => {
                let (path, end) = self.path_at(at + 2);
                self.wildcards.push(path);
                end
            }
            (Syntax::Cpp, "using", _) if self.word(at + 2) == ":" => self.read_paths(at + 1),
            (Syntax::Java, "import", "static") => self.read_paths(at + 2),
            (Syntax::Java, "import", _) | (Syntax::Rust, "use", _) => self.read_paths(at + 1),
            (Syntax::JavaScript, "require" | "import", "(") => self.read_quoted(at + 2),
            (Syntax::JavaScript, "from" | "import", "\"" | "'") => self.read_quoted(at + 1),
            (Syntax::Other, "import", "(") => {
                let (mut next, end) = (at + 2, self.next_of(at..at + REACH, &[")"]));
                while next < end {
                    next = self.read_quoted(next).max(next + 1);
                }
                end
            }
            (Syntax::Other, "import", "\"") => self.read_quoted(at + 1),
            (Syntax::Other, "import", _) => self.read_paths(at + 1),
            _ => return at,
        };
        let end = end.min(self.tokens.len());
        if self.word(at) != "require" {
            self.is_import[at..end].fill(true);
        }
        end
    }

    fn note(&mut self, path: Vec<String>, at: usize) {
        let line = self.lines[at.min(self.lines.len() - 1)];
        self.mentions.push(Mention::new(path, Role::Used, line));
    }

    /// Notes the module whose name is quoted at `at`, and returns the string's end.
    fn read_quoted(&mut self, at: usize) -> usize {
        let quote = self.word(at);
        if !["\"", "'"].contains(&quote) || self.word(at + 1) != quote {
            return at;
        }
        let inside = self.tokens[at].span.end..self.tokens[at + 1].span.start;
        self.note(split_path(self.text.get(inside).unwrap_or_default()), at);
        at + 2
    }

    /// Reads `a.b.c`, `a.b.*`, `a::b as c` or `a::{b, c::*}`, and returns its end.
    fn read_paths(&mut self, mut at: usize) -> usize {
        let mut prefixes = vec![Vec::new()];
        loop {
            let (path, end) = self.path_at(at);
            let prefix = prefixes.last().cloned().unwrap_or_default();
            let mut path = [prefix, path].concat();
            path.pop_if(|last| last == "self");
            self.note(path.clone(), at);
            at = end + self.separator_at(end);
            match self.word(at) {
                "{" if prefixes.len() < REACH => prefixes.push(path),
                "*" => self.wildcards.push(path),
                "as" => {
                    at += 1;
                    self.aliases.insert(self.word(at).into(), path);
                }
                _ => {
                    at -= 1;
                    self.aliases
                        .insert(path.last().cloned().unwrap_or_default(), path);
                }
            }
            at += 1;
            while self.word(at) == "}" && prefixes.len() > 1 {
                prefixes.pop();
                at += 1;
            }
            match (self.word(at), self.word_before(at, 1)) {
                _ if prefixes.len() == 1 => return at,
                (",", _) => at += 1,
                (_, "{") if self.is_name(at) => {}
                _ => return at,
            }
        }
    }

    /// How many tokens the `.`, `::` or `->` at `at` takes; 0 if there is none.
    fn separator_at(&self, at: usize) -> usize {
        match (self.word_before(at, 1), self.word(at), self.word(at + 1)) {
            (before, ".", after) if before != "." && after != "." => 1,
            (_, ":", ":") => 2,
            (before, "-", ">") if self.is_c_family() && before != "-" => 2,
            _ => 0,
        }
    }

    /// The length of the separator that ends just before `at`.
    fn separator_before(&self, at: usize) -> usize {
        let is_there = |&length: &usize| at >= length && self.separator_at(at - length) == length;
        [1, 2].into_iter().find(is_there).unwrap_or(0)
    }

    /// The qualified name that starts at `at`, and its end.
    fn path_at(&self, mut at: usize) -> (Vec<String>, usize) {
        let mut path = Vec::new();
        while self.is_name(at) {
            path.push(self.word(at).to_owned());
            at += 1;
            match self.separator_at(at) {
                length @ 1.. if self.is_name(at + length) => at += length,
                _ => break,
            }
        }
        (path, at)
    }

    fn declared(&self, at: usize) -> Option<Declared> {
        let (before, after) = (self.word_before(at, 1), self.word(at + 1));
        if self.is_in_macro[at] || VALUE_WORDS.contains(&self.word(at)) {
            return None;
        }
        let is_macro = before == "define" && self.word_before(at, 2) == "#";
        // In C, `struct tm now;` only uses the type.
        let is_tag = self.is_c_family() && !["{", ":"].contains(&after);
        let is_defined = DEFINING_WORDS.contains(&before) && !is_tag;
        if is_macro || is_defined || self.has_body(at) || self.is_given_lambda(at) {
            return Some(Declared::Definition);
        }
        if self.separator_before(at) > 0 || self.separator_at(at + 1) > 0 {
            return None;
        }
        let is_assigned = after == "=" && self.word(at + 2) != "=";
        let is_annotated = after == ":" && !self.is_c_family();
        let is_indexed = after == "[" && self.word(at + 2) != "]";
        let is_variable = match after {
            "(" if self.is_c_family() => self.follows_type(at) || self.is_later_declarator(at),
            "," | ")" | ";" | ":" | "{" | "[" | "in" | "of" => {
                let is_pointer = ["*", "&"].contains(&before) && self.is_name(at.wrapping_sub(2));
                is_pointer || self.follows_type(at) || self.is_later_declarator(at)
            }
            _ => false,
        };
        let is_variable = is_variable && !DEFINING_WORDS.contains(&before);
        (is_assigned || is_annotated || is_indexed || is_variable).then_some(Declared::Variable)
    }

    /// Whether a list of parameters and a body follow, in a language with no word for a function.
    fn has_body(&self, at: usize) -> bool {
        if self.word(at + 1) != "(" || matches!(self.syntax, Syntax::Rust | Syntax::Other) {
            return false;
        }
        let mut depth = 0;
        for next in at + 1..self.tokens.len().min(at + REACH) {
            match self.word(next) {
                "(" => depth += 1,
                ")" if depth == 1 => {
                    let starts_body = ["{", "const", "throws", "noexcept", "override"];
                    return starts_body.contains(&self.word(next + 1))
                        && self.word_before(at, 1) != "new";
                }
                ")" => depth -= 1,
                _ => {}
            }
        }
        false
    }

    /// `f = [&](…)`, `f = |x| …`, `f = function …`, `f = x => …` and `f = (x, y) => …`.
    fn is_given_lambda(&self, at: usize) -> bool {
        if self.word(at + 1) != "=" {
            return false;
        }
        let is_arrow = |at: usize| self.follows(at, &["=", ">"]);
        match (self.syntax, self.word(at + 2)) {
            (Syntax::Cpp, "[") | (Syntax::Rust, "|" | "move") | (_, "function" | "func") => true,
            (Syntax::JavaScript, "(") => is_arrow(self.next_of(at..at + REACH, &[")"]) + 1),
            (Syntax::JavaScript, _) => is_arrow(at + 3),
            _ => false,
        }
    }

    fn follows_type(&self, at: usize) -> bool {
        match self.word_before(at, 1) {
            "]" => self.word_before(at, 2) == "[",
            ">" => self.closes_type_arguments(at - 1),
            // A directive ends with its line.
            _ if self.is_in_directive(at.wrapping_sub(1)) => false,
            word => self.is_name(at.wrapping_sub(1)) && !VALUE_WORDS.contains(&word),
        }
    }

    fn is_in_directive(&self, at: usize) -> bool {
        let is_marked = |marks: &[bool]| marks.get(at) == Some(&true);
        is_marked(&self.is_in_macro)
            || is_marked(&self.is_import)
            || (1..=2).any(|back| self.word_before(at, back) == "#")
    }

    /// Whether the `>` at `end` is that of `vector<int>`, and not a comparison.
    fn closes_type_arguments(&self, end: usize) -> bool {
        let mut depth = 0;
        for at in (end.saturating_sub(REACH)..=end).rev() {
            match self.word(at) {
                ">" => depth += 1,
                "<" if depth == 1 => return self.is_name(at.wrapping_sub(1)),
                "<" => depth -= 1,
                "," | ":" | "*" => {}
                _ if self.tokens[at].kind == Kind::Symbol => return false,
                _ => {}
            }
        }
        false
    }

    /// Whether this is the `b` of `int a, b;` or of `int a, *b;`.
    fn is_later_declarator(&self, at: usize) -> bool {
        if self.word_before(at, 1) != ","
            && [self.word_before(at, 2), self.word_before(at, 1)] != [",", "*"]
        {
            return false;
        }
        let mut depth = 0;
        for earlier in (at.saturating_sub(REACH)..at).rev() {
            match self.word(earlier) {
                ")" | "]" | "}" => depth += 1,
                "(" | "[" | "{" | ";" if depth == 0 => return false,
                "(" | "[" | "{" => depth -= 1,
                _ if depth == 0 && self.is_name(earlier) && self.follows_type(earlier) => {
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    fn resolve(&self, own: &OwnNames) -> Vec<Mention> {
        let mut mentions = self.mentions.clone();
        let mut next = 0;
        for at in self.names() {
            let line = self.lines[at];
            match self.declared(at) {
                Some(Declared::Definition) => {
                    let path = vec![self.word(at).to_owned()];
                    mentions.push(Mention::new(path, Role::Defined, line));
                }
                None if at >= next => {
                    let (path, end) = self.path_at(at);
                    next = end;
                    let paths = self.meanings(path, at, end, own).into_iter();
                    mentions.extend(paths.map(|path| Mention::new(path, Role::Used, line)));
                }
                _ => {}
            }
        }
        mentions
    }

    /// The full names that the path from `at` to `end` may stand for, its own parts left blank.
    fn meanings(
        &self,
        mut path: Vec<String>,
        at: usize,
        end: usize,
        own: &OwnNames,
    ) -> Vec<Vec<String>> {
        let is_member = self.separator_before(at) > 0 && self.word_before(at, 1) != ":";
        if self.syntax == Syntax::C && (is_member || path.len() > 1) {
            return Vec::new();
        }
        let is_call = self.word(end) == "(";
        let last = path.len() - 1;
        let is_own = |index: usize, name: &str| {
            let is_called = is_call && index == last;
            own.definitions.contains(name) || (!is_called && own.variables.contains(name))
        };
        if !is_member && !is_own(0, &path[0]) {
            if let Some(imported) = self.aliases.get(&path[0]) {
                return vec![[&imported[..], &path[1..]].concat()];
            }
            // A library's namespace or class; any other name may be a variable that was missed.
            let is_library = self.word(at + 1) == ":" || path[0].starts_with(char::is_uppercase);
            if last == 0 || is_library {
                let prefixes = self.wildcards.iter().cloned().chain([Vec::new()]);
                return prefixes.map(|it| [it, path.clone()].concat()).collect();
            }
        }
        for (index, part) in path.iter_mut().enumerate() {
            if is_own(index, part) {
                part.clear();
            }
        }
        if is_member {
            path.insert(0, String::new());
        }
        vec![path]
    }
}
