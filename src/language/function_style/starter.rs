//! Starter files: an empty solution that already compiles.

use super::signature::{Kind, Parameter, Signature, Type};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

const PROGRAMS: [(&str, &str); 8] = [
    (
        "rust",
        "use std::io::{self, Read};\n\nfn main() {\n    let mut input = String::new();\n    \
         io::stdin().read_to_string(&mut input).unwrap();\n    let mut tokens = input.split_ascii_whitespace();\n    \
         // Read with tokens.next(), and print the answer.\n}\n",
    ),
    (
        "c",
        "#include <stdio.h>\n#include <stdlib.h>\n\nint main(void) {\n    // Read with scanf, and print the answer.\n    \
         return 0;\n}\n",
    ),
    (
        "cpp",
        "#include <bits/stdc++.h>\nusing namespace std;\n\nint main() {\n    ios::sync_with_stdio(false);\n    \
         cin.tie(nullptr);\n    // Read from cin, and print the answer.\n}\n",
    ),
    (
        "python",
        "import sys\n\n\ndef main():\n    tokens = iter(sys.stdin.read().split())\n    \
         # Read with next(tokens), and print the answer.\n\n\nmain()\n",
    ),
    (
        "java",
        "import java.io.*;\nimport java.util.*;\n\npublic class Main {\n    \
         public static void main(String[] args) throws IOException {\n        \
         BufferedReader in = new BufferedReader(new InputStreamReader(System.in));\n        \
         PrintWriter out = new PrintWriter(new BufferedOutputStream(System.out));\n        \
         // Read from in, and print the answer to out.\n        out.flush();\n    }\n}\n",
    ),
    (
        "javascript",
        "const tokens = require(\"fs\").readFileSync(0, \"utf8\").split(/\\s+/).filter(Boolean);\nlet position = 0;\n\
         const next = () => tokens[position++];\n\n// Read with next(), and print the answer.\n",
    ),
    (
        "go",
        "package main\n\nimport (\n\t\"bufio\"\n\t\"os\"\n)\n\nvar in = bufio.NewReader(os.Stdin)\n\
         var out = bufio.NewWriter(os.Stdout)\n\nfunc main() {\n\tdefer out.Flush()\n\t\
         // Read from in, and print the answer to out.\n}\n",
    ),
    (
        "kotlin",
        "fun main() {\n    // Read with readLine(), and print the answer.\n}\n",
    ),
];

/// A bare function where there is a signature and the language has function style; else a whole program.
pub fn starter(language: &str, signature: Option<&Signature>) -> Result<String> {
    let language = if language == "pypy" {
        "python"
    } else {
        language
    };
    let Some((_, program)) = PROGRAMS.iter().find(|(id, _)| *id == language) else {
        return Err(Diagnostic::input(format!(
            "there is no starter for `{}`",
            text::escape_line(language.as_bytes())
        ))
        .fix(format!(
            "use one of {}",
            PROGRAMS.map(|(id, _)| id).join(", ")
        )));
    };
    let Some(signature) = signature else {
        return Ok((*program).into());
    };
    let (comment, function) = match language {
        "cpp" => ("//", cpp(signature)),
        "java" => ("//", java(signature)),
        "javascript" => ("//", javascript(signature)),
        "python" => ("#", python(signature)),
        "rust" => ("//", rust(signature)),
        _ => return Ok((*program).into()),
    };
    let nodes = [
        (Kind::List, "val and next"),
        (Kind::Tree, "val, left and right"),
    ];
    let notes = nodes.iter().filter(|(kind, _)| signature.uses(*kind));
    let notes = notes.map(|(kind, fields)| {
        format!(
            "{comment} {} is defined for you, with {fields}.\n",
            kind.name()
        )
    });
    Ok(notes.chain([function]).collect())
}

/// The entry of `names`, which are in the order of [`Kind`], inside each of the type's arrays.
fn spell(of: &Type, names: [&str; 8], (open, close): (&str, &str)) -> String {
    let depth = of.sizes.len();
    format!(
        "{}{}{}",
        open.repeat(depth),
        names[of.kind as usize],
        close.repeat(depth)
    )
}

fn parameters(signature: &Signature, show: impl Fn(usize, &Parameter) -> String) -> String {
    signature
        .passed()
        .map(|(index, parameter)| show(index, parameter))
        .collect::<Vec<_>>()
        .join(", ")
}

fn returned(signature: &Signature) -> Option<&Type> {
    signature.in_place.is_none().then_some(&signature.result)
}

pub(super) fn cpp_type(of: &Type) -> String {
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

fn cpp(signature: &Signature) -> String {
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

fn java(signature: &Signature) -> String {
    let spelled = |of: &Type| match of.is_list {
        true => {
            let names = [
                "Integer",
                "Long",
                "Double",
                "Boolean",
                "Character",
                "String",
                "ListNode",
                "TreeNode",
            ];
            spell(of, names, ("List<", ">"))
        }
        false => spell(
            of,
            [
                "int", "long", "double", "boolean", "char", "String", "ListNode", "TreeNode",
            ],
            ("", "[]"),
        ),
    };
    let parameters = parameters(signature, |_, parameter| {
        format!("{} {}", spelled(&parameter.of), parameter.name)
    });
    let result = returned(signature).map_or("void".into(), spelled);
    let body = match result.as_str() {
        "void" => "",
        "int" | "long" | "double" | "char" => "        return 0;",
        "boolean" => "        return false;",
        _ => "        return null;",
    };
    format!(
        "class Solution {{\n    public {result} {}({parameters}) {{\n{body}\n    }}\n}}\n",
        signature.name
    )
}

fn javascript(signature: &Signature) -> String {
    let names = [
        "number", "number", "number", "boolean", "string", "string", "ListNode", "TreeNode",
    ];
    let spelled = |of: &Type| spell(of, names, ("", "[]"));
    let notes = signature
        .passed()
        .map(|(_, each)| format!(" * @param {{{}}} {}\n", spelled(&each.of), each.name));
    let (notes, result): (String, _) = (
        notes.collect(),
        returned(signature).map_or("void".into(), spelled),
    );
    let parameters = parameters(signature, |_, parameter| parameter.name.clone());
    format!(
        "/**\n{notes} * @return {{{result}}}\n */\nvar {} = function ({parameters}) {{\n\n}};\n",
        signature.name
    )
}

fn python(signature: &Signature) -> String {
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

pub(super) fn rust_type(of: &Type) -> String {
    let names = [
        "i32",
        "i64",
        "f64",
        "bool",
        "char",
        "String",
        "Option<Box<ListNode>>",
        "Option<Rc<RefCell<TreeNode>>>",
    ];
    spell(of, names, ("Vec<", ">"))
}

fn rust(signature: &Signature) -> String {
    let parameters = parameters(signature, |index, Parameter { name, of, .. }| {
        format!(
            "{}: {}{}",
            snake_case(name),
            if signature.in_place == Some(index) {
                "&mut "
            } else {
                ""
            },
            rust_type(of)
        )
    });
    let result = returned(signature)
        .map(|of| format!(" -> {}", rust_type(of)))
        .unwrap_or_default();
    let imports = if signature.uses(Kind::Tree) {
        "use std::cell::RefCell;\nuse std::rc::Rc;\n\n"
    } else {
        ""
    };
    let name = snake_case(&signature.name);
    format!(
        "{imports}impl Solution {{\n    pub fn {name}({parameters}){result} {{\n        todo!()\n    }}\n}}\n"
    )
}

/// `stoneGameIX` becomes `stone_game_ix`, and `isBSTValid` becomes `is_bst_valid`.
pub(super) fn snake_case(name: &str) -> String {
    let (bytes, mut snake) = (name.as_bytes(), String::new());
    for (at, byte) in bytes.iter().enumerate() {
        if at > 0 && byte.is_ascii_uppercase() && bytes[at - 1] != b'_' {
            let starts_word = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            snake.extend((starts_word || !bytes[at - 1].is_ascii_uppercase()).then_some('_'));
        }
        snake.push(byte.to_ascii_lowercase().into());
    }
    snake
}
