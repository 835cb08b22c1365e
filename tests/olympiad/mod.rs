//! Olympiad tasks: CMS's Italian format, TPS, their task types, and exports to CMS and Polygon.

mod cms;
pub mod communication;
mod export;
mod output_only;
mod tps;

use crate::common::Desk;

/// Gives half the points for an output that is off by one.
const CMS_CHECKER: &str = "import sys
answer, output = (open(name, 'rb').read().split() for name in sys.argv[2:4])
error = abs(int(answer[0]) - int(output[0])) if output and output[0].isdigit() else 9
print([1.0, 0.5, 0.0][min(error, 2)])
print('translate:wrong' if error > 1 else 'close', file=sys.stderr)
";

/// The verdict and the score, as in `WA 30`.
fn earns(desk: &Desk, problem: &str, source: &str) -> String {
    let judgement = desk.cairn(&["judge", problem, source, "--json"]).json();
    let verdict = judgement["verdict"].as_str();
    let earned = verdict.zip(judgement["score"].as_f64());
    let (verdict, score) = earned.unwrap_or_else(|| panic!("{judgement}"));
    format!("{verdict} {score}")
}

/// An Italian task `task` that doubles each of `numbers`, with `settings` beside its limits.
fn stored_task(numbers: &[u32], settings: &str) -> Desk {
    let desk = Desk::new();
    write_stored_task(&desk, numbers, settings);
    desk
}

fn write_stored_task(desk: &Desk, numbers: &[u32], settings: &str) {
    let yaml = format!("name: twice\ntime_limit: 2\nmemory_limit: 256\n{settings}");
    desk.write("task/task.yaml", yaml);
    for (index, number) in numbers.iter().enumerate() {
        desk.write(
            format!("task/input/input{index}.txt"),
            format!("{number}\n"),
        )
        .write(
            format!("task/output/output{index}.txt"),
            format!("{}\n", 2 * number),
        );
    }
}

/// A program that prints `expression` of the input `n`.
fn printing(expression: &str) -> String {
    format!("n = int(input())\nprint({expression})\n")
}
