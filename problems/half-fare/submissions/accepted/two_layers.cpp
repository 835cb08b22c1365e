#include <cstdio>
#include <queue>
#include <utility>
#include <vector>

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    std::vector<std::vector<std::pair<int, int>>> lines(n);
    for (int u, v, fare; m-- && scanf("%d %d %d", &u, &v, &fare) == 3;) {
        lines[u - 1].push_back({v - 1, fare});
        lines[v - 1].push_back({u - 1, fare});
    }

    // Dijkstra's algorithm. Node `n + s` is station `s` once the voucher is used.
    std::vector<long long> least(2 * n, -1);
    std::priority_queue<std::pair<long long, int>> pending;  // costs are negated
    pending.push({0, 0});
    while (!pending.empty()) {
        long long cost = -pending.top().first;
        int node = pending.top().second, layer = node < n ? 0 : n;
        pending.pop();
        if (least[node] >= 0) continue;
        least[node] = cost;
        for (auto line : lines[node - layer]) {
            pending.push({-(cost + line.second), layer + line.first});
            if (layer == 0) pending.push({-(cost + line.second / 2), n + line.first});
        }
    }
    puts("0");
    for (int station = 1; station < n; station++) printf("%lld\n", least[n + station]);
}
