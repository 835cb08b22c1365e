//! Parses Markdown, with tables, footnotes and `$` formulas.

use std::collections::HashMap;

use pulldown_cmark::{Event, Options, Tag};

use super::document::{self, Element, MAX_NESTING, Node, TooDeep};
use super::raw_html;

pub fn parse(source: &str) -> Result<Vec<Node>, TooDeep> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_MATH
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES;
    let mut parser = Parser {
        events: pulldown_cmark::Parser::new_ext(source, options),
        html: raw_html::Parser::default(),
        footnote_numbers: HashMap::new(),
    };
    parser.children(0)
}

struct Parser<'a> {
    events: pulldown_cmark::Parser<'a>,
    html: raw_html::Parser,
    footnote_numbers: HashMap<String, usize>,
}

impl Parser<'_> {
    /// The nodes up to the end of the open tag.
    fn children(&mut self, depth: usize) -> Result<Vec<Node>, TooDeep> {
        if depth > MAX_NESTING {
            return Err(TooDeep);
        }
        let mut nodes = Vec::new();
        while let Some(event) = self.events.next() {
            let node = match event {
                Event::Start(Tag::HtmlBlock) => {
                    let source = self.literal_block();
                    nodes.extend(self.html.parse(&source)?);
                    continue;
                }
                Event::Html(source) | Event::InlineHtml(source) => {
                    nodes.extend(self.html.parse(&source)?);
                    continue;
                }
                Event::Start(Tag::CodeBlock(_)) => Node::CodeBlock(self.literal_block()),
                Event::Start(tag) => {
                    let children = self.children(depth + 1)?;
                    self.enclose(tag, children)
                }
                Event::End(_) => break,
                Event::Text(text) => Node::text(&text),
                Event::Code(code) => Node::Element(Element::Code, vec![Node::text(&code)]),
                Event::InlineMath(tex) => Node::Formula(tex.into_string()),
                Event::DisplayMath(tex) => Node::DisplayFormula(tex.into_string()),
                Event::FootnoteReference(name) => Node::FootnoteMark(self.footnote_number(&name)),
                Event::SoftBreak => Node::text("\n"),
                Event::HardBreak => Node::LineBreak,
                Event::Rule => Node::HorizontalRule,
                Event::TaskListMarker(_) => continue,
            };
            nodes.push(node);
        }
        Ok(nodes)
    }

    /// The text of the open block of code or HTML.
    fn literal_block(&mut self) -> String {
        let mut block = String::new();
        while let Some(Event::Text(text) | Event::Html(text)) = self.events.next() {
            block += &text;
        }
        block
    }

    fn enclose(&mut self, tag: Tag, mut children: Vec<Node>) -> Node {
        let element = match tag {
            Tag::Paragraph => Element::Paragraph,
            Tag::Heading { level, .. } => Element::Heading(level as u8),
            Tag::Strong => Element::Bold,
            Tag::Emphasis => Element::Italic,
            Tag::Strikethrough => Element::Strikethrough,
            Tag::BlockQuote(_) => Element::Quote,
            Tag::List(None) => Element::BulletList,
            Tag::List(Some(first)) => Element::NumberedList(first),
            Tag::Item => Element::Item,
            Tag::Table(_) => Element::Table,
            Tag::TableHead => {
                for cell in &mut children {
                    if let Node::Element(element, _) = cell {
                        *element = Element::HeaderCell;
                    }
                }
                Element::Row
            }
            Tag::TableRow => Element::Row,
            Tag::TableCell => Element::Cell(1),
            Tag::FootnoteDefinition(name) => Element::Footnote(self.footnote_number(&name)),
            Tag::Link {
                link_type: pulldown_cmark::LinkType::Email,
                dest_url,
                ..
            } => Element::Link(format!("mailto:{dest_url}")),
            Tag::Link { dest_url, .. } => Element::Link(dest_url.into_string()),
            Tag::Image { dest_url, .. } => {
                return Node::Image {
                    address: dest_url.into_string(),
                    description: document::plain_text(&children),
                };
            }
            _ => Element::Division,
        };
        Node::Element(element, children)
    }

    fn footnote_number(&mut self, name: &str) -> usize {
        let next = self.footnote_numbers.len() + 1;
        *self.footnote_numbers.entry(name.to_owned()).or_insert(next)
    }
}
