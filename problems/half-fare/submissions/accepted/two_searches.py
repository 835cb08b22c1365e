"""One search at full fare, then a second that starts from every ride on the voucher."""

import sys
from heapq import heapify, heappop, heappush

FAR = 10**18


def settle(lines: list[list[tuple[int, int]]], least: list[int]) -> None:
    # A cost and a station share one integer, which compares faster than a pair.
    pending = [cost << 16 | station for station, cost in enumerate(least) if cost < FAR]
    heapify(pending)
    while pending:
        entry = heappop(pending)
        cost, station = entry >> 16, entry & 0xFFFF
        if cost == least[station]:
            for to, fare in lines[station]:
                if cost + fare < least[to]:
                    least[to] = cost + fare
                    heappush(pending, (cost + fare) << 16 | to)


def main() -> None:
    numbers = map(int, sys.stdin.buffer.read().split())
    n, _ = next(numbers), next(numbers)
    lines: list[list[tuple[int, int]]] = [[] for _ in range(n)]
    for u, v, fare in zip(numbers, numbers, numbers):
        lines[u - 1].append((v - 1, fare))
        lines[v - 1].append((u - 1, fare))
    full = [0] + [FAR] * (n - 1)
    settle(lines, full)
    least = full[:]
    for cost, rides in zip(full, lines):
        for to, fare in rides:
            least[to] = min(least[to], cost + fare // 2)
    settle(lines, least)
    print("\n".join(str(cost) if cost < FAR else "-1" for cost in least))


main()
