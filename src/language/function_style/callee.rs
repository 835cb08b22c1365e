//! What a driver calls in one source: the problem's function, or what the source makes of an outline.

use super::class::Class;
use super::declarations::Code;
use super::outline::Outline;
use super::signature::{Kind, Parameter, Signature};
use super::{cpp, inference, java, javascript, python, rust, wrap};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::language::lexer;
use crate::language::source::Source;
use crate::language::syntax::Syntax;

pub enum Callee {
    /// The problem states it.
    Stated(Signature),
    Function(Signature),
    Class(Class),
}

/// What a source tells of a parameter that its values in JSON don't.
pub struct ParameterNote {
    pub name: String,
    pub is_linked_list: bool,
    pub is_tree: bool,
}

impl Callee {
    /// What `source` makes of `outline`; `None` for a whole program.
    pub fn infer(outline: &Outline, source: &Source) -> Result<Option<Self>> {
        if source.is_whole_program() {
            return Ok(None);
        }
        let masked = lexer::mask(source.main_text(), source.syntax());
        let code = Code {
            text: source.main_text(),
            masked: &masked,
            tokens: &lexer::tokens(&masked),
            syntax: source.syntax(),
        };
        let callee = match outline {
            Outline::Function(names) => inference::function(&code, names).map(Self::Function),
            Outline::Class(calls) => inference::class(&code, calls).map(Self::Class),
        };
        callee
            .map(Some)
            .map_err(|error| error.in_file(&source.name))
    }

    /// The source with a driver added; `None` if it needs none.
    pub fn wrap(&self, source: &Source) -> Option<Source> {
        let class = match self {
            Self::Stated(signature) | Self::Function(signature) => {
                return wrap::wrap(source, signature);
            }
            Self::Class(class) => class,
        };
        let masked = lexer::mask(source.main_text(), source.syntax());
        let tokens = &lexer::tokens(&masked);
        match source.syntax() {
            Syntax::Cpp => Some(cpp::wrap_class(source, tokens, class)),
            Syntax::Java => Some(java::wrap_class(source, tokens, class)),
            Syntax::JavaScript => Some(javascript::wrap_class(source, class)),
            Syntax::Python => Some(python::wrap_class(source, class)),
            Syntax::Rust => Some(rust::wrap_class(source, class)),
            Syntax::C | Syntax::Other => None,
        }
    }

    /// Fails unless `input` holds exactly its arguments.
    pub fn check_input(&self, input: &[u8]) -> Result<()> {
        let text = || String::from_utf8_lossy(input);
        let (name, mismatch) = match self {
            Self::Stated(signature) => return signature.check_input(input),
            Self::Function(signature) => (&signature.name, signature.json_mismatch(&text())),
            Self::Class(class) => (&class.constructor.name, class.mismatch(&text())),
        };
        let Some(cause) = mismatch else { return Ok(()) };
        Err(Diagnostic::input(format!(
            "an input does not fit `{name}` as the source declares it"
        ))
        .cause(cause)
        .fix("check the source's types, and that the examples are this problem's"))
    }

    /// The parameters of the function, or of the constructor and each method in the outline's order.
    pub fn parameters(&self) -> Vec<Vec<ParameterNote>> {
        let notes = |parameters: &[Parameter]| {
            let note = |parameter: &Parameter| ParameterNote {
                name: parameter.name.clone(),
                is_linked_list: parameter.of.kind == Kind::List,
                is_tree: parameter.of.kind == Kind::Tree,
            };
            parameters.iter().map(note).collect()
        };
        match self {
            Self::Stated(signature) | Self::Function(signature) => {
                vec![notes(&signature.parameters)]
            }
            Self::Class(class) => class.all().map(|it| notes(&it.parameters)).collect(),
        }
    }
}
