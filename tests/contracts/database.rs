//! What a contest's database holds, read from a backup.

use serde_json::json;

use super::contest::{Running, snapshot, solve};
use super::problems::WRONG;
use super::snapshot::parse;
use crate::common::Reply;

/// Prints the tables as JSON, with the cells that hold JSON unpacked.
const DUMP: &str = r#"
import json, sqlite3
database = sqlite3.connect("backup.sqlite")
database.row_factory = sqlite3.Row
packed = {"value", "files", "report", "outcome", "old_outcome"}
def cells(row):
    return {key: json.loads(row[key]) if key in packed and row[key] else row[key] for key in row.keys()}
names = "settings users submissions sources reports rejudges rejudged clarifications".split()
tables = {name: [cells(row) for row in database.execute(f"SELECT * FROM {name}")] for name in names}
tables["settings"] = {row["name"]: row["value"] for row in tables["settings"]}
print(json.dumps(tables))
"#;

#[test]
fn the_database_keeps_its_rows_and_reports() {
    let contest = Running::start("open_tests: true");
    let mut snapshot = snapshot().masking("asked password_hash revision clock.length");
    contest.organiser.clock("end");
    solve(&contest.contestant, "B", WRONG);
    contest.rejudge();
    let closed = json!({ "open": false });
    contest
        .organiser
        .post("/api/organiser/joining", closed)
        .ok();
    let desk = &contest.desk;
    snapshot.run("backup", desk, "serve contest.yaml --backup backup.sqlite");
    let dump = Reply::of(desk.program("python3").args(["-c", DUMP]));
    snapshot.add("tables", &parse(&dump.exits(0).stdout));
    snapshot.check("database");
}
