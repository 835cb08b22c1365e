//! Writes Markdown, with `$` formulas, onto a page.

use anstyle::Style;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::page::{CODE, ITALIC, Page};
use super::{html, math};
use crate::base::style::DIM;

pub fn write(source: &str, page: &mut Page) {
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
    let mut writer = Writer {
        page,
        styles: Vec::new(),
        lists: Vec::new(),
        links: Vec::new(),
        block: None,
    };
    for event in Parser::new_ext(source, options) {
        writer.event(event);
    }
}

struct Writer<'a> {
    page: &'a mut Page,
    styles: Vec<Style>,
    /// For each open list, the next item's number if it has numbers.
    lists: Vec<Option<u64>>,
    links: Vec<String>,
    /// The block of code or HTML being gathered.
    block: Option<String>,
}

impl Writer<'_> {
    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn event(&mut self, event: Event) {
        let style = self.style();
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::Html(text) => match &mut self.block {
                Some(block) => *block += &text,
                None => self.page.text(&text, style),
            },
            // The marks stay, since without colour nothing else sets `.` or `(` apart.
            Event::Code(code) => self.page.phrase(&format!("`{code}`"), CODE),
            Event::InlineMath(formula) => self.page.phrase(&math::to_unicode(&formula), style),
            Event::DisplayMath(formula) => self.page.display(&math::to_unicode(&formula)),
            Event::InlineHtml(tag) => html::write(&tag, self.page),
            Event::FootnoteReference(name) => self.page.text(&format!("[{name}]"), DIM),
            Event::SoftBreak => self.page.text(" ", style),
            Event::HardBreak => self.page.end_line(),
            Event::Rule | Event::TaskListMarker(_) => self.page.end_paragraph(),
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } => {
                self.page.end_paragraph();
                self.styles.push(self.style().bold());
            }
            Tag::Strong => self.styles.push(self.style().bold()),
            Tag::Emphasis => self.styles.push(self.style() | ITALIC.get_effects()),
            Tag::CodeBlock(_) | Tag::HtmlBlock => self.block = Some(String::new()),
            Tag::BlockQuote(_) => self.page.indent("   "),
            Tag::FootnoteDefinition(name) => self.page.indent(&format!("[{name}]")),
            Tag::List(first) => self.lists.push(first),
            Tag::Item => match self.lists.last_mut() {
                Some(Some(number)) => {
                    self.page.indent(&format!("{number}."));
                    *number += 1;
                }
                _ => self.page.indent("•"),
            },
            Tag::Table(_) => self.page.begin_table(),
            Tag::Link { dest_url, .. } => self.links.push(format!(" <{dest_url}>")),
            Tag::Image { dest_url, .. } => {
                self.page.text("[picture: ", DIM);
                self.links.push(format!(" {dest_url}]"));
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph => self.page.end_paragraph(),
            TagEnd::Heading(_) => {
                self.styles.pop();
                self.page.end_paragraph();
            }
            TagEnd::Strong | TagEnd::Emphasis => _ = self.styles.pop(),
            TagEnd::CodeBlock => self.page.verbatim(&self.block.take().unwrap_or_default()),
            TagEnd::HtmlBlock => {
                html::write(&self.block.take().unwrap_or_default(), self.page);
                self.page.end_paragraph();
            }
            TagEnd::BlockQuote(_) | TagEnd::FootnoteDefinition | TagEnd::Item => {
                self.page.outdent()
            }
            TagEnd::List(_) => {
                self.lists.pop();
                if self.lists.is_empty() {
                    self.page.end_paragraph();
                }
            }
            TagEnd::TableCell => self.page.end_cell(),
            TagEnd::TableHead | TagEnd::TableRow => self.page.end_row(),
            TagEnd::Table => self.page.end_table(),
            TagEnd::Link | TagEnd::Image => {
                self.page.text(&self.links.pop().unwrap_or_default(), DIM)
            }
            _ => {}
        }
    }
}
