//! Reads from Java source what `javac` and `java` insist on being told.
//!
//! People name their files freely, so the file name that a public class needs
//! and the class that holds `main` are both taken from the code.

use super::lexer;
use super::syntax::Syntax;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    pub public_class: Option<String>,
    /// The binary name, such as `pkg.Outer$Inner`, of the class to start.
    pub main_class: Option<String>,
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
                let takes_arguments = word(2) != ")";
                mains.push((!takes_arguments, enclosing.join("$")));
            }
            _ => {}
        }
    }
    let best = mains
        .iter()
        .min_by_key(|(bare, name)| (bare, Some(name.as_str()) != public_class, name != "Main"));
    Outline {
        public_class: public_class.map(str::to_owned),
        main_class: best
            .filter(|(_, name)| !name.is_empty())
            .map(|(_, name)| format!("{package}{name}")),
    }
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
        };
        assert_eq!(outline(text), expected);
    }
}
