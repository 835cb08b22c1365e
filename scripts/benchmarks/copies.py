"""The copy check on labelled Java programs, at its default threshold, beside copydetect.

CAIRN_BENCH_CONPLAG names ConPlag's folder with labels.csv, version_1 and version_2, and
CAIRN_BENCH_IRPLAG names IR-Plag's folder of cases. BENCH_COPIES_SPLIT=train measures on
ConPlag's training split, which is the one to tune on.
"""

import csv
import json
import os
import shutil
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from . import Bench, require

# Nothing need be compiled to be compared.
NO_JAVA = 'version = 1\n[languages.java]\ntools = ["no-javac"]\n'
# It reads pairs of paths, and prints the mean of each pair's two similarities.
COPYDETECT = """\
import functools, json, sys
from copydetect import CodeFingerprint, compare_files
read = functools.cache(lambda path: CodeFingerprint(path, 25, 1, encoding="latin-1"))
print(json.dumps([sum(compare_files(read(a), read(b))[1]) / 2 for a, b in json.load(sys.stdin)]))
"""
# The set's own notes say that this honest program may be a copy of number 13.
DOUBTFUL_HONEST = "15"
COPIERS = 9

Flagged = set[frozenset[Path]]


@dataclass(frozen=True)
class Pair:
    problem: str
    files: tuple[Path, Path]
    is_copy: bool


def flagged_in(bench: Bench, programs: list[Path]) -> Flagged:
    """The close pairs of a class."""
    for folder in "class", "marks":
        shutil.rmtree(bench.folder / folder, ignore_errors=True)
    for number, program in enumerate(programs):
        bench.write(f"class/s{number}.java", program.read_bytes())
    similar = bench.json("grade", "tests", "class", "--out", "marks")["similar"]
    return {frozenset(programs[int(name[1:])] for name in pair["students"]) for pair in similar}


def copydetect(bench: Bench, pairs: list[tuple[Path, Path]]) -> list[float]:
    listed = bench.write("pairs.json", json.dumps([[str(path) for path in pair] for pair in pairs]))
    python = bench.peer("copydetect==0.5.0") / "bin/python"
    scores: list[float] = json.loads(bench.run([python, "-c", COPYDETECT], stdin=listed).stdout)
    return scores


def f1_and_precision(pairs: list[Pair], flags: list[bool]) -> tuple[float, float]:
    hits = sum(pair.is_copy and flag for pair, flag in zip(pairs, flags, strict=True))
    return 2 * hits / (sum(flags) + sum(pair.is_copy for pair in pairs)), hits / max(1, sum(flags))


def read_split(folder: Path, version: int, split: str) -> list[Pair]:
    chosen = set((folder / f"{split}_pairs.csv").read_text().split())
    pairs = []
    with open(folder / "labels.csv") as labels:
        for row in csv.DictReader(labels):
            place = folder / f"version_{version}" / f"{row['sub1']}_{row['sub2']}"
            if place.name in chosen:
                files = place / f"{row['sub1']}.java", place / f"{row['sub2']}.java"
                pairs.append(Pair(row["problem"], files, row["verdict"] == "1"))
    require(pairs, f"there is no {split} pair in {folder}")
    return pairs


def flags_in_classes(bench: Bench, pairs: list[Pair]) -> list[bool]:
    """All programs for one problem make a class. A program is in several pairs, always under one name."""
    classes: defaultdict[str, dict[str, Path]] = defaultdict(dict)
    for pair in pairs:
        classes[pair.problem].update({file.name: file for file in pair.files})
    found: set[frozenset[str]] = set()
    for programs in classes.values():
        found |= {
            frozenset(file.name for file in pair) for pair in flagged_in(bench, list(programs.values()))
        }
    return [frozenset(file.name for file in pair.files) in found for pair in pairs]


def best_threshold(bench: Bench, pairs: list[Pair]) -> float:
    """copydetect's, for the highest F1."""
    scores = copydetect(bench, [pair.files for pair in pairs])
    return max(scores, key=lambda least: f1_and_precision(pairs, [score >= least for score in scores])[0])


def conplag(bench: Bench, folder: Path) -> None:
    split = os.environ.get("BENCH_COPIES_SPLIT", "test")
    for version, name, target in (1, "raw", 0.80), (2, "template-free", 0.85):
        pairs = read_split(folder, version, split)
        least = best_threshold(bench, read_split(folder, version, "train"))
        scores = copydetect(bench, [pair.files for pair in pairs])
        theirs = f1_and_precision(pairs, [score >= least for score in scores])
        alone = [bool(flagged_in(bench, list(pair.files))) for pair in pairs]
        for way, flags in ("each pair alone", alone), ("in classes", flags_in_classes(bench, pairs)):
            f1, precision = f1_and_precision(pairs, flags)
            bench.row(
                f"ConPlag {name}, {len(pairs)} {split} pairs, {way}",
                f"F1 {f1:.3f}, precision {precision:.3f}",
                f"copydetect: F1 {theirs[0]:.3f}, precision {theirs[1]:.3f}",
                target=f"F1 {target:.2f}, precision 0.85",
                met=f1 >= target and precision >= 0.85,
            )


def irplag(bench: Bench, folder: Path) -> None:
    """A class is a task's original, one copy at each level, and the honest programs."""
    # For each program of a kind: whether cairn flags it, and the pairs that would.
    ours: defaultdict[str, list[bool]] = defaultdict(list)
    its_pairs: defaultdict[str, list[list[tuple[Path, Path]]]] = defaultdict(list)
    for task in sorted(folder.glob("case-*")):
        original = next(task.glob("original/*.java"))
        honest = sorted(file for file in task.glob("non-*/*/*.java") if file.parent.name != DOUBTFUL_HONEST)
        for copier in range(1, COPIERS + 1):
            copies = sorted(task.glob(f"plagiarized/L*/{copier:02}/*.java"))
            programs = [original, *copies, *honest]
            flagged = flagged_in(bench, programs)
            for program in copies + honest:
                kind = "honest" if program in honest else "1-3" if program.parts[-3] <= "L3" else "4-6"
                others = [other for other in programs if other != program] if kind == "honest" else [original]
                ours[kind].append(any(frozenset((other, program)) in flagged for other in others))
                its_pairs[kind].append([(min(other, program), max(other, program)) for other in others])
    require(ours, f"there is no case in {folder}")

    def share(flags: list[bool]) -> float:
        return sum(flags) / len(flags)

    distinct = sorted({pair for lists in its_pairs.values() for pairs in lists for pair in pairs})
    score = dict(zip(distinct, copydetect(bench, distinct), strict=True))
    highest = {
        kind: [max(map(score.__getitem__, pairs)) for pairs in lists] for kind, lists in its_pairs.items()
    }
    # copydetect gets the highest threshold at which it finds as many copies of levels 1 to 3 as cairn.
    bar = sorted(highest["1-3"], reverse=True)[sum(ours["1-3"]) - 1]
    for kind, measure, target, met in (
        (
            "1-3",
            "copies of levels 1 to 3 paired with the original",
            "at least 90%",
            share(ours["1-3"]) >= 0.9,
        ),
        ("4-6", "copies of levels 4 to 6 paired with the original", "", None),
        ("honest", "honest programs paired with anybody", "at most 10%", share(ours["honest"]) <= 0.1),
    ):
        theirs = f"copydetect: {share([score >= bar for score in highest[kind]]):.1%}"
        bench.row(f"IR-Plag, {measure}", f"{share(ours[kind]):.1%}", theirs, target=target, met=met)


def run(bench: Bench) -> None:
    bench.write(".config/cairn/config.toml", NO_JAVA)
    bench.write("tests/1.in", "1\n")
    bench.write("tests/1.ans", "1\n")
    for variable, name, measure in (
        ("CAIRN_BENCH_CONPLAG", "ConPlag", conplag),
        ("CAIRN_BENCH_IRPLAG", "IR-Plag", irplag),
    ):
        if folder := bench.corpus(variable, name):
            measure(bench, folder)
