//! Where probes go in Rust.

use tree_sitter::Node;

use super::rewriter::{COMPARISONS, Rewriter, arithmetic, is_field, parent_kind, sides, walk};
use crate::search::probes::site::{Detail, SiteKind};

/// Nodes that hold only constants, types or patterns.
const UNTOUCHED: [&str; 9] = [
    "array_type",
    "attribute_item",
    "const_block",
    "const_item",
    "enum_item",
    "macro_definition",
    "static_item",
    "type_arguments",
    "type_parameters",
];
/// Macros whose arguments are known to be expressions.
const PLAIN_MACROS: [&str; 5] = ["format", "print", "println", "write", "writeln"];

/// Fails if there is no `main` to start the fork loop from.
pub fn instrument(rewriter: &mut Rewriter, root: Node) -> Option<()> {
    let mut cursor = root.walk();
    let main = root.named_children(&mut cursor).find(|item| {
        let name = item.child_by_field_name("name");
        item.kind() == "function_item" && name.is_some_and(|name| rewriter.text(name) == "main")
    })?;
    let at = main.child_by_field_name("body")?.start_byte() + 1;
    rewriter.replace(at..at, "cairn_root::cairn_probes::start();".into());
    if rewriter.detail != Detail::Nothing {
        walk(root, |node| visit(rewriter, node));
    }
    Some(())
}

fn is_untouched(rewriter: &Rewriter, node: Node) -> bool {
    match node.kind() {
        "function_item" => node
            .children(&mut node.walk())
            .any(|child| child.kind() == "function_modifiers"),
        // The parser was shown macros as calls.
        "call_expression" => node.child_by_field_name("function").is_some_and(|name| {
            rewriter.source[name.end_byte()..].starts_with('!')
                && !PLAIN_MACROS.contains(&rewriter.text(name))
        }),
        kind => node.is_error() || UNTOUCHED.contains(&kind) || is_field(node, "length"),
    }
}

fn visit(rewriter: &mut Rewriter, node: Node) -> bool {
    if is_untouched(rewriter, node) {
        return false;
    }
    if node.kind() == "block" {
        let (site, at) = (rewriter.site(SiteKind::Block), node.start_byte() + 1);
        rewriter.replace(at..at, format!("cairn_root::cairn_probes::hit({site});"));
    } else if !node.has_error() {
        // A `vec![]` starts ahead of its node, so text can't be put before it.
        let starts_in_macro = rewriter.source[..node.start_byte()].ends_with('!')
            && rewriter.text(node).starts_with('[');
        if !starts_in_macro {
            expression(rewriter, node);
        }
    }
    true
}

fn expression(rewriter: &mut Rewriter, node: Node) {
    if parent_kind(node) == "match_arm" && is_field(node, "value") {
        let site = rewriter.site(SiteKind::Block);
        rewriter.wrap(
            node,
            format!("{{ cairn_root::cairn_probes::hit({site}); "),
            " }",
        );
    }
    let is_compared = rewriter.sees_values() && comparison(rewriter, node);
    if !is_compared && is_condition(rewriter, node) {
        rewriter.call(node, "cairn_root::cairn_probes::branch", SiteKind::Branch);
    }
    if rewriter.sees_values() {
        value(rewriter, node);
    }
}

fn is_condition(rewriter: &Rewriter, node: Node) -> bool {
    let is_logic = |node: Node| matches!(rewriter.operator(node), "&&" | "||");
    let is_simple = node.kind().ends_with("_expression") || node.kind() == "identifier";
    let is_tested = is_field(node, "condition") || node.parent().is_some_and(is_logic);
    is_simple && is_tested && !is_logic(node)
}

fn comparison(rewriter: &mut Rewriter, node: Node) -> bool {
    let compares = COMPARISONS.contains(&rewriter.operator(node));
    let Some((left, right)) = sides(node).filter(|_| compares) else {
        return false;
    };
    if rewriter.text(right).starts_with('[') {
        return false;
    }
    let site = rewriter.call(
        node,
        "cairn_root::cairn_probes::compared",
        SiteKind::Comparison,
    );
    for (side, operand) in [left, right].into_iter().enumerate() {
        let opening = format!("*cairn_root::cairn_probes::side({site}, {side}, &(");
        rewriter.wrap(operand, opening, "))");
    }
    true
}

fn value(rewriter: &mut Rewriter, node: Node) {
    let is_loop_range = |range: Node| parent_kind(range) == "for_expression";
    let kind = match (node.kind(), parent_kind(node)) {
        ("binary_expression", _) => arithmetic(rewriter.operator(node)),
        ("identifier", "index_expression") if node.prev_sibling().is_some() => {
            Some(SiteKind::Variable)
        }
        ("integer_literal", "let_declaration") if is_field(node, "value") => Some(SiteKind::Bound),
        ("identifier" | "integer_literal" | "call_expression", "range_expression") => node
            .parent()
            .is_some_and(is_loop_range)
            .then_some(SiteKind::Bound),
        ("compound_assignment_expr", "expression_statement") => return assignment(rewriter, node),
        _ => None,
    };
    if let Some(kind) = kind {
        rewriter.call(node, "cairn_root::cairn_probes::value", kind);
    }
}

fn assignment(rewriter: &mut Rewriter, node: Node) {
    if let Some((variable, _)) = sides(node)
        && variable.kind() == "identifier"
    {
        let (site, name) = (rewriter.site(SiteKind::Variable), rewriter.text(variable));
        let after = format!("; cairn_root::cairn_probes::see({site}, &{name})");
        rewriter.wrap(node, String::new(), &after);
    }
}
