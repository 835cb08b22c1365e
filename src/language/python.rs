//! Tells Python 2 from Python 3, since both are saved as `.py`, and reads coding lines.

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

/// The encoding other than UTF-8 that a comment on the first or second line declares (PEP 263).
pub fn declared_encoding(bytes: &[u8]) -> Option<&[u8]> {
    let lines = bytes.split(|&byte| byte == b'\n').take(2);
    let name = lines
        .map(<[u8]>::trim_ascii_start)
        .take_while(|line| line.is_empty() || line.starts_with(b"#"))
        .find_map(encoding_on)?;
    let plain = name.to_ascii_lowercase();
    let is_utf8 = [&b"utf-8"[..], b"utf_8", b"utf8"]
        .iter()
        .any(|start| plain.starts_with(start));
    (!is_utf8).then_some(name)
}

fn encoding_on(line: &[u8]) -> Option<&[u8]> {
    let at = line
        .windows(7)
        .position(|word| word == b"coding:" || word == b"coding=")?;
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    let mut words = line[at + 7..]
        .trim_ascii_start()
        .split(|byte| !is_in_name(byte));
    words.next().filter(|name| !name.is_empty())
}

/// For a text that is UTF-8 by now, whatever it declares.
pub fn without_coding_line(text: String) -> String {
    if declared_encoding(text.as_bytes()).is_none() {
        return text;
    }
    let declares = |line: &&str| encoding_on(line.as_bytes()).is_some();
    match text.lines().find(declares) {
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
