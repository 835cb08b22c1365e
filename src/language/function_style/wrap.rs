//! Joins a bare solution to its language's driver.
//!
//! Each driver is a fixed file under `drivers/`. Only the call is made here:
//! as code where types are settled at compile time, and elsewhere as a plan.

use std::fmt::Write as _;
use std::path::Path;

use super::signature::{Form, Kind, Signature, Size, Type};
use super::starter;
use crate::base::diagnostic::Result;
use crate::language::lexer::{self, Token};
use crate::language::syntax::Syntax;
use crate::language::{DRIVER_PREFIX, Source};

const CPP_DRIVER: &str = include_str!("drivers/driver.hpp");
const JAVA_DRIVER: &str = include_str!("drivers/cairn_driver.java");
const JAVASCRIPT_DRIVER: &str = include_str!("drivers/driver.cjs");
const JAVASCRIPT_SITE: &str = include_str!("drivers/cairn_site.cjs");
const PYTHON_DRIVER: &str = include_str!("drivers/driver.py");
const RUST_DRIVER: &str = include_str!("drivers/driver.rs");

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
const JAVA_IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; \
    import java.util.concurrent.*; import java.util.concurrent.atomic.*; import java.util.regex.*; \
    import java.math.*; import java.io.*; ";
const JAVA_CLASSES: [(&str, &str); 3] = [
    ("ListNode", include_str!("drivers/ListNode.java")),
    ("TreeNode", include_str!("drivers/TreeNode.java")),
    ("Pair", include_str!("drivers/Pair.java")),
];

/// The source with a driver added; `None` for a whole program, which needs none.
pub fn wrap(source: &Source, signature: &Signature) -> Result<Option<Source>> {
    let masked = lexer::mask(source.main_text(), source.syntax());
    let tokens = lexer::tokens(&masked);
    let name = signature.name.as_str();
    let is_bare = match source.syntax() {
        Syntax::Cpp | Syntax::Java => defines(&tokens, "Solution"),
        Syntax::Python => defines(&tokens, "Solution") || lexer::has(&tokens, &["def", name]),
        Syntax::Rust => lexer::has(&tokens, &["impl", "Solution"]),
        Syntax::JavaScript => tokens.iter().any(|token| token.text == name),
        Syntax::C | Syntax::Other => false,
    };
    if !is_bare || source.is_whole_program() {
        return Ok(None);
    }
    let main = Path::new(source.main_name());
    let beside = |name: &str| {
        main.with_file_name(format!("{DRIVER_PREFIX}{name}"))
            .to_string_lossy()
            .into_owned()
    };
    let file = main.file_name().unwrap_or_default().to_string_lossy();
    let mut wrapped = source.clone();
    match source.syntax() {
        Syntax::Cpp => {
            wrapped.leave_main_to_driver();
            wrapped.add_driver(&beside("driver.cpp"), cpp(source, &tokens, signature));
        }
        Syntax::Java => {
            wrapped = source.with_main_text(java_with_imports(source.main_text(), &tokens));
            wrapped.add_driver(&beside("driver.java"), java(source, signature));
        }
        Syntax::Rust => wrapped.add_driver(&beside("driver.rs"), rust(&file, &tokens, signature)),
        Syntax::Python => {
            wrapped.add_driver(
                &beside("driver.py"),
                format!("{PYTHON_DRIVER}\n\n{}\n", call(&file, signature)),
            );
        }
        _ => {
            wrapped.add_file(&beside("site.cjs"), JAVASCRIPT_SITE.into());
            wrapped.add_driver(
                &beside("driver.cjs"),
                format!("{JAVASCRIPT_DRIVER}\n{};\n", call(&file, signature)),
            );
        }
    }
    Ok(Some(wrapped))
}

/// Whether the source defines a type of this name at its top level.
fn defines(tokens: &[Token], name: &str) -> bool {
    tokens.windows(3).any(|words| {
        let is_type = ["class", "struct", "record"].contains(&words[0].text);
        is_type
            && words[0].depth == 0
            && words[1].text == name
            && !["*", ";"].contains(&words[2].text)
    })
}

/// Sizes as drivers take them: a length, -1 for an array's own, or -2 - k for parameter k.
fn sizes(of: &Type, separator: &str) -> String {
    let code = |size: &Size| match *size {
        Size::Fixed(length) => length.to_string(),
        Size::Own => "-1".into(),
        Size::Earlier(index) => format!("-{}", index + 2),
    };
    of.sizes
        .iter()
        .map(code)
        .collect::<Vec<_>>()
        .join(separator)
}

/// The word to look at and the code of the character that marks JSON; or -1, and 1 for JSON or 0 for plain.
fn form(signature: &Signature) -> String {
    match signature.form {
        Form::Plain => "-1, 0".into(),
        Form::Json => "-1, 1".into(),
        Form::JsonIf(index, opener) => format!("{index}, {}", u32::from(opener)),
    }
}

/// `name, form, in_place, "types"`. Types are like `int,-1`, the result last; `_` is a hidden size.
fn plan(signature: &Signature) -> String {
    let show = |of: &Type| {
        format!("{},{}", of.kind.name(), sizes(of, ","))
            .trim_end_matches(',')
            .to_owned()
    };
    let types = signature.parameters.iter().map(|each| {
        if each.hidden {
            "_".into()
        } else {
            show(&each.of)
        }
    });
    let types: Vec<String> = types.chain([show(&signature.result)]).collect();
    let in_place = signature
        .passed()
        .position(|(index, _)| Some(index) == signature.in_place);
    let in_place = in_place.map_or("-1".into(), |position| position.to_string());
    format!(
        "\"{}\", {}, {in_place}, \"{}\"",
        signature.name,
        form(signature),
        types.join(" ")
    )
}

fn call(file: &str, signature: &Signature) -> String {
    format!(
        "run({}, {})",
        serde_json::Value::from(file),
        plan(signature)
    )
}

fn cpp(source: &Source, tokens: &[Token], signature: &Signature) -> String {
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
            starter::cpp_type(&parameter.of)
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
            format!(
                "{} cairn_result = {call};",
                starter::cpp_type(&signature.result)
            )
        }
        None => format!("auto cairn_result = {call};"),
    };
    let sizes = sizes(&signature.result, ", ");
    text + &format!("{result}\ncairn_driver::cairn_finish(cairn_result, {{{sizes}}});\n}}\n")
}

/// Imports go on the first line, and lines that can't stand are blanked, so every line keeps its number.
fn java_with_imports(text: &str, tokens: &[Token]) -> String {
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

fn java(source: &Source, signature: &Signature) -> String {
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
        "public static void main(String[] args) throws Throwable {{ cairn_driver.run({}); }}",
        plan(signature)
    );
    format!("{JAVA_DRIVER}\n{classes}\nclass cairn_main {{ {main} }}\n")
}

fn rust(file: &str, tokens: &[Token], signature: &Signature) -> String {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let exact = starter::snake_case(&signature.name);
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

    let mut arguments = Vec::from_iter(declared.next_if(|words| words.contains(&"self")).map(
        |words| {
            format!(
                "{}Solution",
                if words.contains(&"&") { "&mut " } else { "" }
            )
        },
    ));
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
            starter::rust_type(&parameter.of)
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
    format!(
        "use cairn_driver::site::*;\ninclude!({file:?});\nmod cairn_driver {{\n{RUST_DRIVER}}}\nfn main() {{\n{body}}}\n"
    )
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
