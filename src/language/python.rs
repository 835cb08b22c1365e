//! Tells Python 2 from Python 3, since both are saved as `.py`.

use super::lexer;
use super::syntax::Syntax;

pub fn shebang_names_python2(text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    first.starts_with("#!") && (first.contains("python2") || first.contains("pypy2"))
}

/// Whether the text uses something that can't work in Python 3.
pub fn is_plainly_python2(text: &str) -> bool {
    let masked = lexer::mask(text, Syntax::Python);
    let tokens = lexer::tokens(&masked);
    let print_statement = masked
        .lines()
        .flat_map(|line| line.split([':', ';']))
        .any(|statement| {
            let rest = statement
                .trim_start()
                .strip_prefix("print")
                .filter(|rest| rest.starts_with([' ', '"', '\'']));
            rest.map(str::trim_start).is_some_and(|rest| {
                !rest.starts_with("if ")
                    && rest.starts_with(|next| {
                        lexer::is_word_character(next) || "\"'>[-".contains(next)
                    })
            })
        });
    // Code written for both versions defines the old names, or asks which version runs.
    let portable = tokens
        .iter()
        .any(|token| ["version_info", "NameError", "six"].contains(&token.text));
    let old_name = ["raw_input", "xrange"].into_iter().any(|name| {
        let defined = [[name, "="], ["def", name], ["as", name]]
            .iter()
            .any(|words| lexer::has(&tokens, words));
        lexer::has(&tokens, &[name, "("]) && !defined
    });
    print_statement || (old_name && !portable)
}

/// Sources are stored as UTF-8, so a line that declares another encoding must not stand.
pub fn without_coding_line(text: String) -> String {
    let declares = |line: &str| {
        let line = line.trim_start().to_ascii_lowercase();
        line.starts_with('#')
            && (line.contains("coding:") || line.contains("coding="))
            && !line.contains("utf-8")
    };
    match text.lines().take(2).find(|line| declares(line)) {
        Some(line) => text.replacen(line, "# coding: utf-8", 1),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_python3_can_not_run_counts_as_python2() {
        for text in [
            "print 'a'",
            "if x: print x",
            "n = int(raw_input())",
            "print >>out, 1",
        ] {
            assert!(is_plainly_python2(text), "{text}");
        }
        for text in [
            "print ('a')",
            "# print x",
            "s = 'print x'",
            "xrange = range\nxrange(3)",
            "print = out.write",
        ] {
            assert!(!is_plainly_python2(text), "{text}");
        }
    }
}
