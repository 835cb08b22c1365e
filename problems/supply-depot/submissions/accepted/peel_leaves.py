"""Removes leaves one by one. A hut's last neighbour is the exclusive or of those that remain."""

import sys


def main() -> None:
    n, *numbers = map(int, sys.stdin.buffer.read().split())
    degree, neighbour, length = [0] * (n + 1), [0] * (n + 1), [0] * (n + 1)
    for u, v, w in zip(numbers[::3], numbers[1::3], numbers[2::3]):
        for here, there in (u, v), (v, u):
            degree[here] += 1
            neighbour[here] ^= there
            length[here] ^= w
    size, largest_part = [1] * (n + 1), [0] * (n + 1)
    cost = 0
    for hut in range(1, n + 1):
        while degree[hut] == 1:
            parent = neighbour[hut]
            cost += length[hut] * min(size[hut], n - size[hut])
            degree[hut] = 0
            degree[parent] -= 1
            neighbour[parent] ^= hut
            length[parent] ^= length[hut]
            size[parent] += size[hut]
            largest_part[parent] = max(largest_part[parent], size[hut])
            hut = parent
    print(next(hut for hut in range(1, n + 1) if 2 * max(largest_part[hut], n - size[hut]) <= n), cost)


main()
