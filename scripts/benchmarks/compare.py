"""Comparing 40 MB of output with its answer."""

import json
import random
from pathlib import Path

from . import Bench, Timer, Word, race, require
from ._programs import oj_test

SIZE = 40_000_000

COPY = """\
#include <unistd.h>
int main(void) {
    static char buffer[1 << 16];
    for (ssize_t size; (size = read(0, buffer, sizeof buffer)) > 0;)
        if (write(1, buffer, size) != size) return 1;
}
"""


def run(bench: Bench) -> None:
    """cairn's time is the whole command's, less the program's own wall time and less a run on a tiny test.

    So it includes making the output's file and removing it, which the baselines are spared.
    """
    bench.write("copy.c", COPY)
    validator = next(bench.peer("problemtools==1.20260907").rglob("support/default_validator"), None)
    require(validator, "problemtools came without its default validator")
    feedback = bench.write("feedback/judgemessage.txt", "").parent

    def problem(name: str, output: str, answer: str) -> Path:
        bench.write(f"{name}/1.in", output)
        return bench.write(f"{name}/1.out", answer).parent

    def outside_program(tests: Path, *flags: str) -> float:
        done = bench.run([bench.cairn, "judge", "-j1", "--json", tests, "copy.c", *flags])
        return done.seconds - float(json.loads(done.stdout)["tests"][0]["wall_ms"]) / 1000

    tiny = problem("tiny", "1\n", "1\n")

    def ours(tests: Path, *flags: str) -> Timer:
        return lambda: outside_program(tests, *flags) - outside_program(tiny, *flags)

    def theirs(tests: Path, *flags: str) -> Timer:
        command: list[Word] = [str(validator), tests / "1.in", tests / "1.out", feedback, *flags]
        return bench.timer(command, stdin=tests / "1.in", expect=42)

    rng = random.Random(1)
    integers = repeated("".join(f"{rng.randrange(10**9)}\n" for _ in range(100_000)))
    equal = problem("equal", integers, integers)
    cairn, cmp = race(9, ours(equal), bench.timer(["cmp", equal / "1.in", equal / "1.out"]))
    bench.ratio("Equal output", cairn, "`cmp`", cmp, at_most=3)
    whole, oj = race(
        3, bench.timer([bench.cairn, "judge", equal, "copy.c"]), bench.timer(oj_test(bench, equal, "cat"))
    )
    bench.speed_up("Equal output, whole command", whole, "`oj test`", oj)

    crlf = problem("crlf", integers, integers.replace("\n", "\r\n"))
    cairn, default = race(5, ours(crlf), theirs(crlf))
    bench.speed_up("CRLF on one side", cairn, "problemtools' validator", default, at_least=5)

    values = [rng.uniform(0, 1000) for _ in range(100_000)]
    output = "".join(f"{value + rng.uniform(-1e-7, 1e-7):.9f}\n" for value in values)
    answer = "".join(f"{value:.9f}\n" for value in values)
    times = SIZE // len(output) + 1
    floats = problem("floats", output * times, answer * times)
    cairn, default = race(
        5, ours(floats, "--float-tolerance", "1e-6"), theirs(floats, "float_tolerance", "1e-6")
    )
    bench.speed_up("Floats, each a little off", cairn, "problemtools' validator", default, at_least=5)


def repeated(text: str) -> str:
    return text * (SIZE // len(text) + 1)
