//! Lets a C++23 lambda that calls itself, `[&](this auto&& self, …)`, build where the compiler is older than the site's.
//!
//! Each such lambda is put inside `cairn_recursive(…)`, on the same lines. The driver
//! defines that and `CAIRN_THIS`, as nothing and `this` where the compiler needs no help.

use crate::language::edits::Edits;
use crate::language::lexer::{self, Token};

/// Each costs a pass over the source.
const MAX_LAMBDAS: usize = 100;

pub(super) fn rewrite(text: &str, tokens: &[Token]) -> String {
    let mut edits = Edits::default();
    for at in lexer::find(tokens, &["]", "(", "this"]).take(MAX_LAMBDAS) {
        let captures = tokens[..at].iter().rposition(|token| token.text == "[");
        let outside = &tokens[at..];
        let mut braces = outside.iter().filter(|it| it.depth <= tokens[at].depth);
        let end = braces.find(|token| token.text == "}");
        let is_declaration = ["auto", "const"].contains(&outside.get(3).map_or("", |it| it.text));
        if let (Some(captures), Some(end), true) = (captures, end, is_declaration) {
            edits.insert(tokens[captures].span.start, "cairn_recursive(");
            edits.replace(outside[2].span.clone(), "CAIRN_THIS");
            edits.insert(end.span.end, ")");
            if let Some(offset) = unstated_void(outside, end) {
                edits.insert(offset, "-> void ");
            }
        }
    }
    edits.apply(text)
}

/// Where to say that a lambda returns nothing. Through the wrapper, that can't be deduced in time.
fn unstated_void(lambda: &[Token], end: &Token) -> Option<usize> {
    let open = lambda.iter().position(|token| token.text == "{")?;
    let body = lambda[open..]
        .iter()
        .take_while(|it| it.span.start < end.span.start);
    let after_return = body.skip_while(|token| token.text != "return").nth(1);
    let is_void = after_return.is_none_or(|token| token.text == ";");
    (is_void && lambda[open - 1].text == ")").then_some(lambda[open].span.start)
}
