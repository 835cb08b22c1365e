"""`cairn verify` on real packages, from a cold cache, beside problemtools' `verifyproblem`."""

import json
import os
import shutil
import sys
from pathlib import Path

from . import Bench, require

PROBLEMTOOLS = "problemtools==1.20260907"
# Not `statement`: verifyproblem would spend seconds on LaTeX, which cairn never renders.
PARTS = ["config", "data", "graders", "submissions", "validators"]


def run(bench: Bench) -> None:
    """CAIRN_BENCH_PACKAGES names a folder of legacy packages, or of links to them.

    Both tools run Python on PyPy. cairn must skip nothing that the other runs, or the race would be unfair.
    """
    folder = os.environ.get("CAIRN_BENCH_PACKAGES")
    if not folder:
        print("set CAIRN_BENCH_PACKAGES to a folder of problem packages", file=sys.stderr)
        bench.row("Real packages", "not run: CAIRN_BENCH_PACKAGES is not set")
        return
    packages = sorted(file.parent.resolve() for file in Path(folder).glob("*/problem.yaml"))
    require(packages, f"there is no package in {folder}")
    verifyproblem = bench.peer(PROBLEMTOOLS) / "bin/verifyproblem"
    cache = Path(bench.env["CAIRN_CACHE"])
    cores = os.cpu_count() or 1

    def ours(package: Path) -> float:
        done = bench.run([bench.cairn, "verify", "--json", "--pypy", package])
        report = json.loads(done.stdout)
        # Neither tool runs a submission of which the package expects nothing.
        skipped = [each for each in report["submissions"] if each["skipped"] and each["expected"] != "any"]
        skipped += [check for check in report["checks"] if check["skipped"]]
        require(not skipped, f"cairn skipped a part of {package.name}")
        return done.seconds

    def theirs(package: Path, threads: int) -> float:
        done = bench.run([verifyproblem, package, "-j", threads, "-p", *PARTS], expect=None)
        require(
            "Slowest AC runtime" in done.stdout, f"verifyproblem gave up on {package.name}\n{done.stdout}"
        )
        return done.seconds

    def entries() -> set[tuple[str, int]]:
        return {(entry.name, entry.stat().st_ino) for entry in cache.glob("*/entries/*")}

    cold = warm = plain = threaded = 0.0
    rebuilt = 0
    for package in packages:
        shutil.rmtree(cache, ignore_errors=True)
        first, built = ours(package), entries()
        warm += ours(package)
        rebuilt += len(entries() - built)
        baseline = theirs(package, 1)
        threaded += theirs(package, cores)
        bench.speed_up(package.name, first, "`verifyproblem`", baseline)
        cold, plain = cold + first, plain + baseline
    bench.speed_up(f"All {len(packages)}", cold, "`verifyproblem`", plain, at_least=1.5)
    bench.speed_up(f"All {len(packages)}", cold, f"`verifyproblem -j {cores}`", threaded)
    bench.speed_up("A second run", warm, "the first", cold)
    bench.row("Programs built again by the second run", str(rebuilt), target="0", met=rebuilt == 0)
