"""Time and memory as a class grows tenfold, the copy check included."""

import json
import re
import subprocess
import time
from pathlib import Path

from . import Bench, require
from ._programs import sum_tests
from .grade import grade, own_lines, require_full_marks

SIZES = 300, 3000
COPY_EVERY = 100

# Shell scripts cost almost nothing to run, so what grows with the class is not hidden behind them.
SHELL_LANGUAGE = """\
version = 1
[languages.shell]
extensions = ["sh"]
tools = ["sh"]
version_args = ["-c", "echo sh 1"]
run = ["{tool}", "{entry}"]
"""


def cost_of_a_class(bench: Bench, size: int) -> tuple[float, float]:
    """Seconds for each submission, and peak MiB of cairn's own process.

    The peak that `wait4` gives would be that of the largest program that cairn ran.
    """
    name = f"class-{size}"
    for number in range(size):
        author = number - 1 if number % COPY_EVERY == 1 else number
        own = own_lines(author, 30, ",")
        bench.write(f"{name}/s{number:04}.sh", f"f() {{ : $((\n{own} 0)); }}\nread a b\necho $((a + b))\n")
    command = [str(word) for word in grade(bench, "one", name)]
    started, peak_kib = time.perf_counter(), 0
    with subprocess.Popen(command, cwd=bench.folder, env=bench.env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                peak_kib = int(peak[1])
            time.sleep(0.01)
    seconds = time.perf_counter() - started
    require(process.returncode == 0, f"grading `{name}` exited with {process.returncode}")
    require_full_marks(bench, name, size)
    pairs = len(json.loads((bench.folder / f"{name}-marks/results.json").read_text())["similar"])
    require(pairs == len(range(1, size, COPY_EVERY)), f"{pairs} close pairs were found in `{name}`")
    return seconds / size, peak_kib / 1024


def run(bench: Bench) -> None:
    small, large = SIZES
    sum_tests(bench, "one", 1)
    bench.write(".config/cairn/config.toml", SHELL_LANGUAGE)
    (small_time, small_peak), (large_time, large_peak) = (
        cost_of_a_class(bench, size) for size in (small, large)
    )
    bench.ratio(f"Time for each of {large} submissions", large_time, f"of {small}", small_time, at_most=1.5)
    bench.row(
        f"Peak memory with {large} submissions",
        f"{large_peak:.1f} MiB",
        f"with {small}: {small_peak:.1f} MiB",
        f"{large_peak / small_peak:.2f}×",
        "at most 1.5×",
        large_peak <= 1.5 * small_peak,
    )
