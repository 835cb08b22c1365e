//! Drops LaTeX's comments, sets verbatim text aside, reads included files and expands macros.
//!
//! Expansion has a budget, since a macro may be defined in terms of itself.

use std::collections::HashMap;

use super::scanner::Scanner;
use crate::base::model::MIB;
use crate::base::text;
use crate::problem::statement::assets::Assets;

const MAX_EXPANSION_DEPTH: usize = 16;
/// How many bytes included files and macros may add, all told.
const BUDGET: usize = 1 << 20;
const VERBATIM_ENVIRONMENTS: [&str; 5] = ["verbatim", "Verbatim", "lstlisting", "minted", "alltt"];
/// The command that stands for a piece of verbatim text, whose index follows in braces.
pub const VERBATIM_COMMAND: &str = "cairnverbatim";

/// Source with no comment, `\input` or macro left in it.
pub struct Preprocessed {
    pub text: String,
    pub verbatim: Vec<Verbatim>,
}

pub enum Verbatim {
    Inline(String),
    Block(String),
}

struct Macro {
    argument_count: usize,
    /// Makes the first argument optional.
    default: Option<String>,
    body: String,
}

struct Preprocessor<'a> {
    assets: &'a Assets,
    verbatim: Vec<Verbatim>,
    macros: HashMap<String, Macro>,
    budget: usize,
}

pub fn preprocess(source: &str, assets: &Assets) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        assets,
        verbatim: Vec::new(),
        macros: HashMap::new(),
        budget: BUDGET,
    };
    let stripped = preprocessor.strip(source, 0);
    Preprocessed {
        text: preprocessor.expand(&stripped, 0),
        verbatim: preprocessor.verbatim,
    }
}

impl Preprocessor<'_> {
    /// Charges an expansion to the budget, and says whether it may go ahead.
    fn spend(&mut self, bytes: usize, depth: usize) -> bool {
        self.budget = self.budget.saturating_sub(bytes + 16);
        self.budget > 0 && depth < MAX_EXPANSION_DEPTH
    }

    fn set_aside(&mut self, verbatim: Verbatim) -> String {
        self.verbatim.push(verbatim);
        format!("\\{VERBATIM_COMMAND}{{{}}}", self.verbatim.len() - 1)
    }

    fn strip(&mut self, source: &str, depth: usize) -> String {
        let mut scanner = Scanner::new(source);
        let mut out = String::new();
        while let Some(character) = scanner.character() {
            match character {
                '%' => {
                    scanner.literal_until("\n");
                    scanner.rest = scanner.rest.trim_start_matches([' ', '\t']);
                    // An empty line after a comment still ends the paragraph.
                    if scanner.rest.starts_with('\n') {
                        out.push('\n');
                    }
                }
                '\\' => out += &self.strip_command(&mut scanner, depth),
                _ => out.push(character),
            }
        }
        out
    }

    fn strip_command(&mut self, scanner: &mut Scanner, depth: usize) -> String {
        match scanner.command_name() {
            "verb" | "lstinline" => {
                scanner.eat("*");
                let end = match scanner.character() {
                    Some('{') | None => '}',
                    Some(mark) => mark,
                };
                self.set_aside(Verbatim::Inline(
                    scanner.literal_until(&end.to_string()).into(),
                ))
            }
            // A percent sign in an address starts no comment.
            name @ ("url" | "href") => format!("\\{name}{{{}}}", scanner.argument()),
            "input" | "include" => {
                let name = scanner.argument().trim().trim_end_matches(".tex");
                let path = self.assets.find(&format!("{name}.tex"));
                match path.and_then(|path| text::read(&path, MIB).ok()) {
                    Some(included) if self.spend(included.len(), depth) => {
                        self.strip(&included, depth + 1)
                    }
                    _ => String::new(),
                }
            }
            "begin" if scanner.eat("{comment}") => {
                scanner.literal_until("\\end{comment}");
                String::new()
            }
            "begin" => {
                for name in VERBATIM_ENVIRONMENTS {
                    if scanner.eat(&format!("{{{name}}}")) {
                        scanner.optional_argument();
                        if name == "minted" {
                            scanner.skip_arguments(1);
                        }
                        let block = scanner.literal_until(&format!("\\end{{{name}}}"));
                        return self.set_aside(Verbatim::Block(
                            block.trim_end().trim_start_matches('\n').into(),
                        ));
                    }
                }
                "\\begin".into()
            }
            name => format!("\\{name}"),
        }
    }

    fn expand(&mut self, source: &str, depth: usize) -> String {
        let mut scanner = Scanner::new(source);
        let mut out = String::new();
        while scanner.rest.contains('\\') {
            out += scanner.literal_until("\\");
            let name = scanner.command_name();
            if matches!(
                name,
                "newcommand" | "renewcommand" | "providecommand" | "def"
            ) {
                self.define(name, &mut scanner);
            } else if let Some(definition) = self.macros.get(name) {
                let body = definition.call(&mut scanner, self.budget);
                if self.spend(body.len(), depth) {
                    // Keeps `\le\maxn` from becoming one longer name.
                    if out
                        .trim_end_matches(|last: char| last.is_ascii_alphabetic())
                        .ends_with('\\')
                    {
                        out.push(' ');
                    }
                    out += &self.expand(&body, depth + 1);
                }
            } else {
                out.extend(["\\", name]);
            }
        }
        out + scanner.rest
    }

    fn define(&mut self, command: &str, scanner: &mut Scanner) {
        scanner.eat("*");
        let name = scanner
            .argument()
            .trim()
            .trim_start_matches('\\')
            .to_owned();
        let argument_count = if command == "def" {
            scanner
                .take(scanner.rest.find('{').unwrap_or(0))
                .matches('#')
                .count()
        } else {
            scanner
                .optional_argument()
                .and_then(|count| count.trim().parse().ok())
                .unwrap_or(0)
        };
        let definition = Macro {
            argument_count: argument_count.min(9),
            default: scanner.optional_argument().map(String::from),
            body: scanner.argument().into(),
        };
        if command != "providecommand" || !self.macros.contains_key(&name) {
            self.macros.insert(name, definition);
        }
    }
}

impl Macro {
    /// Reads the arguments and fills them into the body, stopping once it is past `budget` bytes.
    fn call(&self, scanner: &mut Scanner, budget: usize) -> String {
        let mut arguments = Vec::new();
        for index in 0..self.argument_count {
            arguments.push(match &self.default {
                Some(default) if index == 0 => scanner.optional_argument().unwrap_or(default),
                _ => scanner.argument(),
            });
        }
        if budget == 0 {
            return String::new();
        }
        let mut parts = self.body.split('#');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let index = part
                .chars()
                .next()
                .and_then(|digit| digit.to_digit(10)?.checked_sub(1));
            match index.and_then(|index| arguments.get(index as usize)) {
                _ if filled.len() > budget => break,
                Some(argument) => filled.extend([*argument, &part[1..]]),
                None => filled.extend(["#", part]),
            }
        }
        filled
    }
}
