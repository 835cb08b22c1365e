"""A long dialogue with an interactor, beside two programs joined by pipes."""

import os
import statistics
import subprocess
import time

from . import Bench, race, require

EXCHANGES = int(os.environ.get("CAIRN_BENCH_EXCHANGES", "200000"))

INTERACTOR = """\
#include <stdio.h>
int main(int argc, char **argv) {
    int count, reply;
    if (argc < 2 || fscanf(fopen(argv[1], "r"), "%d", &count) != 1) return 1;
    for (int number = count; number >= 0; number--) {
        printf("%d\\n", number);
        fflush(stdout);
        if (number && (scanf("%d", &reply) != 1 || reply != -number)) return 43;
    }
    return 42;
}
"""
SOLUTION = """\
#include <stdio.h>
int main(void) {
    for (int number; scanf("%d", &number) == 1 && number; fflush(stdout)) printf("%d\\n", -number);
}
"""


def run(bench: Bench) -> None:
    bench.write("chat/problem.yaml", "validation: custom interactive\n")
    bench.write("chat/data/secret/1.ans", "")
    test = bench.write("chat/data/secret/1.in", f"{EXCHANGES}\n")
    bench.run(["cc", "-O2", "-o", "interactor", bench.write("chat/output_validators/it.c", INTERACTOR)])
    bench.run(["cc", "-O2", "-o", "solution", bench.write("solution.c", SOLUTION)])
    our_cpu: list[float] = []
    bare_cpu: list[float] = []

    def judged() -> float:
        started = time.perf_counter()
        judgement = bench.json("judge", "chat", "solution.c", "--time-limit", 20)
        our_cpu.append(judgement["tests"][0]["cpu_ms"] / 1000)
        return time.perf_counter() - started

    def joined() -> float:
        started = time.perf_counter()
        with subprocess.Popen(
            [bench.folder / "solution"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as solution:
            command = [bench.folder / "interactor", test]
            code = subprocess.call(command, stdin=solution.stdout, stdout=solution.stdin)
            require(code == 42, f"the interactor exited with {code}")
            usage = os.wait4(solution.pid, 0)[2]
        bare_cpu.append(usage.ru_utime + usage.ru_stime)
        return time.perf_counter() - started

    ours, bare = race(5, judged, joined)
    bench.ratio(f"{EXCHANGES:,} exchanges, whole command", ours, "two programs joined by pipes", bare, 1.5)
    charged, used = statistics.median(our_cpu[1:]), statistics.median(bare_cpu[1:])
    bench.ratio("CPU time charged to the solution", charged, "the same", used, 1.2)
