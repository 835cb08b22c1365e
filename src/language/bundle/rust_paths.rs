//! Rewrites a crate's paths and macros for its new place, as a module of the bundle.
//!
//! An exported macro lands at the bundle's root whatever module it is in. So each gets a name
//! of its own there, and its crate's module offers it under the old one.

use std::collections::{BTreeMap, BTreeSet};

use super::rust_modules::{closing, span_of, start_of_item};
use crate::language::cargo::names::{is_separator, starts_path};
use crate::language::edits::Edits;
use crate::language::lexer::{self, Kind, Token};
use crate::language::syntax::Syntax;

/// How a path starts at the top of the bundle.
const ROOT: &str = "crate";
/// The module that holds the crates.
pub const HOME: &str = "bundled";

/// A crate as a module of [`HOME`].
#[derive(Clone)]
pub struct Placed {
    pub module: String,
    pub macros: BTreeSet<String>,
}

impl Placed {
    fn path(&self) -> String {
        format!("{ROOT}::{HOME}::{}", self.module)
    }

    fn name_at_root(&self, macro_name: &str) -> String {
        format!("{HOME}_{}_{macro_name}", self.module)
    }
}

/// The inlined crates that a text can name, by those names.
pub type Neighbours = BTreeMap<String, Placed>;

/// The index of each exported macro's name.
fn exported(tokens: &[Token]) -> Vec<usize> {
    let definitions = lexer::find(tokens, &["macro_rules", "!"]).filter(|&at| {
        let attributes = &tokens[start_of_item(tokens, at)..at];
        let has_name = tokens
            .get(at + 2)
            .is_some_and(|name| !name.text.starts_with('$'));
        has_name && lexer::has(attributes, &["[", "macro_export"])
    });
    definitions.map(|at| at + 2).collect()
}

pub fn exported_macros(text: &str) -> BTreeSet<String> {
    let masked = lexer::mask(text, Syntax::Rust);
    let tokens = lexer::tokens(&masked);
    let names = exported(&tokens).into_iter();
    names.map(|at| tokens[at].text.to_owned()).collect()
}

pub fn rewrite_program(text: &str, neighbours: &Neighbours) -> String {
    let masked = lexer::mask(text, Syntax::Rust);
    let tokens = lexer::tokens(&masked);
    let mut edits = Edits::default();
    point_at_neighbours(&tokens, neighbours, &mut edits);
    edits.apply(text)
}

/// The crate as an item of [`HOME`].
pub fn rewrite_library(
    text: &str,
    own: &Placed,
    features: &[String],
    neighbours: &Neighbours,
) -> String {
    let masked = lexer::mask(text, Syntax::Rust);
    let tokens = lexer::tokens(&masked);
    let mut edits = Edits::default();
    point_at_neighbours(&tokens, neighbours, &mut edits);
    call_macros_at_root(&tokens, own, &mut edits);
    for at in exported(&tokens) {
        edits.replace(tokens[at].span.clone(), own.name_at_root(tokens[at].text));
    }
    for (at, token) in tokens.iter().enumerate() {
        if ["crate", "$crate"].contains(&token.text) && is_separator(&tokens, at + 1) {
            let path = format!("{}::{HOME}::{}", token.text, own.module);
            edits.replace(token.span.clone(), path);
        }
    }
    // The crate's own attributes, such as `no_std`, mean nothing on a module.
    for at in lexer::find(&tokens, &["#", "!", "["]).filter(|&at| tokens[at].depth == 0) {
        edits.remove(span_of(&tokens, at, closing(&tokens, at + 2)));
    }
    settle_features(text, &tokens, features, &mut edits);
    let mut module = format!("pub mod {} {{\n{}\n", own.module, edits.apply(text).trim());
    for name in &own.macros {
        module += &format!("pub use {ROOT}::{} as {name};\n", own.name_at_root(name));
    }
    module + "}\n"
}

/// Documentation is most of a library's bytes. Other comments, which may hold a licence, stay.
pub fn without_documentation(text: &str) -> String {
    let mut edits = Edits::default();
    for token in lexer::strict_tokens(text, Syntax::Rust) {
        if token.kind == Kind::Comment && matches!(token.text.get(..3), Some("///" | "//!")) {
            let before = text[..token.span.start].trim_end_matches([' ', '\t']);
            let takes_line = before.is_empty() || before.ends_with('\n');
            let end = token.span.end + usize::from(takes_line);
            edits.remove(before.len()..end.min(text.len()));
        }
    }
    edits.apply(text)
}

fn point_at_neighbours(tokens: &[Token], neighbours: &Neighbours, edits: &mut Edits) {
    let word = |at: usize| tokens.get(at).map_or("", |token| token.text);
    // The last token of the `x::{…}` that is open, whose paths start at `x`.
    let mut group_end = 0;
    for (at, token) in tokens.iter().enumerate() {
        let follows_separator = at >= 2 && is_separator(tokens, at - 2);
        if token.text == "{" && follows_separator {
            group_end = group_end.max(closing(tokens, at));
        }
        let Some(placed) = neighbours.get(token.text).filter(|_| at >= group_end) else {
            continue;
        };
        let previous = word(at.wrapping_sub(1));
        let alias = if word(at + 1) == "as" {
            String::new()
        } else {
            format!(" as {}", token.text)
        };
        if previous == "crate" && word(at.wrapping_sub(2)) == "extern" {
            let start = start_of_item(tokens, at - 2);
            let attributes = lexer::find(&tokens[start..at], &["#", "[", "macro_use"]);
            for attribute in attributes.map(|offset| start + offset) {
                edits.remove(span_of(tokens, attribute, closing(tokens, attribute + 1)));
                call_macros_at_root(tokens, placed, edits);
            }
            let import = format!("use {}{alias}", placed.path());
            edits.replace(span_of(tokens, at - 2, at), import);
        } else if previous == "use" && [";", "as"].contains(&word(at + 1)) {
            edits.replace(token.span.clone(), placed.path() + &alias);
        } else if starts_path(tokens, at) && !is_hidden_by_module(tokens, at) {
            let start = if follows_separator { at - 2 } else { at };
            edits.replace(span_of(tokens, start, at), placed.path());
        }
    }
}

/// Whether the module around this name declares a module of the same name.
fn is_hidden_by_module(tokens: &[Token], at: usize) -> bool {
    let module_of = |index: usize| {
        let bodies = lexer::find(&tokens[..index], &["mod"]).map(|keyword| keyword + 2);
        bodies
            .filter(|&open| open < index && tokens[open].text == "{")
            .filter(|&open| closing(tokens, open) > index)
            .last()
    };
    let declaration = ["mod", tokens[at].text];
    lexer::find(tokens, &declaration).any(|declared| module_of(declared) == module_of(at))
}

/// For calls by a bare name, which found the macro by its place in the text.
fn call_macros_at_root(tokens: &[Token], placed: &Placed, edits: &mut Edits) {
    for (at, words) in tokens.windows(3).enumerate() {
        let is_call = words[1].text == "!" && ["(", "[", "{"].contains(&words[2].text);
        let is_bare = at < 2 || !is_separator(tokens, at - 2);
        if is_call && is_bare && placed.macros.contains(words[0].text) {
            let path = format!("{ROOT}::{}", placed.name_at_root(words[0].text));
            edits.replace(words[0].span.clone(), path);
        }
    }
}

/// Turns each `feature = "x"` in a condition into one that is always true or always false.
fn settle_features(text: &str, tokens: &[Token], features: &[String], edits: &mut Edits) {
    for (start, token) in tokens.iter().enumerate() {
        if !["cfg", "cfg_attr"].contains(&token.text) || start + 1 == tokens.len() {
            continue;
        }
        let condition = &tokens[start..closing(tokens, start + 1)];
        for at in lexer::find(condition, &["feature", "="]).map(|offset| start + offset) {
            if let Some(name) = lexer::string_at(text, tokens, at + 2) {
                let is_on = features.iter().any(|feature| feature == name);
                let constant = if is_on { "all()" } else { "any()" };
                edits.replace(span_of(tokens, at, at + 3), constant);
            }
        }
    }
}
