//! Canvas and Moodle, in and out, and rosters.

use super::*;

#[test]
fn a_canvas_download_is_graded_as_it_comes() {
    let desk = desk();
    let user = "from helper import add\nprint(add(*map(int, input().split())))\n";
    let download = zip(&[
        ("doejane_LATE_11_901_sol-1.py", RIGHT),
        ("doejane_12_902_sol.py", WRONG),
        ("doejane_12_950_sol-1.py", RIGHT),
        ("müllerzoë_13_903_run-2.py", user),
        (
            "müllerzoë_13_904_helper-2.py",
            "def add(a, b): return a + b\n",
        ),
        ("roe_14_text.html", "<p>print(3)</p>"),
        ("poe_15_905_part-1.py", RIGHT),
        ("poe_15_906_part-2.py", WRONG),
        ("__MACOSX/._doejane_12_902_sol.py", ""),
    ]);
    desk.write("submissions.zip", download);
    desk.grade(&[
        "tests",
        "submissions.zip",
        "--late-penalty",
        "25%",
        "--title",
        "Sums",
    ])
    .exits(0);
    assert_eq!(
        desk.grades("student student_id score late"),
        [
            "doejane|11|75|yes",
            "doejane|12|100|no",
            "müllerzoë|13|100|no",
            "poe|15||no",
            "roe|14||no"
        ]
    );
    assert!(
        desk.read("out/feedback/doejane_11.txt")
            .contains("75 / 100 (100 less 25% for being late)")
    );
    assert!(
        desk.read("out/feedback/doejane_12.txt")
            .contains("sol.py: a later upload")
    );
    assert_eq!(
        desk.read("out/canvas.csv"),
        "Student,ID,SIS User ID,SIS Login ID,Section,Sums\nPoints Possible,,,,,100\n\
         doejane,11,,,,75\ndoejane,12,,,,100\nmüllerzoë,13,,,,100\n"
    );
}

#[test]
fn a_canvas_gradebook_gives_names_and_the_column_to_fill() {
    let desk = desk();
    desk.write("class/doejane_11_901_a.py", NEARLY).write(
        "book.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section,Sums (77)\n    Points Possible,,,,,30.00\n\
         \"Doe, Jane\",11,S1,jd,A,\n\"Roe, Rick\",14,S4,rr,B,\n",
    );
    desk.grade(&[
        "tests",
        "class",
        "--roster",
        "book.csv",
        "--title",
        "sums",
        "--per-test",
    ])
    .exits(0);
    assert_eq!(
        desk.grades("student student_id status"),
        ["Doe, Jane|11|graded", "Roe, Rick|14|missing"]
    );
    assert!(
        desk.read("out/canvas.csv")
            .ends_with("Sums (77)\nPoints Possible,,,,,30\n\"Doe, Jane\",11,S1,jd,A,20\n")
    );
}

fn moodle() -> Desk {
    let desk = desk();
    let download = zip(&[
        ("Zoë Müller_21_assignsubmission_file_/a.py", RIGHT),
        (
            "Zoë Müller_21_assignsubmission_onlinetext_/onlinetext.html",
            "see file",
        ),
        ("Иван Петров_22_assignsubmission_file_my_sol.py", NEARLY),
    ]);
    desk.write("moodle.zip", download);
    desk
}

#[test]
fn a_moodle_download_gives_a_worksheet() {
    let desk = moodle();
    desk.grade(&["tests", "moodle.zip", "--points", "10"])
        .exits(0);
    assert_eq!(
        desk.read("out/moodle.csv"),
        "\u{FEFF}Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n\
         Participant 21,Zoë Müller,10,10,-\nParticipant 22,Иван Петров,0,10,-\n"
    );
}

#[test]
fn a_moodle_worksheet_in_any_language_is_filled_in() {
    let desk = moodle();
    let sheet = |grades: [&str; 2]| {
        format!(
            "\u{FEFF}ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Geändert\n\
             Teilnehmer/in21,Zoë Müller,z@example.org,Abgegeben,{},\"6,00\",Ja,-\n\
             Teilnehmer/in22,Иван Петров,i@example.org,Abgegeben,{},\"6,00\",Ja,-\n\
             Teilnehmer/in23,Bo Ek,b@example.org,Keine Abgabe,,\"6,00\",Ja,-\n",
            grades[0], grades[1]
        )
    };
    desk.write("sheet.csv", sheet(["", ""]));
    desk.grade(&["tests", "moodle.zip", "--roster", "sheet.csv", "--per-test"])
        .exits(0);
    assert_eq!(desk.read("out/moodle.csv"), sheet(["6", "4"]));
    assert_eq!(
        desk.grades("student student_id status")[0],
        "Bo Ek|23|missing"
    );
}

#[test]
fn a_team_is_not_taken_for_the_participant_with_its_number() {
    let desk = desk();
    desk.write("class/Team Red_7_assignsubmission_file/a.py", RIGHT);
    desk.write(
        "sheet.csv",
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Bo Ek,,10\n",
    );
    desk.grade(&["tests", "class", "--roster", "sheet.csv"])
        .exits(0)
        .says("`Team Red` is not on the roster");
    assert!(
        desk.read("out/moodle.csv")
            .ends_with("Participant 7,Bo Ek,,10\n")
    );
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let desk = desk();
    desk.write("class/muller_zoe.py", RIGHT)
        .write("class/007.py", WRONG)
        .write("class/guest.py", RIGHT);
    let clean = "name,id\nZoë Müller,001\nBo Ek,007\nCy Oh,009\n";
    let forms: [Vec<u8>; 5] = [
        clean.into(),
        b"sep=;\r\nClass list;\r\n\r\nStudent ID;Name\r\n001;Zo\xEB M\xFCller\r\n;\r\n007; Bo  Ek \r\n009;Cy Oh".into(),
        "\u{FEFF}NAME\tID\nZoë Müller\t001\nBo Ek\t007\nCy Oh\t009\n".encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "Last name,First name,ID\nMüller,Zoë,001\nEk,Bo,=\"007\"\nOh,Cy,009\n".into(),
        format!("```\n{clean}Cy Oh,009.0\n```\n").into(),
    ];
    for form in forms {
        desk.write("roster.csv", form)
            .grade(&["tests", "class", "--roster", "roster.csv"])
            .exits(0)
            .says("`guest` is not");
        assert_eq!(
            desk.grades("student student_id score"),
            [
                "Bo Ek|007|0",
                "Cy Oh|009|",
                "guest||100",
                "Zoë Müller|001|100"
            ]
        );
    }
    for (roster, cause) in [
        ("Bo Ek,007\n", "no header"),
        ("name,id\nBo Ek,7\nCy Oh,7\n", "roster.csv:3"),
        ("name,id\n\nEk, Bo,7\n", "roster.csv:3"),
        ("PK\x03\x04", "save it as CSV"),
    ] {
        desk.write("roster.csv", roster)
            .grade(&["tests", "class", "--roster", "roster.csv"])
            .exits(2)
            .says(cause);
    }
}

#[test]
fn namesakes_on_a_roster_are_not_guessed_at() {
    let desk = desk();
    desk.write("class/Bo Ek.py", RIGHT)
        .write("roster.csv", "name,id\nBo Ek,1\nBo Ek,2\n");
    desk.grade(&["tests", "class", "--roster", "roster.csv"])
        .exits(0)
        .says("fits 2 rows");
    assert_eq!(
        desk.grades("student_id score status"),
        ["1||unmarked", "2||unmarked", "|100|graded"]
    );
}

#[test]
fn no_name_becomes_a_formula() {
    let desk = desk();
    desk.write("class/=1+1.py", RIGHT)
        .write("class/@x;-y/+a.py", RIGHT);
    desk.grade(&["tests", "class", "--title", "=T"]).exits(0);
    for file in ["grades.csv", "totals.csv", "canvas.csv"] {
        let text = desk.read(format!("out/{file}"));
        assert!(text.contains("'=1+1"), "{text}");
        assert!(
            !text
                .split([',', ';', '\n', '"'])
                .any(|cell| cell.starts_with(['=', '+', '-', '@'])),
            "{text}"
        );
    }
}
