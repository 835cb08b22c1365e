def main() -> None:
    n = int(input())
    song = input() + "$"
    z = [0] * n
    left = right = 0
    for i in range(1, n):
        length = min(z[i - left], right - i) if i < right else 0
        while song[length] == song[i + length]:
            length += 1
        z[i] = length
        if i + length > right:
            left, right = i, i + length
    print(sum(z), max(z))


main()
