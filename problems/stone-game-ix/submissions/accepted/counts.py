"""Decides from the counts of remainders mod 3."""

input()
remainders = [int(word) % 3 for word in input().split()]
zeros, ones, twos = map(remainders.count, range(3))
wins = abs(ones - twos) > 2 if zeros % 2 else ones > 0 and twos > 0
print("true" if wins else "false")
