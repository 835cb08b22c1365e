//! Function style in JavaScript.

use super::class::Class;
use super::codegen::{beside_main, call, main_file_name, parameters, returned, spell};
use super::signature::{Signature, Type};
use crate::language::lexer::Token;
use crate::language::source::Source;

const JAVASCRIPT_DRIVER: &str = include_str!("drivers/driver.cjs");
const JAVASCRIPT_SITE: &str = include_str!("drivers/cairn_site.cjs");

/// Whether the main file holds a bare solution.
pub(super) fn is_solution(tokens: &[Token], name: &str) -> bool {
    tokens.iter().any(|token| token.text == name)
}

pub(super) fn wrap(source: &Source, signature: &Signature) -> Source {
    with_driver(source, &call(main_file_name(source), signature))
}

pub(super) fn wrap_class(source: &Source, class: &Class) -> Source {
    with_driver(source, &class.call(main_file_name(source)))
}

fn with_driver(source: &Source, call: &str) -> Source {
    let mut wrapped = source.clone();
    wrapped.add_file(&beside_main(source, "site.cjs"), JAVASCRIPT_SITE.into());
    wrapped.add_driver(
        &beside_main(source, "driver.cjs"),
        format!("{JAVASCRIPT_DRIVER}\n{call};\n"),
    );
    wrapped
}

pub(super) fn starter(signature: &Signature) -> String {
    let names = [
        "number", "number", "number", "boolean", "string", "string", "ListNode", "TreeNode",
    ];
    let spelled = |of: &Type| spell(of, names, ("", "[]"));
    let notes = signature
        .passed()
        .map(|(_, each)| format!(" * @param {{{}}} {}\n", spelled(&each.of), each.name));
    let notes: String = notes.collect();
    let result = returned(signature).map_or("void".into(), spelled);
    let parameters = parameters(signature, |_, parameter| parameter.name.clone());
    format!(
        "/**\n{notes} * @return {{{result}}}\n */\nvar {} = function ({parameters}) {{\n\n}};\n",
        signature.name
    )
}
