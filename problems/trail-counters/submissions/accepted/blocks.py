"""Keeps the sums of blocks of 32, 32^2 and 32^3 counters: few steps, each a quick built-in `sum`."""

import sys


def main() -> None:
    numbers = map(int, sys.stdin.buffer.read().split())
    n, _ = next(numbers), next(numbers)
    ones, small, medium, large = ([0] * ((n >> shift) + 2) for shift in (0, 5, 10, 15))

    def before(gate: int) -> int:
        a, b, c = gate >> 5, gate >> 10, gate >> 15
        return sum(ones[a << 5 : gate]) + sum(small[b << 5 : a]) + sum(medium[c << 5 : b]) + sum(large[:c])

    answers = []
    for kind, gate, value in zip(numbers, numbers, numbers):
        if kind == 1:
            change = value - ones[gate]
            ones[gate] = value
            small[gate >> 5] += change
            medium[gate >> 10] += change
            large[gate >> 15] += change
        else:
            answers.append(before(value + 1) - before(gate))
    print("\n".join(map(str, answers)))


main()
