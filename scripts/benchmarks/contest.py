"""A contest under load, with its server killed twice.

Every contestant submits and watches the scoreboard page, all on loopback.
CAIRN_BENCH_CONTESTANTS sets their number, for a shorter trial.
"""

import http.client
import json
import os
import random
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from . import Bench, BenchError, duration, require

CONTESTANTS = int(os.environ.get("CAIRN_BENCH_CONTESTANTS", "200"))
SUBMISSIONS_EACH = 10
LABELS = "ABCDEFGH"
TESTS = 5
# Far more often than a person would reload it.
WATCH_SECONDS = 5.0
# Short enough that the judge always has a backlog.
SUBMIT_SECONDS = CONTESTANTS / 50
PATIENCE_SECONDS = 900
PASSWORD = "made-up password"
CODE = "bench-code"

# The tag makes every source different, so that each is really compiled.
SOURCE = """\
// {tag}
#include <stdio.h>
int main(void) {{ int a, b; return scanf("%d %d", &a, &b) != 2 || printf("%d\\n", a + b + {error}) < 0; }}
"""


class Server:
    """`cairn serve`, which keeps its port when it is killed and started again."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.port = 0
        self.start()

    def start(self) -> None:
        command = [
            str(self.bench.cairn),
            "serve",
            "contest.yaml",
            "--port",
            str(self.port),
        ]
        env = self.bench.env | {"CAIRN_ORGANISER_PASSWORD": PASSWORD}
        log = self.bench.folder / "server.log"
        with log.open("a") as errors:
            self.process = subprocess.Popen(
                command,
                cwd=self.bench.folder,
                env=env,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        url = self.process.stdout.readline() if self.process.stdout else ""
        require(
            url.startswith("http://127.0.0.1:"),
            f"the server did not start\n{log.read_text()}",
        )
        self.port = int(url.rsplit(":", 1)[1])

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


@dataclass
class Person:
    """One browser: a kept-alive connection, and requests sent again until they are answered."""

    connection: http.client.HTTPConnection
    token: str = ""
    page_seconds: list[float] = field(default_factory=list)
    submit_seconds: list[float] = field(default_factory=list)
    # The problem and the right verdict of each acknowledged submission, by id.
    acknowledged: dict[int, tuple[str, str]] = field(default_factory=dict)

    def request(
        self, route: str, body: object = None, times: list[float] | None = None
    ) -> bytes:
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
        }
        method, payload = (
            ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        )
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            started = time.perf_counter()
            try:
                self.connection.request(method, route, payload, headers)
                response = self.connection.getresponse()
                data = response.read()
            except (OSError, http.client.HTTPException):
                self.connection.close()
                time.sleep(random.uniform(0.1, 1))
                continue
            if times is not None:
                times.append(time.perf_counter() - started)
            require(
                response.status == 200,
                f"{route} gave {response.status}: {data[:200]!r}",
            )
            return data
        raise BenchError(f"{route} got no answer for a minute")

    def api(
        self, route: str, body: object = None, times: list[float] | None = None
    ) -> Any:
        return json.loads(self.request(f"/api/{route}", body, times))


def enter(server: Server, route: str, name: str) -> Person:
    person = Person(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30))
    person.token = person.api(
        route, {"name": name, "password": PASSWORD, "code": CODE}
    )["token"]
    return person


def write_contest(bench: Bench) -> None:
    for label in LABELS:
        bench.write(
            f"{label}/problem.md",
            "Print $a + b$, where $1 \\le a, b \\le 10^9$.\n\n" * 20,
        )
        for number in range(TESTS):
            bench.write(f"{label}/{number}.in", f"{number} 7\n")
            bench.write(f"{label}/{number}.ans", f"{number + 7}\n")
    limits = (
        f"{{submissions_per_minute: {SUBMISSIONS_EACH}, waiting: {SUBMISSIONS_EACH}}}"
    )
    rules = f"version: 1\nduration: 2h\njoin_code: {CODE}\nlanguages: [c]\nlimits: {limits}\n"
    bench.write("contest.yaml", f"{rules}problems: [{', '.join(LABELS)}]\n")


def play(person: Person, number: int, over: threading.Event) -> None:
    rng = random.Random(number)
    next_look = time.monotonic() + rng.uniform(0, WATCH_SECONDS)
    next_try = time.monotonic() + rng.uniform(0, SUBMIT_SECONDS)
    while not over.wait(max(0, min(next_look, next_try) - time.monotonic())):
        if next_look <= next_try:
            person.request("/scoreboard", times=person.page_seconds)
            person.api("contest")
            next_look = time.monotonic() + WATCH_SECONDS
            continue
        label, error = rng.choice(LABELS), rng.choice([0, 1])
        key = f"{number}-{len(person.acknowledged)}"
        person.request(f"/problems/{label}", times=person.page_seconds)
        draft = {
            "problem": label,
            "language": "c",
            "source": SOURCE.format(tag=key, error=error),
            "key": key,
        }
        stored = person.api("submissions", draft, person.submit_seconds)["id"]
        require(
            stored not in person.acknowledged,
            f"two submissions were acknowledged as {stored}",
        )
        person.acknowledged[stored] = (label, "WA" if error else "AC")
        person.request(f"/submissions/{stored}", times=person.page_seconds)
        more = len(person.acknowledged) < SUBMISSIONS_EACH
        next_try = (
            time.monotonic() + rng.uniform(0.5, 1.5) * SUBMIT_SECONDS
            if more
            else float("inf")
        )


def audit(person: Person, board: Any) -> tuple[int, int, int]:
    """How many of a person's submissions were lost or misjudged, how many are extra, and how many cells are wrong."""
    listed = {
        it["id"]: (it["problem"], it["verdict"])
        for it in person.api("submissions")["submissions"]
    }
    lost = sum(
        listed.get(stored) != wanted for stored, wanted in person.acknowledged.items()
    )
    me = person.api("contest")["user"]["id"]
    cells = next(row["cells"] for row in board["rows"] if row["user"] == me)
    wrong = 0
    for label, cell in zip(LABELS, cells, strict=True):
        verdicts = [
            verdict
            for problem, verdict in person.acknowledged.values()
            if problem == label
        ]
        tries = verdicts.index("AC") + 1 if "AC" in verdicts else len(verdicts)
        wrong += (cell["tries"], cell["solved"], cell["pending"]) != (
            tries,
            "AC" in verdicts,
            0,
        )
    return lost, len(listed.keys() - person.acknowledged.keys()), wrong


def percentiles(seconds: list[float]) -> tuple[str, float]:
    ordered = sorted(seconds)
    median, high = ordered[len(ordered) // 2], ordered[len(ordered) * 99 // 100]
    return (
        f"median {duration(median)}, 99th percentile {duration(high)}, most {duration(ordered[-1])}",
        high,
    )


def run(bench: Bench) -> None:
    write_contest(bench)
    server = Server(bench)
    try:
        measure(bench, server)
    finally:
        server.kill()


def measure(bench: Bench, server: Server) -> None:
    total = CONTESTANTS * SUBMISSIONS_EACH
    organiser = enter(server, "login", "organiser")
    people = [
        enter(server, "join", f"contestant {number}") for number in range(CONTESTANTS)
    ]
    idle: list[float] = []
    organiser.api("organiser/clock", {"action": "start"})
    for _ in range(200):
        people[0].request("/scoreboard", times=idle)

    over, kills, busy, started = (
        threading.Event(),
        [total // 3, 2 * total // 3],
        [],
        time.monotonic(),
    )
    with ThreadPoolExecutor(CONTESTANTS) as pool:
        players = [
            pool.submit(play, person, number, over)
            for number, person in enumerate(people)
        ]
        try:
            while not any(player.done() for player in players):
                require(
                    time.monotonic() - started < PATIENCE_SECONDS,
                    "the judge never caught up",
                )
                time.sleep(0.25)
                sent, load = (
                    sum(len(person.acknowledged) for person in people),
                    organiser.api("organiser"),
                )
                busy.append(load["judging"] > 0)
                if kills and sent >= kills[0]:
                    kills.pop(0)
                    server.kill()
                    server.start()
                elif sent == total and load["waiting"] + load["judging"] == 0:
                    break
        finally:
            over.set()
        for player in players:
            player.result()
    seconds = time.monotonic() - started

    board = organiser.api("scoreboard")
    lost, extra, wrong = (
        sum(column)
        for column in zip(*(audit(person, board) for person in people), strict=True)
    )
    what = f"{total} submissions from {CONTESTANTS} contestants, server killed {2 - len(kills)} times"
    outcome = f"{lost} lost or misjudged, {extra} counted twice, {wrong} wrong scoreboard cells"
    bench.row(what, outcome, target="none", met=lost + extra + wrong + len(kills) == 0)
    pages = [lap for person in people for lap in person.page_seconds]
    (words, high), (_, idle_high) = percentiles(pages), percentiles(idle)
    what = f"{len(pages)} pages, with the judge busy {100 * sum(busy) // len(busy)}% of the time"
    baseline = f"an empty scoreboard, judge idle: 99th percentile {duration(idle_high)}"
    bench.row(
        what,
        words,
        baseline,
        f"{high / idle_high:.1f}×",
        "99th percentile within 100 ms",
        high <= 0.1,
    )
    bench.row(
        "Storing a submission",
        percentiles([lap for person in people for lap in person.submit_seconds])[0],
    )
    bench.row(
        f"Judging them all (C, {TESTS} tests each)",
        f"{duration(seconds)}, {total / seconds:.0f} a second",
    )
