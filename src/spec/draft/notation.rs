//! How pages write signs, powers and lists, and what copying makes of them.

#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("≤", "<="), ("≦", "<="), ("⩽", "<="), ("≥", ">="), ("≧", ">="), ("⩾", ">="), ("≠", "!="),
    ("＜", "<"), ("＞", ">"), ("−", "-"), ("–", "-"), ("×", "*"), ("·", "*"), ("⋅", "*"), ("∙", "*"),
    ("…", "..."), ("⋯", "..."), ("⋮", "..."), ("‥", "..."), ("・・・", "..."),
    ("：", ":"), ("，", ","), ("（", "("), ("）", ")"),
    ("ℓ", "l"), ("∑", " sum "), ("Σ", " sum "), ("\u{200b}", ""),
];

/// The mark of each kind of small letter, those letters, and their plain forms.
const SCRIPTS: [(char, &str, &str); 2] = [
    ('^', "⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789"),
    ('_', "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘₙ", "0123456789ijkmn"),
];

/// `text` with `<=` for `≤`, `10^18` for `10¹⁸`, and so on.
pub fn in_ascii(text: &str) -> String {
    let text = SIGNS
        .iter()
        .fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    let (mut out, mut script) = (String::new(), None);
    for letter in text.chars() {
        let small = SCRIPTS.iter().find_map(|&(mark, small, plain)| {
            let mut pairs = small.chars().zip(plain.chars());
            Some((mark, pairs.find(|&(small, _)| small == letter)?.1))
        });
        let mark = small.map(|(mark, _)| mark);
        out.extend(mark.filter(|_| mark != script));
        out.push(small.map_or(letter, |(_, plain)| plain));
        script = mark;
    }
    out
}

/// If not, copying may have lost them.
pub fn has_powers(text: &str) -> bool {
    text.contains(|letter| "^²³⁴⁵⁶⁷⁸⁹".contains(letter))
}

/// A power whose exponent copying has lowered, as 10⁵ becomes 105.
#[derive(Clone, Copy)]
pub struct LostPower {
    base: i128,
    exponent: u32,
}

impl LostPower {
    /// `None` unless `digits` spell a power that is usual in bounds.
    pub fn of(digits: &str) -> Option<Self> {
        let exponent = |base: &str| {
            let rest = digits.strip_prefix(base).filter(|it| !it.starts_with('0'));
            rest?.parse().ok()
        };
        match (exponent("10"), exponent("2")) {
            (Some(exponent @ 2..=18), _) => Some(Self { base: 10, exponent }),
            (_, Some(exponent @ (30..=32 | 53 | 63))) => Some(Self { base: 2, exponent }),
            _ => None,
        }
    }

    pub fn value(self) -> i128 {
        self.base.pow(self.exponent)
    }

    /// The words for a draft's comment.
    pub fn guess(self) -> String {
        let Self { base, exponent } = self;
        format!("{base}{exponent} in the statement is {base}^{exponent} that lost its superscript")
    }
}

/// The text of `line`, if it is an item of a list.
pub fn list_item(line: &str) -> Option<&str> {
    ["- ", "* ", "• "]
        .iter()
        .find_map(|bullet| line.strip_prefix(bullet))
}
