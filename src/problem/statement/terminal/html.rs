//! Writes the text of an HTML statement onto a page, keeping its outline.

use anstyle::Style;
use pulldown_cmark::{Event, Parser};

use super::math;
use super::page::Page;
use super::tex::Scanner;
use crate::base::style::{BOLD, DIM};

pub fn write(source: &str, page: &mut Page) {
    // Polygon marks a formula with three dollars, and a displayed one with six.
    let source = source
        .replace("$$$$$$", "$$$")
        .replace("\\(", "$$$")
        .replace("\\)", "$$$");
    let mut scanner = Scanner { rest: &source };
    let mut style = Style::new();
    let mut code: Option<String> = None;
    while !scanner.rest.is_empty() {
        let text = before_tag(&mut scanner);
        match &mut code {
            Some(code) => *code += &text,
            None => with_formulas(&text, style, page),
        }
        if scanner.eat("!--") {
            scanner.until("-->");
            continue;
        }
        let tag = scanner.until(">").to_ascii_lowercase();
        match tag
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .trim_end_matches('/')
        {
            name @ ("script" | "style" | "title") => {
                scanner.until(&format!("</{name}"));
                scanner.until(">");
            }
            "pre" => code = Some(String::new()),
            "/pre" => page.verbatim(&code.take().unwrap_or_default()),
            "br" | "/div" if code.is_some() => code.get_or_insert_default().push('\n'),
            "h1" | "h2" | "h3" | "h4" => {
                page.end_paragraph();
                style = BOLD;
            }
            "/h1" | "/h2" | "/h3" | "/h4" => {
                page.end_paragraph();
                style = Style::new();
            }
            "p" | "/p" | "ul" | "/ul" | "ol" | "/ol" => page.end_paragraph(),
            "br" | "/div" => page.end_line(),
            "li" => {
                page.end_line();
                page.text("• ", style);
            }
            "sup" => page.text("^", style),
            "sub" => page.text("_", style),
            "img" => page.text("[picture]", DIM),
            "table" => page.begin_table(),
            "/td" | "/th" => page.end_cell(),
            "/tr" => page.end_row(),
            "/table" => page.end_table(),
            _ => {}
        }
    }
    if let Some(code) = code.filter(|code| !code.is_empty()) {
        page.verbatim(&code);
    }
}

/// The text up to the next tag, with its entities decoded. A `<` that opens no tag is text.
fn before_tag(scanner: &mut Scanner) -> String {
    let opens = |after: &str| {
        after.starts_with(|next: char| next.is_ascii_alphabetic() || "/!?".contains(next))
    };
    let rest = scanner.rest;
    let end = rest
        .match_indices('<')
        .map(|(at, _)| at)
        .find(|at| opens(&rest[at + 1..]))
        .unwrap_or(rest.len());
    scanner.rest = rest.get(end + 1..).unwrap_or_default();
    let mut parts = rest[..end].split('&');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part
            .split_once(';')
            .and_then(|(name, after)| Some((entity(name)?, after)))
        {
            Some((letters, after)) => text.extend([&letters, after]),
            None => text.extend(["&", part]),
        }
    }
    text
}

/// Markdown has the same entities, and its parser has the table of them.
fn entity(name: &str) -> Option<String> {
    if !name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'#')
    {
        return None;
    }
    let written = format!("&{name};");
    Parser::new(&written).find_map(|event| {
        if let Event::Text(text) = event {
            Some(text.to_string())
        } else {
            None
        }
    })
}

fn with_formulas(text: &str, style: Style, page: &mut Page) {
    for (index, part) in text.split("$$$").enumerate() {
        if index % 2 == 0 {
            page.text(part, style)
        } else {
            page.phrase(&math::to_unicode(part), style)
        }
    }
}
