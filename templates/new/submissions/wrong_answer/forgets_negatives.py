"""A likely mistake, which `cairn verify` checks that the tests catch."""

input()
print(max(0, *map(int, input().split())))
