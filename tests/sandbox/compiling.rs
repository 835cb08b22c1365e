//! Compilers, checkers and toolchains inside the sandbox.

use std::fs;

use super::rig::{GUARDED, LEVELS, Rig};
use crate::common::Reply;

const SECRET: &str = "the_answer_is_8128";

/// Checks that `source`, with FILE for a secret's path, shows the secret only at `limits`.
/// It may do so by printing it, or through the compiler's message.
#[track_caller]
fn leaks_only_without_guards(rig: &Rig, name: &str, source: &str) {
    rig.desk
        .write("hidden/1.ans", format!("{SECRET} {SECRET} {SECRET}\n"));
    rig.desk.write(
        format!("work/{name}"),
        source.replace("FILE", &rig.absolute("hidden/1.ans")),
    );
    // Unguarded first: what it built must not be served to a guarded run from the cache.
    for level in LEVELS.into_iter().rev() {
        let json = rig.json(level, &["run", &format!("work/{name}")]);
        assert_eq!(
            json.to_string().contains(SECRET),
            level == "limits",
            "{}: {json}",
            rig.case(level, name)
        );
        assert!(level == "limits" || json["verdict"] == "CE", "{json}");
    }
}

#[test]
fn a_c_compiler_cannot_read_or_quote_a_secret() {
    for rig in Rig::for_each_user() {
        leaks_only_without_guards(&rig, "include.c", "#include \"FILE\"\n");
        let embeds = r#"__asm__(".data\nsecret: .incbin \"FILE\"\n.byte 0\n.text");
            extern char secret[]; int puts(const char *); int main(void) { puts(secret); }"#;
        leaks_only_without_guards(&rig, "incbin.c", embeds);
        // The compiler quotes the line that an error is said to be on.
        leaks_only_without_guards(&rig, "line.c", "#line 1 \"FILE\"\n@\n");
    }
}

/// Not as a second user, who would need a Rust of their own.
#[test]
fn the_rust_compiler_cannot_read_or_quote_a_secret() {
    let rig = Rig::new();
    leaks_only_without_guards(
        &rig,
        "embed.rs",
        r#"fn main() { print!("{}", include_str!("FILE")); }"#,
    );
    leaks_only_without_guards(&rig, "quote.rs", r#"fn main() { include!("FILE"); }"#);
}

#[test]
fn a_packages_checker_is_confined_too() {
    for rig in Rig::for_each_user() {
        rig.desk.write("diary", SECRET);
        let checker = format!(
            "#include <stdio.h>\nint main(void) {{ return fopen({:?}, \"r\") ? 43 : 42; }}",
            rig.absolute("diary")
        );
        rig.desk
            .write("problem/problem.yaml", "name: Any\nvalidation: custom\n");
        rig.desk
            .write("problem/output_validators/check/check.c", checker);
        rig.desk
            .write("problem/data/secret/1.in", "nothing 0\n")
            .write("problem/data/secret/1.ans", "done\n");
        for level in LEVELS {
            let json = rig.json(level, &["judge", "problem", "strain.c", "--time-limit=10"]);
            assert_eq!(
                json["verdict"],
                if level == "limits" { "WA" } else { "AC" },
                "{json}"
            );
        }
    }
}

#[test]
fn a_toolchain_in_a_private_home_folder_works_and_the_rest_stays_closed() {
    for rig in Rig::for_each_user() {
        rig.desk
            .write("home/.kit/lib/greeting", "hello\n")
            .write("home/diary", SECRET);
        let home = rig.absolute("home");
        fs::create_dir(format!("{home}/.kit/bin")).unwrap();
        Reply::of(
            rig.desk
                .program("cp")
                .args(["-L", "/bin/sh", "home/.kit/bin/sh"]),
        )
        .exits(0);
        for (name, mode) in [
            ("home", 0o700),
            ("home/.kit/bin/sh", 0o700),
            ("home/.kit/lib/greeting", 0o600),
        ] {
            rig.set_mode(name, mode);
        }
        let language = format!(
            "version = 1\n[languages.kit]\nname = 'Kit'\nextensions = ['kit']\ntools = ['{home}/.kit/bin/sh']\n\
             version_args = ['-c', 'echo 1.0']\nrun = ['{{tool}}', '{{entry}}']\n"
        );
        rig.desk.write(".config/cairn/config.toml", language);
        rig.desk.write(
            "main.kit",
            format!("cat {home}/.kit/lib/greeting {home}/diary; true"),
        );
        for level in LEVELS {
            let reply = Reply::of(rig.cairn(level, &["run", "main.kit"]).env("HOME", &home));
            let secret = if level == "limits" { SECRET } else { "" };
            assert_eq!(
                reply.exits(0).stdout,
                format!("hello\n{secret}"),
                "{}",
                rig.case(level, "kit")
            );
        }
    }
}

#[test]
fn sanitizers_work_inside() {
    for rig in Rig::for_each_user() {
        let source = "#include <stdlib.h>\nint main(int argc, char **argv) {\n\
                      int *freed = malloc(4), big = 2147483647; free(freed);\n\
                      if (argc > 1) return *argv[1] == 'f' ? *freed : big + argc;\n}";
        rig.desk.write("faulty.c", source);
        for level in GUARDED {
            let run = |args: &[&str]| {
                rig.json(level, &[&["run", "faulty.c", "--sanitize"], args].concat())
            };
            assert_eq!(run(&[])["verdict"], "AC");
            for (fault, finding) in [
                ("freed", "heap-use-after-free"),
                ("overflow", "integer overflow"),
            ] {
                let message = run(&[fault])["message"].to_string();
                assert!(
                    message.contains(finding) && message.contains("faulty.c:4"),
                    "{level}: {message}"
                );
            }
        }
    }
}
