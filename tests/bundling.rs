//! `cairn bundle`, and the config file's include folders. Each bundle is judged again in an empty folder.

use crate::cargo_projects::package;
use crate::common::Desk;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.test("1", "", "42\n");
    desk
}

/// Gives the bundle, once it has passed far from its libraries.
#[track_caller]
fn bundled(desk: &Desk, args: &[&str], extension: &str) -> String {
    let reply = desk.cairn(&[&["bundle"], args].concat());
    reply.exits(0).says("passes 1 test");
    let (elsewhere, name) = (self::desk(), format!("bundle.{extension}"));
    elsewhere.write(&name, &reply.stdout).expect("AC", &[&name]);
    reply.stdout
}

#[test]
fn headers_are_inlined_once_and_debugging_aids_stay_at_home() {
    let desk = desk();
    let main = "#include <cstdio>\n#ifdef LOCAL\n#include \"aids.h\"\n#endif\n\
                #ifdef NEVER\n#include <lib/once.h>\n#endif\n\
                #include <lib/both.h> /* spans\nlines */\n#include \"lib/once.h\"\n// #include \"aids.h\"\n\
                int main() { int n = once() + guarded();\n#include \"step.inc\"\n#include \"step.inc\"\n\
                printf(\"%d\", n); }";
    desk.write("sol.cpp", main)
        .write("aids.h", "int secret_aid;")
        .write("step.inc", "n++;")
        .write(
            "far/lib/once.h",
            "#pragma once\r\n#include \"both.h\"\r\nint once() { return 30; }",
        )
        .write(
            "far/lib/guarded.h",
            "#ifndef G\n#define G\nint guarded() { return 10; }\n#endif",
        )
        .write(
            "far/lib/both.h",
            "#pragma once\n#include \"guarded.h\"\n#include <lib/guarded.h>\n#include \"once.h\"",
        );
    let text = bundled(&desk, &["sol.cpp", "-I", "far"], "cpp");
    assert!(
        !text.contains("secret_aid") && !text.contains("pragma"),
        "{text}"
    );

    let config = format!(
        "version = 1\n[languages.cpp]\ninclude = [{:?}, \"gone\"]",
        desk.path("far")
    );
    desk.write(desk.config_dir().join("config.toml"), config);
    desk.cairn(&["judge"])
        .exits(0)
        .says("`gone` in `include` is not the full path of anything");
    assert_eq!(desk.cairn(&["bundle"]).stdout, text);
}

#[test]
fn python_modules_keep_their_own_names() {
    let desk = desk();
    let main = "#!/usr/bin/env python3\nfrom __future__ import annotations\nimport a\nfrom pack.b import value\n\
                print(a.value + value)";
    desk.write("sol.py", main)
        .write("a.py", "\"\"\"Doc.\"\"\"\nvalue = len('\\n\"\"\"\"é') + len(r'\\n')\nif __name__ == '__main__': 1 / 0")
        .write("far/pack/b.py", "from .c import base\nvalue = base + 4")
        .write("far/pack/c.py", "base = 30");
    bundled(&desk, &["-I", "far"], "py");

    // A shell makes the file of `> joined.py` before cairn looks for the source.
    std::fs::remove_file(desk.path("sol.py")).unwrap();
    desk.write("task.py", main).write("joined.py", "");
    bundled(&desk, &["-I", "far"], "py");
}

#[test]
fn rust_crates_become_modules_with_their_macros_and_features() {
    let desk = desk();
    package(&desk, "base", "base", "[features]\nten = []\n");
    let base = "#![no_std]\n#[cfg(feature = \"ten\")]\npub const STEP: u32 = 10;\n\
                #[cfg(not(feature = \"ten\"))]\npub const STEP: u32 = 1;\n\
                #[macro_export]\nmacro_rules! step { () => { $crate::STEP }; }";
    desk.write("base/src/lib.rs", base);
    let on_base = "[dependencies]\nbase = { path = \"../base\", features = [\"ten\"] }\n";
    package(&desk, "lib", "my-lib", on_base);
    let lib = "//! About.\n#[macro_use]\nextern crate base;\n#[macro_use]\nmod macros;\npub mod math;\nmod unused;\n\
               pub use unused::Unused;\n#[cfg(test)]\nmod tests { fn only_in_tests() {} }";
    let macros = "#[macro_export]\nmacro_rules! sum { () => { 0 }; ($a:expr $(, $b:expr)*) => { $a + sum!($($b),*) }; }";
    let math = "use crate::sum;\nmod deep;\n/// Documented.\n\
                pub fn thirty() -> u32 { sum!(step!(), base::STEP, deep::TEXT.len() as u32) }";
    desk.write("lib/src/lib.rs", lib)
        .write("lib/src/macros.rs", macros)
        .write("lib/src/math.rs", math)
        .write(
            "lib/src/math/deep/mod.rs",
            "pub const TEXT: &str = \"\n/// crate\";",
        )
        .write("lib/src/unused.rs", "pub struct Unused;");
    package(
        &desk,
        ".",
        "round",
        "[dependencies]\nmy-lib = { path = \"lib\" }\n",
    );
    let main = "use my_lib::sum;\n#[path = \"../shared.rs\"]\nmod shared;\n\
                fn main() { println!(\"{}\", sum!(shared::value(), 12)); }";
    desk.write("src/bin/a.rs", main).write(
        "src/shared.rs",
        "pub fn value() -> u32 { my_lib::math::thirty() }",
    );
    let text = bundled(&desk, &[], "rs");
    for left_out in ["Unused", "only_in_tests", "Documented"] {
        assert!(!text.contains(left_out), "{text}");
    }
    desk.cairn(&["bundle", "--inline", "absent"])
        .exits(2)
        .says("no crate `absent`");
}

#[test]
fn a_bundle_that_fails_is_not_printed() {
    let desk = desk();
    desk.write("sol.py", "import a\nprint(a.value)")
        .write("a.py", "value = 41");
    let reply = desk.cairn(&["bundle", "--out", "submit.py"]);
    reply.exits(1).says("expected `42`, got `41`");
    assert!(reply.stdout.is_empty() && !desk.path("submit.py").exists());
    assert!(desk.cairn(&["bundle", "--json"]).json()["text"].is_null());

    desk.cairn(&["bundle", "--no-run"])
        .exits(0)
        .says("was not run")
        .never_says("OK");
    for part in ["sol.py", "a.py"] {
        desk.cairn(&["bundle", "sol.py", "--no-run", "--out", part])
            .exits(2)
            .says("part of the solution");
    }
}
