"""Plays and judges as output_validator/play.cpp does."""

import contextlib
import os
import sys
from pathlib import Path
from typing import NoReturn

ACCEPTED, WRONG_ANSWER = 42, 43


def reject(why: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(why + "\n")
    sys.exit(WRONG_ANSWER)


def say(line: str) -> None:
    # The submission may be gone before it is written to.
    with contextlib.suppress(BrokenPipeError):
        os.write(1, line.encode() + b"\n")


def word() -> bytes:
    """The submission's next word in lower case, or nothing at the end of its output."""
    letters = b""
    letter = sys.stdin.buffer.read(1)
    while letter.isspace():
        letter = sys.stdin.buffer.read(1)
    while letter and not letter.isspace():
        if len(letters) == 19:
            reject("a word of the output is too long")
        letters += letter.lower()
        letter = sys.stdin.buffer.read(1)
    return letters


def wins(longer: int, shorter: int) -> bool:
    return shorter > 0 and (longer // shorter > 1 or not wins(shorter, longer % shorter))


def best_cut(longer: int, shorter: int) -> int:
    rest = longer % shorter
    most = longer - rest
    return most - shorter if most > shorter and wins(shorter, rest) else most


def read_cut(longer: int, shorter: int) -> int:
    digits = word()
    ropes = f"with ropes of {longer} and {shorter}"
    if not digits:
        reject(f"the output ended on your turn {ropes}")
    if not digits.isdigit():
        reject(f"expected a length {ropes}")
    cut = int(digits)
    if cut == 0 or cut > longer or cut % shorter != 0:
        reject(f"you can't cut off {digits.decode()} {ropes}")
    return cut


a, b = map(int, Path(sys.argv[1]).read_text().split())
say(f"{a} {b}")
choice = word()
if choice not in (b"first", b"second"):
    reject("expected `first` or `second`")
shorter, longer = sorted((a, b))
your_turn = choice == b"first"
while shorter > 0:
    cut = read_cut(longer, shorter) if your_turn else best_cut(longer, shorter)
    if not your_turn:
        if cut == longer:
            reject(f"the judge wins, by cutting off {cut}")
        say(str(cut))
    shorter, longer = sorted((longer - cut, shorter))
    your_turn = not your_turn
if word():
    reject("there is more output after the end of the game")
sys.exit(ACCEPTED)
