//! Function style in Rust.

use std::fmt::Write as _;

use super::class::{Class, Method};
use super::codegen::{beside_main, form, main_file_name, parameters, returned, sizes, spell};
use super::signature::{Kind, Parameter, Signature, Type};
use crate::language::lexer::{self, Token};
use crate::language::source::Source;

const RUST_DRIVER: &str = include_str!("drivers/driver.rs");

/// Whether the main file holds a bare solution.
pub(super) fn is_solution(tokens: &[Token]) -> bool {
    lexer::has(tokens, &["impl", "Solution"])
}

pub(super) fn wrap(source: &Source, tokens: &[Token], signature: &Signature) -> Source {
    with_driver(source, &main_body(tokens, signature))
}

pub(super) fn wrap_class(source: &Source, class: &Class) -> Source {
    let arguments = |method: &Method| {
        let read = |each: &Parameter| format!("io.argument(&[{}])", sizes(&each.of, ", "));
        Vec::from_iter(method.parameters.iter().map(read)).join(", ")
    };
    let mut body = format!(
        "let mut io = cairn_driver::Io::start(-1, 1);\nlet calls = io.start_calls();\n\
         let mut object = {}::new({});\nio.no_result();\n\
         for call in &calls[1..] {{\nio.next_call();\nmatch call.as_str() {{\n",
        class.constructor.name,
        arguments(&class.constructor)
    );
    for method in &class.methods {
        let output = match &method.result {
            Some(of) => format!(
                "cairn_driver::Value::write(&result, &mut io, &[{}])",
                sizes(of, ", ")
            ),
            None => "io.no_result()".into(),
        };
        let (called, name, arguments) = (&method.called, &method.name, arguments(method));
        _ = writeln!(
            body,
            "{called:?} => {{ let result = object.{name}({arguments}); {output} }}"
        );
    }
    with_driver(
        source,
        &(body + "_ => unreachable!(),\n}\n}\nio.finish_calls();\n"),
    )
}

fn with_driver(source: &Source, body: &str) -> Source {
    let file = main_file_name(source);
    let driver = format!(
        "use cairn_driver::site::*;\ninclude!({file:?});\nmod cairn_driver {{\n{RUST_DRIVER}}}\nfn main() {{\n{body}}}\n"
    );
    let mut wrapped = source.clone();
    wrapped.add_driver(&beside_main(source, "driver.rs"), driver);
    wrapped
}

fn main_body(tokens: &[Token], signature: &Signature) -> String {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let exact = snake_case(&signature.name);
    let functions =
        lexer::find(tokens, &["fn"]).filter(|&at| tokens[at].depth == 1 && at + 1 < tokens.len());
    let candidates = functions
        .map(|at| at + 1)
        .filter(|&at| plain(tokens[at].text) == plain(&exact));
    let found = candidates.min_by_key(|&at| tokens[at].text != exact);
    let mut declared = found
        .map(|at| rust_parameters(&tokens[at..]))
        .unwrap_or_default()
        .into_iter()
        .peekable();

    let mut arguments = Vec::new();
    if let Some(receiver) = declared.next_if(|words| words.contains(&"self")) {
        let borrow = if receiver.contains(&"&") { "&mut " } else { "" };
        arguments.push(format!("{borrow}Solution"));
    }
    let mut body = format!(
        "let mut io = cairn_driver::Io::start({});\n",
        form(signature)
    );
    for (index, parameter) in signature.parameters.iter().enumerate() {
        if parameter.hidden {
            body += "io.size();\n";
            continue;
        }
        // The solution's own types are used, except those with no size to infer.
        let words = declared.next().unwrap_or_default();
        let is_unsized = words.contains(&"[") || words.contains(&"str");
        let of = if is_unsized {
            rust_type(&parameter.of)
        } else {
            "_".into()
        };
        _ = writeln!(
            body,
            "let mut argument{index}: {of} = io.argument(&[{}]);",
            sizes(&parameter.of, ", ")
        );
        let is_borrowed = words.contains(&"&");
        let is_shared_tree = signature.in_place == Some(index) && parameter.of.kind == Kind::Tree;
        arguments.push(match (is_borrowed, is_shared_tree) {
            (true, _) => format!("&mut argument{index}"),
            (false, true) => format!("Option::clone(&argument{index})"),
            (false, false) => format!("argument{index}"),
        });
    }
    let name = found.map_or(exact.as_str(), |at| tokens[at].text);
    _ = writeln!(
        body,
        "let result = Solution::{name}({});",
        arguments.join(", ")
    );
    let result = signature
        .in_place
        .map_or("result".into(), |index| format!("argument{index}"));
    _ = writeln!(
        body,
        "io.finish(&{result}, &[{}]);",
        sizes(&signature.result, ", ")
    );
    body
}

/// The words of each parameter of the function whose name starts `tokens`.
fn rust_parameters<'a>(tokens: &[Token<'a>]) -> Vec<Vec<&'a str>> {
    let (mut parameters, mut depth) = (vec![Vec::new()], 0);
    for word in tokens
        .iter()
        .map(|token| token.text)
        .skip_while(|&word| word != "(")
        .skip(1)
    {
        depth += i32::from("([<".contains(word)) - i32::from(")]>".contains(word));
        match (word, parameters.last_mut()) {
            _ if depth < 0 => break,
            (",", _) if depth == 0 => parameters.push(Vec::new()),
            (_, Some(last)) => last.push(word),
            (_, None) => {}
        }
    }
    parameters
}

fn rust_type(of: &Type) -> String {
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

pub(super) fn starter(signature: &Signature) -> String {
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
fn snake_case(name: &str) -> String {
    let (bytes, mut snake) = (name.as_bytes(), String::new());
    for (at, byte) in bytes.iter().enumerate() {
        if at > 0 && byte.is_ascii_uppercase() && bytes[at - 1] != b'_' {
            let starts_word = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if starts_word || !bytes[at - 1].is_ascii_uppercase() {
                snake.push('_');
            }
        }
        snake.push(byte.to_ascii_lowercase().into());
    }
    snake
}
