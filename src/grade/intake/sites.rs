//! Reads the file names of Canvas's and Moodle's bulk downloads.

use crate::grade::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// A file, zip or folder for each student, named after them
    Plain,
    /// NAME_[LATE_]USERID_FILEID_FILE
    Canvas,
    /// Full Name_ID_assignsubmission_file
    Moodle,
}

/// What a site's name for a file or folder says.
#[derive(Debug, PartialEq, Eq)]
pub struct Label<'a> {
    pub name: String,
    pub id: &'a str,
    pub late: bool,
    /// Canvas's file id, which grows with each upload.
    pub upload: Option<u64>,
    /// The student's own name for the file; empty for a folder.
    pub file: String,
}

impl Layout {
    pub fn label(self, name: &str) -> Option<Label<'_>> {
        match self {
            Self::Plain => None,
            Self::Canvas => canvas(name),
            Self::Moodle => moodle(name),
        }
    }

    /// The layout of a download with these names at its top.
    pub fn detect(tops: &[&str]) -> Self {
        if tops.iter().any(|top| moodle(top).is_some()) {
            return Self::Moodle;
        }
        let mut owners: Vec<_> = tops
            .iter()
            .filter_map(|top| canvas(top))
            .map(|it| (it.id, it.name))
            .collect();
        let labelled = owners.len();
        owners.sort();
        owners.dedup();
        // In `ann_2026_10_a.py` and `bo_2026_10_a.py`, 2026 is nobody's id.
        let ids_differ = owners.is_sorted_by(|a, b| a.0 != b.0);
        if labelled > 0 && labelled * 2 >= tops.len() && ids_differ {
            Self::Canvas
        } else {
            Self::Plain
        }
    }
}

fn is_id(word: &str) -> bool {
    !word.starts_with('0') && !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn canvas(name: &str) -> Option<Label<'_>> {
    let parts: Vec<&str> = name.split('_').collect();
    let typed = |at: usize| matches!(parts[at..], ["text.html" | "link.html"]);
    let upload = |at: usize| at + 1 < parts.len() && is_id(parts[at]);
    let anonymous = |at: usize| matches!(parts[..at], ["anon"] | ["LATE", "anon"]);
    let mut at = (1..parts.len())
        .find(|&at| (is_id(parts[at]) || anonymous(at)) && (upload(at + 1) || typed(at + 1)))?;
    // A group's name may end in a small number: `team_1_USERID_FILEID_FILE`.
    if parts[at].len() <= 2 && upload(at + 2) && parts[at + 2].len() > 2 {
        at += 1;
    }
    let owner: Vec<&str> = parts[..at]
        .iter()
        .copied()
        .filter(|&part| part != "LATE")
        .collect();
    let file = if typed(at + 1) { at + 1 } else { at + 2 };
    Some(Label {
        name: if anonymous(at) {
            format!("anon {}", parts[at])
        } else {
            owner.join("_")
        },
        id: parts[at],
        late: owner.len() < at,
        upload: parts[at + 1].parse().ok(),
        file: parts[file..].join("_"),
    })
}

fn moodle(name: &str) -> Option<Label<'_>> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (person, id) = owner.rsplit_once('_').filter(|&(_, id)| is_id(id))?;
    let name = if person == "Participant" {
        format!("{person} {id}")
    } else {
        person.to_owned()
    };
    let file = rest
        .split_once('_')
        .map_or("", |(_plugin, file)| file)
        .to_owned();
    Some(Label {
        name,
        id,
        late: false,
        upload: None,
        file,
    })
}

/// `name` without the `-1` or `-UUID` that Canvas adds when a name is used again.
pub fn without_attempt(name: &str) -> Option<String> {
    let (stem, extension) = names::split_extension(name);
    let is_uuid = |tail: &str| {
        tail.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])
            && tail.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    };
    let by_uuid = stem
        .split_at_checked(stem.len().saturating_sub(37))
        .filter(|&(_, tail)| is_uuid(tail));
    let by_number = || {
        stem.rsplit_once('-')
            .filter(|&(_, tail)| is_id(tail) && tail.len() <= 2)
    };
    let (base, _) = by_uuid
        .or_else(by_number)
        .filter(|(base, _)| !base.is_empty())?;
    Some(format!("{base}{extension}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(layout: Layout, name: &str) -> String {
        let label = layout.label(name).unwrap();
        format!("{}|{}|{}|{}", label.name, label.id, label.late, label.file)
    }

    #[test]
    fn canvas_names_are_taken_apart() {
        for (name, parts) in [
            (
                "doejane_LATE_1234_98765_Main-1.java",
                "doejane|1234|true|Main-1.java",
            ),
            ("王小明_77_501_01_my_sol.py", "王小明|77|false|01_my_sol.py"),
            ("team_1_1234_98765_a.c", "team_1|1234|false|a.c"),
            ("LATE_anon_xK3p9_555_a.c", "anon xK3p9|xK3p9|true|a.c"),
            ("roe_42_text.html", "roe|42|false|text.html"),
        ] {
            assert_eq!(read(Layout::Canvas, name), parts);
        }
    }

    #[test]
    fn moodle_names_are_taken_apart() {
        for (name, parts) in [
            ("Zoë B_17_assignsubmission_file_", "Zoë B|17|false|"),
            (
                "Zoë B_17_assignsubmission_file_my_sol.py",
                "Zoë B|17|false|my_sol.py",
            ),
            (
                "Participant_9_assignsubmission_onlinetext",
                "Participant 9|9|false|",
            ),
        ] {
            assert_eq!(read(Layout::Moodle, name), parts);
        }
    }

    #[test]
    fn dates_in_names_are_not_canvas_ids() {
        assert_eq!(
            Layout::detect(&["ann_2026_10_a.py", "bo_2026_10_a.py"]),
            Layout::Plain
        );
        assert_eq!(
            Layout::detect(&["ann_2026_10_a.py", "bo_2027_11_a.py"]),
            Layout::Canvas
        );
    }

    #[test]
    fn attempt_suffixes_come_off() {
        assert_eq!(without_attempt("a-b-2.py").unwrap(), "a-b.py");
        assert_eq!(
            without_attempt("a-0b1c2d3e-0000-4aaa-8bbb-123456789012.c").unwrap(),
            "a.c"
        );
        assert_eq!(
            [without_attempt("hw-2026.py"), without_attempt("-1.py")],
            [None, None]
        );
    }
}
