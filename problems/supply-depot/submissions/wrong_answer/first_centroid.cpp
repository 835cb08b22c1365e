// Of two centroids it takes the one nearer to hut 1, whatever their numbers.
#include <cstdio>

struct Path {
    int to, length, next;
} paths[100001];
int n, first[50001], best;
long long cost;

int explore(int hut, int from) {
    int size = 1;
    for (int p = first[hut]; p; p = paths[p].next) {
        if (paths[p].to == from) continue;
        long long below = explore(paths[p].to, hut);
        cost += paths[p].length * (2 * below < n ? below : n - below);
        size += below;
    }
    if (!best && 2 * size > n) best = hut;
    return size;
}

int main() {
    int count = 0, u, v, w;
    scanf("%d", &n);
    while (scanf("%d %d %d", &u, &v, &w) == 3) {
        paths[++count] = {v, w, first[u]}, first[u] = count;
        paths[++count] = {u, w, first[v]}, first[v] = count;
    }
    explore(1, 0);
    printf("%d %lld\n", best, cost);
}
