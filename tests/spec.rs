//! `cairn spec`, and the examples in the manual.

use crate::common::{Desk, repository};

const ROW: &str = "n: 1..99 # naïve\na[n]: 1..9\nsubtask tiny 20: n <= 2\nsubtask full 80\n";

#[test]
fn each_example_in_the_manual_accepts_its_input_and_its_own_draws() {
    let page = std::fs::read_to_string(repository("docs/spec.md")).unwrap();
    let blocks = |kind| {
        page.split("```")
            .filter_map(move |block| block.strip_prefix(kind))
    };
    assert!(blocks("spec\n").count() >= 5 && blocks("spec\n").count() == blocks("input\n").count());
    for (spec, input) in blocks("spec\n").zip(blocks("input\n")) {
        let desk = Desk::new();
        desk.write("input.spec", spec).write("shown.in", input);
        desk.write(
            "drawn.in",
            &desk
                .cairn(&["spec", "input.spec", "--seed", "1"])
                .exits(0)
                .stdout,
        );
        desk.cairn(&["spec", "input.spec", "shown.in", "drawn.in"])
            .exits(0)
            .says("2 of 2 files valid");
    }
}

#[test]
fn an_invalid_file_is_named_with_its_line_column_and_rule() {
    let desk = Desk::new();
    desk.write("good.in", "3\n1 2 3\n")
        .write("bad.in", "2\n1 10\n");
    desk.cairn(&["spec", ROW, "good.in", "bad.in"])
        .exits(1)
        .says("bad.in:2:3")
        .says("`a[n]: 1..9`");
    desk.cairn(&["spec", ROW, "good.in", "--subtask", "tiny"])
        .exits(1)
        .says("n <= 2");
    let json = desk
        .cairn(&["spec", "--json", ROW, "good.in", "bad.in"])
        .json();
    assert_eq!(json["files"][0]["subtasks"], serde_json::json!(["full"]));
    assert_eq!(json["files"][1]["error"], "`a[2]` is 10, outside 1..9");
}

#[test]
fn a_spec_file_works_however_it_was_saved() {
    let (desk, windows) = (
        Desk::new(),
        format!("\u{FEFF}{}", ROW.replace('\n', "\r\n")),
    );
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [ROW.as_bytes(), windows.as_bytes(), &wide] {
        desk.write("my input.spec", bytes);
        let args = [
            "spec",
            "my input.spec",
            "--size",
            "largest",
            "--shape",
            "maximum",
            "--subtask",
            "tiny",
        ];
        assert_eq!(desk.cairn(&args).exits(0).stdout, "2\n9 9\n");
    }
}

#[test]
fn a_wrong_call_says_what_was_meant() {
    let desk = Desk::new();
    desk.cairn(&["spec", ROW, "--shape", "sortd"])
        .exits(2)
        .says("did you mean `sorted`?");
    desk.cairn(&["spec", "n: 1..9; a[N]: 1..9"])
        .exits(2)
        .says("spec:1:12")
        .says("did you mean `n`?");
    desk.cairn(&["spec", "missing.spec"])
        .exits(2)
        .says("can't read `missing.spec`");
}
