//! `cairn grade`, from a download to the files that it writes.

mod agreement;
mod calls;
mod class;
mod copies;
mod deadlines;
mod disputes;
mod gradescope;
#[cfg(feature = "analysis")]
mod hunting;
mod intake;
mod marks;
#[cfg(feature = "analysis")]
mod mistakes;
mod pages;
mod regrade;
mod repositories;
mod rubric;
mod rules;
mod settings;
mod site_imports;
mod sites;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use crate::common::{Desk, Reply};
use serde_json::Value;

const RIGHT: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
/// Wrong on the last of the three tests.
const NEARLY: &str = "a, b = map(int, input().split())\nprint(abs(a) + b)\n";
const WRONG: &str = "print(0)\n";
const RIGHT_C: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

/// A desk whose folder `tests` asks for the sum of two numbers.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.test("1", "1 2\n", "3\n")
        .test("2", "20 22\n", "42\n")
        .test("3", "-7654 1\n", "-7653\n");
    desk
}

fn zip<N: AsRef<str>, B: AsRef<[u8]>>(files: &[(N, B)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

type Row = BTreeMap<String, String>;

trait Grading {
    /// Grades into `out`.
    fn grade(&self, args: &[&str]) -> Reply;
    fn table(&self, file: &str) -> Vec<Row>;
    fn results(&self) -> Value;

    /// The named columns of `out/grades.csv`, a line for each row.
    fn grades(&self, columns: &str) -> Vec<String> {
        let line = |row: Row| {
            columns
                .split(' ')
                .map(|column| &*row[column])
                .collect::<Vec<_>>()
                .join("|")
        };
        self.table("out/grades.csv").into_iter().map(line).collect()
    }
}

impl Grading for Desk {
    fn grade(&self, args: &[&str]) -> Reply {
        self.cairn(&[&["grade", "--out", "out"], args].concat())
    }

    fn table(&self, file: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(file))
            .unwrap()
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    fn results(&self) -> Value {
        serde_json::from_str(&self.read("out/results.json")).unwrap()
    }
}
