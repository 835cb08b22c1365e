//! Starter files: an empty solution that already compiles.

use super::signature::{Kind, Signature};
use super::{cpp, java, javascript, python, rust};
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
        "cpp" => ("//", cpp::starter(signature)),
        "java" => ("//", java::starter(signature)),
        "javascript" => ("//", javascript::starter(signature)),
        "python" => ("#", python::starter(signature)),
        "rust" => ("//", rust::starter(signature)),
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
