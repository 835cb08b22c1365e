// `if` for `while` in the prefix function.
#include <cstdio>

char song[200001];
int border[200001], ending[200001];

int main() {
    int n, longest = 0;
    scanf("%d %s", &n, song);
    long long echoes = 0;
    for (int i = 1, matched = 0; i < n; ++i) {
        if (matched > 0 && song[matched] != song[i]) matched = border[matched];
        matched = song[matched] == song[i] ? matched + 1 : 0;
        border[i + 1] = matched;
        echoes += ending[i + 1] = matched ? ending[matched] + 1 : 0;
        if (matched > longest) longest = matched;
    }
    printf("%lld %d\n", echoes, longest);
}
