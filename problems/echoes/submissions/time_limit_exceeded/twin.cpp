// Compares afresh from each note: O(n^2).
#include <cstdio>

char song[200001];

int main() {
    int n, longest = 0;
    scanf("%d %s", &n, song);
    long long echoes = 0;
    for (int start = 1; start < n; ++start) {
        int length = 0;
        while (song[start + length] == song[length]) ++length;
        echoes += length;
        if (length > longest) longest = length;
    }
    printf("%lld %d\n", echoes, longest);
}
