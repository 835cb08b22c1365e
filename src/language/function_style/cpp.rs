//! Function style in C++.

use std::fmt::Write as _;

use super::codegen::{beside_main, defines, form, parameters, returned, sizes, spell};
use super::signature::{Parameter, Signature, Type};
use crate::language::lexer::Token;
use crate::language::source::Source;

const CPP_DRIVER: &str = include_str!("drivers/driver.hpp");
const CPP_NODES: [(&str, &str); 2] = [
    (
        "ListNode",
        "struct ListNode { int val; ListNode *next; \
         ListNode(int val = 0, ListNode *next = nullptr) : val(val), next(next) {} };",
    ),
    (
        "TreeNode",
        "struct TreeNode { int val; TreeNode *left, *right; \
         TreeNode(int val = 0, TreeNode *left = nullptr, TreeNode *right = nullptr) \
         : val(val), left(left), right(right) {} };",
    ),
];

/// Whether the main file holds a bare solution.
pub(super) fn is_solution(tokens: &[Token]) -> bool {
    defines(tokens, "Solution")
}

pub(super) fn wrap(source: &Source, tokens: &[Token], signature: &Signature) -> Source {
    let mut wrapped = source.clone();
    wrapped.leave_main_to_driver();
    wrapped.add_driver(
        &beside_main(source, "driver.cpp"),
        driver(source, tokens, signature),
    );
    wrapped
}

fn driver(source: &Source, tokens: &[Token], signature: &Signature) -> String {
    let mut text = format!("#include <bits/stdc++.h>\n{CPP_DRIVER}\nusing namespace std;\n");
    for (name, definition) in CPP_NODES {
        _ = if defines(tokens, name) {
            writeln!(text, "struct {name};")
        } else {
            writeln!(text, "{definition}")
        };
    }
    // Types are spelled out ahead of the solution, out of reach of its macros.
    for (index, parameter) in signature.passed() {
        _ = writeln!(
            text,
            "typedef {} cairn_type{index};",
            cpp_type(&parameter.of)
        );
    }
    let file = source
        .main_name()
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n");
    _ = writeln!(
        text,
        "#line 1 \"{file}\"\n{}\n\n#line 1 \"the call from cairn\"",
        source.main_text()
    );
    _ = writeln!(
        text,
        "signed main() {{\ncairn_driver::cairn_start({});",
        form(signature)
    );
    for (index, parameter) in signature.parameters.iter().enumerate() {
        _ = if parameter.hidden {
            writeln!(text, "cairn_driver::cairn_size();")
        } else {
            let sizes = sizes(&parameter.of, ", ");
            writeln!(
                text,
                "cairn_type{index} cairn{index}; cairn_driver::cairn_read(cairn{index}, {{{sizes}}});"
            )
        };
    }
    let arguments: Vec<_> = signature
        .passed()
        .map(|(index, _)| format!("cairn{index}"))
        .collect();
    let call = format!(
        "(new Solution())->{}({})",
        signature.name,
        arguments.join(", ")
    );
    let result = match signature.in_place {
        Some(index) => format!("{call}; auto &cairn_result = cairn{index};"),
        // As on the site, an `int` may stand for a `bool` and the other way round.
        None if signature.result.sizes.is_empty() => {
            format!("{} cairn_result = {call};", cpp_type(&signature.result))
        }
        None => format!("auto cairn_result = {call};"),
    };
    let sizes = sizes(&signature.result, ", ");
    text + &format!("{result}\ncairn_driver::cairn_finish(cairn_result, {{{sizes}}});\n}}\n")
}

fn cpp_type(of: &Type) -> String {
    spell(
        of,
        [
            "int",
            "long long",
            "double",
            "bool",
            "char",
            "string",
            "ListNode*",
            "TreeNode*",
        ],
        ("vector<", ">"),
    )
}

pub(super) fn starter(signature: &Signature) -> String {
    let parameters = parameters(signature, |_, Parameter { name, of, .. }| {
        format!(
            "{}{} {name}",
            cpp_type(of),
            if of.sizes.is_empty() { "" } else { "&" }
        )
    });
    let (result, body) = returned(signature).map_or(("void".into(), ""), |of| {
        (cpp_type(of), "        return {};")
    });
    format!(
        "class Solution {{\npublic:\n    {result} {}({parameters}) {{\n{body}\n    }}\n}};\n",
        signature.name
    )
}
