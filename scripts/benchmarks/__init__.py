"""What every benchmark suite shares: a folder, timed commands, peers and result rows.

A suite's first docstring line is its heading, and `run(bench)` adds its rows:

    def run(bench: Bench) -> None:
        ours, theirs = race(5, bench.timer([bench.cairn, "list"]), bench.timer(["ls"]))
        bench.ratio("Listing", ours, "`ls`", theirs, at_most=3)
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
PEERS = TARGET / "bench-peers"

Word = str | Path | int
Timer = Callable[[], float]


class BenchError(Exception):
    """A command failed or gave a wrong result, so its time means nothing."""


@dataclass(frozen=True)
class Run:
    seconds: float
    code: int
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Row:
    measure: str
    cairn: str
    baseline: str
    result: str
    target: str
    met: bool | None


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise BenchError(complaint)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.3g} ms"


def race(rounds: int, *timers: Timer) -> list[float]:
    """The median of each timer. They take turns, so that drift touches all alike, after one warm-up each."""
    laps = [[timer() for timer in timers] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*laps[1:], strict=True)]


class Bench:
    """One suite's empty folder, with its own cache and configuration."""

    def __init__(self, cairn: Path, folder: Path) -> None:
        self.cairn = cairn
        self.folder = folder
        self.rows: list[Row] = []
        self.env = os.environ | {
            "CAIRN_CACHE": str(folder / ".cache"),
            "XDG_CONFIG_HOME": str(folder / ".config"),
            "XDG_DATA_HOME": str(folder / ".data"),
            "NO_COLOR": "1",
        }

    def write(self, name: str, content: str | bytes) -> Path:
        """Writes a file, and any folders above it."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, command: Sequence[Word], *, stdin: Path | None = None, expect: int | None = 0) -> Run:
        """Runs and times a command in the folder. `expect` is its exit code, or None for any."""
        words = [str(word) for word in command]
        with (
            open(stdin or os.devnull, "rb") as source,
            tempfile.TemporaryFile("w+", errors="replace") as out,
            tempfile.TemporaryFile("w+", errors="replace") as err,
        ):
            started = time.perf_counter()
            try:
                code = subprocess.call(
                    words, stdin=source, stdout=out, stderr=err, cwd=self.folder, env=self.env
                )
            except OSError as error:
                raise BenchError(f"can't run {words[0]}: {error.strerror}") from error
            seconds = time.perf_counter() - started
            out.seek(0)
            err.seek(0)
            run = Run(seconds, code, out.read(), err.read())
        said = f"{run.stdout[-1000:]}{run.stderr[-1000:]}"
        require(expect in (None, code), f"`{' '.join(words)}` exited with {code}\n{said}")
        return run

    def timer(self, command: Sequence[Word], *, stdin: Path | None = None, expect: int | None = 0) -> Timer:
        """A command to pass to `race`."""
        return lambda: self.run(command, stdin=stdin, expect=expect).seconds

    def json(self, *args: Word, expect: int | None = 0) -> Any:
        """What `cairn ARGS --json` prints."""
        return json.loads(self.run([self.cairn, *args, "--json"], expect=expect).stdout)

    def peak_mib(self, command: Sequence[Word], *, expect: int | None = 0) -> float:
        """A command's peak resident memory."""
        return float(self.run([self._probe(), "peak", *command], expect=expect).stderr.split()[-1]) / 1024

    def bare_spawn(self, program: Path, stdin: Path, times: int) -> float:
        """Seconds for one `posix_spawn` and wait, with the input and output on files."""
        return float(self.run([self._probe(), "spawn", program, stdin, "bare.out", times]).stdout)

    def _probe(self) -> Path:
        program = self.folder / ".probe"
        if not program.exists():
            self.run(["cc", "-O2", "-o", program, Path(__file__).with_name("probe.c")])
        return program

    def corpus(self, variable: str, name: str) -> Path | None:
        """The folder of a public set, which this variable names. Without one, a row says so."""
        if folder := os.environ.get(variable):
            return Path(folder).resolve()
        print(f"set {variable} to the folder of {name}", file=sys.stderr)
        self.row(name, f"not run: {variable} is not set")
        return None

    def peer(self, requirement: str) -> Path:
        """Installs a Python package, once, into a virtual environment under target/, and gives that folder."""
        stamp = PEERS / f"installed-{requirement}"
        if not stamp.exists():
            if not (PEERS / "bin/pip").exists():
                self.run([sys.executable, "-m", "venv", PEERS])
            print(f"installing {requirement}", file=sys.stderr)
            self.run([PEERS / "bin/pip", "install", "--quiet", requirement])
            stamp.touch()
        return PEERS

    def row(
        self,
        measure: str,
        cairn: str,
        baseline: str = "",
        result: str = "",
        target: str = "",
        met: bool | None = None,
    ) -> None:
        """Adds any row. `met` is None where there is no target."""
        self.rows.append(Row(measure, cairn, baseline, result, target, met))

    def ratio(
        self, measure: str, ours: float, baseline: str, theirs: float, at_most: float | None = None
    ) -> None:
        """Adds a row for our time as a multiple of the baseline's."""
        if self._is_lost_in_noise(measure, ours, theirs):
            return
        target, met = (f"at most {at_most:g}×", ours <= at_most * theirs) if at_most else ("", None)
        self.row(
            measure, duration(ours), f"{baseline}: {duration(theirs)}", f"{ours / theirs:.2f}×", target, met
        )

    def speed_up(
        self, measure: str, ours: float, baseline: str, theirs: float, at_least: float | None = None
    ) -> None:
        """Adds a row for how many times faster than the baseline we are."""
        if self._is_lost_in_noise(measure, ours, theirs):
            return
        target, met = (f"at least {at_least:g}×", theirs >= at_least * ours) if at_least else ("", None)
        result = f"{theirs / ours:.2f}× faster"
        self.row(measure, duration(ours), f"{baseline}: {duration(theirs)}", result, target, met)

    def _is_lost_in_noise(self, measure: str, ours: float, theirs: float) -> bool:
        """A time that is the difference of two others can come out negative on a busy machine."""
        if min(ours, theirs) > 0:
            return False
        self.row(measure, "", result="lost in noise", met=False)
        return True
