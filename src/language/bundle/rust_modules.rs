//! Makes one text of a Rust crate's files: each `mod name;` gets its body.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::model::check_size;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::language::edits::Edits;
use crate::language::imports::normalise;
use crate::language::lexer::{self, Token};
use crate::language::syntax::Syntax;

const MOST_NESTED: usize = 64;

/// Gives a file's text, if there is such a file.
pub type ReadFile<'a> = &'a dyn Fn(&Path) -> Option<String>;

pub fn join(root: &Path, read: ReadFile) -> Result<String> {
    let text =
        read(root).ok_or_else(|| Diagnostic::input(format!("can't read `{}`", root.display())))?;
    expand(root, &text, &root.with_file_name(""), read, 0)
}

/// The index of the bracket that closes the one at `open`, or of the last token.
pub fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().skip(open) {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth <= 1 => return at,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    tokens.len() - 1
}

/// The index at which the item with its keyword at `keyword` starts, attributes and visibility included.
pub fn start_of_item(tokens: &[Token], keyword: usize) -> usize {
    let opening = |close: usize, open: &str| {
        let mut before = (0..close).rev().filter(|&at| tokens[at].text == open);
        before.find(|&at| closing(tokens, at) == close)
    };
    let mut start = keyword;
    while let Some(last) = start.checked_sub(1) {
        let (first, word) = match tokens[last].text {
            "pub" => (Some(last), "pub"),
            ")" => (opening(last, "(").and_then(|at| at.checked_sub(1)), "pub"),
            "]" => (opening(last, "[").and_then(|at| at.checked_sub(1)), "#"),
            _ => break,
        };
        match first.filter(|&at| tokens[at].text == word) {
            Some(first) => start = first,
            None => break,
        }
    }
    start
}

/// The bytes from the first of these tokens to the last.
pub fn span_of(tokens: &[Token], first: usize, last: usize) -> Range<usize> {
    tokens[first].span.start..tokens[last].span.end
}

/// `folder` is where this file's modules lie. A module with no file is left to the compiler.
fn expand(file: &Path, text: &str, folder: &Path, read: ReadFile, depth: usize) -> Result<String> {
    if depth > MOST_NESTED {
        return Err(Diagnostic::input("modules include each other without end").in_file(file));
    }
    let masked = lexer::mask(text, Syntax::Rust);
    let tokens = lexer::tokens(&masked);
    let word = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let mut edits = Edits::default();
    let mut added = String::new();
    // The modules with a body that are open here: each one's last token and folder.
    let mut around: Vec<(usize, PathBuf)> = Vec::new();
    for at in lexer::find(&tokens, &["mod"]).filter(|&at| [";", "{"].contains(&word(at + 2))) {
        around.retain(|&(end, _)| end > at);
        let inner_folder = around.last().map(|(_, folder)| folder.clone());
        let folder = inner_folder.as_deref().unwrap_or(folder);
        let name = word(at + 1);
        let start = start_of_item(&tokens, at);
        let end = match word(at + 2) {
            "{" => closing(&tokens, at + 2),
            _ => at + 2,
        };
        let attributes = &tokens[start..at];
        if lexer::has(attributes, &["[", "cfg", "(", "test", ")"]) {
            edits.remove(span_of(&tokens, start, end));
            continue;
        }
        if word(at + 2) == "{" {
            around.push((end, folder.join(name)));
            continue;
        }
        let attribute = lexer::find(attributes, &["#", "[", "path", "="]).next();
        let attribute = attribute.map(|offset| start + offset);
        let places = match attribute.and_then(|at| lexer::string_at(text, &tokens, at + 4)) {
            Some(path) => {
                let base = inner_folder.clone().unwrap_or(file.with_file_name(""));
                let path = normalise(&base.join(path));
                vec![(path.clone(), path.with_file_name(""))]
            }
            None => [format!("{name}.rs"), format!("{name}/mod.rs")]
                .map(|path| (folder.join(path), folder.join(name)))
                .into(),
        };
        let mut found = places.iter().filter_map(|it| Some((it, read(&it.0)?)));
        let Some(((path, folder), body)) = found.next() else {
            continue;
        };
        let body = expand(path, &body, folder, read, depth + 1)?;
        added += &body;
        check_size(&added)?;
        if let Some(at) = attribute {
            edits.remove(span_of(&tokens, at, closing(&tokens, at + 1)));
        }
        let body = format!(" {{\n{}\n}}", body.trim_end());
        edits.replace(tokens[end].span.clone(), body);
    }
    for at in lexer::find(&tokens, &["include", "!", "("]) {
        let Some(name) = lexer::string_at(text, &tokens, at + 3) else {
            continue;
        };
        let path = normalise(&file.with_file_name("").join(name));
        let Some(body) = read(&path) else { continue };
        let body = expand(&path, &body, &path.with_file_name(""), read, depth + 1)?;
        added += &body;
        check_size(&added)?;
        let end = closing(&tokens, at + 2);
        let is_item = at == 0 || [";", "{", "}"].contains(&word(at - 1));
        if is_item && word(end + 1) == ";" {
            edits.replace(span_of(&tokens, at, end + 1), format!("{body}\n"));
        } else {
            edits.replace(span_of(&tokens, at, end), format!("({body}\n)"));
        }
    }
    Ok(edits.apply(text))
}
