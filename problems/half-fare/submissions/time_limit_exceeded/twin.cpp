// Bellman-Ford, each round working from the costs of the round before: O(nm).
#include <cstdio>
#include <cstring>

const long long FAR = 1e18;
int u[120000], v[120000], fare[120000];
long long before[2][50001], least[2][50001];

void offer(long long& best, long long cost) { best = cost < best ? cost : best; }

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; ++i) {
        scanf("%d %d %d", &u[i], &v[i], &fare[i]);
        u[m + i] = v[i], v[m + i] = u[i], fare[m + i] = fare[i];
    }
    for (int station = 2; station <= n; ++station) least[0][station] = least[1][station] = FAR;
    for (int round = 1; round < n; ++round) {
        for (int used = 0; used < 2; ++used) memcpy(before[used], least[used], (n + 1) * sizeof(long long));
        for (int i = 0; i < 2 * m; ++i) {
            offer(least[0][v[i]], before[0][u[i]] + fare[i]);
            offer(least[1][v[i]], before[0][u[i]] + fare[i] / 2);
            offer(least[1][v[i]], before[1][u[i]] + fare[i]);
        }
    }
    for (int station = 1; station <= n; ++station)
        printf("%lld\n", least[1][station] < FAR ? least[1][station] : -1);
}
