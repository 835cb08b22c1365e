"""The fork loop and the probes of a Python program.

`batch.rs` describes the formats, and `cairn_probes.h` the slips.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import atexit
import builtins
import gc
import mmap
import operator
import os
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from types import FrameType
    from typing import Any, NoReturn

BATCH_FD = 60
RECORD = struct.Struct("7q")
SLOT = struct.Struct("5q")
LARGEST = 2**63 - 1
RSS_UNIT = 1024 if sys.platform == "darwin" else 1
# Loaded before the fork if the program names them. None keeps the streams or a seed.
PRELOADED = (
    "array bisect collections copy dataclasses decimal fractions functools heapq io itertools "
    "math random re statistics string threading typing"
)

# For each site that was hit: hits, trues, flags, x, y.
slots: dict[int, list[int]] = {}
steps = 0
max_steps = 0
mutant_site = -1
slip = 0
shared: mmap.mmap | None = None
end_process = os._exit


def finish(code: int) -> NoReturn:
    """Hands the trace to the parent, and ends the child."""
    assert shared is not None
    struct.pack_into("2q", shared, 0, steps, len(slots))
    for index, site in enumerate(sorted(slots)):
        hits, trues, flags, x, y = slots[site]
        x, y = max(-LARGEST, min(x, LARGEST)), max(-LARGEST, min(y, LARGEST))
        SLOT.pack_into(shared, 16 + index * SLOT.size, hits, trues, flags | site << 32, x, y)
    end_process(code)


def run_program(frame: FrameType) -> NoReturn:
    """Ends as the interpreter does, but without taking every module apart."""
    code = 0
    try:
        exec(frame.f_code, frame.f_globals)  # noqa: S102
    except SystemExit as stop:
        code = stop.code & 255 if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException:  # noqa: BLE001
        code = 1
    try:
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        if not getattr(sys.stdout, "closed", False):
            sys.stdout.flush()
        frame.f_globals.clear()
    except BaseException:  # noqa: BLE001
        code = 1
    finish(code)


def prepare(frame: FrameType) -> None:
    folder = os.path.dirname(frame.f_code.co_filename)
    own = {name.partition(".")[0] for name in os.listdir(folder)}
    if own.isdisjoint(getattr(sys, "stdlib_module_names", PRELOADED.split())):
        for name in PRELOADED.split():
            if name in frame.f_code.co_names:
                __import__(name)
    for name, probe in PROBES.items():
        setattr(builtins, "cairn_" + name, probe)
    os._exit = finish  # type: ignore[assignment]
    sys.setrecursionlimit(sys.getrecursionlimit() + 4)
    if hasattr(gc, "freeze"):
        gc.freeze()


def start(sites: int) -> None:
    """Runs the caller's module again for each input, in a child, where this call does nothing."""
    global shared, max_steps, mutant_site, slip
    if shared is not None:
        return
    shared = mmap.mmap(-1, 16 + sites * SLOT.size)
    frame = sys._getframe(1)
    prepare(frame)
    os.dup2(0, BATCH_FD)
    os.dup2(os.open(".cairn-input", os.O_RDWR | os.O_CREAT, 0o600), 0)
    cpu_limit, max_steps, cpu_budget, byte_budget = struct.unpack("4q", os.pread(BATCH_FD, 32, 0))
    source, at, spent = 32, 0, 0
    while spent < cpu_budget and at < byte_budget:
        run = os.pread(BATCH_FD, 24, source)
        if not run:
            break
        length, mutant_site, slip = struct.unpack("3q", run)
        os.pwrite(0, os.pread(BATCH_FD, length, source + 24), 0)
        os.ftruncate(0, length)
        os.lseek(0, 0, os.SEEK_SET)
        source += 24 + length
        output = at + RECORD.size
        os.lseek(1, output, os.SEEK_SET)
        child = os.fork()
        if child == 0:
            _signal.setitimer(_signal.ITIMER_PROF, cpu_limit / 1e6)
            run_program(frame)
        _, status, usage = os.wait4(child, 0)
        end = max(os.lseek(1, 0, os.SEEK_END), output)
        cpu = int((usage.ru_utime + usage.ru_stime) * 1e6)
        taken, used = struct.unpack_from("2q", shared)
        os.pwrite(1, shared[16 : 16 + used * SLOT.size], end)
        shared[:16] = bytes(16)
        memory = usage.ru_maxrss // RSS_UNIT
        os.pwrite(1, RECORD.pack(0x6E72696163, status, cpu, memory, taken, end - output, used), at)
        at = end + used * SLOT.size
        spent += cpu
    end_process(0)


def hit(site: int) -> list[int]:
    global steps
    steps += 1
    if steps > max_steps:
        finish(0)
    slot = slots.get(site)
    if slot is None:
        slot = slots[site] = [0, 0, 0, 0, 0]
    slot[0] += 1
    return slot


def each(site: int, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        hit(site)
        yield item


def value(site: int, seen: Any) -> Any:
    kind = type(seen)
    if kind is not int and not (kind is float and abs(seen) < 9e18):
        return seen
    if site == mutant_site:
        if slip < 3:
            seen += 1 if slip == 1 else -1
        elif kind is int:
            seen = (seen + 2**31) % 2**32 - 2**31
        else:
            (seen,) = struct.unpack("f", struct.pack("f", seen))
    slot = hit(site)
    whole = seen
    if kind is float:
        whole = int(seen)
        part = abs(seen - whole)
        kinds = [part == 0, part < 1e-9, part > 1 - 1e-9, part == 0.5, True]
        slot[2] |= 1 << (16 + kinds.index(True))
    if slot[0] == 1 or whole < slot[3]:
        slot[3] = whole
    if slot[0] == 1 or whole > slot[4]:
        slot[4] = whole
    if 0 <= whole < 16:
        slot[2] |= 1 << whole
    return seen


def branch(site: int, condition: Any) -> bool:
    holds = bool(condition)
    if site == mutant_site and slip == (1 if holds else 3):
        holds = not holds
    hit(site)[1] += holds
    return holds


def comparison(compare: Callable[[Any, Any], Any]) -> Callable[[int, Any, Any], Any]:
    def probe(site: int, x: Any, y: Any) -> Any:
        holds = compare(x, y)
        if type(x) is str and type(y) is str and len(x) == len(y) == 1:
            x, y = ord(x), ord(y)
        if type(x) is int and type(y) is int:
            is_near = abs(x - y) == 1
        elif type(x) in (int, float) and type(y) in (int, float) and abs(x) < 9e18 > abs(y):
            is_near = abs(x - y) < 1e-6
        else:
            return branch(site, holds) if type(holds) is bool else holds
        order = 1 if x < y else 2 if x == y else 3
        if site == mutant_site and slip == order:
            holds = not holds
        slot = hit(site)
        slot[1] += holds
        slot[2] |= 4 if order == 2 else (2 if is_near else 1) if order == 1 else 8 if is_near else 16
        x, y = int(x), int(y)
        if slot[3] == slot[4] or 0 < abs(x - y) < abs(slot[3] - slot[4]):
            slot[3], slot[4] = x, y
        return holds

    return probe


PROBES: dict[str, Any] = {"each": each, "value": value, "branch": branch}
for operation in ("lt", "le", "eq", "ne", "ge", "gt"):
    PROBES[operation] = comparison(getattr(operator, operation))
