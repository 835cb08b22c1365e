"""Always takes the larger end, whatever that lays open."""

from collections import deque

input()
row = deque(map(int, input().split()))
margin, sign = 0, 1
while row:
    margin += sign * (row.popleft() if row[0] > row[-1] else row.pop())
    sign = -sign
print("true" if margin > 0 else "false")
