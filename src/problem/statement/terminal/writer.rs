//! Decides how each of a document's nodes looks in a terminal.

use anstyle::Style;

use super::formula;
use super::layout::{CODE, Layout};
use crate::base::style::{self, DIM};
use crate::base::text;
use crate::problem::statement::document::{self, Document, Element, Node};
use crate::problem::statement::raw_html::{self, Token};

pub fn render(document: &Document, width: usize) -> String {
    match document {
        Document::PlainText(source) => text::escape(source.trim_end().as_bytes()) + "\n",
        Document::Pdf(path) => format!("This is a PDF: {}\n", style::name(path.to_string_lossy())),
        Document::Markup(nodes) => {
            let mut writer = Writer {
                layout: Layout::new(width),
                list_depth: 0,
                html: HtmlState::default(),
            };
            writer.nodes(nodes, Style::new());
            if let Some(code) = writer.html.preformatted {
                writer.layout.verbatim(&code);
            }
            writer.layout.finish()
        }
    }
}

struct Writer {
    layout: Layout,
    list_depth: usize,
    html: HtmlState,
}

/// What the author's own tags have left open.
#[derive(Default)]
struct HtmlState {
    in_heading: bool,
    /// The end tag of the script or style that is being skipped.
    skip_until: Option<String>,
    /// The text so far of an open `<pre>`.
    preformatted: Option<String>,
}

impl Writer {
    fn nodes(&mut self, nodes: &[Node], style: Style) {
        for node in nodes {
            let layout = &mut self.layout;
            match node {
                Node::Text(text) => layout.text(text, style),
                Node::Formula(tex) => layout.phrase(&formula::to_unicode(tex), style),
                Node::DisplayFormula(tex) => layout.display(&formula::to_unicode(tex)),
                Node::CodeBlock(code) => layout.verbatim(code),
                Node::Html(source) => self.html(source, style),
                Node::LineBreak => layout.end_line(),
                Node::ParagraphBreak | Node::HorizontalRule => layout.end_paragraph(),
                Node::FootnoteMark(number) => layout.text(&format!("[{number}]"), DIM),
                Node::Image {
                    address,
                    description,
                } => layout.text(&format!("[picture: {description} {address}]"), DIM),
                Node::Graphic(name) => {
                    layout.end_paragraph();
                    layout.text(&format!("[picture: {name}]"), DIM);
                    layout.end_line();
                }
                Node::Drawing => layout.text("[picture]", DIM),
                Node::Element(element, children) => self.element(element, children, style),
            }
        }
    }

    fn element(&mut self, element: &Element, children: &[Node], style: Style) {
        match element {
            Element::Paragraph if self.list_depth > 0 => {
                self.nodes(children, style);
                self.layout.end_paragraph();
            }
            Element::Paragraph
            | Element::Figure
            | Element::SideFigure
            | Element::Centred
            | Element::Division => self.block(children, style),
            Element::Heading(_) => self.block(children, style.bold()),
            Element::Bold => self.nodes(children, style.bold()),
            Element::Italic | Element::Underline => self.nodes(children, style.italic()),
            Element::Strikethrough => self.surround("~~", children, "~~", style),
            Element::Superscript => self.surround("^", children, "", style),
            Element::Subscript => self.surround("_", children, "", style),
            // The marks stay, since without colour nothing else sets `.` or `(` apart.
            Element::Code => match children {
                [Node::Text(code)] => self.layout.phrase(&format!("`{code}`"), CODE),
                _ => self.nodes(children, CODE),
            },
            Element::Link(address) => {
                self.nodes(children, style);
                if document::plain_text(children) != address.trim_start_matches("mailto:") {
                    self.layout.text(&format!(" <{address}>"), DIM);
                }
            }
            Element::Quote => self.indented("   ", children, style),
            Element::BulletList => self.list(None, children, style),
            Element::NumberedList(first) => self.list(Some(*first), children, style),
            Element::Item => self.indented("•", children, style),
            Element::Footnote(number) => {
                self.layout.end_paragraph();
                self.indented(&format!("[{number}]"), children, style);
            }
            Element::Table => {
                self.layout.begin_table();
                self.nodes(children, style);
                self.layout.end_table();
            }
            Element::Row => {
                self.nodes(children, style);
                self.layout.end_row();
            }
            Element::HeaderCell | Element::Cell(_) => {
                self.nodes(children, style);
                self.layout.end_cell();
            }
            Element::Caption => {
                self.layout.end_line();
                self.nodes(children, DIM);
                self.layout.end_paragraph();
            }
        }
    }

    fn block(&mut self, children: &[Node], style: Style) {
        self.layout.end_paragraph();
        self.nodes(children, style);
        self.layout.end_paragraph();
    }

    fn surround(&mut self, before: &str, children: &[Node], after: &str, style: Style) {
        self.layout.text(before, style);
        self.nodes(children, style);
        self.layout.text(after, style);
    }

    fn indented(&mut self, marker: &str, children: &[Node], style: Style) {
        self.layout.indent(marker);
        self.nodes(children, style);
        self.layout.outdent();
    }

    fn list(&mut self, mut next_number: Option<u64>, items: &[Node], style: Style) {
        if self.list_depth == 0 {
            self.layout.end_paragraph();
        }
        self.list_depth += 1;
        for item in items {
            if let (Node::Element(Element::Item, children), Some(number)) = (item, &mut next_number)
            {
                self.indented(&format!("{number}."), children, style);
                *number += 1;
            } else {
                self.nodes(std::slice::from_ref(item), style);
            }
        }
        self.list_depth -= 1;
        if self.list_depth == 0 {
            self.layout.end_paragraph();
        }
    }

    fn html(&mut self, mut rest: &str, style: Style) {
        while let Some(token) = raw_html::next_token(&mut rest) {
            match token {
                Token::Tag { name, .. } if self.html.skip_until.as_ref() == Some(&name) => {
                    self.html.skip_until = None
                }
                _ if self.html.skip_until.is_some() => {}
                Token::Tag { name, .. } => self.html_tag(&name, style),
                Token::Text(text) => {
                    let text = raw_html::decode_entities(text);
                    match &mut self.html.preformatted {
                        Some(code) => *code += &text,
                        None if self.html.in_heading => self.layout.text(&text, style.bold()),
                        None => self.layout.text(&text, style),
                    }
                }
            }
        }
    }

    fn html_tag(&mut self, name: &str, style: Style) {
        let (layout, state) = (&mut self.layout, &mut self.html);
        match name {
            "script" | "style" | "title" => state.skip_until = Some(format!("/{name}")),
            "pre" => state.preformatted = Some(String::new()),
            "/pre" => layout.verbatim(&state.preformatted.take().unwrap_or_default()),
            "br" | "/div" => match &mut state.preformatted {
                Some(code) => code.push('\n'),
                None => layout.end_line(),
            },
            "h1" | "h2" | "h3" | "h4" | "/h1" | "/h2" | "/h3" | "/h4" => {
                layout.end_paragraph();
                state.in_heading = !name.starts_with('/');
            }
            "p" | "/p" | "ul" | "/ul" | "ol" | "/ol" => layout.end_paragraph(),
            "li" => {
                layout.end_line();
                layout.text("• ", style);
            }
            "sup" => layout.text("^", style),
            "sub" => layout.text("_", style),
            "img" => layout.text("[picture]", DIM),
            "table" => layout.begin_table(),
            "/td" | "/th" => layout.end_cell(),
            "/tr" => layout.end_row(),
            "/table" => layout.end_table(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rng::Rng;

    use crate::problem::{Statement, StatementFormat, empty_problem};

    fn styled(format: StatementFormat, source: &str) -> String {
        let folder = tempfile::TempDir::new().unwrap();
        let path = folder.path().join("problem");
        std::fs::write(&path, source).unwrap();
        std::fs::write(folder.path().join("part.tex"), "included").unwrap();
        let mut problem = empty_problem("p");
        problem.root = folder.path().into();
        render(
            &Statement::new(&path, format, &problem).parse().unwrap(),
            40,
        )
    }

    fn plain(format: StatementFormat, source: &str) -> String {
        anstream::adapter::strip_str(&styled(format, source)).to_string()
    }

    #[test]
    fn latex_follows_input_and_fills_in_default_arguments() {
        let source = r"\newcommand{\hi}[2][you]{#1 #2} \hi{a}, \hi[me]{b}, \input{part}";
        assert_eq!(
            plain(StatementFormat::Latex, source),
            "you a, me b, included\n"
        );
    }

    #[test]
    fn markdown_is_wrapped_with_its_lists_tables_and_formulas() {
        let source = "Read the *many* numbers, all of them ($1 \\le n$), `x`.\n\n## Input\n\n\
            1. one item that is long enough to wrap around\n   - inner\n2. two\n\n\
            | a | b |\n|---|---|\n| $x^2$ | &lt; |\n\n$$a_i$$\n\n```\n 1  2\n```\n";
        let shown = "Read the many numbers, all of them\n(1 ≤ n), `x`.\n\nInput\n\n\
            1. one item that is long enough to wrap\n   around\n   • inner\n2. two\n\n  \
            a   b\n  ──  ─\n  x²  <\n\n    aᵢ\n\n     1  2\n";
        assert_eq!(plain(StatementFormat::Markdown, source), shown);
    }

    #[test]
    fn latex_loses_its_commands_and_keeps_its_words() {
        let source = r#"\problemname{T} % a comment
            \newcommand{\most}[1]{10^{#1}}
            G\"{o}ta's ``\texttt{a\_b}''---50\% of \verb|%x|.
            \begin{Input} Up to $\most{9}$:
            \begin{itemize} \item one \item[2] two \end{itemize}
            \end{Input}
            \begin{tabular}{|l|l|} \hline Group & Points \\ \hline 1 & $n \le 5$ \\ \end{tabular}
            \includegraphics[width=2cm]{map.png}"#;
        let shown = "Göta’s “`a_b`”—50% of `%x`.\n\nInput\n\nUp to 10⁹:\n\n• one\n• 2 two\n\n  \
            Group  Points\n  ─────  ──────\n  1      n ≤ 5\n\n[picture: map.png]\n";
        assert_eq!(plain(StatementFormat::Latex, source), shown);
    }

    #[test]
    fn html_keeps_its_outline() {
        let source =
            "<style>p{}</style><h2>Input</h2><p>1 &le; n < $$$10^5$$$ &amp; more<pre>1\n2</pre>";
        assert_eq!(
            plain(StatementFormat::Html, source),
            "Input\n\n1 ≤ n < 10⁵ & more\n\n    1\n    2\n"
        );
    }

    #[test]
    fn deep_nesting_and_endless_recursion_come_to_an_end() {
        for start in [
            "{",
            "$\\frac{",
            "\\emph{",
            "> - ",
            "\\def\\a{\\a\\a x}\\a",
            "\\def\\b#1{\\b{#1#1}}\\b x",
        ] {
            for format in [StatementFormat::Markdown, StatementFormat::Latex] {
                assert!(
                    plain(format, &(start.repeat(30) + " end")).contains("end"),
                    "{start}"
                );
            }
        }
    }

    #[test]
    fn no_jumble_of_markup_panics_or_reaches_the_terminal_raw() {
        let pieces: Vec<&str> = "\\ { } $ $$ ^ _ & # [ ] % é 漢 \x07 &#7; \n\n \\\\ \\item \\verb \\frac \\sqrt \\\" \
            \\begin{tabular} \\end{tabular} \\begin{itemize} \\end{itemize} \\def\\a \\a #1 < > <pre> <table> </td> ` * |"
            .split(' ')
            .collect();
        let mut rng = Rng::new(1, "markup");
        for _ in 0..2000 {
            let source: String = (0..rng.index(25))
                .map(|_| pieces[rng.index(pieces.len())])
                .collect();
            for format in [
                StatementFormat::Markdown,
                StatementFormat::Latex,
                StatementFormat::Html,
            ] {
                let shown = styled(format, &source);
                assert!(!shown.contains('\x07'), "{source:?}");
            }
        }
    }
}
