// `<` for `<=`: cell n of the tree never changes.
#include <cstdio>

long long tree[1000001], shown[1000001];

long long up_to(int gate) { return gate ? tree[gate] + up_to(gate & (gate - 1)) : 0; }

int main() {
    int n, kind, a, b;
    scanf("%d %*d", &n);
    while (scanf("%d %d %d", &kind, &a, &b) == 3) {
        if (kind == 2) {
            printf("%lld\n", up_to(b) - up_to(a - 1));
            continue;
        }
        for (int cell = a; cell < n; cell += cell & -cell) tree[cell] += b - shown[a];
        shown[a] = b;
    }
}
