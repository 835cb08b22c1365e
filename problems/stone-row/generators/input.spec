n: 1..1e5
piles[n]: 1..1e4
require odd(n) and odd(sum(piles))
subtask tiny 20: n <= 19
subtask small 30: n <= 2001
subtask full 50
