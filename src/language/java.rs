//! Reads from Java source what `javac` and `java` insist on being told.
//!
//! People name their files freely, so the file name that a public class needs
//! and the class that holds `main` are both taken from the code.

use super::definition::Language;
use super::lexer::{self, Token};
use super::syntax::Syntax;
use super::tool::Tool;
use crate::base::diagnostic::{Diagnostic, Result};

/// The first JDK that starts a `main` with no class, no `static` or no parameter.
const NEW_MAIN_JDK: u32 = 25;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// The class that the file must be named after.
    pub public_class: Option<String>,
    /// The binary name, such as `pkg.Outer$Inner`, of the class to start.
    pub main_class: Option<String>,
    /// Whether that class's `main` has a form that needs [`NEW_MAIN_JDK`].
    pub has_new_main: bool,
}

struct Main {
    /// Empty for a method outside any class.
    class: String,
    is_static: bool,
    takes_arguments: bool,
}

impl Main {
    fn is_new(&self) -> bool {
        !self.is_static || !self.takes_arguments
    }
}

pub fn outline(text: &str) -> Outline {
    let masked = lexer::mask(text, Syntax::Java);
    let tokens = lexer::tokens(&masked);
    let package: String = match tokens.first() {
        Some(first) if first.text == "package" => tokens[1..]
            .iter()
            .map(|token| token.text)
            .take_while(|&word| word != ";")
            .chain(["."])
            .collect(),
        _ => String::new(),
    };
    let mut public_class = None;
    let mut mains = Vec::new();
    let mut enclosing: Vec<&str> = Vec::new();
    let mut public = false;
    for (at, token) in tokens.iter().enumerate() {
        let word = |offset: isize| {
            at.checked_add_signed(offset)
                .and_then(|at| tokens.get(at))
                .map_or("", |t| t.text)
        };
        if token.text == "}" {
            enclosing.truncate(token.depth);
        }
        match token.text {
            "public" if token.depth == 0 => public = true,
            "class" | "interface" | "enum" | "record"
                if token.depth == enclosing.len()
                    && word(-1) != "."
                    && word(1).starts_with(lexer::is_word_character) =>
            {
                enclosing.push(word(1));
                if std::mem::take(&mut public) {
                    public_class.get_or_insert(word(1));
                }
            }
            "main"
                if word(-1) == "void"
                    && word(1) == "("
                    && token.depth == enclosing.len()
                    && token.depth < 9 =>
            {
                let mut modifiers = tokens[..at]
                    .iter()
                    .rev()
                    .take_while(|token| ![";", "{", "}"].contains(&token.text));
                mains.push(Main {
                    class: enclosing.join("$"),
                    is_static: modifiers.any(|token| token.text == "static"),
                    takes_arguments: word(2) != ")",
                });
            }
            _ => {}
        }
    }
    // A stray brace also puts `main` outside its class, and is left for the compiler to name.
    if !is_balanced(&tokens) {
        mains.retain(|main| !main.is_new() && !main.class.is_empty());
    }
    if mains.iter().any(|main| main.class.is_empty()) {
        return compact_outline(&tokens);
    }
    let best = mains.iter().min_by_key(|main| {
        let class = main.class.as_str();
        (main.is_new(), Some(class) != public_class, class != "Main")
    });
    Outline {
        public_class: public_class.map(str::to_owned),
        main_class: best.map(|main| format!("{package}{}", main.class)),
        has_new_main: best.is_some_and(Main::is_new),
    }
}

fn is_balanced(tokens: &[Token]) -> bool {
    let count = |brace| tokens.iter().filter(|token| token.text == brace).count();
    count("{") == count("}")
}

/// A file with `main` outside any class is one class, named after the file.
/// The classes in it are its members, and none may share its name.
fn compact_outline(tokens: &[Token]) -> Outline {
    let is_taken = ["class", "interface", "enum", "record"]
        .into_iter()
        .any(|kind| lexer::has(tokens, &[kind, "Main"]));
    let class = if is_taken { "CompactMain" } else { "Main" };
    Outline {
        public_class: Some(class.into()),
        main_class: Some(class.into()),
        has_new_main: true,
    }
}

/// Refuses a source that is right in today's Java but that this JDK can't start.
pub(super) fn check_jdk_can_start(
    name: &str,
    entry_text: &str,
    language: &Language,
    tool: &Tool,
) -> Result<()> {
    let has_previews = language
        .flags
        .iter()
        .chain(&language.extra_flags)
        .any(|flag| flag == "--enable-preview");
    let is_too_old = !has_previews
        && tool.release().is_some_and(|release| release < NEW_MAIN_JDK)
        && outline(entry_text).has_new_main;
    if !is_too_old {
        return Ok(());
    }
    Err(Diagnostic::input(format!("Java {NEW_MAIN_JDK} is not installed"))
        .cause(format!(
            "`{name}` has a `main` with no class, no `static` or no parameter, which {} can't start",
            tool.version
        ))
        .fix(format!(
            "install JDK {NEW_MAIN_JDK}, or write `public static void main(String[] args)` in a class"
        )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_found_wherever_it_is() {
        let text = "package a.b; // public class No\nclass Util { Object o = Util.class; }\n\
                    public final class Task { static class Inner { public static void main(String[] a) {} } }";
        let expected = Outline {
            public_class: Some("Task".into()),
            main_class: Some("a.b.Task$Inner".into()),
            has_new_main: false,
        };
        assert_eq!(outline(text), expected);
    }
}
