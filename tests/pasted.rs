//! LeetCode's examples, as they are pasted from a page.

use serde_json::Value;

use crate::common::{Desk, repository};

fn solution(parameters: &str, body: &str) -> String {
    format!("class Solution:\n    def solve(self, {parameters}):\n        {body}\n")
}

fn desk_with(page: &str, parameters: &str, body: &str) -> Desk {
    let desk = Desk::new();
    desk.write("examples.txt", page)
        .write("sol.py", solution(parameters, body));
    desk
}

#[test]
fn a_function_and_a_class_are_called_as_each_language_declares_them() {
    let fixture = |name: &str| repository(&format!("tests/fixtures/pasted/{name}"));
    let desk = Desk::new();
    for extension in ["py", "js", "cpp", "java", "rs"] {
        let source = fixture(&format!("solution.{extension}"));
        for page in ["mirror.txt", "shelf.txt"].map(fixture) {
            let paths = [&page, &source].map(|path| path.to_str().unwrap());
            desk.expect("AC", &[paths[0], paths[1], "--time-limit", "20"]);
        }
    }
}

#[test]
fn examples_are_read_however_they_were_copied() {
    for page in [
        "Input: a = [1,-2], s = \"x, y\"\nOutput: [-2, \"x, y\"]\nExplanation: Output: none",
        "\u{FEFF}Example 1:\r\n\r\n**Input:** `a = [1, −2]`, s = “x, y”\r\n**Output:**\u{A0}\\[-2,'x, y'\\]\u{200B}",
        "input:\na =\n[1,\n -2]\ns = 'x, y'\n\nOUTPUT:\n[-2,\n\"x, y\"]\n",
        "Input: [1,-2], \"x, y\", Output: [-2,\"x, y\"].",
        "Input\na =\n[1,-2]\ns =\n\"x, y\"\nUse Testcase\nOutput\n[0]\nExpected\n[-2,\"x, y\"]",
    ] {
        let json = desk_with(page, "a, s", "return [a[1], s]").expect("AC", &[]);
        assert_eq!(json["total_tests"], 1, "{page}");
    }
}

#[test]
fn results_are_compared_as_values() {
    let page = "Input: n = 3\nOutput: [[0.33333, 1], [2]]";
    desk_with(page, "n", "return [[1 / n, 1], [2]]").expect("AC", &[]);
    let desk = desk_with(page, "n", "return [[2], [0.3, 1]]");
    desk.expect("WA", &["--any-order"]);
    desk.expect("AC", &["--any-order", "--tolerance", "0.1"]);

    let desk = desk_with(page, "n", "return [[2], [1 / n, 1]]");
    desk.cairn(&["judge"])
        .exits(1)
        .says("only the order differs");
    desk.write(
        "examples.txt",
        format!("You may visit them in any order.\n{page}"),
    );
    desk.expect("WA", &[]);
    desk.write(
        "examples.txt",
        format!("Return the answer in any order.\n{page}"),
    );
    desk.expect("AC", &[]);
}

#[test]
fn what_cannot_be_judged_gets_a_reason_and_no_verdict() {
    for (page, parameters, words) in [
        ("Input: a = [1,2\nOutput: 3", "a", "examples.txt:1:16"),
        ("Input\n2\n4 5\nOutput\n9", "a", "examples.txt:3:3"),
        ("Input: a = 1\nOutput: 2, a = [1,_]", "a", "one value"),
        (
            "Input: a = 1\nOutput: 1\nInput: a = 1, b = 2",
            "a",
            "as many arguments",
        ),
        (
            "Input: a = 1, pos = 2\nOutput: 1",
            "a",
            "they give (a, pos), and `solve` takes 1",
        ),
        (
            "Input: a = [1]\nOutput: 1",
            "a: 'Node'",
            "the type `'Node'`",
        ),
        (
            "Input: a = 1\nOutput: 1",
            "a: TreeNode",
            "does not fit `solve`",
        ),
        (
            "Input\n[\"Pile\"]\n[[]]\nOutput\n[null]",
            "a",
            "a class `Pile`",
        ),
        (
            &format!("Input: a = {}", "[".repeat(100_000)),
            "a",
            "16 deep",
        ),
    ] {
        let desk = desk_with(page, parameters, "return 1");
        desk.cairn(&["judge", "examples.txt", "sol.py"])
            .exits(2)
            .says(words);
    }
}

#[track_caller]
fn find(desk: &Desk, flags: &[&str]) -> Value {
    let call = ["stress", "--json", "--seed", "1", "--iterations", "2000"];
    desk.cairn(&[&call, flags].concat()).exits(1).json()
}

#[test]
fn stress_keeps_to_the_constraints_and_prints_the_sites_form() {
    let page = "Each edges[i] = [ui, vi, wi] joins two nodes of a tree.\n\
        Input: edges = [[0,1,5]], tags = \"ab\", k = 1\nOutput: 0\n\
        Constraints:\n2 <= n <= 103\nedges.length == n - 1\n0 <= ui, vi < n\n5 <= wi <= 109\n\
        tags.length == n\ntags consists only of 'a' and 'b'.\n1 <= k < n\nThe tree is pretty.";
    let parameters = "edges, tags, k";
    let desk = desk_with(page, parameters, "return int(k == 2 and 'b' in tags)");
    let checks = "assert len({v for edge in edges for v in edge[:2]}) == len(tags) > k; return 0";
    desk.write("brute.py", solution(parameters, checks));
    let found = find(&desk, &[]);
    let lines = found["input"].as_str().unwrap().lines();
    let arguments = Vec::from_iter(lines.map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!(
        (&arguments[0][1][2], &arguments[2]),
        (&5.into(), &2.into()),
        "{found}"
    );
    assert_eq!(arguments[1].as_str().unwrap().replace('a', ""), "b");
    assert_eq!(found["inputs_left_out"], 0);
    let draft = desk.read("draft.spec");
    assert!(
        draft.contains("n: 2..1000") && draft.contains("# not understood: The tree is pretty"),
        "{draft}"
    );
    assert!(
        desk.expect("WA", &[])["tests"][0]["name"]
            .as_str()
            .unwrap()
            .starts_with("saved/")
    );
}

#[test]
fn stress_takes_a_spec_with_no_labels() {
    let page = "Input: grid = [[1]], k = 1\nOutput: 0";
    let desk = desk_with(page, "grid, k", "return int(len(grid[0]) == 2)");
    desk.write("brute.py", solution("grid, k", "return 0"));
    let found = find(&desk, &["--input", "r, c: 1..3; g[r][c]: 4..9; k: 7..9"]);
    assert_eq!(found["input"], "[[4,4]]\n7\n");
    desk.cairn(&["stress", "--input", "\"k =\", k: 1..9"])
        .exits(2)
        .says("no line starts with `grid =`");
}

#[test]
fn stress_calls_a_class_and_leaves_out_what_the_reference_refuses() {
    let class = |end: &str| {
        format!(
            "class Pile:\n    def __init__(self):\n        self.items = []\n\
             \x20   def push(self, value: int) -> None:\n        self.items.append(value)\n\
             \x20   def pop(self) -> int:\n        return self.items.pop({end})\n"
        )
    };
    let page = "Input\n[\"Pile\",\"push\",\"pop\"]\n[[],[3],[]]\nOutput\n[null,null,3]\n\
        Constraints:\n3 <= value <= 4\nAt most 20 calls will be made.";
    let desk = Desk::new();
    desk.write("examples.txt", page)
        .write("sol.py", class("0"))
        .write("brute.py", class("-1"));
    let found = find(&desk, &[]);
    assert_eq!(
        found["input"],
        "[\"Pile\",\"push\",\"push\",\"pop\"]\n[[],[3],[4],[]]\n"
    );
    assert!(found["inputs_left_out"].as_u64().unwrap() > 0, "{found}");
}

#[test]
fn a_source_that_needs_the_sites_api_gets_no_verdict() {
    let comment = "# The peek API is already defined for you.\n";
    let desk = desk_with(
        "Input: n = 5, pick = 2\nOutput: 2",
        "n, pick",
        "return pick",
    );
    desk.write("plain.py", format!("{comment}{}", desk.read("sol.py")))
        .write(
            "api.py",
            format!("{comment}{}", solution("n, _", "return peek(n)")),
        );
    desk.expect("AC", &["examples.txt", "plain.py"]);
    desk.cairn(&["judge", "examples.txt", "api.py"])
        .exits(2)
        .says("`peek`, an API of the site's");
}
