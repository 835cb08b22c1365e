//! What the languages' drivers and starters are written with.
//!
//! Each driver is a fixed file under `drivers/`. Only the call is generated: as code
//! where types are fixed at compile time, and elsewhere as a [`plan`] that the driver reads.

use std::path::Path;

use super::signature::{Form, Parameter, Signature, Size, Type};
use crate::language::lexer::Token;
use crate::language::source::{DRIVER_PREFIX, Source};

/// The name for an added file, in the folder of the source's main file.
pub(super) fn beside_main(source: &Source, name: &str) -> String {
    let path = Path::new(source.main_name()).with_file_name(format!("{DRIVER_PREFIX}{name}"));
    path.to_string_lossy().into_owned()
}

pub(super) fn main_file_name(source: &Source) -> &str {
    source.main_name().rsplit('/').next().unwrap_or_default()
}

/// Whether the source defines a type of this name at its top level.
pub(super) fn defines(tokens: &[Token], name: &str) -> bool {
    tokens.windows(3).any(|words| {
        let is_type = ["class", "struct", "record"].contains(&words[0].text);
        is_type
            && words[0].depth == 0
            && words[1].text == name
            && !["*", ";"].contains(&words[2].text)
    })
}

/// Sizes as drivers take them: a length, -1 for an array's own, or -2 - k for parameter k.
pub(super) fn sizes(of: &Type, separator: &str) -> String {
    let code = |size: &Size| match *size {
        Size::Fixed(length) => length.to_string(),
        Size::Own => "-1".into(),
        Size::Earlier(index) => format!("-{}", index + 2),
    };
    of.sizes
        .iter()
        .map(code)
        .collect::<Vec<_>>()
        .join(separator)
}

/// The word to look at and the code of the character that marks JSON; or -1, and 1 for JSON or 0 for plain.
pub(super) fn form(signature: &Signature) -> String {
    match signature.form {
        Form::Plain => "-1, 0".into(),
        Form::Json => "-1, 1".into(),
        Form::JsonIf(index, opener) => format!("{index}, {}", u32::from(opener)),
    }
}

/// A type in a plan, such as `int,-1`.
pub(super) fn type_code(of: &Type) -> String {
    format!("{},{}", of.kind.name(), sizes(of, ","))
        .trim_end_matches(',')
        .to_owned()
}

/// `name, form, in_place, "types"`. The result's type is last; `_` is a hidden size.
pub(super) fn plan(signature: &Signature) -> String {
    let types = signature.parameters.iter().map(|each| {
        if each.hidden {
            "_".into()
        } else {
            type_code(&each.of)
        }
    });
    let types: Vec<String> = types.chain([type_code(&signature.result)]).collect();
    let in_place = signature
        .passed()
        .position(|(index, _)| Some(index) == signature.in_place);
    let in_place = in_place.map_or("-1".into(), |position| position.to_string());
    format!(
        "\"{}\", {}, {in_place}, \"{}\"",
        signature.name,
        form(signature),
        types.join(" ")
    )
}

pub(super) fn call(file: &str, signature: &Signature) -> String {
    format!(
        "run({}, {})",
        serde_json::Value::from(file),
        plan(signature)
    )
}

/// The entry of `names`, which are in the order of `Kind`, inside each of the type's arrays.
pub(super) fn spell(of: &Type, names: [&str; 8], (open, close): (&str, &str)) -> String {
    let depth = of.sizes.len();
    format!(
        "{}{}{}",
        open.repeat(depth),
        names.get(of.kind as usize).unwrap_or(&"auto"),
        close.repeat(depth)
    )
}

pub(super) fn parameters(
    signature: &Signature,
    show: impl Fn(usize, &Parameter) -> String,
) -> String {
    signature
        .passed()
        .map(|(index, parameter)| show(index, parameter))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(super) fn returned(signature: &Signature) -> Option<&Type> {
    signature.in_place.is_none().then_some(&signature.result)
}
