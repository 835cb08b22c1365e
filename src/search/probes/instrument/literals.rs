//! The numbers and words that a source holds, which its input may need to hold too.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::rewriter::walk;

const MAX_STRING_BYTES: usize = 64;

pub fn collect(root: Node, source: &str) -> (Vec<i128>, Vec<Vec<u8>>) {
    let (mut numbers, mut strings) = (BTreeSet::new(), BTreeSet::new());
    walk(root, |node| {
        let text = source.get(node.byte_range()).unwrap_or_default();
        match node.kind() {
            "preproc_include" => return false,
            "number_literal" | "integer_literal" | "float_literal" | "integer" | "float" => {
                numbers.extend(number(text));
            }
            "preproc_arg" => numbers.extend(text.split(['(', ')', '+', ' ']).filter_map(number)),
            "string_content" | "character" => strings.extend(word(text)),
            "char_literal" => strings.extend(text.split('\'').nth(1).and_then(word)),
            _ => {}
        }
        true
    });
    (Vec::from_iter(numbers), Vec::from_iter(strings))
}

fn number(literal: &str) -> Option<i128> {
    let text = literal.replace(['_', '\''], "").to_ascii_lowercase();
    let digits = text.split(['u', 'l', 'i']).next()?;
    if let Some(hex) = digits.strip_prefix("0x") {
        return i128::from_str_radix(hex, 16).ok();
    }
    let whole = |real: f64| (real.fract() == 0.0 && real.abs() < 1e30).then_some(real as i128);
    digits.parse().ok().or_else(|| whole(digits.parse().ok()?))
}

fn word(text: &str) -> Option<Vec<u8>> {
    let is_format = text.len() > 1 && text.contains(['%', '{', '\\']);
    let fits = !text.trim().is_empty() && text.len() <= MAX_STRING_BYTES;
    (fits && !is_format && text != "\\").then(|| text.into())
}
