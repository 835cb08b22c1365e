//! What `--debug` changes in how a program is built and started, beyond the sanitizers.
//!
//! None of it is part of a language's fingerprint, since no mark rests on a debug build.

use super::content::Content;
use super::definition::Language;
use super::program::ProgramData;
use super::source::{DEBUG_HOOKS, Source};
use super::syntax::Syntax;

const HOOKS: &str = include_str!("debug_hooks.c");
const JUDGE_MACRO: &str = "ONLINE_JUDGE";
const VARIABLES: [(&str, &str); 3] = [
    ("LOCAL", "1"),
    ("RUST_BACKTRACE", "1"),
    ("PYTHONFAULTHANDLER", "1"),
];

fn is_c(syntax: Syntax) -> bool {
    matches!(syntax, Syntax::C | Syntax::Cpp)
}

fn defines_judge_macro(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or_default();
    name.strip_prefix("-D") == Some(JUDGE_MACRO)
}

/// The source as it is compiled for debugging.
pub(super) fn with_hooks(source: &Source) -> Source {
    let mut source = source.clone();
    if is_c(source.syntax) {
        let hooks = Content::Text(HOOKS.into());
        source.files.insert(DEBUG_HOOKS.into(), hooks);
        source.units.insert(DEBUG_HOOKS.into());
    }
    source
}

pub(super) fn change_flags(language: &Language, flags: &mut Vec<String>) {
    flags.retain(|flag| !defines_judge_macro(flag));
    flags.extend_from_slice(&language.debug);
    if is_c(language.syntax) && cfg!(target_os = "linux") {
        flags.push("-Wl,--wrap=freopen".into());
    }
}

pub(super) fn change_start(program: &mut ProgramData) {
    let mut run = Vec::new();
    for word in std::mem::take(&mut program.run) {
        // On the JVM the macro is a property, and assertions are a switch.
        if defines_judge_macro(&word) {
            run.extend(["-DLOCAL=true".into(), "-ea".into()]);
        } else {
            run.push(word);
        }
    }
    program.run = run;
    let env = &mut program.placeholders.env;
    env.retain(|(name, _)| name != JUDGE_MACRO);
    for (name, value) in VARIABLES {
        if !env.iter().any(|(own, _)| own == name) {
            env.push((name.into(), value.into()));
        }
    }
    program.fork_server = None;
    program.debug = true;
}
