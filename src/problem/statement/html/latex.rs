//! The LaTeX that problem statements usually use, as HTML.
//!
//! It is no TeX engine. An unknown command is dropped and its arguments are kept,
//! so the words survive. Paragraphs are only opened: the sanitiser's parser closes them.

use unicode_normalization::UnicodeNormalization;

use super::tex::{self, Cursor};
use super::{Folder, escape, math, media_type};

const MAX_DEPTH: usize = 40;

#[rustfmt::skip]
const SYMBOLS: &[(&str, &str)] = &[
    ("dots", "…"), ("ldots", "…"), ("textellipsis", "…"), ("textbackslash", "\\"), ("textasciicircum", "^"),
    ("textasciitilde", "~"), ("textunderscore", "_"), ("textbar", "|"), ("textless", "&lt;"), ("textgreater", "&gt;"),
    ("textquotesingle", "'"), ("textquotedbl", "\""), ("textendash", "–"), ("textemdash", "—"), ("textdegree", "°"),
    ("texttrademark", "™"), ("textregistered", "®"), ("copyright", "©"), ("textcopyright", "©"), ("euro", "€"),
    ("pounds", "£"), ("S", "§"), ("og", "«\u{a0}"), ("fg", "\u{a0}»"), ("LaTeX", "LaTeX"), ("TeX", "TeX"),
    ("aa", "å"), ("AA", "Å"), ("ae", "æ"), ("AE", "Æ"), ("oe", "œ"), ("OE", "Œ"), ("o", "ø"), ("O", "Ø"), ("ss", "ß"),
    ("l", "ł"), ("L", "Ł"), ("i", "i"), ("dh", "ð"), ("DH", "Ð"), ("th", "þ"), ("TH", "Þ"),
    (",", "\u{202f}"), (";", " "), (":", " "), (" ", " "), ("\n", " "), ("quad", "\u{2003}"), ("qquad", "\u{2003}\u{2003}"),
    ("&", "&amp;"), ("%", "%"), ("$", "$"), ("#", "#"), ("_", "_"), ("{", "{"), ("}", "}"),
    ("newline", "<br>"), ("linebreak", "<br>"), ("par", "<p>"),
];

#[rustfmt::skip]
const ACCENTS: &[(&str, char)] = &[
    ("`", '\u{300}'), ("'", '\u{301}'), ("^", '\u{302}'), ("~", '\u{303}'), ("=", '\u{304}'), ("u", '\u{306}'),
    (".", '\u{307}'), ("\"", '\u{308}'), ("r", '\u{30a}'), ("H", '\u{30b}'), ("v", '\u{30c}'), ("c", '\u{327}'),
];

/// Commands that only lay out the printed page, with how many arguments to drop.
#[rustfmt::skip]
const DROPPED: &[(&str, usize)] = &[
    ("problemname", 1), ("label", 1), ("vspace", 1), ("hspace", 1), ("phantom", 1), ("color", 1), ("textcolor", 1),
    ("usepackage", 1), ("documentclass", 1), ("usetikzlibrary", 1), ("tikzset", 1), ("lstset", 1), ("cline", 1),
    ("graphicspath", 1), ("minipage", 1), ("parbox", 1), ("scalebox", 1), ("raisebox", 1), ("captionsetup", 1),
    ("DeclareTextSymbolDefault", 2), ("setlength", 2), ("setcounter", 2), ("resizebox", 2), ("rule", 2),
    ("multirow", 2), ("definecolor", 3),
];

pub fn to_html(source: &str, folder: &Folder) -> String {
    let tex::Plain { text, verbatim } = tex::read(source, folder);
    let mut writer = Writer {
        folder,
        verbatim,
        footnotes: Vec::new(),
        figures: Vec::new(),
        depth: 0,
        in_code: false,
    };
    // Numbered beforehand, since a reference may come before its figure.
    writer.figures = text.split("\\caption").skip(1).map(first_label).collect();
    let mut html = format!("<p>{}", writer.text(text.trim()));
    for (index, note) in writer.footnotes.iter().enumerate() {
        html += &format!("<p class=\"footnote\"><sup>{}</sup> {note}", index + 1);
    }
    html
}

fn first_label(text: &str) -> String {
    text.split_once("\\label")
        .map(|(_, rest)| Cursor(rest).argument().to_owned())
        .unwrap_or_default()
}

struct Writer<'a> {
    folder: &'a Folder,
    verbatim: Vec<(String, bool)>,
    footnotes: Vec<String>,
    /// The label of each caption.
    figures: Vec<String>,
    depth: usize,
    in_code: bool,
}

impl Writer<'_> {
    fn text(&mut self, source: &str) -> String {
        if self.depth >= MAX_DEPTH {
            return escape(source);
        }
        self.depth += 1;
        let (mut at, mut out) = (Cursor(source), String::new());
        while let Some(character) = at.character() {
            let piece = match character {
                '\\' => self.command(&mut at),
                '{' => self.text(at.until("}")),
                '}' => continue,
                '$' if at.eat("$") => math::to_mathml(at.until("$$"), true),
                '$' => math::to_mathml(at.until("$"), false),
                '~' => "\u{a0}".into(),
                ' ' | '\t' | '\n' => {
                    let rest = at.0.trim_start_matches([' ', '\t', '\n']);
                    let breaks = at.0[..at.0.len() - rest.len()].matches('\n').count()
                        + usize::from(character == '\n');
                    at.0 = rest;
                    if out.ends_with("<p>") {
                        ""
                    } else if breaks > 1 {
                        "<p>"
                    } else {
                        " "
                    }
                    .into()
                }
                _ => self.punctuate(character, &mut at),
            };
            out += &piece;
        }
        self.depth -= 1;
        out
    }

    fn punctuate(&self, character: char, at: &mut Cursor) -> String {
        match character {
            '`' | '\'' | '-' if self.in_code => character.into(),
            '`' => if at.eat("`") { "“" } else { "‘" }.into(),
            '\'' => if at.eat("'") { "”" } else { "’" }.into(),
            '-' if at.eat("--") => "—".into(),
            '-' if at.eat("-") => "–".into(),
            _ => escape(character.encode_utf8(&mut [0; 4])),
        }
    }

    fn wrap(&mut self, tag: &str, source: &str) -> String {
        let outer = self.in_code;
        self.in_code |= tag == "code";
        let inner = self.text(source);
        self.in_code = outer;
        format!("<{tag}>{inner}</{tag}>")
    }

    fn command(&mut self, at: &mut Cursor) -> String {
        let name = at.name();
        if name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            at.eat("*");
            at.skip_blanks();
        }
        if let Some((_, symbol)) = SYMBOLS.iter().find(|(known, _)| *known == name) {
            return (*symbol).into();
        }
        if let Some((_, accent)) = ACCENTS.iter().find(|(known, _)| *known == name) {
            let letter = self.text(at.argument());
            return if letter.is_empty() {
                escape(name)
            } else {
                format!("{letter}{accent}").nfc().collect()
            };
        }
        if let Some(&(_, arguments)) = DROPPED.iter().find(|(known, _)| *known == name) {
            at.option();
            (0..arguments).for_each(|_| _ = at.argument());
            return String::new();
        }
        let mut rest_of_group = |tag| self.wrap(tag, std::mem::take(&mut at.0));
        match name {
            "bf" | "bfseries" => rest_of_group("b"),
            "em" | "it" | "itshape" | "sl" => rest_of_group("em"),
            "tt" | "ttfamily" => rest_of_group("code"),
            "textbf" => self.wrap("b", at.argument()),
            "emph" | "textit" | "textsl" => self.wrap("em", at.argument()),
            "texttt" => self.wrap("code", at.argument()),
            "underline" => self.wrap("u", at.argument()),
            "sout" => self.wrap("s", at.argument()),
            "textsuperscript" => self.wrap("sup", at.argument()),
            "textsubscript" => self.wrap("sub", at.argument()),
            "section" => self.wrap("h2", at.argument()) + "<p>",
            "subsection" | "subsubsection" | "paragraph" => self.wrap("h3", at.argument()) + "<p>",
            "InputFile" => "<h2>Input</h2><p>".into(),
            "OutputFile" => "<h2>Output</h2><p>".into(),
            "Interaction" | "Scoring" | "Note" | "Findings" => format!("<h2>{name}</h2><p>"),
            "(" => math::to_mathml(at.until("\\)"), false),
            "[" => math::to_mathml(at.until("\\]"), true),
            "ensuremath" => math::to_mathml(at.argument(), false),
            "\\" => {
                at.option();
                "<br>".into()
            }
            "item" => match at.option() {
                Some(term) => format!("<li>{} ", self.wrap("b", term)),
                None => "<li>".into(),
            },
            "begin" => self.environment(at),
            _ => self.insertion(name, at),
        }
    }

    /// Commands that bring something in: links, pictures, notes and verbatim text.
    fn insertion(&mut self, name: &str, at: &mut Cursor) -> String {
        match name {
            "url" | "href" => {
                let address = escape(&at.argument().replace('\\', ""));
                let words = if name == "url" {
                    address.clone()
                } else {
                    self.text(at.argument())
                };
                format!("<a href=\"{address}\">{words}</a>")
            }
            "includegraphics" => {
                at.option();
                self.picture(at.argument())
            }
            "illustration" => {
                at.argument();
                let picture = self.picture(at.argument());
                format!(
                    "<figure class=\"aside\">{picture}{}</figure><p>",
                    self.wrap("figcaption", at.argument())
                )
            }
            "caption" => {
                at.option();
                let number = self
                    .figure_number(&first_label(at.0))
                    .map(|number| format!("Figure {number}: "));
                format!(
                    "<figcaption>{}{}</figcaption>",
                    number.unwrap_or_default(),
                    self.text(at.argument())
                )
            }
            "ref" | "autoref" | "cref" | "eqref" => self
                .figure_number(at.argument())
                .map_or("?".into(), |it| it.to_string()),
            "footnote" => {
                let note = self.text(at.argument());
                self.footnotes.push(note);
                format!("<sup>{}</sup>", self.footnotes.len())
            }
            "end" => {
                at.argument();
                String::new()
            }
            tex::VERBATIM => {
                match at
                    .argument()
                    .parse()
                    .ok()
                    .and_then(|index: usize| self.verbatim.get(index))
                {
                    Some((text, true)) => format!("<pre>{}</pre><p>", escape(text)),
                    Some((text, false)) => format!("<code>{}</code>", escape(text)),
                    None => String::new(),
                }
            }
            _ => String::new(),
        }
    }

    fn figure_number(&self, label: &str) -> Option<usize> {
        self.figures
            .iter()
            .position(|known| known == label && !label.is_empty())
            .map(|index| index + 1)
    }

    fn picture(&self, name: &str) -> String {
        match (
            self.folder.picture(name).and_then(|path| media_type(&path)),
            escape(name),
        ) {
            (Some("application/pdf"), name) => {
                format!("<a href=\"{name}\">Open the figure (PDF)</a>")
            }
            (Some(_), name) => format!("<img src=\"{name}\" alt=\"Figure\">"),
            (None, name) => {
                format!("<span class=\"missing\">The picture {name} is not in the package.</span>")
            }
        }
    }

    fn environment(&mut self, at: &mut Cursor) -> String {
        let full_name = at.argument();
        let mut body = Cursor(at.until(&format!("\\end{{{full_name}}}")));
        let name = full_name.trim_end_matches('*');
        let arguments = match name {
            "equation" | "displaymath" => return math::to_mathml(body.0, true),
            "align" | "gather" | "multline" => {
                return math::to_mathml(
                    &format!("\\begin{{{name}*}}{}\\end{{{name}*}}", body.0),
                    true,
                );
            }
            "eqnarray" => {
                return math::to_mathml(
                    &format!("\\begin{{array}}{{rcl}}{}\\end{{array}}", body.0),
                    true,
                );
            }
            "tikzpicture" => {
                return "<span class=\"missing\">A TikZ drawing can’t be shown here.</span>".into();
            }
            "tabular" | "longtable" | "minipage" | "subfigure" => 1,
            "tabularx" | "wrapfigure" => 2,
            _ => 0,
        };
        body.option();
        (0..arguments).for_each(|_| _ = body.argument());
        let body = body.0.trim();
        let block = match name {
            "tabular" | "tabularx" | "longtable" => self.table(body),
            "itemize" | "description" => self.wrap("ul", body),
            "enumerate" => self.wrap("ol", body),
            "quote" | "quotation" => self.wrap("blockquote", body),
            "figure" | "subfigure" | "table" => self.wrap("figure", body),
            "wrapfigure" => format!("<figure class=\"aside\">{}</figure>", self.text(body)),
            "center" => format!("<div class=\"centred\">{}</div>", self.text(body)),
            "Input" | "Output" | "Interaction" => format!("<h2>{name}</h2><p>{}", self.text(body)),
            _ => format!("<div><p>{}</div>", self.text(body)),
        };
        block + "<p>"
    }

    fn table(&mut self, body: &str) -> String {
        let body = ["\\hline", "\\toprule", "\\midrule", "\\bottomrule"]
            .iter()
            .fold(body.to_owned(), |it, rule| it.replace(rule, ""));
        let (mut rows, mut out) = (Cursor(&body), String::from("<table>"));
        while !rows.0.trim().is_empty() {
            let mut cells = Cursor(rows.until("\\\\"));
            rows.option();
            out += "<tr>";
            while !cells.0.is_empty() {
                let mut cell = Cursor(cells.until("&").trim());
                out += &if cell.eat("\\multicolumn") {
                    let (span, _alignment) = (escape(cell.argument()), cell.argument());
                    format!("<td colspan=\"{span}\">{}</td>", self.text(cell.0))
                } else {
                    self.wrap("td", cell.0)
                };
            }
        }
        out + "</table>"
    }
}
