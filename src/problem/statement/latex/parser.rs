//! Turns LaTeX's commands and environments into a document's nodes.

use std::mem::take;

use unicode_normalization::UnicodeNormalization;

use super::preprocess::{VERBATIM_COMMAND, Verbatim, preprocess};
use super::scanner::Scanner;
use super::symbols;
use crate::problem::statement::assets::Assets;
use crate::problem::statement::document::{self, Element, MAX_NESTING, Node, TooDeep};

type Parsed<T = Vec<Node>> = Result<T, TooDeep>;

pub fn parse(source: &str, assets: &Assets) -> Parsed {
    let preprocessed = preprocess(source, assets);
    let text = preprocessed.text.as_str();
    let body = text
        .split_once("\\begin{document}")
        .map_or(text, |(_, body)| body);
    check_nesting(body)?;
    let mut parser = Parser {
        verbatim: preprocessed.verbatim,
        footnotes: Vec::new(),
        // Numbered beforehand, since a reference may come before its figure.
        figure_labels: body.split("\\caption").skip(1).map(first_label).collect(),
        open_elements: Vec::new(),
        depth: 0,
    };
    let mut nodes = vec![Node::ParagraphBreak];
    parser.append(body.trim(), &mut nodes)?;
    nodes.append(&mut parser.footnotes);
    Ok(nodes)
}

/// Refuses in one pass what the parser would scan once for each level.
fn check_nesting(source: &str) -> Parsed<()> {
    let mut scanner = Scanner::new(source);
    let mut depth = 0usize;
    while let Some(character) = scanner.character() {
        let command = if character == '\\' {
            scanner.command_name()
        } else {
            ""
        };
        if character == '{' || command == "begin" {
            depth += 1;
        } else if character == '}' || command == "end" {
            depth = depth.saturating_sub(1);
        }
        if depth > MAX_NESTING {
            return Err(TooDeep);
        }
    }
    Ok(())
}

fn first_label(source: &str) -> &str {
    source
        .split_once("\\label")
        .map_or("", |(_, rest)| Scanner::new(rest).argument())
}

/// How many arguments to drop of a command that only concerns the printed page.
fn layout_arguments(command: &str) -> usize {
    match command {
        "problemname" | "label" | "vspace" | "hspace" | "phantom" | "color" | "textcolor"
        | "cellcolor" | "rowcolor" | "usepackage" | "documentclass" | "usetikzlibrary"
        | "tikzset" | "lstset" | "cline" | "graphicspath" | "minipage" | "parbox" | "scalebox"
        | "raisebox" | "captionsetup" | "pagestyle" | "selectlanguage" | "end" => 1,
        "DeclareTextSymbolDefault"
        | "setlength"
        | "setcounter"
        | "resizebox"
        | "rule"
        | "multirow"
        | "multicolumn" => 2,
        "definecolor" => 3,
        _ => 0,
    }
}

/// The element that a command such as `\textbf` puts around its argument.
fn enclosing_element(command: &str) -> Option<Element> {
    Some(match command {
        "textbf" => Element::Bold,
        "emph" | "textit" | "textsl" => Element::Italic,
        "texttt" => Element::Code,
        "underline" => Element::Underline,
        "sout" => Element::Strikethrough,
        "textsuperscript" => Element::Superscript,
        "textsubscript" => Element::Subscript,
        _ => return None,
    })
}

/// The element that a command such as `\bf` puts around the rest of its group.
fn font_switch(command: &str) -> Option<Element> {
    Some(match command {
        "bf" | "bfseries" => Element::Bold,
        "em" | "it" | "itshape" | "sl" => Element::Italic,
        "tt" | "ttfamily" => Element::Code,
        _ => return None,
    })
}

fn push_text(out: &mut Vec<Node>, text: &str) {
    match out.last_mut() {
        Some(Node::Text(last)) => *last += text,
        Some(Node::ParagraphBreak) if text == " " => {}
        _ => out.push(Node::text(text)),
    }
}

fn push_block(out: &mut Vec<Node>, block: Node) {
    out.extend([block, Node::ParagraphBreak]);
}

fn heading(title: &str) -> Node {
    Node::Element(Element::Heading(2), vec![Node::text(title)])
}

struct Parser<'a> {
    verbatim: Vec<Verbatim>,
    footnotes: Vec<Node>,
    /// The label of each caption.
    figure_labels: Vec<&'a str>,
    open_elements: Vec<Element>,
    depth: usize,
}

impl Parser<'_> {
    fn append(&mut self, source: &str, out: &mut Vec<Node>) -> Parsed<()> {
        if self.depth > MAX_NESTING {
            return Err(TooDeep);
        }
        self.depth += 1;
        let scanner = &mut Scanner::new(source);
        loop {
            if scanner.is_at_paragraph_end() {
                scanner.blanks();
                out.push(Node::ParagraphBreak);
            } else if !scanner.blanks().is_empty() {
                push_text(out, " ");
            }
            let is_prose = !self.open_elements.contains(&Element::Code);
            match scanner.character() {
                None => break,
                Some('\\') => self.command(scanner, out)?,
                Some('{') => self.append(scanner.until("}"), out)?,
                Some('}') => {}
                // Polygon marks a formula with three dollars, and a displayed one with six.
                Some('$') if scanner.eat("$$$$$") => {
                    out.push(Node::DisplayFormula(scanner.until("$$$$$$").into()))
                }
                Some('$') if scanner.eat("$$") => {
                    out.push(Node::Formula(scanner.until("$$$").into()))
                }
                Some('$') if scanner.eat("$") => {
                    out.push(Node::DisplayFormula(scanner.until("$$").into()))
                }
                Some('$') => out.push(Node::Formula(scanner.until("$").into())),
                Some('~') => push_text(out, "\u{a0}"),
                Some('`') if is_prose && scanner.eat("`") => push_text(out, "“"),
                Some('`') if is_prose => push_text(out, "‘"),
                Some('\'') if is_prose && scanner.eat("'") => push_text(out, "”"),
                Some('\'') if is_prose => push_text(out, "’"),
                Some('-') if is_prose && scanner.eat("--") => push_text(out, "—"),
                Some('-') if is_prose && scanner.eat("-") => push_text(out, "–"),
                Some(character) => push_text(out, character.encode_utf8(&mut [0; 4])),
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn nodes(&mut self, source: &str) -> Parsed {
        let mut nodes = Vec::new();
        self.append(source, &mut nodes)?;
        Ok(nodes)
    }

    fn element(&mut self, element: Element, source: &str) -> Parsed<Node> {
        self.open_elements.push(element.clone());
        let children = self.nodes(source)?;
        self.open_elements.pop();
        Ok(Node::Element(element, children))
    }

    fn command(&mut self, scanner: &mut Scanner, out: &mut Vec<Node>) -> Parsed<()> {
        let name = scanner.command_name();
        if name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            scanner.eat("*");
            // Blanks after a name only end the name.
            if !scanner.is_at_paragraph_end() {
                scanner.blanks();
            }
        }
        if let Some(symbol) = symbols::text_symbol(name) {
            push_text(out, symbol);
        } else if let Some(mark) = symbols::accent(name) {
            let letter = document::plain_text(&self.nodes(scanner.argument())?);
            let accented = match letter.as_str() {
                "" => name.to_owned(),
                // The dotless i is only written to make room for the accent.
                _ => (letter.replace('ı', "i") + mark).nfc().collect(),
            };
            push_text(out, &accented);
        } else if let Some(element) = enclosing_element(name) {
            out.push(self.element(element, scanner.argument())?);
        } else if let Some(element) = font_switch(name) {
            if !self.open_elements.contains(&element) {
                out.push(self.element(element, take(&mut scanner.rest))?);
            }
        } else {
            self.structural_command(name, scanner, out)?;
        }
        Ok(())
    }

    fn structural_command(
        &mut self,
        name: &str,
        scanner: &mut Scanner,
        out: &mut Vec<Node>,
    ) -> Parsed<()> {
        match name {
            "begin" => self.environment(scanner, out)?,
            "section" => push_block(out, self.element(Element::Heading(2), scanner.argument())?),
            "subsection" | "subsubsection" | "paragraph" => {
                push_block(out, self.element(Element::Heading(3), scanner.argument())?)
            }
            "InputFile" | "OutputFile" | "Interaction" | "Scoring" | "Note" | "Notes" => {
                push_block(out, heading(name.trim_end_matches("File")))
            }
            "par" | "bigskip" | "medskip" => out.push(Node::ParagraphBreak),
            "newline" | "linebreak" | "item" => out.push(Node::LineBreak),
            "\\" => {
                scanner.optional_argument();
                out.push(Node::LineBreak);
            }
            "(" => out.push(Node::Formula(scanner.until("\\)").into())),
            "[" => out.push(Node::DisplayFormula(scanner.until("\\]").into())),
            "ensuremath" => out.push(Node::Formula(scanner.argument().into())),
            "url" => {
                let address = scanner.argument().replace('\\', "");
                out.push(Node::Element(
                    Element::Link(address.clone()),
                    vec![Node::Text(address)],
                ));
            }
            "href" => {
                let address = scanner.argument().replace('\\', "");
                out.push(self.element(Element::Link(address), scanner.argument())?);
            }
            "includegraphics" => {
                scanner.optional_argument();
                out.push(Node::Graphic(scanner.argument().into()));
            }
            "illustration" => {
                scanner.skip_arguments(1);
                let graphic = Node::Graphic(scanner.argument().into());
                let caption = self.element(Element::Caption, scanner.argument())?;
                push_block(
                    out,
                    Node::Element(Element::SideFigure, vec![graphic, caption]),
                );
            }
            "caption" => {
                scanner.optional_argument();
                let mut caption = Vec::new();
                if let Some(number) = self.figure_number(first_label(scanner.rest)) {
                    caption.push(Node::Text(format!("Figure {number}: ")));
                }
                self.append(scanner.argument(), &mut caption)?;
                out.push(Node::Element(Element::Caption, caption));
            }
            "ref" | "autoref" | "cref" | "eqref" => {
                let label = scanner.argument();
                match self.figure_number(label) {
                    Some(number) => push_text(out, &number.to_string()),
                    None => push_text(out, &format!("[{label}]")),
                }
            }
            "footnote" => {
                let note = self.nodes(scanner.argument())?;
                let number = self.footnotes.len() + 1;
                self.footnotes
                    .push(Node::Element(Element::Footnote(number), note));
                out.push(Node::FootnoteMark(number));
            }
            VERBATIM_COMMAND => {
                let index = scanner.argument().parse::<usize>().ok();
                match index.and_then(|index| self.verbatim.get(index)) {
                    Some(Verbatim::Block(code)) => push_block(out, Node::CodeBlock(code.clone())),
                    Some(Verbatim::Inline(code)) => {
                        out.push(Node::Element(Element::Code, vec![Node::text(code)]))
                    }
                    None => {}
                }
            }
            _ => scanner.skip_arguments(layout_arguments(name)),
        }
        Ok(())
    }

    fn figure_number(&self, label: &str) -> Option<usize> {
        let index = self
            .figure_labels
            .iter()
            .position(|known| *known == label && !label.is_empty())?;
        Some(index + 1)
    }

    fn environment(&mut self, scanner: &mut Scanner, out: &mut Vec<Node>) -> Parsed<()> {
        let full_name = scanner.argument();
        let name = full_name.trim_end_matches('*');
        let mut body = Scanner::new(scanner.until(&format!("\\end{{{full_name}}}")));
        if let Some(tex) = formula_of_environment(name, body.rest) {
            out.push(Node::DisplayFormula(tex));
            return Ok(());
        }
        body.optional_argument();
        body.skip_arguments(match name {
            _ if full_name == "tabular*" => 2,
            "tabular" | "longtable" | "minipage" | "subfigure" | "multicols" => 1,
            "tabularx" | "wrapfigure" => 2,
            // Polygon's: the title, the two file names and the two limits.
            "problem" => 5,
            _ => 0,
        });
        let body = body.rest.trim();
        let block = match name {
            "tikzpicture" => Node::Drawing,
            "tabular" | "tabularx" | "longtable" => self.table(body)?,
            "itemize" | "description" => Node::Element(Element::BulletList, self.items(body)?),
            "enumerate" => Node::Element(Element::NumberedList(1), self.items(body)?),
            "quote" | "quotation" => self.element(Element::Quote, body)?,
            "figure" | "subfigure" | "table" => self.element(Element::Figure, body)?,
            "wrapfigure" => self.element(Element::SideFigure, body)?,
            "center" => self.element(Element::Centred, body)?,
            "Input" | "Output" | "Interaction" => {
                push_block(out, heading(name));
                self.append(body, out)?;
                Node::ParagraphBreak
            }
            _ => {
                let mut children = vec![Node::ParagraphBreak];
                self.append(body, &mut children)?;
                Node::Element(Element::Division, children)
            }
        };
        push_block(out, block);
        Ok(())
    }

    fn items(&mut self, body: &str) -> Parsed {
        let mut list = Scanner::new(body);
        let mut nodes = self.nodes(until_item(&mut list).trim())?;
        while !list.rest.is_empty() {
            let mut item = Scanner::new(until_item(&mut list).trim());
            let mut children = Vec::new();
            if let Some(term) = item.optional_argument() {
                children.extend([self.element(Element::Bold, term)?, Node::text(" ")]);
            }
            self.append(item.rest.trim_start(), &mut children)?;
            // A nested list ends with a break, which would leave a gap before the next item.
            children.pop_if(|last| *last == Node::ParagraphBreak);
            nodes.push(Node::Element(Element::Item, children));
        }
        Ok(nodes)
    }

    fn table(&mut self, body: &str) -> Parsed<Node> {
        let mut body = body.replace("\\tabularnewline", "\\\\");
        for rule in ["\\hline", "\\toprule", "\\midrule", "\\bottomrule"] {
            body = body.replace(rule, "");
        }
        let mut table = Scanner::new(&body);
        let mut rows = Vec::new();
        while !table.rest.trim().is_empty() {
            let mut row = Scanner::new(table.until("\\\\"));
            table.optional_argument();
            let mut cells = Vec::new();
            while !row.rest.is_empty() {
                let mut cell = Scanner::new(row.until("&").trim());
                let mut columns = 1;
                if cell.eat("\\multicolumn") {
                    columns = cell.argument().trim().parse().unwrap_or(1);
                    cell.skip_arguments(1);
                }
                cells.push(self.element(Element::Cell(columns), cell.rest)?);
            }
            rows.push(Node::Element(Element::Row, cells));
        }
        Ok(Node::Element(Element::Table, rows))
    }
}

/// The text before a list's next `\item`, which a longer name such as `\itemsep` is not.
fn until_item<'a>(list: &mut Scanner<'a>) -> &'a str {
    let start = list.rest;
    loop {
        let offset = start.len() - list.rest.len();
        let length = list.until("\\item").len();
        if !list
            .rest
            .starts_with(|next: char| next.is_ascii_alphabetic())
        {
            return &start[..offset + length];
        }
    }
}

fn formula_of_environment(name: &str, body: &str) -> Option<String> {
    Some(match name {
        "equation" | "displaymath" => body.to_owned(),
        "align" | "gather" | "multline" => format!("\\begin{{{name}*}}{body}\\end{{{name}*}}"),
        "eqnarray" => format!("\\begin{{array}}{{rcl}}{body}\\end{{array}}"),
        _ => return None,
    })
}
