//! `cairn list` and `cairn show`.

use crate::common::{Desk, Reply};

#[test]
fn the_list_runs_from_easy_to_hard() {
    let desk = Desk::new();
    let json = desk.cairn(&["list", "--json"]).exits(0).json();
    let problems = json["problems"].as_array().unwrap();
    assert!(problems.len() >= 12);
    assert_eq!(
        (&problems[0]["id"], &problems[0]["name"]),
        (&"a-plus-b".into(), &"A + B".into())
    );
    let mut difficulties: Vec<_> = problems
        .iter()
        .map(|it| it["difficulty"].as_str().unwrap())
        .collect();
    difficulties.dedup();
    assert_eq!(difficulties, ["easy", "medium", "hard"]);
    assert!(problems.iter().all(|it| it["tags"][0].is_string()));
    desk.cairn(&["list"])
        .exits(0)
        .says("two-ropes")
        .says("games, interactive");
}

#[test]
fn every_statement_and_editorial_reads_as_plain_text_with_no_compiler_at_hand() {
    let desk = Desk::with_empty_cache();
    for problem in desk.cairn(&["list", "--json"]).json()["problems"]
        .as_array()
        .unwrap()
    {
        let id = problem["id"].as_str().unwrap();
        for (args, words) in [
            (&["show", id][..], "Sample 1"),
            (&["show", id, "--editorial"], "editorial"),
        ] {
            let reply = Reply::of(desk.command(args).env("PATH", ""));
            reply
                .exits(0)
                .says(words)
                .never_says("$")
                .never_says("\\le")
                .never_says("## ");
            assert!(
                reply
                    .stdout
                    .lines()
                    .all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80),
                "{reply}"
            );
        }
    }
}

#[test]
fn a_statement_comes_with_its_limits_subtasks_and_samples() {
    let desk = Desk::new();
    desk.cairn(&["show", "handshakes"])
        .says("1 s · 256 MiB")
        .says("1 ≤ n ≤ 2·10⁵")
        .says("\n3\n2 3 4\n");
    desk.cairn(&["show", "stone-row"])
        .says("Subtasks")
        .says("20 points  n ≤ 19");
    desk.cairn(&["show", "two-ropes"])
        .says("judge    25 7")
        .says("you      first")
        .never_says("── input");
    let json = desk.cairn(&["show", "a-plus-b", "--json"]).json();
    assert_eq!(
        (&json["time_limit_ms"], &json["samples"][0]["answer"]),
        (&1000.into(), &"7\n".into())
    );
    assert_eq!(json["statement"]["format"], "markdown");
    assert!(json.get("editorial").is_none());
}

#[test]
fn a_legacy_package_shows_its_latex_and_its_groups() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "type: scoring\nlimits: {time_limit: 3}\n")
        .write(
            "p/problem_statement/problem.sv.tex",
            b"\\problemname{Sten}\r\nG\xF6r $2^{10}$ \\emph{steg}.\x1b[2J",
        )
        .write(
            "p/data/secret/few/testdata.yaml",
            "accept_score: 40\ngrader_flags: min\n",
        );
    for test in ["sample/1", "secret/few/1"] {
        desk.write(format!("p/data/{test}.in"), format!("{test}\n"))
            .write(format!("p/data/{test}.ans"), "2\n");
    }
    let reply = desk.cairn(&["show", "p"]);
    reply
        .exits(0)
        .says("Sten")
        .says("Gör 2¹⁰ steg.\\x1b[2J")
        .says("few  40 points")
        .says("sample/1");
    reply.never_says("secret/few/1");
    desk.cairn(&["show", "p", "--editorial"])
        .exits(2)
        .says("no editorial");
}

#[test]
fn markup_nested_past_the_limit_is_refused() {
    let nestings = [
        ("md", "> "),
        ("md", "<div>"),
        ("html", "<div>"),
        ("tex", "{"),
        ("tex", "\\begin{quote}"),
    ];
    for (extension, opening) in nestings {
        let desk = Desk::new();
        let file = format!("p/statement.{extension}");
        desk.write(&file, opening.repeat(90) + "words");
        desk.cairn(&["show", "p"]).exits(0).says("words");
        desk.write(&file, opening.repeat(20_000) + "words");
        desk.cairn(&["show", "p"])
            .exits(2)
            .says("more than 100 levels")
            .says(&file);
    }
}

#[test]
fn a_memory_limit_is_shown_unrounded() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "limits: {memory: 1.5}\n");
    desk.cairn(&["show", "p"]).exits(0).says("1.5 MiB");
    let json = desk.cairn(&["show", "p", "--json"]).json();
    assert_eq!(json["memory_limit_bytes"], 3 << 19);
    assert_eq!(json["memory_limit_mib"], 2);
}

#[test]
fn a_starter_file_compiles_and_is_judged() {
    let desk = Desk::new();
    let starter = desk.cairn(&["show", "hanging-mobile", "--starter", "python"]);
    starter.exits(0).says("countLeaning");
    desk.write("start.py", &starter.stdout);
    let judged = desk.cairn(&["judge", "--json", "hanging-mobile", "start.py"]);
    assert_ne!(judged.exits(1).json()["verdict"], "CE");
    desk.cairn(&["show", "a-plus-b", "--starter", "cpp"])
        .exits(0)
        .says("main");
    desk.cairn(&["show", "a-plus-b", "--starter", "cobol"])
        .exits(2)
        .says("cobol");
}
