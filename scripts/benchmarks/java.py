"""One more test in Java, beside `java` with its default flags."""

from . import Bench, Timer, race
from ._programs import sum_tests

FEW, MANY, ROUNDS = 2, 22, 5

TINY = """\
import java.io.*;
public class Main {
    public static void main(String[] args) throws IOException {
        String[] words = new BufferedReader(new InputStreamReader(System.in)).readLine().split(" ");
        System.out.println(Long.parseLong(words[0]) + Long.parseLong(words[1]));
    }
}
"""

TYPICAL = """\
import java.util.*;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        List<Long> values = new ArrayList<>();
        while (in.hasNextLong()) values.add(in.nextLong());
        values.sort((a, b) -> Long.compare(b, a));
        System.err.println("read " + values.size() + " values");
        System.out.println(String.format("%d", values.stream().mapToLong(value -> value).sum()));
    }
}
"""


def run(bench: Bench) -> None:
    one_more_test(bench, "tiny", TINY, "One more test, a tiny program")
    one_more_test(bench, "typical", TYPICAL, "One more test, with `Scanner`, lambdas and formatting")


def one_more_test(bench: Bench, name: str, text: str, measure: str) -> None:
    """It costs the difference between a long run and a short one, shared among the extra tests."""
    source = bench.write(f"{name}/Main.java", text)
    bench.run(["javac", "-d", f"{name}-classes", source])
    few, many = sum_tests(bench, "few", FEW), sum_tests(bench, "many", MANY)
    short, long = (bench.timer([bench.cairn, "judge", "-j1", tests, source]) for tests in (few, many))
    java: Timer = bench.timer(["java", "-cp", f"{name}-classes", "Main"], stdin=few / "00000.in")
    extra = MANY - FEW
    ours, theirs = race(
        ROUNDS,
        lambda: (long() - short()) / extra,
        lambda: sum(java() for _ in range(extra)) / extra,
    )
    bench.ratio(measure, ours, "`java`", theirs, at_most=0.6)
