//! Starter files: an empty solution that already compiles.

use super::signature::{Kind, Signature};
use super::{cpp, java, javascript, python, rust};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

const PROGRAMS: [(&str, &str); 10] = [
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
    (
        "csharp",
        "using System;\n\nclass Program {\n    static void Main() {\n        \
         // Read with Console.ReadLine(), and print the answer.\n    }\n}\n",
    ),
    (
        "haskell",
        "main :: IO ()\nmain = do\n  tokens <- words <$> getContents\n  \
         -- Read from tokens, and print the answer.\n  return ()\n",
    ),
];

const INTERACTIVE_PYTHON: &str = r#"import os
import sys

# Each line that you print is sent at once.
sys.stdout = os.fdopen(sys.stdout.fileno(), "w", 1)


def main():
    tokens = (token for line in iter(sys.stdin.readline, "") for token in line.split())
    # Read with next(tokens), and print your moves.


main()
"#;

const INTERACTIVE_RUST: &str = r#"use std::io;

fn main() {
    let lines = io::stdin().lines().map_while(Result::ok);
    let mut tokens = lines.flat_map(|line| Vec::from_iter(line.split_whitespace().map(String::from)));
    // Read with tokens.next(), and print your moves with println!, which sends each line at once.
}
"#;

const INTERACTIVE_C: &str = r#"#include <stdio.h>
#include <stdlib.h>

int main(void) {
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ); // Each line that you print is sent at once.
    // Read with scanf, and print your moves.
    return 0;
}
"#;

const INTERACTIVE_CPP: &str = r#"#include <bits/stdc++.h>
using namespace std;

int main() {
    setvbuf(stdout, nullptr, _IOLBF, BUFSIZ); // Each line that you print is sent at once.
    // Read from cin, and print your moves.
}
"#;

const INTERACTIVE_JAVA: &str = r#"import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        PrintWriter out = new PrintWriter(System.out, true);
        // Read from in, and print your moves with out.println, which sends each line at once.
    }
}
"#;

const INTERACTIVE_JAVASCRIPT: &str = r#"const fs = require("fs");
const chunk = Buffer.alloc(1 << 16);
let unread = "";

// The next token, or undefined at the end. It waits for no more input than that.
function next() {
    let size = 1;
    while (size > 0 && !/\S\s/.test(unread)) {
        size = fs.readSync(0, chunk, 0, chunk.length, null);
        unread += chunk.toString("latin1", 0, size);
    }
    const [taken, token] = /^\s*(\S+)?/.exec(unread);
    unread = unread.slice(taken.length);
    return token;
}

const say = (line) => fs.writeSync(1, `${line}\n`);

// Read with next(), and print your moves with say(), which sends each line at once.
"#;

const INTERACTIVE_GO: &str = r#"package main

import (
	"bufio"
	"fmt"
	"os"
)

var in = bufio.NewReader(os.Stdin)

func read(values ...interface{}) { fmt.Fscan(in, values...) }

func main() {
	// Read with read(&x), and print your moves with fmt.Println, which sends each line at once.
}
"#;

/// These never wait for the end of the input, nor hold a printed line back.
const INTERACTIVE_PROGRAMS: [(&str, &str); 10] = [
    ("rust", INTERACTIVE_RUST),
    ("c", INTERACTIVE_C),
    ("cpp", INTERACTIVE_CPP),
    ("python", INTERACTIVE_PYTHON),
    ("java", INTERACTIVE_JAVA),
    ("javascript", INTERACTIVE_JAVASCRIPT),
    ("go", INTERACTIVE_GO),
    (
        "kotlin",
        "fun main() {\n    // Read with readLine(), and print your moves with println, which sends each line at once.\n}\n",
    ),
    (
        "csharp",
        "using System;\n\nclass Program {\n    static void Main() {\n        \
         // Read with Console.ReadLine(), and print your moves with Console.WriteLine, which sends each line at once.\n    }\n}\n",
    ),
    (
        "haskell",
        "import System.IO\n\nmain :: IO ()\nmain = do\n  \
         hSetBuffering stdout LineBuffering -- Each line that you print is sent at once.\n  \
         -- Read with getLine, and print your moves.\n  return ()\n",
    ),
];

type FunctionStarter = fn(&Signature) -> String;

/// How the language starts a comment, and writes an empty function.
fn function_style(language: &str) -> Option<(&'static str, FunctionStarter)> {
    Some(match language {
        "cpp" => ("//", cpp::starter),
        "java" => ("//", java::starter),
        "javascript" => ("//", javascript::starter),
        "python" | "pypy" => ("#", python::starter),
        "rust" => ("//", rust::starter),
        _ => return None,
    })
}

#[cfg(feature = "web")]
pub fn has_function_style(language: &str) -> bool {
    function_style(language).is_some()
}

/// A whole program.
pub fn program_starter(language: &str, interactive: bool) -> Result<String> {
    let family = match language {
        "pypy" | "python2" => "python",
        other => other,
    };
    let programs = if interactive {
        INTERACTIVE_PROGRAMS
    } else {
        PROGRAMS
    };
    let Some((_, program)) = programs.iter().find(|(id, _)| *id == family) else {
        return Err(Diagnostic::input(format!(
            "there is no starter for `{}`",
            text::escape_line(language.as_bytes())
        ))
        .fix(format!(
            "use one of {}",
            programs.map(|(id, _)| id).join(", ")
        )));
    };
    Ok((*program).into())
}

/// A bare function, if the language has function style.
pub fn function_starter(language: &str, signature: &Signature) -> Option<String> {
    let (comment, write_function) = function_style(language)?;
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
    Some(notes.chain([write_function(signature)]).collect())
}
