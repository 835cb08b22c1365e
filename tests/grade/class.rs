//! A made-up class in mixed languages, with planted faults and planted copies.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::*;

/// `CAIRN_CLASS_SIZE=300` gives a lecture hall, at five times the cost.
fn class_size() -> usize {
    std::env::var("CAIRN_CLASS_SIZE").map_or(60, |size| size.parse().unwrap())
}

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) % bound
    }
}

/// A program that prints `answer`, with two functions that only `author` would write.
/// A disguised one has other names, comments and layout, and its functions change places.
pub fn program(extension: &str, author: u64, answer: &str, disguised: bool) -> String {
    let (names, gap) = if disguised {
        (["left", "right", "spare"], "")
    } else {
        (["x", "y", "z"], " ")
    };
    let mut dice = Dice(author);
    let mut function = |name: &str| {
        let (indent, end) = if extension == "py" {
            ("    ", "\n")
        } else {
            (gap, if disguised { "; /* mine */" } else { ";\n" })
        };
        let mut body = String::new();
        for _ in 0..4 {
            let [a, b, c] = [(); 3].map(|()| names[dice.below(3) as usize]);
            let sign = ["+", "-", "*", "^"][dice.below(4) as usize];
            body += &format!(
                "{indent}{a}{gap}={gap}({b}{gap}{sign}{gap}{c}) % {}{end}",
                2 + dice.below(90)
            );
        }
        let ([x, y, z], name) = (names, format!("{name}_{}", names[0]));
        match extension {
            "py" => format!("def {name}({x}, {y}, {z}):\n{body}    return {x}\n\n"),
            "js" => format!("function {name}({x}, {y}, {z}) {{\n{body} return {x};\n}}\n"),
            "rs" => {
                format!(
                    "fn {name}(mut {x}: i32, mut {y}: i32, mut {z}: i32) -> i32 {{\n{body} {x}\n}}\n"
                )
            }
            _ => {
                format!("static int {name}(int {x}, int {y}, int {z}) {{\n{body} return {x};\n}}\n")
            }
        }
    };
    let (first, second) = (function("mix"), function("stir"));
    let own = if disguised {
        second + &first
    } else {
        first + &second
    };
    match extension {
        "py" => format!("{own}a, b = map(int, input().split())\nprint({answer})\n"),
        "js" => format!(
            "{own}const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\nconsole.log({answer});\n"
        ),
        "rs" => format!(
            "{own}fn main() {{\n let line = std::io::read_to_string(std::io::stdin()).unwrap();\n \
             let v: Vec<i32> = line.split_whitespace().map(|w| w.parse().unwrap()).collect();\n \
             let (a, b) = (v[0], v[1]);\n println!(\"{{}}\", {answer});\n}}\n"
        ),
        "java" => format!(
            "public class Sum {{\n{own}public static void main(String[] args) {{\n \
             var in = new java.util.Scanner(System.in);\n int a = in.nextInt(), b = in.nextInt();\n \
             System.out.println({answer});\n}}\n}}\n"
        ),
        _ => format!(
            "#include <stdio.h>\n{own}int main(void) {{\n int a, b;\n scanf(\"%d %d\", &a, &b);\n \
             printf(\"%d\\n\", {answer});\n}}\n"
        ),
    }
}

/// Each copier, and whose work they took.
const COPIES: [(usize, usize); 4] = [(50, 10), (51, 21), (57, 7), (59, 2)];

fn language(student: usize) -> &'static str {
    match student {
        1 => "rs",
        2 | 59 => "java",
        3 | 4 => "js",
        5 | 6 => "cpp",
        _ if student % 10 == 7 || (40..50).contains(&student) => "py",
        _ => "c",
    }
}

/// Writes the class, and gives each row as it must come out.
fn plant(desk: &Desk) -> Vec<String> {
    let forks = "[__import__('os').fork() or __import__('time').sleep(60) for _ in range(5000)]";
    let student = |number: usize| {
        let (answer, outcome) = match number {
            40 => ("a + b if a > 0 else sum(iter(lambda: 0, 1))", "TLE|50"),
            41 => ("[print('x' * 9999) for _ in iter(int, 1)]", "OLE|0"),
            42 => (forks, "RTE|0"),
            43 => ("len(b'x' * (1 << 30))", "MLE|0"),
            44 | 45 => ("a // 0", "RTE|0"),
            _ if number % 25 == 13 => ("a +", "CE|0"),
            _ if number % 10 == 4 => ("(a < 0 ? -a : a) + b", "WA|50"),
            _ if number % 10 == 9 => ("a - b", "WA|0"),
            _ => ("a + b", "AC|100"),
        };
        let original = COPIES
            .iter()
            .find(|&&(copier, _)| copier == number)
            .map(|&(_, original)| original);
        let source = program(
            language(number),
            original.unwrap_or(number) as u64,
            answer,
            original.is_some(),
        );
        desk.write(
            format!("class/s{number:03}/sum.{}", language(number)),
            source,
        );
        format!("s{number:03}|{outcome}")
    };
    (0..class_size()).map(student).collect()
}

#[test]
fn a_class_gets_its_planted_marks_on_any_jobs_and_through_ten_kills() {
    let desk = Desk::new();
    desk.test("1", "1 2\n", "3\n").test("2", "-7 1\n", "-6\n");
    let (planted, size) = (plant(&desk), class_size());
    let command = |jobs: &str| {
        let limits = [
            "--time-limit",
            "1",
            "--memory-limit",
            "256",
            "--output-limit",
            "1",
        ];
        desk.command(
            &[
                &[
                    "grade",
                    "tests",
                    "class",
                    "--out",
                    "out",
                    "--per-test",
                    "--json",
                    "-j",
                    jobs,
                ],
                &limits[..],
            ]
            .concat(),
        )
    };
    let mut tables = BTreeSet::new();
    let mut finish = |jobs: &str| {
        let json = Reply::of(&mut command(jobs)).exits(0).json();
        assert_eq!(desk.grades("student verdict score"), planted);
        let found: BTreeSet<String> = (0..COPIES.len())
            .map(|rank| json["similar"][rank]["students"].to_string())
            .collect();
        assert_eq!(
            found,
            COPIES
                .map(|(copier, original)| format!(r#"["s{original:03}","s{copier:03}"]"#))
                .into()
        );
        tables.insert(desk.grades("student verdict score status language passed files"));
        let lines = desk.read("out/.cairn/journal.jsonl").lines().count();
        assert_eq!(lines, size, "finished work was repeated");
        std::fs::remove_dir_all(desk.path("out")).unwrap();
        json["judged"].as_u64().unwrap() as usize
    };
    assert_eq!([finish("2"), finish("1")], [size; 2]);

    let done = || {
        std::fs::read_to_string(desk.path("out/.cairn/journal.jsonl"))
            .unwrap_or_default()
            .matches('\n')
            .count()
    };
    let mut dice = Dice(9);
    for round in 1..=10 {
        // By progress and not by the clock, so that the kills spread over the run; the last falls in the reports.
        let goal = if round == 10 {
            size
        } else {
            (round - 1) * size / 10 + dice.below(size as u64 / 10) as usize
        };
        let (before, start) = (done(), Instant::now());
        let mut run = command("2").stdout(Stdio::null()).spawn().unwrap();
        while done() < goal && run.try_wait().unwrap().is_none() && start.elapsed().as_secs() < 600
        {
            std::thread::sleep(Duration::from_millis(20));
        }
        std::thread::sleep(Duration::from_millis(dice.below(150)));
        run.kill().unwrap();
        run.wait().unwrap();
        assert!(done() >= before.max(goal), "finished work was lost");
    }
    assert_eq!(finish("2"), 0);
    assert_eq!(tables.len(), 1);
}

#[test]
fn own_attempts_and_starter_code_are_not_copies_but_an_unreadable_file_hides_none() {
    let desk = desk();
    let work = |author| program("py", author, "a + b", false);
    desk.write("class/ann/try1.py", work(1))
        .write("class/ann/try2.py", work(1) + "# again\n");
    desk.write("given.py", work(2))
        .write("class/bo.py", work(2))
        .write("class/cy.py", work(2));
    desk.write("class/dee.py", work(3))
        .write("class/eve/a.py", program("py", 3, "a + b", true));
    desk.write("class/eve/more.zip", "broken");
    let json = desk
        .grade(&["tests", "class", "--starter", "given.py", "--json"])
        .exits(0)
        .json();
    let pairs: Vec<String> = json["similar"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pair| pair["students"].to_string())
        .collect();
    assert_eq!(pairs, [r#"["dee","eve"]"#]);
    assert_eq!(desk.grades("score"), ["", "100", "100", "100", "100"]);
    assert!(desk.grades("note")[4].contains("more.zip"));
    assert!(!desk.read("out/feedback/eve.txt").contains("dee"));
}
