// Finds the cheapest journey at full fare, and then halves its dearest ride.
#include <cstdio>
#include <queue>
#include <vector>

struct Arrival {
    long long cost;
    int station, dearest;
    bool operator<(const Arrival& other) const { return cost > other.cost; }
};
struct Line {
    int to, fare, next;
} lines[120001];
int first[50001];

int main() {
    int n, count = 0, u, v, w;
    scanf("%d %*d", &n);
    while (scanf("%d %d %d", &u, &v, &w) == 3) {
        lines[++count] = {v, w, first[u]}, first[u] = count;
        lines[++count] = {u, w, first[v]}, first[v] = count;
    }
    std::vector<long long> least(n + 1, -1);
    std::priority_queue<Arrival> pending;
    pending.push({0, 1, 0});
    while (!pending.empty()) {
        Arrival at = pending.top();
        pending.pop();
        if (least[at.station] >= 0) continue;
        least[at.station] = at.cost - at.dearest + at.dearest / 2;
        for (int i = first[at.station]; i; i = lines[i].next)
            pending.push({at.cost + lines[i].fare, lines[i].to, std::max(at.dearest, lines[i].fare)});
    }
    for (int station = 1; station <= n; ++station) printf("%lld\n", least[station]);
}
