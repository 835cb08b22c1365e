//! Function style in C++.

use std::fmt::Write as _;

use super::class::{Class, Method};
use super::codegen::{beside_main, defines, form, parameters, returned, sizes, spell};
use super::explicit_this;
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
    let types = signature
        .passed()
        .map(|(index, each)| typedef(&index.to_string(), &each.of));
    with_driver(source, tokens, types.collect(), main(signature))
}

pub(super) fn wrap_class(source: &Source, tokens: &[Token], class: &Class) -> Source {
    let mut types = String::new();
    for (number, method) in class.all().enumerate() {
        for (index, parameter) in method.parameters.iter().enumerate() {
            types += &typedef(&format!("{number}_{index}"), &parameter.of);
        }
        types.extend(
            method
                .result
                .iter()
                .map(|of| typedef(&number.to_string(), of)),
        );
    }
    with_driver(source, tokens, types, main_of_class(class))
}

fn typedef(suffix: &str, of: &Type) -> String {
    format!("typedef {} cairn_type{suffix};\n", cpp_type(of))
}

/// `types` are spelled out ahead of the solution, out of reach of its macros.
fn with_driver(source: &Source, tokens: &[Token], types: String, main: String) -> Source {
    let mut text = format!("#include <bits/stdc++.h>\n{CPP_DRIVER}\nusing namespace std;\n");
    for (name, definition) in CPP_NODES {
        _ = if defines(tokens, name) {
            writeln!(text, "struct {name};")
        } else {
            writeln!(text, "{definition}")
        };
    }
    let file = source
        .main_name()
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n");
    _ = write!(
        text,
        "{types}#line 1 \"{file}\"\n{}\n\n#line 1 \"the call from cairn\"\n{main}",
        explicit_this::rewrite(source.main_text(), tokens)
    );
    let mut wrapped = source.clone();
    wrapped.leave_main_to_driver();
    wrapped.add_driver(&beside_main(source, "driver.cpp"), text);
    wrapped
}

fn main_of_class(class: &Class) -> String {
    // Reads the arguments, and gives the call.
    let call = |text: &mut String, number: usize, method: &Method| {
        let mut arguments = Vec::new();
        for (index, parameter) in method.parameters.iter().enumerate() {
            let (name, sizes) = (format!("{number}_{index}"), sizes(&parameter.of, ", "));
            _ = writeln!(
                text,
                "cairn_type{name} cairn{name}; cairn_driver::cairn_argument(cairn{name}, {{{sizes}}});"
            );
            arguments.push(format!("cairn{name}"));
        }
        format!("{}({})", method.name, arguments.join(", "))
    };
    let mut text = String::from("signed main() {\ncairn_driver::cairn_start_calls();\n");
    let construction = call(&mut text, 0, &class.constructor);
    _ = writeln!(text, "auto *cairn_object = new {construction};");
    text += "cairn_driver::cairn_no_result();\nwhile (cairn_driver::cairn_next_call()) {\n";
    for (number, method) in (1..).zip(&class.methods) {
        _ = writeln!(
            text,
            "if (cairn_driver::cairn_is_call(\"{}\")) {{",
            method.called
        );
        let call = format!("cairn_object->{}", call(&mut text, number, method));
        _ = match &method.result {
            None => writeln!(text, "{call}; cairn_driver::cairn_no_result(); }}"),
            Some(of) if of.sizes.is_empty() => {
                writeln!(
                    text,
                    "cairn_driver::cairn_give(cairn_type{number}({call}), {{}}); }}"
                )
            }
            Some(of) => {
                writeln!(
                    text,
                    "cairn_driver::cairn_give({call}, {{{}}}); }}",
                    sizes(of, ", ")
                )
            }
        };
    }
    text + "}\n}\n"
}

fn main(signature: &Signature) -> String {
    let mut text = String::new();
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
