"""Stress testing: the time of one iteration, beside the usual shell loop, and the time to a shrunk input."""

from . import ROOT, Bench, Timer, Word, duration, race, require
from ._programs import oj_test

SPEC = "n: 1..10; a[n]: 1..100"
OURS, OURS_WITH_PYTHON, LOOPS, PYTHON_LOOPS = 12000, 3000, 300, 60

SOLUTION = """\
#include <iostream>
int main() {
    long count, value, sum = 0;
    for (std::cin >> count; count-- && std::cin >> value;) sum += value;
    std::cout << sum << "\\n";
}
"""

GENERATOR = """\
#include <cstdlib>
#include <iostream>
int main(int count, char** words) {
    srand(count > 1 ? atoi(words[1]) : 1);
    int n = rand() % 10 + 1;
    std::cout << n << "\\n";
    while (n--) std::cout << rand() % 100 + 1 << (n ? " " : "\\n");
}
"""

PYTHON_GENERATOR = """\
import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(1, 10)
print(n)
print(*(random.randint(1, 100) for _ in range(n)))
"""

BRUTE_FORCE = """\
input()
print(sum(map(int, input().split())))
"""

# The arguments are the count, the generator's command and the reference's.
LOOP = """\
for ((seed = 0; seed < $1; seed++)); do
    $2 $seed > in && ./sol < in > out && $3 < in > ans && diff out ans || exit 1
done
"""


def run(bench: Bench) -> None:
    iterations(bench)
    shrinking(bench)


def iterations(bench: Bench) -> None:
    """Compiling is left out on both sides; cairn's start-up is not."""
    for name, text in [("sol", SOLUTION), ("ref", f"// reference\n{SOLUTION}"), ("gen", GENERATOR)]:
        bench.write(f"{name}.cpp", text)
        bench.run(["g++", "-O2", "-o", name, f"{name}.cpp"])
    bench.write("gen.py", PYTHON_GENERATOR)
    bench.write("brute.py", BRUTE_FORCE)
    bench.write("loop.sh", LOOP)
    # The interpreter itself: a version manager's shim would slow the baseline.
    python = bench.run(["python3", "-c", "import sys; print(sys.executable)"]).stdout.strip()

    def each(command: list[Word], count: int) -> Timer:
        return lambda: bench.run(command).seconds / count

    stress: list[Word] = [bench.cairn, "stress", "sol.cpp", "--input", SPEC, "--ref"]
    ours, with_cpp, with_python, ours_brute, brute = race(
        3,
        each([*stress, "ref.cpp", "--iterations", OURS], OURS),
        each(["bash", "loop.sh", LOOPS, "./gen", "./ref"], LOOPS),
        each(["bash", "loop.sh", PYTHON_LOOPS, f"{python} gen.py", "./ref"], PYTHON_LOOPS),
        each([*stress, "brute.py", "--iterations", OURS_WITH_PYTHON], OURS_WITH_PYTHON),
        each(["bash", "loop.sh", PYTHON_LOOPS, "./gen", f"{python} brute.py"], PYTHON_LOOPS),
    )
    bench.speed_up("One iteration", ours, "shell loop, C++ generator", with_cpp, at_least=22)
    measure = "One iteration, Python brute force"
    bench.speed_up(measure, ours_brute, "shell loop, C++ generator", brute, at_least=20)
    bench.speed_up("One iteration", ours, "shell loop, Python generator", with_python, at_least=30)

    oj = oj_test(bench, bench.folder, "./sol")
    hack = [*oj[: oj.index("test")], "generate-input", "--hack-actual", "./sol", "--hack-expected", "./ref"]

    # `oj` stops only at a find, so it is cut off twice; the difference leaves out its start-up.
    def attempts(seconds: int) -> int:
        run = bench.run(["timeout", seconds, *hack, "./gen"], expect=None)
        return (run.stdout + run.stderr).count("generate input")

    few, many = attempts(3), attempts(7)
    require(many > few > 0, "`oj generate-input` made no attempts")
    bench.speed_up("One iteration", ours, "`oj generate-input --hack`", 4 / (many - few))


def shrinking(bench: Bench) -> None:
    for problem in ["stone-row", "stone-game-ix"]:
        rule = ROOT / "problems" / problem / "submissions/wrong_answer/residue_counts.cpp"
        found = bench.json("stress", problem, rule, expect=1)["input"]
        require(found.startswith("1\n"), f"shrunk only to {found!r}")
        [seconds] = race(5, bench.timer([bench.cairn, "stress", problem, rule], expect=1))
        measure = f"The write-up's rule on `{problem}`, found and shrunk to one pile"
        bench.row(measure, duration(seconds), target="under 1 s", met=seconds < 1)
