//! Turns Markdown into the plain LaTeX that problem statements use.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', character]),
            '\\' => out += "\\textbackslash{}",
            '~' => out += "\\textasciitilde{}",
            '^' => out += "\\textasciicircum{}",
            '<' => out += "\\textless{}",
            '>' => out += "\\textgreater{}",
            '|' => out += "\\textbar{}",
            _ => out.push(character),
        }
    }
    out
}

pub fn from_markdown(markdown: &str) -> String {
    let mut writer = Writer::default();
    for event in Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES) {
        writer.take(event);
    }
    writer.out.trim_end().to_owned() + "\n"
}

#[derive(Default)]
struct Writer {
    out: String,
    in_code: bool,
    in_picture: bool,
    /// Cells written so far in the table's row.
    cells: usize,
}

impl Writer {
    fn take(&mut self, event: Event) {
        let text = match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag).into(),
            _ if self.in_picture => return,
            Event::Text(text) if self.in_code => {
                text.replace("\\end{verbatim}", "\\end {verbatim}")
            }
            Event::Text(text) => escape(&text),
            Event::Html(html) | Event::InlineHtml(html) => escape(&without_tags(&html)),
            Event::Code(code) => format!("\\texttt{{{}}}", escape(&code)),
            Event::InlineMath(math) => format!("${math}$"),
            Event::DisplayMath(math) => format!("\\[{math}\\]"),
            Event::SoftBreak => "\n".into(),
            Event::HardBreak => "\\\\\n".into(),
            _ => return,
        };
        self.out += &text;
    }

    fn open(&mut self, tag: Tag) -> String {
        match tag {
            Tag::Heading {
                level: HeadingLevel::H1 | HeadingLevel::H2,
                ..
            } => "\\section*{",
            Tag::Heading { .. } => "\\subsection*{",
            Tag::BlockQuote(_) => "\\begin{quote}\n",
            Tag::CodeBlock(_) => {
                self.in_code = true;
                "\\begin{verbatim}\n"
            }
            Tag::List(Some(_)) => "\\begin{enumerate}\n",
            Tag::List(None) => "\\begin{itemize}\n",
            Tag::Item => "\\item{} ",
            Tag::Emphasis => "\\emph{",
            Tag::Strong => "\\textbf{",
            Tag::Table(alignments) => {
                let columns = alignments.iter().map(|alignment| match alignment {
                    Alignment::Center => "c|",
                    Alignment::Right => "r|",
                    _ => "l|",
                });
                return format!(
                    "\\begin{{tabular}}{{|{}}}\n\\hline\n",
                    columns.collect::<String>()
                );
            }
            Tag::TableCell => {
                self.cells += 1;
                if self.cells > 1 { " & " } else { "" }
            }
            Tag::Image { dest_url, .. } => {
                self.in_picture = true;
                return format!(
                    "\\includegraphics[width=0.6\\textwidth]{{{}}}",
                    dest_url.replace(['{', '}', '\\', '%'], "")
                );
            }
            _ => "",
        }
        .into()
    }

    fn close(&mut self, tag: TagEnd) -> &'static str {
        match tag {
            TagEnd::Paragraph | TagEnd::HtmlBlock => "\n\n",
            TagEnd::Heading(_) => "}\n\n",
            TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
            TagEnd::CodeBlock => {
                self.in_code = false;
                "\\end{verbatim}\n\n"
            }
            TagEnd::List(true) => "\\end{enumerate}\n\n",
            TagEnd::List(false) => "\\end{itemize}\n\n",
            TagEnd::Item => "\n",
            TagEnd::Emphasis | TagEnd::Strong => "}",
            TagEnd::Table => "\\end{tabular}\n\n",
            TagEnd::TableHead | TagEnd::TableRow => {
                self.cells = 0;
                " \\\\ \\hline\n"
            }
            TagEnd::Image => {
                self.in_picture = false;
                ""
            }
            _ => "",
        }
    }
}

fn without_tags(html: &str) -> String {
    let mut pieces = html.split('<');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        text + piece.split_once('>').map_or("", |(_, after)| after)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_and_mathematics_is_not() {
        let latex = from_markdown(
            "## Input\n\n100% of `a_b` has $a_i \\le 10^5$.\n\n| x | y |\n|---|--:|\n| 1 | 2 |\n",
        );
        let expected = "\\section*{Input}\n\n100\\% of \\texttt{a\\_b} has $a_i \\le 10^5$.\n\n\
            \\begin{tabular}{|l|r|}\n\\hline\nx & y \\\\ \\hline\n1 & 2 \\\\ \\hline\n\\end{tabular}\n";
        assert_eq!(latex, expected);
    }
}
