//! Drops the top modules of a library that nothing names, since judges bound a submission's size.
//!
//! It goes by names alone. A module that holds an `impl` for a type from elsewhere might change
//! what a method call means, so it stays. The whole library is tried if the rest does not build.

use std::collections::BTreeSet;
use std::ops::Range;

use super::rust_modules::{closing, span_of, start_of_item};
use super::rust_paths::exported_macros;
use crate::language::cargo::names::is_separator;
use crate::language::edits::Edits;
use crate::language::lexer::{self, Kind, Token};
use crate::language::syntax::Syntax;

const DEFINING_WORDS: [&str; 8] = [
    "fn", "struct", "enum", "trait", "type", "const", "static", "mod",
];

type Names = BTreeSet<String>;

/// A top module, with the `use` items that offer its contents at the crate's root.
struct Part {
    spans: Vec<Range<usize>>,
    offers: Names,
    mentions: Names,
    is_kept: bool,
}

fn names_in(tokens: &[Token]) -> Names {
    let names = tokens.iter().filter(|token| token.kind == Kind::Name);
    names.map(|token| token.text.to_owned()).collect()
}

/// `libraries`, less the modules that `program` has no use for.
pub fn prune(program: &str, libraries: &[String]) -> Vec<String> {
    let mut mentioned = names_in(&lexer::tokens(&lexer::mask(program, Syntax::Rust)));
    let mut parts: Vec<Vec<Part>> = libraries.iter().map(|text| parts_of(text)).collect();
    for (text, parts) in libraries.iter().zip(&parts) {
        let rest = without(text, parts.iter());
        mentioned.extend(names_in(&lexer::tokens(&lexer::mask(&rest, Syntax::Rust))));
    }
    let mut has_grown = true;
    while has_grown {
        has_grown = false;
        for part in parts.iter_mut().flatten() {
            part.is_kept |= !part.offers.is_disjoint(&mentioned);
            if part.is_kept && !part.mentions.is_empty() {
                mentioned.append(&mut part.mentions);
                has_grown = true;
            }
        }
    }
    let pruned = libraries.iter().zip(&parts);
    pruned
        .map(|(text, parts)| without(text, parts.iter().filter(|part| !part.is_kept)))
        .collect()
}

fn without<'a>(text: &str, parts: impl Iterator<Item = &'a Part>) -> String {
    let mut edits = Edits::default();
    for span in parts.flat_map(|part| &part.spans) {
        let takes_line = text[span.end..].starts_with('\n');
        edits.remove(span.start..span.end + usize::from(takes_line));
    }
    edits.apply(text)
}

fn parts_of(text: &str) -> Vec<Part> {
    let masked = lexer::mask(text, Syntax::Rust);
    let tokens = lexer::tokens(&masked);
    let has_body = |at: usize| tokens.get(at + 2).is_some_and(|token| token.text == "{");
    let modules =
        lexer::find(&tokens, &["mod"]).filter(|&at| tokens[at].depth == 0 && has_body(at));
    modules.map(|at| part_at(text, &tokens, at)).collect()
}

fn part_at(text: &str, tokens: &[Token], keyword: usize) -> Part {
    let name = tokens[keyword + 1].text;
    let end = closing(tokens, keyword + 2);
    let body = &tokens[keyword + 2..end];
    let span = span_of(tokens, start_of_item(tokens, keyword), end);
    let mut offers = exported_macros(&text[span.clone()]);
    offers.insert(name.to_owned());
    offers.extend(following(body, &["macro_rules", "!"]));
    let mut spans = vec![span];
    for import in imports_from(tokens, name) {
        let items = &tokens[import.clone()];
        offers.extend(names_in(items));
        if lexer::has(items, &["*"]) {
            offers.extend(public_names(body));
        }
        spans.push(span_of(
            tokens,
            start_of_item(tokens, import.start),
            import.end,
        ));
    }
    for keyword in ["use", "self", "crate", "as"] {
        offers.remove(keyword);
    }
    Part {
        spans,
        offers,
        mentions: names_in(body),
        is_kept: has_foreign_impl(body),
    }
}

/// Each `use module::…` at the root, from its keyword up to its semicolon.
fn imports_from(tokens: &[Token], module: &str) -> Vec<Range<usize>> {
    let mut imports = Vec::new();
    for at in lexer::find(tokens, &["use"]).filter(|&at| tokens[at].depth == 0) {
        let starts_at_root = tokens
            .get(at + 1)
            .is_some_and(|it| ["self", "crate"].contains(&it.text));
        let first = if starts_at_root { at + 4 } else { at + 1 };
        if tokens.get(first).is_some_and(|it| it.text == module)
            && is_separator(tokens, first + 1)
            && let Some(length) = lexer::find(&tokens[at..], &[";"]).next()
        {
            imports.push(at..at + length);
        }
    }
    imports
}

fn following(tokens: &[Token], words: &[&str]) -> Names {
    let next = lexer::find(tokens, words).filter_map(|at| tokens.get(at + words.len()));
    next.map(|token| token.text.to_owned()).collect()
}

/// What a glob may bring in. A trait is used by its methods' names, so they count for one.
fn public_names(body: &[Token]) -> Names {
    let has_trait = lexer::has(body, &["trait"]);
    let definitions = body
        .windows(2)
        .filter(|pair| DEFINING_WORDS.contains(&pair[0].text) && (pair[0].depth == 1 || has_trait));
    definitions.map(|pair| pair[1].text.to_owned()).collect()
}

/// Whether some `impl` names no type or trait of this module's own, nor a macro's argument.
fn has_foreign_impl(body: &[Token]) -> bool {
    let mut own = Names::new();
    for word in ["struct", "enum", "trait"] {
        own.extend(following(body, &[word]));
    }
    let is_item = |&at: &usize| at > 0 && ["{", "}", ";", "]"].contains(&body[at - 1].text);
    lexer::find(body, &["impl"]).filter(is_item).any(|at| {
        let mut header = body[at..].iter().take_while(|token| token.text != "{");
        !header.any(|token| own.contains(token.text) || token.text.starts_with('$'))
    })
}
