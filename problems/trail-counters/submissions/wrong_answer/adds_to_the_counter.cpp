// Adds x where the message sets it.
#include <cstdio>

long long tree[1000001];

long long up_to(int gate) { return gate ? tree[gate] + up_to(gate & (gate - 1)) : 0; }

int main() {
    int n, kind, a, b;
    scanf("%d %*d", &n);
    while (scanf("%d %d %d", &kind, &a, &b) == 3) {
        if (kind == 2) printf("%lld\n", up_to(b) - up_to(a - 1));
        else for (; a <= n; a += a & -a) tree[a] += b;
    }
}
