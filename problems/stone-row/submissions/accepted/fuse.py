"""Fuses peaks on a stack. What is left is taken from the largest down."""


def margin(piles: list[int]) -> int:
    row: list[int] = []
    for pile in piles:
        while len(row) >= 2 and row[-2] <= row[-1] >= pile:
            pile -= row.pop()
            pile += row.pop()
        row.append(pile)
    row.sort(reverse=True)
    return sum(row[::2]) - sum(row[1::2])


input()
print("true" if margin(list(map(int, input().split()))) > 0 else "false")
