//! Canvas: the names in its bulk download, its gradebook export, and the table that it imports.

use std::io::{self, Write};

use super::model::{ClassTotals, DownloadName, SiteColumns, StudentTotal, is_id};
use crate::base::text;
use crate::grade::csv_table::{self, CsvTable, CsvWriter, Row};
use crate::grade::names;

pub const TABLE_FILE: &str = "canvas.csv";
/// What a text entry and a web address are downloaded as.
pub const TYPED_FILES: [&str; 2] = ["text.html", "link.html"];
/// The name in the row that holds each assignment's maximum.
pub const MAXIMUM_ROW: &str = "Points Possible";
const STUDENT_COLUMNS: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
/// How our name for an anonymous student starts.
const ANONYMOUS: &str = "anon ";

pub fn is_download(names: &[&str]) -> bool {
    let parsed = names.iter().filter_map(|name| parse_name(name));
    let mut owners: Vec<_> = parsed.map(|name| (name.id, name.student)).collect();
    let fit_at_least_half = !owners.is_empty() && owners.len() * 2 >= names.len();
    owners.sort();
    owners.dedup();
    // In `ann_2026_10_a.py` and `bo_2026_10_a.py`, 2026 is nobody's id.
    let ids_differ = owners.windows(2).all(|pair| pair[0].0 != pair[1].0);
    fit_at_least_half && ids_differ
}

/// Reads `NAME_[LATE_]USERID_FILEID_FILE`. Typed text has no `FILEID`.
pub fn parse_name(name: &str) -> Option<DownloadName<'_>> {
    let parts: Vec<&str> = name.split('_').collect();
    let is_typed_file = |at: usize| matches!(parts[at..], [file] if TYPED_FILES.contains(&file));
    let is_file_id = |at: usize| at + 1 < parts.len() && is_id(parts[at]);
    let is_anonymous_id = |at: usize| matches!(parts[..at], ["anon"] | ["LATE", "anon"]);
    let mut id_at = (1..parts.len()).find(|&at| {
        (is_id(parts[at]) || is_anonymous_id(at)) && (is_file_id(at + 1) || is_typed_file(at + 1))
    })?;
    // A group's name may end in a small number: `team_1_USERID_FILEID_FILE`.
    if parts[id_at].len() <= 2 && is_file_id(id_at + 2) && parts[id_at + 2].len() > 2 {
        id_at += 1;
    }
    let mut owner = parts[..id_at].to_vec();
    let late = owner.contains(&"LATE");
    owner.retain(|&part| part != "LATE");
    let id = parts[id_at];
    let file_at = if is_typed_file(id_at + 1) {
        id_at + 1
    } else {
        id_at + 2
    };
    Some(DownloadName {
        student: if is_anonymous_id(id_at) {
            format!("{ANONYMOUS}{id}")
        } else {
            owner.join("_")
        },
        id,
        late,
        upload_number: parts[id_at + 1].parse().ok(),
        file: parts[file_at..].join("_"),
    })
}

/// `name` without the `-1` or `-UUID` that Canvas adds when a name is used again.
pub fn without_attempt(name: &str) -> Option<String> {
    let (stem, extension) = names::split_extension(name);
    let base = without_uuid(stem).or_else(|| without_count(stem))?;
    (!base.is_empty()).then(|| format!("{base}{extension}"))
}

fn without_uuid(stem: &str) -> Option<&str> {
    const UUID_LENGTH: usize = 36;
    let (rest, uuid) = stem.split_at_checked(stem.len().checked_sub(UUID_LENGTH)?)?;
    let is_uuid = uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && uuid.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    rest.strip_suffix('-').filter(|_| is_uuid)
}

fn without_count(stem: &str) -> Option<&str> {
    let (base, count) = stem.rsplit_once('-')?;
    (is_id(count) && count.len() <= 2).then_some(base)
}

pub fn is_export(table: &CsvTable) -> bool {
    let has = |title: &str| table.column(&[title]).is_some();
    (has("student") || has("lastname") && has("firstname")) && has("id") && has("section")
}

/// Whether this row of an export gives each column's maximum or its posting policy.
pub fn is_about_columns(row: &Row) -> bool {
    let first = row
        .cells
        .iter()
        .map(str::trim)
        .find(|cell| !cell.is_empty());
    let starts = |cell: &str| {
        [MAXIMUM_ROW, "Manual Posting", "Muted"]
            .iter()
            .any(|it| cell.starts_with(it))
    };
    first.is_some_and(starts)
}

pub fn owns_column(title: &str) -> bool {
    const ENDS_OF_TOTALS: [&str; 3] = [" Score", " Points", " Grade"];
    let is_total = ["Current", "Final", "Override"].iter().any(|word| {
        ENDS_OF_TOTALS
            .iter()
            .any(|end| title.contains(&format!("{word}{end}")))
    });
    is_total
        || assignment_title(title).is_some()
        || matches!(
            &*names::squash(title),
            "section" | "integrationid" | "rootaccount"
        )
}

/// `Week 3` for the column `Week 3 (1234)`.
fn assignment_title(column: &str) -> Option<&str> {
    let (title, id) = column.strip_suffix(')')?.rsplit_once('(')?;
    is_id(id).then_some(title.trim_end())
}

pub fn read_roster_row<'a>(table: &CsvTable, row: &'a Row) -> SiteColumns<'a> {
    let id = table.cell(row, &["id"]);
    SiteColumns {
        id: (!id.is_empty()).then_some(id),
        ..SiteColumns::default()
    }
}

/// Students with no total have no row: to Canvas, an empty cell erases a grade.
pub fn write_table(totals: &ClassTotals, out: &mut dyn Write) -> io::Result<()> {
    let column = Column::find(totals);
    let title = column.as_ref().map_or(totals.title, Column::title);
    let points = column
        .as_ref()
        .and_then(Column::points)
        .unwrap_or(totals.points);
    let mut table = CsvWriter::new(out);
    table.row(STUDENT_COLUMNS.into_iter().chain([title]))?;
    table.row([MAXIMUM_ROW, "", "", "", "", &text::number(points, 4)])?;
    for student in &totals.students {
        if !column
            .as_ref()
            .is_some_and(|column| column.excuses(student))
        {
            let grade = text::number(student.share * points, 2);
            table.row(
                student_cells(student, totals.export)
                    .into_iter()
                    .chain([grade]),
            )?;
        }
    }
    table.finish()
}

pub fn import_notes(totals: &ClassTotals) -> Vec<String> {
    let Some(export) = totals.export else {
        return Vec::new();
    };
    let own_points = text::number(totals.points, 2);
    let Some(column) = Column::find(totals) else {
        let titles = export
            .header
            .iter()
            .filter(|it| assignment_title(it).is_some());
        let titles: Vec<String> = titles.map(|title| format!("`{title}`")).collect();
        return vec![format!(
            "the title `{}` fits no one column of the gradebook, so {TABLE_FILE} proposes a new assignment \
             of {own_points} points; to fill a column, give --title one of: {}",
            totals.title,
            titles.join(", ")
        )];
    };
    let title = column.title();
    let mut notes = Vec::new();
    match column.points() {
        Some(points) if points == totals.points => {}
        Some(points) => notes.push(format!(
            "{TABLE_FILE} is scaled to the {} points of `{title}`",
            text::number(points, 2)
        )),
        None => notes.push(format!(
            "the gradebook gives no maximum for `{title}`, so {TABLE_FILE} sets it to {own_points}"
        )),
    }
    let excused = totals.students.iter().filter(|it| column.excuses(it));
    if let Some(names) = names::first_few(excused.map(|it| it.name)) {
        notes.push(format!(
            "{TABLE_FILE} leaves out those who are excused: {names}"
        ));
    }
    notes
}

/// The export's column for this assignment.
struct Column<'a> {
    export: &'a CsvTable,
    index: usize,
}

impl<'a> Column<'a> {
    /// An exact title wins, since `Lab 1.1` and `Lab 11` have the same letters and digits.
    fn find(totals: &ClassTotals<'a>) -> Option<Self> {
        let export = totals.export?;
        let find = |same: &dyn Fn(&str) -> bool| {
            names::only((0..export.header.len()).filter(|&index| {
                let column = &export.header[index];
                assignment_title(column).is_some_and(|title| same(title) || same(column))
            }))
        };
        let wanted = totals.title.trim();
        let index = find(&|title| title == wanted)
            .or_else(|| find(&|title| letters_apart(title) == letters_apart(wanted)))?;
        Some(Self { export, index })
    }

    fn title(&self) -> &'a str {
        &self.export.header[self.index]
    }

    fn points(&self) -> Option<f64> {
        let is_maxima = |row: &&Row| {
            row.cells
                .iter()
                .any(|cell| names::squash(cell) == names::squash(MAXIMUM_ROW))
        };
        csv_table::number(self.export.rows.iter().find(is_maxima)?.get(self.index))
    }

    fn excuses(&self, student: &StudentTotal) -> bool {
        let row = student.roster_row.map(|row| &self.export.rows[row]);
        row.is_some_and(|row| row.get(self.index).eq_ignore_ascii_case("EX"))
    }
}

/// A title's letters run together, and its numbers each by itself.
fn letters_apart(title: &str) -> (String, Vec<String>) {
    let is_number = |word: &String| word.starts_with(char::is_numeric);
    let numbers = names::words(title).into_iter().filter(is_number);
    (names::squash(title), numbers.collect())
}

fn student_cells(student: &StudentTotal, export: Option<&CsvTable>) -> [String; 5] {
    if let (Some(export), Some(row)) = (export, student.roster_row) {
        let cell = |title: &str| export.cell(&export.rows[row], &[&names::squash(title)]);
        let mut cells = STUDENT_COLUMNS.map(|title| cell(title).to_owned());
        // Canvas takes whole names from anybody, and split ones only where it is set to.
        if cells[0].is_empty() {
            cells[0] = format!("{}, {}", cell("LastName"), cell("FirstName"));
        }
        return cells;
    }
    let is_anonymous = student.download_name.starts_with(ANONYMOUS);
    let site_id = if is_anonymous { None } else { student.site_id };
    let own_id = student.roster_id.filter(|&id| Some(id) != site_id);
    [
        student.name,
        site_id.unwrap_or_default(),
        own_id.unwrap_or_default(),
        "",
        "",
    ]
    .map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_taken_apart() {
        for (name, expected) in [
            (
                "doejane_LATE_1234_98765_Main-1.java",
                ("doejane", "1234", true, "Main-1.java"),
            ),
            (
                "王小明_77_501_01_my_sol.py",
                ("王小明", "77", false, "01_my_sol.py"),
            ),
            ("team_1_1234_98765_a.c", ("team_1", "1234", false, "a.c")),
            (
                "LATE_anon_xK3p9_555_a.c",
                ("anon xK3p9", "xK3p9", true, "a.c"),
            ),
            ("roe_42_text.html", ("roe", "42", false, "text.html")),
        ] {
            let name = parse_name(name).unwrap();
            assert_eq!((&*name.student, name.id, name.late, &*name.file), expected);
        }
    }

    #[test]
    fn dates_in_names_are_not_ids() {
        assert!(!is_download(&["ann_2026_10_a.py", "bo_2026_10_a.py"]));
        assert!(is_download(&["ann_2026_10_a.py", "bo_2027_11_a.py"]));
    }

    #[test]
    fn attempt_suffixes_come_off() {
        assert_eq!(without_attempt("a-b-2.py").unwrap(), "a-b.py");
        assert_eq!(
            without_attempt("a-0b1c2d3e-0000-4aaa-8bbb-123456789012.c").unwrap(),
            "a.c"
        );
        assert_eq!(without_attempt("hw-2026.py"), None);
        assert_eq!(without_attempt("-1.py"), None);
    }
}
