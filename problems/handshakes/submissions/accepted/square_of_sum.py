input()
clubs = list(map(int, input().split()))
print((sum(clubs) ** 2 - sum(members * members for members in clubs)) // 2)
