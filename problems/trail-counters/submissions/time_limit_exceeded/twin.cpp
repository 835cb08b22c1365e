// Adds up each range: O(nq).
#include <cstdio>

long long shown[1000001];

int main() {
    int kind, a, b;
    scanf("%*d %*d");
    while (scanf("%d %d %d", &kind, &a, &b) == 3) {
        if (kind == 1) {
            shown[a] = b;
            continue;
        }
        long long sum = 0;
        for (int gate = a; gate <= b; ++gate) sum += shown[gate];
        printf("%lld\n", sum);
    }
}
