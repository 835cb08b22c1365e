//! Points that a person gives under headings.

use super::*;

const ASSIGNMENT: &str = "late_penalty: 10%/day\nroster: r.csv\nper_test: true\n\
                          rubric: {tests: 30, Code style: 6, report: 4}\nproblems: [tests]\n";

fn class() -> Desk {
    let desk = desk();
    desk.write("a.yaml", ASSIGNMENT)
        .write("r.csv", "name,id,days late\nAnn,1,0\nBo,2,2\nCy,3,\n")
        .write("class/ann.py", RIGHT)
        .write("class/bo.py", NEARLY);
    desk
}

#[test]
fn a_rubrics_points_survive_a_regrade_and_come_before_the_late_penalty() {
    let desk = class();
    desk.grade(&["a.yaml", "class"])
        .exits(0)
        .says("give points for Code style, report in 2 marks: `Ann`, `Bo`")
        .never_says("For you to look at");
    let results = desk.results();
    assert_eq!(
        results["attention"][0]["reason"],
        "waits for your points for Code style, report"
    );
    assert_eq!(results["mistakes"][0]["students"][0], "Bo");
    assert_eq!(
        desk.grades("score judged_score max_score"),
        ["|30|40", "|20|40", "||40"]
    );
    let sheet = desk.read("out/overrides.csv");
    assert!(sheet.contains("student,student_id,problem,Code style,report,comment,adjustment,score,reason,file\nAnn,1,tests,"), "{sheet}");

    let sheet = sheet
        .replace(
            "Bo,2,tests,,,,,,,",
            "Bo,2,tests,\"5,5\",2/4,Name things well,-1,,no header,",
        )
        .replace("Ann,1,tests,,", "Ann,1,tests,6,");
    desk.write("out/overrides.csv", &sheet)
        .grade(&["a.yaml", "class"])
        .exits(0)
        .says("give points for report in 1 mark: `Ann`");
    assert_eq!(desk.grades("score rubric_points"), ["|6", "21|7.5", "|"]);
    let feedback = desk.read("out/feedback/bo.txt");
    for words in [
        "21 / 40 (27.5 less 20% for being late, and -1",
        "Code style: 5.5 / 6",
        "tests: 20 / 30",
        "Name things well",
    ] {
        assert!(feedback.contains(words), "{feedback}");
    }

    desk.write("class/bo.py", RIGHT)
        .grade(&["a.yaml", "class", "--rejudge"])
        .says("21 → 29  the source changed");
    assert_eq!(desk.read("out/overrides.csv"), sheet);
    assert_eq!(desk.results()["results"][1]["rubric"][1]["points"], 2.0);
    desk.write("out/overrides.csv", sheet.replace("2/4", "4/4"))
        .grade(&["a.yaml", "class"])
        .says("29 → 30.6  the rubric's points changed");
}

#[test]
fn points_that_cannot_count_are_refused() {
    let desk = class();
    for (table, cause) in [
        ("student,report\nann,5", "from 0 to 4"),
        ("student,report\nann,3/5", "from 0 to 4"),
        (
            "student,report,score,reason\nann,3,20,x",
            "both a score and points",
        ),
    ] {
        desk.write("out/overrides.csv", table)
            .grade(&["a.yaml", "class"])
            .exits(2)
            .says("overrides.csv:2")
            .says(cause);
    }
    desk.write("a.yaml", "problems: [tests]\nrubric: {comments: 5}")
        .grade(&["a.yaml", "class"])
        .exits(2)
        .says("`comments` can't be a heading");
}
