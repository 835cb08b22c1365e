//! Finds the names in Rust code that may be crates, so that Cargo is started only where it is needed.

use std::collections::BTreeSet;

use crate::language::lexer::{self, Kind, Token};
use crate::language::source::DRIVER_PREFIX;
use crate::language::syntax::Syntax;

#[rustfmt::skip]
const BUILT_IN: [&str; 26] = [
    "std", "core", "alloc", "self", "super", "crate", "$crate", "clippy", "rustfmt", "bool", "char", "str", "f32",
    "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize",
];

/// The first names of paths, less those that the texts declare or take from the standard library.
pub fn possible_crates<'a>(texts: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    let mut named = BTreeSet::new();
    let mut local = BTreeSet::new();
    for text in texts {
        let masked = lexer::mask(text, Syntax::Rust);
        let tokens = lexer::tokens(&masked);
        let mut in_standard_use = false;
        for (at, token) in tokens.iter().enumerate() {
            let previous = at.checked_sub(1).map_or("", |before| tokens[before].text);
            match (previous, token.text) {
                ("use", "std" | "core" | "alloc") => in_standard_use = true,
                (_, ";") => in_standard_use = false,
                ("mod", name) => _ = local.insert(name.to_owned()),
                (_, name) if in_standard_use => _ = local.insert(name.to_owned()),
                ("use" | "crate", name) if token.kind == Kind::Name => {
                    named.insert(name.to_owned());
                }
                (_, name) if starts_path(&tokens, at) => _ = named.insert(name.to_owned()),
                _ => {}
            }
        }
    }
    named.retain(|name| {
        name.starts_with(|first: char| first.is_lowercase() || first == '_')
            && !name.starts_with(DRIVER_PREFIX)
            && !BUILT_IN.contains(&name.as_str())
            && !local.contains(name)
    });
    named
}

/// Whether the two colons of a path start at this index.
pub fn is_separator(tokens: &[Token], at: usize) -> bool {
    matches!(
        tokens.get(at..at + 2),
        Some([first, second]) if first.text == ":" && second.text == ":" && first.span.end == second.span.start
    )
}

/// Whether this is the `a` of `a::b` or `::a::b`, and not of `x::a::b`, `x.a::<T>` or `a::<T>`.
pub fn starts_path(tokens: &[Token], at: usize) -> bool {
    let is_generic = tokens.get(at + 3).is_some_and(|next| next.text == "<");
    if tokens[at].kind != Kind::Name || !is_separator(tokens, at + 1) || is_generic {
        return false;
    }
    if at < 3 || !is_separator(tokens, at - 2) {
        return true;
    }
    let before = &tokens[at - 3];
    let touches = before.span.end == tokens[at - 2].span.start;
    !(touches && (before.kind == Kind::Name || before.text == ">"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_nothing_else_explains_may_be_crates() {
        let text = "use std::{cmp, io}; use a::B; extern crate b; mod m; // z::y\n\
                    fn f(x: c::T) { io::stdin(); cmp::max(m::g(), u8::MAX); ::d::e::h(); v.sum::<u8>(); Vec::new(); }";
        let found = possible_crates([text].into_iter());
        assert_eq!(Vec::from_iter(found), ["a", "b", "c", "d"]);
    }
}
