n: 1..2e5
s: string(n, "abc")
