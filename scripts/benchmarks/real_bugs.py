"""Real wrong programs against tests that are generated with no sight of them.

CAIRN_BENCH_BUGS names a folder of packages, or of links to them. Each has generators/input.spec,
submissions/wrong_answer and submissions/accepted. The accepted program called `reference`, or else the
first, is all that the generator sees: the others are only believed to be right.

BENCH_BUGS_CONTENDERS chooses among default, right, hunt, generator-1 and uniform, with commas.
BENCH_BUGS_CACHE names a cache that outlives the run, which saves compiling but flatters the times.
"""

import csv
import json
import os
import random
import shutil
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import Bench, Word, duration, require

CONTENDERS = ["default", "right", "hunt", "generator-1", "uniform"]
HUNT_SECONDS = 5
FAILURES = {"WA", "TLE", "MLE", "OLE", "RTE"}


@dataclass
class Tally:
    wrong: int = 0
    right: int = 0
    survivors: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    right_failed: int = 0
    faulty_references: set[str] = field(default_factory=set)
    tests: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))


def programs_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not path.name.startswith("."))


def copy(source: Path, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, to)
    else:
        shutil.copyfile(source, to)


class Problem:
    """One package of the corpus, and the folder in which it is tried."""

    def __init__(self, bench: Bench, original: Path) -> None:
        self.bench = bench
        self.original = original
        self.name = original.name
        self.folder = bench.folder / "problem"
        self.wrong = programs_in(original / "submissions/wrong_answer")
        accepted = programs_in(original / "submissions/accepted")
        require(accepted, f"{self.name} has no accepted program")
        self.reference = min(accepted, key=lambda path: path.stem != "reference")
        self.right = [path for path in accepted if path != self.reference]
        shutil.rmtree(self.folder, ignore_errors=True)
        self.package = self.copy_without(self.name, "data")

    def copy_without(self, name: str, *parts: str) -> Path:
        """A copy of the package whose only program is the reference."""
        package = self.folder / name
        for part in self.original.iterdir():
            if part.name not in ("submissions", *parts):
                copy(part, package / part.name)
        copy(self.reference, package / "submissions/accepted" / self.reference.name)
        return package

    def generate(self, contender: str, tally: Tally, *flags: Word) -> tuple[Path, Any]:
        """A package that stores the generated tests, and what `gen` said of them."""
        stored = self.copy_without(f"with-{contender}", "data", "generators")
        command: list[Word] = [self.bench.cairn, "gen", self.package, "--out", stored / "data", "--update"]
        done = self.bench.run([*command, *flags, "--json"], expect=None)
        if done.code == 3 and "--trust-ref" in done.stderr:
            # Its problem still counts: leaving out the hard ones would flatter the rate.
            print(f"{self.name}: {contender}: {done.stderr}", file=sys.stderr)
            tally.faulty_references.add(self.name)
            done = self.bench.run([*command, *flags, "--json", "--trust-ref"])
        require(done.code == 0, f"`gen` exited with {done.code} on {self.name}\n{done.stderr}")
        report = json.loads(done.stdout)
        tally.seconds[contender].append(done.seconds)
        tally.tests[contender].append(report["tests"])
        return stored, report

    def draw_uniform(self, count: int, largest: int) -> Path:
        """A package whose inputs each have a uniform size and uniform values."""
        stored = self.copy_without("with-uniform", "data", "generators")
        (stored / "data/secret").mkdir(parents=True)
        rng = random.Random(0)
        command: list[Word] = [self.bench.cairn, "spec", self.package / "generators/input.spec"]
        for seed in range(count):
            drawn = self.bench.run([*command, "--seed", seed, "--size", rng.randint(1, max(largest, 1))])
            (stored / f"data/secret/{seed:04}.in").write_text(drawn.stdout)
        return stored

    def passing(self, stored: Path, programs: list[Path]) -> list[Path]:
        """The programs that pass the tests. One `grade` judges them all."""
        if not programs:
            return []
        students, marks = self.folder / "class", self.folder / "marks"
        for folder in students, marks:
            shutil.rmtree(folder, ignore_errors=True)
        for number, program in enumerate(programs):
            copy(program, students / f"s{number}{program.suffix}")
        command: list[Word] = [self.bench.cairn, "grade", stored, students, "--out", marks]
        self.bench.run([*command, "--layout", "plain", "--trust-ref"])
        with open(marks / "grades.csv", encoding="utf-8-sig") as table:
            verdicts = {row["student"]: row["verdict"] for row in csv.DictReader(table)}
        return [each for number, each in enumerate(programs) if self.passed(each, verdicts[f"s{number}"])]

    def survives_hunt(self, program: Path, stored: Path) -> bool:
        """Each hunt has a folder of its own, so that none gains from what another found."""
        folder = self.folder / f"hunt-{program.name}"
        (folder / "testcases").mkdir(parents=True)
        (folder / "testcases" / self.name).symlink_to(stored / "data")
        copy(program, folder / program.name)
        command: list[Word] = ["env", "-C", folder, f"XDG_DATA_HOME={folder}/.data", self.bench.cairn]
        command += ["judge", self.package, program.name, "--hunt", "--seconds", HUNT_SECONDS]
        done = self.bench.run([*command, "--no-shrink", "--trust-ref", "--json"], expect=None)
        require(done.code in (0, 1), f"the hunt of {program} exited with {done.code}\n{done.stderr}")
        return self.passed(program, json.loads(done.stdout)["verdict"])

    def passed(self, program: Path, verdict: str) -> bool:
        """A program that was not built, or not judged, was not caught by any test."""
        require(verdict == "AC" or verdict in FAILURES, f"{program} got `{verdict}`")
        return verdict == "AC"

    def mention(self, what: str, programs: list[Path]) -> None:
        if programs:
            print(f"{self.name}: {what}: {' '.join(path.name for path in programs)}", file=sys.stderr)


def try_problem(problem: Problem, chosen: set[str], tally: Tally) -> None:
    def record(contender: str, survivors: list[Path]) -> None:
        tally.survivors[contender] += len(survivors)
        problem.mention(f"survived {contender}", survivors)

    tally.wrong += len(problem.wrong)
    if chosen - {"generator-1"}:
        stored, report = problem.generate("default", tally)
        if chosen & {"default", "hunt"}:
            survivors = problem.passing(stored, problem.wrong)
            record("default", survivors)
            if "hunt" in chosen:
                record("hunt", [each for each in survivors if problem.survives_hunt(each, stored)])
        if "right" in chosen:
            passed = problem.passing(stored, problem.right)
            failed = [each for each in problem.right if each not in passed]
            problem.mention("labelled right, and failed", failed)
            tally.right += len(problem.right)
            tally.right_failed += len(failed)
        if "uniform" in chosen:
            largest = max(group["largest_size"] for group in report["groups"])
            tally.tests["uniform"].append(report["tests"])
            record("uniform", problem.passing(problem.draw_uniform(report["tests"], largest), problem.wrong))
    if "generator-1" in chosen:
        stored, _ = problem.generate("generator-1", tally, "--generator", 1)
        record("generator-1", problem.passing(stored, problem.wrong))


def add_rows(bench: Bench, chosen: set[str], tally: Tally) -> None:
    for contender, measure, percent in [
        ("default", "Caught by the default tests", 98),
        ("hunt", f"By those and a hunt of {HUNT_SECONDS} s", 99.5),
        ("generator-1", "By generator 1", None),
        ("uniform", "By as many uniform random tests", None),
    ]:
        if contender not in tally.survivors:
            continue
        caught = tally.wrong - tally.survivors[contender]
        share = 100 * caught / tally.wrong
        tests = tally.tests[contender]
        result = f"{share:.1f}%" + (f", median {statistics.median(tests):g} tests" if tests else "")
        target, met = (f"at least {percent:g}%", share >= percent) if percent else ("", None)
        bench.row(measure, f"{caught} of {tally.wrong}", "", result, target, met)
    if "right" in chosen:
        failed = f"{tally.right_failed} of {tally.right}"
        bench.row("Programs labelled right that fail", failed, target="0", met=tally.right_failed == 0)
    ours, old = tally.seconds["default"], tally.seconds["generator-1"]
    for measure, pick in ("Median time to generate", statistics.median), ("Longest", max):
        cairn = duration(pick(ours)) if ours else ""
        baseline = f"generator 1: {duration(pick(old))}" if old else ""
        bench.row(measure, cairn, baseline, "", "at most 10 s", pick(ours) <= 10 if ours else None)


def run(bench: Bench) -> None:
    folder = os.environ.get("CAIRN_BENCH_BUGS")
    if not folder:
        print("set CAIRN_BENCH_BUGS to a folder of packages with wrong programs", file=sys.stderr)
        bench.row("Real wrong programs", "not run: CAIRN_BENCH_BUGS is not set")
        return
    chosen = set(os.environ.get("BENCH_BUGS_CONTENDERS", ",".join(CONTENDERS)).split(","))
    require(chosen <= set(CONTENDERS), f"BENCH_BUGS_CONTENDERS takes {', '.join(CONTENDERS)}")
    if cache := os.environ.get("BENCH_BUGS_CACHE"):
        bench.env["CAIRN_CACHE"] = str(Path(cache).resolve())
    packages = sorted(spec.parents[1] for spec in Path(folder).resolve().glob("*/generators/input.spec"))
    require(packages, f"there is no package with a spec in {folder}")

    tally = Tally()
    for package in packages:
        try_problem(Problem(bench, package), chosen, tally)
    require(tally.wrong, f"there is no wrong program in {folder}")
    bench.row("Problems", str(len(packages)))
    bench.row("References found faulty, and used as they are", str(len(tally.faulty_references)))
    add_rows(bench, chosen, tally)
