//! Function style in Python.

use super::class::Class;
use super::codegen::{beside_main, call, defines, main_file_name, returned, spell};
use super::signature::{Signature, Type};
use crate::language::lexer::{self, Token};
use crate::language::source::Source;

const PYTHON_DRIVER: &str = include_str!("drivers/driver.py");

/// Whether the main file holds a bare solution.
pub(super) fn is_solution(tokens: &[Token], name: &str) -> bool {
    defines(tokens, "Solution") || lexer::has(tokens, &["def", name])
}

pub(super) fn wrap(source: &Source, signature: &Signature) -> Source {
    with_driver(source, &call(main_file_name(source), signature))
}

pub(super) fn wrap_class(source: &Source, class: &Class) -> Source {
    with_driver(source, &class.call(main_file_name(source)))
}

fn with_driver(source: &Source, call: &str) -> Source {
    let mut wrapped = source.clone();
    wrapped.add_driver(
        &beside_main(source, "driver.py"),
        format!("{PYTHON_DRIVER}\n\n{call}\n"),
    );
    wrapped
}

pub(super) fn starter(signature: &Signature) -> String {
    let names = [
        "int",
        "int",
        "float",
        "bool",
        "str",
        "str",
        "Optional[ListNode]",
        "Optional[TreeNode]",
    ];
    let spelled = |of: &Type| spell(of, names, ("List[", "]"));
    let parameters: String = signature
        .passed()
        .map(|(_, each)| format!(", {}: {}", each.name, spelled(&each.of)))
        .collect();
    let result = returned(signature).map_or("None".into(), spelled);
    format!(
        "class Solution:\n    def {}(self{parameters}) -> {result}:\n        pass\n",
        signature.name
    )
}
