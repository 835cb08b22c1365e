import sys


def round_trips(log: str) -> int:
    total = 0
    # For each depth on the way down, how many round trips end at the last visit to it.
    ending = [0]
    for step in log:
        if step == "(":
            ending.append(0)
        elif len(ending) == 1:
            ending[0] = 0
        else:
            ending.pop()
            ending[-1] += 1
            total += ending[-1]
    return total


print("\n".join(str(round_trips(log)) for log in sys.stdin.read().split()[2::2]))
