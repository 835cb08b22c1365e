//! LaTeX formulas as MathML, which browsers draw with no script and no download.

use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

pub const TAGS: &[&str] = &[
    "math",
    "menclose",
    "merror",
    "mfrac",
    "mi",
    "mmultiscripts",
    "mn",
    "mo",
    "mover",
    "mpadded",
    "mphantom",
    "mprescripts",
    "mroot",
    "mrow",
    "mspace",
    "msqrt",
    "msub",
    "msubsup",
    "msup",
    "mtable",
    "mtd",
    "mtext",
    "mtr",
    "munder",
    "munderover",
];

pub const ATTRIBUTES: &[&str] = &[
    "accent",
    "accentunder",
    "display",
    "displaystyle",
    "form",
    "height",
    "largeop",
    "linethickness",
    "lspace",
    "mathvariant",
    "maxsize",
    "minsize",
    "movablelimits",
    "notation",
    "rspace",
    "scriptlevel",
    "stretchy",
    "symmetric",
    "width",
];

/// The converter recurses, so depth and length are bounded before it sees a formula.
const MAX_DEPTH: usize = 24;
const MAX_BYTES: usize = 4000;

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
    let macros = [
        ("mbox", r"\text{#1}"),
        ("hbox", r"\text{#1}"),
        ("ensuremath", "{#1}"),
        ("label", ""),
    ];
    let config = MathCoreConfig {
        macros: macros.map(|(name, body)| (name.into(), body.into())).into(),
        allow_unreliable_rendering: true,
        ..MathCoreConfig::default()
    };
    LatexToMathML::new(config).unwrap_or_default()
});

pub fn inline(tex: &str) -> Option<String> {
    convert(tex, MathDisplay::Inline)
}

pub fn block(tex: &str) -> Option<String> {
    convert(tex, MathDisplay::Block)
}

fn convert(tex: &str, display: MathDisplay) -> Option<String> {
    if tex.len() > MAX_BYTES || brace_depth(tex) > MAX_DEPTH {
        return None;
    }
    let converted = CONVERTER.convert_with_local_state(tex, display).ok()?;
    Some(styles_to_classes(&converted.mathml))
}

fn brace_depth(tex: &str) -> usize {
    let mut depth = 0usize;
    let mut deepest = 0;
    for byte in tex.bytes() {
        match byte {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// The pages forbid inline styles, so those that carry meaning become classes.
fn styles_to_classes(mathml: &str) -> String {
    const CLASSES: [(&str, &str); 5] = [
        ("text-align: left", "math-left"),
        ("text-align: right", "math-right"),
        ("border-left", "math-rule-left"),
        ("border-right", "math-rule-right"),
        ("border-top", "math-rule-top"),
    ];
    let mut pieces = mathml.split(" style=\"");
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (style, rest) = piece.split_once('"').unwrap_or(("", piece));
        let classes: Vec<_> = CLASSES
            .iter()
            .filter(|(words, _)| style.contains(words))
            .map(|(_, class)| *class)
            .collect();
        out += &format!(" class=\"{}\"{rest}", classes.join(" "));
    }
    out
}
