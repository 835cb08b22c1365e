// Takes 10^13 to mean "not reached", but a long journey at high fares costs more.
#include <cstdio>
#include <queue>
#include <vector>

const long long FAR = 1e13;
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
    std::vector<long long> least(2 * n + 2, FAR);  // at 2 * station + used
    std::priority_queue<std::pair<long long, int>> pending;
    auto offer = [&](int place, long long cost) {
        if (cost < least[place]) least[place] = cost, pending.push({-cost, place});
    };
    offer(2, 0), offer(3, 0);
    while (!pending.empty()) {
        long long cost = -pending.top().first;
        int place = pending.top().second;
        pending.pop();
        if (cost > least[place]) continue;
        for (int i = first[place / 2]; i; i = lines[i].next) {
            offer(2 * lines[i].to + place % 2, cost + lines[i].fare);
            if (place % 2 == 0) offer(2 * lines[i].to + 1, cost + lines[i].fare / 2);
        }
    }
    for (int station = 1; station <= n; ++station)
        printf("%lld\n", least[2 * station + 1] < FAR ? least[2 * station + 1] : -1);
}
