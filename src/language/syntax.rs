//! What cairn knows about the text of each language: its family, keywords and header files.

use serde::{Deserialize, Serialize};

use crate::base::files;

const HEADER_EXTENSIONS: [&str; 10] = [
    "h", "hpp", "hh", "hxx", "h++", "inc", "inl", "ipp", "tpp", "tcc",
];

/// The rules by which a language's files are read. The names are those of `config.toml`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    JavaScript,
    #[default]
    Other,
}

impl Syntax {
    /// Whether a file runs from its top, with no `main` function.
    pub fn is_scripted(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript)
    }
}

/// Whether this names a C or C++ header.
pub fn is_header(file: &str) -> bool {
    let (_, extension) = files::split_extension(file);
    HEADER_EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

pub(super) fn is_keyword(family: &str, word: &str) -> bool {
    let own = match family {
        "python" => {
            "and as assert class def del elif except False from import in is lambda None not or pass \
                     raise True try with yield"
        }
        "rust" => {
            "as const enum false fn impl in let loop match mod mut pub self struct trait true use"
        }
        "javascript" => {
            "case class const do false function import in let new null of switch this true var"
        }
        "go" => "case const false func import map nil package range struct switch true type var",
        "kotlin" => "class do false fun import in null package true until val var when",
        _ => {
            "auto bool boolean case catch char class const do double false final float import int long \
              namespace new package private public short signed sizeof static struct switch template this \
              throws true try typedef unsigned using void"
        }
    };
    matches!(
        word,
        "if" | "else" | "for" | "while" | "return" | "break" | "continue"
    ) || own.split(' ').any(|keyword| keyword == word)
}
