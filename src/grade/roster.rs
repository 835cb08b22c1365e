//! Reads the list of a class, and matches it to what was handed in.
//!
//! A match has to be the only one both ways. Anything less is reported, since a
//! wrong match gives one student another's mark.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::intake::{Class, Layout};
use super::names;
use super::sheet::{self, Row, Sheet};
use super::student::Student;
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
const LOGIN: [&str; 6] = [
    "login",
    "username",
    "netid",
    "sisloginid",
    "email",
    "emailaddress",
];

pub struct Roster {
    pub sheet: Sheet,
    /// The site whose export this is.
    pub kind: Layout,
    pub people: Vec<Person>,
}

pub struct Person {
    /// An index into the sheet's rows.
    pub row: usize,
    pub name: String,
    pub id: Option<String>,
    /// The number that the site's download knows them by.
    pub site_id: Option<String>,
    /// Ids, logins and addresses.
    pub aliases: Vec<String>,
    late: bool,
}

/// The number in a Moodle worksheet's `Participant 17`, in any language.
fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|character: char| character.is_ascii_digit());
    (word.starts_with(char::is_alphabetic) && word.len() < cell.len()).then(|| &cell[word.len()..])
}

impl Roster {
    pub fn read(path: &Path, class: &Class) -> Result<Self> {
        let known = |header: &[String]| {
            [&NAME[..], &LAST, &ID, &LOGIN]
                .iter()
                .any(|it| sheet::column(header, it).is_some())
        };
        let translated = |header: &[String], next: &Row| {
            class.layout == Layout::Moodle
                && header.len() > 6
                && participant(next.get(Some(0))).is_some()
        };
        let sheet = Sheet::read(path, |header, next| known(header) || translated(header, next))?.ok_or_else(|| {
            Diagnostic::input("the roster has no header that names its columns")
                .in_file(path)
                .fix("start it with a row such as `name,id`; `first name`, `last name`, `login` and `email` are known too")
        })?;
        // A translated worksheet is known by holding the download's own numbers.
        let in_download = |row: &Row| {
            let number = participant(row.get(Some(0)));
            class
                .students
                .iter()
                .any(|student| student.site_id.as_deref() == number)
        };
        let in_english = |row: &Row| {
            row.get(sheet.column(&["identifier"]))
                .starts_with("Participant")
        };
        let worksheet = sheet.rows.iter().any(in_english)
            || sheet.rows.iter().all(|row| translated(&sheet.header, row))
                && sheet.rows.iter().any(in_download);
        let kind = match () {
            _ if worksheet => Layout::Moodle,
            _ if ["student", "id", "section"]
                .iter()
                .all(|it| sheet.column(&[it]).is_some()) =>
            {
                Layout::Canvas
            }
            _ => Layout::Plain,
        };
        let mut people: Vec<Person> = Vec::new();
        let mut seen = HashMap::new();
        for (at, row) in sheet.rows.iter().enumerate() {
            let Some(person) = Person::read(&sheet, at, kind)? else {
                continue;
            };
            let identity = person
                .id
                .clone()
                .unwrap_or_else(|| format!("{} {:?}", person.name, person.aliases));
            match seen.get(&identity).map(|&first: &usize| &people[first]) {
                Some(first) if first.name == person.name => {}
                Some(first) => {
                    return Err(sheet
                        .fault(row, format!("two students have the id `{identity}`"))
                        .cause(format!(
                            "the other is `{}`, on line {}",
                            first.name, sheet.rows[first.row].line
                        ))
                        .fix("correct one of them"));
                }
                None => {
                    seen.insert(identity, people.len());
                    people.push(person);
                }
            }
        }
        if people.is_empty() {
            return Err(Diagnostic::input("the roster lists no students")
                .in_file(path)
                .fix("add a row for each"));
        }
        Ok(Self {
            sheet,
            kind,
            people,
        })
    }

    /// Whether a row and a download have any word of a name in common.
    fn agrees(&self, person: usize, student: &Student) -> bool {
        let person = &self.people[person];
        let listed = names::squash(&format!(
            "{} {}",
            person.name,
            self.sheet.rows[person.row].get(Some(0))
        ));
        names::words(&student.name)
            .iter()
            .any(|word| word.starts_with(char::is_alphabetic) && listed.contains(word))
    }

    /// Names the students of `class` from the roster, and adds those who handed in nothing.
    pub fn apply(&self, class: &mut Class) {
        let mut index: HashMap<String, Vec<usize>> = HashMap::new();
        for (number, person) in self.people.iter().enumerate() {
            for handle in person.handles() {
                let holders = index.entry(handle).or_default();
                holders.extend((holders.last() != Some(&number)).then_some(number));
            }
        }
        let by_site = class.layout == self.kind && self.kind != Layout::Plain;
        let matches = |student: &Student| -> &[usize] {
            let id = student.site_id.as_ref();
            let mut handles = match id {
                Some(id) if by_site => vec![format!("site {id}")],
                _ => vec![names::squash(&student.name), sorted_words(&student.name)],
            };
            // A Moodle number belongs to one assignment; a Canvas one may be the roster's id.
            handles.extend(
                id.filter(|_| class.layout == Layout::Canvas && !by_site)
                    .cloned(),
            );
            let found = handles
                .iter()
                .filter_map(|handle| index.get(handle))
                .min_by_key(|found| found.len());
            // A team's number may equal some participant's.
            let trusted = |found: &&Vec<usize>| {
                !by_site || self.kind == Layout::Canvas || self.agrees(found[0], student)
            };
            found.filter(trusted).map_or(&[], Vec::as_slice)
        };
        let found: Vec<&[usize]> = class.students.iter().map(matches).collect();
        let mut claims = vec![Vec::new(); self.people.len()];
        for (student, people) in found.iter().enumerate() {
            people
                .iter()
                .for_each(|&person| claims[person].push(student));
        }
        let sure_claims = |person: usize| {
            claims[person]
                .iter()
                .filter(|&&student| found[student].len() == 1)
                .count()
        };
        let mut taken = vec![false; self.people.len()];
        for (student, &people) in class.students.iter_mut().zip(&found) {
            let trouble = match *people {
                [person] if sure_claims(person) == 1 => {
                    student.name.clone_from(&self.people[person].name);
                    student.late |= self.people[person].late;
                    (student.row, taken[person]) = (Some(person), true);
                    continue;
                }
                [] => "is not on the roster".to_owned(),
                [person] => format!(
                    "is one of several submissions that fit `{}`",
                    self.people[person].name
                ),
                _ => format!("fits {} of the roster", text::count(people.len(), "row")),
            };
            class.notices.push(format!(
                "`{}` {trouble}; graded under that name",
                student.name
            ));
        }
        let unmatched = class
            .students
            .iter()
            .filter(|student| student.row.is_none());
        let handed_in: HashSet<String> = unmatched
            .filter_map(|student| student.site_id.clone())
            .collect();
        for (number, person) in self
            .people
            .iter()
            .enumerate()
            .filter(|&(number, _)| !taken[number])
        {
            let rival = claims[number]
                .first()
                .map(|&student| &class.students[student].name);
            let uncertain = rival
                .map(|name| format!("the work of `{name}` may be theirs; name it by their id"));
            let site_id = person
                .site_id
                .clone()
                .filter(|id| by_site && !handed_in.contains(id));
            let (name, row) = (person.name.clone(), Some(number));
            class.students.push(Student {
                name,
                site_id,
                row,
                uncertain,
                ..Student::default()
            });
        }
    }
}

impl Person {
    /// `None` for a row that is no student, such as Canvas's `Points Possible`.
    fn read(sheet: &Sheet, at: usize, kind: Layout) -> Result<Option<Self>> {
        let row = &sheet.rows[at];
        let cell = |titles: &[&str]| row.get(sheet.column(titles));
        let filled = |cell: &str| (!cell.is_empty()).then(|| text::escape_line(cell.as_bytes()));
        let aliases: Vec<String> = ID
            .iter()
            .chain(&LOGIN)
            .filter_map(|title| filled(cell(&[title])))
            .collect();
        let identifier = sheet.column(&["identifier"]).or(Some(0));
        let site_id = match kind {
            Layout::Plain => None,
            Layout::Canvas => filled(cell(&["id"])),
            Layout::Moodle => participant(row.get(identifier)).and_then(filled),
        };
        let name = match (
            sheet.column(&NAME),
            sheet.column(&FIRST),
            sheet.column(&LAST),
        ) {
            (_, Some(_), Some(_)) => format!("{} {}", cell(&FIRST), cell(&LAST)),
            (Some(_), ..) => format!("{} {}", cell(&NAME), cell(&LAST)),
            _ if kind == Layout::Moodle && sheet.column(&["identifier"]).is_none() => {
                row.get(Some(1)).into()
            }
            _ => cell(&LAST).into(),
        };
        let name = filled(&name.split_whitespace().collect::<Vec<_>>().join(" "));
        let name = name
            .or(aliases.first().cloned())
            .or(site_id.as_ref().and_then(|_| filled(row.get(identifier))));
        let Some(name) = name
            .filter(|name| site_id.is_some() || kind == Layout::Plain && name != "Points Possible")
        else {
            return Ok(None);
        };
        // Some languages call the participant's column "ID".
        let own_id =
            filled(cell(&ID)).filter(|id| kind != Layout::Moodle || id != row.get(identifier));
        let id = own_id.or(site_id.clone());
        let late = match names::squash(cell(&["late"])).as_str() {
            "yes" | "y" | "true" | "1" | "x" | "late" => true,
            "" | "no" | "n" | "false" | "0" => {
                kind == Layout::Moodle && names::words(cell(&["status"])).contains(&"late".into())
            }
            other => {
                return Err(sheet
                    .fault(row, format!("`late` is `{other}`"))
                    .fix("write yes or no"));
            }
        };
        Ok(Some(Self {
            row: at,
            name,
            id,
            site_id,
            aliases,
            late,
        }))
    }

    /// Everything that a file or folder of theirs might be called.
    fn handles(&self) -> Vec<String> {
        let words = names::words(&self.name);
        // Canvas puts the family name first, and it may be several words.
        let turned =
            (0..words.len()).map(|turn| [&words[turn..], &words[..turn]].concat().concat());
        let aliases = self
            .aliases
            .iter()
            .flat_map(|it| [it, it.split('@').next().unwrap_or(it)])
            .map(names::squash);
        let with_id = self
            .id
            .iter()
            .map(|id| sorted_words(&format!("{} {id}", self.name)));
        let site = self.site_id.iter().map(|id| format!("site {id}"));
        let all = turned
            .chain(aliases)
            .chain(with_id)
            .chain(site)
            .chain([sorted_words(&self.name)]);
        all.filter(|handle| !handle.is_empty()).collect()
    }
}

fn sorted_words(name: &str) -> String {
    let mut words = names::words(name);
    words.sort();
    words.join(" ")
}
