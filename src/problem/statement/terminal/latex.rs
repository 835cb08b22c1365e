//! Writes a LaTeX statement onto a page.
//!
//! This is no TeX engine. It knows what statements use; of any other command it
//! drops the name and keeps the arguments, which is mostly what a reader needs.

use anstyle::Style;
use unicode_normalization::UnicodeNormalization;

use super::page::{CODE, ITALIC, Page, TIE};
use super::tex::{self, Scanner};
use super::{macros, math};
use crate::base::style::{BOLD, DIM};

pub fn write(source: &str, page: &mut Page) {
    let source = macros::expand(source);
    let body = source
        .split_once("\\begin{document}")
        .map_or(&source[..], |(_, body)| body);
    Writer {
        page,
        lists: Vec::new(),
        depth: 0,
    }
    .group(body, Style::new());
}

struct Writer<'a> {
    page: &'a mut Page,
    lists: Vec<List>,
    depth: usize,
}

struct List {
    numbered: bool,
    items: usize,
}

impl Writer<'_> {
    fn group(&mut self, source: &str, mut style: Style) {
        if self.depth > tex::DEEPEST {
            return self.page.text(source, style);
        }
        self.depth += 1;
        let scanner = &mut Scanner { rest: source };
        while let Some(letter) = scanner.letter() {
            let prose = style != CODE;
            match letter {
                '\\' => self.command(scanner, &mut style),
                '{' => self.group(scanner.until_bare("}"), style),
                '}' => {}
                '$' if scanner.eat("$") => self
                    .page
                    .display(&math::to_unicode(scanner.until_bare("$$"))),
                '$' => self
                    .page
                    .phrase(&math::to_unicode(scanner.until_bare("$")), style),
                '&' => self.page.end_cell(),
                '\n' if scanner
                    .rest
                    .trim_start_matches([' ', '\t'])
                    .starts_with('\n') =>
                {
                    self.page.end_paragraph()
                }
                '~' => self.page.text(&TIE.to_string(), style),
                '`' if scanner.eat("`") => self.page.text("“", style),
                '`' if prose => self.page.text("‘", style),
                '\'' if scanner.eat("'") => self.page.text("”", style),
                '-' if prose && scanner.eat("--") => self.page.text("—", style),
                '-' if prose && scanner.eat("-") => self.page.text("–", style),
                _ => self.page.text(letter.encode_utf8(&mut [0; 4]), style),
            }
        }
        self.depth -= 1;
    }

    fn command(&mut self, scanner: &mut Scanner, style: &mut Style) {
        let name = scanner.name();
        if name.starts_with(char::is_alphabetic) {
            scanner.eat("*");
        }
        match name {
            "begin" => self.begin(scanner),
            "end" => self.end(scanner.argument()),
            "section" | "subsection" | "subsubsection" | "paragraph" => {
                self.page.end_paragraph();
                self.group(scanner.argument(), BOLD);
                self.page.end_paragraph();
            }
            "InputFile" | "OutputFile" | "Interaction" | "Note" | "Scoring" => {
                self.page.heading(name.trim_end_matches("File"));
            }
            "textbf" => self.group(scanner.argument(), style.bold()),
            "emph" | "textit" | "underline" => {
                self.group(scanner.argument(), *style | ITALIC.get_effects())
            }
            "texttt" => self.group(scanner.argument(), CODE),
            "bf" | "bfseries" => *style = style.bold(),
            "em" | "it" | "itshape" => *style |= ITALIC.get_effects(),
            "tt" | "ttfamily" => *style = CODE,
            "verb" | "lstinline" => {
                let end = scanner
                    .letter()
                    .map_or('}', |mark| if mark == '{' { '}' } else { mark });
                self.page.phrase(scanner.until(&end.to_string()), CODE);
            }
            "(" => self
                .page
                .phrase(&math::to_unicode(scanner.until_bare("\\)")), *style),
            "ensuremath" => self
                .page
                .phrase(&math::to_unicode(scanner.argument()), *style),
            "[" => self
                .page
                .display(&math::to_unicode(scanner.until_bare("\\]"))),
            "item" => self.item(scanner),
            "\\" | "tabularnewline" => {
                scanner.option();
                self.page.end_row();
            }
            "newline" => self.page.end_line(),
            "par" | "bigskip" | "medskip" => self.page.end_paragraph(),
            " " | "\n" | ";" | ":" | "quad" | "qquad" | "hfill" => self.page.text(" ", *style),
            "," => self.page.text(&TIE.to_string(), *style),
            "url" => self
                .page
                .text(&scanner.argument().replace('\\', ""), *style),
            "href" => {
                let address = scanner.argument().replace('\\', "");
                self.group(scanner.argument(), *style);
                self.page.text(&format!(" <{address}>"), DIM);
            }
            "footnote" => {
                self.page.text(" (", *style);
                self.group(scanner.argument(), *style);
                self.page.text(")", *style);
            }
            "includegraphics" => self.picture(scanner),
            "illustration" => {
                scanner.skip_arguments(1);
                self.picture(scanner);
                self.caption(scanner);
            }
            "caption" => self.caption(scanner),
            "ref" | "eqref" | "cref" | "autoref" => {
                self.page.text(&format!("[{}]", scanner.argument()), DIM)
            }
            // The title is shown already; the rest only concern the look of the page.
            "problemname" | "label" | "vspace" | "hspace" | "cline" | "color" | "textcolor"
            | "cellcolor" | "rowcolor" | "usepackage" | "pagestyle" | "scalebox" | "raisebox"
            | "parbox" | "phantom" | "selectlanguage" | "usetikzlibrary" | "tikzset" | "lstset"
            | "captionsetup" => scanner.skip_arguments(1),
            "setlength" | "setcounter" | "multicolumn" | "multirow" | "resizebox" | "rule" => {
                scanner.skip_arguments(2)
            }
            _ => self.symbol(name, scanner, *style),
        }
    }

    fn symbol(&mut self, name: &str, scanner: &mut Scanner, style: Style) {
        if let Some(symbol) = tex::symbol(name) {
            // The space after a letter such as `\aa` only ends the command's name.
            if symbol.chars().count() == 1 && symbol.starts_with(char::is_alphabetic) {
                scanner.eat(" ");
            }
            self.page.text(symbol, style);
        } else if let Some(mark) = tex::accent(name) {
            let accented = match scanner.argument() {
                "" => name.to_owned(),
                letter => format!("{}{mark}", letter.trim_start_matches('\\'))
                    .nfc()
                    .collect(),
            };
            self.page.text(&accented, style);
        }
    }

    fn picture(&mut self, scanner: &mut Scanner) {
        scanner.option();
        self.page.end_paragraph();
        self.page
            .text(&format!("[picture: {}]", scanner.argument()), DIM);
        self.page.end_line();
    }

    fn caption(&mut self, scanner: &mut Scanner) {
        scanner.option();
        self.page.end_line();
        self.group(scanner.argument(), DIM);
        self.page.end_paragraph();
    }

    fn item(&mut self, scanner: &mut Scanner) {
        let Some(list) = self.lists.last_mut() else {
            return self.page.end_line();
        };
        if list.items > 0 {
            self.page.outdent();
        }
        list.items += 1;
        self.page.indent(&if list.numbered {
            format!("{}.", list.items)
        } else {
            "•".into()
        });
        scanner.rest = scanner.rest.trim_start();
        if let Some(label) = scanner.option() {
            self.group(label, BOLD);
            self.page.text(" ", Style::new());
        }
    }

    fn begin(&mut self, scanner: &mut Scanner) {
        let name = scanner.argument();
        let end = format!("\\end{{{name}}}");
        scanner.option();
        match name.trim_end_matches('*') {
            "Input" | "Output" | "Interaction" => self.page.heading(name),
            "itemize" | "enumerate" | "description" => {
                if self.lists.is_empty() {
                    self.page.end_paragraph();
                }
                self.lists.push(List {
                    numbered: name == "enumerate",
                    items: 0,
                });
            }
            "tabular" | "longtable" | "tabularx" => {
                scanner.skip_arguments(if matches!(name, "tabularx" | "tabular*") {
                    2
                } else {
                    1
                });
                self.page.begin_table();
            }
            "equation" | "align" | "gather" | "displaymath" | "eqnarray" | "multline" => {
                self.page.display(&math::to_unicode(scanner.until(&end)));
            }
            "tikzpicture" => {
                scanner.until(&end);
                self.page.text("[picture]", DIM);
            }
            "comment" => _ = scanner.until(&end),
            "minipage" | "subfigure" | "multicols" => scanner.skip_arguments(1),
            "wrapfigure" => scanner.skip_arguments(2),
            // Polygon's: the title, the two file names and the two limits.
            "problem" => scanner.skip_arguments(5),
            _ if macros::VERBATIM.contains(&name) => {
                scanner.skip_arguments(usize::from(name == "minted"));
                self.page.verbatim(scanner.until(&end));
            }
            _ => self.page.end_paragraph(),
        }
    }

    fn end(&mut self, name: &str) {
        match name.trim_end_matches('*') {
            "itemize" | "enumerate" | "description" => {
                if self.lists.pop().is_some_and(|list| list.items > 0) {
                    self.page.outdent();
                }
                if self.lists.is_empty() {
                    self.page.end_paragraph();
                }
            }
            "tabular" | "longtable" | "tabularx" => self.page.end_table(),
            _ => self.page.end_paragraph(),
        }
    }
}
