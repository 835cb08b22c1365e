r: 1..400, c: 1..400
map: grid(r, c, ".#")
