//! Reads LaTeX source: its arguments, comments, verbatim text, included files and macros.
//!
//! Nothing here fails. Unbalanced input runs to its end, and expansion has a budget.

use std::collections::HashMap;

use super::Folder;
use crate::base::model::MIB;
use crate::base::text;

const MAX_DEPTH: usize = 16;
/// How many bytes included files and macros may add, all told.
const BUDGET: usize = 1 << 20;
/// Stands for a piece of verbatim text, whose number follows in braces.
pub const VERBATIM: &str = "cairnverbatim";

#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(bytes);
        self.0 = rest;
        taken
    }

    pub fn character(&mut self) -> Option<char> {
        self.0
            .chars()
            .next()
            .inspect(|character| _ = self.take(character.len_utf8()))
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.0
            .strip_prefix(prefix)
            .inspect(|rest| self.0 = rest)
            .is_some()
    }

    /// The name after a backslash: a word, or one other character.
    pub fn name(&mut self) -> &'a str {
        let letters = self.0.bytes().take_while(u8::is_ascii_alphabetic).count();
        self.take(if letters > 0 {
            letters
        } else {
            self.0.chars().next().map_or(0, char::len_utf8)
        })
    }

    /// All up to `end` taken literally, which is passed over.
    pub fn raw_until(&mut self, end: &str) -> &'a str {
        let taken = self.take(self.0.find(end).unwrap_or(self.0.len()));
        self.eat(end);
        taken
    }

    /// All up to an `end` that is not escaped, nor inside braces or an environment.
    pub fn until(&mut self, end: &str) -> &'a str {
        let (mut ahead, mut depth) = (*self, 0usize);
        while depth > 0 || !ahead.0.starts_with(end) {
            match ahead.character() {
                None => break,
                Some('{') => depth += 1,
                Some('}') => depth = depth.saturating_sub(1),
                Some('\\') => match ahead.name() {
                    "begin" if end != "}" => depth += 1,
                    "end" if end != "}" => depth = depth.saturating_sub(1),
                    _ => {}
                },
                Some(_) => {}
            }
        }
        let taken = self.take(self.0.len() - ahead.0.len());
        self.eat(end);
        taken
    }

    /// A group's contents, or else one command or character.
    pub fn argument(&mut self) -> &'a str {
        self.0 = self.0.trim_start();
        let mut ahead = *self;
        match ahead.character() {
            Some('{') => {
                *self = ahead;
                return self.until("}");
            }
            Some('\\') => _ = ahead.name(),
            _ => {}
        }
        self.take(self.0.len() - ahead.0.len())
    }

    pub fn option(&mut self) -> Option<&'a str> {
        let mut ahead = Self(self.0.trim_start_matches(' '));
        let option = ahead.eat("[").then(|| ahead.until("]"))?;
        *self = ahead;
        Some(option)
    }

    /// Passes over the blanks that end a command's name, but not a paragraph's end.
    pub fn skip_blanks(&mut self) {
        let rest = self.0.trim_start();
        if self.0[..self.0.len() - rest.len()].matches('\n').count() < 2 {
            self.0 = rest;
        }
    }
}

/// Source with no comment, `\input` or macro left in it.
pub struct Plain {
    pub text: String,
    /// Each piece of verbatim text, and whether it is a block.
    pub verbatim: Vec<(String, bool)>,
}

struct Macro {
    arguments: usize,
    default: Option<String>,
    body: String,
}

struct Reader<'a> {
    folder: &'a Folder,
    verbatim: Vec<(String, bool)>,
    macros: HashMap<String, Macro>,
    budget: usize,
}

pub fn read(source: &str, folder: &Folder) -> Plain {
    let mut reader = Reader {
        folder,
        verbatim: Vec::new(),
        macros: HashMap::new(),
        budget: BUDGET,
    };
    let stripped = reader.strip(source, 0);
    Plain {
        text: reader.expand(&stripped, 0),
        verbatim: reader.verbatim,
    }
}

impl Reader<'_> {
    fn afford(&mut self, bytes: usize, depth: usize) -> bool {
        self.budget = self.budget.saturating_sub(bytes + 16);
        self.budget > 0 && depth < MAX_DEPTH
    }

    fn set_aside(&mut self, text: &str, block: bool) -> String {
        self.verbatim.push((text.into(), block));
        format!("\\{VERBATIM}{{{}}}", self.verbatim.len() - 1)
    }

    /// Removes comments, sets verbatim text aside and reads included files.
    fn strip(&mut self, source: &str, depth: usize) -> String {
        let (mut at, mut out) = (Cursor(source), String::new());
        while let Some(character) = at.character() {
            match character {
                '%' => {
                    at.raw_until("\n");
                    at.0 = at.0.trim_start_matches([' ', '\t']);
                    out.extend(at.0.starts_with('\n').then_some('\n'));
                }
                '\\' => out += &self.strip_command(&mut at, depth),
                _ => out.push(character),
            }
        }
        out
    }

    fn strip_command(&mut self, at: &mut Cursor, depth: usize) -> String {
        match at.name() {
            "verb" | "lstinline" => {
                at.eat("*");
                let end = at
                    .character()
                    .map(|open| if open == '{' { '}' } else { open })
                    .unwrap_or_default();
                self.set_aside(at.raw_until(&end.to_string()), false)
            }
            // A percent sign in an address starts no comment.
            name @ ("url" | "href") => format!("\\{name}{{{}}}", at.argument()),
            "input" | "include" => {
                let name = at.argument().trim().trim_end_matches(".tex");
                let file = self
                    .folder
                    .find(&format!("{name}.tex"))
                    .and_then(|path| text::read(&path, MIB).ok());
                let file = file.filter(|file| self.afford(file.len(), depth));
                file.map(|file| self.strip(&file, depth + 1))
                    .unwrap_or_default()
            }
            "begin" if at.eat("{comment}") => {
                at.raw_until("\\end{comment}");
                String::new()
            }
            "begin" => match ["verbatim", "Verbatim", "lstlisting"]
                .iter()
                .find(|name| at.eat(&format!("{{{name}}}")))
            {
                Some(name) => {
                    at.option();
                    self.set_aside(
                        at.raw_until(&format!("\\end{{{name}}}"))
                            .trim_end()
                            .trim_start_matches('\n'),
                        true,
                    )
                }
                None => "\\begin".into(),
            },
            name => format!("\\{name}"),
        }
    }

    fn expand(&mut self, source: &str, depth: usize) -> String {
        let (mut at, mut out) = (Cursor(source), String::new());
        loop {
            let escaped = at.0.contains('\\');
            out += at.raw_until("\\");
            if !escaped {
                return out;
            }
            let name = at.name();
            if matches!(
                name,
                "newcommand" | "renewcommand" | "providecommand" | "def"
            ) {
                self.define(name, &mut at);
            } else if let Some(known) = self.macros.get(name) {
                let mut body = known.body.clone();
                for number in 1..=known.arguments {
                    let value = match known.default.as_deref().filter(|_| number == 1) {
                        Some(default) => at.option().unwrap_or(default),
                        None => at.argument(),
                    };
                    body = body.replacen(&format!("#{number}"), value, BUDGET / (value.len() + 1));
                }
                if self.afford(body.len(), depth) {
                    // Keeps `\le\maxn` from becoming one longer name.
                    let after_name = out
                        .trim_end_matches(|it: char| it.is_ascii_alphabetic())
                        .ends_with('\\');
                    out.extend(after_name.then_some(' '));
                    out += &self.expand(&body, depth + 1);
                }
            } else {
                out.extend(["\\", name]);
            }
        }
    }

    fn define(&mut self, how: &str, at: &mut Cursor) {
        at.eat("*");
        let name = at.argument().trim().trim_start_matches('\\').to_owned();
        let (arguments, default) = if how == "def" {
            (
                at.take(at.0.find('{').unwrap_or(0)).matches('#').count(),
                None,
            )
        } else {
            (
                at.option()
                    .and_then(|count| count.trim().parse().ok())
                    .unwrap_or(0),
                at.option().map(String::from),
            )
        };
        let new = Macro {
            arguments: arguments.min(9),
            default,
            body: at.argument().into(),
        };
        if how != "providecommand" || !self.macros.contains_key(&name) {
            self.macros.insert(name, new);
        }
    }
}
