//! Completes an [`Outline`] from a source: which function the examples call, and with what types.

use std::collections::HashSet;

use super::class::{Class, Method};
use super::declarations::{Code, Declaration, Declared};
use super::outline::Outline;
use super::signature::{Form, Kind, Parameter, Signature, Size, Type};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::language::lexer;
use crate::language::syntax::Syntax;
use crate::language::token_cursor::TokenCursor;

const CONSTRUCTORS: [&str; 3] = ["__init__", "constructor", "new"];
const MAX_NESTING: usize = 6;

/// The function that takes arguments with these names.
pub(super) fn function(code: &Code, names: &[String]) -> Result<Signature> {
    let mut declarations = code.declarations();
    refuse_site_api(code, &declarations)?;
    let has_class = declarations.iter().any(|it| it.owner == Some("Solution"));
    let owner = (has_class || !code.syntax.is_scripted()).then_some("Solution");
    declarations.retain(|it| it.owner == owner && !is_constructor(it));
    let Some(entry) = entry_among(code, &declarations, names) else {
        return Err(no_function(&declarations, names));
    };
    let mut parameters = parameters(code, entry, names.len())?;
    let in_place = match result(code, entry)? {
        Some(result) => Err(result),
        None => Ok(parameters.iter().position(can_change).ok_or_else(|| {
            Diagnostic::input(format!("`{}` gives no result", entry.name))
                .cause("it returns nothing, and has no list or tree that it could change")
                .fix("return the answer")
        })?),
    };
    // Drafts and specs speak of an argument as the page does.
    for (parameter, name) in parameters.iter_mut().zip(names) {
        if name != "_" {
            parameter.name.clone_from(name);
        }
    }
    Ok(Signature {
        name: entry.name.to_owned(),
        in_place: in_place.as_ref().ok().copied(),
        result: in_place.map_or_else(|result| result, |at| parameters[at].of.clone()),
        parameters,
        form: Form::Json,
    })
}

/// The site's template names in a comment the function that only the site has.
fn refuse_site_api(code: &Code, declarations: &[Declaration]) -> Result<()> {
    let is_called = |name: &str| {
        (0..code.tokens.len()).any(|at| code.word(at) == name && code.word(at + 1) == "(")
    };
    for line in code.text.lines() {
        let words = line.split(|letter: char| !letter.is_alphanumeric());
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        if !words.contains(&"defined") && !words.contains(&"declaration") {
            continue;
        }
        for pair in words.windows(2) {
            let (["API", name] | [name, "API"]) = pair else {
                continue;
            };
            if is_called(name) && declarations.iter().all(|it| it.name != *name) {
                return Err(Diagnostic::input(format!(
                    "the source calls `{name}`, an API of the site's"
                ))
                .cause("the examples don't say what it does")
                .fix("write a whole program: it gets each argument as one line of JSON"));
            }
        }
    }
    Ok(())
}

/// The class with these methods, of which the first is its constructor.
pub(super) fn class(code: &Code, calls: &[(String, usize)]) -> Result<Class> {
    let declarations = code.declarations();
    let missing = |what: String| {
        Diagnostic::input(format!("the examples call {what}, which the source lacks"))
            .fix("start from the site's template, and keep its names and parameters")
    };
    let Some(((wanted, count), calls)) = calls.split_first() else {
        return Err(missing("a class".into()));
    };
    if calls.len() >= Outline::MAX_METHODS {
        let message = format!("the examples call {} methods or more", Outline::MAX_METHODS);
        return Err(Diagnostic::input(message));
    }
    let owners = declarations.iter().filter_map(|it| it.owner);
    let name = (owners.filter(|owner| is_alike(owner, wanted)))
        .min_by_key(|owner| owner != wanted)
        .ok_or_else(|| missing(format!("a class `{wanted}`")))?;
    let taking = |count: usize| format!("with {}", text::count(count, "argument"));

    let makes_it = |it: &&Declaration| match it.owner {
        Some(owner) => owner == name && is_constructor(it),
        None => it.name == name,
    };
    let constructor = match declarations
        .iter()
        .filter(makes_it)
        .find(|it| it.takes(*count))
    {
        Some(declared) => parameters(code, declared, *count)?,
        None if *count == 0 => Vec::new(),
        None => return Err(missing(format!("a constructor {}", taking(*count)))),
    };
    let method = |(called, count): &(String, usize)| {
        let own = declarations.iter().filter(|it| it.owner == Some(name));
        let declared = (own.filter(|it| is_alike(it.name, called) && it.takes(*count)))
            .min_by_key(|it| (it.name != called, !it.is_public))
            .ok_or_else(|| missing(format!("`{called}` {}", taking(*count))))?;
        Ok(Method {
            called: called.clone(),
            name: declared.name.to_owned(),
            parameters: parameters(code, declared, *count)?,
            result: result(code, declared)?,
        })
    };
    Ok(Class {
        constructor: Method {
            called: wanted.clone(),
            name: name.to_owned(),
            parameters: constructor,
            result: None,
        },
        methods: calls.iter().map(method).collect::<Result<_>>()?,
    })
}

/// Of those that take so many arguments: a public one that no other calls, with the page's names.
fn entry_among<'a, 'b>(
    code: &Code,
    declarations: &'a [Declaration<'b>],
    names: &[String],
) -> Option<&'a Declaration<'b>> {
    let mut helpers = HashSet::new();
    for caller in declarations {
        let calls = caller.body.clone().filter(|&at| code.word(at + 1) == "(");
        helpers.extend(
            calls
                .map(|at| code.word(at))
                .filter(|name| *name != caller.name),
        );
    }
    let has_names = |declaration: &Declaration| {
        let mut pairs = declaration.parameters.iter().zip(names);
        pairs.all(|(parameter, name)| is_alike(parameter.name, name))
    };
    let fitting = declarations.iter().filter(|it| it.takes(names.len()));
    fitting.min_by_key(|it| (!it.is_public, helpers.contains(it.name), !has_names(it)))
}

fn no_function(declarations: &[Declaration], names: &[String]) -> Diagnostic {
    let Some(first) = declarations.iter().min_by_key(|it| !it.is_public) else {
        return Diagnostic::input("the source has no function for the examples to call")
            .cause("it has no `class Solution` with a method, and is not a whole program")
            .fix("start from the site's template for C++, Python, Java, Rust or JavaScript");
    };
    Diagnostic::input(format!(
        "no function of the source takes the examples' {}",
        text::count(names.len(), "argument")
    ))
    .cause(format!(
        "they give ({}), and `{}` takes {}",
        names.join(", "),
        first.name,
        first.parameters.len()
    ))
    .fix("check that the examples are this problem's")
}

fn is_constructor(declaration: &Declaration) -> bool {
    Some(declaration.name) == declaration.owner || CONSTRUCTORS.contains(&declaration.name)
}

/// Rust spells `getMin` as `get_min`.
fn is_alike(a: &str, b: &str) -> bool {
    a.replace('_', "").eq_ignore_ascii_case(&b.replace('_', ""))
}

fn can_change(parameter: &Parameter) -> bool {
    parameter.of.opener() == Some('[')
}

fn parameters(code: &Code, function: &Declaration, count: usize) -> Result<Vec<Parameter>> {
    let parameter = |Declared { name, of, .. }: &Declared| {
        let spelled = match *name {
            _ if !of.is_empty() => of,
            "root" | "root1" | "root2" => "TreeNode",
            "head" => "ListNode",
            _ => "",
        };
        let mut of = type_of(spelled, code.syntax).ok_or_else(|| unsupported(function, spelled))?;
        // Nothing checks a script's annotations, so only those that change the value count.
        if code.syntax.is_scripted() && !matches!(of.kind, Kind::List | Kind::Tree | Kind::Double) {
            of.kind = Kind::Any;
        }
        Ok(Parameter {
            name: name.to_string(),
            of,
            hidden: false,
        })
    };
    function
        .parameters
        .iter()
        .take(count)
        .map(parameter)
        .collect()
}

/// `None` if it returns nothing.
fn result(code: &Code, function: &Declaration) -> Result<Option<Type>> {
    let returns_value = |at: usize| {
        let rest = &code.masked[code.tokens[at].span.end..];
        let rest = rest.trim_start_matches([' ', '\t']);
        code.word(at) == "return" && !rest.is_empty() && !rest.starts_with(['\n', ';', '}'])
    };
    let is_void = match function.result.split_whitespace().next_back() {
        Some("void" | "()") => true,
        None | Some("None") if !function.result.contains('|') => {
            let has_statements =
                code.syntax == Syntax::Python || code.word(function.body.start) == "{";
            let is_stated = !function.result.is_empty();
            is_stated || (has_statements && !function.body.clone().any(returns_value))
        }
        _ => false,
    };
    if is_void {
        return Ok(None);
    }
    let of = type_of(function.result, code.syntax);
    of.map(Some)
        .ok_or_else(|| unsupported(function, function.result))
}

fn unsupported(function: &Declaration, spelled: &str) -> Diagnostic {
    let spelled = Vec::from_iter(spelled.split_whitespace()).join(" ");
    Diagnostic::input(format!(
        "`{}` has the type `{}`, which examples can't give",
        function.name,
        text::shorten(&spelled, 60)
    ))
    .cause("they hold numbers, booleans, characters, strings, lists, ListNode and TreeNode")
    .fix("write a whole program: it gets each argument as one line of JSON")
}

/// Reads a type in any of the languages; `None` if no driver can carry it.
fn type_of(spelled: &str, syntax: Syntax) -> Option<Type> {
    let (mut kinds, mut depth) = (Vec::new(), 0);
    for token in lexer::tokens(spelled) {
        match token.text {
            "vector" | "Vec" | "List" | "list" | "ArrayList" | "Array" | "Sequence" => depth += 1,
            "[" if syntax != Syntax::Python => depth += 1,
            "const" | "std" | "mut" | "final" | "static" | "inline" | "constexpr" | "virtual"
            | "public" | "private" | "protected" | "synchronized" | "Optional" | "Option"
            | "Box" | "Rc" | "RefCell" | "None" | "null" | "signed" => {}
            _ if token.kind != lexer::Kind::Name => {}
            word => kinds.push(kind_of(word, syntax)?),
        }
    }
    let kind = match kinds[..] {
        [kind] => kind,
        _ if syntax.is_scripted() => Kind::Any,
        [Kind::Long, Kind::Double] => Kind::Double,
        [Kind::Long, ..] if !spelled.contains(',') => Kind::Long,
        _ => return None,
    };
    (depth <= MAX_NESTING).then(|| Type {
        kind,
        sizes: vec![Size::Own; depth],
        is_list: false,
    })
}

fn kind_of(word: &str, syntax: Syntax) -> Option<Kind> {
    let is_scripted = syntax.is_scripted();
    Some(match word {
        "ListNode" => Kind::List,
        "TreeNode" => Kind::Tree,
        "bool" | "boolean" | "Boolean" => Kind::Bool,
        "double" | "Double" | "float" | "f64" => Kind::Double,
        "int" if is_scripted => Kind::Long,
        "Any" | "Union" | "Tuple" | "Set" | "Iterable" if is_scripted => Kind::Any,
        _ if is_scripted && word.starts_with(char::is_lowercase) => Kind::Any,
        "int" | "Integer" | "i32" | "int32_t" => Kind::Int,
        "long" | "Long" | "ll" | "LL" | "i64" | "int64_t" | "unsigned" | "uint32_t" | "size_t"
        | "u32" | "u64" | "usize" => Kind::Long,
        "char" | "Character" => Kind::Char,
        "string" | "String" | "string_view" | "str" => Kind::String,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const WORDS: &str = "class Solution impl def fn function prototype public self int f é \n \n\t ( ) { } [ ] < > : ; , . = - @ # ' /** */";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_broken_source_is_refused_without_a_panic(
            words in prop::collection::vec(prop::sample::select(Vec::from_iter(WORDS.split(' '))), 0..24)
        ) {
            for (syntax, start) in [
                (Syntax::Cpp, "class Solution { public: int f("),
                (Syntax::Python, "class Solution:\n def f("),
                (Syntax::Rust, "impl Solution { fn f("),
                (Syntax::JavaScript, "var f = function ("),
            ] {
                let text = format!("{start}{}", words.join(" "));
                let masked = lexer::mask(&text, syntax);
                let code = Code { text: &text, masked: &masked, tokens: &lexer::tokens(&masked), syntax };
                if let Ok(signature) = function(&code, &["a".into()]) {
                    prop_assert_eq!(signature.parameters.len(), 1);
                }
                prop_assert!(class(&code, &[("Missing".into(), 0)]).is_err());
            }
        }
    }
}
