//! One file of a source, with the bytes that its compiler gets.
//!
//! Bytes are changed only where that can't change what they mean, or where the
//! compiler would refuse them: a BOM goes, CRLF becomes LF, UTF-16 becomes UTF-8,
//! and so does Latin-1 for a compiler that takes nothing else.

use std::collections::BTreeMap;

use encoding_rs::{Encoding, WINDOWS_1252};

use super::definition::Language;
use super::python;
use super::syntax::Syntax;
use crate::base::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Text(String),
    /// Code in another encoding, or with a carriage return that ends no CRLF.
    Verbatim {
        bytes: Vec<u8>,
        /// For reading and showing only.
        text: String,
        encoding: &'static Encoding,
    },
    Data(Vec<u8>),
}

impl Content {
    /// A file that is not code keeps its bytes.
    pub fn data(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Data(error.into_bytes()), Self::Text)
    }

    pub fn code(bytes: Vec<u8>, language: &Language) -> Self {
        let is_python = language.syntax == Syntax::Python;
        let names_encoding = || is_python && python::declared_encoding(&bytes).is_some();
        let is_utf8 = || str::from_utf8(&bytes).is_ok();
        let is_transcoded = text::utf16_encoding(&bytes).is_some()
            || (language.takes_only_utf8() && !is_utf8() && !names_encoding());
        let is_marked = bytes.starts_with(text::UTF8_BOM);
        if is_python && (is_transcoded || is_marked) {
            return Self::Text(python::without_coding_line(text::decode(&bytes)));
        }
        if is_transcoded {
            return Self::Text(text::decode(&bytes));
        }
        Self::verbatim(without_bom_and_crlf(&bytes), language.syntax)
    }

    /// A jury's script, whose `#!` line must end in LF.
    pub fn script(bytes: &[u8]) -> Self {
        Self::verbatim(without_bom_and_crlf(bytes), Syntax::Other)
    }

    /// Code with exactly these bytes.
    pub fn verbatim(bytes: Vec<u8>, syntax: Syntax) -> Self {
        let (bytes, encoding) = match String::from_utf8(bytes) {
            Ok(text) if !text.contains('\r') => return Self::Text(text),
            Ok(text) => (text.into_bytes(), encoding_rs::UTF_8),
            Err(error) => {
                let declared = python::declared_encoding(error.as_bytes())
                    .filter(|_| syntax == Syntax::Python)
                    .and_then(Encoding::for_label);
                (error.into_bytes(), declared.unwrap_or(WINDOWS_1252))
            }
        };
        let text = text::decode(encoding.decode_without_bom_handling(&bytes).0.as_bytes());
        Self::Verbatim {
            bytes,
            text,
            encoding,
        }
    }

    /// Code with this text, in the encoding of `self`.
    pub fn with_text(&self, text: String) -> Self {
        match *self {
            Self::Verbatim { encoding, .. } if encoding != encoding_rs::UTF_8 => Self::Verbatim {
                bytes: encoding.encode(&text).0.into_owned(),
                text,
                encoding,
            },
            _ => Self::Text(text),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Verbatim { bytes, .. } | Self::Data(bytes) => bytes,
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Verbatim { text, .. } => text,
            Self::Data(_) => "",
        }
    }

    pub fn substitute(&mut self, constants: &BTreeMap<String, String>) {
        let filled = text::fill_in(self.text().to_owned(), constants);
        if filled != self.text() {
            *self = self.with_text(filled);
        }
    }
}

/// Every compiler reads CRLF as LF. Beside a lone CR nothing is touched, since CR CR LF would become CRLF.
fn without_bom_and_crlf(bytes: &[u8]) -> Vec<u8> {
    let bytes = bytes.strip_prefix(text::UTF8_BOM).unwrap_or(bytes);
    let mut plain = bytes.to_vec();
    let mut returns = memchr::memchr_iter(b'\r', bytes).peekable();
    if returns.peek().is_some() && returns.all(|at| bytes.get(at + 1) == Some(&b'\n')) {
        plain.retain(|&byte| byte != b'\r');
    }
    plain
}
