input()
words = input().split()
places = [place for place, word in enumerate(words) if word != "null"]
load = [0] * (2 * len(places) + 1)
leaning = 0
for j in reversed(range(len(places))):
    left, right = load[2 * j + 1], load[2 * j + 2]
    load[places[j]] = int(words[places[j]]) + left + right
    leaning += left > right
print(leaning)
