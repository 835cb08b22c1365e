//! Reads the list of a class: the teacher's own, or a course site's export.

use std::collections::HashMap;
use std::path::Path;

use super::csv_table::{self, CsvTable, Row};
use super::deadline::policy::LatePolicy;
use super::deadline::roster_columns::{DAYS_LATE, TimeColumns};
use super::deadline::timing::Timing;
use super::names;
use super::sites::{Site, SiteColumns, canvas};
use super::student::Class;
use super::teams;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

const NAME: [&str; 5] = ["fullname", "studentname", "name", "student", "sortablename"];
const FIRST: [&str; 4] = ["firstname", "givenname", "first", "forename"];
const LAST: [&str; 4] = ["lastname", "familyname", "surname", "last"];
const ID: [&str; 8] = [
    "studentid",
    "id",
    "idnumber",
    "studentnumber",
    "studentno",
    "sid",
    "sisuserid",
    "userid",
];
const LOGIN: [&str; 11] = [
    "login",
    "username",
    "netid",
    "sisloginid",
    "email",
    "emailaddress",
    "githubusername",
    "github",
    "identifier",
    "rosteridentifier",
    "studentrepositoryname",
];
const LATE: [&str; 1] = ["late"];
/// What a spreadsheet's last rows are called.
const SUMMARIES: [&str; 13] = [
    "total", "totals", "subtotal", "sum", "average", "avg", "mean", "median", "count", "summe",
    "gesamt", "totaal", "totale",
];
const AROUND_SUMMARIES: [&str; 6] = ["grand", "class", "students", "of", "number", "overall"];

pub struct Roster {
    pub table: CsvTable,
    /// The site whose export this is.
    pub site: Site,
    pub entries: Vec<RosterEntry>,
    /// The column that says whose work each team's is.
    pub team_column: Option<usize>,
    /// Names the columns and rows that have no effect.
    pub unused: Vec<String>,
}

pub struct RosterEntry {
    /// An index into the table's rows.
    pub row: usize,
    pub name: String,
    pub id: Option<String>,
    /// The number that the site's download knows them by.
    pub site_id: Option<String>,
    /// Ids, logins and addresses.
    pub aliases: Vec<String>,
    /// The first of their logins, addresses and ids, or else their name.
    pub login: String,
    pub late: bool,
    pub timing: Timing,
}

impl Roster {
    pub fn read(path: &Path, class: &Class, policy: &LatePolicy) -> Result<Self> {
        let is_header = |header: &[String], next: &Row| {
            let known = [&NAME[..], &LAST, &ID, &LOGIN].concat();
            csv_table::column(header, &known).is_some()
                || class.site.is_translated_header(header, next)
        };
        let Some(table) = CsvTable::read(path, is_header)? else {
            let fix = "start it with a row such as `name,id`; `first name`, `last name`, `login` and `email` are known too";
            return Err(
                Diagnostic::input("the roster has no header that names its columns")
                    .in_file(path)
                    .fix(fix),
            );
        };
        let download_ids = class
            .students
            .iter()
            .filter_map(|student| student.site_id.as_deref());
        let site = Site::of_roster(&table, class.site, &download_ids.collect());
        let mut unused = Vec::new();
        let times = TimeColumns::find(&table, policy);
        let entries = read_entries(&table, site, &times, class, &mut unused)?;
        if entries.is_empty() {
            return Err(Diagnostic::input("the roster lists no students")
                .in_file(path)
                .fix("add a row for each"));
        }
        let team_column = teams::find_column(&table, site, class);
        let is_used = |column: usize| {
            Some(column) == team_column
                || is_read(&table, column)
                || times.is_read(column)
                || site.owns_column(&table, column)
        };
        unused.extend(table.unused_columns(is_used));
        Ok(Self {
            table,
            site,
            entries,
            team_column,
            unused,
        })
    }

    pub fn counts_days_late(&self) -> bool {
        self.table.column(&DAYS_LATE).is_some()
    }

    pub fn tells_lateness(&self) -> bool {
        self.counts_days_late()
            || self.table.column(&LATE).is_some()
            || self.site.export_tells_lateness(&self.table)
    }
}

fn is_read(table: &CsvTable, column: usize) -> bool {
    let last = table.column(&LAST);
    let first = table.column(&FIRST).filter(|_| last.is_some());
    let name = first.or(table.column(&NAME));
    [name, last, table.column(&LATE)].contains(&Some(column))
        || table.is_any_of(column, &ID)
        || table.is_any_of(column, &LOGIN)
}

/// A student who is listed twice counts once.
fn read_entries(
    table: &CsvTable,
    site: Site,
    times: &TimeColumns,
    class: &Class,
    unused: &mut Vec<String>,
) -> Result<Vec<RosterEntry>> {
    let mut entries: Vec<RosterEntry> = Vec::new();
    let mut seen: HashMap<String, usize> = HashMap::new();
    for (index, row) in table.rows.iter().enumerate() {
        if let Some(label) = summary_label(table, row, site, class) {
            let (place, label) = (table.place(row), text::escape_line(label.as_bytes()));
            unused.push(format!(
                "the row at {place} is taken for a summary, not for a student called `{label}`"
            ));
            continue;
        }
        let Some(entry) = read_entry(table, index, site, times)? else {
            if !canvas::is_about_columns(row) {
                unused.push(format!("the row at {} names no student", table.place(row)));
            }
            continue;
        };
        let identity = match &entry.id {
            Some(id) => id.clone(),
            None => format!("{} {:?}", entry.name, entry.aliases),
        };
        let Some(&first) = seen.get(&identity) else {
            seen.insert(identity, entries.len());
            entries.push(entry);
            continue;
        };
        let first = &mut entries[first];
        first.late |= entry.late;
        let line = table.rows[first.row].line;
        if first.name != entry.name {
            let error = Diagnostic::input(format!("two students have the id `{identity}`"))
                .cause(format!("the other is `{}`, on line {line}", first.name))
                .fix("correct one of them");
            return Err(table.locate(row, error));
        }
        if !first.timing.merge(entry.timing) {
            let error = Diagnostic::input(format!("`{}` has two different deadlines", first.name))
                .cause(format!("the other is on line {line}"))
                .fix("keep one of them");
            return Err(table.locate(row, error));
        }
    }
    Ok(entries)
}

/// The `Total` or `Average` of a row that sums up the others, unless somebody is called that.
fn summary_label(table: &CsvTable, row: &Row, site: Site, class: &Class) -> Option<String> {
    let name = read_name(table, row, &site.read_roster_row(table, row));
    let first_cell = row.cells.iter().find(|cell| !cell.trim().is_empty());
    let has_name = name.contains(char::is_alphabetic);
    let label = if has_name { &name } else { first_cell?.trim() };
    let mut words = names::words(label);
    words.retain(|word| {
        !word.starts_with(char::is_numeric) && !AROUND_SUMMARIES.contains(&word.as_str())
    });
    if !matches!(&words[..], [word] if SUMMARIES.contains(&word.as_str())) {
        return None;
    }
    let has_login = has_name && table.cell(row, &LOGIN).contains(char::is_alphabetic);
    let has_work = class
        .students
        .iter()
        .any(|it| names::squash(&it.name) == names::squash(label));
    (!has_login && !has_work).then(|| label.to_owned())
}

/// `None` for a row that is no student.
fn read_entry(
    table: &CsvTable,
    index: usize,
    site: Site,
    times: &TimeColumns,
) -> Result<Option<RosterEntry>> {
    let row = &table.rows[index];
    let columns = site.read_roster_row(table, row);
    let site_id = columns.id.and_then(filled);
    let aliases: Vec<String> = ID
        .iter()
        .chain(&LOGIN)
        .filter_map(|title| filled(table.cell(row, &[title])))
        .collect();
    let name = filled(&read_name(table, row, &columns))
        .or_else(|| aliases.first().cloned())
        .or_else(|| filled(columns.label?));
    let Some(name) = name.filter(|name| site.is_student_row(name, &columns)) else {
        return Ok(None);
    };
    // In some languages the label's column is called "ID".
    let own_id = filled(table.cell(row, &ID)).filter(|id| Some(id.as_str()) != columns.label);
    let late = match names::squash(table.cell(row, &LATE)).as_str() {
        "yes" | "y" | "true" | "1" | "x" | "late" => true,
        "" | "no" | "n" | "false" | "0" => columns.late,
        other => {
            let error = Diagnostic::input(format!("`late` is `{other}`")).fix("write yes or no");
            return Err(table.locate(row, error));
        }
    };
    let mut logins = LOGIN
        .iter()
        .filter_map(|title| filled(table.cell(row, &[title])));
    let login = logins.find(|login| Some(login.as_str()) != columns.label);
    Ok(Some(RosterEntry {
        row: index,
        login: login.or(own_id.clone()).unwrap_or_else(|| name.clone()),
        name,
        id: own_id.or(site_id.clone()),
        site_id,
        aliases,
        late,
        timing: times.read(row)?,
    }))
}

fn read_name(table: &CsvTable, row: &Row, columns: &SiteColumns) -> String {
    let has = |titles: &[&str]| table.column(titles).is_some();
    let last = table.cell(row, &LAST);
    let name = if has(&FIRST) && has(&LAST) {
        format!("{} {last}", table.cell(row, &FIRST))
    } else if has(&NAME) {
        format!("{} {last}", table.cell(row, &NAME))
    } else {
        columns.name.unwrap_or(last).to_owned()
    };
    names::single_spaced(&name)
}

fn filled(cell: &str) -> Option<String> {
    (!cell.is_empty()).then(|| text::escape_line(cell.as_bytes()))
}
