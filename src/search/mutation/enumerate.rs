//! Walks a solution's syntax tree, and applies each edit that the rules offer.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::edit::{Edit, Mutation, MutationKind, one_line};
use super::{Grammar, rules};

pub fn mutations(grammar: Grammar, source: &str, limit: usize) -> Option<Vec<Mutation>> {
    let tree = if grammar == Grammar::Rust {
        parse_into_macros(source)
    } else {
        grammar.parse(source.as_bytes())
    };
    let Some(tree) = tree else {
        return Some(Vec::new());
    };
    let mut edits = Vec::new();
    visit(&tree, |node| {
        let enters = !rules::is_inert(node, source);
        if enters {
            edits.extend(rules::edits(grammar, node, source));
        }
        enters
    });

    let mut changes: Vec<Vec<Edit>> = Vec::new();
    let mut everywhere: BTreeMap<(&str, String), usize> = BTreeMap::new();
    for edit in edits {
        let mut index = changes.len();
        if edit.kind == MutationKind::Types {
            index = *everywhere
                .entry((&source[edit.span.clone()], edit.text.clone()))
                .or_insert(index);
        }
        match changes.get_mut(index) {
            Some(change) => change.push(edit),
            None => changes.push(vec![edit]),
        }
    }
    if changes.len() > limit {
        return None;
    }
    changes.sort_by_key(|change| change[0].span.start);
    let mut seen = BTreeSet::from([blake3::hash(source.as_bytes()).to_hex()]);
    let mut mutations = Vec::new();
    for change in &changes {
        let mutation = apply(source, change);
        if seen.insert(blake3::hash(mutation.text.as_bytes()).to_hex()) {
            mutations.push(mutation);
        }
    }
    Some(mutations)
}

/// Walks the tree in the order of the text, entering the nodes for which `look` says so.
fn visit<'t>(tree: &'t Tree, mut look: impl FnMut(Node<'t>) -> bool) {
    let mut stack = vec![tree.root_node()];
    while let Some(node) = stack.pop() {
        if look(node) {
            let first = stack.len();
            stack.extend(node.children(&mut node.walk()));
            stack[first..].reverse();
        }
    }
}

/// The grammar leaves a macro's arguments as bare tokens, though `println!` often
/// holds the answer. So this parses a copy in which macros read as calls and arrays.
pub fn parse_into_macros(source: &str) -> Option<Tree> {
    const NESTING: usize = 4;
    let mut shadow = source.as_bytes().to_vec();
    for _ in 0..NESTING {
        let mut blanks = Vec::new();
        visit(&Grammar::Rust.parse(&shadow)?, |node| {
            if node.kind() == "macro_invocation"
                && let (Some(bang), Some(arguments)) = (node.child(1), node.child(2))
            {
                match shadow.get(arguments.start_byte()) {
                    Some(b'(') => blanks.push(bang.byte_range()),
                    Some(b'[') => blanks.push(node.start_byte()..bang.end_byte()),
                    _ => {}
                }
            }
            true
        });
        for span in blanks {
            shadow[span].fill(b' ');
        }
    }
    Grammar::Rust.parse(&shadow)
}

/// `edits` are in order and don't overlap. The diff shows the lines of the first.
fn apply(source: &str, edits: &[Edit]) -> Mutation {
    let rewrite = |within: Range<usize>| {
        let (mut text, mut done) = (String::new(), within.start);
        for edit in edits.iter().filter(|edit| edit.span.end <= within.end) {
            text += &source[done..edit.span.start];
            text += &edit.text;
            done = edit.span.end;
        }
        text + &source[done..within.end]
    };
    let first = &edits[0].span;
    let start = source[..first.start].rfind('\n').map_or(0, |at| at + 1);
    let end = source[first.end..]
        .find('\n')
        .map_or(source.len(), |at| first.end + at);
    Mutation {
        kind: edits[0].kind,
        line_number: source[..start].matches('\n').count() + 1,
        line: one_line(&source[start..end]),
        becomes: one_line(&rewrite(start..end)),
        text: rewrite(0..source.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(grammar: Grammar, source: &str) -> Vec<String> {
        mutations(grammar, source, 99)
            .unwrap()
            .into_iter()
            .map(|mutation| mutation.becomes)
            .collect()
    }

    #[test]
    fn rust_is_mutated_inside_macros_but_not_in_comments_strings_or_generics() {
        let source = "fn f(a: Vec<u8>) {\n// a < b\nprintln!(\"a + {}\", a + b);\n}";
        assert_eq!(
            changed(Grammar::Rust, source),
            ["", "println!(\"a + {}\", a - b);"]
        );
    }

    #[test]
    fn a_rust_type_narrows_everywhere_at_once() {
        let found = mutations(
            Grammar::Rust,
            "fn f(a: i64) -> i64 {\n    a.min(i64::MAX)\n}",
            99,
        )
        .unwrap();
        assert_eq!(
            found[0].text,
            "fn f(a: i32) -> i32 {\n    a.min(i32::MAX)\n}"
        );
        assert_eq!(found[1].becomes, "a.max(i64::MAX)");
    }

    #[test]
    fn a_loop_stops_one_early_and_one_late() {
        let rust = changed(Grammar::Rust, "fn f() {\nfor i in a..n {}\n}");
        assert_eq!(rust, ["for i in a..=n {}", "for i in a..n - 1 {}"]);
        let cpp = changed(Grammar::Cpp, "void f() {\nfor (; i < n;) {}\n}");
        assert_eq!(cpp, ["for (; i <= n;) {}", "for (; i < n - 1;) {}"]);
        let python = changed(Grammar::Python, "for i in range(n): pass");
        assert_eq!(
            python,
            ["for i in range(n + 1): pass", "for i in range(n - 1): pass"]
        );
    }

    #[test]
    fn cpp_streams_and_their_tuning_are_left_alone() {
        let source = "int main() {\ncin.tie(0);\nlong long a;\ncout << a;\nreturn 0;\n}";
        assert_eq!(changed(Grammar::Cpp, source), ["int a;", ";"]);
    }

    #[test]
    fn a_dropped_python_statement_leaves_a_valid_block() {
        let source = "\"\"\"Doc.\"\"\"\nif not a <= b:\n    c += 5\n";
        let expected = [
            "if a <= b:",
            "if not a < b:",
            "pass",
            "c -= 5",
            "c += 6",
            "c += 4",
        ];
        assert_eq!(changed(Grammar::Python, source), expected);
    }

    #[test]
    fn broken_text_gives_no_panic() {
        for grammar in [Grammar::Rust, Grammar::Cpp, Grammar::Python] {
            mutations(
                grammar,
                "é![1 < (((\n 99999999999999999999999999999999999999999 ..= \"ü",
                99,
            )
            .unwrap();
        }
    }
}
