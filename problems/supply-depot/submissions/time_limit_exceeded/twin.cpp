// A search from every hut: O(n^2).
#include <cstdio>

struct Path {
    int to, length, next;
} paths[100001];
int first[50001];

long long cost(int hut, int from, long long distance) {
    long long sum = distance;
    for (int p = first[hut]; p; p = paths[p].next)
        if (paths[p].to != from) sum += cost(paths[p].to, hut, distance + paths[p].length);
    return sum;
}

int main() {
    int n, count = 0, u, v, w;
    scanf("%d", &n);
    while (scanf("%d %d %d", &u, &v, &w) == 3) {
        paths[++count] = {v, w, first[u]}, first[u] = count;
        paths[++count] = {u, w, first[v]}, first[v] = count;
    }
    int best = 1;
    long long least = cost(1, 0, 0);
    for (int hut = 2; hut <= n; ++hut) {
        long long sum = cost(hut, 0, 0);
        if (sum < least) least = sum, best = hut;
    }
    printf("%d %lld\n", best, least);
}
