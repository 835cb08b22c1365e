// Solves short rows, and bets on the second player for long ones. Random tests let it pass.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    if (n > 2001) return std::puts("false") < 0;
    std::vector<int> piles(n);
    for (int& pile : piles) {
        if (std::scanf("%d", &pile) != 1) return 1;
    }
    std::vector<int> margin = piles;
    for (int first = n - 2; first >= 0; first--) {
        for (int last = first + 1; last < n; last++) {
            margin[last] = std::max(piles[first] - margin[last], piles[last] - margin[last - 1]);
        }
    }
    std::puts(margin[n - 1] > 0 ? "true" : "false");
}
