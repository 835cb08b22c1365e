//! Where probes go in Python.

use tree_sitter::Node;

use super::rewriter::{COMPARISONS, Rewriter, arithmetic, is_field, parent_kind, sides};
use crate::search::probes::site::SiteKind;

const UNTOUCHED: [&str; 4] = ["case_pattern", "decorator", "string", "type"];
/// The probes for [`COMPARISONS`], in their order.
const COMPARISON_PROBES: [&str; 6] = ["lt", "le", "eq", "ne", "ge", "gt"];

pub fn visit(rewriter: &mut Rewriter, node: Node) -> bool {
    if node.is_error() || UNTOUCHED.contains(&node.kind()) {
        return false;
    }
    // The grammar binds the star of `*a + b` to `a` alone.
    if node.has_error() || rewriter.text(node).starts_with('*') {
        return true;
    }
    if is_iterated(rewriter, node) {
        let site = rewriter.site(SiteKind::Block);
        rewriter.wrap(node, format!("cairn_each({site}, ("), "))");
    }
    let is_compared = rewriter.sees_values() && comparison(rewriter, node);
    if !is_compared && is_condition(node) {
        rewriter.call(node, "cairn_branch", SiteKind::Branch);
    }
    if rewriter.sees_values() {
        value(rewriter, node);
    }
    true
}

fn is_iterated(rewriter: &Rewriter, node: Node) -> bool {
    node.parent().is_some_and(|parent| {
        matches!(parent.kind(), "for_statement" | "for_in_clause")
            && is_field(node, "right")
            && !rewriter.text(parent).starts_with("async")
    })
}

/// Whether only the node's truth is used.
fn is_condition(node: Node) -> bool {
    let passes_on = |kind| matches!(kind, "boolean_operator" | "parenthesized_expression");
    if passes_on(node.kind()) || node.is_extra() {
        return false;
    }
    let mut outer = node;
    while let Some(parent) = outer.parent().filter(|parent| passes_on(parent.kind())) {
        outer = parent;
    }
    let follows_if = outer.prev_sibling().is_some_and(|word| word.kind() == "if");
    follows_if || is_field(outer, "condition")
}

fn comparison(rewriter: &mut Rewriter, node: Node) -> bool {
    let is_single = node.kind() == "comparison_operator" && node.child_count() == 3;
    let Some(operator) = node.child(1).filter(|_| is_single) else {
        return false;
    };
    let Some(index) = COMPARISONS.iter().position(|&own| own == operator.kind()) else {
        return false;
    };
    let probe = format!("cairn_{}", COMPARISON_PROBES[index]);
    rewriter.call(node, &probe, SiteKind::Comparison);
    rewriter.replace(operator.byte_range(), ",".into());
    true
}

fn value(rewriter: &mut Rewriter, node: Node) {
    let is_range = |arguments: Node| {
        let function = arguments.prev_sibling();
        function.is_some_and(|function| rewriter.text(function) == "range")
    };
    let kind = match (node.kind(), parent_kind(node)) {
        ("binary_operator", _) => arithmetic(rewriter.operator(node)),
        ("identifier", "subscript") if is_field(node, "subscript") => Some(SiteKind::Variable),
        ("integer", "assignment") => Some(SiteKind::Bound),
        ("identifier" | "integer" | "call", "argument_list") => node
            .parent()
            .is_some_and(is_range)
            .then_some(SiteKind::Bound),
        ("assignment" | "augmented_assignment", "expression_statement") => {
            return assignment(rewriter, node);
        }
        _ => None,
    };
    if let Some(kind) = kind {
        rewriter.call(node, "cairn_value", kind);
    }
}

fn assignment(rewriter: &mut Rewriter, node: Node) {
    if let Some((variable, _)) = sides(node)
        && variable.kind() == "identifier"
    {
        let (site, name) = (rewriter.site(SiteKind::Variable), rewriter.text(variable));
        rewriter.wrap(
            node,
            String::new(),
            &format!("; cairn_value({site}, {name})"),
        );
    }
}
