// Counts in 32 bits.
#include <cstdio>

char song[200001];
int border[200001], ending[200001];

int main() {
    int n, longest = 0;
    scanf("%d %s", &n, song);
    unsigned echoes = 0;
    for (int i = 1, matched = 0; i < n; ++i) {
        while (matched > 0 && song[matched] != song[i]) matched = border[matched];
        border[i + 1] = matched += song[matched] == song[i];
        echoes += ending[i + 1] = matched ? ending[matched] + 1 : 0;
        if (matched > longest) longest = matched;
    }
    printf("%u %d\n", echoes, longest);
}
