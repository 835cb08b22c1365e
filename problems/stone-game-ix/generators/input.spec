n: 1..1e5
piles[n]: 1..1e4
