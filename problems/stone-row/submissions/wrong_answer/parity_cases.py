"""The published four-case rule on the counts of even and odd piles."""

input()
piles = list(map(int, input().split()))
odd = sum(pile % 2 for pile in piles)
even = len(piles) - odd
if even % 2 == 1:
    wins = odd % 2 == 0 or even > odd
else:
    wins = odd % 2 == 1 and odd > even
print("true" if wins else "false")
