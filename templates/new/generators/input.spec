# One statement is one line of input. Tests are drawn from this, and checked against it.
n: 1..1e5
a[n]: -1e9..1e9
