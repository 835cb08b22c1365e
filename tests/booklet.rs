//! `cairn export --format pdf`, printed by a real browser and read back with Poppler.

use crate::common::{Desk, Reply};

const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="200" height="40"><text y="30">drawn words</text></svg>"#;

/// The text of each page, without its spaces, which Poppler only guesses.
fn pages(desk: &Desk, pdf: &str) -> Vec<String> {
    let reply = Reply::of(desk.program("pdftotext").args(["-layout", pdf, "-"]));
    let pages = reply.exits(0).stdout.split_terminator('\u{c}');
    pages
        .map(|page| Vec::from_iter(page.split_whitespace()).concat())
        .collect()
}

#[test]
fn a_contest_prints_with_its_cover_limits_pictures_subtasks_and_samples() {
    let desk = Desk::new();
    desk.write(
        "sum/problem.yaml",
        "name: <b>Sum\nlimits: {time_limit: 1.5, memory: 64}\n",
    )
    .write(
        "sum/statement/problem.en.md",
        "Add $\\frac{17}{19}$ to it. ![](plan.svg)<script>x</script>\n",
    )
    .write("sum/statement/plan.svg", SVG)
    .write(
        "sum/generators/input.spec",
        "n: 1..99\nsubtask low 40: n <= 9\nsubtask all 60\n",
    )
    .write("sum/data/sample/1.in", "41\n")
    .write("sum/data/secret/1.in", "77\n")
    .write(
        "sum/submissions/accepted/add.py",
        "print(int(input()) + 1)\n",
    );
    desk.cairn(&[
        "export",
        "sum",
        "--format",
        "pdf",
        "--out",
        "printed/problem.pdf",
    ])
    .exits(0)
    .says("1 problem, 1 sample");
    desk.write("printed/1.in", "1\n").write("printed/1.ans", "1\n").write(
        "round.yaml",
        "name: Spring Round\nduration: 2h\nproblems:\n  - {problem: sum, time_limit: 3}\n  - {problem: printed, label: X}\n",
    );
    desk.cairn(&[
        "export",
        "round.yaml",
        "--format",
        "pdf",
        "--out",
        "round.pdf",
    ])
    .exits(0);

    let pages = pages(&desk, "round.pdf");
    assert_eq!(pages.len(), 4, "{pages:?}");
    let wanted: [&[&str]; 3] = [
        &["Spring Round", "A <b>Sum 3 s 64 MiB", "X printed 2 s"],
        &[
            "Time limit 3 s",
            "17",
            "19",
            "drawn words",
            "low 40 n ≤ 9",
            "41 42",
        ],
        &["X printed"],
    ];
    for (page, parts) in pages.iter().zip(wanted) {
        for part in parts {
            assert!(
                page.contains(&part.replace(' ', "")),
                "no {part:?} in {page}"
            );
        }
        assert!(!page.contains("frac") && !page.contains("77"), "{page}");
    }
}

#[test]
fn without_a_browser_printing_names_what_to_install() {
    let desk = Desk::new();
    let mut command = desk.command(&["export", "a-plus-b", "--format", "pdf", "--out", "a.pdf"]);
    Reply::of(command.env("PATH", desk.path("none")))
        .exits(2)
        .says("apt install chromium");
}
