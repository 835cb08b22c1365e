// The sum has 64 bits, but each of its terms is worked out in 32.
#include <cstdio>

struct Path {
    int to, length, next;
} paths[100001];
int n, first[50001], best = 50001;
long long cost;

int explore(int hut, int from) {
    int size = 1;
    bool centroid = true;
    for (int p = first[hut]; p; p = paths[p].next) {
        if (paths[p].to == from) continue;
        int below = explore(paths[p].to, hut);
        cost += unsigned(paths[p].length) * (2 * below < n ? below : n - below);
        centroid &= 2 * below <= n;
        size += below;
    }
    if (centroid && 2 * size >= n && hut < best) best = hut;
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
