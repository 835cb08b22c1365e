"""Prints what generators/counts.rs prints."""

import sys

state, *counts = map(int, sys.argv[1:])


def below(bound: int) -> int:
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % bound


stones = [least + 3 * below(3333) for least, count in zip((3, 1, 2), counts) for _ in range(count)]
for last in range(1, len(stones)):
    other = below(last + 1)
    stones[last], stones[other] = stones[other], stones[last]
print(len(stones))
print(*stones)
