"""Judges as output_validator/check.cpp does."""

import sys
from pathlib import Path
from typing import NoReturn

ACCEPTED, WRONG_ANSWER = 42, 43
words = iter(sys.stdin.buffer.read().lower().split())


def reject(why: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(why + "\n")
    sys.exit(WRONG_ANSWER)


def word() -> bytes:
    letters = next(words, b"")
    if len(letters) > 18:
        reject("a word of the output is too long")
    return letters


def number(digits: bytes) -> int:
    if not digits.isdigit():
        reject("expected `lose`, or a pile and a number of stones")
    return int(digits)


piles = [int(pile) for pile in Path(sys.argv[1]).read_text().split()[1:]]
everything = 0
for pile in piles:
    everything ^= pile

first = word()
if first == b"lose":
    if everything != 0:
        reject("there is a winning move")
else:
    index, taken = number(first), number(word())
    if not 1 <= index <= len(piles):
        reject("there is no such pile")
    pile = piles[index - 1]
    if taken < 1:
        reject("a move takes at least one stone")
    if taken > pile:
        reject("the pile has fewer stones than that")
    if everything ^ pile != pile - taken:
        reject("the opponent can win after that move")
if word():
    reject("there is more output after the answer")
sys.exit(ACCEPTED)
