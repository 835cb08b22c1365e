//! Writes a document's nodes as HTML, which is not yet sanitised.

use super::{mathml, pictures};
use crate::problem::statement::assets::Assets;
use crate::problem::statement::document::{Element, Node};

const OPENING: [char; 4] = ['(', '[', '“', '‘'];
const CLOSING: [char; 10] = [')', ']', '”', '’', ',', '.', ';', ':', '!', '?'];
/// The text of the link that stands for a figure that is a PDF.
pub const PDF_FIGURE: &str = "Open the figure (PDF)";

pub fn write(nodes: &[Node], assets: &Assets) -> String {
    let mut html = String::new();
    // How many bytes of a text went with the formula before it.
    let mut taken = 0;
    for (index, node) in nodes.iter().enumerate() {
        let skipped = std::mem::take(&mut taken);
        match node {
            Node::Text(text) => html += &escape(&text[skipped..]),
            // A browser may break a line on either side of a formula, even at a bracket or comma.
            Node::Formula(_) => {
                let opening = html.split_off(html.trim_end_matches(OPENING).len());
                let after = match nodes.get(index + 1) {
                    Some(Node::Text(text)) => text,
                    _ => "",
                };
                taken = after.len() - after.trim_start_matches(CLOSING).len();
                let (formula, closing) = (write_node(node, assets), &after[..taken]);
                html += &if opening.is_empty() && closing.is_empty() {
                    formula
                } else {
                    format!("<span class=\"math-joined\">{opening}{formula}{closing}</span>")
                };
            }
            _ => html += &write_node(node, assets),
        }
    }
    html
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

fn write_node(node: &Node, assets: &Assets) -> String {
    match node {
        Node::Text(text) => escape(text),
        Node::Formula(tex) => mathml::inline(tex).unwrap_or_else(|| formula_source(tex)),
        Node::DisplayFormula(tex) => mathml::block(tex).unwrap_or_else(|| formula_source(tex)),
        Node::CodeBlock(code) => format!("<pre><code>{}</code></pre>\n", escape(code)),
        Node::Html(source) => source.clone(),
        Node::LineBreak => "<br>".into(),
        // The sanitiser's parser closes the paragraph.
        Node::ParagraphBreak => "<p>".into(),
        Node::HorizontalRule => "<hr>\n".into(),
        Node::FootnoteMark(number) => format!("<sup>{number}</sup>"),
        Node::Image {
            address,
            description,
        } => format!(
            "<img src=\"{}\" alt=\"{}\">",
            escape(address),
            escape(description)
        ),
        Node::Graphic(name) => graphic(name, assets),
        Node::Drawing => {
            "<span class=\"missing\">A TikZ drawing can’t be shown here.</span>".into()
        }
        Node::Element(element, children) => enclose(element, &write(children, assets)),
    }
}

/// A contestant can still read a formula that can't be converted.
fn formula_source(tex: &str) -> String {
    format!("<code class=\"math-source\">{}</code>", escape(tex))
}

fn graphic(name: &str, assets: &Assets) -> String {
    let media_type = pictures::find(assets, name).and_then(|path| pictures::media_type(&path));
    let name = escape(name);
    match media_type {
        Some("application/pdf") => format!("<a href=\"{name}\">{PDF_FIGURE}</a>"),
        Some(_) => format!("<img src=\"{name}\" alt=\"Figure\">"),
        None => format!("<span class=\"missing\">The picture {name} is not in the package.</span>"),
    }
}

fn enclose(element: &Element, inner: &str) -> String {
    let tag = match element {
        Element::Bold => "strong",
        Element::Italic => "em",
        Element::Underline => "u",
        Element::Strikethrough => "del",
        Element::Superscript => "sup",
        Element::Subscript => "sub",
        Element::Code => "code",
        Element::Quote => "blockquote",
        Element::BulletList => "ul",
        Element::NumberedList(1) => "ol",
        Element::Item => "li",
        Element::Table => "table",
        Element::Row => "tr",
        Element::HeaderCell => "th",
        Element::Cell(1) => "td",
        Element::Figure => "figure",
        Element::Caption => "figcaption",
        Element::Division => "div",
        Element::Paragraph => return format!("<p>{inner}</p>\n"),
        Element::Heading(level) => return format!("<h{level}>{inner}</h{level}>\n"),
        Element::Link(address) => return format!("<a href=\"{}\">{inner}</a>", escape(address)),
        Element::NumberedList(first) => return format!("<ol start=\"{first}\">{inner}</ol>"),
        Element::Cell(columns) => return format!("<td colspan=\"{columns}\">{inner}</td>"),
        Element::SideFigure => return format!("<figure class=\"aside\">{inner}</figure>"),
        Element::Centred => return format!("<div class=\"centred\">{inner}</div>"),
        Element::Footnote(number) => {
            return format!("<div class=\"footnote-definition\"><sup>{number}</sup> {inner}</div>");
        }
    };
    format!("<{tag}>{inner}</{tag}>")
}
