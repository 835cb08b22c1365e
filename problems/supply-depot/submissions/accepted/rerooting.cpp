#include <cstdio>
#include <utility>
#include <vector>

struct Step {
    int hut, parent;
    long long length;
};

int main() {
    int n;
    scanf("%d", &n);
    std::vector<std::vector<std::pair<int, int>>> paths(n + 1);
    for (int read = 1, u, v, length; read < n && scanf("%d %d %d", &u, &v, &length) == 3; read++) {
        paths[u].push_back({v, length});
        paths[v].push_back({u, length});
    }

    // Parents come before their children.
    std::vector<Step> steps{{1, 0, 0}};
    for (int index = 0; index < n; index++) {
        Step step = steps[index];
        for (auto path : paths[step.hut])
            if (path.first != step.parent) steps.push_back({path.first, step.hut, path.second});
    }
    std::vector<long long> size(n + 1, 1), cost(n + 1);
    for (int index = n - 1; index >= 0; index--) {
        size[steps[index].parent] += size[steps[index].hut];
        cost[0] += steps[index].length * size[steps[index].hut];
    }
    for (Step step : steps) cost[step.hut] = cost[step.parent] + step.length * (n - 2 * size[step.hut]);
    int best = 1;
    for (int hut = 2; hut <= n; hut++)
        if (cost[hut] < cost[best]) best = hut;
    printf("%d %lld\n", best, cost[best]);
}
