//! Finds habits of other compilers and judges in a source, which explain a failure here.

use super::imports;
use super::lexer;
use super::source::Source;
use super::syntax::Syntax;

const WINDOWS_HEADERS: [&str; 3] = ["conio.h", "windows.h", "stdafx.h"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SlipKind {
    /// Stdin or stdout is replaced by a file.
    ReopensStream,
    VoidMain,
    /// `%I64d` and its kin.
    WindowsFormat,
    WindowsHeader(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slip {
    pub kind: SlipKind,
    /// `file:line`.
    pub place: String,
}

/// The first slip of each kind. Code under a condition is taken to be guarded.
pub fn find(source: &Source) -> Vec<Slip> {
    let on_line = match source.syntax() {
        Syntax::C | Syntax::Cpp => in_c,
        Syntax::Python => in_python,
        _ => return Vec::new(),
    };
    let mut slips: Vec<Slip> = Vec::new();
    for (file, text) in source.texts() {
        let masked = lexer::mask(text, source.syntax());
        let mut conditions = 0_usize;
        for (index, (line, code)) in text.lines().zip(masked.lines()).enumerate() {
            match imports::directive_on(code) {
                Some(("if" | "ifdef" | "ifndef", _)) => conditions += 1,
                Some(("endif", _)) => conditions = conditions.saturating_sub(1),
                _ => {}
            }
            if conditions == 0
                && let Some(kind) = on_line(line, code)
                && !slips.iter().any(|slip| slip.kind == kind)
            {
                let place = format!("{file}:{}", index + 1);
                slips.push(Slip { kind, place });
            }
        }
    }
    slips
}

/// `code` is `line` with its comments and strings blanked.
fn in_c(line: &str, code: &str) -> Option<SlipKind> {
    let tokens = lexer::tokens(code);
    let has = |words: &[&str]| lexer::has(&tokens, words);
    if has(&["#", "include"]) {
        let (name, _) = imports::include_on(line)?;
        let mut headers = WINDOWS_HEADERS.into_iter();
        let header = headers.find(|header| header.eq_ignore_ascii_case(name))?;
        return Some(SlipKind::WindowsHeader(header));
    }
    if has(&["void", "main", "("]) {
        return Some(SlipKind::VoidMain);
    }
    let is_standard = has(&["stdin"]) || has(&["stdout"]);
    if has(&["freopen", "("]) && is_standard && !has(&["if"]) && !has(&["define"]) {
        return Some(SlipKind::ReopensStream);
    }
    let is_in_string = |at: usize| code[..at].matches('"').count() % 2 == 1;
    let mut formats = line.match_indices("%I64");
    formats
        .any(|(at, _)| code.is_char_boundary(at) && is_in_string(at))
        .then_some(SlipKind::WindowsFormat)
}

fn in_python(_: &str, code: &str) -> Option<SlipKind> {
    let tokens = lexer::tokens(code);
    let reopens = |stream| {
        let opens_name = |quote| lexer::has(&tokens, &[stream, "=", "open", "(", quote]);
        opens_name("\"") || opens_name("'")
    };
    let is_unguarded = code.starts_with("sys.");
    (is_unguarded && (reopens("stdin") || reopens("stdout"))).then_some(SlipKind::ReopensStream)
}
