"""More jobs, more tests and larger inputs."""

from pathlib import Path

from . import Bench, Word, duration, race
from ._programs import SUM, oj_test, spin_tests, sum_tests

MEMORY_MIB = 64
# Ten times the work may take this many times as long, and still count as linear.
LINEAR = 12

COUNT = """\
#include <stdio.h>
#include <unistd.h>
int main(void) {
    static char buffer[1 << 16];
    long total = 0;
    for (ssize_t size; (size = read(0, buffer, sizeof buffer)) > 0;) total += size;
    printf("%ld\\n", total);
}
"""


def run(bench: Bench) -> None:
    two_jobs(bench)
    bench.write("sum.c", SUM)
    tenth, whole = sum_tests(bench, "thousand", 1000), sum_tests(bench, "myriad", 10_000)
    growth(bench, "10,000 tests", whole, "1,000 tests", tenth, "sum.c")
    bench.write("count.c", COUNT)
    tenth, whole = large_input(bench, "large", 100), large_input(bench, "huge", 1000)
    growth(bench, "A 1 GB input", whole, "100 MB", tenth, "count.c")


def two_jobs(bench: Bench) -> None:
    tests = spin_tests(bench, "spin", 200, seconds=0.02)
    one, two = race(3, *(bench.timer([bench.cairn, "judge", tests, "spin.c", "-j", jobs]) for jobs in (1, 2)))
    measure = "200 tests of 20 ms on two jobs"
    bench.speed_up(measure, two, "one job", one, at_least=1.8)
    bench.run(["cc", "-O2", "-o", "spin.bin", "spin.c"])
    bench.speed_up(
        measure, two, "`oj test -j 2`", bench.run(oj_test(bench, tests, "./spin.bin", "-j", "2")).seconds
    )


def growth(bench: Bench, name: str, whole: Path, tenth_name: str, tenth: Path, source: str) -> None:
    judge: list[Word] = [bench.cairn, "judge", "--time-limit", "20"]
    short, long = ([*judge, tests, source] for tests in (tenth, whole))
    small, large = race(3, bench.timer(short), bench.timer(long))
    baseline = f"{tenth_name}: {duration(small)}"
    target = f"linear: at most {LINEAR}×"
    bench.row(
        f"{name}, time", duration(large), baseline, f"{large / small:.1f}×", target, large <= LINEAR * small
    )
    small, large = bench.peak_mib([*short, "--json"]), bench.peak_mib([*long, "--json"])
    baseline = f"{tenth_name}: {small:.1f} MiB"
    target = f"under {MEMORY_MIB} MiB"
    bench.row(f"{name}, judge's memory", f"{large:.1f} MiB", baseline, "", target, large < MEMORY_MIB)


def large_input(bench: Bench, name: str, megabytes: int) -> Path:
    answer = bench.write(f"{name}/1.out", f"{megabytes * 10**6}\n")
    with answer.with_suffix(".in").open("wb") as file:
        for _ in range(megabytes):
            file.write(b"123456789\n" * 10**5)
    return answer.parent
