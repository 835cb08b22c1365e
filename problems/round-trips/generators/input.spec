t: 1..5e4
repeat t {
  n: 1..2e5
  moves: string(n, "()")
}
require total(n) <= 2e5
