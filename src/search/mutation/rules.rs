//! The slips that mutants imitate, as rules on the nodes of a syntax tree.
//!
//! Each mutant costs a compile, so the rules favour near misses, which weak
//! tests let through, over gross changes that any test catches.

use tree_sitter::Node;

use super::edit::{Edit, MutationKind, one_line};
use super::grammar::Grammar;

#[rustfmt::skip]
const COMPARISONS: &[(&str, &str)] = &[
    ("<", "<="), ("<=", "<"), (">", ">="), (">=", ">"), ("==", "!="), ("!=", "=="),
    ("in", "not in"), ("not in", "in"), ("is", "is not"), ("is not", "is"),
];
#[rustfmt::skip]
const OPERATORS: &[(&str, &str)] = &[
    ("+", "-"), ("-", "+"), ("*", "+"), ("/", "*"), ("//", "*"), ("%", "/"), ("**", "*"),
    ("&", "|"), ("|", "&"), ("^", "|"), ("<<", ">>"), (">>", "<<"),
    ("&&", "||"), ("||", "&&"), ("and", "or"), ("or", "and"), ("++", "--"), ("--", "++"),
    ("+=", "-="), ("-=", "+="), ("*=", "+="), ("/=", "*="), ("//=", "*="), ("%=", "+="),
    ("&=", "|="), ("|=", "&="), ("^=", "|="), ("<<=", ">>="), (">>=", "<<="),
];
#[rustfmt::skip]
const FUNCTIONS: &[(&str, &str)] = &[
    ("min", "max"), ("max", "min"), ("any", "all"), ("all", "any"),
    ("lower_bound", "upper_bound"), ("upper_bound", "lower_bound"),
    ("bisect_left", "bisect_right"), ("bisect_right", "bisect_left"),
];
#[rustfmt::skip]
const RUST_TYPES: &[(&str, &str)] = &[
    ("i128", "i64"), ("u128", "u64"), ("i64", "i32"), ("u64", "u32"), ("i32", "i16"), ("u32", "u16"), ("f64", "f32"),
];
#[rustfmt::skip]
const CPP_TYPES: &[(&str, &str)] = &[
    ("__int128", "long long"), ("long long", "int"), ("long long int", "int"), ("long", "int"),
    ("unsigned long long", "unsigned"), ("int64_t", "int32_t"), ("uint64_t", "uint32_t"),
    ("long double", "float"), ("double", "float"),
];
/// Calls that bear on speed or on debugging, and never on an answer.
#[rustfmt::skip]
const INERT_CALLS: &[&str] = &[
    "sync_with_stdio", "tie", "reserve", "with_capacity", "setrecursionlimit", "stack_size",
    "assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq", "eprint", "eprintln",
];
/// Above this a constant is a size or a modulus, and one more is never a slip.
const SMALL_CONSTANT: u128 = 100;

fn text<'s>(node: Node, source: &'s str) -> &'s str {
    source.get(node.byte_range()).unwrap_or_default()
}

fn swap(table: &[(&str, &'static str)], word: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|(from, _)| *from == word)
        .map(|&(_, to)| to)
}

/// The last name in what a call calls: `max` of `std::max` or of `a.max`.
fn callee(call: Node) -> Option<Node> {
    let mut node = call.child_by_field_name("function")?;
    while let Some(inner) = ["field", "name", "attribute", "function"]
        .iter()
        .find_map(|field| node.child_by_field_name(field))
    {
        node = inner;
    }
    Some(node)
}

/// Whether nothing under `node` is worth changing.
pub fn is_inert(node: Node, source: &str) -> bool {
    match node.kind() {
        "attribute_item"
        | "inner_attribute_item"
        | "use_declaration"
        | "macro_definition"
        | "decorator"
        | "assert_statement"
        | "static_assert_declaration" => true,
        "return_statement" => text(node, source) == "return 0;" && is_in_main(node, source),
        "expression_statement" => node
            .named_child(0)
            .is_some_and(|inner| is_inert(inner, source)),
        // `std::tie(a, b)` unpacks a pair, unlike `cin.tie(0)`.
        "call_expression" | "call" => callee(node).is_some_and(|name| {
            let name = text(name, source);
            INERT_CALLS.contains(&name) && (name != "tie" || !text(node, source).contains(','))
        }),
        _ => false,
    }
}

fn is_in_main(node: Node, source: &str) -> bool {
    let function = node.parent().and_then(|block| block.parent());
    function
        .and_then(|function| function.child_by_field_name("declarator"))
        .is_some_and(|declarator| text(declarator, source).starts_with("main("))
}

pub fn edits(grammar: Grammar, node: Node, source: &str) -> Vec<Edit> {
    let mut rules = EditCollector {
        grammar,
        source,
        edits: Vec::new(),
    };
    match node.kind() {
        "binary_expression"
        | "binary_operator"
        | "boolean_operator"
        | "comparison_operator"
        | "compound_assignment_expr"
        | "assignment_expression"
        | "augmented_assignment"
        | "update_expression" => {
            rules.operators(node);
        }
        "unary_expression" | "unary_operator" | "not_operator" => rules.negation(node),
        "range_expression" => rules.rust_range(node),
        "call_expression" | "call" => rules.call(node),
        "integer_literal" | "float_literal" | "number_literal" | "integer" | "float" => {
            rules.number(node)
        }
        "true" | "false" => rules.boolean(node),
        "expression_statement" | "break_statement" | "continue_statement" => rules.statement(node),
        "primitive_type" | "sized_type_specifier" | "type_identifier" | "identifier" => {
            rules.number_type(node)
        }
        _ => {}
    }
    rules.edits
}

struct EditCollector<'s> {
    grammar: Grammar,
    source: &'s str,
    edits: Vec<Edit>,
}

impl<'s> EditCollector<'s> {
    fn text(&self, node: Node) -> &'s str {
        text(node, self.source)
    }

    fn replace(&mut self, kind: MutationKind, node: Node, text: impl Into<String>) {
        if self.source.get(node.byte_range()).is_some() {
            self.edits.push(Edit {
                kind,
                span: node.byte_range(),
                text: text.into(),
            });
        }
    }

    /// Moves a bound by one. A literal is left to the rule for constants.
    fn shift(&mut self, bound: Node, by: &str) {
        if !self.text(bound).bytes().all(|byte| byte.is_ascii_digit()) {
            self.replace(
                MutationKind::Bound,
                bound,
                format!("{} {by}", self.text(bound)),
            );
        }
    }

    fn operators(&mut self, node: Node) {
        for token in node
            .children(&mut node.walk())
            .filter(|child| !child.is_named())
        {
            let word = self.text(token);
            if let Some(other) = swap(COMPARISONS, word) {
                self.replace(MutationKind::Comparison, token, other);
                let ends_loop = node
                    .parent()
                    .is_some_and(|parent| parent.kind() == "for_statement");
                if word == "<"
                    && ends_loop
                    && let Some(bound) = node.child_by_field_name("right")
                {
                    self.shift(bound, "- 1");
                }
            } else if let Some(other) =
                swap(OPERATORS, word).filter(|_| !self.is_stream(node, word))
            {
                // In Python `/` would give a float.
                let is_python_modulo = self.grammar == Grammar::Python && word == "%";
                let other = if is_python_modulo { "//" } else { other };
                self.replace(MutationKind::Operator, token, other);
            }
        }
    }

    fn is_stream(&self, node: Node, operator: &str) -> bool {
        let first = self
            .text(node)
            .split(['<', '>'])
            .next()
            .unwrap_or_default()
            .trim();
        matches!(operator, "<<" | ">>")
            && ["cin", "cout", "cerr"].contains(&first.trim_start_matches("std::"))
    }

    fn negation(&mut self, node: Node) {
        if let (Some(sign), Some(operand)) = (node.child(0), node.child(1))
            && matches!(self.text(sign), "-" | "!" | "not" | "~")
        {
            self.replace(MutationKind::Operator, node, self.text(operand));
        }
    }

    fn rust_range(&mut self, node: Node) {
        let children: Vec<Node> = node.children(&mut node.walk()).collect();
        let [.., dots, end] = children[..] else {
            return;
        };
        match self.text(dots) {
            ".." => {
                self.replace(MutationKind::Bound, dots, "..=");
                self.shift(end, "- 1");
            }
            "..=" => self.replace(MutationKind::Bound, dots, ".."),
            _ => {}
        }
    }

    fn call(&mut self, node: Node) {
        let Some(name) = callee(node) else { return };
        if let Some(other) = swap(FUNCTIONS, self.text(name)) {
            self.replace(MutationKind::Operator, name, other);
        }
        if self.grammar == Grammar::Python
            && self.text(name) == "range"
            && let Some(arguments) = node.child_by_field_name("arguments")
            && let Some(stop) = arguments.named_child(1).or(arguments.named_child(0))
        {
            self.shift(stop, "+ 1");
            self.shift(stop, "- 1");
        }
    }

    fn number(&mut self, node: Node) {
        // In Rust's `pair.0` the number names a field.
        let names_field = node
            .parent()
            .and_then(|parent| parent.child_by_field_name("field"))
            == Some(node);
        let literal = self.text(node).replace(['_', '\''], "");
        let (sign, digits) = literal.split_at(usize::from(literal.starts_with('-')));
        let (digits, suffix) = digits.split_at(
            digits
                .find(|letter: char| "iuflIUFL".contains(letter))
                .unwrap_or(digits.len()),
        );
        if let Ok(value) = digits.parse::<u128>() {
            let above = (value <= SMALL_CONSTANT && !(names_field && value > 0)).then(|| value + 1);
            for other in [above, value.checked_sub(1)].into_iter().flatten() {
                self.replace(
                    MutationKind::Constant,
                    node,
                    format!("{sign}{other}{suffix}"),
                );
            }
        } else if let Ok(value) = digits.parse::<f64>() {
            // An epsilon grows a thousandfold, since doubling one changes nothing.
            let other = if value == 0.0 {
                1.0
            } else if value < 1e-3 {
                value * 1000.0
            } else {
                value * 0.5
            };
            self.replace(
                MutationKind::Constant,
                node,
                format!("{sign}{other:?}{suffix}"),
            );
        }
    }

    fn boolean(&mut self, node: Node) {
        let opposites = [
            ("true", "false"),
            ("false", "true"),
            ("True", "False"),
            ("False", "True"),
        ];
        if let Some(other) = swap(&opposites, self.text(node)) {
            self.replace(MutationKind::Constant, node, other);
        }
    }

    fn statement(&mut self, node: Node) {
        let inner = node.named_child(0).map_or("", |inner| inner.kind());
        let nothing = match self.grammar {
            // A Rust `if` or loop is an expression statement too, but has no semicolon.
            Grammar::Rust if self.text(node).ends_with(';') => "",
            Grammar::Cpp => ";",
            Grammar::Python if inner != "string" => "pass",
            _ => return,
        };
        self.replace(MutationKind::Statement, node, nothing);
    }

    fn number_type(&mut self, node: Node) {
        let name = one_line(self.text(node));
        let parent = node.parent().map_or("", |parent| parent.kind());
        match self.grammar {
            // Rust never converts by itself, so a type narrowed in one place would not compile.
            Grammar::Rust => {
                if let Some(narrower) = swap(RUST_TYPES, &name) {
                    self.replace(MutationKind::Types, node, narrower);
                }
            }
            Grammar::Cpp if parent != "sized_type_specifier" => match swap(CPP_TYPES, &name) {
                Some(narrower) => self.replace(MutationKind::Type, node, narrower),
                None if name == "int" && parent != "function_definition" => {
                    self.replace(MutationKind::Types, node, "short")
                }
                None => {}
            },
            _ => {}
        }
    }
}
