// Looks at all the other piles afresh for each pile: O(n^2).
#include <cstdio>

int a[100000];

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; ++i) scanf("%d", &a[i]);
    int pile = 0, taken = 0;
    for (int i = 0; i < n; ++i) {
        int others = 0;
        for (int j = 0; j < n; ++j)
            if (j != i) others ^= a[j];
        if (a[i] - others > taken) pile = i + 1, taken = a[i] - others;
    }
    if (pile == 0) puts("lose");
    else printf("%d %d\n", pile, taken);
}
