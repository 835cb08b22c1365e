//! Function style in Java.

use super::class::Class;
use super::codegen::{beside_main, defines, parameters, plan, returned, spell};
use super::signature::{Signature, Type};
use crate::language::lexer::{self, Token};
use crate::language::source::Source;
use crate::language::syntax::Syntax;

const JAVA_DRIVER: &str = include_str!("drivers/cairn_driver.java");
const JAVA_IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; \
    import java.util.concurrent.*; import java.util.concurrent.atomic.*; import java.util.regex.*; \
    import java.math.*; import java.io.*; ";
const JAVA_CLASSES: [(&str, &str); 3] = [
    ("ListNode", include_str!("drivers/ListNode.java")),
    ("TreeNode", include_str!("drivers/TreeNode.java")),
    ("Pair", include_str!("drivers/Pair.java")),
];

/// Whether the main file holds a bare solution.
pub(super) fn is_solution(tokens: &[Token]) -> bool {
    defines(tokens, "Solution")
}

pub(super) fn wrap(source: &Source, tokens: &[Token], signature: &Signature) -> Source {
    with_driver(source, tokens, &format!("run({})", plan(signature)))
}

pub(super) fn wrap_class(source: &Source, tokens: &[Token], class: &Class) -> Source {
    with_driver(source, tokens, &format!("design({})", class.plan()))
}

fn with_driver(source: &Source, tokens: &[Token], call: &str) -> Source {
    let mut wrapped = source.with_main_text(with_imports(source.main_text(), tokens));
    wrapped.add_driver(&beside_main(source, "driver.java"), driver(source, call));
    wrapped
}

/// Imports go on the first line, and lines that can't stand are blanked, so every line keeps its number.
fn with_imports(text: &str, tokens: &[Token]) -> String {
    let mut text = text.to_owned();
    let package = lexer::find(tokens, &["package"]).filter(|&at| at == 0);
    let unwanted: Vec<usize> = package
        .chain(lexer::find(tokens, &["import", "javafx"]))
        .collect();
    for &at in unwanted.iter().rev() {
        if let Some(end) = tokens[at..].iter().take(32).find(|token| token.text == ";") {
            let range = tokens[at].span.start..end.span.end;
            let blank: String = text[range.clone()]
                .bytes()
                .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
                .collect();
            text.replace_range(range, &blank);
        }
    }
    format!("{JAVA_IMPORTS}{text}")
}

fn driver(source: &Source, call: &str) -> String {
    let all: Vec<_> = source
        .files()
        .map(|(_, bytes)| String::from_utf8_lossy(bytes))
        .collect();
    let masked = lexer::mask(&all.join("\n"), Syntax::Java);
    let tokens = lexer::tokens(&masked);
    let missing = JAVA_CLASSES
        .iter()
        .filter(|(name, _)| !defines(&tokens, name) && masked.contains(name));
    let classes: String = missing.map(|(_, text)| *text).collect();
    let main = format!(
        "public static void main(String[] args) throws Throwable {{ cairn_driver.{call}; }}"
    );
    format!("{JAVA_DRIVER}\n{classes}\nclass cairn_main {{ {main} }}\n")
}

pub(super) fn starter(signature: &Signature) -> String {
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
