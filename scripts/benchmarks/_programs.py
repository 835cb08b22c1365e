"""Small programs and plain-folder problems that several suites use."""

import os
import shutil
from pathlib import Path

from . import Bench

SUM = """\
#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) != 2) return 1; printf("%ld\\n", a + b); }
"""

PYTHON_SUM = "a, b = map(int, input().split())\nprint(a + b)\n"

# Does as many steps of work as its input says.
SPIN = """\
#include <stdio.h>
int main(void) {
    unsigned long steps;
    if (scanf("%lu", &steps) != 1) return 1;
    volatile unsigned long state = 1;
    for (unsigned long x = 1; steps--; state = x) x ^= x << 13, x ^= x >> 7, x ^= x << 17;
    puts(state ? "done" : "stuck");
}
"""


def sum_tests(bench: Bench, name: str, count: int) -> Path:
    """Tests for `SUM`, named so that both cairn and `oj` find them."""
    for number in range(count):
        bench.write(f"{name}/{number:05}.in", f"{number} 7\n")
        bench.write(f"{name}/{number:05}.out", f"{number + 7}\n")
    return bench.folder / name


def interpreter(bench: Bench, name: str, module: str = "sys") -> str | None:
    """The real program behind `name`, or else the system's, whichever has `module`. No shim is timed."""
    for candidate in filter(None, (shutil.which(name), shutil.which(name, path=os.defpath))):
        found = bench.run([candidate, "-s", "-c", f"import sys, {module}; print(sys.executable)"], expect=None)
        if found.code == 0:
            return found.stdout.strip()
    return None


def spin_tests(bench: Bench, name: str, count: int, seconds: float) -> Path:
    """Tests on which `spin.c`, which this writes, takes about so much CPU time."""
    trial_steps = 50_000_000
    bench.write("spin.c", SPIN)
    for number in range(5):
        bench.write(f"{name}-trial/{number}.in", f"{trial_steps}\n")
        bench.write(f"{name}-trial/{number}.out", "done\n")
    trials = sorted(test["cpu_ms"] for test in bench.json("judge", f"{name}-trial", "spin.c", "-j1")["tests"])
    steps = round(trial_steps * seconds * 1000 / trials[len(trials) // 2])
    for number in range(count):
        bench.write(f"{name}/{number:05}.in", f"{steps + number}\n")
        bench.write(f"{name}/{number:05}.out", "done\n")
    return bench.folder / name


def built_program(bench: Bench, source: str) -> Path:
    """Judges `source` with an empty cache, and gives the very executable that cairn built."""
    cache = bench.folder / f".cache-{source}"
    sum_tests(bench, "one", 1)
    bench.run(["env", f"CAIRN_CACHE={cache}", bench.cairn, "judge", "one", source])
    files = (path for path in cache.rglob("*") if path.is_file())
    return next(path for path in files if path.read_bytes()[:4] == b"\x7fELF")


def oj_test(bench: Bench, tests: Path, program: Path | str, *flags: str) -> list[str]:
    """The command for online-judge-tools, with its update check and memory measuring off."""
    bench.peer("setuptools==80.9.0")
    python = bench.peer("online-judge-tools==11.5.1") / "bin/python"
    start = (
        "import onlinejudge_command.main as oj, onlinejudge_command.update_checking as updates;"
        "updates.run = lambda: True; oj.main()"
    )
    return [
        str(python),
        "-c",
        start,
        "test",
        "-d",
        str(tests),
        "-c",
        str(program),
        "--gnu-time",
        "false",
        *flags,
    ]
