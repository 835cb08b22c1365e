"""Grading through a NATS server on loopback, which shares the cores with the workers and the grader."""

import itertools
import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from . import Bench, Word, duration, race, require
from ._programs import sum_tests
from .class_size import SHELL_LANGUAGE
from .grade import CPP, TESTS, own_lines, require_full_marks

REAL = 20
FREE = 3000
# The compiler refuses every source, and refusals are cached. So a second run judges at almost no cost.
REFUSED_LANGUAGE = """\
[languages.refused]
extensions = ["no"]
tools = ["sh"]
version_args = ["-c", "echo sh 1"]
compile = ["{tool}", "-c", "! grep no $0", "{main}"]
run = ["{tool}", "{entry}"]
"""


@contextmanager
def started(bench: Bench, command: Sequence[Word], ready: str) -> Iterator[subprocess.Popen[bytes]]:
    log = bench.folder / f"{time.monotonic_ns()}.log"
    with log.open("w") as out:
        words = [str(word) for word in command]
        process = subprocess.Popen(words, cwd=bench.folder, env=bench.env, stdout=out, stderr=out)
    try:
        while ready not in log.read_text():
            require(process.poll() is None, f"{words[0]} did not start\n{log.read_text()}")
            time.sleep(0.02)
        yield process
    finally:
        process.kill()
        process.wait()


def worker(bench: Bench, url: str, jobs: int) -> Sequence[Word]:
    cache = f"CAIRN_CACHE={bench.folder}/.cache-worker"
    return ["env", cache, bench.cairn, "worker", "--json", "--queue", url, "--jobs", jobs]


def grade(bench: Bench, tests: str, name: str, *more: Word) -> Sequence[Word]:
    return [bench.cairn, "grade", tests, name, "--out", f"{name}-marks", "--jobs", 2, *more]


def real_submissions(bench: Bench, url: str) -> None:
    sum_tests(bench, "tests", TESTS)
    authors = itertools.count()

    def lap(*more: Word) -> float:
        for number, author in zip(range(REAL), authors, strict=False):
            bench.write(f"cpp/s{number:03}.cpp", CPP.format(number=author, own=own_lines(author, 10, ";")))
        seconds = bench.run(grade(bench, "tests", "cpp", *more)).seconds
        require_full_marks(bench, "cpp", REAL)
        return seconds

    with started(bench, worker(bench, url, 2), "languages"):
        queued, local = race(3, lambda: lap("--queue", url), lap)
    bench.ratio(f"{REAL} new C++ submissions, {TESTS} tests, two jobs", queued, "local", local, at_most=1.1)


def cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def free_judging(bench: Bench, url: str, server: subprocess.Popen[bytes]) -> None:
    for number in range(FREE):
        bench.write(f"free/s{number:04}.no", f"no {number}\n")
    command = grade(bench, "tests", "free", "--queue", url, "--rejudge")
    with started(bench, worker(bench, url, 16), "languages") as working:
        bench.run(command)
        before = os.times(), cpu_seconds(server), cpu_seconds(working)
        seconds = bench.run(command).seconds
        after = os.times(), cpu_seconds(server), cpu_seconds(working)
    results = json.loads((bench.folder / "free-marks/results.json").read_text())["results"]
    require([it["verdict"] for it in results] == ["CE"] * FREE, "not every job came back")
    bench.row(f"{FREE} jobs that cost nothing, download to reports", f"{FREE / seconds:.0f} a second")
    grader = sum(after[0][2:4]) - sum(before[0][2:4])
    costs = {"grader": grader, "server": after[1] - before[1], "worker": after[2] - before[2]}
    bench.row("CPU time for each", ", ".join(f"{who} {duration(cpu / FREE)}" for who, cpu in costs.items()))


def takeover(bench: Bench, url: str) -> None:
    """The time from the kill to the marks, less the time that the job itself takes."""
    sum_tests(bench, "one", 1)
    bench.write("slow/ann.sh", "sleep 4\nread a b\necho $((a + b))\n")
    command = [str(word) for word in grade(bench, "one", "slow", "--queue", url, "--time-limit", 10)]
    with started(bench, worker(bench, url, 1), "languages"):
        grader = subprocess.Popen(command, cwd=bench.folder, env=bench.env, stdout=subprocess.DEVNULL)
        time.sleep(2.2)
    killed = time.perf_counter()
    with grader, started(bench, worker(bench, url, 1), "languages"):
        grader.wait(60)
    seconds = time.perf_counter() - killed - 4
    require_full_marks(bench, "slow", 1)
    bench.row("A dead worker's job is taken up after", duration(seconds), target="15 s", met=seconds <= 15)


def run(bench: Bench) -> None:
    program = shutil.which("nats-server", path=f"{os.environ['PATH']}:/usr/sbin")
    require(program, "nats-server is not installed")
    bench.write(".config/cairn/config.toml", SHELL_LANGUAGE + REFUSED_LANGUAGE)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command: list[Word] = [str(program), "--jetstream", "--addr", "127.0.0.1", "--port", port, "--store_dir", "store"]
    with started(bench, command, "Server is ready") as server:
        url = f"nats://127.0.0.1:{port}"
        real_submissions(bench, url)
        free_judging(bench, url, server)
        takeover(bench, url)
