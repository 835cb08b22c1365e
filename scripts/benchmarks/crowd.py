"""A large contest, with everybody watching the scoreboard.

Each watcher does what a browser does: it holds an event stream, and fetches its page again when
the stream has news. To keep the run short, most accounts and submissions are copies of real ones,
written into the database. The rest come through the API, the submissions while pages are timed.
CAIRN_BENCH_WATCHERS sets the number of watchers, for a shorter trial. Linux only.
"""

from __future__ import annotations

import asyncio
import json
import os
import random
import re
import resource
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import Bench, BenchError, duration, require
from .contest import CODE, LABELS, PASSWORD, SOURCE, Server, percentiles, write_contest

WATCHERS = int(os.environ.get("CAIRN_BENCH_WATCHERS", "2000"))
SUBMISSIONS = 5 * WATCHERS
LIVE_SUBMISSIONS = WATCHERS // 5
LIVE_SECONDS = 25
# Each stream has a heartbeat this often.
QUIET_SECONDS = 20
JOINS_AT_ONCE = min(150, WATCHERS)
CLARIFICATIONS = 20
PATIENCE_SECONDS = 600
PARTS = ("contest", "submissions", "scoreboard")

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


@dataclass
class Reply:
    status: int
    head: str
    body: bytes


@dataclass
class Browser:
    port: int
    token: str = ""
    connection: Connection | None = None
    busy: asyncio.Lock = field(default_factory=asyncio.Lock)
    # The versions of the page that it shows, and the size and time of each that it fetched.
    shown: dict[str, str] = field(default_factory=dict)
    fetched: list[tuple[int, float]] = field(default_factory=list)
    sees_announcement: bool = False

    async def send(self, connection: Connection, route: str, body: object = None, more: str = "") -> str:
        """Sends a request, and reads the head of its reply."""
        payload = b"" if body is None else json.dumps(body).encode()
        head = (
            f"{'GET' if body is None else 'POST'} {route} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Authorization: Bearer {self.token}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(payload)}\r\n{more}\r\n"
        )
        connection[1].write(head.encode() + payload)
        return (await connection[0].readuntil(b"\r\n\r\n")).decode()

    async def request(self, route: str, body: object = None, more: str = "") -> Reply:
        async with self.busy:
            self.connection = self.connection or await asyncio.open_connection("127.0.0.1", self.port)
            head = await self.send(self.connection, route, body, more)
            length = re.search(r"content-length: (\d+)", head)
            data = await self.connection[0].readexactly(int(length[1])) if length else b""
        reply = Reply(int(head.split()[1]), head, data)
        require(reply.status in (200, 304), f"{route} gave {reply.status}: {data[:200]!r}")
        return reply

    async def api(self, route: str, body: object = None) -> Any:
        return json.loads((await self.request(f"/api/{route}", body)).body)

    async def page(self, route: str) -> bytes:
        started = time.perf_counter()
        page = (await self.request(route)).body
        self.fetched.append((len(page), time.perf_counter() - started))
        return page

    async def show_scoreboard(self) -> None:
        page = await self.page("/scoreboard")
        start = page[:4000].decode(errors="replace")
        self.shown = dict(re.findall(rf'data-({"|".join(PARTS)})="(\w+)"', start))
        self.sees_announcement = "Last announcement" in start

    async def watch(self) -> None:
        connection = await asyncio.open_connection("127.0.0.1", self.port)
        with closing(connection[1]):
            await self.send(connection, "/api/events")
            while line := await connection[0].readline():
                if line.startswith(b"data: "):
                    change = json.loads(line.removeprefix(b"data: "))
                    if any(change[part] != self.shown.get(part) for part in PARTS):
                        await self.show_scoreboard()
        raise BenchError("an event stream ended")

    async def submit(self, label: str, error: int, tag: object) -> int:
        draft = {"problem": label, "language": "c", "source": SOURCE.format(tag=tag, error=error)}
        return int((await self.api("submissions", draft))["id"])

    def hang_up(self) -> None:
        if self.connection:
            self.connection[1].close()
        self.connection = None


async def enter(port: int, route: str, name: str) -> Browser:
    browser = Browser(port)
    browser.token = (await browser.api(route, {"name": name, "password": PASSWORD, "code": CODE}))["token"]
    return browser


def peak_mib(server: Server) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def cpu_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def insert(db: sqlite3.Connection, table: str, row: dict[str, Any]) -> None:
    db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", list(row.values()))


def copy_accounts(bench: Bench, db: sqlite3.Connection, count: int) -> list[str]:
    """Adds contestants who are logged in, and gives their tokens."""
    tokens = [f"token-{number}" for number in range(count)]
    script = "import blake3, sys; print(*(blake3.blake3(it.encode()).hexdigest() for it in sys.argv[1:]))"
    hashes = bench.run([bench.peer("blake3==1.0.12") / "bin/python", "-c", script, *tokens]).stdout.split()
    user = dict(db.execute("SELECT * FROM users ORDER BY id DESC").fetchone())
    session = dict(db.execute("SELECT * FROM sessions").fetchone())
    for number, token_hash in enumerate(hashes, user["id"] + 1):
        name = f"contestant {number}"
        insert(db, "users", user | {"id": number, "name": name, "folded_name": name})
        insert(db, "sessions", session | {"token_hash": token_hash, "user": number})
    return tokens


def copy_submissions(db: sqlite3.Connection, total: int) -> None:
    """Fills the log up to `total` with copies of what it holds, spread over the contestants."""
    rng = random.Random(0)
    # So long ago that no rate limit counts them.
    db.execute("UPDATE submissions SET at = at - 3600000")
    originals = [dict(row) for row in db.execute("SELECT * FROM submissions")]
    users = [row["id"] for row in db.execute("SELECT id FROM users WHERE NOT organiser")]
    revision = max(row["revision"] for row in originals)
    for number in range(len(originals) + 1, total + 1):
        original = rng.choice(originals)
        copy = original | {"id": number, "user": rng.choice(users), "revision": revision + number}
        insert(db, "submissions", copy)
        for table in ("sources", "reports"):
            row = db.execute(f"SELECT * FROM {table} WHERE submission = ?", [original["id"]]).fetchone()
            insert(db, table, dict(row) | {"submission": number})


async def until_judged(organiser: Browser) -> None:
    while True:
        load = await organiser.api("organiser")
        if load["waiting"] + load["judging"] == 0:
            return
        await asyncio.sleep(0.5)


async def until_current(organiser: Browser, crowd: list[Browser]) -> None:
    """Waits until every watcher shows the scoreboard as it stands."""
    while True:
        await asyncio.sleep(0.6)
        await organiser.show_scoreboard()
        if all(it.shown.get("scoreboard") == organiser.shown["scoreboard"] for it in crowd):
            return


def take_pages(crowd: Iterable[Browser]) -> list[tuple[int, float]]:
    pages = []
    for browser in crowd:
        pages += browser.fetched
        browser.fetched = []
    return pages


async def join(bench: Bench, server: Server) -> list[Browser]:
    before, started = peak_mib(server), time.perf_counter()
    joins = (enter(server.port, "join", f"contestant {number}") for number in range(JOINS_AT_ONCE))
    crowd = await asyncio.gather(*joins)
    seconds, peak = time.perf_counter() - started, peak_mib(server)
    what, result = f"{JOINS_AT_ONCE} joins at once", f"{duration(seconds)}, peak {peak:.0f} MiB"
    bench.row(what, result, f"before: {before:.0f} MiB", target="under 200 MiB", met=peak < 200)
    return crowd


async def fill_contest(bench: Bench, server: Server, organiser: Browser, crowd: list[Browser]) -> None:
    await organiser.api("organiser/clock", {"action": "start"})
    for number in range(CLARIFICATIONS):
        await organiser.api("clarifications", {"text": f"Announcement {number}"})
    for index, label in enumerate(LABELS * 2):
        await crowd[index].submit(label, index // len(LABELS), "original")
    await until_judged(organiser)
    for browser in [organiser, *crowd]:
        browser.hang_up()
    server.kill()
    with closing(sqlite3.connect(bench.folder / "contest-data/cairn.sqlite")) as db, db:
        db.row_factory = sqlite3.Row
        crowd += [Browser(server.port, token) for token in copy_accounts(bench, db, WATCHERS - len(crowd))]
        copy_submissions(db, SUBMISSIONS - LIVE_SUBMISSIONS)
    server.start()


async def take_part(browser: Browser, number: int) -> None:
    rng = random.Random(number)
    await asyncio.sleep(rng.uniform(0, LIVE_SECONDS))
    label = rng.choice(LABELS)
    await browser.page("/")
    await browser.page(f"/problems/{label}")
    await browser.page(f"/submissions/{await browser.submit(label, number % 2, number)}")


async def time_busy_pages(bench: Bench, organiser: Browser, crowd: list[Browser]) -> None:
    take_pages(crowd)
    await asyncio.gather(*(take_part(it, number) for number, it in enumerate(crowd[:LIVE_SUBMISSIONS])))
    await until_judged(organiser)
    await until_current(organiser, crowd)
    pages = take_pages(crowd)
    words, high = percentiles([seconds for _, seconds in pages])
    total = (await organiser.api("organiser"))["submissions"]
    require(total == SUBMISSIONS, f"there are {total} submissions")
    what = f"{len(pages)} pages for {WATCHERS} watchers, while the last {LIVE_SUBMISSIONS} of {total} submissions are judged"
    bench.row(what, words, target="99th percentile within 100 ms", met=high <= 0.1)


async def time_announcement(bench: Bench, organiser: Browser, crowd: list[Browser]) -> None:
    started = time.perf_counter()
    await organiser.api("clarifications", {"text": "Last announcement"})
    while not all(it.sees_announcement for it in crowd):
        await asyncio.sleep(0.05)
    bench.row("An announcement reaches every page", duration(time.perf_counter() - started))


async def time_quiet_board(bench: Bench, server: Server, crowd: list[Browser]) -> None:
    page_bytes = max(size for size, _ in take_pages(crowd))
    before = cpu_seconds(server)
    await asyncio.sleep(QUIET_SECONDS)
    share, fetched = (cpu_seconds(server) - before) / QUIET_SECONDS, len(take_pages(crowd))
    what = f"An unchanged scoreboard, watched for {QUIET_SECONDS} s"
    result = f"{fetched} pages sent, {share:.1%} of a core"
    bench.row(what, result, target="no pages, under 5%", met=fetched == 0 and share < 0.05)
    whole = await crowd[0].request("/api/scoreboard")
    tag = whole.head.split("etag: ")[1].split("\r\n")[0]
    again = await crowd[0].request("/api/scoreboard", more=f"If-None-Match: {tag}\r\n")
    require(again.status == 304, "an unchanged scoreboard was sent again")
    bench.row(
        "A page of the scoreboard",
        f"{page_bytes / 1e3:.0f} kB",
        f"all of it as JSON: {len(whole.body) / 1e3:.0f} kB",
    )


async def time_pages(bench: Bench, server: Server, organiser: Browser, crowd: list[Browser]) -> None:
    await time_busy_pages(bench, organiser, crowd)
    await time_announcement(bench, organiser, crowd)
    await time_quiet_board(bench, server, crowd)


async def measure(bench: Bench, server: Server) -> None:
    organiser = await enter(server.port, "login", "organiser")
    crowd = await join(bench, server)
    await fill_contest(bench, server, organiser, crowd)
    tasks = []
    for browser in crowd:
        await browser.show_scoreboard()
        tasks.append(asyncio.create_task(browser.watch()))
    tasks.append(asyncio.create_task(time_pages(bench, server, organiser, crowd)))
    # A watcher ends only by failing.
    done, watching = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in watching:
        task.cancel()
    for task in done:
        task.result()
    peak = peak_mib(server)
    bench.row(
        "The server's peak memory, with all watching",
        f"{peak:.0f} MiB",
        target="under 200 MiB",
        met=peak < 200,
    )
    for browser in [organiser, *crowd]:
        browser.hang_up()


def run(bench: Bench) -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 3 * WATCHERS + 1000), most_files))
    write_contest(bench)
    server = Server(bench)
    try:
        asyncio.run(asyncio.wait_for(measure(bench, server), PATIENCE_SECONDS))
    except (OSError, EOFError) as error:
        raise BenchError(f"the server did not answer: {error!r}") from error
    finally:
        server.kill()
