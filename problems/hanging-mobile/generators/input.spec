k: 1..1e5
level_order(k) with w: 1..1e9
