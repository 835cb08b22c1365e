"""Moves the time on to when the two walkers who are furthest apart can meet, until none are apart."""


def main() -> None:
    input()
    places = list(map(int, input().split()))
    speeds = list(map(int, input().split()))
    time = 0.0
    while True:
        lefts = [place - speed * time for place, speed in zip(places, speeds)]
        rights = [place + speed * time for place, speed in zip(places, speeds)]
        i, j = lefts.index(max(lefts)), rights.index(min(rights))
        needed = (places[i] - places[j]) / (speeds[i] + speeds[j])
        if needed <= time:
            break
        time = needed
    print(f"{time:.9f}")


main()
