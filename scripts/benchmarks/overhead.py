"""What the judge adds: for each test, for a whole command, and from an edit to its verdict."""

import itertools
import shutil
import time
from pathlib import Path

from . import Bench, Timer, Word, duration, race, require
from ._programs import PYTHON_SUM, SUM, built_program, interpreter, oj_test, sum_tests

FEW, MANY, MANY_FOR_OJ = 3, 2003, 103
MORE_FOR_PYTHON = 200

EDITED = """\
#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long long> values(2);
    for (auto& value : values) cin >> value;
    sort(values.begin(), values.end());
    cout << accumulate(values.begin(), values.end(), 0LL) << "\\n";
    return values.size() == EDIT;
}
"""


def run(bench: Bench) -> None:
    per_test(bench)
    per_python_test(bench)
    edit_to_verdict(bench)
    first_verdict(bench)


def per_test(bench: Bench) -> None:
    """One more test costs the difference between a long run and a short one, shared among the extra tests."""
    bench.write("sum.c", SUM)
    program = built_program(bench, "sum.c")
    few, many = sum_tests(bench, "few", FEW), sum_tests(bench, "many", MANY)
    level = bench.json("judge", few, "sum.c")["sandbox"]
    require(level == "full", f"the targets are for the `full` level, and this machine gives `{level}`")

    def slope(short: Timer, long: Timer, extra: int) -> Timer:
        return lambda: (long() - short()) / extra

    def one_more(level: str) -> Timer:
        command: list[Word] = [bench.cairn, "judge", "-j1", "--sandbox", level]
        short, long = (bench.timer([*command, tests, "sum.c"]) for tests in (few, many))
        return slope(short, long, MANY - FEW)

    bare, full, reduced, limits = race(
        5,
        lambda: bench.bare_spawn(program, few / "00000.in", MANY - FEW),
        *map(one_more, ["full", "reduced", "limits"]),
    )
    oj_few = bench.timer(oj_test(bench, few, program))
    oj_many = bench.timer(oj_test(bench, sum_tests(bench, "some", MANY_FOR_OJ), program))
    oj_one_more, oj_whole = race(3, slope(oj_few, oj_many, MANY_FOR_OJ - FEW), oj_few)
    bench.ratio("One more tiny test, `full`", full, "bare spawn", bare, at_most=2)
    bench.speed_up("One more tiny test, `full`", full, "`oj test`", oj_one_more)
    bench.ratio("One more tiny test, `reduced`", reduced, "bare spawn", bare)
    bench.ratio("One more tiny test, `limits`", limits, "bare spawn", bare)

    whole, spawns = race(
        31,
        bench.timer([bench.cairn, "judge", few, "sum.c"]),
        lambda: FEW * bench.bare_spawn(program, few / "00000.in", FEW),
    )
    measure, extra = "Unchanged source, 3 samples", whole - spawns
    baseline, target = f"3 bare spawns: {duration(spawns)}", "at most 25 ms more"
    bench.row(measure, duration(whole), baseline, f"{duration(extra)} more", target, extra <= 0.025)
    bench.speed_up(measure, whole, "`oj test`", oj_whole)


def per_python_test(bench: Bench) -> None:
    few, many = sum_tests(bench, "few", FEW), sum_tests(bench, "many-for-python", FEW + MORE_FOR_PYTHON)

    def add_row(title: str, language: str, tool: str, module: str, at_most: float) -> None:
        measure = f"One more tiny test, {title}"
        python = interpreter(bench, tool, module)
        if python is None:
            bench.row(measure, "", result=f"not run: no `{tool}` here has `{module}`", met=False)
            return
        bench.write(f".config-{language}/cairn/config.toml", f"version = 1\n[languages.{language}]\ntools = ['{python}']\n")
        source = bench.write("sum.py", f"import {module}\n{PYTHON_SUM}")
        config = f"XDG_CONFIG_HOME={bench.folder}/.config-{language}"
        command: list[Word] = ["env", config, bench.cairn, "judge", "-j1", "--lang", language]
        short, long = (bench.timer([*command, tests, source]) for tests in (few, many))
        start = bench.timer([python, "-s", source], stdin=few / "00000.in")
        ours, theirs = race(
            3, lambda: (long() - short()) / MORE_FOR_PYTHON, lambda: sum(start() for _ in range(5)) / 5
        )
        bench.ratio(measure, ours, "starting the interpreter", theirs, at_most=at_most)

    add_row("Python", "python", "python3", "sys", 0.2)
    add_row("PyPy", "pypy", "pypy3", "sys", 0.2)
    add_row("Python with numpy", "python", "python3", "numpy", 0.1)


def edit_to_verdict(bench: Bench) -> None:
    """With the precompiled header in the cache; every round compiles a source never seen before."""
    few = sum_tests(bench, "few", FEW)
    edits = itertools.count(3)

    def after_edit(timer: Timer) -> Timer:
        def timed() -> float:
            bench.write("edited.cpp", EDITED.replace("EDIT", str(next(edits))))
            return timer()

        return timed

    judge = after_edit(bench.timer([bench.cairn, "judge", few, "edited.cpp"]))
    judge()
    wait_for_header(Path(bench.env["CAIRN_CACHE"]))
    ours, compiler, oj = race(
        5,
        judge,
        after_edit(bench.timer(["g++", "-O2", "-o", "edited", "edited.cpp"])),
        bench.timer(oj_test(bench, few, "./edited")),
    )
    measure = "Edited C++ source to verdict, 3 samples"
    bench.ratio(measure, ours, "`g++ -O2`", compiler, at_most=0.5)
    bench.speed_up(measure, ours, "`g++ -O2` and `oj test`", compiler + oj)


def first_verdict(bench: Bench) -> None:
    """A newer standard has a longer <bits/stdc++.h>, so the second row has the compiler use cairn's."""
    few = sum_tests(bench, "few", FEW)
    source = bench.write("first.cpp", EDITED.replace("EDIT", "3"))
    cache = bench.folder / ".cache-first"

    def judge() -> float:
        seconds = bench.run(["env", f"CAIRN_CACHE={cache}", bench.cairn, "judge", few, source]).seconds
        wait_for_header(cache)
        shutil.rmtree(cache)
        return seconds

    ours, plain, same_standard = race(
        3,
        judge,
        bench.timer(["g++", "-O2", "-o", "first", source]),
        bench.timer(["g++", "-O2", "-std=gnu++23", "-o", "first", source]),
    )
    measure = "The same, first time, with an empty cache"
    bench.ratio(measure, ours, "`g++ -O2`", plain, at_most=1.2)
    bench.ratio(measure, ours, "`g++ -O2 -std=gnu++23`", same_standard, at_most=1.2)


def wait_for_header(cache: Path) -> None:
    """Waits until the process that `judge` left behind has stored it and cleared its own files."""
    deadline = time.monotonic() + 120
    while not any(cache.glob("*/entries/header-*")) or any(cache.glob("*/tmp/*")):
        require(time.monotonic() < deadline, "no precompiled header was built")
        time.sleep(0.05)
