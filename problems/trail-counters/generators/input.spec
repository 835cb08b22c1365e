n: 1..1e6, q: 1..5e4
repeat q { one of { 1, i: 1..n, x: 0..1e9 | 2, l: 1..n, r: l..n } }
