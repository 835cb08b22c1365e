"""Verdicts on a machine with twice as many busy processes as cores."""

import os
import statistics
import subprocess
from contextlib import ExitStack

from . import Bench, require
from ._programs import spin_tests

RUNS = 200
LIMIT_SECONDS = 0.2

# Ends by itself if the benchmark is killed.
HOG = """\
#include <unistd.h>
int main(void) {
    for (pid_t parent = getppid(); getppid() == parent;)
        for (volatile int step = 0; step < 1000000; step++) {}
}
"""


def run(bench: Bench) -> None:
    tests = spin_tests(bench, "spin", RUNS, seconds=0.6 * LIMIT_SECONDS)
    bench.run(["cc", "-o", "hog", bench.write("hog.c", HOG)])
    hogs = 2 * (os.cpu_count() or 1)
    with ExitStack() as stack:
        for _ in range(hogs):
            # A session each, as other users' work has: Linux may share cores out by session.
            hog = stack.enter_context(subprocess.Popen([bench.folder / "hog"], start_new_session=True))
            stack.callback(hog.kill)
        judgement = bench.json(
            "judge", tests, "spin.c", "--all", "--time-limit", str(LIMIT_SECONDS), expect=None
        )
    results = judgement.get("tests", [])
    require(len(results) == RUNS, f"only {len(results)} tests ran: {judgement}")
    failed = sum(test["verdict"] != "AC" for test in results)
    measure = f"{RUNS} runs at 60% of {LIMIT_SECONDS} s, beside {hogs} busy processes"
    bench.row(measure, f"{failed} not accepted", target="none", met=failed == 0)
    for name, field in [("CPU", "cpu_ms"), ("Wall", "wall_ms")]:
        times = [test[field] for test in results]
        bench.row(
            f"{name} time of a run", f"median {statistics.median(times):.0f} ms, most {max(times):.0f} ms"
        )
