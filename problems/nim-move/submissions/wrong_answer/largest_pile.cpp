// Assumes that the largest pile always offers a winning move.
#include <cstdio>

int main() {
    int n, all = 0, largest = 0, where = 0;
    scanf("%d", &n);
    for (int i = 1, pile; i <= n; ++i) {
        scanf("%d", &pile);
        all ^= pile;
        if (pile > largest) largest = pile, where = i;
    }
    if (all == 0) puts("lose");
    else printf("%d %d\n", where, largest - (largest ^ all));
}
