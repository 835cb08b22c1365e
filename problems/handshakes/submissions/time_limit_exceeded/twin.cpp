// Every pair of clubs: O(n^2).
#include <cstdio>

long long a[200000];

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; ++i) scanf("%lld", &a[i]);
    long long handshakes = 0;
    for (int i = 0; i < n; ++i)
        for (int j = 0; j < i; ++j) handshakes += a[i] * a[j];
    printf("%lld\n", handshakes);
}
