use std::fs::File;
use std::io::Write;

use zip::write::SimpleFileOptions;

use super::{ECHO, test_names};
use crate::common::Desk;

/// A desk with `a.zip`. An entry whose text starts with `->` is a link.
fn zipped(prefix: &str, entries: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("echo.c", ECHO);
    let mut writer = zip::ZipWriter::new(File::create(desk.path("a.zip")).unwrap());
    for (name, text) in entries {
        let (name, options) = (format!("{prefix}{name}"), SimpleFileOptions::default());
        if let Some(target) = text.strip_prefix("->") {
            writer.add_symlink(name, target, options).unwrap();
        } else {
            writer.start_file(name, options).unwrap();
            writer.write_all(text.as_bytes()).unwrap();
        }
    }
    writer.finish().unwrap();
    desk
}

#[test]
fn a_zip_is_read_with_or_without_a_folder_inside() {
    let entries = [
        (".timelimit", "3"),
        ("problem.yaml", ""),
        ("data/secret/1.in", "a"),
        ("data/secret/1.ans", "->1.in"),
    ];
    for (prefix, id) in [("", "a"), ("inner/", "inner")] {
        let json = zipped(prefix, &entries).expect("AC", &["a.zip", "echo.c"]);
        assert_eq!(json["problem"], id);
        assert_eq!(json["limits"]["cpu_ms"], 3000);
    }
}

#[test]
fn a_zip_of_plain_tests_from_a_mac_is_read() {
    let desk = zipped(
        "",
        &[
            ("t/1.in", "a"),
            ("t/1.out", "a"),
            ("__MACOSX/t/._1.in", "x"),
            (".DS_Store", ""),
        ],
    );
    assert_eq!(test_names(&desk.expect("AC", &["a.zip", "echo.c"])), ["1"]);
}

#[test]
fn a_zip_that_leads_out_or_is_damaged_is_refused() {
    for entry in [("../1.in", "a"), ("1.in", "->../echo.c")] {
        zipped("", &[entry])
            .cairn(&["judge", "a.zip", "echo.c"])
            .exits(2)
            .says("leads out");
    }
    let desk = zipped("", &[("1.in", "a")]);
    let bytes = std::fs::read(desk.path("a.zip")).unwrap();
    desk.write("a.zip", &bytes[..bytes.len() / 2]);
    desk.cairn(&["judge", "a.zip", "echo.c"])
        .exits(2)
        .says("can't unpack");
}
