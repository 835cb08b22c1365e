//! Due dates, late penalties and extensions.

use super::*;

/// The clocks in Berlin go forward in the night before Sunday 31 March 2030.
const DUE: &str = "due: 2030-03-30 20:00 Europe/Berlin\n";

fn class(keys: &str, roster: &str, students: &[&str]) -> Desk {
    let desk = desk();
    desk.write(
        "a.yaml",
        format!("{DUE}{keys}\nroster: r.csv\nproblems: [tests]\n"),
    )
    .write("r.csv", roster);
    for student in students {
        desk.write(format!("class/{student}.py"), RIGHT);
    }
    desk
}

#[test]
fn a_penalty_goes_by_calendar_days_with_grace_a_cap_and_extensions() {
    let roster = "name,submitted,extension,days late\n\
                  ann,2030-03-30 20:15,,\n\
                  bo,2030-03-30 20:16,,\n\
                  cy,2030-03-31T18:30:00Z,,\n\
                  di,9 April 2030,,\n\
                  ed,2030-04-01 20:10,,\n\
                  fay,2030-04-02 20:30,2030-04-02,\n\
                  gil,,1,3\n\
                  hal,2030-04-20 08:00,,\n\
                  ida,,,\n";
    let keys = "late_penalty: 10%/day\ngrace: 15m\nlate_cap: 35%\ncutoff: 2 weeks\nextensions: {Ed: 2 days}";
    let desk = class(
        keys,
        roster,
        &["ann", "bo", "cy", "di", "ed", "fay", "gil", "hal"],
    );
    desk.grade(&["a.yaml", "class"])
        .exits(0)
        .never_says("Warnings")
        .says("6 students late");
    assert_eq!(
        desk.grades("student score late days_late"),
        [
            "ann|100|no|0",
            "bo|90|yes|1",
            "cy|80|yes|2",
            "di|65|yes|11",
            "ed|100|no|0",
            "fay|90|yes|1",
            "gil|80|yes|2",
            "hal|0|yes|21",
            "ida||no|",
        ]
    );
    let results = desk.results();
    assert_eq!(results["due"], "2030-03-30T19:00:00Z");
    assert_eq!(results["results"][4]["due"], "2030-04-01T18:00:00Z");
    assert_eq!(results["results"][2]["submitted"], "2030-03-31T18:30:00Z");
    let told = "handed in 2030-03-31 20:30 CEST, 2 days late; it was due 2030-03-30 20:00 CET";
    for file in ["out/feedback/cy.txt", "out/students/cy.html"] {
        assert!(desk.read(file).contains(told), "{}", desk.read(file));
    }
    assert!(
        desk.read("out/index.html")
            .contains("late work loses 10% a day, at most 35%")
    );

    desk.grade(&["a.yaml", "class", "--due", "31.03.2030 20:00 Europe/Berlin"])
        .exits(0)
        .says("--due replaces")
        .says("90 → 100  the late penalty is now 0%")
        .says("0 distinct programs");
}

#[test]
fn a_time_that_could_mean_two_things_is_refused_unless_its_column_tells() {
    let desk = class("late_penalty: 10% per day", "", &["ann", "bo"]);
    let grade = |roster: &str| desk.write("r.csv", roster).grade(&["a.yaml", "class"]);
    grade("name,submitted\nann,01/04/2030 9:00\nbo,30/03/2030 9:00\n").exits(0);
    assert_eq!(desk.grades("score"), ["80", "100"]);
    grade("name;Submitted at\nann;4/1/30 9:00 AM\nbo;3/30/30 9:00 AM\n").exits(0);
    assert_eq!(desk.grades("score"), ["80", "100"]);
    for (cell, cause) in [
        ("01/04/2030 9:00", "ambiguous"),
        ("2030-03-30", "no time of day"),
        ("soon", "not a date"),
    ] {
        grade(&format!("name,submitted\nbo,\nann,{cell}\n"))
            .exits(2)
            .says("r.csv:3")
            .says(cause);
    }
    grade("name,submitted\nann,2030-03-01\nbo,\n")
        .exits(0)
        .says("nothing says when they handed in: `bo`");
}

#[test]
fn a_faulty_deadline_is_refused_with_its_line() {
    let desk = class("", "name\nann\n", &["ann"]);
    for (keys, cause) in [
        ("title: x\ndue: 2030-03-01 20:00", "no time zone"),
        ("title: x\ndue: 2030-03-01 Europe/Berlin", "no time of day"),
        (
            "title: x\ndue: 2030-03-01 20:00 EST",
            "when the clocks change",
        ),
        (
            "title: x\ndue: 2030-03-01 20:00 Europe/Berlim",
            "`Europe/Berlin`",
        ),
        ("title: x\ngrace: 5m", "needs a deadline"),
        ("late_penalty: 10%\nlate_cap: 20%", "a penalty that grows"),
        ("title: x\nlate_penalty: 10%/week", "10%/day"),
        (&format!("{DUE}grace: 15"), "such as 15m"),
        (&format!("{DUE}cutoff: 2030-03-01"), "later than `due`"),
        (
            &format!("{DUE}extensions: {{anne: 2}}"),
            "did you mean `ann`",
        ),
        (
            &format!("{DUE}extensions: {{ann: long}}"),
            "neither a length",
        ),
    ] {
        desk.write(
            "a.yaml",
            format!("{keys}\nroster: r.csv\nproblems: [tests]\n"),
        )
        .grade(&["a.yaml", "class"])
        .exits(2)
        .says("a.yaml:2")
        .says(cause);
    }
}

#[test]
fn moodles_worksheet_gives_the_times_and_the_extensions() {
    let sheet = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n\
        Participant 1,Ann A,Submitted for grading - 1 day late,,100,\"Monday, 1 April 2030, 9:05 AM\",-\n\
        Participant 2,Bo B,\"Submitted for grading - Extension granted until: Monday, 1 April 2030, 12:00 PM\",,100,\"Monday, 1 April 2030, 9:05 AM\",-\n\
        Participant 3,Cy C,No submission,,100,-,-\n";
    let students = [
        "Ann A_1_assignsubmission_file_/sol",
        "Bo B_2_assignsubmission_file_/sol",
    ];
    let desk = class("late_penalty: 10%/day", sheet, &students);
    desk.grade(&["a.yaml", "class"]).exits(0);
    assert_eq!(desk.grades("score late"), ["80|yes", "100|no", "|no"]);

    let usual = "\"Friday, 29 March 2030, 8:00 PM\"";
    let sheet = format!(
        "Identifier,Full name,Due date,Grade,Last modified (submission)\n\
         Participant 1,Ann A,{usual},,30 March 2030 9:00\n\
         Participant 2,Bo B,2 April 2030 9:00,,1 April 2030 9:00\n\
         Participant 3,Cy C,{usual},,-\n"
    );
    desk.write("r.csv", sheet)
        .grade(&["a.yaml", "class"])
        .exits(0);
    assert_eq!(desk.grades("score"), ["100", "100", ""]);
    desk.write("r.csv", "name,extension\nAnn A,2030-03-01\n")
        .grade(&["a.yaml", "class"])
        .exits(2)
        .says("ends before the deadline");
}

#[test]
fn work_that_is_late_by_nobody_knows_how_long_waits_for_the_teacher() {
    let students = ["ann_LATE_11_901_sol", "bo_12_902_sol"];
    let desk = class("late_penalty: 10%/day", "name\nann\nbo\n", &students);
    desk.grade(&["a.yaml", "class"])
        .exits(0)
        .says("nothing says by how long");
    assert_eq!(desk.grades("status score"), ["unmarked|", "graded|100"]);
    desk.write("r.csv", "name,days late\nann,2.5\nbo,\n")
        .grade(&["a.yaml", "class"])
        .says("it is now clear what being late costs");
    assert_eq!(desk.grades("score"), ["70", "100"]);

    for (keys, days_late, mark) in [
        (format!("{DUE}late_penalty: 10%"), "", "graded|90"),
        (
            format!("{DUE}late_penalty: 10%\ngrace: 15m"),
            "",
            "unmarked|",
        ),
        (format!("{DUE}cutoff: 2 days"), "", "unmarked|"),
        ("late_penalty: 10%/day".into(), "0", "graded|100"),
    ] {
        desk.write(
            "a.yaml",
            format!("{keys}\nroster: r.csv\nproblems: [tests]\n"),
        )
        .write("r.csv", format!("name,days late\nann,{days_late}\nbo,\n"))
        .grade(&["a.yaml", "class"])
        .exits(0);
        assert_eq!(desk.grades("status score")[0], mark, "{keys}");
    }
}

#[test]
fn a_team_has_its_extension_before_it_has_handed_in() {
    let roster = "name,team\nAnn,Otters\nBo,Herons\nCy,Herons\n";
    let desk = class("extensions: {Herons: 1 day}", roster, &["Otters"]);
    desk.grade(&["a.yaml", "class"]).exits(0);
    let results = desk.results();
    assert_eq!(
        [0, 1, 2].map(|student| &results["results"][student]["due"]),
        [
            "2030-03-30T19:00:00Z",
            "2030-03-31T18:00:00Z",
            "2030-03-31T18:00:00Z"
        ]
    );
}

#[test]
fn a_rosters_total_is_no_student() {
    let roster = "id,name,late\n1,Ann,no\n2,Mean,no\n3,Kim Sum,no\n6,Total,3\nAverage:,2,\n,Total students: 3,\n";
    let desk = class("", roster, &["ann", "mean"]);
    desk.grade(&["a.yaml", "class"])
        .exits(0)
        .says("r.csv:5 is taken for a summary, not for a student called `Total`");
    assert_eq!(desk.grades("student"), ["Ann", "Kim Sum", "Mean"]);
}

#[test]
fn an_autograder_takes_the_penalty_off_by_the_sites_time() {
    let keys =
        "late_penalty: 10%/day\npoints: 10\nrubric: {tests: 8, style: 2}\nextensions: {Bo: 1 day}";
    let desk = class(
        keys,
        "name,email\nAnn,ann@example.org\nBo,b7@example.org\n",
        &[],
    );
    desk.write("stub", "#!/bin/sh\n")
        .write("site/submission/sol.py", RIGHT);
    desk.cairn(&[
        "export",
        "a.yaml",
        "--format",
        "gradescope",
        "--binary",
        "stub",
        "--out",
        "g.zip",
    ])
    .exits(0)
    .says("only the tests' points");
    Reply::of(
        desk.program("unzip")
            .args(["-q", "g.zip", "-d", "site/source"]),
    )
    .exits(0);
    let site_due = serde_json::json!({ "due_date": "2030-03-30T12:00:00.000000-07:00" });
    for (email, own_due, score, told) in [
        (
            "ann@example.org",
            "2030-03-30T19:00:00Z",
            6.4,
            "2 days late",
        ),
        (
            "B7@example.org",
            "2030-03-30T19:00:00Z",
            7.2,
            "moved to 2030-03-31 20:00 CEST",
        ),
        ("ann@example.org", "2030-04-02T19:00:00Z", 8.0, "on time"),
    ] {
        let metadata = serde_json::json!({
            "created_at": "2030-03-31T11:30:00.365935-07:00",
            "assignment": site_due,
            "users": [{ "email": email, "name": "Somebody", "assignment": { "due_date": own_due } }],
        });
        desk.write("site/submission_metadata.json", metadata.to_string());
        desk.grade(&["--autograder", "site/source/problem", "site/submission"])
            .exits(0);
        let results = desk.results();
        assert_eq!(results["score"], score, "{results}");
        assert!(
            results["output"].as_str().unwrap().contains(told),
            "{results}"
        );
    }
}
