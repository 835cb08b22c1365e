//! Tells a program's solution from what its author carries around: definitions that
//! nothing uses, and helpers for input and output.
//!
//! Two strangers may paste the same template, and a copier may pad a program with dead
//! code. It goes by names and brackets alone, so it reads any language, however broken.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::language::lexer::{Kind, Token};
use crate::language::token_cursor::TokenCursor;

/// How many tokens may stand between a definition's name or parameters and its body.
const LONGEST_HEADER: usize = 16;
/// Definitions that lie deeper count as part of the one around them.
const MOST_DEPTH: usize = 8;
const TYPE_WORDS: [&str; 4] = ["class", "struct", "interface", "enum"];
/// Methods that run without being named.
const CALLED_IMPLICITLY: [&str; 9] = [
    "compare",
    "compareTo",
    "constructor",
    "cmp",
    "equals",
    "hashCode",
    "partial_cmp",
    "run",
    "toString",
];
const IO_TYPE_WORDS: [&str; 7] = [
    "reader", "scanner", "writer", "input", "output", "fastio", "printer",
];
const IO_WORDS: [&str; 16] = [
    "BufferedReader",
    "StringTokenizer",
    "getchar",
    "getchar_unlocked",
    "fread",
    "hasMoreElements",
    "hasMoreTokens",
    "nextToken",
    "next",
    "nextInt",
    "nextLong",
    "nextDouble",
    "nextLine",
    "read",
    "readLine",
    "readline",
];
/// A longer function that reads input is the solution itself.
const LONGEST_IO_HELPER: usize = 90;

/// A function, a type or a macro.
struct Definition<'a> {
    name: &'a str,
    tokens: Range<usize>,
    is_type: bool,
}

/// One file without its comments and imports.
pub struct File<'a> {
    pub text: &'a str,
    pub is_indented: bool,
    pub tokens: Vec<Token<'a>>,
}

impl<'a> TokenCursor<'a> for File<'a> {
    fn lexed_text(&self) -> &'a str {
        self.text
    }

    fn tokens(&self) -> &[Token<'a>] {
        &self.tokens
    }
}

pub struct Roles<'a> {
    /// One for each token of each file in turn.
    pub of_tokens: Vec<Role>,
    /// The functions, types and macros that the program defines.
    pub defined: HashSet<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Role {
    /// Tokens with the same number are in the same definition.
    pub definition: usize,
    pub is_solution: bool,
}

pub fn roles<'a>(files: &'a [File]) -> Roles<'a> {
    let outline = Outline::new(files);
    let is_solution = outline.solution();
    let role = |&definition: &usize| Role {
        definition,
        is_solution: is_solution[definition],
    };
    Roles {
        of_tokens: outline.owners.iter().map(role).collect(),
        defined: outline.definitions.iter().map(|it| it.name).collect(),
    }
}

struct Outline<'a> {
    tokens: Vec<&'a Token<'a>>,
    /// Outer ones first. The very first is the program itself.
    definitions: Vec<Definition<'a>>,
    parents: Vec<usize>,
    /// The innermost definition around each token.
    owners: Vec<usize>,
}

impl<'a> Outline<'a> {
    fn new(files: &'a [File]) -> Self {
        let tokens: Vec<&Token> = files.iter().flat_map(|file| &file.tokens).collect();
        let mut outline = Self {
            definitions: vec![Definition {
                name: "",
                tokens: 0..tokens.len(),
                is_type: true,
            }],
            parents: vec![0],
            owners: vec![0; tokens.len()],
            tokens,
        };
        let mut depths = vec![0];
        let mut offset = 0;
        for file in files {
            let mut found = if file.is_indented {
                indented_definitions(file)
            } else {
                braced_definitions(file)
            };
            found.sort_by_key(|definition| definition.tokens.start);
            for mut definition in found {
                let Range { start, end } = definition.tokens;
                definition.tokens = offset + start..offset + end;
                let parent = outline.owners[definition.tokens.start];
                if outline.definitions[parent].is_type && depths[parent] < MOST_DEPTH {
                    outline.owners[definition.tokens.clone()].fill(outline.definitions.len());
                    outline.definitions.push(definition);
                    outline.parents.push(parent);
                    depths.push(depths[parent] + 1);
                }
            }
            offset += file.tokens.len();
        }
        outline
    }

    /// Whether each definition is part of the solution.
    fn solution(&self) -> Vec<bool> {
        let mut is_solution = self.used();
        let has_main = self.definitions.iter().any(|it| it.name == "main");
        // With no start, the tests call the functions.
        if !has_main && !is_solution[1..].contains(&true) {
            return vec![true; is_solution.len()];
        }
        let mut is_io = vec![false; is_solution.len()];
        for index in 1..is_solution.len() {
            is_io[index] = is_io[self.parents[index]] || self.is_io_helper(index);
            is_solution[index] &= !is_io[index];
        }
        is_solution
    }

    /// Whether the program's start leads to each definition.
    fn used(&self) -> Vec<bool> {
        let count = self.definitions.len();
        let mut mentions = vec![Vec::new(); count];
        for (token, &owner) in self.tokens.iter().zip(&self.owners) {
            if token.kind == Kind::Name {
                mentions[owner].push(token.text);
            }
        }
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        let mut children = vec![Vec::new(); count];
        let mut due = vec![0];
        for (index, definition) in self.definitions.iter().enumerate().skip(1) {
            by_name.entry(definition.name).or_default().push(index);
            children[self.parents[index]].push(index);
            if definition.name == "main" {
                due.push(index);
            }
        }

        let mut named = HashSet::new();
        let mut is_used = vec![false; count];
        while let Some(index) = due.pop() {
            if std::mem::replace(&mut is_used[index], true) {
                continue;
            }
            due.push(self.parents[index]);
            for &name in &mentions[index] {
                if named.insert(name) {
                    let called = by_name.get(name).into_iter().flatten();
                    due.extend(called.filter(|&&it| is_used[self.parents[it]]));
                }
            }
            due.extend(children[index].iter().filter(|&&child| {
                let name = self.definitions[child].name;
                named.contains(name) || name.starts_with("__") || CALLED_IMPLICITLY.contains(&name)
            }));
        }
        is_used
    }

    fn is_io_helper(&self, index: usize) -> bool {
        let definition = &self.definitions[index];
        let body = &self.tokens[definition.tokens.clone()];
        let has = |words: &[&str]| body.iter().any(|token| words.contains(&token.text));
        if has(&["main"]) {
            return false;
        }
        if definition.is_type {
            let name = definition.name.to_lowercase();
            return IO_TYPE_WORDS.iter().any(|word| name.contains(word));
        }
        body.len() <= LONGEST_IO_HELPER && has(&IO_WORDS) && has(&["return"])
    }
}

fn braced_definitions<'a>(file: &File<'a>) -> Vec<Definition<'a>> {
    let tokens = &file.tokens;
    let partners = bracket_partners(tokens);
    let mut definitions = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if token.text == "{"
            && let Some((name, is_type)) = name_before_body(tokens, &partners, at)
        {
            definitions.push(Definition {
                name: tokens[name].text,
                tokens: header_start(file, name)..partners[at].map_or(tokens.len(), |end| end + 1),
                is_type,
            });
        } else if let [hash, word, name, ..] = &tokens[at..]
            && (hash.text, word.text) == ("#", "define")
        {
            definitions.push(Definition {
                name: name.text,
                tokens: at..file.line_end(at),
                is_type: false,
            });
        }
    }
    definitions
}

/// For each bracket, the one that opens or closes it.
fn bracket_partners(tokens: &[Token]) -> Vec<Option<usize>> {
    let mut partners = vec![None; tokens.len()];
    let mut open: [Vec<usize>; 2] = Default::default();
    for (at, token) in tokens.iter().enumerate() {
        let same_kind = &mut open[usize::from(matches!(token.text, "{" | "}"))];
        match token.text {
            "(" | "{" => same_kind.push(at),
            ")" | "}" => {
                if let Some(start) = same_kind.pop() {
                    partners[start] = Some(at);
                    partners[at] = Some(start);
                }
            }
            _ => {}
        }
    }
    partners
}

/// The name of what the brace at `body` defines, and whether that is a type.
fn name_before_body(
    tokens: &[Token],
    partners: &[Option<usize>],
    body: usize,
) -> Option<(usize, bool)> {
    for at in (body.saturating_sub(LONGEST_HEADER)..body).rev() {
        match tokens[at].text {
            ";" | "{" | "}" | "=" | "(" => return None,
            ")" => {
                let name = partners[at]?.checked_sub(1)?;
                let is_call = name > 0 && matches!(tokens[name - 1].text, "new" | ".");
                return (tokens[name].kind == Kind::Name && !is_call).then_some((name, false));
            }
            word if TYPE_WORDS.contains(&word) && tokens[at + 1].kind == Kind::Name => {
                return Some((at + 1, true));
            }
            _ => {}
        }
    }
    None
}

/// The first of the modifiers and types before a definition's name.
fn header_start(file: &File, name: usize) -> usize {
    let mut start = name;
    while name - start < LONGEST_HEADER
        && !file.starts_line(start)
        && !matches!(file.tokens[start - 1].text, ";" | "{" | "}")
    {
        start -= 1;
    }
    start
}

fn indented_definitions<'a>(file: &File<'a>) -> Vec<Definition<'a>> {
    let tokens = &file.tokens;
    let mut definitions: Vec<Definition> = Vec::new();
    // Each with its indentation.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (at, indentation) in (0..tokens.len()).filter_map(|at| Some((at, file.indent(at)?))) {
        while let Some((index, _)) = open.pop_if(|(_, outer)| indentation <= *outer) {
            definitions[index].tokens.end = at;
        }
        if let [word, name, ..] = &tokens[at..]
            && matches!(word.text, "def" | "class")
        {
            open.push((definitions.len(), indentation));
            definitions.push(Definition {
                name: name.text,
                tokens: at..tokens.len(),
                is_type: word.text == "class",
            });
        }
    }
    definitions
}
