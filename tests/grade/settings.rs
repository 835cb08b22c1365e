//! No key, column, row or flag is ignored in silence.

use super::*;

fn class() -> Desk {
    let desk = desk();
    desk.write("class/ann.py", RIGHT)
        .write("class/bo.py", NEARLY);
    desk
}

#[test]
fn a_contest_file_has_its_keys_checked_and_the_unused_ones_named() {
    let desk = class();
    desk.write(
        "c.yaml",
        "duration: 1h\nlate_penality: 5%\nproblems: [tests]\n",
    );
    desk.grade(&["c.yaml", "class"])
        .exits(2)
        .says("did you mean `late_penalty`");
    desk.write(
        "c.yaml",
        "duration: 1h\nlanguages: [c]\npoints: '7'\nreveal:\nseed: 3\n\
         problems: [{problem: tests, time_limit: 3, files: 'q9*'}]\n",
    );
    let flags = [
        "--points",
        "9",
        "--time-limit",
        "4",
        "--late-penalty",
        "5%",
        "--layout",
        "moodle",
    ];
    desk.grade(&[&["c.yaml", "class", "--ref", "class/ann.py"], &flags[..]].concat())
        .exits(0)
        .says("`cairn grade` does not use `duration`, `languages` in `c.yaml`")
        .says("gives no value for `reveal`")
        .says("--points replaces the file's `points`")
        .says("--time-limit replaces the file's `time_limit`")
        .says("the seed is not used")
        .says("--ref is not used")
        .says("`files: q9*` of `tests` fits nobody's file")
        .says("the late penalty is not used")
        .says("--layout moodle is not used");
    desk.cairn(&["verify", "c.yaml"])
        .says("`cairn verify` does not use `duration`, `languages`, `points`, `files`");
    desk.grade(&["tests", "class"])
        .exits(0)
        .never_says("Warnings");
}

#[test]
fn a_roster_has_its_days_late_used_and_the_rest_named() {
    let desk = class();
    desk.write(
        "r.csv",
        "name,Days late,extension,\nann,2,,\nbo,0,yes,x\n,1,,\n",
    );
    desk.grade(&["tests", "class", "--roster", "r.csv"])
        .exits(0)
        .says("does not use the columns `extension`, number 4 of `r.csv`")
        .says("the row at r.csv:4 names no student")
        .says("no late penalty is set, though 1 student");
    desk.grade(&[
        "tests",
        "class",
        "--roster",
        "r.csv",
        "--late-penalty",
        "10%",
    ])
    .exits(0)
    .says("the same for any number of days");
    assert_eq!(desk.grades("score late"), ["90|yes", "0|no"]);
    desk.write("r.csv", "name,days late\nann,a few\n")
        .grade(&["tests", "class", "--roster", "r.csv"])
        .exits(2)
        .says("r.csv:2");
}

#[test]
fn a_signed_score_adjusts_the_mark_and_a_comment_reaches_the_student() {
    let desk = class();
    desk.write("class/cy.py", WRONG)
        .write("class/dee/a.txt", "");
    desk.grade(&["tests", "class", "--per-test"]).exits(0);
    desk.write(
        "out/overrides.csv",
        "student,score,adjustment,reason,comment,marker\n\
         ann,+5,,bonus,Well done,me\nbo,,\"-6,5\",style,,me\ncy,-5,,style,,me\ndee,+1,,bonus,,me\n",
    );
    desk.grade(&["tests", "class", "--per-test"])
        .exits(0)
        .says("100 → 105")
        .says("adjusted by +5: bonus")
        .says("no score to adjust by +1")
        .says("does not use the column `marker`");
    assert_eq!(desk.grades("score"), ["105", "60.1667", "0", ""]);
    let feedback = desk.read("out/feedback/ann.txt");
    assert!(feedback.contains("(100, and +5 from your teacher)") && feedback.contains("Well done"));
    assert!(!feedback.contains("bonus"), "{feedback}");

    desk.write("class/bo.py", RIGHT);
    desk.grade(&["tests", "class", "--per-test"])
        .says("60.17 → 93.5  the source changed");
    for (table, cause) in [
        (
            "student,score,adjustment,reason\nann,5,5,x",
            "both a score and an adjustment",
        ),
        ("student,score,reason\nann,,x", "decides nothing"),
        (
            "id,student,score,reason\nbo,ann,5,x",
            "two different students",
        ),
    ] {
        desk.write("out/overrides.csv", table)
            .grade(&["tests", "class"])
            .exits(2)
            .says(cause);
    }
}

#[test]
fn choosing_another_file_is_given_as_the_cause_of_the_move() {
    let desk = desk();
    desk.write("class/ann/one.py", NEARLY)
        .write("class/ann/two.py", RIGHT);
    desk.write("out/overrides.csv", "student,file\nann,one.py\n")
        .grade(&["tests", "class"])
        .exits(0);
    desk.write("out/overrides.csv", "student,file\nann,two.py\n")
        .grade(&["tests", "class"])
        .says("0 → 100  overrides.csv now chooses `two.py`: WA → AC");
}
