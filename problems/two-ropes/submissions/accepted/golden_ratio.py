def wins(long: int, short: int) -> bool:
    return short > 0 and (long == short or long * long > long * short + short * short)


short, long = sorted(map(int, input().split()))
my_turn = wins(long, short)
print("first" if my_turn else "second", flush=True)
while short > 0:
    if my_turn:
        rest = long % short
        cut = long - rest - (short if wins(short, rest) else 0)
        print(cut, flush=True)
    else:
        cut = int(input())
    short, long = sorted((long - cut, short))
    my_turn = not my_turn
