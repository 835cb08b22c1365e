"""Real courses' programs, graded with an assignment file and no checker, against the published labels.

CAIRN_BENCH_CPACK, CAIRN_BENCH_INTROCLASS and CAIRN_BENCH_REFACTORY name the folders of
C-Pack-IPAs, IntroClass and Refactory's unpacked `data`. Each disagreement is printed on stderr.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import Bench, require

CPACK_RULES = {"flags": {"c": "-Wall -Wextra -Werror -ansi -pedantic"}, "exact_spacing": True}
CPACK_LABELS = {"correct": "AC", "semantically_incorrect": "wrong", "syntactically_incorrect": "CE"}
# As the set's own checker looks for each answer.
INTROCLASS_PATTERNS = {
    "checksum": r"check ?sum +is (.)",
    "digits": r"(-?\d)$",
    "grade": r"student has (an [a-d] grade|failed the course)",
    "median": r"(-?\d+) is the median",
    "smallest": r"(-?\d+) is the smallest",
    "syllables": r"syllables is (\d+)",
}
REFACTORY_BANS = {"question_5": ["sort", "sorted"]}

Agreements = Iterator[tuple[str, bool]]


def grade(bench: Bench, tests: Path, rules: dict[str, Any], programs: list[Path]) -> list[dict[str, Any]]:
    """Each program's result, in order."""
    for folder in "class", "marks":
        shutil.rmtree(bench.folder / folder, ignore_errors=True)
    for number, program in enumerate(programs):
        bench.write(f"class/s{number:04}{program.suffix}", program.read_bytes())
    common = {"time_limit": 0.3, "failing_input": False, "problems": [str(tests)]}
    bench.write("course.yaml", json.dumps(common | rules))
    bench.json("grade", "course.yaml", "class", "--out", "marks")
    results: list[dict[str, Any]] = json.loads((bench.folder / "marks/results.json").read_text())["results"]
    return sorted(results, key=lambda result: str(result["student"]))


def agrees(program: Path, ours: object, theirs: object) -> bool:
    if ours != theirs:
        print(f"{program}: {ours}, labelled {theirs}", file=sys.stderr)
    return ours == theirs


def cpack(bench: Bench, folder: Path) -> Agreements:
    for year in sorted(path.name for path in folder.glob("correct_submissions/year-*")):
        for tests in sorted(folder.glob("tests/lab*/ex*")):
            labels = {
                program: label
                for kind, label in CPACK_LABELS.items()
                for program in sorted(
                    folder.glob(f"{kind}_submissions/{year}/{tests.parent.name}/{tests.name}/*.c")
                )
            }
            results = grade(bench, tests, CPACK_RULES, list(labels)) if labels else []
            for (program, label), result in zip(labels.items(), results, strict=True):
                verdict = result["verdict"]
                yield (
                    year,
                    agrees(
                        program, "wrong" if verdict in ("WA", "TLE", "MLE", "OLE", "RTE") else verdict, label
                    ),
                )


def introclass(bench: Bench, folder: Path) -> Agreements:
    for name, pattern in INTROCLASS_PATTERNS.items():
        programs = sorted(folder.glob(f"{name}/*/*/{name}.c"))
        rules = {"pattern": pattern, "any_exit_code": True, "per_test": True, "flags": {"c": "-O0"}}
        results = grade(bench, folder / name / "tests/blackbox", rules, programs)
        for program, result in zip(programs, results, strict=True):
            labelled = json.loads(program.with_name("metadata.json").read_text())["blackbox"]["pass"]
            passed = [Path(test["name"]).name for test in result["tests"] if test["verdict"] == "AC"]
            yield name, agrees(program, sorted(passed), sorted(labelled))


def refactory(bench: Bench, folder: Path) -> Agreements:
    for question in sorted(folder.glob("question_*")):
        rules: dict[str, Any] = {"calls": True, "banned": REFACTORY_BANS.get(question.name, [])}
        if (setup := question / "code/global.py").exists():
            rules["setup"] = str(setup)
        programs = sorted([*question.glob("code/correct/*.py"), *question.glob("code/wrong/*.py")])
        for program, result in zip(programs, grade(bench, question / "ans", rules, programs), strict=True):
            ours = "correct" if result["verdict"] == "AC" else "wrong"
            yield question.name, agrees(program, ours, program.parent.name)


def run(bench: Bench) -> None:
    for variable, name, measure, target in (
        ("CAIRN_BENCH_CPACK", "C-Pack-IPAs", cpack, 0.97),
        ("CAIRN_BENCH_INTROCLASS", "IntroClass", introclass, None),
        ("CAIRN_BENCH_REFACTORY", "Refactory", refactory, None),
    ):
        folder = bench.corpus(variable, name)
        if folder is None:
            continue
        parts: dict[str, list[bool]] = {}
        for part, is_agreed in measure(bench, folder):
            parts.setdefault(part, []).append(is_agreed)
        require(parts, f"there is no program of {name} in {folder}")
        for part, agreed in parts.items():
            share = sum(agreed) / len(agreed)
            wanted, met = (f"at least {target:.0%}", share >= target) if target else ("", None)
            bench.row(f"{name}, {part}", f"{sum(agreed)} of {len(agreed)}", "", f"{share:.1%}", wanted, met)
