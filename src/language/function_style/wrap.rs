//! Joins a bare solution to its language's driver.

use super::signature::Signature;
use super::{cpp, java, javascript, python, rust};
use crate::language::lexer;
use crate::language::source::Source;
use crate::language::syntax::Syntax;

/// The source with a driver added; `None` for a whole program, which needs none.
pub fn wrap(source: &Source, signature: &Signature) -> Option<Source> {
    if source.is_whole_program() {
        return None;
    }
    let masked = lexer::mask(source.main_text(), source.syntax());
    let tokens = &lexer::tokens(&masked);
    let name = &signature.name;
    match source.syntax() {
        Syntax::Cpp => cpp::is_solution(tokens).then(|| cpp::wrap(source, tokens, signature)),
        Syntax::Java => java::is_solution(tokens).then(|| java::wrap(source, tokens, signature)),
        Syntax::JavaScript => {
            javascript::is_solution(tokens, name).then(|| javascript::wrap(source, signature))
        }
        Syntax::Python => {
            python::is_solution(tokens, name).then(|| python::wrap(source, signature))
        }
        Syntax::Rust => rust::is_solution(tokens).then(|| rust::wrap(source, tokens, signature)),
        Syntax::C | Syntax::Other => None,
    }
}
