// Walks forward from every start: O(n^2).
#include <cstdio>

char moves[200001];

int main() {
    int t, n;
    scanf("%d", &t);
    while (t--) {
        scanf("%d %s", &n, moves);
        long long trips = 0;
        for (int start = 0; start < n; ++start)
            for (int end = start, depth = 0; end < n && depth >= 0; ++end) {
                depth += moves[end] == '(' ? 1 : -1;
                trips += depth == 0;
            }
        printf("%lld\n", trips);
    }
}
