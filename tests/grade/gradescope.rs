//! The autograder zip, unpacked and run as Gradescope would.

use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn the_autograder_marks_a_submission_and_keeps_the_answers_from_it() {
    let desk = desk();
    desk.write("tests/output_validator/check.py", CHECKER)
        .write("bin/apt-get", "#!/bin/sh\n");
    std::fs::set_permissions(desk.path("bin/apt-get"), PermissionsExt::from_mode(0o755)).unwrap();
    // A stub that starts the real binary, which is slow to compress in a debug build.
    desk.write(
        "stub",
        format!("#!/bin/sh\nexec '{}' \"$@\"\n", crate::common::BINARY),
    );
    desk.cairn(&[
        "export",
        "tests",
        "--format",
        "gradescope",
        "--binary",
        "stub",
        "--out",
        "grader.zip",
    ])
    .exits(0);
    std::fs::remove_dir_all(desk.path("tests")).unwrap();
    std::fs::create_dir(desk.path("site")).unwrap();
    Reply::of(
        desk.program("unzip")
            .args(["-q", "grader.zip", "-d", "site/source"]),
    )
    .exits(0);
    let script = |name: &str| {
        let mut command = desk.program(desk.path("site/source").join(name).to_str().unwrap());
        command.env("AUTOGRADER_ROOT", desk.path("site"));
        command
    };
    // The compilers are here already, so the package manager is a stand-in.
    let path = format!(
        "{}:{}",
        desk.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    Reply::of(script("setup.sh").env("PATH", path))
        .exits(0)
        .says("cairn");
    let submit = |source: &str, sandbox: &str, code| -> Value {
        desk.write("site/submission/hw/sol.py", source);
        Reply::of(script("run_autograder").env("CAIRN_SANDBOX", sandbox)).exits(code);
        serde_json::from_str(&desk.read("site/results/results.json")).unwrap()
    };

    assert_eq!(submit(RIGHT, "full", 0)["score"], 100.0);
    let results = submit(NEARLY, "full", 0);
    assert_eq!(
        (&results["score"], &results["tests"][2]["status"]),
        (&0.0.into(), &"failed".into())
    );
    assert!(
        !results["tests"].to_string().contains("765") && results["output_format"] == "text",
        "{results}"
    );

    // Right only while no answer can be opened.
    let manifest: Value =
        serde_json::from_str(&desk.read("site/source/problem/autograder.json")).unwrap();
    let answer = desk
        .path("site/source/problem")
        .join(manifest["problem"]["tests"][0]["answer"].as_str().unwrap());
    assert!(answer.is_file());
    let probe = format!(
        "try:\n    print(open({answer:?}).read(), 'read')\nexcept OSError:\n    pass\n{RIGHT}"
    );
    for sandbox in ["full", "reduced"] {
        let results = submit(&probe, sandbox, 0);
        assert_eq!(results["score"], 100.0, "{results}");
    }
    assert_eq!(submit(&probe, "limits", 2).get("score"), None);
}

const CHECKER: &str = "import sys\nsys.exit(42 if sys.stdin.read().split() == open(sys.argv[2]).read().split() else 43)\n";

#[test]
fn a_binary_that_the_sites_image_cannot_start_is_refused() {
    let desk = desk();
    desk.write("new.c", "void added(void) {}")
        .write("new.map", "GLIBC_2.39 { added; };")
        .write("main.c", "void added(void); int main() { added(); }")
        .write("old.c", "int main() {}");
    for words in [
        "-shared new.c -Wl,--version-script=new.map -o libnew.so",
        "main.c libnew.so -o newer",
        "old.c -Wl,--dynamic-linker=/opt/ld.so -o foreign",
        "old.c -static -o static",
    ] {
        Reply::of(desk.program("gcc").args(words.split(' '))).exits(0);
    }
    let export = |binary: &str| {
        let words = format!("export tests --format gradescope --binary {binary} --out grader.zip");
        desk.cairn(&words.split(' ').collect::<Vec<_>>())
    };
    desk.write("mac", b"\xcf\xfa\xed\xfe\x0c\0\0\x01");
    export("mac").exits(2).says("not a Linux program");
    if cfg!(target_arch = "x86_64") {
        export("newer").exits(2).says("needs glibc 2.39");
        export("foreign").exits(2).says("needs a loader");
        assert!(!desk.path("grader.zip").exists());
        export("static").exits(0);
    } else {
        export("static").exits(2).says("not built for x86-64");
    }
}
