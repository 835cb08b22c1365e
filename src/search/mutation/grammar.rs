//! The languages that can be mutated, and their parsers.

#[cfg(feature = "analysis")]
use tree_sitter::{Parser, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    Rust,
    Cpp,
    Python,
}

impl Grammar {
    pub fn of(language: &str) -> Option<Self> {
        match language {
            "rust" => Some(Self::Rust),
            "cpp" => Some(Self::Cpp),
            "python" | "pypy" => Some(Self::Python),
            _ => None,
        }
    }

    #[cfg(feature = "analysis")]
    pub fn parse(self, text: &[u8]) -> Option<Tree> {
        let language = match self {
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&language.into()).ok()?;
        parser.parse(text, None)
    }
}
