"""Real contests, replayed as ghosts and compared with their published standings.

CAIRN_BENCH_STANDINGS names a folder with Standard Ranklists (*.srk.json), at any depth. Those under
ICPC rules that list every try are replayed. Each contest that differs is named on stderr.
"""

import http.client
import json
import os
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import Bench, require
from .contest import PASSWORD, Person, Server

SECOND, MINUTE = 1000, 60_000
UNITS = {"ms": 1, "s": SECOND, "min": MINUTE, "h": 60 * MINUTE}
SOLVED = {"AC", "FB"}
USUALLY_FREE = ["?", "NOUT", "CE", "UKE", None]

SAME = "The same solves, penalties and order"
TIES = "The same solves and penalties; level teams are not ordered by their last solve"
SECONDS = "The contest adds up seconds, not whole minutes"
FREE_PE = "The contest does not penalise presentation errors, and its file does not say so"
CELLS = "A published cell disagrees with the tries listed in it"
TOTALS = "A published total disagrees with its own cells"
UNEXPLAINED = "Unexplained"
# A contest is counted under the last that applies to any of its teams.
OUTCOMES = [SAME, TIES, SECONDS, FREE_PE, CELLS, TOTALS, UNEXPLAINED]


@dataclass(frozen=True)
class Solve:
    at: int
    rejections: int


def milliseconds(time: list[Any]) -> int:
    return round(float(time[0]) * UNITS[time[1]])


def has_every_try(ranklist: Any) -> bool:
    cells = [cell for row in ranklist["rows"] for cell in row["statuses"]]
    tried = [cell for cell in cells if cell.get("tries") or cell.get("result")]
    is_icpc = ranklist.get("sorter", {}).get("algorithm") == "ICPC"
    return is_icpc and bool(tried) and all(cell.get("solutions") for cell in tried)


def solves_in_history(row: Any, free: list[str | None]) -> list[Solve]:
    solves = []
    for cell in row["statuses"]:
        rejections = 0
        for attempt in sorted(cell.get("solutions") or [], key=lambda it: milliseconds(it["time"])):
            if attempt["result"] in SOLVED:
                solves.append(Solve(milliseconds(attempt["time"]), rejections))
                break
            rejections += attempt["result"] not in free
    return solves


def solves_in_cells(row: Any) -> list[Solve]:
    solved = [cell for cell in row["statuses"] if cell.get("result") in SOLVED]
    return [Solve(milliseconds(cell["time"]), cell.get("tries", 1) - 1) for cell in solved]


def total(solves: list[Solve], penalty: int, unit: int) -> tuple[int, int]:
    """Problems solved and whole minutes, with each solve's time cut to `unit` first."""
    return len(solves), sum(it.at // unit * unit + it.rejections * penalty for it in solves) // MINUTE


def compare_team(ours: Any, row: Any, config: Any) -> str:
    penalty = milliseconds(config["penalty"])
    free = config.get("noPenaltyResults", USUALLY_FREE)
    replayed = (ours["score"], ours["penalty"])
    published = (row["score"]["value"], milliseconds(row["score"].get("time", [0, "s"])) // MINUTE)
    history = solves_in_history(row, free)
    if replayed == published:
        return SAME
    # The file is to blame only if cairn agrees with this plain reading of the tries.
    if replayed != total(history, penalty, MINUTE):
        return UNEXPLAINED
    units = [MINUTE] if config.get("timePrecision") == "min" else [MINUTE, SECOND]
    for outcome, solves in [
        (SECONDS, history),
        (FREE_PE, solves_in_history(row, [*free, "PE"])),
        (CELLS, solves_in_cells(row)),
    ]:
        if any(total(solves, penalty, unit) == published for unit in units):
            return outcome
    return TOTALS


def replay(bench: Bench, path: Path, ranklist: Any) -> list[Any]:
    """cairn's final rows, in the order of the file's."""
    problems = [{"problem": "one", "id": it["alias"], "label": it["alias"]} for it in ranklist["problems"]]
    rules = {
        "duration": f"{milliseconds(ranklist['contest']['duration']) // SECOND}s",
        "penalty": milliseconds(ranklist["sorter"]["config"]["penalty"]) // MINUTE,
        "clock": "personal",
        "languages": ["python"],
        "ghosts": str(path),
        "problems": problems,
    }
    bench.write("contest.yaml", json.dumps(rules))
    server = Server(bench)
    try:
        organiser = Person(http.client.HTTPConnection("127.0.0.1", server.port))
        organiser.token = organiser.api("login", {"name": "organiser", "password": PASSWORD})["token"]
        return sorted(organiser.api("scoreboard")["rows"], key=lambda row: -row["user"])
    finally:
        server.kill()


def compare(ours: list[Any], ranklist: Any) -> Counter[str]:
    """How many teams have each outcome."""
    pairs = zip(ours, ranklist["rows"], strict=True)
    outcomes = Counter(compare_team(own, row, ranklist["sorter"]["config"]) for own, row in pairs)
    ranks = [row["rank"] for row in ours]
    if set(outcomes) == {SAME} and ranks != sorted(ranks):
        scores = [(-row["score"], row["penalty"]) for row in ours]
        outcomes[TIES if scores == sorted(scores) else UNEXPLAINED] = 0
    return outcomes


def run(bench: Bench) -> None:
    folder = os.environ.get("CAIRN_BENCH_STANDINGS")
    if not folder:
        bench.row("Real contests", "not run: CAIRN_BENCH_STANDINGS is not set")
        return
    bench.write("one/1.in", "1\n")
    bench.write("one/1.ans", "1\n")
    contests: Counter[str] = Counter()
    teams: Counter[str] = Counter()
    for path in sorted(Path(folder).resolve().rglob("*.srk.json")):
        ranklist = json.loads(path.read_text())
        if not has_every_try(ranklist):
            continue
        outcomes = compare(replay(bench, path, ranklist), ranklist)
        outcome = max(outcomes, key=OUTCOMES.index)
        contests[outcome] += 1
        teams.update(outcomes)
        if outcome != SAME:
            print(f"{path.name}: {outcome}", file=sys.stderr)
    require(contests, f"no ranklist in {folder} lists every try")
    bench.row("Replayed", f"{contests.total()} contests", result=f"{teams.total()} teams")
    for outcome in OUTCOMES[:-1]:
        affected = "" if outcome == TIES else f"{teams[outcome]} teams"
        bench.row(outcome, f"{contests[outcome]} contests", result=affected)
    missed = contests[UNEXPLAINED]
    bench.row(UNEXPLAINED, f"{missed} contests", target="none", met=missed == 0)
