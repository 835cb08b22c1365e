"""Prints what generators/fan.rs prints."""

import sys

STATIONS = 30_000
state = int(sys.argv[1])


def below(bound: int) -> int:
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % bound


lines = []
for station in range(2, STATIONS + 1):
    lines.append(f"{station - 1} {station} {1 + below(10)}")
    lines.append(f"1 {station} {1000 * station}")
for last in range(len(lines) - 1, 0, -1):
    other = below(last + 1)
    lines[last], lines[other] = lines[other], lines[last]
print(STATIONS, len(lines))
print("\n".join(lines))
