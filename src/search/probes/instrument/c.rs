//! Where probes go in C and C++.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::rewriter::{COMPARISONS, Rewriter, arithmetic, is_field, parent_kind, sides, walk};
use crate::search::probes::site::SiteKind;

/// Nodes that hold only constants, types or code that never runs.
const UNTOUCHED: [&str; 14] = [
    "array_declarator",
    "attribute_declaration",
    "bitfield_clause",
    "decltype",
    "enumerator_list",
    "gnu_asm_expression",
    "parameter_list",
    "preproc_call",
    "requires_clause",
    "sizeof_expression",
    "static_assert_declaration",
    "template_argument_list",
    "template_parameter_list",
    "type_descriptor",
];

struct Probes<'r, 'a> {
    rewriter: &'r mut Rewriter<'a>,
    /// The text of each macro. Brackets around a use can change the meaning of one that has none.
    macros: BTreeMap<&'a str, &'a str>,
}

pub fn instrument(rewriter: &mut Rewriter, root: Node) {
    let mut macros = BTreeMap::new();
    walk(root, |node| {
        if matches!(node.kind(), "preproc_def" | "preproc_function_def")
            && let Some(name) = node.child_by_field_name("name")
            && let Some(body) = node.child_by_field_name("value")
        {
            macros.insert(rewriter.text(name), rewriter.text(body));
        }
        true
    });
    let mut probes = Probes { rewriter, macros };
    walk(root, |node| {
        if node.kind() == "compound_statement" {
            walk(node, |inner| probes.visit(inner));
            return false;
        }
        !probes.is_constant(node)
    });
}

impl Probes<'_, '_> {
    /// Whether the compiler may need the node's value, or never runs it.
    fn is_constant(&self, node: Node) -> bool {
        let has_word = |words: &[&str]| {
            node.children(&mut node.walk())
                .any(|child| words.contains(&self.rewriter.text(child)))
        };
        match (node.kind(), parent_kind(node)) {
            ("function_definition", _) => has_word(&["constexpr", "consteval"]),
            ("declaration", _) => has_word(&["const", "constexpr", "static"]),
            ("condition_clause", _) => node
                .prev_sibling()
                .is_some_and(|word| word.kind() == "constexpr"),
            (_, "case_statement") if is_field(node, "value") => true,
            (_, "preproc_if" | "preproc_elif") if is_field(node, "condition") => true,
            (kind, _) => UNTOUCHED.contains(&kind),
        }
    }

    fn visit(&mut self, node: Node) -> bool {
        if self.is_constant(node) || node.is_error() {
            return false;
        }
        if node.kind() == "compound_statement" {
            self.block(node);
        } else if node.kind() == "case_statement" {
            let mut cursor = node.walk();
            if let Some(colon) = node.children(&mut cursor).find(|child| child.kind() == ":") {
                self.hit_after(colon);
            }
        } else if !node.has_error() {
            let is_compared = self.rewriter.sees_values() && self.comparison(node);
            if !is_compared && self.is_condition(node) && !self.uses_macro_with(node, ";{") {
                self.rewriter.call(node, "CAIRN_BRANCH", SiteKind::Branch);
            }
            if self.rewriter.sees_values() {
                self.value(node);
            }
        }
        true
    }

    fn block(&mut self, node: Node) {
        let is_counted = matches!(
            parent_kind(node),
            "switch_statement" | "if_statement" | "else_clause"
        );
        // An initialiser can pass for a block where a macro has misled the parser.
        let has_statement = self.rewriter.text(node).contains(';');
        if let Some(brace) = node.child(0).filter(|_| has_statement && !is_counted) {
            self.hit_after(brace);
        }
    }

    fn hit_after(&mut self, token: Node) {
        let (site, at) = (self.rewriter.site(SiteKind::Block), token.end_byte());
        self.rewriter.replace(at..at, format!("CAIRN_HIT({site});"));
    }

    fn is_logic(&self, node: Node) -> bool {
        node.kind() == "binary_expression" && matches!(self.rewriter.operator(node), "&&" | "||")
    }

    fn is_condition(&self, node: Node) -> bool {
        let is_simple = node.kind().ends_with("_expression") || node.kind() == "identifier";
        if !is_simple || self.is_logic(node) || node.kind() == "parenthesized_expression" {
            return false;
        }
        let mut outer = node;
        while let Some(parent) = outer.parent() {
            match parent.kind() {
                "parenthesized_expression" => outer = parent,
                "condition_clause" => {
                    return is_field(outer, "value") && parent_kind(parent) != "switch_statement";
                }
                // GNU's `a ?: b` gives the value of `a`.
                "conditional_expression" if parent.child_by_field_name("consequence").is_none() => {
                    return false;
                }
                _ => return self.is_logic(parent) || is_field(outer, "condition"),
            }
        }
        false
    }

    /// Whether the node names a macro that has one of `operators` outside brackets.
    fn uses_macro_with(&self, node: Node, operators: &str) -> bool {
        let is_loose = |body: &&str| {
            let mut depth = 0;
            body.chars().any(|letter| {
                depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
                depth == 0 && operators.contains(letter)
            })
        };
        let mut words = (self.rewriter.text(node))
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|word| self.macros.get(word).is_some_and(is_loose))
    }

    fn comparison(&mut self, node: Node) -> bool {
        let compares = node.kind() == "binary_expression"
            && COMPARISONS.contains(&self.rewriter.operator(node));
        let Some((mut left, mut right)) = sides(node).filter(|_| compares) else {
            return false;
        };
        let is_null = |side: Node| side.kind() == "null";
        if is_null(left) || is_null(right) || self.uses_macro_with(node, "?&|^<>=,;{") {
            return false;
        }
        let site = self
            .rewriter
            .call(node, "CAIRN_COMPARED", SiteKind::Comparison);
        // A `0` may stand for a null pointer, so it is left bare, as the right operand's default.
        if self.rewriter.text(left) == "0" {
            std::mem::swap(&mut left, &mut right);
        }
        self.rewriter
            .wrap(left, format!("CAIRN_SIDE({site}, 0, "), ")");
        if self.rewriter.text(right) != "0" {
            self.rewriter
                .wrap(right, format!("CAIRN_SIDE({site}, 1, "), ")");
        }
        true
    }

    fn value(&mut self, node: Node) {
        let kind = match (node.kind(), parent_kind(node)) {
            ("binary_expression", _) => arithmetic(self.rewriter.operator(node)),
            ("identifier", "subscript_argument_list") => Some(SiteKind::Variable),
            ("number_literal", "init_declarator") if self.rewriter.text(node) != "0" => {
                Some(SiteKind::Bound)
            }
            ("assignment_expression", "expression_statement") => return self.assignment(node),
            _ => None,
        };
        if let Some(kind) = kind
            && !self.uses_macro_with(node, "+-*/%?&|^<>=,;{")
        {
            self.rewriter.call(node, "CAIRN_VALUE", kind);
        }
    }

    fn assignment(&mut self, node: Node) {
        if let Some((variable, _)) = sides(node)
            && variable.kind() == "identifier"
            && !self.macros.contains_key(self.rewriter.text(variable))
            && !self.uses_macro_with(node, ";{")
        {
            let site = self.rewriter.site(SiteKind::Variable);
            let after = format!(", CAIRN_VALUE({site}, {})", self.rewriter.text(variable));
            self.rewriter.wrap(node, String::new(), &after);
        }
    }
}
