//! Prepares LaTeX for reading: drops its comments and expands its own commands.
//!
//! Expansion has a budget, since a command may be defined in terms of itself.

use std::collections::HashMap;

use super::tex::{self, Scanner};

/// Bytes that all expansions together may produce.
const BUDGET: usize = 1 << 16;

/// Environments whose contents are not TeX.
pub const VERBATIM: [&str; 5] = ["verbatim", "Verbatim", "lstlisting", "minted", "alltt"];

pub fn expand(source: &str) -> String {
    let mut expander = Expander {
        commands: HashMap::new(),
        budget: BUDGET,
        out: String::new(),
    };
    expander.run(source, 0);
    expander.out
}

struct Expander {
    /// Each command's number of arguments, and its body.
    commands: HashMap<String, (usize, String)>,
    budget: usize,
    out: String,
}

impl Expander {
    fn run(&mut self, source: &str, depth: usize) {
        let mut scanner = Scanner { rest: source };
        while let Some(letter) = scanner.letter() {
            match letter {
                '%' => {
                    scanner.until("\n");
                    scanner.rest = scanner.rest.trim_start_matches([' ', '\t']);
                    if scanner.rest.starts_with('\n') {
                        self.out.push('\n');
                    }
                }
                '\\' => self.command(&mut scanner, depth),
                _ => self.out.push(letter),
            }
        }
    }

    fn command(&mut self, scanner: &mut Scanner, depth: usize) {
        let whole = scanner.rest;
        match scanner.name() {
            "newcommand" | "renewcommand" | "providecommand" | "def" => {
                return self.define(scanner);
            }
            "url" | "href" => _ = scanner.argument(),
            "verb" => {
                _ = scanner
                    .letter()
                    .map(|mark| scanner.until(&mark.to_string()))
            }
            "begin" => {
                let name = scanner.argument();
                if VERBATIM.contains(&name) {
                    scanner.until(&format!("\\end{{{name}}}"));
                }
            }
            name => {
                if let Some(body) = self.body(name, scanner).filter(|_| depth < tex::DEEPEST) {
                    // The braces keep the body from running into a command before it.
                    self.out += "{}";
                    return self.run(&body, depth + 1);
                }
            }
        }
        self.out
            .extend(["\\", &whole[..whole.len() - scanner.rest.len()]]);
    }

    fn define(&mut self, scanner: &mut Scanner) {
        scanner.eat("*");
        let name = scanner.argument().trim_start_matches('\\').to_owned();
        let mut count = scanner
            .option()
            .and_then(|count| count.parse().ok())
            .unwrap_or(0);
        scanner.option();
        while scanner.eat("#") {
            scanner.letter();
            count += 1;
        }
        self.commands
            .insert(name, (count.min(9), scanner.argument().to_owned()));
    }

    /// The command's body with its arguments filled in, while the budget lasts.
    fn body(&mut self, name: &str, scanner: &mut Scanner) -> Option<String> {
        let (count, body) = self.commands.get(name).filter(|_| self.budget > 0)?;
        let arguments: Vec<&str> = (0..*count).map(|_| scanner.argument()).collect();
        let mut parts = body.split('#');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let number = part
                .chars()
                .next()
                .and_then(|digit| digit.to_digit(10)?.checked_sub(1));
            match number.and_then(|number| arguments.get(number as usize)) {
                Some(argument) if filled.len() < self.budget => {
                    filled.extend([*argument, &part[1..]])
                }
                _ => filled.extend(["#", part]),
            }
        }
        self.budget = self.budget.saturating_sub(filled.len() + 1);
        Some(filled)
    }
}
