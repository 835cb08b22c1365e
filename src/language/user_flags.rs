//! Keeps the built-in flags from cancelling the user's own.

use super::definition::Language;
use super::syntax::Syntax;

/// How a built-in flag starts, and how the user's flags start that it would defeat.
type Conflict = (&'static str, &'static [&'static str]);

const C_CONFLICTS: &[Conflict] = &[
    ("-w", &["-W", "-pedantic", "--pedantic"]),
    ("-s", &["-g", "-pg", "-fsanitize"]),
    ("-O", &["-O"]),
    ("-std=", &["-std=", "--std", "-ansi"]),
    (
        "-static",
        &["-fsanitize", "-pie", "-static-pie", "-rdynamic"],
    ),
    ("-fuse-ld=", &["-fuse-ld="]),
    ("-mcmodel=", &["-mcmodel="]),
];
const RUST_CONFLICTS: &[Conflict] = &[
    (
        "--cap-lints",
        &[
            "-D",
            "-F",
            "-W",
            "--deny",
            "--forbid",
            "--warn",
            "--cap-lints",
        ],
    ),
    ("--edition", &["--edition"]),
    ("-Copt-level", &["-O"]),
];
const JVM_CONFLICTS: &[Conflict] = &[("-nowarn", &["-Werror", "-Xlint"]), ("-proc:", &["-proc"])];

impl Language {
    /// The flags that come from the config file.
    pub(super) fn users_flags(&self) -> Vec<String> {
        let mut flags = self.extra_flags.clone();
        if self.is_users("flags") {
            flags.extend_from_slice(&self.flags);
        }
        flags
    }

    /// The language with a course's flags after all others.
    pub(super) fn with_flags(&self, flags: &[String]) -> Self {
        let mut language = self.clone();
        language.extra_flags.extend_from_slice(flags);
        // Some warnings come only from the optimiser, and would refuse what builds at home.
        let has = |start: &str| flags.iter().any(|flag| flag.starts_with(start));
        if matches!(self.syntax, Syntax::C | Syntax::Cpp) && has("-Werror") && !has("-O") {
            language.extra_flags.push("-O0".into());
        }
        language.yield_to_users_flags();
        language
    }

    /// Drops each built-in flag, and each built-in retry, that would defeat a flag of the user's.
    pub(super) fn yield_to_users_flags(&mut self) {
        let mut users = self.users_flags();
        if self.is_users("compile") {
            users.extend_from_slice(&self.compile);
        }
        // These only hand options on to the linker, the assembler or the preprocessor.
        users.retain(|flag| !matches!(flag.get(..4), Some("-Wl," | "-Wa," | "-Wp,")));
        let conflicts = match self.syntax {
            Syntax::C | Syntax::Cpp => C_CONFLICTS,
            Syntax::Rust => RUST_CONFLICTS,
            Syntax::Java | Syntax::Other => JVM_CONFLICTS,
            Syntax::Python | Syntax::JavaScript => &[],
        };
        let is_given = |start: &str| users.iter().any(|flag| flag.starts_with(start));
        let yields = |flag: &String| {
            conflicts.iter().any(|&(ours, theirs)| {
                // `-s` and `-w` are whole flags, which many others start with.
                let is_ours =
                    flag == ours || (flag.starts_with(ours) && !["-s", "-w"].contains(&ours));
                is_ours && theirs.iter().any(|start| is_given(start))
            })
        };
        let is_built_in = |key: &str| !self.users_keys.iter().any(|own| own == key);
        for (key, flags) in [
            ("flags", &mut self.flags),
            ("sanitize", &mut self.sanitize),
            ("compile", &mut self.compile),
        ] {
            if is_built_in(key) {
                flags.retain(|flag| !yields(flag));
            }
        }
        if is_built_in("choices") {
            self.choices.retain(|group| !group.iter().any(yields));
        }
        if is_built_in("retries") {
            self.retries.retain(|retry| {
                !retry.add.iter().any(yields) && !retry.drop.as_deref().is_some_and(is_given)
            });
        }
    }

    /// `flags` for the self-test, which must not fail by a user's rules of style.
    pub(super) fn without_warnings(&self, flags: &[String]) -> Vec<String> {
        let mut flags = flags.to_vec();
        let has = |start: &str| flags.iter().any(|flag| flag.starts_with(start));
        match self.syntax {
            Syntax::C | Syntax::Cpp if has("-W") || has("-pedantic") => flags.push("-w".into()),
            Syntax::Rust if !has("--cap-lints") => flags.push("--cap-lints=allow".into()),
            _ => flags.retain(|flag| flag != "-Werror"),
        }
        flags
    }
}
