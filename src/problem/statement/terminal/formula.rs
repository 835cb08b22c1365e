//! Turns a TeX formula into plain Unicode: `1 \le a_i \le 10^9` into `1 ≤ aᵢ ≤ 10⁹`.
//!
//! What Unicode can't raise or lower is written with `^` or `_`, and a command
//! that isn't known keeps its name, so that no meaning is lost.

use unicode_normalization::UnicodeNormalization;

use crate::problem::statement::document::MAX_NESTING;
use crate::problem::statement::latex::scanner::Scanner;
use crate::problem::statement::latex::symbols;

const RAISED: (&str, &str) = (
    "0123456789+-=()abcdefghijklmnoprstuvwxyzT∘′*",
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ°′*",
);
const LOWERED: (&str, &str) = (
    "0123456789+-=()aehijklmnoprstuvx,",
    "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,",
);
const DOUBLE_STRUCK: (&str, &str) = ("CNPQRZ", "ℂℕℙℚℝℤ");

/// The formula as text, with a line for each of its rows.
pub fn to_unicode(formula: &str) -> String {
    let text = convert(formula, 0);
    let lines = text
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

fn convert(formula: &str, depth: usize) -> String {
    if depth > MAX_NESTING {
        return formula.to_owned();
    }
    let mut scanner = Scanner::new(formula);
    let mut out = String::new();
    while let Some(letter) = scanner.character() {
        match letter {
            '\\' => command(&mut scanner, &mut out, depth + 1),
            '{' => out += &convert(scanner.until("}"), depth + 1),
            '^' | '_' => {
                let script = convert(scanner.argument(), depth + 1).replace(' ', "");
                out.truncate(out.trim_end_matches(' ').len());
                match translate(&script, if letter == '^' { RAISED } else { LOWERED }) {
                    Some(small) => out += &small,
                    None if script.chars().count() == 1 => out += &format!("{letter}{script}"),
                    None => out += &format!("{letter}({script})"),
                }
            }
            '~' | '&' | '\n' => out.push(' '),
            '}' | '$' => {}
            _ => out.push(letter),
        }
    }
    out
}

fn command(scanner: &mut Scanner, out: &mut String, depth: usize) {
    let name = scanner.command_name();
    let argument = |scanner: &mut Scanner| convert(scanner.argument(), depth).trim().to_owned();
    let text = match name {
        "frac" | "dfrac" | "tfrac" => {
            let fraction = format!(
                "{}/{}",
                bracket(argument(scanner)),
                bracket(argument(scanner))
            );
            let touches = out.ends_with(char::is_alphanumeric)
                || scanner
                    .rest
                    .trim_start()
                    .starts_with(|next: char| next.is_alphanumeric() || next == '(');
            if touches {
                format!("({fraction})")
            } else {
                fraction
            }
        }
        "binom" | "dbinom" => format!("C({}, {})", argument(scanner), argument(scanner)),
        "sqrt" => {
            let degree = scanner
                .optional_argument()
                .map(|degree| translate(degree, RAISED).unwrap_or(format!("[{degree}]")));
            format!(
                "{}√{}",
                degree.unwrap_or_default(),
                bracket(argument(scanner))
            )
        }
        "pmod" => format!(" (mod {})", argument(scanner)),
        "mathbb" => {
            let letters = argument(scanner);
            translate(&letters, DOUBLE_STRUCK).unwrap_or(letters)
        }
        "not" => format!(" {}\u{338} ", argument(scanner)).nfc().collect(),
        "left" | "right" => {
            scanner.eat(".");
            String::new()
        }
        "begin" | "end" => environment(scanner, name == "begin").into(),
        "label" | "hspace" | "phantom" | "color" | "textcolor" => {
            scanner.skip_arguments(1);
            String::new()
        }
        "\\" => "\n".into(),
        "," | ";" | ":" | " " | "\n" | "quad" | "qquad" => " ".into(),
        "!" | "limits" | "nolimits" | "displaystyle" | "textstyle" | "nonumber" | "big" | "Big"
        | "bigl" | "bigr" | "Bigl" | "Bigr" | "bigg" | "Bigg" | "rm" | "bf" | "tt" | "it"
        | "operatorname" | "mbox" | "bm" | "boldsymbol" | "underline" | "emph" | "num"
        | "ensuremath" => String::new(),
        _ => match (symbols::symbol(name), symbols::accent(name)) {
            (Some(symbol), _) if symbols::stands_apart(name) => format!(" {symbol} "),
            (Some(symbol), _) => return tight_symbol(symbol, scanner, out),
            (_, Some(mark)) => argument(scanner)
                .chars()
                .map(|letter| format!("{letter}{mark}"))
                .collect(),
            // A change of font; its argument follows as a group.
            _ if name.starts_with("math") || name.starts_with("text") => String::new(),
            _ if out.ends_with(char::is_alphanumeric) => format!(" {name}"),
            _ => name.into(),
        },
    };
    *out += &text;
}

/// Drops the spaces that only part a command from its neighbours.
fn tight_symbol(symbol: &str, scanner: &mut Scanner, out: &mut String) {
    if matches!(symbol, "·" | "⌋" | "⌉" | "⟩") {
        out.truncate(out.trim_end_matches(' ').len());
    }
    if matches!(symbol, "·" | "⌊" | "⌈" | "⟨") {
        scanner.rest = scanner.rest.trim_start();
    }
    *out += symbol;
}

fn environment(scanner: &mut Scanner, begins: bool) -> &'static str {
    match (scanner.argument(), begins) {
        ("array", true) => {
            scanner.skip_arguments(1);
            ""
        }
        ("cases", true) => "\n",
        ("pmatrix" | "bmatrix", true) => "[",
        ("pmatrix" | "bmatrix", false) => "]",
        _ => "",
    }
}

/// Brackets a term, unless it is one number or one letter with its indices.
fn bracket(term: String) -> String {
    let is_script = |letter: &char| {
        !letter.is_ascii() && (RAISED.1.contains(*letter) || LOWERED.1.contains(*letter))
    };
    let base: Vec<char> = term.chars().filter(|letter| !is_script(letter)).collect();
    if base.len() <= 1
        || base
            .iter()
            .all(|letter| letter.is_ascii_digit() || *letter == '.')
    {
        term
    } else {
        format!("({term})")
    }
}

fn translate(text: &str, (from, to): (&str, &str)) -> Option<String> {
    text.chars()
        .map(|letter| {
            from.chars()
                .zip(to.chars())
                .find_map(|(plain, changed)| (plain == letter).then_some(changed))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_formulas_read_as_they_would_in_print() {
        for (formula, text) in [
            (r"1\le a_i\leq 2 \cdot 10^{18}", "1 ≤ aᵢ ≤ 2·10¹⁸"),
            (r"a_1, \ldots, a_{n - 1}", "a₁, …, aₙ₋₁"),
            (r"x_q + 2^{n/2}", "x_q + 2^(n/2)"),
            (r"\left\lfloor \frac{a+b}{2} \right\rfloor", "⌊(a+b)/2⌋"),
            (r"\frac{1}{2n} + \frac12 x", "1/(2n) + (1/2) x"),
            (r"O(n\log n + \sqrt{m})", "O(n log n + √m)"),
            (r"a \not= b \pmod{10^9+7}", "a ≠ b (mod 10⁹+7)"),
            (
                r"100\,000 \in \mathbb{Z}, \text{if } 90^\circ",
                "100 000 ∈ ℤ, if 90°",
            ),
            (r"\unheardof{x}", "unheardofx"),
        ] {
            assert_eq!(to_unicode(formula), text);
        }
    }

    #[test]
    fn the_tables_of_scripts_pair_up() {
        for (from, to) in [RAISED, LOWERED, DOUBLE_STRUCK] {
            assert_eq!(from.chars().count(), to.chars().count());
        }
    }
}
