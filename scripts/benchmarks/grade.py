"""Grading a class, from an empty cache, on two jobs.

The shell loop alone takes minutes. BENCH_GRADE_SHARE=0.1 tries the suite on a tenth of the class.
"""

import csv
import os
import random

from . import Bench, Word, duration, require
from ._programs import PYTHON_SUM, interpreter, sum_tests

SHARE = float(os.environ.get("BENCH_GRADE_SHARE", "1"))
TESTS = 20
PYTHON_TESTS = 50
# The loop costs the same for each submission, so it is timed on this many and scaled.
PYTHON_SAMPLE = 10

CPP = """\
#include <bits/stdc++.h>
using namespace std;
int main() {{
    long long x, y, z = {number};
    cin >> x >> y;
    vector<long long> v{{x, y}};
    sort(v.begin(), v.end());
    cout << accumulate(v.begin(), v.end(), 0LL) << endl;
{own}
    return z == -1;
}}
"""

LOOP = """\
for source in cpp/*.cpp; do
    g++ -O2 -o solution "$source" || exit 1
    for input in tests/*.in; do
        timeout 2 ./solution < "$input" > output && diff -q output "${input%.in}.out" || exit 1
    done
done
"""

# Its arguments are the interpreter and the submissions.
PYTHON_LOOP = """\
python=$1
shift
printf '%s\\n' "$@" | xargs -P 2 -n 1 sh -c '
    for input in fifty/*.in; do
        timeout 2 "$0" -s "$1" < "$input" > "output-$$" && diff -q "output-$$" "${input%.in}.out" || exit 1
    done' "$python"
"""


def own_lines(author: int, count: int, end: str) -> str:
    """Arithmetic that no other author has, so that similarity has work to do."""
    rng = random.Random(author)

    def line() -> str:
        a, b, c = (rng.choice("xyz") for _ in range(3))
        return f"    {a} = ({b} {rng.choice('+|^')} {c}) % {rng.randrange(2, 99)}{end}"

    return "\n".join(line() for _ in range(count))


def grade(bench: Bench, tests: str, name: str) -> list[Word]:
    cache = f"CAIRN_CACHE={bench.folder}/.cache-{name}"
    return ["env", cache, bench.cairn, "grade", tests, name, "--out", f"{name}-marks", "--jobs", 2]


def require_full_marks(bench: Bench, name: str, size: int) -> None:
    with open(bench.folder / f"{name}-marks/grades.csv", encoding="utf-8-sig") as table:
        scores = [row["score"] for row in csv.DictReader(table)]
    require(scores == ["100"] * size, f"not all {size} in `{name}` got full marks")


def against_a_loop(bench: Bench) -> None:
    size = round(100 * SHARE)
    sum_tests(bench, "tests", TESTS)
    for number in range(size):
        bench.write(f"cpp/s{number:03}.cpp", CPP.format(number=number, own=own_lines(number, 10, ";")))
    ours = bench.run(grade(bench, "tests", "cpp")).seconds
    require_full_marks(bench, "cpp", size)
    theirs = bench.run(["sh", "-c", LOOP]).seconds
    bench.speed_up(f"{size} C++ submissions, {TESTS} tests", ours, "shell loop", theirs, at_least=3)
    bench.row("The same again, nothing changed", duration(bench.run(grade(bench, "tests", "cpp")).seconds))


def python_against_a_loop(bench: Bench) -> None:
    size = round(200 * SHARE)
    sum_tests(bench, "fifty", PYTHON_TESTS)
    sources = [
        bench.write(f"python/s{number:03}.py", f"def own(x, y, z):\n{own_lines(number, 10, '')}\n{PYTHON_SUM}")
        for number in range(size)
    ]
    python = interpreter(bench, "python3")
    require(python, "there is no `python3`")
    ours = bench.run(grade(bench, "fifty", "python")).seconds
    require_full_marks(bench, "python", size)
    sample = sources[:PYTHON_SAMPLE]
    theirs = bench.run(["sh", "-c", PYTHON_LOOP, "sh", str(python), *sample]).seconds * size / len(sample)
    baseline = f"shell loop on two cores, scaled from {len(sample)}"
    bench.speed_up(f"{size} Python submissions, {PYTHON_TESTS} tests", ours, baseline, theirs, at_least=5)


def run(bench: Bench) -> None:
    against_a_loop(bench)
    python_against_a_loop(bench)
