"""Takes from the last pile that offers a win, where the reference takes from the first."""

from functools import reduce
from operator import xor

n = int(input())
piles = list(map(int, input().split()))
total = reduce(xor, piles)
if total == 0:
    print("lose")
else:
    index = next(i for i in reversed(range(n)) if piles[i] ^ total < piles[i])
    print(index + 1, piles[index] - (piles[index] ^ total))
