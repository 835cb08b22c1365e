use std::fs;
use std::process::{Command, Stdio};

use super::*;

/// One program holds every spec's validator, each in a namespace, to pay for the headers once.
#[test]
fn the_compiled_validator_agrees_with_read() {
    let mut program = String::new();
    let mut main = String::from("int main(int, char **words) {\n");
    for (index, (_, spec)) in gallery().enumerate() {
        let source = spec.validator_source();
        let (runtime, own) = source.split_once("\nColumn v0;").unwrap();
        let own = own.split_once("}  // namespace spec").unwrap().0;
        program += &format!(
            "{}\nnamespace n{index} {{ Column v0;{own} }}\n",
            if index == 0 { runtime } else { "" }
        );
        main += &format!(
            "if (words[1] == std::string(\"{index}\")) return spec::validate(spec::n{index}::block0);\n"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("all.cpp"), format!("{program}}}\n{main}}}\n")).unwrap();
    fs::write(
        path("one.cpp"),
        gallery().nth(1).unwrap().1.validator_source(),
    )
    .unwrap();
    for arguments in [
        ["-std=c++11", "-oall", "all.cpp"],
        ["-std=c++20", "-fsyntax-only", "one.cpp"],
    ] {
        let compiled = Command::new("g++")
            .args(["-Wall", "-Werror"])
            .args(arguments)
            .current_dir(&folder)
            .output()
            .expect("g++");
        assert!(
            compiled.status.success(),
            "{}",
            String::from_utf8_lossy(&compiled.stderr)
        );
    }
    let mut verdicts = [0, 0];
    for (index, (source, spec)) in gallery().enumerate() {
        let rng = &mut Rng::new(6, source);
        for round in 0..40 {
            let valid = drawn(&spec, Size::About(1 + round % 5), Shape::Random, rng).to_bytes();
            let pieces = if round % 2 == 0 {
                INPUT_PIECES
            } else {
                &INPUT_PIECES[..7]
            };
            let input = if round < 5 {
                valid
            } else {
                mutated(&valid, pieces, rng)
            };
            fs::write(path("input"), &input).unwrap();
            let stdin = fs::File::open(path("input")).unwrap();
            let status = Command::new(path("all"))
                .arg(index.to_string())
                .stdin(stdin)
                .stderr(Stdio::null())
                .status()
                .unwrap();
            let is_valid = spec.read(&input).is_ok();
            assert_eq!(
                status.code(),
                Some(if is_valid { 42 } else { 43 }),
                "{source}\n{:?}",
                String::from_utf8_lossy(&input)
            );
            verdicts[usize::from(is_valid)] += 1;
        }
    }
    assert!(verdicts[0] > 300 && verdicts[1] > 150, "{verdicts:?}");
}
