//! A statement's content, whatever format it was written in.

use std::path::PathBuf;

/// Deeper markup is refused: renderers recurse, and the sanitiser takes quadratic time on it.
pub const MAX_NESTING: usize = 100;

/// The markup nests deeper than [`MAX_NESTING`].
#[derive(Debug)]
pub struct TooDeep;

#[derive(Debug)]
pub enum Document {
    Markup(Vec<Node>),
    PlainText(String),
    Pdf(PathBuf),
}

#[derive(Debug, PartialEq)]
pub enum Node {
    Text(String),
    /// A formula within a line, as TeX.
    Formula(String),
    /// A formula on lines of its own, as TeX.
    DisplayFormula(String),
    CodeBlock(String),
    /// The author's own HTML, unsanitised. A tag may be closed in a later node.
    Html(String),
    LineBreak,
    /// LaTeX marks where paragraphs part, and does not enclose them.
    ParagraphBreak,
    HorizontalRule,
    FootnoteMark(usize),
    /// A Markdown picture, whose address may be anything.
    Image {
        address: String,
        description: String,
    },
    /// A LaTeX picture, by a file name that may lack its extension.
    Graphic(String),
    /// A TikZ drawing, which only TeX can draw.
    Drawing,
    Element(Element, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    Paragraph,
    /// Its level, from 1 to 6.
    Heading(u8),
    Bold,
    Italic,
    Underline,
    Strikethrough,
    Superscript,
    Subscript,
    Code,
    Link(String),
    Quote,
    BulletList,
    /// With the number of its first item.
    NumberedList(u64),
    Item,
    Table,
    Row,
    HeaderCell,
    /// With the number of columns that it spans.
    Cell(usize),
    Figure,
    /// A figure that the text flows around.
    SideFigure,
    Caption,
    Centred,
    /// A block with no look of its own.
    Division,
    Footnote(usize),
}

impl Node {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// The words and formulas of `nodes`, without their markup.
pub fn plain_text(nodes: &[Node]) -> String {
    let mut text = String::new();
    for node in nodes {
        match node {
            Node::Text(words) | Node::Formula(words) => text += words,
            Node::Element(_, children) => text += &plain_text(children),
            _ => {}
        }
    }
    text
}
