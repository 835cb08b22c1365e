n: 1..5e4
tree(n) with w: 1..1e6
