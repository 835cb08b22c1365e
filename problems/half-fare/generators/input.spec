n: 1..5e4, m: 0..6e4
graph(n, m) with w: 1..1e9
