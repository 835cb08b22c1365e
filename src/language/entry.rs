//! Tells the file that starts a program from those that serve it.

use std::path::Path;

use super::lexer;
use super::syntax::Syntax;

const PYTHON_DEFINITIONS: [&str; 5] = ["def ", "async ", "class ", "import ", "from "];

/// Whether running or linking this file would start a program.
pub fn starts_program(name: &str, text: &str, syntax: Syntax) -> bool {
    syntax.is_scripted() && is_main_name(name)
        || lexer::is_program(text, syntax) && !only_defines(text, syntax)
}

pub(super) fn is_main_name(file: &str) -> bool {
    Path::new(file)
        .file_stem()
        .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
}

/// Whether a script leaves it to another file to call what it defines.
fn only_defines(text: &str, syntax: Syntax) -> bool {
    let masked = lexer::mask(text, syntax);
    let mut statements = masked
        .lines()
        .filter(|line| line.starts_with(|first: char| first.is_alphabetic() || first == '_'));
    match syntax {
        Syntax::Python => statements.all(|line| {
            let is_assignment = line
                .split_once('=')
                .is_some_and(|(target, _)| target.trim_end().chars().all(lexer::is_word_character));
            is_assignment || PYTHON_DEFINITIONS.iter().any(|word| line.starts_with(word))
        }),
        Syntax::JavaScript => {
            !masked.contains("require.main")
                && statements
                    .any(|line| line.starts_with("module.exports") || line.starts_with("export "))
        }
        _ => false,
    }
}
