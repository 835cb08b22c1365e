//! Communication tasks: a manager, and processes that it reaches through FIFOs.

use super::{earns, stored_task, write_stored_task};
use crate::common::Desk;

/// Sends the number to the first process, and its reply to the second, which must give the number back.
const MANAGER: &str = "import sys
n = word = open('input.txt').read().strip()
for up, down in zip(sys.argv[1::2], sys.argv[2::2]):
    send, receive = open(down, 'wb', 0), open(up)
    try:
        send.write(word.encode())
    except BrokenPipeError:
        pass
    send.close()
    word = receive.readline().strip()
print(float(word == n))
print('got', word, file=sys.stderr)
";
const STUB: &str = "import sys, twice
receive, send = open(sys.argv[1]), open(sys.argv[2], 'w')
print([twice.encode, twice.decode][int(sys.argv[3])](int(receive.read())), file=send)
";
const RIGHT: &str = "print('a debug line')\nencode = lambda n: 2 * n\ndecode = lambda n: n // 2\n";

fn task() -> Desk {
    let desk = Desk::new();
    write_task(&desk);
    desk
}

/// Writes `task`, and `right.py`, which solves it.
pub fn write_task(desk: &Desk) {
    write_stored_task(desk, &[1, 20], "num_processes: 2\n");
    desk.write("task/check/manager.py", MANAGER)
        .write("task/sol/stub.py", STUB)
        .write("right.py", RIGHT);
}

#[test]
fn processes_share_nothing_but_the_manager() {
    let desk = task();
    for level in ["full", "reduced", "limits"] {
        desk.expect("AC", &["task", "right.py", "--sandbox", level]);
    }
    let by_file = "import os\ndef encode(n):\n    open('n', 'w').write(str(n))\n    return 0\n\
                   decode = lambda n: open('n').read() if os.path.exists('n') else 1\n";
    desk.write("by_file.py", by_file);
    assert_eq!(earns(&desk, "task", "by_file.py"), "WA 50");
    desk.cairn(&["judge", "task", "by_file.py"]).says("got 1");
}

#[test]
fn a_process_that_ends_before_it_opens_its_fifos_leaves_nobody_waiting() {
    let desk = task();
    for (source, earned) in [("exit(0)", "WA 0"), ("exit(4)", "RTE 0")] {
        desk.write("early.py", source);
        assert_eq!(earns(&desk, "task", "early.py"), earned);
    }
}

#[test]
fn a_managers_failure_is_never_the_submissions() {
    let desk = task();
    for manager in ["exit(5)", "print('fine')"] {
        let manager = if manager.starts_with("exit") {
            manager.into()
        } else {
            MANAGER.replace("print(float(word == n))", manager)
        };
        desk.write("task/check/manager.py", manager);
        desk.cairn(&["judge", "task", "right.py"])
            .exits(3)
            .says("the manager failed");
    }
}

#[test]
fn the_processes_share_the_time_limit() {
    let desk = stored_task(&[1], "num_processes: 2\n");
    let busy = "#include <stdio.h>\n#include <time.h>\n\
                int main(void) { int n; scanf(\"%d\", &n); while (clock() < CLOCKS_PER_SEC / 7); printf(\"%d\\n\", n); }\n";
    desk.write("task/check/manager.py", MANAGER)
        .write("busy.c", busy);
    desk.expect("TLE", &["task", "busy.c", "--time-limit", "0.2"]);
    desk.expect("AC", &["task", "busy.c"]);
}
