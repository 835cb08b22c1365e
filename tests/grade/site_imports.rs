//! A mark reaches the right person on a course site, on that site's scale.

use super::*;

fn column(desk: &Desk, file: &str, title: &str) -> Vec<String> {
    desk.table(file)
        .iter()
        .map(|row| row[title].clone())
        .collect()
}

#[test]
fn a_moodle_team_s_mark_goes_to_each_member_in_any_language() {
    for (header, label) in [
        (
            "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)",
            "Participant ",
        ),
        (
            "ID,Vollständiger Name,Status,Gruppe,Grade,Bestwertung,Geändert",
            "Teilnehmer/in",
        ),
    ] {
        let desk = desk();
        let work = |author, answer| class::program("py", author, answer, false);
        desk.write(
            "class/Pair A_32_assignsubmission_file/a.py",
            work(1, "a + b"),
        )
        .write("class/Pair B_90_assignsubmission_file/a.py", work(2, "0"))
        .write("class/Default group_assignsubmission_file/a.py", NEARLY);
        let members = [
            (31, "Ida Pair", "Pair_A"),
            (32, "Al Pair", "Pair B"),
            (33, "Cy Oh", "Pair_A"),
            (34, "Di Ek", "Pair C"),
            (35, "Ed Lo", "Default group"),
        ];
        let rows = members.map(|(id, name, team)| format!("{label}{id},{name},x,{team},,6,-\n"));
        desk.write("sheet.csv", format!("{header}\n{}", rows.concat()));
        for _ in 0..2 {
            desk.grade(&["tests", "class", "--roster", "sheet.csv", "--per-test"])
                .exits(0)
                .says("Allow updating records")
                .never_says("Close pairs")
                .never_says("moved");
            assert_eq!(
                column(&desk, "out/moodle.csv", "Grade"),
                ["6", "0", "6", "", "4"]
            );
        }
        assert_eq!(desk.grades("student_id"), ["32", "33", "34", "35", "31"]);
    }
}

#[test]
fn without_its_members_a_team_s_mark_goes_to_nobody() {
    let desk = desk();
    desk.write("class/Group A_5_assignsubmission_file/a.py", RIGHT);
    desk.grade(&["tests", "class"])
        .exits(0)
        .says("leaves out what has no participant's number");
    assert_eq!(desk.table("out/moodle.csv").len(), 0);
    desk.write(
        "sheet.csv",
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 5,Ada Groupie,,10\n",
    );
    desk.grade(&["tests", "class", "--roster", "sheet.csv"])
        .exits(0)
        .says("has no row for: `Group A`");
    assert_eq!(column(&desk, "out/moodle.csv", "Grade"), [""]);
}

#[test]
fn a_moodle_scale_gets_its_own_values_and_no_other_cell_changes() {
    for header in [
        "Identifier,Full name,ID number,Status,Grade,Scale,Feedback comments",
        "Identifiant,Nom complet,Numéro,Statut,Note,Barème,Commentaires",
    ] {
        let desk = desk();
        let sheet = |grades: [&str; 3]| {
            let rows = [1, 2, 3].map(|id| {
                let grade = grades[id - 1];
                format!("Participant {id},Kim {id},7{id},x,{grade},\"Poor\nFair\n Good\",\"- short;=1\n- slow\"\n")
            });
            format!("\u{FEFF}{header}\n{}", rows.concat())
        };
        for (id, source) in [(1, RIGHT), (2, NEARLY), (3, WRONG)] {
            desk.write(
                format!("class/Kim {id}_{id}_assignsubmission_file/a.py"),
                source,
            );
        }
        desk.write("sheet.csv", sheet([""; 3]));
        let grade = |flags: &[&str]| {
            desk.grade(
                &[
                    &["tests", "class", "--roster", "sheet.csv", "--per-test"],
                    flags,
                ]
                .concat(),
            )
        };
        grade(&[]).exits(0).says("until --scale says");
        assert_eq!(desk.read("out/moodle.csv"), sheet([" Good", "", "Poor"]));
        grade(&["--scale", "50%,80%"])
            .exits(0)
            .never_says("--scale");
        assert_eq!(
            desk.read("out/moodle.csv"),
            sheet([" Good", "Fair", "Poor"])
        );
        grade(&["--scale", "50%"])
            .exits(2)
            .says("give 2 percentages");
    }
}

#[test]
fn a_canvas_gradebook_with_split_names_is_filled_on_its_own_scale() {
    let desk = desk();
    desk.write("class/doejane_11_901_a.py", RIGHT)
        .write("class/roerick_12_902_a.py", RIGHT);
    desk.write(
        "book.csv",
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Lab 11 (5),Lab 1.1 (6),Final Score\n\
         ,,,,,,,Manual Posting,\n    Points Possible,,,,,,3.00,\"1,000.00\",(read only)\n\
         Doe,Jane,11,S1,jd,A,,,\nRoe,Rick,12,S2,rr,A,,EX,\n",
    );
    let grade =
        |title: &str| desk.grade(&["tests", "class", "--roster", "book.csv", "--title", title]);
    for title in ["lab 1.1", "Lab 1.1 (6)"] {
        grade(title)
            .exits(0)
            .says("excused: `Rick Roe`")
            .never_says("does not use")
            .never_says("names no");
        assert_eq!(
            desk.read("out/canvas.csv"),
            "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1.1 (6)\nPoints Possible,,,,,1000\n\
             \"Doe, Jane\",11,S1,jd,A,1000\n"
        );
    }
    grade("Lab 2")
        .exits(0)
        .says("give --title one of: `Lab 11 (5)`, `Lab 1.1 (6)`");
}

#[test]
fn folders_match_logins_and_teams_without_the_assignment_s_name() {
    let desk = desk();
    for (folder, source) in [
        ("jd", RIGHT),
        ("x-jd", WRONG),
        ("owls", NEARLY),
        ("guest", RIGHT),
    ] {
        desk.write(format!("class/lab-2-{folder}/a.py"), source);
    }
    desk.write(
        "r.csv",
        "name,github_username,team\nJane Doe,jd,\nXi Du,x-jd,\nBo Ek,be,Owls\nCy Oh,co,Owls\n",
    );
    desk.grade(&["tests", "class", "--roster", "r.csv", "--per-test"])
        .exits(0)
        .says("without their `lab-2-`");
    assert_eq!(
        desk.grades("student score"),
        [
            "Bo Ek|66.6667",
            "Cy Oh|66.6667",
            "Jane Doe|100",
            "lab-2-guest|100",
            "Xi Du|0"
        ]
    );
}
