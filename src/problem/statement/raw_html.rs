//! Reads an author's HTML just far enough to find its formulas and to bound its depth.
//!
//! The tags stay as written: a page hands them to the sanitiser, and a terminal keeps their outline.

use pulldown_cmark::Event;

use super::document::{MAX_NESTING, Node, TooDeep};

/// Tags that have no end tag, or need none.
#[rustfmt::skip]
const SELF_ENDING: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr", "p", "li",
    "option", "thead", "tbody",
];
/// Tags whose text holds no formula.
const LITERAL: [&str; 5] = ["pre", "code", "script", "style", "title"];

pub enum Token<'a> {
    /// With its entities still encoded.
    Text(&'a str),
    /// `name` is in lower case, and starts with `/` for an end tag. A comment has none.
    Tag { name: String, source: &'a str },
}

/// Takes the next token off `rest`. A `<` that opens no tag is text.
pub fn next_token<'a>(rest: &mut &'a str) -> Option<Token<'a>> {
    let source = *rest;
    if source.is_empty() {
        return None;
    }
    let opens_tag = |at: &usize| {
        source[at + 1..]
            .starts_with(|next: char| next.is_ascii_alphabetic() || "/!?".contains(next))
    };
    let text_length = source
        .match_indices('<')
        .map(|(at, _)| at)
        .find(opens_tag)
        .unwrap_or(source.len());
    if text_length > 0 {
        *rest = &source[text_length..];
        return Some(Token::Text(&source[..text_length]));
    }
    let end_of = |mark: &str| source.find(mark).map_or(source.len(), |at| at + mark.len());
    let mut length = end_of(">");
    let first_word = source[1..length]
        .split(|next: char| next.is_whitespace() || next == '>')
        .next();
    let mut name = first_word
        .unwrap_or_default()
        .trim_end_matches('/')
        .to_ascii_lowercase();
    if source.starts_with("<!--") {
        length = end_of("-->");
        name.clear();
    }
    *rest = &source[length..];
    Some(Token::Tag {
        name,
        source: &source[..length],
    })
}

pub fn decode_entities(text: &str) -> String {
    let mut parts = text.split('&');
    let mut decoded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part
            .split_once(';')
            .and_then(|(name, after)| Some((entity(name)?, after)))
        {
            Some((characters, after)) => decoded.extend([&characters, after]),
            None => decoded.extend(["&", part]),
        }
    }
    decoded
}

/// Markdown has the same entities, and its parser has the table of them.
fn entity(name: &str) -> Option<String> {
    if !name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'#')
    {
        return None;
    }
    pulldown_cmark::Parser::new(&format!("&{name};")).find_map(|event| match event {
        Event::Text(text) => Some(text.to_string()),
        _ => None,
    })
}

/// Parses the pieces of HTML of one document, in order.
#[derive(Default)]
pub struct Parser {
    open_tags: Vec<String>,
}

impl Parser {
    pub fn parse(&mut self, mut rest: &str) -> Result<Vec<Node>, TooDeep> {
        let mut nodes = Vec::new();
        let mut html = String::new();
        while let Some(token) = next_token(&mut rest) {
            match token {
                Token::Tag { name, source } => {
                    self.track(name, source)?;
                    html += source;
                }
                Token::Text(text) if self.is_inside(&LITERAL) => html += text,
                Token::Text(mut text) => {
                    while let Some((before, formula, after)) = split_at_formula(text) {
                        html += before;
                        nodes.extend([Node::Html(std::mem::take(&mut html)), formula]);
                        text = after;
                    }
                    html += text;
                }
            }
        }
        nodes.push(Node::Html(html));
        Ok(nodes)
    }

    fn is_inside(&self, names: &[&str]) -> bool {
        self.open_tags
            .iter()
            .any(|open| names.contains(&open.as_str()))
    }

    fn track(&mut self, name: String, source: &str) -> Result<(), TooDeep> {
        let bare_name = name.trim_start_matches('/');
        let innermost = |name: &str| self.open_tags.iter().rposition(|open| open == name);
        let is_element = bare_name.starts_with(|first: char| first.is_ascii_alphabetic());
        let is_empty_xml = source.ends_with("/>") && self.is_inside(&["svg", "math"]);
        if !is_element || is_empty_xml || SELF_ENDING.contains(&bare_name) {
            return Ok(());
        }
        if matches!(bare_name, "td" | "th" | "tr") {
            // A cell's edge closes all that was left open in it.
            if let Some(table) = innermost("table") {
                self.open_tags.truncate(table + 1);
            }
        } else if !name.starts_with('/') {
            self.open_tags.push(name);
        } else if let Some(start) = innermost(bare_name) {
            if matches!(bare_name, "div" | "table" | "ul" | "ol" | "dl") {
                self.open_tags.truncate(start);
            } else {
                self.open_tags.remove(start);
            }
        }
        if self.open_tags.len() > MAX_NESTING {
            Err(TooDeep)
        } else {
            Ok(())
        }
    }
}

/// Polygon marks a formula with three dollars, and a displayed one with six. MathJax uses `\(`.
fn split_at_formula(text: &str) -> Option<(&str, Node, &str)> {
    let marks = [("$$$$$$", "$$$$$$"), ("$$$", "$$$"), ("\\(", "\\)")];
    let (start, (open, close)) = text.match_indices(['$', '\\']).find_map(|(at, _)| {
        Some((
            at,
            marks
                .into_iter()
                .find(|(open, _)| text[at..].starts_with(open))?,
        ))
    })?;
    let (tex, after) = text[start + open.len()..].split_once(close)?;
    let formula = match open {
        "$$$$$$" => Node::DisplayFormula(decode_entities(tex)),
        _ => Node::Formula(decode_entities(tex)),
    };
    Some((&text[..start], formula, after))
}
