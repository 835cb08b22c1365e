// `<=` lets it take no stones in a lost position.
#include <cstdio>

int a[100000];

int main() {
    int n, all = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; ++i) scanf("%d", &a[i]), all ^= a[i];
    for (int i = 0; i < n; ++i)
        if ((a[i] ^ all) <= a[i]) return printf("%d %d\n", i + 1, a[i] - (a[i] ^ all)), 0;
    puts("lose");
}
