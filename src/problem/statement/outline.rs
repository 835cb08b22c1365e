//! Renders a statement as plain text that keeps its outline, for a program to read.
//!
//! Headings start with `##` and items with `-`. Formulas stay TeX between dollars, code is between
//! backticks, and blocks are between fences. A paragraph is one line.

use super::document::{Element, Node};
use super::raw_html::{self, Token};

pub fn render(nodes: &[Node]) -> String {
    let mut writer = Writer::default();
    writer.nodes(nodes);
    writer.out
}

#[derive(Default)]
struct Writer {
    out: String,
    in_block: bool,
    /// The end tag of the script or style that is being skipped.
    skip_until: Option<String>,
    /// For each open `<span>`, what closes it.
    spans: Vec<&'static str>,
}

impl Writer {
    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Text(text) => self.text(text),
                Node::Formula(tex) | Node::DisplayFormula(tex) => self.text(&format!("${tex}$")),
                Node::CodeBlock(code) => self.out += &format!("\n```\n{}\n```\n", code.trim_end()),
                Node::Html(source) => self.html(source),
                Node::LineBreak => self.out.push('\n'),
                Node::ParagraphBreak | Node::HorizontalRule => self.out += "\n\n",
                Node::Element(element, children) => self.element(element, children),
                Node::FootnoteMark(_) | Node::Image { .. } | Node::Graphic(_) | Node::Drawing => {}
            }
        }
    }

    fn text(&mut self, text: &str) {
        if self.in_block {
            self.out += text;
        } else {
            self.out += &text.replace(['\n', '\r'], " ");
        }
    }

    fn element(&mut self, element: &Element, children: &[Node]) {
        let (before, after) = match element {
            Element::Footnote(_)
            | Element::Figure
            | Element::SideFigure
            | Element::Strikethrough => return,
            Element::Heading(_) => ("\n\n## ", "\n\n"),
            Element::Item => ("\n- ", "\n"),
            Element::Code => ("`", "`"),
            Element::Superscript => ("^{", "}"),
            Element::Subscript => ("_{", "}"),
            Element::Row => ("\n|", "\n"),
            Element::HeaderCell | Element::Cell(_) => (" ", " |"),
            Element::Bold | Element::Italic | Element::Underline | Element::Link(_) => ("", ""),
            _ if self.out.ends_with("\n- ") => ("", "\n\n"),
            _ => ("\n\n", "\n\n"),
        };
        self.out += before;
        self.nodes(children);
        self.out += after;
    }

    fn html(&mut self, mut rest: &str) {
        while let Some(token) = raw_html::next_token(&mut rest) {
            match token {
                Token::Tag { name, .. } if self.skip_until.as_ref() == Some(&name) => {
                    self.skip_until = None
                }
                _ if self.skip_until.is_some() => {}
                Token::Tag { name, source } => self.tag(&name, source),
                Token::Text(text) => self.text(&raw_html::decode_entities(text)),
            }
        }
    }

    fn tag(&mut self, name: &str, source: &str) {
        let mark = match name {
            "script" | "style" | "title" | "del" | "button" => {
                self.skip_until = Some(format!("/{name}"));
                ""
            }
            "pre" | "/pre" => {
                self.in_block = name == "pre";
                if self.out.ends_with('\n') {
                    "```\n"
                } else {
                    "\n```\n"
                }
            }
            "br" => "\n",
            "sup" => "^{",
            "sub" => "_{",
            "/sup" | "/sub" => "}",
            "/div" if self.in_block && !self.out.ends_with('\n') => "\n",
            // A `<` that was left bare in a formula, as in `<var>a<b</var>`, swallows the end tag.
            _ if let Some(formula) = source.strip_suffix("</var>") => {
                self.text(&raw_html::decode_entities(formula));
                "$"
            }
            _ if self.in_block => "",
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "\n\n## ",
            "/h1" | "/h2" | "/h3" | "/h4" | "/h5" | "/h6" | "p" | "/p" | "div" | "/div" | "ul"
            | "/ul" | "ol" | "/ol" | "tr" | "section" => "\n\n",
            "li" => "\n- ",
            "/li" | "/td" | "/th" => "\n",
            "var" | "/var" => "$",
            "code" | "/code" | "tt" | "/tt" | "samp" | "/samp" => "`",
            // The classes that Codeforces and Kattis mark formulas and code with.
            "span" => {
                let classes = [
                    ("tex-span", "$"),
                    ("tex-font-style-tt", "`"),
                    ("ttfamily", "`"),
                ];
                self.spans.push(
                    classes
                        .iter()
                        .find(|(class, _)| source.contains(class))
                        .map_or("", |(_, mark)| mark),
                );
                self.spans[self.spans.len() - 1]
            }
            "/span" => self.spans.pop().unwrap_or_default(),
            _ => "",
        };
        self.out += mark;
    }
}
