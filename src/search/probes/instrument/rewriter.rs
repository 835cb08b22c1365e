//! Collects the text to put around a source's expressions, and numbers the sites.

use std::ops::Range;

use tree_sitter::Node;

use crate::search::probes::site::{Detail, SiteKind};

pub const COMPARISONS: [&str; 6] = ["<", "<=", "==", "!=", ">=", ">"];

pub struct Rewriter<'a> {
    pub source: &'a str,
    pub detail: Detail,
    sites: Vec<SiteKind>,
    edits: Vec<Edit>,
}

struct Edit {
    span: Range<usize>,
    /// Among edits at one place: closings, inner first, and then openings, outer first.
    rank: isize,
    text: String,
}

impl<'a> Rewriter<'a> {
    pub fn new(source: &'a str, detail: Detail) -> Self {
        Self {
            source,
            detail,
            sites: Vec::new(),
            edits: Vec::new(),
        }
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of the node's `operator` field.
    pub fn operator(&self, node: Node) -> &'a str {
        let operator = node.child_by_field_name("operator");
        operator.map_or("", |operator| self.text(operator))
    }

    pub fn sees_values(&self) -> bool {
        self.detail == Detail::Everything
    }

    pub fn site(&mut self, kind: SiteKind) -> usize {
        self.sites.push(kind);
        self.sites.len() - 1
    }

    /// Of two wrappings of one span, the earlier is the outer.
    pub fn wrap(&mut self, node: Node, opening: String, closing: &str) {
        let (start, end) = (node.start_byte(), node.end_byte());
        self.replace(start..start, opening);
        self.edits.push(Edit {
            span: end..end,
            rank: -(self.edits.len() as isize),
            text: closing.into(),
        });
    }

    /// Wraps `node` in a call of `probe` for a new site.
    pub fn call(&mut self, node: Node, probe: &str, kind: SiteKind) -> usize {
        let site = self.site(kind);
        self.wrap(node, format!("{probe}({site}, "), ")");
        site
    }

    pub fn replace(&mut self, span: Range<usize>, text: String) {
        let rank = self.edits.len() as isize;
        self.edits.push(Edit { span, rank, text });
    }

    pub fn finish(mut self) -> (String, Vec<SiteKind>) {
        self.edits.sort_by_key(|edit| (edit.span.start, edit.rank));
        let (mut text, mut done) = (String::new(), 0);
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        for edit in &self.edits {
            text += self.source.get(done..edit.span.start).unwrap_or_default();
            // As in `return(a)+b`.
            if text.ends_with(is_word) && edit.text.starts_with(is_word) {
                text.push(' ');
            }
            text += &edit.text;
            done = done.max(edit.span.end);
        }
        (text + &self.source[done..], self.sites)
    }
}

/// The kind of site that the result of `operator` is, if it is arithmetic.
pub fn arithmetic(operator: &str) -> Option<SiteKind> {
    match operator {
        "+" | "-" | "*" | "/" | "//" | "**" => Some(SiteKind::Arithmetic),
        "%" => Some(SiteKind::Remainder),
        _ => None,
    }
}

/// Walks in the order of the text, entering the nodes for which `look` says so.
pub fn walk<'t>(root: Node<'t>, mut look: impl FnMut(Node<'t>) -> bool) {
    let mut stack = vec![root];
    while let Some(node) = stack.pop() {
        if look(node) {
            let first = stack.len();
            stack.extend(node.named_children(&mut node.walk()));
            stack[first..].reverse();
        }
    }
}

pub fn parent_kind<'t>(node: Node<'t>) -> &'t str {
    node.parent().map_or("", |parent| parent.kind())
}

/// Whether `node` is its parent's `field`.
pub fn is_field(node: Node, field: &str) -> bool {
    node.parent()
        .and_then(|parent| parent.child_by_field_name(field))
        == Some(node)
}

pub fn sides(node: Node) -> Option<(Node, Node)> {
    node.child_by_field_name("left")
        .zip(node.child_by_field_name("right"))
}
